"""Reading counts of categories, with missing and set-valued observations."""

from __future__ import annotations

import itertools
import math
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.arrays import as_sequence
from belief.arithmetic.reading import Number, number, replace
from belief.display import Displayed, short
from belief.errors import CredalkitError, InputError, InputTypeError, LabelError, brief, brief_name
from belief.frame import FRAME_LABELS, Frame, FrameLike, as_frame
from belief.masks import positions

TALLIED_AT_ONCE = 100_000

CountsLike: TypeAlias = "Counts | Mapping[Any, Number] | Iterable[Number]"
_RAW = " For raw observations, use Counts.from_observations."


@dataclass(frozen=True, repr=False)
class Counts(Displayed):
    """How often each category of a frame was seen. Build one with `from_observations`.

    An observation is a label; or a set of labels, if it is only known to be one of them; or
    *missing*: None, NaN, pandas' NA, `"?"` or `""`, unless a given frame has that label.
    Counts add up with `+`.

    >>> Counts.from_observations(["a", "a", {"a", "b"}, None], frame=["a", "b", "c"])
    Counts(a: 2, b: 0, c: 0, {a, b}: 1, missing: 1)
    """

    frame: Frame
    values: tuple[sympy.Expr, ...] = ()
    """The number of complete observations of each category, in frame order."""
    validity: sympy.Basic = sympy.true
    incomplete: tuple[tuple[int, sympy.Expr], ...] = ()
    """The other observations: masks of two or more labels, each with its non-zero count."""

    def __post_init__(self) -> None:
        if not (isinstance(self.frame, Frame) and len(self.frame) == len(self.values)):
            raise InputTypeError(
                f"{brief(self.frame)} could be observations or their counts. "
                "Use Counts.from_observations or Counts.from_pairs."
            )

    @classmethod
    def from_observations(
        cls, observations: Iterable[Any], *, frame: FrameLike | None = None
    ) -> Counts:
        """Count raw observations. Give `frame` to include categories that were never seen.

        Without it the labels are those that occur, in the order in which they first do; or the
        categories of a categorical pandas column.
        """
        if isinstance(observations, str | bytes | Mapping) or not isinstance(
            observations, Iterable
        ):
            raise InputTypeError(
                f"The observations must be a list of labels, not {brief(observations)}. "
                "For counts that are already tallied, use Counts.from_pairs."
            )
        if getattr(observations, "ndim", 1) != 1:
            raise InputError("The observations must be one column of labels, not a table.")
        if frame is None and hasattr(kind := getattr(observations, "dtype", None), "categories"):
            frame = [label for label in kind.categories if not is_missing(label)]  # type: ignore[union-attr]
        if isinstance(observations, np.ndarray):
            observations = observations.tolist()
        seen, times = map(_hashable, observations), Counter[Any]()
        while batch := list(itertools.islice(seen, TALLIED_AT_ONCE)):
            times.update(batch)
            FRAME_LABELS.check(len(times), "Counting these observations, at the least,")
        return cls.from_pairs(times, frame=frame)

    @classmethod
    def from_pairs(
        cls,
        pairs: Mapping[Any, Number] | Iterable[tuple[Any, Number]],
        *,
        frame: FrameLike | None = None,
    ) -> Counts:
        """From observations with their counts, as pairs or a mapping. Repeats are added.

        Counts may be symbols.

        >>> Counts.from_pairs([("a", 2), ("?", 1), ("a", 3)], frame=["a", "b"])
        Counts(a: 5, b: 0, missing: 1)
        """
        read = [(_hashable(seen), _read_count(seen, count)) for seen, count in _pairs(pairs)]
        frame = _frame_of([seen for seen, _ in read]) if frame is None else as_frame(frame)
        values = [sympy.S.Zero] * len(frame)
        incomplete: dict[int, sympy.Expr] = {}
        for seen, count in read:
            if seen in frame:
                place = frame.index(seen)
                values[place] = count if values[place] is sympy.S.Zero else values[place] + count
            elif (mask := _mask(frame, seen)).bit_count() == 1:
                values[mask.bit_length() - 1] += count
            elif count != 0:
                incomplete[mask] = incomplete.get(mask, 0) + count
        # The condition is on the totals, so that adding in steps equals adding at once.
        sets = tuple(sorted(incomplete.items()))
        totals = dict.fromkeys([*values, *(count for _, count in sets)])
        symbolic = [count for count in totals if not (count.is_Integer and count.p >= 0)]
        problem = "The counts are never all non-negative"
        validity = signs.require(sympy.true, symbolic, ">=", problem)
        return cls(frame, tuple(values), validity, sets)

    @cached_property
    def total(self) -> sympy.Expr:
        """The number of observations, complete or not."""
        counts = [*self.values, *(count for _, count in self.incomplete)]
        whole = sum(count.p for count in counts if count.is_Integer)  # far quicker than sympy
        return sympy.Add(whole, *(count for count in counts if not count.is_Integer))

    @property
    def symbols(self) -> frozenset[sympy.Symbol]:
        counts = {*self.values, *(count for _, count in self.incomplete)}
        return frozenset().union(*(count.free_symbols for count in counts))

    def items(self) -> list[tuple[Any, sympy.Expr]]:
        """Each label with its count, then each set that was observed: what `from_pairs` takes."""
        sets = [(self.frame.event(mask), count) for mask, count in self.incomplete]
        return [*zip(self.frame, self.values, strict=True), *sets]

    def complete(self, method: str) -> tuple[sympy.Expr, ...]:
        """The counts, for a `method` that has no theory of missing or set-valued observations."""
        if self.incomplete:
            raise InputError(
                f"{method} has no theory for missing or set-valued observations, and "
                f"{brief(self)} has some. Use idm or ImpreciseDirichlet, which assume nothing "
                "about why they are incomplete, or drop them if they are missing at random."
            )
        return self.values

    def integers(self, method: str) -> list[int]:
        """The counts as integers, for a `method` that takes nothing else."""
        if not all(value.is_Integer for value in self.complete(method)):
            raise InputError(f"{method} needs numbers as counts, not {brief(self.values)}.")
        return [value.p for value in self.values]

    def within(self, mask: int) -> sympy.Expr:
        """The number of observations that surely lie in an event, given as a mask."""
        sets = [count for seen, count in self.incomplete if seen & mask == seen]
        return sympy.Add(*(self.values[place] for place in positions(mask)), *sets)

    def meeting(self, mask: int) -> sympy.Expr:
        """The number of observations that may lie in an event, given as a mask."""
        sets = [count for seen, count in self.incomplete if seen & mask and seen & ~mask]
        return sympy.Add(self.within(mask), *sets)

    def substituted(self, values: Mapping[sympy.Symbol, sympy.Expr]) -> Counts:
        """The counts with `values` put in for symbols."""
        pairs = [(seen, replace(count, values)) for seen, count in self.items()]
        return Counts.from_pairs(pairs, frame=self.frame)

    def __add__(self, other: CountsLike) -> Counts:
        added = as_counts(other, self.frame)
        return Counts.from_pairs(self.items() + added.items(), frame=self.frame)

    def __repr__(self) -> str:
        pairs = zip(self.frame.labels[:12], self.values, strict=False)
        shown = [f"{brief_name(label)}: {short(count)}" for label, count in pairs]
        shown += ["…"] * (len(self.frame) > 12)
        for mask, count in self.incomplete[:12]:
            name = "missing" if mask == self.frame.full else self.frame.describe(mask)
            shown.append(f"{name}: {short(count)}")
        shown += ["…"] * (len(self.incomplete) > 12)
        return f"Counts({', '.join(shown)})"


def as_counts(counts: CountsLike, frame: Frame | None = None) -> Counts:
    """Counts from a mapping, a `Counter`, or a list or array (whose labels are 0 to K - 1).

    In a mapping, a frozenset is a set-valued observation, and None or `"?"` a missing one.
    With a `frame`, a list is in its order, and a mapping may leave labels out.
    """
    if isinstance(counts, Counts) and frame in (None, counts.frame):
        return counts
    if hasattr(counts, "columns"):
        raise InputTypeError("The counts are a table. Pass one column, or use read_counts.")
    if hasattr(counts, "items"):
        pairs = list(counts.items())
        for seen, times in Counter(seen for seen, _ in pairs).most_common(1):
            if times > 1:  # a pandas index can repeat
                raise LabelError(
                    f"The label {brief(seen)} is repeated. Give each once, or add them up "
                    "with Counts.from_pairs."
                )
        labels = [seen for seen, _ in pairs]
        if frame is None and set(map(type, labels)) <= {int, str} and not {"?", ""} & {*labels}:
            return _of_distinct(labels, [count for _, count in pairs])
    elif frame is None:
        listed = as_sequence(counts, "The counts")
        return _of_distinct(range(len(listed)), listed)
    else:
        pairs = list(zip(frame, frame.in_order(counts, "The list of counts"), strict=True))
    return Counts.from_pairs(pairs, frame=frame)


def _of_distinct(labels: Sequence[int | str], listed: list[Any] | np.ndarray) -> Counts:
    """Counts of distinct, plain labels. Plain whole numbers need no reading, one by one."""
    FRAME_LABELS.check(len(listed), "This list of counts")
    if isinstance(listed, np.ndarray) and listed.dtype.kind in "iu":
        listed = listed.tolist()
    if set(map(type, listed)) != {int} or min(listed) < 0:
        return Counts.from_pairs(list(zip(labels, listed, strict=True)))
    numbers = {count: sympy.Integer(count) for count in set(listed)}
    return Counts(Frame(labels), tuple(map(numbers.__getitem__, listed)))


def count_vectors(total: int, size: int) -> Iterator[tuple[int, ...]]:
    """Every way for `total` observations to fall in `size` categories."""
    for bars in itertools.combinations(range(total + size - 1), size - 1) if size > 1 else [()]:
        edges = (-1, *bars, total + size - 1)
        yield tuple([right - left - 1 for left, right in itertools.pairwise(edges)])


def is_missing(observation: object) -> bool:
    """Whether a value is one of the marks of a missing observation."""
    if isinstance(observation, str):
        return observation in ("?", "")
    if isinstance(observation, float | np.floating):
        return math.isnan(observation)
    pandas = sys.modules.get("pandas")
    marks = [getattr(pandas, name, None) for name in ("NA", "NaT")]
    return observation is None or any(observation is mark for mark in marks)


def _pairs(pairs: Any) -> list[tuple[Any, Any]]:
    if isinstance(pairs, Iterator):  # it may be endless
        pairs = as_sequence(pairs, "The pairs")
    try:
        listed = list(pairs.items() if hasattr(pairs, "items") else pairs)
        if any(isinstance(pair, str | bytes) for pair in listed):
            raise TypeError  # "a4" would unpack
        return [(seen, count) for seen, count in listed]
    except (TypeError, ValueError):
        raise InputTypeError(
            f"Expected pairs of an observation and its count, not {brief(pairs)}."
        ) from None


def _hashable(observation: Any) -> Any:
    try:
        if isinstance(observation, set | list):
            return frozenset(observation)
        hash(observation)
    except TypeError:
        raise InputTypeError(
            f"An observation is a label, a set of labels or None, not {brief(observation)}."
        ) from None
    return observation


def _frame_of(observations: list[Any]) -> Frame:
    """The labels that occur: those seen alone first, then those seen only in sets."""
    labels = [seen for seen in observations if not isinstance(seen, frozenset)]
    for seen in observations:
        if isinstance(seen, frozenset):
            labels += sorted(seen, key=lambda label: brief_name((label,)))  # by repr
    labels = [label for label in dict.fromkeys(labels) if not is_missing(label)]
    alone = set(labels)
    for label in labels:
        if isinstance(label, tuple) and not alone.isdisjoint(label):
            raise LabelError(
                f"{brief(label)} could be a category or a set of them. Write a set-valued "
                "observation as a frozenset, or name the categories with frame=."
            )
    if not labels:
        raise InputError(
            "There are no counts of any category. Give one for each, as in [4, 6], "
            "or name the categories with Counts.from_observations(..., frame=...)."
        )
    return Frame(labels)


def _mask(frame: Frame, observation: Any) -> int:
    if is_missing(observation):
        return frame.full
    if not isinstance(observation, frozenset):
        return 1 << frame.index(observation)
    if not observation:
        raise LabelError("The empty set cannot be observed. Write None for a missing observation.")
    return frame.mask(observation)


def _read_count(label: object, count: Number) -> sympy.Expr:
    if isinstance(count, bool | np.bool_):
        raise InputTypeError(f"The count of {brief(label)} is {count}, not a number.{_RAW}")
    try:
        value = number(count)
    except CredalkitError as error:
        raw = _RAW * isinstance(count, str)
        raise type(error)(f"The count of {brief(label)} cannot be read: {error}{raw}") from None
    if value.is_number and not (value.is_Integer and value.p >= 0):
        raise InputError(
            f"The count of {brief(label)} is {brief(count)}, but a count is a whole number of "
            "0 or more. Give how often each category was seen, not its share."
        )
    return value


def number_of_vectors(total: int, size: int) -> int:
    """The number of count vectors, or a lower bound above 10^18 if that is quicker."""
    return math.comb(total + size - 1, min(total, size - 1, 64))
