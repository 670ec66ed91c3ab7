"""Which extreme rays of a cone are adjacent, from the inequalities that each meets with equality.

These *tight sets* are rows of 64-bit words. Two rays are adjacent if no third one meets all the
inequalities that both do. In a cone of some `rank`, a ray that meets only `rank - 1` is *simple*.
These are independent, so it is adjacent to every ray that shares all but one of them, and it is
never the third ray that separates a pair.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from belief.budget import Limit
from credal.polyhedra.integers import Array

COMPARISONS = Limit("enumeration_pairs", 2 * 10**9, "comparisons at one step", "credal")
_BLOCK = 1 << 16  # pairs handled at once: they stay in the cache, and Ctrl-C is seen between blocks


def pack(marks: Array) -> Array:
    """Each row of Booleans as 64-bit words, the first in the lowest bit."""
    padded = np.zeros((len(marks), -(-marks.shape[1] // 64) * 64), dtype=bool)
    padded[:, : marks.shape[1]] = marks
    return np.packbits(padded, axis=1, bitorder="little").view("<u8")


def adjacent_pairs(
    tight: Array, first: Array, second: Array, rank: int, job: str, remedy: str
) -> Iterator[Array]:
    """Blocks of the adjacent pairs of a ray in `first` and one in `second`, as two rows."""
    simple = np.bitwise_count(tight).sum(axis=1) == rank - 1
    holders, compared = None, 0
    for group in _blocks(tight, first, second, rank - 2):
        compared += len(group[0]) * len(group[1])
        COMPARISONS.check(compared, job, remedy)
        pairs = _sharing(tight, *group, rank - 2)
        doubtful = ~(simple[pairs[0]] | simple[pairs[1]])
        if rank > 2 and doubtful.any():
            if holders is None:
                holders = pack(_unpack(tight[~simple]).T)
            a, b = pairs[:, doubtful]
            doubtful[doubtful] = _holder_counts(tight[a] & tight[b], holders) > 2
            pairs = pairs[:, ~doubtful]
        yield pairs


def _unpack(words: Array) -> Array:
    return np.unpackbits(words.view(np.uint8), axis=1, bitorder="little").view(bool)


def _near(tight: Array, rays: Array, others: Array, least: int) -> Array:
    """The rays that share at least `least` inequalities with all the others taken together."""
    union = np.bitwise_or.reduce(tight[others], axis=0)
    return rays[np.bitwise_count(tight[rays] & union).sum(axis=1) >= least]


def _blocks(tight: Array, first: Array, second: Array, least: int) -> Iterator[tuple[Array, Array]]:
    """Small parts of the two groups, which hold every pair that shares `least` inequalities."""
    if len(first) * len(second) > _BLOCK:
        first = _near(tight, first, second, least)
        second = second[np.lexsort(tight[second].T)]  # similar sets have a small union
    waiting = [(first, second)]
    while waiting:
        first, second = waiting.pop()
        if len(first) * len(second) > _BLOCK and len(second) > 1:
            for half in np.array_split(second, 2):
                waiting.append((_near(tight, first, half, least), half))
        elif len(first) and len(second):
            yield first, second


def _sharing(tight: Array, first: Array, second: Array, least: int) -> Array:
    """The pairs of rays that share at least `least` inequalities, as two rows."""
    left, right = np.ascontiguousarray(tight[first].T), np.ascontiguousarray(tight[second].T)
    shared = np.zeros((len(second), len(first)), dtype=np.min_scalar_type(64 * len(left)))
    for a, b in zip(left, right, strict=True):
        shared += np.bitwise_count(b[:, None] & a)
    j, i = np.divmod(np.flatnonzero(shared >= least), len(first))
    return np.array([first[i], second[j]])


def _holder_counts(sets: Array, holders: Array) -> Array:
    """For each non-empty set of inequalities, the number of rays that meet them all."""
    counts = np.empty(len(sets), dtype=np.int64)
    step = max(_BLOCK // max(holders.shape[1], 8 * sets.shape[1]), 1)
    for start in range(0, len(sets), step):
        members = _unpack(sets[start : start + step])
        sizes = members.sum(axis=1)
        indices, starts = np.flatnonzero(members) % members.shape[1], np.cumsum(sizes) - sizes
        common = holders[indices[starts]]
        for position in range(1, sizes.max()):
            common &= holders[indices[starts + np.minimum(position, sizes - 1)]]
        counts[start : start + step] = np.bitwise_count(common).sum(axis=1)
    return counts
