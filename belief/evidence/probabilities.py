"""One probability distribution that stands for a belief function."""

from __future__ import annotations

import math

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import Number, number
from belief.arithmetic.scaled import ScaledArray
from belief.errors import InputError, brief
from belief.evidence.normalization import normalize
from belief.focal import FocalSets
from belief.frame import Label
from belief.model import Model


def pignistic(model: Model) -> dict[Label, sympy.Expr]:
    """Smets's pignistic transform: each set's mass is shared equally among its labels.

    The masses are normalised first. It costs one pass, and accepts symbols.

    >>> from belief import simple_support
    >>> pignistic(simple_support(["a", "b"], "a", 0.5))
    {'a': 3/4, 'b': 1/4}
    """
    mass = normalize(model)
    return dict(zip(mass.frame, equal_shares(mass.focal).values(), strict=True))


def plausibility_transform(model: Model) -> dict[Label, sympy.Expr]:
    """The labels' plausibilities over their total (Cobb and Shenoy, 2006).

    Some mass must be off the empty set. It costs one pass, and accepts symbols.

    >>> from belief import simple_support
    >>> plausibility_transform(simple_support(["a", "b"], "a", 0.5))
    {'a': 2/3, 'b': 1/3}
    """
    mass = normalize(model)
    return dict(zip(mass.frame, mass.focal.contour().normalized().values(), strict=True))


def dsmp(model: Model, *, epsilon: Number = "1/1000") -> dict[Label, sympy.Expr]:
    """DSmP (Dezert and Smarandache, 2008): a set's labels share its mass by `m[label] + epsilon`.

    The masses are normalised first. If `epsilon` is 0, every focal set needs a label that has mass
    of its own. It costs one pass. Symbols are accepted, and the values hold where none is 0/0.

    >>> from belief import MassFunction
    >>> dsmp(MassFunction(["a", "b"], {"a": 0.3, "b": 0.1, ("a", "b"): 0.6}), epsilon=0)
    {'a': 3/4, 'b': 1/4}
    """
    mass, extra = normalize(model), number(epsilon)
    if signs.sign(extra, mass.validity) == -1:
        raise InputError(f"epsilon cannot be negative, but is {brief(epsilon)}.")
    focal = mass.focal
    single, larger = focal.select(focal.sizes == 1), focal.select(focal.sizes > 1)
    own = single.contour()
    totals = larger.sums_by_set(own + extra)
    if not totals.nonzero().all():
        event = mass.frame.describe(larger.masks[totals.nonzero().argmin()])
        raise InputError(f"No label of {event} has mass of its own. Pass a positive epsilon.")
    pairs = zip(larger.weights.values(), totals.values(), strict=True)
    rates = larger.sums_by_label(ScaledArray.of(weight / total for weight, total in pairs))
    return dict(zip(mass.frame, (own + (own + extra) * rates).values(), strict=True))


def equal_shares(focal: FocalSets) -> ScaledArray:
    """For each label, its equal shares of the weights of the sets that hold it."""
    return focal.sums_by_label(focal.weights * reciprocals(focal.sizes))


def reciprocals(sizes: np.ndarray) -> ScaledArray:
    """One over each size, and 0 for the size 0, over one denominator."""
    distinct, places = np.unique(sizes, return_inverse=True)
    common = math.lcm(*distinct[distinct > 0].tolist())
    tops = [size and common // size for size in distinct.tolist()]
    return ScaledArray.over(tops, common).take(places)
