"""Labels and events as text: `a`, `a|b`, `{a, b}`, and quotes around whatever needs them."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from belief.errors import InputTypeError, LabelError, brief
from belief.focal import FOCAL_WORDS
from belief.frame import Frame, FrameLike, Label, as_frame
from belief.io.files.cells import NO_VALUE
from belief.io.label_text import label_text
from belief.masks import positions
from belief.words import word_count

EMPTY_SIGNS, FULL_SIGNS = {"∅", "Ø", "set()", "frozenset()"}, {"Ω", "Θ", "*"}
EMPTY_WORDS, FULL_WORDS = {"empty", "emptyset"}, {"omega", "theta", "all", "frame"}
TOTALS = {"total", "totals", "sum", "grand total", "subtotal", "summe", "gesamt", "somme", "totale"}

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_MEMBER = {
    "|": re.compile(rf"(\s*+{_QUOTED}\s*+|[^|]*)(\||\Z)", re.S),
    ",": re.compile(rf"(\s*+{_QUOTED}\s*+|[^,;|]*)([,;|]|\Z)", re.S),
}
_BARE = re.compile(r"\w(?:[\w .:/<>=+'()%-]*[\w.+')%-])?")
_GAPS = re.compile(r"(?: or | and | u |[\s,;+&∪∨/])+", re.I)
_RESERVED = {*EMPTY_WORDS, *FULL_WORDS, *TOTALS, *NO_VALUE, "ω", "θ", "ø", *EMPTY_SIGNS}
_DOUBTFUL = {*_RESERVED, "unknown", "ignorance", "any"}
_JOINED = re.compile(r"\S (?:or|and) \S|\w\s*[+&∨]\s*\w", re.I)
_PYTHON = re.compile(r"(?:frozenset\()?[{(\[]('[^'\\]*'(?:, ?'[^'\\]*')*),?[})\]]\)?")
_CALL = re.compile(r"(?:p|pr|m|v|bel|pl)\(.*\)|[(\[][^()[\]]*\|[^()[\]]*[)\]]", re.I)
_TOTAL = re.compile(r"\s*(?:[:=]\s*\d*|\(.*\))$")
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
        self.texts = [label if isinstance(label, str) else label_text(label) for label in frame]
        taken = Counter(self.texts)
        for place, label in enumerate(frame):
            while not isinstance(label, str) and taken[self.texts[place]] > 1:  # 1 beside "1"
                self.texts[place] += f"#{place}"
                taken[self.texts[place]] += 1
        self.places = {composed(text): place for place, text in enumerate(self.texts)}
        self.places.update({text: place for place, text in enumerate(self.texts)})

    @cached_property
    def _alike(self) -> dict[str, int]:
        """The places of the labels that no other resembles."""
        times = Counter(plain := list(map(_plain, self.texts)))
        return {text: place for place, text in enumerate(plain) if times[text] == 1}

    def find(self, text: str) -> int | None:
        """The place of the label that is spelt so, or of the only one spelt alike."""
        return self.places[text] if text in self.places else self._alike.get(_plain(text))

    def place(self, text: str) -> int:
        if (place := self.find(text)) is None:
            raise LabelError(
                f"Unknown label {brief(text)}. The labels are {brief(self.texts[:13])}."
            )
        return place

    def mask(self, cell: str) -> int:
        if cell in self.places and '"' not in cell and not self._spells_a_set(cell):
            return 1 << self.places[cell]
        is_word = cell.isalpha() and self.find(cell) is None
        if cell in FULL_SIGNS or (is_word and cell.casefold() in FULL_WORDS):
            return self.frame.full
        if cell in EMPTY_SIGNS or (is_word and cell.casefold() in EMPTY_WORDS):
            return 0
        parts = members(cell)
        if parts is None:
            parts = _split(cell, ",") if cell else [cell]
        mask, places = 0, self.places
        for part in parts:
            mask |= 1 << (places[part] if part in places else self.place(part))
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
        if parts is not None and (len(parts) > 1 or '"' in cell or "'" in cell):
            self._sure.update(parts)
        self.texts.update(dict.fromkeys([cell] if parts is None else parts))

    def check(self, cell: str) -> None:
        """Refuse a name that stands alone and may as well be a set as a label."""
        name = cell[1:-1].strip() if cell[:1] == "{" and cell not in self.texts else cell
        if '"' not in cell and _CALL.fullmatch(cell):
            raise LabelError(f"Write the event alone, as in a or a|b, and not as {brief(cell)}.")
        if name not in self.texts or name in self._sure:
            return
        listed = [part.strip() for part in re.split("[,;]", name)]
        if len(set(listed)) > 1 and all(part in self.texts for part in listed):
            del self.texts[name]  # `a,b` beside a and b is their set
        elif self._may_be_a_set(name) or (name == cell and name.casefold() in _DOUBTFUL):
            raise LabelError(
                f"{brief(cell)} may be one label, or a set, or no event at all. Write a set as "
                f"a|b, the empty set as {{}} and the whole frame as *; or {_STATE_THE_FRAME}."
            )

    def _may_be_a_set(self, name: str) -> bool:
        if re.search(r"[,;{}]|^[\[(].*[\])]$", name):
            return True
        if denied := re.fullmatch(r"(?:not |[¬~!]\s*)(.+)", name, re.I):
            return denied[1] in self.texts and len(self.texts) > 2
        words = _GAPS.split(name)
        is_numbered = name.isdigit() and "10" in self.texts
        parts = words if len(words) > 1 or is_numbered else list(name)
        if not 1 < len(set(parts)) == len(parts):
            return False
        unknown = sum(part not in self.texts for part in parts)
        if _JOINED.search(name):
            return unknown < len(parts)
        # Beside the label a, `ab` is as likely a set, even where b never stands alone.
        return unknown <= (1 if re.fullmatch("[a-z]+|[A-Z]+", name) else 0)

    def names(self) -> Names:
        if not self.texts:
            raise LabelError(f"No label is named; {_STATE_THE_FRAME}.")
        # In AB, Ab, aB, ab and in AA, Aa, aa, the case is what tells the labels apart.
        is_cased = any(re.fullmatch(r"[a-z][A-Z]|Aa|Bb", text) for text in self.texts)
        alike: dict[str, str] = {}
        for text in self.texts:
            plain = _plain(text)
            if alike.setdefault(plain, text) != text and not (is_cased and len(plain) <= 2):
                raise LabelError(
                    f"{brief(alike[plain])} and {brief(text)} may be one label or two. "
                    f"Spell them alike, or {_STATE_THE_FRAME}."
                )
        return Names(Frame(list(self.texts)))


def _plain(text: str) -> str:
    """A name without what people and programs vary: its case, a full stop, the .0 of 1.0."""
    plain = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
    return plain[:-2] if re.fullmatch(r"-?\d+\.0", plain) else plain


def is_total(cell: str) -> bool:
    """Whether a cell announces a total, as `Total`, `TOTAL:` and `Total (n)` do."""
    return cell[:1].isalpha() and len(cell) < 40 and _TOTAL.sub("", cell).casefold() in TOTALS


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
    if "'" in cell and (printed := _PYTHON.fullmatch(cell)):
        return re.findall("'([^']*)'", printed[1])
    if '"' not in cell:
        cell = cell.replace("∪", "|")
        cell = re.sub(r"\}\s*\|\s*\{", ",", cell) if cell[:1] == "{" else cell
    if cell[:1] == "{" and cell[-1] == "}":
        return [] if cell[1:-1].strip() in ("", "∅") else _split(cell[1:-1], ",")
    return _split(cell, "|") if "|" in cell or cell[:1] == '"' else None


def listed(text: str) -> list[str]:
    """The names in a list such as `a, b, c`."""
    parts = members(text) if text[:1] == "{" else None
    return _split(text, ",") if parts is None else parts


def quoted(text: str, always: bool = False) -> str:
    """A name as it is written: in JSON's quotes, unless it can be taken for nothing else."""
    is_bare = _BARE.fullmatch(text) and text.casefold() not in _RESERVED and composed(text) == text
    return text if is_bare and not (always or is_total(text)) else json_text(text)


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


def _text(text: Any) -> str:
    if not isinstance(text, str):
        raise InputTypeError(f"A label or an event is parsed from text, not from {brief(text)}.")
    return text
