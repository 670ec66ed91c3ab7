"""An answer in pieces: solve at some values of the terms, see where else that holds, and go on."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TypeAlias

import numpy as np
import sympy
from sympy.logic.boolalg import Boolean

from belief.arithmetic import signs
from belief.arithmetic.reading import replace
from belief.arithmetic.signs.claims import to_boolean
from belief.arithmetic.signs.decisions import all_related
from belief.budget import Limit
from belief.errors import NumberError
from belief.progress import progress
from credal.polyhedra.integers import Array, approximate, over_one_denominator, primitive, product
from credal.polyhedra.terms import REMEDY, Region, Terms, nearby_rationals

PROGRAMS = Limit("parametric_programs", 2000, "linear programs", "credal")
JOB = "An answer for all values of the symbols"
_FEW_PIECES = 32  # more are not read by eye, and take long to shorten
_FACETS = 4  # a piece costs a program for each facet; it is charged one for each term, up to this


@dataclass(frozen=True, eq=False)
class Piece:
    """A value that holds where the `weak` forms are at least 0 and the `strict` are positive."""

    formula: Callable[[], sympy.Expr]
    """Makes the `value`, which takes longer than finding the piece."""
    weak: Array
    strict: Array

    @cached_property
    def value(self) -> sympy.Expr:
        return self.formula()

    @cached_property
    def forms(self) -> Array:
        return np.vstack([self.weak, self.strict])

    @property
    def key(self) -> Hashable:
        return tuple(frozenset(map(tuple, primitive(f).tolist())) for f in (self.weak, self.strict))

    def condition(self, terms: Terms, assume: Boolean) -> Boolean:
        return terms.condition(self.weak, ">=", assume) & terms.condition(self.strict, ">", assume)


Solver: TypeAlias = Callable[[Array], Piece]
"""From a positive multiple of the values of the terms, in integers, to a piece that holds there."""


def at_constants(solve: Solver, terms: Terms) -> Piece | None:
    """Without symbols: solve at rationals near the terms, and prove that the piece carries."""
    if terms.symbols:
        return None
    for near in nearby_rationals(terms.terms):
        piece = solve(over_one_denominator(near, "terms")[0])
        parts = (piece.weak, (0, 1)), (piece.strict, (1,))
        if all(signs.sign(terms.combined(f)) in wanted for forms, wanted in parts for f in forms):
            return piece
    return None


def walk(solve: Solver, terms: Terms, assume: Boolean) -> dict[Piece, Boolean] | None:
    """Only the pieces that valid values of the symbols meet, each at the cost of a proof.

    None if the terms are not rational where a piece is missing.
    """
    symbols = terms.symbols | assume.free_symbols
    pieces: dict[Piece, Boolean] = {}
    while not (found := signs.decide(sympy.Or(*pieces.values()), assume, symbols)).holds:
        PROGRAMS.check(len(pieces) + 1, JOB, REMEDY)
        try:
            values = [replace(term, found.counterexample or {}) for term in terms.terms]
        except NumberError:  # such as 1/x at 0
            return None
        if not all(value.is_Rational for value in values):
            return None
        piece = solve(over_one_denominator(values, "terms")[0])
        pieces[piece] = piece.condition(terms, assume)
    return pieces


def cover(solve: Solver, terms: Terms, known: Array, assume: Boolean) -> dict[Piece, Boolean]:
    """Pieces for all terms at which the forms `known` are at least 0, with their conditions."""
    found: dict[Hashable, Piece] = {}
    wholes, seen, spent = [Region(known)], set(), 0
    for whole in wholes:
        tiling = _Tiling(solve, whole, spent)
        for piece, cell in tiling.complete():
            found.setdefault(piece.key, piece)
            for form in piece.strict:  # the face on which it is 0 is still to be covered
                face = cell.face(form)
                if face[:, 0].any() and (key := frozenset(map(tuple, face.tolist()))) not in seen:
                    seen.add(key)
                    wholes.append(cell.where([-form]))
        spent += len(tiling.pieces)
    pieces = {}
    for piece in progress(found.values(), "Conditions"):
        weak = wholes[0].where(piece.weak).bounding(wholes[0])
        if len(found) <= _FEW_PIECES or not terms.symbols:
            pieces[piece] = Piece(piece.formula, weak, piece.strict).condition(terms, assume)
        else:
            parts = (weak, ">="), (piece.strict, ">")
            claims = (all_related(map(terms.combined, forms), sign) for forms, sign in parts)
            pieces[piece] = sympy.And(*map(to_boolean, claims))
    return pieces


class _Tiling:
    """Pieces of full dimension in a region. They cover it once every facet has one beyond it.

    Pieces may overlap, and may meet on a part of a facet. Chance and floats change only the time.
    """

    def __init__(self, solve: Solver, whole: Region, spent: int) -> None:
        self.solve, self.whole, self.spent, self.rng = solve, whole, spent, random.Random(0)
        self.pieces: list[tuple[Piece, Array]] = []  # each with a point inside it
        self.keys: set[Hashable] = set()
        self.rough = np.zeros((0, whole.forms.shape[1]))  # the forms of all pieces
        self.owners = np.zeros(0, dtype=np.intp)

    def complete(self) -> list[tuple[Piece, Region]]:
        """Each piece with its cell. All slow work is put off, so that a refusal comes soon."""
        while not self.pieces:
            point = self._within(self.whole.spanning)
            self._keeps(self.solve(point), point)
        cells: list[tuple[Piece, Region]] = []
        while len(cells) < len(self.pieces):
            unfinished = []
            for piece, _ in progress(islice(self.pieces, len(cells), None), "Linear programs"):
                cells.append((piece, cell := self.whole.where(piece.forms)))
                for form in cell.bounding(self.whole):
                    beyond = self._beyond(facet := cell.face(form), form)
                    if (product(facet, beyond.T) < 0).any():
                        unfinished.append((cell, form, beyond))
            for cell, form, beyond in progress(unfinished, "Facets"):
                parts = cell.where([-form]).outside(beyond)
                for part in parts:
                    PROGRAMS.check(len(parts), JOB, REMEDY)
                    parts += part.outside(self._beyond(part.spanning, form))
        return cells

    def _within(self, spanning: Array) -> Array:
        return np.array([self.rng.randint(1, 1 << 20) for _ in spanning], dtype=object) @ spanning

    def _keeps(self, piece: Piece, point: Array) -> bool:
        """Whether a piece holds all around a point, and so is kept."""
        if product(self.whole.spanning, piece.forms[piece.forms @ point == 0].T).any():
            return False
        if (key := piece.key) not in self.keys:
            self.keys.add(key)
            self.rough = np.vstack([self.rough, approximate(piece.forms)])
            self.owners = np.append(self.owners, np.full(len(piece.forms), len(self.pieces)))
            self.pieces.append((piece, point))
            each = min(len(point) - 1, _FACETS)
            PROGRAMS.check((self.spent + len(self.pieces)) * each, JOB, REMEDY)
        return True

    def _beyond(self, facet: Array, form: Array) -> Array:
        """The forms of a piece that reaches from within a facet to where its form is negative."""
        edge = self._within(facet)
        with np.errstate(under="ignore"):
            broken = self.rough @ approximate(edge[None])[0] < -1e-9
        for index in np.flatnonzero(np.bincount(self.owners, broken, len(self.pieces)) == 0):
            piece, point = self.pieces[index]
            if form @ point < 0 and (piece.forms @ edge >= 0).all():
                return piece.forms
        spanning = self.whole.spanning
        far, pull = spanning[product(spanning, form).argmin()], 1 << 20
        while True:
            point = (edge * pull + far) * pull + self._within(spanning)
            if form @ point < 0:
                piece = self.solve(point)
                if (piece.forms @ edge >= 0).all() and self._keeps(piece, point):
                    return piece.forms
            pull **= 2


def by_value(pieces: dict[Piece, Boolean]) -> sympy.Expr:
    """The `Piecewise` of pieces that cover all cases, with one branch for each value."""
    conditions = defaultdict(list)
    for piece, condition in pieces.items():
        conditions[piece.value].append(condition)
    return piecewise((value, sympy.Or(*parts)) for value, parts in conditions.items())


def piecewise(branches: Iterable[tuple[sympy.Expr, Boolean]]) -> sympy.Expr:
    """A `Piecewise` of branches that cover all cases, so that the last needs no condition."""
    listed = list(branches)
    listed = [branch for branch in listed if branch[1] is not sympy.false] or listed
    return sympy.Piecewise(*listed[:-1], (listed[-1][0], True), evaluate=len(listed) <= _FEW_PIECES)
