"""Splitting the lines of a table into cells, whatever separates them."""

from __future__ import annotations

import csv
import gc
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from belief.io.files.text import Text

SAMPLE_LINES = 200

_DEFUSED = re.compile(r"'(?=[-=+@])")
_MARKDOWN_RULE = re.compile(r"\|(?: *:?-+:? *\|)+")
_BLANKS = " \t\n\u00a0\u202f\u3000\u200b\ufeff"
_LAST_HEADINGS = {"count", "counts", "freq", "frequency", "n", "mass", "value", "lower", "upper"}


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Equal lines share one list, so it is never changed."""


def split_rows(text: Text, lines: list[str], separator: str) -> list[Row]:
    content = text.content
    is_defused, has_sets = bool(_DEFUSED.search(content)), "{" in content and separator != "|"

    def cleaned(cells: list[str]) -> list[str]:
        cells = [cell.strip(_BLANKS) for cell in cells]
        if is_defused:
            cells = [cell[1:] if _DEFUSED.match(cell) else cell for cell in cells]
        return _with_whole_sets(cells, separator) if has_sets and len(cells) > 2 else cells

    before = csv.field_size_limit(max(csv.field_size_limit(), min(len(content), 2**31 - 1)))
    rows, line, was_collecting = [], 1, gc.isenabled()
    gc.disable()  # rows make no cycles, and searching a million of them again and again is slow
    try:
        # Raw observations repeat a few lines, and each is then split only once.
        if 2 * len(set(lines[:10_000])) < len(lines[:10_000]):
            distinct = set(lines)
            if not any(one.count('"') % 2 for one in distinct):
                split = _split_each(distinct, separator)
                if len(split) == len(distinct):
                    known = dict(zip(distinct, map(cleaned, split), strict=True))
                    return list(map(Row._make, enumerate(map(known.__getitem__, lines), 1)))
        reader = _reader(lines, separator, strict=True)
        for cells in reader:
            rows.append(Row(line, cleaned(cells)))
            line = reader.line_num + 1
    except csv.Error as error:
        advice = "A cell in quotes ends with its closing quote, and doubles any inside it."
        raise text.error(f"The quotes do not match ({error}). {advice}", line) from None
    finally:
        csv.field_size_limit(before)
        if was_collecting:
            gc.enable()
    return rows


def _split_each(lines: Iterable[str], separator: str) -> list[list[str]]:
    try:
        return list(_reader(lines, separator, strict=True))
    except csv.Error:
        return []  # reading them in order finds the line


def _with_whole_sets(cells: list[str], separator: str) -> list[str]:
    """`{a,b}` is one cell, though whoever typed it put no quotes around it."""
    whole: list[str] = []
    start = None
    for cell in cells:
        if cell[:1] == "{":
            start = len(whole)
        whole.append(cell)
        if start is not None and "}" in cell:
            if cell[-1] == "}":
                whole[start:] = [separator.join(whole[start:])]
            start = None
    return whole


def separator_of(lines: list[str]) -> str:
    """The one that splits the longest run of rows. A decimal comma does not split the header."""
    kept = (line[:20_000] for line in lines if line.strip() and not line.startswith(("# ", '"# ')))
    sample = list(itertools.islice(kept, SAMPLE_LINES))
    if any(_MARKDOWN_RULE.fullmatch(line.strip()) for line in sample):
        return "|"
    widths = {separator: list(_widths(sample, separator)) for separator in "\t;,|"}

    def longest_run(separator: str) -> int:
        runs = itertools.groupby(widths[separator], key=lambda width: width > 1)
        return max((len(list(run)) for is_split, run in runs if is_split), default=0)

    best = max("\t;,", key=longest_run)
    # A bar also joins labels, so it separates cells only if it splits every row and no other does.
    if longest_run(best) < longest_run("|") == len(sample) > 1:
        return "|"
    if longest_run(best) < len(sample) and _is_spaced(sample):
        return " "
    return best if longest_run(best) >= min(len(sample) - 1, 2) > 0 or len(sample) == 1 else ","


def _is_spaced(sample: list[str]) -> bool:
    """Labels hold spaces too, so the header has to show it: by R's quotes, or by its last word."""
    for place, line in enumerate(sample[:-1][:6]):
        if re.search(r"[\t;,]", line):
            return False  # a header such as `category, count`
        is_quoted = re.match(r'"[^"]*" +["\d]', line) or re.match(r'"1" +\S', sample[place + 1])
        if is_quoted and line[0] == '"':
            return True
        words = line.casefold().split()
        if len(words) > 1 and words[-1] in _LAST_HEADINGS:
            below = [row.split() for row in sample[place + 1 :]]
            if all(
                len(row) >= len(words) and re.fullmatch(r"[-\d.,/%]+", row[-1]) for row in below
            ):
                return True
    return False


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)


def _widths(sample: list[str], separator: str) -> Iterator[int]:
    try:
        for cells in _reader(sample, separator):
            # Tabs that only pad the cells of another separator do not split them.
            is_padding = separator == "\t" and any(c.endswith((",", ";")) for c in cells[:-1])
            if any(cells):
                is_bare = separator == "\t" and sum(map(bool, cells)) == 1 and cells[0]
                yield 1 if is_padding or is_bare else len(cells)
    except csv.Error:
        return
