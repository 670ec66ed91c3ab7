"""Run as a program: makes each oversized call under a cap on memory, and prints how it ended."""

import functools
import itertools
import json
import resource
import signal
from decimal import Decimal

import numpy as np
import sympy

import belief
import credal
import predictive

ADDRESS_SPACE = 4 << 30
CPU_SECONDS = 10  # only so that a call that hangs is named; a refusal takes far less
MANY = 10**12
LONG = 10**5000 + 7
SIXTY = belief.Frame(range(60))
UNIFORM = ["1/60"] * 60
x = sympy.Symbol("x", positive=True)


def box():
    return credal.CredalSet.from_intervals(SIXTY, upper=["1/30"] * 60)


def rules():
    gambles = np.random.default_rng(0).integers(-9, 10, (100, 20))
    stated = [credal.expectation(g, lower=sympy.Rational(g.sum() - 10, 20)) for g in gambles]
    return credal.CredalSet(range(20), stated)


def sparse_mass():
    return belief.random_mass(SIXTY, 41, rng=0)


def cause_and_effects():
    effects = [belief.random_mass(range(5000), 3, rng=seed) for seed in range(14)]
    return belief.random_mass(range(14), 16000, rng=0), effects


def cloud():
    counts = np.random.default_rng(0).multinomial(1000, [0.1] * 10, 1000)
    return credal.CredalSet.from_vertices(range(10), counts / 1000)


def wide():
    return credal.CredalSet.from_intervals(range(30_000))


def coins(count):
    return dict.fromkeys(range(count), credal.CredalSet.from_intervals(["h", "t"], [0.3, 0.3]))


def nested(depth):
    return functools.reduce(lambda inner, _: sympy.exp(inner, evaluate=False), range(depth), x)


def long_shares():
    shares = [sympy.Rational(LONG // 21 + place, LONG) for place in range(19)]
    return [*shares, 1 - sum(shares)]


def posterior():
    return predictive.ImpreciseDirichlet([MANY, MANY])


CALLS = {  # each with the size that its refusal must give, where that is plain from the call
    "a table on 60 labels": ("60 labels", lambda: belief.SetFunction(SIXTY, {}, default=0)),
    "a callable capacity": ("40 labels", lambda: belief.Capacity(range(40), len)),
    "unordered Denoeux": ("40 labels", lambda: predictive.denoeux(range(1, 41))),
    "a long exponent": ("999,999,999", lambda: belief.number("1e999999999")),
    "a long Decimal": ("999,999,999", lambda: belief.number(Decimal("1e999999999"))),
    "a tower of powers": ("", lambda: belief.parse_expression("9**9**9**9")),
    "nested brackets": ("", lambda: belief.parse_expression("(" * 999 + "1" + ")" * 999)),
    "close roots": ("", lambda: belief.parse_expression("CRootOf(x^200 - 200*x^2 + 40*x - 2, 0)")),
    "nested JSON": ("100,000 levels", lambda: belief.loads("[" * 10**5 + "]" * 10**5)),
    "an endless frame": ("", lambda: belief.Frame(itertools.count())),
    "a range of values": ("1,000,000,000,000", lambda: belief.precise(range(MANY))),
    "endless values": ("", lambda: belief.precise(itertools.repeat(1))),
    "a power by subs": ("", lambda: belief.precise([2**-x, 1 - 2**-x]).subs(x, MANY)),
    "a factorial by subs": ("", lambda: belief.SetFunction([1], {1: sympy.gamma(x)}).subs(x, MANY)),
    "a root by subs": ("", lambda: belief.SetFunction([1], {1: x**0.5}).subs(x, 10**5000 + 7)),
    "a tower by subs": ("", lambda: belief.SetFunction([1], {1: nested(5)}).subs(x, 9)),
    "a deep expression": ("400 levels", lambda: belief.number(nested(400))),
    "endless conditions": ("", lambda: belief.precise([1], assume=itertools.repeat(x < 1))),
    "a table of long sums": ("bits", lambda: belief.precise(long_shares()).to_capacity()),
    "a long distribution": ("bits", lambda: belief.distortion(long_shares(), abs)),
    "a long formula": ("bits", lambda: belief.SetFunction(range(20), lambda a: LONG + hash(a))),
    "a long λ": ("bits", lambda: belief.sugeno_lambda(long_shares(), 1)),
    "random terms": ("", lambda: belief.random_2_monotone(range(3), terms=MANY)),
    "endless categories": ("", lambda: predictive.Counts.from_observations(range(MANY))),
    "a product frame": ("", lambda: belief.Frame.product(dict.fromkeys(range(30), range(10)))),
    "the table of a mass": ("60 labels", lambda: belief.vacuous(SIXTY).to_capacity()),
    "a family held as a table": ("60 labels", lambda: belief.pari_mutuel(UNIFORM, 0.1)),
    "a random capacity": ("60 labels", lambda: belief.random_capacity(SIXTY)),
    "a random mass": ("", lambda: belief.random_mass(SIXTY, MANY)),
    "endless sources": ("", lambda: belief.dempster(itertools.repeat(belief.vacuous(SIXTY)))),
    "a λ-measure": ("", lambda: belief.sugeno_lambda([n / 500 for n in range(1, 25)])),
    "a wide contamination": ("", lambda: belief.linear_vacuous([5e-6] * 200_000, 0.1)),
    "generalised Bayes": ("", lambda: belief.generalized_bayes([0.5] * 60)),
    "a transition": ("by an estimate", lambda: belief.transition(*cause_and_effects())),
    "printed digits": ("", lambda: belief.table(belief.vacuous(SIXTY), digits=MANY)),
    "a lower envelope": ("60 labels", lambda: credal.lower_envelope(box())),
    "vertices": ("", lambda: box().vertices()),
    "vertices of rules": ("by an estimate", lambda: rules().vertices()),
    "vertices of a core": ("by an estimate", lambda: credal.core(sparse_mass()).vertices()),
    "facets of points": ("by an estimate", lambda: cloud().facets()),
    "the least entropy": ("", lambda: credal.lower_entropy(box())),
    "an outer approximation": ("60 labels", lambda: credal.outer_belief(box())),
    "a strong product": ("", lambda: credal.strong_product(coins(40))),
    "an independent product": ("", lambda: credal.independent_natural_extension(coins(15))),
    "a marginal extension": ("", lambda: credal.marginal_extension(wide(), [wide()] * 30_000)),
    "pairs of acts": ("90,000,000,000", lambda: credal.maximal(box(), [UNIFORM] * 300_000)),
    "extreme capacities": ("", lambda: credal.extreme_capacities(12)),
    "the arity of a conjecture": ("", lambda: credal.find_counterexample(bool, arity=MANY)),
    "the sizes of a search": ("", lambda: credal.find_counterexample(bool, sizes=range(2, MANY))),
    "endless sizes": ("", lambda: credal.find_counterexample(bool, sizes=itertools.repeat(2))),
    "a hull of many models": ("900,000,000", lambda: credal.convex_hull([wide()] * 30_000)),
    "ordered Denoeux": ("100,000", lambda: predictive.denoeux([1] * 10**5, ordered=True)),
    "the prediction IM": ("", lambda: predictive.prediction_im([MANY, MANY, 5])),
    "the exact IM": ("", lambda: predictive.prediction_im([500, 400], exact=True)),
    "Gibbs sampling": ("", lambda: predictive.dempster_gibbs([1, 2, 3], chains=MANY)),
    "a likelihood": ("", lambda: predictive.likelihood([MANY, MANY], [0.3, 0.7])),
    "a posterior p-box": ("", lambda: posterior().cdf(0, 0.3)),
    "future draws": ("", lambda: posterior().future_probability(0, MANY, 3)),
    "an audit": ("", lambda: predictive.coverage(predictive.idm, [0.3, 0.7], 9, samples=MANY)),
    "a grid of audits": ("", lambda: predictive.worst_coverage(predictive.idm, 60, 50)),
}


def _stop(*_):
    raise TimeoutError("The call was neither done nor refused.")


def ending(call):
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        call()
    except Exception as error:
        return [kind.__name__ for kind in type(error).__mro__], str(error)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return [], "It was not refused."


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    signal.signal(signal.SIGPROF, _stop)
    print(json.dumps({name: ending(call) for name, (_, call) in CALLS.items()}))
