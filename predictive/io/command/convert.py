"""`credalkit convert`."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import belief
import credal
from belief.errors import InputError, brief
from belief.io.files.text import write_text
from belief.io.tables.cells import LabelCell, Table
from belief.io.tables.subjects import Request, as_table
from credal.io.files.acts import are_acts
from credal.io.files.formats import is_one_source
from predictive.io import files
from predictive.io.command import inputs
from predictive.io.command.running import tabulated

_TABLE_SUFFIXES = {".txt": "text", ".md": "markdown", ".html": "html", ".tex": "latex"}
_FILE_FORMATS = ("json", "csv", "ine", "ext")


def run(options: Namespace) -> None:
    format = options.format or _format_of(options.target)
    inputs.refuse_overwriting(options.target, [options.file])
    if options.to:
        (named,) = inputs.with_values([inputs.read_models(options.file, options)], options)
        value: Any = {name: _REPRESENTATIONS[options.to](part) for name, part in named.items()}
        if len(value) == 1:
            (value,) = value.values()
    else:
        (value,) = inputs.with_values([inputs.read(options.file, options)], options)
    target = sys.stdout if options.target == "-" else options.target
    if format in _FILE_FORMATS and options.digits is not None:
        raise InputError(f"A .{format} file is exact, so it cannot take --digits.")
    if format not in ("json", "csv") and is_one_source(value):
        (value,) = value.values()
    if format in _FILE_FORMATS:
        files.write(value, target, format=format)
    else:
        write_text(target, tabulated(_shown(value), format, options) + "\n")


def _format_of(target: str) -> str:
    suffix = PurePath(target).suffix.lower()
    known = {**{f".{format}": format for format in _FILE_FORMATS}, **_TABLE_SUFFIXES}
    if target != "-" and suffix not in known:
        raise InputError(
            f"The name {brief(target)} gives no format. End it in {', '.join(known)}, "
            "or use --format."
        )
    return known.get(suffix, "text")


def _shown(value: Any) -> Any:
    """Several sources show their masses side by side, which loses nothing."""
    if are_acts(value):
        rows = [[LabelCell(name), *act.values()] for name, act in value.items()]
        return Table("Rewards", ["act", *map(LabelCell, next(iter(value.values())))], rows)
    if isinstance(value, dict) and all(isinstance(m, belief.MassFunction) for m in value.values()):
        return as_table(value, Request(show="masses"))
    return value


_REPRESENTATIONS: dict[str, Callable[[Any], Any]] = {
    "mass": inputs.as_mass,
    "belief": lambda subject: belief.belief_function(inputs.as_mass(subject)),
    "plausibility": lambda subject: belief.plausibility_function(inputs.as_mass(subject)),
    "commonality": lambda subject: belief.commonality_function(inputs.as_mass(subject)),
    "moebius": lambda subject: belief.moebius(inputs.as_lower_probability(subject)),
    "credal-set": credal.core,
}
