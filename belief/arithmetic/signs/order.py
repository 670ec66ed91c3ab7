"""Signs, extremes and orders of values that hold for all valid parameters."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cmp_to_key

import sympy
from sympy.logic.boolalg import Boolean

from belief.arithmetic.signs.claims import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    Claim,
    UnknownError,
    difference,
    sign_bit,
    symbols_of,
)
from belief.arithmetic.signs.constants import UndefinedError, constant_sign, value_at
from belief.arithmetic.signs.decisions import proves
from belief.errors import InputError
from belief.evaluation import require_evaluation

_NUMBERS = {POSITIVE: 1, NEGATIVE: -1, ZERO: 0}
_FEW_OPERATIONS = 30


def sign(value: sympy.Expr, assume: Boolean = sympy.true) -> int | None:
    """-1, 0 or 1 if the value is proved to be defined and of that sign throughout; else None.

    >>> from sympy import Symbol, sqrt
    >>> from belief.arithmetic.signs import sign
    >>> x = Symbol("x")
    >>> sign(sqrt(2) + sqrt(3) - sqrt(5 + 2 * sqrt(6))), sign(1 - x**2, abs(x) < 1), sign(x**2)
    (0, 1, None)
    """
    require_evaluation()
    if not isinstance(value, sympy.Basic):
        value = sympy.sympify(value, strict=True)
    if value.is_Rational:
        return (value.p > 0) - (value.p < 0)
    if not symbols_of(value):
        try:
            return _NUMBERS[constant_sign(value_at(value, {}))]
        except (UndefinedError, UnknownError):
            return None
    return next((n for signs, n in _NUMBERS.items() if proves(assume, Claim(value, signs))), None)


def _compares(left: sympy.Expr, signs: int, right: sympy.Expr, assume: Boolean) -> bool:
    require_evaluation()
    if left.is_Rational and right.is_Rational:
        return bool(sign_bit(left.p * right.q - right.p * left.q) & signs)
    return left == right or proves(assume, Claim(difference(left, right), signs))


def minimum(values: Iterable[sympy.Expr], assume: Boolean = sympy.true) -> sympy.Expr:
    """The least value: an unevaluated `Min` of those not proved to be at least another.

    >>> from sympy import Symbol
    >>> from belief.arithmetic.signs import minimum
    >>> x = Symbol("x")
    >>> minimum([x, 1 - x, 1, x**2], (x >= 0) & (x <= 1))
    Min(x**2, 1 - x)
    """
    return _extreme(values, assume, sympy.Min, NONPOSITIVE)


def maximum(values: Iterable[sympy.Expr], assume: Boolean = sympy.true) -> sympy.Expr:
    """The greatest value: an unevaluated `Max` of those not proved to be at most another.

    >>> from sympy import Symbol
    >>> from belief.arithmetic.signs import maximum
    >>> x = Symbol("x")
    >>> maximum([0, x, x**2], x >= 1)
    x**2
    """
    return _extreme(values, assume, sympy.Max, NONNEGATIVE)


def _extreme(values: Iterable[sympy.Expr], assume: Boolean, kind: type, better: int) -> sympy.Expr:
    given = [sympy.sympify(value, strict=True) for value in values]
    flat = [part for value in given for part in (value.args if value.func is kind else [value])]
    kept: list[sympy.Expr] = []
    tangled = []
    # Numbers come first: they are the cheapest to compare, and the best to keep in a tie.
    for value in sorted(dict.fromkeys(flat), key=lambda value: not value.is_Rational):
        if _is_tangled(value):
            tangled.append(value)
        elif not any(_compares(other, better, value, assume) for other in kept):
            kept = [other for other in kept if not _compares(value, better, other, assume)]
            kept.append(value)
    kept += tangled
    if not kept:
        raise InputError("There is no least or greatest of no values. Give at least one.")
    return kept[0] if len(kept) == 1 else kind(*kept, evaluate=False)


def _is_tangled(value: sympy.Expr) -> bool:
    """Whether trying to drop it from a `Min` or `Max` would cost seconds for each comparison."""
    has_cases = value.has(sympy.Min, sympy.Max)
    return has_cases and len(symbols_of(value)) > 1 and sympy.count_ops(value) > _FEW_OPERATIONS


def ordering(values: Iterable[sympy.Expr], assume: Boolean = sympy.true) -> list[int] | None:
    """The indices in an order that is proved nondecreasing throughout, or None.

    Values that are equal throughout stay in the order given.

    >>> from sympy import Symbol
    >>> from belief.arithmetic.signs import ordering
    >>> x = Symbol("x")
    >>> ordering([1, x, x**2], (x >= 0) & (x <= 1)), ordering([1, x])
    ([2, 1, 0], None)
    """
    given = [sympy.sympify(value, strict=True) for value in values]

    def compare(i: int, j: int) -> int:
        # `sorted` asks only whether i has to come before j.
        if _compares(given[j], NONPOSITIVE, given[i], assume):
            return 0
        if _compares(given[i], NONPOSITIVE, given[j], assume):
            return -1
        raise UnknownError

    try:
        return sorted(range(len(given)), key=cmp_to_key(compare))
    except UnknownError:
        return None
