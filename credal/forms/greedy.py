"""The vertices of the core of a 2-monotone capacity, each made once.

Above the lower probabilities of the labels, a vertex is made by giving labels in turn their *gain*:
all that is left for them. Orders that differ by swapping labels which leave each other's gain alone
give one vertex. So only the first such order is followed: a label that was passed over *sleeps*
until its gain changes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from belief.arithmetic.scaled import ScaledArray
from belief.progress import progress
from credal.vertices import Point, Vertices, check_vertex_count

State: TypeAlias = tuple[int, int]
"""The masks of the labels that have had their turn, and of those that sleep."""
_REMEMBERED_CELLS = 1 << 21


class GreedyOrders:
    """`gains(mask)` maps each label with a positive gain, after those in the mask, to that gain.

    Gains and `floor`, the lower probabilities of the labels, are integers over `denominator`.
    """

    def __init__(
        self, floor: np.ndarray, denominator: int, gains: Callable[[int], dict[int, int]]
    ) -> None:
        self.floor = floor.astype(ScaledArray.over([denominator]).numerators.dtype)
        self.denominator = denominator
        self.gains = lru_cache(maxsize=_REMEMBERED_CELLS // len(floor) + 1)(gains)

    def __iter__(self) -> Iterator[Point]:
        first: Iterator[tuple[int, int, State]] = iter([(0, 0, (0, 0))])
        path = [(self.floor, first)]
        while path:
            before, steps = path[-1]
            step = next(steps, None)
            if step is None:
                path.pop()
                continue
            place, gain, state = step
            point = before.copy()
            point[place] += gain
            if self.gains(state[0]):
                path.append((point, self._steps(state)))
            else:
                yield tuple(ScaledArray(point, self.denominator).values())

    def vertices(self) -> Vertices:
        finished, points = [], self.floor[None]
        rows: dict[State, list[np.ndarray]] = {(0, 0): [np.arange(1)]}
        for level in progress(self._levels(), "Listing the vertices"):
            parents, moves, start = [], [], 0
            following = defaultdict(list)
            for state, steps in level.items():
                held = np.concatenate(rows[state])
                if not self.gains(state[0]):
                    finished.append(points[held])
                for place, gain, target in steps:
                    parents.append(held)
                    moves.append((place, gain))
                    following[target].append(np.arange(start, start + len(held)))
                    start += len(held)
            if parents:
                counts, (places, gains) = list(map(len, parents)), zip(*moves, strict=True)
                points, rows = points[np.concatenate(parents)], following
                added = np.repeat(np.array(gains, dtype=points.dtype), counts)
                points[np.arange(start), np.repeat(places, counts)] += added
        return Vertices(np.vstack(finished))

    def _levels(self) -> list[dict[State, list[tuple[int, int, State]]]]:
        """The steps from each state, turn by turn. Counting orders here refuses before any row."""
        levels, orders, done = [], {(0, 0): 1}, 0
        while orders:
            count = done
            for (chosen, asleep), ways in orders.items():
                gains = self.gains(chosen)
                done += 0 if gains else ways
                count += ways * max(sum([not asleep >> place & 1 for place in gains]), 1)
                check_vertex_count(count, len(self.floor))
            level = {}
            following: dict[State, int] = defaultdict(int)
            for state, ways in progress(orders.items(), "Counting the vertices"):
                level[state] = list(self._steps(state))
                for _, _, target in level[state]:
                    following[target] += ways
            levels.append(level)
            orders = following
        return levels

    def _steps(self, state: State) -> Iterator[tuple[int, int, State]]:
        chosen, asleep = state
        gains = self.gains(chosen)
        passed = [place for place in gains if asleep >> place & 1]
        for place, gain in gains.items():
            if not asleep >> place & 1:
                after = self.gains(chosen | 1 << place)
                still = sum([1 << i for i in passed if after.get(i) == gains[i]]) if after else 0
                yield place, gain, (chosen | 1 << place, still)
                passed.append(place)


def positive_entries(values: np.ndarray) -> dict[int, int]:
    """Gains in the form that `GreedyOrders` takes."""
    places = values.nonzero()[0]
    return dict(zip(places.tolist(), values[places].tolist(), strict=True))
