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
from credal.polyhedra.integers import Array, cross, primitive, product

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
    size = inequalities.shape[1]
    lines = np.eye(size, dtype=np.int64)
    for row in equalities:
        lines, _ = _split_lines(lines, row)
    rays = np.zeros((0, size), dtype=np.int64)
    later = []
    for row in inequalities:
        lines, ray = _split_lines(lines, row)
        if ray is None:
            later.append(row)
        else:
            rays = np.vstack([_eliminate(rays, ray, row), ray])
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


def _split_lines(lines: Array, row: Array) -> tuple[Array, Array | None]:
    """The lines on which `row` is 0, and a direction in which it grows, if there is one."""
    if not len(lines):
        return lines, None
    values = product(lines, row)
    crossing = values.nonzero()[0]
    if not len(crossing):
        return lines, None
    chosen = crossing[0]
    ray = lines[chosen] if values[chosen] > 0 else -lines[chosen]
    return _eliminate(np.delete(lines, chosen, axis=0), ray, row), ray


def _eliminate(vectors: Array, ray: Array, row: Array) -> Array:
    """The vectors, moved along `ray` until `row` is 0 on them."""
    return primitive(cross(product(ray[None], row), vectors, product(vectors, row)[:, None], ray))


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
