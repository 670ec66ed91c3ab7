"""One model of each kind. `samples/saved` holds each as version 1 of the format wrote it."""

import datetime
import io
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path

import sympy
from sympy import Rational

import belief
import credal
import predictive
from belief import Capacity, Frame, MassFunction, SetFunction
from credal import Assessments, CredalSet, expectation, probability

SAMPLES = Path(__file__).parent / "samples"
ABC = ["a", "b", "c"]
e, x = sympy.Symbol("e"), sympy.Symbol("x", positive=True)
n = sympy.Symbol("n", integer=True, nonnegative=True)
LABELS = [
    *("a", "1", 1, 2.5, False, None, (1, ("b", True)), frozenset({2, "c"}), 10**20, -3),
    *(Fraction(1, 3), Decimal("0.1"), Rational(2, 7), b"\xff", datetime.date(2024, 2, 29), x),
]


def text(content):
    return io.StringIO(content)


def written(write, model, **options):
    write(model, stream := io.StringIO(), **options)
    return stream.getvalue()


def _mass():
    return MassFunction(ABC, {"a": "1/5", ("b", "c"): "3/10", ("a", "b", "c"): "1/2"})


def _box():
    return CredalSet.from_intervals(ABC, [0.1, 0.1, 0.3], [0.9, 0.4, 0.5])


def _stated():
    rules = [probability("a", lower=0.1, upper=0.6), expectation([1, -2, "1/3"], upper=0.5)]
    return Assessments(ABC, [*rules, probability("b", lower=0.25, given=["b", "c"])])


def _odd_values():
    root = sympy.CRootOf(e**5 - e - 1, 0)
    pieces = sympy.Piecewise((x, x < 1), (sympy.log(x) + sympy.pi, True))
    values = [0, sympy.sqrt(2), root, pieces, sympy.Max(e, x), 2**x, 1 / (x - 1), sympy.exp(-e)]
    return SetFunction.from_array(ABC, values, order="binary")


def _coin(name):
    return CredalSet.from_intervals(Frame.product({name: ["h", "t"]}), [0.4, 0.3])


MAKERS = {
    "frame": lambda: Frame(LABELS),
    "product_frame": lambda: Frame.product({"rain": [True, False], "wind": ["N", "S"]}),
    "set_function": _odd_values,
    "capacity": lambda: Capacity(ABC, lambda event: [0, 0, e, 1][len(event)], assume=e <= 0.4),
    "mass": _mass,
    "symbolic_mass": lambda: MassFunction(ABC, {"a": x / (x + 2), ("a", "b"): 2 / (x + 2)}),
    "weights": lambda: belief.conjunctive_weights(_mass()),
    "sources": lambda: {"radar": _mass(), 2: MassFunction(ABC, {(): 0.5, "c": 0.5})},
    "assessments": _stated,
    "rules": lambda: credal.core(_stated()),
    "symbolic_rules": lambda: CredalSet(ABC, [probability("a", lower=x)]),
    "intervals": _box,
    "hull": lambda: CredalSet.from_vertices(ABC, [[e, 1 - e, 0], ["1/3"] * 3]),
    "core": lambda: credal.core(_mass()),
    "update": lambda: credal.condition_regular(_box(), ["a", "b"]),
    "compound": lambda: credal.convex_hull(_box(), credal.core(_mass())),
    "product": lambda: credal.strong_product(_coin("first"), _coin("second")),
    "counts": lambda: predictive.Counts.from_pairs(
        [("a", n), ("b", 2), ("c", 0), ({"a", "b"}, 1), (None, 3)]
    ),
    "dirichlet": lambda: predictive.ImpreciseDirichlet([4, 6], s=(1, 2), t=["1/3", "2/3"]),
    "prediction": lambda: predictive.idm({"I": 4, "U": 6}, s=x),
    "simplex_prediction": lambda: predictive.dempster(range(14)),
}


@cache
def specimen(name):
    return MAKERS[name]()
