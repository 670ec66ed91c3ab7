"""Closed forms that lie hidden in a list of rules."""

from __future__ import annotations

import numpy as np
import sympy

from belief.arithmetic.scaled import Kind, ScaledArray, concatenate
from belief.capacities import check_2_monotone
from belief.capacity import Capacity
from belief.masks import from_membership
from belief.set_function import SetFunction
from credal.assessments import Assessments
from credal.forms.core import Core
from credal.forms.form import Form
from credal.forms.intervals import Intervals
from credal.vertices import integers


def closed_form(stated: Assessments) -> Form | None:
    """The same set as intervals or a 2-monotone core, for rational rules that avoid loss.

    The rules have to bound probabilities: of single labels and their complements, or of all events.
    """
    frame, size = stated.frame, len(stated.frame)
    if stated.is_conditional or stated.gambles.kind is Kind.FRACTION:
        return None
    rows, scale = integers(stated.gambles)
    rows = ScaledArray(rows).room(2)
    least = rows.min(axis=1, keepdims=True)
    events = rows != least
    if ((rows - least)[events] != scale).any():
        return None
    gaps = stated.bounds - ScaledArray(least[:, 0], scale)
    numerators, whole = integers(concatenate([gaps, ScaledArray.over([1])]))
    bounds, counts = numerators[:-1], events.sum(axis=1)
    if np.isin(counts, [0, 1, size - 1]).all():
        own, others = np.zeros((2, size), dtype=bounds.dtype)
        np.maximum.at(own, events[counts == 1].argmax(axis=1), bounds[counts == 1])
        wide = (counts == size - 1) & (counts > 1)
        np.maximum.at(others, events[wide].argmin(axis=1), bounds[wide])
        return Intervals(frame, ScaledArray(own, whole), 1 - ScaledArray(others, whole), sympy.true)
    if len(rows) < (1 << size) // 2:
        return None
    table = np.zeros(1 << size, dtype=bounds.dtype)
    np.maximum.at(table, from_membership(events), bounds)
    table[-1] = whole
    if not check_2_monotone(SetFunction.unchecked(frame, ScaledArray(table, whole))):
        return None
    return Core(Capacity.unchecked(frame, ScaledArray(table, whole), two_monotone=True))
