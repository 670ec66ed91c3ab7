"""The kernels of the prediction IM, each against exact arithmetic."""

import math
import random
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
import sympy
from flint import fmpq, fmpq_poly

from predictive.methods.im import occupancy, ranking
from predictive.methods.im.algebraic import exact_maxima
from predictive.methods.im.family import enclose_on_family
from predictive.methods.im.maximum import enclose_maxima
from predictive.methods.im.occupancy import coefficient_error, family_coefficients
from predictive.methods.im.ranking import rival_caps
from predictive.methods.im.simplex import SimplexSearch
from predictive.methods.im.two_levels import group_sizes, pair_count, two_level_coefficients
from tests.predictive import im_oracle as oracle
from tests.predictive.im_sweep import all_cases, beaten


@cache
def g(j):
    return Fraction((j + 1) ** (j + 1), j**j)


@pytest.mark.parametrize("margin", [ranking._TOO_CLOSE, 0.3])
def test_caps_match_fractions_however_many_comparisons_floats_pass_on(margin, monkeypatch):
    monkeypatch.setattr(ranking, "_TOO_CLOSE", margin)
    n = 16
    for largest in range(1, n + 1):
        expected = [
            [
                max(m for m in range(n + 1) if g(j) / g(m) > g(count) / g(largest))
                for j in range(n + 1)
            ]
            for count in range(largest)
        ]
        assert rival_caps(n, range(largest), largest).tolist() == expected


def test_near_ties_that_floats_cannot_see():
    # g(j) = e (j + 1/2) (1 - 1/(24 (j + 1/2)^2) + ...), so on the line m = 3j + 1 the ratio
    # g(j) / g(m) rises with j, here by 3e-15 a step.
    count = 30_000
    caps = rival_caps(4 * count + 1, [count], 3 * count + 1)[0]
    assert [caps[j] - 3 * j for j in range(count - 2, count + 3)] == [0, 0, 0, 1, 1]


def test_a_tie_that_balls_cannot_settle_is_extreme():
    assert ranking._is_extreme(3, 3, 5, 5)


def fit(balls, among, cap):
    """The ways to put at most `cap` in each cell, from the truncated exponential series."""
    series = fmpq_poly([fmpq(1, math.factorial(k)) for k in range(min(cap, balls) + 1)])
    return series.pow_trunc(among, balls + 1)[balls] * math.factorial(balls)


def exact_coefficient(caps, cells, first):
    n = len(caps) - 1
    rest, ordinary = n - first, fmpq(0)
    if first:
        ordinary += first * fit(rest + 1, cells, caps[first - 1]) / cells ** (rest + 1)
    for seen in range(rest + 1):
        if first <= caps[seen]:
            ways = math.comb(rest, seen) * fit(rest - seen, cells - 1, caps[seen])
            ordinary += (rest + 1) * ways / cells**rest
    return 1 - ordinary / (n + 1)


@pytest.mark.parametrize("counts", [(2, 1, 0), (3, 3, 1), (4, 1, 1, 0), (2, 1, 1, 0, 0), (5, 2)])
def test_coefficients_give_the_chance_of_the_definition(counts):
    n, size, p = sum(counts), len(counts), Fraction(3, 7)
    basis = [math.comb(n + 1, i) * p**i * (1 - p) ** (n + 1 - i) for i in range(n + 2)]
    for category, count in enumerate(counts):
        if count < max(counts):
            outcomes = oracle.extreme_outcomes(counts, category)
            table = family_coefficients(rival_caps(n, [count], max(counts)), size - 1)[0]
            for cells, row in enumerate(table, 1):
                expected = oracle.chance(outcomes, oracle.family_member(p, cells, size))
                assert abs(row @ basis - expected) < 1e-14


@pytest.mark.parametrize(
    ("n", "most_cells", "counts", "largest"),
    [(330, 3, [40, 109], 110), (150, 12, [0, 15], 20), (25, 300, [0, 2], 3), (90, 110, [1], 4)],
)
def test_coefficients_keep_their_error_bound(n, most_cells, counts, largest, effort):
    """These sizes split the tables in blocks, cut off their tails, or convolve."""
    caps, rng = rival_caps(n, counts, largest), random.Random(n)
    table, error = family_coefficients(caps, most_cells), coefficient_error(n, most_cells)
    assert error < 1e-11
    for _ in range(2 * effort):
        for row, cells in [(0, rng.randint(1, most_cells)), (-1, most_cells)]:
            first = rng.randint(0, 2 * largest)
            expected = exact_coefficient(caps[row].tolist(), cells, first)
            assert abs(table[row, cells - 1, first] - float(expected)) <= error


@pytest.mark.parametrize(("name", "value"), [("_MOST_CELLS_SUMMED", 3), ("_BLOCK_ENTRIES", 1)])
def test_coefficients_do_not_depend_on_how_the_tables_are_built(name, value, monkeypatch):
    caps = rival_caps(200, [0, 7, 29], 30)
    usual, paired = family_coefficients(caps, 8), two_level_coefficients(caps, 9)
    monkeypatch.setattr(occupancy, name, value)
    assert np.abs(family_coefficients(caps, 8) - usual).max() <= 2 * coefficient_error(200, 8)
    assert np.abs(two_level_coefficients(caps, 9) - paired).max() <= 4 * coefficient_error(200, 8)


@pytest.mark.parametrize("counts", [(3, 2, 1, 0), (3, 1, 1, 0, 0), (2, 1, 1, 0, 0, 0)])
def test_two_levels_give_the_chance_of_the_definition(counts):
    n, size, p = sum(counts), len(counts), Fraction(3, 10)
    basis = [float(math.comb(n + 1, i) * p**i * (1 - p) ** (n + 1 - i)) for i in range(n + 2)]
    for category in (1, size - 1):
        outcomes = oracle.extreme_outcomes(counts, category)
        (table,) = two_level_coefficients(rival_caps(n, [counts[category]], counts[0]), size)
        for (a, b), row in zip(group_sizes(size), table, strict=True):
            theta = [p / a] * a + [(1 - p) / b] * b + [0] * (size - a - b)
            assert abs(row @ basis - oracle.chance(outcomes, theta)) < 1e-14


@pytest.mark.parametrize(
    ("n", "size", "counts", "largest"),
    [(330, 5, [40, 109], 110), (150, 12, [0, 15], 20), (25, 130, [0, 2], 3)],
)
def test_two_levels_keep_their_error_bound(n, size, counts, largest, effort):
    caps, rng, pairs = rival_caps(n, counts, largest), random.Random(n), group_sizes(size)
    table = two_level_coefficients(caps, size)
    assert len(pairs) == pair_count(size)

    def ordinary(row, cells, other_cells, balls):
        ways = sum(
            math.comb(balls, seen)
            * fit(balls - seen, cells - 1, cap)
            * fit(n - balls, other_cells, cap)
            for seen, cap in enumerate(row[: balls + 1])
        )
        return ways / cells**balls / other_cells ** (n - balls)

    for _ in range(effort):
        for event, place in [(0, rng.randrange(len(pairs))), (1, len(pairs) - 1)]:
            (a, b), row = pairs[place], caps[event].tolist()
            i = max(n * a // (a + b) + rng.randint(-3, 3), 1)
            both = i * ordinary(row, a, b, i - 1) + (n + 1 - i) * ordinary(row, b, a, n - i)
            error = abs(table[event, place, i] - float(1 - both / (n + 1)))
            assert error <= 2 * coefficient_error(n, size - 1)


@pytest.mark.parametrize(("degree", "index"), [(2, 1), (9, 0), (9, 9), (300, 1), (5000, 1234)])
def test_the_maximum_of_one_basis_polynomial(degree, index):
    coefficients = np.zeros((1, 1, degree + 1))
    coefficients[0, 0, index] = 1
    p = Fraction(index, degree)
    peak = math.comb(degree, index) * p**index * (1 - p) ** (degree - index)
    (low,), (high,) = enclose_maxima(coefficients)
    assert float(low) <= peak <= float(high) < low + 1e-10


def test_a_narrow_peak_just_above_a_wide_one_is_found():
    degree, index = 2000, 1700
    p = Fraction(index, degree)
    peak = float(math.comb(degree, index) * p**index * (1 - p) ** (degree - index))
    coefficients = np.zeros((1, 1, degree + 1))
    coefficients[0, 0, index] = 1
    coefficients[0, 0, 200:900] = peak - 1e-5
    (low,), (high,) = enclose_maxima(coefficients)
    assert low <= peak <= high < low + 1e-10


def test_floats_enclose_the_exact_maximum(effort):
    rng = random.Random(1)
    for _ in range(12 * effort):
        n, size = rng.randint(1, 16), rng.randint(2, 7)
        count, largest = rng.choice(all_cases(n, size))
        groups = [(a, b) for a in range(1, size) for b in range(a, size - a + 1)]
        (exact,) = exact_maxima(rival_caps(n, [count], largest).tolist(), groups)
        ((low, high),) = enclose_on_family(n, size, (count,), largest)
        assert sympy.Rational(low) <= exact.evalf(30) <= sympy.Rational(high) < low + 1e-10


def test_equal_irrational_maxima_come_in_one_form():
    caps = rival_caps(7, [0], 7).tolist()
    first, second = exact_maxima(caps * 2, [(1, 1), (1, 2)])
    assert first == second
    assert not first.is_Rational


@pytest.mark.parametrize("counts", [(5, 3, 1), (7, 0, 0), (10, 9, 2, 1), (3, 2, 1, 1, 0)])
def test_subdivision_finds_the_supremum_unaided(counts):
    n, size, lesser = sum(counts), len(counts), tuple(sorted(set(counts))[:-1])
    search = SimplexSearch(n, size)
    on_family = enclose_on_family(n, size, lesser, max(counts))
    for caps, (low, high) in zip(rival_caps(n, lesser, max(counts)), on_family, strict=True):
        lower, upper = search.enclose(caps, 0.0, 1e-8)
        assert upper - 1e-8 <= lower <= high
        assert low <= upper


def test_subdivision_finds_a_maximum_that_the_family_misses():
    # No counts lead to these caps. They show that the sweep would notice a family that fell short.
    n, size, caps = 8, 4, np.array([1, 7, 4, 8, 8, 8, 8, 8, 8])
    outcomes = [
        (sample, k)
        for sample in oracle.samples(n, size)
        for k in range(size)
        if max(sample[:k] + sample[k + 1 :]) > caps[sample[k]]
    ]
    on_grid = oracle.chance(outcomes, np.array(oracle.samples(40, size)).T / 40).max()
    members = [oracle.family_member(np.linspace(0, 1, 1001), r, size) for r in range(1, size)]
    on_family = max(oracle.chance(outcomes, theta).max() for theta in members)
    lower, upper = SimplexSearch(n, size).enclose(caps, on_family, 1e-9)
    assert on_family + 0.01 < on_grid <= upper <= lower + 1e-9 < on_grid + 1e-3


@pytest.mark.parametrize(("size", "most"), [(3, 14), (4, 9), (5, 7), (6, 7), (8, 3)])
def test_no_small_case_beats_the_family(size, most):
    for n in range(1, most + 1):
        assert beaten(n, size, all_cases(n, size)) == []


def test_the_sweep_lists_every_case():
    for n, size in [(1, 3), (7, 3), (6, 4), (4, 6)]:
        met = {(c, max(s)) for s in oracle.samples(n, size) for c in s if c < max(s)}
        assert set(all_cases(n, size)) == met
