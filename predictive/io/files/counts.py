"""Files of counts: frequency tables, and raw observations."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from belief.errors import InputTypeError, brief
from belief.frame import FrameLike, as_frame
from belief.io.files import records
from belief.io.files.expressions import Symbols
from belief.io.files.json_values import parse_json
from belief.io.files.labels import Names, quoted, unquoted
from belief.io.files.sheet_writer import SheetWriter
from belief.io.files.sheets import Sheet
from belief.io.files.text import Target, Text, read_text, write_text
from belief.io.files.values import Decoder
from predictive.counts import Counts, CountsLike, as_counts
from predictive.io.files.count_tables import from_sheet
from predictive.io.files.data import from_data
from predictive.io.files.models import CODECS


def read_counts(
    source: Any,
    *,
    column: Any = None,
    count: Any = None,
    header: bool | None = None,
    frame: FrameLike | None = None,
    missing: Iterable[Any] | None = None,
    symbols: Symbols = (),
) -> Counts:
    """Counts from a path, an open text file, a pandas object, a mapping or a list.

    A table with a column of counts (`count`, `Freq`, `n`, or the one that `count` names) is a
    frequency table, whose repeated categories are added up. In any other, or with `count=False`,
    each row is one observation. `column` names the column of categories where there is a choice,
    or several for their combinations. A blank or `?` is a missing observation, as is anything in
    `missing`; `a|b` is one of those two. Give `frame` to include categories that were never seen.
    `header` says whether the first line is a heading, where the file does not show it.
    A count may hold those symbols that `symbols` or the file declares. The cost is one pass.

    >>> import io, predictive
    >>> predictive.read_counts(io.StringIO("category,count\\nI,4\\nU,5\\nU,1"))
    Counts(I: 4, U: 6)
    >>> predictive.read_counts(io.StringIO("id,answer\\n1,yes\\n2,?\\n3,no\\n4,yes"))
    Counts(yes: 2, no: 1, missing: 1)
    """
    frame = None if frame is None else as_frame(frame)
    if missing is not None and (isinstance(missing, str) or not isinstance(missing, Iterable)):
        missing = [missing]
    marks = None if missing is None else list(missing)
    if not (isinstance(source, str | os.PathLike | Text) or hasattr(type(source), "read")):
        return from_data(source, column, count, frame, marks or [])
    text = read_text(source)
    if not text.is_json:
        return from_sheet(Sheet(text, symbols), column, count, header, frame, marks)
    document = parse_json(text)
    with text.at():
        if records.is_saved(document):
            saved = records.from_document(text, document, CODECS)
            if not isinstance(saved, Counts):
                raise InputTypeError(f"This holds {brief(saved)}, not counts. Use load.")
            return as_counts(saved, frame)
        decoder = Decoder()
        if isinstance(document, dict):
            names = {} if frame is None else dict(zip(Names(frame).texts, frame, strict=True))
            data: Any = {names.get(key, key): times for key, times in document.items()}
        else:
            data = decoder.label(document)
        return from_data(data, column, count, frame, marks or [])


def write_counts(counts: CountsLike, target: Target) -> None:
    """Write counts as a frequency table that `read_counts` reads back. Symbols are accepted.

    >>> import sys, predictive
    >>> predictive.write_counts({"I": 4, "U": 6, None: 1}, sys.stdout)
    category,count
    I,4
    U,6
    ?,1
    """
    write_text(target, counts_text(as_counts(counts)))


def counts_text(counts: Counts) -> str:
    writer, frame = SheetWriter(counts.frame), counts.frame
    labels = list(map(quoted, writer.names.texts))
    sets = [
        "?" if mask == frame.full else writer.names.cells([mask])[0]
        for mask, _ in counts.incomplete
    ]
    values = map(writer.number, [*counts.values, *(times for _, times in counts.incomplete)])
    rows = [("category", "count"), *zip(labels + sets, values, strict=True)]
    return writer.text(rows, counts.validity, sure=map(unquoted, labels))
