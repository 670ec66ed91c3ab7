"""Objects at a prompt and in a notebook."""

from pathlib import Path

import numpy as np
import pytest
import sympy

import belief
import credal
import predictive
from belief.model import Model
from credal.forms.form import Form
from tests.tables.gallery import objects

TINY = sympy.Rational(1, 7**6000)
X = sympy.Symbol("x", positive=True)


def coin(chance):
    return belief.MassFunction(["h", "t"], {"h": chance, "t": 1 - chance})


LARGE = {
    "frame": lambda: belief.Frame(range(10_000)),
    "product frame": lambda: belief.Frame.product({"a": range(10_000), "b": range(2)}),
    "many sets": lambda: belief.MassFunction.from_array(
        range(14), np.arange(2**14), order="binary", normalize=True
    ),
    "large set": lambda: belief.vacuous(range(10_000)),
    "capacity": lambda: belief.vacuous(range(14)).to_capacity(),
    "long numbers": lambda: coin(TINY),
    "long coefficients": lambda: coin(TINY * X),
    "long values": lambda: coin(TINY * X).to_capacity(),
    "long bound": lambda: credal.Assessments([0, 1], [credal.probability(0, upper=TINY)]),
    "long scores": lambda: credal.hurwicz(coin(TINY), [[0, 1], [1, 0]], optimism=0.5),
    "intervals": lambda: credal.CredalSet.from_intervals(range(500), upper=["1/50"] * 500),
    "vertices": lambda: credal.core(belief.vacuous(range(300))).vertices(),
    "decision": lambda: credal.gamma_maximin(coin(0.5), [[i, i] for i in range(300)]),
    "counts": lambda: predictive.Counts.from_observations(range(1000)),
    "prediction": lambda: predictive.idm([3] * 500),
    "posterior": lambda: predictive.ImpreciseDirichlet([3] * 3000),
}


@pytest.mark.parametrize("name", LARGE)
def test_large_objects_are_abridged(name):
    subject = LARGE[name]()
    assert len(repr(subject)) < 5000
    html = subject._repr_html_()
    assert 0 < html.count("<td") <= 33 * 14 and len(html) < 25_000


def test_pairs_of_very_long_numbers_have_a_repr():
    half = sympy.Rational(1, 2)
    assert repr(predictive.Bounds(half - TINY, half)) == "Bounds(lower=≈0.5, upper=1/2)"
    assert len(repr(predictive.maximum_likelihood([6001, 7000]))) < 100


def test_what_is_left_out_is_counted():
    html = LARGE["vertices"]()._repr_html_()
    assert "Rows not shown: 268." in html and "Columns not shown: 288." in html


def test_a_display_solves_and_enumerates_nothing(monkeypatch):
    names = ["constraints", "hull", "core", "capacity", "family", "ranking", "decision"]
    subjects = [objects()[name] for name in names]
    subjects.append(credal.gamma_maximin(objects()["constraints"], [[1, 0, 0], [0, 1, 0]]))
    for method in ("lower_probability", "upper_probability", "upper_expectation", "to_capacity"):
        monkeypatch.delattr(Model, method)
    monkeypatch.delattr(Form, "vertices")
    assert all("<table>" in subject._repr_html_() for subject in subjects)


def test_without_a_cheap_table_the_repr_shows():
    assert credal.condition_regular(objects()["hull"], {"a", "b"})._repr_html_() is None
    assert predictive.ImpreciseDirichlet([0, 0], s=0)._repr_html_() is None


def test_a_notebook_shows_each_kind_of_object():
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    shown = {f"objects()[{name!r}]": "text/html" for name in objects()}
    shown["belief.table(objects()['mass'], 'html')"] = "text/html"
    shown["belief.table(objects()['mass'], 'markdown')"] = "text/markdown"
    shown["belief.table(objects()['mass'], 'dataframe')"] = "text/html"
    shown["belief.table(objects()['mass'], 'latex')"] = "text/plain"
    sources = ["import belief\nfrom tests.tables.gallery import objects", *shown]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    place = {"metadata": {"path": str(Path(__file__).parents[2])}}
    nbclient.NotebookClient(notebook, timeout=300, resources=place).execute()
    for cell in notebook.cells[1:]:
        assert [output.output_type for output in cell.outputs] == ["execute_result"], cell.source
        data = cell.outputs[0].data
        assert data[shown[cell.source]] and " object at 0x" not in data["text/plain"], cell.source
    assert (
        "4/11"
        in notebook.cells[sources.index("objects()['prediction']")].outputs[0].data["text/html"]
    )
