"""The kinds of file that `credal` knows."""

from __future__ import annotations

from functools import partial
from typing import Any

from belief.io.files import formats
from belief.io.files.cells import is_number
from belief.io.files.formats import Exporter, Formats, Reader, has_header
from belief.io.files.sheets import Sheet
from belief.io.files.text import Text
from belief.model import Model
from belief.set_function import SetFunction
from credal.assessments import Assessments
from credal.credal_set import CredalSet
from credal.io.files.acts import ACT_NAMES, acts_text, are_acts, read_acts
from credal.io.files.assessments import assessments_text, is_header, read_assessments
from credal.io.files.cdd import cdd_text, is_cdd, read_cdd
from credal.io.files.models import CODECS


def _holds_bounded_events(text: Text, sheet: Sheet | None) -> bool:
    return has_header(sheet, {"event"}, {"lower", "upper"})


def _holds_assessments(text: Text, sheet: Sheet | None) -> bool:
    start = None if sheet is None else sheet.find(is_header)
    # Raw observations may hold the words, but not in their header.
    return sheet is not None and start is not None and start <= sheet.start + 1


def _holds_acts(text: Text, sheet: Sheet | None) -> bool:
    """A column of names and two or more of numbers; `option,count` is a table of counts."""
    if sheet is None or not has_header(sheet, ACT_NAMES):
        return False
    numbers = sum(is_number(cell.strip("$€£¥₹ ")) for cell in sheet.rows[-1].cells[1:])
    return numbers > 1 or has_header(sheet, {"act", "acts"})


def _holds_polytope(text: Text, sheet: Sheet | None) -> bool:
    return is_cdd(text) or text.name.lower().endswith((".ine", ".ext"))


def is_one_source(model: Any) -> bool:
    return isinstance(model, dict) and len(model) == 1 and not are_acts(model)


def _has_credal_set(model: Any) -> bool:
    return isinstance(model, Model | SetFunction | Assessments) or is_one_source(model)


def _polytope_text(model: Any, representation: str) -> str:
    (subject,) = model.values() if is_one_source(model) else [model]
    return cdd_text(subject, representation)


FORMATS = Formats(
    CODECS,
    (
        Reader("credal set", read_cdd, _holds_polytope),
        Reader("assessments", read_assessments, _holds_bounded_events),
        *formats.FORMATS.readers,
        Reader("acts", read_acts, _holds_acts),
        Reader("assessments", read_assessments, _holds_assessments),
    ),
    (
        *formats.FORMATS.exporters,
        Exporter("csv", lambda model: isinstance(model, Assessments | CredalSet), assessments_text),
        Exporter("csv", are_acts, acts_text),
        Exporter("ine", _has_credal_set, partial(_polytope_text, representation="H")),
        Exporter("ext", _has_credal_set, partial(_polytope_text, representation="V")),
    ),
)
