"""`credalkit decide`."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from functools import partial
from typing import Any

import belief
import credal
from belief.errors import InputError
from belief.frame import Frame
from belief.io.files.text import Text, read_text
from belief.io.tables.cells import Table
from belief.io.tables.subjects import Request, as_table
from belief.model import Model
from credal.decision import Decision
from predictive.io.command import inputs
from predictive.io.command.parser import DECISION_RULES
from predictive.io.command.running import Answer


def run(options: Namespace) -> Answer:
    asked = options.rule or ["maximal"]
    rules = inputs.chosen(asked, DECISION_RULES, "rule")
    if options.optimism is None:
        if "hurwicz" in asked:
            raise InputError("Hurwicz's rule needs --optimism, a number from 0 to 1.")
        rules = [rule for rule in rules if rule != "hurwicz"]
    elif "hurwicz" not in rules:
        raise InputError("--optimism is for Hurwicz's rule. Add --rule hurwicz.")
    model, acts = _read_problem(options)
    decisions = {}
    for rule in rules:
        settings = {"optimism": options.optimism} if rule == "hurwicz" else {}
        decisions[rule] = getattr(credal, rule.replace("-", "_"))(model, acts, **settings)
    notes = ["No --model was given, so every distribution is possible."] * (not options.model)
    return Answer(
        partial(_tables, decisions, notes),
        lambda: {"acts": list(acts), "rules": {rule: _data(d) for rule, d in decisions.items()}},
        partial(credal.plot_dominance, decisions[rules[0]]),
    )


def _read_problem(options: Namespace) -> tuple[Model, Any]:
    if options.model == options.acts == "-":
        raise InputError("Only one of the two files can come from standard input.")
    table, frame = read_text(inputs.source(options.acts)), inputs.read_frame(options.frame)
    if options.model:
        text = read_text(inputs.source(options.model))
        if frame is None and not inputs.states_its_frame(text):
            frame = _outcomes(table)
        stated = inputs.read_model(text, options, frame=frame)
        acts = credal.read_acts(table, frame=stated.frame, symbols=stated.parameters)
    else:
        for option in "kind", "source", "order", "default", "normalize":
            if getattr(options, option):
                raise InputError(f"--{option} is about the model's file. Name it with --model.")
        acts = credal.read_acts(table, frame=frame)
        assume = belief.parse_condition(options.assume) if options.assume else None
        stated = credal.CredalSet(list(next(iter(acts.values()))), assume=assume)
    stated, acts = inputs.with_values([stated, acts], options)
    return inputs.natural_extension(stated), acts


def _outcomes(table: Text) -> Frame:
    """The acts name every outcome, and a model's file only those that it has something on."""
    labels = list(next(iter(credal.read_acts(table).values())))
    is_numbered = set(labels) == set(map(str, range(len(labels))))
    # Coordinates without names are taken in order, and these labels say which order that is.
    return Frame(sorted(labels, key=int) if is_numbered else labels)  # type: ignore[arg-type]


def _tables(decisions: dict[str, Decision], notes: list[str]) -> list[Table]:
    subjects: list[Any] = [decisions] * (len(decisions) > 1) + list(decisions.values())
    first, *others = (as_table(subject, Request()) for subject in subjects)
    return [replace(first, notes=[*first.notes, *notes]), *others]


def _data(decision: Decision) -> dict[str, Any]:
    shown = ("optimal", "rejected", "scores", "support")
    return {field: getattr(decision, field) for field in shown}
