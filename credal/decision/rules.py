"""Decision rules that see only lower and upper expectations.

Each takes any model, and acts as rewards (more is better): a mapping from names to gambles, a data
frame with a row for each act, or a list. Symbols are accepted where the choice is the same for all
valid values; otherwise the error shows the comparison that it turns on. Assessments and set
functions stand for their natural extension.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial

import sympy

from belief.arguments import require_switch
from belief.arithmetic import signs
from belief.arithmetic.reading import Number, number, to_fmpq
from belief.arithmetic.scaled import ScaledArray
from belief.display import short
from belief.errors import InputError, brief, brief_name
from belief.progress import progress
from credal.credal_set import Subject
from credal.decision import pairs
from credal.decision.acts import Acts, Problem, read_problem, undecided
from credal.decision.outcome import Decision, Rejection

Scores = Mapping[Hashable, sympy.Expr]


def maximal(model: Subject, acts: Acts) -> Decision:
    """Keep each act unless one other act has a higher expectation under every distribution.

    It costs up to one lower expectation for each act and each act that is kept; without symbols,
    usually a few for each act.

    >>> import credal
    >>> ignorant = credal.CredalSet(["up", "down"], [])
    >>> credal.maximal(ignorant, {"long": [3, 1], "short": [0, 4], "cash": [2, 0]})
    Maximality: long, short
      cash: long is expected to pay at least 1 more
    """
    return maximality(read_problem(model, acts, in_pairs=True))


def maximality(problem: Problem) -> Decision:
    # Dominance is transitive and raises both bounds, so only kept acts of higher bounds are rivals.
    order = _best_first(problem.lower)
    losses = pairs.dominated(problem, order) if problem.form else _dominated(problem, order)
    rejected = {}
    for name in filter(losses.__contains__, problem.acts):
        winner, margin = losses[name]
        reason = f"{brief_name(winner)} is expected to pay at least {short(margin)} more"
        rejected[name] = Rejection({winner: sympy.S.One}, margin, reason)
    return Decision("Maximality", rejected, problem, problem.advantage)


def _dominated(problem: Problem, order: list[Hashable]) -> pairs.Losses:
    """`pairs.dominated` from the bounds alone, which may hold symbols."""
    lower, upper = problem.lower, problem.upper
    losses: pairs.Losses = {}
    for name in progress(order, "acts"):
        rivals = (
            other
            for other in order
            if other not in losses
            and problem.exceeds(lower[other], lower[name]) is not False
            and problem.exceeds(upper[other], upper[name]) is not False
        )
        if beaten := _first_to_beat(problem, name, rivals, problem.advantage):
            losses[name] = beaten
    return losses


def interval_dominance(model: Subject, acts: Acts) -> Decision:
    """Keep each act unless its upper expectation is below another's lower expectation.

    It costs two expectations an act.

    >>> import credal
    >>> ignorant = credal.CredalSet(["up", "down"], [])
    >>> credal.interval_dominance(ignorant, {"long": [3, 2], "cash": [1, 1]}).optimal
    ['long']
    """
    problem = read_problem(model, acts)
    reason = "its upper expectation, {ours}, is below the lower expectation of {winner}, {theirs}"
    rejected = _outscored(problem, problem.lower, problem.upper, reason)
    return Decision(
        "Interval dominance", rejected, problem, partial(_gap, problem.lower, problem.upper)
    )


def gamma_maximin(model: Subject, acts: Acts) -> Decision:
    """Keep the acts of greatest lower expectation. It costs one expectation an act.

    >>> import credal
    >>> ignorant = credal.CredalSet(["up", "down"], [])
    >>> credal.gamma_maximin(ignorant, {"long": [3, 0], "cash": [1, 1]})
    Γ-maximin: cash
      long: its lower expectation is 0, and that of cash is 1
    """
    problem = read_problem(model, acts)
    return _ranked("Γ-maximin", problem, problem.lower, "lower expectation")


def gamma_maximax(model: Subject, acts: Acts) -> Decision:
    """Keep the acts of greatest upper expectation. It costs one expectation an act.

    >>> import credal
    >>> ignorant = credal.CredalSet(["up", "down"], [])
    >>> credal.gamma_maximax(ignorant, {"long": [3, 0], "cash": [1, 1]}).optimal
    ['long']
    """
    problem = read_problem(model, acts)
    return _ranked("Γ-maximax", problem, problem.upper, "upper expectation")


def hurwicz(model: Subject, acts: Acts, *, optimism: Number) -> Decision:
    """Keep the acts of greatest `optimism * upper + (1 - optimism) * lower` expectation.

    `optimism` lies in [0, 1]. It costs two expectations an act.

    >>> import credal
    >>> ignorant = credal.CredalSet(["up", "down"], [])
    >>> credal.hurwicz(ignorant, {"long": [3, 0], "cash": [1, 1]}, optimism=0.25).scores
    {'long': 3/4, 'cash': 1}
    """
    problem, weight = read_problem(model, acts), number(optimism)
    if not signs.decide_all([weight, 1 - weight], ">=", problem.model.validity).holds:
        raise InputError(f"optimism must be known to lie in [0, 1], unlike {brief(optimism)}.")
    lower, upper = problem.lower, problem.upper
    scores = {name: weight * upper[name] + (1 - weight) * lower[name] for name in problem.acts}
    return _ranked("Hurwicz", problem, scores, "Hurwicz score")


def minimax_regret(model: Subject, acts: Acts, *, statewise: bool = False) -> Decision:
    """Keep the acts of least regret: the most by which another act can be expected to pay more.

    That costs an expectation for each act and each maximal act. With `statewise=True`, the regret
    is the upper expectation of the shortfall from each outcome's best reward, at one expectation an
    act.

    >>> import credal
    >>> ignorant = credal.CredalSet(["up", "down"], [])
    >>> credal.minimax_regret(ignorant, {"long": [3, 0], "cash": [1, 1]}).scores
    {'long': 1, 'cash': 2}
    """
    require_switch(statewise, "statewise")
    problem = read_problem(model, acts, in_pairs=not statewise)
    greatest = partial(signs.maximum, assume=problem.model.validity)
    if statewise:
        outcomes = zip(*(act.values() for act in problem.acts.values()), strict=True)
        ideals = [ScaledArray.of(map(greatest, outcomes))]
    elif problem.form:
        regrets = pairs.regrets(problem, maximality(problem).optimal)
        return _ranked("Minimax regret", problem, regrets, "regret", direction=-1)
    else:
        ideals = list(problem.acts.values())
    regrets = {
        name: greatest([problem.model.upper_expectation(ideal - act) for ideal in ideals])
        for name, act in progress(problem.acts.items(), "acts")
    }
    return _ranked("Minimax regret", problem, regrets, "regret", direction=-1)


def _ranked(
    rule: str, problem: Problem, scores: Scores, score: str, direction: int = 1
) -> Decision:
    reason = f"its {score} is {{ours}}, and that of {{winner}} is {{theirs}}"
    rejected = _outscored(problem, scores, scores, reason, direction)
    return Decision(
        rule, rejected, problem, partial(_gap, scores, scores, direction=direction), scores
    )


def _gap(
    attack: Scores, defence: Scores, winner: Hashable, loser: Hashable, direction: int = 1
) -> sympy.Expr:
    return direction * (attack[winner] - defence[loser])


def _outscored(
    problem: Problem, attack: Scores, defence: Scores, reason: str, direction: int = 1
) -> dict[Hashable, Rejection]:
    rivals = _best_first({name: direction * score for name, score in attack.items()})
    if all(score.is_Rational for score in attack.values()):
        del rivals[1:]
    gap, rejected = partial(_gap, attack, defence, direction=direction), {}
    for name in problem.acts:
        if beaten := _first_to_beat(problem, name, rivals, gap):
            winner, margin = beaten
            why = reason.format(
                ours=short(defence[name]), winner=brief_name(winner), theirs=short(attack[winner])
            )
            rejected[name] = Rejection({winner: sympy.S.One}, margin, why)
    return rejected


def _best_first(scores: Scores) -> list[Hashable]:
    """The acts by falling score, if the scores are rational; else as they come."""
    if all(score.is_Rational for score in scores.values()):
        return sorted(scores, key=lambda name: to_fmpq(scores[name]), reverse=True)
    return list(scores)


def _first_to_beat(
    problem: Problem,
    name: Hashable,
    rivals: Iterable[Hashable],
    margin_of: Callable[[Hashable, Hashable], sympy.Expr],
) -> tuple[Hashable, sympy.Expr] | None:
    doubt = None
    for rival in rivals:
        margin = margin_of(rival, name)
        wins = problem.exceeds(margin)
        if wins:
            return rival, margin
        if wins is None:
            doubt = undecided(name, rival, margin)
    if doubt:
        raise doubt
    return None
