"""Seeing that a cone has too many extreme rays, before the time is spent to find them.

Independent walkers roam the vertices of a cross-section, in floats. The more seldom two of them
visit the same vertex, the more vertices there are. This decides only whether a job is refused.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from belief.estimates import least_kinds
from credal.polyhedra.integers import Array, narrowed, product, row_sizes
from credal.polyhedra.interior import relative_interior
from credal.polyhedra.polyhedron import Polyhedron

_FEW_WALKERS, _MANY_WALKERS, _STEPS = 192, 3072, 32
_WALKED_CELLS = 1 << 19  # the numbers that many walkers hold together
_MOST_DIMENSIONS = 36  # a larger polytope is judged by one of its faces
_WORST_CONDITION = 1e6
_TIGHT, _LEVEL, _JITTER = 1e-6, 1e-9, 1e-10  # a slack and a rate that count as 0; a tie-breaker


def least_rays(inequalities: Array, equalities: Array, enough: float) -> int:
    """A low estimate of the extreme rays of a cone without lines; 0 if floats cannot draw it.

    More care is taken when the estimate is a little under `enough`.
    """
    rng = np.random.default_rng(0)
    with np.errstate(all="ignore"):  # a walker that is lost holds NaN, and is not counted
        rates = _cross_section(inequalities, equalities)
        if rates is None:
            return 0
        slacks = 1 + _JITTER * rng.random(len(rates))
        if rates.shape[1] > _MOST_DIMENSIONS:
            scout = _Walkers(rates, slacks, 1, rng)
            while scout.held < rates.shape[1] - _MOST_DIMENSIONS:
                scout.descend()
            rates, slacks = rates @ np.linalg.qr(scout.ways[0, scout.held :].T)[0], scout.slacks[0]
        room = _WALKED_CELLS // (len(rates) + rates.shape[1] ** 2)
        count = _Walkers(rates, slacks, min(_FEW_WALKERS, 2 * room + 2), rng).estimate()
        if enough / 32 < count <= enough and room > _FEW_WALKERS:
            return _Walkers(rates, slacks, min(_MANY_WALKERS, room), rng).estimate()
    return count


def _cross_section(inequalities: Array, equalities: Array) -> Array | None:
    """Orthonormal columns Q for which a cross-section is the x with `1 + Q @ x >= 0`."""
    rows = np.vstack([inequalities, equalities, narrowed(inequalities.astype(object).sum(axis=0))])
    bounds, equal = [0] * (len(rows) - 1) + [1], range(len(inequalities), len(rows))
    interior = relative_interior(Polyhedron(rows, bounds, equal=equal, free=True))
    if interior is None or not len(interior.directions):
        return None
    loose, point, directions = rows[~interior.flat], interior.point[1:], interior.directions
    ratios = product(loose, directions.T).astype(object) * abs(point).max()
    sizes = product(loose, point).astype(object)[:, None] * row_sizes(directions).astype(object)
    if (abs(ratios) >> 500 > sizes).any():
        return None
    rates = (ratios / sizes).astype(float)
    rates /= np.maximum(np.linalg.norm(rates, axis=0), np.finfo(float).tiny)
    return np.linalg.qr(rates)[0] if np.linalg.cond(rates) < _WORST_CONDITION else None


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
