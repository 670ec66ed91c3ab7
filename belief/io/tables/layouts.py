"""A settled table as text, Markdown, HTML, CSV or a DataFrame."""

from __future__ import annotations

import csv
import io
import itertools
from typing import Any

import sympy

from belief.errors import InputError
from belief.io.tables.cells import EventCell, LabelCell, Phrase, Table
from belief.io.tables.rounding import Decimal, is_number
from belief.io.tables.styles import (
    SourceStyle,
    TextStyle,
    defuse_formula,
    escape_markdown,
    markdown_paragraph,
)


def numeric_columns(table: Table) -> list[bool]:
    """Which columns are set flush right: those that hold numbers, and no words or conditions."""

    def is_numeric(cell: Any) -> bool:
        if isinstance(cell, Phrase):
            return bool(cell.parts) and is_number(cell.parts[0]) and is_number(cell.parts[-1])
        return is_number(cell) or cell is None or cell == "…"

    columns = range(len(table.header))
    return [
        any(is_number(row[i]) for row in table.rows) and all(is_numeric(r[i]) for r in table.rows)
        for i in columns
    ]


def spans(table: Table) -> list[tuple[Any, int]]:
    """Each heading in `groups`, with the number of columns under it."""
    return [(group, len(list(run))) for group, run in itertools.groupby(table.groups)]


def as_text(table: Table, style: TextStyle) -> str:
    from tabulate import tabulate

    heads = [list(map(style.cell, cells)) for cells in (table.groups, table.header) if cells]
    # The header goes in as rows, as tabulate would widen its columns.
    rule, *lines, _ = tabulate(
        [*heads, *_texts(table, style)],
        tablefmt="simple",
        disable_numparse=True,
        colalign=_alignments(table),
    ).split("\n")
    lines.insert(len(heads), rule)
    title = style.cell(table.title)
    return "\n".join([*[title] * bool(title), *lines, *map(style.cell, table.notes)])


def as_markdown(table: Table, style: TextStyle) -> str:
    from tabulate import tabulate

    header = [escape_markdown(name) for name in _flat_header(table, style)]
    rows = [[escape_markdown(text) for text in row] for row in _texts(table, style)]
    grid = tabulate(
        rows or [[""] * len(header)],
        header,
        tablefmt="pipe",
        disable_numparse=True,
        colalign=_alignments(table),
    )
    title = escape_markdown(style.cell(table.title).strip())
    notes = [markdown_paragraph(style.cell(note)) for note in table.notes]
    return "\n\n".join([*[f"**{title}**"] * bool(title), grid, *notes])


def as_html(table: Table, style: TextStyle) -> str:
    sides = [f' style="text-align: {side}"' for side in _alignments(table)]

    def line(tag: str, texts: list[str]) -> str:
        cells = (f"<{tag}{side}>{text}</{tag}>" for side, text in zip(sides, texts, strict=True))
        return f"<tr>{''.join(cells)}</tr>"

    lines = ["<table>"]
    if title := style.cell(table.title):
        lines.append(f'<caption style="caption-side: top; text-align: left">{title}</caption>')
    lines.append("<thead>")
    if table.groups:
        groups = (
            f'<th colspan="{width}" style="text-align: center">{style.cell(group)}</th>'
            for group, width in spans(table)
        )
        lines.append(f"<tr>{''.join(groups)}</tr>")
    lines += [line("th", [style.cell(cell) for cell in table.header]), "</thead>", "<tbody>"]
    lines += [line("td", row) for row in _texts(table, style)]
    lines += ["</tbody>", "</table>"]
    lines += [f"<p><small>{style.cell(note)}</small></p>" for note in table.notes]
    return "\n".join(lines)


def as_csv(table: Table, style: TextStyle) -> str:
    lines = []
    for row in [_flat_header(table, style), *_texts(table, style)]:
        # The writer quotes only the line breaks that its own terminator holds.
        csv.writer(line := io.StringIO()).writerow(map(defuse_formula, row))
        lines.append(line.getvalue().removesuffix("\r\n") + "\n")
    return "".join(lines)


def as_dataframe(table: Table, style: TextStyle, floats: bool = False) -> Any:
    try:
        import pandas
    except ImportError as error:
        raise InputError("A DataFrame needs pandas: run `pip install pandas`.") from error

    def entry(cell: Any) -> Any:
        if isinstance(cell, LabelCell):
            return cell.label
        if isinstance(cell, EventCell):
            return TextStyle().cell(cell)
        if floats and isinstance(cell, Decimal | sympy.Integer):
            return _as_float(cell)
        return style.cell(cell) if isinstance(cell, Phrase) else cell

    def index(cells: Any, name: Any = None) -> Any:
        return pandas.Index([entry(cell) for cell in cells], name=name, tupleize_cols=False)

    columns = index(table.header[1:])
    if table.groups:
        columns = pandas.MultiIndex.from_arrays([index(table.groups[1:]), columns])
    frame = pandas.DataFrame(
        [[entry(cell) for cell in row[1:]] for row in table.rows],
        index=index([row[0] for row in table.rows], entry(table.header[0])),
        columns=columns,
        dtype=object,
    )
    frame = frame.infer_objects() if floats else frame
    frame.attrs.update(title=style.cell(table.title), notes=list(map(style.cell, table.notes)))
    return frame


def _as_float(cell: Any) -> Any:
    """A float; or a sympy one, where a float would be 0 or infinite."""
    text = SourceStyle(marks=False).cell(cell)
    return sympy.Float(text) if abs(getattr(cell, "exponent", 0)) > 300 else float(text)


def _texts(table: Table, style: TextStyle) -> list[list[str]]:
    return [[style.cell(cell) for cell in row] for row in table.rows]


def _flat_header(table: Table, style: TextStyle) -> list[str]:
    groups = table.groups or [None] * len(table.header)
    pairs = zip(map(style.cell, groups), map(style.cell, table.header), strict=True)
    return [f"{group} {name}" if group else name for group, name in pairs]


def _alignments(table: Table) -> list[str]:
    return ["right" if numeric else "left" for numeric in numeric_columns(table)]
