"""The part of `verify()` that is about parameters, which every kind of check shares."""

from __future__ import annotations

from collections.abc import Mapping

import sympy

from belief.arithmetic import signs
from belief.capacities.places import OutOfScopeError
from belief.capacities.walk import walk
from belief.errors import InputError, LimitError, UndecidedError
from belief.verdict import Verdict


def is_valid_point(at: object, parameters: frozenset[sympy.Symbol], validity: sympy.Basic) -> bool:
    """Whether a witness's `at` gives every parameter a value, and those values are valid."""
    if not isinstance(at, Mapping) or set(at) != parameters:
        return False
    return not at or signs.substitute(validity, at) is sympy.true


def condition_is_sound(
    verdict: Verdict,
    parameters: frozenset[sympy.Symbol],
    validity: sympy.Basic,
    gaps: list[sympy.Expr],
) -> bool:
    """Whether `holds`, `condition` and `region` say at which valid values no gap is negative."""
    if verdict.holds is not None and verdict.condition != bool(verdict.holds):
        return False
    if (verdict.region is None) == (len(parameters) == 1):
        return False
    if not verdict.condition.free_symbols <= parameters:
        return False
    try:
        outcomes = walk(parameters, validity, gaps, verdict.condition, verdict.region)
    except OutOfScopeError:
        outcomes = _outcomes(verdict, parameters, validity, gaps)
    if outcomes is None:
        return False
    return verdict.holds is not None or verdict.undecided or outcomes == {True, False}


def _outcomes(
    verdict: Verdict,
    parameters: frozenset[sympy.Symbol],
    validity: sympy.Basic,
    gaps: list[sympy.Expr],
) -> set[bool] | None:
    """`walk` for what it cannot do: the sign module compares the gaps with the condition."""
    if verdict.region != signs.decide(verdict.condition, validity, parameters).region:
        return None
    outcomes = set()
    for expected, side in (True, verdict.condition), (False, ~verdict.condition):
        try:
            found = signs.decide_all(gaps, ">=", validity & side)
        except (LimitError, UndecidedError):
            raise
        except InputError:  # no valid value is on this side
            continue
        if (found.counterexample if expected else found.example) is not None:
            return None
        if found.undecided:
            raise UndecidedError("The recheck of this verdict could not be completed either way.")
        outcomes.add(expected)
    return outcomes
