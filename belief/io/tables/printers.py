"""Expressions and conditions as text and as LaTeX, with integers of any length."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE, precedence
from sympy.printing.pretty.pretty_symbology import greek_unicode

from belief.display import SourcePrinter, digits_of
from belief.io.tables.latex_text import escape_latex

LONG_DIGITS = 30  # LaTeX may break a longer number across lines

# Marks for a format to replace. No user's text holds one, as `visible` spells them out.
RAISED, RAISED_END, NAME, NAME_END, _STAR = "\x01\x02\x03\x04\x05"
_RELATIONS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
_HIDDEN = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_MARKS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def visible(text: str) -> str:
    """`text` on one line, with each control character spelled out as in Python."""
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _is_control(char) else char for char in text)


def _is_control(char: str) -> bool:
    hidden = unicodedata.category(char) in _HIDDEN
    return hidden or unicodedata.bidirectional(char) in _DIRECTION_MARKS


class ReadablePrinter(SourcePrinter):
    """For people: `2·x ≤ 1 and y ≠ 0`, with marks around exponents and names."""

    def doprint(self, value: Any) -> str:
        return super().doprint(value).replace("**", "^").replace("*", "·").replace(_STAR, "*")

    def _print_Symbol(self, symbol: sympy.Symbol) -> str:
        return NAME + visible(symbol.name).replace("*", _STAR) + NAME_END

    _print_Dummy = _print_Symbol

    def _print_Pow(self, power: sympy.Pow, rational: bool = False) -> str:
        if power.exp in (sympy.S.Half, -sympy.S.Half, sympy.S.NegativeOne):
            return super()._print_Pow(power)
        sides = (self.parenthesize(side, precedence(power), strict=False) for side in power.args)
        return RAISED.join(sides) + RAISED_END

    def _print_Relational(self, relation: Any) -> str:
        sign = _RELATIONS.get(relation.rel_op, relation.rel_op)
        return f"{self._print(relation.lhs)} {sign} {self._print(relation.rhs)}"

    def _print_And(self, condition: Any) -> str:
        return " and ".join(map(self._clause, sympy.ordered(condition.args)))

    def _print_Or(self, condition: Any) -> str:
        return " or ".join(map(self._clause, sympy.ordered(condition.args)))

    def _print_Not(self, condition: Any) -> str:
        return f"not ({self._print(condition.args[0])})"

    def _clause(self, condition: Any) -> str:
        text = self._print(condition)
        return f"({text})" if isinstance(condition, sympy.And | sympy.Or) else text

    def _print_Piecewise(self, cases: sympy.Piecewise) -> str:
        texts = [
            self._print(value)
            + (" otherwise" if when is sympy.true else f" if {self._print(when)}")
            for value, when in cases.args
        ]
        return "; ".join(texts) if self._print_level <= 1 else f"({'; '.join(texts)})"

    def _print_Max(self, value: Any) -> str:
        listed = self.stringify(sympy.ordered(value.args), ", ")
        return f"{type(value).__name__.lower()}({listed})"

    _print_Min = _print_Max

    def _print_Infinity(self, value: Any) -> str:
        return "∞"

    def _print_NegativeInfinity(self, value: Any) -> str:
        return "-∞"


class MathPrinter(LatexPrinter):
    """LaTeX mathematics in which the name of a symbol is never a command."""

    def _print_Rational(self, value: sympy.Rational) -> str:
        top, bottom = digits_of(abs(value.p)), digits_of(value.q)
        sign = "-" * (value.p < 0)
        if max(len(top), len(bottom)) <= LONG_DIGITS:
            return sign + (top if value.q == 1 else rf"\frac{{{top}}}{{{bottom}}}")
        return (
            sign + _breakable(top) + ("" if value.q == 1 else rf"/\allowbreak {_breakable(bottom)}")
        )

    def _print_Mul(self, product: sympy.Expr) -> str:
        if len(SourcePrinter().doprint(product)) <= 3 * LONG_DIGITS:
            return super()._print_Mul(product)
        # A \frac cannot break across lines, so a long product is written on the line.
        if product.could_extract_minus_sign():
            return "- " + self._factor(-product)
        top, bottom = sympy.fraction(product, exact=True)
        if bottom != 1:
            return rf"{self._factor(top)}/\allowbreak ({self._print(bottom)})"
        return r" \cdot ".join(map(self._factor, product.as_ordered_factors()))

    def _print_Pow(self, power: sympy.Pow) -> str:
        if power.exp.is_Rational and power.exp.q >= 10**LONG_DIGITS:  # too long for a root's index
            return rf"\left({self._print(power.base)}\right)^{{{self._print(power.exp)}}}"
        return super()._print_Pow(power)

    def _factor(self, factor: sympy.Expr) -> str:
        text = self._print(factor)
        return f"({text})" if precedence(factor) < PRECEDENCE["Mul"] else text

    def _print_Symbol(self, symbol: sympy.Symbol, style: str = "plain") -> str:
        match = re.fullmatch(r"([A-Za-z]+)(?:_([A-Za-z0-9]+)|([0-9]+))?", symbol.name)
        if not match:
            return _italic(symbol.name)
        stem, index = match[1], match[2] or match[3]
        if stem in greek_unicode:
            stem = escape_latex(greek_unicode[stem]).strip("$")
        elif len(stem) > 1:
            stem = rf"\mathit{{{stem}}}"
        return f"{stem}_{{{index}}}" if index else stem

    _print_Dummy = _print_Symbol

    def _print_Function(self, call: Any, exp: str | None = None) -> str:
        if not isinstance(call, sympy.core.function.AppliedUndef):
            return super()._print_Function(call, exp)
        text = f"{_italic(call.name)}({', '.join(map(self._print, call.args))})"
        return text if exp is None else f"{text}^{{{exp}}}"


def _italic(name: str) -> str:
    return rf"\textit{{{escape_latex(visible(name))}}}"


def _breakable(digits: str) -> str:
    return (
        r"\allowbreak ".join(re.findall(r".{1,10}", digits))
        if len(digits) > LONG_DIGITS
        else digits
    )
