"""The `credalkit` command. Each subcommand is a module here, with a function `run`."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from predictive.io.command.parser import Status, build_parser, with_negative_values


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = sys.argv[1:] if arguments is None else arguments
    options = build_parser().parse_args(with_negative_values(words))
    try:
        from predictive.io.command.running import execute  # late, as it loads sympy

        return execute(options)
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, and Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.OK
