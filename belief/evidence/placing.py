"""Weights on given sets, as `FocalSets`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from belief.arithmetic.scaled import ScaledArray
from belief.focal import FOCAL_WORDS, FocalSets
from belief.words import as_words, word_count


def placed(size: int, masks: Sequence[int], weights: ScaledArray) -> FocalSets:
    """Weights on a list of masks, which may repeat."""
    FOCAL_WORDS.check(len(masks) * word_count(size), "Holding these focal sets")
    return FocalSets.merging(size, as_words(masks, size), weights)


def simple(size: int, mask: int, share: ScaledArray, rest: int) -> FocalSets:
    """One weight on the set `mask`, and what it lacks of 1 on the set `rest`."""
    (top,), below = share.numerators.tolist(), share.denominator
    pairs = {mask: below} if mask == rest else {mask: top, rest: below - top}
    return FocalSets.from_pairs(size, {m: top for m, top in pairs.items() if top != 0}, below)


def singletons(weights: ScaledArray) -> FocalSets:
    """One weight on each label."""
    size, places = len(weights), np.flatnonzero(weights.nonzero())
    FOCAL_WORDS.check(len(places) * word_count(size), "Holding these focal sets")
    words = np.zeros((len(places), word_count(size)), np.uint64)
    words[np.arange(len(places)), places >> 6] = np.uint64(1) << (places & 63).astype(np.uint64)
    return FocalSets.from_arrays(size, words, weights.take(places))
