"""The maximum on the family (p, ..., p, q, ..., q, 0, ..., 0) as an exact algebraic number."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import sympy
from flint import arb, arb_poly, fmpq_mat, fmpq_poly, fmpz_poly

from belief.arithmetic.precision import working_precision
from belief.arithmetic.reading import to_sympy
from belief.arithmetic.signs.roots import real_balls
from belief.budget import Limit
from belief.progress import progress

Groups = Sequence[tuple[int, int]]
"""For each member of the family, the numbers of p's and of q's; the second is no smaller."""
_P = fmpq_poly([0, 1])
_FIRST_PRECISION = 128

EXACT_STEPS = Limit("im_exact_steps", 3 * 10**9, "steps of exact algebra", "predictive")
EXACT_OBSERVATIONS = Limit("im_exact_observations", 120, "observations", "predictive")


def exact_steps(n: int, size: int, events: int, members: int) -> int:
    """The usual work of `exact_maxima` for so many events. It refuses a job past the limits."""
    job = f"The exact prediction IM on {size:,} categories"
    remedy = "Leave out exact=True: the default is within 1e-9."
    EXACT_OBSERVATIONS.check(n, job, remedy)
    steps = events * members * (n**4 // 2 + 400 * n**2 + 10_000)
    EXACT_STEPS.check(steps, job, remedy)
    return steps


def exact_maxima(caps: Sequence[Sequence[int]], groups: Groups) -> list[sympy.Expr]:
    """The maximum for each row of `caps`, whose events grow from row to row.

    A value is a rational, a surd or a polynomial in a `CRootOf`. Equal values come in one form.
    """
    values: list[sympy.Expr] = []
    leader: list[_Critical] = []
    for row in progress(caps, "Prediction IM"):
        candidates = [
            _Critical(polynomial, factor, index)
            for polynomial in _family_polynomials(row, groups)
            for factor in [_P, _P - 1, *(f for f, _ in polynomial.derivative().factor()[1])]
            for index in _roots_in_unit_interval(factor)
        ]
        leader = [_highest(leader + candidates)]
        values.append(leader[0].expression)
    return values


def _highest(candidates: list[_Critical]) -> _Critical:
    """The first candidate with the largest value."""
    precision = _FIRST_PRECISION
    while True:
        with working_precision(precision):
            balls = {candidate: candidate.ball() for candidate in candidates}
            floor = max(ball.lower() for ball in balls.values())
            candidates = [candidate for candidate in candidates if not balls[candidate] < floor]
            if len(candidates) == 1 or _proved_equal(candidates):
                return candidates[0]
        precision *= 2


def _proved_equal(candidates: list[_Critical]) -> bool:
    """Whether the values are one root of one polynomial, as seen at the working precision."""
    minimal = candidates[0].minimal_polynomial
    if any(candidate.minimal_polynomial != minimal for candidate in candidates):
        return False
    balls = [candidate.ball() for candidate in candidates]
    return sum(any(map(root.overlaps, balls)) for root in real_balls(minimal)) == 1


def _family_polynomials(caps: Sequence[int], groups: Groups) -> Iterator[fmpq_poly]:
    """The chance of an extreme outcome, as one group of cells shares p and the other 1 - p."""
    n = len(caps) - 1
    # The ways to put s labelled balls in r cells with at most `cap` in each, by r, cap and s.
    ways = [{cap: [1] + [0] * n for cap in caps}]
    for _ in range(max(larger for _, larger in groups)):
        ways.append({cap: _with_one_more_cell(row, cap) for cap, row in ways[-1].items()})

    def ordinary(cells: int, other_cells: int, balls: int) -> int:
        """The placements under which a next observation in the first cell is not extreme."""
        return sum(
            math.comb(balls, seen)
            * ways[cells - 1][cap][balls - seen]
            * ways[other_cells][cap][n - balls]
            for seen, cap in enumerate(caps[: balls + 1])
        )

    for a, b in groups:
        chance = fmpq_poly(1)
        for balls in range(n + 1):
            sample = math.comb(n, balls) * (_P / a) ** balls * ((1 - _P) / b) ** (n - balls)
            chance -= sample * (ordinary(a, b, balls) * _P + ordinary(b, a, n - balls) * (1 - _P))
        yield chance


def _with_one_more_cell(ways: list[int], cap: int) -> list[int]:
    return [
        sum(math.comb(balls, held) * ways[balls - held] for held in range(min(balls, cap) + 1))
        for balls in range(len(ways))
    ]


class _Critical:
    """The value of `polynomial` at a real root of the irreducible `factor`."""

    def __init__(self, polynomial: fmpq_poly, factor: fmpq_poly, index: int) -> None:
        self.polynomial, self.factor, self.index = polynomial, factor, index

    def ball(self) -> arb:
        return arb_poly(self.polynomial)(real_balls(self.factor)[self.index])

    @cached_property
    def expression(self) -> sympy.Expr:
        degree = self.factor.degree()
        reduced = self.polynomial % self.factor
        if reduced.degree() < 1:
            return to_sympy(reduced[0])
        coefficients = [int(c) for c in reversed(self.factor.numer().coeffs())]
        root = sympy.rootof(sympy.Poly(coefficients, sympy.Symbol("p")), self.index)
        if degree == 2:
            return sympy.expand(to_sympy(reduced[0]) + to_sympy(reduced[1]) * root)
        return sympy.Add(*(to_sympy(c) * root**k for k, c in enumerate(reduced.coeffs())))

    @cached_property
    def minimal_polynomial(self) -> fmpz_poly:
        """That of multiplying by the value, as a linear map of the field that the root spans."""
        degree = self.factor.degree()
        rows, image = [], self.polynomial % self.factor
        for _ in range(degree):
            rows.append([image[power] for power in range(degree)])
            image = image * _P % self.factor
        ((minimal, _),) = fmpq_mat(rows).charpoly().numer().factor()[1]
        return minimal


def _roots_in_unit_interval(irreducible: fmpq_poly) -> list[int]:
    """Which of the real roots lie in [0, 1]."""
    if irreducible.degree() == 1:
        return [0] if 0 <= -irreducible[0] / irreducible[1] <= 1 else []
    precision = _FIRST_PRECISION
    while True:
        with working_precision(precision):
            roots = real_balls(irreducible)
            if not any(root.contains(0) or root.contains(1) for root in roots):
                return [index for index, root in enumerate(roots) if 0 < root < 1]
        precision *= 2
