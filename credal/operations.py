"""New credal sets from old. Each function takes any models, and gives a `CredalSet`.

Only an intersection needs constraints. The other results keep their parts, so a bound costs one
bound of each part, and accepts symbols where those do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.scaled import concatenate
from belief.errors import InputError, InputTypeError, brief
from belief.frame import Frame, FrameLike, Gamble, Label, as_frame
from belief.variables.maps import domains_of, projection, read_names
from credal.assessments import Assessments, check_cells, read_list
from credal.credal_set import CredalSet, Subject, core
from credal.forms.compound import Compound
from credal.forms.constraints import Constraints
from credal.forms.form import Form
from credal.forms.intervals import Intervals
from credal.vertices import VERTEX_CELLS


def intersection(*models: Subject) -> CredalSet:
    """The distributions that all the models allow: their conjunction.

    If there are none, `SureLossError` shows the bet. Stated conditional assessments are kept, and
    must not clash either. Intervals stay intervals; a model without constraints first lists its
    facets, which say nothing given an event of lower probability zero. Symbols are accepted as in
    `CredalSet`.

    >>> import credal
    >>> low = credal.CredalSet(["h", "t"], [credal.probability("h", lower=0.4)])
    >>> high = credal.CredalSet(["h", "t"], [credal.probability("t", lower=0.5)])
    >>> sorted(credal.intersection(low, high).vertices())
    [(2/5, 3/5), (1/2, 1/2)]
    """
    forms = read_forms(models)
    frame, validity = forms[0].frame, joint_validity(forms)
    boxes = [form for form in forms if isinstance(form, Intervals)]
    if len(boxes) == len(forms):
        box = boxes[0]
        for other in boxes[1:]:
            box = box.meet(other, signs.conjoin(validity, box.validity))
        return CredalSet.unchecked(box)
    parts = [form.assessments.reorder(frame) for form in forms]
    check_cells(sum(len(stated.bounds) for stated in parts), len(frame))
    joined = Assessments.unchecked(
        frame,
        concatenate([stated.gambles for stated in parts]),
        concatenate([stated.bounds for stated in parts]),
        validity,
        given=np.concatenate([stated.given for stated in parts]),
        flipped=np.concatenate([stated.flipped for stated in parts]),
    )
    return CredalSet.unchecked(Constraints.checked(joined))


def convex_hull(*models: Subject) -> CredalSet:
    """The least credal set that holds all the models: each bound is the most cautious of theirs.

    >>> import credal
    >>> coins = [credal.CredalSet.from_vertices(["h", "t"], [[p, 1 - p]]) for p in (0.25, 0.5)]
    >>> credal.convex_hull(*coins).lower_probability("h")
    1/4
    """
    forms = read_forms(models)
    return _mixed(forms, Intervals.vacuous(Frame(range(len(forms)))))


def mixture(models: Iterable[Subject], weights: Gamble | Subject) -> CredalSet:
    """The weighted sums of one distribution from each model.

    `weights` is a list that totals 1, or a model whose labels, in order, stand for the `models`. As
    everywhere, a set function or `Assessments` stands for the distributions that it allows.

    >>> import credal
    >>> fair = credal.CredalSet.from_vertices(["h", "t"], [[0.5, 0.5]])
    >>> credal.mixture([fair, credal.CredalSet(["h", "t"])], [0.9, 0.1]).upper_probability("h")
    11/20
    """
    if not isinstance(models, Iterable) or isinstance(models, Subject | Mapping):
        raise InputTypeError(f"Give the models as a list, not {brief(models)}.")
    forms = read_forms(read_list(models, "The models"))
    if not isinstance(weights, Subject):
        places = Frame(range(len(forms)))
        weights = CredalSet.from_vertices(places, [places.in_order(weights, "The list of weights")])
    if len(weights.frame) != len(forms):
        raise InputError(
            f"The weights have {len(weights.frame)} labels; give one for each of the "
            f"{len(forms)} models."
        )
    return _mixed(forms, core(weights).form)


def image(
    model: Subject,
    function: Callable[[Any], Label] | Mapping[Any, Label],
    frame: FrameLike | None = None,
) -> CredalSet:
    """The distributions of a function of the outcome, given as a callable or a mapping.

    The new `frame` is by default the function's values, in the order in which they appear.

    >>> import credal
    >>> die = credal.CredalSet.from_intervals(range(1, 7), lower=["1/8"] * 6)
    >>> credal.image(die, lambda face: "odd" if face % 2 else "even").upper_probability("odd")
    5/8
    """
    form = core(model).form
    if callable(function):
        values = list(map(function, form.frame))
    elif isinstance(function, Mapping):
        values = list(form.frame.in_order(function, "The map"))
    else:
        raise InputTypeError(f"Give a function or a mapping of the labels, not {brief(function)}.")
    try:
        target = as_frame(list(dict.fromkeys(values)) if frame is None else frame)
    except TypeError as error:
        raise InputTypeError(f"The new labels must be a list of hashable values: {error}") from None
    return _moved(form, target, list(map(target.index, values)))


def marginalize(model: Subject, variables: Any) -> CredalSet:
    """The marginal on some variables of a product frame: one name, or a list in the order wanted.

    >>> import belief, credal
    >>> street = belief.Frame.product({"rain": [True, False], "wet": [True, False]})
    >>> joint = credal.CredalSet.from_intervals(street, lower=[0.3, 0, 0.1, 0.4])
    >>> wet = credal.marginalize(joint, "wet")
    >>> wet.lower_probability(wet.frame.where(wet=True))
    2/5
    """
    form = core(model).form
    domains = domains_of(form.frame)
    frame = Frame.product({name: domains[name] for name in read_names(variables, domains)})
    return _moved(form, frame, projection(form.frame, frame).tolist())


def extend(model: Subject, frame: Frame) -> CredalSet:
    """The vacuous extension to a product frame with more variables: every joint with this marginal.

    >>> import belief, credal
    >>> sky = credal.CredalSet.from_intervals(belief.Frame.product({"rain": [1, 0]}), [0.7, 0.1])
    >>> street = belief.Frame.product({"rain": [1, 0], "wet": [1, 0]})
    >>> credal.extend(sky, street).upper_probability(street.where(rain=1, wet=1))
    9/10
    """
    form, frame = core(model).form, as_frame(frame)
    targets = np.argsort(projection(frame, form.frame), kind="stable").reshape(form.size, -1)
    unknown = Intervals.vacuous(Frame(range(targets.shape[1])))
    return two_stages(frame, form, [unknown] * form.size, targets.tolist())


def two_stages(
    frame: Frame, weights: Form, parts: Sequence[Form], targets: Sequence[Sequence[int]]
) -> CredalSet:
    """A `Compound` that is valid where all its pieces are."""
    validity = joint_validity([weights, *parts])
    return CredalSet.unchecked(Compound(frame, weights, parts, targets, validity))


def read_forms(models: Sequence[Subject]) -> list[Form]:
    """How each of one or more models is held. They may come as one list."""
    if len(models) == 1 and isinstance(models[0], list | tuple):
        models = models[0]
    if not models:
        raise InputError("There are no models. Give at least one.")
    return [core(model).form for model in models]


def joint_validity(forms: Sequence[Form]) -> sympy.Basic:
    return signs.conjoin(*(form.validity for form in forms))


def _mixed(forms: Sequence[Form], weights: Form) -> CredalSet:
    frame = forms[0].frame
    VERTEX_CELLS.check(len(forms) * len(frame), "Mixing one distribution from each model")
    return two_stages(frame, weights, forms, [form.frame.sources(frame) for form in forms])


def _moved(form: Form, frame: Frame, places: list[int]) -> CredalSet:
    return two_stages(frame, Intervals.vacuous(Frame([0])), [form], [places])
