"""Credal sets: polytopes of distributions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.arrays import as_distribution, read_array
from belief.arithmetic.scaled import ScaledArray, concatenate
from belief.capacities import check_2_monotone
from belief.capacity import Capacity
from belief.errors import InputError, InputTypeError, UndecidedError, brief
from belief.frame import Frame, FrameLike, Gamble, Label, as_frame
from belief.mass import MassFunction
from belief.model import Model, as_model
from belief.set_function import SetFunction
from credal.assessments import Assessment, Assessments
from credal.forms import comparison
from credal.forms.constraints import Constraints
from credal.forms.core import Core
from credal.forms.facets import facets
from credal.forms.form import Form
from credal.forms.hull import Hull
from credal.forms.intervals import Intervals
from credal.vertices import Point, Vertices

Subject: TypeAlias = Model | SetFunction | Assessments
"""Whatever stands for a set of distributions."""


class CredalSet(Model):
    """The distributions that meet some rules, made by `probability` and `expectation`.

    Rules that incur a sure or partial loss raise a `SureLossError` with the bet. A bound costs one
    exact linear program, and later ones reuse the solver. Unconditional bounds may depend on a
    parameter: the set is then valid where it is not empty and `assume` holds. Credal sets are equal
    when they hold the same distributions, in whatever order their labels come.

    >>> from credal import CredalSet, expectation
    >>> mean = CredalSet(["a", "b", "c"], [expectation([1, 2, 3], lower=1.5, upper=2.5)])
    >>> mean.upper_probability("a"), len(mean.vertices())
    (3/4, 5)
    """

    form: Form
    """How the set is held."""

    def __init__(
        self, frame: FrameLike, rules: Iterable[Assessment] = (), *, assume: Any = None
    ) -> None:
        self._hold(Constraints.checked(Assessments(frame, rules, assume=assume)))

    @classmethod
    def from_intervals(
        cls,
        frame: FrameLike,
        lower: Gamble | None = None,
        upper: Gamble | None = None,
        *,
        assume: Any = None,
    ) -> Self:
        """The distributions with each label's probability in an interval; by default, [0, 1].

        Bounds have closed forms, which cost a sort of the labels and take any number of symbols.

        >>> from credal import CredalSet
        >>> box = CredalSet.from_intervals(["a", "b", "c"], [0.1, 0.1, 0.3], [0.9, 0.4, 0.5])
        >>> box.upper_probability("a")
        3/5
        """
        frame = as_frame(frame)
        low = frame.indicator(0) if lower is None else frame.gamble(lower, "`lower`")
        high = frame.indicator(frame.full) if upper is None else frame.gamble(upper, "`upper`")
        return cls.unchecked(Intervals.checked(frame, low, high, signs.read_condition(assume)))

    @classmethod
    def from_vertices(
        cls, frame: FrameLike, points: Iterable[Gamble], *, assume: Any = None
    ) -> Self:
        """The mixtures of some distributions, which need not be extreme or distinct.

        They may be the rows of a data frame. A bound costs one pass over the points, which may
        hold any number of symbols.

        >>> from credal import CredalSet
        >>> coin = CredalSet.from_vertices(["h", "t"], [[0.4, 0.6], [0.5, 0.5], [0.7, 0.3]])
        >>> coin.vertices()
        [(2/5, 3/5), (7/10, 3/10)]
        """
        frame, validity = as_frame(frame), signs.read_condition(assume)
        if isinstance(points, Vertices) and len(points) and len(points[0]) == len(frame):
            return cls.unchecked(Hull(frame, points.packed(), validity))
        if isinstance(points, Mapping | str) or not isinstance(points, Iterable):
            raise InputTypeError(
                f"The points must be a list of distributions, not {brief(points)}."
            )
        if hasattr(points, "iterrows"):
            points = (row for _, row in points.iterrows())
        rows = []
        for point in points:
            row, validity = _read_distribution(frame, point, validity)
            rows.append(row)
        if not rows:
            raise InputError("A credal set cannot be empty. Give at least one distribution.")
        if all(row.is_rational for row in rows):
            table = Vertices.of(rows).packed()
        else:
            table = concatenate([row.take(np.newaxis) for row in rows])
        return cls.unchecked(Hull(frame, table, validity))

    @classmethod
    def unchecked(cls, form: Form) -> Self:
        """For algorithms whose result is not empty by construction."""
        made = cls.__new__(cls)
        made._hold(form)
        return made

    @property
    def assessments(self) -> Assessments:
        """Bounds that give this set: those stated, where there are any, and else the facets."""
        stated = self.form.assessments
        return stated.with_bounds(stated.bounds, self.validity)

    @cached_property
    def dimension(self) -> int:
        """The dimension of the polytope: 0 for one distribution, K - 1 at most. No symbols."""
        self.form.require_rational("The dimension")
        return self.form.dimension()

    def vertices(self) -> Vertices:
        """The extreme distributions, each once, as a sequence of tuples in frame order.

        There can be K! of them, or more; the limits are `vertex_cells` and `enumeration`. No
        symbols are accepted.
        """
        self.form.require_rational("Listing the vertices")
        return self.form.vertices

    def iterate_vertices(self) -> Iterator[Point]:
        """The vertices, each found when it is asked for. No symbols are accepted.

        >>> from credal import CredalSet
        >>> huge = CredalSet.from_intervals(range(100), upper=["1/50"] * 100)
        >>> sum(next(huge.iterate_vertices()))
        1
        """
        self.form.require_rational("Listing the vertices")
        return self.form.iterate_vertices()

    def facets(self) -> tuple[Assessment, ...]:
        """Rules that give this set, of which none is spare: the equalities, then one a facet.

        That the total is 1 is left out; a facet on which a label has probability 0 is not. It costs
        about one linear program a constraint, or an enumeration. No symbols are accepted.

        >>> from credal import CredalSet
        >>> CredalSet.from_intervals(["h", "t"], [0.2, 0.3], [0.9, 0.9]).facets()
        (P({h}) ≥ 1/5, P({t}) ≥ 3/10)
        """
        self.form.require_rational("Listing the facets")
        return facets(self.form)

    def minimizer(self, gamble: Gamble) -> dict[Label, sympy.Expr]:
        """A distribution at which a gamble has its lower expectation. No symbols are accepted."""
        self.form.require_rational("Finding a distribution")
        point = self.form.minimizer(require_numbers(self.frame.gamble(gamble), "The gamble"))
        return dict(zip(self.frame, point.values(), strict=True))

    def contains(self, distribution: Gamble) -> bool:
        """Whether a distribution is in the set; so too `in`. No symbols are accepted."""
        self.form.require_rational("A test of membership")
        point, _ = _read_distribution(self.frame, distribution, sympy.true)
        return self.form.contains(require_numbers(point, "The distribution"))

    def issubset(self, other: Model | SetFunction) -> bool:
        """Whether every distribution here is one of another model's, on the same labels.

        It costs a bound for each constraint of `other`, or a membership test for each vertex here.
        With symbols it raises unless the answer is the same for all valid values. Between credal
        sets, `<=` says the same, and `<` that the inclusion is strict.
        """
        return comparison.is_subset(self.form, core(other).form)

    def contour(self) -> dict[Label, sympy.Expr]:
        return dict(zip(self.frame, self.form.contour(), strict=True))

    def to_capacity(self) -> Capacity:
        return self._envelope

    def to_mass(self) -> MassFunction:
        """The mass function of the lower probability, if that is a belief function.

        Its core can be larger than this set, as events do not settle all expectations.
        """
        return (self.form.model if isinstance(self.form, Core) else self._envelope).to_mass()

    @cached_property
    def _envelope(self) -> Capacity:
        return self.form.to_capacity()

    def _hold(self, form: Form) -> None:
        vars(self).update(form=form, frame=form.frame, validity=form.validity)

    def _lower_expectation(self, gamble: ScaledArray) -> sympy.Expr:
        return self.form.lower_expectation(gamble)

    def _lower_probability(self, mask: int) -> sympy.Expr:
        return self.form.lower_probability(mask)

    def _symbols(self) -> frozenset[sympy.Symbol]:
        return frozenset().union(*(array.free_symbols for array in self.form.numbers))

    def _substituted(
        self, values: Mapping[sympy.Symbol, sympy.Expr], validity: sympy.Basic
    ) -> Self:
        return self.unchecked(self.form.substituted(values, validity))

    __contains__ = contains

    def __le__(self, other: CredalSet) -> bool:
        return self.issubset(other) if isinstance(other, CredalSet) else NotImplemented

    def __lt__(self, other: CredalSet) -> bool:
        if not isinstance(other, CredalSet):
            return NotImplemented
        return self.issubset(other) and not other.issubset(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CredalSet):
            return NotImplemented
        return comparison.is_equal(self.form, other.form)

    def __hash__(self) -> int:
        return hash(len(self.frame))

    def __repr__(self) -> str:
        return f"CredalSet({self.form.describe()})"


def core(model: Subject) -> CredalSet:
    """The credal set of any model, or the distributions that dominate a set function.

    Mass functions and 2-monotone capacities keep their closed forms, with any number of symbols.
    Other set functions give 2^K constraints, and raise a `SureLossError` if none fits.

    >>> import belief, credal
    >>> pairs = belief.Capacity(["a", "b", "c"], lambda event: [0, 0, "1/2", 1][len(event)])
    >>> credal.core(pairs).upper_probability("a")
    1/2
    """
    subject = model if isinstance(model, SetFunction | Assessments) else as_model(model)
    if isinstance(subject, CredalSet):
        return subject
    if isinstance(subject, MassFunction):
        subject.require_normal("credal set")
        return CredalSet.unchecked(Core(subject))
    if isinstance(subject, SetFunction):
        if is_2_monotone_capacity(subject):
            parts = subject.frame, subject.table, subject.validity
            return CredalSet.unchecked(Core(Capacity.unchecked(*parts, two_monotone=True)))
        subject = Assessments.of_set_function(subject)
    if not isinstance(subject, Assessments):
        raise InputTypeError(f"The distributions of {brief(model)} are unknown; give a CredalSet.")
    return CredalSet.unchecked(Constraints.checked(subject))


def lower_envelope(model: Subject) -> Capacity:
    """The lower probability of every event over `core(model)`, which is a coherent capacity.

    It costs one bound an event, or a few passes over the table where there is a closed form.
    Symbols are accepted wherever bounds accept them.

    >>> import credal
    >>> box = credal.CredalSet.from_intervals(["a", "b", "c"], [0.1, 0.1, 0.3], [0.9, 0.4, 0.5])
    >>> credal.lower_envelope(box)[{"a", "b"}]
    1/2
    """
    return core(model).to_capacity()


def _read_distribution(
    frame: Frame, values: Gamble, validity: sympy.Basic
) -> tuple[ScaledArray, sympy.Basic]:
    """A user's distribution, packed and checked, and the validity that it leaves."""
    given = frame.in_order(values, "A distribution")
    return as_distribution(read_array(given), given, validity, "The probabilities")


def require_numbers(values: ScaledArray, what: str) -> ScaledArray:
    """`values`, where symbols will not do."""
    if not values.is_rational:
        raise UndecidedError(
            f"{what} must be rational here, not {brief(values.values())}. Put in values with subs."
        )
    return values


def is_2_monotone_capacity(function: SetFunction) -> bool:
    """Whether a set function is proved to be a 2-monotone capacity."""
    if isinstance(function, Capacity):
        return function.two_monotone
    table = function.table
    singles = table.take(1 << np.arange(len(function.frame)))
    if not table.is_rational or (table[0], table[-1]) != (0, 1) or singles.numerators.min() < 0:
        return False
    return bool(check_2_monotone(function))
