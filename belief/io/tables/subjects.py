"""Which table stands for which object. Each package registers its own types with `describe`."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import singledispatch
from importlib import import_module
from typing import Any

from belief.display import with_rest
from belief.errors import InputError, InputTypeError, brief
from belief.frame import Event, Frame
from belief.io.tables.cells import Cell, EventCell, Phrase, Table, check_size

SHOWN_COLUMNS = 13
SHOWN_LABELS = 12


class NoTableError(InputTypeError):
    """The object has no table, or none that is cheap enough to show unasked."""


@dataclass(frozen=True)
class Request:
    """What the user asked to see. A `glance` is a display: it solves and enumerates nothing."""

    show: str | None = None
    events: Sequence[Event] | None = None
    max_rows: int | None = None
    glance: bool = False

    def view(self, *offered: str) -> str:
        """Which of an object's views is wanted; by default, the first."""
        wanted = self.show or ("events" if self.events is not None else offered[0])
        if wanted not in offered or (self.events is not None and wanted != "events"):
            asked = f"show={brief(self.show)}" if self.events is None else "events="
            choices = " or ".join(f"show={view!r}" for view in offered)
            raise InputError(f"This table cannot take {asked} here. Use {choices}.")
        return wanted

    def count(self, rows: int, columns: int) -> int:
        """How many of its `rows` a table shows."""
        shown = rows if self.max_rows is None else min(rows, self.max_rows)
        check_size(shown, columns)
        return shown

    def table(
        self,
        title: Cell,
        header: Sequence[Cell],
        rows: Iterable[Sequence[Cell]],
        total: int,
        notes: Sequence[Cell] = (),
        groups: Sequence[Cell] = (),
    ) -> Table:
        """The table of `total` rows, of which only those shown are computed."""
        shown = list(itertools.islice(rows, self.count(total, len(header))))
        return Table(title, header, shown, notes, groups, total - len(shown))

    def event(self, frame: Frame, mask: int) -> Cell:
        if self.glance and int(mask).bit_count() > SHOWN_LABELS:
            return frame.describe(mask)
        return EventCell(frame.labels_of(mask))

    def listed(self, cells: Iterable[Cell], total: int, separator: str = ", ") -> Phrase:
        """Cells in a list, which a glance cuts short."""
        if self.glance and total > SHOWN_LABELS:
            cells = with_rest(itertools.islice(cells, SHOWN_LABELS), total)
        return Phrase.join(separator, cells)


@singledispatch
def describe(subject: object, request: Request) -> Table:
    """The table of an object."""
    raise NoTableError(
        f"There is no table of {brief(subject)}. Give a model, a verdict, a decision, counts, "
        "an audit, or a mapping from names to such things or to numbers."
    )


def as_table(subject: object, request: Request) -> Table:
    load_tables_of(subject)
    return describe(subject, request)


def load_tables_of(subject: Any) -> None:
    """Register the tables of the object's package, which an unpickled object may not have done."""
    package = type(subject).__module__.partition(".")[0]
    if package in ("credal", "predictive"):
        import_module(f"{package}.io.tables")


@describe.register
def _own(subject: Table, request: Request) -> Table:
    request.view("rows")
    total = len(subject.rows)
    shown = subject.rows[: request.count(total, len(subject.header))]
    omitted = subject.omitted + total - len(shown)
    return Table(subject.title, subject.header, shown, subject.notes, subject.groups, omitted)
