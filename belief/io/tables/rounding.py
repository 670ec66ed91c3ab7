"""Which numbers print as decimals, and with how many places. Integers decide every digit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
import sympy
from flint import fmpq, fmpz

from belief.arithmetic.approximate import approximate
from belief.arithmetic.reading import number, to_fmpq, to_sympy
from belief.io.tables.cells import Cell, Phrase

DEFAULT_PLACES = 4
SPARE_PLACES = 8  # added to tell close numbers apart; past that, their gap is written out
SHORT_DENOMINATOR = 1000
SHORT_NUMERATOR = 10**6
WHOLE_DIGITS = 15  # a larger number is written with a power of ten


@dataclass(frozen=True)
class Precision:
    """`exact` rounds nothing. Without `places`, short fractions stay as they are."""

    exact: bool = False
    places: int | None = None


@dataclass(frozen=True)
class Decimal:
    """The number `digits × 10^exponent`, which is the true value unless it is `rounded`."""

    digits: str
    exponent: int
    rounded: bool


def settle(row: Sequence[Cell], precision: Precision, gaps: bool = True) -> list[Any]:
    """The row with a `Decimal` for each number that prints as one, and phrases for sets.

    Neighbouring numbers that differ never print alike, nor does any number print as an integer
    that it is not. Past a few more places, the gap is written out, unless `gaps` is False.
    """
    cells = [_spelled_out(cell) for cell in row]
    if precision.exact:
        return cells
    parts = [part for cell in cells for part in _parts(cell)]
    in_sentence = [isinstance(cell, Phrase) for cell in cells for _ in _parts(cell)]
    at = [i for i, part in enumerate(parts) if isinstance(part, sympy.Expr) and part.is_number]
    constants = tuple((parts[i], in_sentence[i]) for i in at)
    for i, written in zip(at, _settled(constants, precision, gaps), strict=True):
        parts[i] = written
    return list(_regrouped(cells, parts))


@lru_cache(maxsize=1024)  # the rows of a long table repeat a few numbers
def _settled(
    constants: tuple[tuple[sympy.Expr, bool], ...], precision: Precision, gaps: bool
) -> tuple[Any, ...]:
    """The constants of a row, each of which comes with whether it is in a sentence."""
    places = DEFAULT_PLACES if precision.places is None else precision.places
    parts: list[Any] = [part for part, _ in constants]
    found = [(i, p, v) for i, p in enumerate(parts) if (v := _value(p, places)) is not None]
    for turn, (i, part, value) in enumerate(found):
        if not _stays(part, precision, constants[i][1]):
            whole = _scaled(value, 0)
            near = [(to_sympy(whole), fmpq(whole))]
            near += [found[t][1:] for t in (turn - 1, turn + 1) if 0 <= t < len(found)]
            to_whole, *others = (value - _gap(part, value, *other, places) for other in near)
            written = _written(value, not part.is_Rational, to_whole, others, places)
            parts[i] = written if gaps or isinstance(written, Decimal) else part
    return tuple(parts)


def is_number(cell: object) -> bool:
    return isinstance(cell, sympy.Expr | Decimal | int | float | Fraction | np.number)


def _parts(cell: Any) -> tuple[Any, ...]:
    return cell.parts if isinstance(cell, Phrase) else (cell,)


def _regrouped(cells: list[Any], parts: list[Any]) -> Iterator[Any]:
    written = iter(parts)
    for cell in cells:
        own = [next(written) for _ in _parts(cell)]
        yield Phrase(*own) if isinstance(cell, Phrase) else own[0]


def _spelled_out(cell: Any) -> Any:
    if isinstance(cell, Phrase):
        return Phrase(*map(_spelled_out, cell.parts))
    if isinstance(cell, bool | np.bool_):
        return "yes" if cell else "no"
    if isinstance(cell, float | np.floating) and not np.isfinite(cell):
        return sympy.Float(float(cell))
    if is_number(cell) and not isinstance(cell, sympy.Expr):
        return number(cell)
    if isinstance(cell, sympy.Interval):
        opening, closing = "[("[bool(cell.left_open)], "])"[bool(cell.right_open)]
        return Phrase(opening, cell.start, ", ", cell.end, closing)
    if isinstance(cell, sympy.FiniteSet):
        return Phrase("{", Phrase.join(", ", cell), "}")
    if isinstance(cell, sympy.Union):
        return Phrase.join(" ∪ ", map(_spelled_out, cell.args))
    return "∅" if cell is sympy.S.EmptySet else cell


def _value(part: sympy.Expr, places: int) -> fmpq | None:
    """A real constant: itself if it is rational, and else to far more digits than will print."""
    if part.is_Rational:
        return to_fmpq(part)
    return approximate(part, places + SPARE_PLACES + WHOLE_DIGITS + 30)


def _gap(part: sympy.Expr, value: fmpq, other: sympy.Expr, known: fmpq, places: int) -> fmpq:
    """`part - other`. A gap below the digits of `value` and `known` is evaluated by itself."""
    gap = value - known
    if (part.is_Rational and other.is_Rational) or abs(gap) * 10 ** (places + 30) > abs(value):
        return gap
    return _value(part - other, places) or fmpq(0)


def _stays(part: sympy.Expr, precision: Precision, in_sentence: bool) -> bool:
    if part.is_Integer:
        return abs(part.p) < 10**WHOLE_DIGITS
    if precision.places is not None:
        return False
    if part.is_Rational:
        is_decimal = part.q > 100 and 10**DEFAULT_PLACES % part.q == 0  # 0.2784, not 174/625
        return not is_decimal and part.q <= SHORT_DENOMINATOR and abs(part.p) < SHORT_NUMERATOR
    # A short radical is itself the answer where it ends a region, so a sentence keeps it.
    if not in_sentence or part.has(sympy.Float, sympy.CRootOf, sympy.Function):
        return False
    rationals = part.atoms(sympy.Rational)
    return sympy.count_ops(part) <= 6 and all(_stays(r, precision, True) for r in rationals)


def _written(value: fmpq, inexact: bool, whole: fmpq, neighbours: list[fmpq], places: int) -> Any:
    if value and not fmpq(1, 10**places) <= abs(value) < 10**WHOLE_DIGITS:
        return _scientific(value, inexact, neighbours, places)
    others = [other for other in (*neighbours, *[whole] * bool(places)) if other != value]
    for shown in range(places, places + SPARE_PLACES + 1):
        alike = [other for other in others if _scaled(other, shown) == _scaled(value, shown)]
        if not alike:
            return _fixed(value, inexact, shown)
    if whole in alike:
        return _with_gap(to_sympy(_scaled(value, 0)), value - whole, inexact, places)
    base = _fixed(value, inexact, places)
    # Of two such neighbours the larger carries the gap, unless the other is a short fraction.
    carried = [other for other in alike if other < value or other.q <= SHORT_DENOMINATOR]
    return _with_gap(base, value - carried[0], inexact, places) if carried else base


def _with_gap(base: Any, gap: fmpq, inexact: bool, places: int) -> Phrase:
    size: Any = _scientific(abs(gap), inexact, [], places)
    return Phrase(base, " + " if gap > 0 else " − ", size)


def _scaled(value: fmpq, places: int) -> fmpz:
    """`value × 10^places`, to the nearest integer; a half goes away from 0."""
    size = (abs(value) * fmpq(10) ** places + fmpq(1, 2)).floor()
    return -size if value < 0 else size


def _fixed(value: fmpq, inexact: bool, places: int, exponent: int = 0) -> Decimal:
    scaled = _scaled(value, places)
    text = str(abs(scaled)).zfill(places + 1)
    digits = "-" * (scaled < 0) + (f"{text[:-places]}.{text[-places:]}" if places else text)
    return Decimal(digits, exponent, inexact or scaled != value * 10**places)


def _scientific(value: fmpq, inexact: bool, neighbours: list[fmpq], places: int) -> Any:
    exponent = len(str(abs(value.p))) - len(str(value.q))
    exponent -= abs(value) < fmpq(10) ** exponent
    unit, least = fmpq(10) ** exponent, max(places - 1, 0)
    others = [other for other in neighbours if other != value]
    for shown in range(least, least + SPARE_PLACES + 1):
        scaled = _scaled(value / unit, shown)
        alike = [other for other in others if _scaled(other / unit, shown) == scaled]
        if not alike:
            carry = abs(scaled) == 10 ** (shown + 1)
            return _fixed(value / unit / 10**carry, inexact, shown, exponent + carry)
    base = _scientific(value, inexact, [], places)
    gap = value - min(alike)
    return _with_gap(base, gap, inexact, places) if gap > 0 else base
