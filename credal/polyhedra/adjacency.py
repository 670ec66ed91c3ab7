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
_BLOCK = 1 << 16  # words handled at once: they stay in the cache, and Ctrl-C is seen between blocks
_SORTING = 40  # sorting one key costs about as much as comparing this many pairs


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
    groups = [(first, second)]
    if len(first) * len(second) > _SORTING * rank * (len(first) + len(second)):
        left, right = first[simple[first]], second[simple[second]]
        yield _simple_pairs(tight, left, right, rank)
        groups = [(first[~simple[first]], second), (left, second[~simple[second]])]
    COMPARISONS.check(sum(len(a) * len(b) for a, b in groups), job, remedy)
    holders = None
    for group in groups:
        for pairs in _sharing(tight, *group, rank - 2):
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


def _simple_pairs(tight: Array, first: Array, second: Array, rank: int) -> Array:
    """Adjacent simple rays: hash each tight set less one member, match, then check each match."""
    bits = 64 * tight.shape[1]
    salts = np.random.default_rng(0).integers(0, 1 << 63, bits)

    def sorted_keys(rays: Array) -> tuple[Array, Array]:
        members = salts[np.flatnonzero(_unpack(tight[rays])) % bits].reshape(len(rays), rank - 1)
        keys = (np.bitwise_xor.reduce(members, axis=1)[:, None] ^ members).ravel()
        order = keys.argsort()
        return keys[order], rays[order // (rank - 1)]

    (left_keys, left), (right_keys, right) = sorted_keys(first), sorted_keys(second)
    starts = left_keys.searchsorted(right_keys)
    counts = left_keys.searchsorted(right_keys, "right") - starts
    matches = np.repeat(starts + counts - counts.cumsum(), counts) + np.arange(counts.sum())
    a, b = np.divmod(np.unique(left[matches] * len(tight) + np.repeat(right, counts)), len(tight))
    return np.array([a, b])[:, np.bitwise_count(tight[a] & tight[b]).sum(axis=1) == rank - 2]


def _sharing(tight: Array, first: Array, second: Array, least: int) -> Iterator[Array]:
    """Blocks of the pairs of rays that share at least `least` inequalities."""
    if not len(second):
        return
    others = np.ascontiguousarray(tight[second].T)
    step = max(_BLOCK // len(second), 1)
    for start in range(0, len(first), step):
        block = first[start : start + step]
        shared = np.bitwise_count(tight[block, :1] & others[0])
        if len(others) > 3:  # the counts are bytes
            shared = shared.astype(np.uint32)
        for word in range(1, len(others)):
            shared += np.bitwise_count(tight[block, word, None] & others[word])
        i, j = np.divmod(np.flatnonzero(shared >= least), len(second))
        yield np.array([block[i], second[j]])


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
