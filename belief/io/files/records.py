"""The saved document: a version, the symbols, and a record whose `kind` says how to read it."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy

from belief.errors import InputTypeError, brief
from belief.frame import Frame
from belief.io.files.json_values import check_depth, expect, parse_json
from belief.io.files.text import FileError, Text
from belief.io.files.values import Decoder, Encoder
from belief.model import Parametric

FORMAT, VERSION = "credalkit", 1
_REQUIRED: Any = object()


@dataclass(frozen=True)
class Codec:
    """How one class is saved."""

    kind: str
    cls: type
    write: Callable[[Writer, Any], dict[str, Any]]
    read: Callable[[Record], Any]


class Writer(Encoder):
    def __init__(self, codecs: Sequence[Codec]) -> None:
        super().__init__()
        self.codecs = codecs

    def record(self, subject: Any) -> dict[str, Any]:
        codec = codec_of(subject, self.codecs)
        return {"kind": codec.kind, **codec.write(self, subject)}

    def common(self, subject: Any) -> dict[str, Any]:
        """The frame, and the validity if there is one."""
        fields = {"frame": self.frame(subject.frame)}
        if subject.validity is not sympy.true:
            fields["validity"] = self.term(subject.validity)
        return fields


class Record:
    """The fields of one saved object. A field that nothing takes is an error."""

    def __init__(self, fields: Any, decoder: Decoder, codecs: Sequence[Codec]) -> None:
        self._fields = dict(expect(fields, dict, "A saved object"))
        self.decoder, self._codecs = decoder, codecs

    def take(self, name: str, kind: type | None = None, default: Any = _REQUIRED) -> Any:
        if name not in self._fields:
            if default is _REQUIRED:
                raise FileError(f"The field {name!r} is missing.")
            return default
        value = self._fields.pop(name)
        return value if kind is None else expect(value, kind, f"The field {name!r}")

    @cached_property
    def frame(self) -> Frame:
        return self.decoder.frame(self.take("frame"))

    @cached_property
    def validity(self) -> sympy.Basic:
        return self.decoder.condition(self.take("validity", default=True))

    def inner(self, fields: Any, cls: Any = object) -> Any:
        """The object in a record within this one, which has to be a `cls`."""
        made = Record(fields, self.decoder, self._codecs).build()
        if not isinstance(made, cls):
            raise FileError(f"A record of the kind {fields['kind']!r} is out of place.")
        return made

    def build(self) -> Any:
        kind = self.take("kind", str)
        for codec in self._codecs:
            if codec.kind == kind:
                made = codec.read(self)
                if self._fields:
                    raise FileError(f"A {kind} has no field {brief(next(iter(self._fields)))}.")
                return made
        raise FileError(
            f"The kind {brief(kind)} is not one that this package loads. credal.load also opens "
            "assessments and credal sets, and predictive.load opens every kind."
        )


def codec_of(subject: Any, codecs: Iterable[Codec]) -> Codec:
    """The codec of the nearest class."""
    by_class = {codec.cls: codec for codec in codecs}
    for cls in type(subject).__mro__:
        if cls in by_class:
            return by_class[cls]
    advice = "Give a model, a frame, or a dict or list of them; the path comes second."
    if isinstance(subject, Parametric) or hasattr(subject, "frame"):
        advice = "credal.save also takes credal sets, and predictive.save takes every model."
    raise InputTypeError(f"This package cannot save the {type(subject).__name__} given. {advice}")


def to_text(subject: Any, codecs: Sequence[Codec]) -> str:
    writer = Writer(codecs)
    try:
        record = writer.record(subject)
        symbols = {"symbols": writer.symbols()} if writer.names else {}
        text = _laid_out({"format": FORMAT, "version": VERSION, **symbols, **record}, "")
    except RecursionError:
        raise InputTypeError("This holds itself, or is nested too deeply to be saved.") from None
    check_depth(text)
    return text.encode(errors="backslashreplace").decode() + "\n"  # lone surrogates become escapes


def is_saved(document: Any) -> bool:
    return isinstance(document, dict) and document.get("format") == FORMAT


def from_text(text: Text, codecs: Sequence[Codec]) -> Any:
    return from_document(text, parse_json(text), codecs)


def from_document(text: Text, document: Any, codecs: Sequence[Codec]) -> Any:
    with text.at():
        if not is_saved(document):
            raise FileError(
                f'This was not written by `save`, as it has no "format": "{FORMAT}". '
                "`read` opens other files."
            )
        fields = {name: value for name, value in document.items() if name != "format"}
        version = expect(fields.pop("version", None), int, "The version")
        if not 1 <= version <= VERSION:
            raise FileError(
                f"The file has version {brief(version)} of the format, and this release reads up "
                f"to version {VERSION}. Upgrade credalkit."
            )
        decoder = Decoder(fields.pop("symbols", None))
        return Record(fields, decoder, codecs).build()


def _laid_out(value: Any, indent: str) -> str:
    """A line for each field of a record, however long, so that large tables stay compact."""
    inner = indent + "  "
    if isinstance(value, dict) and "kind" in value:
        lines = [f'{inner}"{name}": {_laid_out(part, inner)}' for name, part in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict) and "kind" in value[0]:
        return "[" + ", ".join(_laid_out(part, indent) for part in value) + "]"
    if isinstance(value, dict) and "numerators" in value:
        return json.dumps(value, separators=(",", ":"))
    return json.dumps(value, ensure_ascii=False)


def _write_mapping(writer: Writer, subjects: Mapping[Any, Any]) -> dict[str, Any]:
    names = list(map(writer.label, subjects))
    return {"names": names, "items": list(map(writer.record, subjects.values()))}


def _read_items(record: Record) -> list[Any]:
    return [record.inner(item) for item in record.take("items", list)]


def _read_mapping(record: Record) -> dict[Any, Any]:
    names, items = record.decoder.label(record.take("names", list)), _read_items(record)
    if not len(set(names)) == len(names) == len(items):
        raise FileError("Each item needs a name of its own.")
    return dict(zip(names, items, strict=True))


COLLECTIONS = (
    Codec("dict", dict, _write_mapping, _read_mapping),
    Codec("list", list, lambda w, items: {"items": list(map(w.record, items))}, _read_items),
    Codec(
        "tuple",
        tuple,
        lambda w, items: {"items": list(map(w.record, items))},
        lambda record: tuple(_read_items(record)),
    ),
)
