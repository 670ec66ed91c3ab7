"""What mass functions, set functions and weights share with a dict from events."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator

import sympy

from belief.frame import Event, Frame, Label


class ByEvent:
    """Numbers on some events of a frame. `dict(x)` gives them, and `event in x` tests for one."""

    frame: Frame

    @abstractmethod
    def __iter__(self) -> Iterator[frozenset[Label]]: ...

    @abstractmethod
    def items(self) -> Iterator[tuple[frozenset[Label], sympy.Expr]]: ...

    def keys(self) -> list[frozenset[Label]]:
        """The events of `items`."""
        return list(self)

    def values(self) -> list[sympy.Expr]:
        """The numbers of `items`."""
        return [value for _, value in self.items()]

    def __contains__(self, event: Event) -> bool:
        return self._lists(self.frame.mask(event))

    def _lists(self, mask: int) -> bool:
        return True
