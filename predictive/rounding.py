"""Computing in floats, whatever the caller has asked numpy and scipy to report."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


@contextmanager
def quiet_underflow() -> Iterator[None]:
    """Far in a tail a chance rounds to 0, which is no error. It serves as a decorator too."""
    from scipy import special

    with np.errstate(under="ignore"), special.errstate(all="ignore"):
        yield
