"""Reading many numbers at once, and distributions whose total has to be 1."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sized
from typing import Any

import numpy as np
import sympy
from flint import fmpq

from belief.arguments import require_switch
from belief.arithmetic import signs
from belief.arithmetic.float_arrays import decimals
from belief.arithmetic.floats import SHORT_DECIMAL_DIGITS, is_short
from belief.arithmetic.reading import Number, read_number
from belief.arithmetic.scaled import INT64_MAX, ScaledArray
from belief.arithmetic.wide import multiples
from belief.budget import Limit
from belief.errors import InputError, InputTypeError, brief

LISTED_VALUES = Limit("listed_values", 2**24, "values")
FEW_VALUES = 32  # these are read faster one by one
FEW_LONG_FLOATS = 100


def as_sequence(values: Any, what: str) -> list[Any] | np.ndarray:
    """`values` as a list or a flat numpy array. `what` names them in an error."""
    if isinstance(values, list):
        return values
    if hasattr(values, "__array__"):
        if np.ma.is_masked(values):
            raise InputError(f"{what} have masked entries; fill them in first.")
        array = np.asarray(values)
        if array.ndim != 1:
            raise InputError(f"{what} must be a flat array, not one of shape {array.shape}.")
        return array
    if isinstance(values, str | bytes | Mapping | set | frozenset) or not isinstance(
        values, Iterable
    ):
        raise InputTypeError(f"{what} must be a sequence of numbers, not {brief(values)}.")
    remedy = "Pass a list or an array."
    if isinstance(values, range):  # its length can be past what `len` returns
        LISTED_VALUES.check(-((values.start - values.stop) // values.step), "This range", remedy)
    if isinstance(values, Sized):
        return list(values)
    listed = list(LISTED_VALUES.head(values))
    LISTED_VALUES.check(len(listed), "This iterator, at the least,", remedy)
    return listed


def read_array(values: Any, denominator: Number = 1, what: str = "The values") -> ScaledArray:
    """A sequence of numbers over `denominator`, packed. It shares no memory with the input."""
    packed = values if isinstance(values, ScaledArray) else _pack(as_sequence(values, what))
    divisor = read_number(denominator)
    if type(divisor) is int and divisor > 0 and type(packed.denominator) is int:
        return packed.with_denominator(packed.denominator * divisor)
    return packed if divisor == 1 and not packed.is_rational else packed / divisor


def rounding_allowance(values: list[Any] | np.ndarray) -> float:
    """How far the total of `values` can be from 1 through the rounding of its floats alone."""
    if isinstance(values, np.ndarray) and values.dtype != object:
        types, floats = {values.dtype.type}, values
    else:
        types = set(map(type, values))
        floats = np.array([v for v in values if isinstance(v, float | np.floating)], dtype=float)
    steps = [float(np.finfo(t).eps) for t in types if issubclass(t, float | np.floating)]
    if not steps:
        return 0.0
    if all(map(is_short, map(float, floats))):
        if not all(issubclass(t, int | float | np.number) for t in types):
            return 0.0  # short decimals among exact numbers are exact too
    else:
        with np.errstate(over="ignore", under="ignore"):
            if (floats.astype(np.float32) == floats).all():  # single precision, widened on the way
                steps.append(float(np.finfo(np.float32).eps))
    return max(*steps, math.ulp(1)) * (2 + math.sqrt(len(floats)))


def as_distribution(
    weights: ScaledArray,
    given: list[Any] | np.ndarray,
    validity: sympy.Basic,
    what: str,
    normalize: bool | None = None,
) -> tuple[ScaledArray, sympy.Basic]:
    """`weights`, read from `given`, checked to be non-negative with total 1; and their validity.

    `normalize` is None where the caller has no such option to suggest.
    """
    if normalize is not None:
        require_switch(normalize, "normalize")
    if not weights.is_rational:
        return _as_symbolic_distribution(weights, validity, what, normalize)
    validity = signs.conjoin(validity)  # refuses one that holds nowhere
    if weights.negative().any():
        least = weights[int(weights.numerators.argmin())]
        raise InputError(f"{what} cannot be negative, but one is {brief(least)}.")
    total = weights.total_numerator()
    if total == weights.denominator:
        return weights, validity
    if total == 0:
        raise InputError(f"{what} total 0; at least one has to be positive.")
    if not normalize:
        top, bottom = rounding_allowance(given).as_integer_ratio()
        if abs(total - weights.denominator) * bottom > weights.denominator * top:
            raise InputError(_wrong_total(what, weights.total(), normalize))
    return weights.normalized(), validity


def _as_symbolic_distribution(
    weights: ScaledArray, validity: sympy.Basic, what: str, normalize: bool | None
) -> tuple[ScaledArray, sympy.Basic]:
    values, total = list(dict.fromkeys(weights.values())), weights.total()
    validity = signs.require(validity, values, ">=", f"{what} are never all non-negative")
    if normalize:
        validity = signs.require(validity, [total], ">", f"{what} always total 0")
        return weights.normalized(), validity
    if signs.sign(total - 1, validity) != 0:
        advice = " With symbols, write one as 1 minus the others, or state the total in assume=."
        raise InputError(_wrong_total(what, total, normalize) + advice * (not total.is_number))
    return weights, validity


def _wrong_total(what: str, total: sympy.Expr, normalize: bool | None) -> str:
    shown = brief(total) + (f" ({total.evalf(10)})" if total.is_Rational and total.q > 1 else "")
    remedy = "" if normalize is None else ", or pass normalize=True to rescale them"
    return f"{what} total {shown}, not 1. Correct them{remedy}."


def _pack(values: list[Any] | np.ndarray) -> ScaledArray:
    if isinstance(values, list):
        types = set(map(type, values))
        if types <= {int}:
            return ScaledArray.over(values)
        if len(values) > FEW_VALUES:
            values = _as_floats(values, types)
    if isinstance(values, np.ndarray) and len(values):
        if values.dtype.kind in "biu":
            if int(values.min()) >= -INT64_MAX and int(values.max()) <= INT64_MAX:
                return ScaledArray(values.astype(np.int64))
        elif values.dtype.kind == "f" and len(values) > FEW_VALUES:
            return _pack_floats(values)
    return ScaledArray.of(values)


def _as_floats(values: list[Any], types: set[type]) -> list[Any] | np.ndarray:
    """An array, if the values are floats of one precision and integers that it holds exactly."""
    for precision in ({float, np.float64}, {np.float32}):
        if types - {int} <= precision:
            dtype = np.result_type(*precision)
            most = 2 ** np.finfo(dtype).nmant
            if int not in types or all(abs(v) < most for v in values if type(v) is int):
                return np.array(values, dtype)
    return values


def _pack_floats(values: np.ndarray) -> ScaledArray:
    if values.dtype == np.float64 and (np.abs(values) < 10**SHORT_DECIMAL_DIGITS).all():
        # A decimal of up to 12 digits that rounds to a float is what that float prints as.
        for places in range(SHORT_DECIMAL_DIGITS + 1):
            scale = 10**places
            if (np.rint(values[:64] * scale) / scale == values[:64]).all():
                digits = np.rint(values * scale)
                if (digits / scale == values).all() and abs(digits).max() < 1e12:
                    return ScaledArray(digits.astype(np.int64), scale)
    if len(values) <= FEW_LONG_FLOATS or values.itemsize > 8:
        return ScaledArray.of(values)
    # Each value is a whole number of some unit: a power of ten, or its own size if it is unclear.
    sure, digits, powers = decimals(values)
    tens = range(powers[sure].min(initial=0), powers[sure].max(initial=0) + 1)
    index, unclear = powers - tens.start, np.flatnonzero(~sure)
    others, which = np.unique(np.abs(values[unclear]), return_inverse=True)
    digits[unclear], index[unclear] = 1, len(tens) + which
    used = np.bincount(index, minlength=len(tens)) > 0
    units = [fmpq(10) ** power if used[place] else 0 for place, power in enumerate(tens)]
    counts = np.where(values < 0, -digits, digits)
    return multiples(counts, ScaledArray.of([*units, *others]), index)
