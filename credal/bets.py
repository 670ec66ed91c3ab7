"""Witnesses in the language of betting.

A lower bound b on the expectation of f given B is a bet that pays f - b if B occurs, and is called
off if not. An upper bound pays b - f. Whoever states a bound accepts its bet at any positive stake.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import sympy

from belief.display import at_values
from belief.errors import PropertyError
from belief.frame import Label
from credal.assessments import SHOWN_RULES, Assessment, describe


class Stake(NamedTuple):
    """A positive multiple of the bet of one bound."""

    assessment: Assessment
    amount: sympy.Expr

    def __repr__(self) -> str:
        return f"{self.amount} on {self.assessment}"


@dataclass(frozen=True, repr=False)
class LosingBet:
    """Together the `stakes` lose at least `loss`, which is positive, whenever `given` occurs.

    `given` is None for a sure loss. Otherwise the loss is partial: all the bets are called off
    outside that event. With symbols, the numbers are those at the parameter values `at`.
    """

    stakes: tuple[Stake, ...]
    loss: sympy.Expr
    given: frozenset[Label] | None = None
    at: Mapping[sympy.Symbol, sympy.Expr] = field(default_factory=dict, hash=False)

    def __repr__(self) -> str:
        when = "whatever happens"
        if self.given is not None:
            when = f"if {describe(self.given)} occurs, and wins nothing if not"
        return (
            f"{at_values(self.at)}Staking {_listed(self.stakes)} loses at least {self.loss} {when}."
        )


@dataclass(frozen=True, repr=False)
class Improvement:
    """The bound of `assessment` is not tight: the `stakes` imply the better bound `implied`.

    The bet at the implied bound pays at least what the stakes pay, whatever happens. If that bet is
    conditional, `guard` is a combination that loses wherever it or a stake is on while the bet is
    off; so these bounds still apply when the condition has probability zero. With symbols, the
    numbers are those at the parameter values `at`.
    """

    assessment: Assessment
    implied: sympy.Expr
    stakes: tuple[Stake, ...]
    guard: tuple[Stake, ...] = ()
    at: Mapping[sympy.Symbol, sympy.Expr] = field(default_factory=dict, hash=False)

    def __repr__(self) -> str:
        better = f"{self.assessment} improves to {self.implied}"
        return f"{at_values(self.at)}{better}, by {reason(self.stakes)}."


class SureLossError(PropertyError):
    """No distribution meets the bounds. `witness` is the `LosingBet`."""

    @classmethod
    def showing(cls, bet: LosingBet) -> SureLossError:
        kind = "sure" if bet.given is None else "partial"
        return cls(f"The bounds incur a {kind} loss. {bet} Loosen or drop one of them.", bet)


def reason(stakes: tuple[Stake, ...]) -> str:
    """Why a bound holds, worded to follow "by"."""
    return f"staking {_listed(stakes)}" if stakes else "the range of its values"


def _listed(stakes: tuple[Stake, ...]) -> str:
    shown = [*map(repr, stakes[:SHOWN_RULES])]
    if len(stakes) > len(shown):
        shown.append(f"{len(stakes) - len(shown):,} more")
    return " and ".join([", ".join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)
