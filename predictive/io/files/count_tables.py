"""The layouts of a CSV file of counts or observations."""

from __future__ import annotations

import warnings
from collections import Counter
from dataclasses import replace
from typing import Any

import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import to_sympy
from belief.errors import InputError, LabelError, brief
from belief.frame import Frame
from belief.io.files.cells import NO_VALUE, is_number
from belief.io.files.labels import TOTALS, Names, SeenLabels, listed, members, unquoted
from belief.io.files.sheets import Row, Sheet, Table, key_of
from predictive.counts import Counts
from predictive.io.files.columns import CATEGORY_NAMES, COUNT_NAMES, choose
from predictive.io.files.tallies import joint_counts, stated_frames

_HEADINGS = CATEGORY_NAMES | {"x", "value", "class", "answer", "response", "result", "type", "data"}
_DOUBTFUL = NO_VALUE - {"none", "nil"}
_TITLE_ROWS = 6


def from_sheet(
    sheet: Sheet, column: Any, count: Any, frame: Frame | None, missing: list[Any] | None
) -> Counts:
    names = sheet.stated_names(frame)
    frame = None if names is None else names.frame
    if missing is None:
        missing = sheet.setting("missing", lambda text: listed(text) if text else [])
    marks = None if missing is None else set(map(str, missing))
    table = _table(sheet, column, count, names)

    def is_tally(first: int, second: int) -> bool:
        seen = [cell for _, cell in table.column(first)]
        is_numbered = not table.keys[first] and all(map(str.isdigit, seen))
        is_whole = all(is_number(cell) for _, cell in table.column(second))
        return len(set(seen)) == len(seen) and is_whole and not is_numbered

    with sheet.text.at(table.line):
        chosen, tally = choose(table.header, column, count, is_tally)
        variables = [unquoted(table.header[place]) for place in chosen]
        stated = stated_frames(frame, variables)
    if tally is None:
        rows = _observations(table, chosen, marks)
    else:
        rows = _frequencies(table, chosen, tally, frame)
    with sheet.text.at():
        if chosen:
            counts = _counted(sheet, variables, stated, rows, marks)
        else:
            frame = frame or Frame(range(len(rows)))
            values = frame.in_order([times for _, _, times in rows], "The list of counts")
            counts = Counts.from_pairs(zip(frame, values, strict=True), frame=frame)
        return replace(counts, validity=signs.conjoin(counts.validity, sheet.assumed(None)))


def _table(sheet: Sheet, column: Any, count: Any, names: Names | None) -> Table:
    """The table under its header, with one made up where the layout needs none."""
    asked = [*(column if isinstance(column, list | tuple) else [column]), count]
    wanted = {key_of(str(name)) for name in asked if not isinstance(name, bool | None)}
    if wanted:
        start = sheet.find(lambda keys: wanted <= keys)
        return sheet.table(sheet.start if start is None else start)
    start, rows = sheet.start, sheet.rows
    # A title may be as wide as the table, but no count comes before the header.
    for place, row in enumerate(rows[start : start + _TITLE_ROWS], start):
        if any(map(is_number, row.cells[1:])) and place > start:
            break
        keys, below = set(map(key_of, row.cells)), rows[place + 1 : place + 2]
        is_above_count = any(is_number(cell) for row in below for cell in row.cells)
        is_wide = len(rows) - place == 2 and _is_wide(rows[place:])  # N may be a label, beside Y
        is_named = keys & (COUNT_NAMES - {"n"}) or ("n" in keys and is_above_count and not is_wide)
        if is_named and count is not False:
            return sheet.table(place)
    first, last = [[cell for cell in row.cells if cell] for row in (rows[start], rows[-1])]
    if (
        len(last) > 1
        and all(map(is_number, last))
        and len(rows) - start <= 2
        and count is not False
    ):
        if len(rows) - start == 1:
            return Table(sheet, rows[-1].line, ["count"], [Row(rows[-1].line, [c]) for c in last])
        if _is_wide(rows[start:]):
            wide = sheet.table(start)
            pairs = [pair for pair in zip(wide.header, wide.rows[0].cells, strict=True) if pair[0]]
            turned = [Row(rows[-1].line, list(pair)) for pair in pairs]
            return Table(sheet, wide.line, ["category", "count"], turned)
    if len(first) == 2 and is_number(first[1]) and count is not False:
        table = sheet.table(start, headed=False)
        return replace(table, header=["category", "count"]) if len(table.header) == 2 else table
    if len(first) == 1 and len(last) == 1 and rows[start].cells[0]:
        return _one_column(sheet, count, names)
    return sheet.table(start)


def _is_wide(rows: list[Row]) -> bool:
    """Whether these are a row of labels and a row of their counts."""
    labels, counts = ([cell for cell in row.cells if cell] for row in (rows[0], rows[-1]))
    is_pair = len(labels) == 2 and set(map(key_of, labels)) & (COUNT_NAMES - {"n"} | CATEGORY_NAMES)
    return all(map(is_number, counts)) and not is_pair and not any(map(is_number, labels))


def _one_column(sheet: Sheet, count: Any, names: Names | None) -> Table:
    cells = [row.cells[0] for row in sheet.rows]
    times, first, line = Counter(cells), cells[0], sheet.rows[0].line
    for place, cell in enumerate(cells[:_TITLE_ROWS]):
        is_label = names is not None and cell in names.places
        if times[cell] > 1 or is_label or is_number(cell):
            break
        if key_of(cell) in _HEADINGS and (len(cell) > 1 or len(set(map(len, times))) > 1):
            return _headed(sheet.table(place), count)
    if all(map(is_number, times)):
        if count is None:
            raise sheet.text.error(
                "These numbers may be counts or observations. Put the heading 'count' or "
                "'observation' above them.",
                line,
            )
    elif times[first] == 1 and first != "?" and not (names and first in names.places):
        if names is None and not is_number(cells[-1]):
            advice = "Put the heading 'observation' on the first line, or name it with column=."
            if len(set(map(len, times))) == 1:
                message = f"{brief(first)} may be a heading or an observation. {advice}"
                raise sheet.text.error(message, line)
            message = f"{sheet.text.name}: {brief(first)} is taken as the heading, not counted."
            warnings.warn(f"{message} {advice}", stacklevel=5)
        return _headed(sheet.table(0), count)
    table = sheet.table(0, headed=False)
    return _headed(replace(table, line=line - 1, header=["observation", *table.header[1:]]), count)


def _headed(table: Table, count: Any) -> Table:
    return replace(table, header=["count"]) if count is True and len(table.header) == 1 else table


def _observations(table: Table, chosen: list[int], marks: set[str] | None) -> list[Any]:
    """Each distinct observation, with the line on which it first comes, and how often it does."""
    sheet, rows = table.sheet, list(table.rows)
    last = rows[-1].line if rows else table.line
    for line, cells in sheet.blanks:
        is_inside = table.line < line < last and (len(table.header) == 1 or len(cells) > 1)
        if (cells == ['""'] and line > table.line) or (is_inside and marks and "" in marks):
            rows.append(Row(line, [""] * len(table.header)))
        elif is_inside:
            raise sheet.text.error(
                "This empty row may be a missing observation. Write ? in it, or delete it; "
                "or pass missing=[''] to count every such row as missing.",
                line,
            )
    if len(table.header) > 1:
        for line, cells in sheet.rows:
            if line > table.line and len(cells) == 1:
                raise sheet.text.error(f"{brief(cells[0])} is alone in its row; remove it.", line)
    seen = [tuple([cells[place] for place in chosen]) for _, cells in rows]
    lines = dict(zip(reversed(seen), (row.line for row in reversed(rows)), strict=True))
    return [(lines[cells], cells, times) for cells, times in Counter(seen).items()]


def _frequencies(table: Table, chosen: list[int], tally: int, frame: Frame | None) -> list[Any]:
    sheet, numbers = table.sheet, table.numbers([tally], whole=True)
    table.require_rows()
    if table.keys[tally] == "n" and not tally and len(table.rows) > 2 and table.is_numbering(0):
        raise table.error("The column 'n' may number the rows. Head it 'id', or else 'count'.")

    def read(cell: str) -> sympy.Expr:
        value = to_sympy(numbers(cell))
        if not value.free_symbols <= set(sheet.symbols.values()):
            raise InputError(
                f"{brief(cell)} is not a count. To use a symbol, declare it on a line such as "
                "'# symbols: n' above the header."
            )
        if value.is_number and not (value.is_Integer and value >= 0):
            raise InputError(f"A count is a whole number of 0 or more, not {brief(cell)}.")
        return value

    counts = sheet.each(table.column(tally), read)
    rows = []
    for (line, cells), times in zip(table.rows, counts, strict=True):
        seen = tuple(cells[place] for place in chosen)
        words = [cell for cell in cells if cell.casefold() in TOTALS and cell not in (frame or ())]
        is_last_sum = line == table.rows[-1].line and 2 * times == sympy.Add(*counts)
        if words and is_last_sum:
            continue
        if words or (is_last_sum and chosen and not any(seen) and len(counts) > 2):
            raise sheet.text.error(
                "This may be a row of totals. Remove it; or, if it is none, write ? for missing "
                "observations and list the categories on a line '# frame: ...'.",
                line,
            )
        rows.append((line, seen, times))
    return rows


def _counted(
    sheet: Sheet,
    variables: list[str],
    stated: list[Frame | None],
    rows: list[Any],
    marks: set[str] | None,
) -> Counts:
    read = [
        _variable(sheet, [(line, seen[place]) for line, seen, _ in rows], frame, marks)
        for place, frame in enumerate(stated)
    ]
    frames, columns = zip(*read, strict=True)
    pairs = zip(zip(*columns, strict=True), (times for _, _, times in rows), strict=True)
    return joint_counts(variables, frames, pairs)


def _variable(
    sheet: Sheet, cells: list[tuple[int, str]], frame: Frame | None, marks: set[str] | None
) -> tuple[Frame, list[Any]]:
    """The frame of one column, and the observation in each cell."""
    stated = None if frame is None else Names(frame)
    texts = sheet.each(cells, lambda cell: _texts(cell, stated, marks))
    alone_first = sorted(filter(None, texts), key=lambda parts: len(parts) > 1)
    labels = list(dict.fromkeys(text for parts in alone_first for text in parts))
    if stated is None and not labels:
        raise InputError("No category was seen. List them on a line '# frame: a, b'.")
    names = stated or SeenLabels(labels).names()

    def observed(parts: list[str] | None) -> Any:
        if parts is None:
            return None
        seen = [names.frame[names.place(text)] for text in parts]
        return frozenset(seen) if len(seen) > 1 or seen == [None] else seen[0]

    return names.frame, sheet.each(zip((n for n, _ in cells), texts, strict=True), observed)


def _texts(cell: str, names: Names | None, marks: set[str] | None) -> list[str] | None:
    """The names of the labels that a cell may be; None if it is missing."""
    if cell in ("", "?") or cell in (marks or ()):
        return None
    parts = members(cell)
    if names and cell in names.places and not (parts and set(parts) <= set(names.places)):
        return [cell]
    if marks is None and cell.casefold() in _DOUBTFUL:
        raise LabelError(
            f"{brief(cell)} may be a category or a missing observation. Put the line "
            f"'# missing: {cell}' above the header, or '# missing:' if it is a category."
        )
    if parts == []:
        raise LabelError("The empty set cannot be observed. Write ? for a missing observation.")
    return parts or [cell]
