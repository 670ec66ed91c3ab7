"""Bars from belief to plausibility."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from belief.arithmetic.approximate import as_float
from belief.budget import Limit
from belief.errors import InputError, InputTypeError, brief
from belief.frame import Event, Frame
from belief.io.plots.canvas import canvas, check_axes
from belief.io.plots.series import read_series, shared_frame
from belief.io.plots.style import add_legend, name_rows, next_style, plain, side_by_side
from belief.masks import positions
from belief.mass import MassFunction
from belief.model import Model

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PLOT_BARS = Limit("plot_bars", 500, "bars")


def plot_intervals(
    models: Model | Iterable[Model] | Mapping[Any, Model],
    events: Iterable[Event] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """A bar from the lower to the upper probability of each event, for each model.

    `models` is one model, a list, or a mapping from names, all on the same labels. `events` is a
    list of events, by default each label. A mass function gives its belief and plausibility, so
    it may have mass on the empty set. A bar costs two bounds. No symbols are accepted.

    >>> from belief import MassFunction, plot_intervals
    >>> radar = MassFunction(["a", "b", "c"], {"a": 0.6, ("a", "b"): 0.4})
    >>> plot_intervals({"radar": radar}, ["a", {"b", "c"}]).get_xlabel()
    'belief to plausibility'
    """
    check_axes(ax)
    series = read_series(models, Model, "model")
    frame, places = shared_frame(series.items)
    listed = _read_events(frame, events)
    bars = len(listed) * len(places)
    PLOT_BARS.check(bars, "This plot, at the least,", "Choose some with events=.")
    masks = [frame.mask(event) for event in listed]
    names = [
        plain(frame.describe(mask) if events is not None else frame.labels_of(mask)[0])
        for mask in masks
    ]
    bounds = [
        [
            _bounds(model.underlying, {model.frame[own[i]] for i in positions(mask)})
            for mask in masks
        ]
        for model, own in zip(series.items, places, strict=True)
    ]
    lines = max(name.count("\n") + 1 for name in names)
    row = max(0.16 * len(places) + 0.16, 0.18 * lines + 0.1)
    with canvas(ax, 4.5, max(row * len(masks), 0.8)) as ax:
        for place, (name, ends) in enumerate(zip(series.names, np.array(bounds), strict=True)):
            style = next_style(ax)
            rows = np.arange(len(masks)) + side_by_side(place, len(places))
            ax.hlines(rows, ends[:, 0], ends[:, 1], color=style.colour, linewidth=4, alpha=0.55)
            ax.plot(ends.ravel(), rows.repeat(2), linestyle="", label=name, **style.points)
        if len(places) > 1:
            for between in np.arange(len(masks) - 1) + 0.5:
                ax.axhline(between, color="#BBBBBB", linewidth=0.6)
        name_rows(ax, names)
        masses = all(isinstance(model, MassFunction) for model in series.items)
        ax.set_xlabel("belief to plausibility" if masses else "lower to upper probability")
        ax.set_xlim(-0.03, 1.03)
        add_legend(ax, series.named)
    return ax


def _read_events(frame: Frame, events: Any) -> list[Any]:
    if events is None:
        return list(frame)
    if isinstance(events, str | set | frozenset | Mapping) or not isinstance(events, Iterable):
        raise InputTypeError(
            f"events is a list of events, not {brief(events)}. Put a single event in a list."
        )
    if not (listed := list(PLOT_BARS.head(events))):
        raise InputError("There are no events to plot. Give some, or leave events out.")
    return listed


def _bounds(model: Model, event: set[Any]) -> tuple[float, float]:
    if isinstance(model, MassFunction):
        return as_float(model.belief(event)), as_float(model.plausibility(event))
    return as_float(model.lower_probability(event)), as_float(model.upper_probability(event))
