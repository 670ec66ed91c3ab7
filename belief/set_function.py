"""A value for every event."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import chain
from typing import Any, Self

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.arrays import read_array
from belief.arithmetic.lengths import measured
from belief.arithmetic.reading import Number
from belief.arithmetic.scaled import Kind, ScaledArray
from belief.arithmetic.wide import without_fractions
from belief.by_event import ByEvent
from belief.display import short, with_rest
from belief.errors import FrameMismatchError, InputError, InputTypeError, LabelError, brief
from belief.frame import Event, Frame, FrameLike, Label, as_frame
from belief.masks import check_table, in_binary_order, masks_by_size, reordered_table
from belief.model import Parametric
from belief.progress import progress

SHOWN_EVENTS = 16
RUN_EVENTS = 256  # read together by `items`


class SetFunction(ByEvent, Parametric):
    """Any values on the events of a frame, held as a table of 2^K exact numbers or expressions.

    `values` is a function of a frozenset, or a mapping from events. A mapping may leave out the
    empty set, which is then 0; any other missing event needs `default`. `assume` restricts the
    parameters. Set functions are equal when their values are, in whatever order their labels come.

    >>> game = SetFunction(["a", "b"], {"a": 2, ("a", "b"): "7/2"}, default=0)
    >>> game["a"], game[{"a", "b"}], game[()]
    (2, 7/2, 0)
    """

    table: ScaledArray
    """The packed values, in binary order."""
    _frame_default: int | None = None

    def __init__(
        self,
        frame: FrameLike,
        values: Mapping[Any, Number] | Callable[[frozenset[Any]], Number],
        *,
        default: Number | None = None,
        assume: Any = None,
    ) -> None:
        frame = as_frame(frame)
        if hasattr(values, "items"):
            table = _read_mapping(frame, values, default, self._frame_default)
        elif callable(values):
            check_table(len(frame), objects=True)
            events = progress(all_events(frame), "values", total=frame.full + 1)
            table = read_array([*measured((called(values, e) for e in events), frame.full + 1)])
        else:
            raise InputTypeError(
                f"The values must be a mapping from events or a function, not {brief(values)}. "
                "For a list of all values, use from_array."
            )
        self._accept(frame, table, signs.read_condition(assume))

    @classmethod
    def from_array(
        cls,
        frame: FrameLike,
        values: Any,
        *,
        order: str | None = None,
        denominator: Number = 1,
        assume: Any = None,
    ) -> Self:
        """From all 2^K values over `denominator`. `order` must be `"binary"` or `"size"`.

        >>> SetFunction.from_array(["a", "b"], [0, 1, 2, 5], denominator=2, order="binary")["b"]
        1
        """
        frame, packed = as_frame(frame), read_array(values, denominator)
        table = packed.rearranged(lambda values: in_binary_order(values, len(frame), order))
        made = cls.__new__(cls)
        made._accept(frame, table, signs.read_condition(assume))
        return made

    @classmethod
    def unchecked(
        cls, frame: Frame, table: ScaledArray, validity: sympy.Basic = sympy.true
    ) -> Self:
        """For algorithms whose result is valid by construction."""
        made = cls.__new__(cls)
        vars(made).update(frame=frame, table=table, validity=validity)
        return made

    def _accept(self, frame: Frame, table: ScaledArray, validity: sympy.Basic) -> None:
        table = without_fractions(table)
        vars(self).update(frame=frame, table=table, validity=_where_defined(table, validity))

    def __getitem__(self, event: Event) -> sympy.Expr:
        return self.table[self.frame.mask(event)]

    def __iter__(self) -> Iterator[frozenset[Label]]:
        return all_events(self.frame)

    def __len__(self) -> int:
        return len(self.table)

    def items(self) -> Iterator[tuple[frozenset[Label], sympy.Expr]]:
        """Every event with its value, in binary order."""
        runs = (slice(start, start + RUN_EVENTS) for start in range(0, len(self), RUN_EVENTS))
        values = chain.from_iterable(self.table.take(run).values() for run in runs)
        return zip(self, values, strict=True)

    def to_array(self, *, order: str) -> list[sympy.Expr]:
        """All 2^K values, in the `order` that `from_array` takes."""
        places = in_binary_order(np.arange(len(self)), len(self.frame), order)
        return self.table.take(np.argsort(places)).values()

    def reorder(self, frame: FrameLike) -> Self:
        """The same values on a frame with the same labels in another order."""
        frame = as_frame(frame)
        if frame == self.frame:
            return self
        table = self.table.rearranged(partial(reordered_table, sources=frame.sources(self.frame)))
        return self.unchecked(frame, table, self.validity)

    def _symbols(self) -> frozenset[sympy.Symbol]:
        return self.table.free_symbols

    def _substituted(
        self, values: Mapping[sympy.Symbol, sympy.Expr], validity: sympy.Basic
    ) -> Self:
        return self.unchecked(self.frame, self.table.subs(values), validity)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SetFunction):
            return NotImplemented
        try:
            theirs = other.reorder(self.frame).table
        except FrameMismatchError:
            return False
        return self.table.equals(theirs, self.validity | other.validity)

    def __hash__(self) -> int:
        return len(self.frame)  # equal objects may order labels, and variables, differently

    def __repr__(self) -> str:
        size = len(self.frame)
        masks = masks_by_size(size) if len(self) <= SHOWN_EVENTS else range(SHOWN_EVENTS)
        shown = [f"{self.frame.describe(mask)}: {short(self.table[mask])}" for mask in masks]
        return f"{type(self).__name__}({', '.join(with_rest(shown, len(self)))})"


def called(function: Callable[[Any], Number], argument: Any) -> Number:
    """A user's formula at one argument, with the remedy if it cannot take exact numbers."""
    try:
        return function(argument)
    except TypeError as error:
        raise InputTypeError(
            f"The function fails at {brief(argument)}: {error}. With symbols and exact numbers, "
            "use sympy's Max, Min, Piecewise and sqrt, not max, min, if, or numpy's functions."
        ) from error


def all_events(frame: Frame) -> Iterator[frozenset[Label]]:
    """Every event of a frame, in binary order."""
    low = min(len(frame), 8)
    small = [frame.event(mask) for mask in range(1 << low)]
    for high in range(0, frame.full + 1, 1 << low):
        yield from map(frame.event(high).union, small)


def masks_of_keys(frame: Frame, values: Any) -> tuple[list[int], list[Any]]:
    """The masks and the values of a mapping from events, none of which may come twice."""
    given: dict[int, Any] = {}
    for event, value in values.items():
        mask = frame.mask(event)
        if mask in given:
            raise LabelError(f"The event {frame.describe(mask)} is given twice; give it once.")
        given[mask] = value
    return list(given), list(given.values())


def _where_defined(table: ScaledArray, validity: sympy.Basic) -> sympy.Basic:
    """`validity` without the parameter values at which an entry has no real value."""
    validity, never = signs.conjoin(validity), "The values are never all defined"
    if table.kind is Kind.POLYNOMIAL:
        return signs.require(validity, [table.denominator.as_expr()], "!=", never)
    if table.kind is not Kind.EXPRESSION:
        return validity
    doubtful = [value for value in dict.fromkeys(table.values()) if not _always_defined(value)]
    # A claim is false where its value is undefined, and a square is non-negative everywhere else.
    return signs.require(validity, [sympy.Pow(v, 2, evaluate=False) for v in doubtful], ">=", never)


def _always_defined(value: sympy.Expr) -> bool:
    if value.is_Symbol or value.is_number:
        return True
    if value.is_Pow:
        safe = (value.exp.is_Integer and value.exp.p >= 0) or value.base.is_positive
    else:
        safe = isinstance(
            value, sympy.Add | sympy.Mul | sympy.Max | sympy.Min | sympy.Abs | sympy.exp
        )
    return bool(safe) and all(map(_always_defined, value.args))


def _read_mapping(
    frame: Frame, values: Any, default: Number | None, frame_default: int | None
) -> ScaledArray:
    check_table(len(frame))
    masks, given = masks_of_keys(frame, values)
    packed = read_array([*given, 0, frame_default or 0, 0 if default is None else default])
    check_table(len(frame), objects=packed.kind is not Kind.INT64)
    places = np.full(frame.full + 1, len(given) + 2, dtype=np.int32)
    places[0] = len(given)
    if frame_default is not None:
        places[-1] = len(given) + 1
    places[masks] = np.arange(len(given))
    if default is None and places.max() == len(given) + 2:
        raise InputError(
            f"The event {frame.describe(int(places.argmax()))} has no value. "
            "Give every event one, or pass default= for those left out."
        )
    return packed.take(places)
