"""The files, labels and numbers that the options name."""

from __future__ import annotations

import csv
import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy

import belief
import credal
from belief.errors import InputError, LabelError, PropertyError, brief
from belief.frame import Frame, Label
from belief.io.files import parse_condition, parse_expression, parse_label
from belief.io.files.text import Source, Text, read_text
from belief.model import Parametric, as_model
from predictive.io import files


def source(path: str) -> Source:
    if path != "-":
        return path
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8")
    return sys.stdin


def read(path: str, options: Namespace) -> Any:
    """What a file holds, with only the sources that the options name."""
    settings = {key: getattr(options, key) for key in ("order", "default", "normalize", "assume")}
    kind = options.kind and options.kind.replace("-", " ")
    value = _contents(read_text(source(path)), kind, frame=read_frame(options.frame), **settings)
    if not options.source:
        return value
    held = {str(name): part for name, part in value.items()} if isinstance(value, dict) else {}
    for name in options.source:
        if name not in held:
            known = ", ".join(map(brief, held)) or "none"
            raise InputError(f"{path} has no source {brief(name)}. Its sources are: {known}.")
    return {name: held[name] for name in options.source}


def _contents(text: Text, kind: str | None, **settings: Any) -> Any:
    """A table of values is a capacity if it can be one."""
    if kind or text.is_json or files.FORMATS.fitting(text).kind != "set function":
        return files.read(text, kind=kind, **settings).value
    try:
        return files.read(text, kind="capacity", **settings).value
    except PropertyError as no_capacity:
        try:
            return files.read(text, **settings).value
        except InputError:
            raise no_capacity from None  # only a capacity may leave out the frame


def read_models(path: str, options: Namespace) -> dict[Any, Any]:
    """The models, set functions or assessments of a file, by name."""
    value = read(path, options)
    named = dict(enumerate(value)) if isinstance(value, list) else value
    named = named if isinstance(named, dict) else {path: value}
    if not named or not all(isinstance(part, Parametric) for part in named.values()):
        raise InputError(
            f"{path} holds {brief(value)}, but this needs masses, a capacity, assessments or a "
            "credal set. For counts, first use `credalkit predict --output`."
        )
    return named


def read_model(path: str, options: Namespace) -> Any:
    named = read_models(path, options)
    if len(named) > 1:
        raise InputError(
            f"{path} has several sources: {brief(list(named))}. Choose one with --source, "
            "or use `credalkit combine` first."
        )
    return next(iter(named.values()))


def as_lower_probability(subject: Any) -> Any:
    """A subject that has a value for every event: assessments give their natural extension."""
    return credal.core(subject) if isinstance(subject, credal.Assessments) else subject


def as_mass(subject: Any) -> belief.MassFunction:
    if type(subject) is belief.SetFunction:
        return belief.mass_from_belief(subject)
    return as_model(as_lower_probability(subject)).to_mass()


def write(value: Any, target: str, sources: Iterable[str], format: str | None = None) -> None:
    refuse_overwriting(target, sources)
    files.write(value, target, format=format)


def refuse_overwriting(target: str, sources: Iterable[str]) -> None:
    if os.path.isfile(target) and any(
        os.path.isfile(path) and os.path.samefile(path, target) for path in sources
    ):
        raise InputError(f"{target} is also the input, which would be lost. Choose another name.")


def chosen(asked: Sequence[str], known: Sequence[str], kind: str) -> list[str]:
    """The names asked for, once each; "all" stands for every known one."""
    for name in asked:
        if name not in (*known, "all"):
            raise InputError(f"There is no {kind} {brief(name)}. Use: {', '.join(known)}, all.")
    return list(
        dict.fromkeys(one for name in asked for one in (known if name == "all" else [name]))
    )


def read_frame(text: str | None) -> Frame | None:
    return None if text is None else Frame(_listed(text))


def read_assumption(options: Namespace, model: Parametric) -> sympy.Basic:
    return parse_condition(options.assume, model.parameters) if options.assume else sympy.true


def read_values(
    text: str, frame: Frame, symbols: Iterable[sympy.Symbol] = ()
) -> Mapping[Label, sympy.Expr]:
    """A value for each label, from `4,1,4` or `a=4,b=1,c=4`."""
    parts = [part.rpartition("=") for part in _listed(text)]
    values = [parse_expression(value, symbols) for *_, value in parts]
    if not any(equals for _, equals, _ in parts):
        return dict(zip(frame, frame.gamble(values).values(), strict=True))
    labels = [parse_label(label.strip(), frame) for label, *_ in parts]
    if len(set(labels)) < len(labels):
        raise LabelError(f"A label is repeated in {brief(text)}. Give each once.")
    packed = frame.gamble(dict(zip(labels, values, strict=True)))
    return dict(zip(frame, packed.values(), strict=True))


def read_numbers(text: str, count: int, option: str) -> list[sympy.Expr]:
    """One number for each of `count` sources, or one for all."""
    values = [parse_expression(part) for part in _listed(text)]
    if len(values) not in (1, count):
        raise InputError(f"{option} needs a number for each of {count} sources, not {len(values)}.")
    return values * (count // len(values))


def _listed(text: str) -> list[str]:
    """The parts between commas. Double quotes keep a comma inside a part."""
    parts = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return [part.strip() for part in parts]
