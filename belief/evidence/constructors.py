"""Mass functions of the usual shapes."""

from __future__ import annotations

from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import sympy

from belief.arguments import require_switch
from belief.arithmetic import signs
from belief.arithmetic.arrays import read_array
from belief.arithmetic.reading import Number
from belief.arithmetic.scaled import ScaledArray, concatenate
from belief.errors import InputError, brief
from belief.evidence.placing import check_sets, mask_at, placed, simple, singletons
from belief.evidence.sources import read_by_label, read_probabilities, read_proportions
from belief.expectation import decreasing_order
from belief.focal import FocalSets
from belief.frame import Event, Frame, FrameLike, Gamble, as_frame
from belief.mass import MassFunction


def categorical(frame: FrameLike, event: Event) -> MassFunction:
    """All the mass on one event: the truth is in it, and nothing more is known.

    >>> categorical(["a", "b", "c"], {"a", "b"})
    MassFunction({a, b}: 1)
    """
    frame = as_frame(frame)
    return MassFunction.unchecked(
        frame, FocalSets.from_pairs(len(frame), {frame.mask(event): 1}, 1)
    )


def simple_support(
    frame: FrameLike, event: Event, support: Number, *, assume: Any = None
) -> MassFunction:
    """The mass `support`, from 0 to 1 and perhaps symbolic, on an event; the rest on the frame.

    >>> simple_support(["a", "b"], "a", support=0.7)
    MassFunction({a}: 7/10, {a, b}: 3/10)
    """
    frame = as_frame(frame)
    given, validity = read_proportions([support], signs.read_condition(assume), "The support")
    focal = simple(len(frame), frame.mask(event), given, rest=frame.full)
    return MassFunction.unchecked(frame, focal, validity)


def bayesian(
    distribution: Gamble,
    *,
    frame: FrameLike | None = None,
    normalize: bool = False,
    assume: Any = None,
) -> MassFunction:
    """A probability distribution, as masses on single labels. Symbols are accepted.

    It is a mapping from labels, a sequence in the order of `frame` (by default 0..K-1), or a
    precise model. `normalize=True` divides the values by their total.

    >>> bayesian({"a": 0.25, "b": 0.75})
    MassFunction({a}: 1/4, {b}: 3/4)
    """
    frame, weights, validity = read_probabilities(distribution, frame, assume, normalize)
    return MassFunction.unchecked(frame, singletons(weights), validity)


def consonant(
    contour: Gamble, *, frame: FrameLike | None = None, normalize: bool = False, assume: Any = None
) -> MassFunction:
    """The mass function with nested focal sets whose labels have the plausibilities `contour`.

    The contour is given as for `bayesian`. Its largest value must be 1; `normalize=True` divides
    by it. Symbols are accepted if the order of the values is known. It costs one sort.

    >>> consonant({"a": 1, "b": 0.6, "c": 0.1})
    MassFunction({a}: 2/5, {a, b}: 1/2, {a, b, c}: 1/10)
    """
    require_switch(normalize, "normalize")
    frame, given = read_by_label(contour, frame, "The contour")
    values, validity = read_array(given), signs.read_condition(assume)
    if not normalize:
        values, validity = read_proportions(values, validity, "A value of the contour")
    elif values.is_rational:
        if values.numerators.min() < 0:
            least = values[int(values.numerators.argmin())]
            raise InputError(f"A contour cannot be negative, but has the value {brief(least)}.")
    else:
        validity = signs.require(validity, values.values(), ">=", "The contour is always negative")
    order, steps = _steps(values, validity, "contour")
    top = values[order[0]]
    if normalize:
        validity = signs.require(validity, [top], ">", "The contour is 0 everywhere.")
    elif signs.sign(top - 1, validity) != 0:
        raise InputError(
            f"The largest value of the contour is {brief(top)}, not 1. "
            "Correct it, or pass normalize=True to divide by it."
        )
    return _nested(frame, order, steps.normalized() if normalize else steps, validity)


def least_committed(
    distribution: Gamble,
    *,
    frame: FrameLike | None = None,
    normalize: bool = False,
    assume: Any = None,
) -> MassFunction:
    """The q-least committed mass function whose pignistic transform is `distribution`.

    It is consonant: the i likeliest labels get `i (p[i] - p[i+1])` (Dubois, Prade and Smets,
    2008). The arguments are those of `bayesian`. Symbols are accepted if the order of the
    probabilities is known. It costs one sort.

    >>> least_committed({"a": 0.7, "b": 0.2, "c": 0.1})
    MassFunction({a}: 1/2, {a, b}: 1/5, {a, b, c}: 3/10)
    """
    frame, weights, validity = read_probabilities(distribution, frame, assume, normalize)
    order, steps = _steps(weights, validity, "distribution")
    return _nested(frame, order, steps * ScaledArray(np.arange(1, len(frame) + 1)), validity)


def _steps(values: ScaledArray, validity: sympy.Basic, what: str) -> tuple[list[int], ScaledArray]:
    """The positions from the largest value to the least, and each one's drop to the next."""
    order = decreasing_order(values, validity, f"the values of the {what}")
    ranked = values.take(order)
    following = concatenate([ranked.take(slice(1, None)), ScaledArray.over([0])])
    return order, ranked - following


def _nested(
    frame: Frame, order: list[int], weights: ScaledArray, validity: sympy.Basic
) -> MassFunction:
    kept, size = np.flatnonzero(weights.nonzero()), len(frame)
    check_sets(len(kept), size)
    ends = pairwise([0, *(kept + 1).tolist()])
    masks = list(accumulate(mask_at(order[start:end], size) for start, end in ends))
    return MassFunction.unchecked(frame, placed(size, masks, weights.take(kept)), validity)
