"""A table as a plain value, before any format is chosen."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import sympy

from belief.budget import Limit
from belief.display import Displayed
from belief.errors import InputError

TABLE_CELLS = Limit("printed_cells", 5_000_000, "cells")


@dataclass(frozen=True)
class LabelCell:
    """A label or a name. It prints as text even if it is a number."""

    label: Hashable


@dataclass(frozen=True)
class EventCell:
    """An event, by its labels in frame order: `{a, b}` in print, and `a|b` in CSV."""

    labels: tuple[Hashable, ...]


@dataclass(frozen=True, init=False)
class Phrase:
    """Cells that run on as one, such as a sentence with numbers in it."""

    parts: tuple[Cell, ...]

    def __init__(self, *parts: Cell) -> None:
        flat = [p for part in parts for p in (part.parts if isinstance(part, Phrase) else [part])]
        vars(self)["parts"] = tuple(flat)

    @classmethod
    def join(cls, separator: str, cells: Iterable[Cell]) -> Phrase:
        return cls(*[part for cell in cells for part in (separator, cell)][1:])


Cell: TypeAlias = str | int | float | Fraction | sympy.Basic | LabelCell | EventCell | Phrase | None


@dataclass(frozen=True, repr=False)
class Table(Displayed):
    """A title, a header, rows and notes, which `table` writes in any format.

    A cell is a string (always text, never markup), a number, a sympy expression, condition or set,
    or None for a blank. `groups` gives each column a heading above its own, which equal neighbours
    share. `omitted` is the number of further rows that were left out.

    >>> from sympy import Rational
    >>> from belief import Table
    >>> Table("Odds", ["horse", "chance"], [["Ada", Rational(1, 3)]], ["Before the start."])
    Odds
    horse  chance
    -----  ------
    Ada       1/3
    Before the start.
    """

    title: Cell
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[Cell] = ()
    groups: Sequence[Cell] = ()
    omitted: int = 0

    def __post_init__(self) -> None:
        width = len(self.header)
        if not width:
            raise InputError("A table needs a column; give the header at least one cell.")
        for length in {*map(len, self.rows), len(self.groups) or width} - {width}:
            raise InputError(
                f"The header has {width} cells, but a row has {length}. Use None for a blank."
            )

    def __repr__(self) -> str:
        from belief.io.tables.entry import preview

        return preview(self, "text")


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that is too large to write."""
    remedy = "Pass max_rows= for its first rows, or events= for those that matter."
    TABLE_CELLS.check(rows * columns, "This table", remedy)
