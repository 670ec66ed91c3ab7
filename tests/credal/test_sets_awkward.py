"""Input that could be misread, and answers that must not depend on what was asked before."""

import itertools
import random
from fractions import Fraction
from functools import partial

import numpy as np
import pandas
import pytest
import sympy

import belief
import credal
from belief import Frame
from credal import Assessments, CredalSet, condition_natural, expectation, probability
from credal.polyhedra import extreme_points
from tests.credal import set_oracles as slow
from tests.credal.polyhedra_oracles import dot

ABC = ["a", "b", "c"]
COIN = CredalSet.from_intervals(["h", "t"], [0.4, 0.3])


def test_rules_follow_their_variables_to_a_reordered_frame():
    xy, yx = (Frame.product(dict.fromkeys(names, (0, 1))) for names in ("xy", "yx"))
    rules = [probability(xy.where(x=1), lower=0.9)]
    rules += [expectation([0, 0, 1, 3], lower=2, given=xy.where(x=1))]
    stated = Assessments(xy, rules)
    moved = CredalSet(yx, stated)
    assert moved.lower_probability(yx.where(x=1)) == Fraction(9, 10)
    assert moved.lower_probability(yx.where(y=1)) == Fraction(9, 20)
    assert (
        moved.assessments == stated != Assessments(yx, [probability([(1, 0), (1, 1)], lower=0.9)])
    )
    assert Assessments(xy, rules[:1]) != Assessments(yx, [probability(yx.where(y=1), lower=0.9)])


def test_equal_sets_on_reordered_variables_hash_alike():
    first, second = Frame.product({"x": [0, 1], "y": ABC}), Frame.product({"y": ABC, "x": [0, 1]})
    assert len({CredalSet(first), CredalSet(second)}) == 1
    assert len({Assessments(first, []), Assessments(second, [])}) == 1


def test_copied_rules_keep_their_assumptions():
    t = sympy.Symbol("t")
    stated = Assessments(ABC, [probability("a", lower=t)], assume=(t >= 0) & (t <= 1))
    assert credal.check_coherent(Assessments(ABC[::-1], stated)).holds is True


def test_no_event_is_taken_for_a_label_that_is_a_set():
    frame = [frozenset("ab"), frozenset("a"), *ABC]
    model = CredalSet(frame, [probability("a", lower=0.5, given=["a", "b"])])
    for copy in CredalSet(frame, model.assessments), CredalSet(frame, list(model.assessments)):
        assert condition_natural(copy, ["a", "b"]).lower_probability("a") == Fraction(1, 2)
    assert credal.prove_lower(model, event="a", given=["a", "b"]).verify()
    assert credal.check_dilation(model, ["a"], [["a", "b"], [*frame[:2], "c"]]).verify()
    box = CredalSet.from_intervals(frame, [0, 0.1, 0.2, 0, 0])
    mass = credal.core(belief.MassFunction(frame, {("a", "b"): 0.5, tuple(frame): 0.5}))
    assert all(CredalSet(frame, each.facets()) == each for each in (box, mass))


def test_rules_compare_and_hash_however_they_were_written():
    rules = [expectation(g, lower=1) for g in ([1, 2], (1, 2), np.array([1, 2]), np.array([1, 2]))]
    rules += [probability(e, lower=0.1, given=["a", "b"]) for e in (["a"], {"a"}, frozenset("a"))]
    rules += [expectation(g, lower=1) for g in ({"a": 1, "b": 2}, pandas.Series({"b": 2, "a": 1}))]
    assert len(set(rules)) == 3


def test_guessed_calls():
    triple = credal.strong_product(credal.strong_product(COIN, COIN), COIN)
    assert triple == credal.strong_product([COIN] * 3)
    assert triple.lower_probability(("h", "h", "t")) == Fraction(48, 1000)
    assert credal.intersection([COIN, COIN]) == credal.convex_hull([COIN, COIN]) == COIN
    points = pandas.DataFrame([[0.3, 0.7], [0.6, 0.4]], columns=["t", "h"])
    assert CredalSet.from_vertices(["h", "t"], points) == COIN
    ignorant = CredalSet(["t", "h"])
    assert COIN <= COIN < ignorant and ignorant >= COIN and not (ignorant <= COIN or COIN < COIN)
    with pytest.raises(belief.InputError, match="two different names"):
        credal.marginal_extension(COIN, [COIN, COIN], names=5)


def test_any_lower_probability_decides_by_its_natural_extension():
    """The first act has the lower expectation 3/2, though its Choquet integral is 5/4."""
    pair = CredalSet.from_vertices(range(4), [[0.5, 0.5, 0, 0], [0.25] * 4])
    envelope, acts = credal.lower_envelope(pair), [[0, 3, 1, 2], ["7/5"] * 4]
    for subject in envelope, credal.core(envelope).assessments:
        for rule in (
            credal.maximal,
            credal.e_admissible,
            credal.gamma_maximin,
            credal.minimax_regret,
        ):
            assert rule(subject, acts).optimal == [0]
        assert credal.outer_belief(subject) == credal.outer_belief(pair)


def test_earlier_queries_change_no_distribution_or_proof(effort):
    for seed in range(10 * effort):
        rng = random.Random(seed)
        rules = slow.random_rules(rng, 5, 4, conditional=seed % 2, gaps=(0, Fraction(1, 4), 1))
        asked, acts = rng.choices([0, 1], k=5), [slow.gamble(rng, 5) for _ in range(3)]
        answers = []
        for earlier in 0, 1, 3:
            model = CredalSet(range(5), rules)
            for _ in range(earlier):
                model.lower_expectation(slow.gamble(rng, 5))
            answer = model.minimizer(asked), credal.prove_lower(model, asked)
            answers.append((*answer, credal.e_admissible(model, acts).support))
        assert answers[0] == answers[1] == answers[2]


@pytest.mark.parametrize("kind", slow.KINDS)
def test_decisions_under_every_kind_of_set(kind, effort):
    for seed in range(effort):
        rng = random.Random(seed)
        model, points = kind(rng, 4)
        acts = [slow.gamble(rng, len(model.frame)) for _ in range(6)]
        if seed % 2:  # unrelated denominators, which also turn ties into tiny gaps
            acts = [[v + Fraction(1, rng.getrandbits(200)) for v in act] for act in acts]
        means = np.array([[dot(point, act) for point in points] for act in acts])
        kept = [i for i, own in enumerate(means) if not (means > own).all(axis=1).any()]
        assert credal.maximal(model, acts).optimal == kept
        regrets = (means.max(axis=0) - means).max(axis=1).tolist()
        assert list(credal.minimax_regret(model, acts).scores.values()) == regrets
        decision = credal.e_admissible(model, acts)
        for act, point in decision.support.items():
            values = [dot(slow.as_points([point.values()])[0], each) for each in acts]
            assert point in model and values[act] == max(values)
        for act, why in decision.rejected.items():
            mixed = sum(means[winner] * weight for winner, weight in why.winners.items())
            assert sum(why.winners.values()) == 1 and min(mixed - means[act]) == why.margin > 0


def test_a_conjecture_about_possibility_measures():
    among = {"among": "possibility measure", "trials": 5}
    assert not credal.find_counterexample(belief.check_possibility, **among)
    found = credal.find_counterexample(belief.check_2_monotone, **among)
    assert found.counterexample.to_array(order="size") == [0, 1, 1, 1]


def test_rules_with_unrelated_denominators(effort):
    for seed in range(2 * effort):
        rng = random.Random(seed)
        rules = []
        for rule in slow.random_rules(rng, 4, 5, conditional=True, gaps=[Fraction(1, 4)]):
            values = [v + Fraction(1, rng.getrandbits(200)) for v in rule.gamble]
            rules.append(expectation(values, lower=rule.lower, upper=rule.upper, given=rule.given))
        model, asked, given = CredalSet(range(4), rules), slow.gamble(rng, 4), slow.event(rng, 4)
        assert set(slow.as_points(model.vertices())) == slow.corners_of(4, rules)
        assert credal.prove_lower(model, asked, given=given).verify()
        assert credal.check_coherent(model.assessments).verify()


def test_facets_of_a_core_are_those_that_linear_programs_leave(effort):
    for seed in range(6 * effort):
        rng = random.Random(seed)
        focal = {
            tuple(rng.sample(range(6), rng.randint(1, 3))): 1 for _ in range(rng.randint(1, 6))
        }
        focal = dict.fromkeys(map(frozenset, focal), 1)
        mass = belief.MassFunction(range(6), focal, normalize=True)
        for model in (
            credal.core(mass),
            credal.core(mass.to_capacity()),
            slow.by_capacity(rng, 5)[0],
        ):
            size = len(model.frame)
            doubled = [
                expectation([2 * v for v in gamble], lower=2 * price)
                for gamble, price, _ in slow.rows_of(size, model.assessments)
            ]
            sifted, rules = CredalSet(range(size), doubled), model.facets()
            assert len(rules) == len(sifted.facets())
            assert set(CredalSet(range(size), rules).vertices()) == set(sifted.vertices())


def test_a_chain_of_pairs_has_two_facets_a_link():
    """Its core is the sum of 69 independent segments."""
    mass = belief.MassFunction(range(70), {(i, i + 1): 1 for i in range(69)}, normalize=True)
    assert len(credal.core(mass).facets()) == 2 * 69
    with credal.limits(sifted_points=100), pytest.raises(belief.LimitError, match="facets"):
        credal.core(mass).facets()


def test_the_corners_of_a_large_grid_are_its_extreme_points():
    grid = list(itertools.product(range(7), repeat=3))
    assert [grid[i] for i in extreme_points(grid)] == list(itertools.product((0, 6), repeat=3))


def test_a_very_wide_box_is_walked_and_tightened():
    size = 20_000
    box = CredalSet.from_intervals(range(size), upper=[Fraction(2, size)] * size)
    first, second = itertools.islice(box.iterate_vertices(), 2)
    assert first != second and first.count(0) == second.count(0) == size // 2
    assert credal.outer_intervals(box).upper_probability(7) == Fraction(2, size)


@pytest.mark.parametrize(
    ("switch", "call"),
    [
        ("regular", partial(credal.prove_lower, COIN, event="h")),
        ("regular", partial(credal.prove_upper, COIN, event="h")),
        ("regular", partial(credal.check_dilation, COIN, "h", ["h", "t"])),
        ("strict", partial(credal.check_dilation, COIN, "h", ["h", "t"])),
        ("statewise", partial(credal.minimax_regret, COIN, [[1, 0], [0, 1]])),
    ],
)
def test_text_does_not_pass_for_a_switch(switch, call):
    with pytest.raises(belief.InputTypeError, match=f"{switch}=True"):
        call(**{switch: "False"})
