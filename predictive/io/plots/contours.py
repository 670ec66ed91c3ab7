"""The contours of several predictions on one chart."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from belief.arithmetic.approximate import as_float
from belief.arithmetic.reading import Number
from belief.budget import Limit
from belief.errors import brief_name
from belief.frame import Label
from belief.io.plots.canvas import canvas, check_axes, inches
from belief.io.plots.series import read_series, shared_frame
from belief.io.plots.style import TEXT, add_legend, next_style, plain, side_by_side, tidy
from belief.model import Model
from predictive.io.plots.levels import draw_level, level_to_draw

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PLOT_POINTS = Limit("plot_points", 200_000, "points", "predictive")
MOST_STEMS = 300
CHARACTER_INCHES, LINE_INCHES = 0.085, 0.18


def plot_contours(
    predictions: Model | Iterable[Model] | Mapping[Any, Model],
    alpha: Number | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """The upper probability of each label, with a marker for each prediction.

    `predictions` is one prediction or other model, a list, or a mapping from names, all on the
    same labels. A line at `alpha` cuts off the prediction sets: the markers above it. A whisker
    shows a proved enclosure, or two standard errors of a simulation. No symbols are accepted.

    >>> from predictive import conformal, idm, plot_contours
    >>> ax = plot_contours([idm([4, 6], s=1), conformal([4, 6])])
    >>> ax.get_legend_handles_labels()[1]
    ['IDM (s = 1)', 'Conformal']
    """
    check_axes(ax)
    series = read_series(predictions, Model, "model")
    level, count = level_to_draw(alpha, "alpha"), len(series.items)
    PLOT_POINTS.check(count * len(series.items[0].frame), "This plot", "Pool the rare categories.")
    frame, places = shared_frame(series.items)
    orders = [[m.frame[i] for i in own] for m, own in zip(series.items, places, strict=True)]
    contours = [model.contour() for model in series.items]
    points = count * len(frame)
    with canvas(ax, min(max(4.5, len(frame) * (0.14 * count + 0.2)), 12), 3.2) as ax:
        for place, (name, model) in enumerate(zip(series.names, series.items, strict=True)):
            style, across = next_style(ax), np.arange(len(frame)) + side_by_side(place, count)
            heights = [as_float(contours[place][label]) for label in orders[place]]
            look = style.points
            if points <= MOST_STEMS:
                ax.vlines(across, 0, heights, color=style.colour, linewidth=1, alpha=0.35)
            else:
                look["markersize"] = 3
            ax.plot(across, heights, linestyle="", label=name, **look)
            if spans := _spans(model, orders[place], heights):
                low, high = np.transpose(spans)
                ax.vlines(across, low, high, color=style.colour, linewidth=2.5, gid="whiskers")
        if count > 2 and points <= MOST_STEMS:
            for column in range(1, len(frame), 2):
                ax.axvspan(column - 0.5, column + 0.5, color="#F4F4F4", zorder=0)
        draw_level(ax, level, "α =")
        _name_columns(ax, frame.labels)
        ax.set(ylim=(0, 1.04), xlabel="next observation", ylabel="upper probability")
        tidy(ax, "y")
        add_legend(ax, series.named or level is not None)
    return ax


def _spans(model: Model, labels: list[Label], heights: list[float]) -> list[tuple[float, ...]]:
    if enclosure := getattr(model, "enclosure", None):
        return [tuple(map(float, enclosure[label])) for label in labels]
    if errors := getattr(model, "standard_error", None):
        reaches = [2 * float(errors[label]) for label in labels]
        return [(height - r, height + r) for height, r in zip(heights, reaches, strict=True)]
    return []


def _name_columns(ax: Axes, labels: tuple[Label, ...]) -> None:
    """Level text if it fits, and else upright, for as many of the labels as there is room."""
    room = inches(ax)[0] / len(labels)
    step, fitting = math.ceil(LINE_INCHES / room), int(room / CHARACTER_INCHES) - 1
    texts = list(map(brief_name, labels))
    words = (word for text in texts for word in text.split())
    level = step == 1 and all(len(word) <= fitting for word in words)
    level = level and all(len(text) <= 3 * fitting for text in texts)
    lines = min(int(room / LINE_INCHES), 3) or 1
    names = [
        plain(label, max(fitting, 2), 4) if level else plain(label, 28, lines)
        for label in labels[::step]
    ]
    ax.set_xticks(range(0, len(labels), step), names, rotation=0 if level else 90, **TEXT)
    margin = max(0.5, len(labels) / 100)
    ax.set_xlim(-margin, len(labels) - 1 + margin)
