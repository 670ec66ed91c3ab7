"""What a package saves, loads, reads and writes: its own kinds, and those of the ones below."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from belief.errors import InputError, InputTypeError, brief
from belief.io.files import records
from belief.io.files.cells import is_number
from belief.io.files.json_values import parse_json
from belief.io.files.layouts import (
    BITS,
    MASS_NAMES,
    OTHER_NAMES,
    SET_NAMES,
    SOURCE_NAMES,
    VALUE_NAMES,
)
from belief.io.files.masses import as_sources, masses_text, read_masses
from belief.io.files.models import CODECS, adapted
from belief.io.files.records import Codec
from belief.io.files.rows import SAMPLE_LINES
from belief.io.files.set_functions import read_capacity, read_set_function, set_function_text
from belief.io.files.sheets import Sheet, key_of
from belief.io.files.text import Source, Target, Text, name_of, read_text, write_text
from belief.mass import MassFunction
from belief.model import Parametric
from belief.set_function import SetFunction


class Contents(NamedTuple):
    """What `read` found in a file."""

    kind: str
    value: Any


@dataclass(frozen=True)
class Reader:
    """`fits` judges the text, and its first rows as a sheet unless it is JSON or malformed."""

    kind: str
    read: Callable[..., Any]
    fits: Callable[[Text, Sheet | None], Any]


@dataclass(frozen=True)
class Exporter:
    format: str
    takes: Callable[[Any], Any]
    text: Callable[[Any], str]


@dataclass(frozen=True, repr=False)
class Formats:
    """A package exports the methods of one of these. The first that fits a file is used."""

    codecs: Sequence[Codec]
    readers: Sequence[Reader]
    exporters: Sequence[Exporter]

    def save(self, model: Any, target: Target) -> None:
        """Write a model, a frame, or a dict or list of them, as JSON that loses nothing.

        `target` is a path or an open text file. A path is replaced in one step, so a failure leaves
        the old file as it was. Symbols keep their assumptions, and models their validity.

        >>> import io, belief
        >>> file = io.StringIO()
        >>> belief.save(belief.MassFunction(["a", "b"], {"a": "1/3", "b": "2/3"}), file)
        >>> belief.load(io.StringIO(file.getvalue()))
        MassFunction({a}: 1/3, {b}: 2/3)
        """
        write_text(target, records.to_text(model, self.codecs))

    def load(self, source: Source) -> Any:
        """What `save` wrote, from a path or an open text file.

        Nothing in the file is run as code. The numbers are checked again, which costs about what
        building the model does.

        >>> import io, belief
        >>> text = '{"format": "credalkit", "version": 1, "kind": "frame", "frame": ["a", 2]}'
        >>> belief.load(io.StringIO(text))
        Frame(['a', 2])
        """
        return records.from_text(read_text(source), self.codecs)

    def dumps(self, model: Any) -> str:
        """The text that `save` writes.

        >>> import belief
        >>> belief.loads(belief.dumps(belief.Frame([(1, "a"), True])))
        Frame([(1, 'a'), True])
        """
        return records.to_text(model, self.codecs)

    def loads(self, text: str) -> Any:
        """The model in text that `dumps` made, checked as `load` checks it.

        >>> import belief
        >>> belief.loads(belief.dumps(belief.SetFunction(["a"], {"a": "1/3"})))
        SetFunction(∅: 0, {a}: 1/3)
        """
        if not isinstance(text, str):
            raise InputTypeError(f"loads takes text, not {brief(text)}. For a path, use load.")
        return records.from_text(Text("<text>", text), self.codecs)

    def read(self, source: Source, *, kind: str | None = None, **options: Any) -> Contents:
        """Any file that this package reads, as a pair of its `kind` and its `value`.

        The content decides the kind, unless `kind` does; a bare vector needs it. `options` go to
        that kind's reader, and one that is None or False is as if left out. Masses come as a dict
        of sources, and a table of values as a set function, which need not be a capacity.

        >>> import io, belief
        >>> belief.read(io.StringIO("set,mass\\na,0.5\\na|b,0.5"))
        Contents(kind='masses', value={'m': MassFunction({a}: 1/2, {a, b}: 1/2)})
        """
        text = read_text(source)
        reader = None if kind is None else self._named(kind)
        if text.is_json and records.is_saved(document := parse_json(text)):
            saved = records.from_document(text, document, self.codecs)
            with text.at():
                found = self._described(saved, _used(options))
            if kind in (None, found.kind) or (kind, found.kind) == ("set function", "capacity"):
                return found
            if kind != "capacity" or found.kind != "set function":
                raise text.error(f"The kind of this file is {found.kind!r}, not {kind!r}.")
        reader = reader or self.fitting(text)
        taken = inspect.signature(reader.read).parameters
        # `count=False` says something to the reader that takes it.
        given = _used(options) | {n: v for n, v in options.items() if v is False and n in taken}
        if unused := [name for name in given if name not in taken]:
            raise text.error(f"This is read as {reader.kind}, so {unused[0]}= does not apply.")
        return Contents(reader.kind, reader.read(text, **given))

    def write(self, model: Any, target: Target, *, format: str | None = None) -> None:
        """Write in a `format`: `"json"`, `"csv"`, or from `credal` on `"ine"` or `"ext"`.

        By default the path's suffix decides, and an open file without one gets JSON.

        >>> import sys, belief
        >>> belief.write(belief.MassFunction(["a"], {"a": 1}), sys.stdout, format="csv")
        set,mass
        a,1
        """
        known = ["json", *dict.fromkeys(exporter.format for exporter in self.exporters)]
        if format is None:
            format = os.path.splitext(name_of(target))[1][1:].lower()
            format = format or ("" if isinstance(target, str | os.PathLike) else "json")
        if format not in known:
            raise InputError(f"The format or suffix is one of {known}, not {brief(format)}.")
        if format == "json":
            return self.save(model, target)
        for exporter in self.exporters:
            if exporter.format == format and exporter.takes(model):
                return write_text(target, exporter.text(model))
        if isinstance(model, Mapping) and len(model) > 1:
            raise InputTypeError(
                f"A .{format} file cannot hold all of {brief(list(model))}. Choose one source, "
                "or use json."
            )
        raise InputTypeError(f"The {type(model).__name__} given has no {format} form; use json.")

    @property
    def _kinds(self) -> list[str]:
        return sorted({reader.kind for reader in self.readers})

    def _named(self, kind: str) -> Reader:
        for reader in self.readers:
            if reader.kind == kind:
                return reader
        raise InputError(f"The kind is one of {self._kinds}, not {brief(kind)}.")

    def fitting(self, text: Text) -> Reader:
        """The reader for a file that `save` did not write."""
        sheet = None if text.is_json else _first_rows(text)
        for reader in self.readers:
            if reader.fits(text, sheet):
                return reader
        if not text.is_json:
            sheet = Sheet(text)  # a malformed table says why
        raise text.error(
            "Its header does not say what this holds. Use headings such as 'set,mass' or "
            f"'set,value', or state the kind with kind=: one of {', '.join(self._kinds)}."
        )

    def _described(self, saved: Any, options: dict[str, Any]) -> Contents:
        frame, assume = options.pop("frame", None), options.pop("assume", None)
        symbols = options.pop("symbols", ())
        if _are_masses(saved):
            sources = as_sources(saved).items()
            return Contents("masses", {n: adapted(m, frame, assume, symbols) for n, m in sources})
        if isinstance(saved, Parametric):
            saved = adapted(saved, frame, assume, symbols)
        elif assume is not None:
            raise InputError("What is saved here takes no assumption; leave it out.")
        is_several = isinstance(saved, dict | list | tuple)
        kind = "collection" if is_several else records.codec_of(saved, self.codecs).kind
        return Contents(kind, saved)

    def __repr__(self) -> str:
        return f"<formats: {', '.join(self._kinds)}>"


def _used(options: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in options.items()
        if not (value is None or value is False or (isinstance(value, tuple | list) and not value))
    }


def _first_rows(text: Text) -> Sheet | None:
    lines = text.content.split("\n", 2 * SAMPLE_LINES)
    for content in ("\n".join(lines[: 2 * SAMPLE_LINES]), text.content):
        try:
            return Sheet(Text(text.name, content))
        except InputError:
            continue  # the cut may have been inside quotes
    return None


def has_header(sheet: Sheet | None, *groups: set[str]) -> bool:
    """Whether a row of two cells or more has a name from each group."""
    if sheet is None:
        return False
    return sheet.find(lambda keys: len(keys) > 1 and all(keys & g for g in groups)) is not None


def _are_masses(value: Any) -> bool:
    several = value.values() if isinstance(value, Mapping) else value
    listed = list(several) if isinstance(value, Mapping | list | tuple) else [value]
    return bool(listed) and all(
        isinstance(mass, MassFunction) and mass.frame == listed[0].frame for mass in listed
    )


def _holds_masses(text: Text, sheet: Sheet | None) -> bool:
    if text.is_json:
        return '"masses"' in text.content
    if has_header(sheet, SET_NAMES, MASS_NAMES) or has_header(sheet, SET_NAMES, SOURCE_NAMES):
        return True
    return _is_matrix(sheet, MASS_NAMES - {"m"}) or _has_a_column_for_each_source(sheet)


def _has_a_column_for_each_source(sheet: Sheet | None) -> bool:
    if sheet is None:
        return False
    start = sheet.find(lambda keys: keys & (SET_NAMES - {"event", "events"}) and len(keys) > 2)
    if start is None or set(map(key_of, sheet.rows[start].cells)) & (VALUE_NAMES | OTHER_NAMES):
        return False
    below = [row.cells[1:] for row in sheet.rows[start + 1 :]]
    return len({i for cells in below for i, cell in enumerate(cells) if is_number(cell)}) > 1


def _holds_values(text: Text, sheet: Sheet | None) -> bool:
    return has_header(sheet, SET_NAMES, VALUE_NAMES) or _is_matrix(sheet, VALUE_NAMES)


def _is_matrix(sheet: Sheet | None, names: set[str]) -> bool:
    start = None if sheet is None else sheet.find(lambda keys: len(keys) > 2 and keys & names)
    if sheet is None or start is None:
        return False
    below = sheet.rows[start + 1 :]
    return any(sum(cell.lower() in BITS for cell in row.cells) > 1 for row in below)


FORMATS = Formats(
    CODECS,
    (
        Reader("masses", read_masses, _holds_masses),
        Reader("set function", read_set_function, _holds_values),
        Reader("capacity", read_capacity, lambda text, sheet: False),
    ),
    (
        Exporter("csv", lambda model: isinstance(model, SetFunction), set_function_text),
        Exporter("csv", _are_masses, masses_text),
    ),
)
