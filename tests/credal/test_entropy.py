"""Lower and upper entropy, against published values and scipy's optimiser."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.special import entr, xlogy

import belief
import credal
from credal import CredalSet


def idm(counts):
    masses = {**dict(enumerate(counts)), range(len(counts)): 2}
    return belief.MassFunction(range(len(counts)), masses, normalize=True)


def npi(counts):
    lower, upper = ([Fraction(max(c + d, 0), sum(counts)) for c in counts] for d in (-1, 1))
    return CredalSet.from_intervals(range(len(counts)), lower=lower, upper=upper)


# github cran/imptree@878fe54 tests/testthat/test-03_idm.R and test-02_npi.R
@pytest.mark.parametrize(
    ("model", "most", "least"),
    [
        (idm([0, 0, 1, 1]), ".25 .25 .25 .25", "0 0 .25 .75"),
        (idm([2, 3, 1, 2, 0]), ".2 .3 .15 .2 .15", "0 .1 .2 .2 .5"),
        (npi([0, 0, 1, 3]), "1/6 1/6 1/6 .5", "0 0 0 1"),
        (
            npi([3, 3, 2, 3, 4, 5, 0, 0]),
            ".1375 .1375 .1375 .1375 .15 .2 .05 .05",
            "0 0 .05 .1 .1 .2 .25 .3",
        ),
    ],
)
def test_published_extremes(model, most, least):
    upper, lower = credal.upper_entropy(model), credal.lower_entropy(model)
    assert list(upper.distribution.values()) == [*map(Fraction, most.split())]
    assert sorted(lower.distribution.values()) == [*map(Fraction, least.split())]
    assert upper.error == lower.error == 0


def test_the_least_entropy_is_not_a_local_one():
    box = CredalSet.from_intervals(range(3), lower=[0.1] * 3, upper=[0.8] * 3)
    assert float(credal.lower_entropy(box)) == pytest.approx(0.921928, abs=5e-7)
    assert credal.upper_entropy(box, base=sympy.E).value == sympy.log(3)


def test_vertices_that_floats_cannot_tell_apart():
    third, gap = Fraction(1, 3), Fraction(1, 10**30)
    for side in (gap, -gap):
        model = CredalSet.from_vertices(
            [0, 1], [[third, 1 - third], [1 - third + side, third - side]]
        )
        assert min(credal.lower_entropy(model).distribution.values()) == min(third, third - side)


def test_brandeis_dice():
    # A die of mean 4.5 has most entropy at a geometric law, whose ratio solves a polynomial.
    found = credal.upper_entropy(CredalSet(range(6), [credal.expectation(range(1, 7), lower=4.5)]))
    ratio = max(np.roots([face - 4.5 for face in range(6, 0, -1)]).real)
    law = ratio ** np.arange(6) / (ratio ** np.arange(6)).sum()
    assert 0 < found.error < 1e-10
    assert float(found) == pytest.approx(entr(law).sum() / math.log(2), abs=1e-10)


@given(
    st.lists(
        st.lists(st.integers(0, 9), min_size=5, max_size=5).filter(any), min_size=1, max_size=6
    )
)
@example([[0, 0, 2, 0, 5], [1, 1, 0, 0, 0], [0, 0, 4, 8, 4], [7, 7, 0, 3, 0]])
def test_any_polytope(weights):
    model = CredalSet.from_vertices(
        range(5), [[Fraction(w, sum(row)) for w in row] for row in weights]
    )
    points = np.array(weights) / np.sum(weights, axis=1, keepdims=True)
    shares = np.full(len(points), 1 / len(points))
    for _ in range(2000):  # Blahut and Arimoto's iteration: it ends within log(6)/2000 of the top
        shares *= np.exp(-xlogy(points, shares @ points).sum(axis=1))
        shares = np.maximum(shares / shares.sum(), 1e-100)
    rough = entr(shares @ points).sum()
    found = credal.upper_entropy(model, base=sympy.E)
    assert model.contains(found.distribution) and found.error < 1e-9
    assert rough - 1e-9 <= float(found) <= rough + 1e-3
    law = np.array(list(found.distribution.values()), dtype=float)
    assert float(found) == pytest.approx(entr(law).sum(), abs=1e-12)
    # By Gibbs's inequality, no mixture has more entropy than the largest cross-entropy.
    assert -xlogy(points, law).sum(axis=1).min() <= float(found) + 1e-8
    least = credal.lower_entropy(model, base=sympy.E)
    assert float(least) == pytest.approx(entr(points).sum(axis=1).min(), abs=1e-12)


@given(st.sampled_from([4, 11]), st.data())
def test_the_most_even_point_of_a_belief_function(size, data):
    masks = data.draw(st.lists(st.integers(1, 2**size - 1), min_size=1, max_size=6))
    m = belief.MassFunction.from_masks(
        range(size), masks, [3**i for i in range(len(masks))], normalize=True
    )
    point = credal.upper_entropy(m).distribution
    # It is the most even point exactly when it fits, and each upper level set has just its belief.
    assert credal.core(m).contains(point)
    for level in point.values():
        above = [label for label in point if point[label] >= level]
        assert m.belief(above) == sum(point[label] for label in above)


@pytest.mark.parametrize("size", [2, 5, 8, 40])
def test_the_most_even_point_of_a_mixture(size, effort):
    for seed in range(effort * (1 + 24 // size)):
        first, second = (belief.random_mass(range(size), 3, rng=2 * seed + i) for i in (0, 1))
        lower = [Fraction(label % 4, 3 * size) for label in range(size)]
        parts = [first, second, CredalSet.from_intervals(range(size), lower)]
        model = credal.mixture(parts, [0.3, 0.1, 0.6])
        found = credal.upper_entropy(model)
        point = found.distribution
        assert found.error == 0 and model.contains(point)
        for level in set(point.values()):
            above = [label for label in point if point[label] >= level]
            assert model.lower_probability(above) == sum(point[label] for label in above)


def test_a_tiny_entropy_keeps_its_digits():
    tiny = Fraction(1, 10**200)  # the entropy is tiny (1 - log tiny) nats, to first order
    found = credal.lower_entropy(belief.precise([tiny, 1 - tiny]), base=sympy.E)
    assert float(found) * 1e200 == pytest.approx(1 + 200 * math.log(10))


def test_the_base_may_hold_a_symbol():
    base = 2 + sympy.Symbol("x", positive=True)
    found = credal.upper_entropy(belief.vacuous(range(3)), base=base)
    assert repr(found) == "Entropy(log(3)/log(x + 2) in base x + 2, exact)"
