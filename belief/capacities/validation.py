"""Where a table is a capacity, and errors that carry the witness of a missing property."""

from __future__ import annotations

import sympy

from belief.arithmetic import signs
from belief.capacities import inequalities, sparse
from belief.capacities.search import Property, distinct_gaps, find_witness
from belief.capacities.witnesses import Point
from belief.errors import InputError, LimitError, PropertyError, UndecidedError
from belief.set_function import SetFunction
from belief.verdict import Verdict

_CAPACITY = Property("a capacity", inequalities.capacity, sparse.always)
_REMEDY = "Correct the values, or use a SetFunction, which may hold any."


def capacity_validity(given: SetFunction) -> sympy.Basic:
    """The condition under which `given` is normalised and monotone. Raises if it never is."""
    point: Point = {}
    scope = ""
    if not given.table.is_rational:
        gaps = distinct_gaps(_CAPACITY.batches(given), given.table, given.validity)
        try:
            validity = signs.require(given.validity, gaps, ">=", "These values are no capacity")
        except LimitError:
            raise
        except InputError:
            point = signs.decide(sympy.true, given.validity, given.parameters).example or {}
            scope = " for any value of the parameters" if given.parameters else ""
        else:
            if not given.parameters and validity is not sympy.true:
                raise UndecidedError(f"A capacity needs {validity}, which could not be decided.")
            return validity
    witness = find_witness(_CAPACITY, given.subs(point), point)
    if witness is None and given.table.is_rational:
        return given.validity
    raise PropertyError(
        f"A capacity is normalised and monotone, and these values are not{scope}. "
        f"{witness or ''} {_REMEDY}",
        witness,
    )


def insist(verdict: Verdict, wanted: str, remedy: str) -> None:
    """Raise unless the verdict holds. `wanted` names what needs it; `remedy` is a sentence."""
    if verdict.holds:
        return
    narrow = " Or restrict the parameters with assume= when you build it." * (verdict.holds is None)
    message = f"{wanted} needs a capacity that is {verdict.claim}. {verdict} {remedy}{narrow}"
    if verdict.undecided and verdict.witness is None:
        raise UndecidedError(message)
    raise PropertyError(message, verdict.witness)
