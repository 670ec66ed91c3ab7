"""Random models with exact values.

`rng` is a numpy `Generator`, or a seed for one; without it, each call draws afresh. Weights are
uniform over the ways to split `denominator` into positive whole numbers: a flat Dirichlet
distribution on a grid. The default denominator is the least power of ten with a thousand for each.
"""

from __future__ import annotations

import numpy as np

from belief.arguments import Seed, read_generator
from belief.arithmetic.reading import read_whole
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.capacity import Capacity
from belief.errors import InputError, brief
from belief.evidence.constructors import bayesian, consonant
from belief.evidence.placing import check_sets, placed
from belief.focal import FocalSets
from belief.frame import FrameLike, as_frame
from belief.masks import check_table, table_cardinalities
from belief.mass import MassFunction
from belief.transforms import additive_table, sweep

LARGEST_DENOMINATOR = 10**18
RANDOM_STEPS = Limit("random_steps", 10**10, "steps (terms × events)")
LEAST_TERM_STEPS = 1 << 14  # what the calls for one term cost, however small the table
HINGE_WEIGHT = 100


def random_mass(
    frame: FrameLike,
    focal_sets: int | None = None,
    *,
    denominator: int | None = None,
    rng: Seed = None,
) -> MassFunction:
    """Flat Dirichlet masses on `focal_sets` distinct non-empty events, chosen uniformly.

    By default every non-empty event is focal, which needs a table. Otherwise the cost is in
    proportion to the focal sets, on a frame of any size.

    >>> from belief import random_mass
    >>> len(random_mass(range(3), rng=0)), len(random_mass(range(1000), focal_sets=5, rng=0))
    (7, 5)
    """
    frame, generator = as_frame(frame), read_generator(rng)
    size = len(frame)
    if focal_sets is None:
        check_table(size)
        weights = _weights(frame.full, denominator, generator)
        table = ScaledArray(np.append(0, weights.numerators), weights.denominator)
        return MassFunction.unchecked(frame, FocalSets.from_table(table))
    count = read_whole(focal_sets, "focal_sets", 1)
    if count > frame.full:
        raise InputError(
            f"focal_sets is {brief(count)}, but there are {brief(frame.full)} non-empty events."
        )
    check_sets(count, size)
    if size < 63:
        masks = (generator.choice(frame.full, count, replace=False) + 1).tolist()
    else:
        drawn: dict[int, None] = {0: None}
        while len(drawn) <= count:
            drawn[int.from_bytes(generator.bytes(size // 8 + 1)) & frame.full] = None
        masks = list(drawn)[1:]
    focal = placed(size, masks, _weights(count, denominator, generator))
    return MassFunction.unchecked(frame, focal)


def random_bayesian(
    frame: FrameLike, *, denominator: int | None = None, rng: Seed = None
) -> MassFunction:
    """A flat Dirichlet probability distribution, in about K steps.

    >>> from belief import check_additive, random_bayesian
    >>> bool(check_additive(random_bayesian(["a", "b", "c"], rng=0)))
    True
    """
    frame = as_frame(frame)
    check_sets(len(frame), len(frame))
    return bayesian(_weights(len(frame), denominator, read_generator(rng)).values(), frame=frame)


def random_consonant(
    frame: FrameLike, *, denominator: int | None = None, rng: Seed = None
) -> MassFunction:
    """Flat Dirichlet masses on the K nested events of a uniformly random order of the labels.

    >>> from belief import check_necessity, random_consonant
    >>> bool(check_necessity(random_consonant(["a", "b", "c"], rng=0)))
    True
    """
    frame, generator = as_frame(frame), read_generator(rng)
    check_sets(len(frame), len(frame))
    levels = _weights(len(frame), denominator, generator).linear(np.cumsum, 1)
    return consonant(levels.take(generator.permutation(len(frame))).values(), frame=frame)


def random_capacity(
    frame: FrameLike, *, denominator: int | None = None, rng: Seed = None
) -> Capacity:
    """A strictly monotone capacity: flat Dirichlet steps along a random order of the events.

    Each event draws a uniform score. The events are ordered by the best score among their
    non-empty subsets, then by size, then by their own score. Every order that respects inclusion
    can occur, but not equally often, so this is not uniform over all capacities. It costs one sort.

    >>> from belief import check_monotone, random_capacity
    >>> bool(check_monotone(random_capacity(["a", "b", "c"], rng=0)))
    True
    """
    frame, generator = as_frame(frame), read_generator(rng)
    check_table(len(frame))
    steps = _weights(frame.full, denominator, generator)
    scores = np.append(0, generator.permutation(frame.full) + 1)
    order = np.lexsort([scores, table_cardinalities(len(frame)), sweep(scores, np.maximum)])
    values = np.zeros_like(scores)
    values[order[1:]] = np.cumsum(steps.numerators)
    return Capacity.unchecked(frame, ScaledArray(values, steps.denominator))


def random_2_monotone(frame: FrameLike, *, terms: int = 3, rng: Seed = None) -> Capacity:
    """A 2-monotone capacity that, from three labels on, is often not a belief function.

    It is the sum of `terms` functions `max(W(A) - t, 0)`, divided by its value on the frame. Each
    W adds label weights that are uniform on 1..100, and t is uniform on the whole numbers below
    `W(frame)`. Not every 2-monotone capacity has this form. It costs 2^K steps for each term.

    >>> from belief import check_2_monotone, check_belief_function, random_2_monotone
    >>> model = random_2_monotone(range(5), rng=0)
    >>> check_2_monotone(model).holds, check_belief_function(model).holds
    (True, False)
    """
    frame, generator = as_frame(frame), read_generator(rng)
    check_table(len(frame))
    count = read_whole(terms, "terms", 1)
    RANDOM_STEPS.check(count * max(frame.full + 1, LEAST_TERM_STEPS), "This random capacity")
    values = np.zeros(frame.full + 1, np.int64)
    for _ in range(count):
        sums = additive_table(generator.integers(1, HINGE_WEIGHT + 1, len(frame)))
        values += np.maximum(sums - generator.integers(sums[-1]), 0)
    return Capacity.unchecked(frame, ScaledArray(values, int(values[-1])), two_monotone=True)


def _weights(count: int, denominator: int | None, generator: np.random.Generator) -> ScaledArray:
    if denominator is None:
        denominator = 10 ** len(str(1000 * count - 1))
    total = read_whole(denominator, f"The denominator of {count} positive weights", count)
    if total > LARGEST_DENOMINATOR:
        raise InputError(f"The denominator must be at most 10^18, not {brief(total)}.")
    cuts = np.sort(generator.choice(total - 1, count - 1, replace=False, shuffle=False)) + 1
    return ScaledArray(np.diff(cuts, prepend=0, append=total), total)
