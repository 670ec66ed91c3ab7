"""The consonant predictor of Aregui and Denoeux (2008)."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import accumulate

from belief import consonant
from belief.arguments import require_switch
from belief.arithmetic.reading import Number
from predictive.confidence import GRID, confidence_box
from predictive.counts import CountsLike
from predictive.prediction import Prediction

_SIMPLIFIED = "The contour is an upper bound on the method's, from the upper ends alone."


def aregui_denoeux(
    counts: CountsLike,
    alpha: Number = 0.05,
    *,
    intervals: str = "goodman",
    simplified: bool = False,
) -> Prediction:
    """The consonant prediction whose contour at k is the greatest `Σ_j min(p_k, p_j)` in a region.

    That sum is the contour of the consonant belief function whose pignistic probability is p, and p
    ranges over the `confidence_region`. The prediction allows every distribution in the region,
    and so has its guarantee; it does not become precise as n grows. `simplified=True` gives the
    authors' wider contour, `min(1, Σ_j min(u_k, u_j))` for the upper ends u. Both have closed
    forms that cost one sort. No symbols are accepted.

    >>> from predictive import aregui_denoeux
    >>> [value.evalf(3) for value in aregui_denoeux([70, 20, 10]).contour().values()]
    [1.00, 0.729, 0.584]
    """
    require_switch(simplified, "simplified")
    box = confidence_box(counts, alpha, intervals)
    capped_lower, capped_upper = _capped_sums(box.lower), _capped_sums(box.upper)
    if simplified:
        contour = [min(GRID, capped_upper(high)) for high in box.upper]
    else:
        # With p_k = t, the sum is held down by the upper ends, or by what the lower ends force
        # above t. Both limits grow with t, so p_k is as large as the region allows.
        spare = GRID - sum(box.lower)
        tops = (min(high, low + spare) for low, high in zip(box.lower, box.upper, strict=True))
        contour = [min(capped_upper(top), spare + capped_lower(top)) for top in tops]
    # The most frequent category has the contour GRID, so normalising divides by that.
    mass = consonant(contour, frame=box.frame, normalize=True)
    return box.prediction(mass, "Aregui-Denoeux", *[_SIMPLIFIED] * bool(simplified))


def _capped_sums(values: Iterable[int]) -> Callable[[int], int]:
    """The function from a cap to the sum of `min(value, cap)`."""
    rising = sorted(values)
    sums = [0, *accumulate(rising)]

    def capped(cap: int) -> int:
        below = bisect_left(rising, cap)
        return sums[below] + cap * (len(rising) - below)

    return capped
