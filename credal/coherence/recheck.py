"""`verify()` for avoiding sure loss and for coherence. Nothing here is used by the search."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import number
from belief.capacities.recheck_parameters import condition_is_sound, is_valid_point
from belief.errors import InputError
from belief.mass import MassFunction
from belief.set_function import SetFunction
from belief.verdict import Verdict
from credal.bets import Improvement, LosingBet
from credal.coherence.book import Book, sign
from credal.coherence.cuts import Corners

Vector = tuple[int, ...]


def recheck(claim: str, coherent: bool, verdict: Verdict) -> bool:
    """Whether a verdict on coherence, or else on avoiding loss, is sound."""
    if verdict.claim != claim:
        return False
    subject, proof = verdict.subject, verdict.certificate
    validity = subject.validity & verdict.assume
    parameters = subject.parameters | validity.free_symbols
    if verdict.witness is not None and (verdict.holds or not _refutes(verdict, coherent)):
        return False
    if isinstance(proof, Verdict):
        gaps = _capacity_gaps(verdict, proof)
    elif isinstance(subject, MassFunction):
        return False
    elif isinstance(proof, Corners):
        gaps = _corner_gaps(Book.of(subject), proof, validity, coherent)
    elif verdict.witness is not None:
        numbers = subject.table if isinstance(subject, SetFunction) else subject.bounds
        gaps = None if numbers.free_symbols else [sympy.S.NegativeOne]
    else:
        chains = proof if coherent else [proof]
        gaps = [] if proof is not None and _proves(Book.of(subject), chains, coherent) else None
    if gaps is None:
        return False
    if not parameters and verdict.holds is not None:
        holds = all(sign(gap) >= 0 for gap in gaps)
        return (verdict.holds, verdict.condition, verdict.region) == (holds, holds, None)
    return condition_is_sound(verdict, parameters, validity, gaps)


def _refutes(verdict: Verdict, coherent: bool) -> bool:
    witness, subject = verdict.witness, verdict.subject
    validity = subject.validity & verdict.assume
    if not isinstance(witness, LosingBet | Improvement) or isinstance(subject, MassFunction):
        return False
    if not is_valid_point(witness.at, subject.parameters | validity.free_symbols, validity):
        return False
    book = Book.of(subject.subs(witness.at))
    if isinstance(witness, LosingBet):
        gains, on = book.combined(witness.stakes)
        given = book.frame.full if witness.given is None else book.frame.mask(witness.given)
        loss = number(witness.loss)
        losing = all(sign(gain + loss) <= 0 for i, gain in enumerate(gains) if on >> i & 1)
        return on == given != 0 and sign(loss) > 0 and losing
    stated = book.stated(witness.assessment)
    implied = number(witness.implied) * (1 if witness.assessment.upper is None else -1)
    better = stated._replace(price=implied)
    is_better = sign(implied - stated.price) > 0
    return coherent and is_better and book.implies(better, witness.stakes, witness.guard)


def _proves(book: Book, chains: Iterable[Any], coherent: bool) -> bool:
    """Whether some chain meets the bounds, and for coherence whether each is attained by one."""
    attained = list(map(book.attained, chains))
    if None in attained:
        return False
    if coherent:
        return len(set().union(*filter(None, attained))) == len(book.bets)
    return bool(attained)


def _capacity_gaps(verdict: Verdict, proof: Verdict) -> list[sympy.Expr] | None:
    """A 2-monotone function is coherent where it is normalised and no label is below 0."""
    subject = verdict.subject
    about = (proof.claim, proof.holds, proof.assume) == ("2-monotone", True, verdict.assume)
    if not (about and verdict.holds and proof.subject == subject and proof.verify()):
        return None
    if isinstance(subject, MassFunction):
        return [-subject[()]]
    empty, whole = subject.table[0], subject.table[-1]
    singles = [subject.table[1 << place] for place in range(len(subject.frame))]
    return [empty, -empty, whole - 1, 1 - whole, *singles]


def _corner_gaps(
    book: Book, proof: Corners, validity: sympy.Basic, coherent: bool
) -> list[sympy.Expr] | None:
    """Values that are all at least 0 just where the property holds, if the proof shows that."""
    terms, table = proof.terms, proof.coefficients
    if terms[0] != 1 or len(table) != len(book.bets):
        return None
    for bet, row in zip(book.bets, table, strict=True):
        if _dot(row, terms) != sympy.expand_mul(bet.price):
            return None
        if bet.on != book.frame.full and (coherent or any(row[1:])):
            return None  # the property need not be convex in such a bound
    for known in proof.known:
        if not signs.entails(validity, sympy.Ge(_dot(known, terms), 0, evaluate=False)):
            return None
    forms = [_most_won(book, table, cut, coherent) for cut in proof.cuts]
    spanning = _spanning([(1,) + (0,) * (len(terms) - 1), *proof.known, *forms])
    for vector in spanning if any(vector[0] for vector in spanning) else ():
        prices = [_dot(row, vector) / (vector[0] or 1) for row in table]
        if vector[0]:
            bets = [bet._replace(price=p) for bet, p in zip(book.bets, prices, strict=True)]
            if not _proves(Book(book.frame, bets), proof.chains.get(tuple(prices), ()), coherent):
                return None
        elif any(price > 0 or (coherent and price < 0) for price in prices):
            return None
    return [_dot(form, terms) for form in forms]


def _most_won(book: Book, table: Any, cut: Any, coherent: bool) -> Vector:
    """The greatest gain of some stakes where one is on, as a linear form in the terms."""
    negative = sum(bool(amount < 0) for amount in cut.values())
    if not cut or not all(cut.values()) or negative > coherent:
        raise InputError("These stakes are not allowed.")
    gains, on = [sympy.S.Zero] * len(book.frame), 0
    for row, amount in cut.items():
        bet = book.bets[row]._replace(price=table[row][0])
        gains = [gain + amount * more for gain, more in zip(gains, bet.gains(), strict=True)]
        on |= bet.on
    form = [-_dot(cut.values(), [table[row][j] for row in cut]) for j in range(len(table[0]))]
    form[0] = max(gain for i, gain in enumerate(gains) if on >> i & 1)
    common = math.lcm(*(int(value.q) for value in form))
    return tuple(int(value * common) for value in form)


def _spanning(forms: Sequence[Vector]) -> list[Vector]:
    """Vectors whose non-negative sums are the z with `form @ z >= 0` for all forms."""
    size = len(forms[0])
    lines = [tuple(int(i == j) for j in range(size)) for i in range(size)]
    rays: dict[Vector, int] = {}  # each with the mask of the forms that are 0 on it
    for index, form in enumerate(forms):
        bit = 1 << index
        value = {z: sum(a * b for a, b in zip(form, z, strict=True)) for z in (*lines, *rays)}
        if pivot := next((line for line in lines if value[line]), None):
            lines.remove(pivot)
            up, height = tuple(x if value[pivot] > 0 else -x for x in pivot), abs(value[pivot])
            lines = [_mixed(height, z, -value[z], up) for z in lines]
            rays = {_mixed(height, z, -value[z], up): on | bit for z, on in rays.items()}
            rays[up] = bit - 1
            continue
        kept = {z: on | bit * (value[z] == 0) for z, on in rays.items() if value[z] >= 0}
        for bad in (z for z in rays if value[z] < 0):
            for good in (z for z in rays if value[z] > 0):
                shared = rays[good] & rays[bad]
                if sum(on & shared == shared for on in rays.values()) == 2:
                    kept[_mixed(value[good], bad, -value[bad], good)] = shared | bit
        rays = kept
    return [*rays, *lines, *(tuple(-x for x in line) for line in lines)]


def _mixed(a: int, first: Vector, b: int, second: Vector) -> Vector:
    sums = [a * x + b * y for x, y in zip(first, second, strict=True)]
    divisor = math.gcd(*sums)
    return tuple(value // divisor for value in sums)


def _dot(first: Iterable[Any], second: Iterable[Any]) -> sympy.Expr:
    return sympy.Add(*(a * b for a, b in zip(first, second, strict=True)))
