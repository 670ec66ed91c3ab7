"""The nearest 2-monotone capacity below a lower probability."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.capacity import Capacity
from credal.approximation.quadratic import QuadraticProgram
from credal.approximation.tables import REMEDY, lower_table, read_subject
from credal.credal_set import Subject
from credal.polyhedra import LinearProgram, Optimal, Polyhedron
from credal.polyhedra.integers import Array, product

TWO_MONOTONE_LABELS = Limit("two_monotone_approximation_labels", 10, "labels", "credal")


def outer_2_monotone(model: Subject) -> Capacity:
    """The 2-monotone capacity Q nearest to a lower probability P among those that lie below it.

    Its core holds the model's credal set. It has the least `Σ_A (P(A) - Q(A))`, and of those that
    do, the least `Σ_A (P(A) - Q(A))²`. That solution is unique, and is returned exactly. It costs a
    linear and a quadratic program in 2^K variables. No symbols are accepted.

    >>> from credal import CredalSet, outer_2_monotone
    >>> two = CredalSet.from_vertices(list("abcd"), [[0.5, 0.5, 0, 0], [0.25, 0.25, 0.25, 0.25]])
    >>> two.lower_probability({"a", "c"}), outer_2_monotone(two)[{"a", "c"}]
    (1/2, 3/8)
    """
    model = read_subject(model)
    frame = model.frame
    TWO_MONOTONE_LABELS.check(len(frame), "An approximation by a 2-monotone capacity", REMEDY)
    table, denominator = lower_table(model)
    table, size = table.astype(object), len(table)
    squares = _squares(len(frame))
    if not (product(squares, table) < 0).any():
        return Capacity.unchecked(frame, ScaledArray.over(table, denominator), two_monotone=True)
    # Q is 0 on the empty set since P is, and raising it on the frame breaks no inequality.
    rows = np.vstack([-np.eye(size, dtype=np.int8), squares])
    bounds = np.concatenate([-table, np.zeros(len(squares), dtype=object)])
    best = LinearProgram(Polyhedron(rows, bounds)).minimize([-1] * size)
    assert isinstance(best, Optimal)  # the vacuous capacity is feasible, and P bounds every Q
    free = best.scaled_reduced_costs[0] == 0
    rows, values = rows[:, free], np.zeros(size, dtype=object)
    values[free], scale = QuadraticProgram(
        np.eye(free.sum(), dtype=np.int64),
        table[free],
        rows,
        bounds,
        best.scaled_multipliers[0] != 0,
        lambda point, scale: product(rows, point) - scale * bounds,
    ).minimizer((best.scaled_point[0][free], best.scaled_point[1]))
    nearest = ScaledArray(values, scale * denominator).reduced()
    return Capacity.unchecked(frame, nearest, two_monotone=True)


def _squares(labels: int) -> Array:
    """The rows of `Q(A + i + j) - Q(A + i) - Q(A + j) + Q(A) >= 0`."""
    events = np.eye(1 << labels, dtype=np.int8)
    rows = [events[:0]]
    for i, j in combinations([1 << label for label in range(labels)], 2):
        base = np.flatnonzero(np.arange(len(events)) & (i | j) == 0)
        rows.append(events[base | i | j] - events[base | i] - events[base | j] + events[base])
    return np.vstack(rows)
