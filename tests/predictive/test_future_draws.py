"""Bounds on future draws, against a scan of the priors and a numerical search."""

import itertools
import pickle
import random

import numpy as np
import pytest
import sympy
from scipy import optimize, special, stats

from belief import InputTypeError, LimitError
from predictive import Counts, ImpreciseDirichlet
from tests.predictive.beta_oracle import FAMILIES, assert_range, beta_binomial, built, members


def in_both_modes(query, *arguments):
    """The exact bounds, which the numerical ones must match."""
    exact, rounded = query(*arguments), query(*arguments, exact=False)
    assert not any(bound.has(sympy.Float) for bound in exact)
    assert [*map(float, rounded)] == pytest.approx([*map(float, exact)], rel=1e-9, abs=1e-15)
    return exact


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    ("draws", "hits"),
    [(0, [0]), (3, []), (2, [1]), (3, [1]), (5, [2]), (4, [3, 4]), (4, [0, 2]), (5, [0, 1, 3, 5])],
)
def test_future_hits(family, draws, hits):
    bounds = in_both_modes(built(*family).future_probability, 0, draws, hits)
    assert_range(bounds, beta_binomial(draws, hits, *members(*family)))


def test_an_extreme_inside_both_s_and_t():
    family = (0, 0, 0, ("5/2", "7/2"), None)
    a, b = members(*family)
    values = beta_binomial(6, [1, 5], a, b)
    best = values.argmax()
    assert 2.7 < a[best] + b[best] < 3.3 and min(a[best], b[best]) > 1
    assert_range(in_both_modes(built(*family).future_probability, 0, 6, [1, 5]), values, 1e-5)


@pytest.mark.parametrize(
    ("strength", "draws", "hits"),
    [(2, 80, [33]), (2, 40, range(12, 22)), ((1, 5), 30, range(10, 16))],
)
def test_many_draws_exactly(strength, draws, hits):
    family = (4, 6, 0, strength, None)
    bounds = in_both_modes(built(*family).future_probability, 0, draws, hits)
    assert bounds.upper.has(sympy.CRootOf)
    assert_range(bounds, beta_binomial(draws, hits, *members(*family)), 1e-5)


def test_thousands_of_draws_take_floats():
    model, a = ImpreciseDirichlet([4, 6]), np.linspace(4, 6, 2001)
    values = stats.betabinom(2000, a, 12 - a).pmf(820)
    for query in (
        lambda **options: model.future_probability(0, 2000, 820, **options),
        lambda **options: model.counts_probability([820, 1180], **options),
    ):
        with pytest.raises(LimitError, match="exact=False"):
            query()
        assert_range(query(exact=False), values, 1e-9)


def test_an_algebraic_bound_is_an_ordinary_sympy_number():
    bound = ImpreciseDirichlet([4, 6]).future_probability(0, 5, 2).upper
    a = sympy.Symbol("a")
    chance = 10 * sympy.rf(a, 2) * sympy.rf(12 - a, 3) / sympy.rf(12, 5)
    peak = sympy.nsolve(chance.diff(a), 5, prec=70)
    assert abs(bound.evalf(60) - chance.subs(a, peak)) < 1e-55
    assert pickle.loads(pickle.dumps(bound)) == bound
    assert 0 < bound < 1


def sequence_range(seen, lengths, strengths):
    """By a numerical search over the simplex of t, from its corners and its centre."""

    def chance(t, strength):
        top = special.poch(np.add(seen, strength * np.abs(t)), lengths).prod()
        return top / special.poch(sum(seen) + strength, sum(lengths))

    size, values = len(seen), []
    for strength in strengths:
        values += [chance(corner, strength) for corner in np.eye(size)]
        best = optimize.minimize(
            lambda t, w=strength: -np.log(chance(t, w) + 1e-300),
            np.ones(size) / size,
            bounds=[(0, 1)] * size,
            constraints={"type": "eq", "fun": lambda t: t.sum() - 1},
            tol=1e-13,
        )
        values.append(chance(best.x / best.x.sum(), strength))
    return values


def test_sequences_against_a_numerical_search(effort):
    draw = random.Random(3)
    for _ in range(25 * effort):
        size = draw.randint(2, 4)
        observations = [
            {draw.randrange(size) for _ in range(draw.choice([1, 1, 2]))}
            for _ in range(draw.randint(0, 4))
        ]
        lengths = [draw.randint(0, 3) for _ in range(size)]
        strength = draw.choice([1, 2, 7, (1, 3)])
        model = ImpreciseDirichlet(
            Counts.from_observations(observations, frame=range(size)), strength
        )
        completions = {tuple(map(c.count, range(size))) for c in itertools.product(*observations)}
        strengths = np.linspace(*strength, 5) if isinstance(strength, tuple) else [strength]
        values = [v for seen in completions for v in sequence_range(seen, lengths, strengths)]
        bounds = in_both_modes(model.sequence_probability, np.repeat(range(size), lengths).tolist())
        assert [*map(float, bounds)] == pytest.approx([min(values), max(values)], rel=1e-6)


@pytest.mark.parametrize(
    ("seen", "lengths", "strength"), [([1, 2, 3], [2, 3, 4], 6), ([0, 0, 0], [3, 4, 5], 2)]
)
def test_a_sequence_with_three_different_lengths(seen, lengths, strength):
    model = ImpreciseDirichlet(seen, strength)
    bounds = in_both_modes(model.sequence_probability, np.repeat(range(3), lengths).tolist())
    values = sequence_range(seen, lengths, [strength])
    assert [*map(float, bounds)] == pytest.approx([min(values), max(values)], rel=1e-9)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_sequence_of_two_labels(family):
    values = beta_binomial(5, [2], *members(*family))
    assert_range(built(*family).sequence_probability([0, 1, 1, 0, 1]), values / 10)
    assert_range(in_both_modes(built(*family).counts_probability, [2, 3]), values)


@pytest.mark.parametrize("hits", [np.array([True, False, True, False]), {1: 2}, True])
def test_a_mask_or_a_mapping_is_not_taken_for_hits(hits):
    with pytest.raises(InputTypeError, match="hits"):
        ImpreciseDirichlet([4, 6]).future_probability(0, 3, hits)


def test_floats_stay_accurate_for_many_draws():
    posterior, question = ImpreciseDirichlet([4, 6]), (0, 20_000, range(4000))
    rounded = posterior.future_probability(*question, exact=False)
    for value, exact in zip(rounded, posterior.future_probability(*question), strict=True):
        assert abs(value / exact - 1) < 1e-11
