"""The lattice of events, with their Möbius masses."""

from __future__ import annotations

from collections.abc import Hashable
from string import ascii_uppercase
from typing import TYPE_CHECKING

from belief.arithmetic import signs
from belief.budget import Limit
from belief.capacities.transforms import moebius
from belief.errors import UndecidedError, brief
from belief.frame import Frame
from belief.io.plots.canvas import check_axes
from belief.io.plots.diagram import FAINT, MARKED, STRONG, Box, Link, draw_diagram
from belief.io.plots.series import require_numbers
from belief.io.plots.style import number_text, plain
from belief.masks import masks_by_size, positions
from belief.mass import MassFunction
from belief.model import Model, as_model
from belief.set_function import SetFunction

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LATTICE_LABELS = Limit("plot_lattice_labels", 7, "labels")
LONGEST_EVENT = 26
_LOOKS = {1: (STRONG, "positive mass"), 0: (FAINT, "no mass"), -1: (MARKED, "negative mass")}


def plot_lattice(subject: SetFunction | Model, *, ax: Axes | None = None) -> Axes:
    """Every event, joined to those with one label more, with its Möbius mass.

    Negative masses, which a belief function cannot have, get a heavy border; signs are decided
    exactly. A model stands for its lower probability, and a mass function for its own masses.
    Long labels are replaced by letters and a key. There are 2^K boxes. No symbols are accepted.

    >>> from belief import Capacity, plot_lattice
    >>> pairs = Capacity(["a", "b", "c"], lambda event: [0, 0, "1/2", 1][len(event)])
    >>> plot_lattice(pairs).texts[-1].get_text().splitlines()
    ['{a, b, c}', '−1/2']
    """
    check_axes(ax)
    given = subject if isinstance(subject, SetFunction) else as_model(subject)
    require_numbers(given)
    frame, size = given.frame, len(given.frame)
    LATTICE_LABELS.check(size, "The lattice", "Use plot_intervals, or a table of belief.moebius.")
    masses = given.focal.table if isinstance(given, MassFunction) else moebius(given).table
    lettered = len(frame.describe(frame.full)) > LONGEST_EVENT
    shown = Frame(list(ascii_uppercase[:size])) if lettered else frame
    layers: list[dict[Hashable, Box]] = [{} for _ in range(size + 1)]
    for mask in map(int, masks_by_size(size)):
        mass = masses[mask]
        if (sign := signs.sign(mass)) is None:
            raise UndecidedError(f"The sign of {brief(mass)} cannot be decided; round the values.")
        text = f"{plain(shown.describe(mask))}\n{number_text(mass)}"
        layers[mask.bit_count()][mask] = Box(text, *_LOOKS[sign])
    links = [Link(mask ^ 1 << i, mask) for mask in range(1 << size) for i in positions(mask)]
    key = [f"{letter}: {plain(label, 60, 1)}" for letter, label in zip(shown, frame, strict=True)]
    return draw_diagram(ax, layers, links, upward=True, caption="\n".join(key) * lettered)
