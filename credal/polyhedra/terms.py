"""Expressions as linear forms in their terms, and cones of the values that the terms may take.

`1 + 2*t - t**2` is a linear form in the terms `(1, t, t**2)`. A parametric program treats its terms
as independent numbers: what holds for all their values holds for those that the symbols can reach.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import sympy
from flint import fmpq
from sympy.logic.boolalg import Boolean

from belief.arithmetic import signs
from belief.arithmetic.approximate import approximate
from belief.arithmetic.reading import to_fmpq
from belief.errors import InputTypeError, brief
from credal.polyhedra.cones import Cone, check_size, cut_rays, extreme_rays
from credal.polyhedra.integers import Array, narrowed, over_one_denominator, product
from credal.polyhedra.polyhedron import Polyhedron
from credal.polyhedra.redundancy import essential_rows

REMEDY = "Give some of the symbols values, or narrow their range with `assume`."
_JOB = "Dividing the range of the symbols"
_DIGITS = 30, 120, 480, 1920


def expression(value: object) -> sympy.Expr:
    """An exact number or a sympy expression, as sympy's."""
    if hasattr(value, "numerator") and hasattr(value, "denominator"):
        return sympy.Rational(int(value.numerator), int(value.denominator))
    inexact = sympy.Float, sympy.nan, sympy.oo, -sympy.oo, sympy.zoo, sympy.I
    if not isinstance(value, sympy.Expr) or value.has(*inexact):
        raise InputTypeError(f"Give an exact real number or sympy expression, not {brief(value)}.")
    return value


def nearby_rationals(constants: Sequence[sympy.Expr]) -> Iterator[list[fmpq]]:
    """Ever closer rationals for some constants, as long as all can be written out."""
    for digits in _DIGITS:
        near = [to_fmpq(c) if c.is_Rational else approximate(c, digits) for c in constants]
        if any(value is None for value in near):
            return
        yield near


class Terms:
    """The terms of some expressions. The first is 1."""

    def __init__(self, expressions: Iterable[sympy.Expr]) -> None:
        found = {term for value in expressions for term in _coefficients(value)} - {sympy.S.One}
        self.terms = [sympy.S.One, *sorted(found, key=sympy.default_sort_key)]
        self.symbols: set[sympy.Basic] = set().union(*(term.free_symbols for term in found))

    def table(self, expressions: Sequence[sympy.Expr]) -> tuple[Array, int]:
        """The coefficients of each expression as a row of numerators, and their denominator."""
        forms = map(_coefficients, expressions)
        entries = [form.get(term, 0) for form in forms for term in self.terms]
        numerators, denominator = over_one_denominator(entries, "coefficients")
        return numerators.reshape(-1, len(self.terms)), denominator

    def combined(self, row: Iterable[int], denominator: int = 1) -> sympy.Expr:
        """The expression with the given coefficients."""
        pairs = zip(row, self.terms, strict=True)
        return sympy.Add(*(sympy.Rational(int(p), int(denominator)) * term for p, term in pairs))

    def condition(self, forms: Array, relation: str, assume: Boolean) -> Boolean:
        """A short way to say, where `assume` holds, that each form is in a relation to 0."""
        if not len(forms):
            return sympy.true
        return signs.decide_all(map(self.combined, forms), relation, assume).condition

    def known_signs(self, assume: Boolean) -> Array:
        """Linear forms that are at least 0 wherever `assume` holds. The first is the term 1."""
        check_size(len(self.terms), len(self.terms), _JOB, REMEDY)
        forms = [sympy.S.One]
        for term in self.terms[1:]:
            claims = {form: sympy.Ge(form, 0, evaluate=False) for form in (term, -term)}
            forms += [form for form, claim in claims.items() if signs.entails(assume, claim)]
        for part in sympy.And.make_args(assume):
            if isinstance(part, sympy.Rel) and part.rel_op != "!=":
                gap = part.lhs - part.rhs
                if self._spans(gap):
                    forms += {"=": [gap, -gap], ">": [gap], "<": [-gap]}[part.rel_op[0]]
        return self.table(forms)[0]

    def are_linear(self, assume: Boolean) -> bool:
        """Whether each term is a symbol, and `assume` holds no power or product of symbols."""
        factors = (part.as_coeff_Mul()[1] for part in assume.atoms(sympy.Mul, sympy.Pow))
        curved = any(factor.is_Mul or factor.is_Pow for factor in factors)
        return self.symbols == set(self.terms[1:]) and not curved

    def _spans(self, value: sympy.Expr) -> bool:
        return all(
            term in self.terms and factor.is_Rational
            for term, factor in _coefficients(value).items()
        )


def _coefficients(value: sympy.Expr) -> dict[sympy.Expr, sympy.Rational]:
    return dict(sympy.expand_mul(value).as_coefficients_dict())


class Region:
    """The cone on which some integer linear forms are at least 0, with vectors that span it."""

    def __init__(self, forms: Array, cone: Cone | None = None) -> None:
        self.forms = forms
        self.cone = cone = cone or extreme_rays(forms, forms[:0], _JOB, REMEDY)
        self.spanning = np.vstack([cone.rays, cone.lines, -cone.lines]).astype(object)
        self.is_empty = not self.spanning[:, 0].any()  # the first term has to be 1

    def where(self, forms: Array | Sequence[Array]) -> Region:
        """The part on which further forms are at least 0."""
        stacked = np.vstack([self.forms, *forms])
        if len(self.cone.lines):
            return Region(stacked)
        known, later = np.split(narrowed(stacked), [len(self.forms)])
        rays = cut_rays(self.cone.rays, known, later, _JOB, REMEDY)
        return Region(stacked, Cone(rays, self.cone.lines))

    def outside(self, forms: Array) -> list[Region]:
        """Parts that make up, with their boundaries, all of the region that breaks some form."""
        inside, parts = self, []
        for form in forms:
            if not inside.implies(form):
                parts.append(inside.where([-form]))
                inside = inside.where([form])
        return parts

    def face(self, form: Array) -> Array:
        """The spanning vectors at which a form is 0."""
        return self.spanning[product(self.spanning, form) == 0]

    def bounding(self, whole: Region) -> Array:
        """For a result of `whole.where`, the new forms that give a facet, or flatten the region."""
        faces: dict[frozenset[int], int] = {}
        kept = []
        for index, meets in enumerate(product(self.forms, self.spanning.T) == 0):
            if not meets.all():
                faces.setdefault(frozenset(np.flatnonzero(meets).tolist()), index)
            elif not whole.implies(self.forms[index]):
                kept.append(index)
        later = {face: index for face, index in faces.items() if index >= len(whole.forms)}
        kept += [index for face, index in later.items() if not any(map(face.__lt__, faces))]
        return self.forms[kept]

    def implies(self, form: Array) -> bool:
        """Whether a form is at least 0 on the whole region."""
        return bool((product(self.spanning, form) >= 0).all())

    def essential(self, start: int) -> list[int]:
        """The indices, counted from `start`, of the later forms that the others do not imply."""
        section = Polyhedron(self.forms[:, 1:], -self.forms[:, 0], free=True)
        return [index - start for index in essential_rows(section) if index >= start]
