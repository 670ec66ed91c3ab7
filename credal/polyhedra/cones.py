"""The double description method: the extreme rays of a cone, on integers.

Constraints are added one at a time. Each ray carries the set of the inequalities that it meets with
equality, as bits, and two rays are adjacent if no third one meets all that both do.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from belief.budget import Limit
from belief.progress import progress
from credal.polyhedra.integers import Array, cross, narrowed, primitive, product, to_flint

ENUMERATION = Limit("enumeration", 200_000, "vertices or facets at one step", "credal")
_BLOCK = 1 << 17  # words handled at once: they stay in the cache, and Ctrl-C is seen between blocks


@dataclass(frozen=True)
class Cone:
    """The sums of any multiples of `lines` and non-negative multiples of `rays`; none is spare."""

    rays: Array
    lines: Array


def extreme_rays(inequalities: Array, equalities: Array, job: str, remedy: str) -> Cone:
    """The cone of the z with `inequalities @ z >= 0` and `equalities @ z == 0`.

    `job` and `remedy` go into the progress bar and the refusal.
    """
    rays, lines, later = _first_cone(inequalities, equalities)
    rank = len(rays)
    tight = _pack(~np.eye(rank, dtype=bool))
    used = rank
    for row in progress(later, job):
        values = product(rays, row)
        inside, outside = (values > 0).nonzero()[0], (values < 0).nonzero()[0]
        if not len(outside):
            continue
        kept = (values >= 0).nonzero()[0]
        pairs, count = [np.zeros((2, 0), dtype=np.intp)], len(kept)
        for block in _adjacent(tight, inside, outside, rank):
            count += block.shape[1]
            ENUMERATION.check(count, job, remedy)
            pairs.append(block)
        good, bad = np.hstack(pairs)
        new = primitive(cross(values[good, None], rays[bad], values[bad, None], rays[good]))
        rays = np.vstack([rays[kept], new])
        tight = np.vstack([tight[kept], tight[good] & tight[bad]])
        if used == 64 * tight.shape[1]:
            tight = np.pad(tight, ((0, 0), (0, 1)))
        on_row = np.concatenate([values[kept] == 0, np.ones(len(new), dtype=bool)])
        tight[on_row, used // 64] |= np.uint64(1 << used % 64)
        used += 1
    return Cone(rays, lines)


def null_space(rows: Array) -> Array:
    """A basis, as rows of integers, of the z with `rows @ z == 0`."""
    return _first_cone(rows[:0], rows)[1]


def _first_cone(inequalities: Array, equalities: Array) -> tuple[Array, Array, Array]:
    """The rays and lines under the first independent constraints, and the other inequalities.

    Ray i meets all of those constraints with equality but the i-th inequality.
    """
    rows = np.vstack([equalities, inequalities])
    count, size = rows.shape
    echelon, scale, _ = to_flint(np.hstack([rows.T, np.eye(size, dtype=np.int8)])).rref()
    pivots, column = np.empty(size, dtype=np.intp), 0
    for i in range(size):
        while not echelon[i, column]:
            column += 1
        pivots[i] = column
    sign = 1 if scale > 0 else -1
    inverse = [sign * int(echelon[i, count + j]) for i in range(size) for j in range(size)]
    vectors = primitive(narrowed(np.array(inverse, dtype=object).reshape(size, size)))
    is_ray = (pivots >= len(equalities)) & (pivots < count)
    later = np.delete(inequalities, pivots[is_ray] - len(equalities), axis=0)
    return vectors[is_ray], vectors[pivots >= count], later


def _pack(marks: Array) -> Array:
    """Each row of Booleans as 64-bit words, the first in the lowest bit."""
    padded = np.zeros((len(marks), -(-marks.shape[1] // 64) * 64), dtype=bool)
    padded[:, : marks.shape[1]] = marks
    return np.packbits(padded, axis=1, bitorder="little").view("<u8")


def _unpack(words: Array) -> Array:
    return np.unpackbits(words.view(np.uint8), axis=1, bitorder="little").view(bool)


def _adjacent(tight: Array, inside: Array, outside: Array, rank: int) -> Iterator[Array]:
    """Blocks of the adjacent pairs of a ray inside and one outside, as arrays of two rows.

    A ray that meets only `rank - 1` inequalities is *simple*. These are independent, so it is
    adjacent to every ray that shares all but one of them, and it separates no other pair.
    """
    simple = np.bitwise_count(tight).sum(axis=1) == rank - 1
    holders = None
    for pairs in _sharing(tight, inside, outside, rank - 2):
        doubtful = ~(simple[pairs[0]] | simple[pairs[1]])
        if rank > 2 and doubtful.any():
            if holders is None:
                holders = _pack(_unpack(tight[~simple]).T)
            first, second = pairs[:, doubtful]
            doubtful[doubtful] = _holder_counts(tight[first] & tight[second], holders) > 2
            pairs = pairs[:, ~doubtful]
        yield pairs


def _sharing(tight: Array, first: Array, second: Array, least: int) -> Iterator[Array]:
    """Blocks of the pairs of rays that share at least `least` inequalities."""
    others = np.ascontiguousarray(tight[second].T)
    step = max(_BLOCK // len(second), 1)
    for start in range(0, len(first), step):
        block = first[start : start + step]
        shared = np.bitwise_count(tight[block, :1] & others[0])
        if len(others) > 3:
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
