"""The Choquet integral, from masses or from a table."""

from __future__ import annotations

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray, concatenate
from belief.errors import UndecidedError, brief
from belief.focal import FocalSets
from belief.masks import positions


def increasing_order(gamble: ScaledArray, assume: sympy.Basic) -> list[int] | None:
    """The positions of a gamble's values from least to greatest, if one order is proved."""
    if gamble.is_rational:
        return np.argsort(gamble.numerators, kind="stable").tolist()
    return signs.ordering(gamble.values(), assume)


def rises(values: ScaledArray) -> ScaledArray:
    """Each value less the one before it, or less 0 for the first."""
    return values - concatenate([ScaledArray.over([0]), values.take(slice(-1))])


def decreasing_order(
    values: ScaledArray, assume: sympy.Basic, what: str = "the gamble's values"
) -> list[int]:
    """The positions from the greatest value to the least. One order has to be proved."""
    order = increasing_order(values, assume)
    if order is None:
        raise UndecidedError(
            f"The order of {what} {brief(values.values())} depends on the parameters. "
            "Fix it with assume= or with the symbols' own assumptions."
        )
    return order[::-1]


def integral_of_masses(focal: FocalSets, gamble: ScaledArray, assume: sympy.Basic) -> sympy.Expr:
    """The sum, over focal sets (none empty), of the mass times the gamble's least value there."""
    order = increasing_order(gamble, assume)
    if order is None:
        values = gamble.values()
        parts = ([values[i] for i in positions(mask)] for mask in focal.masks.tolist())
        return focal.weights.dot(ScaledArray.of(signs.minimum(part, assume) for part in parts))
    by_rank = FocalSets.merging(focal.size, focal.first_labels(order), focal.weights)
    return by_rank.weights.dot(gamble.take(np.array(order)[by_rank.masks]))


def integral_of_table(table: ScaledArray, gamble: ScaledArray, assume: sympy.Basic) -> sympy.Expr:
    """The sum of each value of the gamble times the step of the table between its level sets."""
    order = decreasing_order(gamble, assume)[::-1]
    levels = len(table) - 1 - np.cumsum([0] + [1 << place for place in order])
    steps = table.take(levels[:-1]) - table.take(levels[1:])
    return steps.dot(gamble.take(order))
