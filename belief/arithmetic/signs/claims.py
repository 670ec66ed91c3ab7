"""Conditions as trees of sign claims, which cost far less to build than sympy's relationals."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

from belief.errors import InputTypeError, brief

# A set of signs is a sum of these bits.
NEGATIVE, ZERO, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, REAL = 3, 5, 6, 7
SIGNS = {
    "<": NEGATIVE,
    "==": ZERO,
    "<=": NONPOSITIVE,
    ">": POSITIVE,
    "!=": NONZERO,
    ">=": NONNEGATIVE,
}
_RELATIONS = {signs: relation for relation, signs in SIGNS.items()}
_KINDS = {"integer", "noninteger", "even", "odd", "prime", "composite"}
_KINDS |= {"rational", "irrational", "algebraic", "transcendental"}
_LONG = 40  # sympy's And and Or take too long to tidy more arguments than this


class UnknownError(Exception):
    """The method at hand cannot settle the question within its limit."""


def sign_bit(number: Any) -> int:
    """The sign of a rational number, as a set of one sign."""
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else ZERO


def mirrored(signs: int) -> int:
    """The signs of `-x`, for `x` with the given signs."""
    return (signs & ZERO) | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


@dataclass(frozen=True, slots=True)
class Claim:
    """`value` is defined, is real, and has one of the `signs`."""

    value: Any
    signs: int


@dataclass(frozen=True, slots=True)
class Every:
    """All the parts hold."""

    parts: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Either:
    """Some part holds."""

    parts: tuple[Formula, ...]


Formula = Claim | Every | Either
TRUE, FALSE = Every(()), Either(())


def every(parts: Iterable[Formula]) -> Formula:
    """The conjunction, flat and without repeats."""
    return _joined(parts, Every, FALSE)


def either(parts: Iterable[Formula]) -> Formula:
    """The disjunction, flat and without repeats."""
    return _joined(parts, Either, TRUE)


def _joined(parts: Iterable[Formula], kind: type[Every | Either], absorbing: Formula) -> Formula:
    flat: dict[Formula, None] = {}
    for part in parts:
        if isinstance(part, kind):
            flat.update(dict.fromkeys(part.parts))
        elif part == absorbing:
            return absorbing
        else:
            flat[part] = None
    return next(iter(flat)) if len(flat) == 1 else kind(tuple(flat))


def mapped(formula: Every | Either, change: Callable[[Formula], Formula]) -> Formula:
    """The conjunction or disjunction of `change` of each part."""
    return (every if isinstance(formula, Every) else either)(map(change, formula.parts))


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    """The parts that all have to hold."""
    return formula.parts if isinstance(formula, Every) else (formula,)


def claims_in(formula: Formula) -> Iterator[Claim]:
    """The leaves of the tree."""
    if isinstance(formula, Claim):
        yield formula
    else:
        for part in formula.parts:
            yield from claims_in(part)


def symbols_in(formula: Formula) -> frozenset[sympy.Symbol]:
    """The parameters of a formula whose values are sympy expressions."""
    return frozenset().union(*(symbols_of(claim.value) for claim in claims_in(formula)))


@lru_cache(maxsize=1 << 14)
def symbols_of(value: sympy.Basic) -> frozenset[sympy.Symbol]:
    """`value.free_symbols`, without walking through shared terms again."""
    if value.is_Add or value.is_Mul:
        return frozenset().union(*map(symbols_of, value.args))
    return frozenset(value.free_symbols)


def difference(left: sympy.Expr, right: sympy.Expr) -> sympy.Expr:
    """`left - right`, unevaluated so that no pole cancels."""
    if right.is_Number:
        return left - right
    return sympy.Add(left, sympy.Mul(-1, right, evaluate=False), evaluate=False)


@lru_cache(maxsize=4096)
def parse(condition: Boolean) -> Formula:
    """A sympy Boolean as a formula."""
    if condition in (sympy.true, sympy.false):
        return TRUE if condition else FALSE
    if isinstance(condition, sympy.And | sympy.Or):
        return (every if isinstance(condition, sympy.And) else either)(map(parse, condition.args))
    if isinstance(condition, sympy.Rel) and all(isinstance(a, sympy.Expr) for a in condition.args):
        left, right, signs = condition.lhs, condition.rhs, SIGNS[condition.rel_op]
        if left in (sympy.oo, -sympy.oo):
            left, right, signs = right, left, mirrored(signs)
        if right in (sympy.oo, -sympy.oo):
            return Claim(left, REAL) if signs & sign_bit(-right) else FALSE
        return Claim(difference(left, right), signs)
    plain = condition
    if isinstance(condition, sympy.Contains):
        with suppress(AttributeError, NotImplementedError, ValueError):  # few sets are relations
            plain = condition.args[1].as_relational(condition.args[0])
    elif isinstance(condition, sympy.Not) and isinstance(condition.args[0], sympy.Contains):
        plain = sympy.Not(to_boolean(parse(condition.args[0])))
    elif isinstance(condition, sympy.logic.boolalg.BooleanFunction):
        plain = condition.to_nnf(simplify=False)
    if plain == condition:
        raise InputTypeError(
            f"{brief(condition)} is not a condition on real parameters. Write inequalities, "
            "`sympy.Eq` or `sympy.Ne`, joined by `&`, `|` and `~`."
        )
    return parse(plain)


def own_signs(symbol: sympy.Symbol) -> int:
    """The signs that a symbol's own assumptions leave to it as a real number."""
    if symbol.is_real is False:
        return 0
    allowed = (symbol.is_negative, symbol.is_zero, symbol.is_positive)
    return sum(1 << place for place, answer in enumerate(allowed) if answer is not False)


def declared_kinds(symbol: sympy.Symbol) -> dict[str, bool]:
    """What a symbol declares beside its sign, such as `{"is_integer": True}`."""
    return {f"is_{name}": fact for name, fact in symbol.assumptions0.items() if name in _KINDS}


def rules_out(symbol: sympy.Symbol, value: sympy.Expr) -> bool:
    """Whether a number is plainly not of the kind, or a rational not of the sign, of a symbol."""
    # Asked for a sign, sympy trusts a few digits, or tests a long integer for being prime.
    if value.is_Rational and not sign_bit(value.p) & own_signs(symbol):
        return True
    return any(getattr(value, name) == (not fact) for name, fact in declared_kinds(symbol).items())


def related(left: sympy.Expr, signs: int, right: sympy.Expr) -> Boolean:
    """The sympy relation which says that `left - right` has one of the signs."""
    if signs in (0, REAL):
        return sympy.true if signs else sympy.false
    return sympy.Rel(left, right, _RELATIONS[signs], evaluate=False)


def joined(kind: type, parts: Iterable[Boolean]) -> Boolean:
    """`sympy.And` or `sympy.Or` of the parts, in time that is linear when they are many."""
    distinct = [part for part in dict.fromkeys(parts) if part is not kind.identity]  # type: ignore[attr-defined]
    return kind(*distinct) if len(distinct) <= _LONG else kind(*distinct, evaluate=False)


def to_boolean(formula: Formula) -> Boolean:
    """A formula as a sympy Boolean that `subs` can evaluate at poles and negative radicands too."""
    if not isinstance(formula, Claim):
        kind = sympy.And if isinstance(formula, Every) else sympy.Or
        return joined(kind, map(to_boolean, formula.parts))
    value, signs = formula.value, formula.signs
    guards = list(_guards(value))
    if value.is_Add:
        value = sympy.Add(*(_signed(term) for term in value.args))
    constant, rest = value.as_coeff_Add()
    if all(term.could_extract_minus_sign() for term in sympy.Add.make_args(rest)):
        constant, rest, signs = -constant, -rest, mirrored(signs)
    if signs == REAL and value.atoms(sympy.Function):  # no guard describes its domain
        return related(rest**2, NONNEGATIVE, sympy.S.Zero) & joined(sympy.And, guards)
    return joined(sympy.And, [related(rest, signs, -constant), *guards])


def _signed(term: sympy.Expr) -> sympy.Expr:
    """Undo the unevaluated negation that `difference` makes."""
    return -term.args[1] if term.is_Mul and len(term.args) == 2 and term.args[0] == -1 else term


def _guards(value: sympy.Expr) -> Iterator[Boolean]:
    """Conditions under which the powers and logarithms in `value` are real."""
    if not symbols_of(value):
        return
    if isinstance(value, sympy.Piecewise):
        yield from _branch_guards(value)
        return
    signs = REAL
    if isinstance(value, sympy.log):
        signs = POSITIVE
    elif value.is_Pow and value.exp.is_Rational:
        signs = (REAL if value.exp.is_Integer else NONNEGATIVE) & (
            NONZERO if value.exp < 0 else REAL
        )
    elif value.is_Pow and not value.exp.is_integer:
        signs = NONNEGATIVE
    if signs != REAL and symbols_of(base := value.args[0]):
        if not base.is_Symbol or own_signs(base) & ~signs:
            yield to_boolean(Claim(base, signs))
        if value.is_Pow:
            yield from _guards(value.exp)
    else:
        for part in value.args:
            yield from _guards(part)


def _branch_guards(value: sympy.Piecewise) -> Iterator[Boolean]:
    """That some branch is taken, and its guards. Only a test that is always defined is negated."""
    earlier: list[Boolean] = []
    for branch, test in value.args:
        if not all(leaf.value.is_polynomial() for leaf in claims_in(parse(test))):
            return
        if guards := list(_guards(branch)):
            yield sympy.Or(*earlier, ~test, sympy.And(*guards))
        earlier.append(test)
    yield sympy.Or(*earlier)
