"""Arrays of long integers as lists of int64 arrays: limb j counts multiples of 2^(32 j).

A linear kernel can run on each limb in turn, since a limb has room for 2^30 times its size.
In *carried* form the last limb is a signed 32-bit number and the others are unsigned ones.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

Limbs: TypeAlias = Sequence[np.ndarray]

BITS = 32
MOST_GROWTH = 2**30
_LOW = 2**BITS - 1


def limb_count(bound: int) -> int:
    """The limbs that integers up to this size need."""
    return bound.bit_length() // BITS + 1


def split(integers: np.ndarray, bound: int) -> Limbs:
    """The carried limbs of a flat array of integers, none larger in size than `bound`."""
    pairs, has_two = divmod(limb_count(bound) - 1, 2)
    limbs = []
    for _ in range(pairs):
        word = (integers & 2 ** (2 * BITS) - 1).astype(np.uint64).view(np.int64)
        limbs += [word & _LOW, word >> BITS & _LOW]
        integers = integers >> 2 * BITS
    top = integers.astype(np.int64)
    return [*limbs, top & _LOW, top >> BITS] if has_two else [*limbs, top]


def joined(limbs: Limbs) -> np.ndarray:
    """The Python integers that carried limbs stand for."""
    words = np.stack(limbs, axis=-1, dtype="<u4", casting="unsafe")
    rows = np.ascontiguousarray(words).view(f"V{4 * len(limbs)}").ravel().tolist()
    read = int.from_bytes
    integers = [read(row, "little", signed=True) for row in rows]
    return np.fromiter(integers, object, len(rows)).reshape(limbs[0].shape)


def integer(parts: Sequence[np.integer]) -> int:
    """The integer with one entry of each limb, carried or not."""
    return sum(int(part) << BITS * place for place, part in enumerate(parts))


def carried(limbs: Iterable[np.ndarray]) -> Limbs:
    """The same integers in carried form, with one more limb if they need it."""
    done, top = [], next(limbs := iter(limbs))
    for limb in limbs:
        done.append(top & _LOW)
        top = top >> BITS
        top += limb
    if top.min(initial=0) < -(2 ** (BITS - 1)) or top.max(initial=0) >= 2 ** (BITS - 1):
        return [*done, top & _LOW, top >> BITS]
    return [*done, top]


def leading(limbs: Limbs) -> np.ndarray:
    """The last limb after carrying, which is negative exactly where the integer is."""
    top = limbs[0]
    for limb in limbs[1:]:
        top = top >> BITS
        top += limb
    return top


def products(factors: np.ndarray, others: Limbs) -> Limbs:
    """Carried limbs of int64 `factors` times non-negative `others`, whose limbs must hold them."""
    sizes = np.abs(factors).view(np.uint64)
    sums = np.zeros((len(others) + 2, len(factors)), np.uint64)
    for shift, half in enumerate((sizes & _LOW, sizes >> BITS)):
        for place, limb in enumerate(others[: len(others) - shift], shift):
            product = half * limb.view(np.uint64)
            sums[place] += product & _LOW
            sums[place + 1] += product >> BITS
    return carried(sums[:-2].view(np.int64) * np.sign(factors))
