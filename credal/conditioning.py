"""Updating by the generalised Bayes rule, on an event or on a likelihood.

The natural and the regular rule agree when the observation has a positive lower probability. Every
result is a `CredalSet` on the model's own frame, and keeps the prior: a bound costs a few bounds of
the prior, and no vertices. Symbols are accepted in a prior given by vertices, in a 2-monotone
prior, in the unconditional bounds of rules, and in a likelihood.
"""

from __future__ import annotations

from typing import Any

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray
from belief.errors import InputError, brief
from belief.frame import Event, Gamble
from belief.masks import mask_of
from credal.credal_set import CredalSet, Subject, core
from credal.forms.conditioned import Conditioned
from credal.forms.form import Form


def condition_natural(model: Subject, event: Event) -> CredalSet:
    """The natural extension of a model given an event.

    If the event has a positive lower probability, every distribution is conditioned on it. If not,
    only conditional assessments still apply, and without any the result is vacuous on the event.
    A bound costs a few of the model's. Rules, vertices and 2-monotone models may hold symbols.

    >>> import credal
    >>> box = credal.CredalSet.from_intervals(["a", "b", "c"], lower=[0.1, 0.2, 0.3])
    >>> credal.condition_natural(box, {"a", "b"}).lower_probability("a")
    1/7
    """
    form = core(model).form
    return updated(form, form.frame.indicator(form.frame.mask(event)), False)


def condition_regular(model: Subject, event: Event) -> CredalSet:
    """The regular extension: condition every distribution that makes the event possible.

    The event needs a positive upper probability; with symbols, the result is valid where it has
    one. Cost and symbols are as for `condition_natural`.

    >>> import credal
    >>> even = credal.CredalSet(["a", "b", "c"], [credal.expectation([1, -1, 0], lower=0, upper=0)])
    >>> credal.condition_regular(even, {"a", "b"}).lower_probability("a")
    1/2
    """
    form = core(model).form
    return updated(form, form.frame.indicator(form.frame.mask(event)), True)


def update_natural(model: Subject, likelihood: Gamble) -> CredalSet:
    """`condition_natural` on an observation whose chance under each label is its `likelihood`.

    Only the ratios of the values matter, and none may be negative. If one holds symbols, the
    result is valid where it is positive.

    >>> import credal
    >>> prior = credal.CredalSet.from_intervals(["ill", "well"], lower=[0.01, 0.95])
    >>> credal.update_natural(prior, {"ill": 0.9, "well": 0.1}).upper_probability("ill")
    9/28
    """
    form = core(model).form
    return updated(form, form.frame.gamble(likelihood, "The likelihood"), False)


def update_regular(model: Subject, likelihood: Gamble) -> CredalSet:
    """`condition_regular` on an observation with a likelihood, read as in `update_natural`.

    >>> import credal
    >>> even = credal.CredalSet(["a", "b", "c"], [credal.expectation([1, -1, 0], lower=0, upper=0)])
    >>> credal.update_regular(even, [3, 1, 0]).vertices()
    [(3/4, 1/4, 0)]
    """
    form = core(model).form
    return updated(form, form.frame.gamble(likelihood, "The likelihood"), True)


def updated(prior: Form, likelihood: ScaledArray, regular: bool, assume: Any = None) -> CredalSet:
    """The update of a form, once the observation is checked to allow one."""
    validity = signs.conjoin(prior.validity, signs.read_condition(assume))
    values = likelihood.take(likelihood.nonzero()).values()
    message = f"A likelihood cannot be negative, unlike {brief(likelihood.values())}."
    validity = signs.require(validity, set(values), ">", message)
    seen = mask_of(likelihood.nonzero())
    if not seen:
        raise InputError(
            "The event is empty, or the likelihood is 0 everywhere. Allow at least one outcome."
        )
    shown = prior.frame.describe(seen)
    if not seen & prior.possible:
        raise InputError(
            f"{shown} cannot be observed: this model has already ruled out everything but "
            f"{prior.frame.describe(prior.possible)}. Update the model that it came from."
        )
    if regular:
        message = (
            f"The upper probability of {shown} is 0, so no distribution can be conditioned on it. "
            "The natural rule (condition_natural, update_natural) is defined there."
        )
        validity = signs.require(validity, [prior.upper_probability(seen)], ">", message)
    return CredalSet.unchecked(Conditioned(prior, likelihood, regular, validity))
