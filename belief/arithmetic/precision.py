"""The working precision of ball arithmetic, of which FLINT has one for all threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

_LOCK = threading.RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """`flint.ctx.workprec`, one thread at a time, so that none changes another's precision."""
    with _LOCK, ctx.workprec(bits):
        yield
