"""`table`, and the abridged tables that a notebook shows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from belief.arguments import require_switch
from belief.arithmetic.reading import read_whole
from belief.budget import Limit
from belief.display import HTML_WRITERS
from belief.errors import CredalkitError, InputError, InputTypeError, brief
from belief.frame import Event
from belief.io.tables import layouts
from belief.io.tables.cells import TABLE_CELLS, Cell, Phrase, Table
from belief.io.tables.latex_layout import as_latex
from belief.io.tables.rounding import DEFAULT_PLACES, Decimal, Precision, settle
from belief.io.tables.styles import HtmlStyle, LatexStyle, SourceStyle, TextStyle
from belief.io.tables.subjects import SHOWN_COLUMNS, Request, as_table

SHOWN_ROWS = 32
PLACES = Limit("printed_digits", 100_000, "decimal places")

_WRITERS: dict[str, tuple[Callable[[Table, TextStyle], Any], type[TextStyle]]] = {
    "text": (layouts.as_text, TextStyle),
    "markdown": (layouts.as_markdown, TextStyle),
    "html": (layouts.as_html, HtmlStyle),
    "latex": (as_latex, LatexStyle),
    "csv": (layouts.as_csv, SourceStyle),
    "dataframe": (layouts.as_dataframe, SourceStyle),
}
FORMATS = tuple(_WRITERS)
_DATA_FORMATS = ("csv", "dataframe")


class Printout(str):
    """A string that shows as itself at a prompt, without quotes and escapes."""

    def __repr__(self) -> str:
        return str(self)


class HtmlPrintout(Printout):
    def _repr_html_(self) -> str:
        return str(self)


class MarkdownPrintout(Printout):
    def _repr_markdown_(self) -> str:
        return str(self)


def table(
    subject: object,
    format: str = "text",
    *,
    show: str | None = None,
    events: Iterable[Event] | None = None,
    exact: bool | None = None,
    digits: int | None = None,
    marks: bool = True,
    max_rows: int | None = None,
    title: str | None = None,
    notes: bool = True,
) -> Any:
    """The table of a model, verdict, decision, audit or comparison, from any of the packages.

    `format` is `"text"`, `"markdown"`, `"html"`, `"latex"` or `"csv"` for a string, or
    `"dataframe"` for pandas. A mapping from names to models is a comparison, and a mapping from
    labels to numbers a column. `show` picks a view, such as `"labels"`, `"events"` or `"masses"`;
    `events` lists the events to bound. Symbols are accepted.

    Short fractions print as they are, and other numbers with four decimals, after `≈` if they are
    rounded (`marks=False` says so in a note instead). `digits` gives every fraction that many
    decimals, and `exact=True` rounds nothing, which is the default for CSV and DataFrames. More
    digits appear where a small value or gap would vanish. Every row is written unless `max_rows`
    is given, and only those written are computed: for a model, two bounds a row.

    >>> from belief import MassFunction, table
    >>> m = MassFunction(["a", "b"], {"a": "1/3", "b": "1/7000", ("a", "b"): "13997/21000"})
    >>> table(m, show="labels")
    Mass function
    label    lower    upper
    -----  -------  -------
    a          1/3  ≈0.9999
    b      ≈0.0001      2/3
    >>> table(m, "csv")
    set,mass
    a,1/3
    b,1/7000
    a|b,13997/21000
    """
    if not isinstance(format, str) or format not in _WRITERS:
        raise InputError(f"There is no format {brief(format)}. Use one of: {', '.join(FORMATS)}.")
    if not (show is None or isinstance(show, str)):
        raise InputTypeError(f"show is the name of a view, such as 'labels', not {brief(show)}.")
    if isinstance(events, str | bytes) or not isinstance(events, Iterable | None):
        raise InputTypeError(f"events is a list such as ['a', {{'a', 'b'}}], not {brief(events)}.")
    require_switch(marks, "marks")
    require_switch(notes, "notes")
    if exact is not None:
        require_switch(exact, "exact")
    precision = _read_precision(exact, digits, format)
    most = None if max_rows is None else read_whole(max_rows, "max_rows")
    listed = None if events is None else list(TABLE_CELLS.head(events))
    TABLE_CELLS.check(len(listed or ()), "A table of these events, at the least,")
    made = as_table(subject, Request(show, listed, most))
    made = replace(made, title=made.title if title is None else title)
    return render(made if notes else replace(made, notes=()), format, precision, marks)


def render(
    made: Table, format: str, precision: Precision, marks: bool = True, abridged: bool = False
) -> Any:
    """A table in one of `FORMATS`."""
    write, style = _WRITERS[format]
    is_data = format in _DATA_FORMATS
    rows = [settle(row, precision, gaps=not is_data) for row in made.rows]
    notes = [settle([note], precision)[0] for note in made.notes]
    title = settle([made.title], precision)[0]
    if not marks and any(map(_is_rounded, [title, *notes, *(c for row in rows for c in row)])):
        notes.append("Decimals are rounded.")
    if made.omitted:
        rows += [["…"] * len(made.header)] * (not is_data)
        count = f"{made.omitted:,}" if made.omitted < 10**18 else "very many"
        notes.insert(0, f"Rows not shown: {count}.")
    settled = Table(title, settle(made.header, precision), rows, notes, made.groups)
    if format == "dataframe":
        return layouts.as_dataframe(settled, style(marks), floats=not precision.exact)
    text = write(settled, style(marks and not is_data, abridged))
    return {"html": HtmlPrintout, "markdown": MarkdownPrintout}.get(format, Printout)(text)


def preview(subject: object, format: str) -> str:
    """The first rows and columns of what an object holds."""
    made = as_table(subject, Request(max_rows=SHOWN_ROWS, glance=True))
    if (hidden := len(made.header) - SHOWN_COLUMNS) > 0:

        def cut(cells: Sequence[Cell]) -> list[Cell]:
            return [*cells[:SHOWN_COLUMNS], "…"] if cells else []

        notes = [f"Columns not shown: {hidden:,}.", *made.notes]
        rows = list(map(cut, made.rows))
        made = Table(made.title, cut(made.header), rows, notes, cut(made.groups), made.omitted)
    return str(render(made, format, Precision(), abridged=True))


def _html(subject: object) -> str | None:
    try:
        return preview(subject, "html")
    except CredalkitError:
        return None  # the notebook then shows the repr


def _read_precision(exact: bool | None, digits: int | None, format: str) -> Precision:
    if digits is None:
        if exact is not None and not exact and format in _DATA_FORMATS:
            return Precision(places=DEFAULT_PLACES)
        return Precision(exact=format in _DATA_FORMATS if exact is None else bool(exact))
    if exact:
        raise InputError("exact=True rounds nothing, so it cannot take digits=. Give one of them.")
    places = read_whole(digits, "digits")
    PLACES.check(places, "This table")
    return Precision(places=places)


def _is_rounded(cell: Any) -> bool:
    if isinstance(cell, Phrase):
        return any(map(_is_rounded, cell.parts))
    return isinstance(cell, Decimal) and cell.rounded


HTML_WRITERS.append(_html)
