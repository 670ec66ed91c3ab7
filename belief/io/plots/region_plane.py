"""Regions of two parameters, as shaded areas, curves and points."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.approximate import as_float
from belief.arithmetic.signs.claims import FALSE, Claim, Formula, either, every, own_signs, parse
from belief.errors import InputError
from belief.io.plots.canvas import canvas, inches
from belief.io.plots.plane_geometry import Plane
from belief.io.plots.style import GREY, PALE, TEXT, Style, add_legend, next_style, plain, tidy
from belief.io.plots.window import Range, Region, window

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CELLS = 400
NEAR_CELLS = 3
MOST_OVERLAID = 4
_SHIFTS = (0.5**0.5, 0.2**0.5)
"""Irrational parts of a cell, which keep the grid off the curves."""


def draw_plane(
    ax: Axes | None, regions: list[Region], symbols: list[sympy.Symbol], given: list[Range | None]
) -> Axes:
    """The valid values in grey, and over them each region, with equal ones drawn once."""
    for symbol in symbols:
        if symbol.is_integer:
            raise InputError(
                f"{symbol} is an integer, so the region has no area to shade. "
                "Put in each of its values with subs, and plot the verdicts together."
            )
    declared = every(Claim(symbol, own_signs(symbol)) for symbol in symbols)
    valid = every([declared, either(parse(region.valid) for region in regions)])
    names, examples = defaultdict(list), {}
    for region in regions:
        found = signs.decide(region.condition, region.valid, symbols)
        formula = every([declared, parse(region.valid), parse(found.condition)])
        names[formula].append(region.name + " (nowhere)" * (found.holds is False))
        examples[formula] = [_point(at, symbols) for at in (found.example, found.counterexample)]
    plane = Plane([valid, *names], symbols)
    corners = plane.corners()
    borders = [p for p in corners if plane.holds_at_corner(valid, p, closed=True)]
    spare = [point for pair in examples.values() for point in pair if point is not None]
    shown = _windows(plane, valid, borders + spare, given)
    picture = _Picture(plane, shown, corners)
    labels = {
        formula: ",\n".join(named) + "\n(sampled)" * (not plane.is_rational(formula))
        for formula, named in names.items()
    }
    apart = len(labels) > MOST_OVERLAID
    columns = math.ceil(math.sqrt(len(labels)))
    rows = math.ceil(len(labels) / columns)
    heading = 0.17 * max(label.count("\n") + 1 for label in labels.values()) + 0.15
    size = (2.5 * columns, (2.2 + heading) * rows) if apart else (4.2, 4.2)
    with canvas(ax, *size) as ax:
        if apart:
            ax.set_axis_off()
            font = 9 * min(*np.divide(inches(ax), size), 1)
            for place, (formula, label) in enumerate(labels.items()):
                row, column = divmod(place, columns)
                corner = (column + 0.22) / columns, 1 - (row + 1) / rows + 0.45 / size[1]
                panel = ax.inset_axes((*corner, 0.74 / columns, 1.75 / size[1]))
                _draw_panel(panel, picture, valid, {formula: label}, examples)
                panel.set_title(label, fontsize=font, pad=font / 2, **TEXT)
                panel.tick_params(labelsize=font, length=font / 3, pad=font / 3)
                for axis in (panel.xaxis, panel.yaxis):
                    axis.label.set_fontsize(font)
                    axis.labelpad = font / 3
        else:
            _draw_panel(ax, picture, valid, labels, examples)
            add_legend(ax)
    return ax


def _draw_panel(
    ax: Axes, picture: _Picture, valid: Formula, labels: dict[Formula, str], examples: Any
) -> None:
    from matplotlib.colors import to_rgba
    from matplotlib.patches import Rectangle

    picture.draw(ax, valid, Style(GREY, "", "-", ""), None, {"facecolor": PALE})
    ax.add_artist(Rectangle((0, 0), 0, 0, color=PALE, label="valid values", gid="guide"))
    for formula, label in labels.items():
        style = next_style(ax)
        fill: Any = {"facecolor": to_rgba(style.colour, 0.15), "hatch": style.hatch}
        fill["edgecolor"] = to_rgba(style.colour, 0.6)
        if picture.draw(ax, formula, style, examples[formula][0], fill):
            ax.add_artist(Rectangle((0, 0), 0, 0, label=label, **fill))
        else:
            nowhere = {"marker": "", "linestyle": ""} if formula == FALSE else {}
            ax.plot([], [], label=label, **{**style.points, **nowhere})
    ax.set(xlim=picture.shown[0], ylim=picture.shown[1])
    ax.set_xlabel(plain(picture.plane.symbols[0]), **TEXT)
    ax.set_ylabel(plain(picture.plane.symbols[1]), **TEXT)
    tidy(ax)


def _point(values: Any, symbols: list[sympy.Symbol]) -> np.ndarray | None:
    return None if values is None else np.array([as_float(values[symbol]) for symbol in symbols])


def _windows(
    plane: Plane, valid: Formula, landmarks: list[np.ndarray], given: list[Range | None]
) -> list[Range]:
    """Around the landmarks, and further on each side that the valid values cross."""
    values = np.reshape(landmarks, (-1, 2)).T.tolist()
    values = [chosen or along for chosen, along in zip(given, values, strict=True)]
    near = [window(along, (False, False)) for along in values]
    shown = []
    for axis, along in enumerate(values):
        across = np.linspace(*window(values[1 - axis], (True, True)), CELLS)
        sides = [(np.full(CELLS, edge), across)[:: -1 if axis else 1] for edge in near[axis]]
        goes_on = [bool(plane.truth(valid, x, y).any()) for x, y in sides]
        shown.append(given[axis] or window(along, goes_on))
    return shown


class _Picture:
    """A grid over the window, and the curves that cross it."""

    def __init__(self, plane: Plane, shown: list[Range], corners: list[np.ndarray]) -> None:
        from contourpy import contour_generator

        self.plane, self.shown, self.corners = plane, shown, corners
        self.cell = np.array([(high - low) / CELLS for low, high in shown])
        self.x, self.y = np.meshgrid(
            *(
                low + cell * (np.arange(-1, CELLS + 1) + shift)
                for (low, _), cell, shift in zip(shown, self.cell, _SHIFTS, strict=True)
            )
        )
        # Each line comes with the signs that its curve has beside it.
        self.lines: list[tuple[sympy.Expr, Any, tuple[int, int]]] = []
        for curve in plane.curves:
            values = plane.value(curve, self.x, self.y)
            has_flat = (values == 0).sum() > CELLS
            for sides in [(0, 1), (0, -1)] if has_flat else [(-1, 1)]:
                lines = contour_generator(self.x, self.y, sides[1] * values).lines(0)
                self.lines += [(curve, line, sides) for line in lines]

    def draw(
        self, ax: Axes, formula: Formula, style: Style, example: np.ndarray | None, fill: Any
    ) -> bool:
        """Draw a region, and say whether any area of it showed."""
        inside = self.plane.truth(formula, self.x, self.y)
        name = "holds" if style.marker else "valid"
        if inside.any():
            from contourpy import FillType, contour_generator
            from matplotlib.patches import PathPatch
            from matplotlib.path import Path

            outline = contour_generator(self.x, self.y, inside * 1.0, fill_type=FillType.OuterCode)
            rings: Any = outline.filled(0.5, 2)
            path = Path(np.concatenate(rings[0]), np.concatenate(rings[1]))
            ax.add_artist(PathPatch(path, linewidth=0, gid=name, **fill))
        # What shows as part of the region, and what shows as outside it.
        drawn = {
            held: [np.column_stack([self.x[inside == held], self.y[inside == held]])]
            for held in (True, False)
        }
        for included, line in self._borders(formula):
            look: Any = {"color": style.colour, "linewidth": 2 if style.marker else 0.8}
            meaning = f"{name} {'closed' if included else 'open'}"
            ax.plot(*line.T, "-" if included else "--", gid=meaning, **look)
            drawn[included].append(line)
        points = [(p, self.plane.holds_at_corner(formula, p)) for p in self.corners]
        for point, held in points + ([] if example is None else [(example, True)]):
            if self._is_in_view(point) and not any(self._is_near(point, p) for p in drawn[held]):
                look = {**style.points, "marker": style.marker or ".", "linestyle": "", "zorder": 3}
                look["markerfacecolor"] = style.colour if held else "white"
                ax.plot(*point[:, None], gid=f"{name} {'point' if held else 'hole'}", **look)
                drawn[held].append(point[None])
        return bool(inside.any())

    def _is_in_view(self, point: np.ndarray) -> bool:
        return all(low <= at <= high for at, (low, high) in zip(point, self.shown, strict=True))

    def _is_near(self, point: np.ndarray, others: np.ndarray) -> bool:
        reach = NEAR_CELLS * self.cell
        column = others[abs(others[:, 0] - point[0]) <= reach[0], 1]
        return bool((abs(column - point[1]) <= reach[1]).any())

    def _borders(self, formula: Formula) -> Iterator[tuple[bool, np.ndarray]]:
        """The parts of each curve that differ from one of its sides, with NaN for the others."""
        for curve, line, sides in self.lines:
            on, below, above = (
                self.plane.truth(formula, line[:, 0], line[:, 1], {curve: sign})
                for sign in (0, *sides)
            )
            for included, part in ((True, on & ~(below & above)), (False, ~on & (below | above))):
                if part.any():
                    yield included, np.where(part[:, None], line, np.nan)
