"""The relative likelihood η of the next observation."""

from __future__ import annotations

from collections.abc import Sequence

import sympy

from belief.arithmetic.reading import to_sympy
from belief.budget import Limit
from belief.frame import Label
from predictive.counts import CountsLike, as_counts
from predictive.methods.im.ranking import growth

BITS = Limit("relative_likelihood_bits", 10**8, "bits", "predictive")
_FEW_COUNTS = 12


def relative_likelihood(counts: CountsLike) -> dict[Label, sympy.Expr]:
    """Martin's η for each category, by which the prediction IM ranks the next observation.

    It is the largest likelihood of the sample followed by that category, divided by the largest
    over all categories. That comes to `g(N_k) / g(max N)` with `g(j) = (j+1)^(j+1) / j^j`. The
    values are exact, with about `N log N` digits for a largest count N. Counts may be symbols.

    >>> from predictive import relative_likelihood
    >>> relative_likelihood({"a": 2, "b": 1, "c": 0})
    {'a': 1, 'b': 16/27, 'c': 4/27}
    """
    read = as_counts(counts)
    values = read.complete("The relative likelihood")
    whole = {int(value) for value in values if value.is_Integer}
    most = max(whole, default=0)
    BITS.check(4 * len(whole) * most * most.bit_length(), "The exact relative likelihood")
    if all(value.is_Integer for value in values):
        best = growth(most)
        ratios = {count: to_sympy(growth(count) / best) for count in whole}
        return {label: ratios[int(value)] for label, value in zip(read.frame, values, strict=True)}
    best = _symbolic_growth(_largest(values, most))
    return {label: _symbolic_growth(v) / best for label, v in zip(read.frame, values, strict=True)}


def _largest(values: Sequence[sympy.Expr], most: int) -> sympy.Expr:
    """`most` is the largest number. sympy takes milliseconds to compare each pair of symbols."""
    rivals = {value for value in values if not value.is_Integer or value == most}
    return sympy.Max(*rivals, evaluate=len(rivals) <= _FEW_COUNTS)


def _symbolic_growth(count: sympy.Expr) -> sympy.Expr:
    if count.is_Integer:
        return to_sympy(growth(int(count)))
    return (count + 1) ** (count + 1) / count**count
