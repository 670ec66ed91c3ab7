"""Conditioning on events of lower probability zero, independence and dilation."""

import itertools
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

import belief
import credal
from credal import CredalSet, condition_natural, condition_regular, expectation, probability
from credal.recipes import from_recipe, to_recipe
from tests.credal import set_oracles as slow

ABC = ["a", "b", "c"]


def with_conditional_rules(rng, size):
    while True:
        rules = slow.random_rules(rng, size, rng.randint(1, 2), conditional=True)
        if slow.avoids_loss(size, rows := slow.rows_of(size, rules)):
            return CredalSet(range(size), rules), rows


def test_natural_updates_compose_and_lose_no_assessment(effort):
    rng = random.Random(0)
    for _ in range(30 * effort):
        prior, rows = with_conditional_rules(rng, 4)
        first, second, values = slow.event(rng, 4), slow.event(rng, 4), slow.gamble(rng, 4)
        if first & second:
            once = from_recipe(to_recipe(condition_natural(prior, first)))
            expected = slow.extension(4, rows, values, first & second)
            assert condition_natural(once, second).lower_expectation(values) == expected


@pytest.mark.parametrize("kind", [slow.by_mixture, slow.by_hull, slow.by_strong_product])
def test_combined_sets_say_nothing_given_an_unlikely_event(kind, effort):
    rng = random.Random(5)
    for _ in range(4 * effort):
        model, points = kind(rng, 3)
        size = len(model.frame)
        given, values = slow.event(rng, size), slow.gamble(rng, size)
        inside = [i in given for i in range(size)]
        source = points if slow.least(points, inside) else slow.units(size)
        ours = condition_natural(model, [model.frame[i] for i in given])
        assert ours.lower_expectation(values) == slow.least(slow.bayes(source, inside), values)


def test_a_likelihood_is_an_event_of_a_larger_frame(effort):
    rng = random.Random(1)
    for _ in range(12 * effort):
        prior = with_conditional_rules(rng, 3)[0]
        chances, values = slow.distribution(rng, 3), slow.gamble(rng, 3)
        sensors = [CredalSet.from_vertices([1, 0], [[p, 1 - p]]) for p in chances]
        joint = credal.marginal_extension(prior, sensors, names=["state", "seen"])
        seen = [(state, 1) for state in range(3) if chances[state]]
        expected = condition_natural(joint, seen).lower_expectation(
            [values[s] for s, _ in joint.frame]
        )
        assert credal.update_natural(prior, chances).lower_expectation(values) == expected


def test_marginal_extension_is_the_natural_extension_of_its_parts(effort):
    rng = random.Random(2)
    for _ in range(20 * effort):
        (first, above), *parts = (with_conditional_rules(rng, 3) for _ in range(4))
        rules = [
            expectation(
                [f[i // 3] for i in range(9)], lower=b, given=[i for i in range(9) if i // 3 in on]
            )
            for f, b, on in above
        ]
        for row, (_, below) in enumerate(parts):
            rules += [
                expectation(f * 3, lower=b, given=[3 * row + i for i in on]) for f, b, on in below
            ]
        joint = credal.marginal_extension(first, [part for part, _ in parts])
        given, values = slow.event(rng, 9), slow.gamble(rng, 9)
        ours = condition_natural(joint, [joint.frame[i] for i in given])
        assert (
            ours.lower_expectation(values)
            == credal.prove_lower(CredalSet(range(9), rules), values, given=given).value
        )


def test_independent_natural_extension(effort):
    rng = random.Random(3)
    for _ in range(5 * effort):
        sizes = rng.choice([(2, 3), (3, 2), (2, 2, 2)])
        sets, points = zip(*(slow.plain(rng, size) for size in sizes), strict=True)
        joint = credal.independent_natural_extension(*sets)
        assert credal.check_avoids_sure_loss(joint.assessments).holds
        assert credal.strong_product(*sets).issubset(joint)
        for place, size in enumerate(sizes):
            values, label = slow.gamble(rng, size), rng.choice(joint.frame.labels)
            lifted = [values[each[place]] for each in joint.frame]
            others = [(*label[:place], value, *label[place + 1 :]) for value in range(size)]
            for model in joint, condition_natural(joint, others):
                assert model.lower_expectation(lifted) == slow.least(points[place], values)


def test_products_keep_the_variables_of_their_factors():
    pair = CredalSet.from_vertices(
        belief.Frame.product({"x": [0, 1], "y": [0, 1]}), [[0.1, 0.2, 0.3, 0.4]]
    )
    single = CredalSet.from_intervals(belief.Frame.product({"z": ABC}), [0.5, 0, 0])
    for product in credal.strong_product, credal.independent_natural_extension:
        joint = product(single, pair)
        assert list(joint.frame.variables) == ["z", "x", "y"]
        assert joint.lower_probability(("a", 1, 0)) == Fraction(3, 20)
        assert credal.marginalize(joint, ["x", "y"]) == pair


def test_many_updates_by_both_rules_in_turn():
    model = CredalSet.from_intervals(ABC, [0.25, 0.25, 0.25])
    for _ in range(20):
        model = credal.update_regular(credal.update_natural(model, [2, 1, 1]), [1, 2, 2])
    assert model.lower_expectation([0, 1, 2]) == Fraction(3, 4)


def test_impossible_observations():
    sure = CredalSet(ABC, [probability("a", lower=1)])
    with pytest.raises(belief.InputError, match=r"upper probability of \{b, c\} is 0"):
        condition_regular(sure, {"b", "c"})
    assert condition_natural(sure, {"b", "c"}) == CredalSet(ABC, [probability("a", upper=0)])
    with pytest.raises(belief.InputError, match="already ruled out"):
        condition_natural(condition_natural(sure, {"a", "b"}), "c")
    with pytest.raises(belief.InputError, match="event is empty"):
        condition_natural(sure, [])
    with pytest.raises(belief.InputError, match="cannot be negative"):
        credal.update_natural(sure, [1, -1, 0])


def test_dilation_follows_the_definition(effort):
    rng, seen = random.Random(4), Counter()
    cells, target = [{0, 1}, {2, 3}], [1, 0, 1, 0]
    for _ in range(4 * effort):
        points = {slow.distribution(rng, 4)}
        points |= {(a, b, c, d) for c, d, a, b in points} | {slow.distribution(rng, 4)}
        model = CredalSet.from_vertices(range(4), points)
        for strict, regular in itertools.product([False, True], repeat=2):
            moves = []
            for cell, values in itertools.product(cells, [target, [-v for v in target]]):
                inside = [i in cell for i in range(4)]
                source = points if regular or slow.least(points, inside) else slow.units(4)
                moves.append(
                    slow.least(points, values) - slow.least(slow.bayes(source, inside), values)
                )
            verdict = credal.check_dilation(model, {0, 2}, cells, strict=strict, regular=regular)
            assert verdict.holds == (min(moves) > 0 if strict else min(moves) >= 0 < max(moves))
            assert verdict.verify()
            seen[verdict.holds] += 1
    assert len(seen) == 2


def test_forged_dilation_is_rejected():
    cells = [{0, 1}, {2, 3}]
    near = CredalSet.from_intervals(range(4), [0.2] * 4)
    dilated = credal.check_dilation(near, {0, 2}, cells)
    precise = credal.check_dilation(CredalSet.from_vertices(range(4), [[0.25] * 4]), {0, 2}, cells)
    assert dilated.holds and dilated.verify() and precise.verify()
    for fake in (
        replace(dilated, holds=False),
        replace(dilated, holds=False, condition=False, witness=dilated.certificate),
        replace(dilated, subject=precise.subject),
        replace(precise, holds=True, condition=True, witness=None),
        replace(precise, witness=replace(precise.witness, before=(0, 1))),
    ):
        assert not fake.verify()
    with pytest.raises(belief.InputError, match="in no cell"):
        credal.check_dilation(near, 0, cells[:1])
    with pytest.raises(belief.InputError, match="in two cells"):
        credal.check_dilation(near, 0, [*cells, 1])
