"""Reading counts and observations."""

import pickle
from collections import Counter

import numpy as np
import pytest
import sympy

import predictive
from belief import InputError, InputTypeError, LabelError, NumberError
from predictive import Counts
from predictive.counts import as_counts, count_vectors

COMPLETE_ONLY = [
    predictive.bayes,
    predictive.vacuous_mixture,
    predictive.conformal,
    predictive.npi,
    predictive.dempster,
    predictive.dempster_gibbs,
    predictive.dempster_polytopes,
    predictive.prediction_im,
    predictive.maximum_likelihood,
]


@pytest.mark.parametrize(
    "given", [[4, 6], (4, 6), np.array([4, 6]), np.array([4.0, 6.0]), ["4", "6"], {0: 4, 1: 6}]
)
def test_every_form_of_counts(given):
    assert as_counts(given).items() == [(0, 4), (1, 6)]


def test_a_counter_keeps_its_labels():
    assert as_counts(Counter("IUUUIIUUUI")).items() == [("I", 4), ("U", 6)]


@pytest.mark.parametrize(
    ("given", "error", "words"),
    [
        ([], InputError, "no counts"),
        ({}, InputError, "no counts"),
        ({"?": 3}, InputError, "no counts"),
        ([4, -1], InputError, "-1"),
        ([0.4, 0.6], InputError, "0.4"),
        ([1, float("nan")], NumberError, "nan"),
        ([1, float("inf")], NumberError, "inf"),
        ([1, None], InputTypeError, "None"),
        (["a", "b"], NumberError, "from_observations"),
        ("46", InputTypeError, "46"),
        (7, InputTypeError, "7"),
        (np.ones((2, 2)), InputError, "shape"),
        ([sympy.Symbol("x", negative=True), 1], InputError, "non-negative"),
        ({"a": 1, frozenset(): 1}, LabelError, "empty set"),
    ],
)
def test_bad_counts(given, error, words):
    with pytest.raises(error, match=words):
        predictive.idm(given)


@pytest.mark.parametrize("mark", [None, "?", "", float("nan"), np.float32("nan")])
def test_marks_of_a_missing_observation(mark):
    counts = Counts.from_observations(["a", mark, "b", mark, "a"])
    assert counts.items() == [("a", 2), ("b", 1), (frozenset("ab"), 2)]
    assert counts == as_counts({"a": 2, "b": 1, mark: 2})


def test_a_frame_names_unseen_categories_and_can_claim_a_mark():
    counts = Counts.from_observations(["?", None, ["a"], {"a", "?"}], frame=["a", "?", "z"])
    assert repr(counts) == "Counts(a: 1, ?: 1, z: 0, {a, ?}: 1, missing: 1)"
    assert Counts.from_pairs(counts.items(), frame=counts.frame) == counts
    assert pickle.loads(pickle.dumps(counts)) == counts


@pytest.mark.parametrize("observation", ["zz", {"a", "zz"}, ("a", "b")])
def test_an_unknown_observation(observation):
    with pytest.raises(LabelError, match="Unknown label"):
        Counts.from_observations([observation], frame=["a", "b"])


@pytest.mark.parametrize("given", ["abc", 3, {"a": 1}, [{"a": 1}], [[["a"]]]])
def test_what_is_no_list_of_observations(given):
    with pytest.raises(InputTypeError):
        Counts.from_observations(given)


def test_pandas():
    pandas = pytest.importorskip("pandas")
    column = pandas.Series(["a", pandas.NA, "b", "a"], dtype="string")
    expected = as_counts({"a": 2, "b": 1, None: 1})
    assert Counts.from_observations(column) == expected
    assert as_counts(column.value_counts(dropna=False)) == expected
    graded = pandas.Series(pandas.Categorical(["b", None, "b"], categories=["a", "b", "c"]))
    assert Counts.from_observations(graded) == as_counts({"a": 0, "b": 2, "c": 0, None: 1})
    with pytest.raises(LabelError, match="repeated"):
        as_counts(pandas.Series([1, 2], index=["a", "a"]))


def test_counts_add_by_label():
    total = as_counts({"a": 1, "b": 2, None: 1}) + {"b": 1, "?": 2} + [5, 0]
    assert total == as_counts({"a": 6, "b": 3, None: 3})
    assert total + as_counts({"b": 1, "a": 0}) == as_counts({"a": 6, "b": 4, None: 3})


@pytest.mark.parametrize("method", COMPLETE_ONLY)
@pytest.mark.parametrize("observation", [None, frozenset("ab")])
def test_methods_with_no_theory_refuse_incomplete_data(method, observation):
    with pytest.raises(InputError, match="missing or set-valued"):
        method({"a": 2, "b": 1, "c": 0, observation: 1})


def test_count_vectors():
    assert list(count_vectors(2, 2)) == [(0, 2), (1, 1), (2, 0)]
    assert list(count_vectors(10**15, 1)) == [(10**15,)]
    assert len(set(count_vectors(5, 4))) == 56


@pytest.mark.parametrize("raw", [[True, False, True], np.array([True, False]), {"a": True}])
def test_true_and_false_are_observations_and_no_counts(raw):
    with pytest.raises(InputTypeError, match="from_observations"):
        predictive.idm(raw)


def test_a_tuple_of_categories_is_not_taken_for_a_new_one():
    counts = {"a": 2, "b": 1, ("a", "b"): 3}
    with pytest.raises(LabelError, match="frozenset"):
        predictive.idm(counts)
    assert Counts.from_pairs(counts, frame=list(counts)).values == (2, 1, 3)
    assert as_counts({("a", "b"): 3, ("b", "a"): 1}).values == (3, 1)


@pytest.mark.parametrize("given", [[4, 6], {"a": 4}])
def test_the_bare_constructor_names_the_two_to_use(given):
    with pytest.raises(InputTypeError, match="from_pairs"):
        Counts(given)


def test_text_is_no_pair_and_a_table_no_counts():
    with pytest.raises(InputTypeError, match="pairs"):
        Counts.from_pairs(["a4", "b6"])
    pandas = pytest.importorskip("pandas")
    with pytest.raises(InputTypeError, match="read_counts"):
        predictive.idm(pandas.DataFrame({"category": ["a", "b"], "count": [4, 6]}))


def test_very_long_counts_print_briefly():
    assert len(repr(Counts.from_pairs({"a": 10**5000, "b": 1, None: 10**5000}))) < 100
