"""The order of monotonicity, and every property at once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import sympy

from belief.arithmetic import signs
from belief.capacities import checks
from belief.capacity import as_table_or_mass
from belief.display import Displayed, short
from belief.mass import MassFunction
from belief.model import Model
from belief.set_function import SetFunction
from belief.verdict import Verdict


def monotonicity_order(subject: SetFunction | Model, *, assume: Any = None) -> sympy.Expr:
    """The largest k for which `check_k_monotone` holds: `oo` if for all, and 0 if for none.

    It costs the checks up to the first that fails. With symbols, the result is a `Piecewise` over
    the valid values of the parameters.

    >>> from sympy import Symbol
    >>> from belief import Capacity, monotonicity_order
    >>> family = Capacity(["a", "b", "c"], lambda event: [0, 0, Symbol("e"), 1][len(event)])
    >>> monotonicity_order(family)
    Piecewise((oo, e <= 1/3), (2, e <= 1/2), (1, True))
    """
    given = as_table_or_mass(subject)
    highest = max(len(given.frame), 2)  # K-monotone is k-monotone for every k
    total = checks.check_k_monotone(given, highest, assume=assume)
    if total.holds:
        return sympy.oo
    levels = []
    for k in range(2, highest):
        verdict = checks.check_k_monotone(given, k, assume=assume)
        if verdict.holds is False or verdict.condition == total.condition:
            break
        levels.append((k, verdict.condition))
    if not levels or levels[0][1] is not sympy.true:
        levels.insert(0, (1, checks.check_monotone(given, assume=assume).condition))
    return sympy.Piecewise((sympy.oo, total.condition), *levels[::-1], (0, True))


@dataclass(frozen=True, repr=False)
class Properties(Displayed, Mapping[str, Verdict]):
    """Verdicts by the name of their property, and the `order` of monotonicity."""

    verdicts: tuple[tuple[str, Verdict], ...]
    order: sympy.Expr

    def __getitem__(self, name: str) -> Verdict:
        return dict(self.verdicts)[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self.verdicts)

    def __len__(self) -> int:
        return len(self.verdicts)

    def __repr__(self) -> str:
        rows = {name: _answer(verdict) for name, verdict in self.verdicts}
        rows["monotonicity order"] = short(self.order)
        return "\n".join(f"{name:{max(map(len, rows))}}  {text}" for name, text in rows.items())


def properties(subject: SetFunction | Model, *, assume: Any = None) -> Properties:
    """Every check, with k = 2 where there is a k, and the order of monotonicity.

    The result maps each name to its `Verdict`, and prints as a table. Symbols are accepted.

    >>> from belief import Capacity, properties
    >>> report = properties(Capacity(["a", "b", "c"], lambda event: [0, 0, 0.5, 1][len(event)]))
    >>> [name for name, verdict in report.items() if verdict], report.order
    (['monotone', 'superadditive', '2-monotone', 'symmetric'], 2)
    """
    given: SetFunction | MassFunction = as_table_or_mass(subject)
    assume = signs.read_condition(assume)
    verdicts = [
        checks.check_monotone(given, assume=assume),
        checks.check_superadditive(given, assume=assume),
        checks.check_2_monotone(given, assume=assume),
        checks.check_belief_function(given, assume=assume),
        checks.check_necessity(given, assume=assume),
        checks.check_subadditive(given, assume=assume),
        checks.check_k_alternating(given, 2, assume=assume),
        checks.check_possibility(given, assume=assume),
        checks.check_additive(given, assume=assume),
        checks.check_k_additive(given, 2, assume=assume),
        checks.check_symmetric(given, assume=assume),
    ]
    named = tuple((verdict.name, verdict) for verdict in verdicts)
    return Properties(named, monotonicity_order(given, assume=assume))


def _answer(verdict: Verdict) -> str:
    if verdict.holds is not None:
        return "yes" if verdict.holds else "no"
    where = (
        f"on {short(verdict.region)}" if verdict.is_solved else f"when {short(verdict.condition)}"
    )
    return f"undecided: {where}" if verdict.undecided else where
