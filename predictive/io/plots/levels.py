"""A level between 0 and 1, drawn as a line to compare with."""

from __future__ import annotations

from typing import TYPE_CHECKING

from belief.arguments import read_level
from belief.arithmetic.reading import Number
from belief.io.plots.style import GREY

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def level_to_draw(value: Number | None, name: str) -> float | None:
    return None if value is None else float(read_level(value, name))


def draw_level(ax: Axes, level: float | None, name: str) -> None:
    if level is not None:
        label = f"{name} {level:g}"
        ax.axhline(level, color=GREY, linestyle="--", linewidth=1, label=label, gid="guide")
