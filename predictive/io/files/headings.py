"""Whether a single column starts with a heading. A wrong guess loses or invents an observation."""

from __future__ import annotations

import difflib
import re
from collections import Counter

from belief.errors import brief
from belief.io.files.cells import MISSING_MARKS, NO_VALUE, is_number
from belief.io.files.labels import Names
from belief.io.files.sheets import Sheet, key_of
from predictive.io.files.columns import CATEGORY_NAMES, PLACEHOLDER_NAMES

TITLE_ROWS = 6
_VARIABLES = """answer response result type kind class group status state grade rating level choice
    colour color species sex gender name vote diagnosis variable sample event eye hair weather party
    brand product country city region treatment preference"""
_USUAL = {form for word in _VARIABLES.split() for form in (word, f"{word}s")}
_USUAL |= CATEGORY_NAMES | PLACEHOLDER_NAMES
_AMOUNTS = NO_VALUE | {"zero", "many", "more", "other", "unknown"}
_TALLIED = re.compile(r"\D.*[\s:=]\d+")


def heading_place(sheet: Sheet, names: Names | None, header: bool | None) -> int | None:
    """The row of the heading, or None if the observations start at once."""
    if header is not None:
        return 0 if header else None
    cells = [row.cells[0] for row in sheet.rows]
    times: Counter[str] = Counter()
    for cell, count in Counter(cells).items():
        times[cell.casefold()] += count
    if key_of(cells[0]) in ("observation", "observations") and not _is_label(cells[0], names):
        return 0
    leading = []
    for cell in cells[:TITLE_ROWS]:
        is_missing = cell == "?" or cell.casefold() in MISSING_MARKS
        if times[cell.casefold()] > 1 or is_missing or _is_label(cell, names):
            break
        leading.append(cell)
    if not leading or all(map(is_number, times)):
        return None
    for place, cell in enumerate(leading):
        others = times.keys() - {above.casefold() for above in leading[: place + 1]}
        is_above_label = any(_is_label(below, names) for below in cells[place + 1 : place + 2])
        if _is_heading(cell, others) or (is_above_label and _is_foreign(cell, names)):
            return place
        if key_of(cell) in _USUAL or not _is_title(sheet, place):
            break
    if names is not None and any(_is_label(cell, names) for cell in cells[1:2]):
        return None  # then it is reported as an unknown label
    if len(times) == len(cells) > 1 and all(map(_TALLIED.fullmatch, cells[1:])):
        raise sheet.text.error(
            f"{brief(cells[1])} may be a category and its count. Put a comma between them; or, if "
            "each line is one observation, put the heading 'observation' above them.",
            sheet.rows[1].line,
        )
    raise sheet.text.error(
        f"{brief(cells[0])} comes only once, so it may be a heading or an observation. Pass "
        "header=True if it is the heading, or header=False if it is an observation; or name a "
        "heading further down with column=. The heading 'observation' needs no option.",
        sheet.rows[0].line,
    )


def _is_label(cell: str, names: Names | None) -> bool:
    return names is not None and names.find(cell) is not None


def _is_heading(cell: str, others: set[str]) -> bool:
    """Whether it is of another sort than the cells below it."""
    key = key_of(cell)
    if key in _USUAL:
        # Among single letters x is one more, and `size, colour, price` may be answers.
        is_letter = len(cell) == 1 and all(len(other) == 1 for other in others)
        is_digit = key == "0" and any(re.search(r"\d", other) for other in others)
        is_among_like = key not in CATEGORY_NAMES and any(key_of(o) in _USUAL for o in others)
        return not (is_letter or is_digit or is_among_like)
    if cell.endswith(("?", ":")):
        return not any(other.endswith(cell[-1]) and other != "?" for other in others)
    is_amount = key in _AMOUNTS or not cell[:1].isalpha()
    numbers = [other for other in others if other != "?" and other not in NO_VALUE]
    return bool(numbers) and not is_amount and all(map(is_number, numbers))


def _is_foreign(cell: str, names: Names | None) -> bool:
    """Whether it is no label of the stated frame, nor a set of them, nor one that is misspelt."""
    if names is None or re.search(r'[|{"]', cell):
        return False
    return not difflib.get_close_matches(cell.casefold(), map(str.casefold, names.texts), 1, 0.7)


def _is_title(sheet: Sheet, place: int) -> bool:
    """Whether a row could be a title: it has several words, or an empty row follows."""
    row, *below = sheet.rows[place : place + 2]
    return " " in row.cells[0] or any(after.line > row.line + 1 for after in below)
