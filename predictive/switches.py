"""Reading the keywords that are True or False."""

from __future__ import annotations

import numpy as np

from belief.errors import InputTypeError, brief


def require_switch(value: object, name: str) -> None:
    """Refuse anything but True or False, which would otherwise pass for one of them."""
    if not isinstance(value, bool | np.bool_):
        raise InputTypeError(f"Give {name}=True or {name}=False, not {brief(value)}.")
