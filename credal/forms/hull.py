"""A credal set held as the mixtures of some distributions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
import sympy
from flint import fmpq

from belief.arithmetic.scaled import Kind, ScaledArray, concatenate
from belief.display import with_rest
from belief.errors import brief
from belief.frame import Frame
from belief.masks import check_table
from belief.progress import progress
from belief.transforms import additive_table
from credal.forms.form import Form, Values
from credal.polyhedra import affine_dimension
from credal.vertices import Vertices

CELLS_AT_ONCE = 1 << 18


class Hull(Form):
    def __init__(self, frame: Frame, points: ScaledArray, validity: sympy.Basic) -> None:
        """`points` has a distribution in each row."""
        super().__init__(frame, validity)
        self.points = points
        self.two_monotone = self.is_precise = len(points) == 1

    @property
    def numbers(self) -> Sequence[ScaledArray]:
        return [self.points]

    def describe(self) -> str:
        count = len(self.points)
        shown = [brief(tuple(self.points.take(row).values())) for row in range(min(count, 4))]
        listed = ", ".join(with_rest(shown, count))
        return f"mixtures of {listed} on {self.frame.describe(self.frame.full)}"

    def substituted(self, values: Values, validity: sympy.Basic) -> Form:
        return Hull(self.frame, self.points.subs(values), validity)

    def minimizer(self, gamble: ScaledArray) -> ScaledArray:
        return self.points.take(int(self.means(gamble).numerators.argmin()))

    def means(self, gambles: ScaledArray) -> ScaledArray:
        """The expectation of a rational gamble, or of each in a table, under every point."""
        if self.points.kind is not Kind.FRACTION:
            return gambles.bilinear(self.points.rearranged(np.transpose), np.matmul, self.size)
        rows = self.rows  # whole numbers, so that each sum is reduced only once
        sums = gambles.bilinear(ScaledArray(rows.numerators.T), np.matmul, self.size)
        return sums * self._reciprocals

    def lower_expectations(self, gambles: ScaledArray) -> ScaledArray:
        step = CELLS_AT_ONCE // len(self.points) + 1
        runs = (gambles.take(np.s_[at : at + step]) for at in range(0, len(gambles), step))
        return concatenate([self.means(run).rearranged(partial(np.min, axis=1)) for run in runs])

    def lower_expectation(self, gamble: ScaledArray) -> sympy.Expr:
        if self.is_rational and gamble.is_rational:
            return super().lower_expectation(gamble)
        return self.least_mean(self.points, gamble)

    def ranges(self) -> tuple[ScaledArray, ScaledArray]:
        if not self.is_rational:
            return super().ranges()
        lower, upper = (self.points.rearranged(partial(end, axis=0)) for end in (np.min, np.max))
        return lower, upper

    def contour(self) -> list[sympy.Expr]:
        return self.ranges()[1].values() if self.is_rational else super().contour()

    def generating_points(self) -> ScaledArray:
        return self.vertices.packed() if self.is_rational else self.points

    def lower_table(self) -> ScaledArray:
        if not self.is_rational:
            return super().lower_table()
        points = self.points.room(self.size)
        check_table(self.size, objects=self.points.kind is not Kind.INT64)
        least = None
        for point in progress(points, "Lower probabilities"):
            sums = additive_table(point)
            least = sums if least is None else np.minimum(least, sums, out=least)
        assert least is not None
        return ScaledArray(least, self.points.denominator)

    def list_vertices(self) -> Vertices:
        return self.rows if self.is_precise else self.rows.extreme()

    def dimension(self) -> int:
        return affine_dimension(self.rows.numerators, self.rows.denominators)

    @cached_property
    def rows(self) -> Vertices:
        return Vertices.of([self.points])

    @cached_property
    def _reciprocals(self) -> ScaledArray:
        return ScaledArray.over([fmpq(1, q) for q in self.rows.denominators.tolist()], fmpq(1))
