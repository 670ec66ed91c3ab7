"""A prediction: a model of the next observation that says what it guarantees."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import Number, number
from belief.arithmetic.scaled import ScaledArray
from belief.arithmetic.signs.constants import exact_rule
from belief.capacity import Capacity
from belief.display import short
from belief.errors import InputError, UndecidedError, brief
from belief.frame import Frame, Label
from belief.mass import MassFunction
from belief.model import Model

NO_PROMISE = "It promises no coverage and no error rate."
_FEW_LABELS = 100


class Bounds(NamedTuple):
    """A range of values."""

    lower: sympy.Expr
    upper: sympy.Expr

    def __repr__(self) -> str:
        return f"Bounds(lower={short(self.lower)}, upper={short(self.upper)})"


class _ReadOnly(Mapping[Any, Any]):
    """A mapping that cannot be changed and, unlike a `MappingProxyType`, can be pickled."""

    def __init__(self, items: Mapping[Any, Any]) -> None:
        self._items = dict(items)

    def __getitem__(self, key: Any) -> Any:
        return self._items[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(self._items)


@dataclass(frozen=True, repr=False)
class Prediction(Model):
    """The bounds that a method gives for the next observation. It answers as any model does."""

    model: Model
    """The mass function or credal set that holds the numbers."""
    method: str
    """The method's name, as a table would head it."""
    guarantee: str
    """What the method promises, in a sentence, and no more."""
    approximations: tuple[str, ...] = ()
    """What is not exact in the numbers, a sentence each."""
    settings: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The method's arguments, such as `s` or `alpha`: sympy numbers, strings or tuples of them."""
    enclosure: Mapping[Label, Bounds] | None = field(default=None, hash=False)
    """Proved bounds on the method's true contour, where they were asked for."""
    standard_error: Mapping[Label, sympy.Expr] | None = field(default=None, hash=False)
    """The Monte Carlo error of the contour, where it was simulated."""

    def __post_init__(self) -> None:
        for name in ("settings", "enclosure", "standard_error"):
            if (items := getattr(self, name)) is not None:
                vars(self)[name] = _ReadOnly(items)

    @property
    def frame(self) -> Frame:  # type: ignore[override]
        return self.model.frame

    @property
    def validity(self) -> sympy.Basic:
        return self.model.validity

    @property
    def underlying(self) -> Model:
        return self.model.underlying

    @cached_property
    def mass(self) -> MassFunction:
        """The mass function. If this is not a belief function, the error carries the witness."""
        return self.model.to_mass()

    def contour(self) -> dict[Label, sympy.Expr]:
        """Each label's upper probability."""
        return self.model.contour()

    def prediction_set(self, alpha: Number) -> frozenset[Label]:
        """The labels whose contour exceeds `alpha`, a number from 0 to 1."""
        level = number(alpha)
        problem = f"alpha = {brief(level)} is not in [0, 1]"
        signs.require(self.validity, [level, 1 - level], ">=", problem)
        if level.free_symbols - self.parameters:
            raise InputError(f"alpha must be a number, not {brief(alpha)}.")
        contour = self.contour()
        return frozenset(label for label in contour if self._exceeds(label, contour[label] - level))

    def to_capacity(self) -> Capacity:
        return self.model.to_capacity()

    def to_mass(self) -> MassFunction:
        return self.mass

    def _exceeds(self, label: Label, excess: sympy.Expr) -> bool:
        sign = signs.sign(excess, self.validity)
        if sign is None and not signs.decide_all([-excess], ">=", self.validity).holds:
            raise UndecidedError(
                f"Whether {brief(label)} is in the prediction set depends on the sign of "
                f"{excess}. Put in values with subs first."
            )
        return sign == 1

    def _lower_expectation(self, gamble: ScaledArray) -> sympy.Expr:
        return self.model._lower_expectation(gamble)

    def _lower_probability(self, mask: int) -> sympy.Expr:
        if self._is_listed(mask):
            return self._label_masses.get(mask.bit_length() - 1, sympy.S.Zero)
        return self.model._lower_probability(mask)

    def _upper_probability(self, mask: int) -> sympy.Expr:
        if self._is_listed(mask):
            return self._plausibilities[mask.bit_length() - 1]
        return self.model._upper_probability(mask)

    def _is_listed(self, mask: int) -> bool:
        """Whether this is one label of many, whose bounds are found together and kept."""
        if len(self.frame) <= _FEW_LABELS or mask.bit_count() != 1:
            return False
        return isinstance(self.model, MassFunction)

    @cached_property
    def _label_masses(self) -> dict[int, sympy.Expr]:
        self.mass.require_normal("lower probabilities")
        singles = self.mass.focal.select(self.mass.focal.sizes == 1)
        places = (mask.bit_length() - 1 for mask in singles.masks.tolist())
        return dict(zip(places, singles.weights.values(), strict=True))

    @cached_property
    def _plausibilities(self) -> list[sympy.Expr]:
        self.mass.require_normal("upper probabilities")
        return list(self.contour().values())

    def _symbols(self) -> frozenset[sympy.Symbol]:
        return self.model.parameters | _symbols_in(tuple(self.settings.values()))

    def _substituted(
        self, values: Mapping[sympy.Symbol, sympy.Expr], validity: sympy.Basic
    ) -> Self:
        settings = {name: _put_in(value, values) for name, value in self.settings.items()}
        return replace(self, model=self.model._substituted(values, validity), settings=settings)

    def __repr__(self) -> str:
        settings = "".join(f", {name}={brief(value)}" for name, value in self.settings.items())
        return f"Prediction({self.method}{settings}: {self.model!r})"


def _symbols_in(setting: Any) -> frozenset[sympy.Symbol]:
    if isinstance(setting, tuple):
        return frozenset().union(*map(_symbols_in, setting))
    return frozenset(getattr(setting, "free_symbols", ()))


def _put_in(setting: Any, values: Mapping[sympy.Symbol, sympy.Expr]) -> Any:
    if isinstance(setting, tuple):
        return tuple(_put_in(part, values) for part in setting)
    return setting.xreplace(exact_rule(setting, values)) if _symbols_in(setting) else setting
