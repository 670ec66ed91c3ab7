"""Events as bit masks, in which the first label is the lowest bit.

An array of masks is int64 on a frame of up to 63 labels, and holds Python integers above that.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from belief.budget import Limit
from belief.errors import InputError, brief

WORD_LABELS = 63
TABLE_LABELS = Limit("table_labels", 27, "labels")
OBJECT_TABLE_LABELS = Limit("large_number_table_labels", 24, "labels")


def check_table(size: int, objects: bool = False) -> None:
    """Refuse a table with an entry for each event of `size` labels, if it is too large to hold."""
    remedy = "It has 2^labels entries. Use fewer labels, or a mass function, which needs no table."
    TABLE_LABELS.check(size, "A table of all events", remedy)
    if objects:
        OBJECT_TABLE_LABELS.check(size, "A table of Python numbers or symbols", remedy)


def mask_array(masks: Collection[int], size: int) -> np.ndarray:
    return np.fromiter(masks, dtype=np.int64 if size <= WORD_LABELS else object, count=len(masks))


def positions(mask: int) -> list[int]:
    """The positions of the labels in one event, in increasing order."""
    if mask.bit_count() > 32:
        packed = np.frombuffer(mask.to_bytes((mask.bit_length() + 7) // 8, "little"), np.uint8)
        return np.flatnonzero(np.unpackbits(packed, bitorder="little")).tolist()
    found = []
    while mask:
        found.append(mask.bit_length() - 1)
        mask ^= 1 << found[-1]
    return found[::-1]


def cardinalities(masks: np.ndarray) -> np.ndarray:
    """The number of labels in each event."""
    return np.bitwise_count(masks).astype(np.int64)


def table_cardinalities(size: int) -> np.ndarray:
    """The number of labels in every event, in binary order."""
    return np.bitwise_count(np.arange(1 << size, dtype=np.min_scalar_type((1 << size) - 1)))


def membership(masks: np.ndarray, size: int) -> np.ndarray:
    """A Boolean matrix with a row for each event and a column for each label."""
    if masks.dtype == object:
        width = (size + 7) // 8
        packed = np.frombuffer(b"".join(m.to_bytes(width, "little") for m in masks), np.uint8)
    else:
        width, packed = 8, np.ascontiguousarray(masks, dtype="<i8").view(np.uint8)
    return np.unpackbits(packed.reshape(-1, width), axis=1, count=size, bitorder="little").view(
        bool
    )


def from_membership(matrix: np.ndarray) -> np.ndarray:
    """The masks of the rows of a Boolean matrix."""
    size = matrix.shape[1]
    if size <= WORD_LABELS:
        return matrix @ (1 << np.arange(size, dtype=np.int64))
    packed = np.packbits(matrix, axis=1, bitorder="little")
    return mask_array([int.from_bytes(row.tobytes(), "little") for row in packed], size)


def mask_of(marks: np.ndarray) -> int:
    """The mask of one row of Booleans."""
    return int(from_membership(marks[np.newaxis])[0])


def reordered_table(table: np.ndarray, sources: Sequence[int]) -> np.ndarray:
    """`table` for the frame whose label i is the old label `sources[i]`."""
    size = len(sources)
    return table.reshape((2,) * size).transpose([size - 1 - s for s in sources[::-1]]).ravel()


def masks_by_size(size: int) -> np.ndarray:
    """Every event: by size, and in the order of a dictionary within each size."""
    backwards = reordered_table(np.arange(1 << size), range(size)[::-1])[::-1]
    return backwards[np.argsort(np.bitwise_count(backwards), kind="stable")]


def in_binary_order(table: np.ndarray, size: int, order: str | None) -> np.ndarray:
    """A user's table of all events, given in `order`."""
    if not (isinstance(order, str) and order in ("binary", "size")):
        raise InputError(
            f"The order of the events must be stated, and {brief(order)} is none. For labels "
            "a, b, c, order='binary' is ∅, a, b, ab, c, ac, bc, abc, and order='size' is "
            "∅, a, b, c, ab, ac, bc, abc."
        )
    if len(table) != 1 << size:
        raise InputError(
            f"A table on {size} labels has 2^{size} values, the empty set's first, "
            f"but {len(table)} were given."
        )
    check_table(size)
    if order == "binary":
        return table
    result = np.empty_like(table)
    result[masks_by_size(size)] = table
    return result
