"""Exact feasibility of linear claims, strict ones included.

This is the simplex method for bounded variables with Bland's rule. A number is a pair `(a, b)`
that stands for `a + b d`, with `d` positive and small enough; `x > 1` is then `x >= (1, 1)`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from flint import fmpq

from belief.arithmetic.signs.claims import NEGATIVE, POSITIVE, ZERO, Claim

Number = tuple[fmpq, fmpq]
Row = dict[int, fmpq]
_ZERO, _ONE = fmpq(0), fmpq(1)


def linear_point(
    claims: Iterable[Claim], size: int, spend: Callable[[int], None]
) -> list[fmpq] | None:
    """A point of `size` coordinates that satisfies convex linear claims, or None if there is none.

    `spend` is told the work of each step, and may raise to stop the search.
    """
    lower: dict[int, Number] = {}
    upper: dict[int, Number] = {}
    rows: dict[int, Row] = {}
    for claim in claims:
        coefficients, constant = claim.value.linear
        if len(coefficients) == 1:
            name = claim.value.variables[0]
        else:
            name = size + len(rows)
            rows[name] = coefficients
        gap = _ZERO if claim.signs & ZERO else _ONE
        if not claim.signs & NEGATIVE:
            lower[name] = max(lower.get(name, (-constant, gap)), (-constant, gap))
        if not claim.signs & POSITIVE:
            upper[name] = min(upper.get(name, (-constant, -gap)), (-constant, -gap))
    if any(name in upper and bound > upper[name] for name, bound in lower.items()):
        return None
    values = {name: lower.get(name) or upper.get(name) or (_ZERO, _ZERO) for name in range(size)}
    for name, row in rows.items():
        values[name] = (
            sum((c * values[j][0] for j, c in row.items()), _ZERO),
            sum((c * values[j][1] for j, c in row.items()), _ZERO),
        )
    while True:
        spend(1 + sum(map(len, rows.values())) // 16)
        for name in sorted(rows):
            if (rising := name in lower and values[name] < lower[name]) or (
                name in upper and values[name] > upper[name]
            ):
                break
        else:
            return _concrete(values, lower, upper)[:size]
        for entering, coefficient in sorted(rows[name].items()):
            if values[entering] != (upper if (coefficient > 0) == rising else lower).get(entering):
                break
        else:
            return None
        _pivot(rows, values, name, entering, (lower if rising else upper)[name])


def _pivot(
    rows: dict[int, Row], values: dict[int, Number], leaving: int, entering: int, target: Number
) -> None:
    """Move `leaving` to its target by changing `entering`, and exchange their roles."""
    row = rows.pop(leaving)
    pivot = row[entering]
    a, b = (target[0] - values[leaving][0]) / pivot, (target[1] - values[leaving][1]) / pivot
    values[leaving], values[entering] = target, (values[entering][0] + a, values[entering][1] + b)
    solved = {j: -c / pivot for j, c in row.items() if j != entering} | {leaving: 1 / pivot}
    for name, other in rows.items():
        if (weight := other.get(entering)) is not None:
            values[name] = (values[name][0] + weight * a, values[name][1] + weight * b)
            changed = other | {j: other.get(j, _ZERO) + weight * c for j, c in solved.items()}
            rows[name] = {j: c for j, c in changed.items() if c and j != entering}
    rows[entering] = solved


def _concrete(
    values: dict[int, Number], lower: dict[int, Number], upper: dict[int, Number]
) -> list[fmpq]:
    """The values for a `d` that is small enough for every bound."""
    pairs = [(bound, values[name]) for name, bound in lower.items()]
    pairs += [(values[name], bound) for name, bound in upper.items()]
    small = min([_ONE, *((b[0] - a[0]) / (a[1] - b[1]) for a, b in pairs if a[1] > b[1])])
    return [a + b * small for a, b in values.values()]
