"""The global maximum on [0, 1] of Bernstein polynomials with non-negative coefficients.

Such a polynomial of degree d is the mean of its coefficients under a binomial law. In the angle
φ with `p = sin² φ` that law has the Fisher information 4d everywhere, so the second derivative is
at least -4dc, where c is the largest coefficient. Between two angles w apart the polynomial thus
exceeds the larger of its two values by at most `d c w² / 2`. Branch and bound does the rest.

Points are dyadic values of `x = tan(φ/2)`, so that only the four basic operations round.
"""

from __future__ import annotations

import math

import numpy as np

from predictive.methods.im.occupancy import ROUNDOFF, Floats, Integers

_SLACK = 1e-12
_NEGLECTED = 1e-15
_PARTS = 4
_BLOCK_ENTRIES = 2**16


def enclose_maxima(coefficients: Floats) -> tuple[Floats, Floats]:
    """Bounds on the largest value in each group; the axes are group, polynomial, coefficient.

    The coefficients lie in [0, 1]. The bounds allow for all rounding here.
    """
    groups, members, size = coefficients.shape
    degree = size - 1
    flat = coefficients.reshape(-1, size)
    ceilings = flat.max(axis=1)

    parts = 2 ** math.ceil(math.log2(16 + 8 * math.sqrt(degree)))
    width = 1 / parts
    values = _on_grid(flat, np.arange(parts + 1) * width)
    polynomial, origin = np.arange(len(flat)), np.zeros(len(flat))
    best = np.zeros(groups)
    while len(polynomial):
        group = polynomial // members
        np.maximum.at(best, group, values.max(axis=1))
        left = origin[:, None] + width * np.arange(values.shape[1] - 1)
        angle = 2 * width / (1 + left * left)
        bulge = degree / 2 * ceilings[polynomial, None] * angle * angle
        bound = np.maximum(values[:, :-1], values[:, 1:]) + bulge
        row, part = np.nonzero(bound > best[group, None] + _SLACK)

        polynomial, origin, width = polynomial[row], left[row, part], width / _PARTS
        inner = origin[:, None] + width * np.arange(1, _PARTS)
        between = _at_points(flat, polynomial.repeat(_PARTS - 1), inner.ravel())
        values = np.column_stack(
            [values[row, part], between.reshape(inner.shape), values[row, part + 1]]
        )
    # A weight takes 13 roundings a factor, and enters a numerator and a denominator.
    error = 30 * (_window(degree) + 1) * ROUNDOFF + 2 * _NEGLECTED
    return best - error, best + _SLACK + error


def _on_grid(polynomials: Floats, points: Floats) -> Floats:
    """Every polynomial at every point."""
    degree = polynomials.shape[1] - 1
    columns = []
    for block in _blocks(len(points), degree):
        starts, weights = _weights(degree, points[block])
        for start, row in zip(starts.tolist(), weights, strict=True):
            columns.append(polynomials[:, start : start + len(row)] @ row)
    return np.array(columns).T


def _at_points(polynomials: Floats, chosen: Integers, points: Floats) -> Floats:
    """Each chosen polynomial at its own point."""
    degree = polynomials.shape[1] - 1
    values = np.empty(len(points))
    for block in _blocks(len(points), degree):
        starts, weights = _weights(degree, points[block])
        window = polynomials[chosen[block, None], starts[:, None] + np.arange(weights.shape[1])]
        values[block] = np.vecdot(window, weights)
    return values


def _blocks(count: int, degree: int) -> list[slice]:
    step = max(_BLOCK_ENTRIES // _window(degree), 1)
    return [slice(start, start + step) for start in range(0, count, step)]


def _window(degree: int) -> int:
    """A span around the mean outside which, by Hoeffding, a binomial law is negligible."""
    return min(degree, 2 * math.ceil(math.sqrt(degree * math.log(2 / _NEGLECTED) / 2)) + 4)


def _weights(degree: int, points: Floats) -> tuple[Integers, Floats]:
    """The first index of each point's window, and the binomial chances in that window."""
    span = _window(degree)
    hit, miss = (2 * points) ** 2, ((1 - points) * (1 + points)) ** 2
    means = (degree * hit / (hit + miss)).astype(np.int64)
    starts = np.minimum(np.maximum(means - span // 2, 0), degree - span)
    index = starts[:, None] + np.arange(float(span))
    # Neighbouring chances are as `down` to `up`. Multiplying away from the mode cannot overflow.
    up, down = (degree - index) * hit[:, None], (index + 1) * miss[:, None]
    larger = np.maximum(up, down)
    weights = np.ones((len(points), span + 1))
    weights[:, 1:] = (up / larger).cumprod(axis=1)
    weights[:, :-1] *= (down / larger)[:, ::-1].cumprod(axis=1)[:, ::-1]
    return starts, weights / weights.sum(axis=1, keepdims=True)
