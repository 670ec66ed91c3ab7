"""The distribution function, the density and credible intervals of a family of beta laws."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import numpy as np
import sympy
from flint import arb, fmpq

from belief.arithmetic import signs
from belief.arithmetic.approximate import approximate, as_float
from belief.arithmetic.growth import applied
from belief.arithmetic.precision import working_precision
from belief.arithmetic.reading import to_sympy
from belief.errors import InputError, UndecidedError, brief
from predictive.dirichlet.algebra import extremes, rationals, rising
from predictive.dirichlet.beta import BetaFamily, Shape
from predictive.dirichlet.joint import check_powers, density_of
from predictive.dirichlet.numerical import SMALLEST, floats, root, search, strength_at
from predictive.dirichlet.roots import USE_FLOATS
from predictive.prediction import Bounds
from predictive.rounding import quiet_underflow

GRID_POINTS = 257
_HALF = sympy.S.Half
_LEAST_SHIFT = -700.0  # any further, and `expm1` overflows
# Where a and b are equal and past 4e10, scipy's `betainc` errs by up to 30%. One float apart, not.
_MOST_SYMMETRIC = 1e9


@quiet_underflow()
def cdf(family: BetaFamily, x: sympy.Expr, exact: bool) -> Bounds:
    """The bounds on `P(θ <= x)`."""
    least, greatest = family.ends(family.s.upper)
    if signs.sign(x - 1, family.validity) in (0, 1):
        return Bounds(sympy.S.One, sympy.S.One)
    if (side := signs.sign(x, family.validity)) in (-1, 0):
        if side == -1:
            return Bounds(sympy.S.Zero, sympy.S.Zero)
        # A free t stays inside (0, 1), so only a chance that has to be 0 has mass there.
        possible = family.shape(family.j.lower, family.s.lower, family.t.upper)
        return Bounds(*(_if_zero(a, sympy.S.Zero, family) for a, _ in (greatest, possible)))
    if family.is_bent or not exact:
        return Bounds(*map(sympy.Float, _float_range(family, _float_cdf_at(x))))
    return Bounds(*(_cdf_of(shape, x, family) for shape in (greatest, least)))


@quiet_underflow()
def density(family: BetaFamily, x: sympy.Expr, exact: bool) -> Bounds:
    """The envelopes of the density.

    Its logarithm is concave in the shape, so the least is at a corner. It grows in the direction
    `(x, 1 - x)`, so with t free the greatest is at the largest s.
    """
    if _is_point_mass(family):
        raise InputError("This chance is surely 0 or surely 1, so it has no density. Use cdf.")
    if signs.sign(x * (1 - x), family.validity) == -1:
        return Bounds(sympy.S.Zero, sympy.S.Zero)
    shapes = family.corners()
    if len(shapes) > 1 and x not in (0, 1):
        shapes += _density_peaks(family, x)
    if not exact:
        floats([x, *shapes[0]], "the density")
    return extremes(
        [_density(shape, x, exact, family.validity) for shape in shapes], family.validity
    )


@quiet_underflow()
def equal_tailed_interval(family: BetaFamily, tail: float) -> Bounds:
    """The least lower quantile and the greatest upper one, each with `tail` beyond it."""
    from scipy.special import expit

    # scipy's own inverses can be wrong by orders of magnitude, as for Beta(1000, 1e9).
    def quantile(is_upper: bool, a: float, b: float) -> float:
        if not (a and b):
            return float(not b)

        def excess(logit: float) -> float:
            x, rest = expit(logit), expit(-logit)
            return (_float_cdf(b, a, rest, x) if is_upper else _float_cdf(a, b, x, rest)) - tail

        return float(expit(root(excess, -750, 750)))

    lower = _float_range(family, partial(quantile, False))[0]
    upper = _float_range(family, partial(quantile, True))[1]
    return _outward(family, lower, upper)


@quiet_underflow()
def likelihood_interval(family: BetaFamily, tail: float) -> Bounds:
    """The level set of the likelihood whose lower probability is `1 - 2 tail`."""
    n, hits = floats([family.n, family.j.lower], "a credible interval")
    if family.j.lower != family.j.upper or n == 0:
        raise InputError(
            "A level set needs one likelihood that is not flat, so at least one observation and "
            "none that leaves the event open. Use kind='equal-tailed'."
        )
    if _is_point_mass(family):
        return equal_tailed_interval(family, tail)

    def outside(drop: float) -> float:
        below, above = _lower_end(hits, n - hits, drop), _lower_end(n - hits, hits, drop)

        def tails(a: float, b: float) -> float:
            return (below[0] and _float_cdf(a, b, *below)) + (above[0] and _float_cdf(b, a, *above))

        # The chance of an interval is unimodal along each side of the family.
        return _float_range(family, tails)[1] - 2 * tail

    deepest = 1.0
    while outside(deepest) > 0:
        deepest *= 2
    drop = root(outside, 0, deepest) if outside(0) > 0 else 0
    ends = _lower_end(hits, n - hits, drop)[0], _lower_end(n - hits, hits, drop)[1]
    return _outward(family, *sorted(ends))


def _lower_end(hits: float, misses: float, drop: float) -> tuple[float, float]:
    """The least θ whose log likelihood is within `drop` of the greatest, and 1 - θ."""
    if not hits:
        return 0.0, 1.0
    if not misses:
        return math.exp(-drop / hits), -math.expm1(-drop / hits)
    p, q = hits / (hits + misses), misses / (hits + misses)

    def excess(shift: float) -> float:
        """Where the log odds are `shift` past the peak. Log likelihoods themselves would cancel."""
        lost = hits * math.log1p(q * math.expm1(-shift))
        return drop - lost - misses * math.log1p(p * math.expm1(shift))

    if excess(_LEAST_SHIFT) > 0:
        return 0.0, 1.0
    odds = hits / misses * math.exp(root(excess, _LEAST_SHIFT, 0))
    return odds / (1 + odds), 1 / (1 + odds)


def _outward(family: BetaFamily, lower: float, upper: float) -> Bounds:
    """The interval, two floats wider: next to 0 or 1, one such step can hold most of the mass."""
    if not _is_point_mass(family):
        lower, upper = lower * (lower > SMALLEST), max(upper, SMALLEST)
        for _ in range(2):
            lower, upper = math.nextafter(lower, 0), math.nextafter(upper, 1)
    return Bounds(sympy.Float(lower), sympy.Float(upper))


def _is_point_mass(family: BetaFamily) -> bool:
    return any(all(shape[side] == 0 for shape in family.corners()) for side in (0, 1))


def _float_range(
    family: BetaFamily, quantity: Callable[[float, float], float]
) -> tuple[float, float]:
    """The range of a quantity over the corners; for a bent family, by a search along s too."""
    values = [quantity(*floats(list(shape), "these bounds")) for shape in family.corners()]
    if family.is_bent:
        n, j, t, low, high = floats(
            [family.n, family.j.lower, family.t.lower, *family.s], "these bounds"
        )
        rest = as_float(1 - family.t.lower)  # close to 1, the float t has lost it

        def along(way: float) -> float:
            s = strength_at(way, low, high)
            return quantity(j + s * t, n - j + s * rest)

        values += map(along, search(along, GRID_POINTS))
    return min(values), max(values)


def _float_cdf(a: float, b: float, x: float, rest: float) -> float:
    """`rest` is 1 - x. It goes by the nearer end: close to 1, a float loses the distance."""
    from scipy.special import betainc, betaincc

    if not (a and b):
        return float(not a)
    if a == b > _MOST_SYMMETRIC:
        b = math.nextafter(b, 0)
    return float(betainc(a, b, x) if x <= rest else betaincc(b, a, rest))


def _float_cdf_at(x: sympy.Expr) -> Callable[[float, float], float]:
    point, rest = floats([x, 1 - x], "the distribution function")
    return partial(_float_cdf, x=point, rest=rest)


def _if_zero(a: sympy.Expr, otherwise: sympy.Expr, family: BetaFamily) -> sympy.Expr:
    """A value of the cdf. It is 1 where the first parameter is 0, as a symbol may make it."""
    side = signs.sign(a, family.validity)
    if side is None:
        return sympy.Piecewise((1, sympy.Eq(a, 0)), (otherwise, True))
    return otherwise if side else sympy.S.One


def _cdf_of(shape: Shape, x: sympy.Expr, family: BetaFamily) -> sympy.Expr:
    value = _exact_cdf(shape, x)
    has_pole = isinstance(value, sympy.betainc_regularized)
    return _if_zero(shape[0], value, family) if has_pole else value


def _exact_cdf(shape: Shape, x: sympy.Expr) -> sympy.Expr:
    """With a whole b it is `x^a` times the first b terms of the series of `x^-a` in `1 - x`."""
    a, b = shape
    if a.is_Integer and not (b.is_Integer and b <= a):
        return 1 - _exact_cdf((b, a), 1 - x)
    if not b.is_Integer:
        if a.is_number and b.is_number and x.is_number:
            return sympy.Float(_float_cdf_at(x)(*floats(shape, "the distribution function")))
        return sympy.betainc_regularized(a, b, 0, x)
    check_powers([x], [a + b], USE_FLOATS)
    if not (a.is_Rational and x.is_Rational):
        check_powers([a], [b**2], USE_FLOATS)
        terms = (rising(a, j) * (1 - x) ** j / math.factorial(j) for j in range(b))
        return applied(sympy.Pow, (x, a)) * sympy.Add(*terms)
    start, rest = rationals([a, 1 - x], "the distribution function")

    def series(first: int, last: int) -> tuple[fmpq, fmpq]:
        """The sum of these terms, and the term after them, both over the first."""
        if last - first == 1:
            return fmpq(1), (start + first) * rest / (first + 1)
        middle = (first + last) // 2
        (left, step), (right, further) = series(first, middle), series(middle, last)
        return left + step * right, step * further

    if b == 0:
        return sympy.S.Zero
    irrational = applied(sympy.Pow, (x, a - int(a)))
    return to_sympy((1 - rest) ** int(a) * series(0, int(b))[0]) * irrational


def _density(shape: Shape, x: sympy.Expr, exact: bool, validity: sympy.Basic) -> sympy.Expr:
    a, b = shape
    if x in (0, 1):
        near, far = shape if x == 0 else shape[::-1]
        if (side := signs.sign(near - 1, validity)) is None:
            raise UndecidedError(
                f"The density at {x} depends on whether {brief(near)} is above 1. "
                "Put in values with subs first."
            )
        return {-1: sympy.oo, 0: far, 1: sympy.S.Zero}[side]
    if a == 0 or b == 0:
        return sympy.S.Zero
    if exact and not (a.is_Float or b.is_Float):
        return density_of([a, b], [x, 1 - x], USE_FLOATS)
    with working_precision(192):  # a float would overflow, and lose digits as the counts grow
        a, b, point, rest = (arb(approximate(value, 50) or 0) for value in (a, b, x, 1 - x))
        value = point ** (a - 1) * rest ** (b - 1) * (a + b).gamma() / (a.gamma() * b.gamma())
    mantissa, exponent = map(int, value.mid().man_exp())
    return sympy.Float(mantissa, 15) * sympy.Float(2) ** exponent


def _density_peaks(family: BetaFamily, x: sympy.Expr) -> list[Shape]:
    """The laws, other than corners, that can have the greatest density at `x`."""
    from scipy.special import digamma

    start, end = family.ends(family.s.upper)
    if family.is_bent:
        start = family.ends(family.s.lower)[0]
    a, b, _, _, point, rest = floats([*start, *end, x, 1 - x], "the density")
    sides = np.log([point, rest])
    steps = float(end[0] - start[0]), float(end[1] - start[1])

    def slope(way: float) -> float:
        now = [max(first + way * step, 1e-300) for first, step in zip((a, b), steps, strict=True)]
        logs = sides - digamma(now) + digamma(sum(now))
        return float(np.dot(steps, logs))

    if slope(0) <= 0 or slope(1) >= 0:
        return []
    way = sympy.Rational(root(slope, 0, 1))
    peak = [first + way * (last - first) for first, last in zip(start, end, strict=True)]
    if x == _HALF and not family.is_bent:
        return family.nearest((start[0] + start[1]) / 2, family.s.upper)
    shapes = [tuple(peak)] if family.is_bent else family.nearest(peak[0], family.s.upper)
    # The peak's place is transcendental: mark it as a float.
    return [(s[0].evalf(50), s[1].evalf(50)) if s[0] == peak[0] else s for s in shapes]
