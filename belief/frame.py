"""The possible outcomes, and reading events and gambles in their labels."""

from __future__ import annotations

import inspect
import itertools
import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, TypeAlias, cast

import numpy as np

from belief.arithmetic.arrays import as_sequence, read_array
from belief.arithmetic.reading import Number
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.display import Displayed, event_text
from belief.errors import (
    FrameMismatchError,
    InputError,
    InputTypeError,
    LabelError,
    brief,
    brief_name,
)
from belief.evaluation import require_evaluation
from belief.frozen import Frozen
from belief.masks import mask_array, membership, positions
from belief.variable_event import VariableEvent

Label: TypeAlias = Hashable
Event: TypeAlias = Hashable | Iterable[Hashable]
Gamble: TypeAlias = Mapping[Any, Number] | Sequence[Number] | np.ndarray | ScaledArray
FrameLike: TypeAlias = Iterable[Hashable]

FRAME_LABELS = Limit("frame_labels", 2_000_000, "labels")
MANY_LABELS = 256  # past this, setting the bits of a mask one at a time is slow
_PLAIN_COLLECTIONS = (frozenset, set, tuple, list)
_FLAGS = (bool, np.bool_)


class Frame(Displayed, Frozen):
    """A finite list of distinct, hashable labels: the outcomes, of which exactly one is true.

    Two frames are equal when they have the same labels in the same order.

    >>> frame = Frame(["rain", "snow", "sun"])
    >>> frame.mask({"rain", "sun"}), frame.labels_of(0b110)
    (5, ('snow', 'sun'))
    """

    labels: tuple[Label, ...]
    full: int
    """The mask of the whole frame."""
    _positions: dict[Label, int]
    _variables: dict[Hashable, tuple[Label, ...]] | None = None

    def __init__(self, labels: FrameLike) -> None:
        require_evaluation()
        if isinstance(labels, Frame):
            vars(self).update(vars(labels))
            return
        listed = _read_labels(labels)
        try:
            places = {label: place for place, label in enumerate(listed)}
        except TypeError as error:
            raise InputTypeError(f"Labels must be hashable, unlike in {brief(listed)}.") from error
        if len(places) < len(listed):
            repeated = Counter(listed).most_common(1)[0][0]
            raise LabelError(f"The label {brief(repeated)} is repeated; give each label once.")
        vars(self).update(labels=listed, full=(1 << len(listed)) - 1, _positions=places)

    @classmethod
    def product(cls, variables: Mapping[Any, FrameLike]) -> Frame:
        """The frame of several variables: tuples of their values, the first changing slowest.

        >>> Frame.product({"rain": [True, False], "wind": ["N", "S"]}).labels
        ((True, 'N'), (True, 'S'), (False, 'N'), (False, 'S'))
        """
        if not isinstance(variables, Mapping):
            raise InputTypeError(f"Map each variable to its values; got {brief(variables)}.")
        remedy = "Keep the variables in small groups, and use `belief.marginal`."
        domains, size = {}, 1
        for name, values in variables.items():
            labels = values.labels if isinstance(values, Frame) else _read_labels(values)
            size *= len(labels)
            FRAME_LABELS.check(size, "This product frame, at the least,", remedy)
            domains[name] = labels
        domains = {name: Frame(labels).labels for name, labels in domains.items()}
        frame = cls(itertools.product(*domains.values()))
        vars(frame)["_variables"] = domains
        return frame

    @property
    def variables(self) -> Mapping[Any, tuple[Label, ...]] | None:
        """Each variable's values, if this is a product frame."""
        return None if self._variables is None else MappingProxyType(self._variables)

    def where(
        self, test: Callable[..., object] | None = None, /, **values: Any
    ) -> frozenset[Label]:
        """The event of a product frame where `test` is true and the variables have `values`.

        `test` gets the variables that its parameters name. Each value is an event of its variable.
        The event means the same on any frame that has these variables, and is refused on others.

        >>> street = Frame.product({"rain": [True, False], "wet": [True, False]})
        >>> sorted(street.where(lambda rain, wet: wet != rain, rain=True))
        [(True, False)]
        """
        if self._variables is None:
            raise InputError("`where` needs a frame of variables; make one with Frame.product.")
        places = {name: place for place, name in enumerate(self._variables)}
        asked = [] if test is None else _variables_asked(test, places)
        for name in [*values, *asked]:
            if name not in places:
                raise LabelError(f"There is no variable {brief(name)} among {brief(list(places))}.")
        chosen: Sequence[Any] = self.labels
        for name, value in values.items():
            domain = Frame(self._variables[name])
            allowed = domain.event(domain.mask(value))
            chosen = [label for label in chosen if label[places[name]] in allowed]
        if test is not None:
            chosen = [label for label in chosen if test(**{n: label[places[n]] for n in asked})]
        return VariableEvent(chosen, self)

    def index(self, label: Label) -> int:
        """The position of one label."""
        try:
            return self._positions[label]
        except (KeyError, TypeError):
            known = brief(list(self.labels[:13]))
            raise LabelError(f"Unknown label {brief(label)}. The labels are {known}.") from None

    def mask(self, event: Event) -> int:
        """The bit mask of one label or of a collection of labels. A string is never split."""
        require_evaluation()
        places = self._positions
        try:
            if type(event) is not set and event in places and type(event) is not VariableEvent:
                return 1 << places[event]
        except TypeError:
            pass
        kind = type(event)
        if kind is VariableEvent:
            event = cast(VariableEvent, event).on(self)
        elif kind is list and event and type(cast(list, event)[0]) in _FLAGS:
            self._refuse_flags(cast(list, event))
        if not isinstance(event, _PLAIN_COLLECTIONS):
            if isinstance(event, str | bytes) or not isinstance(event, Iterable):
                return 1 << self.index(event)
            if isinstance(event, Mapping) or getattr(event, "dtype", None) == np.bool_:
                raise InputTypeError(f"An event is a collection of labels, not {brief(event)}.")
        if len(places) > MANY_LABELS:
            return self._long_mask(event)
        mask = 0
        for label in event:
            try:
                mask |= 1 << places[label]
            except (KeyError, TypeError):
                self.index(label)
        return mask

    def _refuse_flags(self, event: list[Any]) -> None:
        """True equals 1, so a list with a flag for each label would pass for the labels 0 and 1."""
        if len(event) == len(self) and not any(type(label) is bool for label in self.labels):
            raise InputTypeError(f"An event lists its labels, not flags such as {brief(event)}.")

    def _long_mask(self, labels: Iterable[Label]) -> int:
        try:
            read = self.index if isinstance(labels, Iterator) else self._positions.__getitem__
            places = np.fromiter(map(read, labels), np.intp)
        except (KeyError, TypeError):
            places = np.fromiter(map(self.index, labels), np.intp)
        members = np.zeros(len(self), bool)
        members[places] = True
        return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")

    def labels_of(self, mask: int) -> tuple[Label, ...]:
        """The labels in a mask, in frame order."""
        return tuple(map(self.labels.__getitem__, positions(int(mask))))

    def event(self, mask: int) -> frozenset[Label]:
        """The labels in a mask, as a set that is not taken for a label, or for other variables."""
        event = frozenset(self.labels_of(mask))
        is_plain = self._variables is None and event not in self._positions
        return event if is_plain else VariableEvent(event, self)

    def describe(self, mask: int) -> str:
        """An event as text, such as `{a, b}`; a long one is abridged."""
        return event_text([brief_name(label) for label in self.labels_of(mask)])

    def indicator(self, mask: int) -> ScaledArray:
        """The gamble that is 1 on an event and 0 off it."""
        return ScaledArray(membership(mask_array([mask], len(self)), len(self))[0].astype(np.int64))

    def in_order(self, values: Any, what: str = "The gamble") -> list[Any] | np.ndarray:
        """One value for each label, from a mapping or from a sequence in frame order."""
        require_evaluation()
        if hasattr(values, "items"):
            given = {self.index(label): value for label, value in values.items()}
            if len(given) < len(values):
                raise LabelError(f"{what} gives a label twice; give each label once.")
            if len(given) < len(self):
                missing = [label for place, label in enumerate(self) if place not in given]
                raise LabelError(f"{what} has no value for {brief(missing)}; give every label one.")
            return [given[place] for place in range(len(self))]
        listed = as_sequence(values, f"{what}'s values")
        if len(listed) != len(self):
            raise InputError(f"{what} has {len(listed)} values, but there are {len(self)} labels.")
        return listed

    def gamble(self, values: Gamble, what: str = "The gamble") -> ScaledArray:
        """A gamble, packed in frame order."""
        if isinstance(values, ScaledArray):
            return values
        return read_array(self.in_order(values, what))

    def sources(self, other: Frame) -> list[int]:
        """For each of our labels, its position in `other`, which must have the same labels.

        Two product frames must have the same variables, and are matched by their names.
        """
        ours, theirs = list(self._variables or ()), list(other._variables or ())
        if ours and theirs and ours != theirs:
            if set(ours) != set(theirs):
                raise FrameMismatchError(
                    f"The frames have different variables, {brief(ours)} and {brief(theirs)}. "
                    "Use belief.extend or belief.marginal."
                )
            places = [ours.index(name) for name in theirs]
            labels: Sequence[Any] = self.labels
            return Frame([tuple(label[i] for i in places) for label in labels]).sources(other)
        if self._positions.keys() != other._positions.keys():
            odd = [label for label in (*self, *other) if (label in self) != (label in other)]
            raise FrameMismatchError(
                f"The frames differ: only one has {brief(odd)}. Build both models on one frame."
            )
        return [other._positions[label] for label in self.labels]

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[Label]:
        return iter(self.labels)

    def __getitem__(self, place: int) -> Label:
        return self.labels[place]

    def __contains__(self, label: object) -> bool:
        try:
            return label in self._positions
        except TypeError:
            return False

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Frame):
            return NotImplemented
        return self is other or (
            self.labels == other.labels
            and list(self._variables or ()) == list(other._variables or ())
        )

    def __hash__(self) -> int:
        return hash(self.labels)

    def __repr__(self) -> str:
        if self._variables is not None:
            domains = (f"{brief(v)}: {brief(list(of[:13]))}" for v, of in self._variables.items())
            return f"Frame.product({{{', '.join(domains)}}})"
        return f"Frame({brief(list(self.labels[:13]))})"


def as_frame(labels: FrameLike) -> Frame:
    return labels if isinstance(labels, Frame) else Frame(labels)


def bounded_labels(labels: Iterable[Label]) -> tuple[Label, ...]:
    """Labels as Python objects, read no further than a frame can hold."""
    taken = FRAME_LABELS.head(labels)
    listed = tuple(_as_python(label) if isinstance(label, np.generic) else label for label in taken)
    FRAME_LABELS.check(len(listed), "This frame, at the least,")
    return listed


def _as_python(label: np.generic) -> Label:
    """A time that is too fine for `datetime` stays numpy's: `item` would give a bare count."""
    item = label.item()
    return label if label.dtype.kind in "mM" and isinstance(item, int) else item


def _read_labels(labels: FrameLike) -> tuple[Label, ...]:
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        raise InputTypeError(
            f"A frame is a list of labels such as ['a', 'b'], not {brief(labels)}."
        )
    if isinstance(labels, set | frozenset):
        raise InputTypeError("A frame needs an order, which a set has not; pass sorted(labels).")
    listed = bounded_labels(labels)
    if not listed:
        raise LabelError("A frame needs at least one label.")
    if any(isinstance(label, float) and math.isnan(label) for label in listed):
        raise LabelError("NaN cannot be a label; drop or rename the missing values.")
    return listed


def _variables_asked(test: Callable[..., object], variables: Iterable[Any]) -> list[str]:
    if not callable(test):
        raise InputTypeError(f"Pass a function of the variables, or keywords; got {brief(test)}.")
    parameters = inspect.signature(test).parameters.values()
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return list(variables)
    return [p.name for p in parameters if p.default is p.empty or p.name in variables]
