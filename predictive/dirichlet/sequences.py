"""Bounds on a sequence of future draws.

If the sequence falls `m_k` times in the k-th of some disjoint events (*blocks*), its chance is
`Π (a_k)_(m_k) / (n + s)_M`, where `a_k` is the block's count plus its share of s. That is
log-concave in the `a_k`: the least is at a corner, and the greatest levels their slopes.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly_ctx, fmpq_poly

from belief.arithmetic import signs
from belief.arithmetic.signs.polynomials import one_variable
from belief.arithmetic.signs.roots import Root
from belief.errors import InputError
from predictive.counts import Counts, count_vectors
from predictive.dirichlet.algebra import (
    DRAWS,
    X,
    check_length,
    extremes,
    flat_points,
    rationals,
    rising,
)
from predictive.dirichlet.hits import COMPLETIONS, POLYNOMIAL_DRAWS
from predictive.dirichlet.numerical import floats, levelled, log_rising, search, strength_at
from predictive.dirichlet.roots import USE_FLOATS, check_degree, solutions, to_number
from predictive.prediction import Bounds
from predictive.rounding import quiet_underflow

_WANTED = "the chance of this sequence"


@dataclass(frozen=True)
class Draws:
    """A future sequence under the priors of strength `s` and mean `shares` (None: any mean)."""

    counts: Counts
    blocks: dict[int, int]
    """Each block's mask, with the number of draws in it."""
    s: Bounds
    shares: Sequence[sympy.Expr] | None
    validity: sympy.Basic
    exact: bool
    """If False, the best prior is found in floats, and its chance is then exact."""

    def probability(self) -> Bounds:
        draws = sum(self.blocks.values())
        DRAWS.check(draws, "A chance of future draws")
        numbers = [self.counts.total, *self.s, *(self.shares or ())]
        if not all(value.is_Rational for value in numbers):
            POLYNOMIAL_DRAWS.check(draws, "A formula for the chance of this sequence")
        check_length(numbers, draws, "")
        union = 0
        for block in self.blocks:
            if union & block:
                raise InputError(
                    "Two events of the sequence overlap without being equal. "
                    "Give labels, or events that are equal or disjoint."
                )
            union |= block
        if 0 in self.blocks or not self.blocks:
            certain = sympy.Integer(int(not self.blocks))
            return Bounds(certain, certain)
        outside = self.counts.frame.full ^ union
        lower = [v for seen in self._completions(outside) for v in self._least(seen, outside)]
        upper = [v for seen in self._completions(None) for v in self._greatest(seen)]
        return Bounds(extremes(lower, self.validity).lower, extremes(upper, self.validity).upper)

    def _completions(self, outside: int | None) -> Iterator[list[sympy.Expr]]:
        """The blocks' counts that can be the worst (given what is `outside`), or the best."""
        blocks = list(self.blocks)
        sure = [self.counts.within(block) for block in blocks]
        open_counts: Counter[tuple[int, ...]] = Counter()
        for mask, count in self.counts.incomplete:
            places = tuple(place for place, block in enumerate(blocks) if mask & block)
            if places and mask & ~blocks[places[0]] and not mask & (outside or 0):
                open_counts[places] += count
        options: list[Any] = []
        total = 1
        for places, count in open_counts.items():
            size = len(places)
            if outside is not None or size == 1:
                options.append([[count * int(i == k) for i in range(size)] for k in range(size)])
                total *= size
            else:
                whole = int(rationals([count], _WANTED)[0])
                options.append(count_vectors(whole, size))
                total *= math.comb(whole + size - 1, whole)
        COMPLETIONS.check(total, "The chance of this sequence")
        for choice in itertools.product(*options):
            seen = list(sure)
            for places, parts in zip(open_counts, choice, strict=True):
                for place, part in zip(places, parts, strict=True):
                    seen[place] += part
            yield seen

    def _least(self, seen: list[sympy.Expr], outside: int) -> list[sympy.Expr]:
        if self.shares is not None:
            return self._along_s(seen, self.shares)
        if outside:
            return [self._chance(seen, self.s.upper)]
        # Of the blocks of one length, that with the largest count gains least from the prior.
        lengths, corners = list(self.blocks.values()), {}
        for k in sorted(range(len(seen)), key=lambda k: int(seen[k]) if seen[k].is_Integer else 0):
            corners[lengths[k], seen[k].is_Integer or seen[k]] = k
        units = ([sympy.Integer(int(i == k)) for i in range(len(seen))] for k in corners.values())
        return [value for shares in units for value in self._along_s(seen, shares)]

    def _greatest(self, seen: list[sympy.Expr]) -> list[sympy.Expr]:
        if self.shares is not None:
            return self._along_s(seen, self.shares)
        # Some block always gains from more prior weight, so the largest s is the best.
        s, lengths = self.s.upper, list(self.blocks.values())
        if self.exact:
            return [self._chance(_best_parameters(seen, lengths, s, self.validity), s)]
        *counts, strength = floats([*seen, s], _WANTED)
        return [self._chance([*map(sympy.Rational, levelled(counts, lengths, strength))], s)]

    def _along_s(self, seen: list[sympy.Expr], shares: Sequence[sympy.Expr]) -> list[sympy.Expr]:
        strengths = list(dict.fromkeys(self.s))
        if len(strengths) > 1 and not self.exact:
            strengths += self._searched_strengths(floats(seen, _WANTED), floats(shares, _WANTED))
        elif len(strengths) > 1:
            lengths = list(self.blocks.values())
            POLYNOMIAL_DRAWS.check(sum(lengths), "Searching an interval of s", USE_FLOATS)
            n, low, high = rationals([self.counts.total, *self.s], _WANTED)
            parts = zip(rationals(seen, _WANTED), rationals(shares, _WANTED), lengths, strict=True)
            top = math.prod((rising(c + t * X, m) for c, t, m in parts), start=fmpq_poly(1))
            strengths += flat_points(top, rising(n + X, sum(lengths)), low, high)
        pairs = list(zip(seen, shares, strict=True))
        return [self._chance([count + s * t for count, t in pairs], s) for s in strengths]

    @quiet_underflow()
    def _searched_strengths(self, seen: list[float], shares: list[float]) -> list[sympy.Expr]:
        n, low, high = floats([self.counts.total, *self.s], _WANTED)
        parts = list(zip(seen, shares, self.blocks.values(), strict=True))

        def log_chance(way: float) -> float:
            s = strength_at(way, low, high)
            top = sum(log_rising(max(count + s * t, 1e-300), m)[-1] for count, t, m in parts)
            return float(top - log_rising(n + s, sum(self.blocks.values()))[-1])

        return [sympy.Rational(strength_at(way, low, high)) for way in search(log_chance)]

    def _chance(self, parameters: Sequence[sympy.Expr], s: sympy.Expr) -> sympy.Expr:
        top = sympy.Mul(*map(rising, parameters, self.blocks.values()))
        return top / rising(self.counts.total + s, sum(self.blocks.values()))


def _best_parameters(
    seen: list[sympy.Expr], lengths: list[int], s: sympy.Expr, validity: sympy.Basic
) -> list[sympy.Expr]:
    """The counts, with `s` shared out so that the product of rising factorials is greatest."""
    if len(seen) == 1:
        return [seen[0] + s]
    if len(set(lengths)) == 1 and (order := signs.ordering(seen, validity)) is not None:
        totals = itertools.accumulate(seen[place] for place in order)
        level = signs.minimum([(s + total) / r for r, total in enumerate(totals, 1)], validity)
        return [signs.maximum([count, level], validity) for count in seen]
    *counts, strength = rationals([*seen, s], _WANTED)
    slopes = [_slope(count, length) for count, length in zip(counts, lengths, strict=True)]
    ranked = sorted(range(len(seen)), key=slopes.__getitem__, reverse=True)
    # Weight goes to the steepest blocks, until their common slope is no less than the next one's.
    for size in range(max(slopes.count(math.inf), 1), len(ranked) + 1):
        groups = Counter(lengths[place] for place in ranked[:size])
        total, first = strength + sum(counts[place] for place in ranked[:size]), lengths[ranked[0]]
        if total == 0:
            return seen
        level = _level(groups, first, total)
        if size == len(ranked) or _at_least_as_steep(level, first, slopes[ranked[size]]):
            break
    levels = {m: to_number(level if m == first else _level(groups, m, total)) for m in groups}
    raised = set(ranked[:size])
    return [levels[lengths[k]] if k in raised else count for k, count in enumerate(seen)]


def _slope(start: fmpq, length: int) -> Any:
    """The logarithmic derivative of the rising factorial."""
    if start == 0:
        return math.inf
    slope = sum((1 / (start + step) for step in range(length)), fmpq(0))
    return Fraction(int(slope.p), int(slope.q))


def _at_least_as_steep(point: fmpq | Root, length: int, slope: Fraction) -> bool:
    if not isinstance(point, Root):
        return _slope(point, length) >= slope
    product = rising(X, length)
    # The slope falls on the positive axis, and takes each value there once.
    crossing = solutions(product.derivative() * slope.denominator - product * slope.numerator)
    return bool(point <= crossing[-1])


def _level(groups: Counter[int], length: int, total: fmpq) -> fmpq | Root:
    """The parameter of the blocks of one `length`, when all have one slope and sum to `total`.

    Resultants remove the other lengths' parameters and then the slope. Every false solution gives
    the others less, so the true one is the least positive root.
    """
    if len(groups) == 1:
        return total / groups[length]
    others = [m for m in groups if m != length]
    check_degree(sum(math.prod(groups) // m for m in groups))
    slope, a, rest = fmpq_mpoly_ctx.get(("slope", "a", "rest")).gens()

    def has_slope(m: int) -> Any:
        product = rising(a, m)
        return product.derivative("a") - slope * product

    sums = has_slope(others[0]).compose(slope, rest / groups[others[0]], rest)
    for m in others[1:]:
        sums = sums.compose(slope, a, rest - groups[m] * a).resultant(has_slope(m), "a")
    equation = sums.compose(slope, a, total - groups[length] * a).resultant(
        has_slope(length), "slope"
    )
    return next(root for root in solutions(one_variable(equation)) if root > 0)
