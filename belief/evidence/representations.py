"""Between a mass function and its tables of belief, plausibility, commonality and implicability."""

from __future__ import annotations

import sympy

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray
from belief.arithmetic.wide import subset_totals
from belief.capacities.transforms import moebius_table
from belief.errors import InputError, InputTypeError, brief
from belief.evidence.normalization import require_nonnegative
from belief.focal import FocalSets
from belief.mass import MassFunction, as_mass
from belief.model import Model
from belief.set_function import SetFunction

BACKWARDS = slice(None, None, -1)  # each event's entry goes to its complement


def negation(model: Model) -> MassFunction:
    """Each mass, moved to the complement of its set. It costs one pass, and accepts symbols.

    >>> from belief import simple_support
    >>> negation(simple_support(["a", "b"], "a", 0.7))
    MassFunction(∅: 3/10, {b}: 7/10)
    """
    mass = as_mass(model)
    return MassFunction.unchecked(mass.frame, mass.focal.complements(), mass.validity)


def implicability_function(model: Model) -> SetFunction:
    """For every event, the mass of its subsets, the empty one too.

    Like the other three tables, it costs K 2^K additions and accepts symbols.

    >>> from belief import MassFunction
    >>> implicability_function(MassFunction(["a", "b"], {(): 0.2, "a": 0.3, ("a", "b"): 0.5}))
    SetFunction(∅: 1/5, {a}: 1/2, {b}: 1/5, {a, b}: 1)
    """
    mass = as_mass(model)
    return SetFunction.unchecked(mass.frame, subset_totals(mass.focal.table), mass.validity)


def belief_function(model: Model) -> SetFunction:
    """For every event, the mass of its non-empty subsets. See `implicability_function`.

    >>> from belief import MassFunction
    >>> belief_function(MassFunction(["a", "b"], {(): 0.2, "a": 0.3, ("a", "b"): 0.5}))
    SetFunction(∅: 0, {a}: 3/10, {b}: 0, {a, b}: 4/5)
    """
    mass = as_mass(model)
    table = subset_totals(mass.focal.table).linear(lambda sums: sums - sums[:1], 1)
    return SetFunction.unchecked(mass.frame, table, mass.validity)


def plausibility_function(model: Model) -> SetFunction:
    """For every event, the mass of the sets that meet it. See `implicability_function`.

    >>> from belief import simple_support
    >>> plausibility_function(simple_support(["a", "b"], "a", 0.7))
    SetFunction(∅: 0, {a}: 1, {b}: 3/10, {a, b}: 1)
    """
    mass = as_mass(model)
    table = subset_totals(mass.focal.table).linear(lambda sums: sums[-1:] - sums[::-1], 1)
    return SetFunction.unchecked(mass.frame, table, mass.validity)


def commonality_function(model: Model) -> SetFunction:
    """For every event, the mass of its supersets. See `implicability_function`.

    >>> from belief import simple_support
    >>> commonality_function(simple_support(["a", "b"], "a", 0.7))
    SetFunction(∅: 1, {a}: 1, {b}: 3/10, {a, b}: 3/10)
    """
    mass = as_mass(model)
    table = subset_totals(mass.focal.table.take(BACKWARDS)).take(BACKWARDS)
    return SetFunction.unchecked(mass.frame, table, mass.validity)


def mass_from_implicability(function: SetFunction) -> MassFunction:
    """The inverse of `implicability_function`.

    Like the other three inverses, it costs K 2^K subtractions. A negative mass is an error that
    names its set; with symbols, the result is valid where there is none.

    >>> from belief import SetFunction
    >>> mass_from_implicability(SetFunction(["a", "b"], {"a": 0.7, "b": 0, ("a", "b"): 1}))
    MassFunction({a}: 7/10, {a, b}: 3/10)
    """
    table = _table(function, "an implicability", on_frame=True)
    return _mass(function, moebius_table(table), "an implicability")


def mass_from_belief(function: SetFunction) -> MassFunction:
    """The inverse of `belief_function`: what the frame's belief lacks of 1 is on the empty set.

    >>> from belief import SetFunction
    >>> mass_from_belief(SetFunction(["a", "b"], {"a": 0.3, "b": 0, ("a", "b"): 0.8}))
    MassFunction(∅: 1/5, {a}: 3/10, {a, b}: 1/2)
    """
    table = _table(function, "a belief")
    return _mass(function, moebius_table(table + (1 - table.take([-1]))), "a belief")


def mass_from_plausibility(function: SetFunction) -> MassFunction:
    """The inverse of `plausibility_function`. See `mass_from_implicability`.

    >>> from belief import SetFunction
    >>> mass_from_plausibility(SetFunction(["a", "b"], {"a": 1, "b": 0.3, ("a", "b"): 1}))
    MassFunction({a}: 7/10, {a, b}: 3/10)
    """
    table = _table(function, "a plausibility")
    return _mass(function, moebius_table(1 - table.take(BACKWARDS)), "a plausibility")


def mass_from_commonality(function: SetFunction) -> MassFunction:
    """The inverse of `commonality_function`. See `mass_from_implicability`.

    >>> from belief import SetFunction
    >>> mass_from_commonality(SetFunction(["a", "b"], {(): 1, "a": 1}, default=0.3))
    MassFunction({a}: 7/10, {a, b}: 3/10)
    """
    table = _table(function, "a commonality", expected=1)
    return _mass(function, moebius_table(table.take(BACKWARDS)).take(BACKWARDS), "a commonality")


def _table(
    function: SetFunction, name: str, on_frame: bool = False, expected: int = 0
) -> ScaledArray:
    """The table, once the value that makes the masses total 1 is checked."""
    if not isinstance(function, SetFunction):
        raise InputTypeError(
            f"Expected a SetFunction, not {brief(function)}. Use SetFunction(frame, values)."
        )
    value, expected = (function.table[-1], 1) if on_frame else (function.table[0], expected)
    if signs.sign(value - sympy.Integer(expected), function.validity) != 0:
        where = "frame" if on_frame else "empty set"
        raise InputError(
            f"The {where} has {name} of {expected}, but here it is {brief(value)}. Correct it."
        )
    return function.table


def _mass(function: SetFunction, masses: ScaledArray, name: str) -> MassFunction:
    focal, problem = FocalSets.from_table(masses), f"This is not {name} function."
    validity = require_nonnegative(function.frame, focal, function.validity, problem)
    return MassFunction.unchecked(function.frame, focal, validity)
