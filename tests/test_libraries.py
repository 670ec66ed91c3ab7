"""Places where a library's own behaviour, or a float, could spoil an exact answer."""

import math
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import flint
import numpy as np
import pytest
import sympy
from sympy import Rational, log, sqrt

import belief
import predictive
from belief.arithmetic import signs
from belief.arithmetic.precision import working_precision
from belief.arithmetic.signs.space import _roundings
from belief.errors import InputError, NumberError

x, p = sympy.symbols("x p")
BELOW_ROOT_2 = Rational(math.isqrt(2 * 10**600), 10**300)


def value_after(expression, *values):
    return belief.SetFunction(["a"], {"a": expression}, default=0).subs(*values)["a"]


def test_threads_keep_their_own_precision():
    before, entered, done = flint.ctx.prec, threading.Event(), threading.Event()

    def other():
        with working_precision(64):
            entered.set()
            done.wait()

    with ThreadPoolExecutor(1) as pool:
        with working_precision(500):
            pool.submit(other)
            entered.wait(0.05)
            inside = flint.ctx.prec
        done.set()
    assert (inside, flint.ctx.prec) == (500, before)


def test_precision_is_set_in_one_place():
    folders = (Path(__file__).parents[1] / name for name in ("belief", "credal", "predictive"))
    paths = (path for folder in folders for path in folder.rglob("*.py"))
    assert [path.name for path in paths if b"workprec" in path.read_bytes()] == ["precision.py"]


def test_z3_lets_an_interrupt_through(monkeypatch):
    z3 = pytest.importorskip("z3")
    check = z3.Solver.check

    def interrupted(solver):
        timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
        timer.start()
        try:
            return check(solver)
        finally:
            timer.cancel()
            timer.join()

    monkeypatch.setattr(z3.Solver, "check", interrupted)
    a, b, c = sympy.symbols("a b c", integer=True)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with belief.limits(sign_steps=1, smt_steps=10**9, smt_seconds=0.5):  # noqa: SIM117
            with pytest.raises(KeyboardInterrupt):
                signs.decide(sympy.Ne(a**3 + b**3 + c**3, 33))
    finally:
        signal.signal(signal.SIGINT, before)


def test_logarithms_of_long_numbers_are_compared_without_factoring():
    first, second = map(sympy.nextprime, (10**50, 3 * 10**50))
    tiny = Rational(1, first * second)
    assert signs.sign(log(1 + tiny) - tiny) == -1
    assert signs.sign(log(first**2 * second) - log(first * second) - log(first)) == 0
    assert signs.sign((log(12 * first * second) - log(3 * first) - log(second)) / log(2) - 2) == 0


def test_the_variable_of_a_root_is_no_parameter():
    root = sympy.CRootOf(x**3 - x - 1, 0)
    assert value_after(x * root, x, 2) == 2 * root
    contour = predictive.prediction_im([7, 0, 0], exact=True).contour()[1]
    assert value_after(p * contour, p, 1) == contour
    assert predictive.idm([1, 2], s=x * root).subs(x, 2).settings["s"] == 2 * root


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (sympy.Piecewise((1, x < sqrt(2)), (0, True)), 1),
        (sympy.floor(x - sqrt(2)), -1),
        (sympy.sign(x - sqrt(2)), -1),
        (sympy.Max(x, sqrt(2)), sqrt(2)),
    ],
)
def test_subs_settles_cases_exactly(expression, expected):
    assert value_after(expression, x, BELOW_ROOT_2) == expected


def test_a_long_counterexample_can_be_rounded():
    point = {x: Rational(1, 10**5000)}
    assert list(_roundings(point)) == [{x: 0}, point]


def test_a_distortion_refuses_rounded_floats():
    chances = ["1/7", "2/7", "1/11", "37/77"]
    with pytest.raises(NumberError, match="is rounded"):  # it would not be 2-monotone
        belief.distortion(chances, lambda p: math.sqrt(p) ** 2)
    assert belief.distortion(chances, float)[[0, 2]] == Rational(18, 77)
    chosen = belief.distortion(["1/2", "1/2"], lambda p: belief.number(math.sqrt(p)))
    assert chosen[[0]] == Rational("0.7071067811865476")


@pytest.mark.parametrize(
    "chances",
    [[0.5, "0.4999999"], [0.0, "1/2", "0.4999999"], [0.5, Rational(1, 2) + Rational(1, 10**30)]],
)
def test_a_short_float_does_not_excuse_a_wrong_exact_total(chances):
    with pytest.raises(InputError, match="not 1"):
        belief.precise(chances)


def test_long_doubles_mean_the_same_on_every_platform():
    assert belief.number(np.longdouble(0.1)) == Rational(1, 10)
    assert belief.precise(np.array([0.1, 0.2, 0.7], np.longdouble)).belief(2) == Rational(7, 10)


def test_beta_laws_keep_their_accuracy_next_to_1():
    gap = Rational(1, 10**20)
    # Under Beta(1, b), θ is at most 1 - gap with chance 1 - gap^b.
    law = predictive.ImpreciseDirichlet([0, 0], s="1001/1000", t=["1000/1001", "1/1001"])
    assert float(law.cdf(0, 1 - gap, exact=False).upper) == pytest.approx(1 - 10**-0.02)
    posterior = predictive.ImpreciseDirichlet([5, 3])
    near = posterior.density(0, 1 - gap**3, exact=False)
    assert float(near.upper * gap**-6) == pytest.approx(252)  # Beta(7, 3)
    with pytest.raises(InputError, match="cannot tell"):
        posterior.cdf(0, "1e-400", exact=False)


@pytest.mark.parametrize("kind", ["equal-tailed", "likelihood"])
def test_a_credible_interval_does_not_round_to_a_point(kind):
    law = predictive.ImpreciseDirichlet([5, 0], s="1e-4", t=["1/2", "1/2"])
    lower, upper = law.credible_interval(0, kind=kind)
    assert float(lower) < 1 == float(upper)
    lower, upper = law.credible_interval(1, kind=kind)  # its median is about 2^-20000
    assert float(lower) == 0 < float(upper)


def test_the_beta_function_of_scipy_holds_for_huge_counts():
    # Before scipy 1.17 it was out by 0.003. The true gap is that of the normal law.
    lower, upper = predictive.ImpreciseDirichlet([10**14] * 2).cdf(0, "1/2", exact=False)
    assert float(upper - lower) == pytest.approx(2 / math.sqrt(math.pi * 10**14), rel=0.01)


def test_roots_are_written_without_factoring():
    long = sympy.nextprime(10**40) * sympy.nextprime(3 * 10**41)
    end = signs.decide(x**3 + long * x - long >= 0).region.inf
    assert signs.sign(end**3 + long * end - long) == 0
    assert belief.parse_expression(f"CRootOf(x**3 + {long}*x - {long}, 0)") == end


def test_a_floor_needs_no_outer_precision():
    whole = sympy.floor(10**25 * sqrt(2), evaluate=False)
    assert signs.sign(whole - math.isqrt(2 * 10**50)) == 0
