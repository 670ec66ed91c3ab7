"""What all plots share: text, layout, files and the optional dependency."""

import itertools
import sys
from xml.etree import ElementTree

import pytest

import belief
import credal
import predictive
from belief import MassFunction, plot_intervals, save_plot
from belief.io.plots.style import plain
from predictive import plot_contours
from tests.plots.drawn import legend, new_axes

LONG = [
    f"a label that costs $5 or $\\oops and goes on at some length, number {k}" for k in range(3)
]
M = MassFunction(["a", "b"], {"a": 1})
PREDICTIONS = {name: predictive.idm(dict.fromkeys(LONG, 3), s=s) for s, name in enumerate(LONG)}
DECISION = credal.maximal(PREDICTIONS[LONG[1]], {name: [k] * 3 for k, name in enumerate(LONG)})


@pytest.mark.parametrize(
    ("plot", "subject"),
    [
        (plot_intervals, PREDICTIONS),
        (plot_contours, PREDICTIONS),
        (credal.plot_credal_set, PREDICTIONS),
        (belief.plot_lattice, PREDICTIONS[LONG[1]]),
        (credal.plot_dominance, DECISION),
    ],
)
def test_long_labels_neither_overlap_nor_leave_the_figure(plot, subject, tmp_path):
    ax = save_plot(plot, tmp_path / "plot.png", subject)
    ax.figure.draw_without_rendering()
    texts = [*ax.texts, *ax.get_legend().get_texts()]
    if ax.axison:
        ticks = [*ax.get_xticklabels(), *ax.get_yticklabels()]
        texts += [text for text in ticks if "label" in text.get_text()]
    extents = [text.get_window_extent() for text in texts]
    assert len(extents) >= 5
    assert not any(a.overlaps(b) for a, b in itertools.combinations(extents, 2))
    page = ax.figure.bbox.padded(1)
    assert all(page.contains(*box.min) and page.contains(*box.max) for box in extents)


@pytest.mark.parametrize("settings", [{}, {"text.parse_math": False}])
def test_labels_show_as_they_were_written(settings, tmp_path):
    import matplotlib

    labels = ["$x^2$", "_hidden", r"\$1 & <b>"]
    with matplotlib.rc_context({"svg.fonttype": "none", **settings}):
        models = dict.fromkeys(labels, MassFunction(labels, {labels[0]: 1}))
        save_plot(plot_intervals, tmp_path / "plot.svg", models)
    shown = [
        text.text.lstrip("\u200b")
        for text in ElementTree.parse(tmp_path / "plot.svg").iter(
            "{http://www.w3.org/2000/svg}text"
        )
    ]
    assert [shown.count(label) for label in labels] == [2, 2, 2]


def test_labels_never_go_to_latex():
    import matplotlib

    with matplotlib.rc_context({"text.usetex": True}):
        ax = plot_intervals({r"\oops": M}, ax=new_axes())
        texts = [*ax.get_yticklabels(), *ax.get_legend().get_texts()]
    assert [text.get_usetex() for text in texts] == [False] * 3


def test_a_shortened_label_keeps_both_ends():
    assert plain("start " + "x" * 10**6 + " end", 10, 1) == "start… end"
    assert plain("a\x00b\nc") == "a�b c"


def test_series_differ_in_more_than_colour_even_over_two_calls(ax):
    plot_contours([M] * 6, ax=ax)
    plot_contours({"later": M}, ax=ax)
    assert legend(ax) == [*(f"model {k}" for k in range(1, 7)), "later"]
    assert len({line.get_marker() for line in ax.lines}) == 7
    assert len({line.get_color() for line in ax.lines}) == 7


def test_pyplot_gets_a_figure_only_from_a_plot_that_succeeds(tmp_path):
    from matplotlib import pyplot

    before = pyplot.get_fignums()
    save_plot(plot_intervals, tmp_path / "plot.PDF", M)
    assert (tmp_path / "plot.PDF").read_bytes().startswith(b"%PDF")
    with pytest.raises(belief.LabelError):
        plot_intervals(M, ["z"])
    assert pyplot.get_fignums() == before
    figure = plot_intervals(M).figure
    assert pyplot.get_fignums() == [*before, figure.number]
    pyplot.close(figure)


def test_bad_paths_and_axes(tmp_path):
    kept = tmp_path / "kept.png"
    kept.write_text("earlier")
    with pytest.raises(belief.InputError):
        save_plot(plot_intervals, kept, [])
    assert kept.read_text() == "earlier"
    for name, message in {"plot": "format", "plot.pgf": "format", "no/plot.svg": "Cannot"}.items():
        with pytest.raises(belief.InputError, match=message):
            save_plot(plot_intervals, tmp_path / name, M)
    with pytest.raises(belief.InputTypeError, match="then a path"):
        save_plot(kept, plot_intervals, M)
    for wrong in ("ax", new_axes().figure.add_subplot(projection="polar")):
        with pytest.raises(belief.InputTypeError, match="Axes"):
            plot_intervals(M, ax=wrong)


def test_without_matplotlib_every_plot_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.axes", None)
    packages = [belief.io.plots, credal.io.plots, predictive.io.plots]
    plots = [getattr(p, name) for p in packages for name in p.__all__ if name.startswith("plot_")]
    assert len(plots) == 10
    for plot in plots:
        needed = plot.__code__.co_argcount - len(plot.__defaults__ or ())
        with pytest.raises(belief.MissingExtraError, match=r"pip install 'credalkit\[plot\]'"):
            plot(*[None] * needed)
