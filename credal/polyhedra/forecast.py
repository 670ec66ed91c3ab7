"""Seeing that a cone has too many extreme rays, before the time is spent to find them.

Independent walkers roam the vertices of a cross-section, in floats. The more seldom two of them
visit the same vertex, the more vertices there are. This decides only whether a job is refused.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from belief.estimates import least_kinds
from credal.polyhedra.integers import Array
from credal.polyhedra.sketch import cross_section

_FEW_WALKERS, _MANY_WALKERS, _STEPS = 192, 3072, 32
_WALKED_CELLS = 1 << 19  # the numbers that many walkers hold together
_MOST_DIMENSIONS = 36  # a larger polytope is judged by one of its faces
_TIGHT, _LEVEL, _JITTER = 1e-6, 1e-9, 1e-10  # a slack and a rate that count as 0; a tie-breaker


def least_rays(inequalities: Array, equalities: Array, enough: float) -> int:
    """A low estimate of the extreme rays of a cone; 0 if floats cannot draw it.

    More care is taken when the estimate is a little under `enough`.
    """
    rng = np.random.default_rng(0)
    with np.errstate(all="ignore"):  # a walker that is lost holds NaN, and is not counted
        rates = cross_section(inequalities, equalities)
        if rates is None:
            return 0
        slacks = 1 + _JITTER * rng.random(len(rates))
        if rates.shape[1] > _MOST_DIMENSIONS:
            scout = _Walkers(rates, slacks, 1, rng)
            while scout.held < rates.shape[1] - _MOST_DIMENSIONS:
                scout.descend()
            rates, slacks = rates @ np.linalg.qr(scout.ways[0, scout.held :].T)[0], scout.slacks[0]
        room = _WALKED_CELLS // (len(rates) + rates.shape[1] ** 2)
        count = _Walkers(rates, slacks, min(_FEW_WALKERS, 4 * room + 2), rng).estimate()
        if enough / 32 < count <= enough and room > _FEW_WALKERS:
            return _Walkers(rates, slacks, min(_MANY_WALKERS, room), rng).estimate()
    return count


class _Walkers:
    """Each holds some constraints tight. Its i-th way keeps all of those tight but the i-th."""

    def __init__(self, rates: Array, slacks: Array, count: int, rng: np.random.Generator) -> None:
        self.rates, self.rng, self.each = rates, rng, np.arange(count)
        self.slacks = np.tile(slacks, (count, 1))
        self.ways = np.tile(np.eye(rates.shape[1]), (count, 1, 1))
        self.held = 0

    def descend(self) -> None:
        """Go in a random direction within the present face, to one of its facets."""
        free = self.ways[:, self.held :]
        mixture = self.rng.normal(size=free.shape[:2])
        direction = np.einsum("nk,nkd->nd", mixture, free)
        free[self.each, abs(mixture).argmax(axis=1)] = free[:, 0]
        self._move(direction, np.full(len(free), self.held), choosy=False)
        self.held += 1

    def estimate(self) -> int:
        paths = np.sort(list(self._vertices()), axis=0)
        seen = paths[np.diff(paths, axis=0, prepend=0) > 0]  # once for each walker who came
        return least_kinds(np.unique(seen, return_counts=True)[1])

    def _vertices(self) -> Iterator[Array]:
        """After each step along an edge, a number for each walker's vertex, or 0 if it is lost."""
        count, dimension = self.rates.shape
        while self.held < dimension:
            self.descend()
        marks = self.rng.integers(1, (1 << 53) // count, size=count).astype(float)
        for _ in range(_STEPS):
            released = self.rng.integers(dimension, size=len(self.each))
            self._move(self.ways[self.each, released], released, choosy=True)
            tight = self.slacks < _TIGHT
            found = (tight.sum(axis=1) >= dimension) & (self.slacks.min(axis=1) > -_TIGHT)
            yield (tight @ marks) * found

    def _move(self, direction: Array, released: Array, *, choosy: bool) -> None:
        direction = direction / np.linalg.norm(direction, axis=1, keepdims=True)
        change = direction @ self.rates.T
        met = ((change + _LEVEL) / np.maximum(self.slacks, 1e-30)).argmin(axis=1)
        rate = change[self.each, met, None]
        slacks = self.slacks - change * (self.slacks[self.each, met, None] / rate)
        way = direction / rate
        ways = self.ways - (self.ways @ self.rates[met, :, None]) * way[:, None]
        ways[self.each, released] = way
        if choosy:  # a vertex on many facets has many bases, and would trap the walker
            stay = (slacks < _TIGHT).sum(axis=1) > (self.slacks < _TIGHT).sum(axis=1)
            slacks[stay], ways[stay] = self.slacks[stay], self.ways[stay]
        self.slacks, self.ways = slacks, ways
