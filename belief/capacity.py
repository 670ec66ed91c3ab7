"""Capacities: normalised, monotone set functions."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Self

import sympy

from belief.arithmetic.scaled import ScaledArray
from belief.expectation import integral_of_table
from belief.focal import FocalSets
from belief.frame import Frame, FrameLike
from belief.mass import MassFunction
from belief.model import Model, as_model
from belief.set_function import SetFunction
from belief.verdict import Verdict


class Capacity(SetFunction, Model):
    """A set function that is 0 on the empty set, 1 on the frame, and monotone.

    It is built like a `SetFunction`, and a mapping may also leave out the frame. Other values raise
    `PropertyError`, which names the events at fault. With symbols, `validity` is the condition
    under which they make a capacity. Building one costs K 2^K comparisons.

    `capacity[event]` is the stored value. As a model, a capacity stands for the distributions that
    dominate it. Their bounds are its own values and Choquet integrals only if it is 2-monotone, so
    the four bounds check that, once, and otherwise raise; `credal.core` answers for any capacity.

    >>> pairs = Capacity(["a", "b", "c"], lambda event: [0, 0, "1/2", 1][len(event)])
    >>> pairs[{"a", "b"}], pairs.upper_probability("a"), pairs.lower_expectation([0, 2, 4])
    (1/2, 1/2, 1)
    """

    _frame_default = 1

    @classmethod
    def unchecked(
        cls,
        frame: Frame,
        table: ScaledArray,
        validity: sympy.Basic = sympy.true,
        *,
        two_monotone: bool = False,
    ) -> Self:
        """For algorithms whose result is a capacity (and perhaps 2-monotone) by construction."""
        made = super().unchecked(frame, table, validity)
        if two_monotone:
            vars(made)["two_monotone"] = True
        return made

    def _accept(self, frame: Frame, table: ScaledArray, validity: sympy.Basic) -> None:
        from belief.capacities.validation import capacity_validity

        super()._accept(frame, table, validity)
        vars(self)["validity"] = capacity_validity(
            SetFunction.unchecked(frame, self.table, self.validity)
        )

    @cached_property
    def two_monotone(self) -> bool:
        """Whether this is proved 2-monotone, for all valid values of its parameters.

        It is free where the construction guarantees it; otherwise the check runs, once.
        """
        return self._two_monotonicity.holds is True

    @cached_property
    def _two_monotonicity(self) -> Verdict:
        from belief.capacities.checks import check_2_monotone

        return check_2_monotone(SetFunction.unchecked(self.frame, self.table, self.validity))

    def to_capacity(self) -> Capacity:
        return self

    def to_mass(self) -> MassFunction:
        """The Möbius masses. Unless this is a belief function, `PropertyError` shows why not."""
        from belief.capacities.checks import check_belief_function
        from belief.capacities.transforms import moebius_table
        from belief.capacities.validation import insist

        remedy = "belief.moebius gives the masses with their signs."
        insist(check_belief_function(self), "A mass function", remedy)
        focal = FocalSets.from_table(moebius_table(self.table))
        return MassFunction.unchecked(self.frame, focal, self.validity)

    def reorder(self, frame: FrameLike) -> Self:
        """The same values on a frame with the same labels in another order."""
        return self._passing_on(super().reorder(frame))

    def _substituted(
        self, values: Mapping[sympy.Symbol, sympy.Expr], validity: sympy.Basic
    ) -> Self:
        return self._passing_on(super()._substituted(values, validity))

    def _passing_on(self, special_case: Self) -> Self:
        if vars(self).get("two_monotone"):
            vars(special_case)["two_monotone"] = True
        return special_case

    def _require_two_monotone(self) -> None:
        if not self.two_monotone:
            from belief.capacities.validation import insist

            remedy = (
                "credal.core(capacity) gives the true bounds, capacity[event] the stored value, "
                "and belief.choquet the integral."
            )
            insist(self._two_monotonicity, "A lower or upper bound", remedy)

    def _lower_probability(self, mask: int) -> sympy.Expr:
        self._require_two_monotone()
        return self.table[mask]

    def _lower_expectation(self, gamble: ScaledArray) -> sympy.Expr:
        self._require_two_monotone()
        return integral_of_table(self.table, gamble, self.validity)


def as_set_function(subject: object) -> SetFunction:
    """A set function itself, or the lower probability of any other model."""
    return subject if isinstance(subject, SetFunction) else as_model(subject).to_capacity()


def as_table_or_mass(subject: object) -> SetFunction | MassFunction:
    """`as_set_function`, except that a model held as masses stays so, and needs no table."""
    if not isinstance(subject, SetFunction) and isinstance(mass := as_model(subject), MassFunction):
        mass.require_normal("lower probabilities")
        return mass
    return as_set_function(subject)
