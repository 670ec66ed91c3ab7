"""Floats read in bulk mean what each one means alone."""

from fractions import Fraction

import numpy as np
import pytest

from belief import NumberError, number
from belief.arithmetic.arrays import read_array
from belief.arithmetic.float_arrays import decimals
from belief.arithmetic.reading import read_ratio
from belief.arithmetic.scaled import Kind
from belief.arithmetic.wide import WideArray


def assert_read_alike(values):
    packed = read_array(values)
    pairs = zip(values, packed.numerators.tolist(), strict=True)
    for value, numerator in pairs:
        top, bottom = read_ratio(value)
        assert numerator * bottom == top * packed.denominator, value
    return packed


def neighbours(values):
    return np.concatenate([np.nextafter(values, -np.inf), values, np.nextafter(values, np.inf)])


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_settled_digits_are_the_printed_ones_at_every_exponent(dtype, effort):
    values = np.frombuffer(np.random.default_rng(0).bytes(16_000 * effort), dtype)
    with np.errstate(invalid="ignore"):
        sure, digits, powers = decimals(values)
    assert sure.mean() > 0.4
    settled = zip(values[sure], digits[sure].tolist(), powers[sure].tolist(), strict=True)
    for value, whole, power in settled:
        assert whole * Fraction(10) ** power == Fraction(str(abs(value)))


@pytest.mark.parametrize("dtype", [np.float32, np.float64, ">f8"])
@pytest.mark.parametrize("spread", [1, 8, 60])
def test_a_softmax_is_read_alike(dtype, spread):
    scores = np.exp(spread * np.random.default_rng(spread).normal(size=4096))
    assert_read_alike((scores / scores.sum()).astype(dtype))


def test_floats_at_the_edges_of_the_rule_are_read_alike():
    rng = np.random.default_rng(0)
    for values in [
        2.0 ** np.arange(-1074, 1023, 13),
        10.0 ** np.arange(-40, 40),
        np.arange(2**53 - 50, 2**53 + 50) / 4,
        rng.random(200, np.float32).astype(float),
        rng.integers(-(10**13), 10**13, 200) / 10**13,
        np.array([0.0, -0.0, 5e-324, 2.2250738585072014e-308, 1e23, 1 / 999_999, 1e-6] * 20),
    ]:
        assert_read_alike(neighbours(values))


def test_no_small_fraction_is_missed(effort):
    rng = np.random.default_rng(1)
    bottoms = rng.integers(1, 10 ** np.arange(1, 7).repeat(5000 * effort) + 1)
    tops = rng.integers(1, 1 + bottoms * rng.choice([1, 1, 3, 1023, 10**5], len(bottoms)))
    values = np.concatenate([tops / bottoms, 1 / bottoms, (bottoms - 1) / bottoms])
    sure, digits, _ = decimals(values)
    assert (digits[sure] < 10**12).all()
    assert_read_alike(neighbours(values[::1000]))


def test_the_cheapest_form_holds_the_result():
    rng = np.random.default_rng(0)
    near_one = np.append(rng.uniform(0.1, 1, 500), [0, -1, 0.5, 0.7])
    assert assert_read_alike(near_one).kind is Kind.INT64
    mixed = np.append(rng.normal(size=5000) ** 3, [1 / 3, -2 / 7, 0])
    assert isinstance(assert_read_alike(mixed), WideArray)


@pytest.mark.parametrize("kind", [float, np.float64, np.float32])
@pytest.mark.parametrize("whole", [0, -7, 2**23 - 1, 2**24 + 1, 2**52 - 1, 2**53 + 1, 10**400])
def test_integers_among_floats_stay_exact(kind, whole):
    assert_read_alike([*map(kind, np.random.default_rng(0).random(120)), whole])


def test_floats_of_two_precisions_keep_their_own():
    assert_read_alike([np.float32(0.1), 0.1, 1 / 3] * 50)


def test_print_options_do_not_change_a_float():
    with np.printoptions(legacy="1.13"):
        assert number(np.float32(0.12345678)) == Fraction("0.12345678")


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_what_is_not_finite_is_refused(bad, dtype):
    with pytest.raises(NumberError, match="finite"):
        read_array(np.append(np.random.default_rng(0).random(200), bad).astype(dtype))
