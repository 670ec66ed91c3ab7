"""CSV that reads back exactly, and in which no label is a spreadsheet's formula."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence

import sympy

from belief.errors import CredalkitError
from belief.frame import Frame
from belief.io.files.cells import number_cell
from belief.io.files.expressions import Printer
from belief.io.files.labels import Names, SeenLabels, json_text
from belief.io.files.values import Encoder, frame_alone


class SheetWriter:
    """Makes the CSV of one frame, with the comment lines that reading it back needs."""

    def __init__(self, frame: Frame) -> None:
        self.names, self._encoder = Names(frame), Encoder()
        self._printer = Printer(self._encoder.names)
        self._cells: dict[sympy.Expr, str] = {}

    def number(self, value: sympy.Expr) -> str:
        if value not in self._cells:
            self._encoder.term(value)  # names its symbols, and refuses what cannot be read back
            self._cells[value] = number_cell(value, self._printer)
        return self._cells[value]

    def text(
        self,
        rows: Iterable[Sequence[str]],
        validity: sympy.Basic = sympy.true,
        *,
        events: Iterable[str] = (),
        sure: Iterable[str] = (),
    ) -> str:
        """The file. The frame is stated unless the labels that are `sure` and `events` give it."""
        rows, settings = list(rows), {}
        if not self._is_implied(events, sure):
            settings["frame"] = json_text(frame_alone(self.names.frame))
        self._encoder.term(validity)
        if symbols := self._encoder.symbols():
            settings["symbols"] = (
                json_text(symbols) if any(symbols.values()) else ", ".join(symbols)
            )
        if validity is not sympy.true:
            settings["assume"] = self._printer.doprint(validity)
        stream = io.StringIO()
        lines = [[f"# {name}: {value}"] for name, value in settings.items()]
        csv.writer(stream, lineterminator="\n").writerows([*lines, *rows])
        return stream.getvalue()

    def _is_implied(self, events: Iterable[str], sure: Iterable[str]) -> bool:
        seen, distinct = SeenLabels(sure), dict.fromkeys(events)
        try:
            for step in (seen.add, seen.check):
                for cell in distinct:
                    step(cell)
            seen.names()
        except CredalkitError:
            return False
        return tuple(seen.texts) == self.names.frame.labels and not self.names.frame.variables
