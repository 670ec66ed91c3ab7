"""The rules of combination that come from the conjunctive and disjunctive products."""

from __future__ import annotations

from belief.evidence.normalization import TotalConflictError, normalized
from belief.evidence.products import FEW_PAIRS, intersections, pair_sums
from belief.evidence.sources import Sources, read_sources
from belief.focal import FocalSets
from belief.mass import MassFunction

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
    if len(focals) == 2 and (quick := _small_dempster(*focals)) is not None:
        return MassFunction.unchecked(frame, quick, validity)
    return normalized(frame, intersections(focals), validity, TOTAL_CONFLICT)


def _small_dempster(first: FocalSets, second: FocalSets) -> FocalSets | None:
    """Two small sources with short numbers, in less time than one call to numpy takes."""
    below, other = first.denominator, second.denominator
    if not (type(below) is int is type(other) and first.has_pairs and second.has_pairs):
        return None
    if len(first.pairs) * len(second.pairs) > FEW_PAIRS or (below := below * other) >> 256:
        return None
    sums = pair_sums(first.pairs, second.pairs)
    below -= int(sums.pop(0, 0))
    if not sums:
        raise TotalConflictError(TOTAL_CONFLICT)
    return FocalSets.from_pairs(first.size, sums, below)
