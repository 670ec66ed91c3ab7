"""Checking any property that compares sums of values, from its definition alone."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np

from belief.arguments import require_switch
from belief.budget import Limit
from belief.capacities.inequalities import Batch
from belief.capacities.recheck_law import recheck_law
from belief.capacities.search import judge
from belief.capacities.witnesses import BrokenLaw, Law, Point
from belief.capacity import as_set_function, as_table_or_mass
from belief.errors import InputTypeError, brief
from belief.frame import Frame
from belief.model import Model
from belief.progress import progress
from belief.set_function import SetFunction, all_events
from belief.verdict import Verdict

LAW_CASES = Limit("law_cases", 1 << 21, "choices of events")
_CASES_AT_ONCE = 1024


def check_law(
    subject: SetFunction | Model,
    law: Callable[..., Any],
    claim: str = "subject to this law",
    *,
    equal: bool = False,
    assume: Any = None,
) -> Verdict:
    """Whether f obeys a law of your own, for every choice of events.

    `law` takes some events, as frozensets, and returns two lists of events: the sum of f over the
    first must be at least that over the second, or the same if `equal`. An event may be repeated.
    It returns None for events of which it asks nothing. `claim` is worded to follow "is". With n
    arguments it is called 2^(nK) times. Symbols are accepted.

    >>> from belief import Capacity, check_law
    >>> def rises_with_size(a, b):
    ...     return ([a], [b]) if len(a) > len(b) else None
    >>> heavy = Capacity(["a", "b", "c"], lambda event: int("a" in event))
    >>> check_law(heavy, rises_with_size, "ordered by size")
    It is not ordered by size. f({b, c}) ≥ f({a}) fails: 0 < 1.
    """
    require_switch(equal, "equal")
    if not isinstance(claim, str):
        raise InputTypeError(f"The claim must be text, not {brief(claim)}.")
    wanted, given = _StatedLaw(claim, law, _arity(law), equal), as_table_or_mass(subject)
    LAW_CASES.check(1 << len(given.frame) * wanted.arity, "This law", "Use fewer labels.")
    return judge(wanted, as_set_function(given), assume)


def _arity(law: Callable[..., Any]) -> int:
    given = inspect.signature(law).parameters.values() if callable(law) else ()
    arity = sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in given)
    if not arity:
        raise InputTypeError(
            f"The law must be a function with one argument for each event, not {brief(law)}."
        )
    return arity


@dataclass(frozen=True)
class _StatedLaw:
    claim: str
    law: Callable[..., Any]
    arity: int
    equal: bool

    def batches(self, subject: Any) -> Iterator[Batch]:
        frame, count = subject.frame, len(subject.table)
        events = list(all_events(frame))
        tops = dict(zip(events, subject.table.numerators.tolist(), strict=True))
        zero = tops[frozenset()] * 0

        def total(side: list[Any]) -> Any:
            known = (e if type(e) is frozenset and e in tops else _read(frame, e) for e in side)
            return sum(map(tops.__getitem__, known), zero)

        cases = product(events, repeat=self.arity)
        for start in progress(range(0, count**self.arity, _CASES_AT_ONCE), "Choices of events"):
            sides = map(self.sides, islice(cases, _CASES_AT_ONCE))
            gaps = np.fromiter((total(left) - total(right) for left, right in sides), object)

            def masks(index: int, start: int = start) -> list[int]:
                return list(map(int, np.unravel_index(start + index, [count] * self.arity)))

            yield Batch(Law.STATED, gaps, masks, self.equal)

    def sides(self, events: Any) -> Any:
        sides = self.law(*events)
        if sides is None:
            return [], []
        if not isinstance(sides, tuple | list) or list(map(type, sides)) != [list, list]:
            raise InputTypeError(
                "The law must return two lists of events, such as `[a | b], [a, b]`, or None; "
                f"it returned {brief(sides)}."
            )
        return sides

    def witness(self, subject: Any, batch: Batch, index: int, at: Point) -> BrokenLaw:
        frame = subject.frame
        events = tuple(map(frame.event, batch.events(index)))
        sides = tuple(tuple(_read(frame, event) for event in side) for side in self.sides(events))
        left, right = (subject.table.take(list(map(frame.mask, side))).total() for side in sides)
        return BrokenLaw(frame, events, sides, self.equal, left, right, left - right, at)

    def recheck(self, verdict: Verdict) -> bool:
        return verdict.claim == self.claim and recheck_law(
            self.law, self.arity, self.equal, verdict
        )


def _read(frame: Frame, event: Any) -> frozenset[Any]:
    return frame.event(frame.mask(event))
