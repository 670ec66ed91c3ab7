"""`credalkit bounds`."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import dataclass
from functools import partial
from typing import Any

import sympy

import belief
import credal
from belief.errors import InputError
from belief.frame import Frame, Label
from belief.io.files import parse_event
from belief.io.tables.cells import Cell, EventCell, Phrase, Table
from belief.io.tables.models import notes_of
from belief.io.tables.subjects import Request
from belief.io.tables.verdicts import sentence
from belief.model import Model
from predictive.io.command import inputs
from predictive.io.command.running import Answer


@dataclass(frozen=True)
class Query:
    """An event or a gamble, and its bounds."""

    event: tuple[Label, ...] | None
    gamble: tuple[sympy.Expr, ...] | None
    lower: sympy.Expr
    upper: sympy.Expr

    @property
    def cell(self) -> Cell:
        if self.gamble is None:
            return EventCell(self.event or ())
        return Phrase("(", Phrase.join(", ", self.gamble), ")")


def run(options: Namespace) -> Answer:
    if options.regular and options.given is None:
        raise InputError("--regular is a way to condition. Name the event with --given.")
    (stated,) = inputs.with_values([inputs.read_model(options.file, options)], options)
    model = prior = inputs.natural_extension(stated)
    frame = prior.frame
    given = None if options.given is None else _read_event(options.given, frame)
    if given is not None:
        rule = credal.condition_regular if options.regular else credal.condition_natural
        model = rule(prior, given)
    queries = _queries(model, options)
    proofs = [
        prove(prior, query.gamble, event=query.event, given=given, regular=options.regular)
        for query in queries * options.proof
        for prove in (credal.prove_lower, credal.prove_upper)
    ]
    kept = ("statement", "distribution", "stakes", "guard")
    events = [query.event for query in queries if query.gamble is None]
    return Answer(
        partial(_tables, model, queries, proofs, given, options.regular),
        lambda: {
            "labels": list(frame),
            "given": given,
            "valid": model.validity,
            "bounds": queries,
            **({"proofs": [{k: getattr(p, k) for k in kept} for p in proofs]} if proofs else {}),
        },
        partial(belief.plot_intervals, model, events if options.event else None),
    )


def _read_event(text: str, frame: Frame) -> tuple[Label, ...]:
    return frame.labels_of(frame.mask(parse_event(text, frame)))


def _queries(model: Model, options: Namespace) -> list[Query]:
    frame = model.frame
    events = [_read_event(text, frame) for text in options.event or ()]
    if not (options.event or options.gamble):
        events = [(label,) for label in frame]
    queries = [
        Query(
            event, None, model.lower_probability(list(event)), model.upper_probability(list(event))
        )
        for event in events
    ]
    for text in options.gamble or ():
        gamble = tuple(inputs.read_values(text, frame, model.parameters).values())
        bounds = model.lower_expectation(gamble), model.upper_expectation(gamble)
        queries.append(Query(None, gamble, *bounds))
    return queries


def _tables(
    model: Model, queries: list[Query], proofs: list[Any], given: Any, regular: bool
) -> list[Table]:
    title: Cell = "Natural extension"
    if given is not None:
        title = Phrase("Regular" if regular else "Natural", " extension, given ", EventCell(given))
    frame, notes = model.frame, list(notes_of(model))
    has_gambles = any(query.gamble is not None for query in queries)
    # A file that never names an outcome leaves it out, which the reader should notice.
    notes.append(Phrase("The outcomes are ", Request(glance=True).event(frame, frame.full), "."))
    header = ["event or gamble" if has_gambles else "event", "lower", "upper"]
    bounds = Table(title, header, [[q.cell, q.lower, q.upper] for q in queries], notes)
    return [bounds, *[Table(None, ["proof"], [[sentence(p)] for p in proofs])] * bool(proofs)]
