"""Denoeux's predictive belief function (2006)."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise

import numpy as np

from belief.arguments import require_switch
from belief.arithmetic.reading import Number
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.focal import FocalSets
from belief.mass import MassFunction
from credal.approximation.belief_functions import check_size, outer_belief
from predictive.confidence import GRID, Box, confidence_box
from predictive.counts import CountsLike, as_counts
from predictive.prediction import Prediction

ORDERED_CATEGORIES = Limit("ordered_categories", 30_000, "categories", "predictive")
MASS_GRID = 10**18
_QUICK_CATEGORIES = 12

_ALTERNATIVES = (
    "Use ordered=True if the categories have an order, aregui_denoeux for a consonant belief "
    "function, or confidence_region for the envelope itself: they take thousands of categories."
)
_ROUNDED = "The masses are rounded down to 18 decimals, and the remainder is given to the frame."


def denoeux(
    counts: CountsLike, alpha: Number = 0.05, *, intervals: str = "goodman", ordered: bool = False
) -> Prediction:
    """The most committed belief function below the envelope of a `confidence_region`.

    It has the greatest total belief over all events, and of those that do, the least sum of
    squared gaps to the envelope. That solution is unique, so the order of the labels does not
    matter and equal counts are treated equally. It is found exactly, by `credal.outer_belief`, at a
    cost that is exponential in the number of categories; up to three, it is the envelope itself.
    Masses with long fractions are then rounded down to 18 decimals, and the result says so.

    With `ordered=True` the categories are ordered as given, the focal sets are runs of them, and
    belief equals the envelope on every run. There are then fewer than 3K focal sets, in closed
    form. With no observations the prediction is vacuous. No symbols are accepted.

    >>> from predictive import denoeux
    >>> [value.evalf(4) for value in denoeux([91, 49, 37, 43]).contour().values()]
    [0.5202, 0.3270, 0.2672, 0.2974]
    >>> denoeux([48, 17, 19, 11, 6, 9], ordered=True).mass[{0, 1, 2, 3}].evalf(2)
    0.13
    """
    require_switch(ordered, "ordered")
    read = as_counts(counts)
    seen = read.integers("Denoeux's prediction")
    _check_size(seen, ordered)
    box = confidence_box(read, alpha, intervals)
    if ordered:
        return box.prediction(_on_runs(box), "Denoeux (ordered)")
    if not any(seen):
        return box.prediction(MassFunction.from_masks(box.frame, [box.frame.full], [1]), "Denoeux")
    mass = outer_belief(box.credal_set())
    if mass.focal.denominator <= MASS_GRID:
        return box.prediction(mass, "Denoeux")
    return box.prediction(_rounded(mass), "Denoeux", _ROUNDED)


def denoeux_is_slow(counts: CountsLike, *, ordered: bool = False) -> bool:
    """Whether `denoeux` may take more than about ten seconds. Past a limit, it raises.

    >>> from predictive.methods.denoeux import denoeux_is_slow
    >>> denoeux_is_slow(range(12)), denoeux_is_slow(range(13))
    (False, True)
    """
    seen = as_counts(counts).integers("Denoeux's prediction")
    _check_size(seen, ordered)
    return len(seen) > _QUICK_CATEGORIES and any(seen) and not ordered


def _check_size(seen: list[int], ordered: bool) -> None:
    if ordered:
        job = "Denoeux's ordered prediction"
        ORDERED_CATEGORIES.check(len(seen), job, "Use confidence_region.")
    elif any(seen):
        check_size(seen, "Denoeux's prediction for unordered categories", _ALTERNATIVES)


def _on_runs(box: Box) -> MassFunction:
    """The masses whose belief is the envelope on every run.

    Lay the widths of the intervals end to end. The envelope of a run is its lower bounds, plus the
    amount by which its width exceeds the surplus of all upper bounds over 1. So slide a window as
    long as that surplus along the line: each run gets the distance over which the window meets it
    and nothing else.
    """
    ends = [0, *accumulate(high - low for low, high in zip(box.lower, box.upper, strict=True))]
    surplus, travel = sum(box.upper) - GRID, GRID - sum(box.lower)
    stops = {min(max(stop, 0), travel) for end in ends for stop in (end, end - surplus)}
    masks, weights = [1 << place for place in range(len(box.frame))], list(box.lower)
    for start, stop in pairwise(sorted(stops)):
        first, past = bisect_right(ends, start) - 1, bisect_left(ends, stop + surplus)
        masks.append((1 << past) - (1 << first))
        weights.append(stop - start)
    return MassFunction.from_masks(box.frame, masks, weights, denominator=GRID)


def _rounded(mass: MassFunction) -> MassFunction:
    """Short fractions in place of long ones. No belief grows, and equal masses stay equal."""
    focal = mass.focal
    weights = [top * MASS_GRID // focal.denominator for top in focal.weights.numerators.tolist()]
    masks = np.append(focal.masks, mass.frame.full)
    packed = ScaledArray.over([*weights, MASS_GRID - sum(weights)], MASS_GRID)
    return MassFunction.unchecked(mass.frame, FocalSets.merging(focal.size, masks, packed))
