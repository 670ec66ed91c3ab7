"""The inequalities of each property for a belief function, on its focal sets alone.

They rest on the masses being non-negative, with none on the empty set.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from belief.capacities.inequalities import Batch, check_count, either_zero
from belief.capacities.witnesses import Law
from belief.focal import FocalSets


def always(focal: FocalSets) -> Iterator[Batch]:
    """For what every belief function is."""
    return iter(())


def additive(focal: FocalSets, law: Law = Law.ADDITIVE) -> Iterator[Batch]:
    """The mass of a set of several labels counts for it, but for neither of two parts of it."""
    several = focal.sizes > 1
    masks = focal.masks[several]

    def parts(index: int) -> list[int]:
        mask = int(masks[index])
        return [mask & -mask, mask & (mask - 1)]

    yield Batch(law, focal.weights.numerators[several], parts, equal=True)


def k_additive(focal: FocalSets, k: int) -> Iterator[Batch]:
    large = focal.sizes > k
    masks = focal.masks[large]
    yield Batch(Law.ZERO_MASS, focal.weights.numerators[large], lambda i: [int(masks[i])], True)


def symmetric(focal: FocalSets) -> Iterator[Batch]:
    """Size by size: at the first size whose masses differ, so do the beliefs."""
    sizes = focal.sizes
    for size in np.unique(sizes[sizes > 0]).tolist():
        masks, weights = (
            focal.masks[sizes == size].tolist(),
            focal.weights.numerators[sizes == size],
        )
        given = set(masks)
        missing = next((mask for mask in _of_size(size, focal.size) if mask not in given), None)
        other, gaps = (masks[0], weights - weights[:1]) if missing is None else (missing, weights)
        yield Batch(Law.SYMMETRIC, gaps, partial(_pair, other, masks), equal=True)


def necessity(focal: FocalSets) -> Iterator[Batch]:
    """Of two focal sets that are not nested, each has more belief than their intersection."""
    order = np.argsort(focal.sizes, kind="stable")
    masks = focal.masks[order]
    breaks = np.flatnonzero(masks[:-1] & ~masks[1:])
    if len(breaks):
        yield from _exclusive(focal, order, breaks, Law.MINITIVE)


def possibility(focal: FocalSets) -> Iterator[Batch]:
    """Only certainty of one label makes a belief function maxitive."""
    yield from additive(focal, Law.MAXITIVE)
    singles = np.flatnonzero(focal.sizes == 1)
    yield from _exclusive(focal, singles, np.arange(len(singles) - 1), Law.MAXITIVE)


def _exclusive(
    focal: FocalSets, order: np.ndarray, likely: np.ndarray, law: Law
) -> Iterator[Batch]:
    """No two sets that are not nested both have mass. `order` lists them by increasing size.

    Rational masses are not zero, so the first of the positions `likely` already fails.
    """
    masks, weights = focal.masks[order], focal.weights.take(order)
    if not weights.is_rational:
        check_count(len(masks) ** 2 // 2, weights)
    for i in likely[:1].tolist() if weights.is_rational else range(len(masks)):
        others = i + np.flatnonzero(masks[i] & ~masks[i:])
        gaps = either_zero(weights.numerators[others], weights.numerators[[i]], weights.is_rational)
        yield Batch(law, gaps, partial(_pair, int(masks[i]), masks[others].tolist()), equal=True)


def _of_size(count: int, size: int) -> Iterator[int]:
    """The masks with `count` of `size` labels, in increasing order (Gosper's step)."""
    mask = (1 << count) - 1
    while mask.bit_length() <= size:
        yield mask
        lowest = mask & -mask
        carried = mask + lowest
        mask = carried | (mask ^ carried) >> lowest.bit_length() + 1


def _pair(first: int, others: list[int], index: int) -> list[int]:
    return [first, others[index]]
