"""Which columns of a table hold the categories, and which their counts."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from belief.errors import InputError, LabelError, brief, brief_name
from belief.io.files.sheets import INDEX_NAMES, NOTE_NAMES, key_of

COUNT_NAMES = {"count", "counts", "freq", "frequency", "frequencies", "n", "tally"}
COUNT_NAMES |= {"anzahl", "häufigkeit", "effectif", "frecuencia", "occurrences"}
CATEGORY_NAMES = {"category", "categories", "observation", "observations", "label", "outcome"}
PLACEHOLDER_NAMES = {
    "x",
    "v1",
    "0",
    "value",
    "values",
    "data",
}  # R and pandas write the first three
_LIKELY_COUNT = re.compile(r"number|total|times|seen|votes|cases|observed|(count|sum) of .*")
_SHARE = re.compile(
    r"(valid |cum\w* |rel\w* )?(percent\w*|proportion|share|pct)|(cum|rel)\w* freq\w*"
)
_IDENTIFIER = re.compile(r"subject|participant|respondent|patient|student|name|timestamp|\w+ id")
UNCLEAR = (
    "These numbers may be counts or observations. Pass count=True if each is how often a "
    "category was seen, or count=False if each is one observation."
)


class Column(NamedTuple):
    """What the cells of a column are like."""

    is_distinct: bool
    is_numeric: bool


def choose(
    header: Sequence[Hashable], column: Any, count: Any, look: Callable[[int], Column]
) -> tuple[list[int], int | None]:
    """The places of the categories, and that of the counts unless the rows are observations."""
    keys = [key_of(brief_name(name)) for name in header]
    names = column if isinstance(column, list | tuple) else [column] * (column is not None)
    chosen = [_place(header, name) for name in names]
    if len(set(chosen)) < len(chosen):
        raise LabelError(f"A column is named twice in {brief(column)}; name it once.")
    rest = [place for place in range(len(header)) if place not in chosen]
    if count is None or count is True:
        tallies = [place for place in rest if keys[place] in COUNT_NAMES]
        if len(tallies) > 1:
            both = brief([header[place] for place in tallies])
            raise InputError(f"Each of {both} may hold the counts. Name one with count=.")
    else:
        tallies = [] if count is False else [_place(header, count)]
    rest = [place for place in rest if place not in tallies]
    named = [place for place in rest if keys[place] not in INDEX_NAMES | NOTE_NAMES]
    if tallies:
        named = [place for place in named if not _SHARE.fullmatch(keys[place])]
    elif count is not False:
        has_row_names = 0 in rest and keys[0] == "" and not look(0).is_numeric
        pair = [*chosen, *named] if chosen else [0] * has_row_names + named
        if len(pair) == 2 and look(pair[0]).is_distinct and look(pair[1]).is_numeric:
            is_sure = not chosen and _is_tally(keys, pair[0], pair[1], look(pair[0]).is_numeric)
            if count is None and not is_sure:
                raise InputError(
                    f"The column {brief(header[pair[1]])} may hold counts. Name it with count=, "
                    "or pass count=False if each row is one observation."
                )
            return [pair[0]], pair[1]
        if count is True and not chosen and len(named) == 1:
            return [], named[0]
        if count is True:
            raise InputError(f"Name the column of counts with count=: one of {brief(header)}.")
    if not chosen:
        usual = [place for place in named if keys[place] in CATEGORY_NAMES]
        varying = [place for place in named if tallies or not _IDENTIFIER.fullmatch(keys[place])]
        chosen = usual if len(usual) == 1 else varying or named or rest[:1]
        if len(chosen) > 1:
            raise InputError(
                f"Which of {brief([header[place] for place in chosen])} holds the categories? "
                "Name it with column=, or name several for their combinations."
            )
    if not chosen and not tallies:
        raise InputError("The table has no columns.")
    return chosen, tallies[0] if tallies else None


def _is_tally(keys: list[str], first: int, second: int, is_first_numeric: bool) -> bool:
    """Whether the headings show that distinct cells beside numbers are categories and counts."""
    if keys[first] in CATEGORY_NAMES or _LIKELY_COUNT.fullmatch(keys[second]):
        return True
    return not (is_first_numeric or _IDENTIFIER.fullmatch(keys[first]))


def _place(header: Sequence[Hashable], name: Any) -> int:
    places = [place for place, heading in enumerate(header) if heading == name]
    places = places or [
        i for i, text in enumerate(header) if key_of(brief_name(text)) == key_of(brief_name(name))
    ]
    if len(places) != 1:
        how = "More than one column" if places else "No column"
        raise LabelError(f"{how} is headed {brief(name)}. The header is {brief(list(header))}.")
    return places[0]
