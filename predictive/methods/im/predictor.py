"""Martin's prediction IM as a predictor."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

import sympy

import belief
from belief.arguments import require_switch
from belief.arithmetic.reading import Number, ratio, read_rational
from belief.errors import InputError, InputTypeError, UndecidedError, brief
from belief.progress import progress
from predictive.counts import CountsLike, as_counts
from predictive.methods.im.algebraic import exact_maxima, exact_steps
from predictive.methods.im.family import (
    enclose_on_family,
    family_is_proved,
    family_steps,
    member_count,
    needs_two_levels,
)
from predictive.methods.im.ranking import rival_caps
from predictive.methods.im.simplex import SimplexSearch, subdivision_steps
from predictive.methods.im.two_levels import group_sizes
from predictive.prediction import Bounds, Prediction

_METHOD = "The prediction IM"
_GRID = 10**12
_ACCURACY = sympy.Rational(1, 10**9)
_STEPS_IN_TEN_SECONDS = 45 * 10**7

_VALID = (
    "for independent observations from any one distribution and every α, the next one falls "
    "outside prediction_set(α) with probability at most α."
)
_FAMILY = (
    "The supremum over θ is taken over the family (p, …, p, q, …, q, 0, …, 0) with at most "
    "eight p's, which is well tested but not proved to suffice; certify= bounds it over all θ."
)


def prediction_im(
    counts: CountsLike, *, exact: bool = False, certify: Number | None = None
) -> Prediction:
    """Martin's prediction IM: the consonant prediction with the contour π below.

    `π(κ) = sup P_θ{η(X, X_next) ≤ η(x, κ)}`, where η is `relative_likelihood`. By default the
    supremum is the global maximum over the family θ = (p, …, p, q, …, q, 0, …, 0) with at most
    eight p's, rounded up to a rational by less than 1e-9. The family is well tested, but not proved
    to suffice. It costs about `n² log K` steps for each distinct count. No symbols are accepted.

    `exact=True` gives the maximum over the family as a rational or algebraic number, for small n.
    `certify=tolerance` (1e-9 or more) proves bounds on the supremum over all θ, at most that far
    apart, and returns them as `enclosure`. Unless `exact` is set too, the contour is then their
    upper end, so validity is proved. Its cost grows as `n^K`.

    >>> from predictive import prediction_im
    >>> [round(float(value), 6) for value in prediction_im([91, 49, 37, 43]).contour().values()]
    [1.0, 0.520086, 0.451293, 0.487991]
    >>> prediction_im([2, 1, 0], exact=True).contour()
    {0: 1, 1: 14/27, 2: 8/27}
    >>> low, high = prediction_im([5, 3, 1], certify=1e-6).enclosure[1]
    >>> round(float(low), 5), high - low <= 1e-6
    (0.43693, True)
    """
    read = as_counts(counts)
    values = read.integers(_METHOD)
    job = _Job.of(values, exact, certify)
    job.steps()  # refuses what is past a limit, before any work

    bounds = job.bounds()
    levels = job.exact_values(bounds) if exact else [bound.upper for bound in bounds]
    by_count = dict(zip(job.counts, levels, strict=True))
    contour = {
        label: by_count.get(count, 1) for label, count in zip(read.frame, values, strict=True)
    }

    settings: dict[str, object] = {"exact": sympy.true} if exact else {}
    enclosure = None
    if job.tolerance is not None:
        settings["certify"] = job.tolerance
        by_count = dict(zip(job.counts, bounds, strict=True))
        certain = Bounds(sympy.S.One, sympy.S.One)
        enclosure = dict(zip(read.frame, (by_count.get(c, certain) for c in values), strict=True))

    on_family = job.family_is_partial and (exact or job.tolerance is None)
    approximations = [_FAMILY] if on_family else []
    if bounds and not exact:
        approximations.append(_rounding(bounds))
    return Prediction(
        belief.consonant(contour),
        "Prediction IM",
        f"Valid{', if its family of distributions suffices' if on_family else ''}: {_VALID}",
        tuple(approximations),
        settings,
        enclosure,
    )


def prediction_im_is_slow(
    counts: CountsLike, *, exact: bool = False, certify: Number | None = None
) -> bool:
    """Whether `prediction_im` would take more than about ten seconds.

    This is an estimate from the size alone, and costs one pass over the counts. A job past a limit
    raises the `LimitError` that `prediction_im` would.

    >>> from predictive.methods.im import prediction_im_is_slow
    >>> prediction_im_is_slow([91, 49, 37, 43]), prediction_im_is_slow([9100, 4900, 3700, 4300])
    (False, True)
    """
    job = _Job.of(as_counts(counts).integers(_METHOD), exact, certify)
    return job.steps() > _STEPS_IN_TEN_SECONDS


@dataclass(frozen=True)
class _Job:
    """All that the contour depends on. `counts` are the distinct ones below `largest`, rising."""

    n: int
    size: int
    counts: tuple[int, ...]
    largest: int
    exact: bool
    tolerance: sympy.Rational | None

    @classmethod
    def of(cls, values: Sequence[int], exact: bool, certify: Number | None) -> _Job:
        require_switch(exact, "exact")
        *counts, largest = sorted(set(values))
        return cls(sum(values), len(values), tuple(counts), largest, exact, _tolerance(certify))

    @property
    def family_is_partial(self) -> bool:
        """Whether distributions outside the family could matter."""
        return bool(self.counts) and not family_is_proved(self.n, self.size, self.largest)

    @property
    def subdivides(self) -> bool:
        return self.tolerance is not None and self.family_is_partial

    def steps(self) -> int:
        """The work, in units of about one table entry. It refuses a job past the limits."""
        if not self.counts:
            return 0
        job = self.n, self.size, len(self.counts)
        steps = family_steps(*job, self.largest)
        if self.exact:
            steps += exact_steps(*job, member_count(self.n, self.size, self.largest))
        return steps + (subdivision_steps(*job) if self.subdivides else 0)

    def bounds(self) -> list[Bounds]:
        """Rational bounds for each count: over the whole simplex, if there is a tolerance."""
        if not self.counts:
            return []
        pairs = self._on_simplex() if self.subdivides else self._on_family()
        # The events grow with the count, so rounding must not make the contour fall.
        lowers = accumulate((math.floor(Fraction(low) * _GRID) for low, _ in pairs), max)
        uppers = accumulate((math.ceil(Fraction(high) * _GRID) for _, high in pairs), max)
        return [
            Bounds(ratio(low, _GRID), ratio(min(high, _GRID), _GRID))
            for low, high in zip(lowers, uppers, strict=True)
        ]

    def exact_values(self, bounds: Sequence[Bounds]) -> list[sympy.Expr]:
        """The exact maxima over the family, unless `bounds` prove that it falls short."""
        if not self.counts:
            return []
        for count, bound, (_, high) in zip(self.counts, bounds, self._on_family(), strict=True):
            if bound.lower > Fraction(high):
                raise UndecidedError(
                    f"The contour at the count {count} is at least {bound.lower}, more than the "
                    "family reaches, so its exact value is unknown. Leave out exact=True."
                )
        groups = [(1, cells) for cells in range(1, self.size)]
        if needs_two_levels(self.n, self.size, self.largest):
            groups += group_sizes(self.size)
        return exact_maxima(rival_caps(self.n, self.counts, self.largest).tolist(), groups)

    def _on_family(self) -> Sequence[tuple[float, float]]:
        return enclose_on_family(self.n, self.size, self.counts, self.largest)

    def _on_simplex(self) -> Sequence[tuple[float, float]]:
        assert self.tolerance is not None
        tolerance = float(min(self.tolerance, 1)) - 3 / _GRID  # room to round outward
        search = SimplexSearch(self.n, self.size)
        events = zip(rival_caps(self.n, self.counts, self.largest), self._on_family(), strict=True)
        pairs = []
        for caps, (attained, family_upper) in progress(events, "Certifying", len(self.counts)):
            lower, upper = search.enclose(caps, attained, tolerance)
            pairs.append((lower, max(upper, family_upper)))
        return pairs


def _tolerance(certify: Number | None) -> sympy.Rational | None:
    if certify is None:
        return None
    if isinstance(certify, bool):
        raise InputTypeError(f"certify takes a tolerance, as in certify=1e-6, not {certify}.")
    tolerance = read_rational(certify, "certify")
    if tolerance < _ACCURACY:
        raise InputError(
            f"certify is {brief(certify)}, but the tolerance must be 1e-9 or more: the proof "
            "needs that room for its own rounding."
        )
    return tolerance


def _rounding(bounds: Sequence[Bounds]) -> str:
    gap = max(bound.upper - bound.lower for bound in bounds)
    digits = max(power for power in range(10) if gap * 10**power <= 1)
    return f"The contour is rounded up to rationals, by at most 1e-{digits}."
