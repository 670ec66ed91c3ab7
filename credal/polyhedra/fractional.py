"""The least ratio of two linear functions, over a polytope whose bounds hold symbols."""

from __future__ import annotations

from collections import defaultdict

import numpy as np
import sympy
from flint import fmpq
from sympy.logic.boolalg import Boolean

from belief.arithmetic import signs
from belief.arithmetic.reading import replace
from belief.errors import UndecidedError
from credal.polyhedra.basis import Basis
from credal.polyhedra.certificates import Optimal
from credal.polyhedra.integers import Array, primitive
from credal.polyhedra.parametric import PROGRAMS, ParametricProgram, columns, piecewise
from credal.polyhedra.pivoting import improving
from credal.polyhedra.polyhedron import Polyhedron
from credal.polyhedra.program import LinearProgram
from credal.polyhedra.terms import REMEDY, Terms


def minimum_ratio(
    program: ParametricProgram, top: Array, bottom: Array, assume: Boolean
) -> sympy.Expr:
    """The least `top @ x / bottom @ x` over the points at which `bottom @ x` is positive.

    Both are object arrays of integers; `bottom` is not negative, and `top` is 0 where it is. The
    polytope has no free variables, and has such a point wherever `assume` holds. Each piece is the
    ratio at one basis, on the linear conditions that keep that basis feasible and optimal.
    """
    cone, terms = program.cone, Terms(program.bounds)
    table, _ = terms.table(program.bounds)
    fixed = np.append(np.zeros_like(cone.free), cone.equal)
    symbols = set().union(*(bound.free_symbols for bound in program.bounds))
    pieces, regions = defaultdict(list), []  # type: dict[sympy.Expr, list[Boolean]], list[Boolean]
    while not (found := signs.decide(sympy.Or(*regions), assume, symbols)).holds:
        PROGRAMS.check(len(regions), "A conditional bound for all values of the symbols", REMEDY)
        bounds = [replace(bound, found.counterexample or {}) for bound in program.bounds]
        if found.counterexample is None or not all(bound.is_Rational for bound in bounds):
            raise UndecidedError(
                "A conditional bound needs constraints that are linear in the symbols, with "
                "rational coefficients. Put in values with subs."
            )
        basis = _best_basis(
            LinearProgram(Polyhedron(cone.rows, bounds, equal=cone.equal)), top, bottom
        )
        bases = [Basis(Polyhedron(cone.rows, b, equal=cone.equal), basis.basic) for b in table.T]
        values, _ = columns([(each.values, each.point[1]) for each in bases])
        above, below = top @ values[: basis.width], bottom @ values[: basis.width]
        prices = columns([basis.prices(top), basis.prices(bottom)])[0][~fixed]
        optimal = np.outer(prices[:, 0], below) - np.outer(prices[:, 1], above)
        forms = primitive(np.vstack([values, -values[fixed], optimal]))
        gaps = set(map(terms.combined, forms))
        possible = signs.decide_all([terms.combined(below)], ">", assume).condition
        regions.append(signs.decide_all(gaps, ">=", assume).condition & possible)
        pieces[sympy.cancel(terms.combined(above) / terms.combined(below))].append(regions[-1])
    return piecewise([(value, sympy.Or(*parts)) for value, parts in pieces.items()])


def _best_basis(program: LinearProgram, top: Array, bottom: Array) -> Basis:
    """A basis with the least ratio r that is also optimal for `top - r * bottom`.

    This is Dinkelbach's iteration, kept above r so that the point never has a zero denominator.
    """

    def cost(level: fmpq) -> Array:
        return top * int(level.q) - bottom * int(level.p)

    level = fmpq(max(abs(top)) + 1)
    while True:
        basis, _ = program.solve_with_basis(cost(level), 1)
        assert basis is not None
        ratio = fmpq(top @ basis.point[0], bottom @ basis.point[0])
        if not len(improving(basis, basis.prices(cost(ratio))[0])):
            return basis
        best = program.minimize(cost(ratio))
        assert isinstance(best, Optimal)
        level = ratio if best.value else (level + ratio) / 2
