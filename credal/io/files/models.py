"""How assessments and credal sets are saved. A set is saved as it was built, not enumerated."""

from __future__ import annotations

from typing import Any

import numpy as np
import sympy

from belief.arithmetic.scaled import ScaledArray
from belief.frame import Frame
from belief.io.files import models
from belief.io.files.json_values import expect
from belief.io.files.records import Codec, Record, Writer
from belief.io.files.text import FileError
from belief.masks import mask_array
from credal.assessments import Assessments, check_cells
from credal.credal_set import CredalSet
from credal.recipes import from_recipe, to_recipe


def _write_assessments(writer: Writer, stated: Assessments) -> dict[str, Any]:
    sides = _sides(stated.flipped)
    fields = {
        **writer.common(stated),
        "gambles": writer.array(stated.gambles * sides.take(np.s_[:, None])),
        "bounds": writer.array(stated.bounds * sides),
        "upper": np.flatnonzero(stated.flipped).tolist(),
    }
    if stated.is_conditional:
        fields["given"] = writer.events(stated.given, stated.frame)
    return fields


def _read_assessments(record: Record) -> Assessments:
    frame, decoder = record.frame, record.decoder
    bounds = decoder.array(record.take("bounds"), -1)
    check_cells(len(bounds), len(frame))
    gambles = decoder.array(record.take("gambles"), len(bounds), len(frame))
    flipped = np.zeros(len(bounds), dtype=bool)
    flipped[decoder.places(record.take("upper"), len(bounds))] = True
    given = mask_array([frame.full] * len(bounds), len(frame))
    if (stated := record.take("given", list, None)) is not None:
        given = decoder.events(stated, frame)
    if len(given) != len(bounds) or (given == 0).any():
        raise FileError("Each bound needs one event in 'given', and none may be empty.")
    sides = _sides(flipped)
    gambles, bounds = gambles * sides.take(np.s_[:, None]), bounds * sides
    return Assessments.unchecked(
        frame, gambles, bounds, record.validity, given=given, flipped=flipped
    )


def _sides(flipped: np.ndarray) -> ScaledArray:
    return ScaledArray(1 - 2 * flipped.astype(np.int64))


def _encoded(writer: Writer, value: Any) -> Any:
    """A part of a recipe. A list stays a list, so an expression is marked as one."""
    if isinstance(value, dict):
        fields = {name: _encoded(writer, part) for name, part in value.items() if name != "kind"}
        return {"kind": value["kind"], **fields}
    if isinstance(value, list):
        return [_encoded(writer, part) for part in value]
    if isinstance(value, Frame):
        return {"labels": writer.frame(value)}
    if isinstance(value, sympy.Basic):
        term = writer.term(value)
        return {"expression": term} if isinstance(term, list) else term
    return value if isinstance(value, int) else writer.record(value)


def _decoded(record: Record, value: Any) -> Any:
    if isinstance(value, list):
        return [_decoded(record, part) for part in value]
    if isinstance(value, int):
        return value
    if not isinstance(value, dict):
        return record.decoder.term(value)
    if list(value) == ["labels"]:
        return record.decoder.frame(value["labels"])
    if list(value) == ["expression"]:
        return record.decoder.term(value["expression"])
    kind = expect(value.get("kind"), str, "The kind")
    if any(codec.kind == kind for codec in CODECS):
        return record.inner(value)
    fields = {name: _decoded(record, part) for name, part in value.items() if name != "kind"}
    return {"kind": kind, **fields}


def _write_set(writer: Writer, credal_set: CredalSet) -> dict[str, Any]:
    return {"recipe": _encoded(writer, to_recipe(credal_set))}


CODECS = (
    *models.CODECS,
    Codec("assessments", Assessments, _write_assessments, _read_assessments),
    Codec(
        "credal set",
        CredalSet,
        _write_set,
        lambda record: from_recipe(_decoded(record, record.take("recipe", dict))),
    ),
)
