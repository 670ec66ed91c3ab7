"""The errors of all three packages. Each is also a `ValueError` or a `TypeError`."""

from __future__ import annotations

import math
import reprlib
from fractions import Fraction
from typing import Any

from flint import fmpz


class CredalkitError(Exception):
    """The base of every error that credalkit raises on purpose."""


class InputError(CredalkitError, ValueError):
    """An argument has a value that the operation cannot take."""


class InputTypeError(CredalkitError, TypeError):
    """An argument is the wrong kind of object."""


class NumberError(InputError):
    """A value cannot be read as a finite real number."""


class LabelError(InputError):
    """A label is unknown, repeated or missing."""


class FrameMismatchError(InputError):
    """Models that have to share a frame do not."""


class LimitError(InputError):
    """The job is larger than a stated limit, which `limits` can raise."""


class UndecidedError(InputError):
    """The answer depends on the parameters, or could not be decided."""


class PropertyError(InputError):
    """A property that the operation needs fails; `witness` shows where."""

    def __init__(self, message: str, witness: Any = None) -> None:
        super().__init__(message)
        self.witness = witness


def brief(value: object) -> str:
    """The `repr` of a user's value, short enough for a message however large it is.

    >>> brief([10**5000 + 7, "a"])
    "[100000000000...000000000007 (5,001 digits), 'a']"
    """
    return _Brief().repr(value)


def brief_name(label: object) -> str:
    """`str(label)`, or `brief` if it holds an integer that Python refuses to print."""
    try:
        return str(label)
    except ValueError:
        return brief(label)


def brief_count(count: float) -> str:
    """A size with thousands separators, or its order of magnitude if it is very large.

    >>> brief_count(1234567), brief_count(10**5000)
    ('1,234,567', 'about 2^16609')
    """
    if 10**18 <= abs(count) < math.inf:
        return f"about {'-' * int(count < 0)}2^{int(count).bit_length() - 1}"
    return f"{count:,}"


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxstring = self.maxother = self.maxlong = 80
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = self.maxdict = 12

    def repr_int(self, x: int, level: int) -> str:
        text = str(fmpz(x))  # `repr` refuses thousands of digits
        if len(text) <= self.maxlong:
            return text
        return f"{text[:12]}...{text[-12:]} ({len(text) - (x < 0):,} digits)"

    def repr_Fraction(self, x: Fraction, level: int) -> str:
        return f"Fraction{self.repr1((int(x.numerator), int(x.denominator)), 1)}"
