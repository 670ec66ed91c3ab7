"""What shows that a set function lacks a property: one inequality, in the user's labels."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import reduce
from typing import TypeAlias

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray
from belief.display import at_values
from belief.frame import Frame, Label
from belief.masks import mask_array

SHOWN_TERMS = 8

Point: TypeAlias = Mapping[sympy.Symbol, sympy.Expr]
Values: TypeAlias = Callable[[np.ndarray], ScaledArray]
"""The values of a set function at an array of masks."""


class Law(StrEnum):
    """An inequality or equation that a property asks of some events."""

    NORMALIZED = "f(∅) = 0 and f(frame) = 1"
    MONOTONE = "f(B) ≥ f(A) when A ⊆ B"
    K_MONOTONE = "f(union) ≥ the inclusion-exclusion sum over intersections"
    K_ALTERNATING = "the inclusion-exclusion sum over unions ≥ f(intersection)"
    SUPERADDITIVE = "f(A ∪ B) ≥ f(A) + f(B) when A ∩ B = ∅"
    SUBADDITIVE = "f(A) + f(B) ≥ f(A ∪ B) when A ∩ B = ∅"
    ADDITIVE = "f(A ∪ B) = f(A) + f(B) when A ∩ B = ∅"
    SYMMETRIC = "f(A) = f(B) when A and B have one size"
    MINITIVE = "f(A ∩ B) = min(f(A), f(B))"
    MAXITIVE = "f(A ∪ B) = max(f(A), f(B))"
    NONNEGATIVE_MASS = "m(A) ≥ 0"
    ZERO_MASS = "m(A) = 0"
    STATED = "what `check_law` was given"


@dataclass(frozen=True, repr=False)
class Violation:
    """`law` fails for `events`: its sides are `left` and `right`, and `gap` is `left - right`.

    With symbols, the numbers are those at the parameter values `at`.
    """

    frame: Frame
    law: Law
    events: tuple[frozenset[Label], ...]
    left: sympy.Expr
    right: sympy.Expr
    gap: sympy.Expr
    at: Point = field(default_factory=dict, hash=False)

    def __repr__(self) -> str:
        masks = [self.frame.mask(event) for event in self.events]
        left, right = (
            [f"f({self.frame.describe(mask)})" for mask in side[: SHOWN_TERMS + 1].tolist()]
            for side in _terms(self.law, masks, len(self.frame))
        )
        if self.law in (Law.MINITIVE, Law.MAXITIVE):
            right = [f"{'min' if self.law is Law.MINITIVE else 'max'}({', '.join(right)})"]
        return _failure(self, left, right, equal="≥" not in self.law)


@dataclass(frozen=True, repr=False)
class BrokenLaw:
    """A law of the user's own fails for `events`, of which it compares the two `sides`.

    The other fields are those of a `Violation`.
    """

    frame: Frame
    events: tuple[frozenset[Label], ...]
    sides: tuple[tuple[frozenset[Label], ...], ...]
    equal: bool
    left: sympy.Expr
    right: sympy.Expr
    gap: sympy.Expr
    at: Point = field(default_factory=dict, hash=False)

    def __repr__(self) -> str:
        left, right = (
            [f"f({self.frame.describe(self.frame.mask(event))})" for event in side]
            for side in self.sides
        )
        return _failure(self, left, right, equal=self.equal)


@dataclass(frozen=True, repr=False)
class MoebiusMass:
    """`law` fails because `event` has the Möbius `mass`, at the parameter values `at` if any."""

    frame: Frame
    law: Law
    event: frozenset[Label]
    mass: sympy.Expr
    at: Point = field(default_factory=dict, hash=False)

    def __repr__(self) -> str:
        event = self.frame.describe(self.frame.mask(self.event))
        fault = "< 0" if self.law is Law.NONNEGATIVE_MASS else "≠ 0"
        found = f"m({event}) = {self.mass} {fault}"
        return f"{at_values(self.at)}{found}, where m is the Möbius transform."


def violation(frame: Frame, law: Law, masks: Sequence[int], values: Values, at: Point) -> Violation:
    """The record of a law that fails at the events `masks`."""
    on_left, on_right = map(values, _terms(law, masks, len(frame)))
    left, right = on_left.total(), on_right.total()
    if law is Law.NORMALIZED:
        right = sympy.Integer(masks[0] != 0)
    elif law in (Law.MINITIVE, Law.MAXITIVE):
        right = (signs.minimum if law is Law.MINITIVE else signs.maximum)(on_right.values())
    return Violation(frame, law, tuple(map(frame.event, masks)), left, right, left - right, at)


def _terms(law: Law, masks: Sequence[int], size: int) -> tuple[np.ndarray, np.ndarray]:
    """The events on each side of a law."""
    given = mask_array(masks, size)
    union, common = (mask_array([reduce(op, masks)], size) for op in (operator.or_, operator.and_))
    if law is Law.K_MONOTONE:
        return _inclusion_exclusion(given, union, operator.and_)
    if law is Law.K_ALTERNATING:
        return _inclusion_exclusion(given, common, operator.or_)[::-1]
    if law in (Law.NORMALIZED, Law.SYMMETRIC):
        return given[:1], given[1:]
    if law is Law.MONOTONE:
        return given[1:], given[:1]
    if law is Law.SUBADDITIVE:
        return given, union
    return common if law is Law.MINITIVE else union, given


def _inclusion_exclusion(
    masks: np.ndarray, start: np.ndarray, join: Callable[..., np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """`start` joined with each even number of `masks`, and with each odd number."""
    even, odd = start, start[:0]
    for mask in masks:
        even, odd = np.concatenate([even, join(odd, mask)]), np.concatenate([odd, join(even, mask)])
    return even, odd


def _failure(found: Violation | BrokenLaw, left: list[str], right: list[str], equal: bool) -> str:
    wanted, actual = "=≠" if equal else "≥<"
    needed = f"{_sum(left) or found.left} {wanted} {_sum(right) or found.right}"
    return f"{at_values(found.at)}{needed} fails: {found.left} {actual} {found.right}."


def _sum(terms: list[str]) -> str:
    return " + ".join(terms[:SHOWN_TERMS] + ["…"] * (len(terms) > SHOWN_TERMS))
