"""The greatest entropy over any polytope of distributions, with a proved error.

Floats mix the points found so far (Frank and Wolfe's method, fully corrective). The mixture p is
then made exact, and Gibbs's inequality bounds every entropy by the upper expectation of -log p.
"""

from __future__ import annotations

import numpy as np
from flint import arb, fmpq

from belief.arithmetic.precision import working_precision
from belief.arithmetic.reading import to_fmpq
from belief.arithmetic.scaled import ScaledArray, concatenate
from credal.forms.form import Form
from credal.vertices import integers

WANTED_ERROR = fmpq(1, 10**11)
BITS = 56
NEWTON_STEPS = 40
SMALLEST = 1e-300


@np.errstate(under="ignore")
def ascend(form: Form) -> tuple[ScaledArray, fmpq]:
    """A distribution of the set, and how much more entropy (in nats) any other can have."""
    points = _covering_points(form)
    possible = np.any([point.nonzero() for point in points], axis=0)
    even = ScaledArray(possible.astype(np.int64), int(possible.sum()))
    if form.contains(even):
        return even, fmpq(0)
    weights = np.full(len(points), 1 / len(points))
    best, stalled, covering = None, 0, len(points)
    while stalled < 10 + form.size:
        weights = _best_weights(np.array([_floats(point)[possible] for point in points]), weights)
        # The covering points keep a trace of weight, so that each logarithm is finite.
        shares = [int(w * 2**BITS) + (i < covering) for i, w in enumerate(weights)]
        mixed = _mixture(points, shares)
        error, steepest = _gap(form, mixed)
        stalled += 1
        if best is None or error < best[1]:
            best, stalled = (mixed, error), 0
        if error <= WANTED_ERROR:
            break
        kept = np.flatnonzero(shares)
        points = [*(points[i] for i in kept), steepest]
        step = _best_step(_floats(mixed)[possible], (_floats(steepest) - _floats(mixed))[possible])
        weights = np.append(weights[kept] * (1 - step), step)
    assert best is not None
    return best


def _covering_points(form: Form) -> list[ScaledArray]:
    """Points of the set that between them give some probability to each label that can have any."""
    points: list[ScaledArray] = []
    unseen = np.ones(form.size, dtype=bool)
    while True:
        point = form.minimizer(ScaledArray(-unseen.astype(np.int64)))
        if not (unseen & point.nonzero()).any():
            return points
        points.append(point)
        unseen &= ~point.nonzero()


def _floats(point: ScaledArray) -> np.ndarray:
    numerators, denominator = integers(point)
    return np.array([int(top) / denominator for top in numerators])


def _mixture(points: list[ScaledArray], shares: list[int]) -> ScaledArray:
    table = integers(concatenate(points))[0].reshape(len(points), -1).astype(object)
    return ScaledArray(np.array(shares, dtype=object) @ table).normalized()


def _gap(form: Form, point: ScaledArray) -> tuple[fmpq, ScaledArray]:
    """A bound on the entropy left to gain, and the point of the set that promises the most."""
    with working_precision(2 * BITS):
        logs = [
            arb(fmpq(top, point.denominator)).log() if top else arb(0) for top in point.numerators
        ]
        rounded = [int((log * 2**BITS).lower().floor().unique_fmpz()) for log in logs]
    gamble = ScaledArray.over(rounded, 2**BITS)
    steepest = form.minimizer(gamble)
    gap = gamble.dot(point - steepest)
    return to_fmpq(gap) + fmpq(2, 2**BITS), steepest


def _best_weights(points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Newton's method on the weights that are positive; one that reaches 0 stays there."""
    for _ in range(NEWTON_STEPS):
        used = np.flatnonzero(weights > 0)
        if len(used) == 1:
            break
        mixed = np.maximum(weights @ points, SMALLEST)
        root, sides = np.sqrt(mixed), points[used[1:]] - points[used[0]]
        moves = np.linalg.lstsq((sides / root).T, -root * np.log(mixed))[0]
        change = np.zeros(len(weights))
        change[used] = [-moves.sum(), *moves]
        longest = 1 / max(1, (-change[used] / weights[used]).max())
        step = longest * _best_step(mixed, longest * moves @ sides)
        weights = weights + step * change
        weights[weights < 2.0**-BITS] = 0
        if step * np.abs(change).max() < 1e-15 and (weights[used] > 0).all():
            break
    return weights / weights.sum()


def _best_step(start: np.ndarray, change: np.ndarray) -> float:
    """The step from 0 to 1 along `change` that has the most entropy."""
    from scipy.optimize import brentq

    def slope(step: float) -> float:
        return float(-change @ np.log(np.maximum(start + step * change, SMALLEST)))

    if slope(1) >= 0:
        return 1.0
    return brentq(slope, 0, 1, xtol=1e-18, disp=False) if slope(0) > 0 else 0.0
