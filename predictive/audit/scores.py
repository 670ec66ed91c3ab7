"""What an audit averages: a number for one prediction, under each of several true distributions.

`thetas` is a table of integers over one denominator, with a row for each distribution, in the
order of the prediction's frame.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.scaled import ScaledArray, aligned
from belief.errors import UndecidedError, brief
from belief.masks import membership
from belief.model import Model
from credal.credal_set import core
from predictive.methods.dempster_model.closed_form import SimplexBelief
from predictive.prediction import Prediction

Score: TypeAlias = Callable[[Prediction, ScaledArray], ScaledArray]
MOST_LABELS_BY_TABLE = 8


def covers(prediction: Prediction, thetas: ScaledArray) -> ScaledArray:
    """1 where the lower probability is at most θ on every event, else 0."""
    model = prediction.underlying
    if len(model.frame) <= MOST_LABELS_BY_TABLE:
        return _flags(_table_lies_below(model, thetas))
    return _flags([_lies_below(model, thetas.take(row)) for row in range(len(thetas))])


def errs(prediction: Prediction, thetas: ScaledArray, alpha: sympy.Expr) -> ScaledArray:
    """The chance under θ of the labels outside the prediction set."""
    kept = prediction.prediction_set(alpha)
    outside = np.array([label not in kept for label in prediction.frame])
    return thetas.linear(lambda rows: rows[:, outside].sum(axis=1), len(outside))


def set_size(prediction: Prediction, thetas: ScaledArray, alpha: sympy.Expr) -> ScaledArray:
    return _flags([True] * len(thetas)) * len(prediction.prediction_set(alpha))


def imprecision(prediction: Prediction, thetas: ScaledArray) -> ScaledArray:
    """The mean, over labels, of the upper minus the lower probability."""
    lower, upper = _label_bounds(prediction)
    return _flags([True] * len(thetas)) * ((upper - lower).total() / len(lower))


def distance(prediction: Prediction, thetas: ScaledArray) -> ScaledArray:
    """The largest gap between a label's lower or upper probability and its chance."""
    lower, upper = _label_bounds(prediction)
    sides = aligned([thetas - lower, upper - thetas])
    gaps = ScaledArray(np.hstack([side.numerators for side in sides]), sides[0].denominator)
    if gaps.is_rational:
        return ScaledArray(gaps.numerators.max(axis=1), gaps.denominator)
    return ScaledArray.of(signs.maximum(gaps.take(row).values()) for row in range(len(gaps)))


def is_far(prediction: Prediction, thetas: ScaledArray, tolerance: sympy.Expr) -> ScaledArray:
    return _flags(_is_positive(distance(prediction, thetas) - tolerance))


def _flags(truths: list[bool] | np.ndarray) -> ScaledArray:
    return ScaledArray(np.array(truths, dtype=np.int64))


def _label_bounds(prediction: Prediction) -> tuple[ScaledArray, ScaledArray]:
    lower = ScaledArray.of(map(prediction.lower_probability, prediction.frame))
    return lower, ScaledArray.of(prediction.contour().values())


def _is_positive(values: ScaledArray) -> np.ndarray:
    if values.is_rational:
        return np.asarray(values.numerators > 0, dtype=bool)
    listed = values.values()
    found = {value: signs.sign(value) for value in set(listed)}
    for value, sign in found.items():
        if sign is None:
            raise UndecidedError(f"The sign of {brief(value)} cannot be decided; round the bounds.")
    return np.array([found[value] == 1 for value in listed]).reshape(values.numerators.shape)


def _table_lies_below(model: Model, thetas: ScaledArray) -> np.ndarray:
    table, size = model.to_capacity().table, len(model.frame)
    members = membership(np.arange(1 << size), size).T.astype(np.int64)
    chances = thetas.linear(lambda rows: rows @ members, size)
    return np.asarray(~_is_positive(table - chances).any(axis=1))


def _lies_below(model: Model, theta: ScaledArray) -> bool:
    """Without the table of all events, wherever the model has a shorter way."""
    if isinstance(model, SimplexBelief):
        return model.lies_below(theta.numerators.tolist())
    form = core(model).form
    if form.is_rational:
        if form.contains(theta):
            return True
        # Otherwise the bounds on events can admit distributions that the credal set does not.
        if form.two_monotone or _is_positive(theta - ScaledArray.of(form.contour())).any():
            return False
    return bool(_table_lies_below(model, theta.take(np.newaxis))[0])
