"""Densities and distribution functions of an event's chance, and their envelopes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from belief.errors import brief_name
from belief.frame import Event
from belief.io.plots.canvas import canvas, check_axes
from belief.io.plots.series import read_series, require_numbers
from belief.io.plots.style import TEXT, Style, add_legend, next_style, plain, tidy
from predictive.dirichlet.model import ImpreciseDirichlet

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Models = ImpreciseDirichlet | Iterable[ImpreciseDirichlet] | Mapping[Any, ImpreciseDirichlet]
EVEN_POINTS, PEAK_POINTS, PEAK_DEVIATIONS = 101, 61, 5
NEAR_ENDS = np.array([1e-9, 1e-6, 1e-4, 3e-4, 0.001, 0.002, 0.004, 0.007, 0.015])
AWAY_FROM_ENDS = 0.02


def plot_density(models: Models, event: Event, *, ax: Axes | None = None) -> Axes:
    """The density of an event's chance; for a set of priors, its lower and upper envelopes.

    `models` is one `ImpreciseDirichlet`, a list, or a mapping from names. An arrow marks an end
    where the density is unbounded. It costs a few hundred values in floats, taken more closely
    around the peaks. No symbols are accepted.

    >>> from predictive import ImpreciseDirichlet, plot_density
    >>> prior = ImpreciseDirichlet.prior(["I", "U"], s=1)
    >>> plot_density([prior, prior.update([4, 6])], "I").get_legend_handles_labels()[1]
    ['prior (s = 1)', 'posterior (s = 1)']
    """
    return _plot(ax, models, event, is_density=True)


def plot_cdf(models: Models, event: Event, *, ax: Axes | None = None) -> Axes:
    """The distribution function of an event's chance; for a set of priors, the p-box.

    The arguments and the cost are those of `plot_density`. No symbols are accepted.

    >>> from predictive import ImpreciseDirichlet, plot_cdf
    >>> plot_cdf(ImpreciseDirichlet({"I": 4, "U": 6}, s=1), "I").get_xlabel()
    'chance of I'
    """
    return _plot(ax, models, event, is_density=False)


def _plot(ax: Axes | None, models: Models, event: Event, is_density: bool) -> Axes:
    check_axes(ax)
    series = read_series(models, ImpreciseDirichlet, "model of type ImpreciseDirichlet", _name)
    require_numbers(*series.items)
    frame = series.items[0].frame
    labels = frame.labels_of(mask := frame.mask(event))
    curves = []
    for model in series.items:
        bounds, chances = model.density if is_density else model.cdf, _chances(model, set(labels))
        values = [bounds(set(labels), x, exact=False) for x in chances.tolist()]
        curves.append((chances, *np.array(values, dtype=float).T))
    with canvas(ax, 4.2, 3) as ax:
        earlier = ax.get_ylim()[1] if ax.has_data() else 0
        top = max(earlier, 1.1 * max(_peak(x, upper) for x, _, upper in curves))
        for name, (x, lower, upper) in zip(series.names, curves, strict=True):
            _draw_band(ax, x, lower, upper, next_style(ax), name)
        ax.set_xlim(-0.02, 1.02)
        ax.set_ylim((-0.02 * top, top) if is_density else (-0.02, 1.02))
        ax.set_ylabel("density" if is_density else "cumulative probability")
        subject = brief_name(labels[0]) if len(labels) == 1 else frame.describe(mask)
        ax.set_xlabel(plain(f"chance of {subject}", 48, 2), **TEXT)
        tidy(ax)
        add_legend(ax)
    return ax


def _name(model: ImpreciseDirichlet) -> str:
    s = " to ".join(map(str, dict.fromkeys(model.s)))
    return f"{'prior' if model.counts.total == 0 else 'posterior'} (s = {s})"


def _chances(model: ImpreciseDirichlet, event: Event) -> np.ndarray:
    """An even grid, refined at the ends and where the extreme laws have their mass."""
    weight = float(model.counts.total + model.s.upper) + 1
    around = np.linspace(-PEAK_DEVIATIONS, PEAK_DEVIATIONS, PEAK_POINTS)
    parts = [np.linspace(0, 1, EVEN_POINTS), NEAR_ENDS, 1 - NEAR_ENDS]
    for mean in set(map(float, model.mean(event))):
        deviation = max(np.sqrt(mean * (1 - mean) / weight), 1 / weight)
        if deviation * EVEN_POINTS < 6:
            parts.append(mean + deviation * around)
    return np.unique(np.clip(np.concatenate(parts), 0, 1))


def _peak(x: np.ndarray, upper: np.ndarray) -> float:
    """The greatest height, but for the climb to an end where there is no bound."""
    kept = np.isfinite(upper)
    for end in (0, -1):
        if not np.isfinite(upper[end]):
            kept &= abs(x - x[end]) >= AWAY_FROM_ENDS
    summits = upper[1:-1][(upper[1:-1] > upper[:-2]) & (upper[1:-1] >= upper[2:])]
    return float(max(upper[kept].max(initial=1), summits.max(initial=0)))


def _draw_band(
    ax: Axes, x: np.ndarray, lower: np.ndarray, upper: np.ndarray, style: Style, name: str
) -> None:
    look: Any = {"color": style.colour, "linestyle": style.dashes, "linewidth": 1.8}
    ax.plot(x, upper, label=name, gid="upper", **look)
    if (lower != upper).any():
        ax.plot(x, lower, gid="lower", **look)
        ax.fill_between(x, lower, upper, color=style.colour, alpha=0.14, linewidth=0)
    if (unbounded := x[np.isinf(upper)]).size:
        edge: Any = {"transform": ax.get_xaxis_transform(), "clip_on": False, "gid": "unbounded"}
        ax.plot(unbounded, np.ones_like(unbounded), "^", color=style.colour, **edge)
