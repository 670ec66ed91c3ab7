"""How the models of `belief` are saved, and checked again when they are loaded."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.reading import read_number, to_sympy
from belief.arithmetic.scaled import ScaledArray
from belief.capacities import check_2_monotone
from belief.capacities.validation import insist
from belief.capacity import Capacity
from belief.errors import FrameMismatchError, brief
from belief.evidence.weights import Weights
from belief.focal import FocalSets
from belief.frame import Frame, FrameLike, as_frame
from belief.io.files.expressions import Symbols, by_name, read_assumption
from belief.io.files.records import COLLECTIONS, Codec, Record, Writer
from belief.io.files.text import FileError
from belief.masks import check_table, mask_array
from belief.mass import MassFunction
from belief.set_function import SetFunction


def as_saved(saved: sympy.Basic, checked: sympy.Basic) -> sympy.Basic:
    """The validity in its saved form, unless checking the numbers has narrowed it."""
    return saved if signs.entails(saved, checked) else checked


def adapted(saved: Any, frame: FrameLike | None, assume: Any, symbols: Symbols) -> Any:
    """A loaded model, under the options of a reader."""
    if frame is not None and as_frame(frame) != saved.frame:
        if not hasattr(saved, "reorder"):
            raise FrameMismatchError(f"This was saved on {saved.frame!r}; leave out the frame.")
        saved = saved.reorder(frame)
    if assume is None:
        return saved
    condition = read_assumption(assume, {**by_name(symbols), **by_name(saved.parameters)})
    return saved._substituted({}, signs.conjoin(saved.validity, condition))


def _valid_where(
    saved: sympy.Basic, values: Iterable[sympy.Expr], relation: str, problem: str
) -> sympy.Basic:
    """The validity under a demand on the values. One that is beyond deciding is taken as met."""
    distinct = list(dict.fromkeys(values))
    decision = signs.decide_all(distinct, relation, saved)
    if decision.holds is not False and decision.counterexample is None:
        return saved
    return signs.require(saved, distinct, relation, problem)


def _write_table(writer: Writer, function: SetFunction) -> dict[str, Any]:
    fields = {**writer.common(function), "values": writer.array(function.table)}
    # A symbolic capacity can be 2-monotone by construction where the check cannot tell.
    if vars(function).get("two_monotone") and not function.table.is_rational:
        fields["two_monotone"] = True
    return fields


def _read_table(record: Record, cls: type[SetFunction] = SetFunction) -> SetFunction:
    check_table(len(record.frame))
    table = record.decoder.array(record.take("values"), record.frame.full + 1)
    checked = cls.from_array(record.frame, table, order="binary", assume=record.validity)
    return cls.unchecked(record.frame, table, as_saved(record.validity, checked.validity))


def _read_capacity(record: Record) -> SetFunction:
    read = _read_table(record, Capacity)
    if not record.take("two_monotone", bool, False):
        return read
    verdict = check_2_monotone(read)
    if not verdict.undecided or verdict.witness is not None:
        insist(verdict, "The field 'two_monotone'", "Remove the field.")
    return Capacity.unchecked(read.frame, read.table, read.validity, two_monotone=True)


def _write_sets(
    writer: Writer, subject: Any, masks: np.ndarray, values: ScaledArray, name: str
) -> dict[str, Any]:
    order = np.argsort(masks)
    sets = writer.events(masks[order], subject.frame)
    return {**writer.common(subject), "sets": sets, name: writer.array(values.take(order))}


def _read_sets(record: Record, name: str) -> tuple[np.ndarray, ScaledArray]:
    masks = record.decoder.events(record.take("sets"), record.frame)
    ordered = np.sort(masks)
    if len(twice := ordered[1:][ordered[1:] == ordered[:-1]]):
        raise FileError(f"The event {record.frame.describe(twice[0])} is given twice.")
    return masks, record.decoder.array(record.take(name), len(masks))


def _write_mass(writer: Writer, mass: MassFunction) -> dict[str, Any]:
    return _write_sets(writer, mass, mass.focal.masks, mass.focal.weights, "masses")


def _read_mass(record: Record) -> MassFunction:
    masks, masses = _read_sets(record, "masses")
    validity, total = record.validity, masses.total()
    least = masses.values() if not masses.is_rational else []
    if masses.is_rational and len(masses):
        least = [masses[int(masses.numerators.argmin())]]
    validity = _valid_where(validity, least, ">=", "A mass cannot be negative.")
    decision = signs.decide_all([total - 1], "==", validity)
    if decision.holds is False or decision.counterexample is not None:
        raise FileError(f"The masses total {brief(total)}, not 1.")
    focal = FocalSets.from_arrays(len(record.frame), masks, masses)
    return MassFunction.unchecked(record.frame, focal, validity)


def _write_weights(writer: Writer, weights: Weights) -> dict[str, Any]:
    masks = mask_array(weights.exact, len(weights.frame))
    values = ScaledArray.over(list(map(to_sympy, weights.exact.values())), sympy.S.One)
    return _write_sets(writer, weights, masks, values, "weights")


def _read_weights(record: Record) -> Weights:
    masks, packed = _read_sets(record, "weights")
    values = packed.values()
    validity = _valid_where(record.validity, values, ">", "A weight must be positive.")
    exact = dict(zip(masks.tolist(), map(read_number, values), strict=True))
    return Weights.unchecked(record.frame, exact, validity)


def _read_number(record: Record) -> sympy.Expr:
    return to_sympy(read_number(record.decoder.number(record.take("value"))))


CODECS = (
    *COLLECTIONS,
    Codec("frame", Frame, lambda writer, frame: {"frame": writer.frame(frame)}, lambda r: r.frame),
    Codec("number", sympy.Expr, lambda writer, value: {"value": writer.term(value)}, _read_number),
    Codec("set function", SetFunction, _write_table, _read_table),
    Codec("capacity", Capacity, _write_table, _read_capacity),
    Codec("mass function", MassFunction, _write_mass, _read_mass),
    Codec("weights", Weights, _write_weights, _read_weights),
)
