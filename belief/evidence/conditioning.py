"""Conditioning a belief function, and the ways back from conditional beliefs."""

from __future__ import annotations

from typing import Any

import numpy as np

from belief.arguments import require_switch
from belief.arithmetic import signs
from belief.errors import FrameMismatchError, InputError, brief
from belief.evidence.normalization import normalized, rescaled
from belief.evidence.placing import check_sets, mask_at, placed, simple
from belief.evidence.products import TOO_MANY_PAIRS, added, intersections, unions
from belief.evidence.sources import read_by_label, read_proportions, read_sources
from belief.focal import FOCAL_WORDS, FocalSets
from belief.frame import Event, Frame, FrameLike, as_frame
from belief.masks import mask_of, positions
from belief.mass import MassFunction, as_mass
from belief.model import Model
from belief.progress import progress
from belief.words import as_words, word_count


def condition_dempster(model: Model, event: Event, *, normalize: bool = True) -> MassFunction:
    """Dempster's conditioning: the mass of B moves to `B ∩ event`. The frame stays the same.

    Unless `normalize=False`, the event must have a positive plausibility; with symbols, this joins
    the result's `validity`. It costs one pass.

    >>> from belief import MassFunction
    >>> m = MassFunction(["a", "b", "c"], {"a": 0.2, ("b", "c"): 0.3, "c": 0.5})
    >>> condition_dempster(m, {"a", "b"})
    MassFunction({a}: 2/5, {b}: 3/5)
    """
    require_switch(normalize, "normalize")
    mass = as_mass(model)
    frame, mask = mass.frame, mass.frame.mask(event)
    words = mass.focal.words & as_words([mask], len(frame))
    focal = FocalSets.merging(len(frame), words, mass.focal.weights)
    if not normalize:
        return MassFunction.unchecked(frame, focal, mass.validity)
    problem = f"The event {frame.describe(mask)} has plausibility 0. Discount the masses first."
    return normalized(frame, focal, mass.validity, problem)


def condition_geometric(model: Model, event: Event) -> MassFunction:
    """Geometric conditioning: only the non-empty subsets of the event keep their mass, rescaled.

    The event must have a positive belief; with symbols, this joins the result's `validity`. The
    frame stays the same. It costs one pass.

    >>> from belief import MassFunction
    >>> m = MassFunction(["a", "b", "c"], {"a": 0.2, ("b", "c"): 0.3, "c": 0.5})
    >>> condition_geometric(m, {"a", "b"})
    MassFunction({a}: 1)
    """
    mass = as_mass(model)
    frame, mask = mass.frame, mass.frame.mask(event)
    inside = mass.focal.select(mass.focal.nonempty & mass.focal.inside(mask))
    problem = (
        f"The event {frame.describe(mask)} has belief 0. belief.condition_dempster needs only a "
        "positive plausibility."
    )
    return rescaled(frame, inside, mass.validity, problem)


def ballooning_extension(
    model: Model, frame: FrameLike | None = None, *, given: Event | None = None
) -> MassFunction:
    """The least committed masses whose conditioning is `model`: each set gains all other labels.

    Either `frame` is larger than the model's own, or the model holds `given` an event of its own
    frame, or both. Its focal sets must lie within that event. It costs one pass, and accepts
    symbols.

    >>> from belief import bayesian
    >>> ballooning_extension(bayesian({"a": 0.3, "b": 0.7}), ["a", "b", "c"])
    MassFunction({a, c}: 3/10, {b, c}: 7/10)
    """
    mass = as_mass(model)
    if frame is None and given is None:
        raise InputError("Pass a larger frame, or as given= the event on which the masses hold.")
    known = mass.frame.full if given is None else mass.frame.mask(given)
    larger = mass.frame if frame is None else as_frame(frame)
    check_sets(len(mass), len(larger))
    masks = mass.focal.masks.tolist()
    for mask in masks:
        if mask & ~known:
            raise InputError(
                f"The focal set {mass.frame.describe(mask)} is not within the given event "
                f"{mass.frame.describe(known)}. Use belief.condition_dempster first."
            )
    if larger != mass.frame:
        places = _places(mass.frame, larger)
        moved = ([places[i] for i in positions(mask)] for mask in [known, *masks])
        known, *masks = (mask_at(some, len(larger)) for some in moved)
    grown = [mask | larger.full ^ known for mask in masks]
    focal = placed(len(larger), grown, mass.focal.weights)
    return MassFunction.unchecked(larger, focal, mass.validity)


def transition(model: Model, conditionals: Any) -> MassFunction:
    """The masses on an effect, from `model` on its cause and a belief function for each cause.

    `conditionals` is a mapping from the model's labels, or a sequence in their order. Each focal
    set passes its mass on to the `disjunctive` combination of its labels' conditionals, which is
    also the cost. With categorical ones this is a multivalued mapping. Symbols are accepted.

    >>> from belief import bayesian, simple_support
    >>> today = simple_support(["dry", "wet"], "dry", 0.5)
    >>> transition(today, {"dry": bayesian([1, 0]), "wet": bayesian([0.5, 0.5])})
    MassFunction({0}: 3/4, {0, 1}: 1/4)
    """
    mass = as_mass(model)
    frame, rows, validity = read_sources([mass.frame.in_order(conditionals, "The transition")])
    nothing = FocalSets.from_pairs(len(frame), {0: 1}, 1)
    parts: list[FocalSets] = []
    masks, held, largest = mass.focal.masks.tolist(), 0, 0
    # In a random order, the parts so far tell the size of the rest; the largest may be a fluke.
    for place in progress(np.random.default_rng(0).permutation(len(masks)).tolist(), "focal sets"):
        image = unions([rows[i] for i in positions(masks[place])] or [nothing])
        words = len(image) * (word_count(len(frame)) + 1)
        held, largest = held + words, max(largest, words)
        expected = largest + (held - largest) * len(masks) // (len(parts) + 1)
        FOCAL_WORDS.check(expected, "This transition, by an estimate,", TOO_MANY_PAIRS)
        parts.append(image.reweighted(image.weights * mass.focal.weights.take([place])))
    return MassFunction.unchecked(frame, added(parts), signs.conjoin(validity, mass.validity))


def generalized_bayes(
    likelihoods: Any,
    *,
    observed: Event | None = None,
    frame: FrameLike | None = None,
    normalize: bool = True,
    assume: Any = None,
) -> MassFunction:
    """Smets's generalised Bayesian theorem: the masses on the causes, after an observation.

    `likelihoods` gives the plausibility of the observation under each cause, as a mapping from
    labels or a sequence in the order of `frame` (by default 0..K-1). With `observed`, an event, it
    gives a belief function for each cause instead. A set's mass is the product of the likelihoods
    of its labels, and of 1 less those of the others. Bring in a prior with `dempster`. There are
    2^n focal sets, if n likelihoods are neither 0 nor 1. Symbols are accepted.

    >>> generalized_bayes({"a": 0.3, "b": 0.8, "c": 0})
    MassFunction({a}: 3/43, {b}: 28/43, {a, b}: 12/43)
    """
    require_switch(normalize, "normalize")
    frame, given = read_by_label(likelihoods, frame, "The likelihood")
    validity = signs.read_condition(assume)
    if observed is not None:
        masses = [as_mass(model) for model in given]
        validity = signs.conjoin(validity, *(mass.validity for mass in masses))
        given = [mass.plausibility(observed) for mass in masses]
    values, validity = read_proportions(given, validity, "A likelihood")
    doubts = 1 - values
    possible, uncertain = values.nonzero(), np.flatnonzero(values.nonzero() & doubts.nonzero())
    remedy = "Each likelihood other than 0 and 1 doubles the focal sets; use fewer causes."
    FOCAL_WORDS.check((word_count(len(frame)) + 10) << len(uncertain), "This posterior", remedy)
    parts = [FocalSets.from_pairs(len(frame), {mask_of(possible): 1}, 1)]
    for place in uncertain.tolist():
        parts.append(simple(len(frame), frame.full ^ 1 << place, doubts.take([place]), frame.full))
    if not normalize:
        return MassFunction.unchecked(frame, intersections(parts), validity)
    problem = "Every likelihood is 0, so no cause fits the observation. Pass normalize=False."
    return normalized(frame, intersections(parts), validity, problem)


def _places(frame: Frame, larger: Frame) -> list[int]:
    """The position of each label in a larger frame. Variables are matched by their names."""
    ours, theirs = list(frame.variables or ()), list(larger.variables or ())
    if not (ours and theirs):
        return [larger.index(label) for label in frame]
    if set(ours) != set(theirs):
        raise FrameMismatchError(
            f"The frames have different variables, {brief(ours)} and {brief(theirs)}. "
            "To add variables, use belief.extend or belief.embed_conditional."
        )
    order = [ours.index(name) for name in theirs]
    labels: Any = frame.labels
    return [larger.index(tuple(label[i] for i in order)) for label in labels]
