"""Tables held as limbs answer as tables of Python integers do."""

import math
import pickle
from fractions import Fraction
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
from flint import fmpz
from hypothesis import given
from hypothesis import strategies as st

import belief
from belief.arithmetic import limbs, wide
from belief.arithmetic.scaled import Kind, ScaledArray
from belief.arithmetic.wide import WideArray, multiples, subset_totals, widened
from belief.capacities import inequalities
from belief.transforms import subset_differences, subset_sums

EDGES = [
    way * 2**bits + shift
    for bits in (0, 31, 32, 62, 63, 64, 95, 96, 127, 200, 382)
    for shift in (-1, 0, 1)
    for way in (1, -1)
]
integers = st.sampled_from(EDGES) | st.integers(-(2**100), 2**100)
CHECKS = [
    belief.check_monotone,
    belief.check_2_monotone,
    belief.check_belief_function,
    belief.check_superadditive,
    belief.check_subadditive,
    partial(belief.check_k_monotone, k=3),
    partial(belief.check_k_alternating, k=2),
    partial(belief.check_k_additive, k=2),
]


def limbs_from(count):
    return patch.object(wide, "LEAST_VALUES", count)


def answers(values):
    size = len(values).bit_length() - 1
    table = ScaledArray.over(values, max(values[-1], 1))
    game = belief.SetFunction.unchecked(belief.Frame(range(size)), table)
    transforms = belief.moebius(game), belief.zeta(game), belief.conjugate(belief.zeta(game))
    return (
        [(verdict.holds, verdict.witness) for verdict in (check(game) for check in CHECKS)],
        [function.table.numerators.tolist() for function in transforms],
        belief.shapley(game),
    )


def assert_same_answers(values):
    with limbs_from(math.inf):
        plain = answers(values)
    with limbs_from(1):
        assert answers(values) == plain


@given(st.lists(integers, min_size=8, max_size=8), st.sampled_from([int, fmpz]))
def test_each_operation_agrees_with_python(values, kind):
    plain = ScaledArray(np.array([kind(value) for value in values], object), 7)
    with limbs_from(1):
        held = widened(plain, 8)
    assert isinstance(held, WideArray)
    assert [held[place] for place in range(8)] == plain.values()
    assert held.nonzero().tolist() == [value != 0 for value in values]
    assert held.negative().tolist() == [value < 0 for value in values]
    assert held.total_numerator(held.negative()) == sum(value for value in values if value < 0)
    assert (-held).numerators.tolist() == [-value for value in values]
    assert held.take([[5], [0]]).numerators.tolist() == [[values[5]], [values[0]]]
    assert held.take([]).values() == []
    assert pickle.loads(pickle.dumps(held)).values() == plain.values()
    for kernel in (subset_sums, subset_differences):
        assert held.linear(kernel, 8).values() == plain.linear(kernel, 8).values()
    for growth in (limbs.MOST_GROWTH, 2**40):
        grow = partial(np.multiply, growth)
        grown = held.linear(grow, growth).linear(grow, growth)
        assert grown.numerators.tolist() == [value * growth**2 for value in values]


@given(
    st.lists(st.sampled_from([e for e in EDGES if abs(e) < 2**63]), min_size=4, max_size=4),
    st.lists(integers.map(abs), min_size=2, max_size=2),
)
def test_multiples_are_products(counts, units):
    with limbs_from(1):
        found = multiples(np.array(counts), ScaledArray.over(units), np.array([0, 1, 1, 0]))
    assert found.values() == [c * units[i] for c, i in zip(counts, [0, 1, 1, 0], strict=True)]


@given(st.lists(integers, min_size=15, max_size=15), st.booleans())
def test_checks_and_transforms_agree_on_any_table(values, as_masses):
    table = np.array([0, *values], object)
    assert_same_answers((subset_sums(abs(table)) if as_masses else table).tolist())


@pytest.mark.parametrize("total_bits", [61, 63, 64, 96])
@pytest.mark.parametrize("fault", [0, -1])
def test_a_gap_of_one_unit_decides(total_bits, fault):
    masses = np.zeros(1 << 12, object)
    masses[1 << np.arange(12)] = [2**total_bits // 12 - place for place in range(12)]
    masses[0b100000100] = fault
    values = subset_sums(masses).tolist()
    model = belief.Capacity.from_array(range(12), values, denominator=values[-1], order="binary")
    for check in (belief.check_2_monotone, belief.check_belief_function):
        verdict = check(model)
        assert verdict.holds is (fault == 0)
        assert verdict.verify()


def test_superadditive_pairs_are_compared_on_limbs():
    values = [2**70 * (mask.bit_count() // 2) + mask for mask in range(1 << 10)]
    assert_same_answers(values)
    values[0b1100000011] -= 1
    assert_same_answers(values)


@pytest.mark.parametrize("mass", [2**51 - 1, 2**51, 2**63 - 1, 2**63])
def test_totals_of_masses_do_not_wrap(mass):
    totals = subset_totals(ScaledArray.over([mass] * 4096, mass * 4096))
    assert totals.numerators.tolist() == [mass << mask.bit_count() for mask in range(4096)]


@pytest.mark.parametrize(("largest", "kind"), [(3000, Kind.INTEGER), (2**62, Kind.FRACTION)])
def test_tables_of_unrelated_fractions_keep_their_values(largest, kind):
    bottoms = np.random.default_rng(0).integers(1, largest, 255).tolist()
    masses = [0, *(Fraction(3, bottom) for bottom in bottoms)]
    assert ScaledArray.of(masses).kind is Kind.FRACTION
    game = belief.SetFunction.from_array(range(8), masses, denominator="-2/7", order="binary")
    assert game.table.kind is kind
    assert game.to_array(order="binary") == [mass * Fraction(-7, 2) for mass in masses]
    model = belief.MassFunction.from_array(range(8), masses, order="binary", normalize=True)
    table = model.to_capacity().table
    assert table.kind is kind
    for mask in (0, 1, 0b1011001, 255):
        assert table[mask] == sum(m for s, m in enumerate(masses) if s & mask == s) / sum(masses)


@pytest.mark.parametrize(("size", "block"), [(6, 4), (14, 1 << 12)])
@pytest.mark.parametrize("unit", [1, 2**70])
@pytest.mark.parametrize("k", [1, 2, 3])
def test_a_fault_is_found_in_any_block(size, block, unit, k):
    rng, sizes = np.random.default_rng(k), np.bitwise_count(np.arange(1 << size))
    for _ in range(8):
        # Only differences along these k labels, and above the negative mass, fail.
        along = sum(1 << int(bit) for bit in rng.choice(size, k, replace=False))
        masses = np.where(sizes == k, 2, 0).astype(object)
        masses[along], masses[int(rng.integers(1 << size)) | along] = 0, -1
        values = subset_sums(masses * unit)
        game = belief.SetFunction.from_array(range(size), values, order="binary")
        with patch.object(inequalities, "BLOCK", block):
            verdict = belief.check_k_monotone(game, k)
        assert verdict.witness.gap == -unit
        assert verdict.verify()
