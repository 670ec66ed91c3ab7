"""HiGHS proposes a basis in floating point. Nothing that it says is trusted."""

from __future__ import annotations

import numpy as np

from credal.polyhedra.basis import Basis
from credal.polyhedra.integers import Array, approximate, magnitude, row_sizes
from credal.polyhedra.polyhedron import Polyhedron

_OPTIONS = {
    "output_flag": False,
    "presolve": "off",
    "solver": "simplex",
    "simplex_strategy": 0,  # primal pivots when only the objective has changed, else dual
    "simplex_dual_edge_weight_strategy": 1,  # Devex, whose weights cost less on dense rows
    "simplex_scale_strategy": 0,  # the rows arrive scaled
}


class Proposer:
    """A floating-point copy of a polyhedron, which starts each solve from the last basis."""

    def __init__(self, polyhedron: Polyhedron) -> None:
        import highspy

        self._height, self._width = height, width = polyhedron.rows.shape
        self._highs = highs = highspy.Highs()
        for option, value in _OPTIONS.items():
            highs.setOptionValue(option, value)
        highs.setOptionValue("simplex_iteration_limit", 1000 + 50 * (height + width))
        sizes = row_sizes(polyhedron.rows)
        at_row, at_column = polyhedron.rows.nonzero()
        entries = (polyhedron.rows[at_row, at_column] / sizes[at_row]).astype(float, copy=False)
        lower = _scaled_bounds(polyhedron, sizes)
        highs.addVars(width, np.where(polyhedron.free, -np.inf, 0), np.full(width, np.inf))
        highs.addRows(
            height,
            lower,
            np.where(polyhedron.equal, lower, np.inf),
            len(entries),
            np.searchsorted(at_row, np.arange(height)).astype(np.int32),
            at_column.astype(np.int32),
            entries,
        )

    def propose(self, cost: Array) -> Array | None:
        """The mask of the basic quantities where HiGHS stops, or None if it has no basis."""
        highs, width = self._highs, self._width
        scaled = (cost / (magnitude(cost) or 1)).astype(float)
        highs.changeColsCost(width, np.arange(width, dtype=np.int32), scaled)
        highs.run()
        if not highs.getBasis().valid:
            return None
        status, indices = highs.getBasicVariables()
        if status.value < 0:
            return None
        basic = np.zeros(width + self._height, dtype=bool)
        basic[np.where(indices < 0, width - 1 - indices, indices)] = True
        return basic


def seems_optimal(basis: Basis, costs: Array) -> Array:
    """A guess at the mask of the rows of `costs`, in floats, for which a basis is optimal."""
    polyhedron = basis.polyhedron
    rows = approximate(polyhedron.rows[basis.tight])
    with np.errstate(all="ignore"):
        try:
            multipliers = costs[:, basis.columns] @ np.linalg.inv(rows[:, basis.columns])
        except np.linalg.LinAlgError:
            return np.zeros(len(costs), dtype=bool)
        prices = np.hstack(
            [costs - multipliers @ rows, multipliers[:, ~polyhedron.equal[basis.tight]]]
        )
    return prices.min(axis=1, initial=0) > -1e-9


def _scaled_bounds(polyhedron: Polyhedron, sizes: Array) -> Array:
    """The bounds over the sizes of their rows, in a unit that suits those that exclude 0.

    Multiplying all bounds by one positive number changes no basis.
    """
    tops, bottoms = polyhedron.numerators, sizes
    if object in (tops.dtype, bottoms.dtype):
        tops, bottoms = tops.astype(object), bottoms.astype(object)
        binding = ((tops > 0) | polyhedron.equal) & (tops != 0)
        pairs = zip(tops[binding], bottoms[binding], strict=True)
        shift = max(
            (p.bit_length() - q.bit_length() for p, q in pairs),
            default=polyhedron.denominator.bit_length(),
        )
        tops, bottoms = (tops, bottoms << shift) if shift > 0 else (tops << -shift, bottoms)
        return (np.maximum(tops, -bottoms << 60) / bottoms).astype(float)
    ratios = tops / bottoms
    unit = np.where(polyhedron.equal, abs(ratios), ratios).max(initial=0)
    return ratios / (unit or abs(ratios).max(initial=0) or 1)
