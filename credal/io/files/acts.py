"""Decision tables: a row for each act, and a column for each outcome."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy

from belief.arithmetic.reading import number, to_sympy
from belief.errors import InputError, InputTypeError, LabelError, brief
from belief.frame import Frame, FrameLike, Label, as_frame
from belief.io.files.cells import is_number, is_undeclared_name
from belief.io.files.expressions import Symbols
from belief.io.files.labels import TOTALS, Names, quoted, unquoted
from belief.io.files.layouts import MASS_NAMES, SET_NAMES, VALUE_NAMES
from belief.io.files.sheet_writer import SheetWriter
from belief.io.files.sheets import INDEX_NAMES, NOTE_NAMES, Sheet, key_of
from belief.io.files.text import Source, Target, read_text, write_text

ACT_NAMES = {"act", "acts", "action", "actions", "decision", "option", "alternative", "strategy"}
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
        raise text.error("A decision table is CSV, with a header such as 'act,up,down'.")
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
    with text.at(table.line):
        names = names or Names(Frame(texts))
        Frame(texts)  # refuses a repeated column
        labels = [names.frame[names.place(outcome)] for outcome in texts]
        places = dict(zip(labels, columns, strict=True))
        ordered = names.frame.in_order(places, "The header")
    numbers, acts = table.numbers(columns), {}

    def add(cells: list[str]) -> None:
        name = unquoted(cells[act])
        if not cells[act] or name in acts:
            raise LabelError(f"Each act needs a name of its own, unlike {brief(name)}.")
        if cells[act].casefold() in TOTALS:
            raise InputError(f"{brief(name)} looks like a row of totals; remove or rename it.")
        rewards = (to_sympy(numbers(cells[place])) for place in ordered)
        acts[name] = dict(zip(names.frame, rewards, strict=True))

    sheet.each(table.rows, add)
    return acts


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
        cell = quoted(name, key_of(name) in ACT_NAMES)
        rows.append([cell, *(writer.number(number(reward)) for reward in rewards)])
    return writer.text(rows, sure=writer.names.texts)
