"""The least ratio of two linear functions, over a polytope whose bounds hold symbols."""

from __future__ import annotations

import numpy as np
import sympy
from flint import fmpq
from sympy.logic.boolalg import Boolean

from credal.polyhedra.basis import Basis
from credal.polyhedra.certificates import Optimal, Unbounded
from credal.polyhedra.integers import Array, over_one_denominator, primitive
from credal.polyhedra.parametric import ParametricProgram, basis_values, columns
from credal.polyhedra.pieces import Piece, at_constants, by_value, cover, walk
from credal.polyhedra.pivoting import improving
from credal.polyhedra.polyhedron import Polyhedron
from credal.polyhedra.program import LinearProgram
from credal.polyhedra.terms import Terms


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

    def solve(at: Array) -> Piece:
        """Where there is no ratio, the piece is `oo`."""
        here = LinearProgram(Polyhedron(cone.rows, table @ at, equal=cone.equal))
        likeliest = here.minimize(-bottom)
        assert not isinstance(likeliest, Unbounded)
        multipliers, _ = over_one_denominator(likeliest.multipliers, "multipliers")
        if not isinstance(likeliest, Optimal):
            return Piece(lambda: sympy.oo, table[:0], (multipliers @ table)[None])
        if not likeliest.value:
            return Piece(lambda: sympy.oo, (multipliers @ table)[None], table[:0])
        basis = _best_basis(here, top, bottom)
        values, _ = basis_values(cone, basis, table)
        above, below = top @ values[: basis.width], bottom @ values[: basis.width]
        prices = columns([basis.prices(top), basis.prices(bottom)])[0][~fixed]
        optimal = np.outer(prices[:, 0], below) - np.outer(prices[:, 1], above)
        forms = primitive(np.vstack([values, -values[fixed], optimal]))
        return Piece(
            lambda: sympy.cancel(terms.combined(above) / terms.combined(below)),
            forms[forms[:, 1:].astype(bool).any(axis=1)],
            below[None],
        )

    if piece := at_constants(solve, terms):
        return piece.value
    walked = None if terms.are_linear(assume) else walk(solve, terms, assume)
    pieces = walked or cover(solve, terms, terms.known_signs(assume), assume)
    return by_value(
        {piece: where for piece, where in pieces.items() if piece.value is not sympy.oo}
    )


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
