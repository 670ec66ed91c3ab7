"""Named models that are belief functions. They come as masses, and so need no table.

On a `MassFunction`, `m[event]` is the mass of the event; its belief is `m.belief(event)`.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import sympy

from belief.arguments import require_switch
from belief.arithmetic import signs
from belief.arithmetic.arrays import as_distribution, read_array, rounding_allowance
from belief.arithmetic.reading import Number
from belief.arithmetic.scaled import ScaledArray, concatenate
from belief.budget import Limit
from belief.capacity import Capacity
from belief.errors import InputError, UndecidedError, brief
from belief.evidence.combination import weighted_mixture
from belief.evidence.constructors import bayesian, categorical, consonant
from belief.evidence.placing import check_sets, placed, singletons
from belief.evidence.products import added
from belief.evidence.sources import (
    listed_models,
    read_by_label,
    read_probabilities,
    read_proportions,
    weights_in_order,
)
from belief.expectation import increasing_order, rises
from belief.frame import Event, Frame, FrameLike, Gamble, as_frame
from belief.masks import positions
from belief.mass import MassFunction
from belief.model import Model, as_model

UNORDERED_BOX_LABELS = Limit("unordered_p_box_labels", 40, "labels")
UNORDERED_CONTOUR_LABELS = Limit("unordered_contour_labels", 8, "labels")

precise = bayesian


def vacuous(frame: FrameLike) -> MassFunction:
    """Total ignorance: all the mass on the frame.

    >>> from belief import vacuous
    >>> vacuous(["a", "b"]).lower_probability("a"), vacuous(["a", "b"]).upper_probability("a")
    (0, 1)
    """
    frame = as_frame(frame)
    return categorical(frame, set(frame))


def unanimity(frame: FrameLike, event: Event) -> MassFunction:
    """The belief function that is 1 on the supersets of a non-empty event, and 0 elsewhere.

    >>> from belief import unanimity
    >>> unanimity(["a", "b", "c"], {"a", "b"}).belief({"a", "c"})
    0
    """
    made = categorical(frame, event)
    if made[()]:
        raise InputError("A unanimity game needs an event with at least one label.")
    return made


def linear_vacuous(
    distribution: Gamble, epsilon: Number, *, frame: FrameLike | None = None, assume: Any = None
) -> MassFunction:
    """The ε-contamination of P: the lower probability `(1 - ε) P(A)`, and 1 on the frame.

    P is given as for `precise`, and ε is from 0 to 1. Both may hold symbols. There are K + 1
    masses, and `model[event]` is a mass, not a lower probability.

    >>> from belief import linear_vacuous
    >>> model = linear_vacuous({"a": 0.2, "b": 0.3, "c": 0.5}, 0.1)
    >>> model.lower_probability({"a", "b"}), model[{"a", "b"}], model.lower_expectation([3, 2, 1])
    (9/20, 0, 163/100)
    """
    frame, weights, validity = read_probabilities(distribution, frame, assume)
    share, validity = read_proportions([epsilon], validity, "epsilon")
    focal = added([singletons(weights * (1 - share)), placed(len(frame), [frame.full], share)])
    return MassFunction.unchecked(frame, focal, validity)


def possibility(
    contour: Gamble, *, frame: FrameLike | None = None, normalize: bool = False, assume: Any = None
) -> MassFunction:
    """The necessity measure of a possibility distribution: 1 less its largest value outside A.

    The arguments, and the result, are those of `consonant`, at the cost of one sort. Symbols are
    accepted; if the order of the values depends on them, each of the 2^K events may get a mass.

    >>> from sympy import symbols
    >>> from belief import possibility
    >>> x, y = symbols("x y")
    >>> possibility({"a": 1, "b": x, "c": y})["a"]
    1 - Max(x, y)
    """
    require_switch(normalize, "normalize")
    frame, given = read_by_label(contour, frame, "The contour")
    with suppress(UndecidedError):
        return consonant(given, frame=frame, normalize=normalize, assume=assume)
    remedy = "State the order of the values in assume=."
    UNORDERED_CONTOUR_LABELS.check(len(frame), "A contour without a fixed order", remedy)
    levels = read_array(given).values()
    validity = signs.require(signs.read_condition(assume), levels, ">=", "The contour is negative")
    top = signs.maximum(levels, validity)
    demand, relation = (top, ">") if normalize else (top - 1, "==")
    validity = signs.require(validity, [demand], relation, "The contour's largest value is not 1")

    def mass(mask: int) -> sympy.Expr:
        """The length of the stretch of heights that exactly these labels reach."""
        inside, outside = ([levels[i] for i in positions(m)] for m in (mask, frame.full ^ mask))
        length = signs.minimum(inside, validity) - signs.maximum([0, *outside], validity)
        return signs.maximum([0, length], validity) / (top if normalize else 1)

    masks = range(1, frame.full + 1)
    focal = placed(len(frame), list(masks), ScaledArray.of(map(mass, masks)))
    return MassFunction.unchecked(frame, focal, validity)


def p_box(frame: FrameLike, lower: Gamble, upper: Gamble, *, assume: Any = None) -> MassFunction:
    """The distributions whose cumulative sums, in frame order, lie between `lower` and `upper`.

    Both bounds rise from at least 0 to 1 at the last label; floats that end within their own
    rounding of 1 end in 1. The focal sets are at most 2K - 1 runs of labels. Symbols are accepted;
    if the order of the bounds depends on them, each of the K² / 2 runs may get a mass.

    >>> from belief import p_box
    >>> p_box([1, 2, 3], lower=[0.1, 0.5, 1], upper=[0.3, 0.8, 1])
    MassFunction({1}: 1/10, {2}: 1/5, {3}: 1/5, {1, 2}: 1/5, {2, 3}: 3/10)
    """
    frame, validity = as_frame(frame), signs.read_condition(assume)
    low = _cumulative(frame, lower, "The lower bound")
    high = _cumulative(frame, upper, "The upper bound")
    size, last = len(frame), slice(-1, None)
    for gaps, fault in [
        (rises(low), "The lower bound must be a cumulative sum, but falls or is negative at"),
        (rises(high), "The upper bound must be a cumulative sum, but falls or is negative at"),
        (high - low, "The lower bound must not exceed the upper one, but does at"),
        (low.take(last) - 1, "The bounds must end in 1, but do not at"),
        (1 - high.take(last), "The bounds must end in 1, but do not at"),
    ]:
        if not gaps.is_rational:
            validity = signs.require(validity, set(gaps.values()), ">=", f"{fault} some label")
        elif gaps.numerators.min() < 0:
            raise InputError(f"{fault} {brief(frame[int(gaps.numerators.argmin()) - len(gaps)])}.")
    levels = concatenate([low, high])
    order = increasing_order(levels, validity)
    if order is None:
        starts, ends, weights = _overlaps(low, high, validity)
    else:
        # A level between two neighbouring bounds allows the labels from the first whose upper
        # bound reaches it to the first whose lower bound does.
        is_upper = np.array(order) >= size
        starts, ends = np.cumsum(is_upper) - is_upper, np.cumsum(~is_upper) - ~is_upper
        weights = rises(levels.take(order))
    kept = weights.nonzero() & (starts <= ends) & (ends < size)  # the others come from ties
    check_sets(int(kept.sum()), size)
    runs = zip(starts[kept].tolist(), ends[kept].tolist(), strict=True)
    focal = placed(size, [(2 << end) - (1 << start) for start, end in runs], weights.take(kept))
    return MassFunction.unchecked(frame, focal, validity)


def mixture(
    models: Iterable[Model], weights: Any, *, assume: Any = None
) -> MassFunction | Capacity:
    """The weighted mean of the lower probabilities of models with the same labels.

    The weights are non-negative, total 1, and may hold symbols; for a dict of models they may be a
    dict. Mass functions give a `MassFunction`; if any model is of another kind, the result is a
    `Capacity`, at 2^K steps each.

    >>> from sympy import Symbol
    >>> from belief import Capacity, check_2_monotone, mixture, vacuous
    >>> steep = Capacity(["a", "b", "c"], lambda event: [0, 0, "3/4", 1][len(event)])
    >>> w = Symbol("w")
    >>> check_2_monotone(mixture([steep, vacuous(steep.frame)], [w, 1 - w])).region
    Interval(0, 2/3)
    """
    parts = [as_model(model) for model in listed_models(models)]
    given = weights_in_order(models, weights)
    if len(parts) != len(given) or not parts:
        raise InputError(f"There are {len(parts)} models and {len(given)} weights; give one each.")
    frame = parts[0].frame
    validity = signs.conjoin(signs.read_condition(assume), *(part.validity for part in parts))
    if len(masses := [part for part in parts if isinstance(part, MassFunction)]) == len(parts):
        narrowed = MassFunction.unchecked(frame, masses[0].focal, validity)
        return weighted_mixture(narrowed, *masses[1:], weights=list(given))
    shares, validity = as_distribution(read_array(given), given, validity, "The weights")
    tables = [part.to_capacity().reorder(frame).table for part in parts]
    terms = [table * shares.take([place]) for place, table in enumerate(tables)]
    return Capacity.unchecked(frame, sum(terms[1:], terms[0]), validity)


def _cumulative(frame: Frame, bound: Gamble, what: str) -> ScaledArray:
    """A bound on cumulative sums. An end that only rounding keeps from 1 is 1."""
    given = frame.in_order(bound, what)
    values = read_array(given)
    if not (values.is_rational and 0 < abs(values[-1] - 1) <= rounding_allowance(given)):
        return values
    ended = (values.numerators == values.numerators[-1]) | ((1 - values).numerators < 0)
    is_noise = abs(values[int(values.numerators.argmax())] - 1) <= rounding_allowance(given)
    return values + (1 - values) * ScaledArray(ended.astype(np.int64)) if is_noise else values


def _overlaps(
    low: ScaledArray, high: ScaledArray, validity: Any
) -> tuple[np.ndarray, np.ndarray, ScaledArray]:
    """Every run. Its mass is the overlap of the steps of `high` at its start, `low` at its end."""
    remedy = "State the order of the bounds in assume=."
    UNORDERED_BOX_LABELS.check(len(low), "A p-box whose bounds have no fixed order", remedy)
    lows, highs = [0, *low.values()], [0, *high.values()]
    starts, ends = np.triu_indices(len(low))
    lengths = (
        signs.minimum([highs[i + 1], lows[j + 1]], validity)
        - signs.maximum([highs[i], lows[j]], validity)
        for i, j in zip(starts, ends, strict=True)
    )
    return starts, ends, ScaledArray.of(signs.maximum([0, length], validity) for length in lengths)
