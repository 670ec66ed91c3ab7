"""Files of mass functions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy

from belief.arguments import require_switch
from belief.arithmetic import signs
from belief.arithmetic.reading import read_number
from belief.errors import InputError, InputTypeError, brief
from belief.frame import FrameLike, as_frame
from belief.io.files import records
from belief.io.files.expressions import Symbols, by_name, read_assumption
from belief.io.files.json_values import expect, parse_json
from belief.io.files.labels import Names, SeenLabels, quoted
from belief.io.files.layouts import (
    DEFAULT_SOURCE,
    MASS_NAMES,
    Valued,
    read_layout,
    refuse_intersections,
)
from belief.io.files.models import CODECS, adapted
from belief.io.files.sheet_writer import SheetWriter
from belief.io.files.sheets import Sheet
from belief.io.files.text import FileError, Source, Target, Text, read_text, write_text
from belief.io.files.values import Decoder
from belief.mass import MassFunction, as_mass
from belief.model import Model

SCHEMAS = ("evidencelib.mass.v1", "evidencelib.mass.v2")
ROUNDING = sympy.Rational(1, 10**14)  # the most by which masses of 15 digits miss their total


def read_masses(
    source: Source,
    *,
    frame: FrameLike | None = None,
    order: str | None = None,
    normalize: bool = False,
    assume: Any = None,
    symbols: Symbols = (),
) -> dict[Any, MassFunction]:
    """Each source's mass function, all on one frame, from a path or an open text file.

    The file is a table with the columns `set`, `mass` and perhaps `source`; or one with a column
    for each source; or a 0/1 matrix with a `mass` column; or vectors of 2^K masses in `order`; or
    evidencelib's JSON; or what `save` wrote. A lone source without a name is called `"m"`.
    Without `frame`, the labels are those in the file, as text, in the order in which they come.
    Masses may hold symbols, which `assume` (a condition, or text) restricts.

    >>> import io, belief
    >>> table = io.StringIO("source,set,mass\\nradar,a,0.6\\nradar,a|b,0.4\\neye,c,1")
    >>> belief.read_masses(table)
    {'radar': MassFunction({a}: 3/5, {a, b}: 2/5), 'eye': MassFunction({c}: 1)}
    """
    require_switch(normalize, "normalize")
    text = read_text(source)
    if text.is_json:
        document = parse_json(text)
        if records.is_saved(document):
            saved = records.from_document(text, document, CODECS)
            with text.at():
                sources = as_sources(saved).items()
                return {name: adapted(mass, frame, assume, symbols) for name, mass in sources}
        with text.at():
            valued = _from_json(document, frame, symbols)
        validity = read_assumption(assume, symbols)
    else:
        sheet = Sheet(text, symbols)
        valued, validity = read_layout(sheet, MASS_NAMES, frame, order), sheet.assumed(assume)
    return {name: _built(text, valued, name, normalize, validity) for name in valued.sources}


def write_masses(masses: Model | Mapping[Any, Model], target: Target) -> None:
    """Write a mass function, or a dict of them on one frame, as CSV that `read_masses` reads back.

    Symbols are accepted. The names of sources come back as text.

    >>> import sys, belief
    >>> m = belief.MassFunction(["a", "b"], {"a": 0.6, ("a", "b"): 0.4})
    >>> belief.write_masses(m, sys.stdout)
    set,mass
    a,0.6
    a|b,0.4
    """
    write_text(target, masses_text(masses))


def masses_text(masses: Any) -> str:
    sources = as_sources(masses)
    first = next(iter(sources.values()))
    named = Names(as_frame(list(sources))).texts
    writer, rows = SheetWriter(first.frame), []
    for name, mass in zip(named, sources.values(), strict=True):
        order = mass.focal.masks.argsort()
        sets = writer.names.cells(mass.focal.masks[order].tolist())
        values = map(writer.number, mass.focal.weights.take(order).values())
        rows += [[quoted(name), *pair] for pair in zip(sets, values, strict=True)]
    validity = _shared_validity(list(sources.values()))
    skipped = named == [DEFAULT_SOURCE]
    table = [row[skipped:] for row in [["source", "set", "mass"], *rows]]
    return writer.text(table, validity, events=[row[1] for row in rows])


def as_sources(masses: Any) -> dict[Any, MassFunction]:
    """Named mass functions on one frame, from one, a mapping or a list."""
    if isinstance(masses, list | tuple):
        masses = {f"m{place}": mass for place, mass in enumerate(masses, 1)}
    named = masses if isinstance(masses, Mapping) else {DEFAULT_SOURCE: masses}
    if not named:
        raise InputError("There is no mass function here; give at least one.")
    sources = {name: as_mass(mass) for name, mass in named.items()}
    frame = next(iter(sources.values())).frame
    return {name: mass.reorder(frame) for name, mass in sources.items()}


def _shared_validity(masses: list[MassFunction]) -> sympy.Basic:
    """One condition that gives each source its own validity again, once its masses are checked."""
    if len({mass.validity for mass in masses}) == 1:
        return masses[0].validity
    own = [signs.require(sympy.true, m.focal.weights.values(), ">=", "") for m in masses]
    pairs = list(zip(masses, own, strict=True))
    extra = [mass.validity for mass, implied in pairs if not signs.entails(implied, mass.validity)]
    shared = signs.conjoin(*extra)
    if not all(signs.entails(mass.validity, shared) for mass in masses):
        raise InputTypeError(
            "These sources assume different things of their parameters, and a table has one "
            "condition for all. Write a file for each, or use save."
        )
    return shared


def _built(
    text: Text, valued: Valued, name: str, normalize: bool, validity: sympy.Basic
) -> MassFunction:
    values = valued.sources[name]
    with text.at(about=f"Source {brief(name)}" * (list(valued.sources) != [DEFAULT_SOURCE])):
        packed = valued.numbers.packed(list(values.values()))
        if valued.numbers.is_rounded and packed.is_rational:
            normalize = normalize or bool(abs(packed.total() - 1) <= ROUNDING)
        return MassFunction.from_masks(
            valued.frame, list(values), packed.values(), normalize=normalize, assume=validity
        )


def _from_json(document: Any, frame: FrameLike | None, symbols: Symbols) -> Valued:
    """evidencelib's format, or its bare mapping from sets to masses."""
    fields = expect(document, dict, "A file of masses")
    if not isinstance(fields.get("masses"), dict):
        fields = {"masses": fields}
    if fields.get("schema", SCHEMAS[0]) not in SCHEMAS:
        raise FileError(f"The schema {brief(fields['schema'])} is not one of {SCHEMAS}.")
    described = expect(fields.get("frame", {}), dict, "The frame")
    if described.get("model", "dst") != "dst":
        raise FileError(f"The model is {brief(described['model'])}; only 'dst' frames are read.")
    cells = {key: "{}" if key == "empty" else key.strip() for key in fields["masses"]}
    if frame is None and "atoms" in described:
        frame = [expect(atom, str, "An atom") for atom in expect(described["atoms"], list, "atoms")]
    seen = SeenLabels()
    for step in [refuse_intersections] + [seen.add, seen.check] * (frame is None):
        for cell in cells.values():
            step(cell)
    names, decoder = seen.names() if frame is None else Names(as_frame(frame)), Decoder()
    decoder.symbols.update(by_name(symbols))
    valued = Valued(names.frame, decoder.budget, {DEFAULT_SOURCE: {}})
    for key, value in fields["masses"].items():
        mass = read_number(decoder.number(value))
        valued.add(DEFAULT_SOURCE, names.mask(cells[key]), mass)
    return valued
