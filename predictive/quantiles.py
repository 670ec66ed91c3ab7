"""Proved bounds on the quantiles that confidence intervals need, in ball arithmetic."""

from __future__ import annotations

from functools import lru_cache

from flint import arb, fmpq

from belief.arithmetic.precision import working_precision
from predictive.rounding import quiet_underflow

_CHI_SQUARED_BITS = 112
_SUM_BITS = 64
_LAST_STEP = 2.0**-44  # what is left after it is far less, and 1e-12 is promised
_MOST_DRAWS_IN_FLOATS = 10**12


@lru_cache(maxsize=256)
def chi_squared_above(degrees: int, tail: fmpq) -> fmpq:
    """A number above the point that χ² exceeds with chance `tail`, by about 2^-112 at most."""
    bits = 2 * _CHI_SQUARED_BITS + (1 - tail).q.bit_length() - (1 - tail).p.bit_length()

    def is_above(point: fmpq) -> bool:
        # Many degrees of freedom can cost digits. A comparison that stays open counts as False.
        for precision in (bits << doublings for doublings in range(12)):
            with working_precision(precision):
                excess = arb(point / 2).gamma_upper(fmpq(degrees, 2), regularized=1) - tail
            if excess < 0 or excess > 0:
                break
        return bool(excess < 0)

    low, high = fmpq(0), fmpq(degrees)
    while not is_above(high):
        low, high = high, 2 * high
    while (high - low) * 2**_CHI_SQUARED_BITS > 1:
        middle = (low + high) / 2
        low, high = (low, middle) if is_above(middle) else (middle, high)
    return high


@lru_cache(maxsize=1 << 14)
def binomial_below(hits: int, draws: int, tail: fmpq, grid: int) -> int:
    """`grid` times the p at which `hits` or more of `draws` has chance `tail`, rounded down.

    `tail` is below 1/2. The logarithm of that chance is concave in log p, so each step of Newton's
    method lands below the root: the bound is proved wherever the search stops.
    """
    if not hits:
        return 0
    with working_precision(160 + 2 * draws.bit_length()):
        misses, target = draws - hits, arb(tail).log()
        ways = arb(draws + 1).lgamma() - arb(hits + 1).lgamma() - arb(misses + 1).lgamma()
        log_p = _start(hits, misses, target).log().mid()
        while True:
            p, q = log_p.exp(), -log_p.expm1()
            ratio = _tail_over_first_term(hits, misses, p, q)
            log_tail = ways + hits * log_p + misses * q.log() + ratio.log()
            step = (target - log_tail) * ratio / hits
            log_p = (log_p + step).lower()
            if not abs(step.mid()) > _LAST_STEP:
                return int((log_p.exp() * grid).lower().floor().unique_fmpz())


@quiet_underflow()
def _start(hits: int, misses: int, log_tail: arb) -> arb:
    """A point near the root, and below the frequency of the hits."""
    from scipy.special import betaincinv

    # Wilson's bound with a generous quantile always serves. scipy's proposal saves most steps.
    draws = hits + misses
    root = (log_tail * (log_tail - arb(2 * hits * misses) / draws)).sqrt()
    wilson = arb(hits * hits) / draws / (hits - log_tail + root)
    if draws > _MOST_DRAWS_IN_FLOATS:
        return wilson
    proposal = arb(float(betaincinv(hits, misses + 1, float(log_tail.exp()))))
    return proposal if wilson < proposal and proposal * draws < hits else wilson


def _tail_over_first_term(hits: int, misses: int, p: arb, q: arb) -> arb:
    """The chance of `hits` or more over that of exactly `hits`, for p below their frequency."""
    draws, depth = hits + misses, 64
    distance = hits - (draws + 1) * p
    while distance > depth + 1:
        ends = [_moment_ratio(draws, distance, p, q, end) for end in (depth, depth + 1)]
        ratio = hits * q / (distance + (draws + 1) * ends[0].union(ends[1]))
        if ratio.rel_accuracy_bits() >= _SUM_BITS:
            return ratio
        depth *= 2
    odds, total, term = p / q, arb(1), arb(1)
    for more in range(misses):
        factor = odds * (misses - more) / (hits + more + 1)
        term *= factor
        # The factors fall, so a geometric series bounds the rest.
        if more % 8 == 0 and factor < 1 and (rest := term / (1 - factor)) < 2.0**-_SUM_BITS:
            return total.union(total + rest)
        total += term
    return total


def _moment_ratio(draws: int, distance: arb, p: arb, q: arb, depth: int) -> arb:
    """A continued fraction for J(1) / J(0), whose cost does not grow with `draws`.

    J(j) is the integral from 0 to p of (p - t)^j times the beta density; integration by parts
    gives the recurrence. All its terms are positive, so two successive depths enclose the value.
    """
    ratio, variance, skew = arb(0), p * q, q - p
    for j in range(depth, 0, -1):
        ratio = j * variance / (distance + j * skew + (j + draws + 1) * ratio)
    return ratio
