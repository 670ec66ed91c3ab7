"""The Möbius transform, its inverse, and the conjugate."""

from __future__ import annotations

from belief.arithmetic.scaled import INT64_MAX, Kind, ScaledArray
from belief.arithmetic.wide import widened
from belief.capacity import Capacity, as_set_function, as_table_or_mass
from belief.masks import check_table
from belief.mass import MassFunction, as_mass
from belief.model import Model
from belief.set_function import SetFunction
from belief.transforms import subset_differences, subset_sums


def moebius(subject: SetFunction | Model) -> SetFunction:
    """The Möbius transform `m(A) = Σ (-1)^|A - B| f(B)` over the subsets B of A.

    A model stands for its lower probability, so a mass function gives the table of its masses.
    It costs K 2^K subtractions, and accepts symbols.

    >>> from belief import Capacity, moebius
    >>> pairs = Capacity(["a", "b", "c"], lambda event: [0, 0, "1/2", 1][len(event)])
    >>> moebius(pairs)[{"a", "b"}], moebius(pairs)[{"a", "b", "c"}]
    (1/2, -1/2)
    """
    given = as_table_or_mass(subject)
    table = given.focal.table if isinstance(given, MassFunction) else moebius_table(given.table)
    return SetFunction.unchecked(given.frame, table, given.validity)


def zeta(masses: SetFunction | MassFunction) -> SetFunction:
    """The zeta transform `f(A) = Σ m(B)` over the subsets B of A, which undoes `moebius`.

    Of a mass function it sums the masses, that of the empty set too. It costs K 2^K additions,
    and accepts symbols.

    >>> from belief import SetFunction, zeta
    >>> zeta(SetFunction(["a", "b"], {"a": 2, "b": 3, ("a", "b"): -1}))[{"a", "b"}]
    4
    """
    if isinstance(masses, SetFunction):
        frame, table, validity = masses.frame, masses.table, masses.validity
    else:
        mass = as_mass(masses)
        frame, table, validity = mass.frame, mass.focal.table, mass.validity
    if table.kind is Kind.INT64 and table.bound * len(table) > INT64_MAX:
        check_table(len(frame), objects=True)
    sums = widened(table, len(table)).linear(subset_sums, len(table))
    return SetFunction.unchecked(frame, sums, validity)


def conjugate(subject: SetFunction | Model) -> SetFunction:
    """The set function `f(frame) - f(complement of A)`: of a lower probability, the upper one.

    The conjugate of a capacity, or of any other model, is a `Capacity`. It costs 2^K
    subtractions, and accepts symbols.

    >>> from belief import Capacity, conjugate
    >>> conjugate(Capacity(["a", "b"], {"a": 0.2, "b": 0.5}))["a"]
    1/2
    """
    given = as_set_function(subject)
    table = given.table.linear(lambda values: values[-1:] - values[::-1], 2)
    kind = Capacity if isinstance(given, Capacity) else SetFunction
    return kind.unchecked(given.frame, table, given.validity)


def moebius_table(table: ScaledArray) -> ScaledArray:
    """The Möbius transform of a packed table."""
    if table.kind is Kind.INT64:
        # Wrapping keeps every mass right modulo 2^64. If the results are so small that their own
        # sums cannot wrap, those sums are the table, and so the results are its transform.
        masses = ScaledArray(subset_differences(table.numerators), table.denominator)
        if min(table.bound, masses.bound) * len(table) <= INT64_MAX:
            return masses
        check_table(len(table).bit_length() - 1, objects=True)
    return widened(table, len(table)).linear(subset_differences, len(table))
