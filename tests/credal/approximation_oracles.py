"""The programs of the approximations, written out in full. Tables are lists in binary order."""

from fractions import Fraction

import numpy as np
import pytest

from tests.belief.capacity_oracles import zeta
from tests.belief.evidence_oracles import fraction


def table_of(model):
    function = model if hasattr(model, "to_array") else model.to_capacity()
    return [fraction(value) for value in function.to_array(order="binary")]


def masses_of(mass):
    """The table of masses, which must be non-negative, 0 on the empty set, and total 1."""
    table = [Fraction(0)] * (1 << len(mass.frame))
    for event, value in mass.items():
        table[mass.frame.mask(set(event))] = fraction(value)
    assert min(table) == table[0] == 0 and sum(table) == 1
    return table


def least_in_floats(cost, rows, bounds):
    """The minimum of `cost @ x` with `rows @ x >= bounds`."""
    from scipy.optimize import linprog

    cost, rows, bounds = (np.array(part, dtype=float) for part in (cost, rows, bounds))
    return pytest.approx(linprog(cost, -rows, -bounds, bounds=(None, None)).fun, abs=1e-7)


def least_exactly(cost, rows, bounds):
    gmp = pytest.importorskip("cdd.gmp")
    import cdd

    array = [[-bound, *row] for row, bound in zip(rows, bounds, strict=True)]
    program = gmp.linprog_from_array([*array, [0, *cost]], cdd.LPObjType.MIN)
    gmp.linprog_solve(program)
    assert program.status == cdd.LPStatusType.OPTIMAL
    return program.obj_value


either_solver = pytest.mark.parametrize("least", [least_in_floats, least_exactly])


def assert_nearest(point, lower, values, rows, side, least):
    """`values @ point` is nearest to `lower` on one `side` (-1 is below), with `rows @ point >= 0`.

    The least sum of squares is where no other optimal point lies downhill, since it is convex.
    """
    point, lower, values, rows = (np.array(x, dtype=object) for x in (point, lower, values, rows))
    rows = np.vstack([rows, side * values, -side * values[[0, -1]]])
    bounds = [*[0] * (len(rows) - len(lower) - 2), *(side * lower), 0, -side]
    assert (rows @ point >= bounds).all()
    cost = side * values.sum(axis=0)
    assert cost @ point == least(cost, rows, bounds)
    slope = (values @ point - lower) @ values
    assert slope @ point == least(slope, [*rows, -cost], [*bounds, -cost @ point])


def assert_nearest_belief(mass, lower, least, side=-1):
    events = range(len(lower))
    inclusion = [[int(a & b == b) for b in events] for a in events]
    identity = np.eye(len(lower), dtype=int).tolist()
    assert_nearest(masses_of(mass), lower, inclusion, identity, side, least)


def assert_below(mass, lower):
    assert all(bel <= bound for bel, bound in zip(zeta(masses_of(mass)), lower, strict=True))
