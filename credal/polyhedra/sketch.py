"""A cross-section of a cone, drawn in floats: for estimates, never for results.

What is too thin to draw is drawn flat, so the sketch may lack some vertices.
"""

from __future__ import annotations

import numpy as np

from credal.polyhedra.integers import Array, approximate

_THIN = 1e-6


def cross_section(inequalities: Array, equalities: Array) -> Array | None:
    """Orthonormal columns Q such that it is the x with `1 + Q @ x >= 0`; None if it is a point."""
    exact = np.vstack([inequalities, equalities])
    rows = approximate(exact.T).T
    if np.count_nonzero(rows) < np.count_nonzero(exact):
        return None
    equal = np.arange(len(rows)) >= len(inequalities)
    rows, flat = _unit(rows[~equal], 0), _unit(rows[equal], 0)
    while True:
        rows = _unit(rows @ _null_space(flat), _THIN)
        spanned, sizes, _ = np.linalg.svd(rows, full_matrices=False)
        rows = _unit(spanned[:, sizes > _THIN], _THIN)
        if rows.shape[1] < 2 or (centre := _centre(rows)) is None:
            return None
        slacks, multipliers = centre
        if slacks.min() > _THIN:
            rates = rows / slacks[:, None]
            return np.linalg.qr(rates @ _null_space(_unit(rates.sum(axis=0)[None], 0)))[0]
        flat = rows[abs(multipliers) > _THIN]
        if not len(flat):
            return None


def _unit(rows: Array, least: float) -> Array:
    """The rows with an entry past `least`, each at length 1."""
    rows = rows[abs(rows).max(axis=1, initial=0) > least]
    rows = rows / abs(rows).max(axis=1, initial=0, keepdims=True)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _null_space(rows: Array) -> Array:
    _, sizes, vectors = np.linalg.svd(rows, full_matrices=len(rows) < rows.shape[1])
    return vectors[np.count_nonzero(sizes > 10 * _THIN) :].T


def _centre(rows: Array) -> tuple[Array, Array] | None:
    """The slacks, of mean 1, whose least is largest, and the multipliers that hold it down."""
    import highspy

    height, width = rows.shape
    table = np.block([[rows, -np.ones((height, 1))], [rows.mean(axis=0), 0]])
    lower, upper = np.append(np.zeros(height), 1), np.append(np.full(height, np.inf), 1)
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("presolve", "off")
    highs.addVars(width + 1, np.full(width + 1, -np.inf), np.full(width + 1, np.inf))
    highs.changeColCost(width, -1)
    cells = np.arange(table.size, dtype=np.int32)
    starts, columns = cells[:: width + 1].copy(), cells % (width + 1)
    highs.addRows(height + 1, lower, upper, table.size, starts, columns, table.ravel())
    highs.run()
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    solution = highs.getSolution()
    return rows @ solution.col_value[:-1], np.array(solution.row_dual[:-1])
