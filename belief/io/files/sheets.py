"""CSV as people save it: any usual separator, titles, empty rows, and lines that state settings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import Exact
from belief.errors import CredalkitError, brief
from belief.frame import Frame, FrameLike, as_frame
from belief.io.files.cells import Numbers, is_number
from belief.io.files.expressions import Symbols, by_name, parse_condition, read_assumption
from belief.io.files.json_values import parse_json
from belief.io.files.labels import Names, SeenLabels, check_sets, composed
from belief.io.files.rows import SAMPLE_LINES, Row, separator_of, split_rows
from belief.io.files.text import FileError, Text
from belief.io.files.values import Decoder, read_frame

INDEX_NAMES = {"", "index", "id", "row", "rownames", "row names", "unnamed 0", "no", "nr", "#"}
NOTE_NAMES = {"note", "notes", "comment", "comments", "description", "remark", "remarks"}

_SETTING = re.compile(r"#\s*(frame|assume|symbols|order|decimal|missing)\s*:(.*)", re.I | re.S)
_FOOTNOTE = re.compile(r"(?:sources?|notes?|remarks?|comments?)\s*:", re.I)
_RULE = re.compile(r"(?::?-{3,}:?|:-+:?|-+:)?")
_PERCENT = re.compile(r"[(\[]\s*(?:in )?%\s*[)\]]$|%$")


def key_of(name: str) -> str:
    """A column's name, without what does not matter in it."""
    return " ".join(re.findall(r"[^\W_]+|#", name.casefold())) if name[:1] != '"' else name


class Sheet:
    """The rows of a CSV file, and the settings that its comment lines state."""

    def __init__(self, text: Text, symbols: Symbols = ()) -> None:
        self.text, self._symbols = text, by_name(symbols)
        self.settings: dict[str, tuple[int, str]] = {}
        self.rows: list[Row] = []
        self.blanks: list[Row] = []
        """The rows with nothing in them. One that is `""` alone has that as its cell."""
        self._lines = lines = composed(text.content).split("\n")
        if stated := re.fullmatch(r'"?sep=(.)"?', lines[0], re.I):
            lines[0] = ""
        self.separator = stated[1] if stated and stated[1] in ",;\t|" else separator_of(lines)
        for row in split_rows(text, lines, self.separator):
            cells = row.cells
            if not any(cells):
                is_quoted = lines[row.line - 1].strip() == '""'
                self.blanks.append(Row(row.line, ['""']) if is_quoted else row)
            elif not (cells[0][:1] in "#`-:" and self._is_comment(row)):
                self.rows.append(row)
        if any(any(cells[1:]) for _, cells in self.rows[:SAMPLE_LINES]):  # else it may be data
            while is_footnote(self.rows[-1].cells):
                self.rows.pop()
        if not self.rows:
            raise text.error("There is no table here, only comments or empty rows.")
        if not any(cells[0] for _, cells in self.rows):  # the table starts in a later column
            margin = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in self.rows)
            self.rows = [Row(line, cells[margin:]) for line, cells in self.rows]

    def is_quoted(self, line: int) -> bool:
        """Whether a line starts with quotes that it does not need, as R writes all text."""
        return bool(re.match(rf'"[^"{self.separator.strip()}]*"(?!")', self._lines[line - 1]))

    def _is_comment(self, row: Row) -> bool:
        if not row.cells[0].startswith(("#", "```")):
            return len(row.cells) > 1 and all(map(_RULE.fullmatch, row.cells))  # as in Markdown
        whole = self.separator.join(row.cells).rstrip(self.separator)
        if setting := _SETTING.fullmatch(whole):
            name, value = setting[1].lower(), setting[2].strip()
            if self.settings.setdefault(name, (row.line, value))[1] != value:
                raise self.text.error(f"'# {name}:' is stated twice; state it once.", row.line)
            return True
        return row.cells[0][1:2] in ("", " ", "#", "`") and not any(row.cells[1:])

    def setting(self, name: str, read: Callable[[str], Any] = str) -> Any:
        """What the line `# name: ...` states, or None."""
        if name not in self.settings:
            return None
        line, value = self.settings[name]
        with self.text.at(line):
            return read(value)

    @cached_property
    def symbols(self) -> Mapping[str, sympy.Symbol]:
        return {**(self.setting("symbols", self._read_symbols) or {}), **self._symbols}

    def assumed(self, assume: Any) -> sympy.Basic:
        """What the file assumes, and the caller's `assume`, which may be text."""
        stated = self.setting("assume", lambda text: parse_condition(text, self.symbols))
        return signs.read_condition([stated, read_assumption(assume, self.symbols)])

    def stated_names(self, frame: FrameLike | None) -> Names | None:
        """The caller's frame, or else the file's, if either is stated."""
        stated = self.setting("frame", self._read_frame) if frame is None else as_frame(frame)
        return None if stated is None else Names(stated)

    def events(
        self, cells: Sequence[tuple[int, str]], frame: FrameLike | None, sure: Iterable[str] = ()
    ) -> tuple[Names, list[int]]:
        """The frame, and the mask of each cell, which comes with its line."""
        lines = {cell: line for line, cell in reversed(cells)}
        distinct = [(lines[cell], cell) for cell in dict.fromkeys(cell for _, cell in cells)]
        if "" in lines:
            raise self.text.error("The set is missing. The empty set is written {}.", lines[""])
        if (names := self.stated_names(frame)) is None:
            seen = SeenLabels(sure)
            self.each(distinct, seen.add)
            self.each(distinct, seen.check)
            with self.text.at():
                names = seen.names()
        with self.text.at():
            check_sets(len(distinct), names)
        masks = dict(zip((c for _, c in distinct), self.each(distinct, names.mask), strict=True))
        return names, [masks[cell] for _, cell in cells]

    def each(self, cells: Iterable[tuple[int, Any]], read: Callable[[Any], Any]) -> list[Any]:
        """`read` of each cell, with its line in any error."""
        line, values = None, []
        try:
            for line, cell in cells:  # noqa: B007
                values.append(read(cell))
        except CredalkitError as error:
            self.text.locate(error, line)
            raise
        return values

    def numbers(self, cells: Iterable[str], *, whole: bool = False) -> Numbers:
        """The reader for these cells. If they should be `whole`, 1.000 needs more than habit."""
        stated = self.setting("decimal", _read_mark)
        usual = "." if self.separator != ";" and not whole else None
        return Numbers(cells, self.symbols, stated=stated, usual=usual)

    def find(self, is_header: Callable[[set[str]], Any]) -> int | None:
        """The place of the first row whose names pass a test."""
        for place, row in enumerate(self.rows[:SAMPLE_LINES]):
            if is_header(set(map(key_of, row.cells))):
                return place
        return None

    @cached_property
    def start(self) -> int:
        """The place of the first row after any titles, judged by the shape of the rows alone."""
        sample = self.rows[:SAMPLE_LINES]
        widths = [max(i for i, cell in enumerate(row.cells) if cell) for row in sample]
        usual = max(Counter(widths).items(), key=lambda pair: pair[::-1])[0]
        usual = usual or widths[-1] * (len(widths) > 1 and widths[-2] > 0)
        wide = (place for place, width in enumerate(widths) if width >= min(usual, 1))
        first = next(wide, 0)
        # A title may hold a separator, but then it is narrower than the table or set apart from it.
        for place in range(first, min(first + 5, len(sample) - 2)):
            is_apart = sample[place + 1].line > sample[place].line + 1
            is_dense = sample[place + 2].line == sample[place + 1].line + 1
            is_narrow = widths[place] < usual - 1 or not widths[place]
            if not usual or not (is_narrow or (is_apart and is_dense and widths[place] < usual)):
                return place
            first = place + 1
        return first

    def table(self, start: int, *, headed: bool = True) -> Table:
        """The rows from `start` on, all of one width and without the columns that are empty."""
        first, rows = self.rows[start], self.rows[start + headed :]
        header = list(first.cells) if headed else [""] * len(first.cells)
        if headed and sum(map(bool, header)) > 1:  # files that were joined repeat their header
            rows = [row for row in rows if row.cells != header]
        widths = {len(cells) for _, cells in rows}
        if widths == {len(header) + 1} and self._has_row_names(first, rows):
            header.insert(0, "")
        width = len(header)
        if widths != {width}:
            rows = [
                row if len(row.cells) == width else self._fit(row, first, width) for row in rows
            ]
        used = [i for i in range(width) if header[i] or any(row.cells[i] for row in rows)]
        if len(used) < width:
            rows = [Row(line, [cells[i] for i in used]) for line, cells in rows]
        table = Table(self, first.line, [header[i] for i in used], rows)
        for place in range(1, len(used) * headed):
            if table.header[place] or table.is_numbering(place):
                continue
            line, cell = next(pair for pair in table.column(place) if pair[1])
            raise self.text.error(f"{brief(cell)} is in a column that has no heading.", line)
        return table

    def _has_row_names(self, header: Row, rows: list[Row]) -> bool:
        """R gives the numbers or names of its rows no heading."""
        if all(row.cells[0] == str(n) for n, row in enumerate(rows, 1)):
            return True
        is_full = all(cells[-1] for _, cells in rows)
        return is_full and all(self.is_quoted(row.line) for row in [header, *rows])

    def _fit(self, row: Row, header: Row, width: int) -> Row:
        if any(row.cells[width:]):
            raise self.text.error(
                f"This row has {len(row.cells)} cells, and line {header.line} has {width}. "
                f"Put quotes around a cell that holds a {self.separator!r}.",
                row.line,
            )
        return Row(row.line, (row.cells + [""] * width)[:width])

    def _read_frame(self, value: str) -> Frame:
        return read_frame(Text(self.text.name, value), self.settings["frame"][0])

    def _read_symbols(self, value: str) -> Mapping[str, sympy.Symbol]:
        if value.startswith("{"):
            line = self.settings["symbols"][0]
            return Decoder(parse_json(Text(self.text.name, value), line)).symbols
        declared = [part.split() for part in re.split("[,;]", value) if part.strip()]
        return Decoder({name: dict.fromkeys(facts, True) for name, *facts in declared}).symbols


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    line: int
    header: list[str]
    rows: list[Row]

    @cached_property
    def keys(self) -> list[str]:
        return list(map(key_of, self.header))

    def find(self, names: Collection[str]) -> int | None:
        """The one column that has one of these names."""
        found = [place for place, key in enumerate(self.keys) if key in names]
        if len(found) > 1:
            both = " and ".join(brief(self.header[place]) for place in found[:2])
            raise self.error(f"The columns {both} say the same thing; keep one.")
        return found[0] if found else None

    def others(self, *known: int | None) -> list[int]:
        """The columns that are none of those `known`, nor notes, nor row numbers."""
        return [
            place
            for place, key in enumerate(self.keys)
            if place not in known and key not in NOTE_NAMES and self.header[place]
            if place or key not in INDEX_NAMES - {"no"}
        ]

    def is_numbering(self, place: int) -> bool:
        """Whether a column counts the rows, from 0 or from 1."""
        cells = [row.cells[place] for row in self.rows]
        return any(cells == [str(n + first) for n in range(len(cells))] for first in (0, 1))

    def column(self, place: int) -> list[tuple[int, str]]:
        return [(line, cells[place]) for line, cells in self.rows]

    def numbers(self, places: Sequence[int], *, whole: bool = False) -> Numbers:
        cells = (row.cells[place] for row in self.rows for place in places)
        return self.sheet.numbers(cells, whole=whole)

    def changed(self, places: Collection[int], change: Callable[[str], str]) -> Table:
        """With `change` of each cell in these columns."""
        rows = [
            Row(line, [change(cell) if i in places else cell for i, cell in enumerate(cells)])
            for line, cells in self.rows
        ]
        return replace(self, rows=rows)

    def with_percentages(self, places: Iterable[int]) -> Table:
        """Under a heading such as `mass (%)`, 60 is 60%."""
        headed = [place for place in places if _PERCENT.search(self.header[place])]
        return self.changed(headed, _as_percentage) if headed else self

    def values(self, place: int, numbers: Numbers) -> list[Exact]:
        return self.sheet.each(self.column(place), numbers)

    def error(self, message: str) -> FileError:
        return self.sheet.text.error(message, self.line)

    def require_rows(self) -> None:
        if not self.rows:
            raise self.error("There are no rows under this header.")


def _read_mark(value: str) -> str:
    marks = {"point": ".", ".": ".", "comma": ",", ",": ","}
    if value.lower() not in marks:
        raise FileError(f"The decimal mark is 'point' or 'comma', not {brief(value)}.")
    return marks[value.lower()]


def _as_percentage(cell: str) -> str:
    if not cell or cell.endswith("%"):
        return cell
    return f"{cell}%" if is_number(f"{cell}%") else f"({cell})/100"


def is_footnote(cells: list[str]) -> bool:
    return bool(_FOOTNOTE.match(cells[0])) and not any(cells[1:])
