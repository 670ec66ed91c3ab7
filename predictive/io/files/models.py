"""How counts, predictions and imprecise Dirichlet models are saved."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import number
from belief.errors import brief
from belief.io.files.json_values import expect
from belief.io.files.models import as_saved
from belief.io.files.records import Codec, Record, Writer
from belief.io.files.text import FileError
from belief.masks import mask_array
from belief.model import Model
from credal.io.files import models
from predictive.counts import Counts
from predictive.dirichlet.model import ImpreciseDirichlet
from predictive.methods.dempster_model.closed_form import SimplexBelief
from predictive.prediction import Bounds, Prediction


def _write_counts(writer: Writer, counts: Counts) -> dict[str, Any]:
    fields = {**writer.common(counts), "counts": list(map(writer.term, counts.values))}
    if counts.incomplete:
        masks = mask_array([mask for mask, _ in counts.incomplete], len(counts.frame))
        fields["sets"] = writer.events(masks, counts.frame)
        fields["set_counts"] = [writer.term(count) for _, count in counts.incomplete]
    return fields


def _read_counts(record: Record) -> Counts:
    frame = record.frame
    masks = record.decoder.events(record.take("sets", default=[]), frame).tolist()
    seen = [*frame, *map(frame.event, masks)]
    values = _numbers(record, record.take("counts"), len(frame))
    values += _numbers(record, record.take("set_counts", default=[]), len(masks))
    counts = Counts.from_pairs(zip(seen, values, strict=True), frame=frame)
    return replace(counts, validity=_narrowed(record, counts.validity))


def _narrowed(record: Record, needed: sympy.Basic) -> sympy.Basic:
    return as_saved(record.validity, signs.conjoin(record.validity, needed))


def _numbers(record: Record, values: Any, count: int) -> list[sympy.Expr]:
    if len(expect(values, list, "A list of numbers")) != count:
        raise FileError(f"There are {len(values)} values where {count} are needed.")
    return list(map(record.decoder.number, values))


def _write_simplex(writer: Writer, model: SimplexBelief) -> dict[str, Any]:
    return {"counts": writer.record(model.counts), "validity": writer.term(model.validity)}


def _read_simplex(record: Record) -> SimplexBelief:
    counts = record.inner(record.take("counts"), Counts)
    counts.complete("Dempster's model")
    return SimplexBelief(counts, _narrowed(record, counts.validity))


def _write_dirichlet(writer: Writer, model: ImpreciseDirichlet) -> dict[str, Any]:
    fields = {"counts": writer.record(model.counts), "s": list(map(writer.term, model.s))}
    if model.t is not None:
        fields["t"] = list(map(writer.term, model.t))
    return fields


def _read_dirichlet(record: Record) -> ImpreciseDirichlet:
    counts, t = record.inner(record.take("counts"), Counts), record.take("t", default=None)
    strength = _numbers(record, record.take("s"), 2)
    mean = None if t is None else _numbers(record, t, len(counts.frame))
    return ImpreciseDirichlet(counts, strength, mean)


def _write_prediction(writer: Writer, prediction: Prediction) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "method": prediction.method,
        "guarantee": prediction.guarantee,
        "approximations": list(prediction.approximations),
        "settings": {name: writer.label(value) for name, value in prediction.settings.items()},
        "model": writer.record(prediction.model),
    }
    if (enclosure := prediction.enclosure) is not None:
        fields["enclosure"] = [list(map(writer.term, enclosure[x])) for x in prediction.frame]
    if (errors := prediction.standard_error) is not None:
        fields["standard_error"] = [writer.term(errors[label]) for label in prediction.frame]
    return fields


def _read_prediction(record: Record) -> Prediction:
    model, notes = record.inner(record.take("model"), Model), record.take("approximations", list)
    settings = record.take("settings", dict)

    def by_label(name: str, read: Callable[[Any], Any]) -> Mapping[Any, Any] | None:
        if (values := record.take(name, list, None)) is None:
            return None
        if len(values) != len(model.frame):
            raise FileError(f"{name!r} needs a value for each label, unlike {brief(values)}.")
        return dict(zip(model.frame, map(read, values), strict=True))

    return Prediction(
        model,
        record.take("method", str),
        record.take("guarantee", str),
        tuple(expect(note, str, "An approximation") for note in notes),
        {name: record.decoder.label(value) for name, value in settings.items()},
        by_label("enclosure", lambda pair: Bounds(*_numbers(record, pair, 2))),
        by_label("standard_error", lambda value: _error(record, value)),
    )


def _error(record: Record, value: Any) -> sympy.Expr:
    """A standard error, which stays a float if it was one."""
    term = record.decoder.term(value)
    return term if term.is_Float else number(term)


CODECS = (
    *models.CODECS,
    Codec("counts", Counts, _write_counts, _read_counts),
    Codec("simplex belief", SimplexBelief, _write_simplex, _read_simplex),
    Codec("imprecise Dirichlet", ImpreciseDirichlet, _write_dirichlet, _read_dirichlet),
    Codec("prediction", Prediction, _write_prediction, _read_prediction),
)
