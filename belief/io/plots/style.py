"""Colours, markers and text. No series is told from another by its colour alone."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any, NamedTuple

import sympy

from belief.arithmetic.approximate import approximate
from belief.arithmetic.reading import to_sympy
from belief.errors import brief_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, without its yellow, which is too faint on white.
BLUE, VERMILION = "#0072B2", "#D55E00"
COLOURS = (BLUE, VERMILION, "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
GREY, PALE = "#666666", "#E4E4E4"
MARKERS = "o^sDvPX*<>ph"
DASHES: tuple[Any, ...] = (
    "-",
    "--",
    "-.",
    ":",
    (0, (7, 2)),
    (0, (4, 1, 1, 1, 1, 1)),
    (0, (1, 3)),
    (0, (8, 1, 2, 1)),
)
HATCHES = ("//", "\\\\", "||", "--", "..", "xx", "++", "oo")
TEXT: dict[str, Any] = {"usetex": False, "parse_math": True}
"""The settings under which the result of `plain` shows as it was written."""
LONGEST_FRACTION = 9


class Style(NamedTuple):
    colour: str
    marker: str
    dashes: Any
    hatch: str

    @property
    def points(self) -> dict[str, Any]:
        """The keywords for a line with this style's markers."""
        return {"color": self.colour, "marker": self.marker, "markersize": 6}


def next_style(ax: Axes) -> Style:
    """The style of the next series, so that plots on the same axes do not repeat one."""
    place = sum(handle.get_gid() != "guide" for handle in ax.get_legend_handles_labels()[0])
    return Style(*(cues[place % len(cues)] for cues in (COLOURS, MARKERS, DASHES, HATCHES)))


def plain(label: object, width: int = 28, lines: int = 3) -> str:
    """A user's label as wrapped text that matplotlib will not interpret.

    One that is too long loses its middle, since labels often differ only at their ends.
    """
    text = " ".join(brief_name(label).split())
    room = width * lines
    while True:
        short = text if len(text) <= room else f"{text[: room // 2]}…{text[-(room // 2 - 1) :]}"
        rows = textwrap.wrap("".join(c if c.isprintable() else "�" for c in short), width)
        if len(rows) <= lines:
            break
        room -= 2
    # A legend skips a label that starts with an underscore.
    return "\u200b" * text.startswith("_") + ("\n".join(rows).replace("$", r"\$") or "''")


def number_text(value: sympy.Expr) -> str:
    """A short fraction as it is, and any other number to three digits, marked as rounded."""
    small = value.is_Rational and max(abs(value.p), value.q) < 10**LONGEST_FRACTION
    if small and len(str(value)) <= LONGEST_FRACTION:
        return str(value).replace("-", "−")
    near = approximate(value, 20)
    return f"≈{sympy.N(value if near is None else to_sympy(near), 3)!s}".replace("-", "−")


def add_legend(ax: Axes, wanted: bool = True) -> None:
    """A legend beside the axes, where it hides nothing. Two series always get one."""
    handles, labels = ax.get_legend_handles_labels()
    if len(handles) >= (1 if wanted else 2):
        import matplotlib

        with matplotlib.rc_context({"text.usetex": False, "text.parse_math": True}):
            where: Any = {"loc": "upper left", "bbox_to_anchor": (1, 1), "borderaxespad": 0.9}
            ax.legend(handles, labels, frameon=False, fontsize=9, handlelength=2.6, **where)


def tidy(ax: Axes, grid: Any = "both") -> None:
    """A faint grid behind the data, and no box around them."""
    ax.grid(True, axis=grid, color=PALE, linewidth=0.6)
    ax.set_axisbelow(True)
    ax.spines[["top", "right"]].set_visible(False)


def name_rows(ax: Axes, names: list[str]) -> None:
    """Make the vertical axis a list, with row 0 at the top."""
    ax.set_yticks(range(len(names)), names, **TEXT)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0, pad=7)
    tidy(ax, "x")


def side_by_side(place: int, count: int) -> float:
    """The offset of one of several series within a row or a column of width 1."""
    return (place - (count - 1) / 2) * min(0.8 / count, 0.25)
