"""The facets of the core of a 2-monotone capacity, with no linear program.

Two labels are *linked* within an event if the capacity on it does not split into a sum of parts
that keep them apart. The linked *blocks* of the frame have precise probabilities. An event in a
block gives a facet if it is linked within itself, and the rest of the block stays linked once the
event has had its due.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import combinations

import numpy as np

from belief.arithmetic.scaled import ScaledArray
from belief.masks import cardinalities, mask_array
from credal.assessments import check_cells
from credal.forms.core import Core, connected_unions
from credal.vertices import SIFTED_POINTS, integers

Grow = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From some events and a part of each, those parts with labels that are linked to them."""


def blocks_and_facets(form: Core) -> tuple[list[int], list[int]]:
    """The masks of the blocks, and of the events whose lower probabilities give the facets."""
    singles = mask_array([1 << place for place in range(form.size)], form.size)
    if (focal := form.sparse) is not None:
        events = mask_array(
            sorted({*connected_unions(focal, _check), *singles.tolist()}), form.size
        )
        outer: Grow = partial(_grow_by_sets, focal.masks[cardinalities(focal.masks) > 1].tolist())
    else:
        check_cells(1 << form.size, form.size)
        table = ScaledArray(integers(form.lower_table())[0]).room(4)
        inner, outer = (partial(_grow_by_table, _links(t)) for t in (table, table[::-1]))
        events = np.arange(1, len(table))
        events = events[_are_linked(events, inner)]
    blocks, homes, left = [], np.zeros_like(events), form.frame.full
    while left:
        whole, first = mask_array([left, left & -left], form.size)[:, None]
        blocks.append(int(_reach(whole, first, outer)[0]))
        homes[(events & blocks[-1]) != 0] = blocks[-1]
        left ^= blocks[-1]
    rests = homes ^ events
    facets = events[(rests != 0) & _are_linked(rests, outer)]
    _check(len(facets))
    return blocks, facets.tolist()


def _check(count: int) -> None:
    job = "Finding the facets (with at least this many candidates)"
    SIFTED_POINTS.check(count, job, "Bounds need no facets.")


def _are_linked(events: np.ndarray, grow: Grow) -> np.ndarray:
    return _reach(events, events & -events, grow) == events


def _reach(events: np.ndarray, start: np.ndarray, grow: Grow) -> np.ndarray:
    reached, growing = start.copy(), np.arange(len(events))
    while len(growing):
        before = reached[growing]
        after = reached[growing] = grow(events[growing], before)
        growing = growing[(after != before) & (after != events[growing])]
    return reached


def _grow_by_sets(focal: list[int], events: np.ndarray, parts: np.ndarray) -> np.ndarray:
    for mask in focal:
        parts = np.where((parts & mask) != 0, parts | events & mask, parts)
    return parts


def _grow_by_table(links: np.ndarray, events: np.ndarray, parts: np.ndarray) -> np.ndarray:
    for place, linked in enumerate(links):
        parts = parts | linked[events] * (parts >> place & 1)
    return parts


def _links(table: np.ndarray) -> np.ndarray:
    """For each label and event, the labels with which it has a second difference in the event."""
    size = len(table).bit_length() - 1
    cube = table.reshape((2,) * size)
    links = np.zeros((size, *cube.shape), dtype=np.int32)
    for i, j in combinations(range(size), 2):
        axes = size - 1 - i, size - 1 - j
        bends = np.diff(np.diff(cube, axis=axes[0]), axis=axes[1]) != 0
        both = tuple(np.s_[1:] if axis in axes else np.s_[:] for axis in range(size))
        links[i][both] |= bends * np.int32(1 << j)
        links[j][both] |= bends * np.int32(1 << i)
    for place in range(size):
        halves = links.reshape(-1, 2, 1 << place)
        halves[:, 1] |= halves[:, 0]
    return links.reshape(size, -1)
