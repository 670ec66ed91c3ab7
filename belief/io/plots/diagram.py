"""Boxes in layers, joined by lines that pass through no box."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from belief.io.plots.canvas import canvas, inches
from belief.io.plots.style import BLUE, GREY, TEXT, VERMILION, add_legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FONT_POINTS = 9
GAP, LANE, WIDEST = 0.14, 0.03, 11.0
"""In inches: between boxes, for a line that passes a layer, and before turning sideways."""
SWEEPS = 4

STRONG: dict[str, Any] = {"edgecolor": BLUE, "facecolor": "#DCEBF5", "linewidth": 1.2}
FAINT: dict[str, Any] = {"edgecolor": GREY, "facecolor": "white", "linestyle": ":"}
MARKED: dict[str, Any] = {"edgecolor": VERMILION, "facecolor": "#FBE3D0", "linewidth": 3}


class Box(NamedTuple):
    text: str
    look: Mapping[str, Any]
    meaning: str
    """What the legend says of boxes that look like this."""


class Link(NamedTuple):
    """A line from a box to one in a later layer. With a `meaning` it is an arrow."""

    start: Hashable
    end: Hashable
    meaning: str | None = None
    dashes: str = "-"


class _Bend(NamedTuple):
    """Where a link passes through a layer."""

    link: Link
    depth: int


def draw_diagram(
    ax: Axes | None,
    layers: Sequence[Mapping[Hashable, Box]],
    links: Sequence[Link],
    *,
    untangle: bool = False,
    upward: bool = False,
    title: str = "",
    caption: str = "",
) -> Axes:
    """Draw the layers downward, or from left to right if they are too wide for that."""
    from matplotlib.patches import Rectangle

    boxes = {key: box for layer in layers for key, box in layer.items()}
    rows, routes = _routed(layers, links)
    if untangle:
        _untangle(rows, routes)
    size = np.max([_text_inches(box.text) for box in boxes.values()], axis=0) + np.array(
        [0.2, 0.14]
    )
    forward = np.array([0, 1 if upward else -1])
    centres, extent = _placed(rows, size, forward)
    if extent[0] > WIDEST:
        turned = _placed(rows, size, np.array([1, 0]))
        if turned[1][0] < extent[0]:
            (centres, extent), forward = turned, np.array([1, 0])
    with canvas(ax, *extent) as ax:
        scale = min(*(inches(ax) / extent), 1)
        meanings: set[str | None] = {None}
        for key, box in boxes.items():
            label = None if box.meaning in meanings else box.meaning
            meanings.add(box.meaning)
            ax.add_patch(Rectangle(centres[key] - size / 2, *size, label=label, **box.look))
            x, y = centres[key]
            font = {"fontsize": FONT_POINTS * scale, "color": "black", **TEXT}
            ax.text(x, y, box.text, ha="center", va="center", **font)
        half = forward * size / 2
        paths = [
            np.array([centres[key] + side * half for key in route for side in (-1, 1)][1:-1])
            for route in routes
        ]
        _draw_links(ax, links, paths, scale)
        middle = forward * (extent - size - GAP) / 2
        low, high = middle - extent / 2, middle + extent / 2
        ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        ax.set_axis_off()
        if title:
            ax.set_title(title, fontsize=10, **TEXT)
        if caption:
            below = {"xycoords": "axes fraction", "va": "top", "fontsize": FONT_POINTS, **TEXT}
            ax.annotate(caption, (0, 0), (0, -4), textcoords="offset points", **below)
        add_legend(ax)
    return ax


def _draw_links(ax: Axes, links: Sequence[Link], paths: list[np.ndarray], scale: float) -> None:
    from matplotlib.collections import LineCollection
    from matplotlib.patches import FancyArrowPatch

    kinds = defaultdict(list)
    for link, path in zip(links, paths, strict=True):
        kinds[link.meaning, link.dashes].append(path)
    for (meaning, dashes), chosen in kinds.items():
        look: Any = {"color": "#333333" if meaning else "#AAAAAA", "linewidth": 0.8, "zorder": 0.5}
        ax.add_collection(LineCollection(chosen, label=meaning, linestyle=dashes, **look))
        for *_, before, end in chosen if meaning else ():
            head: Any = {"arrowstyle": "-|>", "mutation_scale": 11 * scale, "shrinkB": 0}
            near = end + 0.06 * (before - end) / np.hypot(*(before - end))
            ax.add_artist(FancyArrowPatch(near, end, shrinkA=0, **head, **look))


def _text_inches(text: str) -> tuple[float, float]:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font, lines = FontProperties(size=FONT_POINTS), text.split("\n")
    widths = [text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines]
    return max(widths) / 72, 1.25 * FONT_POINTS * len(lines) / 72


def _routed(
    layers: Sequence[Mapping[Hashable, Box]], links: Sequence[Link]
) -> tuple[list[list[Hashable]], list[list[Hashable]]]:
    """The layers with a place for each link that passes, and the places along each link."""
    rows = [list(layer) for layer in layers]
    depth = {key: place for place, layer in enumerate(layers) for key in layer}
    routes: list[list[Hashable]] = []
    for link in links:
        bends = [_Bend(link, place) for place in range(depth[link.start] + 1, depth[link.end])]
        for bend in bends:
            rows[bend.depth].append(bend)
        routes.append([link.start, *bends, link.end])
    return rows, routes


def _untangle(rows: list[list[Hashable]], routes: list[list[Hashable]]) -> None:
    """Sort each layer by the mean place of its neighbours, up and down in turn."""
    earlier, later = defaultdict(list), defaultdict(list)
    for route in routes:
        for start, end in pairwise(route):
            earlier[end].append(start)
            later[start].append(end)
    places = {key: i - len(row) / 2 for row in rows for i, key in enumerate(row)}
    for sweep, neighbours in [(rows[::-1], later), (rows, earlier)] * SWEEPS:
        for row in sweep:
            pull = {key: np.mean([places[k] for k in neighbours[key] or [key]]) for key in row}
            row.sort(key=pull.__getitem__)
            places.update((key, i - len(row) / 2) for i, key in enumerate(row))


def _placed(
    rows: list[list[Hashable]], size: np.ndarray, forward: np.ndarray
) -> tuple[dict[Hashable, np.ndarray], np.ndarray]:
    """The centre of each box and the size of the whole, with layers that follow `forward`."""
    across = np.array([0, -1] if forward[0] else [1, 0])
    breadth, depth = size @ abs(across), size @ abs(forward)
    slots = [
        np.array([LANE if isinstance(key, _Bend) else breadth for key in row]) + GAP for row in rows
    ]
    widest = max(row.sum() for row in slots)
    step = depth + min(0.4 + widest / 20, 1.2)
    centres = {
        key: across * offset + forward * step * place
        for place, (row, slot) in enumerate(zip(rows, slots, strict=True))
        for key, offset in zip(row, slot.cumsum() - slot / 2 - slot.sum() / 2, strict=True)
    }
    length = step * (len(rows) - 1) + depth + GAP
    return centres, abs(across) * widest + abs(forward) * length
