"""Assessments as a linear program, and the algorithm of Walley, Pelessoni and Vicig (2004)."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import sympy
from flint import fmpq

from belief.arithmetic import signs
from belief.arithmetic.reading import to_sympy
from belief.arithmetic.scaled import Kind, ScaledArray, concatenate
from belief.errors import UndecidedError
from belief.masks import mask_of, membership
from credal.assessments import Assessments
from credal.bets import Improvement, LosingBet, Stake, SureLossError
from credal.polyhedra import Infeasible, LinearProgram, Optimal, ParametricProgram, Polyhedron
from credal.polyhedra.integers import narrowed, over_one_denominator
from credal.polyhedra.program import Repeatable
from credal.polyhedra.terms import nearby_rationals
from credal.vertices import from_integers, integers


@dataclass(frozen=True, eq=False)
class Layers:
    """How far the assessments reach while an event keeps probability zero.

    Each of the `points` gives the event zero, and meets every row whose condition had probability
    zero under the points before it. The `binding` rows are those whose condition no such point can
    make likely, and the `amounts` staked on them lose wherever one is on and the event fails.
    """

    points: tuple[ScaledArray, ...]
    binding: np.ndarray
    amounts: dict[int, fmpq]


class System:
    """The distributions p with `rows @ p >= bounds`, whose last row says that the total is 1.

    Row i is `scales[i]` times the bet of assessment i, up to a constant.
    """

    def __init__(self, assessments: Assessments) -> None:
        self.assessments = assessments
        self.size = size = len(assessments.frame)
        conditional = np.flatnonzero(assessments.given != assessments.frame.full)
        prices = assessments.bounds.take(conditional).values()
        if not (assessments.gambles.is_rational and all(price.is_Rational for price in prices)):
            raise UndecidedError(
                "Gambles and conditional bounds must be rational numbers: a symbol there makes the "
                "problem non-linear. Keep the rules as Assessments, and put in values with subs."
            )
        rows, self.scales = _integer_rows(assessments)
        bounds = assessments.bounds * ScaledArray.over(self.scales)
        if bounds.kind is Kind.FRACTION:
            bounds = bounds.reduced()
        if len(conditional):
            rows = rows.astype(object)
            for row, price in zip(conditional, prices, strict=True):
                gains = rows[row] * int(price.q) - int(price.p) * self.scales[row]
                rows[row] = np.where(self.supports[row], gains, 0)
                self.scales[row] *= int(price.q)
            rows = narrowed(rows)
            bounds = bounds * ScaledArray(np.array(self.supports.all(axis=1), dtype=np.int64))
        self.rows = np.vstack([rows, np.ones(size, dtype=np.int64)])
        self.bounds = concatenate([bounds, ScaledArray.over([1])])

    @cached_property
    def supports(self) -> np.ndarray:
        """For each assessment, the outcomes at which its bet is on."""
        return membership(self.assessments.given, self.size)

    @cached_property
    def program(self) -> LinearProgram:
        return LinearProgram(self._polyhedron(np.s_[:], np.s_[:]))

    @cached_property
    def parametric(self) -> ParametricProgram:
        return ParametricProgram(self.rows, self.bounds.values(), equal=[-1])

    def minimize(self, gamble: ScaledArray, repeatable: Repeatable = "value") -> Optimal:
        """The least expectation, where some distribution is known to fit."""
        best = self.program.minimize(*integers(gamble), repeatable=repeatable)
        assert isinstance(best, Optimal)
        return best

    def amounts(self, outcome: Optimal | Infeasible, rows: np.ndarray) -> dict[int, fmpq]:
        """The stakes that the multipliers of a program over `rows` stand for."""
        pairs = zip(rows.tolist(), outcome.multipliers, strict=False)
        return {row: multiplier * self.scales[row] for row, multiplier in pairs if multiplier}

    def stakes(self, amounts: dict[int, fmpq]) -> tuple[Stake, ...]:
        statement = self.assessments.statement
        return tuple(Stake(statement(row), to_sympy(amount)) for row, amount in amounts.items())

    def layers(self, mask: int) -> Layers:
        """Drop every row whose condition can be likely while the event is not, until none can.

        Each step costs one linear program and reaches a new outcome.
        """
        outside = ~self.assessments.frame.indicator(mask).nonzero()
        binding = np.arange(len(self.scales))
        points: list[ScaledArray] = []
        while len(binding) and outside.any():
            if mask or points:
                program = LinearProgram(self._polyhedron(np.append(binding, -1), outside))
            else:
                program = self.program
            if self.assessments.is_conditional:
                reach = self.supports[binding][:, outside].sum(axis=0)
                outcome = program.minimize(-reach, repeatable="point")
            else:
                outcome = program.find_point()
            if isinstance(outcome, Optimal):
                point = np.zeros(self.size, dtype=object)
                point[outside], denominator = outcome.scaled_point
                reached = self.supports[binding][:, point != 0].any(axis=1)
                if reached.any():
                    points.append(from_integers(point, denominator))
                    binding = binding[~reached]
                    continue
            assert isinstance(outcome, Optimal | Infeasible)
            return Layers(tuple(points), binding, self.amounts(outcome, binding))
        return Layers(tuple(points), binding, {})

    def conditional_program(self, mask: int, rows: np.ndarray) -> LinearProgram:
        """The non-negative weights that meet some rows and give an event the total 1."""
        table = np.vstack([self.bets[0][rows], self.assessments.frame.indicator(mask).numerators])
        return LinearProgram(Polyhedron(table, [0] * len(rows) + [1], equal=[-1]))

    @cached_property
    def bets(self) -> tuple[np.ndarray, int]:
        """`rows - bounds` without the last row, as integers and their denominator."""
        return integers(ScaledArray(self.rows[:-1]) - self.bounds.take(np.s_[:-1, None]))

    def gains(self, amounts: dict[int, fmpq]) -> list[sympy.Expr]:
        """What some stakes pay together, at each outcome where one of them is on."""
        rows = list(amounts)
        weights = ScaledArray.of(amounts[row] / self.scales[row] for row in rows)
        bets = ScaledArray(self.rows[rows]) - self.bounds.take(np.array(rows)[:, None])
        on = self.supports[rows].any(axis=0)
        return weights.bilinear(bets, np.matmul, len(rows)).take(on).values()

    def losing_bet(self, amounts: dict[int, fmpq]) -> LosingBet:
        """The bet of amounts that lose, such as those of `layers(0)`, with whole stakes."""
        common = math.lcm(*(int(amount.q) for amount in amounts.values()))
        unit = fmpq(math.gcd(*(int(a * common) for a in amounts.values())), common)
        amounts = {row: amount / unit for row, amount in amounts.items()}
        on, frame = self.supports[list(amounts)].any(axis=0), self.assessments.frame
        given = None if on.all() else frame.event(mask_of(np.asarray(on)))
        return LosingBet(self.stakes(amounts), -signs.maximum(self.gains(amounts)), given)

    def improvement(
        self, row: int, implied: sympy.Expr, amounts: dict[int, fmpq], guard: dict[int, fmpq]
    ) -> Improvement:
        """The witness that `amounts` raise the bound of a row to `implied`."""
        bound = -implied if self.assessments.flipped[row] else implied
        rule = self.assessments.statement(row)
        return Improvement(rule, bound, self.stakes(amounts), self.stakes(guard))

    def _polyhedron(self, rows: np.ndarray | slice, columns: np.ndarray | slice) -> Polyhedron:
        bounds, denominator = integers(self.bounds.take(rows))
        return Polyhedron(self.rows[rows][:, columns], bounds, denominator=denominator, equal=[-1])


def _integer_rows(stated: Assessments) -> tuple[np.ndarray, list[int]]:
    """Multiples of the gambles, and the factors. Unrelated denominators are cleared row by row."""
    gambles, bounds = stated.gambles, stated.bounds
    if Kind.FRACTION not in (gambles.kind, bounds.kind) or not len(bounds):
        rows, scale = integers(gambles)
        return rows, [scale] * len(rows)
    prices = [price if price.is_Rational else 0 for price in bounds.values()]
    table = gambles.numerators.astype(object) * (1 / fmpq(gambles.denominator))
    pairs = zip(table, prices, strict=True)
    cleared, scales = zip(*(over_one_denominator([*r, p], "row") for r, p in pairs), strict=True)
    return narrowed(np.array(cleared)[:, :-1]), list(scales)


def loss_everywhere(stated: Assessments) -> SureLossError:
    """The error for bounds that no valid parameters rescue, with the bet at one point."""
    message = "The bounds incur a sure loss"
    message += " for all values of the parameters." if stated.parameters else "."
    point = signs.decide(sympy.true, stated.validity, stated.parameters).example
    if point is None:
        return SureLossError(message)
    exact = stated.bounds.subs(point)
    # Nearby rationals only propose the stakes; the loss is then computed exactly.
    for near in nearby_rationals(exact.values()):
        amounts = System(stated.with_bounds(ScaledArray.of(near), sympy.true)).layers(0).amounts
        if amounts:
            bet = System(stated.with_bounds(exact, sympy.true)).losing_bet(amounts)
            if signs.sign(bet.loss) == 1:
                bet = replace(bet, at=point)
                return SureLossError(f"{message} {bet}", bet)
    return SureLossError(message)
