"""Natural extension, coherence and vertices, beside cddlib's and PPL's exact arithmetic.

Both sides start from plain Python numbers, and building the model is timed too.
"""

from fractions import Fraction

import numpy as np

import belief
import credal
from tests.benchmarks.harness import Row, Side
from tests.benchmarks.inputs import dense_weights


def random_rules(size, count):
    """Integer gambles with prices in thousandths that one distribution meets, and a last gamble."""
    rng = np.random.default_rng(0)
    weights = rng.integers(1, 1001, size)
    *gambles, query = rng.integers(-20, 21, (count + 1, size)).tolist()
    prices = 1000 * (gambles @ weights) // weights.sum() - rng.integers(100, 1001, count)
    return [(g, Fraction(p, 1000)) for g, p in zip(gambles, prices.tolist(), strict=True)], query


def indicators(size):
    return np.arange(1 << size)[:, None] >> np.arange(size) & 1


def event_rules(size, values):
    return list(zip(indicators(size).tolist(), values, strict=True))[1:-1]


def our_set(size, rules):
    return credal.CredalSet(range(size), [credal.expectation(g, lower=p) for g, p in rules])


def cdd_minima(size, rules, gambles):
    import cdd.gmp

    signs = np.eye(size, size + 1, 1, dtype=int).tolist()
    rows = [[-1] + [1] * size, *signs, *([-price, *gamble] for gamble, price in rules)]
    matrix = cdd.gmp.matrix_from_array(rows, lin_set={0}, rep_type=cdd.RepType.INEQUALITY)
    matrix.obj_type = cdd.LPObjType.MIN
    for gamble in gambles:
        matrix.obj_func = [0, *gamble]
        program = cdd.gmp.linprog_from_matrix(matrix)
        cdd.gmp.linprog_solve(program)
        yield program.obj_value


def ppl_vertices(size, rules):
    import ppl

    system = ppl.Constraint_System(ppl.Linear_Expression([1] * size, -1) == 0)
    for gamble, price in [
        *((unit, Fraction(0)) for unit in np.eye(size, dtype=int).tolist()),
        *rules,
    ]:
        scaled = [value * price.denominator for value in gamble]
        system.insert(ppl.Linear_Expression(scaled, -price.numerator) >= 0)
    return [
        tuple(Fraction(int(top), int(point.divisor())) for top in point.coefficients())
        for point in ppl.C_Polyhedron(system).minimized_generators()
    ]


def natural_extension(size, count):
    rules, query = random_rules(size, count)
    return (
        Side(lambda _: our_set(size, rules).lower_expectation(query)),
        Side(lambda _: next(cdd_minima(size, rules, [query]))),
    )


def coherence(size=8):
    """The lower envelope of 2K distributions in thousandths."""
    rng = np.random.default_rng(0)
    cuts = np.sort([rng.choice(999, size - 1, replace=False) + 1 for _ in range(2 * size)])
    table = (indicators(size) @ np.diff(cuts, prepend=0, append=1000).T).min(axis=1)
    values = [Fraction(value, 1000) for value in table.tolist()]
    rules = event_rules(size, values)
    gambles, prices = zip(*rules, strict=True)

    def ours(_):
        lower = belief.SetFunction.from_array(range(size), values, order="binary")
        return credal.check_coherent(lower).holds

    return Side(ours), Side(lambda _: tuple(cdd_minima(size, rules, gambles)) == prices)


def vertices(build, size, rules):
    return Side(lambda _: list(build().vertices())), Side(lambda _: ppl_vertices(size, rules))


def core_vertices(size=7):
    weights, masks = dense_weights(size), np.arange(1 << size)
    values = [Fraction(int(weights[masks & a == masks].sum()), int(weights.sum())) for a in masks]

    def build():
        mass = belief.MassFunction.from_array(range(size), weights, order="binary", normalize=True)
        return credal.core(mass)

    return vertices(build, size, event_rules(size, values))


def interval_vertices(size=12):
    spreads = np.random.default_rng(0).integers(300, 601, (2, size)) * [[-1], [1]]
    lower, upper = ([Fraction(1000 + s, 1000 * size) for s in row] for row in spreads.tolist())
    units = np.eye(size, dtype=int)
    rules = list(
        zip([*units.tolist(), *(-units).tolist()], [*lower, *(-u for u in upper)], strict=True)
    )
    return vertices(lambda: credal.CredalSet.from_intervals(range(size), lower, upper), size, rules)


def general_vertices(size=8, count=30):
    rules = random_rules(size, count)[0]
    return vertices(lambda: our_set(size, rules), size, rules)


def equal(ours, theirs):
    return ours == theirs


def same_points(ours, theirs):
    return sorted(tuple(Fraction(x.p, x.q) for x in point) for point in ours) == sorted(theirs)


ROWS = [
    Row("natural extension, 20 × 100", lambda: natural_extension(20, 100), "cdd.gmp", 2, equal),
    Row("natural extension, 50 × 500", lambda: natural_extension(50, 500), "cdd.gmp", 8, equal),
    Row("coherence of a lower probability, K = 8", coherence, "cdd.gmp", 5, equal),
    Row("vertices of a belief function's core, K = 7", core_vertices, "pplpy", 100, same_points),
    Row("vertices of probability intervals, K = 12", interval_vertices, "pplpy", 10, same_points),
    Row("vertices from general constraints, 8 × 30", general_vertices, "pplpy", 2, same_points),
]
