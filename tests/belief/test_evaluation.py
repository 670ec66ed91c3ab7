"""Inside `sympy.evaluate(False)` these calls would give wrong answers, so they are refused."""

import pytest
import sympy

import belief
import predictive

ROOT = sympy.sqrt(2) / 2
PAIRS = belief.Capacity(range(3), lambda event: [0, 0, ROOT, 1][len(event)])
MASS = belief.MassFunction(range(2), {0: ROOT, (0, 1): 1 - ROOT})
POSTERIOR = predictive.ImpreciseDirichlet([3, 4])


@pytest.mark.parametrize(
    ("call", "right"),
    [
        (lambda: belief.check_belief_function(PAIRS).holds, False),
        (lambda: belief.pignistic(MASS)[1], (1 - ROOT) / 2),
        (lambda: POSTERIOR.mean(0).upper, sympy.Rational(5, 9)),
    ],
)
def test_no_answer_is_given_without_evaluation(call, right):
    with pytest.raises(belief.InputError, match="evaluate"), sympy.evaluate(False):
        call()
    assert call() == right
