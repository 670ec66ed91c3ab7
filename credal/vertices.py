"""Distributions, packed as rows of integers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
import sympy
from flint import fmpq

from belief.arithmetic.reading import ratio
from belief.arithmetic.scaled import Kind, ScaledArray, common_multiple, concatenate, same_kind
from belief.budget import Limit
from belief.display import Displayed, short, with_rest
from belief.errors import brief_count
from belief.frozen import Frozen
from credal.polyhedra import extreme_points
from credal.polyhedra.integers import narrowed, over_one_denominator, primitive

Point: TypeAlias = tuple[sympy.Expr, ...]

VERTEX_CELLS = Limit("vertex_cells", 50_000_000, "coordinates", "credal")
SIFTED_POINTS = Limit("sifted_points", 200_000, "points or rules", "credal")
SHOWN_VERTICES = 12
ROWS_AT_ONCE = 4096


class Vertices(Displayed, Frozen, Sequence[Point]):
    """A sequence of distributions, each a tuple of sympy numbers in frame order.

    Row i is kept as `numerators[i] / denominators[i]`, and becomes a tuple only when it is read.
    """

    numerators: np.ndarray
    denominators: np.ndarray

    def __init__(self, numerators: np.ndarray) -> None:
        """Each row of non-negative integers stands for itself divided by its total."""
        numerators.flags.writeable = False
        totals = ScaledArray(numerators).room(numerators.shape[1]).sum(axis=1)
        totals.flags.writeable = False
        vars(self).update(numerators=numerators, denominators=totals)

    @classmethod
    def of(cls, points: Iterable[ScaledArray]) -> Vertices:
        """From rational distributions, or from tables that hold one in each row."""
        tables = []
        for table in points:
            rows = np.atleast_2d(table.numerators)
            if table.kind is Kind.FRACTION:
                rows = np.array([over_one_denominator(row, "points")[0] for row in rows])
            tables.append(integers(ScaledArray(rows))[0])
        return cls(np.vstack(tables))

    def extreme(self) -> Vertices:
        """Those that are no mixture of the others, each once."""
        check_sifting(len(self))
        return Vertices(self.numerators[extreme_points(self.numerators, self.denominators)])

    def distinct(self) -> Vertices:
        """Each once."""
        rows = dict.fromkeys(map(tuple, primitive(self.numerators).tolist()))
        return Vertices(narrowed(np.array(list(rows), dtype=object)))

    def packed(self) -> ScaledArray:
        """The table of the probabilities."""
        distinct = set(self.denominators.tolist())
        if (common := common_multiple(distinct)) is None:
            parts = self.numerators.astype(object), self.denominators.astype(object)[:, None]
            return ScaledArray(np.frompyfunc(fmpq, 2, 1)(*parts), fmpq(1))
        if len(distinct) == 1:
            return ScaledArray(self.numerators, common)
        factors = common // self.denominators.astype(object)
        return ScaledArray(narrowed(self.numerators * factors[:, None]), common)

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Vertices(self.numerators[index])
        denominator = int(self.denominators[index])
        return tuple([ratio(top, denominator) for top in self.numerators[index].tolist()])

    def __iter__(self) -> Iterator[Point]:
        for start in range(0, len(self), ROWS_AT_ONCE):
            run = slice(start, start + ROWS_AT_ONCE)
            rows, bottoms = self.numerators[run], self.denominators[run]
            if (bottoms == bottoms[0]).all():
                values = ScaledArray(rows, int(bottoms[0])).values()
            else:
                common = np.gcd(rows, bottoms[:, None])
                parts = ((part // common).ravel().tolist() for part in (rows, bottoms[:, None]))
                values = list(map(sympy.Rational.from_coprime_ints, *parts))
            yield from zip(*[iter(values)] * rows.shape[1], strict=True)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Vertices | list | tuple):
            return NotImplemented
        return len(self) == len(other) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"[{', '.join(with_rest(map(short, self[:SHOWN_VERTICES]), len(self)))}]"


def check_sifting(count: int) -> None:
    """Refuse to seek the vertices among `count` points."""
    SIFTED_POINTS.check(count, "Finding the extreme points", "Bounds need no vertices.")


def check_vertex_count(count: int, size: int, known: str = "so far") -> None:
    """Refuse to hold `count` vertices, or candidates for vertices, on `size` labels."""
    VERTEX_CELLS.check(
        count * size,
        f"Listing the vertices, with {brief_count(count)} candidates on {size} labels {known},",
        "`iterate_vertices()` gives them one at a time, and bounds need no vertices.",
    )


def integers(values: ScaledArray) -> tuple[np.ndarray, int]:
    """A rational array as int64 or Python integers, and their denominator."""
    if values.kind is Kind.INT64:
        return values.numerators, values.denominator
    numerators, common = over_one_denominator(values.numerators.ravel(), "values")
    scale = fmpq(common) * values.denominator
    return narrowed(numerators.reshape(values.numerators.shape) * int(scale.q)), int(scale.p)


def stacked(rows: Sequence[ScaledArray]) -> ScaledArray:
    """Rational arrays as the rows of a table, in fractions if their denominators are unrelated."""
    denominators = {row.denominator for row in rows}
    if any(type(each) is fmpq for each in denominators) or not common_multiple(denominators):
        rows = same_kind([*rows, ScaledArray.over([], fmpq(1))])[:-1]
    return concatenate([row.take(np.newaxis) for row in rows])


def from_integers(numerators: np.ndarray, denominator: int) -> ScaledArray:
    """The packed array of what a linear program returns."""
    return ScaledArray(narrowed(numerators), int(denominator))
