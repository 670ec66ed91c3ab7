"""Sums and products over supersets, on the intersections of some sets and no other events.

A commonality takes each of its values on an intersection of focal sets, and only those have a
weight other than 1. So these transforms do for a sparse mass what the tables do for a dense one.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import groupby

import numpy as np

from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.focal import FocalSets
from belief.masks import OBJECT_TABLE_LABELS, mask_array
from belief.progress import progress
from belief.words import word_count

LATTICE_STEPS = Limit("lattice_steps", 30_000_000, "steps")
SET_STEPS = 8  # holding one more intersection counts for this many steps


class Lattice:
    """A family that holds the frame, the sets `generators` and every intersection of its members.

    Number the generators. From a member down to a smaller one there is one path that always meets
    with the first generator that holds the smaller but not the present set. A sweep follows these.
    """

    def __init__(self, size: int, generators: Iterable[int]) -> None:
        full = (1 << size) - 1
        closed = _closure(size, set(generators) - {full})
        members, self._generators = closed or (
            range(full + 1),
            [full ^ 1 << bit for bit in range(size)],
        )
        self.size, self.masks, self.top = size, mask_array(members, size), len(members) - 1

    @cached_property
    def _steps(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each generator, the targets and the sources of its moves."""
        steps, everyone = [], np.arange(len(self.masks))
        alike = np.zeros_like(everyone)  # equal for members that the same generators hold so far
        for generator in progress(self._generators, "intersections"):
            targets = self.index(self.masks & generator)
            sources = np.flatnonzero((targets != everyone) & (alike[targets] == alike))
            steps.append((targets[sources], sources))
            alike = 2 * alike + (targets == everyone)
            alike = np.cumsum(np.bincount(alike) > 0)[alike]
        return steps

    @cached_property
    def places(self) -> dict[int, int]:
        """The position of each member."""
        return {mask: place for place, mask in enumerate(self.masks.tolist())}

    def index(self, masks: np.ndarray | list[int]) -> np.ndarray:
        """The positions of some members."""
        if len(self.masks) == 1 << self.size:
            return np.asarray(masks, dtype=np.int64)
        if self.masks.dtype == object:
            return np.fromiter(map(self.places.__getitem__, masks), np.intp, len(masks))
        return self.masks.searchsorted(np.asarray(masks, dtype=np.int64))

    def gather(self, values: np.ndarray, operation: np.ufunc) -> np.ndarray:
        """At each member, the sum or product of the values of the members that hold it."""
        result = values.copy()
        for targets, sources in progress(self._steps, "transform"):
            operation.at(result, targets, result[sources])
        return result

    def undo(self, values: np.ndarray, inverse: np.ufunc) -> np.ndarray:
        """The inverse of `gather`, by subtracting or dividing."""
        result = values.copy()
        for targets, sources in progress(self._steps[::-1], "transform"):
            inverse.at(result, targets, result[sources])
        return result

    def commonalities(self, focal: FocalSets) -> ScaledArray:
        """Each member's commonality, for masses whose focal sets are members."""
        weights = focal.weights.room(len(focal))
        spread = np.zeros(len(self.masks), weights.dtype)
        spread[self.index(focal.masks)] = weights
        return ScaledArray(self.gather(spread, np.add), focal.denominator)

    def masses(self, commonalities: ScaledArray) -> FocalSets:
        """The masses, of any sign, with these commonalities."""
        masses = self.undo(commonalities.numerators.astype(object), np.subtract)
        weights = ScaledArray.over(masses, commonalities.denominator)
        return FocalSets.from_arrays(self.size, self.masks, weights)


def _closure(size: int, generators: set[int]) -> tuple[list[int], list[int]] | None:
    """All intersections, and the generators that are not among those of larger ones.

    It is None once it is quicker to take every event.
    """
    members, remedy = {(1 << size) - 1}, "Use masses with fewer focal sets."
    dense = (size + SET_STEPS) << size if size <= OBJECT_TABLE_LABELS.value else None
    needed: list[int] = []
    for _, level in groupby(sorted(generators, key=lambda m: (-m.bit_count(), m)), int.bit_count):
        new = [mask for mask in level if mask not in members]
        needed += new
        members.update(new)
        each = (len(needed) + SET_STEPS) * (1 + word_count(size) // 16)
        for generator in [*new, None]:
            steps = len(members) * each
            if dense is not None and dense <= min(steps, LATTICE_STEPS.value):
                return None
            LATTICE_STEPS.check(steps, "Intersecting these focal sets, at the least,", remedy)
            if generator is not None:
                members.update([member & generator for member in members])
    return sorted(members), needed
