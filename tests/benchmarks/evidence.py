"""Combination, queries and distances, beside the fastest peer for each."""

import operator
from functools import partial, reduce

import numpy as np

import belief
from tests.benchmarks.harness import Row, Side
from tests.benchmarks.inputs import (
    dense_weights,
    event,
    float_masses,
    names,
    our_mass,
    sparse_weights,
)


def our_masses(size, sources):
    frame = belief.Frame(names(size))
    return [
        belief.MassFunction.from_masks(frame, list(weights), list(weights.values()), normalize=True)
        for weights in sources
    ]


def pybelief_masses(size, sources):
    import pybelief

    return [pybelief.MassFunction(names(size), float_masses(weights)) for weights in sources]


def two_sources(size, sources):
    """Dempster's rule, and one mass of the result."""
    mask = next(a & b for a in sources[0] for b in sources[1] if a & b)
    asked = event(mask, size)
    return (
        Side(lambda ms: belief.dempster(*ms)[asked], partial(our_masses, size, sources)),
        Side(
            lambda ms: ms[0].combine_dempster(ms[1])[mask], partial(pybelief_masses, size, sources)
        ),
    )


def sparse_pair(size, count):
    return two_sources(size, [sparse_weights(size, count, seed) for seed in (0, 1)])


def classifier_pair(size, count):
    """Masses that are floats of 17 digits."""
    rng = np.random.default_rng(0)
    masks = [sparse_weights(size, count, seed) for seed in (0, 1)]
    values = rng.dirichlet(np.ones(count), 2).tolist()
    return two_sources(
        size, [dict(zip(*pair, strict=True)) for pair in zip(masks, values, strict=True)]
    )


def dense_pair(size):
    from evtools import conversions

    sources = [dense_weights(size, seed) for seed in (0, 1)]

    def theirs(tables):
        masses = conversions.qtom(conversions.mtoq(tables[0]) * conversions.mtoq(tables[1]))
        masses[0] = 0
        return (masses / masses.sum())[1]

    return (
        Side(lambda ms: belief.dempster(*ms)["s0"], lambda: [our_mass(size, w) for w in sources]),
        Side(theirs, lambda: [float_masses(weights) for weights in sources]),
    )


def many_sources(size, count):
    """Each source has three random proper subsets and the frame."""
    rng, full = np.random.default_rng(0), (1 << size) - 1
    sources = []
    for _ in range(count):
        masks = [*(1 + rng.choice(full - 1, 3, replace=False)).tolist(), full]
        sources.append(dict(zip(masks, rng.integers(1, 1001, 4).tolist(), strict=True)))

    def ours(masses):
        result = belief.dempster(masses)
        return [result[label] for label in names(size)]

    def theirs(masses):
        result = reduce(lambda a, b: a.combine_dempster(b).normalize(), masses)
        return [result[1 << place] for place in range(size)]

    return (
        Side(ours, partial(our_masses, size, sources)),
        Side(theirs, partial(pybelief_masses, size, sources)),
    )


def queries(size, count, events, peer_reads_labels=False):
    """The peer gets bit masks, unless reading the labels is most of the job."""
    sources = [sparse_weights(size, count)]
    masks = list(sparse_weights(size, events, seed=1))
    asked = [event(mask, size) for mask in masks]
    masks = asked if peer_reads_labels else masks
    return (
        Side(lambda ms: [ms[0].belief(a) for a in asked], partial(our_masses, size, sources)),
        Side(lambda ms: [ms[0].belief(a) for a in masks], partial(pybelief_masses, size, sources)),
    )


def jousselme(size, count):
    import evidencelib

    sources = [sparse_weights(size, count, seed) for seed in (0, 1)]
    frame = evidencelib.Frame.dst(names(size))
    atoms = frame.symbols()

    def proposition(mask):
        return reduce(operator.or_, (atom for i, atom in enumerate(atoms) if mask >> i & 1))

    given = [{proposition(mask): v for mask, v in float_masses(w).items()} for w in sources]
    return (
        Side(lambda ms: belief.jousselme_distance(*ms), partial(our_masses, size, sources)),
        Side(lambda ms: ms[0].jousselme_distance(ms[1]), lambda: list(map(frame.mass, given))),
    )


def discounted_classifiers(size, count):
    rows = np.random.default_rng(0).dirichlet(np.ones(size), count)

    def fresh():
        return [belief.discount(belief.bayesian(row), rate=0.1) for row in rows]

    return Side(lambda masses: belief.pignistic(belief.dempster(masses)), fresh), None


def chain(length, marginalize):
    """Binary variables, each of which probably agrees with the one before."""

    def fresh():
        frames = [belief.Frame.product({i: [0, 1], i + 1: [0, 1]}) for i in range(length - 1)]
        links = [belief.simple_support(frame, {(0, 0), (1, 1)}, 0.99) for frame in frames]
        return [belief.simple_support(belief.Frame.product({0: [0, 1]}), (1,), 0.7), *links]

    return Side(lambda sources: [m.belief((1,)) for m in marginalize(sources)], fresh), None


ROWS = [
    Row("Dempster, 1000 × 1000 focal sets, K = 30", partial(sparse_pair, 30, 1000), "pybelief", 15),
    Row("Dempster, 1000 × 1000, K = 200", partial(sparse_pair, 200, 1000), "pybelief", 4),
    Row("Dempster, 1000 × 1000, 17-digit floats", partial(classifier_pair, 30, 1000), "pybelief"),
    Row("Dempster, 200 × 200, K = 10,000", partial(sparse_pair, 10_000, 200), "pybelief"),
    Row("Dempster, dense, K = 16", partial(dense_pair, 16), "evtools", 2),
    Row("Dempster, 1000 sources, K = 8", partial(many_sources, 8, 1000), "pybelief", 3),
    Row("Dempster, 10,000 sources, K = 8", partial(many_sources, 8, 10_000), "pybelief"),
    Row("Dempster, 3 × 3 focal sets", partial(sparse_pair, 3, 3), "pybelief", 0.5),
    Row(
        "Dempster and pignistic, 3 classifiers, K = 10,000",
        partial(discounted_classifiers, 10_000, 3),
    ),
    Row(
        "belief of 1000 events, 10,000 focal sets, K = 40",
        partial(queries, 40, 10_000, 1000),
        "pybelief",
        10,
    ),
    Row(
        "belief of 100 events given by labels, 1000 focal sets, K = 10,000",
        partial(queries, 10_000, 1000, 100, peer_reads_labels=True),
        "pybelief",
    ),
    Row(
        "Jousselme distance, 1000 + 1000 focal sets, K = 30",
        partial(jousselme, 30, 1000),
        "evidencelib",
        100,
    ),
    Row(
        "chain of 1000 binary variables, the last marginal",
        partial(chain, 1000, lambda sources: [belief.marginal(sources, 999)]),
    ),
    Row(
        "chain of 1000 binary variables, all marginals",
        partial(chain, 1000, lambda sources: belief.marginals(sources).values()),
    ),
]
