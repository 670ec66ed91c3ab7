"""The multinomial likelihood, its maximum, and the Dirichlet density."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import sympy
from flint import fmpq, fmpz

from belief.arithmetic import signs
from belief.arithmetic.arrays import as_distribution, read_array
from belief.arithmetic.growth import applied
from belief.arithmetic.reading import to_fmpq, to_sympy
from belief.display import short, with_rest
from belief.errors import InputError, brief
from belief.evidence.sources import read_by_label
from belief.frame import Frame, Gamble, Label
from predictive.counts import CountsLike, as_counts
from predictive.dirichlet.algebra import EXACT_BITS, rising


class MaximumLikelihood(NamedTuple):
    """The θ at which the likelihood is largest, and its value there."""

    theta: dict[Label, sympy.Expr]
    value: sympy.Expr

    def __repr__(self) -> str:
        pairs = itertools.islice(self.theta.items(), 12)
        shown = (f"{brief(label)}: {short(share)}" for label, share in pairs)
        theta = "{" + ", ".join(with_rest(shown, len(self.theta))) + "}"
        return f"MaximumLikelihood(theta={theta}, value={short(self.value)})"


def likelihood(counts: CountsLike, theta: Gamble) -> sympy.Expr:
    """The chance `Π θ_k^N_k` of one sequence with these counts, where `0^0` is 1.

    `theta` is a distribution: a mapping from labels, or a list in frame order. It and the counts
    may hold symbols. The observations must be complete. The value has about n log n bits.

    >>> from sympy import Symbol
    >>> from predictive import likelihood
    >>> x = Symbol("x")
    >>> likelihood({"I": 4, "U": 6}, [x, 1 - x])
    x**4*(1 - x)**6
    """
    read = as_counts(counts)
    return _powers(read_theta(read.frame, theta), read.complete("The likelihood"))


def maximum_likelihood(counts: CountsLike) -> MaximumLikelihood:
    """The relative frequencies `N_k / n`, and the likelihood there.

    It needs at least one observation, and complete ones. The counts may hold symbols.

    >>> from predictive import maximum_likelihood
    >>> maximum_likelihood({"I": 4, "U": 6})
    MaximumLikelihood(theta={'I': 2/5, 'U': 3/5}, value=11664/9765625)
    """
    read = as_counts(counts)
    values, total = read.complete("The likelihood"), read.total
    if total == 0:
        raise InputError(
            "With no observations every θ is as likely as any other. Give at least one."
        )
    shares = [value / total for value in values]
    return MaximumLikelihood(dict(zip(read.frame, shares, strict=True)), _powers(shares, values))


def dirichlet_density(parameters: Gamble, theta: Gamble) -> sympy.Expr:
    """The density `Γ(Σβ) Π θ_k^(β_k - 1) / Γ(β_k)` of the first K - 1 chances.

    `parameters` holds the β > 0, as a list or a mapping from labels. It and `theta` may hold
    symbols. The value is exact, with `gamma` where a parameter is not whole; it is `oo` where a
    chance is 0 and its parameter is below 1.

    >>> from sympy import Symbol
    >>> from predictive import dirichlet_density
    >>> x = Symbol("x")
    >>> dirichlet_density([5, 7], [x, 1 - x])
    2310*x**4*(1 - x)**6
    """
    frame, given = read_by_label(parameters, None, "The list of parameters")
    values = read_array(given).values()
    problem = f"The Dirichlet parameters {brief(values)} must all be positive"
    signs.require(sympy.true, values, ">", problem)
    return density_of(values, read_theta(frame, theta))


def density_of(
    parameters: Sequence[sympy.Expr], theta: Sequence[sympy.Expr], remedy: str = ""
) -> sympy.Expr:
    """The Dirichlet density, for arguments that are already read."""
    powers = [parameter - 1 for parameter in parameters]
    at_zero = {signs.sign(power) for power, x in zip(powers, theta, strict=True) if x == 0}
    if -1 in at_zero:
        if 1 in at_zero:
            raise InputError(f"The density has no limit at {brief(theta)}; move θ off the border.")
        return sympy.oo
    gammas = [_gamma(value, remedy) for value in (sympy.Add(*parameters), *parameters)]
    (whole, *wholes), (rest, *rests) = zip(*gammas, strict=True)
    return _powers(theta, powers, remedy, whole / math.prod(wholes), rest / sympy.Mul(*rests))


def read_theta(frame: Frame, theta: Gamble) -> list[sympy.Expr]:
    """A distribution in frame order. With symbols, it only has to be one for some values."""
    given = frame.in_order(theta, "theta")
    chances = read_array(given)
    if not chances.free_symbols:
        return as_distribution(chances, given, sympy.true, "The chances in theta")[0].values()
    values, excess = chances.values(), chances.total() - 1
    signs.require(sympy.true, [*values, excess, -excess], ">=", "theta is never a distribution")
    return values


def check_powers(bases: Sequence[sympy.Expr], powers: Sequence[sympy.Expr], remedy: str) -> None:
    """Refuse a product of powers, with factorials of their size, that is too long to write."""
    bits = 0
    for base, power in zip(bases, powers, strict=True):
        if power.is_number:
            size = abs(int(power))
            bits += size * (size.bit_length() + (base.q.bit_length() if base.is_Rational else 0))
    EXACT_BITS.check(bits, "This quantity", remedy)


def _powers(
    bases: Sequence[sympy.Expr],
    powers: Sequence[sympy.Expr],
    remedy: str = "",
    whole: fmpq | int = 1,
    rest: sympy.Expr = sympy.S.One,
) -> sympy.Expr:
    """The product of the powers, `whole` and `rest`. FLINT reduces the long fractions."""
    pairs = list(zip(bases, powers, strict=True))
    numeric = [(base, power) for base, power in pairs if base.is_number]
    check_powers([base for base, _ in numeric], [power for _, power in numeric], remedy)
    others = [rest]
    for base, power in pairs:
        times = int(power) if base.is_Rational and power.is_Rational else 0
        if times:
            whole *= to_fmpq(base) ** times
        others.append(applied(sympy.Pow, (base, power - times)))
    short_factor, irrational = sympy.Mul(*others).as_coeff_Mul(rational=True)
    return to_sympy(whole * to_fmpq(short_factor)) * irrational


def _gamma(value: sympy.Expr, remedy: str) -> tuple[fmpq, sympy.Expr]:
    """Γ(value), as a fraction times the rest."""
    check_powers([value], [value], remedy)
    if value.is_Integer:
        return fmpq(fmpz.fac_ui(int(value) - 1)), sympy.S.One
    if value.is_Rational and value.q == 2:
        return rising(fmpq(1, 2), int(value)), sympy.sqrt(sympy.pi)
    return fmpq(1), sympy.gamma(value)
