"""Timing a job beside its peer, on one input, with the answers compared."""

import gc
import math
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Side:
    """`run(fresh())` is timed. `fresh` builds new objects, so that no cache answers."""

    run: Callable
    fresh: Callable = lambda: None


def close(ours, theirs):
    """Whether two numbers, or two sequences of numbers, agree to a float's accuracy."""
    if isinstance(ours, list | tuple):
        return all(close(a, b) for a, b in zip(ours, theirs, strict=True))
    return math.isclose(float(ours), float(theirs), rel_tol=1e-9, abs_tol=1e-12)


@dataclass(frozen=True)
class Row:
    """One job. `sides()` returns ours and the peer's; a job without a peer gives None."""

    job: str
    sides: Callable
    peer: str = ""
    target: float | None = None
    agree: Callable = close
    measures_memory: bool = True  # not for a job in another process


def best_time(side, seconds=1.0, most=2000):
    """The least time of repeated runs, and the answer."""
    best, deadline = math.inf, time.perf_counter() + seconds
    gc.collect()
    for _ in range(most):
        given = side.fresh()
        start = time.perf_counter()
        answer = side.run(given)
        best = min(best, time.perf_counter() - start)
        if time.perf_counter() > deadline:
            break
    return best, answer


def peak_memory(side):
    """The most bytes that Python and numpy hold for one run, beyond its input."""
    given = side.fresh()
    tracemalloc.start()
    side.run(given)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
