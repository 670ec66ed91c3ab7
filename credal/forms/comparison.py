"""Inclusion and equality of credal sets, however they are held."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import sympy

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray, concatenate
from belief.errors import InputError, LimitError, UndecidedError
from belief.masks import membership
from belief.progress import progress
from belief.set_function import SetFunction
from credal.forms.core import Core
from credal.forms.form import Form
from credal.forms.hull import Hull
from credal.forms.intervals import Intervals
from credal.vertices import Vertices

TABLE_LABELS = 20
FIRST_VERTICES = 8


def is_subset(inner: Form, outer: Form) -> bool:
    """Whether `inner` lies in `outer`. Their labels may come in different orders."""
    places = inner.frame.sources(outer.frame)
    if _are_alike(inner, outer):
        return True
    rational = inner.is_rational and outer.is_rational
    by_events = inner.two_monotone and outer.two_monotone and inner.size <= TABLE_LABELS
    by_rows = outer.has_constraints or (isinstance(outer, Core) and not isinstance(inner, Hull))
    if rational and not (by_events or by_rows):
        return _holds_points(inner, outer)
    gaps = _gaps(inner, outer, places, by_events)
    if rational:
        return all(gap.numerators.min(initial=0) >= 0 for gap in gaps)
    values = [value for gap in gaps for value in gap.values()]
    holds = signs.decide_all(values, ">=", inner.validity & outer.validity).holds
    if holds is None:
        raise UndecidedError("The inclusion depends on the parameters. Put in values with subs.")
    return holds


def is_equal(first: Form, second: Form) -> bool:
    """Whether two sets are proved equal, wherever both are valid."""
    models = [form.model for form in (first, second) if isinstance(form, Core)]
    if len(models) == 2 and type(models[0]) is type(models[1]):
        return models[0] == models[1]
    try:
        return is_subset(first, second) and is_subset(second, first)
    except LimitError:
        raise
    except InputError:  # other labels, no valid value in common, or no proof
        return False


def _gaps(inner: Form, outer: Form, places: list[int], by_events: bool) -> Iterator[ScaledArray]:
    """By how much `inner` meets each constraint of `outer`."""
    if isinstance(outer, Intervals):
        lower, upper = inner.ranges()
        yield concatenate([lower - outer.lower.take(places), outer.upper.take(places) - upper])
    elif by_events:
        theirs = SetFunction.unchecked(outer.frame, outer.lower_table()).reorder(inner.frame)
        yield inner.lower_table() - theirs.table
    else:
        stated = outer.assessments
        on = membership(stated.given, outer.size).astype("int64")
        for row in progress(range(len(on)), "Comparing credal sets"):
            gamble, price = stated.gambles.take(row), stated.bounds[row]
            if not on[row].all():
                gamble, price = (gamble - price) * ScaledArray(on[row]), sympy.S.Zero
            yield ScaledArray.of([inner.lower_expectation(gamble.take(places)) - price])


def _holds_points(inner: Form, outer: Form) -> bool:
    places = outer.frame.sources(inner.frame)
    if isinstance(inner, Core | Intervals):  # a few vertices may spare listing them all
        first = itertools.islice(inner.iterate_vertices(), FIRST_VERTICES)
        if not all(outer.contains(ScaledArray.of(point).take(places)) for point in first):
            return False
    points = Vertices(inner.rows.numerators[:, places]).distinct()
    known = set()
    if isinstance(outer, Hull):
        known = set(map(tuple, outer.rows.distinct().numerators.tolist()))
    rows = [row for row in points.numerators.tolist() if tuple(row) not in known]
    return all(
        outer.contains(ScaledArray.over(row, sum(row)))
        for row in progress(rows, "Comparing credal sets")
    )


def _are_alike(first: Form, second: Form) -> bool:
    """Whether two sets are built in one way from the same numbers."""
    if first.frame != second.frame or first.layout() != second.layout():
        return False
    pairs = zip(first.numbers, second.numbers, strict=True)
    return all(a.numerators.shape == b.numerators.shape and a.equals(b) for a, b in pairs)
