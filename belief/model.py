"""What every model answers, derived once from its lower expectation."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import sympy

from belief.arithmetic import signs
from belief.arithmetic.lengths import measured
from belief.arithmetic.reading import read_substitution
from belief.arithmetic.scaled import ScaledArray
from belief.display import Displayed
from belief.errors import InputTypeError, brief
from belief.evaluation import require_evaluation
from belief.frame import Event, Frame, Gamble, Label
from belief.frozen import Frozen
from belief.masks import check_table
from belief.progress import progress

if TYPE_CHECKING:
    from belief.capacity import Capacity
    from belief.mass import MassFunction


class Parametric(Displayed, Frozen, ABC):
    """Something on a frame whose numbers may hold symbols."""

    frame: Frame
    validity: sympy.Basic
    """The condition on the parameters under which this is valid, beside their own assumptions."""

    @property
    def parameters(self) -> frozenset[sympy.Symbol]:
        """The symbols in this object."""
        return frozenset(self.validity.free_symbols) | self._symbols()

    def subs(self, *values: Any) -> Self:
        """Put values in for parameters: `subs(x, 0.5)` or `subs({x: 0.5, y: z})`, all at once.

        Values outside the valid region raise an error that shows the region.
        """
        require_evaluation()
        read = read_substitution(self.parameters, *values)
        return self._substituted(read, signs.substitute(self.validity, read)) if read else self

    @abstractmethod
    def _symbols(self) -> frozenset[sympy.Symbol]:
        """The symbols in the numbers."""

    @abstractmethod
    def _substituted(
        self, values: Mapping[sympy.Symbol, sympy.Expr], validity: sympy.Basic
    ) -> Self:
        """A copy with valid `values` put in."""


class Model(Parametric):
    """A set of distributions on a frame. Each bound is the extreme over that set."""

    def lower_expectation(self, gamble: Gamble) -> sympy.Expr:
        """The least expectation of a gamble: a mapping from labels, or a list in frame order."""
        return self._lower_expectation(self.frame.gamble(gamble))

    def upper_expectation(self, gamble: Gamble) -> sympy.Expr:
        """The greatest expectation of a gamble."""
        return -self._lower_expectation(-self.frame.gamble(gamble))

    def lower_probability(self, event: Event) -> sympy.Expr:
        """The least probability of an event: one label, or a collection of labels."""
        return self._lower_probability(self.frame.mask(event))

    def upper_probability(self, event: Event) -> sympy.Expr:
        """The greatest probability of an event."""
        return self._upper_probability(self.frame.mask(event))

    def contour(self) -> dict[Label, sympy.Expr]:
        """Each label's upper probability."""
        return {label: self._upper_probability(1 << i) for i, label in enumerate(self.frame)}

    def to_capacity(self) -> Capacity:
        """The lower probability of every event, as a table."""
        from belief.capacity import Capacity

        check_table(len(self.frame), objects=True)
        masks = progress(range(1 << len(self.frame)), "lower probabilities")
        table = ScaledArray.of(measured(map(self._lower_probability, masks), self.frame.full + 1))
        return Capacity.unchecked(self.frame, table, self.validity)

    def to_mass(self) -> MassFunction:
        """The mass function of the lower probability, if that is a belief function."""
        return self.to_capacity().to_mass()

    @property
    def underlying(self) -> Model:
        """The model that holds the numbers: this one, unless it only describes another."""
        return self

    @abstractmethod
    def _lower_expectation(self, gamble: ScaledArray) -> sympy.Expr: ...

    def _lower_probability(self, mask: int) -> sympy.Expr:
        return self._lower_expectation(self.frame.indicator(mask))

    def _upper_probability(self, mask: int) -> sympy.Expr:
        return 1 - self._lower_probability(self.frame.full ^ mask)


def as_model(model: object) -> Model:
    """The underlying model of an argument that has to be a model."""
    require_evaluation()
    if not isinstance(model, Model):
        raise InputTypeError(
            "Expected a model (a mass function, capacity, credal set or prediction), "
            f"not {brief(model)}."
        )
    return model.underlying
