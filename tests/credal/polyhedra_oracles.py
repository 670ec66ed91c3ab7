"""Random degenerate polyhedra, and slow answers written from the definitions."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from credal.polyhedra import Infeasible, Optimal, Polyhedron

SCALES = [1, 1, 10**30, 10**300, 10**400, 2**31, 2**62, 2**63 - 1, 2**63]


def exact(values):
    return [Fraction(int(v.numerator), int(v.denominator)) for v in values]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def random_polyhedron(rng, width=4, height=7, bounded=False, hard=False):
    """Small entries, with most rows through one point: ties, repeats and zero rows abound."""
    n = rng.randint(1, width)
    centre = [Fraction(rng.choice([0, 0, 1, 2]), rng.choice([1, 3])) for _ in range(n)]
    rows, bounds, equal = [], [], []
    for _ in range(rng.randint(0, height)):
        if rows and rng.random() < 0.2:
            factor = rng.choice([-1, 0, 1, 2])
            row = [factor * v for v in rng.choice(rows)]
        else:
            row = [rng.randint(-2, 2) for _ in range(n)]
        equal.append(rng.random() < 0.12)
        gap = rng.choice([0] * 12 + [-1] + ([] if equal[-1] else [1, 1, 2, Fraction(1, 2)] * 3))
        if hard and rng.random() < 0.3:
            gap += Fraction(rng.choice([-1, 1, 1]), 10**30)
        rows.append(row)
        bounds.append(dot(row, centre) - gap)
    if bounded:
        rows.append([-1] * n)
        bounds.append(-sum(centre) - rng.randint(0, 2))
        equal.append(rng.random() < 0.4)
    if hard:
        for i, row in enumerate(rows):
            scale = rng.choice(SCALES)
            rows[i] = [v * scale + (rng.random() < 0.1) for v in row]
            bounds[i] *= scale
        unit = Fraction(rng.choice(SCALES), rng.choice(SCALES))
        bounds = [b * unit for b in bounds]
    free = [not bounded and rng.random() < 0.3 for _ in range(n)]
    return Polyhedron(np.array(rows, dtype=object).reshape(-1, n), bounds, equal=equal, free=free)


def satisfies(polyhedron, point, homogeneous=False):
    bounds = [0 if homogeneous else b for b in exact(polyhedron.bounds)]
    slacks = [dot(row, point) - b for row, b in zip(polyhedron.rows.tolist(), bounds, strict=True)]
    return all(
        s == 0 if equal else s >= 0 for s, equal in zip(slacks, polyhedron.equal, strict=True)
    ) and all(free or x >= 0 for x, free in zip(point, polyhedron.free, strict=True))


def assert_proved(polyhedron, cost, outcome):
    """The certificate meets the inequalities that prove the outcome."""
    columns, bounds = polyhedron.rows.T.tolist(), exact(polyhedron.bounds)
    if isinstance(outcome, Optimal | Infeasible):
        y = exact(outcome.multipliers)
        assert all(equal or v >= 0 for v, equal in zip(y, polyhedron.equal, strict=True))
        target = cost if isinstance(outcome, Optimal) else [0] * len(columns)
        rest = [c - dot(y, column) for c, column in zip(target, columns, strict=True)]
        assert all(d == 0 if f else d >= 0 for d, f in zip(rest, polyhedron.free, strict=True))
    if isinstance(outcome, Infeasible):
        assert dot(y, bounds) > 0
        return
    point = exact(outcome.point)
    assert satisfies(polyhedron, point)
    if isinstance(outcome, Optimal):
        assert dot(cost, point) == dot(y, bounds) == exact([outcome.value])[0]
        reduced, scale = outcome.scaled_reduced_costs
        assert reduced.tolist() == [value * scale for value in rest]
        rows = zip(polyhedron.rows.tolist(), bounds, strict=True)
        assert outcome.tight.tolist() == [dot(row, point) == b for row, b in rows]
    else:
        assert satisfies(polyhedron, exact(outcome.ray), homogeneous=True)
        assert dot(cost, exact(outcome.ray)) < 0


def homogeneous_rows(polyhedron):
    """Rows (-b, a), with the signs of the variables after them."""
    n = len(polyhedron.free)
    pairs = zip(polyhedron.rows.tolist(), exact(polyhedron.bounds), strict=True)
    signs = [[0] + [int(i == j) for i in range(n)] for j in range(n) if not polyhedron.free[j]]
    return [[-b, *row] for row, b in pairs] + signs


def echelon(rows):
    """The non-zero rows of the reduced echelon form."""
    rows, done = [[Fraction(v) for v in row] for row in rows], []
    for j in range(len(rows[0]) if rows else 0):
        pivot = next((row for row in rows if row[j]), None)
        if pivot:
            unit = [v / pivot[j] for v in pivot]
            rows, done = (
                [[v - row[j] * u for v, u in zip(row, unit, strict=True)] for row in part]
                for part in (rows, done)
            )
            done.append(unit)
    return done


def brute_vertices(polyhedron):
    """The feasible points that some n constraints determine."""
    n, found = len(polyhedron.free), set()
    for chosen in combinations(homogeneous_rows(polyhedron), n):
        solved = echelon([[*row[1:], -row[0]] for row in chosen])
        if len(solved) == n and solved[-1][n - 1]:
            found.add(tuple(row[n] for row in solved))
    return {point for point in found if satisfies(polyhedron, point)}


def cdd_matrix(polyhedron):
    import cdd.gmp

    rows = [*homogeneous_rows(polyhedron), [1] + [0] * len(polyhedron.free)]
    equal = set(polyhedron.equal.nonzero()[0].tolist())
    return cdd.gmp.matrix_from_array(rows, lin_set=equal, rep_type=cdd.RepType.INEQUALITY)
