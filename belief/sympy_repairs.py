"""Seven faults of sympy, repaired for the whole process when `belief` is imported.

Results are plain sympy numbers, and any arithmetic on them makes new ones, so nothing short of a
change to sympy reaches them all. Each repair acts only where sympy would raise, stall or be wrong.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import ge, gt, le, lt, ne
from types import SimpleNamespace
from typing import Any

import sympy
from sympy.core.evalf import evalf, evalf_log, evalf_table, fastlog, finf, fnan, fninf
from sympy.ntheory import factor_
from sympy.polys import rootisolation
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from belief.arithmetic.signs.claims import UnknownError
from belief.arithmetic.signs.constants import finite_ball
from belief.arithmetic.signs.root_count import below_positive_roots
from belief.display import digits_of, rational_text

_STALLING = 2
_BALL_BITS = 64, 512, 4096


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
    if len(logarithm.args) > 1 or logarithm.free_symbols or not isinstance(result, tuple):
        return result  # with `subs=`, an x of exactly 0 would come out as noise
    real, imaginary = result[:2]
    is_tiny = not imaginary and real not in (finf, fninf, fnan) and fastlog(real) < -bits
    return evalf(logarithm.args[0] - 1, bits, options) if is_tiny else result


def _cache_only_primes(cache: type) -> None:
    """A root of a product of two close numbers fails, when a composite factor reaches the cache."""
    usual = cache.add  # type: ignore[attr-defined]

    def add(self: Any, number: int, factors: Any) -> None:
        with suppress(ValueError):
            usual(self, number, factors)

    cache.add = add  # type: ignore[attr-defined]


def _take_long_logarithms(module: Any) -> None:
    """A root of over 300 digits can fail: `math.log` takes any `int`, but no such FLINT integer."""
    logarithms = {
        "log": lambda whole, base: math.log(int(whole), base),
        "log2": lambda whole: math.log2(int(whole)),
    }
    module.math = SimpleNamespace(**vars(math) | logarithms)


def _read_signs_directly(handlers: dict[str, Callable[[Any], bool]]) -> None:
    """Asked for an integer's sign, sympy tries related facts at random, primality among them."""
    tests = {"negative": lt, "nonnegative": ge, "positive": gt, "nonpositive": le, "nonzero": ne}
    for name, test in tests.items():
        handlers[name] = handlers[f"extended_{name}"] = partial(_has_sign, test)


def _has_sign(test: Callable[[int, int], bool], whole: sympy.Integer) -> bool:
    return test(whole.p, 0)


def _prove_signs_of_constants(expression: Any) -> None:
    """From two digits, sympy finds 1 + sqrt(sqrt(10^40 + 1) - 10^20) to have neither sign.

    It is then 0 to every function that is applied to it.
    """
    usual = expression._eval_is_extended_positive_negative

    def has_sign(self: sympy.Expr, positive: bool) -> bool | None:
        with suppress(UnknownError, IndexError):  # no ball, or a CRootOf that is not real
            for bits in _BALL_BITS if self.is_number else ():
                if not (ball := finite_ball(self, bits)).contains(0):
                    return (ball > 0) == positive
        return usual(self, positive)

    expression._eval_is_extended_positive_negative = has_sign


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
_prove_signs_of_constants(sympy.Expr)
_take_long_logarithms(factor_)
_take_longer_steps(rootisolation)
evalf_table[sympy.log] = _evalf_log
_cache_only_primes(type(sympy.factor_cache))  # https://github.com/sympy/sympy/pull/28624 mends it
