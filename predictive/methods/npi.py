"""Nonparametric predictive inference for a known set of categories."""

from __future__ import annotations

from belief.arithmetic.reading import ratio
from credal.credal_set import CredalSet
from predictive.counts import CountsLike, as_counts
from predictive.prediction import NO_PROMISE, Prediction


def npi(counts: CountsLike) -> Prediction:
    """Coolen and Augustin's nonparametric predictive inference (NPI-M), with K known.

    The n observations are lines on a wheel, those of one category next to each other, and the
    next falls in each of the n slices with probability 1/n. A slice between two categories belongs
    to either, or to unseen categories, each of which lies within one slice. The envelope over all
    such wheels is the credal set of the intervals `[(N_k - 1)/n, (N_k + 1)/n]`, cut to [0, 1].

    It is 2-monotone but in general no belief function, and then `mass` raises with the witness.
    With no observations it is vacuous. A query costs one sort. No symbols are accepted.

    >>> from predictive import npi
    >>> prediction = npi([4, 3, 2, 1, 0])
    >>> prediction.lower_probability({0, 1}), prediction.upper_probability(4)
    (1/2, 1/10)
    """
    read = as_counts(counts)
    values = read.integers("NPI")
    slices = max(sum(values), 1)
    lower = [ratio(max(count - 1, 0), slices) for count in values]
    upper = [ratio(min(count + 1, slices), slices) for count in values]
    return Prediction(
        CredalSet.from_intervals(read.frame, lower=lower, upper=upper),
        "NPI",
        "Coherent: the envelope over every probability wheel that fits the counts. " + NO_PROMISE,
    )
