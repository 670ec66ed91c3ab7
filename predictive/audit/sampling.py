"""The expected score under true distributions: by listing every sample, or by drawing some."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import Any, TypedDict

import numpy as np
import sympy

from belief.arguments import Seed, read_generator, require_switch
from belief.arithmetic.approximate import as_float
from belief.arithmetic.arrays import as_distribution, read_array
from belief.arithmetic.reading import read_whole
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.display import Displayed
from belief.errors import InputError, InputTypeError, NumberError, brief
from belief.evidence.sources import read_by_label
from belief.frame import Frame, Gamble, Label
from credal.vertices import integers
from predictive.audit.runner import Job, Predictor, Sample, run
from predictive.audit.scores import Score
from predictive.counts import count_vectors, number_of_vectors

AUDIT_SAMPLES = Limit("audit_samples", 2_000_000, "samples", "predictive")
AUDIT_CELLS = Limit("audit_cells", 10**8, "counts (samples × categories × θ's)", "predictive")
AUDIT_BITS = Limit("audit_bits", 10**11, "bits of exact chances", "predictive")
ENUMERATED_BY_DEFAULT = 20_000
BITS_BY_DEFAULT = 10**9
SIMULATED_BY_DEFAULT = 10_000
LARGEST_N = 10**12  # numpy's sampler rounds by about 1e-16 n: at 1e17 its variance is 6% off


class Options(TypedDict, total=False):
    """The keywords of every audit; see `coverage`."""

    exact: bool | None
    samples: int | None
    rng: Seed
    executor: Executor | None


@dataclass(frozen=True, repr=False)
class Audit(Displayed):
    """An expected value over samples of size `n` from `theta`."""

    quantity: str
    value: sympy.Expr
    """The exact expectation or, if simulated, the exact mean over the samples drawn."""
    exact: bool
    """True if every count vector was listed, False if samples were drawn."""
    standard_error: sympy.Expr
    """0 if exact; else a `Float`, estimated from the samples (so 0 too if all scored alike)."""
    theta: dict[Label, sympy.Expr] = field(hash=False)
    n: int
    samples: int
    """How many samples were listed, or drawn."""
    predictions: int
    """How often the predictor ran: once for each distinct sample."""

    @property
    def method(self) -> str:
        """How the value was found, in words."""
        how = "exact, over {:,} count vectors" if self.exact else "simulated, from {:,} samples"
        return how.format(self.samples)

    def __float__(self) -> float:
        return as_float(self.value)

    def __repr__(self) -> str:
        error = "" if self.exact else f" ± {float(self.standard_error):.2g}"

        return (
            f"Audit({self.quantity} {float(self):.6g}{error} at n = {brief(self.n)}, "
            f"θ = {brief(tuple(self.theta.values()))}; {self.method})"
        )


@dataclass(frozen=True)
class Truths:
    """True distributions, as a table of integers over one denominator."""

    frame: Frame
    labelled: bool
    count: int
    support: int
    """How many categories have a chance under any of them."""
    denominator: int
    rows: Callable[[], ScaledArray]
    """Makes the table, once the audit is known to be within the limits."""

    @classmethod
    def read(cls, theta: Gamble) -> Truths:
        frame, given = read_by_label(theta, None, "theta")
        chances = read_array(given)
        if not chances.is_rational:
            raise NumberError(f"An audit needs rational numbers as theta, not {brief(theta)}.")
        chances = as_distribution(chances, given, sympy.true, "The chances in theta")[0]
        row = ScaledArray(*integers(chances)).reduced()
        support, table = int(row.nonzero().sum()), partial(row.take, np.newaxis)
        return cls(frame, hasattr(theta, "items"), 1, support, row.denominator, table)

    @classmethod
    def on_grid(cls, categories: int | Sequence[Label], steps: int) -> Truths:
        """Every distribution whose chances are multiples of `1/steps`."""
        labelled = isinstance(categories, Iterable)
        if not isinstance(categories, Iterable):
            categories = range(read_whole(categories, "categories", 1))
        frame = Frame(categories)
        if hasattr(categories, "items") or _looks_like_chances(frame):
            raise InputError(
                f"The grid supplies θ, so give the number of categories or a list of their "
                f"labels, not {brief(categories)}. For one θ, use coverage or error_rate."
            )
        steps = read_whole(steps, "steps", 1)
        points = number_of_vectors(steps, len(frame))
        AUDIT_SAMPLES.check(points, "This grid, with a sample a point,", "Use fewer steps.")
        AUDIT_CELLS.check(points * len(frame), "This grid", "Use fewer steps.")
        steps = steps if len(frame) > 1 else 1
        return cls(frame, labelled, points, len(frame), steps, partial(_grid, steps, len(frame)))


def _grid(steps: int, size: int) -> ScaledArray:
    return ScaledArray(np.array(list(count_vectors(steps, size)), dtype=np.int64), steps)


def expected_scores(
    quantity: str,
    score: Score,
    predictor: Predictor,
    truths: Truths,
    n: int,
    *,
    exact: bool | None = None,
    samples: int | None = None,
    rng: Seed = 0,
    executor: Executor | None = None,
    **unknown: object,
) -> list[Audit]:
    """An audit for each of the `truths`, for which each distinct sample is predicted once."""
    if unknown:
        raise InputTypeError(
            f"An audit has no keyword {brief(next(iter(unknown)))}. "
            f"Its options are {', '.join(Options.__annotations__)}. "
            "Give the predictor its own with functools.partial."
        )
    if exact is not None:
        require_switch(exact, "exact")
    if not callable(predictor):
        raise InputTypeError(
            f"The predictor must be a function of the counts, such as predictive.idm, "
            f"not {brief(predictor)}."
        )
    if executor is not None and not hasattr(executor, "submit"):
        raise InputTypeError(f"{brief(executor)} is no concurrent.futures executor.")
    n, random = read_whole(n, "n"), read_generator(rng)
    draws, thetas = _draws(truths, n, exact, samples), truths.rows()
    listed = _drawn(thetas, n, draws, random) if draws else _listed(thetas, n)
    sums = run(Job(predictor, score, truths.frame, truths.labelled, thetas), listed, executor)
    audits = []
    for row in range(len(thetas)):
        value, error = sums[0, row], sympy.S.Zero
        if draws:
            value /= draws
            spread = as_float(sums[1, row] / draws - value**2)
            error = sympy.Float(math.sqrt(max(spread, 0) / (draws - 1)))
        theta = dict(zip(truths.frame, thetas.take(row).values(), strict=True))
        size = draws or len(listed)
        audits.append(Audit(quantity, value, not draws, error, theta, n, size, len(listed)))
    return audits


def _looks_like_chances(frame: Frame) -> bool:
    reals: list[Any] = [label for label in frame if isinstance(label, Real)]
    numbers = [float(label) for label in reals if abs(label) < 1]
    return len(numbers) == len(frame) and math.isclose(sum(numbers), 1, abs_tol=1e-6)


def _draws(truths: Truths, n: int, exact: bool | None, samples: int | None) -> int:
    """How many samples to draw for each θ; 0 to list them all."""
    if exact and samples is not None:
        raise InputError("exact=True lists every sample, so leave samples= out.")
    vectors, cells = number_of_vectors(n, truths.support), truths.count * len(truths.frame)
    bits = vectors * truths.count * n * (truths.denominator - 1).bit_length()
    if exact is None and samples is None:
        cheap = vectors <= ENUMERATED_BY_DEFAULT and bits <= BITS_BY_DEFAULT
        exact = cheap and vectors * cells <= AUDIT_CELLS.value
    if exact:
        remedy = "Leave exact=True out, to simulate."
        AUDIT_SAMPLES.check(vectors, "An exact audit", remedy)
        AUDIT_CELLS.check(vectors * cells, "An exact audit", remedy)
        AUDIT_BITS.check(bits, "An exact audit", remedy)
        return 0
    draws = SIMULATED_BY_DEFAULT if samples is None else read_whole(samples, "samples", 2)
    remedy = "Ask for fewer with samples=."
    AUDIT_SAMPLES.check(draws * truths.count, "This simulation", remedy)
    AUDIT_CELLS.check(draws * cells, "This simulation", remedy)
    if n > LARGEST_N:
        raise InputError(f"Samples of size n = {brief(n)} cannot be drawn well; keep n to 1e12.")
    return draws


def _listed(thetas: ScaledArray, n: int) -> list[Sample]:
    support = np.flatnonzero(thetas.nonzero().any(axis=0))
    counts = np.zeros(thetas.numerators.shape[1], dtype=object)
    samples: list[Sample] = []
    for vector in count_vectors(n, len(support)):
        counts[support] = vector
        samples.append((tuple(counts), None if len(support) > 1 else {0: 1}))  # one is sure
    return samples


def _drawn(thetas: ScaledArray, n: int, draws: int, random: np.random.Generator) -> list[Sample]:
    tally: defaultdict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
    for row, numerators in enumerate(thetas.numerators.tolist()):
        # numpy takes each chance from what is left of 1, which rounds the small ones away if last.
        support = sorted(np.flatnonzero(numerators).tolist(), key=numerators.__getitem__)
        chances = [int(numerators[place]) / thetas.denominator for place in support]
        counts = np.zeros((draws, len(numerators)), dtype=np.int64)
        counts[:, support] = random.multinomial(n, chances, size=draws)
        for vector in map(tuple, counts.tolist()):
            tally[vector][row] += 1
    return sorted(tally.items())
