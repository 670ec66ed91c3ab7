"""The audits, against sums over every sequence of observations."""

import itertools
import math
import multiprocessing
import random
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache, partial

import pytest
import sympy
from sympy import Rational as R

import belief
import credal
import predictive
from belief import InputError, InputTypeError, LimitError
from belief.arithmetic.scaled import ScaledArray
from predictive import PredictorError, conformal, coverage, error_rate, idm
from predictive.audit import scores
from predictive.counts import count_vectors

THETA = [R(1, 2), R(1, 3), R(1, 6)]
EVENTS = [c for r in range(4) for c in itertools.combinations(range(3), r)]
METHODS = [idm, conformal, predictive.npi, predictive.bayes, predictive.dempster]


def by_sequences(predictor, score, n, theta=THETA):
    scored = cache(lambda counts: score(predictor(list(counts))))
    return sum(
        math.prod(theta[k] for k in seen) * scored(tuple(map(seen.count, range(len(theta)))))
        for seen in itertools.product(range(len(theta)), repeat=n)
    )


def fails_on_a_tie(counts):
    return idm(counts, s=1 / (counts[0] - counts[1]) ** 2)


def needs_a_table(counts):
    return idm(counts).to_capacity()


def with_irrational_bounds(counts):
    return idm(counts, s=sympy.sqrt(2))


@pytest.mark.parametrize("predictor", [*METHODS, with_irrational_bounds])
def test_every_audit_against_all_sequences(predictor):
    def gap(p):
        return max(
            abs(bound(k) - THETA[k])
            for k in range(3)
            for bound in (p.lower_probability, p.upper_probability)
        )

    def covers(p):
        return int(all(p.lower_probability(e) <= sum(THETA[k] for k in e) for e in EVENTS))

    arguments = predictor, THETA, 4
    audits = [
        (coverage(*arguments), covers),
        (
            error_rate(*arguments, "2/5"),
            lambda p: sum(THETA[k] for k in range(3) if p.upper_probability(k) <= R(2, 5)),
        ),
        (
            predictive.expected_set_size(*arguments, "2/5"),
            lambda p: sum(bool(p.upper_probability(k) > R(2, 5)) for k in range(3)),
        ),
        (
            predictive.expected_imprecision(*arguments),
            lambda p: sum(p.upper_probability(k) - p.lower_probability(k) for k in range(3)) / 3,
        ),
        (predictive.convergence(predictor, THETA, [4])[4], gap),
        (
            predictive.convergence(predictor, THETA, [4], "1/3")[4],
            lambda p: int(bool(gap(p) > R(1, 3))),
        ),
    ]
    for audit, score in audits:
        assert (audit.exact, audit.standard_error, audit.samples) == (True, 0, 15)
        difference = audit.value - by_sequences(predictor, score, 4)
        assert difference == 0 or (not difference.is_Rational and abs(difference.evalf(40)) < 1e-30)


def test_the_idm_is_not_valid_and_conformal_prediction_is():
    assert error_rate(lambda c: idm(c, s=1), [0.5, 0.5], 10, "6/11").value == R(319, 512)
    for alpha in [R(k, 7) for k in range(1, 7)]:
        assert predictive.worst_error_rate(conformal, 3, 6, alpha, steps=6).value <= alpha


def test_goodmans_intervals_miss_their_level_on_a_small_sample():
    audit = coverage(predictive.denoeux, [0.98, 0.01, 0.01], 10)
    assert round(float(audit), 4) == 0.8171


def test_the_idm_converges_and_a_fixed_mixture_does_not():
    distances = predictive.convergence(idm, [0.3, 0.7], [10, 100, 10**6], samples=200)
    assert list(distances) == [10, 100, 10**6]
    assert distances[10].value > distances[100].value > 0.01 > distances[10**6].value
    mixture = partial(predictive.vacuous_mixture, epsilon=0.2)
    assert predictive.convergence(mixture, [0.3, 0.7], [10**6], 0.1, samples=50)[10**6].value == 1


def test_the_worst_theta_shares_its_predictions():
    calls = []

    def counted(counts):
        calls.append(tuple(counts))
        return idm(counts)

    grid = [[R(k, 4) for k in vector] for vector in count_vectors(4, 3)]
    worst = predictive.worst_coverage(counted, 3, 5, steps=4)
    assert len(calls) == len(set(calls)) == worst.predictions == 21
    assert worst.value == min(coverage(idm, theta, 5).value for theta in grid)
    assert worst.value == coverage(idm, list(worst.theta.values()), 5).value
    worst = predictive.worst_error_rate(idm, ["a", "b", "c"], 5, 0.45, steps=4)
    assert worst.value == max(error_rate(idm, theta, 5, 0.45).value for theta in grid)
    calls.clear()
    drawn = predictive.worst_error_rate(counted, 3, 5, 0.45, steps=4, samples=500)
    assert len(calls) == len(set(calls)) == drawn.predictions
    assert abs(drawn.value - worst.value) < 5 * drawn.standard_error


def test_simulation_and_its_standard_error():
    exact, drawn = coverage(idm, THETA, 8), coverage(idm, THETA, 8, samples=4000)
    assert not drawn.exact and "simulated" in repr(drawn) and "exact" in repr(exact)
    assert drawn.predictions <= 45 and drawn.samples == 4000
    share = float(drawn)
    assert float(drawn.standard_error) == pytest.approx(math.sqrt(share * (1 - share) / 3999))
    assert abs(drawn.value - exact.value) < 4 * drawn.standard_error
    assert drawn != coverage(idm, THETA, 8, samples=4000, rng=1)


def test_large_samples_are_simulated_by_default():
    vacuous = idm([0, 0, 0])
    audit = error_rate(lambda counts: vacuous, [0.9998, 0.0001, 0.0001], 1000)
    assert (audit.exact, audit.samples, audit.value) == (False, 10_000, 0)


def test_impossible_samples_are_never_predicted():
    audit = coverage(fails_on_a_tie, [0, 1], 4)
    assert (audit.value, audit.predictions) == (1, 1)
    assert coverage(idm, [0.5, 0.5], 0).value == coverage(idm, [1], 5).value == 1


def test_labels():
    expected = error_rate(idm, THETA, 4, 0.4).value
    named = dict(zip("abc", THETA, strict=True))
    assert error_rate(lambda c: idm(dict(reversed(c.items()))), named, 4, 0.4).value == expected
    assert (
        error_rate(lambda c: idm(dict(zip("zyx", c, strict=True))), THETA, 4, 0.4).value == expected
    )
    assert error_rate(lambda c: idm(c).mass.reorder([2, 0, 1]), THETA, 4, 0.4).value == expected


def test_coverage_is_about_events_not_the_credal_set():
    # The mixture of the two points does not hold the last θ, but its bounds on events allow it.
    for padding in (0, 5):
        points = [[4, 4, 0, 0], [2, 2, 4, 0], [4, 2, 2, 0]]
        first, second, theta = ([R(v, 8) for v in row] + [0] * padding for row in points)
        segment = credal.CredalSet.from_vertices(range(len(theta)), [first, second])
        assert not segment.contains(theta)
        assert coverage(lambda counts, model=segment: model, theta, 1).value == 1


@pytest.mark.parametrize("predictor", METHODS)
def test_coverage_on_many_labels_agrees_with_the_table(predictor, effort):
    draw, found = random.Random(1), set()
    for _ in range(12 * effort):
        counts = [draw.randint(0, 4) for _ in range(12)] + [1]
        weights = [
            max(10 * count + draw.choice([0, 0, 0, 1, -1, 15]) * (_ % 3), 0) for count in counts
        ]
        if _ % 4 == 3:
            weights = [20 * (count == 1) + 1 for count in counts]
        theta = [R(weight, sum(weights)) for weight in weights]
        prediction = predictor(counts)
        gaps = prediction.to_capacity().table - belief.bayesian(theta).to_capacity().table
        expected = int(gaps.numerators.max() <= 0)
        assert scores.covers(prediction, ScaledArray.of(theta).take(None)).values() == [expected]
        found.add(expected)
    assert found == {0, 1} or predictor is predictive.bayes


@pytest.mark.parametrize("predictor", METHODS[:3] + METHODS[4:])
def test_coverage_on_a_hundred_labels(predictor):
    assert coverage(lambda counts: predictor([1] * 100), ["1/100"] * 100, 5, samples=2).value == 1
    assert (
        coverage(lambda counts: predictor([0] * 99 + [9]), ["1/100"] * 100, 5, samples=2).value == 0
    )


def check_executor(executor, predictor):
    for options in ({}, {"samples": 300, "rng": 7}):
        alone = error_rate(idm, THETA, 4, 0.4, **options)
        assert error_rate(predictor, THETA, 4, 0.4, executor=executor, **options) == alone
    with pytest.raises(PredictorError, match=r"\[2, 2\].*ZeroDivisionError") as caught:
        coverage(fails_on_a_tie, [0.5, 0.5], 4, executor=executor)
    assert caught.value.counts == [2, 2]
    with belief.limits(table_labels=1), pytest.raises(PredictorError, match="limit is 1"):
        error_rate(needs_a_table, [0.5, 0.5], 1, executor=executor)


def test_no_executor_and_threads():
    check_executor(None, idm)
    with ThreadPoolExecutor(2) as threads:
        check_executor(threads, lambda counts: idm(counts))


def test_a_process_pool():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        with pytest.raises(InputError, match="top of a module"):
            coverage(lambda counts: idm(counts), THETA, 2, executor=pool)
        check_executor(pool, partial(idm, s=2))


def test_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    )
    with cluster, distributed.Client(cluster) as client:
        check_executor(client.get_executor(), lambda counts: idm(counts))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: coverage(idm, [0.5, 0.6], 3), InputError, "11/10"),
        (lambda: coverage(idm, [1.5, -0.5], 3), InputError, "negative"),
        (lambda: coverage(idm, [sympy.Symbol("x"), 0.5], 3), InputError, "rational"),
        (lambda: coverage(idm, THETA, -1), InputError, "-1"),
        (lambda: coverage(idm([1, 2]), THETA, 3), InputTypeError, "function"),
        (lambda: coverage(idm, THETA, 3, executor=4), InputTypeError, "executor"),
        (lambda: coverage(idm, THETA, 3, samples=1), InputError, "samples"),
        (lambda: coverage(idm, THETA, 3, samples=9, exact=True), InputError, "samples"),
        (lambda: coverage(idm, THETA, 10**6, exact=True), LimitError, "simulate"),
        (lambda: coverage(idm, THETA, 3, samples=10**12), LimitError, "samples"),
        (lambda: coverage(idm, THETA, 10**30), InputError, "cannot be drawn"),
        (lambda: coverage(lambda c: c, THETA, 3), PredictorError, "must return"),
        (lambda: coverage(lambda c: idm(c[1:]), THETA, 3), PredictorError, "θ is on"),
        (
            lambda: coverage(lambda c: idm(c, sympy.Symbol("s")), THETA, 3),
            PredictorError,
            "numbers",
        ),
        (lambda: coverage(idm, THETA, 3, seed=1), InputTypeError, "seed.*rng"),
        (lambda: coverage(idm, THETA, 3, exact="no"), InputTypeError, "exact"),
        (lambda: error_rate(idm, THETA, 3, 2), InputError, "alpha"),
        (lambda: predictive.convergence(idm, THETA, 3), InputTypeError, "list"),
        (lambda: predictive.worst_coverage(idm, 100, 3, steps=100), LimitError, "fewer steps"),
    ],
)
def test_bad_input(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("theta", [[0.3, 0.7], [R(1, 3), R(2, 3)], {"a": 0.3, "b": 0.7}])
def test_a_theta_is_not_taken_for_the_labels_of_a_grid(theta):
    for audit in (predictive.worst_coverage, predictive.worst_error_rate):
        with pytest.raises(InputError, match="grid supplies"):
            audit(idm, theta, 2)


def test_numbers_can_label_a_grid():
    for labels in ([0, 1], [0.5, 1.5]):
        assert list(predictive.worst_coverage(idm, labels, 2, steps=2).theta) == labels


def test_endless_sizes_are_refused():
    with pytest.raises(LimitError, match="audit_sizes"):
        predictive.convergence(idm, [0.5, 0.5], itertools.count(1))
