"""Events up to the exchange of labels that a set function treats alike."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property, reduce

import numpy as np

from belief.masks import reordered_table
from credal.polyhedra.integers import Array


class EventClasses:
    """The events of a frame, in classes by how many labels of each group they hold.

    Vectors have one entry a class: the value at each of its events. The empty set comes first and
    the frame last. The zeta matrix, whose entry (a, b) counts the subsets in class b of one event
    in class a, is the Kronecker product of one Pascal matrix a group.
    """

    def __init__(self, groups: Sequence[Sequence[int]]) -> None:
        self.groups = groups
        self.labels = sum(map(len, groups))
        self.factors = [_pascal(len(group)) for group in groups]
        self.sizes = reduce(np.kron, [factor[-1] for factor in self.factors])
        """The number of events in each class."""

    @classmethod
    def of_table(cls, table: Array) -> EventClasses:
        """The classes for the labels that can be swapped without changing `table`."""
        size = len(table).bit_length() - 1
        groups: list[list[int]] = []
        for label in range(size):
            for group in groups:
                swapped = list(range(size))
                swapped[label], swapped[group[0]] = group[0], label
                alike = table[1 << label] == table[1 << group[0]]
                if alike and (reordered_table(table, swapped) == table).all():
                    group.append(label)
                    break
            else:
                groups.append([label])
        return cls(groups)

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def of_event(self) -> Array:
        """The class of each event, in binary order."""
        masks = np.arange(1 << self.labels)
        held = [np.bitwise_count(masks & sum(1 << i for i in group)) for group in self.groups]
        return np.ravel_multi_index(held, [len(factor) for factor in self.factors])

    @cached_property
    def examples(self) -> Array:
        """The mask of one event in each class."""
        masks = np.empty(len(self), dtype=np.int64)
        masks[self.of_event] = np.arange(1 << self.labels)
        return masks

    def zeta(self, values: Array) -> Array:
        """The zeta matrix times a vector of Python integers."""
        return kronecker_times([factor.astype(object) for factor in self.factors], values)

    def zeta_transposed(self, values: Array) -> Array:
        """A vector of Python integers times the zeta matrix."""
        return kronecker_times([factor.T.astype(object) for factor in self.factors], values)

    def block(self, rows: Array, columns: Array) -> Array:
        """Part of the zeta matrix, in the narrowest type that holds it."""
        kind = np.min_scalar_type(-int(self.sizes.max()) - 1)
        return _block([factor.astype(kind) for factor in self.factors], rows, columns)

    def gram(self, columns: Array) -> Array:
        """Part of `zeta.T @ diag(sizes) @ zeta`, all of whose entries total 5^labels."""
        factors = [f.astype(np.int64 if 5**self.labels < 2**63 else object) for f in self.factors]
        return _block([(f.T * f[-1]) @ f for f in factors], columns, columns)


def kronecker_times(factors: Sequence[Array], values: Array) -> Array:
    """The Kronecker product of the factors times `values`, without forming the matrix."""
    for factor in factors:
        values = values.reshape(len(factor), -1).T @ factor.T
    return values.ravel()


def merged(factors: Sequence[Array], most: int) -> list[Array]:
    """The same Kronecker product, with neighbours joined into factors of up to `most` rows."""
    joined = [factors[0]]
    for factor in factors[1:]:
        if len(joined[-1]) * len(factor) <= most:
            joined[-1] = np.kron(joined[-1], factor)
        else:
            joined.append(factor)
    return joined


def _block(factors: Sequence[Array], rows: Array, columns: Array) -> Array:
    joined = merged(factors, 256)
    shape = [len(factor) for factor in joined]
    places = np.unravel_index(rows, shape), np.unravel_index(columns, shape)
    return reduce(np.multiply, (f[:, b][a] for f, a, b in zip(joined, *places, strict=True)))


def _pascal(size: int) -> Array:
    return np.array([[math.comb(a, b) for b in range(size + 1)] for a in range(size + 1)])
