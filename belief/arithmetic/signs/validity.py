"""The condition under which a model is valid: reading it, adding to it, substituting in it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sized
from functools import lru_cache

import numpy as np
import sympy
from sympy.logic.boolalg import Boolean

from belief.arithmetic.growth import applied, check_power
from belief.arithmetic.reading import NESTING, check_nesting, exact_floats
from belief.arithmetic.signs.claims import (
    FALSE,
    REAL,
    TRUE,
    ZERO,
    Claim,
    Formula,
    conjuncts,
    difference,
    every,
    joined,
    mapped,
    own_signs,
    parse,
    rules_out,
    symbols_in,
    symbols_of,
    to_boolean,
)
from belief.arithmetic.signs.constants import check_arguments, holds_at
from belief.arithmetic.signs.decisions import all_related, decide, is_empty, no_value_error
from belief.arithmetic.signs.groups import split
from belief.budget import Limit, changed_limits
from belief.errors import InputError, InputTypeError, brief
from belief.evaluation import require_evaluation

LISTED_CONDITIONS = Limit("listed_conditions", 5000, "conditions")


def read_condition(assume: object) -> Boolean:
    """A user's `assume=` as one Boolean: None, a bool, a sympy Boolean or an iterable of those.

    >>> from sympy import Symbol
    >>> from belief.arithmetic.signs import read_condition
    >>> x = Symbol("x")
    >>> read_condition([x > 0, x <= 0.1])
    (x <= 1/10) & (x > 0)
    """
    require_evaluation()
    return _read_condition(assume, 0)


def _read_condition(assume: object, depth: int) -> Boolean:
    if assume is None or isinstance(assume, bool | np.bool_):
        return sympy.true if assume is None or assume else sympy.false
    if isinstance(assume, Boolean):
        check_nesting(assume)
        if assume.has(sympy.Float):
            assume = exact_floats(assume)
        parse(assume)  # refuses what is not about real parameters
        return assume
    if isinstance(assume, Iterable) and not isinstance(assume, str | bytes | Mapping | sympy.Set):
        NESTING.check(depth + 1, "This list of conditions, at the least,")
        if not isinstance(assume, Sized):
            assume = list(LISTED_CONDITIONS.head(assume))
            LISTED_CONDITIONS.check(len(assume), "This iterator, at the least,", "Pass a list.")
        return joined(sympy.And, (_read_condition(part, depth + 1) for part in assume))
    raise InputTypeError(
        "`assume` must be a sympy condition such as `x <= 1`, or a list of them, "
        f"not {brief(assume)}."
    )


def _shortened(formula: Formula) -> Boolean:
    """A short form, given only the symbols' own assumptions; false if proved to hold nowhere."""
    groups = [group for group in split(TRUE, formula) if group.parts]
    conditions = [group.condition() for group in groups]
    return sympy.false if is_empty(groups) else joined(sympy.And, conditions)


def require(
    validity: Boolean, values: Iterable[sympy.Expr], relation: str, message: str
) -> Boolean:
    """The short conjunction of `validity` and "every value `relation` 0".

    Raises `InputError`, beginning with `message`, if that is proved to hold nowhere.

    >>> from sympy import Symbol, true
    >>> from belief.arithmetic.signs import require
    >>> e = Symbol("e", positive=True)
    >>> require(true, [e, 1 - e, 1 - 3 * e], ">=", "A mass is negative.")
    e <= 1/3
    """
    demands = all_related(values, relation)
    if demands == TRUE:
        return validity
    result = _shortened(every([parse(validity), demands]))
    if result is sympy.false:
        if not symbols_in(demands):
            raise InputError(message)
        where = "" if validity is sympy.true else f" with {brief(validity)}"
        raise InputError(
            f"{message.rstrip().removesuffix('.')}. No value of the parameters{where} "
            f"satisfies {brief(to_boolean(every(conjuncts(demands)[:6])))}"
            f"{' and the rest' if len(conjuncts(demands)) > 6 else ''}."
        )
    return result


def conjoin(*validities: Boolean) -> Boolean:
    """The short conjunction. Raises `InputError` if it is proved to hold nowhere.

    >>> from sympy import Symbol
    >>> from belief.arithmetic.signs import conjoin
    >>> x = Symbol("x")
    >>> conjoin(x <= 1, x**2 <= 4)
    (x >= -2) & (x <= 1)
    """
    distinct = tuple(dict.fromkeys(v for v in validities if v is not sympy.true))
    return _conjoined(distinct, changed_limits()) if distinct else sympy.true


@lru_cache(maxsize=1024)
def _conjoined(validities: tuple[Boolean, ...], limits: Hashable) -> Boolean:
    result = _shortened(every(map(parse, validities)))
    if result is sympy.false:
        raise no_value_error(validities, (s for v in validities for s in v.free_symbols))
    return result


def substitute(validity: Boolean, values: Mapping[sympy.Symbol, sympy.Expr]) -> Boolean:
    """The validity after the symbols are replaced, all at once, by numbers or expressions.

    Each replacement has to be real and to have the sign and integrality that its symbol declares.
    Raises `InputError`, which shows the valid region, if the values are proved to lie outside it.

    >>> from sympy import Symbol
    >>> from belief.arithmetic.signs import substitute
    >>> e, t = Symbol("e", positive=True), Symbol("t")
    >>> substitute(e <= 1, {e: 2 * t})
    (t <= 1/2) & (t > 0)
    >>> substitute(e <= 1, {e: 2})
    Traceback (most recent call last):
    belief.errors.InputError: The model is not valid at e = 2. ... e in Interval.Lopen(0, 1).
    """
    exact = {symbol: sympy.sympify(value, strict=True) for symbol, value in values.items()}
    demands = [_declared(symbol, value) for symbol, value in exact.items()]
    result = _shortened(every([_replaced(parse(validity), exact), *demands]))
    if result is sympy.false:
        at = ", ".join(f"{symbol} = {brief(value)}" for symbol, value in exact.items())
        raise InputError(
            f"The model is not valid at {at}. It is valid {_valid_values(validity, exact)}."
        )
    return result


def _declared(symbol: sympy.Symbol, value: sympy.Expr) -> Formula:
    """What a symbol's own assumptions demand of its replacement."""
    demands: list[Formula] = [Claim(value, own_signs(symbol))]
    if symbol.is_integer:
        whole = (value - 1) / 2 if symbol.is_odd else value / 2 if symbol.is_even else value
        if not whole.is_integer:
            demands.append(Claim(difference(whole, sympy.floor(whole, evaluate=False)), ZERO))
    if not symbols_of(value) and rules_out(symbol, value):
        return FALSE
    return every(demands)


def _replaced(formula: Formula, values: Mapping[sympy.Symbol, sympy.Expr]) -> Formula:
    if not isinstance(formula, Claim):
        return mapped(formula, lambda part: _replaced(part, values))
    symbols = symbols_of(formula.value)
    if all(symbol in values and not symbols_of(values[symbol]) for symbol in symbols):
        holds = holds_at(formula, values)
        if holds is not None:
            return TRUE if holds else FALSE
    return Claim(_inserted(formula.value, values), formula.signs)


def _inserted(value: sympy.Basic, values: Mapping[sympy.Symbol, sympy.Expr]) -> sympy.Basic:
    """The value with the replacements, unevaluated so that no pole cancels."""
    if value.is_Symbol or symbols_of(value).isdisjoint(values):
        return values.get(value, value)
    if isinstance(value, sympy.Piecewise):
        pairs = [
            (_inserted(b, values), to_boolean(_replaced(parse(test), values)))
            for b, test in value.args
        ]
        return sympy.Piecewise(*pairs, evaluate=False)
    if (
        value.is_Add
        or value.is_Mul
        or value.is_Pow
        or isinstance(value, sympy.core.function.Application)
    ):
        parts = [_inserted(part, values) for part in value.args]
        check_arguments(value.func, parts)
        if value.is_Pow:
            check_power(*parts)
        if all(p.is_Rational for p in parts) and (number := applied(value.func, parts)).is_Rational:
            return number
        return value.func(*parts, evaluate=False)
    return value.subs(values, simultaneous=True)


def _valid_values(validity: Boolean, symbols: Iterable[sympy.Symbol]) -> str:
    everything = sorted({*symbols, *validity.free_symbols}, key=str)
    if len(everything) == 1:
        return f"for {everything[0]} in {decide(sympy.true, validity, everything).region}"
    parts = [] if validity is sympy.true else [str(validity)]
    for symbol in everything:
        if own_signs(symbol) != REAL or symbol.is_integer:
            parts.append(f"{symbol} is in {decide(sympy.true, symbols=[symbol]).region}")
    return f"where {' and '.join(parts)}" if parts else "for real values"
