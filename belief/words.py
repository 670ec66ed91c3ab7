"""Many events at once as rows of 64-bit words: packing them, and finding equal ones."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from belief.masks import WORD_LABELS

CELLS_AT_ONCE = 1 << 24


def word_count(size: int) -> int:
    """The words that one mask takes."""
    return (size + 63) // 64


def as_words(masks: Any, size: int) -> np.ndarray:
    """Masks as rows of 64-bit words."""
    if size <= WORD_LABELS:
        return np.asarray(masks, dtype=np.int64).view(np.uint64).reshape(-1, 1)
    width = word_count(size)
    packed = b"".join([mask.to_bytes(8 * width, "little") for mask in masks])
    return np.frombuffer(packed, "<u8").reshape(-1, width)


def grouped(size: int, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An order that brings equal masks (or `words`) together, and where each new one starts."""
    if masks.ndim == 2 and size > WORD_LABELS:
        return _grouped_rows(masks)
    return _grouped_masks(flat_masks(masks))


def flat_masks(masks: np.ndarray) -> np.ndarray:
    """Masks that fit one word, whether they come as masks or as rows of words."""
    return masks if masks.ndim == 1 else masks[:, 0].view(np.int64)


def set_bits(words: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows and the positions of the bits that are set, some at a time."""
    rows, columns = np.nonzero(words)
    for start in range(0, len(rows), CELLS_AT_ONCE // 64):
        row, column = (index[start : start + CELLS_AT_ONCE // 64] for index in (rows, columns))
        bits = np.unpackbits(words[row, column].view(np.uint8), bitorder="little")
        found = np.flatnonzero(bits.view(bool))
        yield row[found >> 6], column[found >> 6] * 64 + (found & 63)


def _grouped_masks(masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    bits = len(masks).bit_length()
    if masks.dtype == np.int64 and len(masks) > 1000 and not int(masks.max()) >> (63 - bits):
        # Sorting keys that carry their own positions is several times quicker than argsort.
        order = masks << bits
        order |= np.arange(len(masks))
        order.sort()
        masks = order >> bits
        order &= (1 << bits) - 1
    else:
        order = np.argsort(masks)
        masks = masks[order]
    return order, np.concatenate([[True], masks[1:] != masks[:-1]])


def _grouped_rows(words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A hash proposes the groups, and the rows decide."""
    halves = np.ascontiguousarray(words).view(np.uint32)
    hashes = np.einsum("ij,j->i", halves, _multipliers(halves.shape[1]))
    hashes = (hashes >> np.uint64(len(words).bit_length() + 1)).view(np.int64)
    order, is_new = _grouped_masks(hashes)
    repeats = np.flatnonzero(~is_new)
    differ = (words[order[repeats]] != words[order[repeats - 1]]).any(axis=1)
    if differ.any():
        places = np.flatnonzero(np.isin(hashes[order], hashes[order[repeats[differ]]]))
        order[places] = order[places][np.lexsort(words[order[places]].T)]
        rows = words[order[places]]
        is_new[places] = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
    return order, is_new


@cache
def _multipliers(count: int) -> np.ndarray:
    return np.random.default_rng(0).integers(0, 2**64, count, dtype=np.uint64)
