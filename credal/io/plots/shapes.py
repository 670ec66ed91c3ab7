"""The faces and edges of a credal set of up to three dimensions, found exactly."""

from __future__ import annotations

from itertools import combinations
from typing import NamedTuple

import numpy as np

from credal.assessments import Assessments
from credal.credal_set import CredalSet
from credal.vertices import integers


class Shape(NamedTuple):
    """A polytope in floats. Faces and edges hold the numbers of their vertices."""

    vertices: np.ndarray
    faces: list[list[int]]
    """The polygons: the facets of a solid, or the set itself if it is flat."""
    inward: np.ndarray
    """For each face of a solid, a gamble that is least on it."""
    edges: dict[tuple[int, int], list[int]]
    """The faces of a solid that meet in each edge."""


def shape_of(credal_set: CredalSet, columns: list[int]) -> Shape:
    """The shape, with the labels in the order of `columns`."""
    exact, dimension = credal_set.vertices(), credal_set.dimension
    vertices = np.array(list(exact), dtype=float)[:, columns]
    if dimension < 2:
        return Shape(vertices, [], np.empty((0, len(columns))), {(0, 1): []} if dimension else {})
    rules = Assessments(credal_set.frame, credal_set.facets())
    # The probabilities total 1, so a bound can be taken from each entry of its gamble.
    gambles = integers(rules.gambles - rules.bounds.take(np.s_[:, None]))[0].astype(object)
    tight = gambles @ exact.numerators.astype(object).T == 0
    proper = ~tight.all(axis=1)
    facets = [np.flatnonzero(row).tolist() for row in tight[proper]]
    if dimension == 2:
        sides = {(first, second): [] for first, second in facets}  # type: ignore[var-annotated]
        return Shape(vertices, [_around(list(sides))], np.empty((0, len(columns))), sides)
    shared: dict[tuple[int, int], list[int]] = {}
    for place, facet in enumerate(facets):
        for pair in combinations(facet, 2):
            shared.setdefault(pair, []).append(place)
    edges = {pair: faces for pair, faces in shared.items() if len(faces) == 2}
    faces = [_around([pair for pair in combinations(f, 2) if pair in edges]) for f in facets]
    inward = [row[columns] / max(abs(row)) for row in gambles[proper]]
    return Shape(vertices, faces, np.array(inward, dtype=float), edges)


def _around(sides: list[tuple[int, int]]) -> list[int]:
    """A polygon's vertices in order."""
    import networkx

    return [start for start, _ in networkx.find_cycle(networkx.Graph(sides))]
