"""The conjunctive product of masses, by focal pairs or by commonalities, whichever is cheaper.

Weights here are those of mass functions: none is negative, and their total is at most 1. So no
numerator, nor any sum of them, is larger than the denominator, which is the bound for int64.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq, fmpz

from belief.arithmetic.scaled import INT64_MAX, Kind, ScaledArray, concatenate, same_kind
from belief.budget import Limit
from belief.evidence.growth import check_terms, least_counts
from belief.evidence.lattice import Lattice
from belief.evidence.placing import placed, singletons
from belief.focal import FEW_SETS, FOCAL_WORDS, FocalSets
from belief.masks import OBJECT_TABLE_LABELS, TABLE_LABELS, WORD_LABELS
from belief.progress import progress
from belief.transforms import superset_differences, superset_sums
from belief.words import word_count

RESULT_BITS = Limit("result_bits", 2**31, "bits")
FEW_PAIRS = 300
LOOKOUT_WORDS = 100_000  # a step with fewer words in its pairs is quicker than looking ahead
FEW_COPIES = 8  # from here on, a power has about every intersection of the focal sets
WORDS_AT_ONCE = 1 << 22
FLINT_BITS = 1500  # past this, FLINT multiplies faster than Python
STACKED_LABELS = 10  # up to here, the tables of many sources are transformed together
TOO_LONG = "Use fewer sources, or masses with fewer decimals."
TOO_MANY_PAIRS = (
    "Use fewer focal sets (belief.outer_approximation merges some), or fewer contexts or sources."
)


def intersections(focals: Sequence[FocalSets]) -> FocalSets:
    """Each choice of one set from every source gives the product of its weights to its meet.

    A run of sources is folded until its product has half as many sets as they have together, and
    then the runs are combined in the same way. That is a fold while the sets multiply, and a
    balanced tree where only the numbers grow. A run that outgrows the one before joins it, because
    small sets there may keep the product small; so the source with the smallest sets goes first.
    """
    if len(focals) == 2 and (product := _by_dicts(*focals)) is not None:
        return product
    check_terms(focals)
    if len(focals) > 2 and focals[0].size > STACKED_LABELS:
        first = min(range(len(focals)), key=lambda place: _widest(focals[place]))
        focals = [focals[first], *focals[:first], *focals[first + 1 :]]
    while len(focals) > 1:
        runs: list[FocalSets] = []
        absorbed: list[int] = []
        is_open, table_cost, lookout = False, _table_cost(focals), Lookout(np.bitwise_and)
        for place, focal in enumerate(progress(focals, "sources")):
            if not is_open:
                runs.append(focal)
                absorbed.append(focal.count)
                is_open = True
                continue
            left = len(focals) - place
            if _pair_cost(runs[-1], focal) * left > table_cost * (len(runs) + left + 1):
                return _by_commonalities([*runs, *focals[place:]])
            if table_cost == math.inf:
                lookout.check(runs[-1], focals, place)
            runs[-1] = by_pairs(runs[-1], focal)
            absorbed[-1] += len(focal)
            while len(runs) > 1 and len(runs[-1]) > 2 * max(len(runs[-2]), FEW_SETS):
                runs[-2:], absorbed[-2:] = [by_pairs(*runs[-2:])], [sum(absorbed[-2:])]
            is_open = absorbed[-1] + 2 < 2 * len(runs[-1])
        focals = runs
    return focals[0]


def unions(focals: Sequence[FocalSets]) -> FocalSets:
    """`intersections`, with unions."""
    return intersections([focal.complements() for focal in focals]).complements()


def power(focal: FocalSets, count: int) -> FocalSets:
    """`intersections` of `count` copies of one source."""
    if type(focal.denominator) is not int or count < FEW_COPIES:
        return intersections([focal] * count)
    lattice = Lattice(focal.size, focal.masks.tolist())
    RESULT_BITS.check(_bits(focal) * count * len(lattice.masks), "This combination", TOO_LONG)
    raised = _to_flint(lattice.commonalities(focal).numerators.astype(object)) ** count
    return lattice.masses(ScaledArray(raised, int(fmpz(focal.denominator) ** count)))


def by_pairs(first: FocalSets, second: FocalSets) -> FocalSets:
    """The product of two sources, from their pairs of focal sets."""
    if (product := _by_dicts(first, second)) is not None:
        return product
    if type(first.denominator) is int is type(second.denominator):
        first, second = _quick(first), _quick(second)
    if _many_singletons(first) or _many_singletons(second):
        return _singletons_apart(first, second)
    return over_pairs(first, second, np.bitwise_and)


def over_pairs(first: FocalSets, second: FocalSets, target: Any) -> FocalSets:
    """Each pair's product goes to the set `target(words, words)`. Pairs are taken in blocks."""
    row_words = _check_pairs(len(first), len(second), first.size, _bits(first) + _bits(second))
    step, parts = max(1, WORDS_AT_ONCE // max(row_words, 1)), []
    positive = first.weights.is_rational and second.weights.is_rational
    for start in progress(range(0, max(len(first), 1), step), "focal pairs"):
        rows = slice(start, start + step)
        words = target(first.words[rows, None], second.words).reshape(-1, second.words.shape[1])
        weights = first.weights.take(rows).bilinear(second.weights, _outer)
        parts.append(FocalSets.merging(first.size, words, weights, positive=positive))
    return added(parts, positive)


class Lookout:
    """Refuses a fold of many sources as soon as it is clear that a later step will be refused."""

    def __init__(self, target: Any) -> None:
        self.target, self.next_at = target, LOOKOUT_WORDS

    def check(self, run: FocalSets, sources: Sequence[FocalSets], place: int) -> None:
        """`run` is about to meet the sources from `place` on."""
        words = run.count * word_count(run.size)
        if words * len(sources[place]) < self.next_at:
            return
        self.next_at = 4 * words * len(sources[place])
        counts = least_counts(run, sources[place:], self.target)
        bits = _bits(run) + _bits(sources[place])
        for source, count in zip(sources[place + 1 :], counts, strict=False):
            bits += _bits(source)
            paired = int((source.sizes > 1).sum()) if _many_singletons(source) else len(source)
            _check_pairs(count, paired, run.size, bits, "A later step of this product, it seems,")


def added(parts: Sequence[FocalSets], positive: bool = False) -> FocalSets:
    """The weights of all parts, added set by set. `positive` is as for `FocalSets.merging`."""
    if len(parts) == 1:
        return parts[0]
    if len(parts) > 32:  # the common denominator of many parts is long, so merge before using it
        return added([added(parts[start::8], positive) for start in range(8)], positive)
    words = np.concatenate([part.words for part in parts])
    weights = concatenate([_over_integers(part.weights) for part in parts])
    return FocalSets.merging(parts[0].size, words, weights, positive=positive)


def product_of_rows(rows: np.ndarray) -> np.ndarray:
    """The product down each column of a matrix of non-negative numbers, in a balanced tree."""
    if rows.dtype != object:
        step = max(1, 63 // max(int(rows.max()).bit_length(), 1))
        rows = np.multiply.reduceat(rows, np.arange(0, len(rows), step)).astype(object)
    while len(rows) > 1:
        if type(sample := rows[0, 0]) is int and sample.bit_length() > FLINT_BITS:
            rows = _to_flint(rows)
        half = len(rows) // 2
        rows = np.concatenate([rows[:half] * rows[half : 2 * half], rows[2 * half :]])
    return rows[0]


def product_of(values: Sequence[Any]) -> Any:
    """The product of numbers of one kind, in a balanced tree."""
    product = product_of_rows(np.fromiter(values, object).reshape(-1, 1))[0]
    return int(product) if type(product) is fmpz else product


def _by_dicts(first: FocalSets, second: FocalSets) -> FocalSets | None:
    """The product, if the sources are so small that calls to numpy would cost more."""
    below, under = first.denominator, second.denominator
    if type(below) is not int or type(under) is not int:
        return None
    if first.count * second.count > FEW_PAIRS:
        return None
    ours, below = first.pairs, below * under
    if below.bit_length() > FLINT_BITS:
        ours = {mask: fmpz(weight) for mask, weight in ours.items()}
    sums: dict[int, Any] = {}
    others = second.pairs.items()
    for mask, weight in ours.items():
        for other, factor in others:
            meet = mask & other
            if meet in sums:
                sums[meet] += weight * factor
            else:
                sums[meet] = weight * factor
    return FocalSets.from_pairs(first.size, sums, below)


def _check_pairs(
    rows: int, columns: int, size: int, bits: int, job: str = "Pairing these focal sets"
) -> int:
    """Refuse too many pairs, if each has a product of `bits`. Returns the words of one row."""
    row_words = columns * (word_count(size) + (0 if bits < 64 else min(6 + bits // 64, 40)))
    FOCAL_WORDS.check(rows * row_words, job, TOO_MANY_PAIRS)
    return row_words


def _over_integers(weights: ScaledArray) -> ScaledArray:
    """Fractions over a long total, as integers: adding them to others then needs no gcd."""
    if weights.kind is not Kind.FRACTION or weights.denominator.height_bits() <= FLINT_BITS:
        return weights
    fractions, total = list(map(fmpq, weights.numerators.tolist())), weights.denominator
    common = total.q
    for fraction in fractions:
        if common % fraction.q:
            common = common.lcm(fraction.q)
            if common.bit_length() > 2 * total.height_bits():
                return weights
    tops = (fraction.p * (common // fraction.q) for fraction in fractions)
    return ScaledArray(np.fromiter(tops, object, len(fractions)), int((total * common).p))


def _to_flint(values: np.ndarray) -> np.ndarray:
    return np.frompyfunc(lambda value: fmpz(value) if type(value) is int else value, 1, 1)(values)


def _outer(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.multiply.outer(first, second).ravel()


def _quick(focal: FocalSets) -> FocalSets:
    if focal.denominator.bit_length() <= FLINT_BITS or focal.weights.kind is Kind.INT64:
        return focal
    return focal.reweighted(ScaledArray(_to_flint(focal.weights.numerators), focal.denominator))


def _widest(focal: FocalSets) -> int:
    """The most labels in a focal set, or a bound on that for a table."""
    if focal.has_pairs:
        return max(map(int.bit_count, focal.pairs), default=0)
    return focal.size if focal.has_table else int(focal.sizes.max(initial=0))


def _many_singletons(focal: FocalSets) -> bool:
    return len(focal) > FEW_SETS and 2 * int(np.count_nonzero(focal.sizes == 1)) > len(focal)


def _singletons_apart(first: FocalSets, second: FocalSets) -> FocalSets:
    """A singleton meets a set in itself or in nothing, so it needs only the other's contour."""
    ones, twos = first.select(first.sizes == 1), second.select(second.sizes == 1)
    rest, others = first.select(first.sizes > 1), second.select(second.sizes > 1)
    own, theirs = ones.contour(), twos.contour()
    on_labels = own * (theirs + others.contour()) + rest.contour() * theirs
    parts = [singletons(on_labels), over_pairs(rest, others, np.bitwise_and)]
    whole = _total(first.weights) * _total(second.weights)
    empty = whole - _total(on_labels) - _total(parts[1].weights)
    return added([*parts, placed(first.size, [0], empty)])


def _total(weights: ScaledArray) -> ScaledArray:
    return ScaledArray.over([weights.total_numerator()], weights.denominator)


def _bits(focal: FocalSets) -> int:
    """The length of a numerator, or one that would cost about as much."""
    return focal.denominator.bit_length() if type(focal.denominator) is int else 5000


def _pair_cost(first: FocalSets, second: FocalSets) -> float:
    """About the nanoseconds that `by_pairs` takes."""
    bits, pairs = _bits(first) + _bits(second), first.count * second.count
    overhead = min(5000 + 100 * pairs, 80_000)
    return overhead + pairs * (25 if bits < 64 else 150 + bits / 4)


def _table_cost(focals: Sequence[FocalSets]) -> float:
    """About the nanoseconds that `_by_commonalities` takes for each source."""
    size = focals[0].size
    if size > min(TABLE_LABELS.value, WORD_LABELS):
        return math.inf
    bits = sum(map(_bits, focals))
    if bits < 64:
        return 20_000 + size * 2.0**size / 2
    if size > OBJECT_TABLE_LABELS.value:
        return math.inf
    each = bits / len(focals)
    transform = size * (0.5 if each < 64 else 20 + each / 50)
    return 2000 + 2.0**size * (transform + 3 * each + size * 20 / len(focals))


def _by_commonalities(focals: Sequence[FocalSets]) -> FocalSets:
    """The commonality of the product is the product of the commonalities."""
    size = focals[0].size
    denominator = 0
    if all(type(focal.denominator) is int for focal in focals):
        denominator = product_of([focal.denominator for focal in focals])
        RESULT_BITS.check(denominator.bit_length() << size, "This combination", TOO_LONG)
    if 0 < denominator <= INT64_MAX:
        product = superset_sums(focals[0].table.numerators.astype(np.int64, copy=False))
        for focal in focals[1:]:
            product *= superset_sums(focal.table.numerators.astype(np.int64, copy=False))
    else:
        step = max(2, WORDS_AT_ONCE >> size)
        stack: list[tuple[int, ScaledArray]] = []
        for start in progress(range(0, len(focals), step), "sources"):
            depth, part = 0, _commonality_product(focals[start : start + step])
            while stack and stack[-1][0] == depth:
                depth, part = depth + 1, stack.pop()[1] * part
            stack.append((depth, part))
        whole = math.prod([part for _, part in stack[-2::-1]], start=stack[-1][1])
        product, denominator = whole.room(1 << size), whole.denominator
    return FocalSets.from_table(ScaledArray(superset_differences(product), denominator))


def _commonality_product(focals: Sequence[FocalSets]) -> ScaledArray:
    size, weights = focals[0].size, same_kind([focal.weights for focal in focals])
    denominators = [part.denominator for part in weights]
    fits = type(denominators[0]) is int and max(denominators) <= INT64_MAX
    owners = np.repeat(np.arange(len(focals)), [len(part) for part in weights])
    masks = np.concatenate([focal.masks for focal in focals])
    tables = np.zeros((1 << size, len(focals)), np.int64 if fits else object)
    tables[masks, owners] = np.concatenate([part.numerators for part in weights])
    if size <= STACKED_LABELS:
        for bit in range(size):
            halves = tables.reshape(-1, 2, len(focals) << bit)
            halves[:, 0] += halves[:, 1]
        rows = tables.T
    else:
        rows = np.array([superset_sums(table) for table in tables.T])
    return ScaledArray(product_of_rows(rows), product_of(denominators))
