"""Denoeux's prediction, beside pyds and beside the bare linear program."""

import math

import numpy as np

import predictive
from predictive.quantiles import chi_squared_above
from tests.benchmarks.harness import Row, Side


def total_belief(items, size):
    return sum(float(value) * 2 ** (size - len(event)) for event, value in items)


def ours(counts, read=None, **options):
    def run(_):
        mass = predictive.denoeux(counts, **options).mass
        return read(mass) if read else total_belief(mass.items(), len(counts))

    return Side(run, fresh=chi_squared_above.cache_clear)


def with_pyds(counts):
    from pyds import MassFunction

    def run(_):
        mass = MassFunction.from_samples(dict(enumerate(counts)), method="maxbel", alpha=0.05)
        return total_belief(mass.items(), len(counts))

    return Side(run)


def bare_program(counts):
    """Any one optimum, in floats. Only the solver is timed."""
    from scipy import sparse
    from scipy.optimize import linprog

    envelope = predictive.confidence_region(counts).to_capacity().to_array(order="binary")
    lower, inclusion = np.array(envelope, dtype=float), sparse.csr_array([[1.0]])
    for _ in counts:
        inclusion = sparse.kron(inclusion, [[1, 0], [1, 1]], format="csr")
    inclusion.eliminate_zeros()
    cost, total = -inclusion.sum(axis=0), np.ones((1, len(lower)))
    return Side(lambda _: -linprog(cost, inclusion, lower, total, [1]).fun)


def beside(peer, counts, name, target, tolerance):
    return Row(
        f"Denoeux, K = {len(counts)}, n = {sum(counts)}",
        lambda: (ours(counts), peer(counts)),
        name,
        target,
        lambda total, theirs: math.isclose(total, theirs, rel_tol=tolerance),
    )


# No two counts are equal, which would make our program smaller.
TWELVE = [91, 49, 37, 43, 12, 66, 28, 75, 19, 54, 83, 8]
TWELVE_SMALL = [7, 9, 3, 12, 15, 2, 1, 13, 0, 6, 8, 4]
THOUSANDS = [label * 7919 % 1000 for label in range(5000)]

ROWS = [
    beside(with_pyds, TWELVE[:4], "pyds", 20, 1e-3),
    beside(with_pyds, TWELVE[:6], "pyds", 300, 1e-3),
    beside(bare_program, TWELVE, "the bare LP in scipy", 1, 1e-6),
    beside(bare_program, TWELVE_SMALL, "the bare LP in scipy", 1, 1e-6),
    Row(
        "Denoeux, ordered, K = 5,000",
        lambda: (ours(THOUSANDS, lambda mass: mass.contour(), ordered=True), None),
    ),
]
