"""Taking one source back out of a combination."""

from __future__ import annotations

import numpy as np
import sympy

from belief.arithmetic.scaled import Kind, ScaledArray
from belief.evidence.lattice import Lattice
from belief.evidence.normalization import require_nonnegative, rescaled
from belief.evidence.sources import read_sources
from belief.evidence.weights import WEIGHT_BITS, divisible, require_top
from belief.focal import FocalSets
from belief.mass import MassFunction
from belief.model import Model

NOT_A_PART = "The source cannot be taken out of this combination."


def decombine_conjunctive(combined: Model, source: Model) -> MassFunction:
    """The masses m for which `conjunctive(m, source)` is `combined`: commonalities are divided.

    `source` must have mass on the frame, and no mass of the result may be negative; with symbols,
    both join its `validity`. The cost grows with the number of intersections of focal sets.

    >>> from belief import simple_support
    >>> both, one = simple_support(["a", "b"], "a", 0.75), simple_support(["a", "b"], "a", 0.5)
    >>> decombine_conjunctive(both, one)
    MassFunction({a}: 1/2, {a, b}: 1/2)
    """
    frame, focals, validity = read_sources((combined, source))
    focal, validity = _quotient(focals, validity, dual=False)
    validity = require_nonnegative(frame, focal, validity, NOT_A_PART)
    return MassFunction.unchecked(frame, focal, validity)


def decombine_dempster(combined: Model, source: Model) -> MassFunction:
    """The masses m, none on the empty set, for which `dempster(m, source)` is `combined`.

    `combined` is normalised first. Otherwise it is as `decombine_conjunctive`.

    >>> from belief import bayesian, dempster, simple_support
    >>> witness = simple_support([0, 1], 0, 0.5)
    >>> decombine_dempster(dempster(bayesian([0.2, 0.8]), witness), witness)
    MassFunction({0}: 1/5, {1}: 4/5)
    """
    frame, focals, validity = read_sources((combined, source))
    focal, validity = _quotient(focals, validity, dual=False)
    focal = focal.select(focal.nonempty)
    validity = require_nonnegative(frame, focal, validity, NOT_A_PART)
    return rescaled(frame, focal, validity, "All the combined mass is on the empty set.")


def decombine_disjunctive(combined: Model, source: Model) -> MassFunction:
    """The masses m for which `disjunctive(m, source)` is `combined`: implicabilities are divided.

    `source` must have mass on the empty set. Otherwise it is as `decombine_conjunctive`.

    >>> from belief import MassFunction, bayesian, discount
    >>> doubt = MassFunction([0, 1], {(): 0.9, (0, 1): 0.1})
    >>> decombine_disjunctive(discount(bayesian([0.2, 0.8]), rate=0.1), doubt)
    MassFunction({0}: 1/5, {1}: 4/5)
    """
    frame, focals, validity = read_sources((combined, source))
    negated, validity = _quotient([focal.complements() for focal in focals], validity, dual=True)
    focal = negated.complements()
    validity = require_nonnegative(frame, focal, validity, NOT_A_PART)
    return MassFunction.unchecked(frame, focal, validity)


def _quotient(
    focals: list[FocalSets], validity: sympy.Basic, dual: bool
) -> tuple[FocalSets, sympy.Basic]:
    validity = require_top(focals[1], validity, dual)
    lattice = Lattice(focals[0].size, [mask for focal in focals for mask in focal.masks.tolist()])
    rational = all(focal.weights.is_rational for focal in focals)
    top, bottom = (divisible(lattice.commonalities(focal), rational) for focal in focals)
    quotients = ScaledArray.of(top / bottom)
    if quotients.kind is Kind.FRACTION:  # unrelated denominators multiply in every mass
        denominators = [int(value.denominator) for value in quotients.numerators.tolist()]
        lengths = lattice.gather(np.array([q.bit_length() for q in denominators]), np.add)
        bits = np.minimum(lengths, sum(q.bit_length() for q in set(denominators))).sum()
        WEIGHT_BITS.check(int(bits), "This decombination", "Use masses with fewer focal sets.")
    return lattice.masses(quotients), validity
