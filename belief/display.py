"""How objects show: numbers in a `repr`, and the hook by which a notebook gets a table."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import sympy
from flint import fmpz
from sympy.printing.str import StrPrinter

SHORT_DIGITS = 60
SHORT_CHARACTERS = 400

HTML_WRITERS: list[Callable[[object], str | None]] = []
"""`belief.io.tables` puts its writer here, as no mathematical file imports it."""


class Displayed:
    """Shows in a notebook as its table, abridged; without one, as its `repr`."""

    def _repr_html_(self) -> str | None:
        return next(filter(None, (write(self) for write in HTML_WRITERS)), None)


class SourcePrinter(StrPrinter):
    """What `str` gives, but for integers of any length."""

    def _print_Rational(self, value: sympy.Rational) -> str:
        return rational_text(value.p, value.q)

    _print_Integer = _print_Rational

    def _print_int(self, value: int) -> str:
        return digits_of(value)


class _ShortPrinter(SourcePrinter):
    def _print_Rational(self, value: sympy.Rational) -> str:
        if not _is_long(value):
            return super()._print_Rational(value)
        return f"≈{self._print(value.evalf(10))}"

    _print_Integer = _print_Rational


def digits_of(whole: int) -> str:
    """An integer in full. `str` refuses those of thousands of digits."""
    return str(fmpz(int(whole)))


def rational_text(numerator: Any, denominator: Any = 1) -> str:
    """A fraction in lowest terms as text, however many digits it has."""
    top = digits_of(numerator)
    return top if denominator == 1 else f"{top}/{digits_of(denominator)}"


def short(value: object) -> str:
    """A number, an expression or a tuple of them for a `repr`: what is very long is abridged.

    >>> from sympy import Rational
    >>> short(Rational(1, 3)), short(Rational(1, 3 * 10**5000))
    ('1/3', '≈3.333333333e-5001')
    """
    # sympy orders terms by their values, which takes minutes for a root of a long polynomial.
    text = _ShortPrinter({"order": "none"} if _has_long_root(value) else {}).doprint(value)
    if len(text) <= SHORT_CHARACTERS:
        return text
    return f"{text[: SHORT_CHARACTERS // 2]} … {text[-SHORT_CHARACTERS // 4 :]}"


def _is_long(value: sympy.Rational) -> bool:
    return max(abs(value.p), value.q) >= 10**SHORT_DIGITS


def _has_long_root(value: object) -> bool:
    if isinstance(value, tuple | list):
        return any(map(_has_long_root, value))
    roots = value.atoms(sympy.CRootOf) if isinstance(value, sympy.Basic) else ()
    return any(_is_long(c) for root in roots for c in root.poly.coeffs())


def with_rest(shown: Iterable[Any], total: int) -> list[Any]:
    """The first of `total` things, and then how many are left out, if any are."""
    listed = list(shown)
    return listed + [f"… {total - len(listed):,} more"] * (total > len(listed))


def event_text(names: list[str]) -> str:
    """The names of some labels as a set, such as `{a, b}`; a long one loses its middle."""
    if len(names) > 12:
        names = [*names[:8], f"… {len(names) - 9} more …", names[-1]]
    return "{" + ", ".join(names) + "}" if names else "∅"


def at_values(values: Mapping[sympy.Symbol, sympy.Expr]) -> str:
    """The values of the parameters, to start a sentence; nothing if there are none."""
    listed = ", ".join(f"{symbol} = {values[symbol]}" for symbol in sorted(values, key=str))
    return f"At {listed}: " if values else ""
