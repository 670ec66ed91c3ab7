"""What is too large is refused with its size, and what is only long is printed and saved."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sympy
from sympy import Rational

import belief
import credal
import predictive
from belief.budget import LIMITS

pytest.importorskip("resource")
from tests.contract.oversized import CALLS

ABC = ["a", "b", "c"]
HUGE = 10**4400
THIRD = Rational(HUGE // 3, HUGE + 1)
x = sympy.Symbol("x", positive=True)


@pytest.fixture(scope="module")
def endings():
    if sys.platform != "linux":
        pytest.skip("Only Linux enforces a cap on the address space.")
    done = subprocess.run(
        [sys.executable, "-m", "tests.contract.oversized"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves address space
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", CALLS)
def test_an_oversized_call_is_refused_with_its_size(endings, name):
    kinds, message = endings[name]
    assert {"ValueError", "CredalkitError"} <= set(kinds), message
    assert CALLS[name][0] in message and re.search(r"needs (about )?\d.* the limit is \d", message)
    assert re.search(r"limits\((\w+)=", message)[1] in LIMITS


def test_listing_facets_has_a_limit_that_can_be_raised():
    triangle = credal.CredalSet(ABC, [credal.expectation([0, 2, 3], upper=1)])
    with credal.limits(facet_steps=1), pytest.raises(belief.LimitError, match="facet_steps"):
        triangle.facets()
    assert len(triangle.facets()) == 3


def _mass():
    return belief.MassFunction(ABC, {"a": THIRD, ("a", "b"): 1 - THIRD})


LONG_RESULTS = {
    "upper probability": lambda: _mass().to_capacity().upper_probability("b"),
    "upper expectation": lambda: _mass().upper_expectation([0, 1, 2]),
    "arithmetic on a result": lambda: 1 - _mass()["a"] / 7,
    "expression": lambda: belief.precise([x * THIRD, 1 - x * THIRD]).lower_probability(0),
    "nonspecificity": lambda: belief.nonspecificity(_mass()),
    "entropy": lambda: credal.lower_entropy(belief.precise([THIRD, 1 - THIRD])).value,
    "posterior p-box": lambda: predictive.ImpreciseDirichlet([3, 1]).cdf(0, THIRD).lower,
    "density": lambda: predictive.dirichlet_density([3000, 3000], [0.37, 0.63]),
}


@pytest.mark.parametrize("name", LONG_RESULTS)
def test_a_long_result_prints_in_full(name):
    limit = sys.get_int_max_str_digits()
    result = LONG_RESULTS[name]()
    assert re.search(r"\d{4301}", repr(result)) and str(result) == f"{result}" == repr(result)
    assert sys.get_int_max_str_digits() == limit
    assert not result.is_Rational or belief.number(str(result)) == result


def test_a_region_with_long_ends():
    family = belief.Capacity(ABC, lambda event: [0, THIRD, x, 1][len(event)])
    assert belief.check_2_monotone(family).region == sympy.Interval(2 * THIRD, (1 + THIRD) / 2)


LONG_ERRORS = {
    "sure loss": lambda: credal.CredalSet.from_intervals(ABC, [THIRD, THIRD, 1 - THIRD]),
    "not monotone": lambda: belief.Capacity(ABC, lambda e: [0, THIRD, THIRD / 2, 1][len(e)]),
    "wrong total": lambda: belief.precise([THIRD, THIRD]),
    "invalid value": lambda: belief.precise([x * THIRD, 1 - x * THIRD]).subs(x, HUGE),
    "rate": lambda: belief.discount(_mass(), rate=HUGE),
    "unknown label": lambda: _mass().belief(HUGE),
    "negative count": lambda: predictive.idm([-HUGE, 1]),
}


@pytest.mark.parametrize("name", LONG_ERRORS)
def test_an_error_about_a_long_number_is_still_ours(name):
    with pytest.raises(belief.InputError) as raised:
        LONG_ERRORS[name]()
    assert str(raised.value) and repr(getattr(raised.value, "witness", None))


@pytest.mark.parametrize(
    "make", [_mass, lambda: predictive.idm([HUGE, 1], s=THIRD), lambda: credal.core(_mass())]
)
def test_long_numbers_are_saved_and_loaded(make, tmp_path):
    predictive.save(make(), tmp_path / "model.json")
    assert predictive.load(tmp_path / "model.json") == make()
