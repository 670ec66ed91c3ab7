"""An event that knows its variables, so that no other frame takes it for one of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Self

from belief.errors import FrameMismatchError, brief, brief_name

if TYPE_CHECKING:
    from belief.frame import Frame


def _names(frame: Frame) -> list[Any]:
    return list(frame.variables or ())


def _keeping_variables(operation: Callable[..., Any]) -> Any:
    def method(self: VariableEvent, *others: Any) -> Any:
        frames = [event.frame for event in (self, *others) if isinstance(event, VariableEvent)]
        frame = max(frames, key=lambda frame: len(_names(frame)))
        parts = (e.on(frame) if isinstance(e, VariableEvent) else e for e in (self, *others))
        result = operation(*parts)
        return result if result is NotImplemented else VariableEvent(result, frame)

    return method


class VariableEvent(frozenset[Any]):
    """The frozenset that `Frame.where` gives. Tuples of values alone do not say whose they are."""

    frame: Frame

    def __new__(cls, labels: Iterable[Any], frame: Frame) -> Self:
        made = super().__new__(cls, labels)
        made.frame = frame
        return made

    def on(self, frame: Frame) -> frozenset[Any]:
        """The labels of `frame` at which this event is true."""
        ours, theirs = _names(self.frame), _names(frame)
        if ours == theirs or not theirs:
            return self
        if not set(ours) <= set(theirs):
            raise FrameMismatchError(
                f"The event is on the variables {brief(ours)}, but the frame has {brief(theirs)}. "
                "Make the event with this frame's own `where`."
            )
        places = [theirs.index(name) for name in ours]
        labels: Any = frame.labels
        values = [tuple(label[place] for place in places) for label in labels]
        if unknown := frozenset.difference(self, values):
            raise FrameMismatchError(
                f"The frame has no values {brief(list(unknown))} of {brief(ours)}. "
                "Give each variable the same values in every frame."
            )
        return frozenset(label for label, own in zip(labels, values, strict=True) if own in self)

    __or__, union = map(_keeping_variables, (frozenset.__or__, frozenset.union))
    __and__, intersection = map(_keeping_variables, (frozenset.__and__, frozenset.intersection))
    __sub__, difference = map(_keeping_variables, (frozenset.__sub__, frozenset.difference))
    __xor__, symmetric_difference = map(
        _keeping_variables, (frozenset.__xor__, frozenset.symmetric_difference)
    )

    def __eq__(self, other: object) -> bool:
        """As frozensets; but events on other variables differ, and so stay apart as keys."""
        if isinstance(other, VariableEvent) and _names(self.frame) != _names(other.frame):
            return False
        return frozenset.__eq__(self, other)

    __ne__, __hash__ = object.__ne__, frozenset.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return VariableEvent, (tuple(self), self.frame)

    def __repr__(self) -> str:
        return brief_name(frozenset(self))
