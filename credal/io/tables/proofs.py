"""Tables of proved bounds, classifications and counterexamples."""

from __future__ import annotations

from dataclasses import replace

from belief.io.tables.cells import Cell, LabelCell, Phrase, Table
from belief.io.tables.models import notes_of
from belief.io.tables.subjects import Request, describe
from belief.io.tables.verdicts import sentence
from credal.coherence import Bound
from credal.io.tables.sets import RULE_HEADER, rule_row
from credal.research.conjectures import Search
from credal.research.hierarchy import Classification


@describe.register
def _bound(bound: Bound, request: Request) -> Table:
    request.view("stakes")
    frame = bound.assessments.frame
    quantity = rule_row(bound.statement, request, frame)[0]
    title = Phrase(quantity, " ≤ " if bound.statement.lower is None else " ≥ ", bound.value)
    rows = ([*rule_row(s.assessment, request, frame), s.amount] for s in bound.stakes)
    support = {label: chance for label, chance in bound.distribution.items() if chance}
    chances = (Phrase(LabelCell(label), ": ", chance) for label, chance in support.items())
    notes: list[Cell] = ["It follows from the range of the values alone."] * (not bound.stakes)
    notes.append(Phrase("It is attained at ", request.listed(chances, len(support)), "."))
    return request.table(title, [*RULE_HEADER, "stake"], rows, len(bound.stakes), notes)


@notes_of.register
def _classes(place: Classification) -> list[Cell]:
    return [f"Classes: {', '.join(place.classes) or 'none'}."]


@describe.register
def _search(search: Search, request: Request) -> Table:
    if search.arguments is None:
        request.view("values")
        header = ["class", "cases tried", "counterexample"]
        row: list[Cell] = [search.among, search.tested, "none found"]
        return request.table("Search", header, [row], 1, ["That is not a proof."])
    names = ["value"] if len(search.arguments) == 1 else range(1, len(search.arguments) + 1)
    capacities = dict(zip(names, search.arguments, strict=True))
    made = describe(capacities, replace(request, show=request.show or "values"))
    notes = [] if search.verdict is None else [sentence(search.verdict.witness)]
    title = f"Counterexample of the class {search.among}"
    return replace(made, title=title, notes=[note for note in notes if note is not None])
