"""Tables of decisions and entropies."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any

from belief.io.tables.cells import Cell, LabelCell, Phrase, Table
from belief.io.tables.comparisons import compare, insist_on
from belief.io.tables.models import notes_of
from belief.io.tables.subjects import Request, describe
from credal.decision.outcome import Decision, Rejection
from credal.entropy.extremes import Entropy


@describe.register
def _decision(decision: Decision, request: Request) -> Table:
    problem = decision.problem
    view = request.view("acts", "rewards", *["support"] * (decision.support is not None))
    notes = notes_of(problem.model)
    if view == "acts":
        return _outcomes(decision, notes, request)
    header: list[Cell] = ["act", *map(LabelCell, problem.model.frame)]
    listed: Mapping[Hashable, Any] = problem.acts if view == "rewards" else decision.support or {}
    rows = ([LabelCell(name), *values.values()] for name, values in listed.items())
    title = "Rewards" if view == "rewards" else "Distributions under which each act is best"
    return request.table(title, header, rows, len(listed), notes)


def _outcomes(decision: Decision, notes: list[Cell], request: Request) -> Table:
    problem = decision.problem
    # A display shows only the expectations that the rule itself had to compute.
    sides = [side for side in ("lower", "upper") if not request.glance or side in vars(problem)]
    columns = {side: getattr(problem, side) for side in sides}
    if decision.scores is not None and not any(decision.scores is c for c in columns.values()):
        columns["score"] = decision.scores
    header: list[Cell] = ["act", *columns, "optimal"]
    header += ["beaten by", "margin"] * bool(decision.rejected)

    def row(name: Hashable) -> list[Cell]:
        lost = decision.rejected.get(name)
        outcome = ["yes", None, None] if lost is None else ["no", _winners(lost), lost.margin]
        return [LabelCell(name), *(c[name] for c in columns.values()), *outcome][: len(header)]

    return request.table(decision.rule, header, map(row, problem.acts), len(problem.acts), notes)


def _winners(rejection: Rejection) -> Cell:
    if len(rejection.winners) == 1:
        return LabelCell(next(iter(rejection.winners)))
    parts = (Phrase(share, " of ", LabelCell(name)) for name, share in rejection.winners.items())
    return Phrase.join(" + ", parts)


@compare.register
def _decisions(first: Decision, named: Mapping[Any, Decision], request: Request) -> Table:
    insist_on(Decision, named)
    request.view("acts")
    acts = dict.fromkeys(act for decision in named.values() for act in decision.problem.acts)
    rows = (
        [
            LabelCell(act),
            *(act not in d.rejected if act in d.problem.acts else None for d in named.values()),
        ]
        for act in acts
    )
    return request.table("Optimal acts", ["act", *map(LabelCell, named)], rows, len(acts))


@describe.register
def _entropy(entropy: Entropy, request: Request) -> Table:
    request.view("labels")
    title = Phrase("Entropy ", entropy.value, " in base ", entropy.base, ", reached at")
    notes = [Phrase("The extreme is within ", entropy.error, " of it.")] * (entropy.error != 0)
    rows = ([LabelCell(label), chance] for label, chance in entropy.distribution.items())
    return request.table(title, ["label", "probability"], rows, len(entropy.distribution), notes)


@compare.register
def _entropies(first: Entropy, named: Mapping[Any, Entropy], request: Request) -> Table:
    insist_on(Entropy, named)
    request.view("labels")
    rows = ([LabelCell(name), e.value, e.base, e.error] for name, e in named.items())
    return request.table("Entropies", ["name", "entropy", "base", "error"], rows, len(named))
