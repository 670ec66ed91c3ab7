"""Outer approximations by probability intervals and by a possibility measure."""

from __future__ import annotations

import operator
from itertools import accumulate, pairwise

import numpy as np

from belief.arithmetic.scaled import ScaledArray
from belief.frame import FrameLike, as_frame
from belief.mass import MassFunction
from belief.set_function import SetFunction
from credal.approximation.tables import (
    APPROXIMATION_LABELS,
    lower_table,
    read_subject,
    require_capacity,
)
from credal.credal_set import CredalSet, Subject, core
from credal.forms.intervals import Intervals


def outer_intervals(model: Subject) -> CredalSet:
    """The smallest credal set given by an interval for each label that holds the model's.

    It costs a lower and an upper probability a label, and accepts symbols where the model's bounds
    do. A set function stands for its core.

    >>> from credal import CredalSet, outer_intervals
    >>> two = CredalSet.from_vertices(list("abcd"), [[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]])
    >>> two.upper_probability({"a", "c"}), outer_intervals(two).upper_probability({"a", "c"})
    (1/2, 1)
    """
    form = core(read_subject(model)).form
    return CredalSet.unchecked(Intervals(form.frame, *form.ranges(), form.validity))


def outer_possibility(model: Subject, *, order: FrameLike | None = None) -> MassFunction:
    """The consonant belief function nearest to a lower probability P among those below it.

    Its plausibility is a possibility measure, and its `contour()` the possibility distribution.
    For labels in an `order`, the most possible first, the best one agrees with P on the first
    label, the first two, and so on. That costs K lower probabilities, and accepts symbols.

    Without `order`, the one with the least `Σ_A (P(A) - bel(A))` is found exactly, in K 2^K steps
    and without symbols. Where orders tie, labels that come earlier in the frame are put first.

    >>> from belief import bayesian
    >>> from credal import outer_possibility
    >>> outer_possibility(bayesian({"a": 0.2, "b": 0.5, "c": 0.3})).contour()
    {'a': 1/5, 'b': 1, 'c': 1/2}
    """
    model = read_subject(model)
    frame = model.frame
    if order is None:
        remedy = "Give order=, the labels from the most possible to the least."
        APPROXIMATION_LABELS.check(len(frame), "The search for the best order of labels", remedy)
        table, denominator = lower_table(model)
        chain = _best_chain(table.astype(object))
        lower = ScaledArray.over(table[chain].tolist(), denominator).values()
    else:
        places = as_frame(order).sources(as_frame(frame.labels))
        chain = list(accumulate((1 << place for place in places), operator.or_))
        if isinstance(model, SetFunction):
            require_capacity(model)
            lower = model.table.take(chain).values()
        else:
            lower = [model.lower_probability(set(frame.labels_of(mask))) for mask in chain]
    masses = [after - before for before, after in pairwise([0, *lower])]
    return MassFunction.from_masks(frame, chain, masses, assume=model.validity)


def _best_chain(table: np.ndarray) -> list[int]:
    """The chain of events, one of each size, with the greatest total of `P(A) / 2^|A|`.

    The total belief of the consonant function on that chain grows with this total.
    """
    labels = len(table).bit_length() - 1
    bits, sizes = 1 << np.arange(labels), np.bitwise_count(np.arange(len(table)))
    onward = np.zeros(len(table), dtype=object)
    for size in range(labels, 0, -1):
        layer = np.flatnonzero(sizes == size)
        # Adding a label that is already there reads this layer's zeros, which never win.
        onward[layer] = (table[layer] << (labels - size)) + onward[layer[:, None] | bits].max(
            axis=1
        )
    chain = [0]
    for _ in range(labels):
        larger = [chain[-1] | bit for bit in bits.tolist() if not chain[-1] & bit]
        chain.append(max(larger, key=onward.__getitem__))
    return chain[1:]
