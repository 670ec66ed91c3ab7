"""The distribution function, the density and credible intervals of a family of beta laws."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import numpy as np
import sympy
from flint import fmpq

from belief.arithmetic import signs
from belief.arithmetic.reading import to_sympy
from belief.errors import InputError
from predictive.dirichlet.algebra import extremes, rationals, rising
from predictive.dirichlet.beta import BetaFamily, Shape
from predictive.dirichlet.joint import check_powers, density_of
from predictive.dirichlet.numerical import SMALLEST, floats, root
from predictive.dirichlet.roots import USE_FLOATS
from predictive.prediction import Bounds

GRID_POINTS = 257
_HALF = sympy.S.Half


def cdf(family: BetaFamily, x: sympy.Expr, exact: bool) -> Bounds:
    """The bounds on `P(θ <= x)`."""
    least, greatest = family.ends(family.s.upper)
    if signs.sign(x - 1, family.validity) in (0, 1):
        return Bounds(sympy.S.One, sympy.S.One)
    if (side := signs.sign(x, family.validity)) in (-1, 0):
        # A free t stays inside (0, 1), so only a chance that has to be 0 has mass there.
        sure = side == 0 and greatest[0] == 0
        possible = (
            side == 0 and family.shape(family.j.lower, family.s.lower, family.t.upper)[0] == 0
        )
        return Bounds(sympy.Integer(int(sure)), sympy.Integer(int(possible)))
    if family.is_bent or not exact:
        return Bounds(*map(sympy.Float, _float_range(family, _float_cdf_at(x))))
    return Bounds(_exact_cdf(greatest, x), _exact_cdf(least, x))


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
    return extremes([_density(shape, x, exact) for shape in shapes], family.validity)


def equal_tailed_interval(family: BetaFamily, tail: float) -> Bounds:
    """The least lower quantile and the greatest upper one, each with `tail` beyond it."""
    from scipy.special import betainc, betaincc, expit

    # scipy's own inverses can be wrong by orders of magnitude, as for Beta(1000, 1e9).
    def quantile(excess: Callable[[float, float, float], float], a: float, b: float) -> float:
        if not (a and b):
            return float(not b)
        return float(expit(root(lambda logit: excess(a, b, expit(logit)), -750, 750)))

    lower = _float_range(family, partial(quantile, lambda a, b, x: betainc(a, b, x) - tail))[0]
    upper = _float_range(family, partial(quantile, lambda a, b, x: betaincc(a, b, x) - tail))[1]
    return _outward(family, lower, upper)


def likelihood_interval(family: BetaFamily, tail: float) -> Bounds:
    """The level set of the likelihood whose lower probability is `1 - 2 tail`."""
    from scipy.special import expit, log_expit, xlogy

    n, hits = floats([family.n, family.j.lower], "a credible interval")
    if family.j.lower != family.j.upper or n == 0:
        raise InputError(
            "A level set needs one likelihood that is not flat, so at least one observation and "
            "none that leaves the event open. Use kind='equal-tailed'."
        )
    if _is_point_mass(family):
        return equal_tailed_interval(family, tail)

    def lower_end(seen: float, drop: float) -> float:
        if seen == 0:
            return 0.0
        peak = xlogy(seen, seen / n) + xlogy(n - seen, 1 - seen / n)

        def excess(logit: float) -> float:
            return seen * log_expit(logit) + (n - seen) * log_expit(-logit) - peak + drop

        top = math.log(seen / (n - seen)) if seen < n else 750.0
        bottom = (peak - drop) / seen - 1
        return float(expit(root(excess, bottom, top) if excess(top) > 0 else top))

    def outside(drop: float) -> float:
        below, above = lower_end(hits, drop), lower_end(n - hits, drop)

        def tails(a: float, b: float) -> float:
            return (below and _float_cdf(a, b, below)) + (above and _float_cdf(b, a, above))

        # The chance of an interval is unimodal along each side of the family.
        return _float_range(family, tails)[1] - 2 * tail

    deepest = 1.0
    while outside(deepest) > 0:
        deepest *= 2
    drop = root(outside, 0, deepest) if outside(0) > 0 else 0
    return _outward(family, *sorted([lower_end(hits, drop), 1 - lower_end(n - hits, drop)]))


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
        from scipy.optimize import minimize_scalar

        n, j, t, low, high = floats(
            [family.n, family.j.lower, family.t.lower, *family.s], "these bounds"
        )

        def signed(s: float, sign: int) -> float:
            return sign * quantity(j + s * t, n - j + s * (1 - t))

        grid = np.clip(np.geomspace(n + low, n + high, GRID_POINTS) - n, low, high)
        for sign in (1, -1):
            best = int(np.argmin([signed(s, sign) for s in grid]))
            around = grid[max(best - 1, 0)], grid[min(best + 1, GRID_POINTS - 1)]
            found = minimize_scalar(signed, bounds=around, args=(sign,), options={"xatol": 1e-12})
            values.append(sign * float(found.fun))
    return min(values), max(values)


def _float_cdf(a: float, b: float, x: float) -> float:
    from scipy.special import betainc

    return float(betainc(a, b, x)) if a and b else float(not a)


def _float_cdf_at(x: sympy.Expr) -> Callable[[float, float], float]:
    """`_float_cdf`, measured from the nearer end: close to 1, a float loses the distance."""
    from scipy.special import betaincc

    point, rest = floats([x, 1 - x], "the distribution function")
    if point <= rest:
        return partial(_float_cdf, x=point)
    return lambda a, b: float(betaincc(b, a, rest)) if a and b else float(not a)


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
        return x**a * sympy.Add(*terms)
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
    whole = to_sympy((1 - rest) ** int(a) * series(0, int(b))[0])
    return whole * x ** (a - int(a))


def _density(shape: Shape, x: sympy.Expr, exact: bool) -> sympy.Expr:
    import mpmath

    a, b = shape
    if x in (0, 1):
        near, far = shape if x == 0 else shape[::-1]
        (power,) = floats([near - 1], "the density at an end")
        return sympy.oo if power < 0 else far if power == 0 else sympy.S.Zero
    if a == 0 or b == 0:
        return sympy.S.Zero
    if exact and not (a.is_Float or b.is_Float):
        return density_of([a, b], [x, 1 - x], USE_FLOATS)
    with mpmath.workdps(50):
        first, second, point, rest = (mpmath.mpf(sympy.N(value, 50)) for value in (a, b, x, 1 - x))
        value = point ** (first - 1) * rest ** (second - 1) / mpmath.beta(first, second)
        return sympy.Float(value, 15)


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
