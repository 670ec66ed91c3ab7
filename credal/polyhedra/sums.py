"""The vertices of a Minkowski sum, without trying every pair of vertices."""

from __future__ import annotations

import numpy as np

from credal.polyhedra.adjacency import adjacent_pairs, pack
from credal.polyhedra.cones import extreme_rays
from credal.polyhedra.integers import Array, product


def extreme_pairs(first: Array, second: Array, job: str, remedy: str) -> Array:
    """As two rows of indices, the pairs of vertices of two polytopes whose sums are vertices.

    Each vertex is given as a positive multiple of `(1, vertex)`. With one polytope lifted above the
    other, these pairs are the edges of their joint hull that run between them. The cost is that of
    the facets of this hull, so it suits low dimensions.
    """
    heights = np.concatenate([0 * first[:, 0], second[:, 0]])
    points = np.column_stack([np.vstack([first, second]), heights])
    planes = extreme_rays(points, points[:0], job, remedy)
    tight = np.vstack([pack(product(planes.rays, point)[None] == 0) for point in points])
    below, above = np.split(np.arange(len(points)), [len(first)])
    rank = points.shape[1] - len(planes.lines)
    pairs = np.hstack(list(adjacent_pairs(tight, below, above, rank, job, remedy)))
    return pairs - [[0], [len(first)]]
