"""Linear programs whose bounds or objective hold symbols or irrational constants."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial
from operator import mul
from typing import Any

import numpy as np
import sympy
from sympy.logic.boolalg import Boolean

from belief.arithmetic import signs
from belief.progress import progress
from credal.polyhedra.basis import Basis
from credal.polyhedra.certificates import Infeasible, Optimal, Unbounded
from credal.polyhedra.integers import Array, over_one_denominator, primitive, product
from credal.polyhedra.pieces import (
    JOB,
    PROGRAMS,
    Piece,
    at_constants,
    by_value,
    cover,
    piecewise,
    walk,
)
from credal.polyhedra.polyhedron import Polyhedron
from credal.polyhedra.program import LinearProgram
from credal.polyhedra.terms import REMEDY, Region, Terms, expression

_FEW_PLANES = 16
_FEW_TERMS = 3  # up to here, it costs little to take the terms of one symbol for independent


class ParametricProgram:
    """Minima over `rows @ x >= bounds`, as exact expressions in the symbols.

    `rows`, `equal` and `free` are those of `Polyhedron`. The bounds and the objective may be any
    real sympy expressions. The cost grows with the number of linear pieces in the answer, which
    can be exponential in the number of distinct terms, unless they are rational functions of one
    symbol; the limit is `parametric_programs`.

    >>> from sympy import Symbol
    >>> from credal.polyhedra import ParametricProgram
    >>> t = Symbol("t")
    >>> program = ParametricProgram([[1, 1], [1, 0]], [1, t], equal=[0])
    >>> program.feasibility(), program.minimum([2, 1])
    (t <= 1, Max(1, t + 1))
    """

    def __init__(
        self, rows: Any, bounds: Iterable[Any], *, equal: Any = (), free: Any = ()
    ) -> None:
        self.bounds = tuple(map(expression, bounds))
        self.cone = Polyhedron(rows, [0] * len(self.bounds), equal=equal, free=free)

    def feasibility(self, assume: Boolean = sympy.true) -> Boolean:
        """A condition that, where `assume` holds, is true exactly if the program has a point."""
        family = _Family(self.cone, self.bounds, [sympy.S.Zero] * len(self.cone.free))
        if (value := family.constant_minimum()) is not None:
            return sympy.false if value is sympy.oo else sympy.true
        if (pieces := family.walked(assume)) is not None:
            return family.condition(-np.vstack([piece.strict for piece in pieces]), assume)
        domain = family.feasible_forms(assume)
        return sympy.false if domain is None else family.condition(domain, assume)

    def minimum(self, objective: Iterable[Any], assume: Boolean = sympy.true) -> sympy.Expr:
        """The minimum of `objective @ x`, where `assume` holds and the program has a point.

        It is a `Max` if only the bounds vary, a `Min` if only the objective does, and else a
        `Piecewise`. It is `-oo` where there is no least value, and `oo` if there is never a point.
        """
        costs = list(map(expression, objective))
        self.cone.vector([0] * len(costs), "objective")
        family = _Family(self.cone, self.bounds, costs)
        if (value := family.constant_minimum()) is not None:
            return value
        if (pieces := family.walked(assume)) is not None:
            return family.joined(pieces, assume)
        if not family.bounds[:, 1:].any():
            return family.minimum_in_objective(assume)
        domain = family.feasible_forms(assume)
        if domain is None or (feasible := family.condition(domain, assume)) is sympy.false:
            return sympy.oo
        known = np.vstack([family.terms.known_signs(assume), domain])
        if family.costs[:, 1:].any():
            return by_value(cover(family.piece, family.terms, known, assume & feasible))
        return family.minimum_in_bounds(known, assume & feasible)


def _envelope(support: Callable[[Array], Array], known: Array) -> tuple[Array, Array | None]:
    """A convex function of the terms that is piecewise linear, from its supporting planes.

    `support(terms)` is a form in the terms and the value, at least 0 on and above the graph. It
    is 0 on the graph at these terms or, if the function is infinite there, it excludes them.
    Planes are added until every corner under them is on the graph. The result is the planes of
    the graph, and the forms that bound the domain, or None if that is empty.
    """
    region = Region(np.column_stack([known, np.zeros(len(known), dtype=object)]))
    planes: dict[tuple[int, ...], Array] = {}
    while not region.is_empty:
        corners = {tuple(corner[:-1]) for corner in region.spanning.tolist()} - planes.keys()
        PROGRAMS.check(len(planes) + len(corners), JOB, REMEDY)
        new = {}
        for corner in progress(sorted(corners), "Linear programs"):
            planes[corner] = plane = primitive(support(np.array(corner, dtype=object))[None])[0]
            if not region.implies(plane):
                new[tuple(plane.tolist())] = plane
                if len(new) > min(len(region.forms) // 4, _FEW_PLANES):
                    break  # many planes at once could multiply the corners before they are counted
        if not new:
            forms = region.forms[len(known) :][region.essential(len(known))]
            return forms[forms[:, -1] != 0], forms[forms[:, -1] == 0, :-1]
        region = region.where(list(new.values()))
    return known[:0], None


class _Family:
    """The programs with the bounds `bounds @ terms` and the objective `costs @ terms`."""

    def __init__(self, cone: Polyhedron, bounds: Any, costs: list[sympy.Expr]) -> None:
        self.cone, self.terms = cone, Terms([*bounds, *costs])
        self.bounds, bound_scale = self.terms.table(bounds)
        self.costs, cost_scale = self.terms.table(costs)
        self.scale = bound_scale * cost_scale

    def polyhedron(self, bounds: Array) -> Polyhedron:
        return Polyhedron(self.cone.rows, bounds, equal=self.cone.equal, free=self.cone.free)

    def condition(self, forms: Array, assume: Boolean) -> Boolean:
        return self.terms.condition(forms, ">=", assume)

    def feasible_forms(self, assume: Boolean) -> Array | None:
        """Forms that are at least 0 just where there is a point, given that `assume` holds."""
        known = self.terms.known_signs(assume)
        return _envelope(partial(self._support, [0] * len(self.costs)), known)[1]

    def _support(self, cost: Any, terms: Array) -> Array:
        """A plane under the minimum of a constant cost, which is convex in the bounds."""
        outcome = LinearProgram(self.polyhedron(self.bounds @ terms)).minimize(cost)
        if isinstance(outcome, Infeasible):
            return np.append(-_integers(outcome.multipliers) @ self.bounds, 0)
        assert isinstance(outcome, Optimal)
        multipliers, denominator = outcome.scaled_multipliers
        return _plane(-multipliers @ self.bounds, denominator * self.scale)

    def minimum_in_bounds(self, known: Array, assume: Boolean) -> sympy.Expr:
        if isinstance(LinearProgram(self.cone).minimize(self.costs[:, 0]), Unbounded):
            return -sympy.oo
        planes, _ = _envelope(partial(self._support, self.costs[:, 0]), known)
        return _extreme(sympy.Max, [self.terms.combined(-p[:-1], p[-1]) for p in planes], assume)

    def minimum_in_objective(self, assume: Boolean) -> sympy.Expr:
        program = LinearProgram(self.polyhedron(self.bounds[:, 0]))
        if isinstance(program.find_point(), Infeasible):
            return sympy.oo

        def support(terms: Array) -> Array:
            """A plane under the negated minimum, which is convex in the objective."""
            outcome = program.minimize(self.costs @ terms)
            if isinstance(outcome, Unbounded):
                return np.append(_integers(outcome.ray) @ self.costs, 0)
            assert isinstance(outcome, Optimal)
            point, denominator = outcome.scaled_point
            return _plane(point @ self.costs, denominator * self.scale)

        planes, domain = _envelope(support, self.terms.known_signs(assume))
        bounded = sympy.false if domain is None else self.condition(domain, assume)
        if bounded is sympy.false:
            return -sympy.oo
        means = [self.terms.combined(p[:-1], p[-1]) for p in planes]
        least = _extreme(sympy.Min, means, assume & bounded)
        return piecewise([(least, bounded), (-sympy.oo, sympy.true)])

    def joined(self, pieces: dict[Piece, Boolean], assume: Boolean) -> sympy.Expr:
        """The minimum from pieces that cover all cases, as a `Max` or a `Min` where it is one."""
        values = list(dict.fromkeys(piece.value for piece in pieces if piece.value is not sympy.oo))
        in_bounds, in_costs = self.bounds[:, 1:].any(), self.costs[:, 1:].any()
        if not values or -sympy.oo in values or (in_bounds and in_costs):
            return by_value(pieces)
        return _extreme(sympy.Max if in_bounds else sympy.Min, values, assume)

    def piece(self, terms: Array) -> Piece:
        """The minimum at these terms as an expression, and where else it holds.

        A finite minimum has only weak forms. With `oo` or `-oo` comes one strict form, and where
        it is positive the program has no point, or has a ray that lowers the objective.
        """
        none = self.bounds[:0]
        program = LinearProgram(self.polyhedron(self.bounds @ terms))
        basis, outcome = program.solve_with_basis(self.costs @ terms, 1)
        if isinstance(outcome, Infeasible):
            return Piece(
                lambda: sympy.oo, none, (_integers(outcome.multipliers) @ self.bounds)[None]
            )
        if isinstance(outcome, Unbounded):
            return Piece(lambda: -sympy.oo, none, -(_integers(outcome.ray) @ self.costs)[None])
        assert basis is not None
        values, denominator = basis_values(self.cone, basis, self.bounds)
        prices, _ = columns([basis.prices(column) for column in self.costs.T])
        free = np.append(self.cone.free, np.zeros_like(self.cone.equal))
        fixed = np.append(np.zeros_like(self.cone.free), self.cone.equal)
        forms = primitive(np.vstack([values[~free], -values[fixed], prices[~fixed], -prices[free]]))

        def value() -> sympy.Expr:
            table = product(self.costs.T, values[: basis.width])
            parts = [self.terms.combined(row, denominator * self.scale) for row in table]
            return sympy.expand_mul(sympy.Add(*map(mul, self.terms.terms, parts)))

        return Piece(value, forms[forms[:, 1:].astype(bool).any(axis=1)], none)

    def constant_minimum(self) -> sympy.Expr | None:
        """The minimum without symbols. The piece of `-oo` does not prove that there is a point."""
        piece = at_constants(self.piece, self.terms)
        return None if piece is None or piece.value is -sympy.oo else piece.value

    def walked(self, assume: Boolean) -> dict[Piece, Boolean] | None:
        """The pieces along one symbol. In more, supporting planes are found sooner."""
        symbols = self.terms.symbols | assume.free_symbols
        if len(symbols) != 1 or len(self.terms.terms) <= _FEW_TERMS:
            return None
        return walk(self.piece, self.terms, assume)


def _extreme(kind: type, values: list[sympy.Expr], assume: Boolean) -> sympy.Expr:
    """The `Max` or `Min` of values of which each decides for some values of the terms."""
    if len(values) > _FEW_PLANES:
        return kind(*values, evaluate=False)  # seeking spare ones would cost a proof for each pair
    return (signs.maximum if kind is sympy.Max else signs.minimum)(values, assume)


def _integers(values: Iterable[Any]) -> Array:
    return over_one_denominator(values, "values")[0]


def _plane(slopes: Array, scale: int) -> Array:
    return np.array([*slopes, scale], dtype=object)


def basis_values(cone: Polyhedron, basis: Basis, bounds: Array) -> tuple[Array, int]:
    """The variables and slacks of a basis as forms in the terms, and their denominator."""
    vectors = [(np.zeros(len(basis.values), dtype=object), 1)] * bounds.shape[1]
    for term in np.flatnonzero(bounds.astype(bool).any(axis=0)):
        polyhedron = Polyhedron(cone.rows, bounds[:, term], equal=cone.equal, free=cone.free)
        each = Basis(polyhedron, basis.basic)
        vectors[term] = each.values, each.point[1]
    return columns(vectors)


def columns(vectors: list[tuple[Array, int]]) -> tuple[Array, int]:
    """Vectors, each with its own denominator, as the columns of a table with one."""
    common = math.lcm(*(denominator for _, denominator in vectors))
    return np.column_stack([vector * (common // scale) for vector, scale in vectors]), common
