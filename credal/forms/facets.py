"""The shortest list of rules that gives a credal set."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from flint import fmpq

from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.progress import progress
from credal.assessments import Assessment, Assessments, single
from credal.forms.constraints import Constraints
from credal.forms.core import TABLE_LABELS, Core
from credal.forms.core_facets import blocks_and_facets
from credal.forms.form import Form
from credal.forms.intervals import Intervals
from credal.polyhedra import Polyhedron, essential_rows, implicit_equalities
from credal.polyhedra.integers import narrowed, product, to_flint

FACET_STEPS = Limit("facet_steps", 10**10, "steps (constraints² × labels)", "credal")


def facets(form: Form) -> tuple[Assessment, ...]:
    """Independent equalities that, with the total, give the affine hull; then one rule a facet."""
    if isinstance(form, Constraints):
        form = form.closed or form
    if isinstance(form, Intervals):
        return _facets_of_intervals(form)
    if isinstance(form, Core):
        return _facets_of_core(form)
    if form.two_monotone and form.size <= TABLE_LABELS and not form.is_precise:
        return _facets_of_core(Core(form.to_capacity()))
    given, size = form.polyhedron, form.size
    rows = np.vstack([given.rows[-1:], np.eye(size, dtype=np.int64), given.rows[:-1]])
    bounds = [1, *[0] * size, *given.bounds[:-1]]
    whole = Polyhedron(rows, bounds, equal=[0], free=True)
    flat, inequalities = _sifted(whole) if form.has_constraints else _touched(whole, form)
    echelon, _, rank = to_flint(rows[flat].T).rref()
    pivots = [next(i for i, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]
    equalities = np.flatnonzero(flat)[pivots][1:]
    rules = _rules(form, whole, equalities)
    fixed = [rule.upper if rule.lower is None else rule.lower for rule in rules]
    return (
        *(replace(rule, lower=b, upper=b) for rule, b in zip(rules, fixed, strict=True)),
        *_rules(form, whole, inequalities),
    )


def _sifted(whole: Polyhedron) -> tuple[np.ndarray, list[int]]:
    """The mask of the rows that are always tight, and one row a facet, by linear programs."""
    count, size = whole.rows.shape
    FACET_STEPS.check((count - size) ** 2 * size, "Finding the facets", "Bounds need no facets.")
    flat = implicit_equalities(whole)[0]
    essential = essential_rows(Polyhedron(whole.rows, whole.bounds, equal=flat, free=True))
    return flat, [row for row in essential if not flat[row]]


def _touched(whole: Polyhedron, form: Form) -> tuple[np.ndarray, list[int]]:
    """`_sifted`, where the rows after those of the simplex are the facets of the vertices.

    Rows that touch the same vertices give the same facet, and the first of them is the plainest.
    """
    points = form.vertices.numerators
    flat, found = np.zeros(len(whole.rows), dtype=bool), set()
    first: dict[bytes, int] = {}
    for index, (row, bound) in enumerate(zip(whole.rows, whole.bounds, strict=True)):
        tight = product(points, row.astype(object) * int(bound.q) - int(bound.p)) == 0
        flat[index] = tight.all()
        place = first.setdefault(np.packbits(tight).tobytes(), index)
        if index > form.size and tight.any() and not flat[index]:
            found.add(place)
    return flat, sorted(found)


def _facets_of_core(form: Core) -> tuple[Assessment, ...]:
    blocks, events = blocks_and_facets(form)
    frame, lower = form.frame, form.lower_probability
    rules = [Assessment(frame.event(block), None, lower(block), lower(block)) for block in blocks]
    del rules[-1]
    for mask in progress(events, "Listing the facets"):
        if 2 * mask.bit_count() > form.size:  # name the smaller event
            rules.append(Assessment(frame.event(frame.full ^ mask), upper=1 - lower(mask)))
        else:
            rules.append(Assessment(frame.event(mask), lower=lower(mask)))
    return tuple(rules)


def _facets_of_intervals(form: Intervals) -> tuple[Assessment, ...]:
    """A label's bound is a facet if the other labels can still move once it is reached."""
    lower, upper = form.reachable
    widths = upper - lower
    free = widths.nonzero()
    fixed = np.flatnonzero(~free)[: form.size - 1].tolist()
    rules = [Assessment(single(form.frame, i), None, lower[i], lower[i]) for i in fixed]
    above, below, is_segment = upper.total() - 1, 1 - lower.total(), free.sum() == 2
    for i in np.flatnonzero(free).tolist():
        if is_segment or widths[i] < above:
            rules.append(Assessment(single(form.frame, i), lower=lower[i]))
        if not is_segment and widths[i] < below:
            rules.append(Assessment(single(form.frame, i), upper=upper[i]))
    return tuple(rules)


def _rules(form: Form, whole: Polyhedron, chosen: Any) -> list[Assessment]:
    """The chosen rows, each with its least value moved to 0 and no common factor."""
    rows = whole.rows[chosen].astype(object)
    least = rows.min(axis=1)
    rows -= least[:, None]
    divisors = np.gcd.reduce(rows, axis=1)
    rows //= divisors[:, None]
    flipped = (rows.max(axis=1) == 1) & (2 * rows.sum(axis=1) > form.size)  # name the smaller event
    prices = [
        fmpq(whole.bounds[row] - shift) / divisor - int(flip)
        for row, shift, divisor, flip in zip(chosen, least, divisors, flipped, strict=True)
    ]
    gambles = ScaledArray(narrowed(rows - flipped[:, None]))
    stated = Assessments.unchecked(form.frame, gambles, ScaledArray.of(prices), flipped=flipped)
    return list(map(stated.statement, progress(range(len(rows)), "Listing the facets")))
