"""The canonical decomposition into simple masses: from masses to weights, and back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np
import sympy
from flint import fmpq, fmpz

from belief.arithmetic import signs
from belief.arithmetic.reading import Number, read_number, replace, to_sympy
from belief.arithmetic.scaled import Kind, ScaledArray
from belief.budget import Limit
from belief.by_event import ByEvent
from belief.display import short, with_rest
from belief.errors import FrameMismatchError, InputError, InputTypeError, brief
from belief.evidence.factoring import factored, factored_quotient
from belief.evidence.lattice import Lattice
from belief.evidence.normalization import require_nonnegative
from belief.evidence.products import product_of
from belief.focal import FocalSets
from belief.frame import Event, Frame, FrameLike, Label, as_frame
from belief.masks import positions
from belief.mass import MassFunction, as_mass
from belief.model import Model, Parametric
from belief.set_function import SHOWN_EVENTS, SetFunction, masks_of_keys

WEIGHT_BITS = Limit("weight_bits", 500_000_000, "bits")
SYMBOLIC_BITS = 5000  # a factor with symbols counts as a number this long


class DogmaticError(InputError):
    """A mass function has no mass on the frame (or on the empty set), so it has no weights."""


class Weights(ByEvent, Parametric):
    """Positive weights on events. Those that are not listed are 1, and take no room.

    `values` maps events to numbers or expressions; `assume` restricts the parameters.

    >>> weights = Weights(["a", "b"], {"a": 0.3})
    >>> weights["a"], weights["b"], len(weights)
    (3/10, 1, 1)
    """

    exact: dict[int, Any]
    """The weights other than 1, by mask, as FLINT fractions or sympy expressions."""

    def __init__(self, frame: FrameLike, values: Mapping[Any, Number], *, assume: Any = None):
        frame = as_frame(frame)
        if not hasattr(values, "items"):
            raise InputTypeError(f"The weights must be a mapping from events, not {brief(values)}.")
        masks, given = masks_of_keys(frame, values)
        read = [read_number(value) for value in given]
        for value in read:
            if not isinstance(value, sympy.Expr) and value <= 0:
                raise InputError(f"A weight must be positive, not {brief(to_sympy(value))}.")
        symbolic = [value for value in read if isinstance(value, sympy.Expr)]
        condition = signs.read_condition(assume)
        validity = signs.require(condition, symbolic, ">", "The weights are never all positive.")
        exact = {mask: value for mask, value in zip(masks, read, strict=True) if not _is_one(value)}
        vars(self).update(frame=frame, exact=exact, validity=validity)

    @classmethod
    def unchecked(cls, frame: Frame, exact: dict[int, Any], validity: sympy.Basic) -> Self:
        """For algorithms whose weights are positive by construction."""
        made = cls.__new__(cls)
        kept = {mask: value for mask, value in exact.items() if value != 1}
        vars(made).update(frame=frame, exact=kept, validity=validity)
        return made

    def __getitem__(self, event: Event) -> sympy.Expr:
        return to_sympy(self.exact.get(self.frame.mask(event), 1))

    def __len__(self) -> int:
        return len(self.exact)

    def __iter__(self) -> Iterator[frozenset[Label]]:
        return map(self.frame.event, sorted(self.exact))

    def _lists(self, mask: int) -> bool:
        return mask in self.exact

    def items(self) -> Iterator[tuple[frozenset[Label], sympy.Expr]]:
        """Each event whose weight is not 1, with its weight, in binary order."""
        return zip(self, (to_sympy(self.exact[mask]) for mask in sorted(self.exact)), strict=True)

    def _symbols(self) -> frozenset[sympy.Symbol]:
        return frozenset().union(*(getattr(v, "free_symbols", ()) for v in self.exact.values()))

    def _substituted(
        self, values: Mapping[sympy.Symbol, sympy.Expr], validity: sympy.Basic
    ) -> Self:
        exact = {m: read_number(replace(to_sympy(w), values)) for m, w in self.exact.items()}
        return self.unchecked(self.frame, exact, validity)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Weights):
            return NotImplemented
        try:
            places = other.frame.sources(self.frame)
        except FrameMismatchError:
            return False
        theirs = {sum(1 << places[i] for i in positions(m)): w for m, w in other.exact.items()}
        gaps = (
            to_sympy(self.exact.get(mask, 1)) - to_sympy(theirs.get(mask, 1))
            for mask in {*self.exact, *theirs}
        )
        return all(signs.sign(gap, self.validity | other.validity) == 0 for gap in gaps)

    def __hash__(self) -> int:
        return len(self.frame)  # equal objects may order labels, and variables, differently

    def __repr__(self) -> str:
        masks = sorted(self.exact)[:SHOWN_EVENTS]
        shown = [f"{self.frame.describe(m)}: {short(to_sympy(self.exact[m]))}" for m in masks]
        return f"Weights({', '.join(with_rest(shown, len(self)))})"


def conjunctive_weights(model: Model) -> Weights:
    """Smets's weights w: the masses are the conjunctive product of `{A: 1 - w[A], frame: w[A]}`.

    The frame must have mass; with symbols, this joins the result's `validity`. A weight may be
    above 1. The cost grows with the number of intersections of focal sets, not with the frame.

    >>> from belief import MassFunction
    >>> conjunctive_weights(MassFunction(["a", "b"], {"a": 0.5, "b": 0.25, ("a", "b"): 0.25}))
    Weights(∅: 3/2, {a}: 1/3, {b}: 1/2)
    """
    mass = as_mass(model)
    validity = require_top(mass.focal, mass.validity, dual=False)
    return Weights.unchecked(mass.frame, weights_of(mass.focal), validity)


def disjunctive_weights(model: Model) -> Weights:
    """Denoeux's weights v: the masses are the disjunctive product of `{A: 1 - v[A], ∅: v[A]}`.

    The empty set must have mass. Cost and symbols are as for `conjunctive_weights`, with unions.

    >>> from belief import MassFunction
    >>> disjunctive_weights(MassFunction(["a", "b"], {(): 0.25, "a": 0.75}))
    Weights({a}: 1/4)
    """
    mass = as_mass(model)
    negated = mass.focal.complements()
    validity = require_top(negated, mass.validity, dual=True)
    exact = {mass.frame.full ^ mask: weight for mask, weight in weights_of(negated).items()}
    return Weights.unchecked(mass.frame, exact, validity)


def mass_from_conjunctive_weights(weights: Weights | SetFunction) -> MassFunction:
    """The inverse of `conjunctive_weights`, at its cost. The frame's own weight has no effect.

    A negative mass is an error; with symbols, the result is valid where there is none.

    >>> mass_from_conjunctive_weights(Weights(["a", "b"], {"a": 0.3}))
    MassFunction({a}: 7/10, {a, b}: 3/10)
    """
    return _mass_from_weights(weights, dual=False)


def mass_from_disjunctive_weights(weights: Weights | SetFunction) -> MassFunction:
    """The inverse of `disjunctive_weights`; see `mass_from_conjunctive_weights`.

    >>> mass_from_disjunctive_weights(Weights(["a", "b"], {"a": 0.3}))
    MassFunction(∅: 3/10, {a}: 7/10)
    """
    return _mass_from_weights(weights, dual=True)


def require_top(focal: FocalSets, validity: sympy.Basic, dual: bool) -> sympy.Basic:
    """`validity`, narrowed to where the frame has mass. `dual` masses have been negated."""
    top = focal.total(focal.sizes == focal.size)
    if signs.sign(top, validity) == 0:
        raise DogmaticError(
            "This needs mass on the empty set, and a source has none. Give it a little, as "
            "belief.contextual_reinforce(m, rates={(): 0.01}) does."
            if dual
            else "This needs mass on the whole frame, and a source has none (it is dogmatic). "
            "Give it a little, as belief.discount(m, rate=0.01) does."
        )
    return signs.require(validity, [top], ">", "A source is always dogmatic.")


def divisible(values: ScaledArray, rational: bool) -> np.ndarray:
    """The values as FLINT fractions or, unless `rational`, as products in which factors cancel."""
    if rational:
        scale = fmpq(1) / values.denominator
        return np.fromiter((scale * top for top in values.numerators.tolist()), object)
    if values.kind is Kind.POLYNOMIAL:
        listed = values.numerators.tolist()
        products = {top: factored_quotient(top, values.denominator) for top in set(listed)}
    else:
        listed = values.values()
        products = {v: sympy.factor(v) if v.is_number else factored(v) for v in set(listed)}
    return np.fromiter(map(products.__getitem__, listed), object)


def weights_of(focal: FocalSets) -> dict[int, Any]:
    """A commonality is the frame's mass over the weights of the event's other supersets."""
    lattice = Lattice(focal.size, focal.masks.tolist())
    commonalities = divisible(lattice.commonalities(focal), focal.weights.is_rational)
    _check_length(lattice, commonalities)
    reciprocals = lattice.undo(commonalities, np.true_divide)
    pairs = zip(lattice.masks.tolist(), reciprocals, strict=True)
    full = (1 << focal.size) - 1
    return {mask: 1 / value for mask, value in pairs if mask != full and not _is_one(value)}


def _is_one(weight: Any) -> bool:
    """`==` compares sympy numbers by their form, and quotients of radicals do not cancel."""
    is_irrational = isinstance(weight, sympy.Expr) and weight.is_number and not weight.is_Rational
    return signs.sign(weight - 1) == 0 if is_irrational else bool(weight == 1)


def masses_of(size: int, weights: dict[int, Any]) -> FocalSets:
    """The inverse of `weights_of`. The masses may be negative."""
    lattice = Lattice(size, weights)
    rational = not any(isinstance(weight, sympy.Expr) for weight in weights.values())
    convert = fmpq if rational else to_sympy
    reciprocals = np.full(len(lattice.masks), convert(1), object)
    reciprocals[lattice.index(list(weights))] = [1 / convert(w) for w in weights.values()]
    reciprocals[lattice.top] = convert(1)
    _check_length(lattice, reciprocals)
    if rational:  # the ratio of the least member tells most of the length, and is quick to find
        _check_result(product_of(reciprocals.tolist()).q, len(reciprocals))
    ratios = lattice.gather(reciprocals, np.multiply)
    if not rational:  # the least member comes first, and its commonality is 1
        return lattice.masses(ScaledArray.of(ratio / ratios[0] for ratio in ratios))
    common = fmpz(1)
    for ratio in ratios:
        if common % ratio.q:
            common = common.lcm(ratio.q)
            _check_result(common, len(ratios))
    numerators = [ratio.p * (common // ratio.q) for ratio in ratios]
    return lattice.masses(ScaledArray(np.fromiter(numerators, object), int(numerators[0])))


_REMEDY = "Use masses with fewer focal sets, or with fewer decimals."


def _check_result(denominator: fmpz, count: int) -> None:
    WEIGHT_BITS.check(denominator.bit_length() * count, "The exact result", _REMEDY)


def _check_length(lattice: Lattice, factors: np.ndarray) -> None:
    bits = [f.height_bits() - 1 if type(f) is fmpq else SYMBOLIC_BITS * (f != 1) for f in factors]
    total = int(lattice.gather(np.array(bits, dtype=np.int64), np.add).sum())
    WEIGHT_BITS.check(total, "Multiplying out these weights", _REMEDY)


def _mass_from_weights(weights: Weights | SetFunction, dual: bool) -> MassFunction:
    if isinstance(weights, SetFunction):
        unused = frozenset() if dual else frozenset(weights.frame)
        given = {event: value for event, value in weights.items() if event != unused}
        weights = Weights(weights.frame, given, assume=weights.validity)
    if not isinstance(weights, Weights):
        raise InputTypeError(f"Expected Weights(frame, values), not {brief(weights)}.")
    frame, flip = weights.frame, weights.frame.full * dual
    focal = masses_of(len(frame), {flip ^ mask: weight for mask, weight in weights.exact.items()})
    focal = focal.complements() if dual else focal
    validity = require_nonnegative(frame, focal, weights.validity, "No masses have these weights.")
    return MassFunction.unchecked(frame, focal, validity)
