"""The text "False" is true in Python, so no switch may take it."""

import io

import pytest

import belief
import credal

M = belief.MassFunction(["a", "b"], {"a": 0.5, ("a", "b"): 0.5})


@pytest.mark.parametrize(
    "call",
    [
        lambda text: belief.MassFunction(["a", "b"], {"a": 2}, normalize=text),
        lambda text: belief.MassFunction.from_masks(["a", "b"], [1], [2], normalize=text),
        lambda text: belief.MassFunction.from_array(["a"], [0, 2], order="size", normalize=text),
        lambda text: belief.bayesian([1, 3], normalize=text),
        lambda text: belief.least_committed([1, 3], normalize=text),
        lambda text: belief.consonant([0.5, 0.2], normalize=text),
        lambda text: belief.possibility([0.5, 0.2], normalize=text),
        lambda text: belief.murphy(M, M, weights=[1, 3], normalize=text),
        lambda text: belief.condition_dempster(M, "b", normalize=text),
        lambda text: belief.generalized_bayes([0.5, 0.2], normalize=text),
        lambda text: belief.coarsen(M, {"all": ["a", "b"]}, inner=text),
        lambda text: belief.read_masses(io.StringIO("set,mass\na,2"), normalize=text),
        lambda text: credal.read_cdd(io.StringIO("begin\n1 2 integer\n1 -1\nend"), normalize=text),
    ],
)
def test_text_is_no_switch(call):
    with pytest.raises(belief.InputTypeError, match="=True or"):
        call("False")
