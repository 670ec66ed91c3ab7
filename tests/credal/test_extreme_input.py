"""Input at the edge of what Python, floats, sympy or memory can hold."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy import Rational

import belief
import credal
from credal import Assessments, CredalSet, expectation, probability

ABC = ["a", "b", "c"]
HUGE = 10**5000
BOX = CredalSet.from_intervals([HUGE, "b", "c"], [0.1, 0.2, 0.3])
ACTS = {HUGE: [1, 0], -HUGE: [0, 1], 2 * HUGE: [0.4, 0.4], 3 * HUGE: [-1, -1]}
GAP = sympy.sqrt(2) - Rational(math.isqrt(2 * 10**600), 10**300)
QUARTER = Rational(1, 4)

LONG_NAMES = {
    "a rule": lambda: probability(HUGE, lower=0.1, given=[HUGE, 1]),
    "a bet": lambda: credal.check_coherent(Assessments([HUGE, 1], [probability(HUGE, lower=2)])),
    "a bound": lambda: credal.prove_lower(BOX, event="b", given=[HUGE, "b"]),
    "dilation": lambda: credal.check_dilation(BOX, [HUGE], [[HUGE, "b"], ["c"]]),
    "maximality": lambda: credal.maximal(CredalSet([0, 1]), ACTS),
    "a ranking": lambda: credal.gamma_maximin(CredalSet([0, 1]), ACTS),
    "a mixture of acts": lambda: credal.e_admissible(CredalSet([0, 1]), ACTS),
}


@pytest.mark.parametrize("name", LONG_NAMES)
def test_a_label_or_an_act_may_be_a_long_integer(name):
    assert "5,001 digits" in repr(LONG_NAMES[name]())


def test_a_graph_refuses_an_act_called_none():
    with pytest.raises(belief.LabelError, match="None"):
        credal.maximal(BOX, {None: [1, 1, 1], "cash": [0, 0, 0]}).graph()


@pytest.mark.parametrize(
    "call",
    [
        lambda: Assessments(ABC, itertools.repeat(probability("a", lower=0))),
        lambda: expectation(itertools.repeat(1), lower=0),
        lambda: credal.mixture(itertools.repeat(BOX), [1]),
        lambda: credal.gamma_maximin(BOX, itertools.repeat([1, 2, 3])),
    ],
)
def test_an_endless_iterator_is_refused(call):
    with belief.limits(listed_values=100), pytest.raises(belief.LimitError, match="101 values"):
        call()


@pytest.mark.parametrize(("cell", "message"), [("b", "two cells"), ((), "empty")])
def test_an_endless_partition_is_refused(cell, message):
    with pytest.raises(belief.InputError, match=message):
        credal.check_dilation(BOX, "b", itertools.repeat(cell))


@pytest.mark.parametrize("rule", [credal.maximal, credal.e_admissible, credal.minimax_regret])
def test_too_many_acts_are_refused_before_they_are_read(rule):
    with credal.limits(act_pairs=8), pytest.raises(belief.LimitError, match="9 comparisons"):
        rule(BOX, ["no gamble"] * 3)
    with credal.limits(act_pairs=9):
        assert rule(BOX, [[0, 0, 0], [1, 1, 1], [2, 2, 2]]).optimal == [2]


def test_many_trials_take_no_memory():
    search = credal.find_counterexample(lambda *_: False, sizes=3, arity=20, trials=10**12)
    assert search.tested == 1


def test_the_dimension_needs_no_square_table():
    size = 40_000
    rules = [probability(range(1000), upper=0), expectation(range(size), lower=5000, upper=5000)]
    assert CredalSet(range(size), rules).dimension == size - 1000 - 2


def test_labels_are_told_apart_without_a_table():
    def pairs(size, steps):
        events = [{i, (i + step) % size} for i in range(size) for step in steps]
        return CredalSet(range(size), [probability(event, upper="1/2") for event in events])

    with pytest.raises(belief.LimitError, match="1,048,576 distinct kinds"):
        credal.outer_belief(pairs(20, [1]))
    alike = pairs(5, [1, 2])
    with credal.limits(approximation_events=6):
        assert credal.outer_belief(alike) == credal.outer_belief(alike.to_capacity())
    mass = belief.random_mass(range(30), 5, rng=0)
    assert credal.inner_belief(credal.core(mass)) == mass


@pytest.mark.parametrize("compute", [credal.upper_entropy, credal.outer_2_monotone])
def test_the_caller_may_have_numpy_raise_on_underflow(compute):
    e, third = Fraction(1, 10**310), Fraction(1, 3)
    points = [[e, Fraction(1, 2) - e, 0, "1/4", "1/4"], [0, e, third, third, third - e]]
    model = CredalSet.from_vertices(range(5), [*points, ["1/5", "1/10", "3/10", "2/5", 0]])
    with np.errstate(all="raise"):
        found = compute(model)
    assert found == compute(model)


@pytest.mark.parametrize(
    "weights",
    [
        belief.SetFunction([0, 1], {0: 0.2, 1: 0.3, (0, 1): 1}, default=0),
        Assessments([0, 1], [probability(0, lower=0.2, upper=0.7)]),
    ],
)
def test_anything_that_stands_for_distributions_can_weigh_a_mixture(weights):
    mixed = credal.mixture([belief.precise([1, 0]), belief.precise([0, 1])], weights)
    assert (mixed.lower_probability(0), mixed.upper_probability(0)) == (
        Rational(1, 5),
        Rational(7, 10),
    )


def test_dilation_is_rechecked_by_exact_signs():
    r, cells = sympy.log(2) / 4, [[0, 1], [2, 3]]
    independent = [r * r, r * (1 - r), (1 - r) * r, (1 - r) ** 2]
    nearly = [QUARTER + GAP, QUARTER - GAP, QUARTER, QUARTER]
    for point, strict in (independent, True), (nearly, False):
        model = CredalSet.from_vertices(range(4), [point])  # one distribution never dilates
        verdict = credal.check_dilation(model, [0, 2], cells, strict=strict)
        assert verdict.holds is False and verdict.verify()


NEAR_ZERO = sympy.log(1 + Rational(1, 10**200))  # sympy's evalf gives 0


@pytest.mark.parametrize("tiny", [GAP, NEAR_ZERO, sympy.exp(-(10**12))])
def test_a_tiny_irrational_bound(tiny):
    model = CredalSet(ABC, [expectation([0, 1, 2], lower=tiny)])
    assert model.lower_probability(["b", "c"]) == tiny / 2


@pytest.mark.parametrize("vast", [1 / NEAR_ZERO, sympy.exp(10**12)])
def test_a_vast_irrational_bound(vast):
    with pytest.raises(credal.SureLossError):
        CredalSet(ABC, [expectation([0, 1, 2], lower=vast)])
    slack = credal.check_coherent(Assessments(ABC, [expectation([0, 1, 2], upper=vast)]))
    assert slack.holds is False and slack.witness.implied == 2 and slack.verify()


@pytest.mark.parametrize("tiny", [GAP, NEAR_ZERO])
def test_a_tiny_irrational_loss_comes_with_its_bet(tiny):
    with pytest.raises(credal.SureLossError) as raised:
        CredalSet(ABC, [expectation([0, 1, 2], lower=2 + tiny)])
    assert raised.value.witness.loss == tiny


def test_a_bound_is_rechecked_however_it_was_written():
    x = sympy.Symbol("x", positive=True)
    half = Rational(1, 2)
    one = 2 * ((x * half + half) / (x + 1))  # multiplying out does not show that this is 1
    rules = [probability("a", lower=one), probability("b", lower=sympy.sqrt(x) - 1)]
    verdict = credal.check_avoids_sure_loss(Assessments(ABC, rules))
    assert verdict.region == sympy.Interval.Lopen(0, 1) and verdict.verify()
