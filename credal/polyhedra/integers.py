"""Exact linear algebra on arrays of integers: int64 under a proven bound, else Python's."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from typing import Any

import numpy as np
from flint import fmpq, fmpz_mat
from numpy.typing import NDArray

from belief.errors import InputError, InputTypeError, brief

Array = NDArray[Any]
INT64_END = 1 << 63


def magnitude(values: Array) -> int:
    """The largest absolute value, or 0 if there is none."""
    return max(int(values.max()), -int(values.min())) if values.size else 0


def narrowed(values: Array) -> Array:
    """The same integers, as int64 if they and their negatives all fit."""
    return values.astype(np.int64 if magnitude(values) < INT64_END else object, copy=False)


def integer_matrix(rows: Any, name: str) -> Array:
    """A private copy of a table of integers. Narrow types are kept, to save memory."""
    table = rows if isinstance(rows, np.ndarray) else np.array(rows, dtype=object)
    if table.ndim != 2:
        raise InputError(f"The {name} must be a table with rows of one length, not {brief(rows)}.")
    if table.dtype.kind == "b":
        return table.astype(np.int8)
    if table.dtype.kind == "i" and magnitude(table) <= np.iinfo(table.dtype).max:
        return table.copy()
    try:
        entries = list(map(operator.index, table.ravel().tolist()))
    except TypeError:
        raise InputTypeError(
            f"The {name} must hold integers, not {brief(rows)}. Clear the denominators first."
        ) from None
    return narrowed(np.array(entries, dtype=object).reshape(table.shape))


def over_one_denominator(values: Iterable[Any], name: str) -> tuple[Array, int]:
    """Rationals as an object array of numerators, and their least common denominator."""
    entries = values.tolist() if isinstance(values, np.ndarray) else list(values)
    try:
        numerators = [int(value.numerator) for value in entries]
        denominators = [int(value.denominator) for value in entries]
    except AttributeError:
        raise InputTypeError(
            f"The {name} must hold integers or fractions, not {brief(entries)}."
        ) from None
    common = math.lcm(*set(denominators))
    if common > 1:
        numerators = [p * (common // q) for p, q in zip(numerators, denominators, strict=True)]
    return np.array(numerators, dtype=object), common


def fractions(numerators: Array, denominator: int) -> tuple[fmpq, ...]:
    """Each numerator over the denominator."""
    return tuple(fmpq(numerator, denominator) for numerator in numerators.tolist())


def product(matrix: Array, other: Array, largest: int | None = None) -> Array:
    """`matrix @ other`, exactly. `largest` bounds the entries of `matrix` in absolute value."""
    if largest is None:
        if matrix.dtype == object:
            return matrix @ other.astype(object, copy=False)
        largest = magnitude(matrix)
    reach = max(largest * matrix.shape[-1], 1)
    size = max(magnitude(other), 1)
    if reach * size < INT64_END:
        return matrix.astype(np.int64, copy=False) @ other.astype(np.int64, copy=False)
    other = other.astype(object, copy=False)
    width = 63 - reach.bit_length()
    if width < 16 or 3 * (size.bit_length() // width + 1) > matrix.shape[-1]:
        return matrix.astype(object, copy=False) @ other
    # Long rows of small integers: multiply by one digit of base 2^width at a time.
    matrix = matrix.astype(np.int64, copy=False)
    top = size.bit_length() // width * width
    total = (matrix @ (other >> top).astype(np.int64)).astype(object)
    for shift in range(top - width, -1, -width):
        digits = ((other >> shift) & ((1 << width) - 1)).astype(np.int64)
        total = (total << width) + matrix @ digits
    return total


def cross(a: Any, x: Array, b: Any, y: Array) -> Array:
    """`a * x - b * y`, exactly; `a` and `b` are integers or arrays that broadcast."""
    sizes = [
        max(magnitude(v) if isinstance(v, np.ndarray) else abs(int(v)), 1) for v in (a, x, b, y)
    ]
    kind = np.int64 if sizes[0] * sizes[1] + sizes[2] * sizes[3] < INT64_END else object
    a, x, b, y = (np.asarray(v).astype(kind, copy=False) for v in (a, x, b, y))
    return a * x - b * y


def primitive(rows: Array) -> Array:
    """Each row divided by the greatest common divisor of its entries."""
    if rows.dtype == object:
        divisors = np.array([math.gcd(*row) or 1 for row in rows.tolist()], dtype=object)
    else:
        divisors = np.maximum(np.gcd.reduce(rows, axis=1), 1)
    return narrowed(rows // divisors[:, None])


def row_sizes(rows: Array) -> Array:
    """The largest absolute value in each row, or 1 if that is more."""
    return np.abs(rows).max(axis=1, initial=1)


def approximate(rows: Array) -> Array:
    """Each row over its size, in floats: for steering a search, never for deciding."""
    return (rows / row_sizes(rows)[:, None]).astype(float, copy=False)


def least_ratio(indices: Array, tops: Array, bottoms: Array) -> int:
    """The first of the indices at which `abs(tops / bottoms)` is least."""
    best, least_top, least_bottom = -1, 1, 0
    for index, top, bottom in zip(
        indices.tolist(), abs(tops[indices]).tolist(), abs(bottoms[indices]).tolist(), strict=True
    ):
        if top * least_bottom < least_top * bottom:
            best, least_top, least_bottom = index, top, bottom
    return best


def to_flint(matrix: Array) -> fmpz_mat:
    """The matrix as FLINT's."""
    return fmpz_mat(*matrix.shape, matrix.ravel().tolist())


def from_flint(matrix: fmpz_mat) -> Array:
    """FLINT's matrix as an object array."""
    entries = np.array(list(map(int, matrix.entries())), dtype=object)
    return entries.reshape(matrix.nrows(), matrix.ncols())


def solve(square: fmpz_mat, right: Array, divisor: int = 1) -> tuple[Array, int]:
    """The x with `square @ x == right / divisor`, as numerators and a positive denominator."""
    if not len(right):
        return np.zeros(0, dtype=object), 1
    solution = square.solve(fmpz_mat(len(right), 1, right.tolist()))
    numerators, denominator = (solution / divisor).numer_denom()
    return from_flint(numerators)[:, 0], int(denominator)
