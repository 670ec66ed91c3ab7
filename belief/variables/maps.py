"""Carrying masses between a fine frame and a coarse one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from belief.arguments import require_switch
from belief.budget import Limit
from belief.errors import FrameMismatchError, InputError, InputTypeError, LabelError, brief
from belief.focal import FocalSets
from belief.frame import Event, Frame, FrameLike, Label, as_frame, bounded_labels
from belief.mass import MassFunction, as_mass
from belief.model import Model

EXTENDED_BITS = Limit("extension_bits", 2**33, "bits (focal sets times labels)")


def extend(mass: Model, frame: Frame) -> MassFunction:
    """The vacuous extension to a product frame with more variables: it says nothing of them.

    Each focal set becomes its cylinder. The cost is focal sets times labels; symbols are accepted.

    >>> import belief
    >>> sky = belief.Frame.product({"rain": [True, False]})
    >>> street = belief.Frame.product({"rain": [True, False], "wet": [True, False]})
    >>> seen = belief.simple_support(sky, sky.where(rain=True), support=0.7)
    >>> belief.extend(seen, street)[street.where(rain=True)]
    7/10
    """
    source, frame = as_mass(mass), as_frame(frame)
    if frame == source.frame:
        return source
    parents = projection(frame, source.frame)
    return _carried(source, frame, lambda members: members[:, parents])


def marginalize(mass: Model, variables: Any) -> MassFunction:
    """The marginal on some variables of a product frame: each focal set becomes its projection.

    `variables` is one name or a list, in the order wanted. The cost is focal sets times labels;
    symbols are accepted.

    >>> import belief
    >>> street = belief.Frame.product({"rain": [True, False], "wet": [True, False]})
    >>> wet = belief.marginalize(belief.categorical(street, (True, True)), "wet")
    >>> wet.belief(wet.frame.where(wet=True))
    1
    """
    source = as_mass(mass)
    domains = domains_of(source.frame)
    frame = Frame.product({name: domains[name] for name in read_names(variables, domains)})
    if frame == source.frame:
        return source
    return _image(source, frame, projection(source.frame, frame))


def refine(
    mass: Model, parts: Mapping[Any, Iterable[Label]], *, frame: FrameLike | None = None
) -> MassFunction:
    """Split each label into its `parts`, which partition the finer frame. Nothing is added.

    The finer frame lists the parts in order, unless `frame` is given. The cost is focal sets times
    labels; symbols are accepted.

    >>> import belief
    >>> m = belief.MassFunction(["wet", "dry"], {"wet": 0.6, ("wet", "dry"): 0.4})
    >>> belief.refine(m, {"wet": ["rain", "snow"], "dry": "sun"})
    MassFunction({rain, snow}: 3/5, {rain, snow, sun}: 2/5)
    """
    source = as_mass(mass)
    given = source.frame.in_order(parts, "The refinement")
    groups = [_labels_in(group) if isinstance(group, Iterator) else group for group in given]
    if frame is None:
        frame = (label for group in groups for label in _labels_in(group))
    fine = as_frame(frame)
    _check_carried(source, fine)
    parents = _parents(fine, source.frame, groups)
    return _carried(source, fine, lambda members: members[:, parents])


def coarsen(mass: Model, parts: Mapping[Any, Event], *, inner: bool = False) -> MassFunction:
    """Merge labels: `parts` maps each new label to old ones, and has to partition the frame.

    A focal set becomes the parts that it meets, which keeps belief and plausibility; with
    `inner=True`, the parts that it contains. The cost is focal sets times labels; symbols are
    accepted.

    >>> import belief
    >>> m = belief.MassFunction(["rain", "snow", "sun"], {"rain": 0.6, ("snow", "sun"): 0.4})
    >>> belief.coarsen(m, {"wet": ["rain", "snow"], "dry": "sun"})
    MassFunction({wet}: 3/5, {wet, dry}: 2/5)
    """
    require_switch(inner, "inner")
    source = as_mass(mass)
    if not hasattr(parts, "items"):
        raise InputTypeError(f"Map each new label to the old ones it merges; got {brief(parts)}.")
    coarse = Frame([label for label, _ in parts.items()])
    parents = _parents(source.frame, coarse, (group for _, group in parts.items()))
    return _image(source, coarse, parents, inner)


def embed_conditional(mass: Model, frame: Frame, *, given: Event) -> MassFunction:
    """Smets's conditional embedding: "`mass`, if `given` is true", as a mass function on `frame`.

    Each focal set becomes its cylinder, joined with all that lies outside `given`. One such source
    for each row of each table turns a Bayesian network into input for `marginal`. The cost is
    focal sets times labels; symbols are accepted.

    >>> import belief
    >>> street = belief.Frame.product({"rain": [True, False], "wet": [True, False]})
    >>> ground = belief.Frame.product({"wet": [True, False]})
    >>> likely = belief.MassFunction(ground, {(True,): 0.9, (False,): 0.1})
    >>> rule = belief.embed_conditional(likely, street, given=street.where(rain=True))
    >>> rule.plausibility((True, False)), rule.plausibility((False, False))
    (1/10, 1)
    """
    extended = extend(mass, frame)
    frame, focal = extended.frame, extended.focal
    outside = frame.full ^ frame.mask(given)
    joined = FocalSets.merging(len(frame), focal.masks | outside, focal.weights)
    return MassFunction.unchecked(frame, joined, extended.validity)


def domains_of(frame: Frame) -> Mapping[Any, tuple[Label, ...]]:
    """Each variable's values, for a frame that has to be a product."""
    if frame.variables is None:
        raise InputError(f"{frame!r} has no variables. Make the frame with Frame.product.")
    return frame.variables


def read_names(variables: Any, known: Mapping[Any, Any]) -> list[Any]:
    """The variables that one name or a list of names stands for."""
    listed = [variables] if _is_among(variables, known) else _labels_in(variables)
    for name in listed:
        if not _is_among(name, known):
            raise LabelError(f"There is no variable {brief(name)} among {brief(list(known))}.")
    if len(set(listed)) < len(listed):
        raise LabelError(f"A variable is repeated in {brief(listed)}; name each once.")
    return listed


def check_same_values(name: Any, first: tuple[Label, ...], second: tuple[Label, ...]) -> None:
    if first != second and set(first) != set(second):
        raise FrameMismatchError(
            f"The variable {brief(name)} has the values {brief(first)} in one frame and "
            f"{brief(second)} in another. Give it the same values in both."
        )


def projection(fine: Frame, coarse: Frame) -> np.ndarray:
    """For each label of a product frame, its position in a frame with some of its variables."""
    domains, kept = domains_of(fine), domains_of(coarse)
    read_names(list(kept), domains)
    strides, stride = {}, len(coarse)
    for name, values in kept.items():
        check_same_values(name, values, domains[name])
        stride //= len(values)
        strides[name] = {value: place * stride for place, value in enumerate(values)}
    parents = np.zeros(1, dtype=np.int64)
    for name, values in domains.items():
        steps = [strides[name][value] if name in kept else 0 for value in values]
        parents = np.add.outer(parents, steps).ravel()
    return parents


def _is_among(name: Any, known: Mapping[Any, Any]) -> bool:
    try:
        return name in known
    except TypeError:
        return False


def _labels_in(group: Any) -> list[Any]:
    if isinstance(group, str | bytes) or not isinstance(group, Iterable):
        return [group]
    if isinstance(group, set | frozenset):
        return sorted(group, key=_sort_key)
    return list(bounded_labels(group))


def _sort_key(label: Any) -> str:
    try:
        return repr(label)
    except ValueError:  # Python refuses to print integers of thousands of digits
        return brief(label)


def _parents(fine: Frame, coarse: Frame, groups: Iterable[Event]) -> np.ndarray:
    parents = np.full(len(fine), -1)
    for place, group in enumerate(groups):
        labels: list[Any] = [group] if group in fine else _labels_in(group)
        if not labels:
            raise LabelError(f"{brief(coarse[place])} has no parts; give it at least one.")
        for label in labels:
            if parents[fine.index(label)] not in (-1, place):
                raise LabelError(f"{brief(label)} is in two parts; the parts cannot overlap.")
            parents[fine.index(label)] = place
    if parents.min() < 0:
        raise LabelError(f"{brief(fine[int(parents.argmin())])} is in no part; put it in one.")
    return parents


def _image(
    mass: MassFunction, frame: Frame, parents: np.ndarray, inner: bool = False
) -> MassFunction:
    order = np.argsort(parents)
    starts = np.searchsorted(parents[order], np.arange(len(frame)))
    join = np.logical_and if inner else np.logical_or
    return _carried(mass, frame, lambda members: join.reduceat(members[:, order], starts, axis=1))


def _check_carried(mass: MassFunction, frame: Frame) -> None:
    EXTENDED_BITS.check(len(mass) * len(frame), "Carrying these masses to the new frame")


def _carried(
    mass: MassFunction, frame: Frame, move: Callable[[np.ndarray], np.ndarray]
) -> MassFunction:
    _check_carried(mass, frame)
    return MassFunction.unchecked(frame, mass.focal.carried(len(frame), move), mass.validity)
