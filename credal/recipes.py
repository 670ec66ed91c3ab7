"""A credal set as plain data that loses nothing, and back.

A recipe is a dict with a `kind`. Its other values are strings, Booleans, integers, lists, recipes,
frames, sympy objects, `Assessments`, mass functions and capacities.
"""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Mapping
from typing import Any

from belief.arithmetic import signs
from belief.errors import InputError, brief
from belief.frame import as_frame
from credal.assessments import Assessments
from credal.conditioning import updated
from credal.credal_set import CredalSet, core
from credal.forms.compound import Compound
from credal.forms.conditioned import Conditioned
from credal.forms.constraints import Constraints
from credal.forms.core import Core
from credal.forms.form import Form
from credal.forms.hull import Hull
from credal.forms.intervals import Intervals
from credal.forms.product import Product


def to_recipe(credal_set: CredalSet) -> dict[str, Any]:
    """How a set was built. It costs no enumeration, and accepts symbols.

    >>> from credal import CredalSet
    >>> from credal.recipes import from_recipe, to_recipe
    >>> coin = CredalSet.from_intervals(["h", "t"], lower=[0.4, 0.5])
    >>> to_recipe(coin)["lower"], from_recipe(to_recipe(coin)) == coin
    ([2/5, 1/2], True)
    """
    return _recipe(credal_set.form)


def from_recipe(recipe: Mapping[str, Any]) -> CredalSet:
    """The set of a recipe, checked as its constructor checks it."""
    kind = recipe.get("kind") if isinstance(recipe, Mapping) else None
    if not (isinstance(kind, str) and kind in _BUILDERS):
        raise InputError(
            f"A credal set's kind is one of {', '.join(_BUILDERS)}, unlike in {brief(recipe)}."
        )
    fields = {name: value for name, value in recipe.items() if name != "kind"}
    wanted = inspect.signature(_BUILDERS[kind]).parameters
    if set(fields) != set(wanted):
        raise InputError(
            f"A credal set of the kind {kind!r} has {', '.join(wanted)}, not {brief(list(fields))}."
        )
    return _BUILDERS[kind](**fields)


def _recipe(form: Form) -> dict[str, Any]:
    shared = {"frame": form.frame, "assume": form.validity}
    match form:
        case Constraints():
            return {"kind": "rules", "assessments": form.assessments}
        case Core():
            return {"kind": "core", "model": form.model}
        case Intervals():
            bounds = {"lower": form.lower.values(), "upper": form.upper.values()}
            return {"kind": "intervals", **shared, **bounds}
        case Hull():
            points = [form.points.take(row).values() for row in range(len(form.points))]
            return {"kind": "hull", **shared, "points": points}
        case Conditioned():
            seen = {"likelihood": form.likelihood.values(), "regular": form.regular}
            return {"kind": "update", "prior": _recipe(form.prior), **seen, "assume": form.validity}
        case Compound():
            stages = {"weights": _recipe(form.weights), "parts": list(map(_recipe, form.parts))}
            targets = [target.tolist() for target in form.targets]
            return {"kind": "compound", **shared, **stages, "targets": targets}
    assert isinstance(form, Product)
    return {"kind": "product", **shared, "factors": list(map(_recipe, form.factors))}


def _rules(assessments: Any) -> CredalSet:
    if not isinstance(assessments, Assessments):
        raise InputError(f"A set of the kind 'rules' needs Assessments, not {brief(assessments)}.")
    return core(assessments)


def _update(prior: Any, likelihood: Any, regular: Any, assume: Any) -> CredalSet:
    if not isinstance(regular, bool):
        raise InputError(f"`regular` must be true or false, not {brief(regular)}.")
    form = from_recipe(prior).form
    return updated(form, form.frame.gamble(likelihood, "The likelihood"), regular, assume)


def _compound(frame: Any, weights: Any, parts: Any, targets: Any, assume: Any) -> CredalSet:
    frame, first, forms = as_frame(frame), from_recipe(weights).form, _forms(parts)
    fits = isinstance(targets, list) and len(targets) == len(forms) == first.size
    if not fits or not all(
        isinstance(target, list)
        and len(target) == form.size
        and all(type(place) is int and 0 <= place < len(frame) for place in target)
        for form, target in zip(forms, targets, strict=True)
    ):
        raise InputError(
            "Each weight needs one part, and each label of a part one position in the frame; "
            f"the targets {brief(targets)} do not give that."
        )
    return CredalSet.unchecked(
        Compound(frame, first, forms, targets, _validity([first, *forms], assume))
    )


def _product(frame: Any, factors: Any, assume: Any) -> CredalSet:
    frame, forms = as_frame(frame), _forms(factors)
    if math.prod(form.size for form in forms) != len(frame):
        raise InputError(f"{frame!r} needs one label for each choice of a label from every factor.")
    return CredalSet.unchecked(Product(frame, forms, _validity(forms, assume)))


def _forms(recipes: Any) -> list[Form]:
    if not (isinstance(recipes, list) and recipes):
        raise InputError(f"Expected a list of credal sets, not {brief(recipes)}.")
    return [from_recipe(recipe).form for recipe in recipes]


def _validity(forms: list[Form], assume: Any) -> Any:
    return signs.conjoin(signs.read_condition(assume), *(form.validity for form in forms))


_BUILDERS: dict[str, Callable[..., CredalSet]] = {
    "rules": _rules,
    "core": core,
    "intervals": CredalSet.from_intervals,
    "hull": CredalSet.from_vertices,
    "update": _update,
    "compound": _compound,
    "product": _product,
}
