"""Validity and coverage curves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import sympy

from belief.arguments import read_level
from belief.arithmetic.reading import Number, read_rational, read_whole
from belief.budget import Limit
from belief.errors import InputError, InputTypeError, brief, brief_name
from belief.frame import Gamble
from belief.io.plots.canvas import canvas, check_axes
from belief.io.plots.series import Series, read_series
from belief.io.plots.style import GREY, PALE, TEXT, add_legend, next_style, tidy
from belief.model import Model
from belief.progress import progress
from predictive.audit.measures import coverage, error_rate
from predictive.audit.runner import Predictor
from predictive.audit.sampling import Audit, Options
from predictive.io.plots.levels import draw_level, level_to_draw

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Predictors = Predictor | Iterable[Predictor] | Mapping[Any, Predictor]
PLOT_AUDITS = Limit("plot_audits", 2_000, "audits for each curve", "predictive")
ALPHAS = tuple(sympy.Rational(step, 20) for step in range(21))
SHARES = tuple(sympy.Rational(step, 50) for step in range(51))
MOST_REMEMBERED = 50_000
FARTHEST = 10**300


def plot_validity(
    predictors: Predictors,
    theta: Gamble,
    n: int,
    alphas: Iterable[Number] = ALPHAS,
    *,
    ax: Axes | None = None,
    **options: Unpack[Options],
) -> Axes:
    """Each predictor's `error_rate` against α. A valid one never rises above the diagonal.

    `predictors` is one function of the counts, a list, or a mapping from names. `theta`, `n` and
    the other keywords are those of `error_rate`. It costs an audit for each marker, and the line
    only joins them; a whisker is two standard errors of a simulation. No symbols are accepted.

    >>> from predictive import conformal, plot_validity
    >>> plot_validity(conformal, [0.5, 0.5], 3, alphas=[0.1, 0.25]).lines[0].get_ydata().tolist()
    [0.0, 0.125]
    """
    check_axes(ax)
    series = read_series(predictors, Callable, "predictor", _name)
    levels = sorted({read_level(alpha, "alpha") for alpha in _listed(alphas, "alphas")})
    curves = _audited(series, levels, lambda f, a: error_rate(f, theta, n, a, **options), options)
    with canvas(ax, 3.6, 3.6) as ax:
        _draw_curves(ax, series, levels, curves)
        highest = max(float(audit) for curve in curves for audit in curve)
        end = max(float(levels[-1]), highest) or 1
        ax.fill([0, 1, 0], [0, 1, 1], color=PALE, alpha=0.6, linewidth=0, zorder=0)
        ax.plot(
            [0, 1], [0, 1], color=GREY, linewidth=1, label="valid up to here", gid="guide", zorder=1
        )
        limits = (-0.03 * end, 1.03 * end)
        ax.set(xlim=limits, ylim=limits, ylabel=f"error rate at n = {curves[0][0].n}")
        ax.set_xlabel("α", **TEXT)
        add_legend(ax)
    return ax


def plot_coverage(
    predictors: Predictors,
    theta: Gamble | Callable[[sympy.Expr], Gamble],
    n: int | Iterable[int],
    level: Number | None = 0.95,
    *,
    along: Iterable[Number] = SHARES,
    ax: Axes | None = None,
    **options: Unpack[Options],
) -> Axes:
    """Each predictor's `coverage`, against the sample size or along a path of distributions.

    Either `theta` is a distribution and `n` a list of sizes; or `n` is one size and `theta` a
    function, such as `lambda p: [p, 1 - p]`, which gets each exact number in `along`. `level` only
    places the line to compare with. The rest is as for `plot_validity`.

    >>> from predictive import idm, plot_coverage
    >>> plot_coverage(idm, [0.5, 0.5], [2, 10]).lines[0].get_ydata().tolist()
    [1.0, 0.65625]
    """
    check_axes(ax)
    series, line = (
        read_series(predictors, Callable, "predictor", _name),
        level_to_draw(level, "level"),
    )
    if callable(theta):
        if isinstance(n, Iterable):
            raise InputTypeError(f"Where theta is a function, n is one size, not {brief(n)}.")
        size = read_whole(n, "n")
        places = sorted({read_rational(p, "Each p") for p in _listed(along, "along")})
        cases = {p: (theta(p), size) for p in places}
    else:
        places = sorted({read_whole(size, "A size") for size in _listed(n, "n")})
        cases = {size: (theta, size) for size in places}
    if max(-places[0], places[-1]) > FARTHEST:
        raise InputError(f"An axis cannot hold {brief(places)}; keep them below 1e300.")
    curves = _audited(series, places, lambda f, at: coverage(f, *cases[at], **options), options)
    with canvas(ax, 4.5, 3.2) as ax:
        _draw_curves(ax, series, places, curves)
        draw_level(ax, line, "level")
        if callable(theta):
            ax.set(xlabel="p", ylabel=f"coverage at n = {size}")
        else:
            ax.set(xlabel="sample size n", ylabel="coverage")
            if places[0] > 0 and places[-1] >= 100 * places[0]:
                ax.set_xscale("log")
            else:
                ax.locator_params(axis="x", integer=True)
        add_legend(ax)
    return ax


def _name(predictor: Any) -> str | None:
    if isinstance(predictor, partial):
        settings = ", ".join(f"{key} = {brief_name(v)}" for key, v in predictor.keywords.items())
        return f"{_name(predictor.func) or 'predictor'}{f' ({settings})' * bool(settings)}"
    name = getattr(predictor, "__name__", None)
    return None if name == "<lambda>" else name


def _listed(values: Any, name: str) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputTypeError(f"{name} must be a list of numbers here, not {brief(values)}.")
    listed = list(PLOT_AUDITS.head(values))
    PLOT_AUDITS.check(len(listed), "This plot, at the least,", f"Put fewer values in {name}.")
    if not listed:
        raise InputError(f"{name} is empty. Give at least one value.")
    return listed


def _audited(
    series: Series, places: list[Any], audit: Callable[[Predictor, Any], Audit], options: Options
) -> list[list[Audit]]:
    if unknown := set(options) - set(Options.__annotations__):
        known = ", ".join(Options.__annotations__)
        raise InputTypeError(f"There is no option {brief(min(unknown))}. An audit takes {known}.")
    curves = []
    for predictor in series.items:
        # A worker in another process could not share the memory, nor unpickle it.
        shared = predictor if options.get("executor") else _remembering(predictor)
        # The last first: it has the largest sample, and so is the first to meet a limit.
        curves.append([audit(shared, place) for place in progress(places[::-1], "audits")][::-1])
    return curves


def _remembering(predictor: Predictor) -> Predictor:
    """The predictor, run once for a sample that several audits list."""
    known: dict[tuple[Any, ...], Model] = {}

    def predict(counts: Any) -> Model:
        key = tuple(counts.items() if isinstance(counts, Mapping) else counts)
        prediction = known[key] if key in known else predictor(counts)
        if len(known) < MOST_REMEMBERED:
            known[key] = prediction
        return prediction

    return predict


def _draw_curves(ax: Axes, series: Series, places: list[Any], curves: list[list[Audit]]) -> None:
    across = np.array(places, dtype=float)
    for name, audits in zip(series.names, curves, strict=True):
        style, values = next_style(ax), np.array([float(audit) for audit in audits])
        look: Any = {**style.points, "markersize": 4, "linestyle": style.dashes, "linewidth": 1.2}
        ax.plot(across, values, label=name, **look)
        if not all(audit.exact for audit in audits):
            reach = 2 * np.array([float(audit.standard_error) for audit in audits])
            ax.vlines(across, values - reach, values + reach, color=style.colour, gid="whiskers")
    tidy(ax)
