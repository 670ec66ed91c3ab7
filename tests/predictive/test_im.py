"""Martin's prediction IM, against its definition and its promise."""

import pickle
import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
import sympy
from flint import fmpq_poly
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

import predictive
from belief.errors import InputError, InputTypeError, LimitError, UndecidedError
from predictive import prediction_im, relative_likelihood
from predictive.methods.im import prediction_im_is_slow, predictor
from tests.predictive import im_oracle as oracle

ACCURACY = Rational(1, 10**9)
small_counts = st.lists(st.integers(0, 12), min_size=1, max_size=6)


def contour(counts, **options):
    return list(prediction_im(counts, **options).contour().values())


# The first counts are Example 1 of Denoeux (2006), as on Martin's slides (ST790, 2022, week 11a).
# The values, the best on the family, were computed independently of this code.
@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((91, 49, 37, 43), [1, 0.5200856030, 0.4512931664, 0.4879913556]),
        ((4, 6), [193 / 512, 1]),
        ((2, 1, 0), [1, 14 / 27, 8 / 27]),
        ((5, 3, 1), [1, 0.436925265, 0.176818868]),
        ((7, 0, 0), [1, 0.0490874053, 0.0490874053]),
        ((10, 9, 2, 1), [1, 0.693885309, 0.222136122, 0.135521507]),
    ],
)
def test_known_contours(counts, expected):
    assert [float(value) for value in contour(counts)] == pytest.approx(expected, abs=6e-10)


def test_exact_contours():
    assert contour([4, 6], exact=True) == [Rational(193, 512), 1]
    assert contour([2, 1, 0], exact=True) == [1, Rational(14, 27), Rational(8, 27)]
    # One observation: the next differs from it with chance 1 - Σθ², which is largest at uniform θ.
    assert contour([1, 0, 0, 0, 0], exact=True) == [1, *[Rational(4, 5)] * 4]
    # With u = p(1 - p), the chance of 4 of a kind and then the other is u(1 - 3u).
    assert contour([4, 0], exact=True) == [1, Rational(1, 12)]


def test_an_exact_contour_that_is_a_surd():
    # For 6 of a kind the chance is u(1 - 5u + 5u²), with its maximum at u = (5 - √10)/15.
    u = (5 - sympy.sqrt(10)) / 15
    expected = sympy.expand(u * (1 - 5 * u + 5 * u**2))
    assert abs((contour([6, 0], exact=True)[1] - expected).evalf(40, chop=True)) < 1e-35


@pytest.mark.parametrize(
    "counts", [(3, 1), (5, 0, 0), (3, 2, 0), (2, 2, 1), (2, 1, 0, 0), (4, 1, 1)]
)
def test_the_contour_is_the_maximum_of_the_definition_on_the_family(counts):
    p, size = sympy.Symbol("p"), len(counts)
    rounded, exact = contour(counts), contour(counts, exact=True)
    for category in range(size):
        outcomes, values = oracle.extreme_outcomes(counts, category), []
        for cells in range(1, size):
            chance = sympy.Poly(oracle.chance(outcomes, oracle.family_member(p, cells, size)), p)
            turns = [root.evalf(40) for root in chance.diff().real_roots()]
            values += [chance(point) for point in [0, 1, *turns] if 0 <= point <= 1]
        assert abs(exact[category].evalf(40) - max(values)) < 1e-30
        assert 0 <= rounded[category] - max(values) <= ACCURACY


@pytest.mark.parametrize(
    ("counts", "weights", "with_one_p"),
    [
        ((4, 2, 1, 0, 0, 0), [192269] * 3 + [141064] * 3, 0.475185807),
        ((4, 2, 2, 0, 0, 0, 0), [196626] * 2 + [121350] * 5, 0.513752341),
    ],
)
def test_counts_for_which_one_p_is_not_enough(counts, weights, with_one_p):
    # The weights are the best of many local searches on the definition.
    chance = oracle.chance(oracle.extreme_outcomes(counts, 1), weights)
    reached = Rational(chance, sum(weights) ** (sum(counts) + 1))
    assert reached > with_one_p + 1e-5
    for options in ({}, {"exact": True}, {"certify": 1e-9}):
        assert 0 <= contour(counts, **options)[1].evalf(30) - reached < 2e-9


@pytest.mark.parametrize(
    ("counts", "bar"), [((4, 2, 1, 0, 0, 0), "0.475186"), ((4, 2, 2, 0, 0, 0, 0), "0.513753")]
)
def test_one_p_stays_below_those_values_by_sturms_theorem(counts, bar):
    outcomes, bar = oracle.extreme_outcomes(counts, 1), Rational(bar)
    for cells in range(1, len(counts)):
        chance = oracle.chance(
            outcomes, oracle.family_member(fmpq_poly([0, 1]), cells, len(counts))
        )
        room = bar - sympy.Poly([*map(str, reversed(chance.coeffs()))], sympy.Symbol("p"))
        assert room.eval(0) > 0
        assert room.count_roots(0, 1) == 0
    assert contour(counts)[1] > bar + 1e-5


@pytest.mark.parametrize("counts", [(4, 2, 1), (6, 0, 0), (3, 2, 1, 0), (2, 1, 1, 0, 0)])
def test_no_distribution_on_a_grid_exceeds_the_contour(counts):
    steps = 36 // len(counts)
    grid = {tuple(sorted(point)) for point in oracle.samples(steps, len(counts))}
    for category, value in enumerate(contour(counts)):
        outcomes = oracle.extreme_outcomes(counts, category)
        best = max(oracle.chance(outcomes, point) for point in grid)
        assert value - Rational(1, 20) < Rational(best, steps ** (sum(counts) + 1)) <= value


@pytest.mark.parametrize(("n", "size"), [(0, 2), (1, 3), (10, 2), (7, 3), (5, 4), (3, 6)])
def test_validity_by_enumerating_every_sample(n, size, effort):
    contours = {sample: contour(sample) for sample in oracle.samples(n, size)}
    rng = random.Random(n)
    weights = [[1] * used + [0] * (size - used) for used in range(1, size + 1)]
    weights += [[rng.randint(1, 9) ** 2 for _ in range(size)] for _ in range(8 * effort)]
    for weight in weights:
        law = Counter()
        for sample, values in contours.items():
            for category, value in enumerate(values):
                law[value] += oracle.chance([(sample, category)], weight)
        error = 0
        for alpha in sorted(law):
            error += Rational(law[alpha], sum(weight) ** (n + 1))
            assert error <= alpha
        assert error == 1


@given(small_counts, st.randoms(use_true_random=False))
def test_the_contour_follows_the_counts_and_not_their_order(counts, rng):
    values = dict(zip(counts, contour(counts), strict=True))
    assert values[max(counts)] == 1
    assert [values[count] for count in sorted(values)] == sorted(values.values())
    assert all(value.is_Rational and value > 0 for value in values.values())
    shuffled = rng.sample(counts, len(counts))
    assert contour(shuffled) == [values[count] for count in shuffled]


def test_the_prediction_is_consonant_and_keeps_its_labels():
    prediction = prediction_im(Counter("aaaaabbbc"))
    assert sorted(map(sorted, prediction.mass)) == [["a"], ["a", "b"], ["a", "b", "c"]]
    assert prediction.prediction_set(0.2) == {"a", "b"}
    assert prediction.lower_probability("a") == 1 - prediction.contour()["b"]
    assert contour(np.array([5, 3, 1])) == list(prediction.contour().values())


@pytest.mark.parametrize("options", [{}, {"exact": True}, {"certify": 1e-6}])
def test_predictions_can_be_pickled(options):
    prediction = prediction_im([5, 3, 1], **options)
    assert pickle.loads(pickle.dumps(prediction)) == prediction


@pytest.mark.parametrize("counts", [[0], [5], [0, 0, 0], [3, 3], [10**30] * 4])
@pytest.mark.parametrize("options", [{}, {"exact": True}, {"certify": 1e-9}])
def test_equal_counts_give_the_vacuous_prediction_exactly(counts, options):
    prediction = prediction_im(counts, **options)
    assert list(prediction.contour().values()) == [1] * len(counts)
    assert prediction.approximations == ()


@pytest.mark.parametrize("size", [3, 99, 400])
def test_many_categories_with_few_observations(size):
    assert 0 <= contour([1] + [0] * (size - 1))[-1] - (1 - Rational(1, size)) <= ACCURACY
    counts = [3, 1] + [0] * (size - 2)
    for rounded, exact in zip(contour(counts)[:3], contour(counts, exact=True), strict=False):
        assert 0 <= (rounded - exact).evalf(30) <= ACCURACY


def test_a_large_sample_of_one_kind():
    # The chance is p^n (1 - p) + p (1 - p)^n, and at p = n/(n+1) the second term is under 1e-9999.
    n = 10_000
    peak = Fraction(n**n, (n + 1) ** (n + 1))
    value = contour([n, 0])[1]
    assert 0 < Fraction(value.p, value.q) - peak < 1e-9


@pytest.mark.parametrize("counts", [(4, 6), (5, 3, 1), (7, 0, 0), (6, 4, 2, 1), (2, 1, 0, 0, 0, 0)])
@pytest.mark.parametrize("tolerance", [Rational(2), Rational(1, 100), ACCURACY])
def test_the_enclosure_holds_the_exact_value(counts, tolerance):
    prediction = prediction_im(counts, certify=tolerance)
    for label, exact in enumerate(contour(counts, exact=True)):
        low, high = prediction.enclosure[label]
        assert low <= exact.evalf(30) <= high == prediction.contour()[label]
        assert high - low <= tolerance


def test_one_kind_of_observation_is_certified_in_any_number_of_categories():
    # Subdivision would crawl here: the chance hardly depends on how the unseen categories share.
    low, high = prediction_im([7] + [0] * 200, certify=1e-9).enclosure[1]
    assert float(low) == pytest.approx(0.0490874053, abs=1e-10) == float(high)


def test_certifying_corrects_a_family_that_falls_short(monkeypatch):
    monkeypatch.setattr(predictor, "enclose_on_family", lambda *_: [(0.1, 0.1), (0.2, 0.2)])
    values = contour([5, 3, 1], certify=1e-7)
    assert [float(v) for v in values] == pytest.approx([1, 0.436925265, 0.176818868], abs=2e-7)
    with pytest.raises(UndecidedError, match="more than the family reaches"):
        prediction_im([5, 3, 1], exact=True, certify=1e-7)


@pytest.mark.parametrize(
    ("counts", "options", "on_family", "rounded"),
    [
        ([5, 3, 1], {}, True, True),
        ([5, 3, 1], {"exact": True}, True, False),
        ([5, 3, 1], {"certify": 1e-6}, False, True),
        ([5, 3, 1], {"exact": True, "certify": 1e-6}, True, False),
        ([4, 6], {}, False, True),
        ([7, 0, 0, 0, 0, 0], {}, False, True),
    ],
)
def test_the_prediction_says_what_is_approximate(counts, options, on_family, rounded):
    prediction = prediction_im(counts, **options)
    notes = " ".join(prediction.approximations)
    assert ("not proved" in notes, "family" in prediction.guarantee) == (on_family, on_family)
    assert ("rounded up" in notes) == rounded
    assert (prediction.enclosure is None) == ("certify" not in options)


@pytest.mark.parametrize(
    "counts", [[], [1, -1], [1.5, 2], [1, float("nan")], [sympy.Symbol("n"), 1]]
)
def test_bad_counts(counts):
    with pytest.raises(InputError):
        prediction_im(counts)


@pytest.mark.parametrize("tolerance", [0, -1, 1e-12, float("nan"), sympy.Symbol("t")])
def test_bad_tolerances(tolerance):
    with pytest.raises(InputError):
        prediction_im([2, 1], certify=tolerance)


@pytest.mark.parametrize("options", [{"certify": True}, {"exact": "no"}])
def test_options_of_the_wrong_kind(options):
    with pytest.raises(InputTypeError, match=next(iter(options))):
        prediction_im([2, 1], **options)


@pytest.mark.parametrize(
    ("counts", "options"),
    [
        ([10**400, 1], {}),
        ([500_000, 300_000, 200_000], {}),
        ([500, 300, 200], {"exact": True}),
        ([91, 49, 37, 43, 20, 10], {"certify": 1e-3}),
        ([2, 1] + [0] * 300, {"certify": 1e-3}),
    ],
)
def test_jobs_past_a_limit_are_refused(counts, options):
    for function in (prediction_im, prediction_im_is_slow):
        with pytest.raises(LimitError, match=r"predictive\.limits"):
            function(counts, **options)


@pytest.mark.parametrize(
    "counts", [[5 * 10**6, 10**6], [9100, 4900, 3700, 4300], [1] + [0] * 10**5]
)
def test_slow_sizes_are_known_beforehand(counts):
    with predictive.limits(im_roundings=10**9):
        assert prediction_im_is_slow(counts)


def test_limits_hold_for_counts_that_were_met_before():
    prediction_im([5, 3, 1])
    with predictive.limits(im_steps=10), pytest.raises(LimitError):
        prediction_im([5, 3, 1])


@pytest.mark.parametrize(
    "counts", [[0], [4000, 3000, 2000, 1000], range(55, 150, 10), [9] + [0] * 900]
)
def test_usual_sizes_are_not_slow(counts):
    assert not prediction_im_is_slow(counts)


@given(small_counts)
def test_relative_likelihood_matches_the_slides(counts):
    assert list(relative_likelihood(counts).values()) == oracle.eta(tuple(counts))


@pytest.mark.parametrize("value", [0, 2, 3, 7])
def test_relative_likelihood_of_symbolic_counts(value):
    n = sympy.Symbol("n", integer=True, nonnegative=True)
    values = relative_likelihood([n, 3, 0]).values()
    assert [eta.subs(n, value) for eta in values] == oracle.eta((value, 3, 0))


def test_relative_likelihood_refuses_numbers_too_long_to_hold():
    with pytest.raises(LimitError):
        relative_likelihood([10**9, 1])
