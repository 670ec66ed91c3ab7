"""A settled table as LaTeX with booktabs, laid out to fit the page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from belief.io.tables.cells import Cell, Table
from belief.io.tables.latex_text import (
    UNKNOWN_CHARACTER,
    UNKNOWN_CHARACTER_DEFINITION,
    escape_latex,
)
from belief.io.tables.layouts import numeric_columns, spans
from belief.io.tables.styles import TextStyle

# Widths are estimates, in characters.
LINE = 70
SHRUNK_LINE = 100  # a table this wide is still legible when scaled to the line
WRAPPED_LINE = 82
COLUMN_GAP = 3
WRAPPED = 34  # a wider column may wrap
PAGE_LINES = 36
SET_APART = 500  # no page can break within a row, so a longer cell follows the table


def as_latex(table: Table, style: TextStyle) -> str:
    """A float; a `longtable` if it needs several pages; a bare `tabular` without title or notes.

    Columns that do not fit go on in further tables, each of which repeats the first column.
    """
    table, paragraphs = _without_long_cells(table, style)
    lengths = [[_length(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(column) for column in zip(*lengths, strict=True)]
    start = 0
    for group, count in spans(table):
        for place in range(start, start + count):
            widths[place] = max(widths[place], _length(group) // count)
        start += count
    tall = sum(1 + max(row) // WRAPPED for row in lengths) > PAGE_LINES
    blocks = _blocks(table, widths, LINE if tall else SHRUNK_LINE)
    parts = []
    for block in blocks:
        title = style.cell(table.title)
        title += " (continued)" * bool(title and block is not blocks[0])
        part = _columns(table, block, last=block is blocks[-1])
        parts.append(_environment(part, title, [widths[i] for i in block], tall, style))
    text = "\n\n".join(parts + paragraphs)
    packages = ["amsmath", "booktabs"]
    packages += ["amssymb"] * (r"\mathbb" in text)
    packages += ["array"] * (r"\arraybackslash" in text)
    packages += ["graphicx"] * (r"\resizebox" in text) + ["longtable"] * tall
    head = [rf"% \usepackage{{{','.join(sorted(packages))}}}"]
    head += [UNKNOWN_CHARACTER_DEFINITION] * (UNKNOWN_CHARACTER in text)
    return "\n".join([*head, text])


def _length(cell: Cell) -> int:
    text = TextStyle().cell(cell)
    if text.isascii():
        return len(text)
    return len(text) + len("U+0000]") * escape_latex(text).count(UNKNOWN_CHARACTER)


def _without_long_cells(table: Table, style: TextStyle) -> tuple[Table, list[str]]:
    """The table with a number in place of each very long cell, and those cells as paragraphs."""
    paragraphs: list[str] = []

    def placed(cell: Cell) -> Cell:
        if _length(cell) <= SET_APART:
            return cell
        mark = f"({len(paragraphs) + 1})"
        paragraphs.append(rf"\begin{{flushleft}}{mark} {style.cell(cell)}\end{{flushleft}}")
        return f"see {mark}"

    rows = [list(map(placed, row)) for row in table.rows]
    return replace(table, rows=rows, notes=list(map(placed, table.notes))), paragraphs


def _blocks(table: Table, widths: list[int], room: int) -> list[list[int]]:
    """The columns of each part. Those under one heading stay together."""
    sizes = [min(width, WRAPPED // 2) + COLUMN_GAP for width in widths]
    blocks, used = [[0]], sizes[0]
    for place in range(1, len(widths)):
        tied = bool(table.groups) and table.groups[place] == table.groups[place - 1]
        ahead = sizes[place] * (2 if table.groups else 1)
        if used + ahead > room and len(blocks[-1]) > 1 and not tied:
            blocks.append([0])
            used = sizes[0]
        blocks[-1].append(place)
        used += sizes[place]
    return blocks


def _columns(table: Table, places: list[int], last: bool) -> Table:
    return replace(
        table,
        header=[table.header[i] for i in places],
        rows=[[row[i] for i in places] for row in table.rows],
        groups=[table.groups[i] for i in places] if table.groups else (),
        notes=table.notes if last else (),
    )


def _environment(table: Table, title: str, widths: list[int], tall: bool, style: TextStyle) -> str:
    columns, is_wide = _specification(table, widths, LINE if tall else WRAPPED_LINE)
    head = [r"\toprule", *_group_lines(table, style), _line(table.header, style), r"\midrule"]
    body = [_line(row, style) for row in table.rows]
    if any(r"\frac" in line for line in body):  # or the fractions of two rows would touch
        body[:-1] = [line + r" \addlinespace[2pt]" for line in body[:-1]]
    notes = [style.cell(note) + r"\par" for note in table.notes]
    if notes:
        setting = r"\footnotesize" + r"\centering" * (max(map(_length, table.notes)) < LINE)
        notes = [r"\begin{minipage}{0.9\linewidth}" + setting, *notes, r"\end{minipage}"]
    caption = [rf"\caption{{{title}}}"] * bool(title)
    if tall:
        first = [*(line + r" \\" for line in caption), *head, r"\endfirsthead"]
        lines = [rf"\begin{{longtable}}{{{columns}}}", *first, *head, r"\endhead", *body]
        lines += [r"\bottomrule", r"\end{longtable}"]
        return "\n".join(lines + [r"\begin{center}", *notes, r"\end{center}"] * bool(notes))
    lines = [rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\bottomrule", r"\end{tabular}"]
    if is_wide:
        shrink = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        lines = [shrink, *lines[:-1], lines[-1] + "}"]
    if title or notes:
        notes = [r"\par\smallskip", *notes] * bool(notes)
        opening = [r"\begin{table}[htbp]", r"\centering", *caption, *[r"\smallskip"] * bool(title)]
        lines = [*opening, *lines, *notes, r"\end{table}"]
    return "\n".join(lines)


def _specification(table: Table, widths: list[int], room: int) -> tuple[str, bool]:
    """The columns, of which the long ones share what room is left; and whether it may not fit."""
    needed = sum(widths) + COLUMN_GAP * len(widths)
    long = [width for width in widths if width > WRAPPED] if needed > room else []
    share = max((room - needed + sum(long)) / max(len(long), 1), WRAPPED // 2) / LINE
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{share * 0.95:.2f}\linewidth}}"
    letters = [
        wrapped if width in long else "lr"[numeric]
        for width, numeric in zip(widths, numeric_columns(table), strict=True)
    ]
    return "".join(letters), needed > 0.8 * LINE


def _group_lines(table: Table, style: TextStyle) -> list[str]:
    cells, rules, start = [], [], 1
    for group, count in spans(table):
        cells.append(rf"\multicolumn{{{count}}}{{c}}{{{style.cell(group)}}}")
        rules += [rf"\cmidrule(lr){{{start}-{start + count - 1}}}"] * (group is not None)
        start += count
    return [" & ".join(cells) + r" \\", " ".join(rules)] if cells else []


def _line(cells: Sequence[Cell], style: TextStyle) -> str:
    return " & ".join(map(style.cell, cells)) + r" \\"
