"""Questions about several parameters, or about one that root isolation cannot handle."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product

import sympy
from sympy.logic.boolalg import Boolean

from belief.arithmetic.signs import claims
from belief.arithmetic.signs.cases import Search
from belief.arithmetic.signs.claims import (
    FALSE,
    NONZERO,
    POSITIVE,
    TRUE,
    ZERO,
    Claim,
    Every,
    Formula,
    UnknownError,
    conjuncts,
    every,
    joined,
    mapped,
    related,
    to_boolean,
)
from belief.arithmetic.signs.constants import Point, holds_at
from belief.arithmetic.signs.encoding import Encoding
from belief.arithmetic.signs.polynomials import (
    Polynomial,
    claim,
    negated,
    one_variable,
    variables_in,
)
from belief.arithmetic.signs.root_count import can_tell_apart
from belief.arithmetic.signs.roots import ROOT_DEGREE, to_number
from belief.budget import Limit

SHORTENING_STEPS = Limit("shortening_steps", 1_000_000, "steps to remove implied inequalities")

_MOST_UNKNOWN = 4  # questions left open before no more are asked
_MOST_SAMPLES = 120
_SIMPLE = "1/2 0 1 2 1/4 3/4 3/2 3 -1 1/10 9/10 4 5 -1/2 10 1/100 99/100 -2 100 -10"
_SAMPLES = [sympy.Rational(text) for text in _SIMPLE.split()]
_DENOMINATORS = (1, 2, 3, 4, 5, 6, 8, 10, 20, 100, 1000, 10**6)


@lru_cache(maxsize=1024)
def admits(symbol: sympy.Symbol, value: sympy.Expr) -> bool:
    """Whether a real number is known to have the properties that the symbol declares."""
    if not holds_at(Claim(symbol, claims.own_signs(symbol)), {symbol: value}):
        return False
    return all(getattr(value, name) == fact for name, fact in claims.declared_kinds(symbol).items())


class Space:
    """The points that satisfy `assume`, and what the `parts` of a conjunction do on them."""

    def __init__(
        self, symbols: Sequence[sympy.Symbol], assume: Formula, parts: Sequence[Formula]
    ) -> None:
        self.symbols, self.assume, self.parts = symbols, assume, parts
        self._encoding = Encoding(symbols, [assume, *parts])
        self._search = Search(self._encoding.ring, self._encoding.integers)
        self._valid = every([self._encoding.own, self._encoding.encode(assume)])
        self._unknown = 0
        self._needed: set[Formula] = set()
        self._factor_signs: dict[Polynomial, int] = {}
        # Each encoded conjunct, with the part it came from if its polynomials cannot be shown.
        self._kept: dict[Formula, Formula | None] = {}
        for part in parts:
            encoded = self._encoding.encode(part)
            if max(variables_in(encoded), default=-1) < len(symbols):
                self._kept.update(dict.fromkeys(conjuncts(encoded)))
            else:
                self._kept.setdefault(encoded, part)
        leaves = claims.claims_in(every([self._valid, *self._kept]))
        self._is_hopeless = any(_has_close_roots(leaf.value) for leaf in leaves)

    def always(self) -> bool:
        """Whether every part is proved to hold at every valid point."""
        return all(self._empty(negated(part), thorough=True) for part in self._kept)

    def example(self) -> Point | None:
        """A valid point where every part holds; None if there is none. Raises `UnknownError`."""
        goal = every(self.parts)
        return self._witness([every(self._kept)], lambda point: holds_at(goal, point) is True)

    def counterexample(self) -> Point | None:
        """A valid point where some part fails; None if there is none. Raises `UnknownError`."""
        goal = every(self.parts)
        return self._witness(
            list(map(negated, self._kept)), lambda point: holds_at(goal, point) is False
        )

    def shorten(self) -> Boolean:
        """The conjunction without the factors and the parts that make no difference."""
        waiting: dict[Formula, Formula | None] = {}
        for part, source in self._kept.items():
            waiting.update(
                {part: source} if source else dict.fromkeys(conjuncts(self._reduced(part)))
            )
        self._kept = {}
        self._needed = _plainly_needed(
            self._encoding.with_definitions(every([self._valid, *waiting]))
        ).difference(conjuncts(self._valid))
        crowd = 16
        for part in sorted(waiting, key=_size):
            if not self._is_implied(part):
                self._kept[part] = waiting[part]
            if len(self._kept) >= crowd:
                self._prune()
                crowd = max(16, 2 * len(self._kept))
        self._prune()
        for part in [part for part, source in self._kept.items() if source is None]:
            self._drop_factors(part)
        self._join_opposites()
        shown = [
            to_boolean(source) if source else self._shown(part)
            for part, source in self._kept.items()
        ]
        return joined(sympy.And, shown)

    def _tired(self) -> bool:
        return self._unknown >= _MOST_UNKNOWN or self._search.spent > SHORTENING_STEPS.value

    def _point(self, formula: Formula, thorough: bool) -> list | None:
        if self._is_hopeless:
            raise UnknownError
        return self._search.point(
            self._encoding.with_definitions(every([self._valid, formula])), thorough
        )

    def _empty(self, formula: Formula, thorough: bool = False) -> bool:
        try:
            return self._point(formula, thorough) is None
        except UnknownError:
            self._unknown += 1
            return False

    def _prune(self) -> None:
        for part in sorted(self._kept, key=_size, reverse=True):
            if self._is_implied(part):
                del self._kept[part]

    def _is_implied(self, part: Formula) -> bool:
        """Whether it is proved to follow from the other parts that are kept."""
        if part in self._needed or self._tired():
            return False
        return self._empty(every([*(p for p in self._kept if p is not part), negated(part)]))

    def _reduced(self, formula: Formula) -> Formula:
        """The formula without the factors that have one sign on the valid points."""
        if not isinstance(formula, Claim):
            return mapped(formula, self._reduced)
        if formula.value.factors[0][0] is formula.value:
            return formula
        rest = self._encoding.ring.constant(1)
        for factor, power in formula.value.factors:
            if factor not in self._factor_signs:
                ways = ((1, claims.NONPOSITIVE), (-1, claims.NONNEGATIVE))
                proved = (
                    w
                    for w, signs in ways
                    if not self._tired() and self._empty(Claim(factor, signs))
                )
                self._factor_signs[factor] = next(proved, 0)
            rest *= (self._factor_signs[factor] or factor.raw) ** (2 - power % 2)
        reduced = claim(rest, formula.signs)
        if isinstance(reduced, Claim) and all(power == 2 for _, power in reduced.value.factors):
            signs = (reduced.signs & ZERO) | (NONZERO if reduced.signs & POSITIVE else 0)
            return claim(reduced.value.raw.sqrt(), signs)
        return reduced

    def _drop_factors(self, part: Formula) -> None:
        """Replace a product by one with a factor less, while the other parts make them the same."""
        if not isinstance(part, Claim) or part.value.factors[0][0] is part.value:
            return
        others = [other for other in self._kept if other != part]
        for (factor, power), way in product(part.value.factors, (1, -1)):
            shorter = claim(way * part.value.raw / factor.raw**power, part.signs)
            differences = ([part, negated(shorter)], [shorter, negated(part)])
            if not self._tired() and all(self._empty(every([*others, *d])) for d in differences):
                self._kept.pop(part, None)
                if shorter != TRUE:
                    self._kept[shorter] = None
                    self._drop_factors(shorter)
                return

    def _join_opposites(self) -> None:
        """Write `p >= 0` with `p <= 0` as an equation, and with `p != 0` as a strict inequality."""
        signs: dict[Polynomial, int] = {}
        for part, source in list(self._kept.items()):
            if source is None and isinstance(part, Claim):
                signs[part.value] = signs.get(part.value, claims.REAL) & part.signs
                del self._kept[part]
        self._kept.update({Claim(value, s) if s else FALSE: None for value, s in signs.items()})

    def _shown(self, formula: Formula) -> Boolean:
        if not isinstance(formula, Claim):
            return joined(
                sympy.And if isinstance(formula, Every) else sympy.Or,
                map(self._shown, formula.parts),
            )
        polynomial = formula.value
        if polynomial.linear and len(polynomial.variables) == 1:
            return to_boolean(Claim(self._encoding.decode(polynomial.raw), formula.signs))
        whole = [
            self._encoding.decode(factor.raw * math.lcm(*(int(c.q) for c in factor.raw.coeffs())))
            ** power
            for factor, power in polynomial.factors
        ]
        if polynomial.factors[0][0] is polynomial:
            return to_boolean(Claim(whole[0], formula.signs))
        return related(sympy.Mul(*whole), formula.signs, sympy.S.Zero)

    def _witness(self, cases: list[Formula], wanted: Callable[[Point], bool]) -> Point | None:
        """A point of one of the cases, checked against the expressions as they were given."""

        def good(point: Point) -> bool:
            allowed = all(admits(symbol, value) for symbol, value in point.items())
            return allowed and holds_at(self.assume, point) is True and wanted(point)

        unknown = 0
        for case in cases:
            try:
                found = self._point(case, thorough=True)
                if found is None:
                    continue
                point = {
                    symbol: to_number(x) for symbol, x in zip(self.symbols, found, strict=False)
                }
                if simple := next(filter(good, _roundings(point)), None):
                    return simple
            except UnknownError:
                pass
            unknown += 1
            if unknown == 1 and (sample := next(filter(good, _samples(self.symbols)), None)):
                return sample
            if unknown == _MOST_UNKNOWN:
                break
        if unknown:
            raise UnknownError
        return None


def _plainly_needed(formula: Formula) -> set[Formula]:
    """The linear conjuncts that alone keep some variable from rising, or falling, without end."""
    stops: dict[tuple[int, bool], list[Formula | None]] = defaultdict(list)
    for part in conjuncts(formula):
        if isinstance(part, Claim) and part.value.linear and part.signs not in (ZERO, NONZERO):
            for place, slope in part.value.linear[0].items():
                stops[place, (slope > 0) == bool(part.signs & POSITIVE)].append(part)
        else:
            for way in product(variables_in(part), (False, True)):
                stops[way].append(None)
    return {first for first, *others in stops.values() if first and not others}


def _size(formula: Formula) -> tuple[int, int]:
    leaves = [leaf.value.raw for leaf in claims.claims_in(formula)]
    return sum(int(raw.total_degree()) for raw in leaves), sum(map(len, leaves))


def _roundings(point: Point) -> Iterator[Point]:
    """Ever closer points with small denominators, and at last the point itself."""
    near = {symbol: x if x.is_Rational else x.evalf(20) for symbol, x in point.items()}
    close = {symbol: Fraction(sympy.Rational(x)) for symbol, x in near.items()}
    previous = None
    for most in _DENOMINATORS:
        rounded = {symbol: sympy.Rational(x.limit_denominator(most)) for symbol, x in close.items()}
        if rounded != previous:
            yield rounded
        previous = rounded
    if point != previous:
        yield point


def _samples(symbols: Sequence[sympy.Symbol]) -> Iterator[Point]:
    """Simple points to try. They can prove that a point exists, and nothing else."""
    choices = [[x for x in _SAMPLES if admits(symbol, x)] for symbol in symbols]
    each = max(2, int(_MOST_SAMPLES ** (1 / max(1, len(symbols)))))
    for values in islice(product(*(choice[:each] for choice in choices)), _MOST_SAMPLES):
        yield dict(zip(symbols, values, strict=True))


def _has_close_roots(polynomial: Polynomial) -> bool:
    """Whether it is past `root_steps`, where subdivision and z3 would only use up their limits."""
    if polynomial.linear or len(polynomial.variables) > 1:
        return False
    is_solvable = 2 < polynomial.raw.total_degree() <= ROOT_DEGREE.value
    return is_solvable and not can_tell_apart(one_variable(polynomial.raw).numer())
