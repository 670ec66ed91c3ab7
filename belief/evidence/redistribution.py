"""Proportional conflict redistribution (Smarandache and Dezert; Martin and Osswald)."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import sympy

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray
from belief.errors import InputError
from belief.evidence import shares
from belief.evidence.placing import placed
from belief.evidence.products import added, intersections
from belief.evidence.sources import Sources, read_sources
from belief.focal import FocalSets
from belief.frame import Frame
from belief.mass import MassFunction

FEW_DIVISORS = 4  # with more symbolic ones, a common denominator is too long to be of use


def pcr1(*sources: Sources) -> MassFunction:
    """PCR1: `conjunctive`, with the conflict shared out in proportion to the mean of the sources.

    No source may have mass on the empty set. Cost and symbols are as for `conjunctive`.

    >>> from belief import bayesian
    >>> pcr1(bayesian([1, 0]), bayesian([0.5, 0.5]))
    MassFunction({0}: 7/8, {1}: 1/8)
    """
    frame, focals, validity = _read_normal(sources)
    product, columns = intersections(focals), added(focals)
    share = ScaledArray.of([product.total(~product.nonempty) / len(focals)])
    parts = [product.select(product.nonempty), columns.reweighted(columns.weights * share)]
    return MassFunction.unchecked(frame, added(parts), validity)


def pcr2(*sources: Sources) -> MassFunction:
    """PCR2: as `pcr1`, among only the sets that are minimal in some conflicting product.

    The cost is as for `pcr3`. Which sets those are changes where a mass is 0, so with symbols the
    result is valid where every mass is positive.

    >>> from belief import simple_support
    >>> pcr2(simple_support(["a", "b"], "a", 0.5), simple_support(["a", "b"], "b", 0.5))
    MassFunction({a}: 3/8, {b}: 3/8, {a, b}: 1/4)
    """
    return _redistributed(sources, shares.gains_of_involved, positive=True)


def pcr3(*sources: Sources) -> MassFunction:
    """PCR3: each conflicting product goes to its minimal sets, by their masses over all sources.

    The cost grows with the number of families of minimal sets. Otherwise it is as `pcr5`.

    >>> from belief import bayesian
    >>> pcr3(bayesian([1, 0]), bayesian([0.5, 0.5]))
    MassFunction({0}: 7/8, {1}: 1/8)
    """
    return _redistributed(sources, shares.gains_of_minimal)


def pcr4(*sources: Sources) -> MassFunction:
    """PCR4: as `pcr3`, but by the sets' `conjunctive` masses, unless one of those is 0.

    Symbols are as for `pcr2`.

    >>> from belief import bayesian
    >>> pcr4(bayesian([0.75, 0.25]), bayesian([0.5, 0.5]))
    MassFunction({0}: 3/4, {1}: 1/4)
    """
    rule = partial(shares.gains_of_minimal, by_agreement=True)
    return _redistributed(sources, rule, positive=True)


def pcr5(*sources: Sources) -> MassFunction:
    """PCR5: `conjunctive`, with each conflicting product given back to the sets that make it.

    Each distinct set's share is in proportion to the product of the masses that it has there.
    The rule is not associative, and this is its n-source form. No source may have mass on the
    empty set. At worst it costs a step for each choice of one set from every source. Symbols are
    accepted; that no share is 0/0 joins the result's `validity`.

    >>> from belief import bayesian
    >>> pcr5(bayesian([1, 0]), bayesian([0.5, 0.5]))
    MassFunction({0}: 5/6, {1}: 1/6)
    """
    return _redistributed(sources, shares.gains_by_products, shares.gains_by_sums)


def pcr6(*sources: Sources) -> MassFunction:
    """PCR6: as `pcr5`, but each source's set has a share in proportion to its own mass.

    For two sources the rules agree. The cost grows with the number of distinct pairs of an
    intersection and a sum of masses, which is small when the masses have few decimals.

    >>> from belief import bayesian
    >>> pcr6(bayesian([1, 0]), bayesian([1, 0]), bayesian([0, 1]))
    MassFunction({0}: 2/3, {1}: 1/3)
    """
    return _redistributed(sources, shares.gains_by_sums)


def pcr5_plus(*sources: Sources) -> MassFunction:
    """PCR5+ (Dezert, Dezert and Smarandache, 2021), under which a vacuous source changes nothing.

    It is `pcr5`, except that the largest set of a conflicting product is left out of the sharing
    for as long as it holds all the others.

    >>> from belief import bayesian, vacuous
    >>> pcr5_plus(bayesian([1, 0]), bayesian([0.5, 0.5]), vacuous([0, 1]))
    MassFunction({0}: 5/6, {1}: 1/6)
    """
    rule = partial(shares.gains_by_products, improved=True)
    return _redistributed(sources, rule, shares.gains_by_sums)


def pcr6_plus(*sources: Sources) -> MassFunction:
    """PCR6+: `pcr6`, with the exception of `pcr5_plus`, and at its cost.

    >>> from belief import bayesian, vacuous
    >>> pcr6_plus(bayesian([1, 0]), bayesian([1, 0]), bayesian([0, 1]), vacuous([0, 1]))
    MassFunction({0}: 2/3, {1}: 1/3)
    """
    return _redistributed(sources, shares.gains_by_kept_sums, shares.gains_by_sums)


def _read_normal(sources: tuple[Sources, ...]) -> tuple[Frame, list[FocalSets], sympy.Basic]:
    frame, focals, validity = read_sources(sources)
    if any(focal.numerator(0) != 0 for focal in focals):
        raise InputError(
            "A source has mass on the empty set, to which no conflict can be given back. "
            "Use belief.normalize on it first."
        )
    return frame, focals, validity


def _redistributed(
    sources: tuple[Sources, ...],
    rule: Callable[[shares.Problem], shares.Gains],
    for_two: Callable[[shares.Problem], shares.Gains] | None = None,
    positive: bool = False,
) -> MassFunction:
    """`for_two` is a quicker form of `rule` for two sources. `positive` rules out masses of 0."""
    frame, focals, validity = _read_normal(sources)
    problem = shares.Problem(focals)
    gains = (for_two if for_two and len(focals) == 2 else rule)(problem)
    if not problem.is_rational:
        masses = {mass for pairs in problem.sources for _, mass in pairs}
        needed, message = (masses, "A mass") if positive else (problem.divisors, "A divisor")
        validity = signs.require(validity, needed, ">", f"{message} is always 0")
    scale = (problem.one / problem.unit) ** len(focals)
    values = [problem.total(terms) * scale for terms in gains.values()]
    apart = not problem.is_rational and len(problem.divisors) > FEW_DIVISORS
    packed = ScaledArray.over(values, sympy.S.One) if apart else ScaledArray.of(values)
    parts = [problem.agreement, placed(len(frame), list(gains), packed)]
    return MassFunction.unchecked(frame, added(parts), validity)
