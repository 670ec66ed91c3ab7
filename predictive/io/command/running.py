"""Running a subcommand: its limits, its errors, and printing its answer."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import predictive
from belief.errors import CredalkitError, InputError, brief
from belief.io.plots import save_plot
from belief.io.tables import table
from predictive.io.command.messages import in_options
from predictive.io.command.parser import Status
from predictive.io.command.plain_data import as_json


@dataclass(frozen=True)
class Answer:
    """What a subcommand found. Only the form that is asked for gets made."""

    tables: Callable[[], Sequence[Any]]
    """Subjects for `belief.table`. CSV holds the first alone."""
    data: Callable[[], Any]
    plot: Callable[..., Any] | None = None
    status: Status = Status.OK


def execute(options: Namespace) -> int:
    """Run the subcommand that `options` names, and return the exit code."""
    subcommand = import_module(f"predictive.io.command.{options.command}")
    try:
        with predictive.limits(**dict(map(_read_limit, options.limit))):
            answer = subcommand.run(options)
            if answer is None:
                return Status.OK
            print(_written(answer, options).rstrip("\n"), flush=True)
            if getattr(options, "plot", None):
                save_plot(answer.plot, options.plot)
    except CredalkitError as error:
        print(f"credalkit: error: {in_options(str(error))}", file=sys.stderr)
        return Status.BAD_INPUT
    return answer.status


def tabulated(subject: Any, format: str, options: Namespace) -> str:
    """One table, with the precision that the options ask for."""
    return str(table(subject, format, exact=options.exact, digits=options.digits))


def _written(answer: Answer, options: Namespace) -> str:
    if options.format == "json":
        return as_json(answer.data())
    subjects = answer.tables()[: 1 if options.format == "csv" else None]
    return "\n\n".join(tabulated(one, options.format or "text", options) for one in subjects)


def _read_limit(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        size = float(value)
    except ValueError:
        raise InputError(f"--limit takes NAME=VALUE, not {brief(text)}.") from None
    return name.strip().replace("-", "_"), int(size) if size.is_integer() else size
