"""The three outcomes of a linear program, each with the numbers that prove it.

Below, A is the table of rows, b the bounds and c the objective. Vectors are tuples of FLINT
rationals, made when they are first read.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from flint import fmpq

from credal.polyhedra.integers import Array, fractions

Scaled = tuple[Array, int]


@dataclass(frozen=True, eq=False)
class Optimal:
    """The minimum is `value`: `c @ point == value == multipliers @ b`.

    The fields that start with `scaled` hold the vectors as integer numerators and one positive
    denominator. The reduced costs are `c - multipliers @ A`: each is at least 0, and is 0 if its
    variable is free or not 0. `tight` marks the rows that the point meets with equality.
    """

    value: fmpq
    scaled_point: Scaled = field(repr=False)
    scaled_multipliers: Scaled = field(repr=False)
    scaled_reduced_costs: Scaled = field(repr=False)
    tight: Array = field(repr=False)

    def __post_init__(self) -> None:
        # Outcomes share these arrays with each other and with their program.
        for array in self.scaled_point[0], self.tight:
            array.flags.writeable = False

    @cached_property
    def point(self) -> tuple[fmpq, ...]:
        """A point of the polyhedron; a vertex if no variable is free."""
        return fractions(*self.scaled_point)

    @cached_property
    def multipliers(self) -> tuple[fmpq, ...]:
        """One for each row. That of an inequality is at least 0, and is 0 unless it is tight."""
        return fractions(*self.scaled_multipliers)


@dataclass(frozen=True)
class Infeasible:
    """The polyhedron is empty, by Farkas's lemma.

    There is one integer multiplier for each row, and that of an inequality is at least 0.
    `multipliers @ A` is at most 0 everywhere and is 0 at free variables, yet `multipliers @ b > 0`.
    """

    multipliers: tuple[fmpq, ...]


@dataclass(frozen=True)
class Unbounded:
    """`point + t * ray` is in the polyhedron for every t of 0 or more, and `c @ ray < 0`."""

    point: tuple[fmpq, ...]
    ray: tuple[fmpq, ...]


Outcome = Optimal | Infeasible | Unbounded
