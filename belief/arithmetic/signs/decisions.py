"""For which valid values of the parameters a condition holds."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import sympy
from sympy.logic.boolalg import Boolean

from belief.arithmetic.signs.claims import (
    FALSE,
    SIGNS,
    TRUE,
    Claim,
    Formula,
    UnknownError,
    every,
    joined,
    own_signs,
    parse,
    sign_bit,
    symbols_of,
    to_boolean,
)
from belief.arithmetic.signs.constants import Point
from belief.arithmetic.signs.groups import Group, restricted, split
from belief.budget import changed_limits
from belief.errors import InputError, brief
from belief.evaluation import require_evaluation


@dataclass(frozen=True)
class Decision:
    """Where a condition holds among the valid values of the parameters.

    `holds` is True (for all of them), False (for none) or None. `condition` agrees with the given
    one on the valid values. With one parameter, `region` is the set of valid values where it
    holds. `example` and `counterexample` are valid values of every parameter where it holds and
    where it fails. If `holds` is None, either both are there, or `undecided` is True: the bounded
    work did not settle the question.
    """

    holds: bool | None
    condition: Boolean
    region: sympy.Set | None = None
    counterexample: dict[sympy.Symbol, sympy.Expr] | None = None
    example: dict[sympy.Symbol, sympy.Expr] | None = None
    undecided: bool = False


def decide(
    condition: Boolean, assume: Boolean = sympy.true, symbols: Iterable[sympy.Symbol] = ()
) -> Decision:
    """Where `condition` holds among the values that satisfy `assume`.

    `symbols` are further parameters, which the points of the result have to cover. Raises
    `InputError` if no value satisfies `assume`.

    >>> from sympy import Symbol
    >>> from belief.arithmetic.signs import decide
    >>> d = Symbol("d", nonnegative=True)
    >>> decide(d**2 >= 2 * d).region
    Union({0}, Interval(2, oo))
    """
    return _decide(parse(condition), assume, {*symbols, *getattr(condition, "free_symbols", ())})


def decide_all(
    values: Iterable[sympy.Expr],
    relation: str,
    assume: Boolean = sympy.true,
    symbols: Iterable[sympy.Symbol] = (),
) -> Decision:
    """`decide` for "every value `relation` 0", without building a relational for each.

    >>> from sympy import Symbol
    >>> from belief.arithmetic.signs import decide_all
    >>> e = Symbol("e")
    >>> decide_all([e, 1 - 2 * e, 1 - 3 * e], ">=", e >= 0).condition
    e <= 1/3
    """
    values = [sympy.sympify(value, strict=True) for value in values]
    return _decide(
        all_related(values, relation), assume, set(symbols).union(*map(symbols_of, values))
    )


def all_related(values: Iterable[sympy.Expr], relation: str) -> Formula:
    """The formula "every value `relation` 0", with the rational values already tested."""
    if relation not in SIGNS:
        raise InputError(f"The relation must be one of {', '.join(SIGNS)}, not {brief(relation)}.")
    signs, parts = SIGNS[relation], []
    for given in values:
        value = sympy.sympify(given, strict=True)
        if not value.is_Rational:
            parts.append(Claim(value, signs))
        elif not sign_bit(value.p) & signs:
            return FALSE
    return every(parts)


def _attempt(search: Callable[[], Point | None]) -> tuple[Point | None, bool]:
    """The point that a search finds, and whether there is proved to be none."""
    try:
        point = search()
    except UnknownError:
        return None, False
    return point, point is None


def _combined(points: list[Point | None]) -> dict[sympy.Symbol, sympy.Expr] | None:
    if any(point is None for point in points):
        return None
    return {symbol: value for point in points if point for symbol, value in point.items()}


def no_value_error(conditions: Sequence[Boolean], symbols: Iterable[sympy.Symbol]) -> InputError:
    """The error for conditions that hold together nowhere, with the likely cause."""
    remedy = "Loosen assume=, or the assumptions that the symbols were made with."
    if any(condition is sympy.false for condition in conditions):
        remedy += " Python reads `x == 1` as False: write `sympy.Eq(x, 1)`."
    for symbol in symbols:
        if not own_signs(symbol):
            return InputError(f"The parameter {symbol} is not real. Make it a real symbol.")
    shown = " and ".join(map(brief, conditions))
    return InputError(f"No value of the parameters satisfies {shown}. {remedy}")


def _decide(question: Formula, assume: Boolean, symbols: Iterable[sympy.Symbol]) -> Decision:
    require_evaluation()
    groups = split(parse(assume), question, symbols)
    valid = [_attempt(group.valid_point) for group in groups]
    if any(empty for _, empty in valid):
        raise no_value_error([assume], (symbol for group in groups for symbol in group.symbols))
    conditions = [group.condition() for group in groups]
    examples = [
        _attempt(g.example) if g.parts else found for g, found in zip(groups, valid, strict=True)
    ]
    counterexample, always = None, True
    for place, group in enumerate(groups):
        point, none = _attempt(group.counterexample) if group.parts else (None, True)
        always &= none
        if none:
            conditions[place] = sympy.true
        elif point is not None and counterexample is None:
            counterexample = _combined(
                [point if i == place else p for i, (p, _) in enumerate(valid)]
            )
    example = _combined([point for point, _ in examples])
    never = any(none for _, none in examples)
    holds = False if never else True if always else None
    condition = sympy.false if never else joined(sympy.And, conditions)
    region = None
    if len(groups) == 2 and len(groups[1].symbols) == 1:
        region = groups[1].region(sympy.false if never else conditions[1])
        if not never and (conditions[0] is not sympy.true or valid[0][0] is None):
            constant = joined(sympy.And, [conditions[0], *map(to_boolean, groups[0].assumed)])
            region = restricted(groups[1].symbols[0], constant, region)
    undecided = holds is None and (example is None or counterexample is None)
    return Decision(holds, condition, region, counterexample, example, undecided)


def entails(assume: Boolean, condition: Boolean) -> bool:
    """Whether `condition` is proved to hold wherever `assume` does. Answers are cached.

    >>> from sympy import symbols
    >>> from belief.arithmetic.signs import entails
    >>> x, y = symbols("x y")
    >>> entails((x > 0) & (y > x), x * y > 0), entails(x > 0, x > 1)
    (True, False)
    """
    return condition is sympy.true or condition == assume or proves(assume, parse(condition))


def proves(assume: Boolean, question: Formula) -> bool:
    """`entails` for a formula."""
    # What could not be proved under one set of limits may be proved under another.
    require_evaluation()
    return question == TRUE or _proves(assume, question, changed_limits())


@lru_cache(maxsize=1 << 14)
def _proves(assume: Boolean, question: Formula, limits: Hashable) -> bool:
    groups = split(parse(assume), question)
    return all(group.always() for group in groups if group.parts) or _contradictory(assume, limits)


@lru_cache(maxsize=256)
def _contradictory(assume: Boolean, limits: Hashable) -> bool:
    return is_empty(split(parse(assume), TRUE))


def is_empty(groups: Iterable[Group]) -> bool:
    """Whether it is proved that the parts hold at no valid point."""
    return any(_attempt(group.example)[1] for group in groups)
