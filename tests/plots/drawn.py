"""Reading back what a plot drew."""

import numpy as np
import pytest

Figure = pytest.importorskip("matplotlib.figure").Figure


def new_axes():
    return Figure().add_subplot()


def tagged(ax, gid):
    return [artist for artist in ax.get_children() if artist.get_gid() == gid]


def points(ax, gid):
    """The points of all lines with this tag."""
    found = np.vstack([np.empty((0, 2)), *(line.get_xydata() for line in tagged(ax, gid))])
    return found[~np.isnan(found).any(axis=1)]


def series(ax):
    """The points of each line in the legend, by its name."""
    return {line.get_label(): line.get_xydata() for line in ax.lines if line.get_label()[0] != "_"}


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def boxes(ax):
    """The rectangle of a diagram around each text."""
    return {text.get_text(): box for text, box in zip(ax.texts, ax.patches, strict=False)}


def links(ax, label=None):
    """The texts of the two boxes on whose borders each line of a diagram ends."""

    def touched(point):
        near = boxes(ax).items()
        (text,) = (text for text, box in near if box.get_bbox().padded(1e-6).contains(*point))
        return text

    chosen = [lines for lines in ax.collections if label is None or label in lines.get_label()]
    return {(touched(p[0]), touched(p[-1])) for lines in chosen for p in lines.get_segments()}
