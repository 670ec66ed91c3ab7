"""Credal sets in the segment, the triangle and the tetrahedron."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from belief.arithmetic.reading import read_rational
from belief.budget import Limit
from belief.errors import InputError, InputTypeError, brief
from belief.io.plots.canvas import canvas, check_axes
from belief.io.plots.series import read_series, shared_frame
from belief.io.plots.style import GREY, PALE, TEXT, Style, add_legend, next_style, plain
from belief.model import Model
from belief.set_function import SetFunction
from credal.assessments import Assessments
from credal.credal_set import core
from credal.io.plots.shapes import Shape, shape_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PLOT_VERTICES = Limit("plot_vertices", 2_000, "vertices", "credal")
MOST_MARKED_VERTICES = 40
TICKS = (0.2, 0.4, 0.6, 0.8)
_HEIGHT = math.sqrt(3) / 2
TRIANGLE = np.array([[0, 0], [1, 0], [0.5, _HEIGHT]])
TETRAHEDRON = np.array(
    [[0, 0, 0], [1, 0, 0], [0.5, _HEIGHT, 0], [0.5, _HEIGHT / 3, (2 / 3) ** 0.5]]
)
Subject = Model | SetFunction | Assessments


def plot_credal_set(
    models: Subject | Iterable[Subject] | Mapping[Any, Subject],
    *,
    view: tuple[float, float] = (18, 42),
    ax: Axes | None = None,
) -> Axes:
    """The distributions of each model: on a segment, in a triangle or in a tetrahedron.

    `models` is one of anything that `core` takes, a list, or a mapping from names, all on the same
    two, three or four labels. A corner is the distribution that is sure of its label. Vertices and
    edges are found exactly, so a set that is a point or a segment is drawn as one.

    The tetrahedron is projected on ordinary axes, with the edges at the back faint. `view` is the
    elevation and the azimuth of the eye, in degrees. No symbols are accepted.

    >>> from credal import CredalSet, plot_credal_set
    >>> box = CredalSet.from_intervals(["a", "b", "c"], [0.1, 0.1, 0.3], [0.9, 0.4, 0.5])
    >>> [line.get_xdata().size for line in plot_credal_set(box).lines if line.get_gid()]
    [4]
    """
    check_axes(ax)
    series = read_series(models, Subject, "model")
    frame, places = shared_frame(series.items)
    if not 2 <= len(frame) <= 4:
        raise InputError(
            f"A credal set can be drawn on two, three or four labels, and this has {len(frame)}. "
            "belief.plot_intervals shows its bounds."
        )
    corners, depth = _corners(len(frame), view)
    sets = [core(model) for model in series.items]
    count = sum(len(each.vertices()) for each in sets)
    PLOT_VERTICES.check(count, "This plot", "belief.plot_intervals shows the bounds.")
    shapes = [shape_of(each, own) for each, own in zip(sets, places, strict=True)]
    labels = [plain(label, 18) for label in frame]
    flat = len(frame) == 2
    with canvas(ax, 4.4, 0.25 * len(sets) + 0.4 if flat else 4) as ax:
        for row, (name, shape) in enumerate(zip(series.names, shapes, strict=True)):
            _draw_shape(ax, shape, corners - [0, row * flat], depth, next_style(ax), name)
        if flat:
            _draw_segment(ax, labels, len(sets))
        else:
            _draw_simplex(ax, corners, depth, labels)
        add_legend(ax, series.named)
    return ax


def _corners(size: int, view: Any) -> tuple[np.ndarray, np.ndarray]:
    """Where each label is on the page, and how near to the eye."""
    if not (isinstance(view, tuple | list) and len(view) == 2):
        raise InputTypeError(f"view is (elevation, azimuth) in degrees, not {brief(view)}.")
    up, round_ = (math.radians(read_rational(angle, "An angle") % 360) for angle in view)
    if size < 4:
        return TRIANGLE if size == 3 else TRIANGLE[1::-1], np.zeros(size)
    right = np.array([math.cos(round_), math.sin(round_), 0])
    eye = np.array(
        [math.sin(round_) * math.cos(up), -math.cos(round_) * math.cos(up), math.sin(up)]
    )
    seen = (TETRAHEDRON - TETRAHEDRON.mean(axis=0)) @ np.array([right, np.cross(eye, right), eye]).T
    return seen[:, :2], seen[:, 2]


def _draw_shape(
    ax: Axes, shape: Shape, corners: np.ndarray, depth: np.ndarray, style: Style, name: str
) -> None:
    from matplotlib.collections import LineCollection, PolyCollection

    points = shape.vertices @ corners
    front = _facing(shape.inward, depth) if len(shape.inward) else [True] * len(shape.faces)
    polygons = [points[face] for face, seen in zip(shape.faces, front, strict=True) if seen]
    ax.add_collection(
        PolyCollection(polygons, facecolor=style.colour, alpha=0.18, linewidth=0, gid="faces")
    )
    for hidden in (True, False):
        chosen = [
            points[list(edge)]
            for edge, faces in shape.edges.items()
            if hidden == bool(faces and not any(front[face] for face in faces))
        ]
        look: Any = {"linewidth": 0.7, "alpha": 0.5} if hidden else {"linewidth": 1.6}
        look.update(color=style.colour, linestyle=style.dashes, gid="back" if hidden else "front")
        ax.add_collection(LineCollection(chosen, **look))
    size = 7 if len(points) == 1 else 4.5 if len(points) <= MOST_MARKED_VERTICES else 0
    ax.plot(
        *points.T, linestyle="", gid="vertices", zorder=3, **{**style.points, "markersize": size}
    )
    ax.plot([], [], linestyle=style.dashes if shape.edges else "", label=name, **style.points)


def _facing(inward: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """Which faces look at the eye. The simplex is regular, so `depth` is also a step towards it."""
    return inward @ depth < 0


def _draw_segment(ax: Axes, labels: list[str], rows: int) -> None:
    ax.set(xlim=(-0.03, 1.03), ylim=(0.4 - rows, 0.6), yticks=[])
    ax.set_xlabel(f"probability of {labels[0]}", **TEXT)
    ax.grid(True, color=PALE, linewidth=0.6)
    ax.set_axisbelow(True)
    ax.spines[["left", "top", "right"]].set_visible(False)


def _draw_simplex(ax: Axes, corners: np.ndarray, depth: np.ndarray, labels: list[str]) -> None:
    size, centre = len(corners), corners.mean(axis=0)
    front = _facing(np.eye(size), depth)
    for pair in combinations(range(size), 2):
        seen = size == 3 or any(front[face] for face in range(size) if face not in pair)
        ax.plot(*corners[list(pair)].T, "-" if seen else ":", color=GREY, linewidth=1, zorder=0.8)
    for corner, label in zip(corners, labels, strict=True):
        # Above or below its corner, a label stays clear of the legend and of the other labels.
        above = corner[1] > centre[1] + 0.15
        outward = corner[0] - centre[0]
        side = "center" if above or abs(outward) < 0.3 else "left" if outward > 0 else "right"
        look: Any = {
            "ha": side,
            "va": "bottom" if above else "top",
            **TEXT,
        }
        ax.annotate(label, corner, (0, 7 if above else -7), textcoords="offset points", **look)
    if size == 3:
        _draw_scales(ax)
    low, high = corners.min(axis=0) - 0.08, corners.max(axis=0) + 0.08
    reach = max(len(line) for label in labels for line in label.split("\n")) * 0.02
    ax.set(xlim=(low[0], high[0] + reach), ylim=(low[1], high[1]), aspect="equal")
    ax.set_axis_off()


def _draw_scales(ax: Axes) -> None:
    """Each side shows the probability of the corner that its numbers grow towards."""
    for turn in range(3):
        own, before, after = np.roll(TRIANGLE, turn, axis=0)[[0, 2, 1]]
        for tick in TICKS:
            start, end = (tick * own + (1 - tick) * other for other in (before, after))
            ax.plot(*np.array([start, end]).T, color=PALE, linewidth=0.6, zorder=0.5)
            outward = before - after
            ax.plot(*np.array([start, start + 0.02 * outward]).T, color=GREY, linewidth=0.8)
            look: Any = {"ha": "center", "va": "center", "fontsize": 8, "color": GREY}
            x, y = start + 0.055 * outward
            ax.text(x, y, f"{tick}", **look)
