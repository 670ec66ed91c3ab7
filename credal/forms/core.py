"""A credal set held as a mass function or a 2-monotone capacity, whose core it is."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np
import sympy

from belief.arithmetic.scaled import ScaledArray, concatenate
from belief.capacity import Capacity
from belief.focal import FocalSets
from belief.masks import cardinalities, mask_array, membership, positions
from belief.mass import MassFunction
from belief.progress import progress
from credal.assessments import Assessments, check_cells
from credal.forms.form import Form, Values, row_means
from credal.forms.greedy import GreedyOrders, positive_entries
from credal.vertices import Point, Vertices, integers

TABLE_LABELS = 16  # up to here, a table of all events beats many passes over many focal sets
FEW_FOCAL_SETS = 32


class Core(Form):
    two_monotone = True

    def __init__(self, model: MassFunction | Capacity) -> None:
        """For masses that leave the empty set none, or a capacity known to be 2-monotone."""
        super().__init__(model.frame, model.validity)
        self.model = model

    @property
    def numbers(self) -> Sequence[ScaledArray]:
        return [self.model.table if isinstance(self.model, Capacity) else self.model.focal.weights]

    def describe(self) -> str:
        return f"core of {self.model!r}"

    def layout(self) -> object:
        return Core, None if isinstance(self.model, Capacity) else self.model.focal.masks.tolist()

    def substituted(self, values: Values, validity: sympy.Basic) -> Form:
        numbers = self.numbers[0].subs(values)
        if isinstance(self.model, Capacity):
            return Core(Capacity.unchecked(self.frame, numbers, validity, two_monotone=True))
        focal = FocalSets.from_arrays(self.size, self.model.focal.masks, numbers)
        return Core(MassFunction.unchecked(self.frame, focal, validity))

    def lower_expectation(self, gamble: ScaledArray) -> sympy.Expr:
        if isinstance(self.model, MassFunction):
            return self.model.lower_expectation(gamble)
        return super().lower_expectation(gamble)

    def lower_probability(self, mask: int) -> sympy.Expr:
        if isinstance(self.model, Capacity):
            return self.model.table[mask]
        masks = self.model.focal.masks
        return self.model.focal.weights.total((masks & mask) == masks)

    def contour(self) -> list[sympy.Expr]:
        if isinstance(self.model, Capacity):
            return super().contour()
        return list(self.model.contour().values())

    def ranges(self) -> tuple[ScaledArray, ScaledArray]:
        if isinstance(self.model, Capacity):
            return super().ranges()
        focal, lower = self.model.focal, [sympy.S.Zero] * self.size
        for row in np.flatnonzero(cardinalities(focal.masks) == 1).tolist():
            lower[int(focal.masks[row]).bit_length() - 1] = focal.weights[row]
        return ScaledArray.of(lower), ScaledArray.of(self.contour())

    def lower_table(self) -> ScaledArray:
        return self.model.to_capacity().table

    def minimizer(self, gamble: ScaledArray) -> ScaledArray:
        return self._minimizers(gamble.take(np.newaxis)).take(0)

    def lower_expectations(self, gambles: ScaledArray) -> ScaledArray:
        return row_means(self._minimizers(gambles), gambles)

    def _minimizers(self, gambles: ScaledArray) -> ScaledArray:
        orders, rows = np.argsort(gambles.numerators, kind="stable"), np.arange(len(gambles))
        if isinstance(self.model, Capacity):
            after = self.frame.full - np.cumsum(1 << orders, axis=1)
            steps = self.model.table.take(after + (1 << orders)) - self.model.table.take(after)
            return steps.take((rows[:, None], np.argsort(orders)))
        focal = self.model.focal
        weights = focal.weights.room(len(focal))
        points = np.zeros(orders.shape, dtype=weights.dtype)
        for run, members in focal.memberships(orders.size):
            firsts = orders[rows, members[:, orders].argmax(axis=2)]
            cells = (firsts + rows * self.size).ravel()
            np.add.at(points.ravel(), cells, np.repeat(weights[run], len(rows)))
        return ScaledArray(points, focal.weights.denominator)

    def list_vertices(self) -> Vertices:
        return self._orders().vertices()

    def iterate_vertices(self) -> Iterator[Point]:
        return iter(self._orders())

    @cached_property
    def assessments(self) -> Assessments:
        focal = self.sparse
        if focal is None:
            return Assessments.of_set_function(self.model.to_capacity())
        masks = connected_unions(focal, partial(check_cells, labels=self.size))
        bounds = ScaledArray.of(map(self.lower_probability, masks))
        return Assessments.of_events(
            self.frame, mask_array(masks, self.size), bounds, self.validity
        )

    def dimension(self) -> int:
        """K less the number of blocks: the least events whose probability is precise."""
        if isinstance(self.model, Capacity):
            table = self.model.table
            precise = np.count_nonzero(~(table + table.take(np.s_[::-1]) - 1).nonzero())
            return self.size - (int(precise).bit_length() - 1)
        blocks: list[int] = []
        masks = self.model.focal.masks
        for mask in masks[cardinalities(masks) > 1].tolist():
            joined = [block for block in blocks if block & mask]
            blocks = [*(block for block in blocks if not block & mask), mask | sum(joined)]
        return sum(block.bit_count() - 1 for block in blocks)

    def contains(self, point: ScaledArray) -> bool:
        if self.sparse is not None:
            return _can_share_out(self.sparse, point)
        singles = FocalSets.from_arrays(self.size, 1 << np.arange(self.size), point)
        additive = MassFunction.unchecked(self.frame, singles).to_capacity()
        return bool((additive.table - self.lower_table()).numerators.min() >= 0)

    @property
    def sparse(self) -> FocalSets | None:
        """The focal sets, unless a table serves better."""
        if isinstance(self.model, Capacity):
            return None
        focal = self.model.focal
        dense = self.size <= TABLE_LABELS or 8 * len(focal) > 1 << self.size
        return None if dense and len(focal) > FEW_FOCAL_SETS else focal

    def _orders(self) -> GreedyOrders:
        focal = self.sparse
        if focal is None:
            table, denominator = integers(self.lower_table())
            bits, full = 1 << np.arange(self.size), self.frame.full
            floor = table[bits]

            def gains(mask: int) -> dict[int, int]:
                left = full ^ mask
                steps = table[left] - table[left & ~bits] - floor
                return positive_entries(np.maximum(steps, 0))

            return GreedyOrders(floor, denominator, gains)
        weights, denominator = integers(focal.weights)
        weights = ScaledArray(weights).room(len(weights))
        wide = cardinalities(focal.masks) > 1
        masks, members = focal.masks[wide], membership(focal.masks[wide], self.size)
        floor = np.zeros(self.size, dtype=weights.dtype)
        floor[[mask.bit_length() - 1 for mask in focal.masks[~wide].tolist()]] = weights[~wide]

        def shares(mask: int) -> dict[int, int]:
            left = (masks & mask) == 0
            return positive_entries(weights[wide][left] @ members[left]) if left.any() else {}

        return GreedyOrders(floor, denominator, shares)


def connected_unions(focal: FocalSets, check: Callable[[int], None]) -> list[int]:
    """The unions of overlapping focal sets. The belief of any other event is a sum of theirs."""
    wide = focal.masks[cardinalities(focal.masks) > 1]
    found, waiting = set(focal.masks.tolist()), wide.tolist()
    # Breadth first, which meets the limit soonest.
    for mask in progress(iter(waiting), "Unions of focal sets"):
        new = set((wide[(wide & mask) != 0] | mask).tolist()) - found
        found |= new
        waiting += new
        check(len(found))
    return sorted(found)


def _can_share_out(focal: FocalSets, point: ScaledArray) -> bool:
    """Whether each focal set's mass can flow to its labels so that they get `point`."""
    import networkx

    amounts, whole = integers(concatenate([focal.weights, point]))
    network = networkx.DiGraph()
    for mask, weight in zip(focal.masks.tolist(), amounts.tolist(), strict=False):
        network.add_edge("masses", (mask,), capacity=weight)
        network.add_edges_from(((mask,), place) for place in positions(mask))
    for place, share in enumerate(amounts[len(focal) :].tolist()):
        network.add_edge(place, "point", capacity=share)
    return networkx.maximum_flow_value(network, "masses", "point") == whole
