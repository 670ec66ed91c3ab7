"""What every model promises, whatever its numbers."""

import copy
import pickle
from dataclasses import replace

import pytest
import sympy
from sympy import Rational

import belief
import credal
import predictive
from tests.contract.operations import EVENTS, bounds, close, plain
from tests.contract.specimens import NUMBERS, RATIONAL, build, cases, relabelled, x

FORMATS = ["text", "markdown", "html", "latex", "csv"]


def over(*arguments):
    return pytest.mark.parametrize(("kind", "number"), cases(*arguments))


@over(RATIONAL)
def test_bounds_are_the_extremes_over_the_vertices(kind, number):
    i = NUMBERS[number]
    model = build(kind, i)
    vertices = credal.core(model).vertices()
    assert all(min(point) >= 0 and sum(point) == 1 for point in vertices)
    assert len(set(vertices)) == len(vertices)
    gambles = [[int(place in event) for place in range(3)] for event in EVENTS]
    gambles.append(list(map(belief.number, i.values)))
    means = [[sum(map(sympy.Mul, point, f)) for point in vertices] for f in gambles]
    expected = [(min(row), max(row)) for row in means]
    assert bounds(model, i) == bounds(credal.core(model), i) == expected
    assert list(model.contour().values()) == [upper for _, upper in expected[:3]]
    table = model.to_capacity()
    assert [table[i.event(*event)] for event in EVENTS] == [lower for lower, _ in expected[:6]]


@over(RATIONAL, 4)
def test_bounds_are_conjugate_and_ordered(kind, number):
    i = NUMBERS[number]
    model = build(kind, i)
    found = bounds(model, i)
    assert all(isinstance(low, Rational) and low <= high for low, high in found)
    assert [low for low, _ in found[:6]] == [1 - high for _, high in found[5::-1]]
    shifted = {label: 5 - 3 * belief.number(value) for label, value in i.gamble.items()}
    assert model.lower_expectation(shifted) == 5 - 3 * found[-1][1]
    assert (model.upper_probability([]), model.lower_probability(i.frame)) == (0, 1)


@over(RATIONAL, 8, 1)
def test_the_descriptions_of_a_set_agree(kind, number):
    i = NUMBERS[number]
    own = credal.core(build(kind, i))
    assert credal.CredalSet(own.frame, own.facets()) == own == credal.core(own.assessments)
    assert credal.CredalSet.from_vertices(own.frame, list(own.vertices())) == own
    assert set(own.iterate_vertices()) == set(own.vertices())
    best = own.minimizer(i.gamble)
    mean = sum(best[label] * belief.number(value) for label, value in i.gamble.items())
    assert best in own and mean == own.lower_expectation(i.gamble)


@over(RATIONAL, 4, 2)
def test_labels_and_their_order_do_not_matter(kind, number):
    i = NUMBERS[number]
    model, other = build(kind, i), relabelled(i)
    assert bounds(build(kind, other), other) == bounds(model, i)
    reordered = build(kind, replace(i, order=(1, 2, 0)))
    assert reordered.underlying == model.underlying
    assert hash(reordered.underlying) == hash(model.underlying)


@over(["symbol"])
def test_subs_commutes_with_bounds(kind, number):
    i = NUMBERS[number]
    model = build(kind, i)
    general = bounds(model, i)
    for value in Rational(1, 10**30), Rational(1, 3), Rational(3, 7):
        expected = bounds(build(kind, replace(i, rate=value, assume=None)), i)
        assert [tuple(end.subs(x, value) for end in pair) for pair in general] == expected
        assert bounds(model.subs(x, value), i) == expected


@over(["radical"], 2)
def test_a_radical_agrees_with_a_rational_near_it(kind, number):
    i = NUMBERS[number]
    near = replace(i, rate=Rational(str(i.rate.evalf(40))))
    for found, expected in zip(
        bounds(build(kind, i), i), bounds(build(kind, near), i), strict=True
    ):
        assert close(found[0], expected[0], 35) and close(found[1], expected[1], 35)


@over(["small"])
def test_a_model_cannot_be_changed(kind, number):
    i = NUMBERS[number]
    model = build(kind, i)
    before = bounds(model, i), dict(model.contour())
    for name in ("frame", "validity", "new"):
        with pytest.raises(AttributeError):
            setattr(model, name, None)
        with pytest.raises(AttributeError):
            delattr(model, name)
    model.contour().clear()
    credal.core(model).minimizer(i.gamble).clear()
    with pytest.raises(ValueError, match="read-only"):
        model.to_capacity().table.numerators[1] = 1
    assert (bounds(model, i), model.contour()) == before


@over(NUMBERS, 11)
def test_a_used_model_is_copied_pickled_and_saved(kind, number):
    i = NUMBERS[number]
    model = build(kind, i if number != "small" else (i := relabelled(i)))
    expected = bounds(model, i)
    saved = predictive.loads(predictive.dumps(model))
    for again in copy.deepcopy(model), pickle.loads(pickle.dumps(model)), saved:
        assert (type(again), again.frame) == (type(model), model.frame)
        assert again.parameters == model.parameters and repr(again) == repr(model)
        for found, value in zip(sum(bounds(again, i), ()), sum(expected, ()), strict=True):
            assert close(found.subs(x, Rational(1, 5)), value.subs(x, Rational(1, 5)))
    assert pickle.loads(pickle.dumps(plain(model, i), protocol=2)) == plain(model, i)


@over(NUMBERS, 11, 5)
def test_a_table_shows_every_label(kind, number):
    model = build(kind, replace(NUMBERS[number], names=("alder", "birch", "cedar")))
    for text in (belief.table(model, format, show="labels") for format in FORMATS):
        assert "alder" in text and "cedar" in text
    assert belief.table(model)
