"""`credalkit combine`."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from functools import partial
from typing import Any

import belief
from belief.errors import FrameMismatchError, InputError, LimitError, brief
from belief.io.tables.cells import LabelCell, Phrase, Table
from belief.io.tables.subjects import Request, as_table
from belief.mass import MassFunction
from predictive.io.command import inputs
from predictive.io.command.running import Answer

WEIGHTED_RULES = ("murphy", "weighted-mixture")
PLOTTED_SOURCES = 4
# The conflict costs a conjunctive combination, which these rules do not otherwise need.
RULES_WITHOUT_CONFLICT = ("disjunctive", "bold", "weighted-mixture")


def run(options: Namespace) -> Answer:
    sources = _read_sources(options)
    combined = _combined(list(sources.values()), options)
    if options.output:
        inputs.write({options.rule: combined}, options.output, options.files)
    conflict = _conflict(sources, options.rule)
    is_normal = combined[()] == 0
    drawn = sources if len(sources) <= PLOTTED_SOURCES else {}
    return Answer(
        partial(
            _tables, combined, is_normal, conflict, f"{options.rule}, {len(sources):,} sources"
        ),
        lambda: {
            "rule": options.rule,
            "sources": list(sources),
            "labels": list(combined.frame),
            "conflict": conflict,
            "valid": combined.validity,
            "masses": [{"set": event, "mass": mass} for event, mass in combined.items()],
            **_summary(combined, is_normal),
        },
        partial(belief.plot_intervals, {**drawn, f"combined ({options.rule})": combined}),
    )


def _read_sources(options: Namespace) -> dict[Any, MassFunction]:
    sources: dict[Any, MassFunction] = {}
    if options.files.count("-") > 1:
        raise InputError("Only one of the files can come from standard input.")
    held = [inputs.read_models(path, options, usual="masses") for path in options.files]
    for path, named in zip(options.files, inputs.with_values(held, options), strict=True):
        for name, model in named.items():
            name = name if len(options.files) == 1 or name == path else f"{path}: {name}"
            if name in sources:
                name = f"{name} ({len(sources) + 1})"
            sources[name] = inputs.as_mass(model)
    first, *others = sources.values()
    if not others:
        raise InputError(f"There is one source, {brief(*sources)}. Give two or more.")
    if any(set(other.frame) != set(first.frame) for other in others):
        labels = dict.fromkeys(str(label) for mass in sources.values() for label in mass.frame)
        raise FrameMismatchError(
            f"The files do not name the same labels: together they have {brief(list(labels))}. "
            "State the frame with --frame, as a mass on all of a file's labels may mean any label."
        )
    if options.discount_rate:
        rates = inputs.read_numbers(options.discount_rate, len(sources), "--discount-rate")
        pairs = zip(sources.items(), rates, strict=True)
        return {name: belief.discount(mass, rate=rate) for (name, mass), rate in pairs}
    return sources


def _combined(sources: list[MassFunction], options: Namespace) -> MassFunction:
    rule = getattr(belief, options.rule.replace("-", "_"))
    if options.weights is None:
        return rule(*sources)
    if options.rule not in WEIGHTED_RULES:
        raise InputError(f"--weights is for {' and '.join(WEIGHTED_RULES)}; try --discount-rate.")
    weights = inputs.read_numbers(options.weights, len(sources), "--weights")
    return rule(*sources, weights=weights, normalize=True)


def _conflict(sources: dict[Any, MassFunction], rule: str) -> Any:
    try:
        return None if rule in RULES_WITHOUT_CONFLICT else belief.conflict(*sources.values())
    except LimitError:
        return None


def _summary(mass: MassFunction, is_normal: bool) -> dict[str, list[Any]]:
    columns = {
        "belief": [mass.belief([label]) for label in mass.frame],
        "plausibility": [mass.plausibility([label]) for label in mass.frame],
    }
    return columns | ({"pignistic": list(belief.pignistic(mass).values())} if is_normal else {})


def _tables(mass: MassFunction, is_normal: bool, conflict: Any, title: str) -> list[Table]:
    masses = as_table(mass, Request(show="masses"))
    notes = [Phrase("Conflict between the sources: ", conflict, ".")] * (conflict is not None)
    columns = _summary(mass, is_normal)
    rows = [list(row) for row in zip(map(LabelCell, mass.frame), *columns.values(), strict=True)]
    return [
        replace(masses, title=f"Combined masses ({title})", notes=[*notes, *masses.notes]),
        Table("By label", ["label", *columns], rows),
    ]
