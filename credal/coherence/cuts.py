"""Avoiding sure loss and coherence when unconditional bounds hold symbols or irrational numbers.

Each bound is a linear form in some *terms*, such as `(1, t, t**2)`. Both properties are convex in
the bounds, so they hold on a polyhedron of the terms. Stakes that fail at one of its corners *cut*
that corner off for good, and the search ends when the property holds at every corner.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import sympy
from flint import fmpq

from belief.arithmetic import signs
from belief.arithmetic.approximate import approximate
from belief.arithmetic.reading import replace, to_sympy
from belief.arithmetic.scaled import ScaledArray
from belief.progress import progress
from credal.assessments import Assessments
from credal.bets import Improvement, LosingBet
from credal.coherence import search
from credal.polyhedra.integers import over_one_denominator, primitive
from credal.polyhedra.pieces import PROGRAMS
from credal.polyhedra.terms import REMEDY, Region, Terms
from credal.system import System
from credal.vertices import Vertices

Amounts = dict[int, fmpq]
NEAR_DIGITS = 60


@dataclass(frozen=True, eq=False, repr=False)
class Corners:
    """The proof of where a property holds.

    Bound i is `coefficients[i] @ terms`, and `row @ terms` is never negative for a row of `known`.
    Each of the `cuts` maps rows of the assessments to stakes, and the property needs the most that
    they can win to be at least 0; for coherence one stake may be negative. At each corner of what
    these inequalities leave, `chains` maps the bounds there to the proof of the property.
    """

    terms: tuple[sympy.Expr, ...]
    coefficients: tuple[tuple[sympy.Expr, ...], ...]
    known: tuple[tuple[int, ...], ...]
    cuts: tuple[Mapping[int, sympy.Expr], ...]
    chains: Mapping[tuple[sympy.Expr, ...], tuple[Vertices, ...]]

    def __repr__(self) -> str:
        return f"<{len(self.cuts)} combinations of bets, and proofs at {len(self.chains)} corners>"


class Cuts:
    """`gaps` are all at least 0 exactly where the property holds, and `proof` shows that."""

    def __init__(self, stated: Assessments, coherent: bool) -> None:
        self.stated, self.coherent = stated, coherent
        System(stated)  # refuses symbols that make the problem non-linear
        self.terms = Terms(stated.bounds.values())
        self.table, self.denominator = self.terms.table(stated.bounds.values())
        self.varying = (stated.given == stated.frame.full).astype(np.int64)
        fixed = ScaledArray(self.table[:, 0] * (1 - self.varying), self.denominator)
        self.unpriced = System(stated.with_bounds(fixed.reduced(), sympy.true))
        self.chains: dict[tuple[sympy.Expr, ...], tuple[Vertices, ...]] = {}
        known = np.vstack([self.terms.known_signs(stated.validity), *self._enclosure()])
        cuts = self._search(known)
        self.cuts = list(cuts.values())
        self.gaps = [self.terms.combined(form) for form in cuts]
        self.proof = Corners(
            tuple(self.terms.terms),
            tuple(tuple(ScaledArray(row, self.denominator).values()) for row in self.table),
            tuple(map(tuple, known.tolist())),
            tuple({row: to_sympy(amount) for row, amount in cut.items()} for cut in self.cuts),
            self.chains,
        )

    def witness(self, at: Mapping[sympy.Symbol, sympy.Expr]) -> LosingBet | Improvement | None:
        """What goes wrong at values of the parameters where the property fails."""
        pairs = zip(self.cuts, self.gaps, strict=True)
        failing = [cut for cut, gap in pairs if signs.sign(replace(gap, at)) == -1]
        if not failing:
            return None
        cut = max(failing, key=lambda cut: min(cut.values()) > 0)
        system = System(self.stated.with_bounds(self.stated.bounds.subs(at), sympy.true))
        row = min(cut, key=cut.__getitem__)
        if cut[row] > 0:
            return system.losing_bet(cut)
        implied = system.assessments.bounds[row] - signs.maximum(system.gains(cut))
        return system.improvement(row, implied, {i: a for i, a in cut.items() if i != row}, {})

    def _search(self, known: np.ndarray) -> dict[tuple[int, ...], Amounts]:
        # These first cuts leave no direction in which a bound can run off and break the property.
        rows = np.flatnonzero(self.table[:, 1:].astype(bool).any(axis=1)).tolist()
        first = [{row: fmpq(stake)} for row in rows for stake in (1, -1)[: 1 + self.coherent]]
        cuts = {self._form(cut): cut for cut in first}
        seen: set[tuple[int, ...]] = set()
        while True:
            region = Region(np.vstack([known, *(np.array(form, dtype=object) for form in cuts)]))
            if region.is_empty:
                return cuts
            corners = {tuple(z) for z in region.spanning.tolist() if z[0]} - seen
            if not corners:
                listed = list(cuts.items())
                return dict(listed[index] for index in region.essential(len(known)))
            PROGRAMS.check(len(seen) + len(corners), "A check for all values of symbols", REMEDY)
            new: dict[tuple[int, ...], Amounts] = {}
            for corner in progress(sorted(corners), "Corners"):
                seen.add(corner)
                point = np.array(corner, dtype=object)
                cut_off = any(np.array(form, dtype=object) @ point < 0 for form in new)
                if not cut_off and (cut := self._cut_at(point)):
                    new[self._form(cut)] = cut
            cuts.update(new)

    def _cut_at(self, corner: np.ndarray) -> Amounts | None:
        bounds = ScaledArray(self.table @ corner, self.denominator * corner[0]).reduced()
        system = System(self.stated.with_bounds(bounds, sympy.true))
        base = system.layers(0)
        if len(base.binding):
            return base.amounts
        if not self.coherent:
            chains: tuple[Vertices, ...] | int = (search.base_chain(system, base),)
        else:
            chains = search.attaining_chains(system, base)
        if isinstance(chains, int):
            return {**search.extension_of_row(system, chains).amounts, chains: fmpq(-1)}
        self.chains[tuple(bounds.values())] = chains
        return None

    def _form(self, cut: Amounts) -> tuple[int, ...]:
        """The most that the stakes can win, as a linear form in the terms."""
        weights, common = over_one_denominator(cut.values(), "stakes")
        most, rows = max(self.unpriced.gains(cut)), list(cut)
        form = -(weights * self.varying[rows]) @ self.table[rows] * int(most.q)
        form[0] += int(most.p) * common * self.denominator
        return tuple(primitive(form[None])[0].tolist())

    def _enclosure(self) -> list[np.ndarray]:
        """A tiny simplex around the irrational constants, so that they add few corners."""
        scale, forms = 10 ** (NEAR_DIGITS // 2), []
        for place, term in enumerate(self.terms.terms):
            near = approximate(term, NEAR_DIGITS) if place and term.is_number else None
            if near is not None:
                forms.append(np.zeros(len(self.terms.terms), dtype=object))
                forms[-1][[0, place]] = 1 - int((near * scale).floor()), scale
        if forms:
            forms.append(-np.sum(forms, axis=0))
            forms[-1][0] += 3 * len(forms)
        return [form for form in forms if signs.sign(self.terms.combined(form)) == 1]
