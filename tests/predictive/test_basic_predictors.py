"""Bayes, the IDM, the vacuous mixture, conformal prediction and NPI."""

import itertools
import pickle
from collections import Counter
from fractions import Fraction
from functools import partial

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational as R

import belief
import credal
import predictive
from belief import InputError, LabelError, LimitError, PropertyError, UndecidedError
from predictive import Counts, bayes, conformal, idm, npi, vacuous_mixture
from predictive.counts import count_vectors

EMAILS = {"I": 4, "U": 6}
COUNTS = st.lists(st.integers(0, 9), min_size=1, max_size=5)
METHODS = [idm, vacuous_mixture, bayes, conformal, npi, predictive.dempster]


def events(size):
    return [set(c) for r in range(size + 1) for c in itertools.combinations(range(size), r)]


def bounds(prediction):
    return [(prediction.lower_probability(k), v) for k, v in prediction.contour().items()]


@pytest.mark.parametrize(
    ("s", "epsilon", "expected"),
    [
        (1, "1/11", [(R(4, 11), R(5, 11)), (R(6, 11), R(7, 11))]),
        (5, "5/15", [(R(4, 15), R(9, 15)), (R(6, 15), R(11, 15))]),
    ],
)
def test_the_exercise(s, epsilon, expected):
    # Quaeghebeur & de Cooman, exercise on binomial sampling, sections 1 and 4. It prints
    # epsilon = 1/15 for five pseudocounts; its bounds are those of 5/15.
    assert bounds(idm(EMAILS, s=s)) == bounds(vacuous_mixture(EMAILS, epsilon)) == expected


def test_the_exercises_mixture_for_any_epsilon():
    e = sympy.Symbol("e")
    mixture = vacuous_mixture(EMAILS, e)
    for (lower, upper), share in zip(bounds(mixture), [R(2, 5), R(3, 5)], strict=True):
        assert sympy.expand(lower - (1 - e) * share) == sympy.expand(upper - lower - e) == 0
    assert mixture.subs(e, "1/11").mass == vacuous_mixture(EMAILS).mass
    assert mixture.subs(e, "1/11").settings == {"epsilon": R(1, 11)}
    with pytest.raises(InputError, match="not valid"):
        mixture.subs(e, 2)


@pytest.mark.parametrize(
    ("prior", "expected"), [("laplace", R(5, 12)), ("haldane", R(2, 5)), ("jeffreys", R(9, 22))]
)
def test_the_exercises_precise_priors(prior, expected):
    assert bounds(bayes(EMAILS, prior)) == [(expected,) * 2, (1 - expected,) * 2]


def test_walleys_marbles():
    # Walley (1996), section 4.1 and Table 1, as quoted in the vignette of R's imprecise101.
    assert bounds(idm({"red": 1, "other": 5}))[0] == (R(1, 8), R(3, 8))
    table = {
        (4, 1): [0.179, 0.188, 0.188, 0.200],
        (2, 1): [0.214, 0.250, 0.214, 0.250],
        (3, 2): [0.238, 0.292, 0.267, 0.333],
    }
    for (size, reds), row in table.items():
        counts = [1] + [0] * (size - 2) + [5]
        for s, printed in zip([1, 2, R(size, 2), size], row, strict=True):
            chance = bayes(counts, prior=R(s) / size).lower_probability(range(reds))
            assert abs(chance - R(str(printed))) <= R(1, 2000)


@given(COUNTS, st.fractions("1/4", 5, max_denominator=4), st.randoms())
def test_the_idm_is_the_envelope_of_bayes(counts, s, random):
    size = len(counts)
    gamble = [random.randint(-5, 5) for _ in counts]
    corners = [bayes(counts, [s * (k == j) for k in range(size)]) for j in range(size)]
    prediction = idm(counts, s)
    assert prediction.lower_expectation(gamble) == min(c.lower_expectation(gamble) for c in corners)
    for event in events(size):
        chances = [(sum(counts[k] for k in event) + s * (j in event)) for j in range(size)]
        assert prediction.lower_probability(event) == R(min(chances) / (sum(counts) + s))
        assert prediction.upper_probability(event) == R(max(chances) / (sum(counts) + s))


def test_missing_observations():
    counts = Counts.from_observations(["a", "a", "b", "?", "?"], frame=["a", "b", "c"])
    assert bounds(idm(counts)) == [(R(2, 7), R(6, 7)), (R(1, 7), R(5, 7)), (0, R(4, 7))]


@given(st.lists(st.frozensets(st.integers(0, 2), min_size=1), max_size=5), st.randoms())
def test_set_valued_observations_give_the_envelope_over_completions(observations, random):
    gamble = [random.randint(-5, 5) for _ in range(3)]
    completions = [[seen.count(k) for k in range(3)] for seen in itertools.product(*observations)]
    prediction = idm(Counts.from_observations(observations, frame=range(3)))
    assert prediction.lower_expectation(gamble) == min(
        idm(counts).lower_expectation(gamble) for counts in completions
    )


def test_symbolic_counts_and_priors():
    a, b, s = sympy.symbols("a b s", positive=True)
    assert sympy.cancel(idm([a, b], s).upper_probability(0) - (a + s) / (a + b + s)) == 0
    assert sympy.cancel(bayes([a, 3], [s, b]).lower_probability(0) - (a + s) / (a + s + 3 + b)) == 0
    assert idm([a, b], s).subs({a: 4, b: 6, s: 1}) == idm([4, 6], 1)
    assert vacuous_mixture([a, b]).subs({a: 4, b: 6}) == vacuous_mixture([4, 6])
    assert vacuous_mixture([a, b], 0.5).subs({a: 4, b: 6}) == vacuous_mixture([4, 6], 0.5)
    free = sympy.Symbol("free")
    for counts, value in [([4, 6], -1), ([0, 0], 0)]:
        with pytest.raises(InputError, match="not valid"):
            idm(counts, free).subs(free, value)
    with pytest.raises(InputError, match="needs numbers"):
        conformal([a, 1])


@pytest.mark.parametrize("method", METHODS)
def test_no_observations_and_one_category(method):
    nothing = (R(1, 3), R(1, 3)) if method is bayes else (0, 1)
    assert bounds(method([0, 0, 0])) == [nothing] * 3
    assert bounds(method([0])) == bounds(method([1])) == bounds(method([7])) == [(1, 1)]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: idm([0, 0], s=0), InputError, "s > 0"),
        (lambda: idm([1, 2], s=-1), InputError, "-1"),
        (lambda: idm([1, 2], s=float("nan")), InputError, "nan"),
        (lambda: vacuous_mixture([0, 0], 0.5), InputError, "Leave epsilon out"),
        (lambda: vacuous_mixture([1, 2], 1.5), InputError, "3/2"),
        (lambda: bayes([0, 0], "haldane"), InputError, "laplace"),
        (lambda: bayes([1, 2], "flat"), InputError, "jeffreys"),
        (lambda: bayes([1, 2], [1, -1]), InputError, "-1"),
        (lambda: bayes([1, 2], [1, 1, 1]), InputError, "3 values"),
        (lambda: bayes(EMAILS, {"I": 1, "X": 1}), LabelError, "X"),
        (lambda: idm([1, 2]).prediction_set(1.5), InputError, "3/2"),
        (lambda: idm([1] * 200_000), LimitError, "Pool"),
    ],
)
def test_bad_input(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("method", METHODS)
def test_predictions_are_immutable_and_pickle(method):
    prediction = method({"a": 3, "b": 0, "c": 2})
    assert pickle.loads(pickle.dumps(prediction)) == prediction
    assert hash(prediction) == hash(method({"a": 3, "b": 0, "c": 2}))
    with pytest.raises(AttributeError):
        prediction.method = "other"
    with pytest.raises(TypeError):
        prediction.settings["s"] = 3


def test_prediction_sets():
    assert idm(EMAILS, 1).prediction_set("5/11") == {"U"}
    assert idm(EMAILS, 1).prediction_set(0.45) == {"I", "U"}
    s = sympy.Symbol("s", positive=True)
    assert idm(EMAILS, s).prediction_set(0.4) == {"I", "U"}
    with pytest.raises(UndecidedError, match="subs"):
        idm(EMAILS, s).prediction_set(0.5)


@pytest.mark.parametrize("method", METHODS)
def test_thousands_of_categories(method):
    counts = [k % 7 for k in range(2000)]
    prediction = method(counts)
    assert prediction.contour()[6] >= R(6, sum(counts) + 2000)
    assert prediction.lower_expectation([k % 2 for k in range(2000)]) == (
        prediction.lower_probability(range(1, 2000, 2))
    )


@given(COUNTS)
def test_conformal_p_values_by_ranking_every_observation(counts):
    sample = [k for k, count in enumerate(counts) for _ in range(count)]
    for candidate, value in conformal(counts).contour().items():
        extended = [*sample, candidate]
        as_rare = [extended.count(x) <= extended.count(candidate) for x in extended]
        assert value == R(sum(as_rare), len(extended))


def test_conformal_on_denoeuxs_example():
    contour = conformal([91, 49, 37, 43]).contour()
    assert list(contour.values()) == [1, R(10, 17), R(38, 221), R(81, 221)]


def wheels(counts):
    """For each probability wheel, the categories that can occur in each of its n slices."""
    seen = [k for k, count in enumerate(counts) if count]
    unseen = [k for k, count in enumerate(counts) if not count]
    inner = [{k} for k in seen for _ in range(counts[k] - 1)]
    for order in itertools.permutations(seen):
        for places in itertools.product(range(len(seen)), repeat=len(unseen)):
            borders = [{order[i - 1], order[i]} for i in range(len(seen))]
            for category, place in zip(unseen, places, strict=True):
                borders[place].add(category)
            yield inner + borders


@pytest.mark.parametrize(
    "counts",
    sorted(
        {tuple(sorted(c)) for k in (2, 3, 5) for n in (1, 2, 5, 6) for c in count_vectors(n, k)}
    ),
)
def test_npi_is_the_envelope_over_probability_wheels(counts):
    prediction, size = npi(counts), len(counts)
    distinct = {frozenset(Counter(map(frozenset, wheel)).items()) for wheel in wheels(counts)}
    gambles = [[int(k in event) for k in range(size)] for event in events(size)]
    gambles += [[(k * step) % 7 for k in range(size)] for step in range(1, 7)]
    for gamble in gambles:
        least = min(sum(t * min(gamble[k] for k in part) for part, t in w) for w in distinct)
        assert prediction.lower_expectation(gamble) == R(Fraction(least, sum(counts)))


@pytest.mark.parametrize(
    ("method", "counts", "most_even"),
    [
        (idm, [0, 0, 1, 1], ".25 .25 .25 .25"),
        (idm, [2, 3, 1, 2, 0], ".2 .3 .15 .2 .15"),
        (npi, [0, 0, 1, 3], "1/6 1/6 1/6 .5"),
        (npi, [3, 3, 2, 3, 4, 5, 0, 0], ".1375 .1375 .1375 .1375 .15 .2 .05 .05"),
    ],
)
def test_the_most_even_distributions_of_imptree(method, counts, most_even):
    # The tests test-02_npi.R and test-03_idm.R of R's imptree.
    found = credal.upper_entropy(method(counts)).distribution
    assert list(found.values()) == [R(value) for value in most_even.split()]


def test_npi_is_no_belief_function():
    prediction = npi([91, 49, 37, 43, 20])
    assert belief.check_2_monotone(prediction).holds
    with pytest.raises(PropertyError) as caught:
        prediction.mass  # noqa: B018
    assert caught.value.witness.mass < 0


@pytest.mark.parametrize("predictor", [idm, bayes, conformal, partial(idm, s=sympy.Symbol("s"))])
def test_the_bounds_of_many_labels_are_those_of_the_masses(predictor):
    prediction = predictor([0, 500, *range(120)])
    for label in prediction.frame:
        assert prediction.lower_probability(label) == prediction.mass.belief(label)
        assert prediction.upper_probability(label) == prediction.mass.plausibility(label)
