"""Worked examples with known answers, and inputs that break tools which use floats.

Unless a test says otherwise, its example is from improb (github.com/mcmtroffaes/improb, commit
6a64d3a), in the file named.
"""

import itertools
from fractions import Fraction

import numpy as np
import pytest

import belief
import credal
from credal import Assessments, CredalSet, condition_natural, expectation, probability

ABC = ["a", "b", "c"]


def numbers(text):
    return tuple(map(Fraction, text.split()))


def bounds(model, gamble):
    return model.lower_expectation(gamble), model.upper_expectation(gamble)


def has_vertices(model, *points):
    return sorted(model.vertices()) == sorted(map(numbers, points))


def box(lower, upper):
    return CredalSet.from_intervals(range(3), numbers(lower), numbers(upper))


def test_vertices_and_intervals():
    """tests/lowprev.txt and improb/lowprev/linvac.py."""
    mean = CredalSet(ABC, [expectation([1, 2, 3], lower=1.5, upper=2.5)])
    assert has_vertices(mean, "0 1/2 1/2", "0 1 0", "1/4 0 3/4", "1/2 1/2 0", "3/4 0 1/4")
    reachable, mixed = box(".4 .3 .2", ".5 .4 .2"), box("9/50 27/100 9/20", "1 1 1")
    assert credal.check_coherent(reachable.assessments)
    for model in reachable, credal.natural_extension(reachable.assessments):
        assert bounds(model, [-7, 5, 20]) == numbers("2 16/5")
    for model in mixed, credal.natural_extension(mixed.assessments):
        assert bounds(model, [3, 2, 1]) == numbers("1.63 1.83")


def test_five_events():
    """Walley, Pelessoni and Vicig (2004), Examples 9 and 11, as quoted in tests/lowprev.txt."""
    frame = belief.Frame.product({name: [True, False] for name in "abcde"})
    stated = [
        (lambda a: a, 0.6),
        (lambda a, b: not a or b, 0.4),
        (lambda b, c: b or c, 0.8),
        (lambda c, d: c and d, 0.3),
        (lambda d, e: not d or e, 0.5),
        (lambda b, e: b or e, 0.6),
    ]
    model = CredalSet(frame, [probability(frame.where(f), lower=p, upper=p) for f, p in stated])
    third, fourth = ([label[place] for label in frame] for place in (2, 3))
    assert bounds(model, third) == numbers("2/5 4/5")
    assert bounds(condition_natural(model, frame.where(c=True)), fourth) == numbers("3/8 3/4")
    alike, target = frame.where(lambda a, b: a == b), frame.where(lambda a, b: not (a and b))
    assert condition_natural(model, alike).lower_probability(target) == 0
    assert credal.condition_regular(model, alike).lower_probability(target) == 1


def test_unstable_program():
    """examples/instability.txt, adapted from Robinson (1977)."""
    rules = [expectation([1, "2/3", 0, 2], upper="1/2"), expectation([0, 1, 3, 0], upper="3/2")]
    model = CredalSet(range(4), rules)
    assert model.upper_expectation([0, 2, 2, 0]) == 2
    assert has_vertices(model, "0 3/4 1/4 0", "1/2 0 1/2 0")


def test_oil_wildcatter():
    """The data of Kikuti, Cozman and de Campos (2005), in tests/lowprev.txt."""
    first = box(".5 .222 .125", ".666 .272 .181")
    parts = [first, box(".222 .363 .25", ".333 .444 .363"), box(".111 .333 .454", ".166 .363 .625")]
    joint = credal.marginal_extension(box(".181 .333 .444", ".222 .363 .454"), parts)
    assert bounds(joint, [-7, 5, 20] * 3) == numbers("5.846906 8.486768")
    assert not credal.check_coherent(first.assessments)
    assert tuple(map(first.lower_probability, range(3))) == numbers(".547 .222 .125")
    assert tuple(first.contour().values()) == numbers(".653 .272 .181")


@pytest.mark.parametrize(
    "other", [expectation([3, 2, 1, 0], lower=2.5), expectation([2, 4, 6, 0], upper=3)]
)
def test_sure_loss(other):
    """tests/lowprev.txt."""
    stated = Assessments(range(4), [expectation([1, 2, 3, 0], lower=2.5), other])
    for verdict in credal.check_avoids_sure_loss(stated), credal.check_coherent(stated):
        assert not verdict and verdict.verify()


def test_hall_and_lawry():
    """Hall and Lawry (2004), Example 2, as quoted in improb/lowprev/lowprob.py."""
    values = [0, 895, 2743, 2668, 1063, 3947, 4506, 2959, 5837, 4835, 4079, 7248, 6224, 6072, 7502]
    lower = belief.Capacity.from_array(range(4), [*values, 10**4], order="size", denominator=10**4)
    safe, coherent = credal.check_avoids_sure_loss(lower), credal.check_coherent(lower)
    assert safe and not coherent and safe.verify() and coherent.verify()
    assert not belief.check_belief_function(lower)
    masses = [309, 943, 1001, 426, 1029, 348, -736, -816, -846, -775, 1748]
    assert [m * 10**4 for m in belief.moebius(lower).to_array(order="size")] == values[:5] + masses


def test_the_choquet_integral_is_not_the_natural_extension():
    """examples/mobius.txt; the second example is worked by hand from its two vertices."""
    values = dict.fromkeys(
        [(0, 2), (0, 3), (1, 2), (1, 3), *itertools.combinations(range(4), 3)], "1/2"
    )
    lower = belief.Capacity(range(4), values, default=0)
    assert credal.natural_extension(lower).lower_expectation([2, 0, 1, 1]) == 1
    assert belief.choquet(lower, [2, 0, 1, 1]) == Fraction(1, 2)
    assert belief.moebius(lower).to_array(order="size")[5:] == list(
        numbers("0 1/2 1/2 1/2 1/2 0 -1/2 -1/2 -1/2 -1/2 1")
    )
    pair = CredalSet.from_vertices(range(4), [[0.5, 0.5, 0, 0], [0.25] * 4])
    envelope = credal.lower_envelope(pair)
    assert credal.core(envelope).lower_expectation([0, 3, 1, 2]) == Fraction(3, 2)
    assert belief.choquet(envelope, [0, 3, 1, 2]) == Fraction(5, 4)


def test_independent_natural_extension():
    """examples/twomonotone.txt."""
    first = CredalSet.from_intervals(["A", "B"], [0.4, 0.4])
    joint = credal.independent_natural_extension(
        first, CredalSet.from_intervals(["X", "Y"], [0.3, 0.5])
    )
    rules = [expectation([1, 1, 0, 0], lower=0.4, upper=0.6, given=on) for on in ([0, 2], [1, 3])]
    rules += [expectation([1, 0, 1, 0], lower=0.3, upper=0.5, given=on) for on in ([0, 1], [2, 3])]
    events = [[0, 1, 0, 0], [1, 1, 0, 0], [0, 1, 1, 0], [1, 1, 1, 0]]
    for model in joint, CredalSet(range(4), rules):
        assert tuple(map(model.lower_expectation, events)) == numbers("1/5 2/5 2/5 29/50")
        assert not belief.check_2_monotone(model)


def test_generalised_bayes_rule():
    """tests/lowprev.txt; then tests/test.r of improb-redux, commit 1015280."""
    doors = CredalSet(range(4), [probability(e, lower="1/3") for e in ([0, 1], 2, 3)])
    opened = condition_natural(doors, [0, 3])
    assert tuple(map(opened.lower_probability, ([0, 1], [2, 3]))) == numbers("0 1/2")
    points = [".3 .7 0", ".25 .7 .05", ".25 .4 .35", ".5 .4 .1", ".5 .5 0"]
    hull = CredalSet.from_vertices(range(3), map(numbers, points))
    assert bounds(condition_natural(hull, [1, 2]), [0, 2, -3]) == numbers("-1/3 2")


def test_a_conditioned_set_can_be_smaller_than_the_core_of_its_envelope():
    """By hand: the set runs from (1/2, 0, 1/2) to the uniform distribution on a, b and c."""
    mass = belief.MassFunction([*ABC, "d"], dict.fromkeys(["a", "c", ("b", "d")], "1/3"))
    given = condition_natural(mass, ABC)
    assert given.lower_expectation([0, 1, 2, 0]) == 1
    assert belief.choquet(credal.lower_envelope(given), [0, 1, 2, 0]) == Fraction(5, 6)


def test_inputs_that_break_floats():
    """By hand."""
    point = [0.1, 0.2, 0.7]
    assert has_vertices(CredalSet.from_intervals(ABC, point, point), ".1 .2 .7")
    gap = CredalSet(ABC, [expectation([1, -1, 0], lower=0.5)])
    assert has_vertices(gap, "1/2 0 1/2", "3/4 1/4 0", "1 0 0")
    for scale in 1e-8, 1e8:
        half = CredalSet(ABC, [expectation([scale, 0, 0], lower=scale / 2)])
        assert has_vertices(half, "1/2 0 1/2", "1/2 1/2 0", "1 0 0")
    assert has_vertices(
        CredalSet(ABC, [expectation([2, 2, 2], lower=2)]), "1 0 0", "0 1 0", "0 0 1"
    )
    whole = CredalSet(ABC, [expectation(np.array([3, 1, 0]), lower=np.int64(2))])
    assert has_vertices(whole, "1/2 1/2 0", "2/3 0 1/3", "1 0 0")


@pytest.mark.parametrize(
    "rules",
    [
        [probability(label, lower=p) for label, p in zip(ABC, [0.5, 0.3, 0.3], strict=True)],
        [probability("a", lower=0.6), probability("b", lower=0.40000001)],
        [probability(e, lower=p, upper=p) for e, p in [({"a", "b"}, 0.25), ({"b", "c"}, 0.5)]],
        [expectation([2, 2, 2], lower=3)],
    ],
)
def test_empty_sets_raise_with_the_bet(rules):
    with pytest.raises(credal.SureLossError, match=r"Staking .* loses at least") as error:
        CredalSet(ABC, rules)
    verdict = credal.check_avoids_sure_loss(Assessments(ABC, rules))
    assert verdict.witness == error.value.witness and verdict.verify()
