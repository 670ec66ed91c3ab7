"""Very long, large or unusual numbers, and callers who have changed a library's settings."""

import io
import itertools
import math
import warnings

import numpy as np
import pytest
import sympy
from scipy import integrate, special, stats
from sympy import Rational as R

import belief
import predictive
from belief import InputError, LimitError
from predictive import Counts, ImpreciseDirichlet

LONG = 10**5000
n, m = sympy.symbols("n m", integer=True, nonnegative=True)
s, x = sympy.symbols("s x", nonnegative=True)
RARE = ImpreciseDirichlet([1, 5000])


@pytest.mark.parametrize(
    "other", [sympy.E, sympy.GoldenRatio, sympy.EulerGamma, sympy.Max(sympy.E, 3, evaluate=False)]
)
def test_a_square_root_beside_another_constant(other):
    strength = sympy.sqrt(2) + other
    lower = ImpreciseDirichlet([1, 2], strength).mean(0).lower
    assert float(lower) == pytest.approx(1 / (3 + float(strength)))


@pytest.mark.parametrize("counts", [[0, 3], [n, 3], [n, m]])
@pytest.mark.parametrize("point", [0, R(3, 10)])
def test_a_symbolic_cdf_is_right_where_a_parameter_is_0(counts, point):
    bounds = ImpreciseDirichlet(counts, s).cdf(0, point)
    for seen, strength in itertools.product([0, 1], [0, 2]):
        values = {n: seen, m: 3, s: strength}
        plain = [sympy.S(count).subs(values) for count in counts]
        expected = ImpreciseDirichlet(plain, strength).cdf(0, point)
        assert [float(b.subs(values)) for b in bounds] == pytest.approx([*map(float, expected)])


def test_the_density_at_an_end_needs_no_floats():
    assert ImpreciseDirichlet([LONG, 3]).density(0, 0) == (0, 0)
    assert ImpreciseDirichlet([0, n], (1, 2), ["1/2", "1/2"]).density(0, 0) == (n + 1, sympy.oo)


def test_a_power_with_a_long_exponent():
    upper = ImpreciseDirichlet([4, 6], math.pi).cdf(0, 0.025).upper
    assert float(upper) == pytest.approx(stats.beta(4, 6 + math.pi).cdf(0.025))
    density = predictive.dirichlet_density([math.pi, 2], [0.025, 0.975])
    assert float(density) == pytest.approx(stats.beta(math.pi, 2).pdf(0.025))


@pytest.mark.parametrize(
    ("counts", "draws", "hits"), [([2, 0], 4, 2), ([0, 5], 9, 8), ([2, 1], 8, 6), ([1, 5], 7, 6)]
)
@pytest.mark.parametrize("t", [None, ["1/1000", "999/1000"], [0.3, 0.7]])
def test_a_numerical_search_over_many_scales_of_s(counts, draws, hits, t):
    model = ImpreciseDirichlet(counts, ("1/1000", 10**9), t)
    exact = pytest.approx([*map(float, model.future_probability(0, draws, hits))], rel=1e-9, abs=0)
    assert [*map(float, model.future_probability(0, draws, hits, exact=False))] == exact
    assert [*map(float, model.counts_probability([hits, draws - hits], exact=False))] == exact


@pytest.mark.parametrize("count", [10**11, 10**13, 3 * 10**14])
def test_a_symmetric_posterior_of_very_many_observations(count):
    model, deviation = ImpreciseDirichlet([count, count], 0), math.sqrt(1 / (8 * count))
    for point in (0.5 - deviation * step / 7 for step in range(1, 15)):
        normal = special.ndtr((point - 0.5) / deviation)
        assert float(model.cdf(0, point, exact=False).lower) == pytest.approx(normal, rel=1e-6)
    reach = [float(end - 0.5) / deviation for end in model.credible_interval(0)]
    assert reach == pytest.approx(special.ndtri([0.025, 0.975]), rel=1e-6)


@pytest.mark.parametrize("count", [10**9, 10**14])
@pytest.mark.parametrize("level", [0.01, 0.95])
def test_a_level_set_of_an_event_that_was_never_seen(count, level):
    # The worst posterior is Beta(1, count), under which θ exceeds x with chance (1 - x)^count.
    upper = ImpreciseDirichlet([0, count], 1).credible_interval(0, level, kind="likelihood").upper
    assert float(upper) * count == pytest.approx(-math.log1p(-level), rel=1e-8)


def test_an_extreme_among_completions_of_very_many_observations():
    model = ImpreciseDirichlet({0: 10**150, 1: 3 * 10**150, None: 3}, "1/2")
    assert float(model.future_probability(0, 4, 1).upper) == pytest.approx(4 * 27 / 256)


def test_an_extreme_with_a_very_long_square_root():
    model = ImpreciseDirichlet({0: 1, 1: 2, None: 10**400})
    with belief.limits(root_bits=1000):
        assert float(model.future_probability(0, 3, 1).upper) == pytest.approx(4 / 9)


@pytest.mark.parametrize(
    "call",
    [
        lambda: predictive.prediction_im([910, 490, 37]),
        lambda: predictive.prediction_im([300, 2, 1], certify=1e-3),
        lambda: predictive.confidence_region([1, 10**6], 1e-300, intervals="clopper-pearson"),
        lambda: RARE.future_probability(0, 3000, range(5, 3000, 2), exact=False),
        lambda: RARE.credible_interval(0),
        lambda: RARE.cdf(0, 0.9, exact=False),
    ],
)
def test_underflow_is_no_error(call):
    with np.errstate(all="raise"), special.errstate(all="raise"), warnings.catch_warnings():
        warnings.simplefilter("error")
        strict = call()
    assert strict == call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: ImpreciseDirichlet([LONG, LONG]).future_probability(0, 20_000, 0),
        lambda: ImpreciseDirichlet([LONG, LONG]).counts_probability([10_000, 10_000]),
        lambda: ImpreciseDirichlet([1, 2], s).sequence_probability([0] * 20_000),
        lambda: RARE.sequence_probability(itertools.repeat(0)),
        lambda: RARE.future_probability(0, 3, itertools.repeat(0)),
        lambda: predictive.likelihood([10**9, 1], [x / 3, 1 - x / 3]),
        lambda: predictive.read_counts(range(10**12)),
        lambda: predictive.worst_coverage(predictive.idm, 3, 5, steps=1900),
    ],
)
def test_oversized_calls(call):
    with pytest.raises(LimitError):
        call()


def test_a_raised_limit_lets_a_long_chance_through():
    model = ImpreciseDirichlet([LONG, 1], 1)
    with predictive.limits(likelihood_bits=10**4), pytest.raises(LimitError, match="16,610"):
        model.future_probability(0, 1, 1)
    assert model.future_probability(0, 1, 1).lower == R(LONG, LONG + 2)


def test_audits_of_very_large_samples():
    assert predictive.coverage(predictive.idm, [1, 0], LONG).value == 1
    assert "5,001 digits" in repr(predictive.coverage(predictive.idm, [1, 0], LONG))
    assert predictive.worst_coverage(predictive.idm, 1, 3, steps=LONG).value == 1
    with pytest.raises(InputError, match="1e12"):
        predictive.coverage(predictive.idm, [0.5, 0.5], 10**17)


def test_labels_of_thousands_of_digits():
    counts = Counts.from_observations([2, {LONG, 1}])
    assert counts.frame.labels == (2, 1, LONG)
    assert "5,001 digits" in repr(counts)
    assert "5,001 digits" in repr(predictive.maximum_likelihood({LONG: 1, 2: 3}))
    table = f"a,count\nb,1\nc,1\n1{'0' * 5000},2"
    assert predictive.read_counts(io.StringIO(table), missing=LONG).incomplete
    with pytest.raises(belief.LabelError):
        predictive.read_counts(io.StringIO(table), column=LONG)


@pytest.mark.parametrize(
    "given", [[3, 0, 3], np.array([3, 0, 3]), {"a": 3, 1: 0}, {"a": 3, "?": 1, "b": 0}]
)
def test_plain_counts_are_read_as_any_others(given):
    pairs = given.items() if isinstance(given, dict) else enumerate(given)
    assert ImpreciseDirichlet(given).counts == Counts.from_pairs(pairs)


def test_a_numerical_search_with_a_prior_mean_next_to_1():
    tiny = R(1, 10**20)
    model = ImpreciseDirichlet([2, 0], ("1/2", "3/2"), [1 - tiny, tiny])
    # To first order in b, the cdf of Beta(a, b) is b times the integral of u^(a-1) / (1 - u).
    least = 0.5e-20 * integrate.quad(lambda u: u**1.5 / (1 - u), 0, 0.75)[0]
    assert float(model.cdf(0, "3/4").lower) == pytest.approx(least, rel=1e-9, abs=0)
    exact = pytest.approx([*map(float, model.future_probability(0, 6, 5))], rel=1e-9, abs=0)
    assert [*map(float, model.future_probability(0, 6, 5, exact=False))] == exact


def test_a_variance_with_symbols_in_the_counts_and_in_both_ends_of_s():
    n, s = sympy.symbols("n s", positive=True)
    found = predictive.ImpreciseDirichlet([n, 5], s=(s, 2 * s)).variance(0)
    at = {n: 1, s: 1}
    # For counts (1, 5) and s = 2: Beta(1, 7), and the best mixture of that with Beta(3, 5).
    assert [bound.subs(at) for bound in found] == [sympy.Rational(7, 576), sympy.Rational(23, 648)]
