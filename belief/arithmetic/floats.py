"""What a float means: the decimal that it prints as, or the small fraction behind it."""

from __future__ import annotations

import math

from belief.errors import NumberError

SHORT_DECIMAL_DIGITS = 12
LARGEST_GUESSED_DENOMINATOR = 10**6


def float_ratio(value: float) -> tuple[int, int]:
    """A numerator and a denominator, perhaps with a common factor."""
    if not math.isfinite(value):
        raise NumberError(f"{value} is not a finite number. Remove it, or give its value.")
    mantissa, _, exponent = repr(value).partition("e")
    before, _, after = mantissa.partition(".")
    digits, places = int(before + after), len(after) - int(exponent or 0)
    is_long = not -(10**SHORT_DECIMAL_DIGITS) < digits < 10**SHORT_DECIMAL_DIGITS
    if is_long and not value.is_integer() and _may_be_a_small_fraction(abs(value)):
        top, bottom = _simplest_rounding_to(abs(value))
        if bottom <= LARGEST_GUESSED_DENOMINATOR:
            return top if value > 0 else -top, bottom
    return (digits, 10**places) if places > 0 else (digits * 10**-places, 1)


def is_short(value: float) -> bool:
    """Whether it prints with so few digits that it was written, and not left by rounding."""
    return float(f"{value:.{SHORT_DECIMAL_DIGITS}g}") == value


def _may_be_a_small_fraction(value: float) -> bool:
    """A quick screen, which never misses one.

    Below 1, such a fraction is within 1e-16 of `value`, and floats give the continued fraction of
    a number within 1e-15 of it. Anything within 5e-13 has that fraction among its convergents.
    """
    if value > 1:
        return True
    rest, q, previous_q = value, 1.0, 0.0
    while rest > 1e-7:
        whole, rest = divmod(1 / rest, 1)
        q, previous_q = whole * q + previous_q, q
        if q > LARGEST_GUESSED_DENOMINATOR:
            return round(value * previous_q) / previous_q == value
    return True


def _simplest_rounding_to(value: float) -> tuple[int, int]:
    """The simplest fraction within half a float's step of `value`."""
    mantissa, exponent = math.frexp(value)
    middle, scale = int(mantissa * 2**53) * 4, 1 << (55 - exponent)
    below = 1 if mantissa == 0.5 else 2  # the step halves under a power of two
    return simplest_fraction(middle - below, scale, middle + 2, scale)


def simplest_fraction(low: int, low_scale: int, high: int, high_scale: int) -> tuple[int, int]:
    """The simplest fraction strictly between two that are not negative; the upper may be 1/0."""
    p, q, previous_p, previous_q = 1, 0, 0, 1
    while True:
        # The continued fractions of the two ends agree until an integer lies between them.
        whole, rest = divmod(low, low_scale)
        if (whole + 1) * high_scale < high:
            return (whole + 1) * p + previous_p, (whole + 1) * q + previous_q
        p, q, previous_p, previous_q = whole * p + previous_p, whole * q + previous_q, p, q
        low, low_scale, high, high_scale = high_scale, high - whole * high_scale, low_scale, rest
