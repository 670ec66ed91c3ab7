"""The extreme members of classes of lower probabilities, which are polytopes of tables."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations
from numbers import Integral

import numpy as np

from belief.arithmetic.reading import read_whole
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.capacity import Capacity
from belief.frame import Frame, FrameLike, as_frame
from belief.masks import check_table, membership
from credal.credal_set import CredalSet
from credal.polyhedra import Polyhedron, generators

EXTREME_LABELS = Limit("extreme_labels", 5, "labels", "credal")
EXTREME_COHERENT_LABELS = Limit("extreme_coherent_labels", 4, "labels", "credal")
EXTREME_BELIEF_LABELS = Limit("extreme_belief_labels", 13, "labels", "credal")
EXTREME_INTERVAL_LABELS = Limit("extreme_interval_labels", 12, "labels", "credal")
REMEDY = "Their number grows faster than 2^labels. `find_counterexample` draws random members."


def extreme_capacities(frame: FrameLike | int, k: int | float | None = None) -> list[Capacity]:
    """The k-monotone capacities that are no mixture of others; without `k`, the coherent ones.

    `frame` may be a number of labels. `k=1` stands for all capacities, and `k=math.inf` for belief
    functions. Those with the smallest denominators come first. The cost is a vertex enumeration in
    2^K - 2 dimensions, so the limits are 4 labels for coherence and for k = 2, 5 for another k
    below K, and 13 for belief functions.

    >>> from credal import extreme_capacities
    >>> len(extreme_capacities(4)), len(extreme_capacities(4, k=2)), len(extreme_capacities(4, k=4))
    (402, 41, 15)
    """
    frame = read_frame(frame)
    size, job = len(frame), "Listing the extreme capacities"
    order = None if k is None else size if k == math.inf else read_whole(k, "k", 1)
    if size == 1 or (order is not None and order >= size):
        EXTREME_BELIEF_LABELS.check(size, job, "Each is `belief.unanimity` of an event.")
        check_table(size)
        events = np.arange(frame.full + 1)
        tables = [ScaledArray((events & event == event).astype(np.int64)) for event in events[1:]]
        return [Capacity.unchecked(frame, table, two_monotone=True) for table in tables]
    limit = EXTREME_COHERENT_LABELS if order in (None, 2) else EXTREME_LABELS
    limit.check(size, job, REMEDY)
    inner = range(1, frame.full)
    rows = _coherence_rows(size, inner) if order is None else _monotonicity_rows(size, order)
    return [
        Capacity.unchecked(frame, ScaledArray.over([0, *values, denominator], denominator))
        for denominator, values in _vertices(rows)
    ]


def extreme_intervals(frame: FrameLike | int) -> list[CredalSet]:
    """The coherent probability intervals whose bounds are no mixture of those of others.

    `frame` may be a number of labels, up to 12. The cost is a vertex enumeration in 2K dimensions.

    >>> from credal import extreme_intervals
    >>> [len(extreme_intervals(size)) for size in (2, 3, 4)]
    [3, 8, 20]
    """
    frame = read_frame(frame)
    EXTREME_INTERVAL_LABELS.check(len(frame), "Listing the extreme intervals")
    if len(frame) == 1:
        return [CredalSet.from_intervals(frame)]
    singles = [1 << place for place in range(len(frame))]
    events = sorted({*singles, *(frame.full ^ single for single in singles)})
    found = []
    for denominator, values in _vertices(_coherence_rows(len(frame), events)):
        lower = dict(zip(events, ScaledArray.over(values, denominator).values(), strict=True))
        upper = [1 - lower[frame.full ^ single] for single in singles]
        found.append(CredalSet.from_intervals(frame, [lower[s] for s in singles], upper))
    return found


def read_frame(frame: FrameLike | int) -> Frame:
    """A frame, or the labels 0, 1, ... if a number is given."""
    if isinstance(frame, Integral):
        size = read_whole(frame, "The number of labels", 1)
        check_table(size)
        return as_frame(range(size))
    return as_frame(frame)  # type: ignore[arg-type]


def _vertices(rows: np.ndarray) -> list[tuple[int, list[int]]]:
    """The vertices x ≥ 0 of `rows @ (x, 1) ≥ 0`, each as its denominator and numerators."""
    rows = np.unique(rows, axis=0)
    found = generators(Polyhedron(rows[:, :-1], (-rows[:, -1]).tolist()))
    return sorted(zip(found.denominators.tolist(), found.numerators.tolist(), strict=True))


def _monotonicity_rows(size: int, order: int) -> np.ndarray:
    """Every difference of a table in up to `order` labels, without the empty set's column."""
    cube = np.eye(1 << size, dtype=np.int64).reshape((2,) * size + (-1,))
    rows = []
    # With no negative value, the second differences imply the first.
    for count in range(min(order, 2), order + 1):
        for axes in combinations(range(size), count):
            difference = cube
            for axis in axes:
                difference = np.diff(difference, axis=axis)
            rows.append(difference.reshape(-1, 1 << size))
    return np.vstack(rows)[:, 1:]


def _coherence_rows(size: int, events: Sequence[int]) -> np.ndarray:
    """The conditions for non-negative values on `events`, single labels among them, to cohere.

    If A's indicator is c plus a positive combination of indicators, A's value must be at least c
    plus that combination of values. The extreme combinations suffice, and those that give 0 are
    the conditions for avoiding sure loss.
    """
    indicators = membership(np.array(events), size).astype(np.int64)
    columns = np.column_stack([indicators.T, np.ones(size, np.int64)])
    rows = []
    for place, target in enumerate(indicators):
        ways = generators(Polyhedron(columns, target.tolist(), equal=True, free=[len(events)]))
        gaps = -ways.numerators.astype(np.int64)
        gaps[:, place] += ways.denominators.astype(np.int64)
        rows += [gaps, -ways.rays.astype(np.int64)]
    return np.vstack(rows)
