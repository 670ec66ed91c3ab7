"""Reading the arguments of the evidence calculus: sources, proportions and values by label."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.arrays import as_distribution, as_sequence, read_array
from belief.arithmetic.scaled import ScaledArray
from belief.by_event import ByEvent
from belief.errors import InputError, InputTypeError, brief
from belief.focal import FocalSets
from belief.frame import Frame, FrameLike, as_frame
from belief.mass import MassFunction, as_mass
from belief.model import Model

Sources: TypeAlias = Model | Iterable[Model] | Mapping[Any, Model]
"""One argument of a rule: a belief function, or (as the only argument) a list or dict of them."""

TRUE = sympy.true


def read_sources(sources: Sequence[Any]) -> tuple[Frame, list[FocalSets], sympy.Basic]:
    """The first source's frame, the masses of all on that frame, and where all are valid."""
    if len(sources) == 1 and not isinstance(sources[0], Model):
        sources = listed_models(sources[0])
    frame, focals, conditions = None, [], []
    for source in sources:
        mass = source if type(source) is MassFunction else as_mass(source)
        if frame is None:
            frame = mass.frame
        elif mass.frame is not frame:
            mass = mass.reorder(frame)
        focals.append(mass.focal)
        if mass.validity is not TRUE:
            conditions.append(mass.validity)
    if frame is None:
        raise InputError("There are no sources. Pass at least one mass function.")
    return frame, focals, signs.conjoin(*conditions) if conditions else TRUE


def listed_models(given: Any) -> list[Any]:
    """The entries of a list of models, or of a mapping from their names."""
    if isinstance(given, str | Model | ByEvent) or not isinstance(given, Iterable):
        raise InputTypeError(f"Expected a list or a dict of models, not {brief(given)}.")
    return listed(given.values() if isinstance(given, Mapping) else given)


def listed(given: Iterable[Any]) -> list[Any]:
    """The entries of any iterable. A range or an iterator is refused if it is too long to list."""
    return list(as_sequence(given, "These") if isinstance(given, range | Iterator) else given)


def weights_in_order(models: Any, weights: Any) -> list[Any] | np.ndarray:
    """The weights of a collection of models. A mapping of weights is matched by their names."""
    if not hasattr(weights, "items"):
        return as_sequence(weights, "The weights")
    if hasattr(models, "items"):
        return Frame([name for name, _ in models.items()]).in_order(weights, "The weighting")
    places = [place for place, _ in weights.items()]
    if places != list(range(len(places))):
        raise InputTypeError(
            f"The weights have the names {brief(places)}, but the sources have none. "
            "Pass the sources as a dict, or the weights as a list."
        )
    return [weight for _, weight in weights.items()]


def read_by_label(
    values: Any, frame: FrameLike | None, what: str
) -> tuple[Frame, list[Any] | np.ndarray]:
    """A mapping from labels, or a sequence (with labels 0..K-1 if there is no frame), in order."""
    if isinstance(values, Model | ByEvent):
        raise InputTypeError(
            f"{what} needs a value for each label, not {brief(values)}, whose values are on "
            "events. Pass a dict, such as m.contour() or belief.pignistic(m)."
        )
    if frame is None and not hasattr(values, "items"):
        values = as_sequence(values, f"{what}'s values")
        frame = range(len(values))
    frame = as_frame([label for label, _ in values.items()] if frame is None else frame)
    return frame, frame.in_order(values, what)


def read_probabilities(
    distribution: Any, frame: FrameLike | None, assume: Any, normalize: bool | None = None
) -> tuple[Frame, ScaledArray, sympy.Basic]:
    """A distribution's frame, its probabilities in that order, and where they are valid.

    It is given as for `read_by_label`, or as a precise model.
    """
    validity = signs.read_condition(assume)
    if isinstance(distribution, Model):
        mass = as_mass(distribution)
        if (mass.focal.sizes != 1).any():
            raise InputError(
                f"{brief(distribution)} is not precise. Give each label a probability, as "
                "belief.pignistic does."
            )
        mass = mass if frame is None else mass.reorder(frame)
        return mass.frame, mass.focal.contour(), signs.conjoin(validity, mass.validity)
    frame, given = read_by_label(distribution, frame, "The distribution")
    read = read_array(given)
    return frame, *as_distribution(read, given, validity, "The probabilities", normalize)


def read_proportions(
    values: Any, validity: sympy.Basic, what: str
) -> tuple[ScaledArray, sympy.Basic]:
    """Numbers from 0 to 1, and `validity` narrowed to where they are so."""
    packed = read_array(values)
    if packed.is_rational:
        for place in (
            (packed.numerators.argmin(), packed.numerators.argmax()) if len(packed) else ()
        ):
            if not 0 <= packed[place] <= 1:
                raise InputError(f"{what} must be from 0 to 1, not {brief(packed[place])}.")
        return packed, validity
    distinct = list(dict.fromkeys(packed.values()))
    bounds = distinct + [1 - value for value in distinct]
    return packed, signs.require(validity, bounds, ">=", f"{what} is never from 0 to 1")
