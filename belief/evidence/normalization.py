"""From weights on sets to a mass function: rescaling them, and checking their signs."""

from __future__ import annotations

import numpy as np
import sympy
from flint import fmpz

from belief.arithmetic import signs
from belief.arithmetic.scaled import INT64_MAX, ScaledArray
from belief.capacities.witnesses import Law, MoebiusMass
from belief.errors import InputError, PropertyError, brief
from belief.focal import FocalSets
from belief.frame import Frame
from belief.mass import MassFunction, as_mass
from belief.model import Model

SHORT_DENOMINATOR = 1 << 256  # below this, a common factor is not worth a call to numpy


class TotalConflictError(InputError):
    """All the mass is on the empty set, so there is none to rescale."""


def normalize(model: Model) -> MassFunction:
    """Drop the mass of the empty set, and rescale the others to total 1.

    That mass must be below 1; with symbols, this joins the result's `validity`. It costs one pass.

    >>> from belief import MassFunction
    >>> normalize(MassFunction(["a", "b"], {(): 0.2, "a": 0.3, ("a", "b"): 0.5}))
    MassFunction({a}: 3/8, {a, b}: 5/8)
    """
    mass = as_mass(model)
    problem = "All the mass is on the empty set (total conflict). Discount the sources first."
    return normalized(mass.frame, mass.focal, mass.validity, problem)


def normalized(frame: Frame, focal: FocalSets, validity: sympy.Basic, problem: str) -> MassFunction:
    """`normalize` for masses with total 1. `problem` is the message if there is nothing left."""
    empty = focal.numerator(0)
    if empty == 0:
        return MassFunction.unchecked(frame, focal, validity)
    if type(focal.denominator) is not int:
        return rescaled(frame, focal.select(focal.nonempty), validity, problem)
    if not (left := focal.denominator - int(empty)):
        raise TotalConflictError(problem)
    if left < SHORT_DENOMINATOR and focal.has_pairs:
        pairs = focal.pairs.copy()
        del pairs[0]
        focal = FocalSets.from_pairs(focal.size, pairs, left)
    elif focal.has_table:
        numerators = focal.table.numerators.copy()
        numerators[0] = 0
        focal = FocalSets.from_table(_shortened(ScaledArray(numerators, left)))
    else:
        weights = _shortened(ScaledArray(focal.weights.numerators[focal.nonempty], left))
        focal = FocalSets.from_nonzero(focal.size, focal.words[focal.nonempty], weights)
    return MassFunction.unchecked(frame, focal, validity)


def rescaled(frame: Frame, focal: FocalSets, validity: sympy.Basic, problem: str) -> MassFunction:
    """The mass function in proportion to non-negative weights."""
    if not len(focal):
        raise TotalConflictError(problem)
    if not focal.weights.is_rational:
        total = focal.weights.total()
        if signs.sign(total, validity) == 0:
            raise TotalConflictError(problem)
        validity = signs.require(validity, [total], ">", problem)
    weights = _shortened(focal.weights.normalized())
    return MassFunction.unchecked(frame, focal.reweighted(weights), validity)


def require_nonnegative(
    frame: Frame, focal: FocalSets, validity: sympy.Basic, problem: str
) -> sympy.Basic:
    """`validity`, narrowed to where no weight is negative. `problem` opens the error's message."""
    weights = focal.weights
    if not weights.is_rational:
        return signs.require(validity, set(weights.values()), ">=", problem)
    if weights.numerators.min(initial=0) < 0:
        place = int(weights.numerators.argmin())
        mask, mass = focal.masks[place], weights[place]
        raise PropertyError(
            f"{problem} It would give {frame.describe(mask)} the mass {brief(mass)}.",
            MoebiusMass(frame, Law.NONNEGATIVE_MASS, frame.event(mask), mass),
        )
    return validity


def _shortened(weights: ScaledArray) -> ScaledArray:
    """`weights` without their common factor, if it is long enough to pay for the division."""
    if type(weights.denominator) is not int or weights.denominator <= INT64_MAX:
        return weights
    divisor, least_bits = fmpz(weights.denominator), weights.denominator.bit_length() // 4
    for numerator in weights.numerators[::-1]:
        divisor = divisor.gcd(numerator if type(numerator) is fmpz else int(numerator))
        if divisor.bit_length() < least_bits:
            return weights
    quotients = weights.numerators.astype(np.object_) // np.array([divisor], dtype=object)
    return ScaledArray.over(list(map(int, quotients)), int(weights.denominator // divisor))
