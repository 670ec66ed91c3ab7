"""Dempster's model: the closed form and the Gibbs sampler, against rejection sampling."""

import functools
import itertools
from collections import Counter

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sympy import Rational as R

import belief
from belief import InputError, LimitError
from predictive import dempster, dempster_gibbs, dempster_polytopes, idm
from predictive.counts import as_counts
from predictive.methods.dempster_model.closed_form import SimplexBelief
from predictive.methods.dempster_model.gibbs import dempster_gibbs_is_slow

CASES = [(2, 1), (2, 1, 1), (3, 0, 1), (1, 1, 1, 1), (0, 2, 0, 1)]


def ratios(points, labels):
    """The least u_l / u_k over the points labelled k, for each draw."""
    size = points.shape[2]
    least = np.full((len(points), size, size), np.inf)
    for place, k in enumerate(labels):
        least[:, k] = np.minimum(least[:, k], points[:, place] / points[:, place, [k]])
    return least


def fits(least):
    """Some θ gives every point its label if no cycle of ratios has a product below 1."""
    size, feasible = least.shape[1], np.ones(len(least), dtype=bool)
    for length in range(2, size + 1):
        for cycle in itertools.permutations(range(size), length):
            steps = [least[:, cycle[i - 1], cycle[i]] for i in range(length)]
            feasible &= np.prod(steps, axis=0) >= 1
    return feasible


@functools.cache
def rejection_sample(counts):
    """The polytopes of uniform points that fit the data, and the next point's possible labels."""
    size, labels = len(counts), [k for k, count in enumerate(counts) for _ in range(count)]
    points = np.random.default_rng(5).dirichlet(np.ones(size), (100_000, len(labels) + 1))
    points = points[fits(ratios(points, labels))]
    possible = np.array([fits(ratios(points, [*labels, k])) for k in range(size)]).T
    return ratios(points, labels), Counter(frozenset(np.flatnonzero(row)) for row in possible)


def close(share, exact, draws):
    return abs(float(share) - exact) <= 4.5 * np.sqrt(exact * (1 - exact) / draws)


@pytest.mark.parametrize("counts", CASES)
def test_the_closed_form_agrees_with_rejection_sampling(counts):
    sets, mass = rejection_sample(counts)[1], dempster(counts).mass
    assert set(sets) == set(mass)
    for event, times in sets.items():
        assert close(times / sets.total(), float(mass[event]), sets.total())


@pytest.mark.parametrize("counts", CASES)
@pytest.mark.parametrize("sweeps", [1, 12])
def test_the_gibbs_polytopes_agree_with_rejection_sampling(counts, sweeps):
    theirs = rejection_sample(counts)[0]
    ours = dempster_polytopes(counts, chains=4000, sweeps=sweeps)[-1]
    assert fits(ours * (1 + 1e-12)).all()
    for k, j in itertools.permutations(range(len(counts)), 2):
        assert np.isfinite(ours[:, k, j]).all() == bool(counts[k])
        if counts[k]:
            assert stats.ks_2samp(ours[:, k, j], theirs[:, k, j]).pvalue > 1e-4
        if counts[k] and counts[j]:
            widths = [least[:, k, j] * least[:, j, k] for least in (ours, theirs)]
            assert stats.ks_2samp(*widths).pvalue > 1e-4


def test_two_categories_give_dempsters_beta_intervals():
    # The ends are the 40,000th and 40,001st of 100,000 ordered uniform numbers.
    least = dempster_polytopes([40_000, 60_000], chains=3000, sweeps=2)[-1]
    lower, upper = 1 / (1 + least[:, 0, 1]), least[:, 1, 0] / (1 + least[:, 1, 0])
    assert stats.kstest(lower, stats.beta(40_000, 60_001).cdf).pvalue > 1e-4
    assert stats.kstest(upper - lower, stats.beta(1, 100_000).cdf).pvalue > 1e-4


@given(st.integers(0, 50), st.integers(0, 50))
def test_two_categories_give_the_idm_with_one_pseudocount(a, b):
    assert dempster([a, b]).mass == idm([a, b], s=1).mass


@pytest.mark.parametrize(
    "counts", [*CASES, (4, 6), (91, 49, 37, 43), (3, 1, 2, 0, 1, 2), (0, 0), (4,)]
)
def test_the_sampler_agrees_with_the_closed_form(counts):
    simulated, exact = dempster_gibbs(counts, chains=10_000, sweeps=1), dempster(counts)
    assert set(simulated.mass) <= set(exact.mass)
    for event, mass in exact.mass.items():
        if mass > 0.002:
            assert close(simulated.mass[event], float(mass), 10_000)


def test_the_standard_error_is_the_spread_between_runs():
    runs = [dempster_gibbs([9, 6, 3], chains=50, sweeps=8, rng=seed) for seed in range(60)]
    values = np.array([float(run.upper_probability(0)) for run in runs])
    stated = np.mean([float(run.standard_error[0]) for run in runs])
    assert 0.75 < values.std(ddof=1) / stated < 1.3
    assert abs(values.mean() - 10 / 19) < 4 * stated / np.sqrt(60)
    assert "simulated" in runs[0].approximations[0]
    assert runs[3] == dempster_gibbs([9, 6, 3], chains=50, sweeps=8, rng=np.random.default_rng(3))


@given(st.lists(st.integers(0, 6), min_size=1, max_size=5), st.randoms())
def test_queries_without_masses_agree_with_the_masses(counts, random):
    model, mass = SimplexBelief(as_counts(counts), sympy.true), dempster(counts).mass
    gamble = [random.randint(-5, 5) for _ in counts]
    assert sum(value for _, value in mass.items()) == 1
    assert model.lower_expectation(gamble) == mass.lower_expectation(gamble)
    assert model.contour() == mass.contour()
    weights = [count + random.randint(0, 2) for count in counts]
    weights[0] += 1
    events = [c for r in range(len(counts) + 1) for c in itertools.combinations(mass.frame, r)]
    assert all(model.lower_probability(event) == mass.belief(event) for event in events)
    assert model.lies_below(weights) == all(
        mass.belief(event) <= R(sum(weights[k] for k in event), sum(weights)) for event in events
    )


@pytest.mark.parametrize("size", [3, 20])
def test_symbolic_counts(size):
    a = sympy.Symbol("a", nonnegative=True)
    prediction = dempster([a] + [1] * (size - 1))
    assert sympy.cancel(prediction.upper_probability(0) - (a + 1) / (a + size)) == 0
    assert prediction.subs(a, 3) == dempster([3] + [1] * (size - 1))


def test_the_estimate_of_a_slow_run():
    assert not dempster_gibbs_is_slow([10**9] * 10)
    assert not dempster_gibbs_is_slow([1] * 40, chains=1000, sweeps=1)
    assert dempster_gibbs_is_slow([1] * 40)
    for counts in ([1] * 1000, [10**20, 1, 1]):
        with pytest.raises(LimitError):
            dempster_gibbs_is_slow(counts)


def test_many_symbolic_counts_need_no_table():
    counts = sympy.symbols("n:12", positive=True)
    with belief.limits(table_labels=5):
        prediction = dempster(counts)
    assert prediction.upper_probability({0, 1}) == (counts[0] + counts[1] + 2) / (sum(counts) + 2)


@pytest.mark.parametrize("counts", [[0] * 13, range(13)])
def test_upper_probabilities_without_a_table_are_conjugate(counts):
    prediction = dempster(counts)
    for size in range(14):
        rest = prediction.lower_probability(range(size, 13))
        assert prediction.upper_probability(range(size)) == 1 - rest


def test_bad_input():
    for options in [{"chains": 1}, {"sweeps": 0}, {"rng": -1}, {"rng": "seed"}]:
        with pytest.raises(InputError, match=next(iter(options))):
            dempster_gibbs([1, 2, 3], **options)
    with pytest.raises(LimitError, match="exact"):
        dempster_gibbs([1] * 1000)
    with pytest.raises(InputError, match="exact"):
        dempster_gibbs([10**20, 1, 1])
    with pytest.raises(LimitError):
        dempster([1] * 40).mass  # noqa: B018
