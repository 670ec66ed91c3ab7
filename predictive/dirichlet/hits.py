"""Bounds on the number of future draws that fall in an event."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import sympy
from flint import fmpq, fmpz

from belief.arithmetic.approximate import as_float
from belief.arithmetic.precision import working_precision
from belief.arithmetic.reading import read_whole, to_sympy
from belief.budget import Limit
from belief.errors import InputError, InputTypeError, brief
from belief.progress import progress
from predictive.dirichlet.algebra import (
    DRAWS,
    X,
    check_length,
    extremes,
    flat_points_in_box,
    rationals,
    rising,
    roots_between,
)
from predictive.dirichlet.beta import BetaFamily, Shape
from predictive.dirichlet.numerical import (
    GRID_POINTS,
    floats,
    log_rising,
    search,
    search_square,
    strength_at,
)
from predictive.dirichlet.roots import USE_FLOATS, ball, to_number
from predictive.prediction import Bounds
from predictive.rounding import quiet_underflow

POLYNOMIAL_DRAWS = Limit("polynomial_draws", 1000, "draws", "predictive")
PLANE_DRAWS = Limit("plane_draws", 10, "draws", "predictive")
COMPLETIONS = Limit("completions", 20_000, "completions of the data", "predictive")
SEARCHES = Limit("searched_completions", 2000, "completions of the data", "predictive")
_WANTED = "the chance of these hits"
_BITS = 128


def read_hits(hits: Any, draws: int) -> frozenset[int]:
    """One number of hits or a collection of them, each from 0 to `draws`."""
    DRAWS.check(draws, "A chance of future draws")
    read = set()
    several = np.iterable(hits) and not isinstance(hits, str)
    for place, given in enumerate(hits if several else [hits]):
        DRAWS.check(place, "This list of hits, at the least,", "Give each number of hits once.")
        if isinstance(given, bool | np.bool_) or isinstance(hits, Mapping):
            raise InputTypeError(f"hits is a count or a list of counts, not {brief(hits)}.")
        count = read_whole(given, "A number of hits")
        if count > draws:
            raise InputError(
                f"There cannot be {brief(given)} hits in {draws} draws. Give from 0 to {draws}."
            )
        read.add(count)
    return frozenset(read)


def is_tail(hits: frozenset[int], draws: int) -> bool:
    """Whether the hits are "at most" or "at least" some number: their chance is monotone in t."""
    return not hits or max(hits) == len(hits) - 1 or min(hits) == draws - len(hits) + 1


def hit_probability(family: BetaFamily, draws: int, hits: frozenset[int], exact: bool) -> Bounds:
    """The extremes of the beta-binomial chance of `hits`."""
    shapes = family.corners()
    turns = len(shapes) > 1 and (family.is_bent or not is_tail(hits, draws))
    if not exact:
        return _in_floats(family, draws, hits, turns)
    check_length([value for shape in shapes for value in shape], draws, USE_FLOATS)
    if turns:
        job = "Searching the priors for the extremes of these hits"
        POLYNOMIAL_DRAWS.check(draws, job, USE_FLOATS)
        shapes += _turns_in_t(family, draws, hits)
        if family.s.lower != family.s.upper:
            shapes += _turns_in_s(family, draws, hits)
    lowest, highest = _contenders(shapes, draws, hits) if turns else (shapes, shapes)
    chances = {shape: _chance(shape, draws, hits) for shape in {*lowest, *highest}}
    return Bounds(
        extremes([chances[shape] for shape in lowest], family.validity).lower,
        extremes([chances[shape] for shape in highest], family.validity).upper,
    )


def _contenders(
    shapes: list[Shape], draws: int, hits: frozenset[int]
) -> tuple[list[Shape], list[Shape]]:
    """The laws that ball arithmetic cannot rule out as the least, and as the greatest."""
    balls = {}
    with working_precision(_BITS):
        for shape in dict.fromkeys(shapes):
            top, bottom = _fraction(ball(shape[0]), ball(shape[1]), draws, hits)
            balls[shape] = top / bottom
        ceiling = min(chance.upper() for chance in balls.values())
        floor = max(chance.lower() for chance in balls.values())
    return (
        [shape for shape, chance in balls.items() if not chance > ceiling],
        [shape for shape, chance in balls.items() if not chance < floor],
    )


@quiet_underflow()
def _in_floats(family: BetaFamily, draws: int, hits: frozenset[int], turns: bool) -> Bounds:
    chosen = np.array(sorted(hits), dtype=int)

    def chance(a: float, b: float) -> float:
        logs = log_rising(a, draws)[chosen] + log_rising(b, draws)[draws - chosen]
        return min(float(np.exp(logs - log_rising(a + b, draws)[-1]).sum()), 1.0)

    def of_prior(j: int, way: float, t: float) -> float:
        s = strength_at(way, low, high)
        return chance(j + s * t, n - j + s * rests.get(t, 1 - t))

    n, least, most, low, high, *shares = floats(
        [family.n, *family.j, *family.s, *family.t], _WANTED
    )
    rests = {shares[0]: as_float(1 - family.t.lower)}  # close to 1, a fixed t's float has lost it
    values = [chance(*floats(shape, _WANTED)) for shape in family.corners()]
    if turns:
        SEARCHES.check(int(most - least + 1), "A numerical search of these hits")
        # The grid has to resolve the spread of the draws, unless that of the posterior is wider.
        points = GRID_POINTS + int(4 * math.sqrt(min(draws, high)))
        for j in progress(range(int(least), int(most) + 1), "Completions"):
            values.append(of_prior(j, 0, shares[0]))  # all there is, if s and t are fixed
            sides = [partial(of_prior, j, t=t) for t in set(shares) if low < high]
            if shares[0] < shares[1]:
                sides += [partial(of_prior, j, way) for way in {0, int(low < high)}]
            values += [side(way) for side in sides for way in search(side, points)]
            if _may_turn_inside(family, draws, hits):
                values += [of_prior(j, *point) for point in search_square(partial(of_prior, j))]
    return Bounds(sympy.Float(min(values)), sympy.Float(max(values)))


def _may_turn_inside(family: BetaFamily, draws: int, hits: frozenset[int]) -> bool:
    """Whether an extreme can lie inside the ranges of both s and t.

    At a flat point the binomial chance of the hits, less its mean, is orthogonal to 1, log θ and
    log(1 - θ). That takes three changes of sign, and it has no more than the hits have borders.
    """
    borders = sum((count in hits) != (count + 1 in hits) for count in range(draws))
    return family.s.lower != family.s.upper and not family.is_bent and borders >= 3


def _fraction(a: Any, b: Any, draws: int, hits: frozenset[int]) -> tuple[Any, Any]:
    """The sum of `C(M, h) (a)_h (b)_(M-h)` by Horner's rule, and `(a + b)_M`."""
    first, last = min(hits, default=0), max(hits, default=0)
    total, term = a * 0, rising(a, first) * fmpz.bin_uiui(draws, first)
    for count in range(first, last + 1):
        total = total * (b + draws - count) + (term if count in hits else 0)
        term = term * ((a + count) * fmpq(draws - count, count + 1))
    return total * rising(b, draws - last), rising(a + b, draws)


def _chance(shape: Shape, draws: int, hits: frozenset[int]) -> sympy.Expr:
    a, b = shape
    if 2 * len(hits) > draws + 1:
        return 1 - _chance(shape, draws, frozenset(range(draws + 1)) - hits)
    if a.is_Rational and b.is_Rational:
        first, second = rationals(shape, _WANTED)
        top, bottom = _fraction(first, second, draws, hits)
        return to_sympy(top / bottom)
    POLYNOMIAL_DRAWS.check(draws, "A formula for the chance of these hits")
    terms = (sympy.binomial(draws, h) * rising(a, h) * rising(b, draws - h) for h in sorted(hits))
    return sympy.Add(*terms) / rising(sympy.expand_mul(a + b), draws)


def _turns_in_t(family: BetaFamily, draws: int, hits: frozenset[int]) -> list[Shape]:
    shapes = []
    for s in dict.fromkeys(family.s):
        (first, other), (last, _) = family.ends(s)
        low, high, total = rationals([first, last, first + other], _WANTED)
        if low < high:
            slope = _fraction(X, total - X, draws, hits)[0].derivative()
            for root in roots_between(slope, low, high):
                shapes += family.nearest(to_number(root), s)
    return shapes


def _turns_in_s(family: BetaFamily, draws: int, hits: frozenset[int]) -> list[Shape]:
    n, least, most, low, high = rationals([family.n, *family.j, *family.s], _WANTED)
    COMPLETIONS.check(int(most - least + 1) * draws, "An interval of s, times the draws,")
    inside = _may_turn_inside(family, draws, hits)
    if inside:
        PLANE_DRAWS.check(draws, "Searching over both s and t", f"Fix s. {USE_FLOATS}")
    fraction = partial(_fraction, draws=draws, hits=hits)
    shapes = []
    for j in range(int(least), int(most) + 1):
        for t in dict.fromkeys(family.t):
            shapes += family.turns_in_s(fraction, sympy.Integer(j), t, _WANTED)
        if inside:
            box = (fmpq(0), fmpq(1)), (low, high)
            points = flat_points_in_box(partial(_in_t_and_s, fraction, j, n - j), *box)
            shapes += [family.shape(j, s, t) for t, s in points]
    return shapes


def _in_t_and_s(fraction: Any, hits: int, misses: fmpq, t: Any, s: Any) -> tuple[Any, Any]:
    return fraction(hits + s * t, misses + s * (1 - t))
