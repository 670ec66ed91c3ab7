"""Comparing every two acts of a rational problem, without a bound for each pair."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from typing import TypeAlias

import numpy as np
import sympy

from belief.progress import progress
from credal.decision.acts import Problem
from credal.forms.hull import CELLS_AT_ONCE, Hull
from credal.vertices import stacked

Losses: TypeAlias = dict[Hashable, tuple[Hashable, sympy.Expr]]
"""For each act that loses, the winner and the margin."""


def dominated(problem: Problem, order: list[Hashable]) -> Losses:
    """Compare each act with the earlier ones that were kept. None may beat an earlier one.

    A comparison that fails leaves a distribution. Under it the acts are ranked, and from then on
    only an act that ranks higher is tried as a rival.
    """
    form, rewards = problem.form, stacked([problem.acts[name] for name in order])
    assert form is not None
    rankings: list[np.ndarray] = []
    kept = np.zeros(len(order), dtype=bool)
    losses: Losses = {}
    for act, name in enumerate(progress(order, "acts")):
        rivals, used = np.flatnonzero(kept), 0
        while len(rivals):
            if used < len(rankings):
                ranks, used = rankings[used], used + 1
                rivals = rivals[ranks[rivals] > ranks[act]]
                continue
            lead = problem.acts[order[rivals[0]]] - problem.acts[name]
            point = form.minimizer(lead)
            if (margin := lead.dot(point)) > 0:
                losses[name] = order[rivals[0]], margin
                break
            means = rewards.bilinear(point, np.matmul, form.size).numerators
            rankings.append(np.unique(means, return_inverse=True)[1].astype(np.int32))
        kept[act] = name not in losses
    return losses


def regrets(problem: Problem, maximal: list[Hashable]) -> dict[Hashable, sympy.Expr]:
    """The most by which some act, and so a `maximal` one, is expected to beat each act."""
    form, rewards = problem.form, problem.rewards
    assert form is not None
    if isinstance(form, Hull):
        means = form.means(rewards)
        shortfalls = means.rearranged(partial(np.max, axis=0)) - means
        values = shortfalls.rearranged(partial(np.max, axis=1)).values()
        return dict(zip(problem.acts, values, strict=True))
    ideals, values = stacked([problem.acts[name] for name in maximal]), []
    step = CELLS_AT_ONCE // ideals.numerators.size + 1
    for start in progress(range(0, len(rewards), step), "Regrets"):
        leads = rewards.take(np.s_[start : start + step, None]) - ideals
        least = form.lower_expectations(leads.rearranged(lambda a: a.reshape(-1, form.size)))
        values += (-least).rearranged(lambda a: a.reshape(-1, len(ideals)).max(axis=1)).values()
    return dict(zip(problem.acts, values, strict=True))
