import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import belief
import credal
from belief import Capacity, MassFunction, plot_intervals, plot_lattice
from tests.belief import evidence_oracles
from tests.plots.drawn import boxes, legend, links, new_axes, series

ABC = ["a", "b", "c"]
M = MassFunction(ABC, {"a": 0.2, ("b", "c"): 0.3, ("a", "b"): 0.4, tuple(ABC): 0.1})


def test_bars_run_from_belief_to_plausibility(ax):
    assert plot_intervals({"m": M}, ax=ax) is ax
    ends = [[0.2, 0], [0.7, 0], [0, 1], [0.8, 1], [0, 2], [0.4, 2]]
    assert series(ax)["m"].tolist() == ends
    assert np.vstack(ax.collections[0].get_segments()).tolist() == ends
    assert [label.get_text() for label in ax.get_yticklabels()] == ABC


def test_bars_match_models_by_label_and_do_not_overlap(ax):
    box = credal.CredalSet.from_intervals(["c", "b", "a"], [0.3, 0.1, 0.1], [0.5, 0.4, 0.9])
    plot_intervals({"m": M, "box": box}, ["a", {"a", "b"}, ()], ax=ax)
    drawn = series(ax)
    assert drawn["m"][:, 0].tolist() == [0.2, 0.7, 0.6, 1, 0, 0]
    assert drawn["box"][:, 0].tolist() == [0.1, 0.6, 0.5, 0.7, 0, 0]
    assert (drawn["m"][:, 1] < drawn["box"][:, 1]).all()
    assert [label.get_text() for label in ax.get_yticklabels()] == ["{a}", "{a, b}", "∅"]


def test_bars_take_mass_on_the_empty_set(ax):
    plot_intervals({"m": MassFunction(["a", "b"], {(): 0.5, "a": 0.1, ("a", "b"): 0.4})}, ax=ax)
    assert series(ax)["m"][:, 0].tolist() == [0.1, 0.5, 0, 0.4]


def test_bars_refuse_a_capacity_whose_values_are_not_its_bounds(ax):
    with pytest.raises(belief.PropertyError, match=r"credal\.core"):
        plot_intervals(Capacity(ABC, lambda event: [0, 0, 0.75, 1][len(event)]), ax=ax)


@settings(max_examples=8)
@given(st.lists(st.integers(-3, 3), min_size=7, max_size=7))
def test_the_lattice_shows_each_moebius_mass_and_marks_the_negative(values):
    events = evidence_oracles.events(ABC)
    table = dict(zip(events, [0, *(Fraction(value, 4) for value in values)], strict=True))
    ax = plot_lattice(belief.SetFunction(ABC, table), ax=new_axes())
    names = {}
    for event in events:
        mass = sum((-1) ** len(event - part) * table[part] for part in events if part <= event)
        name = "{" + ", ".join(sorted(event)) + "}" if event else "∅"
        names[event] = f"{name}\n{mass}".replace("-", "−")
        assert (boxes(ax)[names[event]].get_linewidth() > 2) == (mass < 0)
    covers = {(names[a], names[b]) for a in events for b in events if a < b and len(b - a) == 1}
    assert links(ax) == covers


def test_a_mass_too_small_for_a_float_is_still_marked(ax):
    tiny = Fraction(1, 10**400)
    plot_lattice(Capacity(["a", "b"], {"a": Fraction(1, 2) + tiny, "b": "1/2"}), ax=ax)
    assert boxes(ax)["{a, b}\n≈−1.00e−400"].get_linewidth() > 2
    assert "negative mass" in legend(ax)


def test_the_lattice_of_a_mass_function_keeps_its_conflict_and_letters_long_labels(ax):
    labels = ["the first long label", "the second long label"]
    plot_lattice(MassFunction(labels, {(): 0.25, labels[1]: 0.75}), ax=ax)
    assert list(boxes(ax)) == ["∅\n1/4", "{A}\n0", "{B}\n3/4", "{A, B}\n0"]
    assert ax.texts[-1].get_text() == "A: the first long label\nB: the second long label"


@pytest.mark.parametrize("plot", [plot_intervals, plot_lattice, credal.plot_credal_set])
def test_symbols_and_other_objects_are_refused(plot, ax):
    e = sympy.Symbol("e")
    with pytest.raises(belief.UndecidedError, match=r"depends on e.*subs"):
        plot(MassFunction(ABC, {"a": e, "b": 1 - e}), ax=ax)
    with pytest.raises(belief.InputTypeError, match="model"):
        plot("abc", ax=ax)
    assert not ax.has_data()


def test_bad_arguments_of_bars(ax):
    with pytest.raises(belief.FrameMismatchError):
        plot_intervals([M, MassFunction(["a"], {"a": 1})], ax=ax)
    with pytest.raises(belief.InputTypeError, match="single event"):
        plot_intervals(M, {"a", "b"}, ax=ax)
    with pytest.raises(belief.LabelError):
        plot_intervals(M, ["z"], ax=ax)
    for nothing in ([[]], [M, []]):
        with pytest.raises(belief.InputError, match=r"to plot"):
            plot_intervals(*nothing, ax=ax)


def test_limits(ax):
    with pytest.raises(belief.LimitError, match="plot_bars"):
        plot_intervals(MassFunction(range(501), {0: 1}), ax=ax)
    with pytest.raises(belief.LimitError, match="plot_lattice_labels"):
        plot_lattice(MassFunction(range(40), {0: 1}), ax=ax)
    with pytest.raises(belief.LimitError, match="plot_series"):
        plot_intervals(itertools.repeat(M), ax=ax)
    with belief.limits(plot_series=math.inf):
        assert len(series(plot_intervals([M, M], ax=ax))) == 2


def test_digits_survive_cancellation(ax):
    half = 10**200 * (sympy.sqrt(10**400 + 1) - 10**200)  # 1/2, less about 1e-401
    coin = belief.precise([half, 1 - half])
    assert series(plot_intervals({"m": coin}, ax=ax))["m"][:, 0].tolist() == [0.5] * 4
    assert "{0}\n≈0.500" in boxes(plot_lattice(coin, ax=new_axes()))


def test_long_integers_as_labels_and_names(ax):
    model = belief.vacuous([10**5000, "b"])
    plot_intervals({10**5000: model}, ax=ax)
    assert "digits" in ax.get_yticklabels()[0].get_text() and "digits" in legend(ax)[0]
    assert len(boxes(plot_lattice(model, ax=new_axes()))) == 4


def test_endless_events(ax):
    with pytest.raises(belief.LimitError, match="501 bars"):
        plot_intervals(M, itertools.repeat("a"), ax=ax)
