"""Expressions and conditions as text. Text is parsed and checked, and never run."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import NESTING, number
from belief.budget import Limit
from belief.display import SourcePrinter
from belief.errors import CredalkitError, InputError, InputTypeError, NumberError, brief
from belief.io.files import terms

TOKENS = Limit("expression_tokens", 5000, "numbers, names and signs")
Symbols: TypeAlias = Iterable[sympy.Symbol] | Mapping[str, sympy.Symbol]

NAME = re.compile(r"[^\W\d]\w*")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>{NAME.pattern})|\*\*|[<>=!]=|&&|\|\||\S"
)
_SIGNS = {sign: sign for sign in "+ - * / ** ( ) , < > <= >= == != and or not".split()}  # noqa: SIM905
_SIGNS |= {"^": "**", "−": "-", "×": "*", "·": "*", "=": "==", "≤": "<=", "≥": ">=", "≠": "!="}
_SIGNS |= {"&": "and", "&&": "and", "|": "or", "||": "or", "~": "not"}
_TRUTHS = {"True": sympy.true, "False": sympy.false}
_RELATIONS = {ast.Eq: "Eq", ast.NotEq: "Ne", ast.Lt: "Lt", ast.LtE: "Le", ast.Gt: "Gt"}
_RELATIONS |= {ast.GtE: "Ge"}
_ALIASES = {"max": "Max", "min": "Min", "abs": "Abs", "ln": "log", "ceil": "ceiling"}
_FORMS = "Write it as in 0.25, 1/3, 1 - 2*e or sqrt(x)/2, with * for every product."


def parse_expression(text: str, symbols: Symbols = ()) -> sympy.Expr:
    """The exact number or expression that `text` spells. Nothing in it is run as code.

    It may use arithmetic (`^` is a power too) and functions such as `sqrt`, `exp`, `log`, `Max`
    and `Piecewise`. Every other name is a parameter, even `E`, `pi` and `lambda`: the one of that
    name among `symbols`, or else a new plain symbol. The constants are `pi()` and `exp(1)`.
    The limits whose names begin with `expression_` bound the time that it takes.

    >>> from belief.io.files import parse_expression
    >>> parse_expression("0.1 + 1/5"), parse_expression("(1 - lambda)^2")
    (3/10, (1 - lambda)**2)
    """
    term = parse_term(text, by_name(symbols))
    if terms.kind_of(term) != "n":
        raise NumberError(f"{brief(text)} is not a number. {_FORMS}")
    return number(term)


def parse_condition(text: str, symbols: Symbols = ()) -> sympy.Basic:
    """The condition on parameters that `text` spells, as `assume=` takes it.

    Comparisons of what `parse_expression` reads may be chained, and joined by `and`, `or`, `not`
    (or `&`, `|`, `~`). A comma means `and`.

    >>> from belief.io.files import parse_condition
    >>> parse_condition("0 < e <= 0.25")
    (e <= 1/4) & (0 < e)
    """
    term = parse_term(text, by_name(symbols), conjunction=True)
    if terms.kind_of(term) != "c":
        raise InputError(f"{brief(text)} is not a condition. Write it as in 0 < e <= 1/4.")
    return signs.read_condition(term)


def read_assumption(assume: Any, symbols: Symbols) -> sympy.Basic:
    """`assume=`, in which a condition may also be text."""
    if isinstance(assume, list | tuple):
        return signs.read_condition([read_assumption(part, symbols) for part in assume])
    is_text = isinstance(assume, str)
    return parse_condition(assume, symbols) if is_text else signs.read_condition(assume)


def by_name(symbols: Symbols) -> Mapping[str, sympy.Symbol]:
    if isinstance(symbols, Mapping):
        named = symbols
    else:
        listed: list[Any] = list(symbols) if isinstance(symbols, Iterable) else [symbols]
        named = {getattr(symbol, "name", ""): symbol for symbol in listed}
    if not all(isinstance(symbol, sympy.Symbol) for symbol in named.values()):
        raise InputTypeError(f"`symbols` must hold sympy symbols, not {brief(symbols)}.")
    return named


def is_name(text: str) -> bool:
    """Whether a symbol can go by this name in an expression."""
    return text.isidentifier() and bool(NAME.fullmatch(text)) and text not in _SIGNS | _TRUTHS


def parse_term(
    text: str, symbols: Mapping[str, sympy.Symbol], conjunction: bool = False
) -> sympy.Basic:
    if not isinstance(text, str):
        raise InputTypeError(f"An expression is parsed from text, not from {brief(text)}.")
    try:
        source, leaves = _disguised(text)
        tree = ast.parse(source, mode="eval").body
        if conjunction and isinstance(tree, ast.Tuple):
            tree = ast.BoolOp(ast.And(), tree.elts)
        return _Builder(leaves, symbols).term(tree, 0)
    except SyntaxError:
        raise NumberError(f"{brief(text)} is not a number or an expression. {_FORMS}") from None
    except (RecursionError, MemoryError):  # how Python's parser refuses
        raise NumberError(f"{brief(text)} is too long or too deeply nested to parse.") from None
    except CredalkitError as error:
        error.args = (f"In {brief(text)}: {error}",)
        raise


def _disguised(text: str) -> tuple[str, dict[str, re.Match[str]]]:
    """Python source with a placeholder for each number and name, which Python would misread."""
    words: list[str] = []
    leaves, depth = {}, 0
    for token in _TOKEN.finditer(text):
        TOKENS.check(len(words) + 1, "This expression, at the least,")
        if token[0] in _SIGNS:
            words.append(_SIGNS[token[0]])
            depth += (token[0] == "(") - (token[0] == ")")
            NESTING.check(depth, "This expression, at the least,")
        elif token.lastgroup == "number" or token[0].isidentifier():
            if token.lastgroup and words[-1:] == [")"]:
                raise SyntaxError
            words.append(f"_{len(words)}")
            leaves[words[-1]] = token
        else:
            raise SyntaxError
    return " ".join(words), leaves


class _Builder:
    """The whitelist: each kind of node that is not named here is a syntax error."""

    def __init__(self, leaves: dict[str, re.Match[str]], symbols: Mapping[str, sympy.Symbol]):
        self.leaves, self.symbols, self.apply = leaves, symbols, terms.Work().apply

    def term(self, node: ast.expr, depth: int) -> sympy.Basic:
        NESTING.check(depth, "This expression, at the least,")

        def each(*nodes: ast.expr) -> list[sympy.Basic]:
            return [self.term(part, depth + 1) for part in nodes]

        match node:
            case ast.Name(id=key):
                return self._leaf(self.leaves[key])
            case ast.UnaryOp(op=ast.Not(), operand=part):
                return self.apply("Not", *each(part))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=part):
                factor = sympy.Integer(-1 if isinstance(sign, ast.USub) else 1)
                return self.apply("Mul", factor, *each(part))
            case ast.BinOp(op=ast.Pow()):
                return self.apply("Pow", *each(node.left, node.right))
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                nodes, minus = _chain(node, ast.Add, ast.Sub)
                return self.apply("Add", *self._inverted("Mul", each(*nodes), minus))
            case ast.BinOp(op=ast.Mult() | ast.Div()):
                nodes, under = _chain(node, ast.Mult, ast.Div)
                return self.apply("Mul", *self._inverted("Pow", each(*nodes), under))
            case ast.BoolOp(op=joint, values=parts):
                return self.apply(type(joint).__name__, *each(*parts))
            case ast.Compare(ops=relations) if all(type(r) in _RELATIONS for r in relations):
                sides = each(node.left, *node.comparators)
                names = [_RELATIONS[type(relation)] for relation in relations]
                return self.apply("And", *map(self.apply, names, sides, sides[1:]))
            case ast.Tuple(elts=[_, _] as pair):
                parts = each(*pair)
                if terms.kind_of(parts[1]) == "c":
                    return self.apply("Pair", *parts)
            case ast.Call(func=ast.Name(id=key), args=arguments, keywords=[]):
                name = self.leaves[key][0]
                if name == "sqrt" and len(arguments) == 1:
                    return self.apply("Pow", *each(*arguments), sympy.S.Half)
                return self.apply(_ALIASES.get(name, name), *each(*arguments))
        raise SyntaxError

    def _inverted(self, how: str, parts: list[sympy.Basic], which: list[bool]) -> list[sympy.Basic]:
        if how == "Pow" and any(part == 0 for part, flag in zip(parts, which, strict=True) if flag):
            raise NumberError("It divides by zero.")
        pairs = zip(parts, which, strict=True)
        return [
            self.apply(how, part, sympy.S.NegativeOne) if flag else part for part, flag in pairs
        ]

    def _leaf(self, token: re.Match[str]) -> sympy.Basic:
        if token.lastgroup == "number":
            return number(token[0])
        if token[0] in _TRUTHS:
            return _TRUTHS[token[0]]
        return self.symbols[token[0]] if token[0] in self.symbols else sympy.Symbol(token[0])


def _chain(node: ast.expr, direct: type, inverse: type) -> tuple[list[ast.expr], list[bool]]:
    """The operands of `a + b - c` or `a * b / c`, and which are inverted, without recursion."""
    nodes, inverted = [], []
    while isinstance(node, ast.BinOp) and isinstance(node.op, direct | inverse):
        nodes.append(node.right)
        inverted.append(isinstance(node.op, inverse))
        node = node.left
    return [node, *nodes[::-1]], [False, *inverted[::-1]]


class Printer(SourcePrinter):
    """Text that `parse_term` reads back, given the name of each symbol."""

    def __init__(self, names: Mapping[sympy.Symbol, str]) -> None:
        super().__init__()
        self.names = names

    def _print_Symbol(self, symbol: sympy.Symbol) -> str:
        return self.names.get(symbol, "x")  # any other is the variable of a CRootOf

    def _print_constant(self, constant: sympy.Expr) -> str:
        return f"{constant}()"

    _print_Dummy = _print_Symbol
    _print_Pi = _print_Exp1 = _print_Infinity = _print_NegativeInfinity = _print_constant
    _print_EulerGamma = _print_GoldenRatio = _print_Catalan = _print_constant

    def _print_Xor(self, condition: sympy.Basic) -> str:
        return f"Xor({self.stringify(condition.args, ', ')})"
