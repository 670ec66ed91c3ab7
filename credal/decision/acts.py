"""Reading a decision problem, and comparing its values."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import sympy

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.errors import InputError, InputTypeError, LabelError, UndecidedError, brief
from belief.frame import Gamble
from belief.model import Model, as_model

Acts: TypeAlias = Mapping[Any, Gamble] | Iterable[Gamble]
ACT_PAIRS = Limit("act_pairs", 25_000_000, "comparisons of two acts", "credal")


@dataclass(frozen=True, eq=False)
class Problem:
    """A model, and the reward of each named act in each outcome."""

    model: Model
    acts: dict[Hashable, ScaledArray]

    @cached_property
    def lower(self) -> dict[Hashable, sympy.Expr]:
        return {name: self.model.lower_expectation(act) for name, act in self.acts.items()}

    @cached_property
    def upper(self) -> dict[Hashable, sympy.Expr]:
        return {name: self.model.upper_expectation(act) for name, act in self.acts.items()}

    def advantage(self, winner: Hashable, loser: Hashable) -> sympy.Expr:
        """The least by which `winner` is expected to pay more than `loser`."""
        return self.model.lower_expectation(self.acts[winner] - self.acts[loser])

    def check_pairs(self) -> None:
        ACT_PAIRS.check(len(self.acts) ** 2, "This rule", "Thin the acts by interval_dominance.")

    def exceeds(self, first: sympy.Expr, second: sympy.Expr = sympy.S.Zero) -> bool | None:
        """Whether `first > second`; None if that depends on the parameters."""
        if first.is_Rational and second.is_Rational:
            return bool(first.p * second.q > second.p * first.q)
        return signs.decide_all([first - second], ">", self.model.validity).holds


def read_problem(model: Model, acts: Acts) -> Problem:
    """Acts come by name, as the rows of a data frame, or in a list (named 0, 1, ...)."""
    model = as_model(model)
    if isinstance(acts, str) or not isinstance(acts, Iterable):
        raise InputTypeError(f"Map each act's name to its rewards; got {brief(acts)}.")
    if hasattr(acts, "iterrows"):
        pairs = list(acts.iterrows())
    else:
        pairs = list(acts.items() if hasattr(acts, "items") else enumerate(acts))
    if not pairs:
        raise InputError("There are no acts to choose from; give at least one.")
    read = {name: model.frame.gamble(act, f"The act {brief(name)}") for name, act in pairs}
    if len(read) < len(pairs):
        raise LabelError("Two acts have the same name; give each its own.")
    return Problem(model, read)


def undecided(loser: Hashable, winner: Hashable, margin: sympy.Expr) -> UndecidedError:
    return UndecidedError(
        f"Whether {brief(winner)} beats {brief(loser)} depends on the parameters: it does where "
        f"{margin} > 0. Restrict them with assume=, or put in values with subs."
    )
