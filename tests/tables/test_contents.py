"""What each kind of table holds. The values are worked out from the definitions."""

import csv
import io
import itertools
import pickle
import subprocess
import sys

import pytest
import sympy
from sympy import Rational

import belief
import credal
import predictive
from belief import MassFunction, Table, table
from belief.io.tables.entry import FORMATS
from tests.belief.capacity_samples import by_size
from tests.tables.gallery import ABC, objects, tables


def rows(subject, **options):
    return table(subject, "csv", **options).splitlines()


EXPECTED = {
    "mass": "set,mass a,1/5 a|b,2/5 b|c,3/10 a|b|c,1/10",
    "set function": "set,value {},0 a,0 b,0 c,0 a|b,1/2 a|c,1/2 b|c,1/2 a|b|c,-1/2",
    "intervals": "label,lower,upper a,1/10,3/5 b,1/10,2/5 c,3/10,1/2",
    "chosen events": "set,lower,upper a,1/10,3/5 a|c,3/5,9/10",
    "prediction": "label,lower,upper I,4/11,5/11 U,6/11,7/11",
    "predicted masses": "set,mass I,4/11 U,6/11 I|U,1/11",
    "counts": "category,count a,2 b,0 c,0 a|b,1 ?,1",
    "pignistic": "label,value a,13/30 b,23/60 c,11/60",
    "bounds": "lower,upper 4/11,5/11",
    "rewards": "act,up,down long,1,0 short,0,1 cash,2/5,2/5 bond,3/10,7/10",
    "decisions": "act,E,Hurwicz long,yes,no short,yes,no cash,no,yes bond,yes,yes",
}


@pytest.mark.parametrize("name", EXPECTED)
def test_values(name):
    subject, options = tables()[name]
    assert rows(subject, **options) == EXPECTED[name].split()


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("mass of events", "b|c,3/10,3/10,4/5"),
        ("models", "label,mass lower,mass upper,box lower,box upper"),
        ("models", "a,1/5,7/10,1/10,3/5"),
        ("posteriors", "I,4/11,5/11,5/12,1/2"),
        ("posterior", "U,6,6/11,7/11"),
        ("symbolic prediction", "I,4/(s + 10),(s + 4)/(s + 10)"),
        ("decision", "cash,2/5,2/5,no,1/2 of long + 1/2 of short,1/10"),
        ("ranking", "long,0,1,1/4,no,cash,3/20"),
        ("assessments", '"E(1, 2, 3)",,5/2'),
        ("assessments", "P(a | a|b),1/5,"),
        ("stated bounds", "P(a),1/10,9/10"),
        ("functions", "a|b|c,1,-1/2"),
        ("sources", "b,0,3/11"),
        ("proved bound", "P(a),3/10,,1"),
        ("counterexample", "0|1,1/2"),
    ],
)
def test_lines(name, line):
    subject, options = tables()[name]
    assert line in rows(subject, **options)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("family", "Valid when epsilon ≥ 0 and epsilon ≤ 1."),
        ("failure", "fails: 1 < 3/2."),
        ("region", "when epsilon ∈ [0, 1/3]"),
        ("properties", "∞ if epsilon ≤ 1/3; 2 if epsilon ≤ 1/2; 1 otherwise"),
        ("classification", "Classes: avoids sure loss, coherent, 2-monotone."),
        ("confidence region", "≈0.3342  ≈0.4978"),
        ("confidence region", "rounded outward"),
        ("predictions", "Denoeux: Asymptotic"),
        ("certified", "contour at least"),
        ("summary", "≈0.1216"),
        ("simulated audit", "simulated, from 20 samples"),
        ("proved bound", "P({a, b}) ≥ 3/5"),
    ],
)
def test_words(name, words):
    subject, options = tables()[name]
    assert words in table(subject, **options)


def test_every_kind_has_the_same_shape_in_every_format():
    for name, (subject, options) in tables().items():
        made = {format: table(subject, format, **options) for format in FORMATS}
        header, *body = csv.reader(io.StringIO(made["csv"]))
        assert made["dataframe"].shape == (len(body), len(header) - 1), name
        assert made["html"].count("<td") == len(body) * len(header), name
        assert made["markdown"].count("\n| ") >= len(body), name
        assert made["text"].count("\n") > len(body), name
        braces = made["latex"].replace(r"\{", "").replace(r"\}", "")
        assert braces.count("{") == braces.count("}") and braces.count("$") % 2 == 0, name
        assert braces.isascii() and "unicodeglyph" not in braces, name


def test_a_comparison_matches_labels_by_name():
    mass = objects()["mass"]
    both = {"x": mass, "y": mass.reorder(ABC[::-1])}
    for show in ("labels", "events", "masses", "contour"):
        for _, *values in csv.reader(rows(both, show=show)[1:]):
            assert values[: len(values) // 2] == values[len(values) // 2 :]
    assert table(both, "dataframe").loc["a", ("y", "upper")] == Rational(7, 10)
    with pytest.raises(belief.FrameMismatchError):
        table({"x": mass, "y": belief.vacuous(["a", "z"])})


def test_stored_values_are_not_passed_off_as_bounds():
    with pytest.raises(belief.PropertyError):
        table(by_size(0, 0, "3/4", 1), show="labels")


def test_mass_on_the_empty_set_is_listed():
    mass = MassFunction(["a"], {(): "1/4", "a": "3/4"})
    assert rows(mass, show="events")[1:] == ["{},1/4,0,0", "a,3/4,3/4,3/4"]


def test_a_witness_is_rounded_but_its_labels_are_not():
    labels = ["3/4", "3/2", "c"]
    steep = belief.Capacity(labels, lambda event: [0, 0, "3/4", 1][len(event)])
    text = table(belief.check_2_monotone(steep), digits=2)
    assert "f({3/4, 3/2, c})" in text and "1 < 1.50." in text


def test_a_slight_violation_shows():
    slight = by_size(0, 0, Rational(1, 2) + Rational(1, 10**30), 1)
    assert "1 < 1 + 2.000e-30." in table(belief.check_2_monotone(slight))


def test_a_verdict_names_what_it_assumed():
    e = sympy.Symbol("e")
    verdict = belief.check_belief_function(by_size(0, 0, e, 1), assume=e <= Rational(1, 4))
    assert "e ≤ 1/4" in table(verdict)


@pytest.mark.parametrize("size", [4, 70])
def test_first_rows_are_those_of_the_whole_table(size):
    events = [c for k in (1, 2, 3) for c in itertools.combinations([0, 1, 2, size - 1], k)]
    mass = MassFunction(range(size), dict.fromkeys(events[::-1], 1), normalize=True)
    expected = ["|".join(map(str, event)) + ",1/14" for event in events]
    for most in (0, 3, 7, 14, 99):
        assert rows(mass, max_rows=most)[1:] == expected[:most]
    assert "Rows not shown: 11." in table(mass, max_rows=3)


def test_a_table_of_too_many_events_is_refused_or_cut():
    vacuous = belief.vacuous(range(100))
    with pytest.raises(belief.LimitError, match="max_rows"):
        table(vacuous, show="events")
    assert rows(vacuous, show="events", max_rows=1)[1:] == ["0,0,0,1"]


def test_assessments_that_are_left_out_are_counted():
    rules = [credal.probability(label, lower=0.1, upper=0.5) for label in ABC]
    assert "Bounds not shown: 4." in table(credal.Assessments(ABC, rules), max_rows=1)


@pytest.mark.parametrize(
    "subject", [None, 3, "text", {}, [], {"a": object()}, {"a": belief.vacuous([1]), "b": 1}]
)
def test_what_has_no_table(subject):
    with pytest.raises(belief.CredalkitError):
        table(subject)


def test_ragged_rows_are_refused():
    with pytest.raises(belief.InputError):
        Table("t", ["a", "b"], [[1]])


def test_latex_fits_the_page():
    bare = table(objects()["mass"], "latex", title="")
    assert r"\begin{table}" not in bare and r"\{a, b\} & $\frac{2}{5}$" in bare
    assert r"\begin{longtable}" in table(dict.fromkeys(range(60), 1), "latex")
    wide = table({f"model {i}": objects()["mass"] for i in range(20)}, "latex")
    assert wide.count(r"\begin{tabular}") > 1
    assert wide.count("lower & upper") == 20
    assert "see (1)" in table({"a": sympy.Integer(10**600)}, "latex", exact=True)


def test_an_unpickled_prediction_has_its_own_table():
    code = "import belief, pickle, sys; print(belief.table(pickle.load(sys.stdin.buffer)))"
    given = pickle.dumps(predictive.idm([4, 6], s=1))
    done = subprocess.run(
        [sys.executable, "-c", code], input=given, capture_output=True, check=True
    )
    assert done.stdout.startswith(b"IDM (s = 1)")
