"""Who gets how much of the conflict, under the rules of proportional conflict redistribution.

A choice of one focal set from each source matters only through a small state. Choices with one
state are handled together, and those that can no longer end in conflict are dropped.
"""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, reduce
from itertools import accumulate
from typing import Any, TypeAlias

import sympy
from flint import fmpq

from belief.arithmetic.scaled import aligned
from belief.budget import Limit
from belief.evidence.products import intersections
from belief.focal import FocalSets
from belief.progress import progress

PCR_STEPS = Limit("pcr_steps", 2_000_000, "steps")
PCR_BITS = Limit("pcr_bits", 4_000_000, "bits in one mass")
SYMBOLIC_STEP = 200  # a step with symbols counts for this many
REMEDY = "Use fewer sources, or masses with fewer decimals, or an associative rule."

Pairs: TypeAlias = list[tuple[int, Any]]
Gains: TypeAlias = dict[int, list[Any]]


class Problem:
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
        self._focals, self._steps = focals, 0

    @cached_property
    def agreement(self) -> FocalSets:
        """The conjunctive product, without the empty set."""
        product = intersections(self._focals)
        return product.select(product.nonempty)

    @cached_property
    def columns(self) -> dict[int, Any]:
        """Each set's numerators, added over the sources."""
        sums: dict[int, Any] = defaultdict(int)
        for pairs in self.sources:
            for mask, mass in pairs:
                sums[mask] += mass
        return sums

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


def gains_by_sums(problem: Problem) -> Gains:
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


def gains_by_products(problem: Problem, improved: bool = False) -> Gains:
    """The state is each set chosen so far with the product of its masses."""

    def grow(chosen: frozenset[Any], mask: int, mass: Any) -> frozenset[Any]:
        # With its power of the unit, a product stays an integer, which hashes quickly.
        groups = dict(chosen)
        product, power = groups.get(mask, (1, 0))
        groups[mask] = product * mass, power + 1
        return frozenset(groups.items())

    choices = []
    for chosen, whole in _conflicts(problem, grow).items():
        most = max(power for _, (_, power) in chosen)
        claims = {mask: top * problem.unit ** (most - power) for mask, (top, power) in chosen}
        choices.append((_without_bystanders(claims) if improved else claims, whole))
    return _shared(problem, choices)


def gains_by_kept_sums(problem: Problem) -> Gains:
    """The state is each set chosen so far with the sum of its masses."""

    def grow(chosen: frozenset[Any], mask: int, mass: Any) -> frozenset[Any]:
        groups = dict(chosen)
        groups[mask] = groups.get(mask, 0) + mass
        return frozenset(groups.items())

    conflicts = _conflicts(problem, grow).items()
    return _shared(problem, [(_without_bystanders(dict(sums)), whole) for sums, whole in conflicts])


def gains_of_involved(problem: Problem) -> Gains:
    """The whole conflict goes to the sets that are minimal in some conflicting choice."""
    conflicts = _conflicts(problem, _minimal)
    claims = {mask: problem.columns[mask] for least in conflicts for mask in least}
    return _shared(problem, [(claims, problem.total(list(conflicts.values())))] if claims else [])


def gains_of_minimal(problem: Problem, by_agreement: bool = False) -> Gains:
    """Each conflict goes to its minimal sets, by their columns or by their conjunctive masses."""
    conflicts, agreed = _conflicts(problem, _minimal), {}
    if by_agreement:
        weights = problem.agreement.weights
        values = weights.numerators.tolist() if problem.is_rational else weights.values()
        agreed = dict(zip(problem.agreement.masks.tolist(), values, strict=True))
    choices = []
    for least, whole in conflicts.items():
        claims = agreed if agreed.keys() >= least else problem.columns
        choices.append(({mask: claims[mask] for mask in least}, whole))
    return _shared(problem, choices)


def _conflicts(
    problem: Problem, grow: Callable[[frozenset[Any], int, Any], frozenset[Any]]
) -> dict[frozenset[Any], Any]:
    """For each state that `grow` reaches on a conflicting choice, the sum of the products."""
    layer: dict[tuple[int, frozenset[Any]], Any] = {(problem.full, frozenset()): 1}
    for pairs, certain in problem.stages():
        problem.spend(len(layer) * len(pairs) * 4)
        before, layer = layer, defaultdict(int)
        for (meet, state), product in before.items():
            for mask, mass in pairs:
                if not meet & mask & certain:
                    layer[meet & mask, grow(state, mask, mass)] += product * mass
    return {state: product for (_, state), product in layer.items()}


def _shared(problem: Problem, choices: Collection[tuple[dict[int, Any], Any]]) -> Gains:
    """Each amount, shared among some sets in proportion to their claims."""
    divisors = [sum(claims.values()) for claims, _ in choices]
    problem.divide_by(set(divisors))
    gains: Gains = defaultdict(list)
    for (claims, whole), divisor in zip(progress(choices, "shares"), divisors, strict=True):
        for mask, claim in claims.items():
            gains[mask].append(problem.one * (whole * claim) / divisor)
    return gains


def _minimal(least: frozenset[int], mask: int, _: Any) -> frozenset[int]:
    if any(other & mask == other for other in least):
        return least
    return frozenset([mask, *(other for other in least if other & mask != mask)])


def _without_bystanders(claims: dict[int, Any]) -> dict[int, Any]:
    """Drop the largest set for as long as it holds all the others."""
    masks = sorted(claims, key=int.bit_count)
    while reduce(operator.or_, masks) == masks[-1]:
        masks.pop()
    return {mask: claims[mask] for mask in masks}
