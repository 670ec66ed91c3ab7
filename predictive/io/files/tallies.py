"""Counts of one variable or of several, from rows whose values may be missing or sets."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from belief.errors import InputError, brief
from belief.focal import FOCAL_WORDS
from belief.frame import Frame
from belief.words import word_count
from predictive.counts import Counts


def joint_counts(
    variables: Sequence[Hashable], frames: Sequence[Frame], rows: Iterable[tuple[Any, Any]]
) -> Counts:
    """From rows of a count and an observation: a label of each frame, a frozenset, or None."""
    if len(frames) == 1:
        # None may be a label, and then a missing observation has to be the set of all.
        missing = frozenset(frames[0]) if None in frames[0] else None
        single = [(missing if seen is None else seen, count) for (seen,), count in rows]
        return Counts.from_pairs(single, frame=frames[0])
    frame, pairs, work = Frame.product(dict(zip(variables, frames, strict=True))), [], 0
    for seen, count in rows:
        choices = [
            own.labels if value is None else value if _is_set(value, own) else [value]
            for value, own in zip(seen, frames, strict=True)
        ]
        if (size := math.prod(map(len, choices))) > 1:
            work += size * word_count(len(frame))
            FOCAL_WORDS.check(work, "These incomplete observations")
        labels = frozenset(itertools.product(*choices))
        pairs.append((labels if size != 1 else next(iter(labels)), count))
    return Counts.from_pairs(pairs, frame=frame)


def stated_frames(frame: Frame | None, variables: Sequence[Hashable]) -> list[Frame | None]:
    """Each variable's part of the frame that the caller gave."""
    if frame is None or len(variables) == 1:
        return [frame] * len(variables)
    if list(frame.variables or ()) != list(variables):
        raise InputError(
            f"For these columns the frame is a Frame.product of {brief(list(variables))}."
        )
    return [Frame(values) for values in (frame.variables or {}).values()]


def _is_set(value: Any, frame: Frame) -> bool:
    return isinstance(value, frozenset) and value not in frame
