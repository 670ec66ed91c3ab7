"""The events that make a table's rows, in the order in which people list them."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from belief.frame import Frame
from belief.io.tables.cells import Cell, LabelCell
from belief.io.tables.subjects import Request
from belief.masks import cardinalities


def every_mask(size: int, least: int = 0) -> Iterator[int]:
    """The events of at least `least` labels: by size, then as in a dictionary. It is lazy."""
    for count in range(least, size + 1):
        for places in itertools.combinations(range(size), count):
            yield sum(1 << place for place in places)


def first_places(masks: np.ndarray, size: int, count: int) -> list[int]:
    """Where the first `count` of `masks` are, in the order of `every_mask`."""
    if not count:
        return []
    sizes = cardinalities(masks)
    places = np.flatnonzero(sizes <= np.partition(sizes, count - 1)[count - 1])

    def rank(pair: tuple[int, int]) -> tuple[int, int]:
        return pair[1].bit_count(), -int(f"{pair[1]:0{size}b}"[::-1], 2)

    pairs = zip(places.tolist(), masks[places].tolist(), strict=True)
    return [place for place, _ in heapq.nsmallest(count, pairs, key=rank)]


def chosen_events(
    frame: Frame, request: Request, view: str, least: int = 1
) -> tuple[str, Iterable[tuple[Cell, int]], int]:
    """The heading of a view's first column, each row's cell and mask, and the number of rows."""
    if view in ("labels", "contour"):
        return "label", ((LabelCell(x), 1 << i) for i, x in enumerate(frame)), len(frame)
    if request.events is None:
        masks: Iterable[int] = every_mask(len(frame), least)
        total = frame.full + 1 - least
    else:
        masks, total = list(map(frame.mask, request.events)), len(request.events)
    return "set", ((request.event(frame, mask), mask) for mask in masks), total
