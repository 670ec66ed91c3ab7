"""Correcting a source for what is known of its reliability. A rate of 0 changes nothing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy

from belief.arithmetic.reading import Number
from belief.errors import InputError, InputTypeError, brief
from belief.evidence.normalization import rescaled
from belief.evidence.placing import simple
from belief.evidence.products import Lookout, added, intersections, over_pairs, unions
from belief.evidence.sources import read_proportions
from belief.focal import FocalSets
from belief.mass import MassFunction, as_mass
from belief.model import Model
from belief.set_function import masks_of_keys


def discount(model: Model, *, rate: Number) -> MassFunction:
    """Shafer's discounting: the share `rate` of every mass moves to the frame.

    The rate is 1 less the reliability. It costs one pass, and accepts symbols, in the rate too.

    >>> from belief import bayesian
    >>> discount(bayesian({"a": 0.5, "b": 0.5}), rate=0.1)
    MassFunction({a}: 9/20, {b}: 9/20, {a, b}: 1/10)
    """
    mass = as_mass(model)
    share, validity = read_proportions([rate], mass.validity, "The rate")
    doubt = simple(len(mass.frame), mass.frame.full, share, rest=0)
    return MassFunction.unchecked(mass.frame, unions([mass.focal, doubt]), validity)


def reinforce(model: Model, *, rate: Number) -> MassFunction:
    """The share `rate` of the frame's mass moves to the other focal sets, in proportion to them.

    There must be others. At the right rate it undoes `discount` (Mercier, Denoeux and Masson,
    2006). It costs one pass, and accepts symbols.

    >>> from belief import simple_support
    >>> reinforce(simple_support(["a", "b"], "a", 0.5), rate=0.2)
    MassFunction({a}: 3/5, {a, b}: 2/5)
    """
    mass = as_mass(model)
    frame, focal = mass.frame, mass.focal
    share, validity = read_proportions([rate], mass.validity, "The rate")
    if not share.nonzero().any():
        return mass
    problem = "All the mass is on the frame, so there is no other set to reinforce."
    if (focal.sizes == len(frame)).all():
        raise InputError(f"{problem} Name one, with belief.contextual_reinforce.")
    firm = rescaled(frame, focal.select(focal.sizes < len(frame)), validity, problem)
    parts = [(focal, 1 - share), (firm.focal, share)]
    mixed = added([part.reweighted(part.weights * factor) for part, factor in parts])
    return MassFunction.unchecked(frame, mixed, firm.validity)


def contextual_discount(model: Model, *, rates: Mapping[Any, Number]) -> MassFunction:
    """For each context (an event) and its rate, that share of the mass of B moves to `B ∪ context`.

    The rate is the doubt in the source when the truth is in that context (Mercier, Quost and
    Denoeux, 2008). Each context may double the number of focal sets. Symbols are accepted.

    >>> from belief import categorical
    >>> contextual_discount(categorical(["a", "b", "c"], "a"), rates={"b": 0.4})
    MassFunction({a}: 3/5, {a, b}: 2/5)
    """
    mass = as_mass(model)
    contexts, validity = _contexts(mass, rates, rest=0)
    return MassFunction.unchecked(mass.frame, unions([mass.focal, *contexts]), validity)


def contextual_reinforce(model: Model, *, rates: Mapping[Any, Number]) -> MassFunction:
    """As `contextual_discount`, but the share moves to `B ∩ context`, which may be empty.

    >>> from belief import categorical
    >>> contextual_reinforce(categorical(["a", "b", "c"], {"a", "b"}), rates={("b", "c"): 0.4})
    MassFunction({b}: 2/5, {a, b}: 3/5)
    """
    mass = as_mass(model)
    contexts, validity = _contexts(mass, rates, rest=mass.frame.full)
    return MassFunction.unchecked(mass.frame, intersections([mass.focal, *contexts]), validity)


def contextual_negate(model: Model, *, rates: Mapping[Any, Number]) -> MassFunction:
    """As `contextual_discount`, but the share moves to B with each label off the context reversed.

    The source may lie about those labels (Pichon, Mercier, Lefèvre and Delmotte, 2016).

    >>> from belief import categorical
    >>> contextual_negate(categorical(["a", "b", "c"], "a"), rates={"c": 0.4})
    MassFunction({a}: 3/5, {b}: 2/5)
    """
    mass = as_mass(model)
    contexts, validity = _contexts(mass, rates, rest=mass.frame.full)
    focal, reversals = mass.focal, [context.complements() for context in contexts]
    lookout = Lookout(np.bitwise_xor)
    for place, reversal in enumerate(reversals):
        lookout.check(focal, reversals, place)
        focal = over_pairs(focal, reversal, np.bitwise_xor)
    return MassFunction.unchecked(mass.frame, focal, validity)


def _contexts(
    mass: MassFunction, rates: Mapping[Any, Number], rest: int
) -> tuple[list[FocalSets], sympy.Basic]:
    """For each context, its rate on it and the remainder on the set `rest`."""
    if not hasattr(rates, "items"):
        raise InputTypeError(f"The rates must be a mapping from events, not {brief(rates)}.")
    masks, given = masks_of_keys(mass.frame, rates)
    shares, validity = read_proportions(given, mass.validity, "A rate")
    size = len(mass.frame)
    return [simple(size, m, shares.take([i]), rest) for i, m in enumerate(masks)], validity
