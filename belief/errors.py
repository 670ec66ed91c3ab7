"""The errors of all three packages. Each is also a `ValueError` or a `TypeError`."""

from __future__ import annotations

import reprlib
from typing import Any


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
    """A user's value, short enough for a message however large it is."""
    try:
        return _SHORT.repr(value)
    except ValueError:  # Python refuses to print integers of thousands of digits
        return f"<a very long {type(value).__name__}>"


_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = _SHORT.maxlong = 80
_SHORT.maxlist = _SHORT.maxtuple = _SHORT.maxset = _SHORT.maxfrozenset = _SHORT.maxdict = 12
