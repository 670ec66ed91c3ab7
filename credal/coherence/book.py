"""Plain arithmetic on stated bets, for `verify()`. Nothing here is used by the search."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import number
from belief.errors import InputError, UndecidedError, brief
from belief.frame import Frame
from belief.masks import positions
from belief.set_function import SetFunction
from credal.assessments import Assessment, Assessments


class Bet(NamedTuple):
    """It pays `gamble - price` at the outcomes in the mask `on`, and nothing elsewhere."""

    gamble: tuple[sympy.Expr, ...]
    price: sympy.Expr
    on: int

    def gains(self) -> list[sympy.Expr]:
        return [(value - self.price) * (self.on >> i & 1) for i, value in enumerate(self.gamble)]


@dataclass(frozen=True)
class Book:
    """The bets of some assessments. A malformed proof raises `InputError`."""

    frame: Frame
    bets: Sequence[Bet]

    @classmethod
    def of(cls, subject: Assessments | SetFunction) -> Self:
        frame, size = subject.frame, len(subject.frame)
        if isinstance(subject, SetFunction):
            prices = enumerate(subject.table.values())
            return cls(frame, [Bet(_indicator(m, size), p, frame.full) for m, p in prices])
        gambles = zip(*[iter(subject.gambles.values())] * size, strict=True)
        return cls(frame, list(map(Bet, gambles, subject.bounds.values(), subject.given.tolist())))

    def read(self, rule: Any) -> Bet:
        """The bet of a rule with one bound."""
        if not isinstance(rule, Assessment) or (rule.lower is None) == (rule.upper is None):
            raise InputError(f"{brief(rule)} is not one bound.")
        frame = self.frame
        if rule.gamble is None:
            gamble = _indicator(frame.mask(rule.event), len(frame))
        else:
            gamble = tuple(map(number, frame.in_order(rule.gamble)))
        on = frame.full if rule.given is None else frame.mask(rule.given)
        if rule.upper is None:
            return Bet(gamble, number(rule.lower), on)
        return Bet(tuple(-value for value in gamble), -number(rule.upper), on)

    def stated(self, rule: Any) -> Bet:
        """The bet of a rule, which has to be in the book."""
        if (bet := self.read(rule)) not in self._known:
            raise InputError(f"{brief(rule)} was not stated.")
        return bet

    def combined(self, stakes: Iterable[Any]) -> tuple[list[sympy.Expr], int]:
        """What positive stakes on stated bets pay together, and the mask where one is on."""
        gains, on = [sympy.S.Zero] * len(self.frame), 0
        prices: dict[int, sympy.Expr] = {}
        for rule, amount in stakes:
            bet, amount = self.stated(rule), number(amount)
            if sign(amount) <= 0:
                raise InputError(f"The stake {amount} is not positive.")
            for place in positions(bet.on):
                if bet.gamble[place] is not sympy.S.Zero:
                    gains[place] += amount * bet.gamble[place]
            prices[bet.on] = prices.get(bet.on, 0) + amount * bet.price
        for mask, price in prices.items():
            for place in positions(mask):
                gains[place] -= price
            on |= mask
        return gains, on

    def implies(self, bet: Bet, stakes: Any, guard: Any, guarded: bool = True) -> bool:
        """Whether `bet` pays at least what the stakes pay, and the guard loses where it must."""
        gains, on = self.combined(stakes)
        if any(sign(ours - theirs) < 0 for ours, theirs in zip(bet.gains(), gains, strict=True)):
            return False
        losses, watched = self.combined(guard)
        exposed = (on | watched) & ~bet.on if guarded else 0
        return all(sign(loss) < 0 for i, loss in enumerate(losses) if exposed >> i & 1)

    def attained(self, chain: Iterable[Any]) -> set[int] | None:
        """The rows that a chain of distributions meets with equality; None if it breaks a row.

        Each distribution answers for the rows whose condition no earlier one makes possible.
        """
        table, supports = self._integers
        waiting, tight = np.arange(len(table)), set()
        for point in chain:
            if not len(waiting):
                break
            weights = np.array(_whole(self.distribution(point)), dtype=object)
            means = table[waiting] @ weights
            if (means < 0).any():
                return None
            reached = supports[waiting][:, weights != 0].any(axis=1)
            tight.update(waiting[reached & (means == 0)].tolist())
            waiting = waiting[~reached]
        return None if len(waiting) else tight

    def distribution(self, point: Any) -> list[sympy.Expr]:
        values = list(map(number, self.frame.in_order(point, "A distribution")))
        if not all(value.is_Rational and value >= 0 for value in values) or sum(values) != 1:
            raise InputError(f"{brief(point)} is not a rational distribution.")
        return values

    @cached_property
    def _known(self) -> set[Bet]:
        return set(self.bets)

    @cached_property
    def _integers(self) -> tuple[np.ndarray, np.ndarray]:
        shape = len(self.bets), len(self.frame)
        on = [[bet.on >> i & 1 for i in range(shape[1])] for bet in self.bets]
        rows = np.array([_whole([*bet.gamble, bet.price]) for bet in self.bets], dtype=object)
        rows = rows.reshape(shape[0], shape[1] + 1)
        supports = np.array(on, dtype=bool).reshape(shape)
        return np.where(supports, rows[:, :-1] - rows[:, -1:], 0), supports


def sign(value: sympy.Expr) -> int:
    """The sign of a constant."""
    if (found := signs.sign(value)) is None:
        if value.free_symbols:
            raise InputError(f"{brief(value)} is not a number.")
        raise UndecidedError(f"The sign of {brief(value)} could not be decided.")
    return found


def _indicator(mask: int, size: int) -> tuple[sympy.Expr, ...]:
    return tuple([sympy.S.One if mask >> i & 1 else sympy.S.Zero for i in range(size)])


def _whole(values: Sequence[sympy.Expr]) -> list[int]:
    """A positive multiple of some rationals."""
    if not all(value.is_Rational for value in values):
        raise InputError(f"{brief(values)} are not rational.")
    common = math.lcm(*(int(value.q) for value in values))
    return [int(value.p) * (common // int(value.q)) for value in values]
