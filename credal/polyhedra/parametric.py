"""Linear programs whose bounds or objective hold symbols or irrational constants."""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
import sympy
from sympy.logic.boolalg import Boolean

from belief.arithmetic import signs
from belief.budget import Limit
from belief.progress import progress
from credal.polyhedra.basis import Basis
from credal.polyhedra.certificates import Infeasible, Optimal, Unbounded
from credal.polyhedra.integers import Array, over_one_denominator, primitive, product
from credal.polyhedra.polyhedron import Polyhedron
from credal.polyhedra.program import LinearProgram
from credal.polyhedra.terms import REMEDY, Region, Terms, expression, nearby_rationals

PROGRAMS = Limit("parametric_programs", 2000, "linear programs", "credal")
_JOB = "An answer for all values of the symbols"


class ParametricProgram:
    """Minima over `rows @ x >= bounds`, as exact expressions in the symbols.

    `rows`, `equal` and `free` are those of `Polyhedron`. The bounds and the objective may be any
    real sympy expressions. The cost grows with the number of linear pieces in the answer, which
    can be exponential in the number of distinct terms; the limit is `parametric_programs`.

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
        domain = family.feasible_forms(family.terms.known_signs(assume))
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
        if not family.bounds[:, 1:].any():
            return family.minimum_in_objective(assume)
        known = family.terms.known_signs(assume)
        domain = family.feasible_forms(known)
        if domain is None or (feasible := family.condition(domain, assume)) is sympy.false:
            return sympy.oo
        method = family.minimum_in_both if family.costs[:, 1:].any() else family.minimum_in_bounds
        return method(np.vstack([known, domain]), assume & feasible)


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
        PROGRAMS.check(len(planes) + len(corners), _JOB, REMEDY)
        new = {}
        for corner in progress(sorted(corners), "Linear programs"):
            planes[corner] = plane = primitive(support(np.array(corner, dtype=object))[None])[0]
            if not region.implies(plane):
                new[tuple(plane.tolist())] = plane
                if len(new) > len(region.forms) // 4:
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
        return signs.decide_all(map(self.terms.combined, forms), ">=", assume).condition

    def feasible_forms(self, known: Array) -> Array | None:
        """Forms that are at least 0 just where there is a point, given that those `known` are."""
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
        return signs.maximum((self.terms.combined(-p[:-1], p[-1]) for p in planes), assume)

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
        least = signs.minimum(
            (self.terms.combined(p[:-1], p[-1]) for p in planes), assume & bounded
        )
        return piecewise([(least, bounded), (-sympy.oo, sympy.true)])

    def minimum_in_both(self, known: Array, assume: Boolean) -> sympy.Expr:
        """Cover the feasible terms, on which the forms `known` are at least 0, by optimal bases."""
        whole, rng = Region(known), random.Random(0)
        waiting, pieces = [whole], {}
        for region in progress(iter(waiting), "Linear programs"):
            PROGRAMS.check(len(waiting), _JOB, REMEDY)
            weights = [rng.randint(1, 1 << 20) for _ in region.spanning]
            value, forms = self.piece(np.array(weights, dtype=object) @ region.spanning)
            pieces[value, tuple(map(tuple, forms.tolist()))] = forms
            if value.is_infinite:
                rest = [region.where(-forms)]
            else:
                rest = []
                for form in forms:
                    if not region.implies(form):
                        rest.append(region.where([-form]))
                        region = region.where([form])
            waiting += [part for part in rest if not part.is_empty]
        conditions = defaultdict(list)
        for (value, _), forms in pieces.items():
            if value.is_infinite:
                condition = signs.decide_all([self.terms.combined(forms[0])], ">", assume).condition
            else:
                condition = self.condition(forms[whole.where(forms).essential(len(known))], assume)
            conditions[value].append(condition)
        return piecewise([(value, sympy.Or(*parts)) for value, parts in conditions.items()])

    def piece(self, terms: Array) -> tuple[sympy.Expr, Array]:
        """The minimum at these terms as an expression, and forms that say where else it holds.

        A finite minimum holds where they are all at least 0. With `oo` or `-oo` comes one form,
        and where it is positive the program has no point, or has a ray that lowers the objective.
        """
        program = LinearProgram(self.polyhedron(self.bounds @ terms))
        basis, outcome = program.solve_with_basis(self.costs @ terms, 1)
        if isinstance(outcome, Infeasible):
            return sympy.oo, (_integers(outcome.multipliers) @ self.bounds)[None]
        if isinstance(outcome, Unbounded):
            return -sympy.oo, -(_integers(outcome.ray) @ self.costs)[None]
        assert basis is not None
        bases = [Basis(self.polyhedron(column), basis.basic) for column in self.bounds.T]
        values, denominator = columns([(each.values, each.point[1]) for each in bases])
        prices, _ = columns([basis.prices(column) for column in self.costs.T])
        free = np.append(self.cone.free, np.zeros_like(self.cone.equal))
        fixed = np.append(np.zeros_like(self.cone.free), self.cone.equal)
        forms = primitive(np.vstack([values[~free], -values[fixed], prices[~fixed], -prices[free]]))
        table = product(self.costs.T, values[: basis.width])
        parts = [self.terms.combined(row, denominator * self.scale) for row in table]
        value = sympy.Add(*(a * b for a, b in zip(self.terms.terms, parts, strict=True)))
        return sympy.expand_mul(value), forms[forms[:, 1:].astype(bool).any(axis=1)]

    def constant_minimum(self) -> sympy.Expr | None:
        """Without symbols: solve at rationals near the terms, and prove that the answer carries."""
        if not all(term.is_number for term in self.terms.terms):
            return None
        for near in nearby_rationals(self.terms.terms):
            value, forms = self.piece(_integers(near))
            wanted = (1,) if value.is_infinite else (0, 1)
            if value is -sympy.oo:
                break
            if all(signs.sign(self.terms.combined(form)) in wanted for form in forms):
                return value
        return None


def _integers(values: Iterable[Any]) -> Array:
    return over_one_denominator(values, "values")[0]


def _plane(slopes: Array, scale: int) -> Array:
    return np.array([*slopes, scale], dtype=object)


def columns(vectors: list[tuple[Array, int]]) -> tuple[Array, int]:
    """Vectors, each with its own denominator, as the columns of a table with one."""
    common = math.lcm(*(denominator for _, denominator in vectors))
    return np.column_stack([vector * (common // scale) for vector, scale in vectors]), common


def piecewise(pieces: list[tuple[sympy.Expr, Boolean]]) -> sympy.Expr:
    """A `Piecewise` of pieces that cover all cases, so that the last needs no condition."""
    pieces = [piece for piece in pieces if piece[1] is not sympy.false] or pieces
    return sympy.Piecewise(*pieces[:-1], (pieces[-1][0], True))
