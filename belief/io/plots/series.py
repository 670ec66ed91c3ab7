"""Reading the things to plot: one, a list of them, or a mapping from their names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from belief.budget import Limit
from belief.errors import InputError, InputTypeError, UndecidedError, brief
from belief.frame import Frame
from belief.io.plots.style import plain
from belief.model import Parametric

PLOT_SERIES = Limit("plot_series", 50, "series")
_SETTINGS = {"s": "s = ", "epsilon": "ε = ", "prior": "prior: "}


class Series(NamedTuple):
    """The things to plot and their names, ready to show. `named` says if a legend would help."""

    names: list[str]
    items: list[Any]
    named: bool


def method_of(item: object) -> str | None:
    """The method of a prediction, with the settings that its name does not imply."""
    method, settings = getattr(item, "method", None), getattr(item, "settings", {})
    shown = [f"{sign}{settings[key]}" for key, sign in _SETTINGS.items() if key in settings]
    return f"{method} ({', '.join(shown)})" if shown else method


def read_series(
    given: Any, kind: Any, what: str, name_of: Callable[[Any], str | None] = method_of
) -> Series:
    """`given` as instances of `kind`, which is called `what`. Equal names get numbers."""
    names: list[Any] = []
    if isinstance(given, kind):
        items = [given]
    elif isinstance(given, Mapping):
        names, items = list(given), list(given.values())
    elif isinstance(given, Iterable) and not isinstance(given, str | Parametric):
        items = list(PLOT_SERIES.head(given))
    else:
        items = [given]
    if not items:
        raise InputError(f"There is nothing to plot. Give at least one {what}.")
    for item in items:
        if not isinstance(item, kind):
            raise InputTypeError(
                f"Expected a {what}, a list of them or a mapping from their names, "
                f"not {brief(item)}."
            )
    PLOT_SERIES.check(len(items), "This plot, at the least,", "Spread them over several plots.")
    names = names or [name_of(item) for item in items]
    named = any(name is not None for name in names)
    shown = [plain(what if name is None else name) for name in names]
    repeated = {name for name, count in Counter(shown).items() if count > 1}
    shown = [f"{name} {i}" if name in repeated else name for i, name in enumerate(shown, 1)]
    return Series(shown, items, named)


def require_numbers(*subjects: Parametric) -> None:
    for subject in subjects:
        if subject.parameters:
            names = ", ".join(sorted(map(str, subject.parameters)))
            raise UndecidedError(
                f"This plot needs numbers, and {brief(subject)} depends on {names}. Put in values "
                "with subs, or show where a property holds with belief.plot_region."
            )


def shared_frame(models: list[Any]) -> tuple[Frame, list[list[int]]]:
    """The frame of the first numerical model, and where each model has its labels."""
    require_numbers(*models)
    frame = models[0].frame
    return frame, [frame.sources(model.frame) for model in models]
