"""The ways in which a file gives a value to events: a column of sets, a 0/1 matrix, a vector."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from belief.arithmetic.reading import Exact
from belief.errors import InputError, LabelError, brief
from belief.frame import Frame, FrameLike
from belief.io.files.cells import NumberBudget, is_number
from belief.io.files.labels import Names, check_sets, is_total, unquoted
from belief.io.files.sheets import NOTE_NAMES, Sheet, Table, key_of
from belief.masks import in_binary_order

SET_NAMES = {"set", "sets", "proposition", "event", "subset", "coalition", "hypothesis"}
SET_NAMES |= {"focal set", "focal element", "focal", "focalset", "focal sets", "focal elements"}
SET_NAMES |= {"propositions", "events", "subsets", "coalitions", "hypotheses"}
SOURCE_NAMES = {"source", "sensor", "expert"}
MASS_NAMES = {"mass", "masses", "bpa", "bba", "m", "m a", "mass value", "mass function"}
MASS_NAMES |= {"belief mass", "basic probability assignment", "basic belief assignment"}
VALUE_NAMES = {"value", "values", "capacity", "belief", "bel", "worth", "lower probability"}
VALUE_NAMES |= {"v a", "v s", "f a", "mu", "mu a", "μ", "μ a", "ν a", "bel a", "fuzzy measure"}
OTHER_NAMES = {"lower", "upper", "plausibility", "pl", "min", "max", "count", "freq"}
DEFAULT_SOURCE = "m"

BITS = {"0": 0, "1": 1, "false": 0, "true": 1, "0.0": 0, "1.0": 1, "0,0": 0, "1,0": 1}
_TICKS = {**BITS, "": 0, "x": 1}


@dataclass
class Valued:
    """For each source, the value of each mask."""

    frame: Frame
    numbers: NumberBudget
    sources: dict[str, dict[int, Exact]] = field(default_factory=dict)

    def add(self, source: str, mask: int, value: Exact) -> None:
        values = self.sources.setdefault(source, {})
        if mask in values:
            more = " If there are more labels, list all on a line '# frame: a, b, c'."
            raise LabelError(
                f"The event {self.frame.describe(mask)} is given twice; give it once."
                + more * (mask == self.frame.full)
            )
        values[mask] = value


def read_layout(
    sheet: Sheet, wanted: Collection[str], frame: FrameLike | None, order: str | None
) -> Valued:
    """Whichever layout the sheet has. `wanted` names the column of values."""
    accepted = {*wanted, "value"}
    start = sheet.find(lambda keys: keys & SET_NAMES and keys & accepted - {"m"})
    if start is None:  # second, as a title may say "Event" too
        start = sheet.find(lambda keys: keys & SET_NAMES and len(keys - {""}) > 1)
    if start is not None:
        return _by_sets(sheet.table(start), wanted, frame)
    if (pairs := _sets_and_values(sheet, accepted)) is not None:
        return _by_sets(pairs, wanted, frame)
    start = sheet.find(lambda keys: keys & accepted and len(keys - {""}) > 1)
    if start is not None and _value_column(table := sheet.table(start), wanted, None) is not None:
        columns = table.others(_value_column(table, wanted, None), table.find(SOURCE_NAMES))
        if columns:
            return _by_matrix(table, wanted, frame)
    return _by_position(sheet, frame, order)


def _sets_and_values(sheet: Sheet, accepted: Collection[str]) -> Table | None:
    """A first column of text with no heading of its own, and the values beside it."""
    rows = sheet.rows[sheet.start :]
    first = _trimmed(rows[0].cells)
    if all(_is_numeric(row.cells[0]) for row in rows[1:] or rows):
        return None
    if len(first) > 2 and not first[0] and not set(map(key_of, first)) & set(accepted):
        table = sheet.table(sheet.start)  # as pandas writes a column for each source
        return replace(table, header=["set", *table.header[1:]])
    if len(first) != 2:
        return None
    headed = key_of(first[1]) in accepted
    if not (headed or is_number(first[1])):
        return None
    table = sheet.table(sheet.start, headed=headed)
    header = ["set", first[1] if headed else "value"]
    return replace(table, header=header) if len(table.header) == 2 else None


def _value_column(table: Table, wanted: Collection[str], sets: int | None) -> int | None:
    for names in (set(wanted) - {"m"}, wanted, {"value"}):  # a label may be called m
        if (place := table.find(names)) is not None:
            return place
    others = table.others(sets, table.find(SOURCE_NAMES))
    return others[0] if sets is not None and len(others) == 1 else None


def _by_sets(table: Table, wanted: Collection[str], frame: FrameLike | None) -> Valued:
    table.require_rows()
    sets, source = table.find(SET_NAMES), table.find(SOURCE_NAMES)
    assert sets is not None
    value = _value_column(table, wanted, sets)
    columns = [value] if value is not None else table.others(sets, source)
    other_kind = (MASS_NAMES | VALUE_NAMES | OTHER_NAMES) - {*wanted, "value"}
    is_wide = value is None or (table.keys[value] == "m" and table.others(sets, source, value))
    if is_wide:
        columns = table.others(sets, source)
    is_other = any(table.keys[place] in other_kind - {"m"} for place in columns)
    if not columns or is_other or (is_wide and source is not None):
        name = "mass" if "mass" in wanted else "value"
        raise table.error(f"No column is headed {name!r}; the header is {brief(table.header)}.")
    if is_wide and "mass" in wanted:  # each source fills in only its own focal sets
        table = table.changed(columns, lambda cell: "0" if cell in ("", "-", "–") else cell)
    table = table.with_percentages(columns)
    numbers, sheet = table.numbers(columns), table.sheet
    cells = table.column(sets)
    line, last = cells[-1]
    if is_total(last) and sheet.stated_names(frame) is None:
        raise sheet.text.error(f"{brief(last)} looks like a row of totals; remove it.", line)
    if table.keys[sets] == "proposition":  # as evidencelib writes
        cells = [(line, "{}" if cell == "empty" else cell) for line, cell in cells]
        sheet.each(cells, refuse_intersections)
    if not cells[0][1] and all(table.rows[0].cells[place] == "0" for place in columns):
        cells[0] = cells[0][0], "{}"
    names, masks = sheet.events(cells, frame)
    valued = Valued(names.frame, numbers)
    for place in columns:
        name = unquoted(table.header[place]) if is_wide else DEFAULT_SOURCE
        _fill(valued, table, masks, place, name)
    return valued


def refuse_intersections(cell: str) -> None:
    if "&" in cell and '"' not in cell:
        raise InputError(
            f"{brief(cell)} is an intersection of labels, which here exclude each other. "
            "Give each region of a DSm frame a label of its own."
        )


def _by_matrix(table: Table, wanted: Collection[str], frame: FrameLike | None) -> Valued:
    table.require_rows()
    value, sheet = _value_column(table, wanted, None), table.sheet
    assert value is not None
    table = table.with_percentages([value])
    columns = table.others(value, table.find(SOURCE_NAMES))
    # The dst package numbers its rows in a column `specnb`.
    columns = [place for place in columns if table.keys[place] != "specnb"]
    texts = [unquoted(table.header[place]) for place in columns]

    def bits(cells: list[str]) -> list[int]:
        for text, place in zip(texts, columns, strict=True):
            if cells[place].casefold() not in _TICKS:
                raise InputError(
                    f"{brief(cells[place])} in the column {brief(text)} is not 0 or 1. Head a "
                    "column of sets 'set', or give each label a column of 0s and 1s."
                )
        return [_TICKS[cells[place].casefold()] for place in columns]

    rows = sheet.each(table.rows, bits)
    with sheet.text.at(table.line):
        seen = Frame(texts)
        names = sheet.stated_names(frame) or Names(seen)
        places = [names.place(text) for text in texts]
        check_sets(len(rows), names)
    masks = [sum(1 << place for bit, place in zip(row, places, strict=True) if bit) for row in rows]
    valued = Valued(names.frame, table.numbers([value]))
    _fill(valued, table, masks, value, DEFAULT_SOURCE)
    return valued


def _fill(valued: Valued, table: Table, masks: list[int], place: int, name: str) -> None:
    source = table.find(SOURCE_NAMES)

    def add(entry: tuple[list[str], int]) -> None:
        cells, mask = entry
        if source is not None and not cells[source]:
            raise InputError("The source is missing; name it on every row.")
        owner = name if source is None else unquoted(cells[source])
        valued.add(owner, mask, valued.numbers(cells[place]))  # type: ignore[operator]

    pairs = zip(table.rows, masks, strict=True)
    table.sheet.each(((line, (cells, mask)) for (line, cells), mask in pairs), add)


def _by_position(sheet: Sheet, frame: FrameLike | None, order: str | None) -> Valued:
    vectors = _vectors(sheet)
    length = len(next(iter(vectors.values())))
    size = length.bit_length() - 1
    if length != 1 << size or not size:
        raise sheet.text.error(
            f"A vector has 2^K values, the empty set's first, but there are {length}. "
            "For a table, head its columns 'set' and 'mass' (or 'value')."
        )
    names = sheet.stated_names(frame) or Names(Frame(range(size)))
    order = order or sheet.setting("order", str.lower) or ("binary" if size < 3 else None)
    if order is None:
        raise sheet.text.error(
            "The order of the events is not stated. For labels a, b, c, order='binary' is ∅, a, b, "
            "ab, c, ac, bc, abc, and order='size' is ∅, a, b, c, ab, ac, bc, abc. Pass one, or put "
            "'# order: binary' or '# order: size' on the first line."
        )
    with sheet.text.at():
        places = in_binary_order(np.arange(length), len(names.frame), order).tolist()
    numbers = sheet.numbers(cell for vector in vectors.values() for _, cell in vector)
    valued = Valued(names.frame, numbers)
    for name, vector in vectors.items():
        values = sheet.each(vector, numbers)
        valued.sources[name] = dict(enumerate(map(values.__getitem__, places)))
    return valued


def _vectors(sheet: Sheet) -> dict[str, list[tuple[int, str]]]:
    """The cells of one row, or of each column, without headings and row numbers."""
    rows = sheet.rows
    heading = sheet.find(lambda keys: keys & (MASS_NAMES | VALUE_NAMES))
    numeric = (i for i, row in enumerate(rows) if all(map(_is_numeric, row.cells)))
    start = next(numeric, None) if heading is None or heading + 1 == len(rows) else heading + 1
    if start is None or any(is_number(cell) for row in rows[:start] for cell in row.cells[1:]):
        raise sheet.text.error(
            f"No header was found in {brief(rows[0].cells)}. Head the columns 'set' and 'mass' "
            "(or 'value'), or give a vector of 2^K numbers.",
            rows[0].line,
        )
    if start + 1 < len(rows) and list(rows[start].cells[:2]) == ["", "0"]:  # as pandas heads one
        start += 1
    body = rows[start:]
    if len(body) == 1:
        line, cells = body[0]
        cells = cells[0].split() if len(cells) == 1 else cells
        return {DEFAULT_SOURCE: [(line, cell) for cell in _trimmed(cells)]}
    widths = {len(_trimmed(row.cells)) for row in body}
    if sheet.separator == "," and widths == {1, 2}:  # one column, with decimal commas
        return {DEFAULT_SOURCE: [(line, ",".join(_trimmed(cells))) for line, cells in body]}
    headed = start > 0 and len(_trimmed(rows[start - 1].cells)) >= max(widths) - 1
    table = sheet.table(start - headed, headed=headed)
    table.require_rows()
    columns = [place for place, key in enumerate(table.keys) if key not in NOTE_NAMES]
    if len(columns) > 1 and table.is_numbering(0) and (len(table.rows) > 2 or not table.keys[0]):
        del columns[0]
    if not columns:
        raise table.error("No column holds the values.")
    if len(columns) == 1:
        return {DEFAULT_SOURCE: table.column(columns[0])}
    names = [unquoted(table.header[place]) or f"m{n}" for n, place in enumerate(columns, 1)]
    if len(set(names)) < len(names):
        raise table.error("Two columns have the same name; give each its own.")
    return {name: table.column(place) for name, place in zip(names, columns, strict=True)}


def _is_numeric(cell: str) -> bool:
    return not cell or all(map(is_number, re.split(r"\s+", cell)))


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max((place + 1 for place, cell in enumerate(cells) if cell), default=0)]
