"""Properties, integrals and indices of set functions, straight from their definitions.

A set function here is a list of exact values in binary order.
"""

from fractions import Fraction
from functools import reduce
from itertools import combinations, permutations, product
from math import factorial
from operator import and_, or_


def size_of(f):
    return len(f).bit_length() - 1


def pairs(f):
    return product(range(len(f)), repeat=2)


def subsets(mask):
    return [part for part in range(mask + 1) if part & mask == part]


def moebius(f):
    return [sum((-1) ** (a ^ b).bit_count() * f[b] for b in subsets(a)) for a in range(len(f))]


def zeta(m):
    return [sum(m[b] for b in subsets(a)) for a in range(len(m))]


def normalized(f):
    return f[0] == 0 and f[-1] == 1


def monotone(f):
    return all(f[a] <= f[b] for a, b in pairs(f) if a & b == a)


def _alternating_sum(f, events, join):
    sizes = range(1, len(events) + 1)
    return sum((-1) ** (n + 1) * f[reduce(join, c)] for n in sizes for c in combinations(events, n))


def _families(f, k):
    return (events for n in range(2, k + 1) for events in combinations(range(len(f)), n))


def k_monotone(f, k):
    if k == 1:
        return monotone(f)
    return all(f[reduce(or_, e)] >= _alternating_sum(f, e, and_) for e in _families(f, k))


def k_alternating(f, k):
    if k == 1:
        return monotone(f)
    return all(f[reduce(and_, e)] <= _alternating_sum(f, e, or_) for e in _families(f, k))


def belief_function(f):
    return normalized(f) and min(moebius(f)) >= 0


def superadditive(f):
    return all(f[a | b] >= f[a] + f[b] for a, b in pairs(f) if not a & b)


def subadditive(f):
    return all(f[a | b] <= f[a] + f[b] for a, b in pairs(f) if not a & b)


def additive(f):
    return superadditive(f) and subadditive(f)


def k_additive(f, k):
    return all(mass == 0 for mask, mass in enumerate(moebius(f)) if mask.bit_count() > k)


def symmetric(f):
    return all(f[a] == f[b] for a, b in pairs(f) if a.bit_count() == b.bit_count())


def necessity(f):
    return normalized(f) and all(f[a & b] == min(f[a], f[b]) for a, b in pairs(f))


def possibility(f):
    return normalized(f) and all(f[a | b] == max(f[a], f[b]) for a, b in pairs(f))


def choquet(f, gamble):
    return sum(
        mass * min(x for i, x in enumerate(gamble) if mask >> i & 1)
        for mask, mass in enumerate(moebius(f))
        if mask
    )


def sugeno(f, gamble):
    return max(
        min(f[mask], *(x for i, x in enumerate(gamble) if mask >> i & 1))
        for mask in range(1, len(f))
    )


def shapley(f):
    size = size_of(f)
    totals = [0] * size
    for order in permutations(range(size)):
        mask = 0
        for i in order:
            totals[i] += f[mask | 1 << i] - f[mask]
            mask |= 1 << i
    return [total * Fraction(1, factorial(size)) for total in totals]


def interaction(f, event, banzhaf=False):
    rest, total = size_of(f) - event.bit_count(), 0
    for others in subsets(len(f) - 1 - event):
        n = others.bit_count()
        weight = Fraction(factorial(rest - n) * factorial(n), factorial(rest + 1))
        step = sum((-1) ** (event ^ part).bit_count() * f[others | part] for part in subsets(event))
        total += (Fraction(1, 2**rest) if banzhaf else weight) * step
    return total
