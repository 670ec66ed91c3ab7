"""Files of set functions and capacities."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np

from belief.arithmetic.reading import Number, read_number
from belief.capacity import Capacity, as_set_function
from belief.errors import InputError, PropertyError
from belief.frame import FrameLike
from belief.io.files import records
from belief.io.files.expressions import Symbols
from belief.io.files.layouts import VALUE_NAMES, Valued, read_layout
from belief.io.files.models import CODECS, adapted
from belief.io.files.sheet_writer import SheetWriter
from belief.io.files.sheets import Sheet
from belief.io.files.text import Source, Target, read_text, write_text
from belief.masks import check_table, masks_by_size
from belief.model import Model
from belief.set_function import SetFunction

_Table = TypeVar("_Table", bound=SetFunction)


def read_set_function(
    source: Source,
    *,
    frame: FrameLike | None = None,
    order: str | None = None,
    default: Number | None = None,
    assume: Any = None,
    symbols: Symbols = (),
) -> SetFunction:
    """Any values on events, from a path or an open text file.

    The file is a table with the columns `set` and `value`; or a 0/1 matrix with a `value` column;
    or a vector of 2^K values in `order`; or what `save` wrote. The empty set may be left out, and
    is then 0; any other event that is left out needs `default`. Values may hold symbols, which
    `assume` (a condition, or text) restricts.

    >>> import io, belief
    >>> belief.read_set_function(io.StringIO("set,value\\na,2\\nb,x\\na|b,2 + x"))
    SetFunction(∅: 0, {a}: 2, {b}: x, {a, b}: x + 2)
    """
    return _read(SetFunction, source, frame, order, default, assume, symbols)


def read_capacity(
    source: Source,
    *,
    frame: FrameLike | None = None,
    order: str | None = None,
    default: Number | None = None,
    assume: Any = None,
    symbols: Symbols = (),
) -> Capacity:
    """`read_set_function`, for values that are normalised and monotone; the frame may be left out.

    >>> import io, belief
    >>> belief.read_capacity(io.StringIO("set;value\\na;0,25\\nb;e")).validity
    (e >= 0) & (e <= 1)
    """
    return _read(Capacity, source, frame, order, default, assume, symbols)


def read_capacity_or_values(
    source: Source,
    *,
    frame: FrameLike | None = None,
    order: str | None = None,
    default: Number | None = None,
    assume: Any = None,
) -> SetFunction:
    """A table of values: as a capacity if it can be one, and else as a plain set function."""
    sheet = Sheet(read_text(source))
    valued = read_layout(sheet, VALUE_NAMES, frame, order)
    try:
        return _built(Capacity, sheet, valued, default, assume)
    except PropertyError as no_capacity:
        try:
            return _built(SetFunction, sheet, valued, default, assume)
        except InputError:
            raise no_capacity from None  # only a capacity may leave out the frame


def write_set_function(function: SetFunction | Model, target: Target) -> None:
    """Write the value of every event, or a model's lower probability, as CSV that reads back.

    It has 2^K rows. Symbols are accepted.

    >>> import sys, belief
    >>> belief.write_set_function(belief.Capacity(["a", "b"], {"a": "1/3", "b": 0.5}), sys.stdout)
    set,value
    {},0
    a,1/3
    b,0.5
    a|b,1
    """
    write_text(target, set_function_text(function))


def set_function_text(subject: Any) -> str:
    function = as_set_function(subject)
    check_table(len(function.frame), objects=True)
    writer, masks = SheetWriter(function.frame), masks_by_size(len(function.frame))
    sets = writer.names.cells(masks.tolist())
    rows = zip(sets, map(writer.number, function.table.take(masks).values()), strict=True)
    return writer.text([("set", "value"), *rows], function.validity, events=sets)


def _read(
    cls: type[_Table],
    source: Source,
    frame: FrameLike | None,
    order: str | None,
    default: Number | None,
    assume: Any,
    symbols: Symbols,
) -> _Table:
    text = read_text(source)
    if text.is_json:
        saved = records.from_text(text, CODECS)
        with text.at():
            saved = adapted(as_set_function(saved), frame, assume, symbols)
            if isinstance(saved, cls):
                return saved
            return cls.from_array(saved.frame, saved.table, order="binary", assume=saved.validity)
    sheet = Sheet(text, symbols)
    return _built(cls, sheet, read_layout(sheet, VALUE_NAMES, frame, order), default, assume)


def _built(
    cls: type[_Table], sheet: Sheet, valued: Valued, default: Number | None, assume: Any
) -> _Table:
    with sheet.text.at():
        if len(valued.sources) > 1:
            raise InputError(
                f"There are {len(valued.sources)} sources or columns of values. Keep one, "
                "and head it 'value'."
            )
        (given,) = valued.sources.values()
        check_table(len(valued.frame))
        full = valued.frame.full
        given = {0: 0, **({full: 1} if cls is Capacity else {}), **given}
        if len(given) <= full and default is None:
            missing = next(mask for mask in range(full + 1) if mask not in given)
            raise InputError(
                f"The event {valued.frame.describe(missing)} has no value. "
                "Give every event a row, or pass default= for those left out."
            )
        rest = [read_number(default)] if len(given) <= full else []
        packed = valued.numbers.packed([*given.values(), *rest])
        check_table(len(valued.frame), objects=packed.numerators.dtype == object)
        places = np.full(full + 1, len(given), dtype=np.int32)
        places[list(given)] = np.arange(len(given))
        table, validity = packed.take(places), sheet.assumed(assume)
        return cls.from_array(valued.frame, table, order="binary", assume=validity)
