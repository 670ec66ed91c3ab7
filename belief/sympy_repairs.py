"""Five faults of sympy, repaired for the whole process when `belief` is imported.

Results are plain sympy numbers, and any arithmetic on them makes new ones, so nothing short of a
change to sympy reaches them all. Each repair acts only where sympy would raise, stall or be wrong.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import ge, gt, le, lt, ne
from typing import Any

import sympy
from sympy.core.evalf import evalf, evalf_log, evalf_table, fastlog
from sympy.polys import rootisolation
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from belief.arithmetic.signs.root_count import below_positive_roots
from belief.display import digits_of, rational_text

_STALLING = 2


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


def _read_signs_directly(handlers: dict[str, Callable[[Any], bool]]) -> None:
    """Asked for an integer's sign, sympy tries related facts at random, primality among them."""
    tests = {"negative": lt, "nonnegative": ge, "positive": gt, "nonpositive": le, "nonzero": ne}
    for name, test in tests.items():
        handlers[name] = handlers[f"extended_{name}"] = partial(_has_sign, test)


def _has_sign(test: Callable[[int, int], bool], whole: sympy.Integer) -> bool:
    return test(whole.p, 0)


def _take_longer_steps(module: Any) -> None:
    """sympy nears a root by a bound that can be 2^degree too low, and takes as many steps."""
    usual = module.dup_root_lower_bound

    def lower_bound(descending: list[Any], domain: Any) -> Any:
        bound = usual(descending, domain)
        if bound is None or not domain.is_ZZ:
            return bound
        better = below_positive_roots(descending[::-1])
        return domain.get_field()(better) if better > _STALLING * bound else bound

    module.dup_root_lower_bound = lower_bound


_print_any_length(StrPrinter, "_print_Integer", rational_text)
_print_any_length(StrPrinter, "_print_Rational", rational_text)
_print_any_length(LatexPrinter, "_print_Rational", _latex)
_read_signs_directly(sympy.Integer._prop_handler)
_take_longer_steps(rootisolation)
evalf_table[sympy.log] = _evalf_log
if sympy.__version__.startswith("1.14."):  # https://github.com/sympy/sympy/pull/28624 mends it
    _cache_only_primes(type(sympy.factor_cache))
