"""A credal set held as an interval for each label. Nothing here needs a linear program."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.lengths import bits_of, check_bits
from belief.arithmetic.scaled import ScaledArray, aligned, concatenate
from belief.display import short, with_rest
from belief.errors import InputError, LimitError, UndecidedError, brief_name
from belief.frame import Frame
from belief.masks import WORD_LABELS, check_table, membership, positions
from credal.assessments import SHOWN_RULES, Assessment, Assessments, check_cells, single
from credal.bets import LosingBet, Stake, SureLossError
from credal.forms.form import Form, Values, row_means
from credal.system import loss_everywhere
from credal.vertices import Point, Vertices, check_vertex_count, integers


class Intervals(Form):
    two_monotone = has_constraints = True

    def __init__(
        self, frame: Frame, lower: ScaledArray, upper: ScaledArray, validity: sympy.Basic
    ) -> None:
        """For intervals that are known to hold a distribution."""
        super().__init__(frame, validity)
        self.lower, self.upper = lower, upper
        self.floor = _larger(lower, ScaledArray.over([0]), validity)

    @classmethod
    def checked(
        cls, frame: Frame, lower: ScaledArray, upper: ScaledArray, validity: sympy.Basic
    ) -> Intervals:
        """Raise on a loss; with symbols, narrow the validity to where there is none."""
        made = cls(frame, lower, upper, validity)
        if made.is_rational:
            if bet := made.losing_bet():
                raise SureLossError.showing(bet)
            return made
        gaps = [*(upper - made.floor).values(), 1 - made.floor.total(), upper.total() - 1]
        try:
            validity = signs.require(validity, gaps, ">=", "The intervals incur a sure loss.")
        except (LimitError, UndecidedError):
            raise
        except InputError:
            raise loss_everywhere(made.assessments) from None
        return cls(frame, lower, upper, validity)

    @classmethod
    def vacuous(cls, frame: Frame) -> Intervals:
        return cls(frame, frame.indicator(0), frame.indicator(frame.full), sympy.true)

    @property
    def numbers(self) -> Sequence[ScaledArray]:
        return self.lower, self.upper

    def describe(self) -> str:
        first = range(min(self.size, SHOWN_RULES))
        shown = [
            f"{brief_name(self.frame[i])}: [{short(self.lower[i])}, {short(self.upper[i])}]"
            for i in first
        ]
        return ", ".join(with_rest(shown, self.size))

    def substituted(self, values: Values, validity: sympy.Basic) -> Form:
        return Intervals(self.frame, self.lower.subs(values), self.upper.subs(values), validity)

    def meet(self, other: Intervals, validity: sympy.Basic) -> Intervals:
        """The intersection with intervals on the same labels."""
        places = self.frame.sources(other.frame)
        lower = _larger(self.lower, other.lower.take(places), validity)
        upper = -_larger(-self.upper, -other.upper.take(places), validity)
        return self.checked(self.frame, lower, upper, validity)

    def losing_bet(self) -> LosingBet | None:
        widths, excess = self.upper - self.floor, self.floor.total() - 1
        narrowest = int(widths.numerators.argmin())
        lows, highs = np.flatnonzero(self.floor.nonzero()).tolist(), []
        if widths[narrowest] < 0:
            lows, highs, excess = [narrowest] * (narrowest in lows), [narrowest], -widths[narrowest]
        elif excess <= 0:
            lows, highs, excess = [], list(range(self.size)), 1 - self.upper.total()
        if excess <= 0:
            return None
        rules = [Assessment(single(self.frame, i), lower=self.lower[i]) for i in lows]
        rules += [Assessment(single(self.frame, i), upper=self.upper[i]) for i in highs]
        return LosingBet(tuple(Stake(rule, sympy.S.One) for rule in rules), excess)

    @cached_property
    def reachable(self) -> tuple[ScaledArray, ScaledArray]:
        """The lower and upper probability of each label."""
        lower = _larger(self.floor, self.upper + (1 - self.upper.total()), self.validity)
        return lower, -_larger(-self.upper, (self.floor.total() - 1) - self.floor, self.validity)

    def ranges(self) -> tuple[ScaledArray, ScaledArray]:
        return self.reachable

    def contour(self) -> list[sympy.Expr]:
        return self.reachable[1].values()

    def lower_probability(self, mask: int) -> sympy.Expr:
        if mask in (0, self.frame.full):
            return sympy.Integer(mask > 0)
        if self.is_rational and (count := mask.bit_count()) in (1, self.size - 1):
            if count == 1:
                return self.reachable[0][mask.bit_length() - 1]
            return 1 - self.reachable[1][(self.frame.full ^ mask).bit_length() - 1]
        inside = np.zeros(self.size, dtype=bool)
        inside[positions(mask)] = True
        sums = [self.floor.total(inside), 1 - self.upper.total(~inside)]
        return max(sums) if self.is_rational else signs.maximum(sums, self.validity)

    def lower_table(self) -> ScaledArray:
        if not self.is_rational:
            return super().lower_table()
        floor, widths, slack, denominator = self._packed
        check_table(self.size, objects=floor.dtype == object)
        check_bits(max(map(bits_of, [*floor.tolist(), *widths.tolist()])) << self.size)
        table, spare = np.zeros((2, 1 << self.size), dtype=floor.dtype)
        spare[-1] = slack  # what is left for an event once every other label is full
        for place in range(self.size):
            step = 1 << place
            np.add(table[:step], floor[place : place + 1], out=table[step : 2 * step])
            np.subtract(spare[-step:], widths[place : place + 1], out=spare[-2 * step : -step])
        table += np.maximum(spare, 0, out=spare)
        return ScaledArray(table, denominator)

    def minimizer(self, gamble: ScaledArray) -> ScaledArray:
        """This also takes a table, with a gamble in each row."""
        floor, widths, slack, denominator = self._packed
        order = np.argsort(gamble.numerators, kind="stable")
        shares = np.diff(np.minimum(np.cumsum(widths[order], axis=-1), slack), prepend=0)
        point = np.empty_like(shares)
        np.put_along_axis(point, order, shares, axis=-1)
        return ScaledArray(point + floor, denominator)

    def lower_expectations(self, gambles: ScaledArray) -> ScaledArray:
        return row_means(self.minimizer(gambles), gambles)

    def list_vertices(self) -> Vertices:
        """At a vertex some labels are full, at most one takes the rest, and the others are empty.

        Going from the widest label down, each choice that is kept leads to a vertex.
        """
        floor, widths, slack, _ = self._packed
        full = np.zeros(1, dtype=np.int64 if self.size <= WORD_LABELS else object)
        left, widest_empty = np.array([slack], floor.dtype), np.zeros(1, floor.dtype)
        rest, ready = widths.sum(), []
        for place in np.argsort(-widths, kind="stable")[: np.count_nonzero(widths)].tolist():
            width, rest = widths[place], rest - widths[place]
            ready.append(full[left == 0])
            wider = np.maximum(widest_empty, width)
            fill, skip = _choices(left, width, rest, wider)
            count = sum(map(len, ready)) + np.count_nonzero(fill) + np.count_nonzero(skip)
            check_vertex_count(int(count), self.size)
            full = np.concatenate([full[fill] | 1 << place, full[skip]])
            widest_empty = np.concatenate([widest_empty[fill], wider[skip]])
            left = np.concatenate([left[fill] - width, left[skip]])
        ready.append(full[left == 0])
        members, left = membership(full[left > 0], self.size), left[left > 0]
        takers = ~members & (widths > left[:, None])
        check_vertex_count(sum(map(len, ready)) + int(np.count_nonzero(takers)), self.size)
        rows, places = takers.nonzero()
        members = np.vstack([members[rows], membership(np.concatenate(ready), self.size)])
        points = np.where(members, floor + widths, floor)
        points[np.arange(len(rows)), places] += left[rows]
        return Vertices(points)

    def iterate_vertices(self) -> Iterator[Point]:
        """The choices of `list_vertices`, depth first."""
        floor, widths, slack, denominator = self._packed
        order = np.argsort(-widths, kind="stable")[: np.count_nonzero(widths)]
        sizes, full = widths[order].tolist(), np.zeros(self.size, dtype=bool)
        rests = (widths.sum() - np.cumsum(widths[order])).tolist()
        waiting = [(0, False, slack.item(), 0)]
        while waiting:
            depth, filled, left, widest_empty = waiting.pop()
            if depth:
                full[order[depth - 1]] = filled
            if left and depth < len(sizes):
                width, wider = sizes[depth], max(widest_empty, sizes[depth])
                fill, skip = _choices(left, width, rests[depth], wider)
                waiting += [(depth + 1, False, left, wider)] * skip
                waiting += [(depth + 1, True, left - width, widest_empty)] * fill
                continue
            full[order[depth:]] = False
            for taker in np.flatnonzero(~full & (widths > left)) if left else [0]:
                point = np.where(full, floor + widths, floor)
                point[taker] += left
                yield tuple(ScaledArray(point, denominator).values())

    @cached_property
    def assessments(self) -> Assessments:
        check_cells(2 * self.size, self.size)
        labels, flipped = np.divmod(np.arange(2 * self.size), 2)
        gambles = np.zeros((2 * self.size, self.size), dtype=np.int64)
        gambles[np.arange(2 * self.size), labels] = 1 - 2 * flipped
        bounds = concatenate([self.lower, -self.upper]).take(labels + self.size * flipped)
        return Assessments.unchecked(
            self.frame, ScaledArray(gambles), bounds, self.validity, flipped=flipped > 0
        )

    def dimension(self) -> int:
        lower, upper = self.reachable
        return max(int((upper - lower).nonzero().sum()) - 1, 0)

    def contains(self, point: ScaledArray) -> bool:
        return bool(concatenate([point - self.lower, self.upper - point]).numerators.min() >= 0)

    @cached_property
    def _packed(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
        """Integers: the floor, the room above it, and what is left to share; their denominator."""
        numerators, denominator = integers(concatenate([self.floor, self.upper, _ONE]))
        numerators = ScaledArray(numerators).room(self.size + 2)
        floor, upper = numerators[: self.size], numerators[self.size : -1]
        slack = numerators[-1:] - floor.sum()
        return floor, np.minimum(upper - floor, slack), slack.reshape(()), denominator


_ONE = ScaledArray.over([1])


def _choices(left: Any, width: Any, rest: Any, widest_empty: Any) -> tuple[Any, Any]:
    """Whether filling a label leads to a vertex, and whether leaving it empty does."""
    return left >= width, (left > 0) & (left < rest + widest_empty)


def _larger(first: ScaledArray, second: ScaledArray, validity: sympy.Basic) -> ScaledArray:
    if first.is_rational and second.is_rational:
        first, second = aligned([first, second])
        return ScaledArray(np.maximum(first.numerators, second.numerators), first.denominator)
    others = second.values() * (len(first) // len(second))
    pairs = list(zip(first.values(), others, strict=True))
    largest = {pair: signs.maximum(list(pair), validity) for pair in set(pairs)}
    return ScaledArray.of(largest[pair] for pair in pairs)
