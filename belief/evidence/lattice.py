"""Sums and products over supersets, on the intersections of some sets and no other events.

A commonality takes each of its values on an intersection of focal sets, and only those have a
weight other than 1. So these transforms do for a sparse mass what the tables do for a dense one.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.focal import FocalSets, word_count
from belief.masks import OBJECT_TABLE_LABELS, mask_array
from belief.progress import progress

LATTICE_STEPS = Limit("lattice_steps", 30_000_000, "steps")
SET_STEPS = 8  # holding one more intersection counts for this many steps


class Lattice:
    """A family that holds the frame, the sets `generators` and every intersection of its members.

    Number the generators. From a member down to a smaller one there is one path that always meets
    with the first generator that holds the smaller but not the present set. A sweep follows these.
    """

    def __init__(self, size: int, generators: Iterable[int]) -> None:
        full = (1 << size) - 1
        ordered = sorted(set(generators) - {full}, key=lambda mask: (-mask.bit_count(), mask))
        members = _closure(size, ordered)
        if members is None:
            members, ordered = list(range(full + 1)), [full ^ 1 << bit for bit in range(size)]
        self.size, self.masks = size, mask_array(members, size)
        self.places = {mask: place for place, mask in enumerate(members)}
        self.top = self.places[full]
        self._steps = []
        everyone = np.arange(len(members))
        alike = np.zeros_like(everyone)  # equal for members that the same generators hold so far
        for generator in progress(ordered, "intersections"):
            targets = self.index((self.masks & generator).tolist())
            sources = np.flatnonzero((targets != everyone) & (alike[targets] == alike))
            self._steps.append((targets[sources], sources))
            alike = np.unique(2 * alike + (targets == everyone), return_inverse=True)[1]

    def index(self, masks: list[int]) -> np.ndarray:
        """The positions of some members."""
        return np.fromiter(map(self.places.__getitem__, masks), np.intp, len(masks))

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
        spread[self.index(focal.masks.tolist())] = weights
        return ScaledArray(self.gather(spread, np.add), focal.denominator)

    def masses(self, commonalities: ScaledArray) -> FocalSets:
        """The masses, of any sign, with these commonalities."""
        masses = self.undo(commonalities.numerators.astype(object), np.subtract)
        weights = ScaledArray.over(masses, commonalities.denominator)
        return FocalSets.from_arrays(self.size, self.masks, weights)


def _closure(size: int, generators: list[int]) -> list[int] | None:
    """All intersections, or None once it is quicker to take every event."""
    members, remedy = {(1 << size) - 1, *generators}, "Use masses with fewer focal sets."
    each = (len(generators) + SET_STEPS) * (1 + word_count(size) // 16)
    dense = (size + SET_STEPS) << size if size <= OBJECT_TABLE_LABELS.value else None
    for generator in [*generators, None]:
        steps = len(members) * each
        if dense is not None and dense <= min(steps, LATTICE_STEPS.value):
            return None
        LATTICE_STEPS.check(steps, "Intersecting these focal sets, at the least,", remedy)
        if generator is not None:
            members.update([member & generator for member in members])
    return sorted(members)
