"""The Choquet and Sugeno integrals."""

from __future__ import annotations

from bisect import bisect_left
from typing import Any

import sympy

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray
from belief.capacity import Capacity
from belief.errors import InputTypeError, UndecidedError, brief
from belief.evidence.sources import read_proportions
from belief.expectation import decreasing_order, integral_of_masses, integral_of_table, rises
from belief.frame import Gamble
from belief.mass import MassFunction
from belief.model import Model, as_model
from belief.set_function import SetFunction


def choquet(subject: SetFunction | Model, gamble: Gamble, *, assume: Any = None) -> sympy.Expr:
    """The Choquet integral `Σ x(i) (f(A(i)) - f(A(i+1)))`; values may be negative.

    The `x(i)` are the gamble's values in increasing order, `A(i)` holds the labels from the i-th
    on, and the last set is empty. A model stands for its lower probability. The integral is the
    lower expectation only if that is 2-monotone. It costs one sort and K values, or one pass over
    the focal sets. Symbols are accepted; except for masses, the gamble's order must be provable.

    >>> from belief import Capacity, choquet
    >>> steep = Capacity(["a", "b", "c"], lambda event: [0, 0, "3/4", 1][len(event)])
    >>> choquet(steep, [1, 2, 4]), choquet(steep, [-1, -2, -4])
    (7/4, -5/2)
    """
    given = subject if isinstance(subject, SetFunction) else as_model(subject)
    values = given.frame.gamble(gamble)
    validity = signs.conjoin(given.validity, signs.read_condition(assume))
    if isinstance(given, SetFunction):
        return integral_of_table(given.table, values, validity)
    if isinstance(given, MassFunction):
        given.require_normal("Choquet integral")
        return integral_of_masses(given.focal, values, validity)
    order = decreasing_order(values, validity)
    levels = ScaledArray.of(_value(given, order[: rank + 1]) for rank in range(len(order)))
    return rises(levels).dot(values.take(order))


def sugeno_integral(subject: Model, gamble: Gamble, *, assume: Any = None) -> sympy.Expr:
    """The Sugeno integral: the largest `min(t, f({x ≥ t}))`, for a gamble with values in [0, 1].

    f is a capacity, or a model's lower probability. It needs about log K values of f, or K with
    symbols, for which the gamble's order must be provable.

    >>> from belief import Capacity, sugeno_integral
    >>> sugeno_integral(Capacity(["a", "b"], {"a": 0.3, "b": 0.6}), [0.2, 0.9])
    3/5
    """
    if isinstance(subject, SetFunction) and not isinstance(subject, Capacity):
        raise InputTypeError("The Sugeno integral needs a monotone function: build a Capacity.")
    given = as_model(subject)
    validity = signs.conjoin(given.validity, signs.read_condition(assume))
    values, validity = read_proportions(given.frame.gamble(gamble), validity, "The gamble's value")
    order = decreasing_order(values, validity)

    def reached(rank: int) -> bool:
        lead = _value(given, order[: rank + 1]) - values[order[rank]]
        if (side := signs.sign(lead)) is None:
            raise UndecidedError(f"The sign of {brief(lead)} could not be decided; simplify it.")
        return side >= 0

    ranks = range(len(order))
    if values.is_rational and not given.parameters:
        # The gamble falls along the chain and f rises, so the best level is where they cross.
        crossing = bisect_left(ranks, True, key=reached)
        ranks = ranks[max(crossing - 1, 0) : crossing + 1]
    pairs = ([values[order[rank]], _value(given, order[: rank + 1])] for rank in ranks)
    return signs.maximum([signs.minimum(pair, validity) for pair in pairs], validity)


def _value(model: Model, places: list[int]) -> sympy.Expr:
    if isinstance(model, Capacity):
        return model.table[sum(1 << place for place in places)]
    return model.lower_probability(set(map(model.frame.labels.__getitem__, places)))
