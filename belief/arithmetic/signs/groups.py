"""A question split into groups of parameters that no claim links, each with its own method."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import sympy
from flint import fmpq, fmpq_poly
from sympy.logic.boolalg import Boolean

from belief.arithmetic.signs import intervals
from belief.arithmetic.signs.claims import (
    Formula,
    UnknownError,
    conjuncts,
    every,
    joined,
    own_signs,
    symbols_in,
    to_boolean,
)
from belief.arithmetic.signs.constants import Point, holds_at
from belief.arithmetic.signs.intervals import Region
from belief.arithmetic.signs.line import Line
from belief.arithmetic.signs.roots import Root, to_number
from belief.arithmetic.signs.space import Space, admits
from belief.progress import progress


@dataclass
class Group:
    """Linked `symbols`, with the conjuncts of the assumption and of the question about them.

    `example`, `counterexample` and `valid_point` give None when there is proved to be no such
    point, and raise `UnknownError` when they cannot tell.
    """

    symbols: list[sympy.Symbol]
    assumed: list[Formula] = field(default_factory=list)
    parts: list[Formula] = field(default_factory=list)

    @cached_property
    def _regions(self) -> tuple[Region, Region, list[Formula]] | None:
        """With one symbol: its valid values, those left by the solved parts, the other parts."""
        if len(self.symbols) != 1:
            return None
        try:
            valid = _valid_region(self.symbols[0], tuple(self.assumed))
        except UnknownError:
            return None
        line, unsolved = Line(self.symbols[0], valid), []
        for part in progress(self.parts, "Solving inequalities"):
            try:
                line.restrict(part)
            except UnknownError:
                unsolved.append(part)
        return valid, line.region, unsolved if line.region else []

    @cached_property
    def _solved(self) -> tuple[Region, Region] | None:
        """With one symbol and every part solved: where the parts hold, and where one fails."""
        if self._regions is None or self._regions[2]:
            return None
        valid, holding, _ = self._regions
        try:
            return self._tight(holding), self._tight(intervals.without(valid, holding))
        except UnknownError:
            return None

    @cached_property
    def _space(self) -> Space:
        return Space(self.symbols, every(self.assumed), self.parts)

    def _tight(self, region: Region) -> Region:
        step, offset = _lattice(self.symbols[0])
        if step:
            return intervals.on_lattice(region, step, offset)
        if self.symbols[0].is_rational:
            return [(a, b) for a, b in region if not (isinstance(a[0], Root) and a[0] == b[0])]
        return region

    def always(self) -> bool:
        """Whether the parts are proved to hold at every valid point."""
        if not self.symbols:
            return holds_at(every(self.parts), {}) is True
        return not self._solved[1] if self._solved else self._space.always()

    def example(self) -> Point | None:
        """A valid point where the parts hold."""
        if not self.symbols:
            return _constant_point(every(self.assumed + self.parts), True)
        return self._point_in(self._solved[0]) if self._solved else self._space.example()

    def counterexample(self) -> Point | None:
        """A valid point where some part fails."""
        if not self.symbols:
            return _constant_point(every(self.parts), False)
        return self._point_in(self._solved[1]) if self._solved else self._space.counterexample()

    def valid_point(self) -> Point | None:
        """A point that satisfies the assumption."""
        return Group(self.symbols, self.assumed).example()

    def condition(self) -> Boolean:
        """A short condition that agrees with the parts at every valid point."""
        if not self.symbols:
            if holds_at(every(self.parts), {}) is False:
                return sympy.false
            unknown = [part for part in self.parts if holds_at(part, {}) is not True]
            return joined(sympy.And, map(to_boolean, unknown))
        if self._solved:
            return intervals.describe(self.symbols[0], *self._solved)
        return self._space.shorten()

    def region(self, condition: Boolean) -> sympy.Set:
        """For one symbol, the valid values where the parts hold, as `condition` says they do."""
        (symbol,) = self.symbols
        if condition is sympy.false:
            return sympy.S.EmptySet
        if self._regions is None:
            base = _valid_region(symbol, ())
            condition = joined(sympy.And, [condition, *map(to_boolean, self.assumed)])
        else:
            base = self._regions[1]
            condition = sympy.true if self._solved else condition
        values = intervals.to_set(self._tight(base), *_lattice(symbol))
        if symbol.is_rational and not symbol.is_integer:
            values = sympy.Intersection(values, sympy.S.Rationals, evaluate=False)
        condition = joined(sympy.And, [condition, *_special_assumptions(symbol)])
        return restricted(symbol, condition, values)

    def _point_in(self, region: Region) -> Point | None:
        if not region:
            return None
        (symbol,) = self.symbols
        points = intervals.simple_points(region)
        nearby = (p + shift for shift in _SHIFTS for p in points if isinstance(p, fmpq))
        for candidates in (points, nearby):
            for point in candidates:
                inside = intervals.meet(region, [((point, 0), (point, 1))])
                if inside and admits(symbol, value := to_number(point)):
                    return {symbol: value}
        raise UnknownError


def restricted(symbol: sympy.Symbol, condition: Boolean, values: sympy.Set) -> sympy.Set:
    """The values that meet a condition which is still open."""
    if isinstance(values, sympy.FiniteSet) and condition not in (sympy.true, sympy.false):
        # `ConditionSet` itself would try each by a few digits, and raise where a side is not real.
        return sympy.Basic.__new__(sympy.ConditionSet, symbol, condition, values)
    return sympy.ConditionSet(symbol, condition, values)


_SHIFTS = [fmpq(way * n, d) for d in (1, 2) for n in range(1, 40) for way in (1, -1)]


def _lattice(symbol: sympy.Symbol) -> tuple[int, int]:
    """The step between the values that a symbol can take (0 if it is real), and one of them."""
    if symbol.is_even or symbol.is_odd:
        return 2, int(bool(symbol.is_odd))
    return int(bool(symbol.is_integer)), 0


def _special_assumptions(symbol: sympy.Symbol) -> list[Boolean]:
    """What a symbol declares that neither intervals nor ranges can say."""
    kinds = [sympy.Q.prime, sympy.Q.composite]
    special = [kind(symbol) for kind in kinds if getattr(symbol, f"is_{kind.name}")]
    kinds = [sympy.Q.algebraic, sympy.Q.rational, sympy.Q.integer]  # each holds those after it
    return special + [~k(symbol) for k in kinds if getattr(symbol, f"is_{k.name}") is False][:1]


def _constant_point(formula: Formula, wanted: bool) -> Point | None:
    holds = holds_at(formula, {})
    if holds is None:
        raise UnknownError
    return {} if holds == wanted else None


@lru_cache(maxsize=256)
def _valid_region(symbol: sympy.Symbol, assumed: tuple[Formula, ...]) -> Region:
    line = Line(symbol, intervals.solve(fmpq_poly([0, 1]), own_signs(symbol), intervals.LINE))
    line.restrict(every(assumed))
    return line.region


def split(assume: Formula, question: Formula, symbols: Iterable[sympy.Symbol] = ()) -> list[Group]:
    """The groups, in a fixed order. Conjuncts without a parameter form a group without symbols."""
    assumed, parts = ([(p, symbols_in(p)) for p in conjuncts(f)] for f in (assume, question))
    linked: dict[sympy.Symbol, frozenset[sympy.Symbol]] = {s: frozenset([s]) for s in symbols}
    for together in {found for _, found in assumed + parts}:
        union = together.union(*(linked.get(symbol, ()) for symbol in together))
        linked.update(dict.fromkeys(union, union))
    groups = {members: Group(_ordered(members)) for members in {frozenset(), *linked.values()}}
    for conjunction, is_assumed in ((assumed, True), (parts, False)):
        for part, found in conjunction:
            group = groups[linked[next(iter(found))] if found else found]
            (group.assumed if is_assumed else group.parts).append(part)
    return sorted(groups.values(), key=lambda group: [_key(s) for s in group.symbols[:1]])


def _key(symbol: sympy.Symbol) -> tuple[str, str]:
    return symbol.name, str(sorted(symbol.assumptions0.items()))


def _ordered(symbols: Iterable[sympy.Symbol]) -> list[sympy.Symbol]:
    return sorted(symbols, key=_key)
