"""The scripts in docs/examples, against the texts that they reproduce."""

import contextlib
import io
import math
import runpy
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import sympy
from scipy import stats

from tests.plots.drawn import tagged

DOCS = Path(__file__).parents[2] / "docs"
COUNTS = np.array([91, 49, 37, 43])
s, t, x, epsilon = sympy.symbols("s t x epsilon")


class Run:
    def __init__(self, script, folder):
        printed, path = io.StringIO(), str(DOCS / "examples" / script)
        with (
            mock.patch.object(sys, "argv", [path, str(folder)]),
            contextlib.redirect_stdout(printed),
        ):
            self.names = runpy.run_path(path, run_name="__main__")
        self.lines = dict(line.split(": ") for line in printed.getvalue().splitlines())
        self.files = {file.name for file in folder.iterdir()}

    def numbers(self, name):
        return [float(sympy.Rational(word)) for word in self.lines[name].split() if word != "±"]

    def equals(self, name, expected):
        return sympy.cancel(sympy.sympify(self.lines[name]) - expected) == 0


@pytest.fixture(scope="module")
def exercise(tmp_path_factory):
    return Run("binomial_sampling.py", tmp_path_factory.mktemp("exercise"))


@pytest.fixture(scope="module")
def slides(tmp_path_factory):
    return Run("multinomial_prediction.py", tmp_path_factory.mktemp("slides"))


def test_the_scripts_write_the_figures_of_the_manual(exercise, slides):
    assert exercise.files | slides.files == {file.name for file in (DOCS / "figures").iterdir()}


def test_exercise_section_1(exercise):
    assert exercise.lines["frequencies"] == "2/5 3/5"
    names = ["lower I", "lower U", "upper I", "upper U"]
    printed = {"1/11": ["4/11", "6/11", "5/11", "7/11"], "1/3": ["4/15", "6/15", "9/15", "11/15"]}
    lower = [(1 - epsilon) * 2 / 5, (1 - epsilon) * 3 / 5]
    printed["epsilon"] = [*lower, *(value + epsilon for value in lower)]
    for at, values in printed.items():
        for name, value in zip(names, values, strict=True):
            assert exercise.equals(f"{name} at {at}", sympy.sympify(value))


def test_exercise_formulas(exercise):
    assert exercise.equals("likelihood", x**4 * (1 - x) ** 6)
    assert exercise.equals("prior mean", t)
    assert exercise.equals("prior variance", t * (1 - t) / (s + 1))
    assert exercise.equals("posterior mean", (4 + s * t) / (10 + s))
    # Section 4's ratios of gamma functions.
    sequence = sympy.rf(4 + s * t, 1) * sympy.rf(6 + s * (1 - t), 2) / sympy.rf(10 + s, 3)
    assert exercise.equals("chance of I, U, U", sequence)
    assert exercise.equals("chance of one I in three", 3 * sequence)


@pytest.mark.parametrize(
    ("name", "strength", "lower", "upper"),
    [
        ("laplace", 12, 5 / 12, 5 / 12),
        ("haldane", 10, 2 / 5, 2 / 5),
        ("jeffreys", 11, 9 / 22, 9 / 22),
        ("imprecise-1", 11, 4 / 11, 5 / 11),
        ("imprecise-5", 15, 4 / 15, 3 / 5),
    ],
)
def test_exercise_section_4(exercise, name, strength, lower, upper):
    assert exercise.numbers(f"{name} strength") == [strength]
    assert exercise.numbers(f"{name} next is I") == [lower, upper]
    assert exercise.numbers(f"{name} next is U") == pytest.approx([1 - upper, 1 - lower])


@pytest.mark.parametrize(
    ("name", "strength", "is_precise"),
    [
        ("laplace", 2, True),
        ("haldane", 1e-9, True),
        ("jeffreys", 1, True),
        ("imprecise-1", 1, False),
        ("imprecise-5", 5, False),
    ],
)
def test_exercise_figures_against_the_beta_laws(exercise, name, strength, is_precise):
    means = np.array([0.5]) if is_precise else np.linspace(1e-9, 1 - 1e-9, 401)
    panels = exercise.names["figures"][name].axes
    for ax, law in zip(panels, (stats.beta.pdf, stats.beta.cdf), strict=True):
        for side, extreme in [("upper", np.max), ("lower", np.min)][: 1 if is_precise else 2]:
            for line, (i, u) in zip(tagged(ax, side), [(0, 0), (4, 6)], strict=True):
                at, height = line.get_xydata()[9:-9:3].T
                laws = law(at[:, None], i + strength * means, u + strength * (1 - means))
                assert len(at) > 30
                assert height == pytest.approx(extreme(laws, axis=1), rel=1e-3, abs=1e-4)


def test_slides_on_the_dirichlet_models(slides):
    assert slides.numbers("maximum likelihood") == (COUNTS / 220).tolist()
    assert slides.numbers("Bayes with a uniform prior") == ((COUNTS + 1) / 224).tolist()
    assert slides.equals("IDM lower probability of {1, 2}", (91 + 49) / (s + 220))
    assert slides.equals("IDM upper probability of {1, 2}", (s + 91 + 49) / (s + 220))
    assert slides.equals("IDM mass of the frame", s / (220 + s))
    assert slides.lines["IDM is a belief function"] == "True"


def test_slides_on_denoeux(slides):
    # The help page of R's multinomCI prints Goodman's intervals for these counts.
    assert slides.lines["goodman lower ends"] == "0.3342025 0.1608587 0.1145513 0.1374690"
    assert slides.lines["goodman upper ends"] == "0.4978332 0.2998874 0.2401121 0.2702358"
    assert slides.lines["envelope is 2-monotone"] == "True"
    assert slides.lines["envelope is a belief function"] == "False"


@pytest.mark.parametrize(("intervals", "level"), [("wilson", 0.95), ("goodman", 1 - 0.05 / 4)])
def test_slides_formulas_for_denoeux(slides, intervals, level):
    from scipy.optimize import linprog

    def ends(counts):
        a = stats.chi2.ppf(level, 1)
        root = np.sqrt(a * (a + 4 * counts * (220 - counts) / 220))
        return [(a + 2 * counts + sign * root) / (2 * (220 + a)) for sign in (-1, 1)]

    lower, upper = ends(COUNTS)
    assert slides.numbers(f"{intervals} lower ends") == pytest.approx(lower, abs=1e-7)
    assert slides.numbers(f"{intervals} upper ends") == pytest.approx(upper, abs=1e-7)
    masks = np.arange(1, 16)
    members, within = masks[:, None] >> np.arange(4) & 1, masks[:, None] & masks == masks
    envelope = np.maximum(members @ lower, 1 - (1 - members) @ upper)
    best = linprog(-within.sum(axis=0), within, envelope, np.ones((1, 15)), [1])
    assert slides.numbers(f"{intervals} total belief") == pytest.approx([-best.fun], abs=1e-6)
    assert (slides.numbers(f"{intervals} contour") >= upper - 1e-7).all()
    lower, upper = ends(np.random.default_rng(1).multinomial(220, COUNTS / 220, 20_000))
    covered = ((lower <= COUNTS / 220) & (upper >= COUNTS / 220)).all(axis=1).mean()
    value, error = slides.numbers(f"{intervals} coverage")
    assert abs(value - covered) < 3 * error < 0.08


def test_slides_on_the_prediction_im(slides):
    def best_likelihood(label):
        counts = COUNTS + np.eye(4)[label]
        return math.prod((counts / 221) ** counts)

    best = np.array([best_likelihood(label) for label in range(4)])
    assert slides.numbers("relative likelihood") == pytest.approx(best / best.max(), abs=1e-7)
    # The slides only plot the contour. These values come from a separate program.
    assert slides.lines["IM contour"] == "1.0000000 0.5200856 0.4512932 0.4879914"
    # With a fair coin, the IM rejects every count below 5, and the IDM 5 too.
    below = [stats.binom.cdf(k, 10, 0.5) for k in (4, 5)]
    rates = [slides.numbers(f"error rate at 6/11 of {m}") for m in ("Prediction IM", "IDM (s = 1)")]
    assert np.ravel(rates) == pytest.approx(below)
