"""Tables of verdicts, and of the report of all properties."""

from __future__ import annotations

import dataclasses
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import sympy

from belief.capacities.report import Properties
from belief.display import SourcePrinter, short
from belief.io.tables.cells import Cell, LabelCell, Phrase, Table
from belief.io.tables.comparisons import compare, insist_on
from belief.io.tables.models import notes_of, title_of
from belief.io.tables.subjects import SHOWN_LABELS, Request, describe
from belief.verdict import Verdict

_HEADER = ("property", "holds", "witness")


def sentence(record: object) -> Cell:
    """What a record says of itself, with its numbers as cells, to be rounded like any others."""
    if record is None:
        return None
    found = set(_values(record))
    values = {SourcePrinter().doprint(value): value for value in found}
    abridged = Counter(map(short, found))
    values |= {short(value): value for value in found if abridged[short(value)] == 1}
    patterns = [
        re.escape(text) + ("(?= = )" if values[text].is_Symbol else r"(?![\w/*]|\.\d)")
        for text in sorted(values, key=len, reverse=True)
    ]
    # An event is matched whole, so that a label that looks like a number stays text.
    pattern = "|".join([r"\{[^{}]*\}", *(rf"(?<![\w./*]){one}" for one in patterns)])
    parts = re.split(f"({pattern})", str(record))
    return Phrase(*(values.get(part, part) for part in parts if part))


def _values(record: Any) -> Iterator[sympy.Expr]:
    """The constants in a record, and the parameters to which it gives values."""
    if isinstance(record, sympy.Expr):
        if record.is_number or record.is_Symbol:
            yield record
    elif isinstance(record, Mapping | tuple):
        for part in record.items() if isinstance(record, Mapping) else record[:SHOWN_LABELS]:
            yield from _values(part)
    elif dataclasses.is_dataclass(record):
        for field in dataclasses.fields(record):
            yield from _values(getattr(record, field.name))


def answer(verdict: Verdict) -> Cell:
    if verdict.holds is not None:
        return "yes" if verdict.holds else "no"
    where = Phrase("when ", verdict.condition)
    if verdict.is_solved and len(symbols := verdict.condition.free_symbols) == 1:
        where = Phrase("when ", *symbols, " ∈ ", verdict.region)
    return Phrase("undecided: ", where) if verdict.undecided else where


def _row(verdict: Verdict) -> list[Cell]:
    return [verdict.name, answer(verdict), sentence(verdict.witness)]


def _scope(verdict: Verdict) -> list[Cell]:
    """The parameter values that a verdict speaks of."""
    subjects = verdict.subject if type(verdict.subject) is tuple else [verdict.subject]
    scope = sympy.And(verdict.assume, *(getattr(s, "validity", sympy.true) for s in subjects))
    return [] if scope is sympy.true else [Phrase("Among the values with ", scope, ".")]


def _table(
    title: Cell, header: list[Cell], rows: list[list[Cell]], notes: list[Cell], request: Request
) -> Table:
    request.view("verdicts")
    width = len(header) - all(row[-1] is None for row in rows)
    return request.table(title, header[:width], (row[:width] for row in rows), len(rows), notes)


@describe.register
def _verdict(verdict: Verdict, request: Request) -> Table:
    return _table("Verdict", [*_HEADER], [_row(verdict)], _scope(verdict), request)


@describe.register
def _properties(report: Properties, request: Request) -> Table:
    rows = [[name, *_row(verdict)[1:]] for name, verdict in report.verdicts]
    rows.append(["monotonicity order", report.order, None])
    notes = list(dict.fromkeys(note for _, found in report.verdicts for note in _scope(found)))
    return _table(title_of(report), [*_HEADER], rows, [*notes_of(report), *notes], request)


@compare.register
def _verdicts(first: Verdict, named: Mapping[Any, Verdict], request: Request) -> Table:
    insist_on(Verdict, named)
    rows = [[LabelCell(name), *_row(verdict)] for name, verdict in named.items()]
    notes: list[Cell] = [
        Phrase(LabelCell(name), ": ", note) for name in named for note in _scope(named[name])
    ]
    return _table("Verdicts", ["name", *_HEADER], rows, notes, request)


@compare.register
def _reports(first: Properties, named: Mapping[Any, Properties], request: Request) -> Table:
    insist_on(Properties, named)
    request.view("verdicts")
    reports = list(named.values())
    rows: list[list[Cell]] = [
        [name, *(answer(report[name]) if name in report else None for report in reports)]
        for name in dict.fromkeys(name for report in reports for name in report)
    ]
    rows.append(["monotonicity order", *(report.order for report in reports)])
    notes = [
        Phrase(LabelCell(name), ": ", note)
        for name, report in named.items()
        for note in dict.fromkeys(note for found in report.values() for note in _scope(found))
    ]
    return request.table("Properties", ["property", *map(LabelCell, named)], rows, len(rows), notes)
