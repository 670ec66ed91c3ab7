"""The predictors that add pseudocounts to the counts: Bayes, the IDM and the vacuous mixture."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import Number, number
from belief.arithmetic.scaled import ScaledArray
from belief.errors import InputError, NumberError, brief
from belief.focal import FOCAL_WORDS, FocalSets
from belief.frame import Frame, Gamble
from belief.masks import mask_array
from belief.mass import MassFunction
from belief.words import word_count
from predictive.counts import Counts, CountsLike, as_counts
from predictive.prediction import NO_PROMISE, Prediction

PRIORS = {"laplace": sympy.S.One, "jeffreys": sympy.S.Half, "haldane": sympy.S.Zero}


def idm(counts: CountsLike, s: Number = 2) -> Prediction:
    """Walley's imprecise Dirichlet model: `m({k}) = N_k/(n+s)` and `m(frame) = s/(n+s)`.

    It is the envelope of the Bayesian predictions of all Dirichlet priors of strength `s` ≥ 0.
    With no observations it is vacuous, and needs `s` > 0. A missing or set-valued observation
    puts its share on its set: the envelope over every way of completing the data. It has at most
    one focal set for each kind of observation. `s` and the counts may hold symbols.

    >>> from predictive import idm
    >>> prediction = idm({"I": 4, "U": 6}, s=1)
    >>> prediction.lower_probability("I"), prediction.upper_probability("I")
    (4/11, 5/11)
    """
    read, strength = as_counts(counts), number(s)
    validity = non_negative(read.validity, [strength], "s")
    validity = positive_total(validity, read.total + strength, "s = 0", "Choose s > 0.")
    return Prediction(
        mass_of_counts(read, read.values, strength, validity),
        "IDM",
        f"Coherent: the envelope over all Dirichlet priors of strength s{_completions(read)}. "
        + NO_PROMISE,
        settings={"s": strength},
    )


def vacuous_mixture(counts: CountsLike, epsilon: Number | None = None) -> Prediction:
    """The relative frequencies with weight `1 - epsilon`, and ignorance with weight `epsilon`.

    It is the IDM at `epsilon = s/(n+s)`; the default, `1/(n+1)`, is one pseudocount. With no
    observations there are no frequencies, so `epsilon` has to be 1, as the default then is.
    It has at most K + 1 focal sets. `epsilon`, from 0 to 1, and the counts may hold symbols.

    >>> from predictive import vacuous_mixture
    >>> vacuous_mixture({"I": 4, "U": 6}, epsilon="1/3").contour()
    {'I': 3/5, 'U': 11/15}
    """
    read = as_counts(counts)
    values, validity = read.complete("The vacuous mixture"), read.validity
    if epsilon is None:
        share, ignorance = 1 / (read.total + 1), sympy.S.One
    else:
        share = number(epsilon)
        problem = f"epsilon = {brief(share)} is not in [0, 1]"
        validity = signs.require(validity, [share, 1 - share], ">=", problem)
        if share != 1:
            remedy = "Leave epsilon out, which gives the vacuous prediction."
            validity = positive_total(validity, read.total, f"epsilon = {brief(share)}", remedy)
        values = tuple((1 - share) * value for value in values)
        ignorance = share if share == 1 else share * read.total
    return Prediction(
        mass_of_counts(read, values, ignorance, validity),
        "Vacuous mixture",
        "Coherent: the envelope of every contamination of the frequencies by a share epsilon. "
        + NO_PROMISE,
        settings={"epsilon": share},
    )


def bayes(counts: CountsLike, prior: Number | Gamble = "laplace") -> Prediction:
    """The precise prediction of a Dirichlet prior: `(N_k + β_k) / (n + Σβ)`.

    `prior` gives the parameters β ≥ 0: `"laplace"` (1 each), `"jeffreys"` (1/2 each), `"haldane"`
    (0 each, which needs an observation), one number for all categories, or a list or mapping with
    one for each. The parameters and the counts may hold symbols.

    >>> from predictive import bayes
    >>> bayes({"I": 4, "U": 6}, prior="jeffreys").contour()
    {'I': 9/22, 'U': 13/22}
    """
    read = as_counts(counts)
    values = read.complete("Bayes")
    setting, parameters = _read_prior(read.frame, prior)
    validity = non_negative(read.validity, parameters, "A Dirichlet parameter")
    weights = [value + added for value, added in zip(values, parameters, strict=True)]
    remedy = "Choose a proper prior, such as 'laplace'."
    validity = positive_total(validity, sympy.Add(*weights), "Haldane's prior", remedy)
    return precise_prior_prediction(read, weights, validity, {"prior": setting})


def precise_prior_prediction(
    counts: Counts, weights: Sequence[sympy.Expr], validity: sympy.Basic, settings: dict[str, Any]
) -> Prediction:
    """The prediction of one Dirichlet prior, whose parameters plus the counts are `weights`."""
    return Prediction(
        mass_of_counts(counts, weights, sympy.S.Zero, validity),
        "Bayes",
        f"Coherent: the posterior mean under one Dirichlet prior{_completions(counts)}. "
        + NO_PROMISE,
        settings=settings,
    )


def mass_of_counts(
    counts: Counts, singles: Sequence[sympy.Expr], ignorance: sympy.Expr, validity: sympy.Basic
) -> MassFunction:
    """Masses in proportion to `singles`, the incomplete counts, and `ignorance` on the frame."""
    size = len(counts.frame)
    seen = [(place, weight) for place, weight in enumerate(singles) if weight is not sympy.S.Zero]
    words = (len(seen) + len(counts.incomplete)) * word_count(size)
    FOCAL_WORDS.check(words, "This prediction", "Pool the rare categories.")
    pairs = [(1 << place, weight) for place, weight in seen]
    masks, weights = zip(*pairs, *counts.incomplete, (counts.frame.full, ignorance), strict=True)
    focal = FocalSets.merging(size, mask_array(masks, size), ScaledArray.of(weights).normalized())
    return MassFunction.unchecked(counts.frame, focal, validity)


def non_negative(validity: sympy.Basic, values: Sequence[sympy.Expr], name: str) -> sympy.Basic:
    """`validity`, and that none of the `values` of the argument called `name` is negative."""
    for value in dict.fromkeys(values):
        problem = f"{name} must be 0 or more, unlike {brief(value)}"
        validity = signs.require(validity, [value], ">=", problem)
    return validity


def positive_total(
    validity: sympy.Basic, total: sympy.Expr, setting: str, remedy: str
) -> sympy.Basic:
    """`validity`, and that there is something to divide by."""
    if signs.sign(total, validity) == 0:
        raise InputError(f"With no observations, {setting} gives 0/0. {remedy}")
    return signs.require(validity, [total], ">", f"The total {brief(total)} is never positive")


def _completions(counts: Counts) -> str:
    return ", over every completion of the data" if counts.incomplete else ""


def _read_prior(frame: Frame, prior: Any) -> tuple[Any, list[sympy.Expr]]:
    """The prior as a setting, and its parameter for each category."""
    if isinstance(prior, str) and prior.lower() in PRIORS:
        return prior.lower(), [PRIORS[prior.lower()]] * len(frame)
    if hasattr(prior, "__iter__") and not isinstance(prior, str):
        parameters = frame.gamble(prior, "The prior").values()
        return tuple(parameters), parameters
    try:
        parameter = number(prior)
    except NumberError:
        raise InputError(
            f"There is no prior {brief(prior)}. Choose one of {list(PRIORS)}, "
            "or give the Dirichlet parameters."
        ) from None
    return parameter, [parameter] * len(frame)
