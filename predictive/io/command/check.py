"""`credalkit check`."""

from __future__ import annotations

import re
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import Any

import sympy

import belief
import credal
from belief.capacities.report import Properties
from belief.capacity import as_table_or_mass
from belief.errors import InputError, LimitError, UndecidedError, brief
from belief.io.tables.cells import Cell, LabelCell, Phrase, Table
from belief.io.tables.subjects import Request, as_table
from belief.verdict import Verdict
from predictive.io.command import inputs
from predictive.io.command.parser import Status
from predictive.io.command.running import Answer

QUICK_COHERENCE_LABELS = 10
_CONSISTENCY = {
    "avoids-sure-loss": credal.check_avoids_sure_loss,
    "coherent": credal.check_coherent,
}
_CHECKS: dict[str, Callable[..., Verdict]] = {
    "monotone": belief.check_monotone,
    "belief-function": belief.check_belief_function,
    "superadditive": belief.check_superadditive,
    "subadditive": belief.check_subadditive,
    "additive": belief.check_additive,
    "symmetric": belief.check_symmetric,
    "necessity": belief.check_necessity,
    "possibility": belief.check_possibility,
    **_CONSISTENCY,
}
_GRADED: dict[str, Callable[..., Verdict]] = {
    "monotone": belief.check_k_monotone,
    "alternating": belief.check_k_alternating,
    "additive": belief.check_k_additive,
}


class Report:
    """The verdicts on one subject, and why any that users would look for is missing."""

    def __init__(self, subject: Any, options: Namespace) -> None:
        self.subject = subject
        self.verdicts: dict[str, Verdict] = {}
        self.skipped: dict[str, str] = {}
        self.order: sympy.Expr | None = None
        if options.property:
            self.verdicts = {name: self._check(name) for name in options.property}
        else:
            self._check_everything()
        self.verified = {name: v.verify() for name, v in self.verdicts.items() if options.verify}

    def _check(self, name: str) -> Verdict:
        check = _read_property(name)
        subject = (
            self.subject if name in _CONSISTENCY else inputs.as_lower_probability(self.subject)
        )
        return check(subject)

    def _check_everything(self) -> None:
        is_quick = True
        if not isinstance(self.subject, credal.Assessments):
            found = belief.properties(as_table_or_mass(self.subject))
            self.verdicts = {name.replace(" ", "-"): verdict for name, verdict in found.items()}
            self.order = found.order
            is_quick = len(self.subject.frame) <= QUICK_COHERENCE_LABELS
        for name in _CONSISTENCY:
            if not is_quick:
                self.skipped[name] = f"It may be slow. Use --property {name} to check it."
                continue
            try:
                self.verdicts[name] = self._check(name)
            except (LimitError, UndecidedError) as error:
                if not self.verdicts:
                    raise
                self.skipped[name] = str(error)

    def table(self, title: Cell) -> Table:
        named = tuple((v.name, v) for v in self.verdicts.values())
        made = as_table(Properties(named, self.order), Request())
        notes = [f"{name} was not checked. {reason}" for name, reason in self.skipped.items()]
        if self.verified:
            unsound = ", ".join(name for name, sound in self.verified.items() if not sound)
            notes.append(
                f"The recheck FAILED for: {unsound}." if unsound else "All were rechecked."
            )
        rows = [[*row, None][:3] for row in made.rows[: len(named) + (self.order is not None)]]
        return Table(title, ["property", "holds", "witness"], rows, [*made.notes, *notes])

    def data(self) -> dict[str, Any]:
        shown = ("holds", "undecided", "condition", "region", "witness")
        properties = {
            name: {
                **{field: getattr(verdict, field) for field in shown},
                "explanation": repr(verdict),
                **({"verified": self.verified[name]} if self.verified else {}),
            }
            for name, verdict in self.verdicts.items()
        }
        return {
            "labels": list(self.subject.frame),
            "valid": self.subject.validity,
            "properties": properties,
            "monotonicity_order": self.order,
            "skipped": self.skipped,
        }


def run(options: Namespace) -> Answer:
    (subjects,) = inputs.with_values([inputs.read_models(options.file, options)], options)
    reports = {name: Report(subject, options) for name, subject in subjects.items()}
    answers = {v.holds for report in reports.values() for v in report.verdicts.values()}
    status = Status.FAILS if False in answers else Status.OPEN if None in answers else Status.OK
    first = next(iter(reports.values()))
    return Answer(
        lambda: [_table(reports)],
        first.data if len(reports) == 1 else lambda: {n: r.data() for n, r in reports.items()},
        partial(_plot, reports),
        status if options.property else Status.OK,
    )


def _read_property(name: str) -> Callable[..., Verdict]:
    graded = re.fullmatch(rf"(?:at-most-)?(\d{{1,9}})-({'|'.join(_GRADED)})", name)
    if graded:
        return partial(_GRADED[graded[2]], k=int(graded[1]))
    if name.removesuffix("-measure") not in _CHECKS:
        known = ", ".join([*_CHECKS, *(f"2-{kind}" for kind in _GRADED)])
        raise InputError(f"There is no property {brief(name)}. Use: {known}, or another k than 2.")
    return _CHECKS[name.removesuffix("-measure")]


def _table(reports: dict[Any, Report]) -> Table:
    tables = {name: report.table("Properties") for name, report in reports.items()}
    first = next(iter(tables.values()))
    if len(tables) == 1:
        return first
    rows = [[LabelCell(name), *row] for name, made in tables.items() for row in made.rows]
    notes = [Phrase(LabelCell(name), ": ", n) for name, made in tables.items() for n in made.notes]
    return Table(first.title, ["source", *first.header], rows, notes)


def _plot(reports: dict[Any, Report]) -> Any:
    if len(reports) > 1:
        raise InputError("--plot draws one source. Choose it with --source.")
    (report,) = reports.values()
    if report.subject.parameters:
        return belief.plot_region({v.name: v for v in report.verdicts.values()})
    return belief.plot_lattice(inputs.as_lower_probability(report.subject))
