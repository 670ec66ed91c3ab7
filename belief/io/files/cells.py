"""Numbers as tables hold them: with decimal commas, grouped digits, percentages or symbols."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import sympy
from flint import fmpq

from belief.arithmetic.floats import SHORT_DECIMAL_DIGITS
from belief.arithmetic.reading import Exact, read_number
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.display import rational_text
from belief.errors import NumberError, brief
from belief.io.files.expressions import NAME, Printer, parse_expression
from belief.io.files.text import FileError

NUMBER_BITS = Limit("file_number_bits", 2_000_000_000, "bits of numbers")
PRINTED_DIGITS = 15  # what spreadsheets and R keep of a float
NO_VALUE = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "nil", "missing", "-", "–", "—"}
MISSING_MARKS = NO_VALUE - {"none", "nil"}  # those two are also answers

PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:/[0-9]+)?")
_WITH_POINT = re.compile(r"0\.[0-9]+")  # the commonest cell, which has only one reading
_NUMBER = re.compile(
    r"([-+−–]?)([0-9.,](?:[0-9.,'’ \u00a0\u202f\u2009]*[0-9.,])?)([eE][-+]?[0-9]+)?\s?(%?)"
)
_GROUPED = r"[1-9][0-9]{{0,2}}(?P<gap>[{}'’ \u00a0\u202f\u2009])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}})*"
_DIGITS = {
    mark: re.compile(rf"(?=.*[0-9])(?:{_GROUPED.format(other)}|[0-9]*)(?:[{mark}][0-9]*)?")
    for mark, other in (".,", ",.")
}
_MONTH = "(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}"
_DATE = re.compile(
    rf"\d{{1,4}}([-/])\d{{1,2}}\1\d{{1,4}}|\d+[-/]{_MONTH}(?:[-/]\d+)?|{_MONTH}[-/]\d+", re.I
)
_RANGE = re.compile(r"[0-9.]+\s?[-–]\s?[0-9.]+")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")


class NumberBudget:
    """Bounds what the numbers of one file take, as a short text can spell a very long number."""

    def __init__(self) -> None:
        self.bits = 0
        self.is_rounded = False
        """Whether some decimal is so long that a program has probably rounded it."""

    def counted(self, value: Any) -> Any:
        if isinstance(value, fmpq):
            self.bits += value.height_bits()
        elif isinstance(value, sympy.Rational | Fraction):
            self.bits += int(value.numerator).bit_length() + int(value.denominator).bit_length()
        NUMBER_BITS.check(self.bits, "This file, at the least,")
        return value

    def decimal(self, text: str) -> Exact:
        """A number. A decimal that is just how a float prints means what that float does."""
        exact = self.counted(read_number(text))
        if len(text) > SHORT_DECIMAL_DIGITS and "/" not in text:
            text = text.replace("−", "-")
            digits = len(text.lower().partition("e")[0].replace(".", "").strip("+-0"))
            self.is_rounded |= digits >= PRINTED_DIGITS - 1 and exact.q != 1
            if SHORT_DECIMAL_DIGITS < digits <= 17 and 1e-300 < abs(value := float(text)) < 1e300:
                is_printed = exact in (read_number(repr(value)), read_number(f"{value:.17g}"))
                return read_number(value) if is_printed and exact.q != 1 else exact
        return exact

    def packed(self, values: Sequence[Any]) -> ScaledArray:
        """The values over one denominator, which makes each as long as the longest."""
        longest = max((int(getattr(value, "q", 1)).bit_length() for value in values), default=0)
        NUMBER_BITS.check(longest * len(values), "This table")
        return ScaledArray.of(values)


class Numbers(NumberBudget):
    """Reads the cells of one table, which has one decimal mark."""

    def __init__(
        self,
        cells: Iterable[str],
        symbols: Mapping[str, sympy.Symbol],
        *,
        stated: str | None = None,
        usual: str | None = None,
    ) -> None:
        """The mark is the `stated` one, or the only one that `cells` fit, or the `usual` one."""
        super().__init__()
        self.symbols, self.stated = symbols, stated
        self._read: dict[str, Exact] = {}
        shown = (
            set() if stated else {marks for cell in set(cells) if len(marks := _marks(cell)) == 1}
        )
        self.mark = stated or (shown.pop() if len(shown) == 1 else None)
        self._usual = usual if not shown or self.mark else None

    def __call__(self, cell: str) -> Exact:
        if cell not in self._read:
            self._read[cell] = self._number(cell)
        return self._read[cell]

    def _number(self, cell: str) -> Exact:
        if PLAIN_NUMBER.fullmatch(cell):
            return self.counted(read_number(cell))
        if self.stated != "," and _WITH_POINT.fullmatch(cell):
            return self.decimal(cell)
        if marks := _marks(cell):
            return self._decimal(cell, marks)
        if cell not in self.symbols:
            refuse_lookalikes(cell)
        if self.mark == "," and not re.search(r"\w\s*\(", cell):
            cell = _DECIMAL_COMMA.sub(".", cell)
        return self.counted(read_number(parse_expression(cell, self.symbols)))

    def _decimal(self, cell: str, marks: str) -> Exact:
        sign, digits, exponent, percent = _NUMBER.fullmatch(cell).groups("")  # type: ignore[union-attr]
        mark = marks[0]
        if self.stated and self.stated not in marks:
            raise NumberError(f"{brief(cell)} is no number with the decimal mark {self.stated!r}.")
        if len(marks) == 2 and ("." in digits or "," in digits):
            mark = self.mark or (self._usual if self._usual and self._usual in digits else "")
            if not mark:
                raise FileError(
                    f"{brief(cell)} may have a decimal mark or a thousands separator. "
                    "Put the line '# decimal: point' or '# decimal: comma' above the header."
                )
        plain = re.sub(rf"[^0-9{mark}]", "", digits).replace(mark, ".")
        value = self.decimal(f"{'-' if sign not in '+' else ''}{plain}{exponent}")
        return value / 100 if percent else value


def is_number(cell: str) -> bool:
    """Whether a cell is a number with no symbol in it."""
    return bool(PLAIN_NUMBER.fullmatch(cell) or _marks(cell))


def number_cell(value: sympy.Expr, printer: Printer) -> str:
    """A value as a cell that reads back exactly, and that no spreadsheet takes for a formula."""
    if value.is_Integer:
        return rational_text(value.p)
    if value.is_Rational and 10**9 % value.q == 0 and abs(value.p) < 1000 * value.q:
        whole, rest = divmod(abs(value.p) * 10**9 // value.q, 10**9)
        return f"{'-' * (value.p < 0)}{whole}.{rest:09}".rstrip("0")
    text = printer.doprint(value)
    return f"({text})" if text.startswith("-") or _DATE.fullmatch(text) else text


def _marks(cell: str) -> str:
    """The decimal marks with which a cell is a number."""
    if _WITH_POINT.fullmatch(cell):
        return "."
    if not (match := _NUMBER.fullmatch(cell)):
        return ""
    marks = "".join(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(match[2]))
    if len(marks) == 2 and match[3]:  # digits before an exponent are never grouped
        return "," if "," in cell else "." if "." in cell else marks
    return marks


def refuse_lookalikes(cell: str) -> None:
    """What would parse as an expression, though it is hardly meant as one."""
    if not cell or cell.casefold() in {*NO_VALUE, "?", "inf", "-inf", "infinity", "true", "false"}:
        found = f"{brief(cell)} is not a finite number" if cell else "A number is missing"
        raise NumberError(f"{found}. Fill in the value.")
    if _DATE.fullmatch(cell):
        raise FileError(
            f"{brief(cell)} looks like a date, which is what spreadsheets make of a fraction. "
            "Type the number again, in a cell that is formatted as text."
        )
    if _RANGE.fullmatch(cell):
        raise FileError(f"{brief(cell)} may be a range or a difference. Give one number.")
    if cell[0] + cell[-1] == "()" and cell[1].isdigit() and _marks(cell[1:-1]):
        raise FileError(f"{brief(cell)} may be a negative amount. Write it with or without a '-'.")


def is_undeclared_name(cell: str, symbols: Mapping[str, sympy.Symbol]) -> bool:
    return bool(NAME.fullmatch(cell)) and cell not in symbols
