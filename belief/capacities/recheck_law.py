"""`verify()` for a law of the user's own, in plain numbers and apart from the search."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import Any

import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import number, to_fmpq
from belief.capacities.recheck import answer_is_sound, is_same
from belief.capacities.recheck_parameters import is_valid_point
from belief.capacities.witnesses import BrokenLaw
from belief.verdict import Verdict


def recheck_law(law: Callable[..., Any], arity: int, equal: bool, verdict: Verdict) -> bool:
    """Whether a verdict on `law`, which takes `arity` events, is sound."""
    subject = verdict.subject
    if verdict.witness is not None and (verdict.holds or not _refutes(law, arity, equal, verdict)):
        return False
    if subject.table.is_rational and verdict.witness is not None:
        return answer_is_sound(verdict, [sympy.S.NegativeOne], rational=True)
    frame, gaps = subject.frame, set()
    values = [
        to_fmpq(value) if subject.table.is_rational else value for value in subject.table.values()
    ]
    for events in product(map(frame.event, range(len(values))), repeat=arity):
        sides: Any = law(*events) or ([], [])
        left, right = (sum(values[frame.mask(event)] for event in side) for side in sides)
        for gap in [left - right, right - left] if equal else [left - right]:
            if isinstance(gap, sympy.Expr) or gap < 0:
                gaps.add(gap)
    doubtful = list(map(number, gaps))
    return answer_is_sound(verdict, doubtful, rational=subject.table.is_rational)


def _refutes(law: Callable[..., Any], arity: int, equal: bool, verdict: Verdict) -> bool:
    witness, frame = verdict.witness, verdict.subject.frame
    validity = verdict.subject.validity & verdict.assume
    if not isinstance(witness, BrokenLaw) or (witness.frame, witness.equal) != (frame, equal):
        return False
    if not is_valid_point(witness.at, verdict.subject.parameters | validity.free_symbols, validity):
        return False
    events = tuple(frame.event(frame.mask(event)) for event in witness.events)
    if events != witness.events or len(events) != arity:
        return False
    sides = tuple(tuple(frame.event(frame.mask(e)) for e in side) for side in law(*events))
    function = verdict.subject.subs(witness.at)
    left, right = (sympy.Add(*(function[event] for event in side)) for side in sides)
    stated = (witness.left, witness.right, witness.gap)
    return (
        sides == witness.sides
        and signs.sign(left - right) in ((-1, 1) if equal else (-1,))
        and all(map(is_same, stated, (left, right, left - right)))
    )
