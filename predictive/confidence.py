"""Simultaneous confidence intervals for the chances of the categories."""

from __future__ import annotations

import math
from dataclasses import dataclass

import sympy
from flint import fmpq

from belief.arithmetic.reading import Number, read_rational, to_fmpq
from belief.arithmetic.scaled import ScaledArray
from belief.errors import InputError, brief
from belief.frame import Frame
from belief.model import Model
from credal.credal_set import CredalSet
from predictive.counts import CountsLike, as_counts
from predictive.prediction import Prediction
from predictive.quantiles import binomial_below, chi_squared_above

GRID = 10**15
"""The denominator of every interval's ends."""

_BELOW = "the lower probability lies below the true one on every event"
_GUARANTEES = {
    "goodman": "Asymptotic: as n grows, {below} with confidence {level} or more (Goodman's "
    "intervals). Small samples can fall short.",
    "wilson": "None jointly: each category's Wilson interval has confidence {level} by itself, "
    "and only as n grows.",
    "quesenberry-hurst": "Asymptotic: as n grows, {below} with confidence {level} or more "
    "(Quesenberry and Hurst's intervals). Small samples can fall short.",
    "clopper-pearson": "Finite-sample: for every n and every distribution, {below} with "
    "confidence {level} or more (Clopper and Pearson's intervals).",
}
INTERVALS = tuple(_GUARANTEES)
_ROUNDED = "The ends of the intervals are rounded outward to rationals, by at most 1e-12."


@dataclass(frozen=True)
class Box:
    """A confidence interval for each label. The ends are numerators over `GRID`."""

    frame: Frame
    lower: tuple[int, ...]
    upper: tuple[int, ...]
    alpha: sympy.Rational
    intervals: str
    is_rounded: bool

    def prediction(self, model: Model, method: str, *notes: str) -> Prediction:
        """A prediction by a `model` that allows every distribution in this box."""
        level = f"1 - {brief(self.alpha)}" if self.alpha.q > 10**6 else 1 - self.alpha
        return Prediction(
            model,
            method,
            _GUARANTEES[self.intervals].format(below=_BELOW, level=level),
            (_ROUNDED,) * self.is_rounded + notes,
            {"alpha": self.alpha, "intervals": self.intervals},
        )

    def credal_set(self) -> CredalSet:
        lower, upper = ScaledArray.over(self.lower, GRID), ScaledArray.over(self.upper, GRID)
        return CredalSet.from_intervals(self.frame, lower=lower, upper=upper)


def confidence_region(
    counts: CountsLike, alpha: Number = 0.05, *, intervals: str = "goodman"
) -> Prediction:
    """The distributions within a confidence interval for each category.

    `intervals` is `"goodman"` or `"quesenberry-hurst"` (joint confidence `1 - alpha` as n grows),
    `"clopper-pearson"` (joint confidence for every n), or `"wilson"` (no joint confidence). The
    ends are rounded outward, with proof, by at most 1e-12. With no observations the region is
    vacuous. The result's `model` is a `CredalSet`; each bound has a closed form, for any number of
    categories. No symbols are accepted.

    >>> from predictive import confidence_region
    >>> region = confidence_region([91, 49, 37, 43], alpha=0.05)
    >>> region.lower_probability(0).evalf(6), region.upper_probability(0).evalf(6)
    (0.334202, 0.497833)
    """
    box = confidence_box(counts, alpha, intervals)
    return box.prediction(box.credal_set(), "Confidence region")


def confidence_box(counts: CountsLike, alpha: Number, intervals: str) -> Box:
    """The intervals of `confidence_region`. They always hold the observed frequencies."""
    read = as_counts(counts)
    seen = read.integers("A confidence region")
    level = read_rational(alpha, "alpha")
    if not 0 < level.p < level.q:
        raise InputError(
            f"alpha must lie strictly between 0 and 1, not at {brief(alpha)}. "
            "For 95% confidence, give 0.05."
        )
    if not (isinstance(intervals, str) and intervals in INTERVALS):
        known = ", ".join(map(repr, INTERVALS))
        raise InputError(f"There are no intervals called {brief(intervals)}. Choose from {known}.")
    size, total = len(seen), sum(seen)
    if size == 1 or not total:
        return Box(
            read.frame, (GRID * (size == 1),) * size, (GRID,) * size, level, intervals, False
        )
    tail = to_fmpq(level)
    # The upper end for a category is 1 less the lower end for all the others together.
    wanted = {*seen, *(total - count for count in seen)}
    if intervals == "clopper-pearson":
        ends = {hits: binomial_below(hits, total, tail / (2 * size), GRID) for hits in wanted}
    else:
        degrees = size - 1 if intervals == "quesenberry-hurst" else 1
        quantile = chi_squared_above(degrees, tail / size if intervals == "goodman" else tail)
        ends = {hits: _score_below(hits, total, quantile) for hits in wanted}
    lower = tuple(ends[count] for count in seen)
    upper = tuple(GRID - ends[total - count] for count in seen)
    return Box(read.frame, lower, upper, level, intervals, True)


def _score_below(hits: int, draws: int, quantile: fmpq) -> int:
    """`GRID` times the lesser root p of (hits - draws p)² = quantile draws p (1 - p), or less."""
    a, scale = int(quantile.p), int(quantile.q)
    square = a * (a * draws + 4 * hits * (draws - hits) * scale) * GRID**2 // draws
    top = (a + 2 * hits * scale) * GRID - math.isqrt(square) - 1
    return max(0, top // (2 * (draws * scale + a)))
