"""Refusing to work while the caller has turned sympy's arithmetic off."""

from sympy.core.parameters import global_parameters

from belief.errors import InputError


def require_evaluation() -> None:
    """Inside `sympy.evaluate(False)`, sympy's own algebra gives wrong values and signs."""
    if not global_parameters.evaluate:
        raise InputError(
            "sympy's arithmetic is unreliable inside `sympy.evaluate(False)`. "
            "Make this call outside that block."
        )
