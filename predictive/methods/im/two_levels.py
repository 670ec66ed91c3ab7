"""The chance of an extreme outcome at θ = (p, ..., p, q, ..., q, 0, ..., 0), in floats.

One p is not always enough: for the counts (4, 2, 1, 0, 0, 0), three p's and three q's do better.
The chance is a Bernstein polynomial in the total of the p's. Given how many observations fall in
each of the two groups of cells, the groups are independent, so their tables only multiply.
"""

from __future__ import annotations

import numpy as np

from belief.progress import progress
from predictive.methods.im.occupancy import (
    Binomial,
    Floats,
    Integers,
    bernstein,
    factorial_tables,
    row_blocks,
    table_rows,
    with_one_more_cell,
)

MOST_IN_SMALLER_GROUP = 8


def smaller_groups(size: int, larger: int) -> range:
    """The sizes, from 2, that are tried beside a group of `larger` cells."""
    return range(2, min(larger, size - larger, MOST_IN_SMALLER_GROUP) + 1)


def group_sizes(size: int) -> list[tuple[int, int]]:
    """The pairs of sizes that are tried, but for those with a single p."""
    return [(a, b) for b in range(2, size - 1) for a in smaller_groups(size, b)]


def pair_count(size: int) -> int:
    """The length of `group_sizes`."""
    return sum(max(size - 2 * a + 1, 0) for a in range(2, MOST_IN_SMALLER_GROUP + 1))


def two_level_steps(n: int, size: int, events: int) -> int:
    """The work of `two_level_coefficients`, in table entries, beside that of the tables."""
    if size < 4:
        return 0
    rows, groups = int(table_rows(n, size - 2)[2:].sum()), len(smaller_groups(size, size // 2))
    return events * ((n + 1) * rows * (6 + groups) // 6 + 1000 * pair_count(size))


def two_level_coefficients(caps: Integers, size: int) -> Floats:
    """Bernstein coefficients, indexed by the row of `caps`, the place in `group_sizes`, then i.

    They err by at most twice `coefficient_error`, since two tables are read.
    """
    n, pairs = caps.shape[1] - 1, group_sizes(size)
    places = {pair: place for place, pair in enumerate(pairs)}
    # The chance of an extreme outcome, by the observations in the group of the next one: where
    # a rival in that group makes it so, and where only one in the other group does.
    own = np.zeros((len(caps), size - 1, n + 1))
    in_smaller, in_larger = np.zeros((2, len(caps), len(pairs), n + 1))
    balls, rows, factorials = np.arange(n + 1), table_rows(n, size - 2), factorial_tables(n)
    for start, stop in progress(row_blocks(n, size - 2), "Prediction IM"):
        spans = [np.searchsorted(row, [start, stop]) for row in caps]
        within = (balls <= np.arange(start, stop)[:, None]).astype(float)
        groups: dict[tuple[int, int], tuple[Floats, Floats]] = {}
        for cells in range(2, size - 1):
            if all(low >= min(high, rows[cells]) for low, high in spans):
                break
            binomial = Binomial(n, cells, factorials)
            fewer = np.vstack([within, np.ones(n + 1)])  # past the table's end, all balls fit
            most = np.arange(start, min(stop, rows[cells]))
            within = within[: len(most)]
            if len(most):
                within = with_one_more_cell(within, most, binomial(most[:, None], balls), binomial)
            for event, (low, high) in enumerate(spans):
                seen = np.arange(low, min(high, rows[cells]))[:, None]
                cap = caps[event, seen] - start
                chances = binomial(seen, balls)
                fits = chances * fewer[np.minimum(cap, len(fewer) - 1), balls - seen]
                own[event, cells] += (chances - fits).sum(axis=0)
                passes = 1 - within[cap[cap < len(within)], ::-1]
                if cells <= MOST_IN_SMALLER_GROUP:
                    groups[event, cells] = fits, passes
                for smaller in smaller_groups(size, cells):
                    its_fits, its_passes = groups[event, smaller]
                    in_smaller[event, places[smaller, cells]] += _overlap(its_fits, passes)
                    in_larger[event, places[smaller, cells]] += _overlap(fits, its_passes)
    for place, (smaller, larger) in enumerate(pairs):
        in_smaller[:, place] += own[:, smaller]
        in_larger[:, place] += own[:, larger]
    return bernstein(in_smaller, in_larger[..., ::-1])


def _overlap(fits: Floats, passes: Floats) -> Floats:
    """The sum of products over the rows that both have; the missing ones are negligible."""
    shared = min(len(fits), len(passes))
    return np.einsum("ju,ju->u", fits[:shared], passes[:shared])
