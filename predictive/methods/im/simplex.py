"""Proved bounds on the chance of an extreme outcome over the whole simplex.

That chance is a Bernstein polynomial of degree n + 1 in θ. On any sub-simplex, or *cell*, it lies
below its largest coefficient there and equals its corner coefficients at the corners. It is
symmetric, so one cell suffices to start with: θ_1 >= ... >= θ_K. Cells that could still hold a
higher value are halved along their longest edge until none is left.
"""

from __future__ import annotations

from itertools import combinations

import numpy as np

from belief.budget import Limit
from predictive.counts import number_of_vectors
from predictive.methods.im.occupancy import ROUNDOFF, Floats, Integers

_BATCH_ENTRIES = 2**18

SUBDIVISION_STEPS = Limit("im_subdivision", 6 * 10**9, "steps of subdivision", "predictive")
SUBDIVISION_ENTRIES = Limit("im_simplex_entries", 10**8, "table entries", "predictive")
_REMEDY = "Leave out certify, or use fewer categories."


def subdivision_steps(n: int, size: int, events: int) -> int:
    """The usual work of a search for so many events. It refuses a search past the limits."""
    job = f"Certifying the prediction IM for {n:,} observations in {size:,} categories"
    coefficients = number_of_vectors(n + 1, size)
    SUBDIVISION_ENTRIES.check(coefficients * size**2, job, _REMEDY)
    steps = events * size * 2 ** (size // 2 + 1) * coefficients * _steps_for_each(n)
    SUBDIVISION_STEPS.check(steps, job, _REMEDY)
    return steps


def _steps_for_each(n: int) -> int:
    """The work of a cut, for each coefficient."""
    return 1 + n // 100


class SimplexSearch:
    """Subdivision for samples of size `n` in `size` categories, three or more."""

    @np.errstate(under="ignore")
    def __init__(self, n: int, size: int) -> None:
        self._degree, self._size = n + 1, size
        self._edges = np.array(list(combinations(range(size), 2)))
        counts = _count_vectors(self._degree, size)
        # Coefficients are stored so that the edge from corner 0 to corner 1 is ready to be cut.
        self._counts = counts[_order_for_cut(counts)]
        self._corners = np.flatnonzero(self._counts.max(axis=1) == self._degree)
        on_edge = self._counts[:, 0] + self._counts[:, 1]
        self._starts = np.searchsorted(on_edge, np.arange(self._degree + 2)).tolist()
        self._orders: dict[tuple[int, int], tuple[list[int], np.ndarray]] = {}
        self._steps = 0
        self._halving = _de_casteljau(self._degree, 2)

    @np.errstate(under="ignore")
    def enclose(self, caps: Integers, attained: float, tolerance: float) -> tuple[float, float]:
        """Bounds on the supremum, at most `tolerance` apart, given a value that it reaches."""
        lower = upper = attained
        batch = max(_BATCH_ENTRIES // len(self._counts), 1)
        # Coefficients (a column a cell), corners (cell, corner, category), cuts so far.
        stack = [(*self._sorted_cell(caps), self._size)]
        while stack:
            cells, corners, cuts = stack.pop()
            # A cut takes means: its weights are rounded 3 times a degree, and its sums once.
            error = 5 * cuts * (self._degree + 1) * ROUNDOFF
            lower = max(lower, cells[self._corners].max() - error)
            bounds = cells.max(axis=0) + error
            settled = bounds <= lower + tolerance
            upper = max(upper, bounds[settled].max(initial=0))
            unsettled = np.flatnonzero(~settled)
            if len(unsettled) > batch:
                later = unsettled[batch:]
                stack.append((cells[:, later], corners[later], cuts))
            if len(unsettled):
                stack.append((*self._halve(cells, corners, unsettled[:batch]), cuts + 1))
        return float(lower), float(upper)

    def _sorted_cell(self, caps: Integers) -> tuple[Floats, Floats]:
        """The cell of falling θ, whose corners are uniform on the first 1, 2, ... categories."""
        counts = self._counts
        second, largest = np.sort(counts, axis=1)[:, -2:].T
        extreme = np.zeros(len(counts))
        for own in counts.T:
            extreme += own * (np.where(own == largest, second, largest) > caps[own - 1])
        cell, corners = extreme[:, None] / self._degree, np.eye(self._size)
        latest = 0
        for category in range(1, self._size):
            # The corners not yet moved keep their places, after those that have been.
            places, order = self._turn(latest, category)
            cell = self._cut(cell[order], _de_casteljau(self._degree, category + 1))
            corners = corners[places]
            corners[1] = (category * corners[0] + corners[1]) / (category + 1)
            latest = 1
        return cell, corners[None]

    def _halve(self, cells: Floats, corners: Floats, chosen: Integers) -> tuple[Floats, Floats]:
        """Both halves of each chosen cell."""
        self._steps += len(chosen) * (
            len(cells) * _steps_for_each(self._degree - 1) + self._size**3
        )
        SUBDIVISION_STEPS.check(self._steps, "Certifying this prediction IM", _REMEDY)
        # Square roots measure an edge by how far apart the laws of the counts are at its ends.
        ends = np.sqrt(corners[chosen])[:, self._edges]
        longest = np.square(ends[:, :, 0] - ends[:, :, 1]).sum(axis=2).argmax(axis=1)
        turned_cells, turned_corners = [], []
        for edge in np.unique(longest):
            group = chosen[longest == edge]
            members = cells.take(group, axis=1)
            one, other = self._edges[edge].tolist()
            for places, order in (self._turn(one, other), self._turn(other, one)):
                turned_cells.append(members.take(order, axis=0))
                turned_corners.append(corners[group][:, places])
        halves = np.concatenate(turned_corners)
        halves[:, 1] = (halves[:, 0] + halves[:, 1]) / 2
        return self._cut(np.hstack(turned_cells), self._halving), halves

    def _turn(self, kept: int, moved: int) -> tuple[list[int], np.ndarray]:
        """The orders of corners and of coefficients that put these two corners first."""
        if (kept, moved) not in self._orders:
            places = [kept, moved, *(k for k in range(self._size) if k not in (kept, moved))]
            order = _order_for_cut(self._counts[:, places]).astype(np.int32)
            self._orders[kept, moved] = places, order
        return self._orders[kept, moved]

    def _cut(self, cells: Floats, weights: Floats) -> Floats:
        """The coefficients after corner 1 moves towards corner 0."""
        cells, cut = np.ascontiguousarray(cells), np.empty(cells.shape)
        for length in range(1, self._degree + 2):
            lines = slice(self._starts[length - 1], self._starts[length])
            before, after = cells[lines].reshape(length, -1), cut[lines].reshape(length, -1)
            np.matmul(weights[:length, :length], before, out=after)
        return cut


def _count_vectors(total: int, size: int) -> np.ndarray:
    """Every vector of `size` counts with this total, one a row."""
    vectors: np.ndarray = np.array([[total]], dtype=np.int16 if total < 2**15 else np.int64)
    for _ in range(size - 1):
        choices = vectors[:, -1].astype(np.int64) + 1
        taken = np.arange(choices.sum()) - (choices.cumsum() - choices).repeat(choices)
        vectors = vectors.repeat(choices, axis=0)
        vectors[:, -1] -= taken
        vectors = np.column_stack([vectors, taken.astype(vectors.dtype)])
    return vectors


def _order_for_cut(counts: np.ndarray) -> Integers:
    """Sort by the total of the first two counts, then by the second, then by the others."""
    return np.lexsort([*counts.T[2:], counts[:, 1], counts[:, 0] + counts[:, 1]])


def _de_casteljau(degree: int, parts: int) -> Floats:
    """The matrix that takes Bernstein coefficients on [0, 1] to those on [0, 1/parts]."""
    weights = np.zeros((degree + 1, degree + 1))
    weights[0, 0] = 1
    for row in range(degree):
        weights[row + 1] = weights[row] * ((parts - 1) / parts)
        weights[row + 1, 1:] += weights[row, :-1] * (1 / parts)
    return weights
