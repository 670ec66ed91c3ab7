"""Tables of mappings: models side by side, and values by label."""

from __future__ import annotations

from collections.abc import Mapping
from functools import singledispatch
from typing import Any

import sympy

from belief.arithmetic.reading import number
from belief.errors import InputError, InputTypeError, brief
from belief.frame import Frame
from belief.io.label_text import label_text
from belief.io.tables.cells import Cell, EventCell, LabelCell, Phrase, Table
from belief.io.tables.events import chosen_events, first_places
from belief.io.tables.models import BOUND_VIEWS, bounds_reader, notes_of
from belief.io.tables.rounding import is_number
from belief.io.tables.subjects import Request, describe, load_tables_of
from belief.masks import mask_array
from belief.model import Model, Parametric
from belief.set_function import SetFunction


@singledispatch
def compare(first: object, named: Mapping[Any, Any], request: Request) -> Table:
    """The table of a mapping, chosen by the type of its `first` value. By default, one column."""
    request.view("labels")
    rows = ([key_cell(label), _value(value)] for label, value in named.items())
    return request.table(None, ["label", "value"], rows, len(named))


@singledispatch
def as_compared(subject: object) -> object:
    """What stands for an object when it is set beside models."""
    return subject


def insist_on(kind: type, named: Mapping[Any, Any], instead: str = "") -> None:
    for name, value in named.items():
        if not isinstance(value, kind):
            raise InputTypeError(
                f"{brief(name)} is a {type(value).__name__}, but this table needs a "
                f"{kind.__name__} under every name. {instead or 'Make a table of each kind.'}"
            )


def key_cell(key: Any) -> Cell:
    """A mapping's key or a rule's event, where no frame gives the labels of a set an order."""
    if isinstance(key, set | frozenset):
        return EventCell(tuple(sorted(key, key=label_text)))
    return EventCell(tuple(key)) if isinstance(key, list) else LabelCell(key)


def _value(value: Any) -> Cell:
    if value is None or is_number(value) or isinstance(value, str | sympy.Basic):
        return value
    try:
        return number(value)
    except InputTypeError:
        raise InputTypeError(
            f"{brief(value)} cannot be a cell. Map names to numbers, or all to one kind of object."
        ) from None


@describe.register
def _mapping(named: Mapping, request: Request) -> Table:
    if not named:
        raise InputError("There is nothing to put in the table; give at least one entry.")
    for value in {type(value): value for value in named.values()}.values():
        load_tables_of(value)
    return compare(next(iter(named.values())), named, request)


@describe.register(list)
@describe.register(tuple)
def _listed(subjects: Any, request: Request) -> Table:
    """Predictions go by their methods, if those differ, and all else by position."""
    methods = [getattr(subject, "method", None) for subject in subjects]
    names = methods if len({*methods} - {None}) == len(subjects) else range(len(subjects))
    return _mapping(dict(zip(names, subjects, strict=True)), request)


@compare.register
def _columns(first: Mapping, named: Mapping[Any, Mapping], request: Request) -> Table:
    insist_on(Mapping, named)
    request.view("labels")
    labels = dict.fromkeys(label for column in named.values() for label in column)
    rows = (
        [key_cell(label), *(_value(column.get(label)) for column in named.values())]
        for label in labels
    )
    return request.table(None, ["label", *map(key_cell, named)], rows, len(labels))


@compare.register
def _models(first: Parametric, named: Mapping[Any, Any], request: Request) -> Table:
    models: dict[Any, Any] = {name: as_compared(value) for name, value in named.items()}
    notes = [Phrase(LabelCell(name), ": ", n) for name in models for n in notes_of(models[name])]
    views = [*BOUND_VIEWS, "masses", "values"]
    plain = isinstance(first, SetFunction) and not all(isinstance(m, Model) for m in named.values())
    if request.show == "values" or (plain and request.show is None):
        insist_on(SetFunction, models, "Pass model.to_capacity() for a model's lower probability.")
        return _values(models, notes, request)
    view = request.view(*views)
    insist_on(Model, models)
    if view == "masses":
        return _masses(models, notes, request)
    heading, events, total = chosen_events(first.frame, request, view)
    readers = [bounds_reader(model, first.frame, view) for model in models.values()]
    rows = ([name, *(cell for read in readers for cell in read(mask))] for name, mask in events)
    names = list(map(LabelCell, models))
    if view == "contour":
        return request.table("Upper probabilities", [heading, *names], rows, total, notes)
    header = [heading, *["lower", "upper"] * len(names)]
    groups = [None, *(name for name in names for _ in range(2))]
    return request.table("Lower and upper probabilities", header, rows, total, notes, groups)


def _first_frame(named: Mapping[Any, Any]) -> Frame:
    return next(iter(named.values())).frame


def _values(named: Mapping[Any, SetFunction], notes: list[Phrase], request: Request) -> Table:
    frame = _first_frame(named)
    tables = [function.reorder(frame).table for function in named.values()]
    heading, events, total = chosen_events(frame, request, "values", least=0)
    rows = ([name, *(table[mask] for table in tables)] for name, mask in events)
    return request.table("Values", [heading, *map(LabelCell, named)], rows, total, notes)


def _masses(named: Mapping[Any, Model], notes: list[Phrase], request: Request) -> Table:
    frame = _first_frame(named)
    masses = [model.to_mass().reorder(frame) for model in named.values()]
    masks = mask_array({mask for mass in masses for mask in mass.focal.masks.tolist()}, len(frame))
    places = first_places(masks, len(frame), request.count(len(masks), len(masses) + 1))
    rows = (
        [request.event(frame, mask), *(mass[list(frame.labels_of(mask))] for mass in masses)]
        for mask in masks[places].tolist()
    )
    return request.table("Masses", ["set", *map(LabelCell, named)], rows, len(masks), notes)
