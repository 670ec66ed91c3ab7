"""The witnesses and certificates of the inclusion checks, and `verify()`, from the definitions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import read_number, to_sympy
from belief.capacities.recheck_parameters import condition_is_sound, is_valid_point
from belief.capacities.witnesses import Point
from belief.display import at_values
from belief.frame import Frame, Label
from belief.mass import MassFunction
from belief.verdict import Verdict

Masses = dict[int, Any]
CLAIMS = {
    "pl": "pl-included in the second",
    "q": "q-included in the second",
    "s": "a specialisation of the second",
}


@dataclass(frozen=True, repr=False)
class Excess:
    """On `event`, the first model's `function` ("pl" or "q") is above the second's.

    With symbols, the numbers are those at the parameter values `at`.
    """

    frame: Frame
    function: str
    event: frozenset[Label]
    first: sympy.Expr
    second: sympy.Expr
    at: Point = field(default_factory=dict, hash=False)

    def __repr__(self) -> str:
        name = f"{self.function}({self.frame.describe(self.frame.mask(self.event))})"
        values = f"{self.first} in the first, but {self.second} in the second"
        return f"{at_values(self.at)}{name} is {values}."


@dataclass(frozen=True, repr=False)
class Shortfall:
    """The first model has the mass `first` on `events`; the second has less on their supersets."""

    frame: Frame
    events: tuple[frozenset[Label], ...]
    first: sympy.Expr
    second: sympy.Expr
    at: Point = field(default_factory=dict, hash=False)

    def __repr__(self) -> str:
        shown = [self.frame.describe(self.frame.mask(event)) for event in self.events[:8]]
        return (
            f"{at_values(self.at)}The first has {self.first} on "
            f"{', '.join(shown + ['…'] * (len(self.events) > 8))}, "
            f"but the second has only {self.second} on their supersets."
        )


class Transfer(NamedTuple):
    """`mass` flows from the second model's focal set `source` down to its subset `target`."""

    source: frozenset[Label]
    target: frozenset[Label]
    mass: sympy.Expr


def recheck(verdict: Verdict) -> bool:
    """Whether a verdict is sound on the order that it claims: "pl", "q" or "s" (specialisation)."""
    order = next((name for name, claim in CLAIMS.items() if claim == verdict.claim), None)
    match verdict.subject:
        case (MassFunction() as first, MassFunction() as second) if first.frame == second.frame:
            pass
        case _:
            return False
    if order is None:
        return False
    validity = first.validity & second.validity & verdict.assume
    parameters = first.parameters | second.parameters | validity.free_symbols
    if verdict.holds is not None and verdict.condition != bool(verdict.holds):
        return False
    witness, flow = verdict.witness, verdict.certificate
    if witness is not None and (
        verdict.holds or not _refutes(order, verdict, parameters, validity)
    ):
        return False
    if flow is not None and not (verdict.holds and _flows(flow, first, second)):
        return False
    if parameters or not (first.focal.weights.is_rational and second.focal.weights.is_rational):
        gaps = [to_sympy(gap) for gap in _gaps(order, first, second)]
        return condition_is_sound(verdict, parameters, validity, gaps)
    if verdict.region is not None or verdict.holds is None:
        return False
    if not verdict.holds:
        return witness is not None
    return flow is not None or (order != "s" and min(_gaps(order, first, second)) >= 0)


def _masses(mass: MassFunction) -> Masses:
    pairs = zip(mass.focal.masks.tolist(), mass.focal.weights.values(), strict=True)
    return {mask: read_number(value) for mask, value in pairs}


def _total(values: Iterable[Any]) -> sympy.Expr:
    return sympy.Add(*map(to_sympy, values))


def _flows(flow: Any, first: MassFunction, second: MassFunction) -> bool:
    if not (isinstance(flow, tuple | list) and all(isinstance(step, Transfer) for step in flow)):
        return False
    sent: Masses = defaultdict(int)
    received: Masses = defaultdict(int)
    for step in flow:
        source, target = first.frame.mask(step.source), first.frame.mask(step.target)
        amount = read_number(step.mass)
        if target & ~source or isinstance(amount, sympy.Expr) or amount <= 0:
            return False
        sent[source] += amount
        received[target] += amount
    return sent == _masses(second) and received == _masses(first)


def _refutes(order: str, verdict: Verdict, parameters: frozenset, validity: sympy.Basic) -> bool:
    witness, frame = verdict.witness, verdict.subject[0].frame
    if not isinstance(witness, Shortfall if order == "s" else Excess) or witness.frame != frame:
        return False
    if not is_valid_point(witness.at, parameters, validity):
        return False
    first, second = (_masses(mass.subs(witness.at)) for mass in verdict.subject)
    if isinstance(witness, Shortfall):
        if not isinstance(witness.events, tuple | list):
            return False
        family = {frame.mask(event) for event in witness.events}
        left = _total(first.get(mask, 0) for mask in family)
        right = _total(v for b, v in second.items() if any(a & b == a for a in family))
    else:
        if witness.function != order:
            return False
        a = frame.mask(witness.event)
        left, right = (
            _total(v for b, v in masses.items() if (a & b if order == "pl" else a & b == a))
            for masses in (first, second)
        )
    stated = ((witness.first, left), (witness.second, right))
    honest = all(isinstance(x, sympy.Expr) and signs.sign(x - y) == 0 for x, y in stated)
    return honest and signs.sign(left - right) == 1


def _gaps(order: str, one: MassFunction, other: MassFunction) -> list[Any]:
    """Values that are all non-negative exactly when the order holds.

    Each is what `above` has on the subsets of some set, less what `below` has there. Only unions
    of the sets of `below` matter, for leaving out other labels can only make that smaller.
    """
    first, second, size = _masses(one), _masses(other), len(one.frame)
    if any(isinstance(value, sympy.Expr) for value in (*first.values(), *second.values())):
        first, second = ({m: to_sympy(v) for m, v in part.items()} for part in (first, second))
    if order == "pl":
        below, above = list(second.items()), list(first.items())
    elif order == "q":
        below, above = ([(one.frame.full ^ m, v) for m, v in p.items()] for p in (first, second))
    else:  # Hall's condition, in which the labels are the second's focal sets
        size, above = len(second), [(1 << i, value) for i, value in enumerate(second.values())]
        below = [
            (sum(1 << i for i, b in enumerate(second) if a & b == a), value)
            for a, value in first.items()
        ]
    signed = above + [(mask, -value) for mask, value in below]
    unions = {0}
    for mask, _ in below:
        unions |= {union | mask for union in unions}
        if size << size < len(unions) * len(signed):
            return _all_subset_sums(size, signed)
    return [sum(value for mask, value in signed if mask | union == union) for union in unions]


def _all_subset_sums(size: int, signed: list[tuple[int, Any]]) -> list[Any]:
    sums = [0] * (1 << size)
    for mask, value in signed:
        sums[mask] += value
    for _ in range(size):
        without, holding = sums[::2], sums[1::2]
        sums = without + [a + b for a, b in zip(without, holding, strict=True)]
    return sums
