"""The exact prediction of Dempster's model, for any number of categories."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import sympy

from belief.arithmetic.scaled import ScaledArray, concatenate
from belief.capacity import Capacity
from belief.errors import UndecidedError, brief
from belief.expectation import increasing_order, rises
from belief.focal import FocalSets
from belief.frame import Frame, Label
from belief.masks import check_table, table_cardinalities
from belief.mass import MassFunction
from belief.model import Model
from belief.transforms import additive_table
from predictive.counts import Counts, CountsLike, as_counts
from predictive.prediction import NO_PROMISE, Prediction

MOST_LABELS_AS_MASSES = 12
MOST_LABELS_WITH_SYMBOLS = 5
GUARANTEE = (
    "A belief function that uses no prior, only Dempster's simplex model of the sampling. "
    + NO_PROMISE
)


def dempster(counts: CountsLike) -> Prediction:
    """The prediction of Dempster's simplex model: `bel(A) = N_A / (n + K - |A|)`, exactly.

    Each observation comes from a uniform point u of the simplex: it is the category k with the
    least `u_k / θ_k`. The data leave a random polytope of θ, and so a random set of categories for
    the next point. Its plausibility is `(N_A + |A|) / (n + |A|)`. For K = 2 this is the IDM with
    s = 1, and with no observations it is vacuous. `dempster_gibbs` simulates the same thing.

    Nearly every event is focal, so above 12 categories (5 with symbols) the masses are made only
    when asked for; a query then costs one sort. The counts may hold symbols.

    >>> from predictive import dempster
    >>> prediction = dempster([5, 3, 1])
    >>> prediction.lower_probability(0), prediction.upper_probability(0)
    (5/11, 3/5)
    """
    read = as_counts(counts)
    read.complete("Dempster's model")
    model = SimplexBelief(read, read.validity)
    small = len(read.frame) <= (MOST_LABELS_WITH_SYMBOLS if read.symbols else MOST_LABELS_AS_MASSES)
    return Prediction(model.to_mass() if small else model, "Dempster", GUARANTEE)


@dataclass(frozen=True)
class SimplexBelief(Model):
    """The belief function `N_A / (n + K - |A|)`, held as its counts."""

    counts: Counts
    validity: sympy.Basic

    @property
    def frame(self) -> Frame:  # type: ignore[override]
        return self.counts.frame

    @property
    def _total(self) -> sympy.Expr:
        return self.counts.total

    def contour(self) -> dict[Label, sympy.Expr]:
        return {label: (count + 1) / (self._total + 1) for label, count in self.counts.items()}

    def to_mass(self) -> MassFunction:
        """The masses `N_B Beta(|B|, n + K - |B|)`; the frame's has n cancelled."""
        size = len(self.frame)
        check_table(size, objects=True)
        factors = [sympy.S.Zero] + [
            math.factorial(labels - 1)
            / sympy.Mul(*(self._total + step for step in range(max(size - labels, 1), size)))
            for labels in range(1, size + 1)
        ]
        totals = ScaledArray.of(self.counts.values).linear(additive_table, size)
        totals = concatenate([totals.take(slice(-1)), ScaledArray.of([1])])
        masses = totals * ScaledArray.of(factors).take(table_cardinalities(size))
        return MassFunction.unchecked(self.frame, FocalSets.from_table(masses), self.validity)

    def to_capacity(self) -> Capacity:
        return self.to_mass().to_capacity()

    def lies_below(self, weights: list[int]) -> bool:
        """Whether the belief of every event is at most its share of the total of `weights`."""
        counts = np.array(self.counts.integers("This comparison"), dtype=object)
        shares, size = np.array(weights, dtype=object), len(weights)
        scaled, total = counts * sum(weights), counts.sum()
        # Among the events of one size the inequality is linear, so the tightest is found greedily.
        return all(
            sum(sorted(shares * (total + size - labels) - scaled)[:labels]) >= 0
            for labels in range(1, size)
        )

    def _belief(self, count: sympy.Expr, labels: int) -> sympy.Expr:
        outside = len(self.frame) - labels
        return count / (self._total + outside) if outside else sympy.S.One

    def _lower_probability(self, mask: int) -> sympy.Expr:
        return self._belief(self.counts.within(mask), mask.bit_count())

    def _upper_probability(self, mask: int) -> sympy.Expr:
        labels = mask.bit_count()
        return (self.counts.within(mask) + labels) / (self._total + max(labels, 1))

    def _lower_expectation(self, gamble: ScaledArray) -> sympy.Expr:
        order = increasing_order(gamble, self.validity)
        if order is None:
            raise UndecidedError(
                f"The order of the gamble's values {brief(gamble.values())} depends on the "
                "parameters. Fix it with the symbols' own assumptions, or ask `mass`."
            )
        falling = order[::-1]
        totals = itertools.accumulate(self.counts.values[place] for place in falling)
        beliefs = ScaledArray.of(map(self._belief, totals, itertools.count(1)))
        return rises(beliefs).dot(gamble.take(falling))

    def _symbols(self) -> frozenset[sympy.Symbol]:
        return self.counts.symbols

    def _substituted(
        self, values: Mapping[sympy.Symbol, sympy.Expr], validity: sympy.Basic
    ) -> Self:
        return replace(self, counts=self.counts.substituted(values), validity=validity)
