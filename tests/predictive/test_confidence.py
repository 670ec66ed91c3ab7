import math
import pickle
from collections import Counter
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from belief.errors import InputError, InputTypeError
from predictive import aregui_denoeux, confidence_region, denoeux
from predictive.confidence import GRID, INTERVALS, confidence_box
from predictive.counts import count_vectors

EXAMPLE = [91, 49, 37, 43]  # Denoeux (2006), Example 1
PREDICTORS = [confidence_region, denoeux, aregui_denoeux]


def ends(counts, alpha=0.05, intervals="goodman"):
    box = confidence_box(counts, alpha, intervals)
    return [[Fraction(end, GRID) for end in side] for side in (box.lower, box.upper)]


# The first four are printed on R's help page of multinomCI; the fourth quotes Sangeetha et al.
# (2013), Table 2.
@pytest.mark.parametrize(
    ("counts", "intervals", "lower", "upper"),
    [
        (
            EXAMPLE,
            "goodman",
            "0.3342025 0.1608587 0.1145513 0.1374690",
            "0.4978332 0.2998874 0.2401121 0.2702358",
        ),
        (
            [35, 74, 22, 69],
            "goodman",
            "0.11801881 0.28986972 0.06611447 0.26687843",
            "0.2516431 0.4579951 0.1774798 0.4324988",
        ),
        (
            [35, 74, 22, 69],
            "wilson",
            "0.12860515 0.30612608 0.07377244 0.28259794",
            "0.2336443 0.4387737 0.1609269 0.4132441",
        ),
        (
            [56, 72, 73, 59, 62, 87, 58],
            "quesenberry-hurst",
            "0.076 0.104 0.106 0.081 0.087 0.131 0.080",
            "0.183 0.222 0.225 0.191 0.198 0.258 0.188",
        ),
        (
            [3, 0, 1, 0],
            "goodman",
            "0.226925 0.000000 0.031585 0.000000",
            "0.968415 0.609319 0.773075 0.609319",
        ),
    ],
)
def test_known_intervals(counts, intervals, lower, upper):
    region = confidence_region(counts, intervals=intervals)
    for bound, printed in (region.lower_probability, lower), (region.upper_probability, upper):
        for label, text in enumerate(printed.split()):
            assert f"{float(bound(label)):.{len(text) - 2}f}" == text


def test_example_1_in_the_tests_of_pyds_and_metidafreq():
    lower, upper = ends(EXAMPLE)
    assert [round(float(end), 2) for end in lower] == [0.33, 0.16, 0.11, 0.14]
    printed = [0.3342024783268433, 0.4978332073846343, 0.11455134046157951, 0.24011208358778185]
    assert [lower[0], upper[0], lower[2], upper[2]] == pytest.approx(printed, abs=1e-12)


def test_the_quantile_in_martins_slides_gives_wilsons_intervals():
    lower, _ = ends(EXAMPLE, intervals="wilson")
    assert [round(float(end), 2) for end in lower] == [0.35, 0.17, 0.12, 0.15]


def test_tiny_alpha():
    region = confidence_region([0, 2000], 1e-9, intervals="clopper-pearson")
    assert (region.lower_probability(0), round(float(region.upper_probability(0)), 7)) == (
        0,
        0.0109939,
    )


def is_rejected(p, hits, draws, size, alpha, intervals):
    """Whether the test that the interval inverts finds `p` too small, for `hits` of `draws`."""
    if p <= 0 or p * draws >= hits:
        return p <= 0
    if intervals == "clopper-pearson":
        a, b = p.numerator, p.denominator
        tail = sum(
            math.comb(draws, j) * a**j * (b - a) ** (draws - j) for j in range(hits, draws + 1)
        )
        return tail * 2 * size <= alpha * b**draws
    with mpmath.workdps(80):
        score = mpmath.mpmathify((hits - draws * p) ** 2 / (draws * p * (1 - p)))
        degrees = size - 1 if intervals == "quesenberry-hurst" else 1
        tail = mpmath.gammainc(degrees / 2, score / 2, regularized=True)
        return tail <= mpmath.mpmathify(alpha / size if intervals == "goodman" else alpha)


def assert_rounded_outward(counts, alpha, intervals):
    for count, low, high in zip(counts, *ends(counts, alpha, intervals), strict=True):
        for end, hits in (low, count), (1 - high, sum(counts) - count):
            test = hits, sum(counts), len(counts), alpha, intervals
            assert end >= 0 and is_rejected(end, *test)
            assert not is_rejected(end + Fraction(1, 10**12), *test)


@pytest.mark.parametrize("intervals", INTERVALS)
@given(
    st.lists(st.integers(0, 40), min_size=2, max_size=5).filter(any),
    st.sampled_from(["1/20", "1/2", "1e-9", "1e-300", "0.999999999999"]).map(Fraction),
)
def test_ends_are_rounded_outward_by_at_most_1e_12(intervals, counts, alpha):
    assert_rounded_outward(counts, alpha, intervals)


@pytest.mark.parametrize("intervals", INTERVALS)
def test_large_samples(intervals):
    huge = [] if intervals == "clopper-pearson" else [[10**9, 3, 0], [10**40, 3 * 10**40, 1]]
    for counts in [300, 290], *huge:
        assert_rounded_outward(counts, Fraction(1, 1000), intervals)


@pytest.mark.parametrize("counts", [[10**6, 3 * 10**6], [10**8, 5, 10**7], [4000, 70, 900]])
@pytest.mark.parametrize("alpha", [0.9, 0.05, 1e-12])
def test_clopper_pearson_against_scipy(counts, alpha):
    from scipy.special import betaincinv

    hits = np.array(counts)
    expected = betaincinv(hits, hits.sum() - hits + 1, alpha / 2 / len(hits))
    assert ends(counts, alpha, "clopper-pearson")[0] == pytest.approx(expected, abs=1e-11)


def coverage(theta, n, intervals):
    total = 0
    for counts in count_vectors(n, len(theta)):
        if all(a <= p <= b for p, a, b in zip(theta, *ends(counts, 0.05, intervals), strict=True)):
            terms = (p**c / math.factorial(c) for p, c in zip(theta, counts, strict=True))
            total += math.factorial(n) * math.prod(terms)
    return total


def test_only_clopper_pearson_covers_in_small_samples():
    assert round(coverage([0.98, 0.01, 0.01], 10, "goodman"), 3) == 0.817
    for theta in [0.98, 0.01, 0.01], [0.5, 0.3, 0.2], [0.31, 0.69]:
        assert coverage(theta, 10, "clopper-pearson") >= 0.95


@pytest.mark.parametrize("predict", PREDICTORS)
def test_a_prediction_claims_no_more_than_its_intervals_give(predict):
    claims = [predict(EXAMPLE, intervals=name).guarantee.split(":")[0] for name in INTERVALS]
    assert claims == ["Asymptotic", "None jointly", "Asymptotic", "Finite-sample"]
    prediction = predict(EXAMPLE, 0.1)
    assert "9/10" in prediction.guarantee and "outward" in prediction.approximations[0]
    assert prediction.settings == {"alpha": sympy.Rational(1, 10), "intervals": "goodman"}
    assert pickle.loads(pickle.dumps(prediction)).contour() == prediction.contour()


def test_the_envelope_of_thousands_of_categories():
    counts = [label % 97 for label in range(3000)]
    region, (lower, upper) = confidence_region(counts), ends(counts)
    for cut in 1, 1500, 2999:
        expected = max(sum(lower[:cut]), 1 - sum(upper[cut:]))
        assert region.lower_probability(range(cut)) == expected


@pytest.mark.parametrize("predict", PREDICTORS)
def test_forms_of_counts_and_edge_cases(predict):
    expected = list(predict([3, 1]).contour().values())
    for counts in np.array([3, 1]), {"x": 3, "y": 1}, Counter("xxyx"):
        assert list(predict(counts).contour().values()) == expected
    assert predict([5]).lower_probability(0) == 1
    nothing = predict([0] * 40)
    assert nothing.lower_probability(range(39)) == 0 and not nothing.approximations


@pytest.mark.parametrize("predict", PREDICTORS)
def test_bad_input(predict):
    for counts in (
        [],
        [3, -1],
        [1.5, 2],
        [math.nan, 1],
        [sympy.Symbol("n"), 1],
        {0: 1, 1: 1, "?": 1},
    ):
        with pytest.raises(InputError, match=r"count|missing"):
            predict(counts)
    for alpha in 0, 1, -0.1, 95, sympy.Symbol("a"):
        with pytest.raises(InputError, match="alpha"):
            predict(EXAMPLE, alpha)
    for alpha in math.nan, None, "five":
        with pytest.raises((InputError, InputTypeError), match=str(alpha)):
            predict(EXAMPLE, alpha)
    for name in "wald", None, ["wilson"]:
        with pytest.raises(InputError, match="clopper-pearson"):
            predict(EXAMPLE, intervals=name)
