"""From claims about sympy expressions to claims about polynomials.

Each term that is not a rational function gets a variable of its own and a *definition*, a formula
that its true value satisfies. For `Max`, `Min`, `Abs`, `sign`, `floor`, `Piecewise` and radicals
the definition leaves no other value. For other terms it lists true facts, so a proof that there
is no solution stands, while a solution has to be checked.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import sympy
from flint import fmpq_mpoly, fmpq_mpoly_ctx

from belief.arithmetic.reading import to_fmpq, to_sympy
from belief.arithmetic.signs.claims import (
    FALSE,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    TRUE,
    ZERO,
    Claim,
    Formula,
    UnknownError,
    claims_in,
    either,
    every,
    mapped,
    own_signs,
    parse,
    symbols_of,
)
from belief.arithmetic.signs.constants import UndefinedError, finite_ball, value_at
from belief.arithmetic.signs.expansion import LARGEST_POWER, is_expanded
from belief.arithmetic.signs.polynomials import claim, negated, variables_in
from belief.arithmetic.signs.roots import defining_polynomial, ends_of

_MOST_COMPARED = 8  # terms of one kind whose order is spelled out, pair by pair
_BOUNDS = {sympy.sin: 1, sympy.cos: 1, sympy.tanh: 1, sympy.erf: 1, sympy.atan: 2}


class Quotient(NamedTuple):
    """`above / below`. Where `defined` holds, `below` is not zero."""

    above: fmpq_mpoly
    below: fmpq_mpoly
    defined: Formula = TRUE

    def minus(self, other: Quotient) -> fmpq_mpoly:
        """A polynomial with the sign of the difference."""
        common = self.below.gcd(other.below)
        mine, theirs = self.below / common, other.below / common
        return (self.above * theirs - other.above * mine) * mine * other.below

    @property
    def signed(self) -> fmpq_mpoly:
        """A polynomial with the same sign."""
        return self.above * self.below


def _is_radical(value: sympy.Expr) -> bool:
    return bool(
        value.is_Pow
        and value.exp.is_Rational
        and not value.exp.is_Integer
        and max(abs(value.exp.p), value.exp.q) <= LARGEST_POWER
    )


def _operands(value: sympy.Expr) -> list[sympy.Expr]:
    if isinstance(value, sympy.Piecewise):
        tested = [leaf.value for _, test in value.args for leaf in claims_in(parse(test))]
        return [branch for branch, _ in value.args] + tested
    if isinstance(value, sympy.CRootOf) or not all(isinstance(a, sympy.Expr) for a in value.args):
        return []
    return list(value.args)


class Encoding:
    """One polynomial ring for some formulas. Its first variables are the `symbols`.

    `relations` has, for the variable of each algebraic term, a polynomial in it and earlier
    variables that vanishes wherever the term is defined. The last variable is spare.
    """

    def __init__(self, symbols: Iterable[sympy.Symbol], formulas: Iterable[Formula]) -> None:
        self.symbols = list(symbols)
        seen: set[sympy.Expr] = set()
        waiting = [leaf.value for formula in formulas for leaf in claims_in(formula)]
        while waiting:
            if (value := waiting.pop()) not in seen:
                seen.add(value)
                waiting += _operands(value)
        terms = [value for value in seen if not is_expanded(value)]
        # A function of unknown domain takes a second variable, whose sign says if it is defined.
        size = len(self.symbols) + sum(1 if _is_case(term) else 2 for term in terms) + 1
        self.ring = fmpq_mpoly_ctx.get(("v", size), "lex")
        self.integers = {place for place, symbol in enumerate(self.symbols) if symbol.is_integer}
        self.relations: dict[int, fmpq_mpoly] = {}
        self.terms: dict[int, sympy.Expr] = {}
        self._one = self.ring.constant(1)
        self._definitions: dict[int, Formula] = {}
        self._roots: dict[tuple[sympy.Expr, int], fmpq_mpoly] = {}
        self._known = {s: Quotient(self.ring.gen(i), self._one) for i, s in enumerate(self.symbols)}
        self.own = every(claim(self._known[s].above, own_signs(s)) for s in self.symbols)

    def encode(self, formula: Formula) -> Formula:
        """The formula in terms of polynomials."""
        if not isinstance(formula, Claim):
            return mapped(formula, self.encode)
        value = self.quotient(formula.value)
        signed = value.above if formula.signs in (ZERO, NONZERO) else value.signed
        return every([value.defined, claim(signed, formula.signs)])

    def with_definitions(self, formula: Formula) -> Formula:
        """An encoded formula, and what is known of the variables in it."""
        if not self._definitions:
            return formula
        needed: dict[int, Formula] = {}
        waiting = sorted(variables_in(formula))
        while waiting:
            if (place := waiting.pop()) in self._definitions and place not in needed:
                needed[place] = self._definitions[place]
                waiting += sorted(variables_in(needed[place]))
        rising = [
            self.terms[p]
            for p in sorted(needed)
            if self.terms[p].func in (sympy.exp, sympy.log, sympy.Pow)
        ]
        pairs = combinations(rising, 2) if len(rising) <= _MOST_COMPARED else ()
        return every([formula, *needed.values(), *(self._order(*pair) for pair in pairs)])

    def decode(self, raw: fmpq_mpoly) -> sympy.Expr:
        """A polynomial in the symbols alone, as an expression."""
        return sympy.Add(
            *(
                sympy.Mul(
                    to_sympy(c),
                    *(s ** int(n) for s, n in zip(self.symbols, powers, strict=False) if n),
                )
                for powers, c in raw.terms()
            )
        )

    def quotient(self, value: sympy.Expr) -> Quotient:
        """The value as a quotient of polynomials."""
        if value not in self._known:
            self._known[value] = (
                self._arithmetic(value) if is_expanded(value) else self._term(value)
            )
        return self._known[value]

    def _arithmetic(self, value: sympy.Expr) -> Quotient:
        if value.is_Rational:
            return Quotient(self.ring.constant(to_fmpq(value)), self._one)
        if value.is_Pow:
            return self._power(self.quotient(value.base), value.exp.p)
        parts = [self.quotient(part) for part in value.args]
        above, below, _ = parts[0]
        for part in parts[1:]:
            if value.is_Mul:
                above, below = above * part.above, below * part.below
            elif below == part.below:
                above = above + part.above
            else:
                common = below.gcd(part.below)
                mine, theirs = below / common, part.below / common
                above, below = above * theirs + part.above * mine, below * theirs
        if not below.is_one():
            common = above.gcd(below)
            above, below = above / common, below / common
        return Quotient(above, below, every(part.defined for part in parts))

    def _power(self, base: Quotient, exponent: int) -> Quotient:
        if exponent >= 0:
            return Quotient(base.above**exponent, base.below**exponent, base.defined)
        if base.above.is_zero():
            return Quotient(self._one, self._one, FALSE)
        defined = every([base.defined, claim(base.above, NONZERO)])
        return Quotient(base.below**-exponent, base.above**-exponent, defined)

    def _fresh(self, value: sympy.Expr) -> tuple[int, Quotient]:
        place = len(self.symbols) + len(self.terms)
        self.terms[place] = value
        return place, Quotient(self.ring.gen(place), self._one)

    def _term(self, value: sympy.Expr) -> Quotient:
        parts = [self.quotient(part) for part in _operands(value)]
        if _is_radical(value):
            return self._radical(value, parts[0])
        place, new = self._fresh(value)
        if _is_case(value):
            cases = self._cases(value, parts)
            gaps = [new.above * result.below - result.above for _, result in cases]
            facts = either(
                every([test, claim(gap, ZERO)]) for (test, _), gap in zip(cases, gaps, strict=True)
            )
            if isinstance(value, sympy.Piecewise):
                defined = either(every([test, result.defined]) for test, result in cases)
                if value.args[-1].cond is sympy.true and all(r.defined == TRUE for _, r in cases):
                    defined = TRUE
            else:
                defined = every(part.defined for part in parts)
            if isinstance(value, sympy.Max | sympy.Min):  # implied, but they save most splits
                signs = NONNEGATIVE if isinstance(value, sympy.Max) else NONPOSITIVE
                facts = every([facts, *(claim(new.minus(part), signs) for part in parts)])
            self.relations[place] = (
                math.prod(gaps, start=self._one) if len(gaps) < 9 else self._one * 0
            )
        elif isinstance(value, sympy.floor | sympy.ceiling):
            self.integers.add(place)
            defined, way = parts[0].defined, 1 if isinstance(value, sympy.floor) else -1
            beyond = Quotient(new.above + way, self._one)
            facts = every(
                [
                    claim(way * parts[0].minus(new), NONNEGATIVE),
                    claim(way * beyond.minus(parts[0]), POSITIVE),
                ]
            )
        else:
            defined, facts = self._facts(value, place, new, parts)
        self._definitions[place] = either([negated(defined), facts])
        return Quotient(new.above, self._one, defined)

    def _cases(self, value: sympy.Expr, parts: list[Quotient]) -> list[tuple[Formula, Quotient]]:
        """Tests that cover the term's domain, each with the value that the term then has."""
        first = parts[0]
        if isinstance(value, sympy.Max | sympy.Min):
            return [(TRUE, part) for part in parts]  # the caller adds that it bounds every part
        if isinstance(value, sympy.Abs):
            opposite = Quotient(-first.above, first.below)
            return [
                (claim(first.signed, NONNEGATIVE), first),
                (claim(first.signed, NEGATIVE), opposite),
            ]
        if isinstance(value, sympy.sign):
            steps = ((-1, NEGATIVE), (0, ZERO), (1, POSITIVE))
            return [
                (claim(first.signed, s), Quotient(self._one * step, self._one)) for step, s in steps
            ]
        tests = [self.encode(parse(test)) for _, test in value.args]
        return [(every([test, *map(negated, tests[:i])]), parts[i]) for i, test in enumerate(tests)]

    def _radical(self, value: sympy.Expr, base: Quotient) -> Quotient:
        degree = value.exp.q
        defined = every([base.defined, claim(base.signed, NONNEGATIVE)])
        if (value.base, degree) not in self._roots:
            place, new = self._fresh(
                sympy.Pow(value.base, sympy.Rational(1, degree), evaluate=False)
            )
            root = self._roots[value.base, degree] = new.above
            self._known.setdefault(self.terms[place], Quotient(root, self._one, defined))
            self.relations[place] = root**degree * base.below - base.above
            facts = [claim(root, NONNEGATIVE), claim(self.relations[place], ZERO)]
            if value.base.is_Rational and value.base > 0:
                facts.append(_enclosed(root, self.terms[place]))
            self._definitions[place] = either([negated(defined), every(facts)])
        return self._power(
            Quotient(self._roots[value.base, degree], self._one, defined), value.exp.p
        )

    def _facts(
        self, value: sympy.Expr, place: int, new: Quotient, parts: list[Quotient]
    ) -> tuple[Formula, Formula]:
        """Where a term without an exact definition is defined, and what is true of it there."""
        variable, one = new.above, Quotient(self._one, self._one)
        if not symbols_of(value):
            try:
                facts = _enclosed(variable, value_at(value, {}))
            except UndefinedError:
                return FALSE, TRUE
            except UnknownError:
                pass
            else:
                if isinstance(value, sympy.CRootOf):
                    coefficients = enumerate(defining_polynomial(value).coeffs())
                    self.relations[place] = sum(c * variable**n for n, c in coefficients)
                    facts = every([facts, claim(self.relations[place], ZERO)])
                return TRUE, facts
        inner = every(part.defined for part in parts)
        if isinstance(value, sympy.exp):
            tangent = claim(Quotient(variable - 1, self._one).minus(parts[0]), NONNEGATIVE)
            return inner, every(
                [claim(variable, POSITIVE), _same_sign(variable - 1, parts[0].signed), tangent]
            )
        if isinstance(value, sympy.log):
            tangent = claim(parts[0].minus(Quotient(variable + 1, self._one)), NONNEGATIVE)
            defined = every([inner, claim(parts[0].signed, POSITIVE)])
            return defined, every([_same_sign(variable, parts[0].minus(one)), tangent])
        if value.func in _BOUNDS:
            bound = _BOUNDS[value.func]
            return inner, every(
                [claim(variable + bound, NONNEGATIVE), claim(variable - bound, NONPOSITIVE)]
            )
        if value.is_Add or value.is_Mul:
            return inner, TRUE
        if value.is_Pow and value.exp.is_Integer:
            return self._high_power(value.exp.p, variable, parts[0])
        perhaps = claim(self._fresh(sympy.S.NaN)[1].above, POSITIVE)
        if value.is_Pow:
            base, exponent = parts
            positive, zero = claim(base.signed, POSITIVE), claim(base.above, ZERO)
            usual = every(
                [
                    claim(variable, POSITIVE),
                    _same_sign(variable - 1, base.minus(one) * exponent.signed),
                    _same_sign(new.minus(base), base.minus(one) * exponent.minus(one)),
                ]
            )
            at_zero = either([claim(exponent.signed, NONPOSITIVE), claim(variable, ZERO)])
            at_zero = every(
                [at_zero, either([claim(exponent.above, NONZERO), claim(variable - 1, ZERO)])]
            )
            defined = either(
                [
                    positive,
                    every([zero, claim(exponent.signed, NONNEGATIVE)]),
                    every(
                        [claim(base.signed, NEGATIVE), TRUE if value.exp.is_integer else perhaps]
                    ),
                ]
            )
            facts = every([either([negated(positive), usual]), either([negated(zero), at_zero])])
            return every([inner, defined]), facts
        if isinstance(value, sympy.gamma):
            positive = claim(parts[0].signed, POSITIVE)
            return every([inner, either([positive, perhaps])]), either(
                [negated(positive), claim(variable, POSITIVE)]
            )
        return every([inner, perhaps]), TRUE

    def _high_power(
        self, exponent: int, variable: fmpq_mpoly, base: Quotient
    ) -> tuple[Formula, Formula]:
        """`_facts` for a whole power that is not expanded: its sign, and its side of 1."""
        cases = []
        for way in 1, -1:
            size = variable * way ** (exponent % 2)
            beyond_one = Quotient(way * base.above, base.below).minus(
                Quotient(self._one, self._one)
            )
            side = _same_sign(size - 1, beyond_one if exponent > 0 else -beyond_one)
            cases.append(every([claim(way * base.signed, POSITIVE), claim(size, POSITIVE), side]))
        if exponent < 0:
            return every([base.defined, claim(base.above, NONZERO)]), either(cases)
        return base.defined, either(
            [*cases, every([claim(base.above, ZERO), claim(variable, ZERO)])]
        )

    def _order(self, first: sympy.Expr, second: sympy.Expr) -> Formula:
        """What monotonicity says of two exponentials, logarithms or powers."""
        if first.func != second.func:
            return TRUE
        a, b = ([self.quotient(part) for part in term.args] for term in (first, second))
        premises = [self.quotient(first).defined, self.quotient(second).defined]
        if not first.is_Pow:
            lead = a[0].minus(b[0])
        elif first.exp == second.exp:
            lead = a[0].minus(b[0]) * a[1].signed
        elif first.base == second.base:
            lead = a[1].minus(b[1]) * a[0].minus(Quotient(self._one, self._one))
        else:
            return TRUE
        if first.is_Pow:
            premises += [claim(a[0].signed, POSITIVE), claim(b[0].signed, POSITIVE)]
        gap = self.quotient(first).minus(self.quotient(second))
        return either([negated(every(premises)), _same_sign(gap, lead)])


def _is_case(value: sympy.Expr) -> bool:
    return isinstance(value, sympy.Max | sympy.Min | sympy.Abs | sympy.sign | sympy.Piecewise)


def _same_sign(first: fmpq_mpoly, second: fmpq_mpoly) -> Formula:
    return either(every([claim(first, s), claim(second, s)]) for s in (NEGATIVE, ZERO, POSITIVE))


def _enclosed(variable: fmpq_mpoly, constant: sympy.Expr) -> Formula:
    low, high = ends_of(finite_ball(constant))
    return every([claim(variable - low, NONNEGATIVE), claim(variable - high, NONPOSITIVE)])
