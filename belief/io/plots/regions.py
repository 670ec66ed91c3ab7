"""The values of the parameters for which properties hold."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import sympy

from belief.arithmetic import signs
from belief.arithmetic.approximate import as_float
from belief.arithmetic.reading import number
from belief.errors import InputError, InputTypeError, brief
from belief.io.plots.canvas import check_axes
from belief.io.plots.region_line import draw_line
from belief.io.plots.region_plane import draw_plane
from belief.io.plots.series import read_series
from belief.io.plots.window import Range, Region
from belief.model import Parametric
from belief.verdict import Verdict

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_region(
    verdicts: Verdict | Iterable[Verdict] | Mapping[Any, Verdict],
    ranges: Mapping[Any, Any] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Where each verdict holds, among the valid values of one or two parameters.

    `verdicts` is one verdict, a list, or a mapping from names, such as `properties` returns.
    `ranges` maps a parameter, or its name, to the pair of values between which to draw; the first
    one in it goes across. By default the picture shows every corner and end.

    With one parameter each verdict gets a row, drawn from its exact `region`: a hollow end is
    excluded, and an arrow goes on past the picture. An unsolved region is sampled, and says so.
    With two, areas are shaded from a grid of floats; a dashed border is excluded, and curves and
    isolated points are drawn too; more than four different regions each get a panel, in
    `ax.child_axes`. The verdict's `condition` remains the exact answer.

    >>> from sympy import Symbol
    >>> import belief
    >>> family = belief.Capacity(["a", "b", "c"], lambda A: [0, 0, Symbol("e"), 1][len(A)])
    >>> [text.get_text() for text in belief.plot_region(belief.check_2_monotone(family)).texts]
    ['0', '1/2']
    """
    check_axes(ax)
    series = read_series(verdicts, Verdict, "verdict", lambda v: v.name)
    found: set[sympy.Symbol] = set()
    regions = []
    for name, verdict in zip(series.names, series.items, strict=True):
        parts = verdict.subject if isinstance(verdict.subject, tuple) else [verdict.subject]
        subjects = [part for part in parts if isinstance(part, Parametric)]
        valid = signs.conjoin(verdict.assume, *(subject.validity for subject in subjects))
        found.update(verdict.assume.free_symbols, verdict.condition.free_symbols)
        found.update(*(subject.parameters for subject in subjects))
        regions.append(Region(name, valid, verdict.condition))
    symbols = sorted(found, key=str)
    if not symbols:
        raise InputError(
            "There are no parameters, so there is no region to plot. "
            "plot_lattice shows where a numerical capacity fails to be a belief function."
        )
    if len(symbols) > 2:
        raise InputError(
            f"A region can be drawn for one or two parameters, and there are {brief(symbols)}. "
            "Put in values for the others with subs, and check again."
        )
    given = _read_ranges(ranges, symbols)
    symbols = list(dict.fromkeys([*given, *symbols]))
    if len(symbols) == 1:
        return draw_line(ax, regions, symbols[0], given.get(symbols[0]))
    return draw_plane(ax, regions, symbols, [given.get(symbol) for symbol in symbols])


def _read_ranges(ranges: Any, symbols: list[sympy.Symbol]) -> dict[sympy.Symbol, Range]:
    if ranges is None:
        return {}
    if not isinstance(ranges, Mapping):
        raise InputTypeError(
            f"ranges maps a parameter to its ends, as in {{{symbols[0]}: (0, 1)}}, "
            f"not {brief(ranges)}."
        )
    known = {key: symbol for symbol in symbols for key in (symbol, symbol.name)}
    read = {}
    for key, pair in ranges.items():
        if key not in known:
            raise InputError(f"There is no parameter {brief(key)}. There are {symbols}.")
        ends = [number(end) for end in pair] if isinstance(pair, tuple | list) else []
        numerical = len(ends) == 2 and all(end.is_number for end in ends)
        if not (numerical and -1e300 < as_float(ends[0]) < as_float(ends[1]) < 1e300):
            raise InputError(
                f"The range of {key} must be two numbers, the smaller first, not {brief(pair)}."
            )
        read[known[key]] = as_float(ends[0]), as_float(ends[1])
    return read
