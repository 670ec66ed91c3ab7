"""A credal set in two stages: choose a part by imprecise weights, then an outcome from that part.

Mixtures, convex hulls, images and marginal extensions are all of this kind.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import add

import numpy as np
import sympy

from belief.arithmetic.scaled import ScaledArray
from belief.frame import Frame
from belief.masks import check_table, mask_of, membership, positions
from belief.progress import progress
from credal.forms.core import Core
from credal.forms.form import Form, Values
from credal.forms.probing import FEW_LABELS
from credal.forms.product import choices_of_vertices
from credal.polyhedra.linear import homogeneous_points
from credal.polyhedra.sums import extreme_pairs
from credal.vertices import (
    ROWS_AT_ONCE,
    Point,
    Vertices,
    check_sifting,
    check_vertex_count,
    stacked,
)

TABLE_LABELS = 12


class Compound(Form):
    def __init__(
        self,
        frame: Frame,
        weights: Form,
        parts: Sequence[Form],
        targets: Sequence[Sequence[int] | np.ndarray],
        validity: sympy.Basic,
    ) -> None:
        """Label j of `weights` chooses `parts[j]`, whose label i is our label `targets[j][i]`."""
        super().__init__(frame, validity)
        self.weights, self.parts = weights, tuple(parts)
        self.targets = [np.array(target, dtype=np.intp) for target in targets]
        precise = weights.size == 1 or weights.is_precise
        self.two_monotone = precise and all(part.two_monotone for part in parts)
        reached = np.zeros(self.size, dtype=bool)
        for j in positions(weights.possible):
            reached[self.targets[j][positions(parts[j].possible)]] = True
        self.possible = mask_of(reached)
        whole = all(len(set(target.tolist())) == self.size for target in self.targets)
        self.is_plain = whole and weights.is_plain and all(part.is_plain for part in parts)

    @property
    def numbers(self) -> Sequence[ScaledArray]:
        return [array for form in (self.weights, *self.parts) for array in form.numbers]

    def describe(self) -> str:
        parts = " | ".join(
            [part.describe() for part in self.parts[:3]] + ["…"][: len(self.parts) > 3]
        )
        chosen = f", weighted by {self.weights.describe()}" * (len(self.parts) > 1)
        return f"on {self.frame.describe(self.frame.full)}, from [{parts}]{chosen}"

    def layout(self) -> object:
        layouts = [form.layout() for form in (self.weights, *self.parts)]
        return Compound, layouts, [target.tolist() for target in self.targets]

    def substituted(self, values: Values, validity: sympy.Basic) -> Form:
        weights, *parts = (f.substituted(values, validity) for f in (self.weights, *self.parts))
        return Compound(self.frame, weights, parts, self.targets, validity)

    def lower_expectation(self, gamble: ScaledArray) -> sympy.Expr:
        pairs = zip(self.parts, self.targets, strict=True)
        means = [part.lower_expectation(gamble.take(target)) for part, target in pairs]
        return self.weights.lower_expectation(ScaledArray.of(means))

    def lower_expectations(self, gambles: ScaledArray) -> ScaledArray:
        pairs = zip(self.parts, self.targets, strict=True)
        means = [part.lower_expectations(gambles.take(np.s_[:, target])) for part, target in pairs]
        return self.weights.lower_expectations(stacked(means).rearranged(np.transpose))

    def lower_table(self) -> ScaledArray:
        if not self.is_rational:
            return super().lower_table()
        check_table(self.size, objects=True)
        values = []
        for start in progress(range(0, 1 << self.size, ROWS_AT_ONCE), "Lower probabilities"):
            masks = np.arange(start, min(start + ROWS_AT_ONCE, 1 << self.size))
            events = ScaledArray(membership(masks, self.size).astype(np.int64))
            values += self.lower_expectations(events).values()
        return ScaledArray.of(values)

    def minimizer(self, gamble: ScaledArray) -> ScaledArray:
        points = [
            self._moved(j, part.minimizer(gamble.take(self.targets[j])))
            for j, part in enumerate(self.parts)
        ]
        shares = self.weights.minimizer(ScaledArray.of(point.dot(gamble) for point in points))
        return reduce(add, (points[j] * shares[j] for j in np.flatnonzero(shares.nonzero())))

    def list_vertices(self) -> Vertices:
        if self.two_monotone and self.size <= TABLE_LABELS:
            return Core(self.to_capacity()).vertices
        if self._one_to_one:
            return self._sums()
        is_mixture = all(sorted(t.tolist()) == list(range(self.size)) for t in self.targets)
        if is_mixture and self.weights.is_precise and self.size <= FEW_LABELS:
            return self._extreme_sums()
        return self.mapped_vertices(self._sums)

    def iterate_vertices(self) -> Iterator[Point]:
        return self._each_sum() if self._one_to_one else super().iterate_vertices()

    @property
    def _one_to_one(self) -> bool:
        """If so, the weighted sums of vertices are extreme and distinct."""
        return bool(np.bincount(np.concatenate(self.targets)).max() == 1)

    def _each_sum(self) -> Iterator[Point]:
        for shares in self.weights.iterate_vertices():
            chosen = [j for j, share in enumerate(shares) if share]
            for choice in choices_of_vertices([self.parts[j] for j in chosen]):
                point = np.full(self.size, sympy.S.Zero, dtype=object)
                for j, vertex in zip(chosen, choice, strict=True):
                    point[self.targets[j]] = [shares[j] * p for p in vertex]
                yield tuple(point)

    def _sums(self) -> Vertices:
        tables, count, sifted = [], 0, not self._one_to_one
        for used in self.weights.vertices.numerators:
            count += math.prod(len(self.parts[j].vertices) for j in np.flatnonzero(used).tolist())
            check_vertex_count(count, self.size)
            if sifted:
                check_sifting(count)
        for shares in self.weights.vertices:
            sums = ScaledArray(np.zeros((1, self.size), dtype=np.int64))
            for j in [j for j, share in enumerate(shares) if share]:
                terms = self._moved(j, self.parts[j].vertices.packed()) * shares[j]
                sums = sums.take(np.s_[:, None]) + terms
                sums = ScaledArray(sums.numerators.reshape(-1, self.size), sums.denominator)
            tables.append(sums)
        return Vertices.of(tables)

    def _extreme_sums(self) -> Vertices:
        """The vertices of a mixture with precise weights, adding one part at a time."""
        shares = self.weights.vertices[0]
        tables = (
            self._moved(j, self.parts[j].vertices.packed()) * share
            for j, share in enumerate(shares)
            if share
        )
        return Vertices.of([reduce(_extreme_sum, tables)])

    def relaxed(self, mask: int) -> Form:
        """Parts that make the event likely stay whole, and the weights must avoid them all."""
        inside = self.frame.indicator(mask).nonzero()
        events = [mask_of(inside[target]) for target in self.targets]
        parts = list(self.parts)
        likely = sum(1 << j for j, part in enumerate(parts) if part.lower_probability(events[j]))
        weights = self.weights.relaxed(likely & self.weights.possible)
        for j in positions(self.weights.frame.full ^ likely):
            if weights.upper_probability(1 << j) == 1:
                parts[j] = parts[j].relaxed(events[j] & parts[j].possible)
        return Compound(self.frame, weights, parts, self.targets, self.validity)

    def _moved(self, part: int, points: ScaledArray) -> ScaledArray:
        """Distributions of one part, on our frame."""
        numerators = points.room(self.parts[part].size)
        moved = np.zeros((*numerators.shape[:-1], self.size), dtype=numerators.dtype)
        np.add.at(moved.T, self.targets[part], numerators.T)
        return ScaledArray(moved, points.denominator)


def _extreme_sum(first: ScaledArray, second: ScaledArray) -> ScaledArray:
    """The vertices of the sum of two polytopes, each a multiple of a credal set, from theirs."""
    ends = (Vertices.of([table]) for table in (first, second))
    ours, theirs = (homogeneous_points(end.numerators, end.denominators) for end in ends)
    left, right = extreme_pairs(ours, theirs, "Listing the vertices", "Bounds need no vertices.")
    return first.take(left) + second.take(right)
