"""Input that could be mistaken for something else is read rightly, or refused."""

import math
import pickle

import numpy as np
import pytest
import sympy
from sympy import Rational

import belief
from tests.belief.evidence_oracles import mass

ABC = ["a", "b", "c"]
SKY = belief.Frame.product({"rain": [True, False]})
GROUND = belief.Frame.product({"wet": [True, False]})
STREET = belief.Frame.product({"rain": [True, False], "wet": [True, False]})
TURNED = belief.Frame.product({"wet": [True, False], "rain": [True, False]})


def test_membership_reads_events_as_brackets_do():
    m = mass("abc", ab=0.5, bc=0.25, abc=0.25)
    assert ("a", "b") in m and ["c", "b"] in m and "a" not in m and () not in m
    assert "a" in m.to_capacity()
    weights = belief.Weights(ABC, {"a": 0.5, "b": 1})
    assert "a" in weights and "b" not in weights
    with pytest.raises(belief.LabelError):
        assert "ab" in m


def test_dict_gives_the_numbers_by_event():
    half = Rational(1, 2)
    m = mass("abc", ab=0.5, bc=0.5)
    assert dict(m) == {frozenset("ab"): half, frozenset("bc"): half}
    assert m.values() == [half, half]
    assert dict(m.to_capacity())[frozenset("abc")] == 1
    assert dict(belief.Weights(ABC, {("a", "b"): 0.5})) == {frozenset("ab"): half}


@pytest.mark.parametrize(
    "build",
    [
        belief.bayesian,
        belief.least_committed,
        belief.consonant,
        belief.possibility,
        belief.generalized_bayes,
        belief.sugeno_lambda,
    ],
)
def test_focal_sets_are_not_taken_for_labels(build):
    with pytest.raises(belief.CredalkitError, match="pignistic"):
        build(mass("ab", ab=1))


def test_a_precise_model_is_a_distribution():
    given = mass("ab", a=0.75, b=0.25)
    for model in (given, given.to_capacity()):
        assert belief.least_committed(model) == mass("ab", a=0.5, ab=0.5)
        assert belief.pari_mutuel(model, 1)["a"] == Rational(1, 2)
    assert belief.bayesian(given, frame=["b", "a"]).frame.labels == ("b", "a")


@pytest.mark.parametrize("mix", [belief.weighted_mixture, belief.murphy, belief.mixture])
def test_named_weights_go_by_name(mix):
    pandas = pytest.importorskip("pandas")
    sources = {"radar": mass("ab", a=1), "sonar": mass("ab", b=1)}
    weights = {"sonar": 0, "radar": 1}
    for given in (weights, pandas.Series(weights), pandas.Series([1, 0]).to_numpy()):
        assert mix(sources, weights=given) == sources["radar"]
    listed = list(sources.values())
    assert mix(listed, weights=pandas.Series([1, 0])) == sources["radar"]
    with pytest.raises(belief.InputTypeError, match="sources have none"):
        mix(listed, weights=pandas.Series(weights))
    with pytest.raises(belief.LabelError):
        mix(sources, weights={"radar": 1, "lidar": 0})


def test_an_event_keeps_the_meaning_of_its_variables():
    dry_rain = belief.categorical(STREET, (True, False))
    assert dry_rain.belief(TURNED.where(rain=True, wet=False)) == 1
    assert dry_rain.belief(TURNED.where(rain=True) - TURNED.where(wet=True)) == 1
    assert dry_rain.belief(SKY.where(rain=True)) == 1
    assert dry_rain.plausibility(GROUND.where(wet=True) & TURNED.where(rain=True)) == 0
    event = pickle.loads(pickle.dumps(GROUND.where(wet=True)))
    assert event == {(True,)} and repr(event) == "frozenset({(True,)})"
    with pytest.raises(belief.FrameMismatchError, match="wet"):
        belief.vacuous(SKY).belief(event)
    with pytest.raises(belief.FrameMismatchError, match="wet"):
        event | SKY.where(rain=True)
    with pytest.raises(belief.FrameMismatchError, match="same values"):
        dry_rain.belief(belief.Frame.product({"rain": ["yes", "no"]}).where(rain="yes"))


def test_events_on_other_variables_are_other_keys():
    rain, wet = SKY.where(rain=True), GROUND.where(wet=True)
    m = belief.MassFunction(STREET, {rain: 1, wet: 3}, normalize=True)
    assert rain != wet and m[STREET.where(rain=True)] == Rational(1, 4)
    turned = m.reorder(TURNED)
    assert [turned[event] for event in m] == m.values()


def test_flags_are_not_the_labels_0_and_1():
    for flags in ([True, False, True], list(np.array([True, False, True]))):
        with pytest.raises(belief.InputTypeError, match="flags"):
            belief.vacuous(range(3)).belief(flags)
    assert belief.vacuous([True, False]).belief([False, True]) == 1


def test_reinforcing_ignorance():
    assert belief.reinforce(belief.vacuous(ABC), rate=0) == belief.vacuous(ABC)
    with pytest.raises(belief.InputError, match="contextual_reinforce"):
        belief.reinforce(belief.vacuous(ABC), rate=0.5)


def test_collections_of_any_kind():
    pandas = pytest.importorskip("pandas")
    m = mass("ab", a=0.5, ab=0.5)
    assert belief.refine(m, {"a": iter("xy"), "b": "z"}) == mass("xyz", xy=0.5, xyz=0.5)
    assert belief.coarsen(m, pandas.Series({"u": "a", "v": "b"})) == mass("uv", u=0.5, uv=0.5)
    assert list(belief.marginals([belief.vacuous(STREET)], [np.array(["wet"])])) == [("wet",)]
    with pytest.raises(belief.LabelError):
        belief.marginalize(belief.vacuous(STREET), (["wet"],))
    with pytest.raises(belief.InputError, match="method"):
        belief.outer_approximation(m, 1, method=np.arange(2))


@pytest.mark.parametrize("k", [sympy.oo, math.inf])
def test_infinite_orders(k):
    e = sympy.Symbol("e")
    family = belief.Capacity(ABC, lambda event: [0, 0, e, 1][len(event)])
    for verdict in (
        belief.check_k_monotone(family, k),
        belief.check_k_alternating(belief.conjugate(family), k),
    ):
        assert verdict.region == sympy.Interval(0, Rational(1, 3)) and verdict.verify()


def test_a_formula_that_cannot_take_symbols_gets_the_remedy():
    x = sympy.Symbol("x")
    with pytest.raises(belief.InputTypeError, match="Max"):
        belief.Capacity(ABC, lambda event: max(0, len(event) - x))
    for function in (np.sqrt, lambda p: max(0, p - x)):
        with pytest.raises(belief.InputTypeError, match="Max"):
            belief.distortion([0.5, 0.5], function)


@pytest.mark.parametrize("steps", [[0.3, 0.6, 0.1, 0], [0.2, 0.4, 0.3, 0.1]])
def test_cumulative_floats_end_in_1(steps):
    sums = np.cumsum(steps)
    assert sums[-1] != 1
    box = belief.p_box(range(4), sums, sums)
    assert box.belief(0) == belief.number(steps[0]) and sum(box.values()) == 1
    assert (box[3] == 0) == (steps[3] == 0)
    with pytest.raises(belief.InputError, match="end in 1"):
        belief.p_box(range(2), [0.5, 0.999999], [0.5, 1])


def test_equal_objects_hash_alike():
    frames = [belief.Frame.product({"u": [0, 1], "v": ["x"]})]
    frames.append(belief.Frame.product({"v": ["x"], "u": [0, 1]}))
    masses = [belief.simple_support(frame, frame.where(u=0), 0.5) for frame in frames]
    for view in (belief.normalize, belief.belief_function, belief.conjunctive_weights):
        assert len(set(map(view, masses))) == 1


def test_endless_collections_of_labels_are_not_listed():
    for event in (range(10**12), iter(range(10**12))):
        with pytest.raises(belief.LabelError, match="Unknown label 300"):
            belief.vacuous(range(300)).belief(event)
    with belief.limits(frame_labels=100), pytest.raises(belief.LimitError):
        belief.refine(belief.vacuous(["a"]), {"a": range(10**12)})
