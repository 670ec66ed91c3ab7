"""Three faults of sympy, repaired for the whole process when `belief` is imported.

Results are plain sympy numbers, and any arithmetic on them makes new ones, so nothing short of a
change to sympy reaches them all. Each repair acts only where sympy would raise or be wrong.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import sympy
from sympy.core.evalf import evalf, evalf_log, evalf_table, fastlog
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from belief.display import digits_of, rational_text


def _print_any_length(printer: type, method: str, in_full: Callable[[int, int], str]) -> None:
    """Exact results pass Python's 4,300 digits easily. That limit guards parsing too, and stays."""
    usual = getattr(printer, method)

    def written(self: Any, value: sympy.Rational) -> str:
        try:
            return usual(self, value)
        except ValueError:
            return in_full(value.p, value.q)

    setattr(printer, method, written)


def _latex(top: int, bottom: int) -> str:
    if bottom == 1:
        return digits_of(top)
    return rf"{'- ' * (top < 0)}\frac{{{digits_of(abs(top))}}}{{{digits_of(bottom)}}}"


def _evalf_log(logarithm: sympy.log, bits: int, options: dict[str, Any]) -> Any:
    """sympy takes log(1 + x) for 0, or for noise, if x is tiny, and decides signs by that.

    So near to 1, the logarithm is x to all the bits that were asked for.
    """
    result = evalf_log(logarithm, bits, options)
    is_tiny = isinstance(result, tuple) and not result[1] and fastlog(result[0]) < -bits
    return evalf(logarithm.args[0] - 1, bits, options) if is_tiny else result


def _cache_only_primes(cache: type) -> None:
    """A root of a product of two close numbers fails, when a composite factor reaches the cache."""
    usual = cache.add  # type: ignore[attr-defined]

    def add(self: Any, number: int, factors: Any) -> None:
        with suppress(ValueError):
            usual(self, number, factors)

    cache.add = add  # type: ignore[attr-defined]


_print_any_length(StrPrinter, "_print_Integer", rational_text)
_print_any_length(StrPrinter, "_print_Rational", rational_text)
_print_any_length(LatexPrinter, "_print_Rational", _latex)
evalf_table[sympy.log] = _evalf_log
if sympy.__version__.startswith("1.14."):  # https://github.com/sympy/sympy/pull/28624 mends it
    _cache_only_primes(type(sympy.factor_cache))
