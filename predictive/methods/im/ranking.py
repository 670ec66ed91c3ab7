"""How the relative likelihood η ranks outcomes, decided exactly.

With `g(j) = (j+1)^(j+1) / j^j`, a category seen j times in a sample whose largest count is m has
`η = g(j) / g(m)`. An outcome is *extreme* if its η is at most the observed one.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from flint import arb, fmpq, fmpz
from numpy.typing import NDArray

from belief.arithmetic.precision import working_precision

# The float logarithms below are under 50 and err by a few units of 1e-14.
_TOO_CLOSE = 1e-11


def growth(count: int) -> fmpq:
    """g(count): the factor by which one more observation raises `count^count`."""
    return fmpq(fmpz(count + 1) ** (count + 1), fmpz(count) ** count)


def rival_caps(n: int, counts: Sequence[int], largest: int) -> NDArray[np.int64]:
    """For each of `counts` (all below `largest`), a row of caps for j = 0..n.

    In a sample of size n, a next observation whose category was seen j times is extreme exactly
    when some other category was seen more often than cap j. Caps lie between j and n.
    """
    seen = np.arange(n + 1.0)
    log_growth = np.log1p(seen) + seen * np.log1p(1 / np.maximum(seen, 1))
    targets = log_growth + (log_growth[largest] - log_growth[list(counts)])[:, None]
    caps = np.searchsorted(log_growth, targets - _TOO_CLOSE) - 1
    highest = np.searchsorted(log_growth, targets + _TOO_CLOSE) - 1
    for row, j in np.argwhere(caps != highest).tolist():
        for rival in range(caps[row, j] + 1, highest[row, j] + 1):
            if not _is_extreme(j, rival, counts[row], largest):
                caps[row, j] = rival
    return caps.astype(np.int64)


def _is_extreme(j: int, rival: int, count: int, largest: int) -> bool:
    """Whether g(j) / g(rival) <= g(count) / g(largest)."""
    if (j, rival) == (count, largest):
        return True
    with working_precision(192):
        gap = _ball(count) * _ball(rival) - _ball(j) * _ball(largest)
    if gap.contains(0):
        return bool(growth(j) * growth(largest) <= growth(count) * growth(rival))
    return bool(gap > 0)


def _ball(count: int) -> arb:
    return arb(count + 1) ** (count + 1) / arb(count) ** count
