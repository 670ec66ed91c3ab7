"""E-admissibility, over the whole convex set."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial

import numpy as np
import sympy

from belief.arithmetic.scaled import ScaledArray
from belief.display import short
from belief.errors import UndecidedError, brief_name
from belief.progress import progress
from credal.credal_set import Subject
from credal.decision.acts import Acts, read_problem
from credal.decision.outcome import Decision, Rejection
from credal.decision.rules import maximality
from credal.forms.form import Form
from credal.polyhedra import LinearProgram, Optimal, Polyhedron
from credal.vertices import integers, stacked


def e_admissible(model: Subject, acts: Acts) -> Decision:
    """Keep each act that is best under some distribution of the model, given in `support`.

    Every other act is beaten, under all distributions, by one mixture of acts. The model and the
    rewards must be rational. It costs `maximal`, and a few small linear programs for each act that
    is left.

    >>> import credal
    >>> ignorant = credal.CredalSet(["up", "down"], [])
    >>> credal.e_admissible(ignorant, {"long": [1, 0], "short": [0, 1], "cash": [0.4, 0.4]})
    E-admissibility: long, short
      cash: the mixture 1/2 long + 1/2 short is expected to pay at least 1/10 more
    """
    problem = read_problem(model, acts, in_pairs=True)
    if (form := problem.form) is None:
        raise UndecidedError("E-admissibility needs rational numbers. Put in values with subs.")
    first_cut = maximality(problem)
    names = first_cut.optimal
    rewards = stacked([problem.acts[name] for name in names])
    rejected, support = dict(first_cut.rejected), {}
    for place, name in enumerate(progress(names, "acts")):
        weights, margin = _play(form, rewards - rewards.take(place))
        if margin is None:
            support[name] = dict(zip(problem.model.frame, weights.values(), strict=True))
        else:
            rejected[name] = _by_mixture(names, weights, margin)
    in_order = {name: rejected[name] for name in problem.acts if name in rejected}
    return Decision("E-admissibility", in_order, problem, problem.advantage, support=support)


def _play(form: Form, gains: ScaledArray) -> tuple[ScaledArray, sympy.Expr | None]:
    """A distribution under which no row of `gains` pays; or a mixture of rows that always does.

    The mixture comes with the least that it pays. Each round answers the best mixture so far with
    the distribution that is worst for it.
    """
    # Each row is scaled by itself, which changes no sign and keeps unrelated denominators apart.
    cleared, units = zip(*(integers(gains.take(row)) for row in range(len(gains))), strict=True)
    table, scales = np.array(cleared, dtype=object), np.array(units, dtype=object)
    points: list[np.ndarray] = []
    rows: list[list[int]] = []
    lead, mixture = gains.linear(partial(np.sum, axis=0), len(gains)), None
    while True:
        point = form.minimizer(lead.reduced())
        if mixture is not None and (margin := lead.dot(point)) > 0:
            return mixture, margin
        numerators, denominator = integers(point)
        points.append(numerators.astype(object))
        rows.append([*(table @ points[-1]), -denominator])
        if max(rows[-1]) <= 0:
            return point, None
        best = _best_mixture(rows)
        if best.value >= 0:
            weights = best.scaled_multipliers[0][:-1]
            return ScaledArray(weights @ np.stack(points)).normalized(), None
        shares = best.scaled_point[0][:-1]
        mixture = ScaledArray(shares * scales).normalized()
        lead = ScaledArray(shares @ table, mixture.denominator)


def _best_mixture(rows: list[list[int]]) -> Optimal:
    """Minimise -t, where the mixture leads by at least t under each distribution so far."""
    count = len(rows[0]) - 1
    table = np.array([*rows, [1] * count + [0]], dtype=object)
    game = Polyhedron(table, [0] * len(rows) + [1], equal=[len(rows)], free=[count])
    best = LinearProgram(game).minimize([0] * count + [-1])
    assert isinstance(best, Optimal)
    return best


def _by_mixture(names: list[Hashable], mixture: ScaledArray, margin: sympy.Expr) -> Rejection:
    winners = {name: weight for name, weight in zip(names, mixture.values(), strict=True) if weight}
    parts = " + ".join(f"{weight} {brief_name(name)}" for name, weight in winners.items())
    return Rejection(
        winners, margin, f"the mixture {parts} is expected to pay at least {short(margin)} more"
    )
