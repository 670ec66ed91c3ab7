"""Counting the real roots of a polynomial, unless they would take too long to tell apart.

sympy parts real roots by continued fractions, which can take hours and cannot be stopped. So the
same search is made here first, in FLINT's quicker polynomials, and its steps are counted.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import Any

from flint import fmpq, fmpz_poly

from belief.budget import Limit
from belief.errors import LimitError

ROOT_STEPS = Limit("root_steps", 30_000_000, "steps")

_X = fmpz_poly([0, 1])
_OVERHEAD = 36  # degrees, which stand for the fixed cost of a pass
_STEP_BITS = 2000
_PASSES_PER_PLACE = 10  # FLINT, which finds signs later, parts close roots one place at a time


def count_real_roots(coefficients: tuple[int, ...]) -> int:
    """With multiplicities, by Descartes' rule of signs. The constant term comes first."""
    return _counted(coefficients, ROOT_STEPS.value)


def can_tell_apart(polynomial: fmpz_poly) -> bool:
    """Whether the real roots are parted within the limit."""
    return _is_counted(tuple(map(int, polynomial.coeffs())), ROOT_STEPS.value)


@lru_cache(maxsize=256)
def _is_counted(coefficients: tuple[int, ...], limit: float) -> bool:
    try:
        _counted(coefficients, limit)
    except LimitError:
        return False
    return True


@lru_cache(maxsize=256)
def _counted(coefficients: tuple[int, ...], limit: float) -> int:
    search, count = _Search(), 0
    pieces: list[_Piece] = []
    rational = []
    for factor, times in fmpz_poly(list(coefficients)).factor()[1]:
        if factor.degree() == 1:
            rational.append((fmpq(-factor[0], factor[1]),) * 2)
            count += times
        else:
            found = search.isolated(factor)
            pieces += found
            count += times * len(found)
    ends = [piece.ends for piece in pieces] + rational
    for first, second in combinations(range(len(ends)), 2):
        while ends[first][0] <= ends[second][1] and ends[second][0] <= ends[first][1]:
            for place in (first, second) if second < len(pieces) else (first,):
                (pieces[place],) = search.parts(pieces[place])
                ends[place] = pieces[place].ends
    return count


def below_positive_roots(coefficients: Sequence[Any]) -> int:
    """0 or a power of 2 that is less than every positive root. The constant term comes first.

    Up to there, a term of degree i and of the constant's opposite sign is under 2^-i of it.
    """
    constant = coefficients[0]
    exponents = (
        (constant.bit_length() - 1 - value.bit_length()) // power - 1
        for power, value in enumerate(coefficients)
        if constant and value and (value > 0) != (constant > 0)
    )
    least = min(exponents, default=-1)
    return 0 if least < 0 else 1 << least


class _Piece:
    """An interval, as the values of (ax + b)/(cx + d) for x > 0, and a polynomial in that x."""

    def __init__(self, polynomial: fmpz_poly, a: int, b: int, c: int, d: int) -> None:
        self.polynomial, self.map = polynomial, (a, b, c, d)
        self.terms = [(i, v > 0, v.bit_length()) for i, v in enumerate(polynomial.coeffs()) if v]
        self.sign_changes = sum(left[1] != right[1] for left, right in pairwise(self.terms))

    @property
    def ends(self) -> tuple[fmpq, fmpq]:
        a, b, c, d = self.map
        low, high = sorted([fmpq(a, c), fmpq(b, d)])
        return low, high

    def above(self, start: int) -> _Piece:
        a, b, c, d = self.map
        return _Piece(self.polynomial(_X + start), a, a * start + b, c, c * start + d)

    def below_one(self) -> _Piece:
        a, b, c, d = self.map
        return _Piece(fmpz_poly(self.polynomial.coeffs()[::-1])(_X + 1), b, a + b, d, c + d)

    def closeness(self) -> int:
        """About how many binary places the two roots nearest x = 0 share, by the Newton polygon."""
        low = [(power, bits) for power, _, bits in self.terms[:2] if power < 2]
        nearness = max(
            min((bits - others) // (power - less) for less, others in low)
            for power, _, bits in self.terms[len(low) :]
        )
        c, d = (entry.bit_length() for entry in self.map[2:])
        return d + max(c, d + nearness)  # a root at x is x/(d(cx + d)) from the interval's end


class _Search:
    def __init__(self) -> None:
        self.steps = self.places = 0

    def isolated(self, irreducible: fmpz_poly) -> list[_Piece]:
        """A bounded piece for each real root."""
        found, stack = [], [_Piece(irreducible(side * _X), side, 0, 0, 1) for side in (1, -1)]
        while stack:
            piece = stack.pop()
            if piece.sign_changes == 1 and piece.map[2]:
                found.append(piece)
            elif piece.sign_changes:
                stack += self.parts(piece)
        return found

    def parts(self, piece: _Piece) -> list[_Piece]:
        """One step: the one or two smaller pieces that may hold a root."""
        if bound := below_positive_roots(piece.polynomial.coeffs()):
            piece = piece.above(bound)
        parts = [piece.above(1)]
        if parts[0].sign_changes < piece.sign_changes:
            parts.append(piece.below_one())
            self._charge(piece, max(piece.closeness(), parts[0].closeness()))
        else:
            self._charge(piece, 0)
        return [part for part in parts if part.sign_changes]

    def _charge(self, piece: _Piece, places: int) -> None:
        degree, bits = piece.polynomial.degree(), piece.polynomial.height_bits()
        passes = 1 + _PASSES_PER_PLACE * max(places - self.places, 0)
        self.places = max(places, self.places)
        self.steps += passes * ((degree + _OVERHEAD) ** 2 + (degree + 6) ** 2 * bits // _STEP_BITS)
        ROOT_STEPS.check(self.steps, "Telling the roots of this CRootOf apart, at the least,")
