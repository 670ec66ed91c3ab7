"""One settled cell in each format."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass
from typing import Any

import sympy
from sympy.printing.pretty.pretty_symbology import greek_unicode

from belief.display import SourcePrinter
from belief.io.files.labels import quoted
from belief.io.label_text import label_text
from belief.io.tables.cells import EventCell, LabelCell, Phrase
from belief.io.tables.latex_text import escape_latex
from belief.io.tables.printers import (
    NAME,
    NAME_END,
    RAISED,
    RAISED_END,
    MathPrinter,
    ReadablePrinter,
    visible,
)
from belief.io.tables.rounding import Decimal

SHOWN_CHARACTERS = 240

_UNMARKED = str.maketrans({RAISED: "^", RAISED_END: "", NAME: "", NAME_END: ""})
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_|~&$]|<(?! )|\[(?![-≈\d])|(?<=\])\(|:(?=\S)|(?<=www)\.")
_MARKDOWN_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+#>=:[]))")
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9.]+(/[0-9]+|e[-+]?[0-9]+)?")


@dataclass(frozen=True)
class TextStyle:
    """Plain text. `marks` puts ≈ before rounded numbers; `abridged` cuts long cells."""

    marks: bool = True
    abridged: bool = False

    def cell(self, cell: Any) -> str:
        if self.abridged and len(whole := TextStyle(self.marks).cell(cell)) > SHOWN_CHARACTERS:
            half = SHOWN_CHARACTERS // 2
            if not isinstance(cell, Phrase) or len(whole) > 4 * SHOWN_CHARACTERS:
                return self.text(f"{whole[:half]} … {whole[-half // 2 :]}")
        if isinstance(cell, Phrase):
            return "".join(map(self.cell, cell.parts))
        if isinstance(cell, Decimal):
            return self.decimal(cell)
        if isinstance(cell, sympy.Basic):
            return self.math(cell)
        if isinstance(cell, EventCell):
            return self.event([label_text(label) for label in cell.labels])
        if cell is None:
            return ""
        return self.text(label_text(cell.label if isinstance(cell, LabelCell) else cell))

    def text(self, text: str) -> str:
        return visible(text)

    def event(self, names: list[str]) -> str:
        return self.text("{" + ", ".join(map(_member, names)) + "}" if names else "∅")

    def math(self, value: sympy.Basic) -> str:
        return ReadablePrinter().doprint(value).translate(_UNMARKED)

    def decimal(self, value: Decimal) -> str:
        power = f"e{value.exponent}" if value.exponent else ""
        return "≈" * (value.rounded and self.marks) + value.digits + power


class HtmlStyle(TextStyle):
    def text(self, text: str) -> str:
        return _escape_html(visible(text))

    def math(self, value: sympy.Basic) -> str:
        text = _escape_html(ReadablePrinter().doprint(value))
        text = re.sub(f"{NAME}(.*?){NAME_END}", _variable, text)
        return text.replace(RAISED, "<sup>").replace(RAISED_END, "</sup>")


class LatexStyle(TextStyle):
    def text(self, text: str) -> str:
        runs = re.split(r"(?<=\S{30})(?=\S)", text)  # only a very long word may break anywhere
        if len(runs) > 1:
            return r"\allowbreak{}".join(escape_latex(visible(run)) for run in runs)
        return escape_latex(visible(text))

    def math(self, value: sympy.Basic) -> str:
        return f"${MathPrinter().doprint(value)}$"

    def decimal(self, value: Decimal) -> str:
        power = rf" \times 10^{{{value.exponent}}}" if value.exponent else ""
        mark = r"{\approx}" * (value.rounded and self.marks)
        return f"${mark}{{{value.digits}}}{power}$"


class SourceStyle(TextStyle):
    """For programs: text as it is, and expressions as Python writes them."""

    def text(self, text: str) -> str:
        return text

    def event(self, names: list[str]) -> str:
        return "|".join(map(quoted, names)) or "{}"

    def math(self, value: sympy.Basic) -> str:
        text = SourcePrinter().doprint(value)
        return f"({text})" if text.startswith("-") and not value.is_Number else text


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text)


def markdown_paragraph(text: str) -> str:
    """`escape_markdown`, where the start could also open a list, a heading or a quotation."""
    return _MARKDOWN_BLOCK.sub(r"\1\\", escape_markdown(text.strip()))


def defuse_formula(text: str) -> str:
    """`text`, after an apostrophe if a spreadsheet would take it for a formula."""
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after each.
    text = re.sub(r"(?<=[;\r\n])(?=[\s\"]*[-=+@])", "'", text)
    risky = text.lstrip().startswith(tuple("=+-@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if risky and not _PLAIN_NUMBER.fullmatch(text) else text


def _member(name: str) -> str:
    """A label within braces: quoted, if it could pass for none or for several."""
    bracketed = name[:1] + name[-1:] in ("()", "{}")
    clear = name and name == name.strip() and (bracketed or not set(name) & set(",{}"))
    return name if clear else f'"{name}"'


def _escape_html(text: str) -> str:
    # A notebook typesets what lies between dollar signs, unless an element parts them.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text))


def _variable(match: re.Match[str]) -> str:
    return f"<var>{greek_unicode.get(match[1], match[1])}</var>"
