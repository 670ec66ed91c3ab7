"""The operations that a file may use, each applied only when its result is of a bounded size."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

import sympy
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import Boolean

from belief.arithmetic import signs
from belief.arithmetic.growth import ROOT_BITS
from belief.arithmetic.signs.root_count import count_real_roots
from belief.arithmetic.signs.roots import root_of
from belief.budget import Limit
from belief.errors import InputError, NumberError, brief

BITS = Limit("expression_bits", 1_000_000, "bits")
ROOT_DEGREE = Limit("expression_root_degree", 200, "degrees")
SYMBOL_BITS = 100  # what a symbol counts for, so that `expression_bits` also bounds degrees

CONSTANTS = {
    "pi": sympy.pi,
    "E": sympy.E,
    "EulerGamma": sympy.EulerGamma,
    "GoldenRatio": sympy.GoldenRatio,
    "Catalan": sympy.Catalan,
    "oo": sympy.oo,
}
_CHEAP = ["Abs", "sign", "floor", "ceiling", "log"]
_GROWING = ["exp", "sin", "cos", "tan", "atan", "asin", "acos", "sinh", "cosh", "tanh", "erf"]
_GROWING += ["erfinv", "gamma", "loggamma", "factorial"]
RELATIONS = ["Eq", "Ne", "Lt", "Le", "Gt", "Ge"]

# The kinds of each operation's arguments: (n)umber, (c)ondition or (p)air; + repeats the last.
SIGNATURES = {
    **dict.fromkeys(["Add", "Mul", "Max", "Min"], "n+"),
    **dict.fromkeys([*_CHEAP, *_GROWING], "n"),
    **dict.fromkeys([*RELATIONS, "Pow", "Mod", "binomial", "CRootOf"], "nn"),
    **dict.fromkeys(["And", "Or", "Xor"], "c+"),
    "Not": "c",
    "Implies": "cc",
    "ITE": "ccc",
    "betainc_regularized": "nnnn",
    "Pair": "nc",
    "Piecewise": "p+",
}
CLASSES = {name: ExprCondPair if name == "Pair" else getattr(sympy, name) for name in SIGNATURES}

_KINDS = {"n": "a number", "c": "a condition", "p": "a pair (value, condition)"}
_ROOT_VARIABLE = sympy.Dummy("x")
_QUICK_BITS = 64
_UNDEFINED = (sympy.nan, sympy.zoo, sympy.I)


def kind_of(term: sympy.Basic) -> str:
    """The letter that `SIGNATURES` has for a term. To sympy a symbol is also a condition."""
    if isinstance(term, sympy.Expr):
        return "n"
    return "c" if isinstance(term, Boolean) else "p"


class Work:
    """Builds one expression, whose powers and roots count towards the limits together."""

    def __init__(self) -> None:
        self.bits = self.radicand_bits = 0

    def apply(self, name: str, *parts: sympy.Basic, evaluate: bool = True) -> sympy.Basic:
        if name in CONSTANTS and not parts:
            return CONSTANTS[name]
        _check_arguments(name, parts)
        with sympy.evaluate(True):  # where the caller has turned it off, sympy's products never end
            self.check(name, parts, evaluate=evaluate)
            term = _root(*parts) if name == "CRootOf" else _apply(name, parts, evaluate=evaluate)
        if name not in ("Add", "Mul") and term.is_Rational and _bits(term) > _QUICK_BITS:
            self.bits += _bits(term)
            BITS.check(self.bits // 2, "This expression, at the least,")
        return term

    def check(self, name: str, parts: Sequence[sympy.Basic], *, evaluate: bool = True) -> None:
        """Refuse an operation that is past the limits."""
        if name == "Pow":
            if parts[1].is_Rational and parts[1].q > 1:
                size = _bits(parts[0].as_coeff_Mul()[0])
                self.radicand_bits += size if size > _QUICK_BITS else 0
                ROOT_BITS.check(self.radicand_bits, "Taking these roots")
            _check_power(*parts)
        elif name in _GROWING or name in ("binomial", "betainc_regularized"):
            # sympy multiplies out a binomial of a fraction, one factor at a time.
            is_slow = name == "binomial" and not parts[0].is_Integer
            BITS.check(_growth(parts) * (30 if is_slow else 1), f"{name} of so large a number")
        elif name in ("Add", "Mul") and (evaluate or all(part.is_Rational for part in parts)):
            _check_exact_work(name, parts)


def counted_roots(polynomial: sympy.Poly) -> int:
    """How many real roots the polynomial of a `CRootOf` has, if it is within the limits."""
    coefficients = polynomial.all_coeffs()
    ROOT_DEGREE.check(len(coefficients) - 1, "This CRootOf")
    BITS.check(10 * max(map(_bits, coefficients)) * (len(coefficients) - 1), "This CRootOf")
    return count_real_roots(tuple(int(c.p) for c in reversed(coefficients)))


def _apply(name: str, parts: Sequence[sympy.Basic], *, evaluate: bool) -> sympy.Basic:
    """One operation on terms made here. Without `evaluate`, only rational parts are worked out."""
    is_rational = all(part.is_Rational for part in parts)
    if name == "erfinv" and parts[0].is_number and signs.sign(1 - parts[0] ** 2) in (-1, 0):
        raise NumberError(f"erfinv of {brief(parts[0])} has no real value.")
    # sympy settles comparisons of irrational numbers by floats, and slowly, so they stay as given.
    is_plain = name in ("Add", "Mul", "Pow", "And", "Or")
    has_option = name not in ("Pair", "betainc_regularized")
    options = {"evaluate": is_rational or (evaluate and is_plain)} if has_option else {}
    try:
        term = CLASSES[name](*parts, **options)
    except (ArithmeticError, TypeError, ValueError) as error:
        raise NumberError(f"{name} of {brief(list(parts))} has no real value.") from error
    if name not in ("Add", "Mul") and kind_of(term) == "n" and term.has(*_UNDEFINED):
        raise NumberError(f"{name} of {brief(list(parts))} has no real value.")
    return term


def _check_arguments(name: str, parts: Sequence[sympy.Basic]) -> None:
    if name not in SIGNATURES:
        known = ", ".join(sorted({*SIGNATURES, "sqrt"} - {"Add", "Mul", "Pow", "Pair"}))
        raise InputError(
            f"{brief(name)} is not a function that a file may use. For a product, write a*(b). "
            f"The functions are: {known}."
        )
    wanted = SIGNATURES[name]
    if wanted.endswith("+"):
        wanted = wanted[0] * max(len(parts), 1)
    if len(parts) != len(wanted):
        raise InputError(f"{name} takes {len(wanted)} argument(s), not {len(parts)}.")
    for part, kind in zip(parts, wanted, strict=True):
        if kind_of(part) != kind:
            raise InputError(f"{name} needs {_KINDS[kind]}, not {brief(part)}.")


def _check_power(base: sympy.Expr, exponent: sympy.Expr) -> None:
    times = _reach(exponent)
    coefficient = base.as_coeff_Mul()[0]
    is_root = exponent.is_Rational and exponent.q > 1 and coefficient.is_Rational
    # sympy factors a radicand, and may raise its factors to any power below the root's index.
    if is_root and not (exponent.p == coefficient.q == 1 or _is_squarefree(coefficient)):
        times = max(times, min(exponent.q, _HUGE))
    BITS.check(math.ceil(_bits(base) * times) if times > 1 else 0, "This power")


def _check_exact_work(name: str, parts: Sequence[sympy.Expr]) -> None:
    """A product of many numbers is as large as one power, and its roots merge into one."""
    sizes = sorted(_bits(part.as_coeff_Mul()[0]) for part in parts)
    BITS.check(sum(sizes[:-2]), "This sum or product")
    if name == "Mul":
        powers = [p for part in parts for p in sympy.Mul.make_args(part) if p.is_Pow]
        radicands = {p.base for p in powers if p.base.is_Rational and p.exp.is_Rational}
        ROOT_BITS.check(sum(map(_bits, radicands)), "This product of roots")


def _is_squarefree(value: sympy.Rational) -> bool:
    whole = abs(value.p) * value.q
    return whole < 2**48 and max(sympy.factorint(whole).values(), default=1) == 1


_HUGE = 1e30


def _growth(parts: Sequence[sympy.Basic]) -> int:
    reach = sum(map(_reach, parts))
    return math.ceil(reach * math.log2(reach + 2))


@lru_cache(maxsize=4096)
def _bits(term: sympy.Basic) -> int:
    """About how long the term would be if it were worked out, as an upper estimate."""
    if term.is_Rational:
        return max(int(term.p).bit_length(), int(term.q).bit_length())
    if isinstance(term, sympy.CRootOf):  # sympy leaves its powers alone, as it does a symbol's
        return SYMBOL_BITS
    if term.is_Atom:
        return SYMBOL_BITS if term.is_Symbol else 2
    if term.is_Pow:
        return math.ceil(_bits(term.base) * max(_reach(term.exp), 1))
    sizes = [_bits(part) for part in term.args]
    if type(term).__name__ in (*_GROWING, "binomial"):
        return _growth(term.args) + max(sizes)
    return sum(sizes) if term.is_Mul else max(sizes, default=1) + len(sizes).bit_length()


@lru_cache(maxsize=4096)
def _reach(term: sympy.Basic) -> float:
    """About how large the term is, with each symbol as 1. It only decides what is refused."""
    if term.is_Rational:
        return _HUGE if abs(term.p) > term.q * int(_HUGE) else abs(term.p) / term.q
    if term.is_Symbol:
        return 1.0
    if term.is_Add or term.is_Mul:
        sizes = [max(_reach(part), 1 / _HUGE) for part in term.args]
        return min(sum(sizes) if term.is_Add else math.prod(sizes), _HUGE)
    if isinstance(term, sympy.Expr) and term.is_number:
        try:
            size = abs(complex(term.evalf(3)))
        except (ArithmeticError, TypeError, ValueError):
            return _HUGE
        return size if size < _HUGE else _HUGE
    if term.is_Pow:
        return 2 ** min(math.log2(max(_reach(term.base), 1)) * _reach(term.exp), 100)
    return max(map(_reach, term.args), default=1.0)


def _root(polynomial: sympy.Expr, index: sympy.Expr) -> sympy.Expr:
    """The real root number `index`, from the least, of a polynomial that is multiplied out."""
    coefficients: dict[tuple[int], sympy.Expr] = {}
    for term in sympy.Add.make_args(polynomial):
        coefficient, power = term.as_coeff_Mul()
        base, degree = (None, sympy.S.Zero) if power == 1 else power.as_base_exp()
        is_monomial = base is None or ({base} == polynomial.free_symbols and degree.is_Integer)
        if not (is_monomial and degree >= 0 and coefficient.is_Rational and index.is_Integer):
            raise InputError("Write a root as in CRootOf(x**3 - x - 1, 0), multiplied out.")
        ROOT_DEGREE.check(int(degree), "This CRootOf")
        coefficients[(int(degree),)] = coefficients.get((int(degree),), 0) + coefficient
    longest = max(map(_bits, coefficients.values()))
    BITS.check(10 * longest * max(coefficients)[0], "This CRootOf")
    whole = sympy.Poly(coefficients, _ROOT_VARIABLE).clear_denoms(convert=True)[1]
    place = int(index) + max(whole.degree(), 0) * (index.p < 0)
    if not 0 <= place < counted_roots(whole):
        raise NumberError(f"{brief(polynomial)} has no real root number {brief(index)}.")
    root = root_of(whole, place)
    root.is_real  # noqa: B018 (asked first, this spares sympy a slow search for digits later)
    return root
