"""Stated bounds on probabilities and expectations, before anything is inferred from them."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterable, Iterator, KeysView, Mapping, ValuesView
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.arrays import as_sequence, read_array
from belief.arithmetic.reading import Number, number
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.display import Displayed, event_text, short
from belief.errors import FrameMismatchError, InputError, InputTypeError, brief, brief_name
from belief.frame import Event, Frame, FrameLike, Gamble, Label, as_frame
from belief.masks import from_membership, mask_array, mask_of, membership
from belief.model import Parametric
from belief.set_function import SetFunction

ASSESSMENT_CELLS = Limit("assessment_cells", 50_000_000, "coefficients", "credal")
SHOWN_RULES = 8


@dataclass(frozen=True, repr=False, eq=False)
class Assessment(Displayed):
    """Bounds on the expectation of `gamble`, or if that is None on the probability of `event`.

    Make one with `probability` or `expectation`. A bound or `given` that is None was not stated.
    """

    event: Any = None
    gamble: Any = None
    lower: sympy.Expr | None = None
    upper: sympy.Expr | None = None
    given: Any = None

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Assessment) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[Any, ...]:
        event, given = (
            value if isinstance(value, Hashable) else frozenset(value)
            for value in (self.event, self.given)
        )
        gamble = self.gamble
        if hasattr(gamble, "items"):
            gamble = frozenset(gamble.items())
        elif not isinstance(gamble, Hashable):
            gamble = tuple(gamble)
        return event, gamble, self.lower, self.upper, given

    def __repr__(self) -> str:
        given = "" if self.given is None else f" | {describe(self.given)}"
        if self.gamble is None:
            subject = f"P({describe(self.event)}{given})"
        else:
            subject = f"E({brief(self.gamble)}{given})"
        lower, upper = short(self.lower), short(self.upper)
        if self.upper is None:
            return f"{subject} ≥ {lower}"
        if self.lower == self.upper:
            return f"{subject} = {lower}"
        return f"{'' if self.lower is None else f'{lower} ≤ '}{subject} ≤ {upper}"


def probability(
    event: Event,
    *,
    lower: Number | None = None,
    upper: Number | None = None,
    given: Event | None = None,
) -> Assessment:
    """Bounds on the probability of an event, perhaps `given` another. They may hold symbols.

    >>> from credal import probability
    >>> probability("a", lower=0.2, upper="1/2", given=["a", "b"])
    1/5 ≤ P(a | {a, b}) ≤ 1/2
    """
    return Assessment(_snapshot(event), None, *_read_bounds(lower, upper), _snapshot(given))


def expectation(
    gamble: Gamble,
    *,
    lower: Number | None = None,
    upper: Number | None = None,
    given: Event | None = None,
) -> Assessment:
    """Bounds on the expectation of a gamble, perhaps `given` an event. They may hold symbols.

    >>> from credal import expectation
    >>> expectation([1, 2, 3], lower=1.5)
    E((1, 2, 3)) ≥ 3/2
    """
    if isinstance(gamble, ScaledArray):
        gamble = gamble.values()
    if gamble is None:
        raise InputTypeError("A gamble is a mapping from labels or a list of numbers, not None.")
    kept = tuple(gamble) if type(gamble) is list else _snapshot(gamble)
    return Assessment(None, kept, *_read_bounds(lower, upper), _snapshot(given))


class Assessments(Parametric):
    """Rules made by `probability` and `expectation`, on a frame. They need not be consistent.

    Symbols are accepted, and `assume` restricts them. Inside, each bound is one row, which says
    that the expectation of `gambles[i]` given the mask `given[i]` is at least `bounds[i]`. Rows
    that are `flipped` were stated as upper bounds on the negated gamble.

    >>> from credal import Assessments, probability
    >>> Assessments(["a", "b"], [probability("a", lower=0.3, upper=0.6)])
    Assessments(3/10 ≤ P({a}) ≤ 3/5)
    """

    gambles: ScaledArray
    bounds: ScaledArray
    given: np.ndarray
    flipped: np.ndarray

    def __init__(
        self, frame: FrameLike, rules: Iterable[Assessment], *, assume: Any = None
    ) -> None:
        frame = as_frame(frame)
        validity = signs.read_condition(assume)
        if isinstance(rules, Assessments):
            validity &= rules.validity
            rules = rules._rules_on(frame)
        listed = _read_rules(rules)
        check_cells(len(listed), len(frame))
        values: list[Any] = []
        places, bounds, given, flipped = [], [], [], []
        for place, rule in enumerate(listed):
            values += _values(frame, rule)
            mask = frame.full if rule.given is None else frame.mask(rule.given)
            if not mask:
                raise InputError(f"{rule} is conditional on the empty event; name an outcome.")
            for bound, is_upper in (rule.lower, False), (rule.upper, True):
                if bound is not None:
                    places.append(place)
                    bounds.append(bound)
                    given.append(mask)
                    flipped.append(is_upper)
        sides = ScaledArray(1 - 2 * np.array(flipped, dtype=np.int64))
        gambles = read_array(values).take(np.arange(len(values)).reshape(-1, len(frame))[places])
        vars(self).update(
            frame=frame,
            validity=validity,
            gambles=gambles * sides.take(np.s_[:, None]),
            bounds=ScaledArray.of(bounds) * sides,
            given=mask_array(given, len(frame)),
            flipped=sides.numerators < 0,
        )

    @classmethod
    def unchecked(
        cls,
        frame: Frame,
        gambles: ScaledArray,
        bounds: ScaledArray,
        validity: sympy.Basic = sympy.true,
        *,
        given: np.ndarray | None = None,
        flipped: np.ndarray | None = None,
    ) -> Self:
        """From packed rows, which are unconditional lower bounds unless the last two say not."""
        made = cls.__new__(cls)
        vars(made).update(
            frame=frame,
            validity=validity,
            gambles=gambles,
            bounds=bounds,
            given=mask_array([frame.full] * len(bounds), len(frame)) if given is None else given,
            flipped=np.zeros(len(bounds), dtype=bool) if flipped is None else flipped,
        )
        return made

    @classmethod
    def of_events(
        cls, frame: Frame, masks: np.ndarray, bounds: ScaledArray, validity: sympy.Basic
    ) -> Self:
        """From packed lower probabilities."""
        check_cells(len(masks), len(frame))
        gambles = ScaledArray(membership(masks, len(frame)).astype(np.int64))
        return cls.unchecked(frame, gambles, bounds, validity)

    @classmethod
    def of_set_function(cls, function: SetFunction) -> Self:
        """The value of every event, read as its lower probability."""
        masks = np.arange(len(function))
        return cls.of_events(function.frame, masks, function.table, function.validity)

    @property
    def is_conditional(self) -> bool:
        """Whether some rule is given an event other than the frame."""
        return bool((self.given != self.frame.full).any())

    @cached_property
    def rules(self) -> tuple[Assessment, ...]:
        """The rules, with events as frozensets and gambles as tuples in frame order."""
        rules: list[Assessment] = []
        for rule in map(self.statement, range(len(self.bounds))):
            completes = rules and rule.lower is None and rules[-1].upper is None
            if completes and replace(rules[-1], lower=None, upper=rule.upper) == rule:
                rule = replace(rule, lower=rules.pop().lower)
            rules.append(rule)
        return tuple(rules)

    def statement(self, row: int) -> Assessment:
        """One row, as a rule with one bound."""
        gamble, bound, mask = self.gambles.take(row), self.bounds[row], int(self.given[row])
        values = tuple((-gamble if self.flipped[row] else gamble).values())
        lower, upper = (None, -bound) if self.flipped[row] else (bound, None)
        given = None if mask == self.frame.full else self.frame.event(mask)
        if set(values) <= {0, 1}:
            event = self.frame.event(mask_of(gamble.nonzero()))
            return Assessment(event, None, lower, upper, given)
        return Assessment(None, values, lower, upper, given)

    def take(self, rows: Any) -> Self:
        """The rows that a numpy index picks."""
        return self.unchecked(
            self.frame,
            self.gambles.take(rows),
            self.bounds.take(rows),
            self.validity,
            given=self.given[rows],
            flipped=self.flipped[rows],
        )

    def reorder(self, frame: FrameLike) -> Self:
        """The same rules on a frame with the same labels, or variables, in another order."""
        frame = as_frame(frame)
        places = frame.sources(self.frame)
        return self.unchecked(
            frame,
            self.gambles.take(np.s_[:, places]),
            self.bounds,
            self.validity,
            given=from_membership(membership(self.given, len(frame))[:, places]),
            flipped=self.flipped,
        )

    def with_bounds(self, bounds: ScaledArray, validity: sympy.Basic) -> Self:
        """The same rows with other packed bounds."""
        return self.unchecked(
            self.frame, self.gambles, bounds, validity, given=self.given, flipped=self.flipped
        )

    def _symbols(self) -> frozenset[sympy.Symbol]:
        return self.gambles.free_symbols | self.bounds.free_symbols

    def _substituted(
        self, values: Mapping[sympy.Symbol, sympy.Expr], validity: sympy.Basic
    ) -> Self:
        made = self.with_bounds(self.bounds.subs(values), validity)
        vars(made)["gambles"] = self.gambles.subs(values)
        return made

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[Assessment]:
        return iter(self.rules)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Assessments):
            return NotImplemented
        try:
            theirs = other.reorder(self.frame)
        except FrameMismatchError:
            return False
        return self._statements() == theirs._statements()

    def __hash__(self) -> int:
        return hash(len(self.frame))

    def __repr__(self) -> str:
        first = self.take(np.s_[:SHOWN_RULES])
        more = len(self.bounds) - len(first.bounds)
        shown = [*map(repr, first.rules), *[f"… {more:,} more bounds"] * (more > 0)]
        return f"Assessments({', '.join(shown)})"

    def _statements(self) -> set[Assessment]:
        return set(map(self.statement, range(len(self.bounds))))

    def _rules_on(self, frame: Frame) -> tuple[Assessment, ...]:
        """Rules on events alone can also move to a plain frame with other labels."""
        on_events = all(rule.gamble is None for rule in self.rules)
        if on_events and not (frame.variables and self.frame.variables):
            return self.rules
        return self.reorder(frame).rules


def check_cells(rows: int, labels: int) -> None:
    """Refuse a table of assessments that is too large to hold."""
    remedy = "Intervals, mass functions and vertices give bounds without such a table."
    ASSESSMENT_CELLS.check(rows * labels, "This table of assessments", remedy)


def single(frame: Frame, place: int) -> frozenset[Label]:
    """`frame.event(1 << place)`, without making a long mask for each label of a large frame."""
    event = frozenset([frame[place]])
    return frame.event(1 << place) if event in frame else event


def describe(event: Any) -> str:
    """An event as text, where no frame gives its labels an order."""
    if not isinstance(event, list | set | frozenset):
        return brief_name(event)
    return event_text(sorted(map(brief_name, event)))


def read_list(items: Iterable[Any], what: str) -> list[Any]:
    """`list`, but it refuses an iterable that does not end."""
    return list(as_sequence(iter(items), what))


def _snapshot(value: Any) -> Any:
    """A copy, so that a rule does not change with the list that it was made from."""
    if value is None or isinstance(value, Mapping):
        return value and dict(value)
    if isinstance(value, Iterator | KeysView | ValuesView):
        return read_list(value, "The values")
    return value if isinstance(value, Hashable) else copy.copy(value)


def _read_bounds(lower: Number | None, upper: Number | None) -> tuple[Any, Any]:
    if lower is None and upper is None:
        raise InputError("An assessment needs a bound. Give lower=, upper= or both.")
    return None if lower is None else number(lower), None if upper is None else number(upper)


def _read_rules(rules: Any) -> list[Assessment]:
    if isinstance(rules, Assessment):
        return [rules]
    listed = read_list(rules, "The rules") if isinstance(rules, Iterable) else [rules]
    for rule in listed:
        if not isinstance(rule, Assessment):
            raise InputTypeError(
                f"Make rules with credal.probability or credal.expectation, not {brief(rule)}."
            )
    return listed


def _values(frame: Frame, rule: Assessment) -> list[Any]:
    if rule.gamble is None:
        return frame.indicator(frame.mask(rule.event)).numerators.tolist()
    if type(rule.gamble) is tuple and len(rule.gamble) == len(frame):
        return list(rule.gamble)
    values = frame.in_order(rule.gamble)
    # A short float means the decimal that it prints as, so it must not be widened.
    plain = isinstance(values, np.ndarray) and (values.dtype.kind != "f" or values.itemsize == 8)
    return np.asarray(values).tolist() if plain else list(values)
