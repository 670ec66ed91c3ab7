"""CSV as people save it: any usual separator, titles, empty rows, and lines that state settings."""

from __future__ import annotations

import csv
import itertools
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import Exact
from belief.errors import CredalkitError, brief
from belief.frame import Frame, FrameLike, as_frame
from belief.io.files.cells import Numbers
from belief.io.files.expressions import Symbols, by_name, parse_condition, read_assumption
from belief.io.files.labels import Names, SeenLabels, check_sets, composed
from belief.io.files.text import FileError, Text
from belief.io.files.values import Decoder, parse_json, read_frame

SAMPLE_LINES = 200
INDEX_NAMES = {"", "index", "id", "row", "rownames", "row names", "unnamed 0", "no", "nr", "#"}
NOTE_NAMES = {"note", "notes", "comment", "comments", "description", "remark", "remarks"}

_SETTING = re.compile(r"#\s*(frame|assume|symbols|order|decimal|missing)\s*:(.*)", re.I | re.S)
_DEFUSED = re.compile(r"'(?=[-=+@])")
_BLANKS = " \t\n\u00a0\u202f\u3000\u200b\ufeff"


class Row(NamedTuple):
    line: int
    cells: list[str]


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
        lines = composed(text.content).split("\n")
        if stated := re.fullmatch(r'"?sep=(.)"?', lines[0], re.I):
            lines[0] = ""
        self.separator = stated[1] if stated and stated[1] in ",;\t|" else _separator(lines)
        for row in self._parsed(lines):
            if not any(row.cells):
                is_quoted = lines[row.line - 1].strip() == '""'
                self.blanks.append(Row(row.line, ['""'] if is_quoted else row.cells))
            elif not (row.cells[0].startswith(("#", "```")) and self._is_comment(row)):
                self.rows.append(row)
        if not self.rows:
            raise text.error("There is no table here, only comments or empty rows.")

    def _parsed(self, lines: list[str]) -> list[Row]:
        reader = _reader(lines, self.separator, strict=True)
        rows, line, content = [], 1, self.text.content
        is_defused = bool(_DEFUSED.search(content))
        before = csv.field_size_limit(max(csv.field_size_limit(), min(len(content), 2**31 - 1)))
        try:
            for cells in reader:
                cells = [cell.strip(_BLANKS) for cell in cells]
                if is_defused:
                    cells = [cell[1:] if _DEFUSED.match(cell) else cell for cell in cells]
                rows.append(Row(line, cells))
                line = reader.line_num + 1
        except csv.Error as error:
            advice = "A cell in quotes ends with its closing quote, and doubles any inside it."
            raise self.text.error(f"The quotes do not match ({error}). {advice}", line) from None
        finally:
            csv.field_size_limit(before)
        return rows

    def _is_comment(self, row: Row) -> bool:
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
        is_numbered = (row.cells[0] == str(n) for n, row in enumerate(rows, 1))
        if rows and {len(row.cells) for row in rows} == {len(header) + 1} and all(is_numbered):
            header.insert(0, "")  # R gives its row numbers no heading
        width = len(header)
        for line, cells in rows:
            if len(cells) > width and any(cells[width:]):
                raise self.text.error(
                    f"This row has {len(cells)} cells, and line {first.line} has {width}. "
                    f"Put quotes around a cell that holds a {self.separator!r}.",
                    line,
                )
        rows = [
            row if len(row.cells) == width else Row(row.line, (row.cells + [""] * width)[:width])
            for row in rows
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


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(lines: list[str]) -> str:
    """The one that splits the longest run of rows. A decimal comma does not split the header."""
    kept = (line[:20_000] for line in lines if line.strip() and not line.startswith(("# ", '"# ')))
    sample = list(itertools.islice(kept, SAMPLE_LINES))
    widths = {separator: list(_widths(sample, separator)) for separator in "\t;,|"}

    def longest_run(separator: str) -> int:
        runs = itertools.groupby(widths[separator], key=lambda width: width > 1)
        return max((len(list(run)) for is_split, run in runs if is_split), default=0)

    best = max("\t;,", key=longest_run)
    # A bar also joins labels, so it separates cells only if it splits every row and no other does.
    if longest_run(best) < longest_run("|") == len(sample) > 1:
        return "|"
    return best if longest_run(best) >= min(len(sample) - 1, 2) > 0 or len(sample) == 1 else ","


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
