"""Operations on any model, and their results as plain data that no labelling affects."""

from collections.abc import Mapping

import sympy

import belief
import credal
from credal.decision.outcome import Decision

EVENTS = [(0,), (1,), (2,), (0, 1), (0, 2), (1, 2)]


def acts(i):
    first, second, third = map(belief.number, i.values)
    rows = [first, second, third], [third, first, second], [(first + second + third) / 3] * 3
    return {name: i.by_label(row) for name, row in zip("fgh", rows, strict=True)}


def _evidence(i):
    masses = {i.event(0): "1/7", i.event(1, 2): "2/7", i.event(0, 1, 2): "4/7"}
    return belief.MassFunction(i.frame if i.spare else i.names, masses)


def _alone(operation, *more, **options):
    return lambda model, i: operation(model, *more, **options)


def _given(operation):
    return lambda model, i: operation(model, i.event(0, 1))


def _beside(operation):
    return lambda model, i: operation(model, _evidence(i))


def _deciding(rule, **options):
    return lambda model, i: rule(model, acts(i), **options)


def _each(wrap, *operations):
    return {operation.__name__: wrap(operation) for operation in operations}


ON_SETS = {  # the result depends only on the set of distributions
    **_each(_given, credal.condition_natural, credal.condition_regular),
    **_each(_beside, credal.convex_hull, credal.intersection),
    **_each(_alone, credal.lower_envelope, credal.outer_intervals, credal.check_coherent),
    **_each(_alone, belief.check_2_monotone, belief.check_belief_function, belief.check_necessity),
    **_each(_alone, belief.check_additive, belief.check_symmetric, belief.shapley, belief.banzhaf),
    **_each(_alone, belief.moebius, belief.conjugate),
    **_each(_deciding, credal.maximal, credal.e_admissible, credal.interval_dominance),
    **_each(_deciding, credal.gamma_maximin, credal.gamma_maximax, credal.minimax_regret),
    "hurwicz": _deciding(credal.hurwicz, optimism="1/3"),
    "choquet": lambda model, i: belief.choquet(model, i.gamble),
    "update": lambda model, i: credal.update_natural(model, i.by_label([1, "1/3", 0])),
    "mixture": lambda model, i: credal.mixture([model, _evidence(i)], ["1/5", "4/5"]),
    "dilation": lambda model, i: credal.check_dilation(
        model, i.event(0), [i.event(0, 1), i.event(2)], strict=False
    ),
    "proof": lambda model, i: credal.prove_lower(model, i.gamble, given=i.event(0, 1)),
    "upper entropy": _alone(credal.upper_entropy),
    "lower entropy": _alone(credal.lower_entropy),
}
ON_MASSES = {
    **_each(_beside, belief.dempster, belief.conjunctive, belief.disjunctive, belief.yager),
    **_each(_beside, belief.dubois_prade, belief.pcr5, belief.pcr6, belief.murphy),
    **_each(_beside, belief.cautious, belief.conflict, belief.jousselme_distance),
    **_each(_beside, belief.check_pl_inclusion, belief.check_q_inclusion),
    **_each(_beside, belief.check_specialization, belief.pignistic_distance),
    **_each(_given, belief.condition_dempster, belief.condition_geometric),
    **_each(_alone, belief.pignistic, belief.plausibility_transform, belief.negation),
    **_each(_alone, belief.commonality_function, belief.specificity, belief.nonspecificity),
    "discount": _alone(belief.discount, rate="1/9"),
}
APPROXIMATIONS = {  # several results can be equally good, so the order of the labels may choose
    **_each(_alone, credal.outer_belief, credal.outer_2_monotone, credal.outer_possibility),
    **_each(_alone, credal.inner_belief, credal.iterative_rescaling),
}
OPERATIONS = ON_SETS | ON_MASSES | APPROXIMATIONS


def bounds(model, i):
    """Lower and upper bounds of every event, and of a gamble."""
    events = [i.event(*places) for places in EVENTS]
    pairs = [(model.lower_probability(a), model.upper_probability(a)) for a in events]
    return [*pairs, (model.lower_expectation(i.gamble), model.upper_expectation(i.gamble))]


def plain(result, i):
    """A result as a flat list of numbers and truth values."""
    events = [i.event(*places) for places in [(), *EVENTS, (0, 1, 2)]]
    match result:
        case belief.MassFunction() | belief.SetFunction():
            return [result[event] for event in events]
        case belief.Model():
            return [value for pair in bounds(result, i) for value in pair]
        case belief.Verdict():
            return [result.condition]
        case Decision():
            kept = [sympy.S(name in result.optimal) for name in result.acts]
            return kept + list((result.scores or {}).values())
        case credal.Bound():
            return [result.value]
        case credal.Entropy():
            return [result.value.evalf(50).round(8)]
        case Mapping():
            return [result[name] for name in i.names]
    return [result]


def outcome(name, model, i):
    """`plain` of an operation, or the error by which it says that its premise fails."""
    try:
        return plain(OPERATIONS[name](model, i), i)
    except belief.InputError as error:
        return error


def close(first, second, digits=60):
    """Equality: exact for rationals and truth values, and else to many digits."""
    if first == second or not all(isinstance(value, sympy.Expr) for value in (first, second)):
        return first == second
    if first.is_Rational and second.is_Rational and digits >= 60:
        return False
    return bool(abs(first.evalf(digits + 20) - second.evalf(digits + 20)) < 10.0**-digits)
