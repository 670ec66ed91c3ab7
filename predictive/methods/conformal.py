"""Conformal prediction of a category."""

from __future__ import annotations

from collections import Counter

from belief.arithmetic.reading import ratio
from belief.evidence.constructors import consonant
from predictive.counts import CountsLike, as_counts
from predictive.prediction import Prediction


def conformal(counts: CountsLike) -> Prediction:
    """The consonant prediction whose contour is the conformal p-value of each category.

    Add the candidate κ to the counts, which gives M. Its p-value is the share of those n + 1
    observations whose category is no more frequent: `Σ_k M_k [M_k ≤ M_κ] / (n+1)`. With no
    observations it is vacuous. It costs one sort of the counts. No symbols are accepted.

    >>> from predictive import conformal
    >>> conformal([91, 49, 37, 43]).contour()
    {0: 1, 1: 10/17, 2: 38/221, 3: 81/221}
    """
    read = as_counts(counts)
    values = read.integers("Conformal prediction")
    categories, total = Counter(values), sum(values)
    p_values, no_more_frequent = {}, 0
    for count in sorted(categories):
        no_more_frequent += count * categories[count]
        caught_up_with = (count + 1) * categories[count + 1]
        p_values[count] = ratio(no_more_frequent + caught_up_with + 1, total + 1)
    return Prediction(
        consonant([p_values[count] for count in values], frame=read.frame),
        "Conformal",
        "Valid: for exchangeable observations and every α, the next one falls outside "
        "prediction_set(α) with probability at most α.",
    )
