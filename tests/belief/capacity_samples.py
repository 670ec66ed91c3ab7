"""Set functions and masses to try every check on."""

from fractions import Fraction

import pytest
import sympy

import belief
from belief import Capacity, MassFunction, SetFunction
from tests.belief import capacity_oracles as oracle

ABC = ["a", "b", "c"]
E, X, Y = sympy.symbols("e x y")
PLAIN = (
    "monotone belief_function superadditive subadditive additive symmetric necessity possibility"
)
CHECKS = [(name, ()) for name in PLAIN.split()] + [
    (name, (k,)) for name in ("k_monotone", "k_alternating", "k_additive") for k in (1, 2, 3)
]
every_check = pytest.mark.parametrize(("name", "orders"), CHECKS)


def check(name, subject, orders=(), **options):
    return getattr(belief, f"check_{name}")(subject, *orders, **options)


def table(values, kind=SetFunction, **options):
    return kind.from_array(range(oracle.size_of(values)), values, order="binary", **options)


def by_size(*values, **options):
    return Capacity(ABC, lambda event: values[len(event)], **options)


def shaped_values(rng, size):
    """Set functions that have, or nearly have, each of the properties."""
    masks = range(1 << size)
    levels = [rng.randint(0, 3) for _ in range(size + 1)]
    shape = rng.randrange(5)
    if shape == 0:
        values = [levels[mask.bit_count()] for mask in masks]
    elif shape == 1:
        values = [max([0] + [levels[i] for i in range(size) if mask >> i & 1]) for mask in masks]
    else:
        most = rng.randint(1, size)
        weights = [0, 1, 2, 2, -1][: 2 + shape - 1]
        values = oracle.zeta([rng.choice(weights) * (0 < m.bit_count() <= most) for m in masks])
    if rng.random() < 0.4:
        values = [values[-1] - value for value in values[::-1]]
    if rng.random() < 0.3:
        values[rng.choice(masks)] += rng.choice([-1, 1])
    return [Fraction(value, values[-1] or 1) for value in values]


def shaped_mass(rng, size):
    pools = [
        range(1, 1 << size),
        [1 << i for i in range(size)],
        [(2 << i) - 1 for i in range(size)],
    ]
    pool = rng.choice(pools)
    masks = rng.sample(pool, rng.randint(1, min(len(pool), 4)))
    weights = [rng.choice([1, 1, 2]) for _ in masks]
    return MassFunction.from_masks(range(size), masks, weights, normalize=True)
