"""Seeing that a product of many sources will explode, before the time and memory are spent."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from sympy.polys.rings import PolyElement

from belief.budget import Limit
from belief.estimates import least_kinds
from belief.focal import FocalSets
from belief.words import grouped

TERM_PRODUCTS = Limit("term_products", 2_000_000, "products of terms")
MOST_DRAWS = 1 << 16
DRAWN_WORDS = 1 << 21
LEAST_GROWTH = 1.1  # a product that grows more slowly is not followed further


def least_counts(start: FocalSets, later: Iterable[FocalSets], target: Any) -> Iterator[int]:
    """Low estimates of the focal sets of `start` after each later source, while it keeps growing.

    One set is drawn from each source, many times over, and the repeated results are counted.
    """
    rng = np.random.default_rng(0)
    draws = max(2, min(MOST_DRAWS, DRAWN_WORDS // start.words.shape[1]))
    drawn, count = start.words[rng.integers(len(start), size=draws)], 0
    for source in later:
        drawn = target(drawn, source.words[rng.integers(len(source), size=draws)])
        times = np.diff(np.flatnonzero(grouped(start.size, drawn)[1]), append=draws)
        before, count = count, least_kinds(times)
        if count < LEAST_GROWTH * before:
            return
        yield count


def check_terms(sources: Sequence[FocalSets]) -> None:
    """Refuse a product of polynomial masses whose two halves have too many terms to multiply."""
    symbolic = [source for source in sources if type(source.denominator) is PolyElement]
    if len(symbolic) > 1:
        half = len(symbolic) // 2
        TERM_PRODUCTS.check(
            _most_terms(symbolic[:half]) * _most_terms(symbolic[half:]),
            "Multiplying out these symbolic masses",
            "Use fewer sources, or give some parameters values with subs first.",
        )


def _most_terms(sources: Sequence[FocalSets]) -> int:
    """A bound on the distinct monomials in a product."""
    choices, total = 1, 0
    degrees: Counter[Any] = Counter()
    for source, copies in Counter(sources).items():
        ring = source.denominator.ring
        monomials = {m for top in source.weights.numerators.tolist() for m in ring(top)}
        choices *= math.comb(len(monomials) + copies - 1, copies)
        total += copies * max(map(sum, monomials))
        for symbol, powers in zip(ring.symbols, zip(*monomials, strict=True), strict=True):
            degrees[symbol] += copies * max(powers)
    by_degree = math.prod(degree + 1 for degree in degrees.values())
    return min(choices, by_degree, math.comb(total + len(degrees), total))
