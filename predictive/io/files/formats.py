"""The kinds of file that `predictive` knows."""

from __future__ import annotations

import re
from typing import Any

from belief.io.files.formats import Exporter, Formats, Reader, has_header
from belief.io.files.layouts import MASS_NAMES, SET_NAMES
from belief.io.files.masses import masses_text
from belief.io.files.sheets import Sheet, key_of
from belief.io.files.text import Text
from belief.model import Model
from credal.credal_set import CredalSet
from credal.io.files import formats
from credal.io.files.assessments import assessments_text
from predictive.counts import Counts
from predictive.io.files.columns import CATEGORY_NAMES, COUNT_NAMES
from predictive.io.files.counts import counts_text, read_counts
from predictive.io.files.models import CODECS


def _holds_counts(text: Text, sheet: Sheet | None) -> bool:
    """Whatever is left may be observations, unless it has a heading of another kind."""
    if sheet is None or has_header(sheet, COUNT_NAMES):
        return sheet is not None or text.is_json
    header = set(map(key_of, sheet.rows[sheet.start].cells))
    is_vector = header <= {"", *MASS_NAMES} - {"m"} or "order" in sheet.settings
    last = sheet.rows[-1].cells[-1]
    is_share = re.fullmatch(r"0[.,]\d+|\d+/\d+", last)
    if is_share and not header & CATEGORY_NAMES:
        return False
    return not (is_vector or header & (SET_NAMES - {"event"}))


def _prediction_text(prediction: Any) -> str:
    is_set = isinstance(prediction.underlying, CredalSet)
    return assessments_text(prediction) if is_set else masses_text(prediction)


FORMATS = Formats(
    CODECS,
    (*formats.FORMATS.readers, Reader("counts", read_counts, _holds_counts)),
    (
        *formats.FORMATS.exporters,
        Exporter("csv", lambda model: isinstance(model, Counts), counts_text),
        Exporter("csv", lambda model: isinstance(model, Model), _prediction_text),
    ),
)
