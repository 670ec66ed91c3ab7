"""Many floats at once: the decimals that they print as, by integer arithmetic.

Only clear cases are settled here. The others are marked, to be read one by one.
"""

from __future__ import annotations

from decimal import Decimal
from functools import cache

import numpy as np

from belief.arithmetic.floats import LARGEST_GUESSED_DENOMINATOR, SHORT_DECIMAL_DIGITS

_RUN = 1 << 14  # so many at a time keep the work arrays small
_PIECE = 28  # bits in each piece of a long product
_POINT = 24  # bits after the binary point
_MARGIN = 8  # in units of the last of those bits; the error is below 4


def decimals(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For floats of up to 64 bits: which ones surely mean `digits * 10**power`, digits and powers.

    Signs are left out.
    """
    runs = [_decimals(values[start : start + _RUN]) for start in range(0, len(values), _RUN)]
    sure, digits, powers = map(np.concatenate, zip(*runs, strict=True))
    return sure, digits, powers


def _decimals(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A float prints as the shortest decimal that rounds to it, and the nearest if there are two.

    In units of the largest power of ten that is at most its step, the numbers that round to it
    span from 1 to less than 10. So that is the one multiple of ten among them, or else the nearest
    integer.
    """
    info = np.finfo(values.dtype)
    normal = np.isfinite(values) & (np.abs(values) >= info.smallest_normal)
    sizes = np.where(normal, np.abs(values), 1).astype(np.float64)
    fractions, exponents = np.frexp(sizes)
    mantissas = (fractions * 2.0 ** (info.nmant + 1)).astype(np.int64)
    exponents = exponents.astype(np.intp) - (info.nmant + 1)
    least = int(exponents.min())
    steps = np.array([_step(exponent) for exponent in range(least, int(exponents.max()) + 1)])
    powers, step, finer, finest = steps.T.take(exponents - least, axis=1)

    high, low = mantissas >> _PIECE, mantissas & (1 << _PIECE) - 1
    middle = high * finer + low * step + (high * finest + low * finer >> _PIECE)
    whole = (high * step << _PIECE - _POINT) + (middle >> _POINT)
    rest = middle & (1 << _POINT) - 1
    tens = (whole + 5) // 10
    outside = np.abs((whole - 10 * tens << _POINT) + rest) - (step >> 1)
    past_half, short = rest - (1 << _POINT - 1), outside < 0
    sure = (np.abs(outside) > _MARGIN) & (short | (np.abs(past_half) > _MARGIN))
    sure &= normal & (fractions != 0.5)  # the step halves under a power of two

    digits = np.where(short, 10 * tens, whole + (past_half > 0))
    ending_in_zero = np.flatnonzero(short)
    while len(ending_in_zero):
        digits[ending_in_zero] = shorter = digits[ending_in_zero] // 10
        powers[ending_in_zero] += 1
        ending_in_zero = ending_in_zero[shorter // 10 * 10 == shorter]
    long = np.flatnonzero(digits >= 10**SHORT_DECIMAL_DIGITS)
    sure[long[_may_be_small_fractions(sizes[long])]] = False
    return sure, digits, powers


@cache
def _step(exponent: int) -> tuple[int, int, int, int]:
    """2^exponent as a power of ten and a factor in [1, 10), cut off after three pieces."""
    top = 2**exponent if exponent >= 0 else 5**-exponent  # the latter over 10^-exponent
    places = Decimal(top).adjusted()
    factor = (top << _POINT + 2 * _PIECE) // 10**places
    upper, finest = divmod(factor, 1 << _PIECE)
    step, finer = divmod(upper, 1 << _PIECE)
    return places + min(exponent, 0), step, finer, finest


def _may_be_small_fractions(values: np.ndarray) -> np.ndarray:
    """A screen for positive floats, which never misses one that a small fraction rounds to.

    Below 1024, such a fraction is within 6e-14 of the value, and floats give the continued fraction
    of a number within 1e-15 of that. So the fraction is the last small one among its convergents.
    """
    found = values >= 1024
    live = np.flatnonzero(~found & (values >= 0.5 / LARGEST_GUESSED_DENOMINATOR))
    rest, q, previous_q = values[live] % 1, np.ones(len(live)), np.zeros(len(live))
    while len(live):
        inverse = 1 / np.maximum(rest, 0.5 / LARGEST_GUESSED_DENOMINATOR)
        whole = np.floor(inverse)
        rest, q, previous_q = inverse - whole, whole * q + previous_q, q
        ended = q > LARGEST_GUESSED_DENOMINATOR
        if ended.any():
            done, going = np.flatnonzero(ended), np.flatnonzero(~ended)
            given, last = values[live[done]], previous_q[done]
            found[live[done]] = np.rint(given * last) / last == given
            live, rest, q, previous_q = live[going], rest[going], q[going], previous_q[going]
    return found
