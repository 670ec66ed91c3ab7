"""Tables of assessments, credal sets and their vertices."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from belief.frame import Frame
from belief.io.tables.cells import Cell, LabelCell, Phrase, Table
from belief.io.tables.comparisons import compare, insist_on, key_cell
from belief.io.tables.models import (
    BOUND_VIEWS,
    has_quick_bounds,
    model_table,
    notes_of,
    table_of,
    title_of,
)
from belief.io.tables.subjects import NoTableError, Request, describe
from credal.assessments import Assessment, Assessments
from credal.credal_set import CredalSet
from credal.forms.constraints import Constraints
from credal.forms.core import Core
from credal.forms.hull import Hull
from credal.forms.intervals import Intervals
from credal.vertices import Vertices

QUICK_LABELS = 10_000
RULE_HEADER = ("quantity", "lower", "upper")


@has_quick_bounds.register
def _rational_intervals(credal_set: CredalSet) -> bool:
    form = credal_set.form
    return isinstance(form, Intervals) and form.is_rational and form.size <= QUICK_LABELS


@describe.register
def _credal_set(credal_set: CredalSet, request: Request) -> Table:
    if request.glance and not has_quick_bounds(credal_set):
        return _as_held(credal_set, request)
    view = request.view(*BOUND_VIEWS, "masses", "vertices", "constraints", "facets")
    if view == "vertices":
        vertices = credal_set.vertices()
        return _points(credal_set, "vertex", vertices, len(vertices), request)
    if view == "constraints":
        made = _assessments(credal_set.assessments, replace(request, show=None))
        return replace(made, title=title_of(credal_set))
    if view == "facets":
        facets = credal_set.facets()
        rows = (rule_row(rule, request, credal_set.frame) for rule in facets)
        return table_of(credal_set, request, RULE_HEADER, rows, len(facets))
    return model_table(credal_set, request, view)


def _as_held(credal_set: CredalSet, request: Request) -> Table:
    """What defines a set, which takes no solving."""
    form, title = credal_set.form, title_of(credal_set)
    if isinstance(form, Constraints):
        frame = credal_set.frame
        title = Phrase(title, " on ", request.event(frame, frame.full))
        return replace(_assessments(credal_set.assessments, request), title=title)
    if isinstance(form, Core):
        return replace(describe(form.model, request), title=Phrase(title, ": the core of"))
    if isinstance(form, Hull):
        points = (form.points.take(row).values() for row in range(len(form.points)))
        made = _points(credal_set, "point", points, len(form.points), request)
        return replace(made, title=Phrase(title, ": the mixtures of"))
    if isinstance(form, Intervals):
        rows = ([LabelCell(x), form.lower[i], form.upper[i]] for i, x in enumerate(form.frame))
        made = table_of(credal_set, request, ["label", "lower", "upper"], rows, form.size)
        return replace(made, title=Phrase(title, ": the intervals as stated"))
    raise NoTableError("The bounds of this set may be slow.")


def _points(
    credal_set: CredalSet, noun: str, points: Iterable[Sequence[Cell]], total: int, request: Request
) -> Table:
    rows = ([LabelCell(place), *point] for place, point in enumerate(points))
    return table_of(credal_set, request, [noun, *map(LabelCell, credal_set.frame)], rows, total)


@describe.register
def _vertices(vertices: Vertices, request: Request) -> Table:
    request.view("vertices")
    size = vertices.numerators.shape[1]
    shown = vertices[: request.count(len(vertices), size + 1)]
    rows = ([LabelCell(place), *point] for place, point in enumerate(shown))
    notes = ["The columns are the labels, by their positions in the frame."]
    header: list[Cell] = ["vertex", *map(LabelCell, range(size))]
    return request.table("Vertices", header, rows, len(vertices), notes)


@describe.register
def _assessments(assessments: Assessments, request: Request) -> Table:
    request.view("constraints")
    total = len(assessments.bounds)
    # A rule holds up to two bounds, and to count the rules is to build them all.
    rules = assessments.take(np.s_[: 2 * request.count(total, len(RULE_HEADER))]).rules
    rules = rules[: request.max_rows]
    hidden = total - sum((rule.lower is not None) + (rule.upper is not None) for rule in rules)
    notes = [*[f"Bounds not shown: {hidden:,}."] * bool(hidden), *notes_of(assessments)]
    notes += ["No bound is stated, so every distribution fits."] * (not total)
    if any(rule.gamble is not None for rule in rules):
        labels = request.listed(map(LabelCell, assessments.frame), len(assessments.frame))
        notes.append(Phrase("A gamble lists its values at ", labels, "."))
    rows = [rule_row(rule, request, assessments.frame) for rule in rules]
    return Table("Assessments", RULE_HEADER, rows, notes)


@describe.register
def _assessment(rule: Assessment, request: Request) -> Table:
    return _rules(rule, {0: rule}, request)


@compare.register
def _rules(first: Assessment, named: Mapping, request: Request) -> Table:
    insist_on(Assessment, named)
    request.view("constraints")
    if list(named) == list(range(len(named))):
        return request.table(
            None, RULE_HEADER, (rule_row(r, request) for r in named.values()), len(named)
        )
    rows = ([LabelCell(name), *rule_row(rule, request)] for name, rule in named.items())
    return request.table(None, ["name", *RULE_HEADER], rows, len(named))


def rule_row(rule: Assessment, request: Request, frame: Frame | None = None) -> list[Cell]:
    def event(labels: Any) -> Cell:
        return key_cell(labels) if frame is None else request.event(frame, frame.mask(set(labels)))

    if rule.gamble is None:
        subject = Phrase("P(", event(rule.event))
    elif hasattr(rule.gamble, "items"):
        pairs = (Phrase(LabelCell(label), ": ", value) for label, value in rule.gamble.items())
        subject = Phrase("E(", request.listed(pairs, len(rule.gamble)))
    else:
        subject = Phrase("E(", request.listed(rule.gamble, len(rule.gamble)))
    given = Phrase() if rule.given is None else Phrase(" | ", event(rule.given))
    return [Phrase(subject, given, ")"), rule.lower, rule.upper]
