"""A credal set held as assessments, and queried by linear programs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import to_sympy
from belief.arithmetic.scaled import Kind, ScaledArray
from belief.masks import membership
from credal import polyhedra
from credal.assessments import Assessments, check_cells
from credal.bets import SureLossError
from credal.forms.form import Form, Values
from credal.forms.structure import closed_form
from credal.system import System, loss_everywhere
from credal.vertices import Point, Vertices, from_integers, integers


class Constraints(Form):
    has_constraints = True

    def __init__(self, assessments: Assessments) -> None:
        """For assessments that are known to avoid loss."""
        super().__init__(assessments.frame, assessments.validity)
        self.assessments = assessments
        self.is_plain = not assessments.is_conditional

    @classmethod
    def checked(cls, assessments: Assessments) -> Constraints:
        """Raise on a loss; with symbols, narrow the validity to where there is none."""
        made = cls(assessments)
        if made.is_rational:
            _refuse_loss(made.system)
            return made
        return made._where_feasible()

    @property
    def numbers(self) -> Sequence[ScaledArray]:
        return self.assessments.gambles, self.assessments.bounds

    def describe(self) -> str:
        rules = repr(self.assessments).removeprefix("Assessments(").removesuffix(")")
        return f"{rules or 'all distributions'} on {self.frame.describe(self.frame.full)}"

    def layout(self) -> object:
        return Constraints, self.assessments.given.tolist()

    def substituted(self, values: Values, validity: sympy.Basic) -> Form:
        bounds = self.assessments.bounds.subs(values)
        return Constraints(self.assessments.with_bounds(bounds, validity))

    def minimizer(self, gamble: ScaledArray) -> ScaledArray:
        if self.closed:
            return self.closed.minimizer(gamble)
        return from_integers(*self.system.minimize(gamble, "point").scaled_point)

    def lower_expectation(self, gamble: ScaledArray) -> sympy.Expr:
        if not self.is_rational:
            return self.system.parametric.minimum(gamble.values(), self.validity)
        if gamble.is_rational and not self.closed:
            return to_sympy(self.system.minimize(gamble).value)
        return super().lower_expectation(gamble)

    def ranges(self) -> tuple[ScaledArray, ScaledArray]:
        return self.closed.ranges() if self.is_rational and self.closed else super().ranges()

    def lower_table(self) -> ScaledArray:
        if not self.is_rational:
            return super().lower_table()
        if self.closed:
            return self.closed.lower_table()
        check_cells(1 << self.size, self.size)
        events = membership(np.arange(1 << self.size), self.size).astype(np.int8)
        return self._minima(events)

    def lower_expectations(self, gambles: ScaledArray) -> ScaledArray:
        if self.closed:
            return self.closed.lower_expectations(gambles)
        if gambles.kind is Kind.FRACTION:
            return super().lower_expectations(gambles)
        return self._minima(*integers(gambles))

    def _minima(self, costs: np.ndarray, denominator: int = 1) -> ScaledArray:
        outcomes = self.system.program.minimize_each(costs, denominator)
        return ScaledArray.of(o.value for o in outcomes if isinstance(o, polyhedra.Optimal))

    def list_vertices(self) -> Vertices:
        if self.closed:
            return self.closed.vertices
        return Vertices(polyhedra.generators(self.polyhedron).numerators)

    def iterate_vertices(self) -> Iterator[Point]:
        if self.closed:
            return self.closed.iterate_vertices()
        return (tuple(map(to_sympy, p)) for p in polyhedra.iterate_vertices(self.polyhedron))

    def dimension(self) -> int:
        return polyhedra.dimension(self.polyhedron)

    def contains(self, point: ScaledArray) -> bool:
        return self.polyhedron.contains(point.values())

    def relaxed(self, mask: int) -> Form:
        if self.is_plain:
            return super().relaxed(mask)
        return Constraints(self.assessments.take(self.system.layers(mask).binding))

    @cached_property
    def closed(self) -> Form | None:
        """The same rational set in a form that needs no linear program, if there is one."""
        return closed_form(self.assessments)

    def _where_feasible(self) -> Constraints:
        stated = self.assessments
        feasible = self.system.parametric.feasibility(self.validity)
        # The rows without symbols include all conditional ones, so any partial loss is theirs.
        plain = stated.take(np.array([b.is_Rational for b in stated.bounds.values()], dtype=bool))
        _refuse_loss(System(plain.with_bounds(plain.bounds.reduced(), sympy.true)))
        if signs.decide(feasible, self.validity).holds is False:
            raise loss_everywhere(stated)
        validity = signs.conjoin(self.validity, feasible)
        return Constraints(stated.with_bounds(stated.bounds, validity))


def _refuse_loss(system: System) -> None:
    layers = system.layers(0)
    if len(layers.binding):
        raise SureLossError.showing(system.losing_bet(layers.amounts))
