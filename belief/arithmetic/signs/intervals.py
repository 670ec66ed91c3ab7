"""Finite unions of intervals of the real line, with exact ends.

A *cut* `(point, side)` lies just before the point (side 0) or just after it (side 1), so cuts
compare as tuples, and open, closed and one-point intervals are all pairs of cuts. A *region* is
a sorted list of such pairs.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import sympy
from flint import fmpq, fmpq_poly
from sympy.logic.boolalg import Boolean

from belief.arithmetic.signs import claims
from belief.arithmetic.signs.claims import ZERO, joined, mirrored, related, sign_bit
from belief.arithmetic.signs.roots import (
    BOTTOM,
    TOP,
    Infinity,
    Irrational,
    enclosure,
    real_roots,
    simplest_between,
    to_number,
)

Cut = tuple[Any, int]
Region = list[tuple[Cut, Cut]]
START: Cut = (BOTTOM, 1)
END: Cut = (TOP, 0)
LINE: Region = [(START, END)]


def overlaps(first: Sequence[Any], second: Sequence[Any]) -> Iterator[tuple[Cut, Cut, Any, Any]]:
    """The common parts of two sorted lists of `(low, high, ...)`, with the items they lie in."""
    i = j = 0
    while i < len(first) and j < len(second):
        a, b = first[i], second[j]
        low = max(a[0], b[0])
        if a[1] < b[1]:
            high, i = a[1], i + 1
        else:
            high, j = b[1], j + 1
        if low < high:
            yield low, high, a, b


def meet(first: Region, second: Region) -> Region:
    """The intersection."""
    return [(low, high) for low, high, _, _ in overlaps(first, second)]


def merged(intervals: Iterable[tuple[Cut, Cut]]) -> Region:
    """The union of intervals that come in the order of their lower ends."""
    region: Region = []
    for low, high in intervals:
        if region and low <= region[-1][1]:
            region[-1] = (region[-1][0], max(high, region[-1][1]))
        else:
            region.append((low, high))
    return region


def without(region: Region, removed: Region) -> Region:
    """The difference."""
    cuts = [START, *(cut for interval in removed for cut in interval), END]
    return meet(region, list(zip(cuts[::2], cuts[1::2], strict=True)))


def cells(points: Iterable[Any]) -> Region:
    """The line split into the given increasing points and the open intervals around them."""
    return list(pairwise([START, *((point, side) for point in points for side in (0, 1)), END]))


def solve(polynomial: fmpq_poly, signs: int, within: Region) -> Region:
    """The part of a region where the polynomial has one of the signs."""
    if not within or polynomial.degree() < 1:
        return within if sign_bit(polynomial[0]) & signs else []
    low, high = enclosure(within[0][0][0])[0], enclosure(within[-1][1][0])[1]
    inside = sign_between(polynomial, low, high)
    if inside:
        ends = [
            (end, side ^ (not sign_bit(polynomial(end)) & signs))
            if isinstance(end, fmpq)
            else (end, 1 - side)
            for end, side in ((low, 0), (high, 1))
        ]
        if inside & signs:
            return meet(within, [(ends[0], ends[1])])
        kept = [
            ((end, 0), (end, 1))
            for (end, side), closed in zip(ends, (0, 1), strict=True)
            if side == closed
        ]
        return meet(within, merged(kept))
    roots = real_roots(polynomial, for_sympy=True)
    sign = sign_bit(polynomial.leading_coefficient())
    from_the_top = [sign]
    for _, multiplicity in reversed(roots):
        sign = mirrored(sign) if multiplicity % 2 else sign
        from_the_top += [ZERO, sign]
    signed = zip(cells(root for root, _ in roots), reversed(from_the_top), strict=True)
    return meet(within, merged(cell for cell, sign in signed if sign & signs))


def sign_between(polynomial: fmpq_poly, low: Any, high: Any) -> int:
    """The one sign strictly between two rationals, if Descartes' rule shows it; otherwise 0."""
    if low is BOTTOM and high is TOP:
        return 0
    if high is TOP or low is BOTTOM:
        moved = polynomial(fmpq_poly([low, 1] if high is TOP else [high, -1]))
    elif low == high:
        return sign_bit(polynomial(low))
    else:
        unit = polynomial(fmpq_poly([low, high - low])).numer()
        moved = fmpq_poly(unit.coeffs()[::-1])(fmpq_poly([1, 1]))
    coefficients = moved.numer().coeffs()
    if min(coefficients) >= 0:
        return claims.POSITIVE
    return claims.NEGATIVE if max(coefficients) <= 0 else 0


def on_lattice(region: Region, step: int, offset: int) -> Region:
    """Closed intervals around the runs of numbers `offset + k step` in a region."""
    runs: Region = []
    for low, high in region:
        if low != START:
            first = (_floor(low[0]) - offset) // step * step + offset
            low = (fmpq(first if (fmpq(first), 0) >= low else first + step), 0)
        if high != END:
            last = (_floor(high[0]) - offset) // step * step + offset
            high = (fmpq(last if (fmpq(last), 1) <= high else last - step), 1)
        if low < high:
            if runs and runs[-1][1][0] + step == low[0]:
                low = runs.pop()[0]
            runs.append((low, high))
    return runs


def _floor(point: Any) -> int:
    while (ends := enclosure(point))[0].floor() != ends[1].floor():
        point.refine()
    return int(ends[0].floor())


def simple_points(region: Region) -> list[Any]:
    """Some points of each interval, the simplest first and the irrational last."""
    points = []
    for (low, low_side), (high, high_side) in region:
        if low != high:
            points.append(simplest_between(low, high))
        points += [end for end, closed in ((low, not low_side), (high, high_side)) if closed]
    return sorted(
        points, key=lambda p: (1,) if isinstance(p, Irrational) else (0, p.q, abs(p.p), p < 0)
    )


def to_set(region: Region, step: int = 0, offset: int = 0) -> sympy.Set:
    """The region as a sympy set; with a `step`, the runs that `on_lattice` gave."""
    points, parts = [], []
    for (low, low_side), (high, high_side) in region:
        first, last = to_number(low), to_number(high)
        if low == high:
            points.append(first)
        elif not step:
            # `Interval` itself would compare the ends by a few digits, and might come out empty.
            are_open = map(sympy.sympify, (bool(low_side), not high_side))
            parts.append(sympy.Basic.__new__(sympy.Interval, first, last, *are_open))
        elif isinstance(low, Infinity) and isinstance(high, Infinity):
            halves = (
                sympy.Range(offset, sympy.oo, step),
                sympy.Range(offset - step, -sympy.oo, -step),
            )
            parts += [sympy.S.Integers] if step == 1 else halves
        elif isinstance(low, Infinity):
            parts.append(sympy.Range(last, first, -step).reversed)
        else:
            parts.append(sympy.Range(first, last + step, step))
    parts += [sympy.FiniteSet(*points)] if points else []
    if len(parts) < 2:
        return parts[0] if parts else sympy.S.EmptySet
    return sympy.Union(*parts, evaluate=False)  # the parts are apart, and sympy compares slowly


def describe(symbol: sympy.Symbol, region: Region, failing: Region) -> Boolean:
    """A short condition that is true on `region` and false on `failing`, which is apart from it."""
    marked = sorted([(*part, True) for part in region] + [(*part, False) for part in failing])
    runs: list[list[Any]] = []
    for low, high, holds in marked:
        if runs and runs[-1][2] == holds:
            runs[-1][1] = high
        else:
            runs.append([low, high, holds])
    holes = []
    for place in range(len(runs) - 2, 0, -1):
        low, high, holds = runs[place]
        if not holds and low[0] == high[0]:
            holes.append(related(symbol, claims.NONZERO, to_number(low[0])))
            runs[place - 1 : place + 2] = [[runs[place - 1][0], runs[place + 1][1], True]]
    options = []
    for place, ((low, low_side), (high, high_side), holds) in enumerate(runs):
        if not holds:
            continue
        if low == high and len(runs) > 1:
            options.append(related(symbol, ZERO, to_number(low)))
            continue
        bounds = []
        if place > 0:
            bounds.append(
                related(symbol, claims.POSITIVE | (0 if low_side else ZERO), to_number(low))
            )
        if place < len(runs) - 1:
            bounds.append(
                related(symbol, claims.NEGATIVE | (ZERO if high_side else 0), to_number(high))
            )
        options.append(joined(sympy.And, bounds))
    return joined(sympy.And, [joined(sympy.Or, options), *holes])
