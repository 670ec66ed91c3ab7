"""How much a mass function leaves open: nonspecificity, discord and the entropies."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import sympy

from belief.arithmetic.irrational import in_base, log_sum, read_base
from belief.arithmetic.reading import Number
from belief.arithmetic.scaled import ScaledArray, concatenate
from belief.arithmetic.wide import subset_totals
from belief.budget import Limit
from belief.errors import InputError, brief
from belief.evidence.probabilities import equal_shares, reciprocals
from belief.focal import FocalSets
from belief.masks import OBJECT_TABLE_LABELS
from belief.mass import MassFunction, as_mass
from belief.model import Model
from belief.progress import progress
from belief.words import word_count

ENTROPY_TERMS = Limit("entropy_terms", 300_000, "focal sets")
SET_COMPARISONS = Limit("set_comparisons", 10**10, "comparisons of words")

Terms: TypeAlias = list[tuple[ScaledArray, ScaledArray]]
"""Weights, and the arguments of the logarithms that they multiply."""


def entropy(model: Model, kind: str, *, base: Number = 2) -> sympy.Expr:
    """An entropy of a mass function: exact, and in bits unless `base` says otherwise.

    With sums over the focal sets A, and H for Shannon's entropy, `kind` is one of:

    - `"nonspecificity"` (Dubois and Prade): `Σ m(A) log |A|`
    - `"discord"` (Klir and Ramer): `-Σ m(A) log Σ m(B) |A ∩ B| / |B|`
    - `"strife"` (Klir and Parviz): `-Σ m(A) log Σ m(B) |A ∩ B| / |A|`
    - `"dissonance"` (Yager): `-Σ m(A) log pl(A)`
    - `"confusion"` (Höhle): `-Σ m(A) log bel(A)`
    - `"nguyen"`: `-Σ m(A) log m(A)`
    - `"pal"`: `-Σ m(A) log (m(A) / |A|)`
    - `"deng"`: `-Σ m(A) log (m(A) / (2^|A| - 1))`
    - `"pignistic"` (Jousselme's ambiguity): H of `pignistic`
    - `"plausibility"`: H of `plausibility_transform`
    - `"jirousek_shenoy"`: the last, plus the nonspecificity

    The empty set must have no mass. Dissonance and confusion compare all pairs of focal sets or
    use a table; the others cost one pass. Symbols are accepted, and 0 log 0 is 0.

    >>> from belief import simple_support
    >>> entropy(simple_support(["a", "b"], "a", 0.5), "deng")
    log(3)/(2*log(2)) + 1
    """
    if not (isinstance(kind, str) and kind in _KINDS):
        raise InputError(f"There is no entropy {brief(kind)}. The kinds are: {', '.join(_KINDS)}.")
    base, mass = read_base(base), _normal(model)
    if kind not in ("nonspecificity", "pignistic", "plausibility", "jirousek_shenoy"):
        remedy = "Each has its own logarithm; belief.outer_approximation merges some."
        ENTROPY_TERMS.check(len(mass), "This entropy", remedy)
    parts = [log_sum(*terms, mass.validity) for terms in _KINDS[kind](mass.focal)]
    return in_base(sympy.Add(*parts), base)


def nonspecificity(model: Model, *, base: Number = 2) -> sympy.Expr:
    """The generalised Hartley measure `Σ m(A) log |A|`, in bits by default; see `entropy`.

    >>> from belief import simple_support
    >>> nonspecificity(simple_support(["a", "b"], "a", 0.25))
    3/4
    """
    return entropy(model, "nonspecificity", base=base)


def discord(model: Model, *, base: Number = 2) -> sympy.Expr:
    """Klir and Ramer's discord, in bits by default; see `entropy`.

    >>> from belief import bayesian
    >>> discord(bayesian([0.5, 0.25, 0.25]))
    3/2
    """
    return entropy(model, "discord", base=base)


def specificity(model: Model) -> sympy.Expr:
    """Yager's `Σ m(A) / |A|`. The empty set must have no mass. It costs one pass; symbols are fine.

    >>> from belief import simple_support
    >>> specificity(simple_support(["a", "b"], "a", 0.5))
    3/4
    """
    focal = _normal(model).focal
    return focal.weights.dot(reciprocals(focal.sizes))


def _normal(model: Model) -> MassFunction:
    mass = as_mass(model)
    mass.require_normal("measure of uncertainty")
    return MassFunction.unchecked(mass.frame, mass.focal.select(mass.focal.nonempty), mass.validity)


def _shannon(distribution: ScaledArray) -> Terms:
    positive = distribution.take(distribution.nonzero())
    return [(-positive, positive)]


def _hartley(focal: FocalSets) -> Terms:
    return [(focal.weights, ScaledArray(focal.sizes))]


def _deng(focal: FocalSets) -> Terms:
    subsets = ScaledArray.over([(1 << size) - 1 for size in focal.sizes.tolist()])
    return [*_shannon(focal.weights), (focal.weights, subsets)]


def _totals(focal: FocalSets, meeting: bool) -> ScaledArray:
    """The plausibility of each focal set if `meeting`, and otherwise its belief."""
    full, count = (1 << focal.size) - 1, len(focal)
    if focal.size <= OBJECT_TABLE_LABELS.value and focal.size << focal.size < count**2:
        beliefs = subset_totals(focal.table)
        return 1 - beliefs.take(full ^ focal.masks) if meeting else beliefs.take(focal.masks)
    single = focal.sizes == 1  # its plausibility is in the contour, and its belief is its mass
    SET_COMPARISONS.check(count * int((~single).sum()) * word_count(focal.size), "This entropy")
    masks = progress(focal.masks[~single].tolist(), "focal sets")
    picks = (focal.meeting(mask) if meeting else focal.inside(mask) for mask in masks)
    sums = [focal.weights.total_numerator(pick) for pick in picks]
    ones = focal.select(single)
    own = ones.sums_by_set(focal.contour()) if meeting else ones.weights
    totals = concatenate([ScaledArray.over(sums, focal.denominator), own])
    return totals.take(np.argsort(np.argsort(single, kind="stable")))


_KINDS: dict[str, Callable[[FocalSets], Terms]] = {
    "nonspecificity": _hartley,
    "discord": lambda f: [(-f.weights, f.sums_by_set(equal_shares(f)))],
    "strife": lambda f: [(-f.weights, f.sums_by_set(f.contour())), *_hartley(f)],
    "dissonance": lambda f: [(-f.weights, _totals(f, meeting=True))],
    "confusion": lambda f: [(-f.weights, _totals(f, meeting=False))],
    "nguyen": lambda f: _shannon(f.weights),
    "pal": lambda f: _shannon(f.weights) + _hartley(f),
    "deng": _deng,
    "pignistic": lambda f: _shannon(equal_shares(f)),
    "plausibility": lambda f: _shannon(f.contour().normalized()),
    "jirousek_shenoy": lambda f: _shannon(f.contour().normalized()) + _hartley(f),
}
