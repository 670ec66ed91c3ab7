"""Dilation: an observation that, whatever it turns out to be, widens the bounds of an event."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeAlias

import sympy

from belief.arguments import require_switch
from belief.arithmetic import signs
from belief.capacities.recheck_parameters import condition_is_sound
from belief.display import at_values
from belief.errors import InputError, InputTypeError, brief
from belief.frame import Event, Frame, Label
from belief.masks import positions
from belief.verdict import Verdict
from credal.assessments import describe
from credal.coherence import prove_lower, prove_upper
from credal.coherence.book import Book, sign
from credal.conditioning import updated
from credal.credal_set import CredalSet, Subject, core
from credal.forms.constraints import Constraints
from credal.polyhedra.pieces import PROGRAMS

Interval: TypeAlias = tuple[sympy.Expr, sympy.Expr]


@dataclass(frozen=True, repr=False)
class Dilation:
    """The bounds of `event` `before` an observation, and `after` some of its outcomes."""

    event: frozenset[Label]
    before: Interval
    after: Mapping[frozenset[Label], Interval] = field(hash=False)
    at: Mapping[sympy.Symbol, sympy.Expr] = field(default_factory=dict, hash=False)

    def __repr__(self) -> str:
        later = [f"in {list(bounds)} given {describe(cell)}" for cell, bounds in self.after.items()]
        first = f"P({describe(self.event)}) is in {list(self.before)}"
        return f"{at_values(self.at)}{first}, and {', '.join(later)}."


@dataclass(frozen=True)
class _Question:
    mask: int
    cells: tuple[int, ...]
    strict: bool
    regular: bool

    @property
    def claim(self) -> str:
        return "strictly dilated" if self.strict else "dilated"


def check_dilation(
    model: Subject,
    event: Event,
    partition: Iterable[Event],
    *,
    strict: bool = True,
    regular: bool = False,
    assume: Any = None,
) -> Verdict:
    """Whether, given each cell of a partition, both bounds of an event move strictly outward.

    If not `strict`, no bound may move inward and one has to move. Cells are conditioned on by the
    natural rule, or the `regular` one. The certificate holds all the bounds, and the witness those
    of the cells at fault. It costs two conditional bounds a cell, and takes symbols where they do.

    >>> import credal
    >>> tosses = [[0.5, 0, 0, 0.5], [0, 0.5, 0.5, 0]]  # two fair coins, of unknown dependence
    >>> coins = credal.CredalSet.from_vertices(["hh", "ht", "th", "tt"], tosses)
    >>> credal.check_dilation(coins, {"hh", "th"}, [{"hh", "ht"}, {"th", "tt"}]).certificate
    P({hh, th}) is in [1/2, 1/2], and in [0, 1] given {hh, ht}, in [0, 1] given {th, tt}.
    """
    require_switch(strict, "strict")
    require_switch(regular, "regular")
    prior = core(model)
    frame, assumed = prior.frame, signs.read_condition(assume)
    asked = _Question(frame.mask(event), _read_partition(frame, partition), strict, regular)
    found, allowed = _intervals(prior, asked, assumed)
    if allowed != signs.conjoin(prior.validity, assumed):
        assumed = allowed  # the regular rule needs every cell to be possible
    decision = signs.decide(_dilates(found, strict), allowed, prior.parameters)
    witness, at = None, decision.counterexample
    if at is not None:
        there = _intervals(prior.subs(at), asked, sympy.true)[0] if at else found
        witness = replace(_at_fault(there, strict), at=at)
    return Verdict(
        asked.claim,
        decision.holds,
        prior,
        partial(_recheck, asked),
        witness,
        found,
        decision.condition,
        decision.region,
        decision.undecided,
        assumed,
    )


def _read_partition(frame: Frame, partition: Any) -> tuple[int, ...]:
    if isinstance(partition, str | Mapping) or not isinstance(partition, Iterable):
        raise InputTypeError(f"A partition is a list of events, not {brief(partition)}.")
    cells, covered = [], 0
    for cell in map(frame.mask, partition):
        if not cell:
            raise InputError("A cell of the partition is empty; leave it out.")
        if cell & covered:
            raise InputError(f"{frame.describe(cell & covered)} is in two cells; put it in one.")
        cells.append(cell)
        covered |= cell
    if covered != frame.full:
        raise InputError(f"{frame.describe(frame.full ^ covered)} is in no cell; put it in one.")
    return tuple(cells)


def _intervals(
    prior: CredalSet, asked: _Question, assumed: sympy.Basic
) -> tuple[Dilation, sympy.Basic]:
    frame, mask = prior.frame, asked.mask
    forms = [
        updated(prior.form, frame.indicator(c), asked.regular, assumed).form for c in asked.cells
    ]
    before, *after = (
        (form.lower_probability(mask), form.upper_probability(mask))
        for form in (prior.form, *forms)
    )
    cells = dict(zip(map(frame.event, asked.cells), after, strict=True))
    return Dilation(frame.event(mask), before, cells), signs.conjoin(*(f.validity for f in forms))


def _moves(before: Interval, after: Interval) -> list[sympy.Expr]:
    return [before[0] - after[0], after[1] - before[1]]


def _dilates(found: Dilation, strict: bool) -> sympy.Basic:
    moves = [move for after in found.after.values() for move in _moves(found.before, after)]
    outward = [sympy.Gt(move, 0, evaluate=move.is_Rational) for move in moves]
    if strict:
        return sympy.And(*outward)
    kept = [sympy.Ge(move, 0, evaluate=move.is_Rational) for move in moves]
    return sympy.And(*kept, sympy.Or(*outward))


def _at_fault(found: Dilation, strict: bool) -> Dilation:
    """The first cell that spoils dilation, or all if the fault is that nothing moves."""
    wrong = (-1, 0) if strict else (-1,)
    for cell, after in found.after.items():
        if any(signs.sign(move) in wrong for move in _moves(found.before, after)):
            return replace(found, after={cell: after})
    return found


def _recheck(asked: _Question, verdict: Verdict) -> bool:
    """Rational bounds are proved one by one; others are compared with the definition."""
    if verdict.claim != asked.claim:
        return False
    prior, witness = verdict.subject, verdict.witness
    validity = prior.validity & verdict.assume
    parameters = prior.parameters | validity.free_symbols
    if witness is not None:
        if verdict.holds or signs.substitute(validity, witness.at) is not sympy.true:
            return False
        if not _is_true(prior.subs(witness.at), asked, witness):
            return False
        whole = len(witness.after) == len(asked.cells)
        inward = min(map(sign, _widenings(witness))) < 0
        if _widens(witness, asked.strict) or not (asked.strict or whole or inward):
            return False
    if prior.form.is_rational:
        found = verdict.certificate
        if len(found.after) != len(asked.cells) or not _is_true(prior, asked, found):
            return False
        if not parameters:
            holds = _widens(found, asked.strict)
            return (verdict.holds, verdict.condition, verdict.region) == (holds, holds, None)
    else:
        found = _by_definition(prior, asked)
    moves = _widenings(found)
    kept, outward = ([], moves) if asked.strict else (moves, [sympy.Add(*moves)])
    gaps = [*kept, *(sympy.sign(move, evaluate=move.is_Rational) - 1 for move in outward)]
    return condition_is_sound(verdict, parameters, validity, gaps)


def _widenings(stated: Dilation) -> list[sympy.Expr]:
    """How far each bound moves outward. The recheck does not borrow this from the search."""
    (low, high), later = stated.before, stated.after.values()
    return [low - lower for lower, _ in later] + [upper - high for _, upper in later]


def _widens(stated: Dilation, strict: bool) -> bool:
    moves = list(map(sign, _widenings(stated)))
    return min(moves) > 0 if strict else min(moves) >= 0 and max(moves) > 0


def _is_true(prior: CredalSet, asked: _Question, stated: Dilation) -> bool:
    """Whether the stated bounds are those of a model without parameters."""
    frame = prior.frame
    if frame.mask(stated.event) != asked.mask or not stated.after:
        return False
    if not set(map(frame.mask, stated.after)) <= set(asked.cells):
        return False
    claims = [(None, stated.before), *stated.after.items()]
    if not prior.form.is_rational:
        defined = _by_definition(prior, asked)
        true: dict[Any, Interval] = {None: defined.before, **defined.after}
        pairs = [pair for cell, ends in claims for pair in zip(ends, true[cell], strict=True)]
        return all(signs.sign(claimed - end) == 0 for claimed, end in pairs)
    for cell, ends in claims:
        for prove, end in zip((prove_lower, prove_upper), ends, strict=True):
            bound = prove(prior, event=stated.event, given=cell, regular=asked.regular)
            if bound.value != end or not bound.verify():
                return False
    return True


def _by_definition(prior: CredalSet, asked: _Question) -> Dilation:
    """The extremes of Bayes's rule over points whose mixtures are the set."""
    frame, points = prior.frame, _points(prior)

    def lower(mask: int, cell: int) -> sympy.Expr:
        unseen = sympy.Integer(asked.regular or not cell & ~mask)
        ratios = set()
        for point, inside in points.items():
            joint, whole = _chance(point, mask & cell), _chance(point, cell)
            likely = sign(whole) > 0 if whole.is_number else whole > 0
            seen = [(joint / whole, inside & likely)] if likely is not False else []
            ratios.add(sympy.Piecewise(*seen, (unseen, inside), (1, True)))
        return sympy.Min(*ratios, evaluate=all(ratio.is_Rational for ratio in ratios))

    before, *after = (
        (lower(asked.mask, cell), 1 - lower(frame.full ^ asked.mask, cell))
        for cell in (frame.full, *asked.cells)
    )
    cells = dict(zip(map(frame.event, asked.cells), after, strict=True))
    return Dilation(frame.event(asked.mask), before, cells)


def _points(prior: CredalSet) -> dict[tuple[sympy.Expr, ...], sympy.Basic]:
    """Points that span the set, each with the condition under which it is in it."""
    if not isinstance(prior.form, Constraints):
        table = prior.form.generating_points()
        return {tuple(table.take(row).values()): sympy.true for row in range(len(table))}
    size, bets = len(prior.frame), Book.of(prior.assessments).bets
    rows: list[tuple[Any, Any]] = [(unit, 0) for unit in sympy.eye(size).tolist()]
    rows += [(b.gamble, b.price) if b.on == prior.frame.full else (b.gains(), 0) for b in bets]
    PROGRAMS.check(math.comb(len(rows), size - 1), "This recheck", "Put in values with subs.")
    points = {}
    for tight in itertools.combinations(rows, size - 1):
        square, prices = map(sympy.Matrix, zip(*tight, ([1] * size, 1), strict=True))
        if square.det():
            point = (square.inv() * prices).expand()
            slacks = [sympy.expand(point.dot(list(row)) - price) for row, price in rows]
            points[tuple(point)] = signs.decide_all(slacks, ">=", prior.validity).condition
    return points


def _chance(point: Sequence[sympy.Expr], mask: int) -> sympy.Expr:
    return sympy.expand_mul(sympy.Add(*(point[place] for place in positions(mask))))
