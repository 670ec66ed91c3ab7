"""A level between 0 and 1, drawn as a line to compare with."""

from __future__ import annotations

from typing import TYPE_CHECKING

from belief.arithmetic.reading import Number, read_rational
from belief.errors import InputError, brief
from belief.io.plots.style import GREY

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def read_level(value: Number | None, name: str) -> float | None:
    if value is None:
        return None
    if not 0 <= (level := read_rational(value, name)) <= 1:
        raise InputError(f"{name} must be from 0 to 1, not {brief(value)}.")
    return float(level)


def draw_level(ax: Axes, level: float | None, name: str) -> None:
    if level is not None:
        label = f"{name} {level:g}"
        ax.axhline(level, color=GREY, linestyle="--", linewidth=1, label=label, gid="guide")
