"""The double description method: the extreme rays of a cone, on integers.

Constraints are added one at a time. Each drops the rays that break it, and makes a new ray between
each of those and each adjacent ray that is strictly inside.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass

import numpy as np

from belief.budget import Limit
from belief.progress import progress
from credal.polyhedra.adjacency import adjacent_pairs, pack
from credal.polyhedra.forecast import least_rays
from credal.polyhedra.integers import (
    Array,
    approximate,
    cross,
    primitive,
    product,
)
from credal.polyhedra.linear import first_cone

ENUMERATION = Limit("enumeration", 2_000_000, "coordinates", "credal")
_SAMPLE = 48
_FORECAST_RAYS, _FORECAST_CELLS = 1000, 60_000  # fewer are made sooner than they are estimated
_FORECAST_LENGTH = 300  # longer ones pass the limit sooner than they are estimated
_LEEWAY = 4  # a job that the estimate let through is seldom stopped, since its work would be lost


@dataclass(frozen=True)
class Cone:
    """The sums of any multiples of `lines` and non-negative multiples of `rays`; none is spare."""

    rays: Array
    lines: Array


def extreme_rays(inequalities: Array, equalities: Array, job: str, remedy: str) -> Cone:
    """The cone of the z with `inequalities @ z >= 0` and `equalities @ z == 0`.

    `job` and `remedy` go into the progress bar and the refusal.
    """
    check_size(inequalities.shape[1], inequalities.shape[1], job, remedy)
    rays, lines, later = first_cone(inequalities, equalities)
    guard = _Guard(inequalities, equalities, job, remedy)
    return Cone(_cut(rays, ~np.eye(len(rays), dtype=bool), len(rays), later, guard), lines)


def cut_rays(rays: Array, known: Array, later: Array, job: str, remedy: str) -> Array:
    """From the rays of a cone without lines, `known @ z >= 0`, those left by `later @ z >= 0`."""
    guard = _Guard(np.vstack([known, later]), known[:0], job, remedy)
    return _cut(rays, product(rays, known.T) == 0, known.shape[1], later, guard)


def _cut(rays: Array, meets: Array, rank: int, later: Array, guard: _Guard) -> Array:
    """`meets` marks, for each ray, the inequalities so far that it meets with equality."""
    tight, used, job, remedy = pack(meets), meets.shape[1], guard.job, guard.remedy
    waiting, rough = list(range(len(later))), approximate(later)
    for _ in progress(range(len(later)), job):
        row = later[waiting.pop(_deepest_cut(rough[waiting[:_SAMPLE]], rays))]
        values = product(rays, row)
        inside, outside = (values > 0).nonzero()[0], (values < 0).nonzero()[0]
        if not len(outside):
            continue
        kept = (values >= 0).nonzero()[0]
        pairs, count = [np.zeros((2, 0), dtype=np.intp)], len(kept)
        for block in adjacent_pairs(tight, inside, outside, rank, job, remedy):
            count += block.shape[1]
            guard.check(count)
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
    return rays


def check_size(count: int, length: int, job: str, remedy: str) -> None:
    """Refuse to hold `count` vectors of a length if that is past the limit."""
    ENUMERATION.check(count * length, f"{job} (at least {count:,} at one step)", remedy)


def foresee(inequalities: Array, equalities: Array, job: str, remedy: str) -> bool:
    """Refuse a cone whose rays are estimated to be past the limit; False if no estimate is made."""
    length = inequalities.shape[1]
    if length > _FORECAST_LENGTH:
        return False
    least = least_rays(inequalities, equalities, min(ENUMERATION.value, sys.maxsize) / length)
    ENUMERATION.check(least * length, f"{job} ({least:,} or more, by an estimate)", remedy)
    return True


@dataclass
class _Guard:
    """Refuses early, by one estimate of the result, and else when a step holds far too many."""

    inequalities: Array
    equalities: Array
    job: str
    remedy: str
    estimated: bool = False

    def check(self, count: int) -> None:
        length = self.inequalities.shape[1]
        if not self.estimated or count * length > _LEEWAY * ENUMERATION.value:
            check_size(count, length, self.job, self.remedy)
        worthwhile = count > _FORECAST_RAYS and count * length > _FORECAST_CELLS
        if worthwhile and not self.estimated:
            self.estimated = foresee(self.inequalities, self.equalities, self.job, self.remedy)


@np.errstate(under="ignore")
def _deepest_cut(rows: Array, rays: Array) -> int:
    """The row that seems to drop the most rays. The order changes only the time taken."""
    if len(rays) < _SAMPLE // 2:
        return 0
    sample = approximate(rays[:: len(rays) // _SAMPLE + 1])
    return int((rows @ sample.T < -1e-12 * (abs(rows) @ abs(sample).T)).sum(axis=1).argmax())
