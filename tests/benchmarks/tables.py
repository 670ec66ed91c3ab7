"""Tables of all events: transforms and checks, beside their peers and at scale.

A table takes 8 bytes an event: 128 MiB at K = 24 and 512 MiB at K = 26.
"""

from fractions import Fraction
from functools import partial

import numpy as np
import sympy

import belief
from tests.benchmarks.harness import Row, Side
from tests.benchmarks.inputs import dense_weights, event, float_masses, names, our_mass


def fresh_capacity(size):
    """A maker of new capacities with one dense belief function's values, and those as floats."""
    table = our_mass(size, dense_weights(size)).to_capacity().table

    def fresh():
        return belief.Capacity.from_array(
            names(size), table.numerators, denominator=table.denominator, order="binary"
        )

    def uncached():
        made = fresh()
        vars(made.table).pop("bound", None)  # validation has found it, but a check may not use that
        return made

    return uncached, table.numerators / table.denominator


def belief_table(size, peer=True):
    weights, mask = dense_weights(size), (1 << size) // 3
    ours = Side(lambda m: m.to_capacity()[event(mask, size)], lambda: our_mass(size, weights))
    if not peer:
        return ours, None
    from evtools.conversions import mtobel

    return ours, Side(lambda m: mtobel(m)[mask], lambda: float_masses(weights))


def belief_check(size, peer=True):
    fresh, floats = fresh_capacity(size)
    ours = Side(lambda capacity: belief.check_belief_function(capacity).holds, fresh)
    if not peer:
        return ours, None
    from evtools.conversions import beltom

    return ours, Side(lambda values: beltom(values).min() >= -1e-12, floats.copy)


def two_monotone_check(size, peer=True):
    fresh, floats = fresh_capacity(size)
    ours = Side(lambda capacity: belief.check_2_monotone(capacity).holds, fresh)
    if not peer:
        return ours, None
    import pyfmtools

    setting = pyfmtools.fm_init(size)
    return ours, Side(lambda values: pyfmtools.IsMeasureSupermodular(values, setting), floats.copy)


def moebius_table(size):
    fresh, _ = fresh_capacity(size)
    return Side(lambda capacity: belief.moebius(capacity)["s0"], fresh), None


def softmax_masses(size):
    scores = np.exp(2 * np.random.default_rng(0).normal(size=1 << size))
    scores[0] = 0
    return scores / scores.sum()


def from_floats(size, reading):
    """Masses of 17 digits each, whose numerators pass 64 bits. `reading` times that step too."""
    from evtools.conversions import mtobel

    masses, mask = softmax_masses(size), (1 << size) // 3

    def read():
        return belief.MassFunction.from_array(names(size), masses, order="binary")

    def run(given):
        return (read() if reading else given).to_capacity()[event(mask, size)]

    return Side(run, masses.copy if reading else read), Side(lambda m: mtobel(m)[mask], masses.copy)


def check_from_floats(size):
    from evtools.conversions import beltom, mtobel

    masses = softmax_masses(size)

    def fresh():
        return belief.MassFunction.from_array(names(size), masses, order="binary").to_capacity()

    return (
        Side(lambda capacity: belief.check_belief_function(capacity).holds, fresh),
        Side(lambda values: beltom(values).min() >= -1e-12, partial(mtobel, masses)),
    )


def from_long_numbers(size, draw):
    from evtools.conversions import mtobel

    rng, mask = np.random.default_rng(0), (1 << size) // 3
    weights = [0, *(draw(rng) for _ in range(1, 1 << size))]
    floats = float_masses(np.array(weights, dtype=float))
    ours = Side(lambda m: m.to_capacity()[event(mask, size)], lambda: our_mass(size, weights))
    return ours, Side(lambda m: mtobel(m)[mask], floats.copy)


def hundred_digits(rng):
    return int.from_bytes(rng.bytes(42)) % 10**100


def unit_fraction(rng):
    return Fraction(1, int(rng.integers(1, 1001)))


def region(check, size):
    weights = np.random.default_rng(0).integers(1, 21, size).tolist()
    distribution = [sympy.Rational(weight, sum(weights)) for weight in weights]

    def run(delta):
        return check(belief.pari_mutuel(distribution, delta)).region

    return Side(run, partial(sympy.Dummy, "delta")), None  # a new symbol meets no cache


ROWS = [
    *(
        Row(f"{job}, K = {size}", partial(sides, size), "evtools arrays, float", 2)
        for job, sides in [
            ("masses → belief table", belief_table),
            ("belief-function check", belief_check),
        ]
        for size in (16, 20)
    ),
    *(
        Row(f"{job}, K = 16", partial(sides, 16), "evtools arrays, float")
        for job, sides in [
            ("softmax masses → belief table", partial(from_floats, reading=False)),
            ("softmax floats, read exactly → belief table", partial(from_floats, reading=True)),
            ("belief-function check, softmax masses", check_from_floats),
            ("100-digit masses → belief table", partial(from_long_numbers, draw=hundred_digits)),
            ("1000 denominators → belief table", partial(from_long_numbers, draw=unit_fraction)),
        ]
    ),
    Row("2-monotonicity check, K = 16", partial(two_monotone_check, 16), "pyfmtools, float", 1000),
    Row("masses → belief table, K = 26 (a 512 MiB table)", partial(belief_table, 26, peer=False)),
    Row("Möbius transform, K = 26 (a 512 MiB table)", partial(moebius_table, 26)),
    Row("belief-function check, K = 26 (a 512 MiB table)", partial(belief_check, 26, peer=False)),
    Row("2-monotonicity check, K = 24 (a 128 MiB table)", partial(two_monotone_check, 24, False)),
    Row("2-monotone region of pari-mutuel, K = 10", partial(region, belief.check_2_monotone, 10)),
    Row("belief region of pari-mutuel, K = 10", partial(region, belief.check_belief_function, 10)),
]
