"""How much labels contribute, alone and together: Shapley, Banzhaf and interaction indices.

Each is a weighted sum of Möbius masses, and so takes one pass over the focal sets of a mass
function. On a table it is a weighted mean of differences, at 2^K steps for each value.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import comb
from typing import TypeAlias

import numpy as np
import sympy

from belief.arithmetic.scaled import ScaledArray
from belief.arithmetic.wide import widened
from belief.capacity import as_table_or_mass
from belief.frame import Event, Label
from belief.masks import positions
from belief.mass import MassFunction
from belief.model import Model
from belief.set_function import SetFunction
from belief.transforms import label_step

Chance: TypeAlias = Callable[[int, int], Fraction]
"""The chance that, of so many other labels, exactly a given set of this size is present."""


def shapley(subject: SetFunction | Model) -> dict[Label, sympy.Expr]:
    """Each label's mean contribution over all orders of the labels: `Σ m(A) / |A|` over A ∋ it.

    The values total `f(frame) - f(∅)`. A model stands for its lower probability. It costs K 2^K
    steps, or one pass over the focal sets, and accepts symbols.

    >>> from belief import SetFunction, shapley
    >>> gloves = SetFunction([1, 2, 3], lambda event: int(3 in event and len(event) > 1))
    >>> shapley(gloves)
    {1: 1/6, 2: 1/6, 3: 2/3}
    """
    return _by_label(subject, _in_random_order)


def banzhaf(subject: SetFunction | Model) -> dict[Label, sympy.Expr]:
    """Each label's mean contribution over all sets of the others: `Σ m(A) / 2^(|A| - 1)`.

    The values are not rescaled to any total. Arguments and cost are those of `shapley`.

    >>> from belief import SetFunction, banzhaf
    >>> banzhaf(SetFunction([1, 2, 3], lambda event: int(3 in event and len(event) > 1)))
    {1: 1/4, 2: 1/4, 3: 3/4}
    """
    return _by_label(subject, _by_coin_tosses)


def shapley_interaction(subject: SetFunction | Model, event: Event) -> sympy.Expr:
    """The interaction index of the labels S: `Σ m(A) / (|A| - |S| + 1)` over the sets A ⊇ S.

    For one label it is the Shapley value. It costs 2^K steps, or one pass over the focal sets,
    and accepts symbols.

    >>> from belief import SetFunction, shapley_interaction
    >>> gloves = SetFunction([1, 2, 3], lambda event: int(3 in event and len(event) > 1))
    >>> shapley_interaction(gloves, {1, 2}), shapley_interaction(gloves, {1, 3})
    (-1/2, 1/2)
    """
    return _of_event(subject, event, _in_random_order)


def banzhaf_interaction(subject: SetFunction | Model, event: Event) -> sympy.Expr:
    """The Banzhaf interaction index of the labels S: `Σ m(A) / 2^(|A| - |S|)` over A ⊇ S.

    For one label it is the Banzhaf value. Arguments and cost are those of `shapley_interaction`.

    >>> from belief import banzhaf_interaction, vacuous
    >>> banzhaf_interaction(vacuous([1, 2, 3, 4]), {1, 2})
    1/4
    """
    return _of_event(subject, event, _by_coin_tosses)


def _in_random_order(others: int, present: int) -> Fraction:
    return Fraction(1, (others + 1) * comb(others, present))


def _by_coin_tosses(others: int, present: int) -> Fraction:
    return Fraction(1, 2**others)


def _by_label(subject: SetFunction | Model, chance: Chance) -> dict[Label, sympy.Expr]:
    given = as_table_or_mass(subject)
    if isinstance(given, MassFunction):
        focal = given.focal
        shares = _shares(focal.weights, np.maximum(focal.sizes - 1, 0), chance)
        values = focal.sums_by_label(shares).values()
    else:
        table = widened(given.table, len(given.table))
        values = [_mean_difference(table, [bit], chance) for bit in range(len(given.frame))]
    return dict(zip(given.frame, values, strict=True))


def _of_event(subject: SetFunction | Model, event: Event, chance: Chance) -> sympy.Expr:
    given = as_table_or_mass(subject)
    mask = given.frame.mask(event)
    if isinstance(given, SetFunction):
        return _mean_difference(given.table, positions(mask), chance)
    above = given.focal.containing(mask)
    others = given.focal.sizes[above] - mask.bit_count()
    return _shares(given.focal.weights.take(above), others, chance).total()


def _shares(masses: ScaledArray, others: np.ndarray, chance: Chance) -> ScaledArray:
    """Each mass times the chance that all its `others` are present."""
    counts, places = np.unique(others, return_inverse=True)
    return masses * ScaledArray.of(chance(count, count) for count in counts.tolist()).take(places)


def _mean_difference(table: ScaledArray, bits: list[int], chance: Chance) -> sympy.Expr:
    def sums_by_size(values: np.ndarray) -> np.ndarray:
        for bit in reversed(bits):
            values = label_step(values, bit)
        rows = values[np.newaxis]  # row s holds sums over the sets with s of the labels folded in
        while half := rows.shape[1] // 2:
            folded = np.zeros((len(rows) + 1, half), rows.dtype)
            folded[:-1] = rows[:, :half]
            folded[1:] += rows[:, half:]
            rows = folded
        return rows[:, 0]

    sums = table.linear(sums_by_size, len(table))
    return sums.dot(ScaledArray.of(chance(len(sums) - 1, size) for size in range(len(sums))))
