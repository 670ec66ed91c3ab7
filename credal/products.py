"""Joint models of several variables, on product frames.

A model on a product frame brings its variables. Any other model is one variable, whose values are
its labels; it is named by its key in a mapping, or else by its position, 0, 1, …; if that
name is taken, by the next free number.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from belief.arithmetic.scaled import concatenate
from belief.errors import InputError, InputTypeError, LabelError, brief
from belief.frame import Frame
from belief.masks import from_membership, membership
from credal.assessments import Assessments, check_cells
from credal.credal_set import CredalSet, Subject, core
from credal.forms.constraints import Constraints
from credal.forms.form import Form
from credal.forms.product import Product
from credal.operations import joint_validity, read_forms, two_stages


def marginal_extension(
    marginal: Subject,
    conditionals: Mapping[Any, Subject] | Sequence[Subject],
    *,
    names: Sequence[Hashable] | None = None,
) -> CredalSet:
    """The joint model of a marginal and, for each of its labels, a model of a second variable.

    Its lower expectation is the marginal's lower expectation of the conditional ones, and costs
    those bounds. The conditionals share their labels, and still hold given a label of lower
    probability zero. `names` names the two variables. Symbols are accepted where the parts' bounds
    accept them.

    >>> import credal
    >>> sky = credal.CredalSet.from_intervals(["rain", "sun"], lower=[0.2, 0.6])
    >>> street = {
    ...     "rain": credal.CredalSet.from_intervals(["wet", "dry"], lower=[0.9, 0]),
    ...     "sun": credal.CredalSet.from_intervals(["wet", "dry"], lower=[0, 0.8]),
    ... }
    >>> joint = credal.marginal_extension(sky, street, names=["sky", "street"])
    >>> joint.upper_probability(joint.frame.where(street="wet"))
    13/25
    """
    first = core(marginal).form
    if isinstance(conditionals, Subject) or not isinstance(conditionals, Mapping | Sequence):
        raise InputTypeError(f"Map each label to a conditional model; got {brief(conditionals)}.")
    parts = read_forms(list(first.frame.in_order(conditionals, "The list of conditional models")))
    if names is not None and not _is_pair(names):
        raise InputError(f"`names` must be two different names, not {brief(names)}.")
    second = parts[0].frame
    frame = _joint_frame([first.frame, second], names)
    targets = [
        [row * len(second) + place for place in part.frame.sources(second)]
        for row, part in enumerate(parts)
    ]
    return two_stages(frame, first, parts, targets)


def strong_product(*models: Subject | Mapping[Any, Subject]) -> CredalSet:
    """The convex hull of the products of one distribution from each model.

    Give the models one by one, or as a mapping from the names of their variables. A bound costs one
    bound of the largest model for each product of vertices of the others; the limit is
    `vertex_cells`. Symbols are accepted in one model, and in the others if they are 2-monotone or
    given by vertices.

    >>> import credal
    >>> coin = credal.CredalSet.from_intervals(["h", "t"], lower=[0.4, 0.4])
    >>> credal.strong_product({"first": coin, "second": coin}).lower_probability(("h", "h"))
    4/25
    """
    names, forms = _read_factors(models)
    frame = _joint_frame([form.frame for form in forms], names)
    return CredalSet.unchecked(Product(frame, forms, joint_validity(forms)))


def independent_natural_extension(*models: Subject | Mapping[Any, Subject]) -> CredalSet:
    """The least committal joint in which each model still holds given the values of all the others.

    This is epistemic independence. The result holds the strong product, and can be larger. Models
    are given as for `strong_product`. Each constraint of a model becomes one conditional assessment
    for each value of the others, and a bound costs one linear program. No symbols are accepted.

    >>> import credal
    >>> coin = credal.CredalSet.from_intervals(["h", "t"], lower=[0.4, 0.4])
    >>> joint = credal.independent_natural_extension(coin, coin)
    >>> credal.condition_natural(joint, [("h", "h"), ("h", "t")]).lower_probability(("h", "t"))
    2/5
    """
    names, forms = _read_factors(models)
    for form in forms:
        form.require_rational("An independent natural extension, which is not linear,")
    size = math.prod(form.size for form in forms)
    check_cells(sum(len(form.assessments.bounds) * size // form.size for form in forms), size)
    frame = _joint_frame([form.frame for form in forms], names)
    gambles, bounds, given, flipped = [], [], [], []
    for place, form in enumerate(forms):
        stated, stride = form.assessments, math.prod(later.size for later in forms[place + 1 :])
        outer, inner = np.divmod(np.arange(size), stride)
        before, own = np.divmod(outer, form.size)
        rows, others = np.divmod(
            np.arange(len(stated.bounds) * size // form.size), size // form.size
        )
        cylinders = before * stride + inner == others[:, None]
        gambles.append(stated.gambles.take((rows[:, None], own)))
        bounds.append(stated.bounds.take(rows))
        given.append(cylinders & membership(stated.given, form.size)[rows[:, None], own])
        flipped.append(stated.flipped[rows])
    joint = Assessments.unchecked(
        frame,
        concatenate(gambles),
        concatenate(bounds),
        joint_validity(forms),
        given=from_membership(np.vstack(given)),
        flipped=np.concatenate(flipped),
    )
    return CredalSet.unchecked(Constraints(joint))


def _read_factors(models: Sequence[Any]) -> tuple[list[Hashable] | None, list[Form]]:
    names = None
    if len(models) == 1 and isinstance(models[0], Mapping) and not isinstance(models[0], Subject):
        names, models = list(models[0]), list(models[0].values())
    return names, read_forms(models)


def _is_pair(names: Any) -> bool:
    if isinstance(names, str) or not isinstance(names, Collection) or len(names) != 2:
        return False
    return all(isinstance(name, Hashable) for name in names) and len(set(names)) == 2


def _joint_frame(frames: Sequence[Frame], names: Sequence[Hashable] | None) -> Frame:
    if names is not None:
        return Frame.product(dict(zip(names, frames, strict=True)))
    domains: dict[Hashable, Any] = {}
    taken = {name for frame in frames for name in frame.variables or ()}
    for place, frame in enumerate(frames):
        free = next(n for n in itertools.count(place) if n not in taken and n not in domains)
        for name, values in (frame.variables or {free: frame.labels}).items():
            if name in domains:
                raise LabelError(
                    f"Two of the models have the variable {brief(name)}. Give each its own "
                    "variables, or name the models."
                )
            domains[name] = values
    return Frame.product(domains)
