"""Zeta and Möbius kernels on bare tables, indexed by bit mask, of any kind of number.

Each makes one new table, in K 2^(K-1) operations. No entry of the result, nor any on the way to
it, combines more than all 2^K entries once.
"""

from __future__ import annotations

import numpy as np

from belief.arithmetic.lengths import check_subset_sums

BLOCK_BITS = 15  # a block and its scratch copy stay in the processor's cache
TURN_BITS = 4
MEASURED_LABELS = 11  # from here on, sums of long numbers can fill the memory


def subset_sums(table: np.ndarray) -> np.ndarray:
    """The zeta transform: at each set, the sum over its subsets."""
    return sweep(table, np.add)


def subset_differences(table: np.ndarray) -> np.ndarray:
    """The Möbius transform, which undoes `subset_sums`."""
    return sweep(table, np.subtract)


def superset_sums(table: np.ndarray) -> np.ndarray:
    """At each set, the sum over its supersets."""
    return sweep(table, np.add, from_supersets=True)


def superset_differences(table: np.ndarray) -> np.ndarray:
    """The transform that undoes `superset_sums`."""
    return sweep(table, np.subtract, from_supersets=True)


def sweep(table: np.ndarray, operation: np.ufunc, from_supersets: bool = False) -> np.ndarray:
    """Label by label, `t[A] = operation(t[A], t[B])`, where B is A less (or plus) that label."""
    target = 0 if from_supersets else 1

    def step(values: np.ndarray, bits: range) -> None:
        for bit in bits:
            halves = values.reshape(-1, 2, 1 << bit)
            operation(halves[:, target], halves[:, 1 - target], out=halves[:, target])

    size = len(table).bit_length() - 1
    if table.dtype == object and size >= MEASURED_LABELS:
        sources = table[::-1] if from_supersets else table
        masks = np.flatnonzero(sources)
        check_subset_sums(sources[masks], masks, size)
    if size < 2 * TURN_BITS or table.dtype == object:
        result = table.copy()
        step(result, range(size))
        return result
    # numpy is slow on the short runs of the low bits, so each block is turned until they are high.
    inner = min(size, BLOCK_BITS)
    turns = [min(TURN_BITS, inner - done) for done in range(0, inner, TURN_BITS)]
    result, scratch = np.empty(len(table), table.dtype), np.empty(1 << inner, table.dtype)
    for start in range(0, len(table), 1 << inner):
        source, block = table[start : start + (1 << inner)], result[start : start + (1 << inner)]
        for left, bits in zip(range(len(turns), 0, -1), turns, strict=True):
            turned = block if left % 2 else scratch
            turned.reshape(1 << bits, -1)[...] = source.reshape(-1, 1 << bits).T
            step(turned, range(inner - bits, inner))
            source = turned
    step(result, range(inner, size))
    return result


def label_step(table: np.ndarray, bit: int) -> np.ndarray:
    """What one label adds to each event without it, as a table on the other labels."""
    halves = table.reshape(-1, 2, 1 << bit)
    if bit > 3:
        return (halves[:, 1] - halves[:, 0]).ravel()
    result = np.empty((len(halves), 1 << bit), table.dtype)
    np.subtract(halves[:, 1].T, halves[:, 0].T, out=result.T, order="C")  # along the long side
    return result.ravel()


def additive_table(weights: np.ndarray) -> np.ndarray:
    """The table of the sums of one weight for each label, in 2^K additions."""
    if weights.dtype == object and len(weights) >= MEASURED_LABELS:
        check_subset_sums(weights, 1 << np.arange(len(weights)), len(weights))
    table = np.zeros(1 << len(weights), weights.dtype)
    for bit in range(len(weights)):
        np.add(table[: 1 << bit], weights[bit : bit + 1], out=table[1 << bit : 2 << bit])
    return table
