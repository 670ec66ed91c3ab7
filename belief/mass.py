"""Mass functions, the Möbius form of belief functions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.arrays import as_distribution, as_sequence, read_array
from belief.arithmetic.reading import Number, read_whole
from belief.arithmetic.scaled import ScaledArray, concatenate, value_of
from belief.arithmetic.wide import subset_totals
from belief.by_event import ByEvent
from belief.display import short, with_rest
from belief.errors import FrameMismatchError, InputError, InputTypeError, LabelError, brief
from belief.expectation import integral_of_masses
from belief.focal import FocalSets
from belief.frame import Event, Frame, FrameLike, Label, as_frame
from belief.masks import in_binary_order, mask_array, positions
from belief.model import Model, as_model
from belief.set_function import SHOWN_EVENTS, masks_of_keys

if TYPE_CHECKING:
    from belief.capacity import Capacity


class MassFunction(ByEvent, Model):
    """Non-negative masses on events, with total 1. Events with positive mass are *focal sets*.

    Masses may hold symbols; the model is then valid where none is negative and `assume` holds.
    `normalize=True` divides them by their total. Mass on the empty set is allowed, but then no
    distribution fits, so there are no lower or upper bounds. A query costs one pass over the focal
    sets. Mass functions are equal when their masses are, in whatever order their labels come.

    >>> m = MassFunction(["a", "b", "c"], {"a": "1/5", ("a", "b"): 0.5, ("b", "c"): 0.3})
    >>> m.belief({"a", "b"}), m.plausibility("b"), m.lower_expectation([0, 1, 2])
    (7/10, 4/5, 3/10)
    """

    focal: FocalSets
    """The packed masses."""

    def __init__(
        self,
        frame: FrameLike,
        masses: Mapping[Any, Number],
        *,
        normalize: bool = False,
        assume: Any = None,
    ) -> None:
        frame = as_frame(frame)
        if not hasattr(masses, "items"):
            raise InputTypeError(
                f"The masses must be a mapping from events, not {brief(masses)}. "
                "For one probability a label, use belief.bayesian; for all events, from_array."
            )
        masks, given = masks_of_keys(frame, masses)
        weights, validity = _read_masses(given, 1, normalize, assume)
        focal = FocalSets.from_arrays(len(frame), mask_array(masks, len(frame)), weights)
        vars(self).update(frame=frame, focal=focal, validity=validity)

    @classmethod
    def from_array(
        cls,
        frame: FrameLike,
        values: Any,
        *,
        order: str | None = None,
        denominator: Number = 1,
        normalize: bool = False,
        assume: Any = None,
    ) -> Self:
        """From the masses of all 2^K events over `denominator`. `order` is `"binary"` or `"size"`.

        >>> MassFunction.from_array(["a", "b"], [0, 1, 2, 3], denominator=6, order="binary")["b"]
        1/3
        """
        frame = as_frame(frame)
        weights, validity = _read_masses(values, denominator, normalize, assume)
        table = weights.rearranged(lambda values: in_binary_order(values, len(frame), order))
        return cls.unchecked(frame, FocalSets.from_table(table), validity)

    @classmethod
    def from_masks(
        cls,
        frame: FrameLike,
        masks: Any,
        values: Any,
        *,
        denominator: Number = 1,
        normalize: bool = False,
        assume: Any = None,
    ) -> Self:
        """From bit masks (the first label is the lowest bit); a repeated mask's masses are added.

        >>> MassFunction.from_masks(["a", "b", "c"], [0b001, 0b110], [1, 2], denominator=3)["a"]
        1/3
        """
        frame = as_frame(frame)
        read = _read_masks(frame, masks)
        weights, validity = _read_masses(values, denominator, normalize, assume)
        if len(read) != len(weights):
            raise InputError(f"There are {len(read)} masks but {len(weights)} masses.")
        return cls.unchecked(frame, FocalSets.merging(len(frame), read, weights), validity)

    @classmethod
    def unchecked(cls, frame: Frame, focal: FocalSets, validity: sympy.Basic = sympy.true) -> Self:
        """For algorithms whose masses are non-negative, with total 1, by construction."""
        made = cls.__new__(cls)
        fields = made.__dict__
        fields["frame"], fields["focal"], fields["validity"] = frame, focal, validity
        return made

    def __getitem__(self, event: Event) -> sympy.Expr:
        return value_of(self.focal.numerator(self.frame.mask(event)), self.focal.denominator)

    def __len__(self) -> int:
        return len(self.focal)

    def __iter__(self) -> Iterator[frozenset[Label]]:
        return map(self.frame.event, np.sort(self.focal.masks).tolist())

    def _lists(self, mask: int) -> bool:
        return bool(self.focal.numerator(mask) != 0)

    def items(self) -> Iterator[tuple[frozenset[Label], sympy.Expr]]:
        """Each focal set with its mass, in binary order."""
        values = self.focal.weights.take(np.argsort(self.focal.masks)).values()
        return zip(self, values, strict=True)

    def belief(self, event: Event) -> sympy.Expr:
        """The mass of the non-empty subsets of an event."""
        return self.focal.total(self.focal.inside(self.frame.mask(event)) & self.focal.nonempty)

    def plausibility(self, event: Event) -> sympy.Expr:
        """The mass of the sets that meet an event."""
        return self.focal.total(self.focal.meeting(self.frame.mask(event)))

    def commonality(self, event: Event) -> sympy.Expr:
        """The mass of the supersets of an event."""
        return self.focal.total(self.focal.containing(self.frame.mask(event)))

    def contour(self) -> dict[Label, sympy.Expr]:
        """Each label's plausibility."""
        return dict(zip(self.frame, self.focal.contour().values(), strict=True))

    def to_capacity(self) -> Capacity:
        """The belief of every event, as a table. It costs K 2^K additions."""
        from belief.capacity import Capacity

        self.require_normal("lower probabilities")
        beliefs = subset_totals(self.focal.table)
        return Capacity.unchecked(self.frame, beliefs, self.validity, two_monotone=True)

    def to_mass(self) -> MassFunction:
        return self

    def reorder(self, frame: FrameLike) -> Self:
        """The same masses on a frame with the same labels in another order."""
        frame = as_frame(frame)
        if frame == self.frame:
            return self
        places = np.array(frame.sources(self.frame))
        focal = self.focal.carried(len(frame), lambda members: members.take(places, axis=1))
        return self.unchecked(frame, focal, self.validity)

    def require_normal(self, wanted: str) -> None:
        """Raise unless the empty set has no mass. `wanted` names what needs that."""
        if self.focal.numerator(0) != 0 and signs.sign(self[()], self.validity) != 0:
            raise InputError(
                f"The empty set has mass {brief(self[()])}, so no distribution fits these masses "
                f"and they have no {wanted}. Use belief.normalize first."
            )

    def _lower_expectation(self, gamble: ScaledArray) -> sympy.Expr:
        self.require_normal("lower or upper expectations")
        return integral_of_masses(self.focal, gamble, self.validity)

    def _lower_probability(self, mask: int) -> sympy.Expr:
        self.require_normal("lower or upper probabilities")
        return self.focal.total(self.focal.inside(mask))

    def _upper_probability(self, mask: int) -> sympy.Expr:
        self.require_normal("lower or upper probabilities")
        return self.focal.total(self.focal.meeting(mask))

    def _symbols(self) -> frozenset[sympy.Symbol]:
        return self.focal.weights.free_symbols

    def _substituted(
        self, values: Mapping[sympy.Symbol, sympy.Expr], validity: sympy.Basic
    ) -> Self:
        weights = self.focal.weights.subs(values)
        focal = FocalSets.from_arrays(len(self.frame), self.focal.masks, weights)
        return self.unchecked(self.frame, focal, validity)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MassFunction):
            return NotImplemented
        try:
            ours, theirs = self.focal, other.reorder(self.frame).focal
        except FrameMismatchError:
            return False
        masks = np.concatenate([ours.masks, theirs.masks])
        gaps = FocalSets.merging(ours.size, masks, concatenate([ours.weights, -theirs.weights]))
        return gaps.weights.equals(ScaledArray.over([0]), self.validity | other.validity)

    def __hash__(self) -> int:
        return len(self.frame)  # equal objects may order labels, and variables, differently

    def __repr__(self) -> str:
        masks, weights = self.focal.masks, self.focal.weights
        places = np.argsort(masks)[:SHOWN_EVENTS].tolist()
        places.sort(key=lambda i: (int(masks[i]).bit_count(), positions(int(masks[i]))))
        shown = [f"{self.frame.describe(masks[i])}: {short(weights[i])}" for i in places]
        return f"MassFunction({', '.join(with_rest(shown, len(self)))})"


def as_mass(model: object) -> MassFunction:
    """The mass function of an argument that has to be a belief function."""
    return model if type(model) is MassFunction else as_model(model).to_mass()


def _read_masses(
    values: Any, denominator: Number, normalize: bool, assume: Any
) -> tuple[ScaledArray, sympy.Basic]:
    given = as_sequence(values, "The masses")
    weights = read_array(given, denominator)
    return as_distribution(weights, given, signs.read_condition(assume), "The masses", normalize)


def _read_masks(frame: Frame, masks: Any) -> np.ndarray:
    given = as_sequence(masks, "The masks")
    listed = given.tolist() if isinstance(given, np.ndarray) else given
    if set(map(type, listed)) - {int}:
        listed = [read_whole(mask, "A mask") for mask in listed]
    for mask in (min(listed, default=0), max(listed, default=0)):
        if not 0 <= mask <= frame.full:
            raise LabelError(f"The mask {brief(mask)} is not one of {len(frame)} bits.")
    return mask_array(listed, len(frame))
