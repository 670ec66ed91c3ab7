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
from belief.mass import MassFunction
from belief.model import Model, as_model
from belief.set_function import SetFunction
from credal.assessments import Assessments, read_list
from credal.credal_set import CredalSet, Subject, core
from credal.forms.form import Form
from credal.vertices import stacked

Acts: TypeAlias = Mapping[Any, Gamble] | Iterable[Gamble]
ACT_PAIRS = Limit("act_pairs", 25_000_000, "comparisons of two acts", "credal")


@dataclass(frozen=True, eq=False)
class Problem:
    """A model, and the reward of each named act in each outcome."""

    model: Model
    acts: dict[Hashable, ScaledArray]

    @cached_property
    def form(self) -> Form | None:
        """How the model's distributions are held, if they and the rewards are all rational."""
        if not isinstance(self.model, CredalSet | MassFunction):
            return None
        form = core(self.model).form
        return form if form.is_rational and all(a.is_rational for a in self.acts.values()) else None

    @cached_property
    def rewards(self) -> ScaledArray:
        """A row for each act, where there is a `form`."""
        return stacked(list(self.acts.values()))

    @cached_property
    def lower(self) -> dict[Hashable, sympy.Expr]:
        return self._bounds(1)

    @cached_property
    def upper(self) -> dict[Hashable, sympy.Expr]:
        return self._bounds(-1)

    def _bounds(self, side: int) -> dict[Hashable, sympy.Expr]:
        if self.form:
            values = (self.form.lower_expectations(self.rewards * side) * side).values()
        else:
            values = [side * self.model.lower_expectation(a * side) for a in self.acts.values()]
        return dict(zip(self.acts, values, strict=True))

    def advantage(self, winner: Hashable, loser: Hashable) -> sympy.Expr:
        """The least by which `winner` is expected to pay more than `loser`."""
        return self.model.lower_expectation(self.acts[winner] - self.acts[loser])

    def exceeds(self, first: sympy.Expr, second: sympy.Expr = sympy.S.Zero) -> bool | None:
        """Whether `first > second`; None if that depends on the parameters."""
        if first.is_Rational and second.is_Rational:
            return bool(first.p * second.q > second.p * first.q)
        return signs.decide_all([first - second], ">", self.model.validity).holds


def read_problem(model: Subject, acts: Acts, *, in_pairs: bool = False) -> Problem:
    """Acts come by name, as the rows of a data frame, or in a list (named 0, 1, ...).

    If they are to be compared `in_pairs`, too many are refused before any is read.
    """
    model = model if isinstance(model, SetFunction | Assessments) else as_model(model)
    model = core(model) if isinstance(model, SetFunction | Assessments) else model
    if isinstance(acts, str) or not isinstance(acts, Iterable):
        raise InputTypeError(f"Map each act's name to its rewards; got {brief(acts)}.")
    given: Any = acts if hasattr(acts, "items") else read_list(acts, "The acts")
    if not len(given):
        raise InputError("There are no acts to choose from; give at least one.")
    if in_pairs:
        check_pairs(len(given))
    if hasattr(given, "iterrows"):
        pairs = given.iterrows()
    else:
        pairs = given.items() if hasattr(given, "items") else enumerate(given)
    read = {name: model.frame.gamble(act, f"The act {brief(name)}") for name, act in pairs}
    if len(read) < len(given):
        raise LabelError("Two acts have the same name; give each its own.")
    return Problem(model, read)


def check_pairs(count: int) -> None:
    """Refuse to compare every two of so many acts."""
    ACT_PAIRS.check(count**2, "This rule", "Thin the acts by interval_dominance.")


def undecided(loser: Hashable, winner: Hashable, margin: sympy.Expr) -> UndecidedError:
    return UndecidedError(
        f"Whether {brief(winner)} beats {brief(loser)} depends on the parameters: it does where "
        f"{margin} > 0. Restrict them with assume=, or put in values with subs."
    )
