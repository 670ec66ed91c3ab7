"""Weights on given sets, as `FocalSets`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from belief.arithmetic.scaled import ScaledArray
from belief.focal import FOCAL_WORDS, FocalSets
from belief.masks import mask_of
from belief.words import as_words, word_count

FEW_PLACES = 32  # past this, setting bits one at a time copies a long mask too often


def check_sets(count: int, size: int) -> None:
    """Refuse to hold `count` sets on `size` labels. Call it before their masks are made."""
    FOCAL_WORDS.check(count * word_count(size), "Holding these focal sets")


def mask_at(places: Sequence[int], size: int) -> int:
    """The mask with these distinct positions."""
    if len(places) <= FEW_PLACES:
        return sum(1 << place for place in places)
    marks = np.zeros(size, bool)
    marks[places] = True
    return mask_of(marks)


def placed(size: int, masks: Sequence[int], weights: ScaledArray) -> FocalSets:
    """Weights on a list of masks, which may repeat."""
    check_sets(len(masks), size)
    return FocalSets.merging(size, as_words(masks, size), weights)


def simple(size: int, mask: int, share: ScaledArray, rest: int) -> FocalSets:
    """One weight on the set `mask`, and what it lacks of 1 on the set `rest`."""
    (top,), below = share.numerators.tolist(), share.denominator
    pairs = {mask: below} if mask == rest else {mask: top, rest: below - top}
    return FocalSets.from_pairs(size, {m: top for m, top in pairs.items() if top != 0}, below)


def singletons(weights: ScaledArray) -> FocalSets:
    """One weight on each label."""
    size, places = len(weights), np.flatnonzero(weights.nonzero())
    check_sets(len(places), size)
    words = np.zeros((len(places), word_count(size)), np.uint64)
    words[np.arange(len(places)), places >> 6] = np.uint64(1) << (places & 63).astype(np.uint64)
    return FocalSets.from_arrays(size, words, weights.take(places))
