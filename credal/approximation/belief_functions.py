"""The nearest belief function below a lower probability, and the nearest above it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache

import numpy as np

from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.focal import FocalSets
from belief.frame import Frame
from belief.mass import MassFunction
from belief.model import Model
from belief.set_function import SetFunction
from belief.transforms import subset_differences
from credal.approximation.classes import EventClasses
from credal.approximation.program import Program, optimal_face
from credal.approximation.quadratic import QuadraticProgram
from credal.approximation.tables import APPROXIMATION_LABELS, REMEDY, lower_table, read_subject
from credal.credal_set import CredalSet, Subject, core
from credal.forms.core import Core
from credal.polyhedra.integers import Array

APPROXIMATION_EVENTS = Limit("approximation_events", 1 << 14, "distinct kinds of event", "credal")


def outer_belief(model: Subject) -> MassFunction:
    """The belief function nearest to a lower probability P among those that lie below it.

    Its credal set holds the model's. It has the least `Σ_A (P(A) - bel(A))`, and of those that do,
    the least `Σ_A (P(A) - bel(A))²`. That solution is unique, and is returned exactly. The cost is
    exponential in the number of labels, and less where some are alike. No symbols are accepted.

    >>> from belief import Capacity
    >>> from credal import outer_belief
    >>> outer_belief(Capacity(["a", "b", "c"], lambda event: [0, 0, "1/2", 1][len(event)]))
    MassFunction({a, b}: 1/3, {a, c}: 1/3, {b, c}: 1/3)
    """
    return _nearest(model, inner=False)


def inner_belief(model: Subject) -> MassFunction:
    """The belief function nearest to a lower probability P among those that lie above it.

    Its lower probabilities are at least the model's. It has the least `Σ_A (bel(A) - P(A))`, with
    the tie-break, exactness and cost of `outer_belief`. There is one if and only if P avoids sure
    loss; otherwise the error shows the losing bet. No symbols are accepted.

    >>> from belief import Capacity
    >>> from credal import inner_belief
    >>> inner = inner_belief(Capacity(["a", "b", "c"], lambda event: [0, 0, "1/2", 1][len(event)]))
    >>> inner["a"], inner[{"a", "b"}]
    (1/6, 1/6)
    """
    return _nearest(model, inner=True)


def check_size(kinds: Sequence[Hashable], job: str, remedy: str) -> None:
    """Refuse too large a program. Labels whose `kinds` are equal can be exchanged."""
    APPROXIMATION_LABELS.check(len(kinds), job, remedy)
    APPROXIMATION_EVENTS.check(math.prod(n + 1 for n in Counter(kinds).values()), job, remedy)


def _nearest(model: Subject, inner: bool) -> MassFunction:
    model = read_subject(model)
    frame, job = model.frame, "An approximation by a belief function"
    held = model.underlying if isinstance(model, Model) else model
    if isinstance(held, CredalSet) and isinstance(held.form, Core):
        held = held.form.model
    if isinstance(held, MassFunction):
        held.require_normal("lower probabilities")
        return held
    APPROXIMATION_LABELS.check(len(frame), job, REMEDY)
    if not isinstance(held, SetFunction) and 1 << len(frame) > APPROXIMATION_EVENTS.value:
        check_size(_seeming_kinds(held), job, REMEDY)  # before a costly table is made
    table, denominator = lower_table(model)
    masses = ScaledArray(table, denominator).linear(subset_differences, len(table))
    if masses.numerators.min() >= 0:
        return _mass_function(frame, masses)
    classes = EventClasses.of_table(table)
    APPROXIMATION_EVENTS.check(len(classes), job, REMEDY)
    solution = _solve(classes, table[classes.examples].astype(object), inner)
    if solution is None:
        core(model)  # raises the error that shows the losing bet
    assert solution is not None
    masses = ScaledArray(solution[0], solution[1] * denominator).reduced()
    return _mass_function(frame, masses.take(classes.of_event))


def _seeming_kinds(model: Model) -> list[int]:
    """For each label, the first that no bound on one or two labels tells apart from it."""
    frame, places = model.frame, range(len(model.frame))

    @cache
    def bounds(mask: int) -> tuple[object, object]:
        return model.lower_probability(frame.event(mask)), model.upper_probability(
            frame.event(mask)
        )

    def alike(i: int, j: int) -> bool:
        others = [0, *(1 << k for k in places if k not in (i, j))]
        return all(bounds(1 << i | other) == bounds(1 << j | other) for other in others)

    return [next(i for i in places if i == j or alike(i, j)) for j in places]


def _solve(classes: EventClasses, bounds: Array, inner: bool) -> tuple[Array, int] | None:
    """The mass of an event in each class, in the unit of `bounds`, over a denominator."""
    sizes, everything = classes.sizes, np.arange(len(classes))
    supersets = sizes << (classes.labels - np.bitwise_count(classes.examples).astype(np.int64))
    signs = np.full(len(classes), 1 if inner else -1, dtype=np.int8)
    # The total is only bounded above by 1. Mass on the frame lowers the cost, so it reaches 1.
    signs[[0, -1]] = -1
    program = Program(classes, signs, bounds, supersets - 2 * sizes if inner else -supersets)
    face = optimal_face(program)
    if face is None:
        return None

    def spread(point: Array) -> Array:
        masses = np.zeros(len(classes), dtype=object)
        masses[face.columns] = point
        return masses

    point, denominator = QuadraticProgram(
        classes.gram(face.columns),
        classes.zeta_transposed(sizes * bounds)[face.columns],
        classes.block(everything, face.columns) * signs[:, None],
        signs * bounds,
        face.binding,
        lambda point, denominator: program.slacks(spread(point), denominator),
    ).minimizer(face.vertex)
    return spread(point), denominator


def _mass_function(frame: Frame, table: ScaledArray) -> MassFunction:
    return MassFunction.unchecked(frame, FocalSets.from_table(table))
