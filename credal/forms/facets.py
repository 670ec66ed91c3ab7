"""The shortest list of rules that gives a credal set."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from credal.assessments import Assessment, Assessments
from credal.forms.constraints import Constraints
from credal.forms.form import Form
from credal.forms.intervals import Intervals
from credal.polyhedra import Polyhedron, essential_rows, implicit_equalities
from credal.polyhedra.integers import to_flint

FACET_STEPS = Limit("facet_steps", 10**10, "steps (constraints² × labels)", "credal")


def facets(form: Form) -> tuple[Assessment, ...]:
    """Independent equalities that, with the total, give the affine hull; then one rule a facet."""
    closed = form.closed if isinstance(form, Constraints) else form
    if isinstance(closed, Intervals):
        return _facets_of_intervals(closed)
    given, size = form.polyhedron, form.size
    FACET_STEPS.check(len(given.rows) ** 2 * size, "Finding the facets", "Bounds need no facets.")
    rows = np.vstack([given.rows[-1:], np.eye(size, dtype=np.int64), given.rows[:-1]])
    bounds = [1, *[0] * size, *given.bounds[:-1]]
    whole = Polyhedron(rows, bounds, equal=[0], free=True)
    flat = implicit_equalities(whole)[0]
    echelon, _, rank = to_flint(rows[flat].T).rref()
    pivots = [next(i for i, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]
    equalities = np.flatnonzero(flat)[pivots][1:]
    # Rows that come from an enumeration are the facets already, but for those of the simplex.
    essential = essential_rows(Polyhedron(rows, bounds, equal=flat, free=True))
    inequalities = [row for row in essential if not flat[row]]
    rules = [_rule(form, rows[row], bounds[row]) for row in equalities]
    fixed = [rule.upper if rule.lower is None else rule.lower for rule in rules]
    return (
        *(replace(rule, lower=b, upper=b) for rule, b in zip(rules, fixed, strict=True)),
        *(_rule(form, rows[row], bounds[row]) for row in inequalities),
    )


def _facets_of_intervals(form: Intervals) -> tuple[Assessment, ...]:
    """A label's bound is a facet if the other labels can still move once it is reached."""
    lower, upper = form.reachable
    widths = upper - lower
    free = widths.nonzero()
    fixed = np.flatnonzero(~free)[: form.size - 1].tolist()
    rules = [Assessment(frozenset([form.frame[i]]), None, lower[i], lower[i]) for i in fixed]
    above, below, is_segment = upper.total() - 1, 1 - lower.total(), free.sum() == 2
    for i in np.flatnonzero(free).tolist():
        if is_segment or widths[i] < above:
            rules.append(Assessment(frozenset([form.frame[i]]), lower=lower[i]))
        if not is_segment and widths[i] < below:
            rules.append(Assessment(frozenset([form.frame[i]]), upper=upper[i]))
    return tuple(rules)


def _rule(form: Form, row: np.ndarray, bound: object) -> Assessment:
    """`row @ p >= bound`, with the least value of the row moved to 0 and no common factor."""
    shifted = row.astype(object) - int(row.min())
    divisor = int(np.gcd.reduce(shifted))
    gamble = ScaledArray.over((shifted // divisor).tolist())
    price = (ScaledArray.of([bound]) - int(row.min())) / divisor
    flipped = gamble.bound == 1 and 2 * gamble.total() > form.size  # name the smaller event
    if flipped:
        gamble, price = gamble - 1, price - 1
    rows = Assessments.unchecked(
        form.frame, gamble.take(np.newaxis), price, flipped=np.array([bool(flipped)])
    )
    return rows.statement(0)
