"""Seeded inputs, in a form that belongs to no library: masks and integer weights."""

import numpy as np

import belief


def names(size):
    return [f"s{i}" for i in range(size)]


def event(mask, size):
    return frozenset(f"s{i}" for i in range(size) if mask >> i & 1)


def dense_weights(size, seed=0):
    """A weight from 1 to 1000 on every non-empty event, in binary order."""
    weights = np.random.default_rng(seed).integers(1, 1001, 1 << size)
    weights[0] = 0
    return weights


def sparse_weights(size, count, seed=0):
    """`count` uniformly drawn non-empty events, as a dict from mask to weight."""
    rng, weights = np.random.default_rng(seed), {}
    while len(weights) < count:
        if mask := int.from_bytes(rng.bytes(size // 8 + 1)) % (1 << size):
            weights[mask] = int(rng.integers(1, 1001))
    return weights


def our_mass(size, weights):
    if isinstance(weights, dict):
        masks, values = list(weights), list(weights.values())
        return belief.MassFunction.from_masks(names(size), masks, values, normalize=True)
    return belief.MassFunction.from_array(names(size), weights, order="binary", normalize=True)


def float_masses(weights):
    """The same masses for a peer: a dict of floats, or an array."""
    if isinstance(weights, dict):
        total = sum(weights.values())
        return {mask: weight / total for mask, weight in weights.items()}
    return weights / weights.sum()
