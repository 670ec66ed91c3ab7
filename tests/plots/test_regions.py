import numpy as np
import pytest
import sympy
from sympy import Eq, Ne, Rational

import belief
from belief import Capacity, plot_region
from tests.plots.drawn import legend, points, tagged

x, y, z = sympy.symbols("x y z")
TWO = Capacity(["a", "b", "c"], lambda event: [0, x, y, 1][len(event)])


def where(condition, assume=sympy.true):
    return belief.Verdict("so", None, None, None, condition=condition, assume=assume)


def spans(ax, gid):
    return [line.get_xdata().tolist() for line in tagged(ax, gid)]


def shaded(ax, gid, at):
    """By the even-odd rule, so that a hole is outside."""
    from matplotlib.path import Path

    rings = [ring for patch in tagged(ax, gid) for ring in patch.get_path().to_polygons()]
    return sum(Path(ring).contains_points(at) for ring in rings) % 2 == 1


def test_rows_of_intervals_lie_on_the_valid_values(ax):
    family = TWO.subs(x, 0)
    plot_region([belief.check_2_monotone(family), belief.check_belief_function(family)], ax=ax)
    assert spans(ax, "holds") == [[0, 1 / 2], [0, 1 / 3]]
    assert spans(ax, "valid") == [[0, 1], [0, 1]]
    assert [text.get_text() for text in ax.texts] == ["0", "1/2", "0", "1/3"]
    assert [text.get_text() for text in ax.get_yticklabels()] == ["2-monotone", "belief function"]


def test_an_isolated_point_and_an_unbounded_interval(ax):
    delta = sympy.Symbol("delta", nonnegative=True)
    model = belief.pari_mutuel(dict.fromkeys("wxyz", "1/4"), delta)
    plot_region(belief.check_belief_function(model), ax=ax)
    edge = ax.get_xlim()[1]
    assert edge > 2.5
    assert sorted(spans(ax, "holds")) == [[0], [2, edge]]
    assert set(points(ax, "closed")[:, 0]) == {0, 2}
    assert points(ax, "goes on").tolist() == [[edge, 0]]


def test_open_ends_ranges_and_empty_rows(ax):
    plot_region([where(Ne(x, 1)), where(x > 7), where(x**2 < 0)], {"x": (0, "5/2")}, ax=ax)
    assert sorted(spans(ax, "holds")) == [[0, 1], [1, 2.5]]
    assert set(points(ax, "open")[:, 0]) == {1}
    assert [text.get_text() for text in ax.texts] == ["1", "outside the picture", "nowhere"]


def test_an_integer_parameter_gets_dots(ax):
    n = sympy.Symbol("n", integer=True, positive=True)
    plot_region(where(Ne(n, 3)), {n: (-2, 6.5)}, ax=ax)
    assert sorted(points(ax, "holds")[:, 0]) == [1, 2, 4, 5, 6]


def test_an_unsolved_region_is_sampled_and_says_so(ax):
    plot_region(where(sympy.exp(x) + sympy.sin(x) > 3), {x: (0, 2)}, ax=ax)
    grid = np.linspace(0, 2, 300)
    assert set(grid[np.exp(grid) + np.sin(grid) > 3]) <= set(drawn := points(ax, "holds")[:, 0])
    assert (np.exp(drawn) + np.sin(drawn) > 3).all()
    assert ax.get_yticklabels()[0].get_text() == "so\n(sampled)"


def test_the_plane_is_shaded_where_the_inequalities_hold(ax):
    plot_region(belief.check_belief_function(TWO), ax=ax)
    at = np.random.default_rng(0).uniform(-0.05, 1.05, (3000, 2))
    a, b = at.T
    for gid, gaps in {
        "valid": [a, b - a, 1 - b],
        "holds": [a, b - 2 * a, 1 + 3 * a - 3 * b],
    }.items():
        least = np.min(gaps, axis=0)
        clear = abs(least) > 0.015
        assert (shaded(ax, gid, at) == (least > 0))[clear].all()
    assert not tagged(ax, "holds open") + tagged(ax, "holds point") + tagged(ax, "holds hole")
    assert (ax.get_xlabel(), legend(ax)) == ("x", ["valid values", "belief function"])


def test_regions_without_area_are_drawn(ax):
    pair = ((x - 2) ** 2 + y**2) * ((x + 2) ** 2 + (y**2 - 2) ** 2) <= 0
    plot_region([where(pair), where((x - y) ** 2 <= 0)], ax=ax)
    assert not tagged(ax, "holds")
    expected = [[-2, -(2**0.5)], [-2, 2**0.5], [2, 0]]
    assert points(ax, "holds point") == pytest.approx(np.array(expected))
    line = points(ax, "holds closed")
    assert len(line) > 100 and line[:, 0] == pytest.approx(line[:, 1])


def test_excluded_borders_and_holes(ax):
    plot_region(where((x**2 + y**2 > 0) & (x**2 + y**2 < 1) & (y <= Rational(1, 2))), ax=ax)
    assert points(ax, "holds hole").tolist() == [[0, 0]]
    assert np.hypot(*points(ax, "holds open").T) == pytest.approx(1, abs=1e-3)
    assert points(ax, "holds closed")[:, 1] == pytest.approx(0.5)


def test_poles_and_the_order_of_the_axes(ax):
    plot_region(where(1 / x >= y), {y: (-3, 3), x: (-2, 2)}, ax=ax)
    assert (ax.get_xlabel(), ax.get_xlim(), ax.get_ylim()) == ("y", (-3, 3), (-2, 2))
    at = [(0.5, 1), (2, 1), (-2, -1), (0, -1)]
    assert shaded(ax, "holds", at).tolist() == [True, False, True, False]
    assert points(ax, "holds open")[:, 1] == pytest.approx(0, abs=1e-9)


def test_crossings_at_irrational_points(ax):
    plot_region(where(Eq(x**2 + y**2, 4) & Eq(x * y, 1)), ax=ax)
    far, near = np.sqrt([2 + 3**0.5, 2 - 3**0.5])
    expected = [[-far, -near], [-near, -far], [near, far], [far, near]]
    assert points(ax, "holds point") == pytest.approx(np.array(expected))


@pytest.mark.parametrize("sign", [1, -1])
def test_terms_that_cancel_over_an_area_leave_no_speckles(sign, ax):
    gap = sympy.Max(0, x / 3 - y / 7) + y / 7 - x / 3  # 0 where 7 x ≥ 3 y, and else positive
    condition = gap <= 0 if sign == 1 else -gap / 5 >= 0
    plot_region(where(condition & (gap > -1)), {x: (0, 1), y: (0, 1)}, ax=ax)
    at = np.random.default_rng(0).uniform(0, 1, (2000, 2))
    side = at @ [7, -3]
    assert (shaded(ax, "holds", at) == (side > 0))[abs(side) > 0.05].all()
    assert points(ax, "holds closed") @ [7, -3] == pytest.approx(0, abs=0.05)


def test_long_coefficients_do_not_overflow(ax):
    slope = Rational(10**400 + 1, 10**400)
    plot_region(where((y >= slope * x) & (x < 10**400)), {x: (0, 1), y: (0, 1)}, ax=ax)
    assert shaded(ax, "holds", [(0.4, 0.6), (0.6, 0.4)]).tolist() == [True, False]


def test_many_regions_get_a_panel_each(ax):
    plot_region({k: where(Eq(x, k % 5) & Eq(y, 1)) for k in range(6)}, ax=ax)
    found = {panel.get_title(): points(panel, "holds point").tolist() for panel in ax.child_axes}
    assert found == {"0,\n5": [[0, 1]], **{str(k): [[k, 1]] for k in range(1, 5)}}


def test_a_symbols_name_is_never_code(ax):
    odd = sympy.Symbol("1/0); $")
    plot_region(where(sympy.sqrt(odd) > y), {odd: (0, 4), y: (0, 2)}, ax=ax)
    assert shaded(ax, "holds", [(3, 1), (0.5, 1)]).tolist() == [True, False]
    assert legend(ax)[1] == "so\n(sampled)"


@pytest.mark.parametrize(
    ("verdict", "ranges", "message"),
    [
        (where(sympy.true), None, "no parameters"),
        (where(x + y > z), None, "one or two"),
        (where(x > sympy.Symbol("n", integer=True)), None, "integer"),
        (where(x > 0), {y: (0, 1)}, "no parameter y"),
        (where(x > 0), {x: (1, 0)}, "smaller first"),
        (where(x > 0), {x: (0, y)}, "two numbers"),
        (where(x > 0), (0, 1), "maps a parameter"),
        (where((x > 0) & (x < 10**400)), None, "too wide"),
        (where((y > 0) & (x < 10**400)), None, "floats"),
        (TWO, None, "Expected a verdict"),
    ],
)
def test_refusals(verdict, ranges, message, ax):
    with pytest.raises(belief.CredalkitError, match=message):
        plot_region(verdict, ranges, ax=ax)


def test_the_limit_on_curves(ax):
    with belief.limits(plot_curve_degrees=3), pytest.raises(belief.LimitError, match="curves"):
        plot_region(belief.check_2_monotone(TWO), ax=ax)


def test_an_end_whose_terms_cancel(ax):
    plot_region(where(x + x**2 / 10**200 <= Rational(1, 2)), {x: (0, 1)}, ax=ax)
    assert spans(ax, "holds") == [[0, 0.5]]


@pytest.mark.parametrize(
    "gap",
    [
        y - x - x**2 / 10**5000,
        y - x + sympy.exp(x) / 10**5000,
        y - x * sympy.log(10**40 + 1) / sympy.log(10**40),
        sympy.exp(-1000) * (sympy.exp(y) - sympy.exp(x)),
    ],
    ids=range(4),
)
def test_constants_that_numpy_cannot_hold(gap, ax):
    plot_region(where(gap > 0), {x: (0, 1), y: (0, 1)}, ax=ax)
    assert shaded(ax, "holds", [(0.4, 0.6), (0.6, 0.4)]).tolist() == [True, False]


def test_a_value_that_is_not_real_is_not_shaded(ax):
    plot_region(where(sympy.LambertW(x) < y), {x: (-1, 1), y: (0, 2)}, ax=ax)
    assert shaded(ax, "holds", [(-0.8, 1), (-0.2, 1)]).tolist() == [False, True]  # real from -1/e


def test_a_function_that_scipy_lacks(ax):
    with pytest.raises(belief.InputError, match="cannot be drawn"):
        plot_region(where(sympy.fibonacci(x) < y), ax=ax)


def test_crossings_have_a_limit(ax):
    with belief.limits(plot_crossings=3), pytest.raises(belief.LimitError, match="4 possible"):
        plot_region(where(Eq(x**2 + y**2, 4) & Eq(x * y, 1)), ax=ax)
