import random
import subprocess
import sys
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import belief
import credal
from belief.errors import InputTypeError, LimitError
from predictive import aregui_denoeux, confidence_region, denoeux
from predictive.confidence import INTERVALS
from predictive.methods import denoeux as module
from tests.belief.capacity_oracles import moebius
from tests.belief.evidence_oracles import fraction
from tests.credal.approximation_oracles import (
    assert_below,
    assert_nearest_belief,
    either_solver,
    least_in_floats,
    masses_of,
    table_of,
)
from tests.predictive.test_confidence import EXAMPLE, ends

kinds = st.sampled_from(INTERVALS)


def samples(least, most):
    count = st.integers(0, 3) | st.integers(0, 200)
    return st.lists(count, min_size=least, max_size=most)


def lower_bound(event, lower, upper):
    return max(sum(lower[k] for k in event), 1 - sum(upper) + sum(upper[k] for k in event))


def envelope(counts, intervals="goodman"):
    box, labels = ends(counts, intervals=intervals), range(len(counts))
    events = ([k for k in labels if mask >> k & 1] for mask in range(1 << len(counts)))
    return [lower_bound(event, *box) for event in events]


def test_example_1_of_denoeux_2006():
    region = credal.lower_envelope(confidence_region(EXAMPLE))
    assert table_of(region) == envelope(EXAMPLE)
    assert belief.check_2_monotone(region) and not belief.check_belief_function(region)
    # The paper's data; the optima and the contour are from an independent computation.
    for intervals, optimum in ("goodman", 6.482489479), ("wilson", 6.779341227):
        assert round(float(sum(table_of(denoeux(EXAMPLE, intervals=intervals)))), 9) == optimum
    contour = [round(float(value), 5) for value in denoeux(EXAMPLE).contour().values()]
    assert contour == [0.52016, 0.32701, 0.26723, 0.29736]


def test_the_linear_program_alone_leaves_the_answer_open():
    inclusion = np.array([[a & b == b for b in range(16)] for a in range(16)], dtype=int)
    rows = [*np.eye(16), *-inclusion, inclusion[-1], inclusion.sum(axis=0)]
    bounds = [*[0] * 16, *(-p for p in envelope(EXAMPLE)), 1, 6.482489478]
    meets = np.arange(16) >> 1 & 1
    extremes = [sign * least_in_floats(sign * meets, rows, bounds).expected for sign in (1, -1)]
    assert extremes == pytest.approx([0.300, 0.414], abs=5e-4)


@given(samples(1, 3), kinds)
def test_up_to_three_categories_it_is_the_envelope(counts, intervals):
    assert masses_of(denoeux(counts, intervals=intervals).mass) == moebius(
        envelope(counts, intervals)
    )


@either_solver
def test_it_solves_both_programs(least, effort, monkeypatch):
    monkeypatch.setattr(module, "MASS_GRID", 10**1000)  # no rounding
    rng = random.Random(0)
    drawn = [[rng.randrange(top) for _ in range(4)] for top in (3, 10, 300) * effort]
    for counts in EXAMPLE, [9, 9, 30, 2, 0], [50, 41, 33, 20, 8], *drawn:
        intervals = rng.choice(INTERVALS)
        mass = denoeux(counts, intervals=intervals).mass
        assert_nearest_belief(mass, envelope(counts, intervals), least)


@pytest.mark.parametrize(
    "counts", [[7, 9, 3, 12, 15, 2, 1, 0, 6], [97, 53, 5, 33, 65, 62, 51, 38, 61]]
)
def test_rows_and_columns_on_demand_solve_the_whole_program(counts):
    mass, lower = denoeux(counts).mass, envelope(counts)
    assert_below(mass, lower)
    events = np.arange(len(lower))
    inclusion = (events[:, None] & events == events).astype(int)
    rows, bounds = [*np.eye(len(lower)), *-inclusion], [*0 * events, *(-p for p in lower)]
    assert -sum(table_of(mass)) == least_in_floats(-inclusion.sum(axis=0), rows, bounds)


@given(samples(4, 6), kinds, st.randoms())
def test_it_lies_below_the_envelope_and_ignores_the_labels(counts, intervals, rng):
    mass = denoeux(counts, intervals=intervals).mass
    assert_below(mass, envelope(counts, intervals))
    shuffled = dict(rng.sample(list(enumerate(counts)), len(counts)))
    assert dict(denoeux(shuffled, intervals=intervals).mass.items()) == dict(mass.items())
    for i, j in combinations(range(len(counts)), 2):
        if counts[i] == counts[j]:
            for event, value in mass.items():
                assert mass[{{i: j, j: i}.get(k, k) for k in event}] == value


def test_rounding_is_recorded_slight_and_downward(monkeypatch):
    counts = [49, 97, 53, 5, 33, 65, 62]
    prediction, exact = denoeux(counts), credal.outer_belief(confidence_region(counts))
    assert prediction.mass != exact and "rounded down" in prediction.approximations[1]
    for rounded, value in zip(table_of(prediction), table_of(exact), strict=True):
        assert 0 <= value - rounded < Fraction(1, 10**15)


def test_equal_counts_take_it_past_fourteen_categories():
    counts = [0] * 7 + [1] * 5 + [30] * 4
    prediction, region = denoeux(counts), confidence_region(counts)
    assert len(set(prediction.contour().values())) <= 3
    for a, b, c in product(range(8), (0, 2, 5), range(5)):
        event = [*range(a), *range(7, 7 + b), *range(12, 12 + c)]
        assert prediction.lower_probability(event) <= region.lower_probability(event)


@pytest.mark.parametrize("counts", [[10**40, 3, 10**39, 0, 7], [10**12 + k**9 for k in range(6)]])
def test_huge_samples_give_the_frequencies(counts):
    prediction = denoeux(counts)
    assert_below(prediction.mass, envelope(counts))
    frequencies = [count / sum(counts) for count in counts]
    assert [*map(float, prediction.contour().values())] == pytest.approx(frequencies, abs=1e-5)


@pytest.mark.parametrize("counts", [range(40), [1] * 40, range(15)])
def test_too_many_categories_are_refused_before_any_work(counts, monkeypatch):
    monkeypatch.delattr(module, "confidence_box")
    with pytest.raises(LimitError, match=r"ordered=True.*confidence_region"):
        denoeux(counts)


def test_four_categories_need_no_scipy():
    code = (
        f"import sys, predictive; predictive.denoeux({EXAMPLE}); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_ordered_example_7_of_denoeux_2006_as_pyds_quotes_it():
    mass = denoeux(dict(zip("123456", [48, 17, 19, 11, 6, 9], strict=True)), ordered=True).mass
    printed = {"1": 0.32, "2": 0.085, "3": 0.098, "4": 0.047, "5": 0.020, "6": 0.035}
    printed |= {"1234": 0.13, "12345": 0.11, "2345": 0.012, "23456": 0.14}
    assert {"".join(sorted(a)): float(f"{float(m):.2g}") for a, m in mass.items()} == printed


@given(samples(1, 7), kinds)
def test_ordered_masses_are_second_differences_on_runs(counts, intervals):
    lower, expected = envelope(counts, intervals), [0] * (1 << len(counts))
    for first, past in combinations(range(len(counts) + 1), 2):
        run, left, right = (1 << past) - (1 << first), ~(1 << first), ~(1 << past - 1)
        expected[run] = (
            lower[run] - lower[run & left] - lower[run & right] + lower[run & left & right]
        )
    mass = denoeux(counts, intervals=intervals, ordered=True).mass
    assert masses_of(mass) == expected
    assert_below(mass, lower)


def test_thousands_of_ordered_categories():
    counts = [label * 7919 % 1000 for label in range(3000)]
    prediction, box = denoeux(counts, ordered=True), ends(counts)
    assert len(prediction.mass) < 3 * len(counts)
    for run in range(1), range(5, 2900), range(100, 1200), range(700, 3000), range(3000):
        assert fraction(prediction.lower_probability(run)) == lower_bound(run, *box)
    with belief.limits(ordered_categories=2999), pytest.raises(LimitError, match="3,000"):
        denoeux(counts, ordered=True)


@pytest.mark.parametrize(
    ("simplified", "last"),
    [(False, [0.735, 0.804, 0.867, 0.935, 1]), (True, [0.747, 0.875, 0.973, 1, 1])],
)
def test_example_6_of_aregui_and_denoeux_2008_as_pyds_quotes_it(simplified, last):
    counts = [5, 11, 19, 30, 58, 67, 92, 118, 173, 297]
    contour = aregui_denoeux(counts, 0.1, simplified=simplified).contour().values()
    assert [round(float(v), 3) for v in contour] == [0.171, 0.258, 0.353, 0.462, 0.688, *last]


@given(samples(2, 5), kinds)
def test_the_consonant_contour_is_the_maximum_over_the_region(counts, intervals):
    prediction, size = aregui_denoeux(counts, intervals=intervals), len(counts)
    lower, upper = ends(counts, intervals=intervals)
    # The variables are p, then a number below min(p_k, p_j) for each j.
    p, capped = np.split(np.eye(2 * size), 2)
    bounds = [*lower, *(-end for end in upper), 1, -1, *[0] * 2 * size]
    for k, value in prediction.contour().items():
        rows = [*p, *-p, p.sum(axis=0), -p.sum(axis=0), *(p - capped), *(p[k] - capped)]
        assert -float(value) == least_in_floats(-capped.sum(axis=0), rows, bounds)
    assert_below(prediction.mass, envelope(counts, intervals))
    wider = aregui_denoeux(counts, intervals=intervals, simplified=True)
    assert_below(wider.mass, table_of(prediction))


def test_switches_are_true_or_false():
    with pytest.raises(InputTypeError, match="ordered=True"):
        denoeux(EXAMPLE, ordered=[3, 1, 2, 0])
    with pytest.raises(InputTypeError, match="simplified=True"):
        aregui_denoeux(EXAMPLE, simplified="no")
