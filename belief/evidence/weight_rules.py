"""The rules of combination that work on the weights of the canonical decomposition."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import read_number, to_sympy
from belief.evidence.products import product_of
from belief.evidence.sources import Sources, read_sources
from belief.evidence.weights import masses_of, require_top, weights_of
from belief.focal import FocalSets
from belief.mass import MassFunction
from belief.progress import progress


def cautious(*sources: Sources) -> MassFunction:
    """Denoeux's cautious rule, for sources that may overlap: each event gets its least weight.

    It is idempotent and associative, and keeps conflict on the empty set. Every source must have
    mass on the frame. Cost and symbols are as for `conjunctive_weights`.

    >>> from belief import simple_support
    >>> cautious(simple_support(["a", "b"], "a", 0.7), simple_support(["a", "b"], "a", 0.4))
    MassFunction({a}: 7/10, {a, b}: 3/10)
    """
    frame, focals, validity = read_sources(sources)
    return MassFunction.unchecked(frame, *_least_weights(focals, validity, dual=False))


def bold(*sources: Sources) -> MassFunction:
    """Denoeux's bold rule: as `cautious`, with `disjunctive_weights`.

    Every source must have mass on the empty set.

    >>> from belief import MassFunction
    >>> bold([MassFunction(["a", "b"], {(): 0.5, label: 0.5}) for label in "aab"])
    MassFunction(∅: 1/4, {a}: 1/4, {b}: 1/4, {a, b}: 1/4)
    """
    frame, focals, validity = read_sources(sources)
    negated, validity = _least_weights([f.complements() for f in focals], validity, dual=True)
    return MassFunction.unchecked(frame, negated.complements(), validity)


def lns(*sources: Sources) -> MassFunction:
    """The LNS rule, for a large number of sources, of which most are taken to be reliable.

    Each event's `conjunctive_weights` are multiplied, and that simple mass function keeps the share
    of its support that the event has among all weights below 1. Then these are combined by
    `conjunctive`. No weight may be above 1. With symbols, the result is valid where those that are
    not 1 throughout are below 1. The cost is as for `cautious`.

    >>> from belief import simple_support
    >>> lns([simple_support(["a", "b"], label, 0.5) for label in "aab"])
    MassFunction(∅: 1/12, {a}: 5/12, {b}: 1/12, {a, b}: 5/12)
    """
    frame, focals, validity = read_sources(sources)
    groups, validity = _grouped_weights(focals, validity, dual=False)
    for weights in groups.values():  # a symbolic weight can be 1 without looking it
        weights[:] = [w for w in weights if signs.sign(1 - to_sympy(w), validity) != 0]
    groups = {mask: weights for mask, weights in groups.items() if weights}
    count, softened = sum(map(len, groups.values())), {}
    for mask, weights in groups.items():
        problem = f"A source is not separable: its weight on {frame.describe(mask)} is above 1."
        validity = signs.require(validity, {1 - to_sympy(w) for w in weights}, ">", problem)
        support = 1 - product_of([to_sympy(weight) for weight in weights])
        softened[mask] = read_number(1 - support * len(weights) / count)
    return MassFunction.unchecked(frame, masses_of(len(frame), softened), validity)


def _grouped_weights(
    focals: list[FocalSets], validity: sympy.Basic, dual: bool
) -> tuple[dict[int, list[Any]], sympy.Basic]:
    """For each event, the sources' weights other than 1; and where all sources have weights."""
    for focal in focals:
        validity = require_top(focal, validity, dual)
    groups = defaultdict(list)
    for focal in progress(focals, "sources"):
        for mask, weight in weights_of(focal).items():
            groups[mask].append(weight)
    return groups, validity


def _least_weights(
    focals: list[FocalSets], validity: sympy.Basic, dual: bool
) -> tuple[FocalSets, sympy.Basic]:
    candidates, validity = _grouped_weights(focals, validity, dual)
    least = {}
    for mask, weights in candidates.items():
        weights += [1] * (len(weights) < len(focals))
        symbolic = any(isinstance(weight, sympy.Expr) for weight in weights)
        weight = signs.minimum(map(to_sympy, weights), validity) if symbolic else min(weights)
        if weight != 1:
            least[mask] = weight
    return masses_of(focals[0].size, least), validity
