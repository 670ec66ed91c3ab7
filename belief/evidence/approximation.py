"""Fewer focal sets, at the price of wider bounds."""

from __future__ import annotations

import numpy as np

from belief.arithmetic.reading import read_whole
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.errors import InputError, brief
from belief.focal import FocalSets
from belief.mass import MassFunction, as_mass
from belief.model import Model
from belief.progress import progress
from belief.words import word_count

CLUSTERED_PAIRS = Limit("clustered_pairs", 10**9, "pairs of words")
RANK_BITS = 38  # times the size of a set, two such masses fit in int64
NEVER = np.iinfo(np.int64).max


def outer_approximation(model: Model, focal_sets: int, *, method: str = "cluster") -> MassFunction:
    """At most `focal_sets` focal sets, each a union of given ones with all their mass.

    The model is a specialisation of the result, so no belief rises and no plausibility falls.
    `"cluster"` keeps merging the two sets whose union adds least to the mean size (Denoeux, 2001),
    at a cost of the square of their number. `"summarize"` merges all but the heaviest into one
    (Lowrance, Garvey and Strat, 1986), in one sort. Neither need be the best approximation: to
    choose the groups, masses are rounded to 38 bits, or taken as equal if they hold symbols. The
    masses of the result are exact.

    >>> from belief import bayesian
    >>> outer_approximation(bayesian({"a": 0.7, "b": 0.2, "c": 0.1}), 2)
    MassFunction({a}: 7/10, {b, c}: 3/10)
    """
    mass, most = as_mass(model), read_whole(focal_sets, "The number of focal sets", least=1)
    if not (isinstance(method, str) and method in ("cluster", "summarize")):
        raise InputError(f"The method is 'cluster' or 'summarize', not {brief(method)}.")
    if len(mass) <= most:
        return mass
    order = np.lexsort(mass.focal.words.T)  # so that ties do not depend on how the sets are stored
    words, weights = mass.focal.words[order], mass.focal.weights.take(order)
    if method == "summarize" or most == 1:
        merged = np.argsort(-_ranks(weights), kind="stable")[most - 1 :]
        words[merged] = np.bitwise_or.reduce(words[merged])
    else:
        pairs = len(mass) ** 2 * word_count(len(mass.frame))
        CLUSTERED_PAIRS.check(pairs, "Clustering these focal sets", "Pass method='summarize'.")
        words = _clustered(words, _ranks(weights), most)
    focal = FocalSets.merging(len(mass.frame), words, weights)
    return MassFunction.unchecked(mass.frame, focal, mass.validity)


def _ranks(weights: ScaledArray) -> np.ndarray:
    """Short positive integers that are about in proportion to the masses."""
    if not weights.is_rational:
        return np.ones(len(weights), np.int64)
    if type(weights.denominator) is int and weights.denominator <= 1 << RANK_BITS:
        return weights.numerators.astype(np.int64)
    scaled = (top * 2**RANK_BITS for top in weights.numerators.tolist())
    if type(weights.denominator) is int:
        return np.array([int(top // weights.denominator) + 1 for top in scaled])
    return np.array([int((top / weights.denominator).ceil()) for top in scaled])


def _clustered(words: np.ndarray, ranks: np.ndarray, most: int) -> np.ndarray:
    """For each set, the union of its cluster."""
    count = len(words)
    words = np.asfortranarray(words)
    sizes = np.bitwise_count(words).sum(axis=1, dtype=np.int64)
    alive, leaders = np.ones(count, bool), np.arange(count)

    def costs(i: int) -> np.ndarray:
        used = np.flatnonzero(words[i])
        shared = np.bitwise_count(words[:, used] & words[i, used]).sum(axis=1, dtype=np.int64)
        rises = np.where(alive, ranks[i] * (sizes - shared) + ranks * (sizes[i] - shared), NEVER)
        rises[i] = NEVER
        return rises

    # `least` is a lower bound on each set's cheapest merge, made exact when it comes first.
    least = np.array([costs(i).min() for i in progress(range(count), "focal sets")])
    for _ in progress(range(count - most), "merges"):
        while (rises := costs(i := int(least.argmin()))).min() > least[i]:
            least[i] = rises.min()
        j = int(rises.argmin())
        words[i] |= words[j]
        ranks[i] += ranks[j]
        sizes[i] = np.bitwise_count(words[i]).sum()
        alive[j], least[j], leaders[leaders == j] = False, NEVER, i
        least[i] = costs(i).min()
    return np.ascontiguousarray(words[leaders])
