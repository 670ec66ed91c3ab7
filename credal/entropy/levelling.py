"""The most even distribution in the core of a 2-monotone capacity, exactly.

That one point maximises every symmetric concave function (Dutta and Ray 1989), entropy among them.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import compress

import numpy as np
from flint import fmpq

from belief.arithmetic.scaled import ScaledArray, concatenate
from belief.focal import FocalSets
from belief.masks import positions
from belief.mass import MassFunction
from belief.transforms import additive_table
from credal.forms.core import Core
from credal.forms.form import Form
from credal.forms.intervals import Intervals
from credal.polyhedra.integers import product, solve, to_flint
from credal.vertices import Vertices, integers

Split = Callable[[int, int], tuple[int, int]]


def most_even_point(form: Form) -> ScaledArray:
    if isinstance(form, Intervals):
        return _fill_to_one_level(*form.reachable)
    if not isinstance(form, Core):
        return _shortest_point(form)
    model = form.model
    if isinstance(model, MassFunction) and 100 * len(model) < 1 << form.size:
        weights, denominator = integers(model.focal.weights)
        split = partial(_split_by_cut, model.focal, weights.astype(object))
    else:
        table, denominator = integers(form.lower_table())
        split = partial(_split_by_table, ScaledArray(table).room(2 * form.size))
    return _decompose(form.size, split) / denominator


def _fill_to_one_level(lower: ScaledArray, upper: ScaledArray) -> ScaledArray:
    ends, whole = integers(concatenate([lower, upper]))
    lows, highs = np.split(ends.astype(object), 2)
    levels = np.sort(ends).astype(object)
    rising = np.cumsum(np.where(np.argsort(ends, kind="stable") < len(lows), 1, -1))
    totals = lows.sum() + np.append(0, np.cumsum(np.diff(levels) * rising[:-1]))
    last = int(np.searchsorted(totals, whole, side="right")) - 1
    count = max(int(rising[last]), 1)
    level = levels[last] * count + whole - totals[last]
    return ScaledArray(np.minimum(np.maximum(lows * count, level), highs * count), whole * count)


def _shortest_point(form: Form) -> ScaledArray:
    """Wolfe's search for the point of least Euclidean length, which needs no table of events."""
    point = form.minimizer(ScaledArray(np.zeros(form.size, dtype=np.int64)))
    corners, shares = [point], np.array([fmpq(1)])
    while (corner := form.minimizer(point)).dot(point) < point.dot(point):
        corners, shares = [*corners, corner], np.append(shares, fmpq(0))
        while True:
            # Move toward the shortest point of the corners' affine hull, until a share is 0.
            packed = Vertices.of(corners)
            rows, totals = packed.numerators, packed.denominators.astype(object)
            weights, _ = solve(to_flint(product(rows, rows.T)), totals)
            best = weights * totals * fmpq(1, weights @ totals)
            step = min((s / (s - b) for s, b in zip(shares, best, strict=True) if b < 0), default=1)
            shares = shares + step * (best - shares)
            corners, shares = list(compress(corners, shares)), shares[shares != 0]
            if step == 1:
                break
        point = ScaledArray(product(rows.T, weights).astype(object)).normalized().reduced()
    return point


def _decompose(size: int, split: Split) -> ScaledArray:
    """Share each group's total evenly, unless a part of it is owed more; then share each apart.

    `split(served, group)` gives the group's total once `served` has had its due, and the part
    of the group whose due is furthest above an even share (the empty set if none is above).
    """
    shares, groups = [fmpq(0)] * size, [(0, (1 << size) - 1)]
    while groups:
        served, group = groups.pop()
        total, owed = split(served, group)
        if owed:
            groups += [(served, owed), (served | owed, group ^ owed)]
        else:
            for place in positions(group):
                shares[place] = fmpq(total, group.bit_count())
    return ScaledArray.of(shares)


def _split_by_table(table: np.ndarray, served: int, group: int) -> tuple[int, int]:
    parts = additive_table(1 << np.array(positions(group)))
    due = table[parts | served] - table[served]
    excess = due * group.bit_count() - np.bitwise_count(parts).astype(due.dtype) * due[-1:]
    return int(due[-1]), int(parts[excess.argmax()])


def _split_by_cut(
    focal: FocalSets, weights: np.ndarray, served: int, group: int
) -> tuple[int, int]:
    import networkx

    masks = focal.masks
    here = ((masks & (served | group)) == masks) & ((masks & group) != 0)
    total = int(weights[here].sum())
    if group.bit_count() == 1:
        return total, 0
    network = networkx.DiGraph()
    network.add_node("masses")
    network.add_edges_from(((place, "even") for place in positions(group)), capacity=total)
    for mask, weight in zip(masks[here].tolist(), weights[here], strict=True):
        network.add_edge("masses", (mask,), capacity=weight * group.bit_count())
        network.add_edges_from(((mask,), place) for place in positions(mask & group))
    cut, (overfull, _) = networkx.minimum_cut(network, "masses", "even")
    owed = sum(1 << place for place in positions(group) if place in overfull)
    return total, owed if cut < total * group.bit_count() else 0
