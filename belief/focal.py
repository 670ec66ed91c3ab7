"""How a mass function is stored: as arrays, as a table or as a dict, whichever made it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from belief.arithmetic.scaled import INT64_MAX, Kind, ScaledArray, value_of
from belief.budget import Limit
from belief.masks import (
    WORD_LABELS,
    cardinalities,
    check_table,
    from_membership,
    mask_array,
    membership,
)
from belief.words import CELLS_AT_ONCE, as_words, flat_masks, grouped, set_bits, word_count

FOCAL_WORDS = Limit("focal_words", 200_000_000, "words of 64 bits")
FEW_SETS = 32  # up to here, a dict is quicker than arrays
SCANS_BEFORE_INDEX = 8
LONG_ADDITION = 16  # adding two long sums of fractions, against adding one fraction to a sum
SPARSE_SHARE = 16  # with under one bit in this many set, listing the bits beats unpacking all


class FocalSets:
    """Distinct masks with their non-zero weights, in no fixed order.

    There are three views: `masks` (or `words`) with `weights`, `table`, and `pairs`. A constructor
    gives one, and the others are made when they are first used. All are over `denominator`.
    """

    _scans = 0

    def __init__(self, size: int, denominator: Any, **views: Any) -> None:
        self.size = size
        self.denominator = denominator
        self.__dict__.update(views)

    @classmethod
    def from_arrays(cls, size: int, masks: np.ndarray, weights: ScaledArray) -> FocalSets:
        """From distinct masks, as `mask_array` makes them, or `words`. Zero weights are dropped."""
        kept = weights.nonzero()
        if not kept.all():
            masks, weights = masks[kept], weights.take(kept)
        return cls.from_nonzero(size, masks, weights)

    @classmethod
    def from_nonzero(cls, size: int, masks: np.ndarray, weights: ScaledArray) -> FocalSets:
        """`from_arrays`, where no weight is zero."""
        if masks.ndim == 2 and size > WORD_LABELS:
            return cls(size, weights.denominator, words=masks, weights=weights)
        made = cls(
            size, weights.denominator, masks=flat_masks(masks), weights=weights, count=len(masks)
        )
        if len(masks) <= FEW_SETS:
            made.pairs = made._pairs()
        return made

    @classmethod
    def merging(
        cls, size: int, masks: np.ndarray, weights: ScaledArray, *, positive: bool = False
    ) -> FocalSets:
        """From masks, or `words`, that may repeat: the weights of each are added.

        If the weights are known to be `positive`, none of the sums needs to be compared with 0.
        """
        make = cls.from_nonzero if positive else cls.from_arrays
        if not len(masks):
            return cls.from_arrays(size, masks, weights)
        order, is_new = grouped(size, masks)
        if is_new.all():
            return make(size, masks, weights)
        starts = np.flatnonzero(is_new)
        longest = int(np.diff(starts, append=len(masks)).max())
        sums = weights.linear(lambda values: np.add.reduceat(values[order], starts), longest)
        return make(size, masks.take(order[starts], axis=0), sums)

    @classmethod
    def from_table(cls, table: ScaledArray) -> FocalSets:
        """From the weight of every event, in binary order."""
        return cls(len(table).bit_length() - 1, table.denominator, table=table)

    @classmethod
    def from_pairs(cls, size: int, pairs: dict[int, Any], denominator: Any) -> FocalSets:
        """From a dict of masks and their non-zero numerators."""
        made = cls.__new__(cls)
        made.size, made.denominator, made.pairs, made.count = size, denominator, pairs, len(pairs)
        return made

    @property
    def has_table(self) -> bool:
        return "table" in self.__dict__

    @property
    def has_pairs(self) -> bool:
        return "pairs" in self.__dict__

    @cached_property
    def masks(self) -> np.ndarray:
        if "words" in vars(self):
            rows = np.ascontiguousarray(self.words).view(f"V{self.words.shape[1] * 8}").ravel()
            return mask_array([int.from_bytes(row, "little") for row in rows.tolist()], self.size)
        if self.has_pairs:
            return mask_array(self.pairs, self.size)
        return np.flatnonzero(self.table.nonzero())

    @cached_property
    def words(self) -> np.ndarray:
        """The masks as rows of 64-bit words, the lowest word first."""
        return as_words(self.masks, self.size)

    @cached_property
    def weights(self) -> ScaledArray:
        if self.has_pairs:
            return ScaledArray.over(list(self.pairs.values()), self.denominator)
        return self.table.take(self.masks)

    @cached_property
    def table(self) -> ScaledArray:
        dtype = self.weights.numerators.dtype
        check_table(self.size, objects=dtype == np.object_)
        numerators = np.zeros(1 << self.size, dtype=dtype)
        numerators[self.masks] = self.weights.numerators
        return ScaledArray(numerators, self.denominator)

    def _pairs(self) -> dict[int, Any]:
        return dict(zip(self.masks.tolist(), self.weights.numerators.tolist(), strict=True))

    pairs = cached_property(_pairs)

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of labels in each set."""
        return cardinalities(self.words).sum(axis=1)

    @cached_property
    def nonempty(self) -> np.ndarray:
        """Which sets have a label."""
        return np.asarray(self.words.any(axis=1))

    def numerator(self, mask: int) -> Any:
        """The numerator of one event's weight."""
        views = self.__dict__
        if "table" in views:
            return self.table.numerator(mask)
        if "pairs" in views or self._scans >= SCANS_BEFORE_INDEX:
            return self.pairs.get(mask, 0)
        self._scans += 1
        row = as_words([mask], self.size)[0]
        near = np.flatnonzero(self.words[:, 0] == row[0])
        return self.weights.numerators[near[(self.words[near] == row).all(axis=1)]].sum()

    def meeting(self, mask: int) -> np.ndarray:
        """Which sets share a label with an event."""
        if self.size <= WORD_LABELS:
            return (self.masks & mask) != 0
        words, row = self._words_under(mask)
        return (words & row).any(axis=1)

    def containing(self, mask: int) -> np.ndarray:
        """Which sets hold all of an event."""
        if self.size <= WORD_LABELS:
            return (self.masks & mask) == mask
        words, row = self._words_under(mask)
        return ((words & row) == row).all(axis=1)

    def inside(self, mask: int) -> np.ndarray:
        """Which sets have no label outside an event."""
        if self.size <= WORD_LABELS or 4 * mask.bit_count() >= word_count(self.size):
            return ~self.meeting(((1 << self.size) - 1) ^ mask)
        words, row = self._words_under(mask)
        return cardinalities(words & row).sum(axis=1) == self.sizes

    def _words_under(self, mask: int) -> tuple[np.ndarray, np.ndarray]:
        row = as_words([mask], self.size)[0]
        used = np.flatnonzero(row)
        return (self.words[:, used], row[used]) if 4 * len(used) < len(row) else (self.words, row)

    def total(self, chosen: np.ndarray) -> Any:
        """The total weight, as a sympy object, of the sets that a Boolean array picks."""
        weights = self.weights
        if weights.kind is Kind.INT64 and weights.bound * len(chosen) <= INT64_MAX:
            return value_of(weights.numerators.dot(chosen), self.denominator)
        return weights.total(chosen)

    def select(self, chosen: np.ndarray) -> FocalSets:
        """The sets that a numpy index picks, with their weights."""
        return self.from_nonzero(self.size, self.words[chosen], self.weights.take(chosen))

    def reweighted(self, weights: ScaledArray) -> FocalSets:
        """The same sets, with other weights."""
        return self.from_arrays(self.size, self.words, weights)

    def complements(self) -> FocalSets:
        """Each weight, moved to the complement of its set."""
        full = (1 << self.size) - 1
        if self.has_table:
            return self.from_table(self.table.take(slice(None, None, -1)))
        if self.has_pairs:
            pairs = {full ^ mask: weight for mask, weight in self.pairs.items()}
            return self.from_pairs(self.size, pairs, self.denominator)
        return self.from_nonzero(self.size, self.words ^ as_words([full], self.size), self.weights)

    def memberships(self, width: int = 0) -> Iterator[tuple[slice, np.ndarray]]:
        """Runs of the focal sets, each with its Boolean matrix of sets by labels.

        A run is short enough for a matrix of `width` columns too.
        """
        step = max(1, CELLS_AT_ONCE // max(self.size, width))
        for start in range(0, len(self), step):
            run = slice(start, start + step)
            yield run, membership(self.masks[run], self.size)

    def carried(self, size: int, move: Callable[[np.ndarray], np.ndarray]) -> FocalSets:
        """The weights on a frame of `size` labels, where `move` maps a matrix of `memberships`."""
        moved = [from_membership(move(members)) for _, members in self.memberships(size)]
        return self.merging(size, np.concatenate(moved), self.weights)

    def contour(self) -> ScaledArray:
        """For each label, the weight of the sets that hold it."""
        return self.sums_by_label(self.weights)

    def sums_by_label(self, values: ScaledArray) -> ScaledArray:
        """For each label, the sum of `values` (one a focal set) over the sets that hold it."""
        numerators = values.room(2 * len(values))
        sums = np.zeros(self.size, dtype=numerators.dtype)
        steps = [(self.words, numerators, np.add)]
        if len(self) > FEW_SETS and values.kind is not Kind.EXPRESSION:
            cost = 1 if values.kind <= Kind.INTEGER else LONG_ADDITION
            steps = self._by_changes(numerators, cost) or steps
        for words, terms, operation in steps:
            for sets, labels in set_bits(words):
                operation.at(sums, labels, terms[sets])
        return ScaledArray(sums, values.denominator)

    def _by_changes(self, numerators: np.ndarray, cost: int) -> list[Any] | None:
        """Fewer additions for `sums_by_label`, if they are worth it when each costs `cost`.

        Sorted among sets of about their size, sets differ from the one before in few labels (one,
        if they are nested). A label gains all later values where it comes, and loses them where
        it goes.
        """
        direct = int(self.sizes.sum())
        if direct <= 3 * cost * len(self):
            return None
        order = np.argsort(self.masks)
        order = order[np.argsort(np.frexp(self.sizes[order])[1].astype(np.int8), kind="stable")]
        words = self.words[order]
        changes = words.copy()
        changes[1:] ^= words[:-1]
        if direct <= cost * (len(self) + int(np.bitwise_count(changes).sum())):
            return None
        later = np.cumsum(numerators[order][::-1])[::-1]
        words &= changes
        changes ^= words
        return [(words, later, np.add), (changes, later, np.subtract)]

    def first_labels(self, order: list[int]) -> np.ndarray:
        """For each set (none empty), the first place in `order` that holds one of its labels."""
        if SPARSE_SHARE * int(self.sizes.sum()) > len(self) * self.size:
            return np.concatenate([m[:, order].argmax(axis=1) for _, m in self.memberships()])
        places, firsts = np.argsort(order), np.full(len(self), self.size)
        for sets, labels in set_bits(self.words):
            np.minimum.at(firsts, sets, places[labels])
        return firsts

    def sums_by_set(self, values: ScaledArray) -> ScaledArray:
        """For each focal set, the sum of `values` (one a label) over its labels."""
        numerators = values.room(self.size)
        sums = np.zeros(len(self), dtype=numerators.dtype)
        for sets, labels in set_bits(self.words):
            np.add.at(sums, sets, numerators[labels])
        return ScaledArray(sums, values.denominator)

    @cached_property
    def count(self) -> int:
        """The number of sets."""
        if self.has_table:
            return int(np.count_nonzero(self.table.nonzero()))
        return len(self.weights)

    def __len__(self) -> int:
        return self.count

    def __reduce__(self) -> tuple[Any, ...]:
        return FocalSets.from_arrays, (self.size, self.masks, self.weights)
