"""For each property, inequalities on a table that hold together exactly when it does.

Each function yields them in batches, for any kind of number. `search` turns them into verdicts.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from belief.arithmetic.limbs import MOST_GROWTH, Limbs, leading
from belief.arithmetic.scaled import INT64_MAX, Kind, ScaledArray
from belief.arithmetic.wide import WideArray, widened
from belief.budget import Limit
from belief.capacities.transforms import moebius_table
from belief.capacities.witnesses import Law
from belief.masks import check_table, table_cardinalities
from belief.progress import progress
from belief.transforms import label_step, subset_differences, sweep

INEQUALITIES = Limit("inequalities", 4 * 10**10, "inequalities")
LARGE_NUMBER_INEQUALITIES = Limit("large_number_inequalities", 4 * 10**8, "inequalities")
SYMBOLIC_INEQUALITIES = Limit("symbolic_inequalities", 10**7, "inequalities")

SHORT_RUN_BITS = 6  # numpy is slow on runs shorter than 2^6
BLOCK = 1 << 16  # so many values stay in the processor's cache for all their steps
PAIR_BITS = 9  # all 3^9 pairs of disjoint events on 9 labels make one batch


class Batch(NamedTuple):
    """Numerators that `law` needs to be non-negative, or zero if `equal`.

    Of numerators in several limbs, an inequality's `gaps` hold only the `leading` one.
    """

    law: Law
    gaps: np.ndarray
    events: Callable[[int], Sequence[int]]
    """The masks of the events that the gap at a flat index speaks of."""
    equal: bool = False
    limbs: Limbs = ()
    """The whole gaps, for a law whose witness quotes one."""


def check_count(count: int, numbers: ScaledArray, growth: int = 1) -> None:
    """Refuse too many inequalities that each add up to `growth` of these numbers."""
    limit = LARGE_NUMBER_INEQUALITIES if numbers.is_rational else SYMBOLIC_INEQUALITIES
    remedy = "Use fewer labels, or a mass function, which needs no table."
    fits = numbers.kind is Kind.INT64 and numbers.bound * growth <= INT64_MAX
    (INEQUALITIES if fits else limit).check(count, "This check", remedy)


def first_failure(batch: Batch) -> int | None:
    """The flat index of the first rational gap that breaks the law, if any does."""
    if batch.equal:
        return int((batch.gaps != 0).argmax()) if batch.gaps.any() else None
    return int((batch.gaps < 0).argmax()) if batch.gaps.min(initial=0) < 0 else None


def either_zero(first: np.ndarray, second: np.ndarray, rational: bool) -> np.ndarray:
    """Zero where one of two non-negative arrays is."""
    return np.minimum(first, second) if rational else first * second


def normalized(table: ScaledArray) -> Iterator[Batch]:
    ends = table.take([0, -1]).numerators.astype(object)
    ends[1] -= table.denominator
    yield Batch(Law.NORMALIZED, ends, lambda i: [i * (len(table) - 1)], equal=True)


def monotone(table: ScaledArray) -> Iterator[Batch]:
    size = _size(table)
    check_count(size << (size - 1), table, 2)

    def events(bit: int, start: int, index: int) -> list[int]:
        without = start | _spread(index, [bit])
        return [without, without | 1 << bit]

    for bit, start, gaps in _steps(_room(table, 2), range(size)):
        yield Batch(Law.MONOTONE, gaps, partial(events, bit, start))


def capacity(table: ScaledArray) -> Iterator[Batch]:
    yield from normalized(table)
    yield from monotone(table)


def belief_function(table: ScaledArray) -> Iterator[Batch]:
    """Past the first negative mass, integer gaps may have wrapped around; up to it they are exact.

    That is because a mass is the event's value less the masses of its proper subsets, which come
    earlier. While those are non-negative, they total at most the K values just below the event.
    """
    yield from normalized(table)
    masses = [subset_differences(limb) for limb in _room(table, _size(table) + 1)]
    yield Batch(Law.NONNEGATIVE_MASS, leading(masses), lambda index: [index], limbs=masses)


def k_monotone(table: ScaledArray, k: int) -> Iterator[Batch]:
    """The differences along j labels, for j from 2 to k (Chateauneuf and Jaffray, 1989).

    Such a difference is a sum of Möbius masses over supersets of the j labels, and also their own
    mass plus differences along j + 1 labels. So for j < k only that mass has to be tested, and for
    j = k only those labels that lie under a mass that may be negative.
    """
    size = _size(table)
    if k == 1:
        yield from monotone(table)
        return
    suspect, count = None, math.comb(size, k)
    if k > 2:
        masses = moebius_table(table)
        sizes = table_cardinalities(_size(table))
        small = np.flatnonzero((sizes >= 2) & (sizes < k))
        gaps = masses.take(small).numerators
        yield Batch(Law.K_MONOTONE, gaps, lambda i: _less_one(int(small[i]), int(small[i])))
        doubtful = masses.negative() if table.is_rational else masses.numerators != 0
        suspect = sweep(doubtful, np.logical_or, from_supersets=True)
        count = int(np.count_nonzero(suspect & (sizes == k)))
    if not count:
        return
    check_count(count << (size - k), table, 1 << k)

    def events(bits: list[int], start: int, index: int) -> list[int]:
        along = sum(1 << bit for bit in bits)
        return _less_one(_spread(start | _spread(index, bits[:1]), bits[1:]) | along, along)

    def below(limbs: Limbs, taken: list[int], mask: int) -> Iterator[Batch]:
        top, missing = (taken[0] if taken else size), k - len(taken)
        bits = [b for b in range(missing - 1, top) if suspect is None or suspect[mask | 1 << b]]
        if missing == 1:
            for bit, start, gaps in _steps(limbs, bits):
                yield Batch(Law.K_MONOTONE, gaps, partial(events, [bit, *taken], start))
            return
        for bit in bits if taken else progress(bits, f"{k}-monotonicity"):
            yield from below(
                [label_step(limb, bit) for limb in limbs], [bit, *taken], mask | 1 << bit
            )

    yield from below(_room(table, 1 << k), [], 0)


def k_alternating(table: ScaledArray, k: int) -> Iterator[Batch]:
    if k == 1:
        yield from monotone(table)
        return
    yield from _dual(table, partial(k_monotone, k=k), Law.K_ALTERNATING)


def superadditive(table: ScaledArray, law: Law = Law.SUPERADDITIVE) -> Iterator[Batch]:
    """Every pair of disjoint events, unless 2-monotonicity settles it with far fewer."""
    for whole, rest, last, split in _splits(table.room(3)):  # few, and where most failures show
        yield Batch(law, whole - rest - last, split)
    if table.is_rational and all(first_failure(batch) is None for batch in k_monotone(table, 2)):
        return
    size = _size(table)
    check_count(3**size // 2, table, 3)
    low = min(size, PAIR_BITS)
    limbs = [limb.reshape(-1, 1 << low) for limb in _room(table, 3)]
    first, second = _disjoint_pairs(low)
    union = first | second

    def events(a: int, b: int, index: int) -> list[int]:
        return sorted([a << low | int(first[index]), b << low | int(second[index])])

    for a in progress(range(1 << (size - low)), "disjoint pairs"):
        of_first, others = [rows[a].take(first) for rows in limbs], np.arange(a + 1)
        for b in others[others & a == 0].tolist():
            parts = zip(limbs, of_first, strict=True)
            gaps = [rows[a | b].take(union) - own - rows[b].take(second) for rows, own in parts]
            yield Batch(law, leading(gaps), partial(events, a, b))


def subadditive(table: ScaledArray) -> Iterator[Batch]:
    return superadditive(-table, Law.SUBADDITIVE)


def additive(table: ScaledArray) -> Iterator[Batch]:
    for whole, rest, last, events in _splits(table.room(3)):
        yield Batch(Law.ADDITIVE, whole - rest - last, events, equal=True)


def k_additive(table: ScaledArray, k: int) -> Iterator[Batch]:
    masses = moebius_table(table).numerators
    large = table_cardinalities(_size(table)) > k
    yield Batch(Law.ZERO_MASS, np.where(large, masses, 0), lambda index: [index], equal=True)


def symmetric(table: ScaledArray) -> Iterator[Batch]:
    values = table.room(2)
    sizes = table_cardinalities(_size(table))
    gaps = values - values[(1 << np.arange(_size(table) + 1)) - 1][sizes]
    yield Batch(Law.SYMMETRIC, gaps, lambda i: [(1 << i.bit_count()) - 1, i], equal=True)


def possibility(table: ScaledArray) -> Iterator[Batch]:
    yield from normalized(table)
    yield from _maxitive(table)


def necessity(table: ScaledArray) -> Iterator[Batch]:
    yield from normalized(table)
    yield from _dual(table, _maxitive, Law.MINITIVE)


def _dual(
    table: ScaledArray, batches: Callable[[ScaledArray], Iterator[Batch]], law: Law
) -> Iterator[Batch]:
    """The batches of the function `-f(complement)`, as `law` for f."""

    def complements(batch: Batch, index: int) -> list[int]:
        return [(len(table) - 1) ^ mask for mask in batch.events(index)][::-1]

    for batch in batches(-table.take(slice(None, None, -1))):
        yield batch._replace(law=law, events=partial(complements, batch))


def _maxitive(table: ScaledArray) -> Iterator[Batch]:
    """Each event has the larger of the values of its last label and of the rest."""
    for whole, rest, last, events in _splits(table.room(2)):
        above_rest, above_last = whole - rest, whole - last
        yield Batch(Law.MAXITIVE, above_rest, events)
        yield Batch(Law.MAXITIVE, above_last, events)
        reached = either_zero(above_rest, above_last, table.is_rational)
        yield Batch(Law.MAXITIVE, reached, events, equal=True)


def _splits(
    values: np.ndarray,
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, Callable[[int], list[int]]]]:
    """For each label: the values of the events that end in it, of the rest of each, and its own."""

    def events(last: int, index: int) -> list[int]:
        return [index, last]

    for bit in range(len(values).bit_length() - 1):
        last = 1 << bit
        yield values[last : 2 * last], values[:last], values[last : last + 1], partial(events, last)


def _size(table: ScaledArray) -> int:
    return len(table).bit_length() - 1


def _room(table: ScaledArray, growth: int) -> Limbs:
    """The numerators, in the narrowest type that holds `growth` times the largest of them.

    They come as one array, or as several limbs, on each of which a linear gap is then formed.
    """
    if table.kind is Kind.INT64:
        if table.bound * growth < 2**31:
            return [table.numerators.astype(np.int32)]
        if table.bound * growth > INT64_MAX:
            check_table(_size(table), objects=True)
    if len(table) <= MOST_GROWTH and isinstance(wide := widened(table, growth), WideArray):
        return wide.limbs
    return [table.room(growth)]


def _steps(limbs: Limbs, bits: Sequence[int]) -> Iterator[tuple[int, int, np.ndarray]]:
    """Block by block: a bit, the block's first mask, and its `label_step` to read in flat order."""
    length = min(len(limbs[0]), BLOCK)
    low, high = SHORT_RUN_BITS, length.bit_length() - 1 - SHORT_RUN_BITS
    for start in range(0, len(limbs[0]), length):
        blocks, turned = [limb[start : start + length] for limb in limbs], None
        for bit in bits:
            if 1 << bit >= length:
                if not start >> bit & 1:
                    pairs = zip(limbs, blocks, strict=True)
                    steps = [limb[start | 1 << bit :][:length] - block for limb, block in pairs]
                    yield bit, start, leading(steps)
            elif bit >= low or high < low or limbs[0].dtype == object:
                yield bit, start, leading([label_step(block, bit) for block in blocks])
            else:
                turned = turned or [block.reshape(-1, 1 << low).T.ravel() for block in blocks]
                gaps = leading([label_step(block, high + bit) for block in turned])
                yield bit, start, gaps.reshape(-1, 1 << high).T


def _spread(index: int, bits: Sequence[int]) -> int:
    """The mask that `index` stands for in a table without the labels `bits`, which increase."""
    for bit in bits:
        index = (index >> bit << bit + 1) | (index & (1 << bit) - 1)
    return index


def _less_one(whole: int, along: int) -> list[int]:
    """`whole` without each label of `along` in turn."""
    return [whole ^ 1 << bit for bit in range(along.bit_length()) if along >> bit & 1][::-1]


def _disjoint_pairs(size: int) -> tuple[np.ndarray, np.ndarray]:
    first = second = np.zeros(1, dtype=np.intp)
    for bit in range(size):
        first = np.concatenate([first, first | 1 << bit, first])
        second = np.concatenate([second, second, second | 1 << bit])
    return first, second
