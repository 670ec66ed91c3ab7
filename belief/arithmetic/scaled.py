"""Exact arrays: numerators over one denominator, in the cheapest kind of number that holds them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from operator import length_hint
from typing import Any

import numpy as np
import sympy
from flint import fmpq, fmpz
from sympy.polys.rings import PolyElement

from belief.arithmetic import polynomials, signs
from belief.arithmetic.lengths import FEW_NUMBERS, bits_of, check_bits, mean_bits, measured
from belief.arithmetic.reading import Exact, ratio, read_number, read_ratio, replace, to_sympy
from belief.errors import NumberError
from belief.evaluation import require_evaluation

INT64_MAX = 2**63 - 1
# A common denominator this much longer than twice the longest one is slower than fractions.
SPARE_DENOMINATOR_BITS = 512


class Kind(IntEnum):
    """What the numerators are. Each kind can hold the values of those before it."""

    INT64 = 0  # the denominator is a positive int
    INTEGER = 1  # Python or FLINT integers; the denominator is a positive int
    FRACTION = 2  # FLINT fractions; the denominator is a positive fmpq
    POLYNOMIAL = 3  # elements of the denominator's ring
    EXPRESSION = 4  # sympy expressions, as is the denominator


class ScaledArray:
    """An immutable exact array, `numerators / denominator`.

    The denominator's type tells the `Kind`, and any object array may also hold Python integers.
    Where `is_rational`, numerators have the signs and the order of the values.
    Kernels get bare numerators from `room`, `linear` or `bilinear`, which rule out overflow.
    """

    __array_ufunc__ = None

    def __init__(self, numerators: np.ndarray, denominator: Any = 1) -> None:
        numerators.flags.writeable = False
        self.numerators = numerators
        self.denominator = denominator

    @classmethod
    def of(cls, values: Iterable[Any]) -> ScaledArray:
        """Pack numbers of any accepted type."""
        if not 0 < (count := length_hint(values)) <= FEW_NUMBERS:
            values = measured(values, count)
        pairs = [read_ratio(value) for value in values]
        distinct = {bottom for _, bottom in pairs}
        if 0 in distinct:
            expressions = [ratio(top, bottom) if bottom else top for top, bottom in pairs]
            return cls.over(*(polynomials.over_one_denominator(expressions) or (expressions, _ONE)))
        if (common := common_multiple(distinct)) is None:
            return cls.over([fmpq(*pair) for pair in pairs], fmpq(1))
        if len(pairs) > FEW_NUMBERS and common > INT64_MAX:
            check_bits(sum(bool(top) for top, _ in pairs) * common.bit_length())
        factors = {bottom: common // bottom for bottom in distinct}
        tops = [top * factors[bottom] for top, bottom in pairs]
        # Only floats come unreduced, so only 2s and 5s can be left to cancel.
        if common % 10 == 0 and (divisor := math.gcd(math.gcd(common, 10**24), *tops)) > 1:
            tops, common = [top // divisor for top in tops], common // divisor
        return cls.over(tops, common)

    @classmethod
    def over(cls, numerators: Sequence[Any] | np.ndarray, denominator: Any = 1) -> ScaledArray:
        """Pack a flat sequence of numerators that already are of the denominator's kind."""
        whole = type(denominator) is int and len(numerators)
        if whole and max(numerators) <= INT64_MAX and min(numerators) >= -INT64_MAX:
            return cls(np.array(numerators, dtype=np.int64), denominator)
        return cls(np.fromiter(numerators, dtype=object, count=len(numerators)), denominator)

    @property
    def kind(self) -> Kind:
        if type(self.denominator) is int:
            return Kind.INTEGER if self.numerators.dtype == object else Kind.INT64
        if type(self.denominator) is fmpq:
            return Kind.FRACTION
        return Kind.POLYNOMIAL if type(self.denominator) is PolyElement else Kind.EXPRESSION

    @property
    def is_rational(self) -> bool:
        return type(self.denominator) in (int, fmpq)

    @cached_property
    def bound(self) -> int:
        """The largest size of a numerator, for the two integer kinds."""
        return max(int(self.numerators.max(initial=0)), -int(self.numerators.min(initial=0)))

    @cached_property
    def free_symbols(self) -> frozenset[sympy.Symbol]:
        if self.is_rational:
            return frozenset()
        if self.kind is Kind.POLYNOMIAL:
            return frozenset(self.denominator.ring.symbols)
        parts = {self.denominator, *self.numerators.flat}
        return frozenset().union(*(to_sympy(part).free_symbols for part in parts))

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, index: Any) -> sympy.Expr:
        return value_of(self.numerator(index), self.denominator)

    def numerator(self, index: Any) -> Any:
        """The numerator of one value."""
        return self.numerators[index]

    def values(self) -> list[sympy.Expr]:
        """Every value, flat, as sympy objects."""
        numerators = self.numerators.ravel().tolist()
        made = {top: value_of(top, self.denominator) for top in set(numerators)}
        return [made[top] for top in numerators]

    def take(self, index: Any) -> ScaledArray:
        """The part that a numpy index picks."""
        return self.rearranged(lambda numerators: numerators[index])

    def rearranged(self, move: Callable[[np.ndarray], np.ndarray]) -> ScaledArray:
        """Apply a function that only moves, repeats or drops entries."""
        return ScaledArray(move(self.numerators), self.denominator)

    def with_denominator(self, denominator: Any) -> ScaledArray:
        """The same numerators over another denominator of the same kind."""
        return ScaledArray(self.numerators, denominator)

    def negative(self) -> np.ndarray:
        """Which values of a rational array are negative."""
        return self.numerators < 0

    def nonzero(self) -> np.ndarray:
        """Which values are not zero. One that is zero only in disguise may count, if symbolic."""
        if self.kind is not Kind.EXPRESSION:
            return self.numerators.astype(bool)
        flat = [not _is_plainly_zero(to_sympy(top)) for top in self.numerators.flat]
        return np.array(flat, dtype=bool).reshape(self.numerators.shape)

    def room(self, growth: int = 1) -> np.ndarray:
        """The numerators, in a type that holds `growth` times the largest of them."""
        if self.kind is Kind.INT64 and max(self.bound, 1) * growth > INT64_MAX:
            check_bits(self.numerators.size * int(self.bound * growth).bit_length())
            return self.numerators.astype(object)
        _check_products(self.numerators, growth)
        return self.numerators

    def linear(self, kernel: Callable[[np.ndarray], np.ndarray], growth: int) -> ScaledArray:
        """Apply a linear kernel whose results each add or subtract up to `growth` entries."""
        numerators = self.room(growth)
        if numerators.size > FEW_NUMBERS:  # a table's last entry may be added to all the others
            check_bits(numerators.size * bits_of(numerators.flat[-1]))
        return ScaledArray(kernel(numerators), self.denominator)

    def bilinear(
        self, other: ScaledArray, kernel: Callable[..., np.ndarray] = np.multiply, terms: int = 1
    ) -> ScaledArray:
        """Apply a bilinear kernel whose results each add up to `terms` products."""
        left, right = same_kind([self, other])
        first = left.room(max(right.bound, 1) * terms if right.kind is Kind.INT64 else 1)
        second = right.numerators.astype(first.dtype, copy=False)
        _check_products(first, second)
        return ScaledArray(kernel(first, second), left.denominator * right.denominator)

    def total(self, where: Any = ...) -> sympy.Expr:
        """The sum of all values, or of those that a numpy index picks."""
        return value_of(self.total_numerator(where), self.denominator)

    def total_numerator(self, where: Any = ...) -> Any:
        """The numerator of `total`."""
        picked = self.room(self.numerators.size)[where]
        if self.kind is Kind.EXPRESSION:
            return sympy.Add(*picked.flat)
        return int(picked.sum()) if type(self.denominator) is int else picked.sum()

    def dot(self, other: ScaledArray) -> sympy.Expr:
        return (self * other).total()

    def normalized(self) -> ScaledArray:
        """The values over their total, which must not be zero, nor negative if rational."""
        return self.with_denominator(self.denominator * 0 + self.total_numerator())

    def reduced(self) -> ScaledArray:
        """The same values, without a common factor and in the cheapest kind that holds them."""
        if type(self.denominator) is not int:
            packed = ScaledArray.of(self.values())
        else:
            divisor = math.gcd(int(np.gcd.reduce(self.numerators, axis=None)), self.denominator)
            numerators = self.room(divisor) // divisor
            packed = ScaledArray(numerators, self.denominator // divisor)
            if packed.bound <= INT64_MAX:
                return ScaledArray(numerators.astype(np.int64, copy=False), packed.denominator)
        return ScaledArray(packed.numerators.reshape(self.numerators.shape), packed.denominator)

    def subs(self, values: Mapping[sympy.Symbol, sympy.Expr]) -> ScaledArray:
        """The array with `values` put in for symbols."""
        if self.free_symbols.isdisjoint(values):
            return self
        before = self._evaluated(values).values()
        after = {value: replace(value, values) for value in set(before)}
        packed = ScaledArray.of(after[value] for value in before)
        return ScaledArray(packed.numerators.reshape(self.numerators.shape), packed.denominator)

    def _evaluated(self, values: Mapping[sympy.Symbol, sympy.Expr]) -> ScaledArray:
        """Part of `subs`, if it can be done before long polynomials are written as expressions."""
        short = {s: v for s, v in values.items() if v.is_Rational and max(abs(v.p), v.q) < 1 << 256}
        if self.kind is not Kind.POLYNOMIAL or len(short) < len(values):
            return self
        ring = self.denominator.ring
        put = np.frompyfunc(lambda top: polynomials.evaluated(ring(top), short), 1, 1)
        below = polynomials.evaluated(self.denominator, short)
        return ScaledArray(put(self.numerators), below) if below else self

    def equals(self, other: ScaledArray, assume: sympy.Basic = sympy.true) -> bool:
        """Whether the values are proved equal wherever `assume` holds."""
        gaps = self - other
        gaps = gaps.take(gaps.nonzero())
        if gaps.is_rational or not len(gaps):
            return not len(gaps)
        return all(signs.sign(gap, assume) == 0 for gap in set(gaps.values()))

    def __add__(self, other: Any) -> ScaledArray:
        left, right = aligned([self, _packed(other)])
        if left.numerators.size != right.numerators.size:
            _check_products(left.numerators, right.numerators)
        return ScaledArray(left.room(2) + right.room(2), left.denominator)

    def __neg__(self) -> ScaledArray:
        _check_products(self.numerators, -1)
        return ScaledArray(-self.numerators, self.denominator)

    def __sub__(self, other: Any) -> ScaledArray:
        return self + -_packed(other)

    def __rsub__(self, other: Any) -> ScaledArray:
        return -self + other

    def __mul__(self, other: Any) -> ScaledArray:
        return self.bilinear(_packed(other))

    def __truediv__(self, divisor: Any) -> ScaledArray:
        exact = read_number(divisor)
        if exact == 0:
            raise NumberError("The denominator is zero.")
        return self * (1 / (fmpq(exact) if isinstance(exact, int) else exact))

    __radd__, __rmul__ = __add__, __mul__

    def __reduce__(self) -> tuple[Any, ...]:
        if self.kind is not Kind.POLYNOMIAL:
            return ScaledArray, (self.numerators, self.denominator)
        # sympy's polynomial rings cannot be pickled.
        return ScaledArray.reduced, (_lifted(self, _ONE),)


_ONE = sympy.S.One


def value_of(numerator: Any, denominator: Any) -> sympy.Expr:
    """One numerator over a denominator of any kind, as a sympy object."""
    if type(denominator) is int:
        return ratio(numerator if type(numerator) is fmpz else int(numerator), denominator)
    if type(denominator) is fmpq:
        return to_sympy(numerator / denominator)
    require_evaluation()
    if type(denominator) is PolyElement:
        return polynomials.quotient(numerator, denominator)
    value = numerator / denominator
    return sympy.expand_mul(value) if value.is_number and not _is_flat(value) else value


def _is_flat(value: sympy.Expr) -> bool:
    """Whether this is a sum of products of plain powers, with nothing to multiply out."""
    factors = (f for term in sympy.Add.make_args(value) for f in sympy.Mul.make_args(term))
    parts = (part for factor in factors for part in (factor.args if factor.is_Pow else [factor]))
    return all(part.is_Atom or isinstance(part, sympy.CRootOf) for part in parts)


def common_multiple(denominators: set[int]) -> int | None:
    """The least one, unless it is so long that fractions are quicker."""
    common, most_bits = 1, 2 * max(denominators, default=1).bit_length() + SPARE_DENOMINATOR_BITS
    for denominator in denominators:
        common = math.lcm(common, denominator)
        if common.bit_length() > most_bits:
            return None
    return common


def same_kind(arrays: Sequence[ScaledArray]) -> list[ScaledArray]:
    """The arrays in one kind of number (and one ring), each over its own denominator."""
    kinds = {array.kind for array in arrays}
    kind = max(kinds)
    if kind is Kind.POLYNOMIAL:
        one = polynomials.ring_of(symbol for a in arrays for symbol in a.free_symbols).one
    elif len(kinds) == 1:
        return list(arrays)
    else:
        one = {Kind.INTEGER: 1, Kind.FRACTION: fmpq(1), Kind.EXPRESSION: _ONE}[kind]
    return [_lifted(array, one) for array in arrays]


def aligned(arrays: Sequence[ScaledArray]) -> list[ScaledArray]:
    """The arrays over one denominator and in one type, so that their numerators can be added."""
    arrays = same_kind(arrays)
    common = arrays[0].denominator
    if all(array.denominator == common for array in arrays):
        return arrays
    if type(common) is int:
        common = math.lcm(*(array.denominator for array in arrays))
        factors = [common // array.denominator for array in arrays]
    elif type(common) is PolyElement:
        for array in arrays[1:]:
            common = common.lcm(array.denominator)
        factors = [common.exquo(array.denominator) for array in arrays]
    else:
        common = common / common
        factors = [1 / array.denominator for array in arrays]
    pairs = zip(arrays, factors, strict=True)
    return same_kind([ScaledArray(_times(array, factor), common) for array, factor in pairs])


def concatenate(arrays: Sequence[ScaledArray]) -> ScaledArray:
    arrays = aligned(arrays)
    return ScaledArray(np.concatenate([a.numerators for a in arrays]), arrays[0].denominator)


def _times(array: ScaledArray, factor: Any) -> np.ndarray:
    if type(factor) is int:
        return array.room(factor) * factor
    _check_products(array.numerators, factor)
    return array.numerators * np.fromiter([factor], dtype=object)


def _check_products(first: np.ndarray, second: Any) -> None:
    """Entries may share one long number, but each result of arithmetic takes its own memory."""
    is_array = isinstance(second, np.ndarray)
    sizes = first.size, second.size if is_array else 1
    if max(sizes) > FEW_NUMBERS and min(sizes) and first.dtype == object:
        length = mean_bits(second) if is_array else bits_of(second)
        check_bits(max(sizes) * (mean_bits(first) + length))


def _packed(value: Any) -> ScaledArray:
    return value if isinstance(value, ScaledArray) else ScaledArray.of([value])


def _lifted(array: ScaledArray, one: Any) -> ScaledArray:
    """`array` in the kind of number of `one`, as objects."""
    numerators = array.numerators.astype(object, copy=False)
    if type(one) is int:
        return ScaledArray(numerators, array.denominator)
    if type(one) is fmpq:
        return ScaledArray(numerators, fmpq(array.denominator))
    if type(one) is PolyElement and getattr(array.denominator, "ring", None) == one.ring:
        return array

    def lift(value: Exact | PolyElement) -> Any:
        if type(one) is not PolyElement:
            return value.as_expr() if isinstance(value, PolyElement) else to_sympy(value)
        if isinstance(value, PolyElement):
            return value.set_ring(one.ring)
        return one.ring(sympy.QQ(int(value.numerator), int(value.denominator)))

    return ScaledArray(np.frompyfunc(lift, 1, 1)(numerators), lift(array.denominator))


def _is_plainly_zero(value: sympy.Expr) -> bool:
    return signs.sign(value) == 0 if value.is_number else sympy.expand_mul(value) == 0
