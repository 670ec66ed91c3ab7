"""Hall and Lawry's iterative rescaling method."""

from __future__ import annotations

import numpy as np
from flint import fmpq

from belief.arithmetic.reading import Number, read_whole
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.focal import FocalSets
from belief.masks import masks_by_size
from belief.mass import MassFunction
from belief.progress import progress
from credal.approximation.tables import REMEDY, lower_table, read_subject
from credal.credal_set import Subject

RESCALING_LABELS = Limit("rescaling_labels", 15, "labels", "credal")
RESCALING_DIGITS = Limit("rescaling_digits", 10_000, "digits in one mass", "credal")


def iterative_rescaling(model: Subject, *, decimals: Number | None = None) -> MassFunction:
    """A belief function below a lower probability P, by the method of Hall and Lawry (2004).

    Events are visited by size, and within a size in dictionary order of the frame, so the result
    depends on the order of the labels. Each gets the mass that makes its belief P. If that is
    negative, it gets none, and its largest subsets, down to the size at which they have enough
    mass, are scaled down to make up the difference. It costs 3^K steps. No symbols are accepted.

    The result is exact, but its fractions can double in length at each rescaling. With `decimals`,
    rescaled masses are rounded down to that many places; the result still lies below P exactly.

    >>> from belief import Capacity
    >>> from credal import iterative_rescaling
    >>> iterative_rescaling(Capacity(["a", "b", "c"], lambda event: [0, 0, "1/2", 1][len(event)]))
    MassFunction({a, b}: 1/3, {a, c}: 1/3, {b, c}: 1/3)
    """
    model = read_subject(model)
    frame, job = model.frame, "Iterative rescaling"
    RESCALING_LABELS.check(len(frame), job, REMEDY)
    grid = None
    if decimals is not None:
        places = read_whole(decimals, "decimals", 1)
        RESCALING_DIGITS.check(places, job)
        grid = 10**places
    table, denominator = lower_table(model)
    masses = np.full(len(table), fmpq(0), dtype=object)
    focal = np.zeros(0, dtype=np.int64)
    for event in progress(masks_by_size(len(frame)).tolist(), job):
        inside = focal[focal & event == focal]
        left = fmpq(int(table[event]), denominator) - masses[inside].sum()
        if left > 0:
            masses[event], focal = left, np.append(focal, event)
        elif left < 0:
            basin, held = _basin(masses, inside, -left)
            factor = 1 + left / held
            masses[basin] *= factor
            if grid is not None:
                masses[basin] = [fmpq((mass * grid).floor(), grid) for mass in masses[basin]]
            else:
                digits = max(mass.height_bits() for mass in masses[basin]) * 3 // 10
                RESCALING_DIGITS.check(digits, job, "Give decimals=30, or use outer_belief.")
    masses[-1] += 1 - masses.sum()  # what the last rounding left over
    return MassFunction.unchecked(frame, FocalSets.from_table(ScaledArray.of(masses)))


def _basin(masses: np.ndarray, inside: np.ndarray, needed: fmpq) -> tuple[np.ndarray, fmpq]:
    """The largest focal sets, in whole sizes, that hold the `needed` mass; and what they hold."""
    sizes, held = np.bitwise_count(inside), fmpq(0)
    for size in np.unique(sizes)[::-1]:
        held += masses[inside[sizes == size]].sum()
        if held >= needed:
            break
    return inside[sizes >= size], held
