"""The vertices of the core of a 2-monotone capacity, each made once.

Above the lower probabilities of the labels, a vertex is made by giving labels in turn their *gain*:
all that is left for them. Orders that differ by swapping labels which leave each other's gain alone
give one vertex. So only the first such order is followed: a label that was passed over *sleeps*
until its gain changes.
"""

from __future__ import annotations

import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from belief.arithmetic.scaled import ScaledArray
from belief.progress import progress
from credal.vertices import VERTEX_CELLS, Point, Vertices, check_vertex_count

State: TypeAlias = tuple[int, int]
"""The masks of the labels that have had their turn, and of those that sleep."""
_REMEMBERED_CELLS = 1 << 21
_FORECAST_STEPS = 1000  # fewer steps in one turn are taken sooner than their outcome is estimated
_FEW_ORDERS, _MANY_ORDERS = 96, 2048  # the samples of a rough estimate and of a close one
_ROUGHNESS = 10  # the factor by which a rough estimate may be out
_LEEWAY = 2  # a job that the estimate let through is seldom stopped, since its work would be lost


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
        levels, orders, done, estimated = [], {(0, 0): 1}, 0, False
        most = min(VERTEX_CELLS.value, sys.maxsize) / len(self.floor)
        while orders:
            count, earlier, steps = done, done, 0
            for state, ways in orders.items():
                done += 0 if self.gains(state[0]) else ways
                choices = max(len(self._awake(state)), 1)
                count, steps = count + ways * choices, steps + choices
                if count > (_LEEWAY if estimated else 1) * most:
                    check_vertex_count(count, len(self.floor))
            if steps > _FORECAST_STEPS and not estimated:
                estimated = True
                later = self._estimate(orders, earlier, _FEW_ORDERS, most * _ROUGHNESS)
                if most / _ROUGHNESS < later <= most * _ROUGHNESS:
                    later = self._estimate(orders, earlier, _MANY_ORDERS, most)
                check_vertex_count(later, len(self.floor), "by an estimate")
            level = {}
            following: dict[State, int] = defaultdict(int)
            for state, ways in progress(orders.items(), "Counting the vertices"):
                level[state] = list(self._steps(state))
                for _, _, target in level[state]:
                    following[target] += ways
            levels.append(level)
            orders = following
        return levels

    def _estimate(self, orders: dict[State, int], done: int, samples: int, enough: float) -> int:
        """The largest count of `_levels` from here on, or the first past `enough`, by sampling."""
        rng, total, largest = random.Random(0), sum(orders.values()), 0
        states = rng.choices(list(orders), [n / total for n in orders.values()], k=samples)
        while True:
            done += total * sum(not self.gains(chosen) for chosen, _ in states) // len(states)
            steps = [(state, place) for state in states for place in self._awake(state)]
            total = total * len(steps) // len(states)
            largest = max(largest, done + total)
            if not total or largest > enough:
                return largest
            drawn = rng.choices(steps, k=samples)
            states = [self._after(state, place) for state, place in drawn]

    def _awake(self, state: State) -> list[int]:
        return [place for place in self.gains(state[0]) if not state[1] >> place & 1]

    def _steps(self, state: State) -> Iterator[tuple[int, int, State]]:
        gains = self.gains(state[0])
        return ((place, gains[place], self._after(state, place)) for place in self._awake(state))

    def _after(self, state: State, place: int) -> State:
        chosen, asleep = state
        before, after = self.gains(chosen), self.gains(chosen | 1 << place)
        passed = asleep | (1 << place) - 1
        still = [1 << i for i, gain in after.items() if passed >> i & 1 and before[i] == gain]
        return chosen | 1 << place, sum(still)


def positive_entries(values: np.ndarray) -> dict[int, int]:
    """Gains in the form that `GreedyOrders` takes."""
    places = values.nonzero()[0]
    return dict(zip(places.tolist(), values[places].tolist(), strict=True))
