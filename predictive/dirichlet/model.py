"""The imprecise Dirichlet model: a prior or posterior set of distributions of θ."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sized
from dataclasses import replace as replace_fields
from typing import Any, Self

import sympy

from belief.arguments import require_switch
from belief.arithmetic import signs
from belief.arithmetic.arrays import as_distribution, read_array
from belief.arithmetic.irrational import square_root
from belief.arithmetic.reading import Number, number, read_rational, read_whole, replace
from belief.errors import InputError, InputTypeError, brief
from belief.frame import Event, FrameLike, Gamble
from belief.masks import positions
from belief.model import Parametric
from credal.credal_set import CredalSet
from predictive.counts import Counts, CountsLike, as_counts
from predictive.dirichlet import beta, distribution
from predictive.dirichlet.algebra import DRAWS
from predictive.dirichlet.beta import BetaFamily
from predictive.dirichlet.hits import hit_probability, is_tail, read_hits
from predictive.dirichlet.joint import dirichlet_density
from predictive.dirichlet.sequences import Draws
from predictive.methods.pseudocounts import (
    idm,
    non_negative,
    positive_total,
    precise_prior_prediction,
)
from predictive.prediction import NO_PROMISE, Bounds, Prediction

_LEAST_TAIL = sympy.Rational(1, 10**50)
_INTERVALS = {
    "equal-tailed": distribution.equal_tailed_interval,
    "likelihood": distribution.likelihood_interval,
}


class ImpreciseDirichlet(Parametric):
    """The posteriors `Dirichlet(N + s t)` of the chances θ, for every mean t of the prior.

    With two categories it is the imprecise beta model. The strength `s` ≥ 0 is a number or a pair
    `(least, most)`. Giving `t`, a distribution, fixes the prior's mean. Missing and set-valued
    observations (see `Counts`) add the posteriors of every way of completing the data. The counts,
    `s` and `t` may hold symbols; a bound that has to be solved for needs numbers, and says so.
    Each method returns `Bounds`, the infimum and the supremum over the set.

    >>> from predictive import ImpreciseDirichlet
    >>> posterior = ImpreciseDirichlet({"I": 4, "U": 6}, s=1)
    >>> posterior.mean("I")
    Bounds(lower=4/11, upper=5/11)
    >>> ImpreciseDirichlet.prior(["I", "U"], s=1).update({"I": 4}).update({"U": 6}) == posterior
    True
    """

    counts: Counts
    s: Bounds
    """The least and the greatest strength of the prior."""
    t: tuple[sympy.Expr, ...] | None
    """The prior's mean in frame order, if it is fixed."""

    def __init__(
        self, counts: CountsLike, s: Number | Iterable[Number] = 2, t: Gamble | None = None
    ) -> None:
        read, strength = as_counts(counts), _read_strength(s)
        validity = non_negative(read.validity, strength, "s")
        problem = f"The least s cannot be above the greatest, as in {brief(s)}"
        validity = signs.require(validity, [strength.upper - strength.lower], ">=", problem)
        mean = None
        if t is not None:
            given = read.frame.in_order(t, "t")
            shares, validity = as_distribution(
                read_array(given), given, validity, "The shares in t"
            )
            mean = tuple(shares.values())
            if read.incomplete and strength.lower != strength.upper:
                raise InputError(
                    "A fixed t with an interval of s needs complete observations. "
                    "Fix s, or leave t free."
                )
        vars(self).update(frame=read.frame, counts=read, s=strength, t=mean, validity=validity)

    @classmethod
    def prior(
        cls, frame: FrameLike, s: Number | Iterable[Number] = 2, t: Gamble | None = None
    ) -> Self:
        """The model before any observation."""
        return cls(Counts.from_pairs([], frame=frame), s, t)

    def update(self, counts: CountsLike) -> Self:
        """The model after more counts: a list in frame order, or a mapping from some labels."""
        return type(self)(self.counts + counts, self.s, self.t)

    def predict(self) -> Prediction:
        """The prediction of the next observation. Its expectations are those of `θ · gamble`."""
        validity = self._proper()
        if self.t is None:
            return idm(self.counts, self.s.upper)
        settings = {"s": self.s.upper, "t": self.t}
        ends = [
            precise_prior_prediction(self.counts, self._parameters(s), validity, settings)
            for s in dict.fromkeys(self.s)
        ]
        if len(ends) == 1:
            return ends[0]
        return replace_fields(
            ends[0],
            model=CredalSet.from_vertices(self.frame, [end.contour() for end in ends]),
            guarantee="Coherent: the envelope over the Dirichlet priors of mean t and any strength "
            f"in s. {NO_PROMISE}",
            settings={"s": tuple(self.s), "t": self.t},
        )

    def mean(self, event: Event) -> Bounds:
        """The bounds on the expected chance of an event, exactly."""
        return beta.mean(self._family(self.frame.mask(event)))

    def variance(self, event: Event) -> Bounds:
        """The bounds on the variance of an event's chance, exactly.

        As in Walley (1996), the upper one is the least over c of the upper expectation of
        `(θ - c)²`. It ranges over mixtures of posteriors, and may exceed every single one's.

        >>> from predictive import ImpreciseDirichlet
        >>> ImpreciseDirichlet([1, 5], s=2).variance(0)
        Bounds(lower=7/576, upper=23/648)
        """
        return beta.variance(self._family(self.frame.mask(event)))

    def standard_deviation(self, event: Event) -> Bounds:
        """The square roots of `variance`, exactly."""
        return Bounds(*map(square_root, self.variance(event)))

    def cdf(self, event: Event, x: Number, *, exact: bool = True) -> Bounds:
        """The p-box: the bounds on the probability that an event's chance is at most `x`.

        They are exact sums of up to n terms; a symbolic `x` stands for a value inside (0, 1). They
        are `Float` in double precision if `exact` is False, if neither parameter of the beta law
        is whole, or if t is fixed and s an interval (then a numerical search finds them).

        >>> from predictive import ImpreciseDirichlet
        >>> ImpreciseDirichlet({"I": 4, "U": 6}, s=1).cdf("I", "1/2")
        Bounds(lower=319/512, upper=53/64)
        """
        require_switch(exact, "exact")
        return distribution.cdf(self._family(self.frame.mask(event)), number(x), exact)

    def density(self, event: Event, x: Number, *, exact: bool = True) -> Bounds:
        """The envelopes, at `x`, of the densities of an event's chance.

        They are exact, except that a peak inside the range of t or s is transcendental and comes
        as a `Float`; with `exact=False` both do. Symbols are accepted if s and t are fixed.

        >>> from predictive import ImpreciseDirichlet
        >>> ImpreciseDirichlet([5, 5], s=2).density(0, "1/2")
        Bounds(lower=1155/512, upper=693/256)
        """
        require_switch(exact, "exact")
        return distribution.density(self._family(self.frame.mask(event)), number(x), exact)

    def joint_density(self, theta: Gamble) -> sympy.Expr:
        """The Dirichlet density at `theta`, which may be symbolic. It needs a single posterior."""
        if self.t is None or self.s.lower != self.s.upper or self.counts.incomplete:
            raise InputError(
                "Only a single Dirichlet has a joint density. Fix s and t, with complete "
                "observations, or use `density` for the envelopes of one event's chance."
            )
        parameters = dict(zip(self.frame, self._parameters(self.s.upper), strict=True))
        return dirichlet_density(parameters, theta)

    def credible_interval(
        self, event: Event, level: Number = 0.95, *, kind: str = "equal-tailed"
    ) -> Bounds:
        """An interval for an event's chance that every posterior gives at least `level`.

        `"equal-tailed"` leaves at most `(1 - level)/2` on each side. `"likelihood"` is Walley's:
        the level set of the likelihood whose lower probability is `level`. The ends are `Float`
        in double precision. No symbols are accepted.

        >>> from predictive import ImpreciseDirichlet
        >>> marbles = ImpreciseDirichlet({"red": 1, "other": 5}, s=2)
        >>> [round(end, 4) for end in marbles.credible_interval("red", kind="likelihood")]
        [0.0031, 0.6587]
        """
        wanted = read_rational(level, "level")
        if not 0 < wanted < 1:
            raise InputError(f"level must lie strictly between 0 and 1, unlike {brief(level)}.")
        if 1 - wanted < _LEAST_TAIL:
            raise InputError(
                f"Floats cannot resolve the level {brief(level)}; use 1 - 1e-50 at most."
            )
        if not (isinstance(kind, str) and kind in _INTERVALS):
            raise InputError(f"There is no kind {brief(kind)}. Choose one of {list(_INTERVALS)}.")
        return _INTERVALS[kind](self._family(self.frame.mask(event)), float((1 - wanted) / 2))

    def future_probability(
        self, event: Event, draws: int, hits: int | Iterable[int], *, exact: bool = True
    ) -> Bounds:
        """The bounds on the chance that an event occurs `hits` times in `draws` future draws.

        `hits` is a count or a collection of counts. The chance is beta-binomial, a polynomial in
        t, so an extreme inside the range is exact too: a rational, a surd or an expression in a
        `CRootOf`, for up to about 200 draws. With `exact=False` a numerical search gives `Float`
        bounds, for thousands. Symbols are accepted for "at most", "at least", half the draws, or
        a fixed t.

        >>> from predictive import ImpreciseDirichlet
        >>> ImpreciseDirichlet([5, 5], s=2).future_probability(0, draws=2, hits=1)
        Bounds(lower=35/78, upper=6/13)
        """
        require_switch(exact, "exact")
        draws, mask = read_whole(draws, "draws"), self.frame.mask(event)
        chosen = read_hits(hits, draws)
        if self.parameters and len(chosen) == 1 and not is_tail(chosen, draws):
            (count,) = chosen
            blocks = {mask: count, self.frame.full ^ mask: draws - count}
            return self._sequences(blocks, exact, every_order=True)
        return hit_probability(self._family(mask), draws, chosen, exact)

    def sequence_probability(self, sequence: Iterable[Event], *, exact: bool = True) -> Bounds:
        """The bounds on the chance that the next draws are these labels, in this order.

        Events may stand for labels, if any two are equal or disjoint. The bounds and `exact` are
        as for `future_probability`; the degree grows with the product of the labels' frequencies.
        Symbols are accepted if t is fixed, or if all the labels that occur do so equally often.

        >>> from predictive import ImpreciseDirichlet
        >>> ImpreciseDirichlet({"I": 4, "U": 6}, s=1).sequence_probability(["I", "U", "U"])
        Bounds(lower=35/286, upper=56/429)
        """
        if isinstance(sequence, str | bytes | Mapping | set | frozenset) or not isinstance(
            sequence, Iterable
        ):
            raise InputTypeError(f"A sequence is a list of labels, not {brief(sequence)}.")
        blocks = Counter(
            map(self.frame.mask, sequence if isinstance(sequence, Sized) else DRAWS.head(sequence))
        )
        return self._sequences(blocks, exact, every_order=False)

    def counts_probability(self, counts: CountsLike, *, exact: bool = True) -> Bounds:
        """The bounds on the chance that the next draws have these counts, in any order.

        With s and t fixed this is the Dirichlet-multinomial law. See `sequence_probability`.

        >>> from predictive import ImpreciseDirichlet
        >>> uniform = ImpreciseDirichlet.prior(["a", "b", "c"], s=3, t=["1/3"] * 3)
        >>> uniform.counts_probability([2, 0, 1])
        Bounds(lower=1/10, upper=1/10)
        """
        future = as_counts(counts, self.frame).integers("The chance of future counts")
        blocks = {1 << place: count for place, count in enumerate(future) if count}
        return self._sequences(blocks, exact, every_order=True)

    def _sequences(self, blocks: dict[int, int], exact: bool, every_order: bool) -> Bounds:
        require_switch(exact, "exact")
        shares = None if self.t is None else [self._share(block).lower for block in blocks]
        bounds = Draws(self.counts, blocks, self.s, shares, self._proper(), exact).probability()
        if every_order:
            lengths = blocks.values()
            orders = math.factorial(sum(lengths)) // math.prod(map(math.factorial, lengths))
            bounds = Bounds(orders * bounds.lower, orders * bounds.upper)
        return bounds if exact else Bounds(*(bound.evalf() for bound in bounds))

    def _parameters(self, s: sympy.Expr) -> list[sympy.Expr]:
        return [count + s * t for count, t in zip(self.counts.values, self.t or (), strict=True)]

    def _proper(self) -> sympy.Basic:
        """The validity, where the posteriors are distributions."""
        remedy = "Choose s > 0, or update with an observation first."
        return positive_total(self.validity, self.counts.total + self.s.lower, "s = 0", remedy)

    def _share(self, mask: int) -> Bounds:
        """The range of the prior's mean for an event."""
        if mask in (0, self.frame.full):
            return Bounds(*[sympy.Integer(int(mask != 0))] * 2)
        if self.t is None:
            return Bounds(sympy.S.Zero, sympy.S.One)
        return Bounds(*[sympy.Add(*(self.t[place] for place in positions(mask)))] * 2)

    def _family(self, mask: int) -> BetaFamily:
        hits = Bounds(self.counts.within(mask), self.counts.meeting(mask))
        return BetaFamily(self.counts.total, hits, self.s, self._share(mask), self._proper())

    def _symbols(self) -> frozenset[sympy.Symbol]:
        values = (*self.s, *(self.t or ()))
        return self.counts.symbols.union(*(value.free_symbols for value in values))

    def _substituted(
        self, values: Mapping[sympy.Symbol, sympy.Expr], validity: sympy.Basic
    ) -> Self:
        t = None if self.t is None else [replace(share, values) for share in self.t]
        return type(self)(self.counts.substituted(values), [replace(s, values) for s in self.s], t)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ImpreciseDirichlet):
            return NotImplemented
        return (self.counts, self.s, self.t) == (other.counts, other.s, other.t)

    def __hash__(self) -> int:
        return hash((self.counts, self.s, self.t))

    def __repr__(self) -> str:
        s = self.s.upper if self.s.lower == self.s.upper else tuple(self.s)
        t = "" if self.t is None else f", t={brief(self.t)}"
        return f"ImpreciseDirichlet({self.counts!r}, s={s}{t})"


def _read_strength(s: Any) -> Bounds:
    if isinstance(s, sympy.Interval):
        s = s.start, s.end
    if isinstance(s, tuple | list) or getattr(s, "ndim", 0) > 0:
        if len(s) != 2:
            raise InputError(f"s is a number or a pair (least, most), not {brief(s)}.")
        return Bounds(*map(number, s))
    return Bounds(number(s), number(s))
