"""Tables of predictions, counts and imprecise Dirichlet models."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import sympy

from belief.io.tables.cells import Cell, LabelCell, Phrase, Table
from belief.io.tables.comparisons import as_compared, compare, insist_on, key_cell
from belief.io.tables.events import chosen_events
from belief.io.tables.models import (
    BOUND_VIEWS,
    has_quick_bounds,
    model_table,
    notes_of,
    table_of,
    title_of,
)
from belief.io.tables.subjects import SHOWN_LABELS, Request, as_table, describe, load_tables_of
from credal.credal_set import core
from predictive.counts import Counts
from predictive.dirichlet.joint import MaximumLikelihood
from predictive.dirichlet.model import ImpreciseDirichlet
from predictive.methods.dempster_model.closed_form import SimplexBelief
from predictive.prediction import Bounds, Prediction

QUICK_LABELS = 2000  # each bound adds up the counts
CREDIBLE_LEVEL = sympy.Rational(95, 100)


def _with_settings(name: str, settings: Mapping[str, Any]) -> Cell:
    if not settings:
        return name
    listed = (_named_setting(key, value) for key, value in settings.items())
    return Phrase(name, " (", Phrase.join(", ", listed), ")")


def _named_setting(key: str, value: Any) -> Cell:
    if isinstance(value, sympy.Symbol) and value.name == key:
        return value
    return Phrase(sympy.Symbol(key), " = ", _setting(value))


def _setting(value: Any) -> Cell:
    if not isinstance(value, tuple):
        return value if isinstance(value, sympy.Basic) else LabelCell(value)
    shown = [*map(_setting, value[:SHOWN_LABELS]), *["…"] * (len(value) > SHOWN_LABELS)]
    return Phrase("(", Phrase.join(", ", shown), ")")


@title_of.register
def _method(prediction: Prediction) -> Cell:
    return _with_settings(prediction.method, prediction.settings)


@notes_of.register
def _promises(prediction: Prediction) -> list[Cell]:
    return [prediction.guarantee, *prediction.approximations, *notes_of(prediction.model)]


@has_quick_bounds.register
def _closed_form(model: SimplexBelief) -> bool:
    return len(model.frame) <= QUICK_LABELS


@describe.register
def _prediction(prediction: Prediction, request: Request) -> Table:
    model = prediction.underlying
    load_tables_of(model)
    if request.glance and has_quick_bounds(model):
        view = "labels"
    elif request.glance:
        view = "held"
    else:
        view = request.view(*BOUND_VIEWS, "masses", "vertices", "constraints", "facets")
    if view not in (*BOUND_VIEWS, "masses"):
        held = as_table(model if request.glance else core(model), request)
        own = [note for note in held.notes if note not in notes_of(model)]
        return replace(held, title=title_of(prediction), notes=own + notes_of(prediction))
    made = model_table(prediction, request, view)
    return _with_errors(made, prediction) if view in ("labels", "contour") else made


def _with_errors(made: Table, prediction: Prediction) -> Table:
    """The table of the labels, with what is known of the error in the upper probabilities."""
    header, rows = list(made.header), [list(row) for row in made.rows]
    if prediction.enclosure is not None:
        header += ["contour at least", "contour at most"]
        for row, label in zip(rows, prediction.frame, strict=False):
            row += prediction.enclosure[label]
    if prediction.standard_error is not None:
        header.append("standard error")
        for row, label in zip(rows, prediction.frame, strict=False):
            row.append(prediction.standard_error[label])
    return replace(made, header=header, rows=rows)


@describe.register
def _counts(counts: Counts, request: Request) -> Table:
    request.view("labels")
    frame = counts.frame
    complete = ([LabelCell(x), count] for x, count in zip(frame, counts.values, strict=True))
    can_mark = "?" not in frame
    sets = (
        ["?" if can_mark and mask == frame.full else request.event(frame, mask), count]
        for mask, count in counts.incomplete
    )
    notes = ["? stands for missing."] * (can_mark and frame.full in dict(counts.incomplete))
    rows, total = itertools.chain(complete, sets), len(frame) + len(counts.incomplete)
    return request.table("Counts", ["category", "count"], rows, total, notes + notes_of(counts))


@compare.register
def _samples(first: Counts, named: Mapping[Any, Counts], request: Request) -> Table:
    insist_on(Counts, named)
    columns = {name: dict(counts.items()) for name, counts in named.items()}
    made = describe(columns, request)
    return replace(made, title="Counts", header=["category", *made.header[1:]])


@title_of.register
def _prior(posterior: ImpreciseDirichlet) -> Cell:
    s = posterior.s.upper if posterior.s.lower == posterior.s.upper else tuple(posterior.s)
    mean = {} if posterior.t is None else {"t": posterior.t}
    return _with_settings("Imprecise Dirichlet model", {"s": s, **mean})


@as_compared.register
def _next_observation(posterior: ImpreciseDirichlet) -> Prediction:
    return posterior.predict()


@describe.register
def _posterior(posterior: ImpreciseDirichlet, request: Request) -> Table:
    view = request.view("labels", "events", "summary")
    frame = posterior.frame
    if request.glance and len(frame) > QUICK_LABELS:
        return replace(_counts(posterior.counts, request), title=title_of(posterior))
    first, events, total = chosen_events(frame, request, "events" if view == "events" else "labels")
    measures: dict[str, Callable[..., Bounds]] = {"mean": posterior.mean}
    if view == "summary":
        measures["standard deviation"] = posterior.standard_deviation
        measures["95% credible interval"] = partial(
            posterior.credible_interval, level=CREDIBLE_LEVEL
        )

    def row(name: Cell, mask: int) -> list[Cell]:
        event = list(frame.labels_of(mask))
        ends = (end for measure in measures.values() for end in measure(event))
        return [name, posterior.counts.within(mask), *ends]

    header = [first, "count", *["lower", "upper"] * len(measures)]
    made = table_of(posterior, request, header, (row(*pair) for pair in events), total)
    notes = list(made.notes)
    if posterior.counts.incomplete:
        unsure = sympy.Add(*(count for _, count in posterior.counts.incomplete))
        notes.insert(0, Phrase("Missing or set-valued observations: ", unsure, "."))
    groups = [None, None, *(name for name in measures for _ in range(2))]
    return replace(made, notes=notes, groups=groups)


@describe.register
def _bounds(bounds: Bounds, request: Request) -> Table:
    request.view("bounds")
    return request.table(None, ["lower", "upper"], [bounds], 1)


@compare.register
def _ranges(first: Bounds, named: Mapping[Any, Bounds], request: Request) -> Table:
    insist_on(Bounds, named)
    request.view("bounds")
    rows = ([key_cell(name), *bounds] for name, bounds in named.items())
    return request.table(None, ["name", "lower", "upper"], rows, len(named))


@describe.register
def _maximum_likelihood(best: MaximumLikelihood, request: Request) -> Table:
    title = Phrase("Greatest likelihood ", best.value, ", reached at")
    return replace(describe(best.theta, request), title=title, header=["label", "θ"])
