"""Every kind of model on three labels, built from every kind of number.

To put a new model under the contract, add a line to `MODELS`.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import sympy
from sympy import Rational

import belief
import credal
import predictive
from belief import Capacity, Frame, MassFunction
from credal import CredalSet, expectation, probability
from tests.conftest import LONG

x = sympy.Symbol("x", positive=True)
EDGE = 2**63 - 1
TINY = Rational(1, 10**30)


@dataclass(frozen=True)
class Inputs:
    """A distribution, a rate below 1/2 and a gamble, on the labels `names`, listed in `order`."""

    chances: tuple
    rate: object
    values: tuple
    assume: object = None
    names: tuple = ("a", "b", "c")
    order: tuple = (0, 1, 2)
    spare: int = 0
    """How many more labels, all with the value 0, come after the first."""

    def by_label(self, values):
        first, *rest = ((self.names[i], values[i]) for i in self.order)
        return dict([first, *((f"spare {n}", 0) for n in range(self.spare)), *rest])

    def event(self, *places):
        return frozenset(self.names[i] for i in places)

    @property
    def frame(self):
        return list(self.by_label(self.names))

    @property
    def p(self):
        return self.by_label(self.chances)

    @property
    def e(self):
        return belief.number(self.rate)

    @property
    def gamble(self):
        return self.by_label(self.values)


def _over(denominator, first, second):
    return tuple(Rational(n, denominator) for n in (first, second, denominator - first - second))


def _long(digits):
    big = 10**digits + 1
    return Inputs(_over(big, big // 7, big // 3), Rational(big // 5, big + 2), (big, 1 - big, 1))


SMALL = Inputs(_over(10, 2, 3), Rational(1, 4), (3, -1, 2))
_A, _B = Rational(10**9, 2**32 - 5), Rational(10**18, 2**61 - 1)
_SCORES = np.exp([0.3, -1.1, 0.9])
RATIONAL = {
    "small": SMALL,
    "zeros and ties": Inputs(_over(2, 1, 0), 0, (1, 1, 0)),
    "int64 edge": Inputs(_over(EDGE, 2**62, 2**61), Rational(2**61, EDGE), (EDGE, -EDGE - 1, 1)),
    "int64 products": Inputs(_over(2**31, 2**30 - 1, 2**29), Rational(1, 7), (2**33, -(2**33), 1)),
    "beyond floats": _long(330),
    "unrelated denominators": Inputs(
        (_A, _B, 1 - _A - _B), Rational(1000, 7919), ("1/3", "-2/1000003", "5/104729")
    ),
    "classifier floats": Inputs(
        tuple(_SCORES / _SCORES.sum()), 0.1234567890123456, (0.1, -2.5, 1e-9)
    ),
    "tiny gaps": Inputs(_over(3 * 10**30, 10**30 + 1, 10**30 - 1), TINY, (1 + TINY, 1, 1 - TINY)),
}
NUMBERS = RATIONAL | {
    "radical": replace(SMALL, rate=sympy.sqrt(2) / 5),
    "symbol": replace(SMALL, rate=x, assume=x < Rational(1, 2)),
    "thousands of digits": _long(4400),
}


def relabelled(inputs):
    """The same numbers under labels that look like positions and events, in another order."""
    return replace(inputs, names=(2, (1, 3), 0), order=(2, 0, 1))


def _exact(i):
    """The distribution as it is read, for floats need not total exactly 1."""
    return belief.precise(i.p).contour()


def _sparse(i):
    masses = {i.event(0): i.e / 2, i.event(1, 2): i.e / 2, i.event(0, 1): 1 - i.e}
    return MassFunction(i.frame, masses, assume=i.assume)


def _dense(i):
    masses = {i.event(0, 1, 2): i.e / 2}
    for label in i.names:
        chance = _exact(i)[label]
        masses[frozenset([label])] = chance * (1 - i.e)
        masses[frozenset(i.names) - {label}] = chance * i.e / 2
    return MassFunction(i.frame, masses, assume=i.assume)


def _capacity(i):
    p = _exact(i)

    def value(event):
        return max(0, 2 * sum(p[label] for label in event) - 1) * i.e + (1 - i.e) * sum(
            p[label] for label in event
        )

    return Capacity(i.frame, value, assume=i.assume)


def _sugeno(i):
    """The last density is the one that makes λ = 1, so that no root is needed."""
    densities = [i.e / 2, "1/4", 2 / (Rational(5, 4) * (1 + i.e / 2)) - 1]
    return belief.sugeno_lambda(i.by_label(densities), 1, assume=i.assume)


def _intervals(i):
    p = _exact(i)
    lower, upper = ({k: v * (1 - i.e) + more for k, v in p.items()} for more in (0, i.e / 2))
    return CredalSet.from_intervals(i.frame, lower, upper, assume=i.assume)


def _rules(i):
    p = _exact(i)
    mean = sum(p[label] * belief.number(value) for label, value in i.gamble.items())
    first = probability(i.event(0), lower=p[i.names[0]] * (1 - i.e))
    return CredalSet(i.frame, [first, expectation(i.gamble, upper=mean + i.e)], assume=i.assume)


def _hull(i):
    points = [i.p, i.by_label([i.e, 1 - i.e, 0]), i.by_label([0, i.e / 2, 1 - i.e / 2])]
    return CredalSet.from_vertices(i.frame, points, assume=i.assume)


def _not_2_monotone(i):
    def value(event):
        return [0, i.e / 2, i.e * 3 / 4, 1][len(event)]

    return credal.core(Capacity(i.frame, value, assume=i.assume))


def _joint(combine):
    """A model of two coins, seen through their number of heads."""

    def make(i):
        first = CredalSet.from_intervals(
            Frame.product({"u": [0, 1]}), [i.e, i.e / 2], assume=i.assume
        )
        second = CredalSet.from_intervals(Frame.product({"v": [0, 1]}), i.chances[:2])
        return credal.image(combine(first, second), lambda pair: i.names[sum(pair)], i.frame)

    return make


def _family(make):
    return lambda i: make(i.p, i.rate, assume=i.assume)


def _predictor(predict, setting=None, counts=(4, 1, 2), **options):
    def make(i):
        return predict(i.by_label(counts), **({setting: i.rate} if setting else {}), **options)

    return make


MODELS = {
    "sparse mass": _sparse,
    "dense mass": _dense,
    "capacity": _capacity,
    "precise": lambda i: belief.precise(i.p),
    "simple support": lambda i: belief.simple_support(
        i.frame, i.event(0, 2), i.rate, assume=i.assume
    ),
    "linear-vacuous": _family(belief.linear_vacuous),
    "pari-mutuel": _family(belief.pari_mutuel),
    "total variation": _family(belief.total_variation),
    "constant odds ratio": _family(belief.constant_odds_ratio),
    "distortion": lambda i: belief.distortion(
        i.p, lambda t: i.e * t**2 + (1 - i.e) * t, assume=i.assume
    ),
    "Sugeno": _sugeno,
    "possibility": lambda i: belief.possibility(i.by_label([i.e, 1, "1/3"]), assume=i.assume),
    "p-box": lambda i: belief.p_box(
        i.names, [i.e / 2, "1/3", 1], [i.e, "3/4", 1], assume=i.assume
    ).reorder(i.frame),
    "mixed capacities": lambda i: belief.mixture([_capacity(i), _sparse(i)], ["1/3", "2/3"]),
    "rules": _rules,
    "conditional rules": lambda i: CredalSet(
        i.frame,
        [
            probability(i.event(0), lower=i.chances[0], given=i.event(0, 1)),
            probability(i.event(2), upper=1 - i.e),
        ],
        assume=i.assume,
    ),
    "intervals": _intervals,
    "hull": _hull,
    "core of a mass": lambda i: credal.core(_dense(i)),
    "core of a capacity": lambda i: credal.core(_capacity(i)),
    "core of any capacity": _not_2_monotone,
    "natural conditional": lambda i: credal.condition_natural(_sparse(i), i.event(0, 2)),
    "regular conditional": lambda i: credal.condition_regular(_hull(i), i.event(1, 2)),
    "update": lambda i: credal.update_regular(_intervals(i), i.by_label(["1/2", "1/7", 1])),
    "mixed sets": lambda i: credal.mixture([_intervals(i), _hull(i)], ["1/3", "2/3"]),
    "convex hull": lambda i: credal.convex_hull(_intervals(i), _sparse(i)),
    "intersection": lambda i: credal.intersection(_intervals(i), _rules(i)),
    "strong product": _joint(credal.strong_product),
    "independent product": _joint(credal.independent_natural_extension),
    "IDM": lambda i: predictive.idm(i.by_label([4, 1, 2]), s=1 + i.e),
    "Bayes": lambda i: predictive.bayes(i.by_label([4, 1, 2]), i.by_label([1 + i.e, 1, 2])),
    "vacuous mixture": _predictor(predictive.vacuous_mixture, "epsilon"),
}
COUNTED = {  # these take only whole counts, and a rational level
    "NPI": _predictor(predictive.npi),
    "conformal": _predictor(predictive.conformal),
    "Dempster": _predictor(predictive.dempster),
    "confidence region": _predictor(predictive.confidence_region),
    "Denoeux": _predictor(predictive.denoeux),
    "Aregui-Denoeux": _predictor(predictive.aregui_denoeux),
    "IM": _predictor(predictive.prediction_im, counts=(2, 1, 0)),
}


@cache
def build(kind, inputs):
    return (MODELS | COUNTED)[kind](inputs)


def accepts(kind, number):
    return kind != "independent product" or number not in ("radical", "symbol")


def cases(numbers, one_in=1, start=0):
    """Pairs of a kind of model and of number. The quick setting takes a diagonal of `one_in`."""
    pairs = [
        (kind, number)
        for row, kind in enumerate(MODELS)
        for column, number in enumerate(numbers)
        if (LONG or (row + column + start) % one_in == 0) and accepts(kind, number)
    ]
    return pairs + [(kind, "small") for kind in COUNTED if "small" in numbers]
