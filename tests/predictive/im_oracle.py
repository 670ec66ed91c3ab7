"""The prediction IM written slowly, in fractions, from the formulas on Martin's slides."""

import math
from fractions import Fraction
from functools import cache


def samples(n, size):
    """Every vector of `size` counts with total n."""
    if size == 1:
        return [(n,)]
    return [(first, *rest) for first in range(n + 1) for rest in samples(n - first, size - 1)]


def plus_one(counts, category):
    return tuple(count + (k == category) for k, count in enumerate(counts))


def likelihood(counts, theta):
    return math.prod(chance**count for chance, count in zip(theta, counts, strict=True))


def orderings(counts):
    return math.factorial(sum(counts)) // math.prod(map(math.factorial, counts))


@cache
def eta(counts):
    """For each next category: the maximised likelihood, over the best of these."""
    extended = [plus_one(counts, k) for k in range(len(counts))]
    best = [likelihood(m, [Fraction(count, sum(m)) for count in m]) for m in extended]
    return [value / max(best) for value in best]


def extreme_outcomes(counts, category):
    """The samples and next categories whose η is at most the observed one."""
    observed = eta(tuple(counts))[category]
    return [
        (sample, k)
        for sample in samples(sum(counts), len(counts))
        for k, value in enumerate(eta(sample))
        if value <= observed
    ]


def chance(outcomes, theta):
    return sum(orderings(sample) * likelihood(sample, theta) * theta[k] for sample, k in outcomes)


def family_member(p, cells, size):
    return [p, *[(1 - p) / cells] * cells, *[0] * (size - 1 - cells)]
