"""Parsing JSON strictly, and checking the types of its values."""

from __future__ import annotations

import json
from functools import partial
from typing import Any

import numpy as np
from flint import fmpz

from belief.budget import Limit
from belief.errors import brief
from belief.io.files.text import FileError, Text

JSON_DEPTH = Limit("json_depth", 200, "levels of nesting")

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_STEPS = bytes.maketrans(b'[{]}"', b"\x01\x01\xff\xff\x00")  # 1, -1 and 0, as signed bytes


def parse_json(text: Text, line: int | None = None) -> Any:
    """JSON in which no key is repeated. A decimal comes as its text, in a `Written`."""
    with text.at(line):
        check_depth(text.content)
        try:
            return _loads(text.content)
        except json.JSONDecodeError as error:
            message = f"This is not valid JSON: {error.msg} (column {error.colno})."
            raise text.error(message, line or error.lineno) from None


def _loads(content: str) -> Any:
    loads = partial(
        json.loads, content, object_pairs_hook=_unique, parse_float=Written, parse_constant=Written
    )
    try:
        return loads()
    except (json.JSONDecodeError, FileError):
        raise
    except ValueError:  # `int` refuses thousands of digits, but is far quicker than any hook
        return loads(parse_int=lambda digits: int(fmpz(digits)))


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise FileError(f"The key {brief(key)} is given twice; give it once.")
        found[key] = value
    return found


def check_depth(content: str) -> None:
    """Refuse JSON with too many brackets open at once, outside text in quotes."""
    plain = content.encode(errors="replace")
    if b"\\" in plain:
        plain = plain.replace(b"\\\\", b"").replace(b'\\"', b"")
    steps = np.frombuffer(plain.translate(_STEPS, _NOT_STRUCTURE), np.int8)
    is_quoted = np.logical_xor.accumulate(steps == 0)
    JSON_DEPTH.check(int(steps[~is_quoted].cumsum().max(initial=0)), "This JSON")


class Written(str):
    """A JSON number that is not an integer, as it was written."""


def expect(value: Any, kind: type, what: str) -> Any:
    """`value`, which has to be of one JSON type."""
    if type(value) is not kind:
        names = {dict: "an object", list: "a list", str: "text", int: "a whole number"}
        raise FileError(f"{what} must be {names.get(kind, 'true or false')}, not {brief(value)}.")
    return value
