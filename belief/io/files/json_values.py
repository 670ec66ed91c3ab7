"""Parsing JSON strictly, and checking the types of its values."""

from __future__ import annotations

import json
import re
from itertools import accumulate
from typing import Any

from belief.errors import brief
from belief.io.files.text import FileError, Text


def parse_json(text: Text, line: int | None = None) -> Any:
    """JSON in which no key is repeated. A decimal comes as its text, in a `Written`."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise FileError(f"The key {brief(key)} is given twice; give it once.")
            found[key] = value
        return found

    with text.at(line):
        try:
            return json.loads(
                text.content, object_pairs_hook=unique, parse_float=Written, parse_constant=Written
            )
        except json.JSONDecodeError as error:
            message = f"This is not valid JSON: {error.msg} (column {error.colno})."
            raise text.error(message, line or error.lineno) from None
        except RecursionError:
            raise FileError(
                f"It is nested too deeply to be read: {_depth(text.content):,} levels, which is "
                "past Python's recursion limit."
            ) from None
        except FileError:
            raise
        except ValueError:
            raise FileError("An integer of thousands of digits has to be in quotes.") from None


def _depth(content: str) -> int:
    brackets = re.sub(r'"(?:[^"\\]|\\.)*+"?|[^][{}"]+', "", content)
    return max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0)


class Written(str):
    """A JSON number that is not an integer, as it was written."""


def expect(value: Any, kind: type, what: str) -> Any:
    """`value`, which has to be of one JSON type."""
    if type(value) is not kind:
        names = {dict: "an object", list: "a list", str: "text", int: "a whole number"}
        raise FileError(f"{what} must be {names.get(kind, 'true or false')}, not {brief(value)}.")
    return value
