"""Numbers, expressions, labels, frames, arrays and events as JSON values, in both directions."""

from __future__ import annotations

import datetime
import math
import pickle
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from flint import fmpz

from belief.arithmetic import signs
from belief.arithmetic.arrays import read_array
from belief.arithmetic.reading import (
    NESTING,
    exact_floats,
    number,
    read_number,
    read_rational,
    to_sympy,
)
from belief.arithmetic.scaled import Kind, ScaledArray
from belief.budget import Limit
from belief.display import rational_text
from belief.errors import InputTypeError, LimitError, brief
from belief.focal import FOCAL_WORDS
from belief.frame import Frame
from belief.io.files import terms
from belief.io.files.cells import PLAIN_NUMBER, NumberBudget, refuse_lookalikes
from belief.io.files.expressions import is_name, parse_term
from belief.io.files.json_values import Written, expect, parse_json
from belief.io.files.labels import listed as listed_names
from belief.io.files.symbols import describe_symbol, read_symbol
from belief.io.files.text import FileError, Text
from belief.masks import mask_array, positions
from belief.words import word_count

LABEL_DEPTH = Limit("label_depth", 50, "levels of nesting")
SAFE_BITS = 53  # other languages read longer JSON integers as floats
FLOAT_BITS = 100_000
FEW = 256  # up to here, values and sets are spelled out for people to read

_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")
_NAMES = {cls: name for name, cls in terms.CLASSES.items()}
_CONSTANT_NAMES = {constant: name for name, constant in terms.CONSTANTS.items()}
_TEXT_LABELS: dict[str, tuple[type, Callable[[Any], str], Callable[[str], Any]]] = {
    "integer": (int, rational_text, lambda text: int(fmpz(text))),
    "float": (float, float.__repr__, float),
    "fraction": (
        Fraction,
        lambda value: rational_text(value.numerator, value.denominator),
        lambda text: Fraction(int(number(text).p), int(number(text).q)),
    ),
    "decimal": (Decimal, str, Decimal),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "datetime": (datetime.datetime, datetime.datetime.isoformat, datetime.datetime.fromisoformat),
    "date": (datetime.date, datetime.date.isoformat, datetime.date.fromisoformat),
}


class Encoder:
    """Makes JSON values, and gathers the symbols that they use."""

    def __init__(self) -> None:
        self.names: dict[sympy.Symbol, str] = {}

    def symbols(self) -> dict[str, dict[str, Any]]:
        """What `Decoder` needs to make the same symbols again."""
        return {name: describe_symbol(symbol, name) for symbol, name in self.names.items()}

    def term(self, term: sympy.Basic, depth: int = 0) -> Any:
        """A number, an expression or a condition. It has to be within the limits on reading."""
        if depth:
            NESTING.check(depth, "This expression, at the least,")
        elif not term.is_Atom:
            self._work = terms.Work()
        if term.is_Rational:
            is_short = term.q == 1 and int(term.p).bit_length() <= SAFE_BITS
            return int(term.p) if is_short else rational_text(term.p, term.q)
        if term.is_Symbol:
            return self._name(term)
        if term is sympy.true or term is sympy.false:
            return bool(term)
        if term.is_Float:
            return ["Float", self.term(sympy.Rational(term)), int(term._prec)]
        if term in _CONSTANT_NAMES:
            return [_CONSTANT_NAMES[term]]
        if term == -sympy.oo:
            return ["Mul", -1, ["oo"]]
        if isinstance(term, sympy.CRootOf):
            terms.counted_roots(term.poly)
            coefficients = [self.term(part, depth + 1) for part in term.poly.all_coeffs()]
            return ["CRootOf", coefficients, int(term.index)]
        if isinstance(term, sympy.Contains):
            return self.term(term.args[1].as_relational(term.args[0]), depth)
        if type(term) not in _NAMES:
            raise InputTypeError(
                f"{brief(term)} cannot be written, as a file may not use {type(term).__name__}. "
                "Put in values with subs, or use pickle."
            )
        parts = [self.term(part, depth + 1) for part in term.args]
        self._work.check(_NAMES[type(term)], term.args)
        return [_NAMES[type(term)], *parts]

    def label(self, label: Any, depth: int = 0) -> Any:
        LABEL_DEPTH.check(depth, "This label, at the least,")
        if isinstance(label, np.generic):
            label = label.item()
        if label is None or isinstance(label, bool):
            return label
        if isinstance(label, str):
            return str.__str__(label)
        if isinstance(label, int) and label.bit_length() <= SAFE_BITS:
            return int(label)
        if isinstance(label, tuple):
            return [self.label(part, depth + 1) for part in label]
        if isinstance(label, frozenset):
            return {"set": sorted((self.label(part, depth + 1) for part in label), key=repr)}
        if isinstance(label, sympy.Basic):
            return {"sympy": self.term(label)}
        for name, (kind, write, read) in _TEXT_LABELS.items():
            if isinstance(label, kind) and read(write(label)) == label:  # nanoseconds would be lost
                return {name: write(label)}
        raise InputTypeError(
            f"The label {brief(label)} cannot be written. Use text, numbers, truth values, dates, "
            "or tuples or frozensets of those."
        )

    def frame(self, frame: Frame) -> Any:
        if frame.variables is None:
            return list(map(self.label, frame))
        return {"variables": [self.label(variable) for variable in frame.variables.items()]}

    def array(self, values: ScaledArray) -> Any:
        """The values, flat."""
        if type(values.denominator) is not int or values.numerators.size <= FEW:
            listed = values.values()
            made = {value: self.term(value) for value in dict.fromkeys(listed)}
            return [made[value] for value in listed]
        numerators = values.numerators.ravel().tolist()
        if values.kind is not Kind.INT64 or values.bound.bit_length() > SAFE_BITS:
            numerators = list(map(rational_text, numerators))
        return {"denominator": self.term(to_sympy(values.denominator)), "numerators": numerators}

    def events(self, masks: np.ndarray, frame: Frame) -> list[Any]:
        if len(masks) > FEW and len(frame) <= SAFE_BITS:
            return masks.tolist()
        return [positions(mask) for mask in masks.tolist()]

    def _name(self, symbol: sympy.Symbol) -> str:
        if symbol not in self.names:
            name = symbol.name if is_name(symbol.name) else "x_"
            while name in self.names.values():
                name = f"{name}{len(self.names)}"
            self.names[symbol] = name
        return self.names[symbol]


class Decoder:
    """Reads what `Encoder` makes, and refuses anything else."""

    def __init__(self, symbols: Any = None) -> None:
        table = {} if symbols is None else expect(symbols, dict, "`symbols`")
        self.symbols = {name: read_symbol(name, facts) for name, facts in table.items()}
        self.budget = NumberBudget()
        self._roots: dict[Any, sympy.Basic] = {}

    def term(self, value: Any, depth: int = 0, evaluate: bool = True) -> sympy.Basic:
        NESTING.check(depth, "This expression, at the least,")
        if not depth:
            self._work = terms.Work()
        match value:
            case bool():
                return sympy.true if value else sympy.false
            case int():
                return to_sympy(value)
            case Written():
                return number(self.budget.decimal(value))
            case str() if value in self.symbols:
                return self.symbols[value]
            case str() if PLAIN_NUMBER.fullmatch(value):
                return number(self.budget.counted(read_number(value)))
            case str() if _DECIMAL.fullmatch(value):
                return number(self.budget.decimal(value))
            case str():
                refuse_lookalikes(value)
                return self.budget.counted(parse_term(value, self.symbols, conjunction=True))
            case ["Mul", -1, ["oo"]]:
                return -sympy.oo
            case ["CRootOf", list(coefficients), int(index)]:
                if (key := _key(value)) not in self._roots:  # a sum has it in every term
                    self._roots[key] = self._root(coefficients, index, depth)
                return self._roots[key]
            case ["Float", int() | str() as exact, int(bits)] if 0 < bits <= FLOAT_BITS:
                # `Float` would read an integer through its text, which may be too long for Python.
                size = read_rational(exact, "A Float")
                return sympy.Float(1, precision=bits) * size if size else sympy.Float(0)
            case [str(name), *parts]:
                # The sides of a comparison stay as they are, so that no pole in them cancels.
                evaluate = evaluate and name not in (*terms.RELATIONS, "And", "Or")
                read = [self.term(part, depth + 1, evaluate) for part in parts]
                read = [exact_floats(part) if part.is_Float else part for part in read]
                return self.budget.counted(self._work.apply(name, *read, evaluate=evaluate))
        raise FileError(f"{brief(value)} is not a number, an expression or a condition.")

    def number(self, value: Any, depth: int = 0) -> sympy.Expr:
        return number(self.term(value, depth))

    def condition(self, value: Any) -> sympy.Basic:
        if terms.kind_of(term := self.term(value)) != "c":
            raise FileError(f"{brief(value)} is not a condition on the parameters.")
        return signs.read_condition(term)

    def label(self, value: Any, depth: int = 0) -> Any:
        LABEL_DEPTH.check(depth, "This label, at the least,")
        if type(value) is Written:
            value = {"float": str(value)}
        if isinstance(value, list):
            return tuple(self.label(part, depth + 1) for part in value)
        if not isinstance(value, dict):
            return value
        match list(value.items()):
            case [("set", list(members))]:
                return frozenset(self.label(member, depth + 1) for member in members)
            case [("sympy", term)]:
                return self.term(term)
            case [(name, str(text))] if name in _TEXT_LABELS:
                try:
                    label = _TEXT_LABELS[name][2](text)
                    if label == label:
                        return self.budget.counted(label)
                except LimitError:
                    raise
                except (ValueError, ArithmeticError):
                    pass
        raise FileError(f"{brief(value)} is not a label.")

    def frame(self, value: Any) -> Frame:
        if not (isinstance(value, dict) and list(value) == ["variables"]):
            return Frame(self.label(expect(value, list, "A frame")))
        variables = {}
        for variable in expect(value["variables"], list, "`variables`"):
            match variable:
                case [name, list(values)] if self.label(name) not in variables:
                    variables[self.label(name)] = self.label(values)
                case _:
                    raise FileError(f"{brief(variable)} is not a new variable with its values.")
        return Frame.product(variables)

    def array(self, value: Any, *shape: int) -> ScaledArray:
        """The values, in a `shape` whose first length may be -1 for any."""
        denominator = sympy.S.One
        if isinstance(value, dict) and set(value) == {"numerators", "denominator"}:
            value, denominator = value["numerators"], self.number(value["denominator"])
        listed = expect(value, list, "An array")
        row = math.prod(shape[1:])
        wanted = len(listed) // row * row if shape[0] < 0 else shape[0] * row
        if len(listed) != wanted:
            raise FileError(f"There are {len(listed)} values where {brief(wanted)} are needed.")
        if set(map(type, listed)) <= {int}:
            packed = ScaledArray.over(listed) if listed else ScaledArray(np.zeros(0, np.int64))
        else:
            packed = self.budget.packed(self._numbers(listed))
        if denominator != 1:
            packed = read_array(
                packed, int(denominator.p) if denominator.is_Integer else denominator
            )
        return ScaledArray(packed.numerators.reshape(wanted // row, *shape[1:]), packed.denominator)

    def events(self, value: Any, frame: Frame) -> np.ndarray:
        masks, size = expect(value, list, "The sets"), len(frame)
        FOCAL_WORDS.check(len(masks) * word_count(size), "This list of sets")
        if not set(map(type, masks)) <= {int}:
            masks = [
                each if type(each) is int else sum(1 << i for i in set(self.places(each, size)))
                for each in masks
            ]
        if min(masks, default=0) < 0 or max(masks, default=0) > frame.full:
            raise FileError(f"A mask is not one of {size} bits.")
        return mask_array(masks, size)

    def places(self, value: Any, size: int) -> list[int]:
        """A list of positions among `size` things."""
        for place in expect(value, list, "A list of positions"):
            if not 0 <= expect(place, int, "A position") < size:
                raise FileError(f"The position {brief(place)} is not from 0 to {size - 1}.")
        return value

    def _root(self, coefficients: list[Any], index: int, depth: int) -> sympy.Basic:
        terms.ROOT_DEGREE.check(len(coefficients) - 1, "This CRootOf")
        x = sympy.Dummy("x")
        read = [self.number(part, depth + 1) for part in coefficients[::-1]]
        polynomial = sympy.Add(*(part * x**power for power, part in enumerate(read)))
        return self._work.apply("CRootOf", polynomial, to_sympy(index))

    def _numbers(self, listed: Iterable[Any]) -> list[Any]:
        made: dict[Any, Any] = {}
        numbers = []
        for value in listed:
            key = value if type(value) is str else _key(value)
            if key not in made:
                is_plain = type(value) is str and PLAIN_NUMBER.fullmatch(value)
                made[key] = (
                    self.budget.counted(read_number(value)) if is_plain else self.number(value)
                )
            numbers.append(made[key])
        return numbers


def _key(value: Any) -> Any:
    """A JSON value as a dict's key. `repr` would refuse long integers; nothing is unpickled."""
    return type(value), pickle.dumps(value) if isinstance(value, list | dict) else value


def frame_alone(frame: Frame) -> Any:
    """A frame as a JSON value that needs no document around it."""
    encoder = Encoder()
    value = encoder.frame(frame)
    return {"labels": value, "symbols": encoder.symbols()} if encoder.names else value


def read_frame(stated: Text, line: int) -> Frame:
    """The frame in a comment: `frame_alone`, or names between commas."""
    if not stated.content.startswith(("[", '{"variables"', '{"labels"')):
        return Frame(listed_names(stated.content))
    match parse_json(stated, line):
        case {"labels": labels, "symbols": symbols}:
            return Decoder(symbols).frame(labels)
        case value:
            return Decoder().frame(value)
