"""The imprecise Dirichlet model, against publications and a scan of its members with scipy."""

import itertools
import pickle

import pytest
import sympy
from scipy import optimize, stats
from sympy import Rational as R

import predictive
from belief import InputError, InputTypeError, LabelError, LimitError, UndecidedError
from predictive import Counts, ImpreciseDirichlet
from tests.predictive.beta_oracle import FAMILIES, assert_range, built, members

EMAILS = {"I": 4, "U": 6}
MARBLES = {"red": 1, "other": 5}
HALVES = ["1/2", "1/2"]
x, s = sympy.Symbol("x"), sympy.Symbol("s", positive=True)


@pytest.mark.parametrize("family", FAMILIES)
def test_moments(family):
    model, (a, b) = built(*family), members(*family)
    means, variances = stats.beta.stats(a, b)
    assert_range(model.mean(0), means, 1e-9)
    walley = optimize.minimize_scalar(
        lambda c: (variances + (means - c) ** 2).max(), bounds=(0, 1), options={"xatol": 1e-12}
    )
    lower, upper = map(float, model.variance(0))
    assert (lower, upper) == pytest.approx((variances.min(), walley.fun), abs=1e-7)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("point", [0.2, 0.45, 0.5, 0.7])
def test_cdf_and_density(family, point):
    model, law = built(*family), stats.beta(*members(*family))
    for exact in (True, False):
        assert_range(model.cdf(0, point, exact=exact), law.cdf(point), 1e-6)
        assert_range(model.density(0, point, exact=exact), law.pdf(point))


@pytest.mark.parametrize("family", FAMILIES)
def test_credible_intervals(family):
    model, law = built(*family), stats.beta(*members(*family))
    lower, upper = map(float, model.credible_interval(0, 0.9))
    assert lower == pytest.approx(law.ppf(0.05).min(), abs=1e-6)
    assert upper == pytest.approx(law.isf(0.05).max(), abs=1e-6)
    hits, misses, unknown, *_ = family
    if unknown or not hits + misses:
        with pytest.raises(InputError, match="equal-tailed"):
            model.credible_interval(0, 0.9, kind="likelihood")
        return
    lower, upper = map(float, model.credible_interval(0, 0.9, kind="likelihood"))
    assert (law.cdf(upper) - law.cdf(lower)).min() == pytest.approx(0.9, abs=1e-6)
    if hits and misses:
        assert (lower / upper) ** hits * ((1 - lower) / (1 - upper)) ** misses == pytest.approx(1)
    else:
        assert (lower == 0) if misses else (upper == 1)


@pytest.mark.parametrize("misses", [10**9, 10**12])
def test_a_rare_event_in_a_huge_sample(misses):
    # scipy's inverse of the beta law fails here. The law is close to a gamma law.
    limit = stats.gamma(1000).ppf(0.025), stats.gamma(1002).ppf(0.975)
    interval = ImpreciseDirichlet([1000, misses]).credible_interval(0)
    assert [float(end) * misses for end in interval] == pytest.approx(limit, rel=1e-5)


def test_a_tiny_level_keeps_the_ends_in_order():
    lower, upper = ImpreciseDirichlet(EMAILS).credible_interval("I", 1e-30, kind="likelihood")
    assert 0.399 < lower <= upper < 0.401


def test_jeffreys_lower_bounds():
    # Daniel, Jiroušek & Kratochvíl (2025), Table 4, as quoted in Kratochvíl's repository
    # belief-functions-polyhedral-learning. Each event has its own prior Beta(1/2, 1/2).
    counts = [14, 17, 15, 6]
    printed = [0.163456, 0.211449, 0.179203, 0.049625, 0.460575, 0.422637, 0.261527]
    printed += [0.479846, 0.313479, 0.278643, 0.777559, 0.579468, 0.538932, 0.600113]
    hits = [sum(event) for size in (1, 2, 3) for event in itertools.combinations(counts, size)]
    found = [ImpreciseDirichlet([h, 52 - h], 1, HALVES).credible_interval(0).lower for h in hits]
    assert [*map(float, found)] == pytest.approx(printed, abs=5e-7)


def test_the_exercises_emails():
    # Section 1 lists this sequence, which has five of each, and goes on with the counts (4, 6).
    assert Counts.from_observations(list("IUUUIIIUUI")).values == (5, 5)


@pytest.mark.parametrize(("strength", "shape"), [(2, (5, 7)), (0, (4, 6)), (1, (4.5, 6.5))])
def test_the_exercises_figures_of_precise_posteriors(strength, shape):
    posterior, law = ImpreciseDirichlet(EMAILS, strength, HALVES), stats.beta(*shape)
    for point in (0.1, 0.4, 0.8):
        assert [*map(float, posterior.density("I", point))] == pytest.approx([law.pdf(point)] * 2)
        assert [*map(float, posterior.cdf("I", point))] == pytest.approx([law.cdf(point)] * 2)


def test_the_exercises_posteriors():
    # Quaeghebeur & de Cooman, exercise on binomial sampling, sections 3 and 4.
    for strength, mean in [(2, R(5, 12)), (0, R(2, 5)), (1, R(9, 22))]:
        posterior = ImpreciseDirichlet.prior(["I", "U"], strength, HALVES).update(EMAILS)
        assert posterior.mean("I") == posterior.future_probability("I", 1, 1) == (mean, mean)
        assert posterior.predict().contour() == {"I": mean, "U": 1 - mean}
        assert posterior.variance("I") == (mean * (1 - mean) / (strength + 11),) * 2
    assert ImpreciseDirichlet(EMAILS, 1).mean("I") == (R(4, 11), R(5, 11))
    assert ImpreciseDirichlet(EMAILS, 5).mean("I") == (R(4, 15), R(3, 5))
    assert ImpreciseDirichlet.prior(["I", "U"], 5).mean("I") == (0, 1)


def test_the_exercises_formulas():
    t = sympy.Symbol("t", positive=True)
    prior = ImpreciseDirichlet.prior(["I", "U"], s, [t, 1 - t])
    assert sympy.cancel(prior.mean("I").upper - t) == 0
    assert sympy.cancel(prior.variance("I").upper - t * (1 - t) / (s + 1)) == 0
    assert sympy.cancel(prior.update(EMAILS).mean("I").lower - (4 + s * t) / (10 + s)) == 0
    sequence = sympy.rf(s * t, 2) * s * (1 - t) / sympy.rf(s, 3)
    assert sympy.cancel(prior.sequence_probability(["I", "U", "I"]).lower - sequence) == 0
    assert sympy.cancel(prior.future_probability("I", 3, 2).upper - 3 * sequence) == 0
    density = prior.subs({s: 5, t: R(2, 5)}).density("I", x)
    assert density == (12 * x * (1 - x) ** 2,) * 2
    assert predictive.likelihood(EMAILS, {"U": 1 - x, "I": x}) == x**4 * (1 - x) ** 6
    best = predictive.maximum_likelihood(EMAILS)
    assert best == ({"I": R(2, 5), "U": R(3, 5)}, R(2, 5) ** 4 * R(3, 5) ** 6)


@pytest.mark.parametrize(
    ("strength", "deviation", "intervals"),
    [
        (2, (0.110, 0.188), [(0.0031, 0.6587), (0.0066, 0.5962), (0.0481, 0.3656)]),
        (1, (0.124, 0.164), [(0.0076, 0.5834), (0.0150, 0.5141), (0.0761, 0.2958)]),
    ],
)
def test_walleys_marbles(strength, deviation, intervals):
    # Walley (1996), sections 4.2 and 4.3, as quoted in the vignette of R's imprecise101.
    model = ImpreciseDirichlet(MARBLES, strength)
    assert [*map(float, model.standard_deviation("red"))] == pytest.approx(deviation, abs=5e-4)
    for level, printed in zip([0.95, 0.9, 0.5], intervals, strict=True):
        found = model.credible_interval("red", level, kind="likelihood")
        assert [*map(float, found)] == pytest.approx(printed, abs=1e-4)


def test_walleys_test_of_a_half():
    # Walley (1996), section 4.4, from the same vignette.
    lower, upper = ImpreciseDirichlet(MARBLES).cdf("red", 0.5)
    assert (1 - upper, 1 - lower) == (R("0.0078125"), R("0.2265625"))


def test_exact_values():
    posterior = ImpreciseDirichlet(EMAILS, 1)
    assert posterior.cdf("I", "1/2") == (R(319, 512), R(53, 64))
    assert posterior.future_probability("I", 2, 1) == (R(14, 33), R(5, 11))
    assert ImpreciseDirichlet([5, 5]).future_probability(0, 2, 1) == (R(35, 78), R(6, 13))
    # 3 a (7 - a)(8 - a) / (7·8·9) is flat at a = 5 - sqrt(57)/3.
    a = 5 - sympy.sqrt(57) / 3
    peak = sympy.expand(a * (7 - a) * (8 - a) / 168)
    assert ImpreciseDirichlet([1, 4]).future_probability(0, 3, 1).upper == peak
    assert ImpreciseDirichlet([1, 4]).sequence_probability([1, 0, 1]).upper == peak / 3


@pytest.mark.parametrize("value", ["1/2", 1, 3, 20])
@pytest.mark.parametrize("counts", [[4, 6, 1], [0, 2, 0], [1, 1, 1]])
def test_a_symbolic_s_agrees_with_numbers(counts, value):
    queries = [
        lambda m: m.mean(0),
        lambda m: m.variance(0),
        lambda m: m.cdf(0, "1/4"),
        lambda m: m.future_probability(0, 3, [2, 3]),
        lambda m: m.future_probability(0, 4, 2),
        lambda m: m.sequence_probability([0, 1, 2]),
    ]
    symbolic, numeric = ImpreciseDirichlet(counts, s), ImpreciseDirichlet(counts, value)
    assert symbolic.subs(s, value) == numeric
    for query in queries:
        for formula, number in zip(query(symbolic), query(numeric), strict=True):
            assert sympy.expand(formula.subs(s, R(value)) - number) == 0


def test_a_symbolic_point():
    lower, upper = ImpreciseDirichlet([1, 1], 1).cdf(0, x)
    assert (sympy.expand(lower), sympy.expand(upper)) == (x**2, 2 * x - x**2)


def test_the_dirichlet_multinomial_law_and_the_joint_density():
    model = ImpreciseDirichlet([3, 0, 2], 3, ["1/2", "1/3", "1/6"])
    lower, upper = model.counts_probability([1, 2, 4])
    assert lower == upper
    assert float(lower) == pytest.approx(
        stats.dirichlet_multinomial([4.5, 1, 2.5], 7).pmf([1, 2, 4])
    )
    theta = [0.2, 0.3, 0.5]
    assert float(model.joint_density(theta)) == pytest.approx(
        stats.dirichlet([4.5, 1, 2.5]).pdf(theta)
    )
    a, b, c = sympy.symbols("a b c")
    assert predictive.dirichlet_density([2, 1, 3], [a, b, c]) == 60 * a * c**2
    assert predictive.dirichlet_density(HALVES, [0, 1]) == sympy.oo
    assert predictive.likelihood([0, 3], [0, 1]) == 1


def test_events_pool_categories():
    fine, coarse = ImpreciseDirichlet([1, 2, 3, 4]), ImpreciseDirichlet([4, 6])
    assert fine.variance({0, 2}) == coarse.variance(0)
    assert fine.future_probability(iter([0, 2]), 5, 2) == coarse.future_probability(0, 5, 2)
    assert fine.sequence_probability([{0, 2}, {1, 3}]) == coarse.sequence_probability([0, 1])


def test_sure_events_and_the_ends_of_the_range():
    model = ImpreciseDirichlet([0, 3])
    assert model.mean([0, 1]) == model.future_probability([0, 1], 4, 4) == (1, 1)
    assert model.mean([]) == model.variance([0, 1]) == model.cdf([0, 1], 0.9) == (0, 0)
    assert model.cdf(0, 0) == model.cdf(0, -1) == model.density(0, 2) == (0, 0)
    assert model.cdf([], 0) == model.cdf(1, 1) == model.sequence_probability([]) == (1, 1)
    assert [*map(float, model.credible_interval([0, 1], kind="likelihood"))] == [1, 1]
    assert model.density(0, 0) == (0, sympy.oo)
    assert ImpreciseDirichlet([1, 3]).density(0, 0) == (0, 5)
    assert ImpreciseDirichlet([7]).mean(0) == (1, 1)


def test_updating_in_steps_with_symbolic_counts():
    a, b = sympy.symbols("a b")
    steps = ImpreciseDirichlet.prior([0, 1]).update([a, 0]).update([b, 1])
    assert steps == ImpreciseDirichlet([a + b, 1])


def test_updating_in_steps_and_predicting():
    prior = ImpreciseDirichlet.prior(["a", "b", "c"], (1, 2))
    steps = prior.update({"a": 2}).update([0, 1, 0]).update({None: 2})
    assert steps == prior.update({"a": 2, "b": 1, "?": 2}) == pickle.loads(pickle.dumps(steps))
    assert steps.predict().contour() == {"a": R(6, 7), "b": R(5, 7), "c": R(4, 7)}
    assert [steps.mean(label).lower for label in "abc"] == [R(2, 7), R(1, 7), 0]
    bent = ImpreciseDirichlet(EMAILS, sympy.Interval(1, 2), HALVES).predict()
    assert (bent.lower_probability("I"), bent.upper_probability("I")) == (R(9, 22), R(5, 12))


MODEL = ImpreciseDirichlet(EMAILS)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: ImpreciseDirichlet(EMAILS, -1), InputError, "-1"),
        (lambda: ImpreciseDirichlet(EMAILS, (2, 1)), InputError, "least s"),
        (lambda: ImpreciseDirichlet(EMAILS, (1, 2, 3)), InputError, "pair"),
        (lambda: ImpreciseDirichlet(EMAILS, 1, [0.5, 0.6]), InputError, "11/10"),
        (lambda: ImpreciseDirichlet({**EMAILS, None: 1}, (1, 2), HALVES), InputError, "Fix s"),
        (lambda: ImpreciseDirichlet([0, 0], 0).mean(0), InputError, "s > 0"),
        (lambda: MODEL.update({"X": 1}), LabelError, "X"),
        (lambda: MODEL.mean("X"), LabelError, "X"),
        (lambda: MODEL.future_probability("I", 2, 3), InputError, "3 hits in 2"),
        (lambda: MODEL.future_probability("I", -2, 0), InputError, "draws"),
        (lambda: MODEL.future_probability("I", 2, 0.5), InputError, "0.5"),
        (lambda: MODEL.future_probability("I", 10**9, range(10**9)), LimitError, "draws"),
        (lambda: MODEL.counts_probability([10**9, 1]), LimitError, "draws"),
        (lambda: MODEL.sequence_probability("IU"), InputTypeError, "list"),
        (lambda: MODEL.sequence_probability(["I", {"I", "U"}]), InputError, "overlap"),
        (lambda: MODEL.credible_interval("I", 1), InputError, "level"),
        (lambda: MODEL.credible_interval("I", kind="hpd"), InputError, "hpd"),
        (lambda: MODEL.credible_interval("I", 1 - R(1, 10**400)), InputError, "level"),
        (lambda: ImpreciseDirichlet([10**400, 6]).credible_interval(0), InputError, "1e15"),
        (lambda: MODEL.density([], 0.5), InputError, "no density"),
        (lambda: MODEL.joint_density(HALVES), InputError, "single"),
        (lambda: ImpreciseDirichlet([10**9] * 2).cdf(0, 0.5), LimitError, "exact=False"),
        (
            lambda: ImpreciseDirichlet(EMAILS, s).future_probability("I", 3, 1),
            UndecidedError,
            "subs",
        ),
        (lambda: ImpreciseDirichlet(EMAILS, s).credible_interval("I"), UndecidedError, "subs"),
        (lambda: predictive.likelihood(EMAILS, [0.5, 0.6]), InputError, "11/10"),
        (lambda: predictive.likelihood(EMAILS, [x, 2 - x]), InputError, "never"),
        (lambda: predictive.likelihood([10**12, 1], HALVES), LimitError, "bits"),
        (lambda: predictive.maximum_likelihood([0, 0]), InputError, "at least one"),
        (lambda: predictive.dirichlet_density([0, 1], HALVES), InputError, "positive"),
    ],
)
def test_bad_input(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("cdf", (0, 0.5)),
        ("density", (0, 0.5)),
        ("future_probability", (0, 2, 1)),
        ("sequence_probability", ([0, 1],)),
        ("counts_probability", ([1, 1],)),
    ],
)
def test_exact_is_true_or_false(method, arguments):
    with pytest.raises(InputTypeError, match="exact=True"):
        getattr(ImpreciseDirichlet([4, 6]), method)(*arguments, exact="no")


@pytest.mark.parametrize("counts", [[0, 0], [0, 3], [910, 490]])
@pytest.mark.parametrize("s", [2, 1, 3, 0.5])
def test_exact_densities_of_whole_and_fractional_parameters(counts, s):
    density = ImpreciseDirichlet(counts, s, t=[0.5, 0.5]).density(0, 0.65).upper
    expected = stats.beta.pdf(0.65, counts[0] + s / 2, counts[1] + s / 2)
    assert not density.has(sympy.Float)
    assert float(density) == pytest.approx(expected, rel=1e-9)


def test_the_deviation_of_huge_counts_is_not_factored():
    posterior = ImpreciseDirichlet([10**5000, 10**5000 + 1])
    assert posterior.standard_deviation(0).lower ** 2 == posterior.variance(0).lower
