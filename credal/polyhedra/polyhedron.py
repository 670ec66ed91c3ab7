"""A polyhedron as a plain value: integer rows with rational bounds."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from belief.errors import InputError, brief
from credal.polyhedra.integers import (
    Array,
    cross,
    fractions,
    integer_matrix,
    magnitude,
    narrowed,
    over_one_denominator,
    product,
)


class Polyhedron:
    """The points x with `rows @ x >= bounds / denominator` and `x >= 0`.

    `rows` is a table of integers (any numpy integer type, bool, or Python's), and `bounds` holds
    integers or fractions (`Fraction`, FLINT's or sympy's). The rows in `equal` hold with equality,
    and the variables in `free` may be negative; each is a list of indices, a Boolean mask, or True
    for all. The set may be empty. No symbols are accepted.

    >>> from credal.polyhedra import Polyhedron
    >>> segment = Polyhedron([[1, 1], [3, 0]], [1, 1], equal=[0])
    >>> segment.contains([1, 0]), segment.contains([0, 1])
    (True, False)
    """

    def __init__(
        self,
        rows: Any,
        bounds: Iterable[Any],
        *,
        denominator: int = 1,
        equal: Any = (),
        free: Any = (),
    ) -> None:
        self.rows = integer_matrix(rows, "rows")
        numerators, common = over_one_denominator(bounds, "bounds")
        height, width = self.rows.shape
        if len(numerators) != height:
            raise InputError(
                f"Give one bound for each of the {height} rows, not {len(numerators)}."
            )
        self.numerators = narrowed(numerators)
        self.denominator = common * positive(denominator)
        self.equal = _mask(equal, height, "equal")
        self.free = _mask(free, width, "free")
        self.largest = magnitude(self.rows)
        for array in self.rows, self.numerators, self.equal, self.free:
            array.flags.writeable = False

    def __repr__(self) -> str:
        return "<Polyhedron of {} rows in {} variables>".format(*self.rows.shape)

    @cached_property
    def bounds(self) -> tuple[fmpq, ...]:
        """The right-hand sides, `numerators / denominator`."""
        return fractions(self.numerators, self.denominator)

    def vector(self, values: Iterable[Any], name: str) -> tuple[Array, int]:
        """One rational for each variable, as numerators and their denominator."""
        numerators, denominator = over_one_denominator(values, name)
        if len(numerators) != len(self.free):
            raise InputError(f"The {name} needs {len(self.free)} numbers, not {len(numerators)}.")
        return numerators, denominator

    def homogeneous(self) -> tuple[Array, Array]:
        """Every constraint as a row that acts on `(1, denominator * x)`, and which are equalities.

        The signs of the variables that are not free come first, and then `rows`.
        """
        signs = np.eye(len(self.free) + 1, dtype=np.int64)[1:][~self.free]
        rows = np.vstack([signs, np.column_stack([-self.numerators, self.rows])])
        return rows, np.concatenate([np.zeros(len(signs), dtype=bool), self.equal])

    def contains(self, point: Iterable[Any]) -> bool:
        """Whether a point of rationals meets every constraint."""
        numerators, denominator = self.vector(point, "point")
        sums = product(self.rows, numerators, self.largest)
        slacks = cross(self.denominator, sums, denominator, self.numerators)
        return not (
            (slacks < 0).any() or slacks[self.equal].any() or (numerators[~self.free] < 0).any()
        )


def positive(denominator: int) -> int:
    """A denominator, checked."""
    if not hasattr(denominator, "__index__") or denominator <= 0:
        raise InputError(f"A denominator must be a positive integer, not {brief(denominator)}.")
    return operator.index(denominator)


def _mask(chosen: Any, size: int, name: str) -> Array:
    if isinstance(chosen, bool | np.bool_):
        return np.full(size, chosen)
    given = chosen if isinstance(chosen, np.ndarray) else np.array(list(chosen))
    if given.dtype == bool and given.shape == (size,):
        return given.copy()
    mask = np.zeros(size, dtype=bool)
    if given.size:
        if given.dtype.kind not in "iu" or given.min() < -size or given.max() >= size:
            raise InputError(
                f"`{name}` must be indices below {size} or a mask of that length, "
                f"not {brief(chosen)}."
            )
        mask[given] = True
    return mask
