"""Stated limits on operations whose cost can explode, and the way to change them."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from numbers import Integral, Real
from types import MappingProxyType
from typing import Any, TypeVar

from belief.errors import InputError, LimitError, brief, brief_count

Item = TypeVar("Item")

LIMITS: dict[str, Limit] = {}
_changed: ContextVar[Mapping[str, float]] = ContextVar("limits", default=MappingProxyType({}))


@dataclass(frozen=True)
class Limit:
    """One limit, declared beside the code that it guards. `unit` says what is counted."""

    name: str
    default: int
    unit: str
    package: str = "belief"

    def __post_init__(self) -> None:
        LIMITS[self.name] = self

    @property
    def value(self) -> float:
        """The limit now in force."""
        return _changed.get().get(self.name, self.default)

    def head(self, items: Iterable[Item]) -> Iterator[Item]:
        """The items, up to the first that is past the limit: enough for `check` to refuse."""
        return islice(items, int(min(self.value, sys.maxsize - 1)) + 1)

    def check(self, size: int, job: str, remedy: str = "") -> None:
        """Refuse `job` if its `size` is past the limit. `remedy` is a sentence."""
        if size > self.value:
            raise LimitError(
                f"{job} needs {brief_count(size)} {self.unit}, "
                f"and the limit is {brief_count(self.value)}. {remedy}{' ' if remedy else ''}"
                f"To raise the limit, use `with {self.package}.limits({self.name}=...)`."
            )


@contextmanager
def limits(**values: float) -> Iterator[None]:
    """Change named limits inside a `with` block; `math.inf` lifts one.

    Each package knows its own limits and those of the packages below it.

    >>> import belief
    >>> with belief.limits(table_labels=1):
    ...     belief.SetFunction(["a", "b"], {}, default=0)
    Traceback (most recent call last):
    belief.errors.LimitError: A table of all events needs 2 labels, and the limit is 1. ...
    """
    for name, value in values.items():
        if name not in LIMITS:
            known = ", ".join(sorted(LIMITS))
            raise InputError(f"There is no limit called {name!r} here. The limits are: {known}.")
        if not (isinstance(value, Real) and value >= 0):
            raise InputError(f"The limit {name} must be a number of 0 or more, not {brief(value)}.")
    token = _changed.set({**_changed.get(), **{n: _plain(v) for n, v in values.items()}})
    try:
        yield
    finally:
        _changed.reset(token)


def changed_limits() -> tuple[tuple[str, float], ...]:
    """The limits that `limits` has set, as a key for a cache of answers that depend on them."""
    return tuple(_changed.get().items())


def _plain(value: Any) -> float:
    """A Python number that can be mixed with floats; one too large for that is as good as none."""
    if isinstance(value, Integral) and int(value) > 10**300:
        return math.inf
    return int(value) if isinstance(value, Integral) else float(value)
