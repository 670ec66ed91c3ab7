"""Classes of capacities by name: a test of membership, extreme members and random ones."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

import belief
from belief.arithmetic.scaled import ScaledArray, aligned
from belief.capacity import Capacity
from belief.errors import InputError, brief
from belief.frame import Frame
from belief.transforms import additive_table
from credal.coherence import check_avoids_sure_loss, check_coherent
from credal.research.extremes import extreme_capacities

QUICKLY_LISTED_LABELS = 4
LARGEST_GRID = 60


@dataclass(frozen=True)
class CapacityClass:
    """`extremes` gives none where listing them is slow, or the class is not a polytope."""

    name: str
    contains: Callable[[Capacity], object]
    draw: Callable[[Frame, np.random.Generator], Capacity]
    extremes: Callable[[Frame], list[Capacity]]


def read_class(name: object) -> CapacityClass:
    """The class that a user names."""
    if isinstance(name, str) and name in _NAMED:
        return _NAMED[name]
    if isinstance(name, str) and (found := re.fullmatch(r"([1-9]\d{0,3})-monotone", name)):
        return _k_monotone(name, int(found[1]))
    known = ", ".join(map(repr, _NAMED))
    raise InputError(f"There is no class {brief(name)}. Use {known}, or one like '3-monotone'.")


def _k_monotone(name: str, k: int) -> CapacityClass:
    contains = partial(belief.check_k_monotone, k=k)
    draw = _any_capacity if k == 1 else partial(_near_boundary, contains=contains)
    return CapacityClass(name, contains, draw, partial(_listed, k=k))


def _listed(frame: Frame, k: float | None) -> list[Capacity]:
    return extreme_capacities(frame, k) if len(frame) <= QUICKLY_LISTED_LABELS else []


def _point_masses(frame: Frame) -> list[Capacity]:
    return [belief.unanimity(frame, [label]).to_capacity() for label in frame]


def _grid(parts: int, generator: np.random.Generator) -> int:
    """A small denominator with room for `parts` positive weights."""
    return parts + int(generator.integers(LARGEST_GRID))


def _any_capacity(frame: Frame, generator: np.random.Generator) -> Capacity:
    return belief.random_capacity(frame, denominator=_grid(frame.full, generator), rng=generator)


def _envelope(frame: Frame, generator: np.random.Generator, most: int = 5) -> Capacity:
    """The lower envelope of up to `most` distributions on a grid, which may have zeros."""
    total = _grid(2, generator)
    chances = generator.dirichlet(np.ones(len(frame)), generator.integers(min(2, most), most + 1))
    tables = [additive_table(point) for point in generator.multinomial(total, chances)]
    return Capacity.unchecked(frame, ScaledArray(np.min(tables, axis=0), total))


def _dominated(frame: Frame, generator: np.random.Generator) -> Capacity:
    """The least of any capacity and a distribution, which is then in the core."""
    first, second = aligned(
        [_any_capacity(frame, generator).table, _envelope(frame, generator, 1).table]
    )
    least = np.minimum(first.numerators, second.numerators)
    return Capacity.unchecked(frame, ScaledArray(least, first.denominator))


def _belief_function(frame: Frame, generator: np.random.Generator) -> Capacity:
    count = int(generator.integers(1, frame.full + 1))
    mass = belief.random_mass(frame, count, denominator=_grid(count, generator), rng=generator)
    return mass.to_capacity()


def _necessity(frame: Frame, generator: np.random.Generator) -> Capacity:
    total = _grid(len(frame), generator)
    return belief.random_consonant(frame, denominator=total, rng=generator).to_capacity()


def _possibility(frame: Frame, generator: np.random.Generator) -> Capacity:
    return _conjugate(_necessity(frame, generator))


def _zero_one_possibilities(frame: Frame) -> list[Capacity]:
    return list(map(_conjugate, _unanimities(frame)))


def _conjugate(capacity: Capacity) -> Capacity:
    return Capacity.unchecked(capacity.frame, belief.conjugate(capacity).table)


def _near_boundary(
    frame: Frame, generator: np.random.Generator, contains: Callable[[Capacity], object]
) -> Capacity:
    """A 2-monotone or coherent capacity, moved toward a belief function until it is a member."""
    if generator.integers(2):
        member = belief.random_2_monotone(frame, rng=generator)
    else:
        member = _envelope(frame, generator)
    # No mass is zero here, so the class holds all that is near enough.
    inside = belief.random_mass(frame, denominator=_grid(frame.full, generator), rng=generator)
    target = inside.to_capacity().table
    while not contains(member):
        member = Capacity.unchecked(frame, ((member.table + target) / 2).reduced())
    return member


def _is_precise(capacity: Capacity) -> bool:
    return bool(belief.check_additive(capacity))


def _dominated_zero_one(frame: Frame) -> list[Capacity]:
    return [capacity for capacity in _listed(frame, 1) if check_avoids_sure_loss(capacity)]


_unanimities = partial(_listed, k=math.inf)
_NAMED = {
    named.name: named
    for named in (
        _k_monotone("capacity", 1),
        CapacityClass("avoids sure loss", check_avoids_sure_loss, _dominated, _dominated_zero_one),
        CapacityClass("coherent", check_coherent, _envelope, partial(_listed, k=None)),
        CapacityClass(
            "belief function", belief.check_belief_function, _belief_function, _unanimities
        ),
        CapacityClass("necessity measure", belief.check_necessity, _necessity, _unanimities),
        CapacityClass(
            "possibility measure", belief.check_possibility, _possibility, _zero_one_possibilities
        ),
        CapacityClass("precise", _is_precise, partial(_envelope, most=1), _point_masses),
    )
}
