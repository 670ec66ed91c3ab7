"""A credal set held as the factors of a strong product."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray, concatenate
from belief.frame import Frame
from belief.progress import progress
from credal.forms.form import Form, Values
from credal.vertices import ROWS_AT_ONCE, VERTEX_CELLS, Point, Vertices


class Product(Form):
    """A bound runs through the products of the vertices of all factors but one, the `last`."""

    def __init__(self, frame: Frame, factors: Sequence[Form], validity: sympy.Basic) -> None:
        """The labels of `frame` run through those of the factors, the first changing slowest."""
        super().__init__(frame, validity)
        self.factors = tuple(factors)
        ranks = [(not factor.is_rational, factor.size) for factor in factors]
        place = ranks.index(max(ranks))
        self.last, self.others = factors[place], [*factors[:place], *factors[place + 1 :]]
        grid = np.arange(self.size).reshape([factor.size for factor in factors])
        self.places = np.moveaxis(grid, place, -1).reshape(-1, self.last.size)

    @property
    def numbers(self) -> Sequence[ScaledArray]:
        return [array for factor in self.factors for array in factor.numbers]

    def describe(self) -> str:
        shown = [factor.describe() for factor in self.factors[:3]] + ["…"][: len(self.factors) > 3]
        return f"strong product of [{' | '.join(shown)}]"

    def layout(self) -> object:
        return Product, [factor.layout() for factor in self.factors]

    def substituted(self, values: Values, validity: sympy.Basic) -> Form:
        factors = [factor.substituted(values, validity) for factor in self.factors]
        return Product(self.frame, factors, validity)

    def lower_expectation(self, gamble: ScaledArray) -> sympy.Expr:
        gambles = self._averaged(gamble)
        if gambles.is_rational and self.last.is_rational:
            return self._least(gambles)[1]
        rows = progress(range(len(gambles)), "Products of vertices")
        means = (self.last.lower_expectation(gambles.take(row)) for row in rows)
        return signs.minimum(list(dict.fromkeys(means)), self.validity)

    def minimizer(self, gamble: ScaledArray) -> ScaledArray:
        gambles = self._averaged(gamble)
        best = self._least(gambles)[0]
        joint = self._outer.take(np.s_[best, :, None]) * self.last.minimizer(gambles.take(best))
        return joint.take(np.unravel_index(self.places.argsort(axis=None), self.places.shape))

    def generating_points(self) -> ScaledArray:
        return _products(self.factors)

    def list_vertices(self) -> Vertices:
        """A product of vertices is extreme, since its marginals are."""
        return Vertices.of([self.generating_points()])

    def iterate_vertices(self) -> Iterator[Point]:
        for choice in choices_of_vertices(self.factors):
            yield tuple(map(math.prod, itertools.product(*choice)))

    def dimension(self) -> int:
        return math.prod(factor.dimension() + 1 for factor in self.factors) - 1

    @cached_property
    def _outer(self) -> ScaledArray:
        return _products(self.others)

    def _averaged(self, gamble: ScaledArray) -> ScaledArray:
        """The gamble on `last` that each product of the other factors leaves, one a row."""
        return self._outer.bilinear(gamble.take(self.places), np.matmul, len(self.places))

    def _least(self, gambles: ScaledArray) -> tuple[int, sympy.Expr]:
        """The first row with the least lower expectation, and that value."""
        starts = progress(range(0, len(gambles), ROWS_AT_ONCE), "Products of vertices")
        runs = (gambles.take(np.s_[start : start + ROWS_AT_ONCE]) for start in starts)
        means = concatenate(list(map(self.last.lower_expectations, runs)))
        best = int(means.numerators.argmin())
        return best, means[best]


def choices_of_vertices(forms: Sequence[Form]) -> Iterator[list[Point]]:
    """Every choice of one vertex from each form. Unlike `itertools.product`, it holds no lists."""
    walks = [form.iterate_vertices() for form in forms]
    choice = list(map(next, walks))
    while True:
        yield list(choice)
        for place in reversed(range(len(forms))):
            if vertex := next(walks[place], None):
                choice[place] = vertex
                break
            walks[place] = forms[place].iterate_vertices()
            choice[place] = next(walks[place])
        else:
            return


def _products(factors: Sequence[Form]) -> ScaledArray:
    tables = [factor.generating_points() for factor in factors]
    VERTEX_CELLS.check(
        math.prod(map(len, tables)) * math.prod(factor.size for factor in factors),
        "Multiplying the vertices of the factors of a strong product",
        "Use fewer factors; to see the vertices one at a time, use `iterate_vertices()`.",
    )
    table = ScaledArray(np.ones((1, 1), dtype=np.int64))
    for points in tables:
        table = table.bilinear(points, np.kron)
    return table
