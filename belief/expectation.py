"""The Choquet integral, from masses or from a table."""

from __future__ import annotations

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray
from belief.errors import UndecidedError, brief
from belief.focal import FocalSets
from belief.masks import positions


def increasing_order(gamble: ScaledArray, assume: sympy.Basic) -> list[int] | None:
    """The positions of a gamble's values from least to greatest, if one order is proved."""
    if gamble.is_rational:
        return np.argsort(gamble.numerators, kind="stable").tolist()
    return signs.ordering(gamble.values(), assume)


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
    order = increasing_order(gamble, assume)
    if order is None:
        raise UndecidedError(
            f"The order of the gamble's values {brief(gamble.values())} depends on the parameters. "
            "Fix it with assume= or with the symbols' own assumptions."
        )
    levels = len(table) - 1 - np.cumsum([0] + [1 << place for place in order])
    steps = table.take(levels[:-1]) - table.take(levels[1:])
    return steps.dot(gamble.take(order))
