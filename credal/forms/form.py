"""What every way of holding a credal set answers, derived once from its minimiser."""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.lengths import measured
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.capacity import Capacity
from belief.errors import LimitError, UndecidedError
from belief.expectation import increasing_order
from belief.frame import Frame
from belief.masks import check_table, positions
from belief.progress import progress
from credal.assessments import Assessments
from credal.forms import probing
from credal.polyhedra import Polyhedron, convex_hull
from credal.polyhedra.conversion import foresee_hull
from credal.polyhedra.pieces import PROGRAMS
from credal.system import System
from credal.vertices import Point, Vertices

Values: TypeAlias = Mapping[sympy.Symbol, sympy.Expr]

SYMBOLIC_ORDERS = Limit("symbolic_orders", 720, "orders of the labels", "credal")
_FEW_POINTS = 200
_FEW_MEANS = 16


class Form(ABC):
    """A non-empty polytope of distributions on `frame`, for the parameters that meet `validity`.

    Only the bounds take symbols. All else needs `is_rational`, which the caller checks.
    """

    two_monotone = False
    """True if this is known to be the core of a 2-monotone capacity."""
    has_constraints = False
    """Whether `assessments` costs no enumeration."""
    is_precise = False
    """True if this is known to be one distribution."""
    is_plain = True
    """Whether it says nothing given an event of lower probability zero."""

    def __init__(self, frame: Frame, validity: sympy.Basic) -> None:
        self.frame = frame
        self.size = len(frame)
        self.validity = validity
        self.possible = frame.full
        """The mask of the outcomes that no observation has ruled out."""

    @property
    @abstractmethod
    def numbers(self) -> Sequence[ScaledArray]:
        """Every array that defines the set."""

    @abstractmethod
    def describe(self) -> str:
        """The set in a line or two."""

    def layout(self) -> object:
        """All that defines the set beside its frame and `numbers`, to be compared with `==`."""
        return type(self)

    @abstractmethod
    def substituted(self, values: Values, validity: sympy.Basic) -> Form:
        """A copy with valid `values` put in."""

    @abstractmethod
    def minimizer(self, gamble: ScaledArray) -> ScaledArray:
        """A distribution at which a rational gamble has its least expectation."""

    @abstractmethod
    def list_vertices(self) -> Vertices:
        """`vertices`, afresh."""

    @cached_property
    def is_rational(self) -> bool:
        return all(array.is_rational for array in self.numbers)

    def require_rational(self, job: str) -> None:
        if not self.is_rational:
            raise UndecidedError(
                f"{job} needs rational numbers, and this set holds symbols or irrational numbers. "
                "Put in values with subs first."
            )

    def lower_expectation(self, gamble: ScaledArray) -> sympy.Expr:
        if self.is_rational and gamble.is_rational:
            return self.minimizer(gamble).dot(gamble)
        order = increasing_order(gamble, self.validity) if self.two_monotone else None
        if order is not None:
            return self.greedy_point(order).dot(gamble)
        if self.has_constraints and len(gamble.free_symbols) <= 1:
            return self._parametric_minimum(gamble)
        return self.least_mean(self.generating_points(), gamble)

    def _parametric_minimum(self, gamble: ScaledArray) -> sympy.Expr:
        try:
            return self.system.parametric.minimum(gamble.values(), self.validity)
        except LimitError:  # many terms such as exp(x) and exp(2x), which it takes for independent
            if not self.is_rational or len(self.vertices) > PROGRAMS.value:
                raise
        means = self.generating_points().bilinear(gamble, np.matmul, self.size)
        return sympy.Min(*means.values(), evaluate=False)

    def lower_expectations(self, gambles: ScaledArray) -> ScaledArray:
        """`lower_expectation` of each row of a rational table, for a rational set."""
        rows = progress(range(len(gambles)), "Lower expectations")
        return ScaledArray.of(self.lower_expectation(gambles.take(row)) for row in rows)

    def lower_probability(self, mask: int) -> sympy.Expr:
        return self.lower_expectation(self.frame.indicator(mask))

    def upper_probability(self, mask: int) -> sympy.Expr:
        return 1 - self.lower_probability(self.frame.full ^ mask)

    def contour(self) -> list[sympy.Expr]:
        return [self.upper_probability(1 << place) for place in range(self.size)]

    def ranges(self) -> tuple[ScaledArray, ScaledArray]:
        """The lower and the upper probability of each label."""
        lower = (self.lower_probability(1 << place) for place in range(self.size))
        return ScaledArray.of(lower), ScaledArray.of(self.contour())

    def to_capacity(self) -> Capacity:
        table = self.lower_table()
        return Capacity.unchecked(self.frame, table, self.validity, two_monotone=self.two_monotone)

    def lower_table(self) -> ScaledArray:
        """The lower probability of every event."""
        check_table(self.size, objects=True)
        masks, places = np.unique(np.arange(1 << self.size) & self.possible, return_inverse=True)
        inner = progress(masks[1:-1].tolist(), "Lower probabilities")
        values = measured(map(self.lower_probability, inner), len(masks))
        return ScaledArray.of([0, *values, 1]).take(places)

    def greedy_point(self, order: Sequence[int]) -> ScaledArray:
        """Give each label in turn as much as is left for it: a vertex, if `two_monotone`."""
        mask, left = self.frame.full, [sympy.S.One]
        for place in order:
            mask ^= 1 << int(place)
            left.append(self.lower_probability(mask))
        levels = ScaledArray.of(left)
        return (levels.take(np.s_[:-1]) - levels.take(np.s_[1:])).take(np.argsort(order))

    def generating_points(self) -> ScaledArray:
        """A table of distributions whose mixtures are the set. Some forms accept symbols."""
        if self.is_rational or not self.two_monotone:
            self.require_rational("Listing the vertices")
            return self.vertices.packed()
        SYMBOLIC_ORDERS.check(
            math.factorial(self.size), "Listing vertices with symbols", "Put in values with subs."
        )
        orders = itertools.permutations(range(self.size))
        points = dict.fromkeys(tuple(self.greedy_point(order).values()) for order in orders)
        table = ScaledArray.of(itertools.chain.from_iterable(points))
        return table.take(np.arange(len(table)).reshape(-1, self.size))

    def least_mean(self, points: ScaledArray, gamble: ScaledArray) -> sympy.Expr:
        """The least expectation under the rows of a table. Both may hold symbols."""
        means = points.bilinear(gamble, np.matmul, self.size)
        return least(means.values(), self.validity)

    @cached_property
    def vertices(self) -> Vertices:
        return self.list_vertices()

    @cached_property
    def rows(self) -> Vertices:
        """Rational points whose mixtures are the set, extreme or not."""
        return self.vertices

    def iterate_vertices(self) -> Iterator[Point]:
        try:
            return iter(self.vertices)
        except LimitError as error:
            raise LimitError(
                "This set's vertices are known only once all are found, and that is past a limit "
                "(see the error above). Bounds and `minimizer` need no vertices."
            ) from error

    @cached_property
    def assessments(self) -> Assessments:
        """Bounds that give this set. Unless a subclass has its own, these are the facets."""
        self.require_rational("Listing the constraints")
        if len(self.rows) > _FEW_POINTS:  # sifting them would delay a refusal
            foresee_hull(self.rows.numerators, self.rows.denominators)
        hull = convex_hull(self.vertices.numerators, self.vertices.denominators)
        rows = ScaledArray(np.vstack([hull.rows, -hull.rows[hull.equal]]))
        bounds = np.concatenate([hull.numerators, -hull.numerators[hull.equal]])
        return Assessments.unchecked(self.frame, rows, ScaledArray(bounds, hull.denominator))

    @cached_property
    def system(self) -> System:
        return System(self.assessments)

    @property
    def polyhedron(self) -> Polyhedron:
        """The constraints on the probabilities. The last row says that they total 1."""
        self.require_rational("Listing the constraints")
        return self.system.program.polyhedron

    def dimension(self) -> int:
        return len(probing.spanning_points(self._possible_minimizer, self.possible.bit_count())) - 1

    def mapped_vertices(self, candidates: Callable[[], Vertices]) -> Vertices:
        """The vertices of a set that is made from others, among some candidates or by probing.

        Such a set can have far fewer vertices than its sources, so probing is tried where it can.
        """
        places = positions(self.possible)
        if len(places) > probing.FEW_LABELS:
            try:
                return candidates().extreme()
            except LimitError:
                if self.dimension() > probing.MOST_DIMENSIONS:
                    raise
        found = probing.vertices(self._possible_minimizer, len(places)).numerators
        rows = np.zeros((len(found), self.size), dtype=found.dtype)
        rows[:, places] = found
        return Vertices(rows)

    def _possible_minimizer(self, gamble: ScaledArray) -> ScaledArray:
        """`minimizer` for a gamble on the possible labels alone."""
        places = positions(self.possible)
        values = np.zeros(self.size, dtype=gamble.numerators.dtype)
        values[places] = gamble.numerators
        return self.minimizer(ScaledArray(values, gamble.denominator)).take(places)

    def contains(self, point: ScaledArray) -> bool:
        """Whether a rational distribution is in the set."""
        return probing.contains(self.minimizer, point)

    def relaxed(self, mask: int) -> Form:
        """What still holds given an event of lower probability zero: nothing, unless overridden.

        Natural conditioning on the event is regular conditioning of the result.
        """
        from credal.forms.intervals import Intervals

        return Intervals.vacuous(self.frame)


def least(means: Iterable[sympy.Expr], assume: sympy.Basic) -> sympy.Expr:
    """`signs.minimum`, until many are left. Then the rest stay, as each pair would cost a proof."""
    waiting = list(dict.fromkeys(part for mean in means for part in _alternatives(mean)))
    kept: Sequence[sympy.Expr] = ()
    while waiting and len(kept) <= _FEW_MEANS:
        kept = _alternatives(signs.minimum([*kept, *waiting[:_FEW_MEANS]], assume))
        del waiting[:_FEW_MEANS]
    return sympy.Min(*kept, *waiting, evaluate=False)


def _alternatives(value: sympy.Expr) -> Sequence[sympy.Expr]:
    return value.args if value.func is sympy.Min else [value]


def row_means(points: ScaledArray, gambles: ScaledArray) -> ScaledArray:
    """The expectation of each row of one table under that row of the other."""
    return points.bilinear(gambles, lambda p, g: (p * g).sum(axis=1), points.numerators.shape[1])
