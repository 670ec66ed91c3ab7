"""Decision tables: a row for each act, and a column for each outcome."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import sympy

from belief.arithmetic.reading import number, to_sympy
from belief.errors import InputError, InputTypeError, LabelError, brief
from belief.frame import Frame, FrameLike, Label, as_frame
from belief.io.files import records
from belief.io.files.cells import is_number, is_undeclared_name
from belief.io.files.expressions import Symbols
from belief.io.files.labels import Names, is_total, quoted, unquoted
from belief.io.files.layouts import MASS_NAMES, SET_NAMES, VALUE_NAMES
from belief.io.files.sheet_writer import SheetWriter
from belief.io.files.sheets import INDEX_NAMES, NOTE_NAMES, Sheet, Table, key_of
from belief.io.files.text import Source, Target, Text, read_text, write_text
from credal.io.files.models import CODECS

ACT_NAMES = {"act", "acts", "action", "actions", "decision", "option", "alternative", "strategy"}
_OUTCOME_NAMES = {"state", "states", "state of nature", "outcome", "outcomes", "scenario", "label"}
_CHANCE_NAMES = {"probability", "probabilities", "prob", "prior"}
_CURRENCY = re.compile(r"\s*([$€£¥₹])\s*")
_TAKEN = ACT_NAMES | NOTE_NAMES | INDEX_NAMES | SET_NAMES | MASS_NAMES | VALUE_NAMES


def read_acts(
    source: Source, *, frame: FrameLike | None = None, symbols: Symbols = ()
) -> dict[str, dict[Label, sympy.Expr]]:
    """Each act's reward in each outcome, as the decision rules take them, from a CSV file.

    The column headed `act`, or else the first, names the acts, and each other column is an
    outcome. Give a model's `frame` to have its labels for the outcomes, and its `parameters` as
    `symbols` to have them in the rewards.

    >>> import io, credal
    >>> credal.read_acts(io.StringIO("act,up,down\\nlong,1,0\\ncash,0.4,0.4"))
    {'long': {'up': 1, 'down': 0}, 'cash': {'up': 2/5, 'down': 2/5}}
    """
    text = read_text(source)
    if text.is_json:
        return _from_saved(text, frame)
    sheet = Sheet(text, symbols)
    start = sheet.find(lambda keys: keys & ACT_NAMES and len(keys - {""}) > 1)
    table = sheet.table(sheet.start if start is None else start)
    table.require_rows()
    is_numbered = len(table.header) > 2 and table.is_numbering(0)
    usual = int(is_numbered and not any(is_number(cell) for _, cell in table.column(1)))
    act = next((place for place, key in enumerate(table.keys) if key in ACT_NAMES), usual)
    columns = table.others(act)
    texts = [unquoted(table.header[place]) for place in columns]
    names = sheet.stated_names(frame)
    if start is None:
        first = [table.rows[0].cells[place] for place in columns]
        is_headless = names is None and all(map(is_number, texts)) and table.header[0]
        if is_headless or all(is_undeclared_name(cell, sheet.symbols) for cell in first):
            raise table.error(
                "It is not clear that this is the header. Head the column of names 'act', "
                "and each other with its outcome."
            )
        is_numeric = all(is_number(cell) for _, cell in table.column(act))
        if names is None and is_numeric and table.keys[act] not in INDEX_NAMES:
            raise table.error("No column names the acts. Add one, and head it 'act'.")
        if names is None and table.keys[act] in _OUTCOME_NAMES:
            raise table.error(
                f"Under {brief(table.header[act])}, each row may be an outcome. Give each act a "
                "row and each outcome a column, and head the first column 'act'."
            )
    if names is None and (totals := [h for i in columns if is_total(h := table.header[i])]):
        raise table.error(f"{brief(totals[0])} looks like a column of totals; remove or rename it.")
    table = _without_currency(table, columns)
    with text.at(table.line):
        names = names or Names(Frame(texts))
        labels = [names.frame[names.place(outcome)] for outcome in texts]
        Frame(labels)  # refuses a repeated column
        places = dict(zip(labels, columns, strict=True))
        ordered = names.frame.in_order(places, "The header")
    numbers, acts = table.numbers(columns), {}

    def add(cells: list[str]) -> None:
        name = unquoted(cells[act])
        if not cells[act] or name in acts:
            raise LabelError(f"Each act needs a name of its own, unlike {brief(name)}.")
        if cells[act].casefold() in _CHANCE_NAMES:
            raise InputError(
                f"{brief(name)} looks like no act. Put what is known of the outcomes in a file "
                "of assessments, or rename the row."
            )
        if is_total(cells[act]):
            raise InputError(f"{brief(name)} looks like a row of totals; remove or rename it.")
        rewards = (to_sympy(numbers(cells[place])) for place in ordered)
        acts[name] = dict(zip(names.frame, rewards, strict=True))

    sheet.each(table.rows, add)
    return acts


def _without_currency(table: Table, columns: list[int]) -> Table:
    cells = (row.cells[place] for row in table.rows for place in columns)
    signs = sorted({sign for cell in cells for sign in _CURRENCY.findall(cell)})
    if len(signs) > 1:
        raise table.error(f"The rewards are in {' and '.join(signs)}. Give them in one currency.")
    return table.changed(columns, lambda cell: _CURRENCY.sub("", cell)) if signs else table


def _from_saved(text: Text, frame: FrameLike | None) -> Any:
    acts = records.from_text(text, CODECS)
    if not are_acts(acts):
        raise text.error(f"This holds {brief(acts)}, not acts.")
    with text.at():
        labels = as_frame(list(next(iter(acts.values()))) if frame is None else frame)
        return {
            name: dict(zip(labels, map(number, labels.in_order(act, "An act")), strict=True))
            for name, act in acts.items()
        }


def write_acts(acts: Mapping[Any, Mapping[Label, Any]], target: Target) -> None:
    """Write acts, each a mapping from the same outcomes, as CSV that `read_acts` reads back.

    Symbols are accepted. The names of acts come back as text.

    >>> import sys, credal
    >>> credal.write_acts({"long": {"up": 1, "down": "-1/3"}}, sys.stdout)
    act,up,down
    long,1,(-1/3)
    """
    write_text(target, acts_text(acts))


def are_acts(acts: Any) -> bool:
    is_named = isinstance(acts, Mapping) and bool(acts)
    return is_named and all(isinstance(act, Mapping) for act in acts.values())


def acts_text(acts: Any) -> str:
    if not are_acts(acts):
        raise InputTypeError(f"Map each act to a mapping from outcomes; got {brief(acts)}.")
    frame = Frame(list(next(iter(acts.values()))))
    writer, taken = SheetWriter(frame), _TAKEN
    rows = [["act", *(quoted(text, key_of(text) in taken) for text in writer.names.texts)]]
    for name, act in zip(Names(as_frame(list(acts))).texts, acts.values(), strict=True):
        rewards = frame.in_order(act, f"The act {brief(name)}")
        cell = quoted(name, key_of(name) in ACT_NAMES | _CHANCE_NAMES)
        rows.append([cell, *(writer.number(number(reward)) for reward in rewards)])
    return writer.text(rows, sure=writer.names.texts)
