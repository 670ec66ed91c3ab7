from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
import sympy
from scipy import stats

import belief
import predictive
from predictive import (
    ImpreciseDirichlet,
    conformal,
    idm,
    plot_cdf,
    plot_contours,
    plot_coverage,
    plot_density,
    plot_validity,
)
from tests.plots.drawn import legend, new_axes, points, series, tagged

HALVES = [0.5, 0.5]


def test_contours_match_models_by_label(ax):
    models = [idm({"I": 4, "U": 6}, s=1), predictive.bayes({"U": 6, "I": 4})]
    assert plot_contours(models, alpha="1/2", ax=ax) is ax
    drawn = series(ax)
    assert list(drawn) == ["IDM (s = 1)", "Bayes (prior: laplace)", "α = 0.5"]
    first, second, level = drawn.values()
    assert (first[:, 1].tolist(), second[:, 1].tolist()) == ([5 / 11, 7 / 11], [5 / 12, 7 / 12])
    assert first[:, 0].round().tolist() == second[:, 0].round().tolist() == [0, 1]
    assert level[:, 1].tolist() == HALVES


def test_whiskers_show_enclosures_and_simulation_errors(ax):
    model = idm([4, 4], s=2).model
    proved = predictive.Prediction(model, "A", "", enclosure={0: (0.6, 0.7), 1: (0.6, 0.65)})
    simulated = predictive.Prediction(model, "B", "", standard_error={0: 0.05, 1: 0.1})
    plot_contours([proved, simulated], ax=ax)
    heights = [np.array(lines.get_segments())[:, :, 1] for lines in tagged(ax, "whiskers")]
    assert np.ravel(heights) == pytest.approx([0.6, 0.7, 0.6, 0.65, 0.5, 0.7, 0.4, 0.8])


def test_many_categories_keep_every_point_and_thin_the_labels(ax):
    plot_contours({"m": idm({f"c{k}": 1 for k in range(400)}, s=0)}, ax=ax)
    assert series(ax)["m"][:, 1].tolist() == [1 / 400] * 400
    ticks = {text.get_position()[0]: text.get_text() for text in ax.get_xticklabels()}
    assert 10 < len(ticks) < 40 and all(text == f"c{k}" for k, text in ticks.items())


def test_a_sharp_peak_is_not_missed(ax):
    plot_density(ImpreciseDirichlet([403_700, 596_300], s=2, t=HALVES), 0, ax=ax)
    x, height = points(ax, "upper").T
    assert height == pytest.approx(stats.beta.pdf(x, 403_701, 596_301), rel=1e-6, abs=1e-9)
    assert np.trapezoid(height, x) == pytest.approx(1, abs=0.01)
    assert height.max() < ax.get_ylim()[1]
    assert not tagged(ax, "lower")


def test_the_p_box_of_an_event_of_several_labels(ax):
    plot_cdf(ImpreciseDirichlet({"a": 1, "b": 2, "c": 4}, s=2), {"a", "b"}, ax=ax)
    for side, shape in {"lower": (5, 4), "upper": (3, 6)}.items():
        x, height = points(ax, side).T
        assert height == pytest.approx(stats.beta.cdf(x, *shape))
    assert ax.get_xlabel() == "chance of {a, b}"


def test_an_unbounded_density_gets_an_arrow_and_a_finite_axis(ax):
    plot_density(ImpreciseDirichlet([0, 3], s=1, t=HALVES), 0, ax=ax)
    assert points(ax, "unbounded")[:, 0].tolist() == [0]
    assert ax.get_ylim()[1] == pytest.approx(1.1 * stats.beta.pdf(0.02, 0.5, 3.5))


def test_error_rates_against_a_sum_over_the_binomial_law(ax):
    calls, alphas = [], [0.1, 0.3, 0.55, 0.9]

    def counted(counts):
        calls.append(counts)
        return idm(counts, s=1)

    plot_validity(counted, [0.3, 0.7], 10, alphas[::-1], ax=ax)
    k = np.arange(11)
    expected = [
        [a, stats.binom.pmf(k, 10, 0.3) @ (0.3 * ((k + 1) / 11 <= a) + 0.7 * ((11 - k) / 11 <= a))]
        for a in alphas
    ]
    assert series(ax)["counted"] == pytest.approx(np.array(expected))
    assert len(calls) == 11


def covered(n, p):
    """The chance that the IDM with s = 2 holds p."""
    return sum(stats.binom.pmf(k, n, p) for k in range(n + 1) if k <= p * (n + 2) <= k + 2)


def test_coverage_by_size_and_along_a_path(ax):
    with ThreadPoolExecutor(1) as pool:
        plot_coverage(partial(idm, s=2), [0.25, 0.75], [9, 3], executor=pool, ax=ax)
    expected = [[n, covered(n, 0.25)] for n in (3, 9)]
    assert series(ax)["idm (s = 2)"] == pytest.approx(np.array(expected))
    assert legend(ax) == ["idm (s = 2)", "level 0.95"]
    path = plot_coverage(idm, lambda p: [p, 1 - p], 6, None, along=[0, 0.125, 0.5], ax=new_axes())
    assert series(path)["idm"][:, 1] == pytest.approx([covered(6, p) for p in (0, 0.125, 0.5)])


def test_a_simulated_audit_has_whiskers(ax):
    plot_coverage(idm, HALVES, [10], samples=400, ax=ax)
    ((low, high),) = np.array(tagged(ax, "whiskers")[0].get_segments())[:, :, 1]
    share = series(ax)["idm"][0, 1]
    assert high - low == pytest.approx(4 * np.sqrt(share * (1 - share) / 399))


S = sympy.Symbol("s", positive=True)


@pytest.mark.parametrize(
    ("plot", "arguments", "message"),
    [
        (plot_contours, [idm([1, 2], s=S)], "depends on s"),
        (plot_contours, [[91, 49]], "Expected a model"),
        (plot_contours, [[idm([1, 2]), idm([1, 2, 3])]], "frames differ"),
        (plot_contours, [idm([1, 2]), 2], "from 0 to 1"),
        (plot_density, [ImpreciseDirichlet([1, 2], s=S), 0], "depends on s"),
        (plot_density, [ImpreciseDirichlet([1, 2]), {0, 1}], "no density"),
        (plot_density, [ImpreciseDirichlet([0, 0], s=0), 0], "s > 0"),
        (plot_cdf, [idm([1, 2]), 0], "ImpreciseDirichlet"),
        (plot_cdf, [ImpreciseDirichlet([1, 2]), "z"], "Unknown label"),
        (plot_validity, [idm([1, 2]), HALVES, 3], "Expected a predictor"),
        (plot_validity, [conformal, HALVES, 3, [2]], "from 0 to 1"),
        (plot_validity, [conformal, HALVES, 3, []], "empty"),
        (partial(plot_validity, seed=1), [conformal, HALVES, 3], "no option 'seed'"),
        (plot_coverage, [idm, HALVES, 10], "list of numbers"),
        (plot_coverage, [idm, lambda p: [p, 1 - p], [5, 6]], "one size"),
        (plot_coverage, [idm, HALVES, range(10**12)], "plot_audits"),
    ],
)
def test_refusals(plot, arguments, message, ax):
    with pytest.raises(belief.CredalkitError, match=message):
        plot(*arguments, ax=ax)
    assert not ax.has_data()


def test_the_limit_on_points(ax):
    with predictive.limits(plot_points=1), pytest.raises(belief.LimitError, match="plot_points"):
        plot_contours(idm([1, 2]), ax=ax)
