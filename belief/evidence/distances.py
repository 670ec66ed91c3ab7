"""Distances between two belief functions."""

from __future__ import annotations

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.irrational import SHORT_BITS, square_root
from belief.arithmetic.scaled import ScaledArray
from belief.evidence.factoring import factored
from belief.evidence.measures import SET_COMPARISONS
from belief.evidence.normalization import normalize
from belief.evidence.probabilities import equal_shares, reciprocals
from belief.evidence.products import TOO_MANY_PAIRS, added
from belief.evidence.sources import read_sources
from belief.focal import FocalSets
from belief.masks import OBJECT_TABLE_LABELS
from belief.model import Model
from belief.progress import progress
from belief.transforms import subset_differences, subset_sums
from belief.words import word_count

WORDS_AT_ONCE = 1 << 16  # a block of pairs stays in the processor's cache


def jousselme_distance(first: Model, second: Model) -> sympy.Expr:
    """The root of `Σ d(A) d(B) |A ∩ B| / |A ∪ B| / 2`, where d is the difference of the masses.

    The ratio is 1 when both sets are empty. The result is exact. It costs the pairs of focal sets
    or K 2^K operations, whichever is less, and accepts symbols.

    >>> from belief import categorical
    >>> jousselme_distance(categorical(["a", "b"], "a"), categorical(["a", "b"], {"a", "b"}))
    sqrt(2)/2
    """
    _, (one, other), _ = read_sources((first, second))
    gaps = added([one, other.reweighted(-other.weights)])
    # A set of one label, or of none, needs no pairs.
    small, large = gaps.select(gaps.sizes <= 1), gaps.select(gaps.sizes > 1)
    square = small.weights.dot(small.weights) / 2
    if len(large):
        square += small.contour().dot(equal_shares(large)) if len(small) else 0
        square += _over_unions(large) - large.weights.total() ** 2 / 2
    if not square.free_symbols:
        return square_root(square)
    square = factored(square)
    scale = square.as_coeff_Mul()[0]  # sympy would try to factor a long one
    return sympy.sqrt(square, evaluate=max(abs(scale.p), scale.q).bit_length() <= SHORT_BITS)


def pignistic_distance(first: Model, second: Model) -> sympy.Expr:
    """The largest gap between the two `pignistic` probabilities of any event (Tessem, 1993).

    That is half the sum of the gaps of the labels. It costs one pass, and accepts symbols.

    >>> from belief import categorical
    >>> pignistic_distance(categorical(["a", "b"], "a"), categorical(["a", "b"], {"a", "b"}))
    1/2
    """
    _, (one, other), validity = read_sources((normalize(first), normalize(second)))
    gaps = equal_shares(one) - equal_shares(other)
    if gaps.is_rational:
        return gaps.total(gaps.numerators > 0)
    return sympy.Add(*(signs.maximum([gap, -gap], validity) for gap in gaps.values())) / 2


def _over_unions(gaps: FocalSets) -> sympy.Expr:
    """`Σ d(A) d(B) |A| / |A ∪ B|`, which serves because `|A ∩ B| = |A| + |B| - |A ∪ B|`."""
    size, count = gaps.size, len(gaps)
    sized = gaps.weights * ScaledArray(gaps.sizes)
    if size <= OBJECT_TABLE_LABELS.value and 10 * size << size < count**2:
        tables = [gaps.table, gaps.reweighted(sized).table]
        plain, scaled = (table.linear(subset_sums, count) for table in tables)
        by_union = (plain * scaled).linear(subset_differences, 1 << size)
        return by_union.dot(reciprocals(np.bitwise_count(np.arange(1 << size))))
    width = word_count(size)
    SET_COMPARISONS.check(count**2 * width, "This distance", TOO_MANY_PAIRS)
    values, words = gaps.weights.room(count), gaps.words
    step = max(1, WORDS_AT_ONCE // (count * width))
    repeated, totals = np.tile(values, min(step, count)), np.zeros(size + 1, object)
    factors = sized.numerators.astype(object)
    for start in progress(range(0, count, step), "focal pairs"):
        counts = np.bitwise_count(words[start : start + step, None] | words)
        unions = counts[..., 0] if width == 1 else counts.sum(axis=2, dtype=np.intp)
        rows = np.zeros((len(unions), size + 1), values.dtype)
        places = unions + np.arange(0, rows.size, size + 1)[:, None]
        np.add.at(rows.ravel(), places.ravel(), repeated[: places.size])
        row, column = np.nonzero(rows)
        np.add.at(totals, column, factors[start + row] * rows[row, column].astype(object))
    used = np.flatnonzero(totals)
    by_size = ScaledArray(totals[used], sized.denominator * gaps.denominator)
    return by_size.dot(reciprocals(used))
