"""Whether one belief function is at least as committed as another, in three orders."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from flint import fmpq

from belief.arithmetic import signs
from belief.arithmetic.reading import ratio
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.capacities.search import refuse_namesakes
from belief.capacities.witnesses import Point
from belief.errors import LimitError
from belief.evidence.inclusion_proofs import CLAIMS, Excess, Shortfall, Transfer, recheck
from belief.evidence.lattice import Lattice
from belief.evidence.measures import SET_COMPARISONS
from belief.evidence.placing import check_sets, mask_at, placed
from belief.focal import FocalSets
from belief.mass import MassFunction, as_mass
from belief.model import Model
from belief.progress import progress
from belief.verdict import Verdict
from belief.words import word_count

FLOW_EDGES = Limit("flow_edges", 1_000_000, "pairs of nested focal sets")

Witness = Excess | Shortfall | None
Flow = tuple[Transfer, ...] | None


def check_pl_inclusion(first: Model, second: Model, *, assume: Any = None) -> Verdict:
    """Whether no event is more plausible under `first` than under `second`.

    The witness is an event that is. The cost grows with the number of unions of focal sets. With
    symbols, the verdict says for which values it holds, among those that satisfy `assume`.

    >>> from belief import simple_support
    >>> weak, strong = (simple_support(["a", "b"], "a", support) for support in (0.2, 0.5))
    >>> check_pl_inclusion(weak, strong)
    It is not pl-included in the second. pl({b}) is 4/5 in the first, but 1/2 in the second.
    """
    return _judge("pl", first, second, assume)


def check_q_inclusion(first: Model, second: Model, *, assume: Any = None) -> Verdict:
    """As `check_pl_inclusion`, with commonalities, and with intersections of focal sets.

    >>> from belief import simple_support
    >>> weak, strong = (simple_support(["a", "b"], "a", support) for support in (0.2, 0.5))
    >>> check_q_inclusion(strong, weak)
    It is q-included in the second.
    """
    return _judge("q", first, second, assume)


def check_specialization(first: Model, second: Model, *, assume: Any = None) -> Verdict:
    """Whether `first` comes from `second` by moving mass down to subsets.

    This implies the other two inclusions. With rational masses it costs one maximum flow, which is
    the certificate. The witness is a family of sets whose supersets have too little mass. With
    symbols all such families are tried, and the verdict says for which values it holds.

    >>> from belief import bayesian, categorical
    >>> verdict = check_specialization(bayesian([0.25, 0.75]), categorical([0, 1], {0, 1}))
    >>> verdict.certificate[0]
    Transfer(source=frozenset({0, 1}), target=frozenset({0}), mass=1/4)
    """
    return _judge("s", first, second, assume)


def _judge(order: str, one: Model, other: Model, assume: Any) -> Verdict:
    first = as_mass(one)
    second, assumed = as_mass(other).reorder(first.frame), signs.read_condition(assume)
    subject = first, second
    refuse_namesakes(first.parameters | second.parameters, assumed)
    validity = signs.conjoin(first.validity, second.validity, assumed)
    parameters = first.parameters | second.parameters | assumed.free_symbols
    if not parameters and _rational(first, second):
        witness, flow = _settle(order, first, second, {})
        return Verdict(CLAIMS[order], witness is None, subject, recheck, witness, flow)
    _, gaps = _gaps(*_as_q_inclusion(order, first.focal, second.focal))
    found = signs.decide_all(set(gaps.values()), ">=", validity, parameters)
    at = found.counterexample
    return Verdict(
        CLAIMS[order],
        found.holds,
        subject,
        recheck,
        None if at is None else _settle(order, first.subs(at), second.subs(at), at)[0],
        condition=found.condition,
        region=found.region,
        undecided=found.undecided,
        assume=assumed,
    )


def _rational(first: MassFunction, second: MassFunction) -> bool:
    return first.focal.weights.is_rational and second.focal.weights.is_rational


def _settle(
    order: str, first: MassFunction, second: MassFunction, at: Point
) -> tuple[Witness, Flow]:
    """A witness, or none and perhaps a flow, for masses without parameters."""
    if order == "s" and _rational(first, second):
        return _flow(first, second, at)
    lower, upper = _as_q_inclusion(order, first.focal, second.focal)
    try:
        mask = _first_negative(*_gaps(lower, upper))
    except LimitError:
        # There are too many events to try, but a likely one may fail, or a flow may prove them all.
        likely = [*lower.masks.tolist(), *(1 << bit for bit in range(lower.size))]
        mask = _first_negative(likely, _at(upper, likely) - _at(lower, likely))
        if mask is None:
            if _rational(first, second) and (flow := _flow(first, second, at)[1]):
                return None, flow
            raise
    if mask is None:
        return None, None
    if order == "s":
        family = [not near & mask for near in _neighbours(first.focal, second.focal)]
        return _shortfall(first, second, first.focal.masks[family].tolist(), at), None
    event = first.frame.event(mask)
    function = MassFunction.plausibility if order == "pl" else MassFunction.commonality
    return Excess(
        first.frame, order, event, function(first, event), function(second, event), at
    ), None


def _as_q_inclusion(order: str, first: FocalSets, second: FocalSets) -> tuple[FocalSets, FocalSets]:
    """Two mass functions, of which the first is q-included in the second exactly when it holds."""
    if order == "q":
        return first, second
    if order == "pl":  # an event's plausibility is 1 less its commonality under the negation
        return second.complements(), first.complements()
    # Hall's condition: the labels are now the second's focal sets, and a set is those left out.
    size = len(second)
    check_sets(size, size)
    lower = placed(size, _neighbours(first, second), first.weights)
    upper = placed(size, [1 << place for place in range(size)], second.weights)
    return lower.complements(), upper.complements()


def _neighbours(first: FocalSets, second: FocalSets) -> list[int]:
    """For each focal set of the first, a mask of the positions of the second's that hold it."""
    holders = (np.flatnonzero(second.containing(mask)).tolist() for mask in first.masks.tolist())
    return [mask_at(places, len(second)) for places in holders]


def _gaps(lower: FocalSets, upper: FocalSets) -> tuple[list[int], ScaledArray]:
    """The events that decide q-inclusion, with the upper commonality less the lower at each."""
    lattice = Lattice(lower.size, lower.masks.tolist())
    masks = lattice.masks.tolist()
    shared = all(mask in lattice.places for mask in upper.masks.tolist())
    above = lattice.commonalities(upper) if shared else _at(upper, masks)
    return masks, above - lattice.commonalities(lower)


def _at(focal: FocalSets, masks: list[int]) -> ScaledArray:
    SET_COMPARISONS.check(len(masks) * len(focal) * word_count(focal.size), "This check")
    picks = map(focal.containing, progress(masks, "events"))
    return ScaledArray.over([focal.weights.total_numerator(p) for p in picks], focal.denominator)


def _first_negative(masks: list[int], gaps: ScaledArray) -> int | None:
    wrong = (
        gaps.numerators < 0 if gaps.is_rational else [signs.sign(g) == -1 for g in gaps.values()]
    )
    return masks[int(np.argmax(wrong))] if np.any(wrong) else None


def _shortfall(
    first: MassFunction, second: MassFunction, family: list[int], at: Point
) -> Shortfall:
    above = np.zeros(len(second), bool)
    for mask in family:
        above |= second.focal.containing(mask)
    chosen = set(family)
    own = np.array([mask in chosen for mask in first.focal.masks.tolist()])
    events = tuple(map(first.frame.event, sorted(family)))
    return Shortfall(first.frame, events, first.focal.total(own), second.focal.total(above), at)


def _flow(first: MassFunction, second: MassFunction, at: Point) -> tuple[Witness, Flow]:
    """Send the first's masses up to supersets, as far as the second's have room for them."""
    import networkx

    count, size = len(first), len(first.frame)
    SET_COMPARISONS.check(count * len(second) * word_count(size), "This check")
    masks = first.focal.masks.tolist() + second.focal.masks.tolist()
    masses = [
        fmpq(top) / mass.focal.denominator
        for mass in (first, second)
        for top in mass.focal.weights.numerators.tolist()
    ]
    unit = math.lcm(*{int(mass.q) for mass in masses})
    edges: list[tuple[int, int]] = []
    for i in progress(range(count), "focal sets"):
        edges += [
            (i, count + j) for j in np.flatnonzero(second.focal.containing(masks[i])).tolist()
        ]
        FLOW_EDGES.check(len(edges), "This flow, at the least,")
    graph = networkx.DiGraph(edges)
    for i, mass in enumerate(masses):
        graph.add_edge(*(("start", i) if i < count else (i, "end")), capacity=int(mass * unit))
    residual = networkx.flow.preflow_push(graph, "start", "end")
    if residual.graph["flow_value"] == unit:
        event = first.frame.event
        used = sorted((masks[j], masks[i], residual[i][j]["flow"]) for i, j in edges)
        return None, tuple(Transfer(event(b), event(a), ratio(x, unit)) for b, a, x in used if x)
    open_edges = networkx.subgraph_view(
        residual, filter_edge=lambda i, j: residual[i][j]["flow"] < residual[i][j]["capacity"]
    )
    reached = networkx.descendants(open_edges, "start")
    return _shortfall(first, second, [masks[i] for i in reached if i < count], at), None
