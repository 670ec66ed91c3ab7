"""Capacities that bend a probability P, or multiply densities. Each is a table of 2^K values.

P is a mapping from labels, a sequence in the order of `frame` (by default 0..K-1), or a precise
mass function. It and every parameter may hold symbols.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy
from flint import fmpq_poly

from belief.arithmetic import signs
from belief.arithmetic.lengths import bits_of, check_bits, measured
from belief.arithmetic.reading import Number, number, read_number, to_fmpq
from belief.arithmetic.scaled import Kind, ScaledArray, concatenate, value_of
from belief.arithmetic.signs.claims import UnknownError
from belief.arithmetic.signs.roots import Root, real_roots, to_number
from belief.budget import Limit
from belief.capacities.formulas import ExactFunction
from belief.capacity import Capacity
from belief.errors import InputError, InputTypeError, LimitError, brief
from belief.estimates import least_kinds
from belief.evidence.sources import read_by_label, read_probabilities, read_proportions
from belief.frame import Frame, FrameLike, Gamble
from belief.masks import check_table
from belief.progress import progress
from belief.transforms import additive_table

_SAMPLED_EVENTS = 1 << 18
LAMBDA_TERMS = Limit("lambda_terms", 5_000_000, "terms")
SHORT_INTEGER = 1 << 256  # past this, it pays to hold each distinct value once


def pari_mutuel(
    distribution: Gamble, delta: Number, *, frame: FrameLike | None = None, assume: Any = None
) -> Capacity:
    """The pari-mutuel model `max((1 + δ) P(A) - δ, 0)`, for δ ≥ 0. It is 2-monotone.

    It costs 2^K steps, and accepts symbols.

    >>> from sympy import Symbol
    >>> from belief import check_belief_function, pari_mutuel
    >>> check_belief_function(pari_mutuel(["1/4"] * 4, Symbol("delta"))).region
    Union({0}, Interval(2, oo))
    """
    frame, table, validity = _probability_table(distribution, frame, assume)
    loading, validity = _bounded(delta, "delta", validity)
    values = _ramp(table, 1 + loading, loading, validity)
    return Capacity.unchecked(frame, values, validity, two_monotone=True)


def total_variation(
    distribution: Gamble, delta: Number, *, frame: FrameLike | None = None, assume: Any = None
) -> Capacity:
    """The envelope of all Q with `|Q(A) - P(A)| ≤ δ` on every event, for δ ≥ 0.

    It is `max(P(A) - δ, 0)`, and 1 on the frame; it is 2-monotone. It costs 2^K steps, and accepts
    symbols.

    >>> from belief import total_variation
    >>> total_variation({"a": 0.2, "b": 0.3, "c": 0.5}, 0.25)[{"a", "b"}]
    1/4
    """
    frame, table, validity = _probability_table(distribution, frame, assume)
    radius, validity = _bounded(delta, "delta", validity)
    proper = _ramp(table.take(slice(-1)), sympy.S.One, radius, validity)
    values = concatenate([proper, ScaledArray.over([1])])
    return Capacity.unchecked(frame, values, validity, two_monotone=True)


def constant_odds_ratio(
    distribution: Gamble, delta: Number, *, frame: FrameLike | None = None, assume: Any = None
) -> Capacity:
    """The lower probability `(1 - δ) P(A) / (1 - δ P(A))` of the constant odds ratio model.

    δ is at least 0 and less than 1. The result is 2-monotone. It holds the model's bounds on
    events only: its lower expectations can be less than those of the set of all Q with
    `Q(A) / Q(B) ≥ (1 - δ) P(A) / P(B)`. It costs 2^K steps, and accepts symbols.

    >>> from belief import constant_odds_ratio
    >>> constant_odds_ratio({"a": 0.5, "b": 0.5}, "1/2")["a"]
    1/3
    """
    frame, table, validity = _probability_table(distribution, frame, assume)
    shift, validity = _bounded(delta, "delta", validity)
    too_large = f"delta must be below 1, unlike {brief(shift)}."
    validity = signs.require(validity, [1 - shift], ">", too_large)
    # The same formula is several times quicker on FLINT's fractions than on sympy's.
    read: Any = read_number if table.is_rational and shift.is_Rational else sympy.sympify
    cut = read(shift)
    values = _mapped(table, lambda value: (1 - cut) * (p := read(value)) / (1 - cut * p))
    return Capacity.unchecked(frame, values, validity, two_monotone=True)


def distortion(
    distribution: Gamble,
    function: Callable[[sympy.Expr], Number],
    *,
    frame: FrameLike | None = None,
    assume: Any = None,
) -> Capacity:
    """The capacity `function(P(A))`, valid where that is normalised and monotone.

    `function` gets each distinct probability as an exact number, which sympy's functions take, or
    as an expression; it may return symbols. Floats in its formula mean their decimals, so `p**0.5`
    is the exact square root and `p > 0.3` is false at 3/10. A float that it returns is read as by
    `number`, and refused if it is visibly rounded, as most of `math`'s are. It costs 2^K steps.

    >>> from sympy import Symbol
    >>> from belief import check_2_monotone, distortion
    >>> t = Symbol("t")
    >>> model = distortion(["1/3"] * 3, lambda p: (1 - t) * p + t * p**2)
    >>> model.validity, check_2_monotone(model).region
    ((t >= -3/2) & (t <= 3/2), Interval(0, 3/2))
    """
    if not callable(function):
        raise InputTypeError(f"The distortion must be a function of p, not {brief(function)}.")
    frame, table, validity = _probability_table(distribution, frame, assume)
    values = _mapped(table, ExactFunction(function))
    return Capacity.from_array(frame, values, order="binary", assume=validity)


def sugeno_lambda(
    densities: Gamble,
    lam: Number | None = None,
    *,
    frame: FrameLike | None = None,
    assume: Any = None,
) -> Capacity:
    """Sugeno's measure: `g(A ∪ B) = g(A) + g(B) + λ g(A) g(B)` for disjoint events.

    `densities` are the values of single labels, each from 0 to 1. Without `lam`, λ is the exact
    number of at least -1 that gives the frame the value 1; symbolic densities then need K ≤ 3.
    With `lam` ≥ -1, the measure is divided by its value c on the frame, which gives the λ-measure
    with the parameter `c * lam`. It costs 2^K steps, and accepts symbols.

    >>> from sympy import Symbol
    >>> from belief import check_belief_function, sugeno_lambda
    >>> sugeno_lambda({"a": "1/7", "b": "1/7", "c": "1/7"})[{"a", "b"}]
    3/7
    >>> check_belief_function(sugeno_lambda([0.2, 0.3, 0.5], Symbol("lambda"))).region
    Interval(0, oo)
    """
    frame, given = read_by_label(densities, frame, "The densities")
    check_table(len(frame), objects=True)
    weights, validity = read_proportions(given, signs.read_condition(assume), "A density")
    if lam is None:
        table, validity = _solved_lambda_table(weights, validity)
    else:
        factor, validity = _bounded(lam, "lam", validity, least=-1)
        table = _lambda_table(weights, factor)
        too_few = "At least one density must be positive."
        validity = signs.require(validity, [table[-1]], ">", too_few)
        whole = table.denominator * 0 + table.take([-1]).total_numerator()
        table = ScaledArray(table.numerators, whole)
    return Capacity.unchecked(frame, table.take(_lambda_places(weights)), validity)


def _lambda_table(weights: ScaledArray, factor: sympy.Expr) -> ScaledArray:
    """The measure of an event, for each count of its labels with each distinct density."""
    counts = Counter(weights.values())
    if not (weights.is_rational and factor.is_Rational):
        terms = (n + 1 if value.is_Rational else math.comb(n + 2, 2) for value, n in counts.items())
        powers = 1 if factor.is_Rational else sum(n for v, n in counts.items() if v.is_Rational)
        remedy = "Use fewer distinct densities, or rational ones with a rational lam=."
        LAMBDA_TERMS.check(math.prod(terms) * max(powers, 1), "This λ-measure", remedy)
    length = sum(n * (bits_of(value) + bits_of(factor)) for value, n in counts.items())
    check_bits(math.prod(n + 1 for n in counts.values()) * length // 2)
    table = ScaledArray.over([0])
    for density, count in counts.items():
        layers = [table]
        for _ in range(count):
            layers.append(layers[-1] * (1 + factor * density) + density)
        table = concatenate(layers)
    return table


def _lambda_places(weights: ScaledArray) -> np.ndarray:
    """Each event's position in `_lambda_table`."""
    densities, strides, stride = weights.values(), {}, 1
    for density, count in Counter(densities).items():
        strides[density], stride = stride, stride * (count + 1)
    return additive_table(np.array([strides[density] for density in densities]))


def _solved_lambda_table(weights: ScaledArray, validity: Any) -> tuple[ScaledArray, Any]:
    """The value on the frame rises with λ from -1 on, so λ is the largest root."""
    if signs.sign(weights.total() - 1, validity) == 0:
        return _lambda_table(weights, sympy.S.Zero), validity
    if not weights.is_rational and np.count_nonzero(weights.nonzero()) > 3:
        raise InputError(
            "With symbolic or irrational densities on more than three labels, λ has no usable "
            "closed form. Pass lam=."
        )
    unknown = sympy.Dummy("lambda")
    whole = sympy.Poly(0, unknown)
    for density in weights.values():
        whole = whole * sympy.Poly(1 + unknown * density, unknown) + density
    equation = whole - 1
    too_few = "Densities that do not total 1 need at least two positive values."
    validity = signs.require(validity, [equation.nth(1)], ">", too_few)
    if weights.is_rational:
        root = _largest_root(fmpq_poly(list(map(to_fmpq, equation.all_coeffs()[::-1]))))
        if isinstance(root, Root):
            return _at_algebraic_root(_lambda_table(weights, unknown), root), validity
        return _lambda_table(weights, to_number(root)), validity
    constant, linear, square = map(equation.nth, range(3))
    radical = sympy.sqrt(linear**2 - 4 * square * constant) if square else linear
    solution = -2 * constant / (linear + radical)  # the form that allows `square` to vanish

    def at_root(value: sympy.Expr) -> sympy.Expr:
        return sympy.Poly(value, unknown).as_expr().xreplace({unknown: solution})

    proper = _mapped(_lambda_table(weights, unknown).take(slice(-1)), at_root)
    return concatenate([proper, ScaledArray.over([1])]), validity


def _largest_root(equation: fmpq_poly) -> Any:
    try:
        return real_roots(equation)[-1][0]
    except UnknownError:
        raise LimitError(
            f"The equation of λ has degree {equation.degree()} and numbers of "
            f"{equation.numer().height_bits():,} bits, which is past `root_degree` or `root_bits`. "
            "Use shorter densities or pass lam=, or raise the limit with `belief.limits`."
        ) from None


def _at_algebraic_root(table: ScaledArray, root: Root) -> ScaledArray:
    """A table of polynomials in λ at its root, in as low powers of it as will do."""
    ring, value = table.denominator.ring, root.number()
    minimal = ring.from_list([int(c) for c in root.polynomial.coeffs()[::-1]])
    tops = progress(table.numerators.tolist(), "values")
    listed = [(ring(top) % minimal / table.denominator.LC).as_expr(value) for top in tops]
    return ScaledArray.over(listed, sympy.S.One)


def _probability_table(
    distribution: Gamble, frame: FrameLike | None, assume: Any
) -> tuple[Frame, ScaledArray, Any]:
    frame, weights, validity = read_probabilities(distribution, frame, assume)
    check_table(len(frame), objects=weights.room(len(frame)).dtype == object)
    return frame, weights.linear(additive_table, len(frame)), validity


def _bounded(value: Number, name: str, validity: Any, least: int = 0) -> tuple[sympy.Expr, Any]:
    exact = number(value)
    message = f"{name} must be {least} or more, not {brief(exact)}."
    return exact, signs.require(validity, [exact - least], ">=", message)


def _ramp(table: ScaledArray, slope: sympy.Expr, drop: sympy.Expr, validity: Any) -> ScaledArray:
    """`max(slope * value - drop, 0)` of every value."""
    if table.is_rational and slope.is_Rational and drop.is_Rational:
        highest = table.take([table.numerators.argmax()]) * slope - drop
        check_table((len(table) - 1).bit_length(), objects=highest.kind is not Kind.INT64)
        if max(slope.p, slope.q, drop.p, drop.q) < SHORT_INTEGER:
            line = table * slope - drop
            return ScaledArray(np.maximum(line.numerators, 0), line.denominator)
    return _mapped(table, lambda p: signs.maximum([0, sympy.expand(slope * p - drop)], validity))


def _mapped(table: ScaledArray, function: Callable[[sympy.Expr], Number]) -> ScaledArray:
    """`function` of every value, called once for each distinct one."""
    if table.kind is Kind.INT64:
        if len(table) > 16 * _SAMPLED_EVENTS:  # sorting it all would hold up a refusal
            sample = np.random.default_rng(0).choice(table.numerators, _SAMPLED_EVENTS)
            distinct = least_kinds(np.unique(sample, return_counts=True)[1])
            check_table((min(distinct, len(table)) - 1).bit_length(), objects=True)
        tops, places = np.unique(table.numerators, return_inverse=True)
    else:
        seen: dict[Any, int] = {}
        places = np.array([seen.setdefault(top, len(seen)) for top in table.numerators.tolist()])
        tops = np.fromiter(seen, dtype=object)
    check_table((len(tops) - 1).bit_length(), objects=True)
    values = (value_of(top, table.denominator) for top in progress(tops.tolist(), "values"))
    return ScaledArray.of(measured(map(function, values), len(tops))).take(places)
