"""The kinds of file that `predictive` knows."""

from __future__ import annotations

from typing import Any

from belief.io.files.formats import Exporter, Formats, Reader, has_header
from belief.io.files.layouts import MASS_NAMES, SET_NAMES
from belief.io.files.masses import masses_text
from belief.io.files.sheets import Sheet
from belief.io.files.text import Text
from belief.mass import MassFunction
from belief.model import Model
from credal.io.files import formats
from credal.io.files.assessments import assessments_text
from predictive.counts import Counts
from predictive.io.files.columns import COUNT_NAMES
from predictive.io.files.counts import counts_text, read_counts
from predictive.io.files.models import CODECS


def _holds_counts(text: Text, sheet: Sheet | None) -> bool:
    """Whatever is left may be observations, unless it has a heading of another kind."""
    if sheet is None or has_header(sheet, COUNT_NAMES):
        return sheet is not None or text.is_json
    is_vector = sheet.find(lambda keys: keys <= {"", *MASS_NAMES} - {"m"}) == 0
    return not (has_header(sheet, SET_NAMES - {"event"}) or is_vector or "order" in sheet.settings)


def _prediction_text(prediction: Any) -> str:
    is_mass = isinstance(prediction.underlying, MassFunction)
    return masses_text(prediction) if is_mass else assessments_text(prediction)


FORMATS = Formats(
    CODECS,
    (*formats.FORMATS.readers, Reader("counts", read_counts, _holds_counts)),
    (
        *formats.FORMATS.exporters,
        Exporter("csv", lambda model: isinstance(model, Counts), counts_text),
        Exporter("csv", lambda model: isinstance(model, Model), _prediction_text),
    ),
)
