"""A bound together with the distribution that attains it and the multipliers that prove it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import sympy

from belief.arguments import require_switch
from belief.display import Displayed
from belief.errors import InputError, brief_name
from belief.frame import Event, Gamble, Label
from belief.verdict import is_sound
from credal.assessments import Assessment, Assessments, expectation
from credal.bets import Stake, reason
from credal.coherence import search
from credal.coherence.book import Book
from credal.conditioning import updated
from credal.credal_set import Subject, core, require_numbers
from credal.vertices import Vertices


@dataclass(frozen=True, repr=False)
class Bound(Displayed):
    """The `assessments` imply `statement`, and no better bound.

    The `stakes` are the dual multipliers: together their bets never pay more than the bet of the
    statement. `guard` is as in `Improvement`. `distribution`, which is already conditioned, attains
    the bound. It is the update of the first of the `layers` that makes the condition possible; each
    of these meets the assessments whose condition no earlier one makes possible.
    """

    statement: Assessment
    distribution: dict[Label, sympy.Expr] = field(hash=False)
    stakes: tuple[Stake, ...]
    guard: tuple[Stake, ...]
    layers: Vertices = field(hash=False)
    regular: bool
    assessments: Assessments

    @property
    def value(self) -> sympy.Expr:
        """The bound itself."""
        return self.statement.upper if self.statement.lower is None else self.statement.lower

    def verify(self) -> bool:
        """Recheck both halves of the proof by plain arithmetic."""
        return is_sound(Bound._recheck, self)

    def _recheck(self) -> bool:
        book = Book.of(self.assessments)
        bet, point = book.read(self.statement), book.distribution(self.distribution)
        if not book.implies(bet, self.stakes, self.guard, guarded=not self.regular):
            return False
        if book.attained(self.layers) is None:
            return False
        for layer in self.layers[: 1 if self.regular else None]:
            inside = [p * (bet.on >> i & 1) for i, p in enumerate(book.distribution(layer))]
            if total := sum(inside):
                mean = sum(p * value for p, value in zip(point, bet.gamble, strict=True))
                return mean == bet.price and point == [p / total for p in inside]
        return False

    def __repr__(self) -> str:
        at = ", ".join(f"{brief_name(label)}: {p}" for label, p in self.distribution.items() if p)
        return f"{self.statement}, by {reason(self.stakes)}. It is attained at {{{at}}}."


def prove_lower(
    model: Subject,
    gamble: Gamble | None = None,
    *,
    event: Event | None = None,
    given: Event | None = None,
    regular: bool = False,
) -> Bound:
    """The lower expectation of a gamble, or the lower probability of an `event`, with its proof.

    With `given`, the bound is that of `condition_natural`, or if `regular` of `condition_regular`.
    The proof speaks of the `assessments` of the model's credal set, so a set that has none stated
    first lists its facets. It costs a linear program or a few. No symbols are accepted.

    >>> import credal
    >>> mean = credal.CredalSet([1, 2, 3], [credal.expectation([1, 2, 3], lower=2.5)])
    >>> credal.prove_lower(mean, event=3)
    P({3}) ≥ 1/2, by staking 1 on E((1, 2, 3)) ≥ 5/2. It is attained at {2: 1/2, 3: 1/2}.
    """
    return _prove(model, gamble, event, given, regular, "lower")


def prove_upper(
    model: Subject,
    gamble: Gamble | None = None,
    *,
    event: Event | None = None,
    given: Event | None = None,
    regular: bool = False,
) -> Bound:
    """The upper bound with its proof; see `prove_lower`.

    >>> import credal
    >>> mean = credal.CredalSet([1, 2, 3], [credal.expectation([1, 2, 3], lower=2.5)])
    >>> bound = credal.prove_upper(mean, event=1)
    >>> bound.value, bound.distribution, bound.verify()
    (1/4, {1: 1/4, 2: 0, 3: 3/4}, True)
    """
    return _prove(model, gamble, event, given, regular, "upper")


def _prove(model: Subject, gamble: Any, event: Any, given: Any, regular: bool, side: str) -> Bound:
    require_switch(regular, "regular")
    if (gamble is None) == (event is None):
        raise InputError("Give either a gamble or event=, and not both.")
    form = core(model).form
    form.require_rational("A proof of a bound")
    frame, mask = form.frame, form.frame.full
    values = frame.indicator(frame.mask(event)) if gamble is None else frame.gamble(gamble)
    require_numbers(values, "The gamble")
    if given is not None:
        mask = updated(form, frame.indicator(frame.mask(given)), regular).form.possible
        if not (regular or form.is_plain or form.has_constraints or form.lower_probability(mask)):
            form, regular = form.relaxed(mask), True  # its facets say nothing given this event
    system, direction = form.system, 1 if side == "lower" else -1
    best = search.least(system, values * direction, mask, regular)
    condition = None if given is None else frame.event(mask)
    rule = expectation(values, given=condition, **{side: direction * best.value})
    rest = system.layers(0).points if system.assessments.is_conditional else ()
    return Bound(
        Assessments(frame, [rule]).statement(0),
        dict(zip(frame, (best.point * frame.indicator(mask)).values(), strict=True)),
        system.stakes(best.amounts),
        system.stakes(best.layers.amounts),
        Vertices.of([*best.layers.points, best.point, *rest]),
        regular,
        system.assessments,
    )
