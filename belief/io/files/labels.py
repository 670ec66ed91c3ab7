"""Labels and events as text: `a`, `a|b`, `{a, b}`, and quotes around whatever needs them."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

from belief.arithmetic.reading import number
from belief.errors import InputTypeError, LabelError, brief
from belief.focal import FOCAL_WORDS, word_count
from belief.frame import Frame, FrameLike, Label, as_frame
from belief.io.files.cells import NO_VALUE
from belief.masks import positions

EMPTY_SIGNS, FULL_SIGNS = {"∅", "Ø"}, {"Ω", "Θ", "*"}
EMPTY_WORDS, FULL_WORDS = {"empty", "emptyset"}, {"omega", "theta", "all", "frame"}
TOTALS = {"total", "totals", "sum", "grand total"}

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_MEMBER = {
    "|": re.compile(rf"(\s*+{_QUOTED}\s*+|[^|]*)(\||\Z)", re.S),
    ",": re.compile(rf"(\s*+{_QUOTED}\s*+|[^,;|]*)([,;|]|\Z)", re.S),
}
_BARE = re.compile(r"\w(?:[\w .:/<>=+'()%-]*[\w.+')%-])?")
_GAPS = re.compile(r"(?: or | u |[\s,;+&∪∨/])+", re.I)
_RESERVED = {*EMPTY_WORDS, *FULL_WORDS, *TOTALS, *NO_VALUE, "ω", "θ", "ø"}
_STATE_THE_FRAME = "list the labels on a line such as '# frame: a, b, c' above the header"


def parse_label(text: str, frame: FrameLike) -> Label:
    """The label of a frame that `text` names: a string is itself, and any other is as it prints.

    >>> from belief.io.files import parse_label
    >>> parse_label("2", [1, 2, 3])
    2
    """
    names = Names(as_frame(frame))
    return names.frame[names.place(unquoted(_text(text).strip()))]


def parse_event(text: str, frame: FrameLike) -> frozenset[Label]:
    """The event that `text` spells as `a|b` or `{a, b}`; `{}` is empty and `*` is the frame.

    >>> from belief.io.files import parse_event
    >>> sorted(parse_event("1|3", [1, 2, 3])), len(parse_event("*", [1, 2, 3]))
    ([1, 3], 3)
    """
    names = Names(as_frame(frame))
    return names.frame.event(names.mask(_text(text).strip()))


class Names:
    """A frame, with a different text for each label."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.texts = [label if isinstance(label, str) else _printed(label) for label in frame]
        taken = Counter(self.texts)
        for place, label in enumerate(frame):
            while not isinstance(label, str) and taken[self.texts[place]] > 1:  # 1 beside "1"
                self.texts[place] += f"#{place}"
                taken[self.texts[place]] += 1
        self.places = {composed(text): place for place, text in enumerate(self.texts)}
        self.places.update({text: place for place, text in enumerate(self.texts)})

    def place(self, text: str) -> int:
        if text not in self.places:
            raise LabelError(
                f"Unknown label {brief(text)}. The labels are {brief(self.texts[:13])}."
            )
        return self.places[text]

    def mask(self, cell: str) -> int:
        if cell in self.places and '"' not in cell and not self._spells_a_set(cell):
            return 1 << self.places[cell]
        if cell in FULL_SIGNS or cell.casefold() in FULL_WORDS:
            return self.frame.full
        if cell in EMPTY_SIGNS or cell.casefold() in EMPTY_WORDS:
            return 0
        parts = members(cell)
        if parts is None:
            parts = _split(cell, ",") if cell else [cell]
        mask = 0
        for part in parts:
            mask |= 1 << self.place(part)
        return mask

    def cells(self, masks: Iterable[int]) -> list[str]:
        """Each event as text that `mask` reads back."""
        texts = [quoted(text) for text in self.texts]
        return ["|".join([texts[i] for i in positions(mask)]) or "{}" for mask in masks]

    def _spells_a_set(self, cell: str) -> bool:
        if cell == "{}":
            return True
        return "|" in cell and all(part.strip() in self.places for part in cell.split("|"))


class SeenLabels:
    """The labels that the cells of a file name, where no frame is stated."""

    def __init__(self, sure: Iterable[str] = ()) -> None:
        self.texts = dict.fromkeys(sure)
        self._sure = set(self.texts)

    def add(self, cell: str) -> None:
        if cell in EMPTY_SIGNS or cell in FULL_SIGNS:
            return
        parts = members(cell)
        if parts is not None:
            self._sure.update(parts)
        for part in [cell] if parts is None else parts:
            self.texts.setdefault(part)

    def check(self, cell: str) -> None:
        """Refuse a cell that stands alone and may as well be a set as a label."""
        if cell not in self.texts or cell in self._sure or members(cell) is not None:
            return
        words = _GAPS.split(cell)
        is_numbered = cell.isdigit() and "10" in self.texts
        parts = words if len(words) > 1 or is_numbered else list(cell)
        is_union = 1 < len(set(parts)) == len(parts) and all(part in self.texts for part in parts)
        if is_union or re.search(r"[,;{}]|^[\[(].*[\])]$", cell) or cell.casefold() in _RESERVED:
            raise LabelError(
                f"{brief(cell)} may be one label, or a set, or no event at all. Write a set as "
                f"a|b, the empty set as {{}} and the whole frame as *; or {_STATE_THE_FRAME}."
            )

    def names(self) -> Names:
        if not self.texts:
            raise LabelError(f"No label is named; {_STATE_THE_FRAME}.")
        alike: dict[str, str] = {}
        for text in self.texts:
            plain = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
            # Short labels often differ in case on purpose, as Ab and aB do.
            if len(plain) > 2 and alike.setdefault(plain, text) != text:
                raise LabelError(
                    f"{brief(alike[plain])} and {brief(text)} may be one label or two. "
                    f"Spell them alike, or {_STATE_THE_FRAME}."
                )
        return Names(Frame(list(self.texts)))


def composed(text: str) -> str:
    """Text in which a letter with its accent is one character, however it was typed."""
    return unicodedata.normalize("NFC", text)


def json_text(value: Any) -> str:
    """JSON for a cell. A spreadsheet that splits at semicolons finds no formula after one."""
    text = json.dumps(value, ensure_ascii=False)
    is_stable = text.isprintable() and composed(text) == text
    return (text if is_stable else json.dumps(value)).replace(";", r"\u003b")


def check_sets(count: int, names: Names) -> None:
    FOCAL_WORDS.check(count * word_count(len(names.frame)), "This list of sets")


def members(cell: str) -> list[str] | None:
    """The names in a cell that is plainly a set or a quoted label; otherwise None."""
    if cell[:1] == "{" and cell[-1] == "}":
        return _split(cell[1:-1], ",") if cell[1:-1].strip() else []
    return _split(cell, "|") if "|" in cell or cell[:1] == '"' else None


def listed(text: str) -> list[str]:
    """The names in a list such as `a, b, c`."""
    parts = members(text) if text[:1] == "{" else None
    return _split(text, ",") if parts is None else parts


def quoted(text: str, always: bool = False) -> str:
    """A name as it is written: in JSON's quotes, unless it can be taken for nothing else."""
    is_bare = _BARE.fullmatch(text) and text.casefold() not in _RESERVED and composed(text) == text
    return text if is_bare and not always else json_text(text)


def unquoted(text: str) -> str:
    if len(text) > 1 and text[0] == text[-1] == '"':
        try:
            return json.loads(text, strict=False)
        except ValueError:
            return text[1:-1]
    return text


def _split(text: str, separator: str) -> list[str]:
    if '"' in text:
        parts, start = [], 0
        while start <= len(text):
            match = _MEMBER[separator].match(text, start)
            assert match is not None
            parts.append(match[1].strip())
            start = match.end() + (not match[2])
    else:
        pieces = text.split("|") if separator == "|" else re.split("[,;|]", text)
        parts = list(map(str.strip, pieces))
    if "" in parts:
        raise LabelError(f"A label is missing in {brief(text)}.")
    return list(map(unquoted, parts)) if '"' in text else parts


def _printed(label: Any) -> str:
    if type(label) is int:
        return str(number(label))
    if isinstance(label, tuple):
        return f"({', '.join(map(_printed, label))})"
    if isinstance(label, frozenset):
        return f"{{{', '.join(sorted(map(_printed, label)))}}}"
    return str(label)


def _text(text: Any) -> str:
    if not isinstance(text, str):
        raise InputTypeError(f"A label or an event is parsed from text, not from {brief(text)}.")
    return text
