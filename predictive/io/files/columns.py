"""Which columns of a table hold the categories, and which their counts."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from belief.errors import InputError, LabelError, brief
from belief.io.files.sheets import INDEX_NAMES, NOTE_NAMES, key_of

COUNT_NAMES = {"count", "counts", "freq", "frequency", "frequencies", "n", "tally"}
CATEGORY_NAMES = {"category", "categories", "observation", "observations", "label", "outcome"}


def choose(
    header: Sequence[Hashable],
    column: Any,
    count: Any,
    is_tally: Callable[[int, int], bool],
) -> tuple[list[int], int | None]:
    """The places of the categories, and that of the counts unless the rows are observations.

    `is_tally(i, j)` says whether column i has no repeats and column j has only whole numbers.
    """
    keys = [key_of(str(name)) for name in header]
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
    if not tallies and count is not False:
        pair = [*chosen, *named] if chosen or len(named) == 2 else rest
        if len(pair) == 2 and (len(named) > 1 or chosen or keys[pair[0]] == "") and is_tally(*pair):
            if chosen and count is None:
                raise InputError(
                    f"The column {brief(header[pair[1]])} may hold counts. Name it with count=, "
                    "or pass count=False if each row is one observation."
                )
            return [pair[0]], pair[1]
        if count is True:
            raise InputError(f"Name the column of counts with count=: one of {brief(header)}.")
    if not chosen:
        usual = [place for place in named if keys[place] in CATEGORY_NAMES]
        chosen = usual if len(usual) == 1 else named or rest[:1]
        if len(chosen) > 1:
            raise InputError(
                f"Which of {brief([header[place] for place in chosen])} holds the categories? "
                "Name it with column=, or a list of them for their combinations."
            )
    if not chosen and not tallies:
        raise InputError("The table has no columns.")
    return chosen, tallies[0] if tallies else None


def _place(header: Sequence[Hashable], name: Any) -> int:
    places = [place for place, heading in enumerate(header) if heading == name]
    places = places or [
        i for i, text in enumerate(header) if key_of(str(text)) == key_of(str(name))
    ]
    if len(places) != 1:
        how = "More than one column" if places else "No column"
        raise LabelError(f"{how} is headed {brief(name)}. The header is {brief(list(header))}.")
    return places[0]
