"""The files, labels and numbers that the options name."""

from __future__ import annotations

import csv
import io
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy

import belief
import credal
from belief.arithmetic.reading import replace
from belief.errors import InputError, LabelError, brief
from belief.frame import Frame, Label
from belief.io.files import parse_condition, parse_expression, parse_label
from belief.io.files.labels import listed
from belief.io.files.set_functions import read_capacity_or_values
from belief.io.files.text import Source, Text, read_text
from belief.model import Parametric, as_model
from credal.io.files.acts import are_acts
from predictive.counts import Counts
from predictive.io import files
from predictive.io.command.parser import share

_STATED_FRAME = re.compile(r"^\W*[#*]\s*frame\s*:", re.IGNORECASE | re.MULTILINE)


def source(path: str) -> Source:
    if path != "-":
        return path
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8")
    return sys.stdin


def states_its_frame(text: Text) -> bool:
    return text.is_json or bool(_STATED_FRAME.search(text.content))


def read_count_file(path: str, options: Namespace) -> Counts:
    settings = {key: getattr(options, key) for key in ("column", "count", "header", "missing")}
    return files.read_counts(source(path), frame=read_frame(options.frame), **settings)


def read(
    file: str | Text, options: Namespace, *, usual: str | None = None, frame: Frame | None = None
) -> Any:
    """What a file holds, with only the sources that the options name.

    It is of the `usual` kind if its header shows none. `frame` stands in for --frame.
    """
    text = file if isinstance(file, Text) else read_text(source(file))
    path, frame = text.name, frame or read_frame(options.frame)
    settings = {key: getattr(options, key) for key in ("order", "default", "assume")}
    kind = options.kind.replace("-", " ") if options.kind else _kind_of(text, usual)
    value: Any
    if kind == "set function" and not (options.kind or options.normalize):
        value = read_capacity_or_values(text, frame=frame, **settings)
    else:
        settings["normalize"] = options.normalize
        value = files.read(text, kind=kind, frame=frame, **settings).value
    if options.assume and options.command != "decide":  # whose acts have symbols of their own
        _require_named(parse_condition(options.assume), text)
    if not options.source:
        return value
    held = {str(name): part for name, part in value.items()} if isinstance(value, dict) else {}
    for name in options.source:
        if name not in held:
            known = ", ".join(map(brief, held)) or "none"
            raise InputError(f"{path} has no source {brief(name)}. Its sources are: {known}.")
    return {name: held[name] for name in options.source}


def _require_named(condition: sympy.Basic, text: Text) -> None:
    """A misspelt symbol would restrict nothing."""
    for name in sorted(map(str, condition.free_symbols)):
        if not re.search(rf"\b{re.escape(name)}\b", text.content):
            raise InputError(f"--assume names {brief(name)}, which is not in {text.name}.")


def _kind_of(text: Text, usual: str | None) -> str | None:
    if text.is_json:
        return None if '"format"' in text.content else usual
    try:
        kind = files.FORMATS.fitting(text).kind
    except InputError:
        if usual is None:
            raise
        return usual
    return usual if usual and kind == "counts" else kind


def with_values(subjects: Sequence[Any], options: Namespace) -> list[Any]:
    """Models, or acts, with the values of --set put in. Every symbol named has to be theirs."""
    known = {symbol.name: symbol for subject in subjects for symbol in _symbols_of(subject)}
    values = {}
    for part in (part for text in options.set or () for part in _listed(text)):
        name, equals, value = map(str.strip, part.partition("="))
        if not equals or name not in known:
            raise InputError(
                f"--set takes NAME=VALUE for a symbol of the input, not {brief(part)}. "
                f"The symbols are: {', '.join(sorted(known)) or 'none'}."
            )
        values[name] = parse_expression(share(value), known)
    return [_with_values(subject, values) for subject in subjects] if values else list(subjects)


def _symbols_of(subject: Any) -> set[sympy.Symbol]:
    if isinstance(subject, dict | list):
        parts = subject.values() if isinstance(subject, dict) else subject
        return set().union(*map(_symbols_of, parts))
    if isinstance(subject, sympy.Basic):
        return subject.free_symbols
    return set(getattr(subject, "parameters", ()))


def _with_values(subject: Any, values: dict[str, sympy.Expr]) -> Any:
    if isinstance(subject, dict):
        return {name: _with_values(part, values) for name, part in subject.items()}
    if isinstance(subject, list):
        return [_with_values(part, values) for part in subject]
    own = {symbol: values[symbol.name] for symbol in _symbols_of(subject) if symbol.name in values}
    if not own:
        return subject
    if not isinstance(subject, sympy.Basic):
        return subject.subs(own)
    return replace(subject, own)


def read_models(file: str | Text, options: Namespace, **settings: Any) -> dict[Any, Any]:
    """The models, set functions or assessments of a file, by name."""
    value, path = read(file, options, **settings), file.name if isinstance(file, Text) else file
    named = dict(enumerate(value)) if isinstance(value, list) else value
    named = named if isinstance(named, dict) else {path: value}
    if not named or not all(isinstance(part, Parametric) for part in named.values()):
        held = "acts" if are_acts(value) else brief(value)
        raise InputError(
            f"{path} holds {held}, but this needs masses, a capacity, assessments or a credal set. "
            "If it is one of those, say which with --kind. For counts, first use "
            "`credalkit predict --output`."
        )
    return named


def read_model(file: str | Text, options: Namespace, **settings: Any) -> Any:
    named, path = read_models(file, options, **settings), getattr(file, "name", file)
    if len(named) > 1:
        raise InputError(
            f"{path} has several sources: {brief(list(named))}. Choose one with --source, "
            "or use `credalkit combine` first."
        )
    return next(iter(named.values()))


def natural_extension(stated: Any) -> credal.CredalSet:
    try:
        return credal.natural_extension(stated)
    except credal.SureLossError as error:
        if isinstance(stated, credal.Assessments):
            outcomes = stated.frame.describe(stated.frame.full)
            error.args = (f"{error} If there are more outcomes than {outcomes}, give --frame.",)
        raise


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
    if text is None:
        return None
    is_set = text[:1] + text[-1:] == "{}" or ("|" in text and "," not in text)
    return Frame(listed(text) if is_set else _listed(text))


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
    values = [parse_expression(share(part)) for part in _listed(text)]
    if len(values) not in (1, count):
        raise InputError(f"{option} needs a number for each of {count} sources, not {len(values)}.")
    return values * (count // len(values))


def _listed(text: str) -> list[str]:
    """The parts between commas. Double quotes keep a comma inside a part."""
    parts = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return [part.strip() for part in parts]
