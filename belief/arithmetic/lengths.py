"""The total length of the numbers in an array, estimated before they are made."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import sympy
from flint import fmpq

from belief.budget import Limit

TABLE_BITS = Limit("table_bits", 5_000_000_000, "bits")
FEW_NUMBERS = 256  # these are not worth measuring
_SPREAD = [place * 0.6180339887 % 1 for place in range(16)]  # in step with no bit of a mask


def check_bits(bits: float) -> None:
    """Refuse an array of this total length. Out of memory, FLINT would abort."""
    remedy = "Use fewer labels or shorter numbers."
    TABLE_BITS.check(int(bits), "A table of numbers this long, by an estimate,", remedy)


def bits_of(value: Any) -> int:
    """The length of a rational number, or of those in a polynomial or an expression; else 0."""
    if isinstance(value, dict):
        return sum(map(bits_of, value.values()))
    try:
        return value.numerator.bit_length() + value.denominator.bit_length() - 1
    except AttributeError:
        return (
            sum(map(bits_of, value.atoms(sympy.Rational))) if isinstance(value, sympy.Expr) else 0
        )


def mean_bits(values: np.ndarray | list[Any]) -> float:
    """The mean length in a sample of the values, of which there is at least one."""
    size, flat = (len(values), values) if isinstance(values, list) else (values.size, values.flat)
    return sum(bits_of(flat[int(size * share)]) for share in _SPREAD) / len(_SPREAD)


def measured(values: Iterable[Any], count: int) -> Iterator[Any]:
    """`count` values or more, refused as soon as the first ones show that all are too long."""
    rest, seen, bits = iter(values), 0, 0.0
    while run := list(islice(rest, FEW_NUMBERS)):
        seen += len(run)
        if max(seen, count) > FEW_NUMBERS:
            bits += len(run) * mean_bits(run)
            check_bits(bits / seen * max(seen, count))
        yield from run


def check_subset_sums(terms: np.ndarray, masks: np.ndarray, size: int) -> None:
    """Refuse a table in which each of the `terms` is added to all the supersets of its mask."""
    lengths = np.fromiter(map(bits_of, terms), float, len(terms))
    bottoms = {term.q for term in terms if type(term) is fmpq}
    longest = lengths.max(initial=0) + 2 * sum(bottom.bit_length() for bottom in bottoms)
    reached = np.ldexp(lengths, size - np.bitwise_count(masks).astype(int))
    check_bits(min(longest * 2**size, reached.sum()))
