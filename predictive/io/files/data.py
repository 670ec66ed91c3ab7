"""Counts from what is already in memory: pandas objects, mappings and lists."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from numbers import Number
from typing import Any

from belief.arithmetic.arrays import as_sequence
from belief.errors import InputError, InputTypeError, brief, brief_name
from belief.frame import Frame
from belief.io.files.labels import is_total
from belief.io.files.sheets import key_of
from predictive.counts import Counts, as_counts, is_missing
from predictive.io.files.columns import COUNT_NAMES, UNCLEAR, Column, choose
from predictive.io.files.tallies import joint_counts, stated_frames


def from_data(
    data: Any, column: Any, count: Any, frame: Frame | None, missing: Collection[Any]
) -> Counts:
    if hasattr(data, "columns") and hasattr(data, "iloc"):
        return _from_table(data, column, count, frame, missing)
    if hasattr(data, "iloc"):
        return _from_series(data, column, count, frame, missing)
    if column is not None:
        raise InputTypeError(f"Only a table has columns, and {brief(data)} is none.")
    if isinstance(data, Mapping | Counts):
        pairs = [(None if seen in missing else seen, times) for seen, times in data.items()]
        return Counts.from_pairs(pairs, frame=frame)
    if not hasattr(data, "__iter__") or isinstance(data, bytes) or getattr(data, "ndim", 1) != 1:
        raise InputTypeError(f"Give a path, an open text file or a table, not {brief(data)}.")
    values = list(as_sequence(data, "The data") if isinstance(data, range) else data)
    if count is None and values and all(map(_is_number, values)):
        raise InputError(UNCLEAR)
    if count:
        return as_counts(values, frame)
    marks = list(missing)
    return Counts.from_observations(
        [None if v in marks else v for v in values] if marks else values, frame=frame
    )


def _is_number(value: Any) -> bool:
    return isinstance(value, Number) and not isinstance(value, bool)


def _from_series(
    series: Any, column: Any, count: Any, frame: Frame | None, missing: Collection[Any]
) -> Counts:
    if count is None and series.dtype.kind in "iuf":
        is_tally = key_of(brief_name(series.name)) in COUNT_NAMES or series.index.dtype.kind in "Ob"
        if not is_tally:
            raise InputError(UNCLEAR)
        count = True
    if not count:
        return _tallied([series], None, frame, missing)
    index = series.index.to_frame(index=False)
    places = range(index.shape[1])
    if column is not None:
        places = choose(list(index.columns), column, False, lambda _: Column(False, False))[0]  # type: ignore[assignment]
    return _tallied([index.iloc[:, place] for place in places], series, frame, missing)


def _from_table(
    table: Any, column: Any, count: Any, frame: Frame | None, missing: Collection[Any]
) -> Counts:
    header = list(table.columns)
    columns = [table.iloc[:, place] for place in range(len(header))]
    is_tally = any(key_of(brief_name(name)) in COUNT_NAMES for name in header) or bool(count)
    is_named = any(name is not None for name in table.index.names)
    if is_named or (is_tally and len(header) == 1):  # the categories may be in the index
        index = table.index.to_frame(index=False)
        header = [name or "" for name in table.index.names] + header
        columns = [index.iloc[:, place] for place in range(index.shape[1])] + columns

    def look(place: int) -> Column:
        return Column(columns[place].is_unique, columns[place].dtype.kind in "iu")

    is_wide = len(table) == 1 < len(header) and all(c.dtype.kind in "iu" for c in columns)
    if is_wide and not (is_tally or is_named) and column is None and count is None:
        return _from_series(table.iloc[0], None, True, frame, missing)
    chosen, tally = choose(header, column, count, look)
    if not chosen:
        return as_counts(table.iloc[:, tally].tolist(), frame)
    counts = None if tally is None else columns[tally]
    return _tallied([columns[place] for place in chosen], counts, frame, missing)


def _tallied(columns: list[Any], counts: Any, frame: Frame | None, missing: Any) -> Counts:
    last = columns[0].iloc[-1] if counts is not None and len(counts) > 1 else None
    is_named_so = isinstance(last, str) and is_total(last) and last not in (frame or ())
    if is_named_so and counts.dtype.kind in "iuf" and 2 * counts.iloc[-1] == counts.sum():
        columns, counts = [column.iloc[:-1] for column in columns], counts.iloc[:-1]
    variables = [column.name for column in columns]
    values = [[_seen(value, missing) for value in column.tolist()] for column in columns]
    frames = []
    for stated, column, seen in zip(stated_frames(frame, variables), columns, values, strict=True):
        if stated is None:
            unseen = [x for x in getattr(column.dtype, "categories", ()) if x not in missing]
            stated = Counts.from_observations(dict.fromkeys([*unseen, *seen]).keys()).frame
        frames.append(stated)
    rows = zip(*values, strict=True)
    pairs = Counter(rows).items() if counts is None else zip(rows, counts.tolist(), strict=True)
    return joint_counts(variables, frames, pairs)


def _seen(value: Any, missing: Collection[Any]) -> Any:
    if isinstance(value, set | list):
        return frozenset(value)
    if not isinstance(value, Hashable):
        raise InputTypeError(f"An observation is a label or a set of labels, not {brief(value)}.")
    return None if is_missing(value) or value in missing else value
