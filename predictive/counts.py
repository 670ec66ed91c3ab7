"""Reading counts of categories."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import sympy

from belief.arithmetic import signs
from belief.arithmetic.arrays import as_sequence
from belief.arithmetic.reading import Number, number
from belief.errors import CredalkitError, InputError, brief
from belief.frame import Frame

CountsLike: TypeAlias = "Counts | Mapping[Any, Number] | Iterable[Number]"


@dataclass(frozen=True)
class Counts:
    """How often each category of a frame was seen."""

    frame: Frame
    values: tuple[sympy.Expr, ...]
    validity: sympy.Basic = sympy.true

    @property
    def total(self) -> sympy.Expr:
        return sympy.Add(*self.values)

    def integers(self, method: str) -> list[int]:
        """The counts as integers, for a `method` that takes nothing else."""
        if not all(value.is_Integer for value in self.values):
            raise InputError(f"{method} needs numbers as counts, not {brief(self.values)}.")
        return [int(value) for value in self.values]


def as_counts(counts: CountsLike) -> Counts:
    """Counts from a mapping, a `Counter`, or a list or array (whose labels are 0 to K - 1)."""
    if isinstance(counts, Counts):
        return counts
    if hasattr(counts, "items"):
        pairs = list(counts.items())
    else:
        pairs = list(enumerate(as_sequence(counts, "The counts")))
    if not pairs:
        raise InputError("There are no counts. Give one for each category, as in [4, 6].")
    values = tuple(_read_count(label, count) for label, count in pairs)
    symbolic = [value for value in values if not value.is_Integer]
    validity = signs.require(sympy.true, symbolic, ">=", "The counts are never all non-negative")
    return Counts(Frame([label for label, _ in pairs]), values, validity)


def _read_count(label: object, count: Number) -> sympy.Expr:
    try:
        value = number(count)
    except CredalkitError as error:
        raise type(error)(f"The count of {brief(label)} cannot be read: {error}") from None
    if value.is_number and not (value.is_Integer and value.p >= 0):
        raise InputError(
            f"The count of {brief(label)} is {brief(count)}, but a count is a whole number of "
            "0 or more. Give how often each category was seen, not its share."
        )
    return value
