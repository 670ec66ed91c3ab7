"""Results as JSON for other programs. Models that are to be read back go through `save` instead."""

from __future__ import annotations

import dataclasses
import json
import math
from collections.abc import Iterable, Mapping
from typing import Any

import sympy

from belief.arithmetic.approximate import as_float
from belief.display import SourcePrinter, digits_of
from belief.frame import Frame
from belief.io.label_text import label_text

_LONG = 10**640  # Python can refuse to write or read a longer integer, so it goes as text


def as_json(data: Any) -> str:
    return json.dumps(_plain(data), indent=2, ensure_ascii=False, allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, int) and abs(value) >= _LONG:
        return digits_of(value)
    if value is None or isinstance(value, bool | int | str):
        return value
    if value is sympy.true or value is sympy.false:
        return bool(value)
    if isinstance(value, sympy.Expr):
        return {"exact": SourcePrinter().doprint(value), "decimal": _decimal(value)}
    if isinstance(value, sympy.Basic):
        return SourcePrinter().doprint(value)
    if isinstance(value, Mapping):
        return {label_text(key): _plain(part) for key, part in value.items()}
    if isinstance(value, frozenset | set):
        return _plain(sorted(value, key=label_text))
    if dataclasses.is_dataclass(value) and not isinstance(value, Frame):
        parts = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return _plain({key: part for key, part in parts.items() if key != "frame"})
    if hasattr(value, "_asdict"):
        return _plain(value._asdict())
    return list(map(_plain, value)) if isinstance(value, Iterable) else str(value)


def _decimal(value: sympy.Expr) -> float | None:
    rounded = as_float(value) if value.is_number else math.nan
    return rounded if math.isfinite(rounded) else None
