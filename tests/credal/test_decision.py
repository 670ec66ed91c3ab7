"""Decision rules, against their definitions on the points that span each set."""

import pickle
from fractions import Fraction

import numpy as np
import pandas
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import belief
import credal
from credal import CredalSet

IGNORANT = CredalSet(["up", "down"], [])
rows = st.lists(st.integers(0, 6), min_size=3, max_size=3)
points = st.lists(
    rows.filter(any).map(lambda w: [Fraction(v, sum(w)) for v in w]), min_size=1, max_size=4
)


def best(scores):
    return [act for act, score in enumerate(scores) if score == max(scores)]


@given(points, st.lists(rows, min_size=1, max_size=6), st.booleans())
def test_rules_match_their_definitions(points, acts, by_facets):
    model = CredalSet.from_vertices(range(3), points)
    if by_facets:
        model = CredalSet(range(3), model.assessments.rules)
    means = np.array(acts, dtype=object) @ np.array(points, dtype=object).T
    lower, upper, names = means.min(axis=1), means.max(axis=1), range(len(acts))
    beats = {(a, b) for a in names for b in names if (means[a] > means[b]).all()}
    decision = credal.maximal(model, acts)
    assert decision.optimal == [b for b in names if all((a, b) not in beats for a in names)]
    assert set(decision.graph().edges) == beats
    assert pickle.loads(pickle.dumps(decision)) == decision
    assert credal.interval_dominance(model, acts).optimal == [
        a for a in names if upper[a] >= max(lower)
    ]
    assert credal.gamma_maximin(model, acts).optimal == best(lower)
    assert credal.gamma_maximax(model, acts).optimal == best(upper)
    assert credal.hurwicz(model, acts, optimism="1/3").optimal == best(upper + 2 * lower)
    assert credal.minimax_regret(model, acts).optimal == best(
        (means - means.max(axis=0)).min(axis=1)
    )
    ideal = np.array(points, dtype=object) @ np.max(acts, axis=0).astype(object)
    assert credal.minimax_regret(model, acts, statewise=True).optimal == best(
        (means - ideal).min(axis=1)
    )

    # Each act comes with a proof one way or the other.
    decision = credal.e_admissible(model, acts)
    for act in decision.optimal:
        expected = np.array(acts, dtype=object) @ list(decision.support[act].values())
        assert model.contains(decision.support[act]) and expected[act] == max(expected)
    for act, why in decision.rejected.items():
        assert sum(why.winners.values()) == 1 and min(why.winners.values()) > 0
        mixed = sum(means[winner] * weight for winner, weight in why.winners.items())
        assert min(mixed - means[act]) == why.margin > 0


def test_the_example_of_troffaes_2007():
    # github mcmtroffaes/improb@6a64d3a docs/decision/opt.rst
    model = CredalSet([0, 1], [credal.probability(0, lower=0.28, upper=0.7)])
    acts = [[4, 0], [0, 4], [3, 2], [0.5, 3], [2.35, 2.35], [4.1, -0.3]]
    assert credal.gamma_maximin(model, acts).optimal == [4]
    assert credal.gamma_maximax(model, acts).optimal == [1]
    assert credal.maximal(model, acts).optimal == [0, 1, 2, 4]
    assert credal.interval_dominance(model, acts).optimal == [0, 1, 2, 4, 5]
    assert credal.e_admissible(model, acts).optimal == [0, 1, 2]


@pytest.mark.parametrize(("cost", "kept"), [(0, [1]), (2, [4, 5])])
def test_maximality_under_a_linear_vacuous_mixture(cost, kept):
    # github mcmtroffaes/improb@6a64d3a docs/decision/opt.rst
    model = belief.MassFunction(range(4), {0: 0.378, 1: 0.072, 2: 0.162, 3: 0.288, range(4): 0.1})
    tested = np.array([[10, 10, 15, 15], [10, 5, 15, 20], [5, 10, 20, 15], [5, 5, 20, 20]])
    assert credal.maximal(model, [*(tested - cost), tested[0], tested[3]]).optimal == kept


@pytest.mark.parametrize(
    ("sure", "kept"), [("0.6", True), ("0.5", True), ("0." + "4" + "9" * 30, False)]
)
def test_an_act_that_is_best_only_inside_the_set(sure, kept):
    decision = credal.e_admissible(
        IGNORANT, {"long": [1, 0], "short": [0, 1], "cash": [sure, sure]}
    )
    assert ("cash" in decision.optimal) == kept
    assert set(decision.graph().predecessors("cash")) == (set() if kept else {"long", "short"})


def test_acts_from_a_data_frame_are_read_by_label():
    acts = pandas.DataFrame({"down": [0, 2], "up": [3, 0]}, index=["long", "short"])
    assert credal.gamma_maximin(belief.MassFunction(["up", "down"], {"up": 1}), acts).optimal == [
        "long"
    ]


@pytest.mark.parametrize("rule", [credal.maximal, credal.interval_dominance, credal.gamma_maximin])
def test_a_symbolic_choice_is_made_only_where_it_is_settled(rule):
    e = sympy.Symbol("e")
    masses, acts = {"up": 1 - e, ("up", "down"): e}, {"long": [1, 0], "cash": [0.5, 0.5]}
    assert rule(belief.MassFunction(["up", "down"], masses, assume=e < 0.5), acts).optimal == [
        "long"
    ]
    with pytest.raises(belief.UndecidedError, match="depends on the parameters"):
        rule(belief.MassFunction(["up", "down"], masses), acts)


@pytest.mark.parametrize(
    "acts", [{}, {"long": [1]}, {"long": {"up": 1, "dwon": 0}}, "long", [1, 0]]
)
def test_bad_acts_are_refused(acts):
    with pytest.raises(belief.CredalkitError):
        credal.maximal(IGNORANT, acts)


def test_optimism_lies_in_the_unit_interval():
    with pytest.raises(belief.InputError, match=r"1\.5"):
        credal.hurwicz(IGNORANT, [[1, 0]], optimism=1.5)
