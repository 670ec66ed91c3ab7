"""Polynomial formulas handed to z3, when it is installed."""

from __future__ import annotations

import operator
from collections.abc import Collection
from typing import Any

from flint import fmpq, fmpq_poly

from belief.arithmetic.signs import claims
from belief.arithmetic.signs.claims import Claim, Every, Formula, UnknownError
from belief.arithmetic.signs.polynomials import variables_in
from belief.arithmetic.signs.roots import real_roots
from belief.budget import Limit

SMT_STEPS = Limit("smt_steps", 2_000_000, "steps for one call of z3")
SMT_SECONDS = Limit("smt_seconds", 10, "seconds for one call of z3")

_LARGEST = 2**32 - 1  # z3's options are unsigned integers
_TESTS = {
    claims.NEGATIVE: operator.lt,
    claims.NONPOSITIVE: operator.le,
    claims.ZERO: operator.eq,
    claims.NONZERO: operator.ne,
    claims.NONNEGATIVE: operator.ge,
    claims.POSITIVE: operator.gt,
}


def smt_point(formula: Formula, size: int, integers: Collection[int]) -> list[Any] | None:
    """A point, perhaps irrational, where the formula holds; None if there is none.

    Raises `UnknownError` without z3 or past a limit. The count of steps makes the answer
    repeatable; the time limit is for the parts of z3 that do not count.
    """
    if min(SMT_STEPS.value, SMT_SECONDS.value) == 0:
        raise UnknownError
    try:
        import z3
    except ImportError:
        raise UnknownError from None
    context = z3.Context()  # a fresh one, so that no earlier question changes the search
    places = sorted(variables_in(formula))
    names = {p: (z3.Int if p in integers else z3.Real)(f"v{p}", context) for p in places}
    reals = {p: z3.ToReal(name) if p in integers else name for p, name in names.items()}

    def translated(part: Formula) -> Any:
        if not isinstance(part, Claim):
            return (z3.And if isinstance(part, Every) else z3.Or)(
                *map(translated, part.parts), context
            )
        terms = [
            z3.Product(
                z3.RealVal(str(c), context),
                *(reals[p] for p in part.value.variables for _ in range(powers[p])),
            )
            for powers, c in part.value.raw.terms()
        ]
        return _TESTS[part.signs](z3.Sum(terms), 0)

    if any(place in integers for place in places):
        solver = z3.Solver(ctx=context)
    elif all(leaf.value.linear for leaf in claims.claims_in(formula)):
        solver = z3.SolverFor("QF_LRA", ctx=context)
    else:
        solver = z3.Tactic("qfnra-nlsat", context).solver()
    solver.set("rlimit", max(1, int(min(SMT_STEPS.value, _LARGEST))))
    solver.set("timeout", max(1, int(min(1000 * SMT_SECONDS.value, _LARGEST))))
    solver.set("ctrl_c", False)  # z3 would swallow the interrupt, and only answer "unknown"
    solver.add(translated(formula))
    answer = solver.check()
    if answer == z3.unsat:
        return None
    if answer != z3.sat:
        raise UnknownError
    point: list[Any] = [fmpq(0)] * size
    for place, name in names.items():
        value = solver.model().eval(name, model_completion=True)
        if z3.is_algebraic_value(value):
            polynomial = fmpq_poly([fmpq(c.as_string()) for c in value.poly()])
            point[place] = real_roots(polynomial, for_sympy=True)[value.index() - 1][0]
        else:
            point[place] = fmpq(value.as_string())
    return point
