import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

import belief
import credal
from credal import CredalSet, plot_credal_set, plot_dominance
from tests.plots.drawn import boxes, links, new_axes, points, tagged

ABC, ABCD = list("abc"), list("abcd")
IGNORANT = CredalSet(["up", "down"], [])


def corners(ax, labels):
    places = {text.get_text(): text.xy for text in ax.texts if hasattr(text, "xy")}
    return np.array([places[label] for label in labels])


def rows(array):
    return sorted(map(tuple, np.round(array, 9) + 0.0))


def edges(ax, gid):
    return [segment for lines in tagged(ax, gid) for segment in lines.get_segments()]


def area(polygon):
    x, y = polygon.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def test_vertices_are_mixtures_of_the_labelled_corners(ax):
    box = CredalSet.from_intervals(ABC, [0.1, 0.1, 0.3], [0.9, 0.4, 0.5])
    turned = CredalSet.from_vertices(["c", "a", "b"], [[0.7, 0.2, 0.1]])
    assert plot_credal_set([box, turned], ax=ax) is ax
    expected = [[0.1, 0.4, 0.5], [0.3, 0.4, 0.3], [0.4, 0.1, 0.5], [0.6, 0.1, 0.3], [0.2, 0.1, 0.7]]
    assert rows(points(ax, "vertices")) == rows(expected @ corners(ax, ABC))
    assert len(edges(ax, "front")) == 4


def test_each_scale_number_lies_on_its_grid_line(ax):
    plot_credal_set(CredalSet(ABC, []), ax=ax)
    inverse = np.linalg.inv(np.column_stack([corners(ax, ABC), np.ones(3)]))
    scales = [text for text in ax.texts if text.get_text() not in ABC]
    assert len(scales) == 12
    for text in scales:
        assert np.isclose([*text.get_position(), 1] @ inverse, float(text.get_text())).any()


@settings(max_examples=12)
@given(st.sampled_from([3, 4]), st.integers(0, 10**6))
def test_the_faces_in_front_cover_the_outline_once(size, seed):
    random = np.random.default_rng(seed)
    weights = np.vstack([random.integers(1, 6, (5, size)), np.eye(size, dtype=int) + 1]).tolist()
    hull = CredalSet.from_vertices(ABCD[:size], [[f"{w}/{sum(r)}" for w in r] for r in weights])
    ax = plot_credal_set(hull, view=tuple(random.integers(0, 360, 2)), ax=new_axes())
    outline = ConvexHull(weights / np.sum(weights, 1)[:, None] @ corners(ax, ABCD[:size]))
    covered = sum(area(path.vertices) for path in tagged(ax, "faces")[0].get_paths())
    assert covered == pytest.approx(outline.volume)


@pytest.mark.parametrize(("elevation", "hidden"), [(90, 0), (-90, 3)])
def test_the_edges_at_the_back(elevation, hidden, ax):
    plot_credal_set(CredalSet(ABCD, []), view=(elevation, 0), ax=ax)
    assert (len(edges(ax, "back")), len(edges(ax, "front"))) == (hidden, 6 - hidden)


@pytest.mark.parametrize(
    ("credal_set", "vertices", "sides"),
    [
        (CredalSet.from_vertices(ABCD, [[0.1, 0.2, 0.3, 0.4]]), 1, 0),
        (CredalSet.from_vertices(ABCD, [[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0, 1, 0, 0]]), 2, 1),
        (CredalSet(ABCD, [credal.probability({"a", "b"}, lower=0.5, upper=0.5)]), 4, 4),
        (CredalSet.from_intervals(ABCD, upper=[1, 1, 1, "1e-40"]), 6, 9),
        (CredalSet.from_intervals(ABCD, upper=[0.5] * 4), 6, 12),
        (belief.Capacity(ABCD, lambda event: f"{len(event) ** 2}/16"), 24, 36),
    ],
    ids=["point", "segment", "square", "thin prism", "octahedron", "permutohedron"],
)
def test_shapes_have_their_own_edges_and_no_diagonals(credal_set, vertices, sides, ax):
    plot_credal_set(credal_set, ax=ax)
    assert len(points(ax, "vertices")) == vertices
    assert len(edges(ax, "front") + edges(ax, "back")) == sides


def test_two_labels_give_a_segment(ax):
    plot_credal_set(CredalSet.from_intervals(["h", "t"], [0.2, 0.3]), ax=ax)
    assert sorted(points(ax, "vertices")[:, 0]) == [0.2, 0.7]
    assert ax.get_xlabel() == "probability of h"


def test_refusals(ax):
    for size in (1, 5):
        with pytest.raises(belief.InputError, match="plot_intervals"):
            plot_credal_set(CredalSet(range(size), []), ax=ax)
    with pytest.raises(belief.InputTypeError, match="elevation"):
        plot_credal_set(IGNORANT, view=30, ax=ax)
    with credal.limits(plot_vertices=1), pytest.raises(belief.LimitError, match="plot_vertices"):
        plot_credal_set(IGNORANT, ax=ax)
    with pytest.raises(belief.InputTypeError, match=r"credal\.maximal"):
        plot_dominance(IGNORANT, ax=ax)
    with pytest.raises(belief.LimitError, match="plot_acts"):
        plot_dominance(credal.gamma_maximin(IGNORANT, [[k, k] for k in range(101)]), ax=ax)


@settings(max_examples=8)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=9))
def test_arrows_are_the_covers_of_pointwise_dominance_and_cross_no_box(acts):
    from matplotlib.path import Path

    ax = plot_dominance(credal.maximal(IGNORANT, acts), ax=new_axes())
    names = [str(place) for place in range(len(acts))]
    pairs = itertools.product(zip(names, acts, strict=True), repeat=2)
    beats = {(a, b) for (a, f), (b, g) in pairs if f[0] > g[0] and f[1] > g[1]}
    assert links(ax) == {
        (a, b) for a, b in beats if not any({(a, c), (c, b)} <= beats for c in names)
    }
    paths = [Path(path) for lines in ax.collections for path in lines.get_segments()]
    for name, box in boxes(ax).items():
        assert (box.get_linestyle() == ":") == any(loser == name for _, loser in beats)
        assert not any(p.intersects_bbox(box.get_bbox().padded(-0.01), filled=False) for p in paths)


def test_a_mixture_has_dashed_arrows_from_optimal_acts(ax):
    acts = {"long": [10, 0], "short": [0, 10], "cash": [4, 4], "bond": [2, 7], "loan": [1, 1]}
    plot_dominance(credal.e_admissible(IGNORANT, acts), ax=ax)
    assert links(ax, "mixture") == set(itertools.product(["long", "short"], ["cash", "bond"]))
    assert links(ax) - links(ax, "mixture") == {("cash", "loan"), ("bond", "loan")}
    assert ax.get_title() == "E-admissibility"
