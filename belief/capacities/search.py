"""From the inequalities of a property to its verdict, for numbers and for symbols."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np
import sympy

from belief.arithmetic import limbs, signs
from belief.arithmetic.scaled import Kind, ScaledArray, value_of
from belief.capacities.inequalities import Batch, first_failure
from belief.capacities.recheck import recheck
from belief.capacities.witnesses import Law, MoebiusMass, Point, Violation, violation
from belief.capacity import as_table_or_mass
from belief.errors import InputError
from belief.focal import FocalSets
from belief.mass import MassFunction
from belief.set_function import SetFunction
from belief.verdict import Verdict


class Question(Protocol):
    """What `judge` needs: the inequalities, the record of one that fails, and the recheck."""

    @property
    def claim(self) -> str: ...
    def batches(self, subject: Any) -> Iterator[Batch]: ...
    def witness(self, subject: Any, batch: Batch, index: int, at: Point) -> Any: ...
    def recheck(self, verdict: Verdict) -> bool: ...


@dataclass(frozen=True)
class Property:
    """How to test one property. `on_table` has the name of its definition in `definitions`."""

    claim: str
    on_table: Callable[..., Iterator[Batch]]
    on_masses: Callable[..., Iterator[Batch]]
    orders: tuple[int, ...] = ()
    """The k of k-monotone and the like."""

    def batches(self, subject: SetFunction | MassFunction) -> Iterator[Batch]:
        if isinstance(subject, MassFunction):
            return self.on_masses(subject.focal)
        return self.on_table(subject.table, *self.orders)

    def witness(
        self, subject: SetFunction | MassFunction, batch: Batch, index: int, at: Point
    ) -> Violation | MoebiusMass:
        frame, numbers = subject.frame, _numbers(subject)
        masks = batch.events(index)
        if batch.law in (Law.NONNEGATIVE_MASS, Law.ZERO_MASS):
            parts = [limb[index] for limb in batch.limbs or [batch.gaps]]
            mass = value_of(limbs.integer(parts) if parts[1:] else parts[0], numbers.denominator)
            return MoebiusMass(frame, batch.law, frame.event(masks[0]), mass, at)
        if isinstance(subject, MassFunction):
            return violation(frame, batch.law, masks, partial(_beliefs, subject.focal), at)
        return violation(frame, batch.law, masks, numbers.take, at)

    def recheck(self, verdict: Verdict) -> bool:
        return recheck(self.claim, self.on_table.__name__, self.orders, verdict)


def judge(wanted: Question, subject: object, assume: object = None) -> Verdict:
    """Whether a set function, or a model's lower probability, has a property."""
    given, assumed = as_table_or_mass(subject), signs.read_condition(assume)
    numbers = _numbers(given)
    if numbers.is_rational and assumed is sympy.true and given.validity is sympy.true:
        witness = find_witness(wanted, given, {})
        return Verdict(wanted.claim, witness is None, given, wanted.recheck, witness)
    refuse_namesakes(given.parameters, assumed)
    validity = given.validity & assumed
    gaps = distinct_gaps(wanted.batches(given), numbers, validity)
    found = signs.decide_all(gaps, ">=", validity, given.parameters)
    point = found.counterexample
    return Verdict(
        wanted.claim,
        found.holds,
        given,
        wanted.recheck,
        None if point is None else find_witness(wanted, given.subs(point), point),
        condition=found.condition,
        region=found.region,
        undecided=found.undecided,
        assume=assumed,
    )


def refuse_namesakes(parameters: frozenset[sympy.Symbol], assumed: sympy.Basic) -> None:
    """To sympy, symbols of one name with other assumptions are unrelated, and print the same."""
    names = set(map(str, parameters))
    for symbol in assumed.free_symbols - parameters:
        if str(symbol) in names:
            raise InputError(
                f"The {symbol} in assume= is not the model's {symbol}: they were made with "
                "different assumptions. Use the one in `model.parameters`."
            )


def distinct_gaps(
    batches: Iterable[Batch], numbers: ScaledArray, validity: sympy.Basic
) -> list[sympy.Expr]:
    """Values that are all non-negative exactly when the batches hold, without repeats."""
    if numbers.is_rational:
        return [sympy.S.NegativeOne] * any(first_failure(batch) is not None for batch in batches)
    numerators: dict[Any, None] = {}
    for batch in batches:
        distinct = dict.fromkeys(batch.gaps.ravel().tolist())
        numerators.update(distinct)
        if batch.equal:
            numerators.update(dict.fromkeys(-top for top in distinct))
    below = numbers.denominator
    if numbers.kind is Kind.POLYNOMIAL and (side := signs.sign(below.as_expr(), validity)):
        below = below.ring(side)  # only its sign matters, and cancelling against it is slow
    return [value_of(top, below) for top in numerators]


def find_witness(wanted: Question, subject: SetFunction | MassFunction, at: Point) -> Any:
    """The first inequality that fails for a subject without parameters."""
    numbers = _numbers(subject)
    for batch in wanted.batches(subject):
        index = first_failure(batch) if numbers.is_rational else _first_irrational(batch, numbers)
        if index is not None:
            return wanted.witness(subject, batch, index, at)
    return None


def _numbers(subject: SetFunction | MassFunction) -> ScaledArray:
    return subject.focal.weights if isinstance(subject, MassFunction) else subject.table


def _first_irrational(batch: Batch, numbers: ScaledArray) -> int | None:
    tops = batch.gaps.ravel().tolist()
    wrong = (-1, 1) if batch.equal else (-1,)
    for top in dict.fromkeys(tops):
        if signs.sign(value_of(top, numbers.denominator)) in wrong:
            return tops.index(top)
    return None


def _beliefs(focal: FocalSets, masks: np.ndarray) -> ScaledArray:
    return ScaledArray.of(focal.weights.total(focal.masks & ~mask == 0) for mask in masks)
