"""Proportional conflict redistribution (Smarandache and Dezert; Martin and Osswald).

A choice of one focal set from each source matters only through a small state. Choices with one
state are handled together, and those that can no longer end in conflict are dropped.
"""

from __future__ import annotations

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import accumulate
from typing import Any, TypeAlias

import sympy
from flint import fmpq

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray, aligned
from belief.budget import Limit
from belief.errors import InputError
from belief.evidence.products import added, intersections, placed
from belief.evidence.sources import Sources, read_sources
from belief.focal import FocalSets
from belief.mass import MassFunction
from belief.progress import progress

PCR_STEPS = Limit("pcr_steps", 2_000_000, "steps")
PCR_BITS = Limit("pcr_bits", 4_000_000, "bits in one mass")
SYMBOLIC_STEP = 200  # a step with symbols counts for this many
REMEDY = "Use fewer sources, or masses with fewer decimals, or an associative rule."

Pairs: TypeAlias = list[tuple[int, Any]]
Gains: TypeAlias = dict[int, list[Any]]


def pcr5(*sources: Sources) -> MassFunction:
    """PCR5: `conjunctive`, with each conflicting product given back to the sets that make it.

    Each distinct set's share is in proportion to the product of the masses that it has there.
    The rule is not associative, and this is its n-source form. No source may have mass on the
    empty set. At worst it costs a step for each choice of one set from every source. Symbols are
    accepted; that no share is 0/0 joins the result's `validity`.

    >>> from belief import bayesian
    >>> pcr5(bayesian([1, 0]), bayesian([0.5, 0.5]))
    MassFunction({0}: 5/6, {1}: 1/6)
    """
    return _redistributed(sources, _gains_by_products)


def pcr6(*sources: Sources) -> MassFunction:
    """PCR6: as `pcr5`, but each source's set has a share in proportion to its own mass.

    For two sources the rules agree. The cost grows with the number of distinct pairs of an
    intersection and a sum of masses, which is small when the masses have few decimals.

    >>> from belief import bayesian
    >>> pcr6(bayesian([1, 0]), bayesian([1, 0]), bayesian([0, 1]))
    MassFunction({0}: 2/3, {1}: 1/3)
    """
    return _redistributed(sources, _gains_by_sums)


class _Problem:
    """The sources' masses as `numerators / unit`, and the divisors met on the way."""

    def __init__(self, focals: list[FocalSets]) -> None:
        self.is_rational = all(focal.weights.is_rational for focal in focals)
        if self.is_rational:
            weights = aligned([focal.weights for focal in focals])
            self.one, self.unit = fmpq(1), weights[0].denominator
            numbers = [part.numerators.tolist() for part in weights]
        else:
            self.one = self.unit = sympy.S.One
            numbers = [focal.weights.values() for focal in focals]
        self.full = (1 << focals[0].size) - 1
        self.sources: list[Pairs] = [
            list(zip(focal.masks.tolist(), values, strict=True))
            for focal, values in zip(focals, numbers, strict=True)
        ]
        self.divisors: set[Any] = set()
        self._steps = 0

    def stages(self) -> Iterator[tuple[Pairs, int]]:
        """Each source, with the labels that no later source can rule out."""
        cores = [reduce(operator.and_, (mask for mask, _ in pairs)) for pairs in self.sources]
        later = list(accumulate(cores[:0:-1], operator.and_, initial=self.full))
        return zip(progress(self.sources, "sources"), later[::-1], strict=True)

    def spend(self, steps: int) -> None:
        self._steps += steps * (1 if self.is_rational else SYMBOLIC_STEP)
        PCR_STEPS.check(self._steps, "Redistributing this conflict, at the least,", REMEDY)

    def divide_by(self, divisors: set[Any]) -> None:
        """Note the divisors. A set's mass has about its part of them in its denominator."""
        self.divisors = divisors
        if self.is_rational:
            bits = sum(fmpq(divisor).height_bits() for divisor in divisors)
            PCR_BITS.check(bits // max(map(len, self.sources)), "The exact result", REMEDY)

    def total(self, terms: list[Any]) -> Any:
        """A sum of fractions, in a balanced tree."""
        if not self.is_rational:
            return sympy.Add(*terms)
        while len(terms) > 4:
            terms = [*map(operator.add, terms[::2], terms[1::2]), *terms[len(terms) & ~1 :]]
        return sum(terms)


def _redistributed(sources: tuple[Sources, ...], rule: Callable[[_Problem], Gains]) -> MassFunction:
    frame, focals, validity = read_sources(sources)
    if any(focal.numerator(0) != 0 for focal in focals):
        raise InputError(
            "A source has mass on the empty set, to which no conflict can be given back. "
            "Use belief.normalize on it first."
        )
    problem = _Problem(focals)
    gains = (_gains_by_sums if len(focals) == 2 else rule)(problem)
    if not problem.is_rational:
        validity = signs.require(validity, problem.divisors, ">", "A share is always 0/0")
    scale = (problem.one / problem.unit) ** len(focals)
    values = ScaledArray.of(problem.total(terms) * scale for terms in gains.values())
    product = intersections(focals)
    parts = [product.select(product.nonempty), placed(len(frame), list(gains), values)]
    return MassFunction.unchecked(frame, added(parts), validity)


def _gains_by_sums(problem: _Problem) -> Gains:
    """The state is the intersection so far and the sum of the masses so far."""
    layers: list[dict[tuple[int, Any], Any]] = [{(problem.full, 0): 1}]
    for pairs, certain in problem.stages():
        problem.spend(len(layers[-1]) * len(pairs))
        layer: dict[tuple[int, Any], Any] = defaultdict(int)
        for (meet, total), product in layers[-1].items():
            for mask, mass in pairs:
                if not meet & mask & certain:
                    layer[meet & mask, total + mass] += product * mass
        layers.append(layer)
    problem.divide_by({total for _, total in layers[-1]})
    # Backwards, a state's worth is the sum of product / total over its conflicting completions.
    worth = {state: problem.one / state[1] for state in layers.pop()}
    gains: Gains = defaultdict(list)
    for pairs in progress(problem.sources[::-1], "shares"):
        layer, ahead = layers.pop(), defaultdict(list)
        for mask, mass in pairs:
            terms = []
            for state, product in layer.items():
                if (later := worth.get((state[0] & mask, state[1] + mass))) is not None:
                    terms.append(later * product)
                    ahead[state].append(later * mass)
            if terms:
                gains[mask].append(problem.total(terms) * mass * mass)
        worth = {state: problem.total(terms) for state, terms in ahead.items() if layers}
    return gains


def _gains_by_products(problem: _Problem) -> Gains:
    """The state is each set chosen so far with the product of its masses; choices are counted."""
    layer: dict[tuple[int, frozenset[tuple[int, Any]]], int] = {(problem.full, frozenset()): 1}
    unit = problem.unit
    for pairs, certain in problem.stages():
        problem.spend(len(layer) * len(pairs) * 4)
        before, layer = layer, defaultdict(int)
        for (meet, chosen), count in before.items():
            groups = dict(chosen)
            for mask, mass in pairs:
                if not meet & mask & certain:
                    # With its power of the unit, a product stays an integer, which hashes quickly.
                    product, power = groups.get(mask, (1, 0))
                    grown = {**groups, mask: (product * mass, power + 1)}
                    layer[meet & mask, frozenset(grown.items())] += count
    choices = []
    for (_, chosen), count in layer.items():
        most = max(power for _, (_, power) in chosen)
        shares = {mask: product * unit ** (most - power) for mask, (product, power) in chosen}
        whole = count * math.prod(product for _, (product, _) in chosen)
        choices.append((shares, whole, sum(shares.values())))
    problem.divide_by({divisor for _, _, divisor in choices})
    gains: Gains = defaultdict(list)
    for shares, whole, divisor in progress(choices, "shares"):
        for mask, share in shares.items():
            gains[mask].append(problem.one * (whole * share) / divisor)
    return gains
