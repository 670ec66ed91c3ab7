"""Lower and upper entropy, as global optima."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import sympy
from flint import arb, fmpq

from belief.arithmetic.approximate import as_float
from belief.arithmetic.irrational import in_base, log_sum, read_base
from belief.arithmetic.precision import working_precision
from belief.arithmetic.reading import Number, to_sympy
from belief.arithmetic.scaled import ScaledArray
from belief.display import Displayed, short
from belief.frame import Label
from belief.model import Model
from credal.credal_set import core
from credal.entropy.ascent import ascend
from credal.entropy.levelling import most_even_point
from credal.forms.form import Form
from credal.vertices import Vertices

ROWS_AT_ONCE = 1 << 16
FLOAT_MARGIN = 1e-9  # a float entropy of a million labels errs by less than 1e-13


@dataclass(frozen=True, repr=False)
class Entropy(Displayed):
    """`value` is the exact entropy of `distribution`, which belongs to the model.

    The extreme is proved to lie within `error` of `value`; an `error` of 0 means that it is exact.
    """

    value: sympy.Expr
    distribution: Mapping[Label, sympy.Expr]
    base: sympy.Expr
    error: sympy.Expr = sympy.S.Zero

    def __float__(self) -> float:
        return as_float(self.value)

    def __repr__(self) -> str:
        within = f"within {self.error.evalf(2)}" if self.error else "exact"
        shown = short(self.value) if self.value.free_symbols else f"{float(self):.6f}"
        return f"Entropy({shown} in base {self.base}, {within})"


def upper_entropy(model: Model, *, base: Number = 2) -> Entropy:
    """The greatest entropy of a distribution in the model; for masses, the aggregate uncertainty.

    It is exact for belief functions, 2-monotone capacities and intervals, and wherever the uniform
    distribution fits. Elsewhere the best distribution is irrational in general: the result is a
    rational one, with a proved `error`, usually below 1e-10. No vertices are listed. The model must
    be rational.

    >>> import credal
    >>> box = credal.CredalSet.from_intervals(["a", "b", "c"], lower=[0.5, 0, 0], upper=[1, 1, 1])
    >>> most = credal.upper_entropy(box)
    >>> most.value, most.distribution
    (3/2, {'a': 1/2, 'b': 1/4, 'c': 1/4})
    """
    form, base = _rational_form(model), read_base(base)
    if form.two_monotone:
        return _result(form, most_even_point(form), fmpq(0), base)
    return _result(form, *ascend(form), base)


def lower_entropy(model: Model, *, base: Number = 2) -> Entropy:
    """The least entropy of a distribution in the model.

    Entropy is concave, so this compares the vertices, or the points that were given for them. The
    model must be rational.

    >>> import credal
    >>> box = credal.CredalSet.from_intervals(["a", "b", "c"], lower=[0.1] * 3, upper=[0.8] * 3)
    >>> credal.lower_entropy(box)
    Entropy(0.921928 in base 2, exact)
    """
    form, base = _rational_form(model), read_base(base)
    return _result(form, *_least(form.rows), base)


def _rational_form(model: Model) -> Form:
    form = core(model).form
    form.require_rational("Entropy")
    return form


def _result(form: Form, point: ScaledArray, error_in_nats: fmpq, base: sympy.Expr) -> Entropy:
    distribution = dict(zip(form.frame, point.values(), strict=True))
    error = to_sympy(error_in_nats) * sympy.ceiling(1 / sympy.log(base))
    positive = point.take(point.nonzero())
    return Entropy(
        in_base(log_sum(-positive, positive, sympy.true), base), distribution, base, error
    )


def _least(vertices: Vertices) -> tuple[ScaledArray, fmpq]:
    """Floats rule out the vertices that are plainly worse, and intervals compare the rest."""
    from scipy.special import entr

    tops, bottoms = vertices.numerators, vertices.denominators
    runs = (slice(start, start + ROWS_AT_ONCE) for start in range(0, len(tops), ROWS_AT_ONCE))
    rough = np.concatenate(
        [entr((tops[run] / bottoms[run, None]).astype(float)).sum(axis=1) for run in runs]
    )
    close = tops[rough <= rough.min() + FLOAT_MARGIN].tolist()
    shapes = {tuple(sorted(row)): row for row in close[::-1]}
    with working_precision(256 + 4 * max(map(sum, shapes)).bit_length()):
        balls = {shape: _ball(shape) for shape in shapes}
        best = min(balls, key=lambda shape: balls[shape].upper())
        rivals = [shape for shape in balls if not balls[shape] > balls[best]]
        exact = all(_same_entropy(shape, best) for shape in rivals)
        error = fmpq(0) if exact else max((balls[best] - balls[r]).upper().fmpq() for r in rivals)
    return ScaledArray.over(shapes[best], sum(best)), error


def _ball(weights: tuple[int, ...]) -> arb:
    total = sum(weights)
    return arb(total).log() - sum(arb(w).log() * w for w in weights if w) / total


def _same_entropy(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
    """Whether the two are proved equal, which they are when they have the same probabilities."""
    scale, other_scale = sum(first), sum(second)
    return all(a * other_scale == b * scale for a, b in zip(first, second, strict=True))
