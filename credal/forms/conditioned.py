"""A credal set held as a prior and an observation, by the generalised Bayes rule."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import sympy

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray, concatenate
from belief.errors import UndecidedError, brief
from belief.masks import mask_of, positions
from credal.forms.constraints import Constraints
from credal.forms.form import Form, Values, least
from credal.forms.hull import Hull
from credal.polyhedra.fractional import minimum_ratio
from credal.vertices import Vertices, integers


class Conditioned(Form):
    is_plain = False
    prior: Form
    likelihood: ScaledArray
    regular: bool

    def __init__(
        self, prior: Form, likelihood: ScaledArray, regular: bool, validity: sympy.Basic
    ) -> None:
        """For a likelihood that is positive somewhere `possible`, or if `regular` on average."""
        super().__init__(prior.frame, validity)
        if isinstance(prior, Conditioned) and prior.regular == regular:
            likelihood = prior.likelihood * likelihood
            prior = prior.prior
        self.prior, self.likelihood, self.regular = prior, likelihood, regular
        self.possible = prior.possible & mask_of(likelihood.nonzero())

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

    def minimizer(self, gamble: ScaledArray) -> ScaledArray:
        """By Dinkelbach's iteration."""
        source, likelihood = self._flattened
        point = self._most_likely
        while True:
            update = (point * likelihood).normalized()
            gains = (gamble - update.dot(gamble)) * likelihood
            point = source.minimizer(gains)
            if point.dot(gains) >= 0:
                return update.reduced()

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
        return self.mapped_vertices(self._updated_vertices)

    def relaxed(self, mask: int) -> Form:
        prior = self.prior.relaxed(self.possible & mask)
        return Conditioned(prior, self.likelihood, True, self.validity)

    @cached_property
    def _flattened(self) -> tuple[Form, ScaledArray]:
        """This set as one regular update, so that iterations do not nest."""
        if not isinstance(self.source, Conditioned):
            return self.source, self.likelihood
        source, earlier = self.source._flattened
        return source, earlier * self.likelihood

    @cached_property
    def _most_likely(self) -> ScaledArray:
        source, likelihood = self._flattened
        return source.minimizer(-likelihood)

    @cached_property
    def _is_event(self) -> bool:
        return len(set(self.likelihood.values()) - {0}) == 1

    def _updated_vertices(self) -> Vertices:
        source, likelihood = self._flattened
        updated = (ScaledArray(source.vertices.numerators) * likelihood).reduced()
        return Vertices.of([updated.take(updated.nonzero().any(axis=1))])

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
        if isinstance(self.prior, Constraints) and not self.prior.is_rational:
            return self._parametric_ratio(gamble, assume)
        top = signs.maximum(gamble.take(positions(self.possible)).values(), assume)
        means = []
        for point in self._candidates(gamble):
            joint = point * self.likelihood
            if (sign := signs.sign(joint.total(), assume)) != 0:
                mean = ScaledArray.of([joint.dot(gamble) / joint.total()])[0]
                if sign is None and self.regular:
                    mean = sympy.Piecewise((mean, joint.total() > 0), (top, True))
                means.append(mean)
        return least(means, assume) if means else top

    def _parametric_ratio(self, gamble: ScaledArray, assume: sympy.Basic) -> sympy.Expr:
        if not (gamble.is_rational and self.likelihood.is_rational):
            raise UndecidedError(
                "If the rules of a prior hold symbols, the gamble and the likelihood must be "
                "rational. Put in values with subs first."
            )
        both, _ = integers(concatenate([gamble * self.likelihood, self.likelihood]))
        top, bottom = both.astype(object).reshape(2, -1)
        return minimum_ratio(self.prior.system.parametric, top, bottom, assume)
