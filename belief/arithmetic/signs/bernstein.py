"""Polynomial claims on a box, by subdivision in the Bernstein basis.

The substitution `x = (a + b t) / (1 + t)` maps `t >= 0` onto `[a, b)`, and the coefficients of
the numerator in `t` are positive multiples of the Bernstein coefficients. For a range without an
end, `x = a + t` does the same. If those coefficients have one sign, so has the polynomial.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice, product
from typing import Any

from flint import fmpq, fmpq_mpoly

from belief.arithmetic.signs.claims import (
    NEGATIVE,
    NONZERO,
    POSITIVE,
    REAL,
    ZERO,
    Claim,
    UnknownError,
)
from belief.arithmetic.signs.intervals import END, START, Cut
from belief.arithmetic.signs.polynomials import Polynomial, substituted, true_at
from belief.arithmetic.signs.products import refuted_by_products
from belief.arithmetic.signs.roots import simplest_between

Box = dict[int, tuple[Cut, Cut]]
_MOST_COEFFICIENTS = 50_000  # of one polynomial on one box
_MOST_CORNERS = 256
_MOST_HALVINGS = 64  # of each variable; a step costs more as the box's ends get longer
_MOST_ELEVATIONS = 6
_EASY_BOXES = 30  # after these, products of the linear claims get their turn


def polynomial_point(
    claims: Sequence[Claim], start: list[fmpq], spend: Callable[[int], None]
) -> list[fmpq] | None:
    """A rational point that satisfies the claims, or None if there is no real one.

    The search need not end by itself: `spend` is told the work of each step, and raises.
    """
    whole: Box = {place: (START, END) for claim in claims for place in claim.value.variables}
    waiting = deque([(whole, list(claims), 0)])
    boxes = 0
    while waiting:
        if (boxes := boxes + 1) == _EASY_BOXES and refuted_by_products(claims, spend):
            return None
        box, open_claims, depth = waiting.popleft()
        if depth > _MOST_HALVINGS * len(whole):
            raise UnknownError
        spend(2 * len(box) + depth // 8)
        if not _tighten(box, open_claims):
            continue
        unsettled = []
        for claim in open_claims:
            signs = _signs_on(claim.value, box, spend)
            if not signs & claim.signs:
                break
            if signs & ~claim.signs:
                unsettled.append(claim)
        else:
            point = list(start)
            for place, ((low, _), (high, _)) in box.items():
                point[place] = low if low == high else simplest_between(low, high)
            if all(true_at(claim, point) for claim in unsettled):
                return point
            places = sorted(
                {
                    place
                    for claim in unsettled
                    if not true_at(claim, point) or depth % 2
                    for place in claim.value.variables
                    if box[place][0][0] != box[place][1][0]
                }
            )
            if places:
                place = max(places, key=lambda p: _width(*box[p]))
                waiting += [
                    (box | {place: part}, unsettled, depth + 1) for part in _parts(*box[place])
                ]
    return None


def _width(low: Cut, high: Cut) -> fmpq:
    """The length after the line is squeezed into (-1, 1), so that far ranges wait their turn."""
    a, b = (
        end if cut in (START, END) else cut[0] / (1 + abs(cut[0]))
        for cut, end in ((low, -1), (high, 1))
    )
    return fmpq(b - a)


def _parts(low: Cut, high: Cut) -> list[tuple[Cut, Cut]]:
    """A range split at a simple rational near its middle, where a tangent zero is most likely."""
    a, b = low[0], high[0]
    if low == START and high == END:
        middle = fmpq(0)
    elif low == START or high == END:
        middle = b - 1 - abs(b) if low == START else a + 1 + abs(a)
    else:
        middle = simplest_between(a + (b - a) / 4, b - (b - a) / 4)
    parts = [(low, (middle, 0)), ((middle, 0), (middle, 1)), ((middle, 1), high)]
    # Closed ends are taken off, since solutions that are isolated tend to lie there.
    if low[1] == 0:
        parts[:1] = [(low, (a, 1)), ((a, 1), (middle, 0))]
    if high[1] == 1:
        parts[-1:] = [((middle, 1), (b, 0)), ((b, 0), high)]
    return parts


def _tighten(box: Box, claims: Sequence[Claim]) -> bool:
    """Shrink the box by the linear claims; False if nothing is left."""
    linear = [c for c in claims if c.value.linear and c.signs != NONZERO]
    for claim in sorted(linear, key=lambda c: len(c.value.variables)) * 2:
        coefficients, constant = claim.value.linear
        for way, excluded in ((1, NEGATIVE), (-1, POSITIVE)):
            if claim.signs & excluded:
                continue
            # With `way * value >= 0`, each term has to make up for the most that the others give.
            ends = {place: box[place][way * c > 0] for place, c in coefficients.items()}
            endless = [place for place, cut in ends.items() if cut in (START, END)]
            finite = [place for place in ends if place not in endless]
            total = sum((coefficients[place] * ends[place][0] for place in finite), constant)
            unreached = {
                place for place in finite if ends[place][1] != (way * coefficients[place] > 0)
            }
            for place in (endless or finite) if len(endless) < 2 else ():
                bound = -total / coefficients[place] + (0 if endless else ends[place][0])
                strict = not claim.signs & ZERO or bool(unreached - {place})
                low, high = box[place]
                if way * coefficients[place] > 0:
                    low = max(low, (bound, int(strict)))
                else:
                    high = min(high, (bound, int(not strict)))
                if low >= high:
                    return False
                box[place] = low, high
    return True


def _signs_on(polynomial: Polynomial, box: Box, spend: Callable[[int], None]) -> int:
    """A set of signs that includes all those the polynomial takes on the box."""
    raw = polynomial.raw
    for place in polynomial.variables:
        if box[place][0][0] == box[place][1][0]:
            raw = substituted(raw, place, box[place][0][0])
    if raw.is_zero():
        return ZERO
    faces: dict[int, list[Any]] = {}
    for place, degree in enumerate(raw.degrees()):
        if degree > 0:
            low, high = box[place]
            if low == START and high == END:
                if any(powers[place] % 2 for powers in raw.monoms()):
                    return REAL
                low = (fmpq(0), 0)
            if len(raw) * (degree + 1) > _MOST_COEFFICIENTS * 4:
                raise UnknownError
            raw = _onto_half_line(raw, place, low, high)
            spend(3 + len(raw) // 4)
            closed = [0] * (1 - low[1]) + [0 if low == START else degree] * high[1]
            if closed:
                faces[place] = closed
    if not (sign := _common_sign(raw)):
        sign = _sign_beside_corner(raw, spend)
        return sign | (ZERO if faces else 0) if sign else REAL
    # It can vanish only on a closed face, and then on a least one, if no term is left there.
    present = {tuple(powers[place] for place in faces) for powers in raw.monoms()}
    corners = list(islice(product(*faces.values()), _MOST_CORNERS + 1))
    return sign if len(corners) <= _MOST_CORNERS and present.issuperset(corners) else sign | ZERO


def _common_sign(raw: fmpq_mpoly) -> int:
    coefficients = raw.coeffs()
    return POSITIVE if min(coefficients) > 0 else NEGATIVE if max(coefficients) < 0 else 0


def _sign_beside_corner(raw: fmpq_mpoly, spend: Callable[[int], None]) -> int:
    """The one sign for positive variables of a polynomial that vanishes at a corner, or 0.

    Subdivision never settles `x^2 - x y + y^2` at the origin, where every box looks alike. A
    power of the sum of the distances from that corner may clear the signs (Pólya's method).
    """
    degrees = {place: degree for place, degree in enumerate(raw.degrees()) if degree > 0}
    if not 2 <= len(degrees) <= 4:
        return 0
    terms = {tuple(powers[place] for place in degrees): c for powers, c in raw.terms()}
    corners = list(product(*((0, degree) for degree in degrees.values())))
    if len({terms[corner] > 0 for corner in corners if corner in terms}) > 1:
        return 0
    variables = [raw.context().gen(place) for place in degrees]
    elevator = raw.context().constant(1)
    for corner in (corner for corner in corners if corner not in terms):
        # At the far end of a range the distance is 1/t, and a monomial clears its denominator.
        far = math.prod((t for t, end in zip(variables, corner, strict=True) if end), start=1)
        elevator *= sum(
            far / t if end else far * t for t, end in zip(variables, corner, strict=True)
        )
        if len(elevator) > _MOST_CORNERS:
            return 0
    for _ in range(0 if elevator.is_one() else _MOST_ELEVATIONS):
        if len(raw) * len(elevator) > _MOST_COEFFICIENTS:
            break
        raw *= elevator
        spend(1 + len(raw) // 8)
        if sign := _common_sign(raw):
            return sign
    return 0


def _onto_half_line(raw: fmpq_mpoly, place: int, low: Cut, high: Cut) -> fmpq_mpoly:
    t = raw.context().gen(place)
    if low == START or high == END:
        return substituted(raw, place, high[0] - t if low == START else low[0] + t)
    return substituted(raw, place, low[0] + high[0] * t, 1 + t)
