"""The axes that a plot draws on, and the file that it goes to."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

from belief.errors import CredalkitError, InputError, InputTypeError, brief

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# PGF is left out: it hands the users' labels to LaTeX as code.
FORMATS = ("png", "pdf", "svg", "eps", "jpg", "jpeg", "tif", "tiff", "webp")
MARGIN_INCHES = 0.08
DOTS_PER_INCH = 150
MOST_DOTS = 40_000_000
_without_pyplot: ContextVar[bool] = ContextVar("without_pyplot", default=False)


class MissingExtraError(CredalkitError, ImportError):
    """An optional dependency is not installed."""


def check_axes(ax: object) -> None:
    """Fail before any work is done if there is nothing to draw with, or on."""
    try:
        from matplotlib.axes import Axes
    except ImportError as error:
        raise MissingExtraError(
            "Plots need matplotlib. Install it with: pip install 'credalkit[plot]'"
        ) from error
    if ax is not None and not (isinstance(ax, Axes) and ax.name == "rectilinear"):
        raise InputTypeError(
            f"ax must be one ordinary matplotlib Axes, not {brief(ax)}. Leave it out for a new one."
        )


@contextmanager
def canvas(ax: Axes | None, width: float, height: float) -> Iterator[Axes]:
    """The user's axes; or new ones of this size in inches, whose figure grows to fit the text."""
    if ax is not None:
        yield ax
        return
    if _without_pyplot.get():
        from matplotlib.figure import Figure

        figure = Figure(figsize=(width, height))
    else:
        from matplotlib import pyplot

        figure = pyplot.figure(figsize=(width, height))
    figure.set_layout_engine("none")
    figure.subplots_adjust(0, 0, 1, 1)
    ax = figure.add_subplot()
    yield ax
    used: Any = ax.get_tightbbox()
    used = used.transformed(figure.dpi_scale_trans.inverted()).padded(MARGIN_INCHES)
    figure.set_size_inches(used.width, used.height)
    left, bottom = -used.x0 / used.width, -used.y0 / used.height
    figure.subplots_adjust(left, bottom, left + width / used.width, bottom + height / used.height)
    figure.set_layout_engine("constrained")  # makes room for a title that is added later


def inches(ax: Axes) -> tuple[float, float]:
    """The width and the height that the axes may take."""
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    return box.width / ax.figure.dpi, box.height / ax.figure.dpi


def save_plot(
    plot: Callable[..., Axes], path: str | os.PathLike[str], /, *arguments: Any, **options: Any
) -> Axes:
    """Call one of the plot functions and write its figure, without pyplot or a display.

    The suffix of `path` gives the format: png, pdf, svg, eps, jpg, tif or webp. If the plot
    fails, a file that is already there stays as it was.

    >>> import pathlib, tempfile
    >>> from belief import MassFunction, plot_intervals, save_plot
    >>> path = pathlib.Path(tempfile.mkdtemp(), "bars.svg")
    >>> ax = save_plot(plot_intervals, path, MassFunction(["a", "b"], {"a": 1}))
    >>> path.exists()
    True
    """
    if not (callable(plot) and isinstance(path, str | os.PathLike)):
        raise InputTypeError(
            f"Give a plot function and then a path, not {brief(plot)} and {brief(path)}."
        )
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise InputError(
            f"The name {brief(os.fspath(path))} gives no picture format. "
            f"End it in one of .{', .'.join(FORMATS)}."
        )
    token = _without_pyplot.set(True)
    try:
        ax = plot(*arguments, **options)
    finally:
        _without_pyplot.reset(token)
    figure: Any = ax.figure
    picture, area = io.BytesIO(), figure.get_size_inches().prod()
    dots = min(DOTS_PER_INCH, (MOST_DOTS / area) ** 0.5)
    figure.savefig(picture, format=suffix, dpi=dots, bbox_inches="tight")
    try:
        Path(path).write_bytes(picture.getvalue())
    except OSError as error:
        raise InputError(
            f"Cannot write {brief(os.fspath(path))}: {error.strerror}. Choose another path."
        ) from error
    return ax
