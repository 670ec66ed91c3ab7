"""`verify()` for the checks on set functions. Nothing here is used by the search."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import sympy
from sympy.polys.rings import PolyElement

from belief.arithmetic import polynomials, signs
from belief.arithmetic.scaled import Kind, ScaledArray, value_of
from belief.capacities.definitions import OnMasses, OnTable
from belief.capacities.recheck_parameters import condition_is_sound, is_valid_point
from belief.capacities.witnesses import Law, MoebiusMass, Violation
from belief.mass import MassFunction
from belief.set_function import SetFunction
from belief.verdict import Verdict

_LAWS = {
    "monotone": [Law.MONOTONE],
    "k_monotone": [Law.K_MONOTONE],
    "k_alternating": [Law.K_ALTERNATING],
    "belief_function": [Law.NORMALIZED, Law.NONNEGATIVE_MASS],
    "superadditive": [Law.SUPERADDITIVE],
    "subadditive": [Law.SUBADDITIVE],
    "additive": [Law.ADDITIVE],
    "k_additive": [Law.ZERO_MASS],
    "symmetric": [Law.SYMMETRIC],
    "necessity": [Law.NORMALIZED, Law.MINITIVE],
    "possibility": [Law.NORMALIZED, Law.MAXITIVE],
}


def recheck(claim: str, name: str, orders: tuple[int, ...], verdict: Verdict) -> bool:
    """Whether a verdict on the property `name` (of order k, if `orders` is `(k,)`) is sound."""
    if verdict.claim != claim:
        return False
    subject = verdict.subject
    if verdict.witness is not None and (verdict.holds or not _refutes(name, orders, verdict)):
        return False
    numbers, arrays = _definition(name, orders, subject)
    if not numbers.is_rational:
        distinct = dict.fromkeys(top for array in arrays for top in array.ravel().tolist())
        below = _expression(numbers.denominator)
        gaps = [_expression(top) / below for top in distinct]
    elif verdict.witness is not None or any(array.min(initial=0) < 0 for array in arrays):
        gaps = [sympy.S.NegativeOne]
    else:
        gaps = []
    return answer_is_sound(verdict, gaps, rational=numbers.is_rational)


def answer_is_sound(verdict: Verdict, gaps: list[sympy.Expr], *, rational: bool) -> bool:
    """Whether a verdict says where no gap is negative. If `rational`, only those are given."""
    validity = verdict.subject.validity & verdict.assume
    parameters = verdict.subject.parameters | validity.free_symbols
    if verdict.holds is False and verdict.witness is None and rational:
        return False
    if rational and not parameters:
        return (verdict.holds, verdict.condition, verdict.region) == (not gaps, not gaps, None)
    return condition_is_sound(verdict, parameters, validity, gaps)


def _definition(
    name: str, orders: tuple[int, ...], subject: SetFunction | MassFunction
) -> tuple[ScaledArray, Iterator[np.ndarray]]:
    numbers = subject.focal.weights if isinstance(subject, MassFunction) else subject.table
    if numbers.kind is Kind.POLYNOMIAL:
        numbers = numbers.reduced()  # so that the denominator vanishes only at poles
    on: OnMasses | OnTable
    if isinstance(subject, MassFunction):
        masses = zip(subject.focal.masks.tolist(), numbers.numerators.tolist(), strict=True)
        on = OnMasses(len(subject.frame), dict(masses), numbers.denominator)
    else:
        on = OnTable(numbers.numerators, numbers.denominator, numbers.is_rational)
    return numbers, getattr(on, name)(*orders)


def _expression(part: Any) -> sympy.Expr:
    return polynomials.expression(part) if isinstance(part, PolyElement) else sympy.sympify(part)


def _refutes(name: str, orders: tuple[int, ...], verdict: Verdict) -> bool:
    """Whether the witness is what it says, and contradicts the property."""
    witness, subject = verdict.witness, verdict.subject
    laws = [Law.MONOTONE] if orders == (1,) and name != "k_additive" else _LAWS[name]
    if not isinstance(witness, Violation | MoebiusMass) or witness.law not in laws:
        return False
    validity = subject.validity & verdict.assume
    parameters = subject.parameters | validity.free_symbols
    if witness.frame != subject.frame or not is_valid_point(witness.at, parameters, validity):
        return False
    subject = subject.subs(witness.at)
    if isinstance(witness, MoebiusMass):
        mask = subject.frame.mask(witness.event)
        mass = _mass(subject, mask)
        if witness.law is Law.ZERO_MASS:
            wrong = mask.bit_count() > orders[0] and signs.sign(mass) in (-1, 1)
        else:
            wrong = witness.law is Law.NONNEGATIVE_MASS and signs.sign(mass) == -1
        return wrong and is_same(witness.mass, mass)
    if not isinstance(witness.events, tuple | list):
        return False
    masks = [subject.frame.mask(event) for event in witness.events]
    sides = _sides(witness.law, masks, subject.frame.full, max(orders, default=0), _summer(subject))
    if sides is None:
        return False
    left, right = sides
    wrong = signs.sign(left - right) in ((-1,) if "≥" in witness.law else (-1, 1))
    stated = (witness.left, witness.right, witness.gap)
    return wrong and all(map(is_same, stated, (left, right, left - right)))


def _sides(
    law: Law, masks: list[int], full: int, k: int, total: Callable[..., sympy.Expr]
) -> tuple[sympy.Expr, sympy.Expr] | None:
    """Both sides of a law, or None if it does not speak of these events."""
    if law is Law.NORMALIZED:
        return (total(*masks), sympy.Integer(masks == [full])) if masks in ([0], [full]) else None
    if law in (Law.K_MONOTONE, Law.K_ALTERNATING):
        if not 2 <= len(masks) <= k:
            return None
        flip = full if law is Law.K_ALTERNATING else 0  # unions, through complements
        whole, odd, even = 0, [], []  # type: int, list[int], list[int]
        for mask in (mask ^ flip for mask in masks):
            whole |= mask
            odd, even = [*odd, mask, *(m & mask for m in even)], [*even, *(m & mask for m in odd)]
        first, second = (total(*(m ^ flip for m in side)) for side in ([whole, *even], odd))
        return (second, first) if flip else (first, second)
    if len(masks) != 2:
        return None
    a, b = masks
    if law is Law.MONOTONE:
        return (total(b), total(a)) if a & b == a else None
    if law is Law.SYMMETRIC:
        return (total(a), total(b)) if a.bit_count() == b.bit_count() else None
    if law in (Law.MINITIVE, Law.MAXITIVE):
        low, high = (b, a) if signs.sign(total(a) - total(b)) == 1 else (a, b)
        return (total(a & b), total(low)) if law is Law.MINITIVE else (total(a | b), total(high))
    if a & b or law not in (Law.SUPERADDITIVE, Law.SUBADDITIVE, Law.ADDITIVE):
        return None
    return (total(a, b), total(a | b)) if law is Law.SUBADDITIVE else (total(a | b), total(a, b))


def _summer(subject: SetFunction | MassFunction) -> Callable[..., sympy.Expr]:
    """A function that adds the subject's values at some masks."""

    def total(*masks: int) -> sympy.Expr:
        if isinstance(subject, MassFunction):
            pairs = subject.focal.pairs.items()
            tops = [top for mask in masks for focal, top in pairs if focal & mask == focal]
            return value_of(sum(tops), subject.focal.denominator)
        tops = subject.table.numerators[list(masks)].tolist()
        return value_of(sum(tops), subject.table.denominator)

    return total


def _mass(subject: SetFunction | MassFunction, mask: int) -> sympy.Expr:
    if isinstance(subject, MassFunction):
        return value_of(subject.focal.pairs.get(mask, 0), subject.focal.denominator)
    even, odd = [mask], []  # type: list[int], list[int]
    for bit in (1 << place for place in range(mask.bit_length()) if mask >> place & 1):
        even, odd = even + [m ^ bit for m in odd], odd + [m ^ bit for m in even]
    return _summer(subject)(*even) - _summer(subject)(*odd)


def is_same(stated: Any, value: sympy.Expr) -> bool:
    return stated == value or (isinstance(stated, sympy.Expr) and signs.sign(stated - value) == 0)
