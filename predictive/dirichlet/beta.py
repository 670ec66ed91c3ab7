"""The beta distributions that the chance of one event can have, and their moments."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy

from belief.arithmetic import signs
from predictive.dirichlet.algebra import X, extremes, flat_points, rationals
from predictive.dirichlet.roots import floor
from predictive.prediction import Bounds

Shape = tuple[sympy.Expr, sympy.Expr]
"""The two parameters of a beta distribution. With a 0 it is the limit, a point mass."""


@dataclass(frozen=True)
class BetaFamily:
    """The laws `Beta(j + s t, n - j + s (1 - t))`, for j, s and t in their ranges.

    j, the number of observations in the event, is whole. t is fixed or runs from 0 to 1.
    """

    n: sympy.Expr
    j: Bounds
    s: Bounds
    t: Bounds
    validity: sympy.Basic

    @property
    def is_bent(self) -> bool:
        """Whether t is fixed and s is not. Then even a monotone quantity may turn on the way."""
        return self.t.lower == self.t.upper and self.s.lower != self.s.upper

    def shape(self, j: Any, s: Any, t: Any) -> Shape:
        return j + s * t, self.n - j + s * (1 - t)

    def ends(self, s: sympy.Expr) -> tuple[Shape, Shape]:
        """The stochastically least and greatest laws of strength `s`."""
        return self.shape(self.j.lower, s, self.t.lower), self.shape(self.j.upper, s, self.t.upper)

    def corners(self) -> list[Shape]:
        return list(dict.fromkeys([*self.ends(self.s.lower), *self.ends(self.s.upper)]))

    def nearest(self, a: sympy.Expr, s: sympy.Expr) -> list[Shape]:
        """The laws of strength `s` whose first parameter is next to `a`, a value between the ends.

        Incomplete observations leave gaps in that parameter if t is fixed or s is below 1.
        """
        if self.j.lower == self.j.upper:
            return [(a, self.n + s - a)]
        j = min(floor(a - s * self.t.lower), self.j.upper)
        if signs.sign(j + s * self.t.upper - a) != -1:
            return [(a, self.n + s - a)]
        return [self.shape(j, s, self.t.upper), self.shape(j + 1, s, self.t.lower)]

    def turns_in_s(
        self, fraction: Callable[[Any, Any], tuple[Any, Any]], j: Any, t: Any, wanted: str
    ) -> list[Shape]:
        """The laws at which a rational function of the shape is flat, as s alone varies."""
        n, hits, share, low, high = rationals([self.n, j, t, *self.s], wanted)
        top, bottom = fraction(hits + share * X, n - hits + (1 - share) * X)
        return [self.shape(j, s, t) for s in flat_points(top, bottom, low, high)]


def mean(family: BetaFamily) -> Bounds:
    return extremes(map(_mean, family.corners()), family.validity)


def variance(family: BetaFamily) -> Bounds:
    """The least variance of a member, and the greatest of a mixture of members.

    Against the mean, the second moment is convex along each side of the family, so two corners
    make the best mixture. Only a bent family can be concave, and then one member does.
    """
    shapes = family.corners()
    mixtures = [_best_mixture(*pair, family.validity) for pair in itertools.combinations(shapes, 2)]
    if family.is_bent:
        shapes += family.turns_in_s(_variance_parts, family.j.lower, family.t.lower, "the variance")
    members = extremes(map(_variance, shapes), family.validity)
    upper = extremes([members.upper, *mixtures], family.validity).upper
    return Bounds(members.lower, upper)


def _mean(shape: Shape) -> sympy.Expr:
    return shape[0] / sympy.expand_mul(shape[0] + shape[1])


def _variance_parts(a: Any, b: Any) -> tuple[Any, Any]:
    return a * b, (a + b) ** 2 * (a + b + 1)


def _variance(shape: Shape) -> sympy.Expr:
    top, bottom = _variance_parts(*shape)
    return top / bottom


def _best_mixture(first: Shape, second: Shape, validity: sympy.Basic) -> sympy.Expr:
    """The least, over centres c, of the larger of the two values of `E (θ - c)²`."""
    means, variances = [_mean(first), _mean(second)], [_variance(first), _variance(second)]
    if signs.sign(means[1] - means[0], validity) == 0:
        return signs.maximum(variances, validity)
    crossing = sympy.factor(
        (sum(means) + (variances[1] - variances[0]) / (means[1] - means[0])) / 2
    )
    low, high = extremes(means, validity)
    centre = signs.maximum([low, signs.minimum([crossing, high], validity)], validity)
    spreads = [v + (m - centre) ** 2 for m, v in zip(means, variances, strict=True)]
    return signs.maximum(spreads, validity)
