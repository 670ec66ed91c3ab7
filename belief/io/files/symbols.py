"""A symbol and its assumptions as a JSON object, in both directions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy
from sympy.core.facts import InconsistentAssumptions

from belief.errors import InputTypeError, brief
from belief.io.files.expressions import is_name
from belief.io.files.json_values import expect
from belief.io.files.text import FileError

# Of two assumptions that imply each other, the earlier here is the one that is written.
_ASSUMPTIONS = [
    *("positive", "negative", "nonnegative", "nonpositive", "zero", "nonzero", "integer"),
    *("even", "odd", "prime", "composite", "rational", "irrational", "real", "finite"),
    *("algebraic", "transcendental", "noninteger", "complex", "imaginary", "infinite"),
    *("extended_real", "extended_positive", "extended_negative", "extended_nonnegative"),
    *("extended_nonpositive", "extended_nonzero", "hermitian", "antihermitian", "commutative"),
]


def describe_symbol(symbol: sympy.Symbol, name: str) -> dict[str, Any]:
    """The fewest assumptions that give all of a symbol's own."""
    own = symbol.assumptions0
    facts: dict[str, Any] = {fact: own[fact] for fact in _ASSUMPTIONS if fact in own}
    for fact in sorted(facts, key=lambda fact: (facts[fact], -_ASSUMPTIONS.index(fact))):
        others = {other: truth for other, truth in facts.items() if other != fact}
        if sympy.Symbol(name, **others).assumptions0 == own:
            facts = others
    if sympy.Symbol(name, **facts).assumptions0 != own:
        raise InputTypeError(f"The assumptions of the symbol {brief(symbol)} cannot be written.")
    if name != symbol.name:
        facts["name"] = symbol.name
    if isinstance(symbol, sympy.Dummy):
        facts["dummy"] = int(symbol.dummy_index)
    return facts


def read_symbol(key: str, described: Mapping[str, Any]) -> sympy.Symbol:
    facts = dict(expect(described, dict, f"The symbol {brief(key)}"))
    name, index = expect(facts.pop("name", key), str, "A name"), facts.pop("dummy", None)
    if not is_name(key):
        raise FileError(f"{brief(key)} cannot stand for a symbol; use letters, digits and _.")
    for fact, truth in facts.items():
        if fact not in _ASSUMPTIONS:
            known = ", ".join(_ASSUMPTIONS[:14])
            raise FileError(f"{brief(fact)} is not an assumption. The usual ones are: {known}.")
        expect(truth, bool, f"The assumption {fact}")
    if index is not None and expect(index, int, "`dummy`").bit_length() > 64:
        raise FileError(f"{brief(index)} is too large for the index of a dummy symbol.")
    try:
        if index is None:
            return sympy.Symbol(name, **facts)
        return sympy.Dummy(name, dummy_index=index, **facts)
    except InconsistentAssumptions:
        raise FileError(f"The assumptions of {brief(key)} contradict each other.") from None
