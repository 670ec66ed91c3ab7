"""The layouts of a CSV file of counts or observations."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import to_sympy
from belief.errors import InputError, LabelError, brief, brief_name
from belief.frame import Frame
from belief.io.files.cells import MISSING_MARKS, is_number
from belief.io.files.labels import Names, SeenLabels, is_total, listed, members, unquoted
from belief.io.files.rows import Row
from belief.io.files.sheets import Sheet, Table, is_footnote, key_of
from belief.io.label_text import label_text
from predictive.counts import Counts
from predictive.io.files.columns import (
    CATEGORY_NAMES,
    COUNT_NAMES,
    PLACEHOLDER_NAMES,
    UNCLEAR,
    Column,
    choose,
)
from predictive.io.files.headings import TITLE_ROWS, heading_place
from predictive.io.files.tallies import joint_counts, stated_frames

_MAY_BE_TOTALS = (
    "This may be a row of totals. Remove it; or, if it is none, write ? for missing "
    "observations and list the categories on a line '# frame: ...'."
)
_BLANK = "(blank)"  # how a spreadsheet's pivot table lists missing values


def from_sheet(
    sheet: Sheet,
    column: Any,
    count: Any,
    header: bool | None,
    frame: Frame | None,
    missing: list[Any] | None,
) -> Counts:
    names = sheet.stated_names(frame)
    frame = None if names is None else names.frame
    if missing is None:
        missing = sheet.setting("missing", lambda text: listed(text) if text else [])
    marks = None if missing is None else set(map(label_text, missing))
    table = _table(sheet, column, count, header, names)

    def look(place: int) -> Column:
        cells = [cell for _, cell in table.column(place) if cell != _BLANK]
        distinct = set(cells) - {""} if len(cells) > 2 else set(cells)
        return Column(len(set(cells)) == len(cells), all(map(is_number, distinct)))

    with sheet.text.at(table.line):
        chosen, tally = choose(table.header, column, count, look)
        variables = [unquoted(table.header[place]) for place in chosen]
        stated = stated_frames(frame, variables)
    if tally is None:
        rows = _observations(table, chosen, marks, frame)
        if count is None and column is None:
            _refuse_unclear_numbers(table, chosen[0], rows)
    else:
        rows = _frequencies(table, chosen, tally, frame)
    if marks is None and _has_bare_na(table, frame):
        rows = [(n, tuple("?" if c == "NA" else c for c in seen), t) for n, seen, t in rows]
    with sheet.text.at():
        if chosen:
            counts = _counted(sheet, variables, stated, rows, marks)
        else:
            frame = frame or Frame(range(len(rows)))
            values = frame.in_order([times for _, _, times in rows], "The list of counts")
            counts = Counts.from_pairs(zip(frame, values, strict=True), frame=frame)
        return replace(counts, validity=signs.conjoin(counts.validity, sheet.assumed(None)))


def _has_bare_na(table: Table, frame: Frame | None) -> bool:
    """R puts quotes around all text, so in its files NA without them is a missing value."""
    sheet = table.sheet
    is_quoted = sheet.is_quoted(max(table.line, 1)) and '"NA"' not in sheet.text.content
    return is_quoted and "NA" not in (frame or ())


def _refuse_unclear_numbers(table: Table, place: int, rows: list[Any]) -> None:
    """Numbers are observations if the heading says so, or if it names something and they repeat."""
    if table.keys[place] in CATEGORY_NAMES or not all(is_number(seen[0]) for _, seen, _ in rows):
        return
    if rows and (table.keys[place] in {"", *PLACEHOLDER_NAMES} or len(rows) == len(table.rows)):
        raise table.sheet.text.error(UNCLEAR, rows[0][0])


def _table(
    sheet: Sheet, column: Any, count: Any, header: bool | None, names: Names | None
) -> Table:
    """The table under its header, with one made up where the layout needs none."""
    asked = [*(column if isinstance(column, list | tuple) else [column]), count]
    wanted = {key_of(brief_name(name)) for name in asked if not isinstance(name, bool | None)}
    if wanted:
        if header is False:
            raise InputError("With header=False no column has a name, so none can be named.")
        start = sheet.find(lambda keys: wanted <= keys)
        return sheet.table(sheet.start if start is None else start)
    start, rows = sheet.start, sheet.rows
    if count is not False:
        if header is not False and (wide := _wide(sheet, header)) is not None:
            return wide
        if header is not False and (place := _header_of_counts(sheet)) is not None:
            return sheet.table(place)
    first, last = [[cell for cell in row.cells if cell] for row in (rows[start], rows[-1])]
    if len(rows) - start == 1 and not header:
        cells = last[0].split() if len(last) == 1 else last
        if len(cells) > 1 and all(map(is_number, cells)):
            return _turned(sheet, ["observation" if count is False else "count"], zip(cells))
        if len(set(last)) < len(last):
            return _turned(sheet, ["observation"], zip(last))
    if len(first) == 1 and len(last) == 1 and rows[start].cells[0]:
        return _one_column(sheet, header, names)
    if start and header is not False:
        above = rows[start - 1]
        is_from_r = all(sheet.is_quoted(row.line) for row in (above, rows[start], rows[-1]))
        if key_of(above.cells[0]) in CATEGORY_NAMES or (is_from_r and any(map(is_number, first))):
            return sheet.table(start - 1)  # it is no title, though the rows are longer
    if header is False or (header is None and len(first) == 2 and is_number(first[1])):
        table = sheet.table(start, headed=False)
        if len(table.header) == 2 and count is not False and is_number(first[-1]):
            return replace(table, header=["category", "count"])
        if len(table.header) == 2 and table.is_numbering(0):
            return replace(table, line=table.line - 1, header=["id", "observation"])
        raise table.error("Give these columns headings, such as 'category,count'.")
    table = sheet.table(start)
    is_numbered = table.header[0] in ("0", "1") and len(table.header) == 2
    if header is None and is_numbered and sheet.table(start, headed=False).is_numbering(0):
        return _table(sheet, column, count, False, names)
    return table


def _header_of_counts(sheet: Sheet) -> int | None:
    """A title may be as wide as the table, but no count comes before the header."""
    start, rows = sheet.start, sheet.rows
    for place, row in enumerate(rows[start : start + TITLE_ROWS], start):
        if any(map(is_number, row.cells[1:])) and place > start:
            break
        keys, below = set(map(key_of, row.cells)), rows[place + 1 : place + 2]
        is_above_count = any(is_number(cell) for row in below for cell in row.cells)
        if keys & (COUNT_NAMES - {"n"}) or ("n" in keys and is_above_count):
            return place
    return None


def _wide(sheet: Sheet, header: bool | None) -> Table | None:
    """A row of labels above a row of their counts, which may start with its own name."""
    if len(sheet.rows) - sheet.start != 2:
        return None
    labels, counts = ([cell for cell in row.cells if cell] for row in sheet.rows[-2:])
    is_named = key_of(counts[0]) in COUNT_NAMES and len(counts) > 2
    if len(counts) < 2 or not all(map(is_number, counts[is_named:])):
        return None
    if len(labels) == 2 and set(map(key_of, labels)) & (COUNT_NAMES - {"n"} | CATEGORY_NAMES):
        return None  # N may be a label, beside Y
    if len(labels) == 2 and any(map(is_number, labels)) and not (header or is_named):
        return None  # these are two rows of a category and its count
    is_sequence = labels in ([str(n + first) for n in range(len(labels))] for first in (0, 1))
    if all(map(is_number, labels)) and not (is_sequence or header or is_named):
        raise sheet.text.error(
            "These numbers may be categories or counts. Pass header=True if they are categories.",
            sheet.rows[-2].line,
        )
    table = sheet.table(sheet.start)
    if not table.rows:
        return None
    pairs = list(zip(table.header, table.rows[0].cells, strict=True))[is_named:]
    return _turned(sheet, ["category", "count"], (pair for pair in pairs if pair[0]))


def _turned(sheet: Sheet, header: list[str], rows: Iterable[Iterable[str]]) -> Table:
    """A table whose rows are the columns of the sheet's last line."""
    line = sheet.rows[-1].line
    return Table(sheet, line, header, [Row(line, list(cells)) for cells in rows])


def _one_column(sheet: Sheet, header: bool | None, names: Names | None) -> Table:
    if (place := heading_place(sheet, names, header)) is not None:
        table = sheet.table(place)
        if table.keys[0] != "observation":
            return table
        # Files that were joined repeat it.
        return replace(table, rows=[row for row in table.rows if row.cells != table.header])
    table = sheet.table(0, headed=False)
    return replace(table, line=table.line - 1, header=["x", *table.header[1:]])


def _observations(
    table: Table, chosen: list[int], marks: set[str] | None, frame: Frame | None
) -> list[Any]:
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
                "or pass missing='' to count every such row as missing.",
                line,
            )
    if len(table.header) > 1:
        for line, cells in sheet.rows:
            if line > table.line and len(cells) == 1:
                raise sheet.text.error(f"{brief(cells[0])} is alone in its row; remove it.", line)
    seen = list(map(operator.itemgetter(*chosen), map(operator.attrgetter("cells"), rows)))
    found, place = [], 0
    for cells, times in Counter(seen).items():  # in the order in which they first come
        place = seen.index(cells, place)
        found.append((rows[place].line, cells if len(chosen) > 1 else (cells,), times))
    for line, final, times in found[-1:]:
        is_last = line == last and times == 1
        if is_last and any(is_total(cell) and cell not in (frame or ()) for cell in final):
            raise sheet.text.error(_MAY_BE_TOTALS, line)
        if is_last and frame is None and is_footnote(list(final)):
            message = "This may be a note. Start it with '# ', or list the categories with frame=."
            raise sheet.text.error(message, line)
    return found


def _frequencies(table: Table, chosen: list[int], tally: int, frame: Frame | None) -> list[Any]:
    table = replace(table, rows=[row for row in table.rows if row.cells[:2] != [_BLANK, ""]])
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
        words = [cell for cell in cells if is_total(cell) and cell not in (frame or ())]
        is_last_sum = line == table.rows[-1].line and 2 * times == sympy.Add(*counts)
        if words and is_last_sum:
            continue
        is_unnamed = all(cell.casefold() in ("", "all") for cell in seen)
        is_stated = any(cell in (frame or ()) for cell in seen)
        if words or (is_last_sum and chosen and is_unnamed and not is_stated and len(counts) > 2):
            raise sheet.text.error(_MAY_BE_TOTALS, line)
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
    if cell in ("", "?", _BLANK) or cell in (marks or ()):
        return None
    parts = members(cell)
    if names and cell in names.places and not (parts and set(parts) <= set(names.places)):
        return [cell]
    if marks is None and cell.casefold() in MISSING_MARKS:
        raise LabelError(
            f"{brief(cell)} may be a category or a missing observation. Put the line "
            f"'# missing: {cell}' above the header, or '# missing:' if it is a category; "
            f"or pass missing={brief(cell)}."
        )
    if parts == []:
        raise LabelError("The empty set cannot be observed. Write ? for a missing observation.")
    return parts or [cell]
