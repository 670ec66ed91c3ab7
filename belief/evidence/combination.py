"""The rules of combination that come from the conjunctive and disjunctive products."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy
from sympy.polys.rings import PolyElement

from belief.arithmetic import signs
from belief.arithmetic.arrays import as_distribution, read_array
from belief.arithmetic.irrational import logarithm, read_base
from belief.arithmetic.reading import Number
from belief.arithmetic.scaled import ScaledArray, value_of
from belief.errors import InputError, LimitError
from belief.evidence.normalization import TotalConflictError, normalized
from belief.evidence.products import added, intersections, power, unions
from belief.evidence.sources import Sources, read_sources, weights_in_order
from belief.focal import FocalSets
from belief.frame import Gamble
from belief.masks import mask_array
from belief.mass import MassFunction
from belief.model import Model
from belief.words import as_words

FEW_TERMS = 30  # a longer conflict is slow to compare with 1, and hard to read
TOTAL_CONFLICT = (
    "The sources are in total conflict, so Dempster's rule is undefined. Discount them "
    "(belief.discount), or use a rule that keeps the conflict, such as belief.yager."
)


def conjunctive(*sources: Sources) -> MassFunction:
    """Smets's conjunctive rule: each product of masses goes to the intersection of its sets.

    The empty set keeps the conflict. The cost is that of the focal pairs or of K 2^K operations a
    source, whichever is less. Symbols are accepted.

    >>> from belief import MassFunction
    >>> m1 = MassFunction(["a", "b"], {"a": 0.5, ("a", "b"): 0.5})
    >>> m2 = MassFunction(["a", "b"], {"b": 0.5, ("a", "b"): 0.5})
    >>> conjunctive(m1, m2)
    MassFunction(∅: 1/4, {a}: 1/4, {b}: 1/4, {a, b}: 1/4)
    """
    frame, focals, validity = read_sources(sources)
    return MassFunction.unchecked(frame, intersections(focals), validity)


def dempster(*sources: Sources) -> MassFunction:
    """Dempster's rule: `conjunctive`, then `normalize`, at the cost of the first.

    The conflict must be below 1; with symbols, this joins the result's `validity`.

    >>> from belief import bayesian
    >>> dempster(bayesian([0.6, 0.3, 0.1]), bayesian([0.2, 0.5, 0.3]))
    MassFunction({0}: 2/5, {1}: 1/2, {2}: 1/10)
    """
    frame, focals, validity = read_sources(sources)
    product = intersections(focals)
    if type(product.denominator) is PolyElement and _terms(product.numerator(0)) > FEW_TERMS:
        kept, validity = product.select(product.nonempty), _agreement(focals, validity)
        return MassFunction.unchecked(frame, kept.reweighted(kept.weights.normalized()), validity)
    return normalized(frame, product, validity, TOTAL_CONFLICT)


def disjunctive(*sources: Sources) -> MassFunction:
    """The disjunctive rule: each product of masses goes to the union of its sets.

    It suits sources of which at least one is reliable. Cost and symbols are as for `conjunctive`.

    >>> from belief import categorical
    >>> disjunctive(categorical(["a", "b", "c"], "a"), categorical(["a", "b", "c"], "b"))
    MassFunction({a, b}: 1)
    """
    frame, focals, validity = read_sources(sources)
    return MassFunction.unchecked(frame, unions(focals), validity)


def yager(*sources: Sources) -> MassFunction:
    """Yager's rule: `conjunctive` on all the sources at once, with the conflict moved to the frame.

    It is not associative. Cost and symbols are as for `conjunctive`.

    >>> from belief import bayesian
    >>> yager(bayesian({"a": 0.5, "b": 0.5}), bayesian({"a": 1, "b": 0}))
    MassFunction({a}: 1/2, {a, b}: 1/2)
    """
    frame, focals, validity = read_sources(sources)
    product = intersections(focals)
    words = np.where(product.nonempty[:, None], product.words, as_words([frame.full], len(frame)))
    focal = FocalSets.merging(len(frame), words, product.weights)
    return MassFunction.unchecked(frame, focal, validity)


def dubois_prade(*sources: Sources) -> MassFunction:
    """Each product of masses goes to the intersection of its sets or, if that is empty, the union.

    Both are taken over all the sources at once; the rule is not associative. The cost grows with
    the number of distinct pairs of an intersection and a union. Symbols are accepted.

    >>> from belief import bayesian
    >>> dubois_prade(bayesian([0.5, 0.5, 0]), bayesian([1, 0, 0]))
    MassFunction({0}: 1/2, {0, 1}: 1/2)
    """
    frame, focals, validity = read_sources(sources)
    size, full = len(frame), frame.full
    # With each set's complement in the upper half of its mask, one product tracks both results.
    doubled = []
    for focal in focals:
        masks = mask_array([m | (full ^ m) << size for m in focal.masks.tolist()], 2 * size)
        doubled.append(FocalSets.from_arrays(2 * size, masks, focal.weights))
    product = intersections(doubled)
    targets = mask_array([m & full or full ^ m >> size for m in product.masks.tolist()], size)
    focal = FocalSets.merging(size, as_words(targets, size), product.weights)
    return MassFunction.unchecked(frame, focal, validity)


def weighted_mixture(
    *sources: Sources, weights: Gamble | None = None, normalize: bool = False
) -> MassFunction:
    """The average of the sources' masses, with one of `weights` for each (by default, all equal).

    The weights total 1, or `normalize=True` divides them by their total. For a dict of sources
    they may be a dict. It costs one pass, and accepts symbols, in the weights too.

    >>> from belief import bayesian
    >>> weighted_mixture(bayesian([1, 0]), bayesian([0.5, 0.5]), weights=[0.2, 0.8])
    MassFunction({0}: 3/5, {1}: 2/5)
    """
    return _average(sources, weights, normalize)[0]


def murphy(
    *sources: Sources, weights: Gamble | None = None, normalize: bool = False
) -> MassFunction:
    """Murphy's rule: Dempster's rule on n copies of the `weighted_mixture` of the n sources.

    It is not associative. The numbers are n times as long as the average's. Symbols are accepted.

    >>> from belief import bayesian
    >>> murphy(bayesian([1, 0]), bayesian([0.5, 0.5]))
    MassFunction({0}: 9/10, {1}: 1/10)
    """
    mean, count = _average(sources, weights, normalize)
    return normalized(mean.frame, power(mean.focal, count), mean.validity, TOTAL_CONFLICT)


def conflict(*sources: Sources) -> sympy.Expr:
    """The mass that `conjunctive` gives the empty set, at its cost. Symbols are accepted.

    >>> from belief import bayesian
    >>> conflict(bayesian([0.5, 0.5]), bayesian([0.9, 0.1]))
    1/2
    """
    product = intersections(read_sources(sources)[1])
    return value_of(product.numerator(0), product.denominator)


def weight_of_conflict(*sources: Sources, base: Number = sympy.E) -> sympy.Expr:
    """Shafer's `-log(1 - conflict)`, exact, in natural logarithms unless `base` says otherwise.

    It is infinite for total conflict. Cost and symbols are as for `conflict`.

    >>> from belief import simple_support
    >>> weight_of_conflict([simple_support(["a", "b"], label, 0.5) for label in "ab"])
    log(4/3)
    """
    base, product = read_base(base), intersections(read_sources(sources)[1])
    # Not `1 - conflict`: sympy would not see that irrational masses total 1.
    agreement = product.total(product.nonempty)
    return sympy.oo if agreement == 0 else logarithm(1 / agreement, base)


def _average(sources: Sequence[Any], weights: Any, normalize: bool) -> tuple[MassFunction, int]:
    """The weighted mean of the sources, and their number."""
    frame, focals, validity = read_sources(sources)
    if weights is None:
        shares = ScaledArray(np.ones(len(focals), np.int64), len(focals))
    else:
        is_packed = len(sources) == 1 and not isinstance(sources[0], Model)
        given = weights_in_order(sources[0] if is_packed else sources, weights)
        if len(given) != len(focals):
            raise InputError(f"There are {len(focals)} sources but {len(given)} weights.")
        read = read_array(given)
        shares, validity = as_distribution(read, given, validity, "The weights", normalize)
    parts = [focal.reweighted(focal.weights * shares.take([i])) for i, focal in enumerate(focals)]
    return MassFunction.unchecked(frame, added(parts), validity), len(focals)


def _terms(numerator: Any) -> int:
    return len(numerator) if isinstance(numerator, PolyElement) else 0


def _agreement(focals: list[FocalSets], validity: sympy.Basic) -> sympy.Basic:
    """`validity`, narrowed to where the conflict is below 1, without writing the conflict out.

    That is where some label is plausible under every source.
    """
    contours = [focal.contour().values() for focal in focals]
    columns = set(map(frozenset, zip(*contours, strict=True)))
    possible = sympy.Or(*(sympy.And(*(value > 0 for value in column)) for column in columns))
    try:
        return signs.conjoin(validity, possible)
    except LimitError:
        raise
    except InputError:
        raise TotalConflictError(TOTAL_CONFLICT) from None
