"""A credal set held as a prior and an observation, by the generalised Bayes rule."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray
from belief.errors import LimitError, UndecidedError, brief
from belief.masks import from_membership, positions
from credal.forms import probing
from credal.forms.form import Form, Values
from credal.forms.hull import Hull
from credal.vertices import Vertices

PROBED_LABELS = 6  # past this, the hulls on the way have too many facets


class Conditioned(Form):
    is_plain = False

    def __init__(
        self, prior: Form, likelihood: ScaledArray, regular: bool, validity: sympy.Basic
    ) -> None:
        """For a likelihood that is positive somewhere `possible`, or if `regular` on average."""
        super().__init__(prior.frame, validity)
        if isinstance(prior, Conditioned) and prior.regular == regular:
            prior, likelihood = prior.prior, prior.likelihood * likelihood
        self.prior, self.likelihood, self.regular = prior, likelihood, regular
        self.possible = prior.possible & support(likelihood)

    @property
    def numbers(self) -> Sequence[ScaledArray]:
        return [*self.prior.numbers, self.likelihood]

    def describe(self) -> str:
        seen = self.frame.describe(self.possible)
        if not self._is_event:
            seen = f"the likelihood {brief(self.likelihood.values())}"
        rule = "regular" if self.regular else "natural"
        return f"{self.prior.describe()}; given {seen}, by {rule} extension"

    def layout(self) -> object:
        return Conditioned, self.prior.layout(), self.regular

    def substituted(self, values: Values, validity: sympy.Basic) -> Form:
        prior = self.prior.substituted(values, validity)
        return Conditioned(prior, self.likelihood.subs(values), self.regular, validity)

    @cached_property
    def source(self) -> Form:
        """The set whose distributions, where they allow the observation, are updated."""
        if self.regular or self.prior.lower_probability(self.possible) > 0:
            return self.prior
        return self.prior.relaxed(self.possible)

    def prior_minimizer(self, gamble: ScaledArray) -> ScaledArray:
        """The distribution of `source` whose update is least, by Dinkelbach's iteration."""
        point = self._most_likely
        while True:
            mean = (point * self.likelihood).normalized().dot(gamble)
            gains = (gamble - mean) * self.likelihood
            better = self.source.minimizer(gains)
            if better.dot(gains) >= 0:
                return point
            point = better

    def minimizer(self, gamble: ScaledArray) -> ScaledArray:
        return (self.prior_minimizer(gamble) * self.likelihood).normalized().reduced()

    def lower_expectation(self, gamble: ScaledArray) -> sympy.Expr:
        if self.is_rational:
            return super().lower_expectation(gamble)
        if self.regular or self.prior.is_rational:
            return self._least_ratio(gamble, self.validity)
        chance = self.prior.lower_probability(self.possible)
        sign = signs.sign(chance, self.validity)
        if sign == 1:
            return self._least_ratio(gamble, self.validity)
        if not self.prior.is_plain:
            raise UndecidedError(
                "With symbols, a model with conditional information can be updated only on an "
                "event whose lower probability is always positive. Put in values with subs first."
            )
        vacuous = signs.minimum(gamble.take(positions(self.possible)).values(), self.validity)
        if sign == 0:
            return vacuous
        return sympy.Piecewise(
            (self._least_ratio(gamble, self.validity & (chance > 0)), chance > 0), (vacuous, True)
        )

    def lower_probability(self, mask: int) -> sympy.Expr:
        if not (self.is_rational and self._is_event and self.source.two_monotone):
            return super().lower_probability(mask)
        against = self.source.upper_probability(self.possible & ~mask)
        inside = self.source.lower_probability(self.possible & mask)
        return inside / (inside + against) if against else sympy.S.One

    def list_vertices(self) -> Vertices:
        if self.possible.bit_count() > PROBED_LABELS:
            try:
                updated = (ScaledArray(self.source.vertices.numerators) * self.likelihood).reduced()
            except LimitError:
                pass  # the update may have far fewer vertices than the prior
            else:
                return Vertices.of([updated.take(updated.nonzero().any(axis=1))]).extreme()
        return probing.vertices(self.minimizer, self.size)

    def relaxed(self, mask: int) -> Form:
        prior = self.prior.relaxed(self.possible & mask)
        return Conditioned(prior, self.likelihood, True, self.validity)

    @cached_property
    def _most_likely(self) -> ScaledArray:
        return self.source.minimizer(-self.likelihood)

    @cached_property
    def _is_event(self) -> bool:
        return len(set(self.likelihood.values()) - {0}) == 1

    def _candidates(self, gamble: ScaledArray) -> list[ScaledArray]:
        """Distributions of the prior among which one has the least update, if that is not the top.

        Under 2-monotonicity, it favours the event's low values and shuns its high ones.
        """
        prior = self.source if self.prior.is_rational else self.prior
        inside = positions(self.possible)
        values = gamble.take(inside).values()
        closed = prior.two_monotone and self._is_event and not isinstance(prior, Hull)
        order = signs.ordering(values, self.validity) if closed else None
        if order is None:
            points = prior.generating_points()
            return [points.take(row) for row in range(len(points))]
        ranked, outside = [inside[i] for i in order], positions(self.frame.full ^ self.possible)
        cuts = [i for i in range(1, len(order)) if values[order[i]] != values[order[i - 1]]]
        orders = [[*ranked[:cut], *outside, *ranked[cut:]] for cut in cuts or [len(order)]]
        return [prior.greedy_point(chain) for chain in orders]

    def _least_ratio(self, gamble: ScaledArray, assume: sympy.Basic) -> sympy.Expr:
        """A distribution that rules out the observation counts as the top, and so never decides."""
        top = signs.maximum(gamble.take(positions(self.possible)).values(), assume)
        means = []
        for point in self._candidates(gamble):
            joint = point * self.likelihood
            if (sign := signs.sign(joint.total(), assume)) != 0:
                mean = ScaledArray.of([joint.dot(gamble) / joint.total()])[0]
                if sign is None and self.regular:
                    mean = sympy.Piecewise((mean, joint.total() > 0), (top, True))
                means.append(mean)
        return signs.minimum(list(dict.fromkeys(means)), assume) if means else top


def support(values: ScaledArray) -> int:
    """The mask of the labels at which a gamble is not zero."""
    return int(from_membership(values.nonzero()[np.newaxis])[0])
