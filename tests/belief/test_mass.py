"""Frames, mass functions and set functions, against their definitions."""

import itertools
import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from belief import (
    Frame,
    InputError,
    InputTypeError,
    LabelError,
    LimitError,
    MassFunction,
    NumberError,
    SetFunction,
    limits,
)

ABC = ["a", "b", "c"]
e, x = sympy.symbols("e x")


@st.composite
def masses_with_event_and_gamble(draw):
    size = draw(st.sampled_from([1, 3, 5, 63, 64, 150]))
    events = st.frozensets(st.sampled_from([*range(size)[-4:], 0]), min_size=1)
    weights = st.integers(1, 9) | st.integers(2**61, 2**63) | st.fractions(1, 2)
    masses = draw(st.dictionaries(events, weights, min_size=1, max_size=6))
    total = sum(masses.values())
    gamble = [
        draw(st.integers(-5, 5) | st.just(2**63)) if i in (0, size - 1) else i % 7
        for i in range(size)
    ]
    return {event: Fraction(w) / total for event, w in masses.items()}, draw(events), gamble


@given(masses_with_event_and_gamble())
def test_queries_match_their_definitions(case):
    masses, event, gamble = case
    labels = range(len(gamble))
    m = MassFunction(labels, masses)
    assert dict(m.items()) == masses
    assert m[event] == masses.get(event, 0)
    assert (
        m.belief(event)
        == m.lower_probability(event)
        == sum(v for b, v in masses.items() if b <= event)
    )
    assert (
        m.plausibility(event)
        == m.upper_probability(event)
        == sum(v for b, v in masses.items() if b & event)
    )
    assert m.commonality(event) == sum(v for b, v in masses.items() if b >= event)
    assert m.contour() == {i: sum(v for b, v in masses.items() if i in b) for i in labels}
    assert m.lower_expectation(gamble) == sum(
        v * min(gamble[i] for i in b) for b, v in masses.items()
    )
    assert m.upper_expectation(gamble) == sum(
        v * max(gamble[i] for i in b) for b, v in masses.items()
    )
    assert m == MassFunction(labels[::-1], masses) == pickle.loads(pickle.dumps(m))
    if len(gamble) <= 5:
        assert m.to_capacity()[event] == m.belief(event)
        assert m.to_capacity().lower_expectation(gamble) == m.lower_expectation(gamble)
        assert m.to_capacity().to_mass() == m


def test_published_belief_plausibility_and_commonality():
    # github reineking/pyds@30d669c pyds_test.py test_bel, test_pl, test_q
    m = MassFunction([*"abcd"], {"a": 0.4, "b": 0.2, ("a", "d"): 0.1, tuple("abcd"): 0.3})
    assert [10 * m.belief(set(s)) for s in ("a", "ad", "abcd")] == [4, 5, 10]
    assert [10 * m.plausibility(set(s)) for s in ("a", "b", "ad", "abcd")] == [8, 5, 8, 10]
    assert [10 * m.commonality(set(s)) for s in ("a", "b", "ad", "abcd")] == [8, 5, 4, 3]


def test_mass_on_the_empty_set_leaves_no_bounds():
    m = MassFunction(["a", "b"], {(): 0.2, "a": 0.3, ("a", "b"): 0.5})
    assert [10 * v for v in (m.belief("a"), m.plausibility("a"), m.belief({"a", "b"}))] == [3, 8, 8]
    for ask in (
        lambda: m.lower_expectation([1, 2]),
        lambda: m.upper_probability("a"),
        m.to_capacity,
    ):
        with pytest.raises(InputError, match="empty set"):
            ask()


@pytest.mark.parametrize("convert", [np.float64, np.float32, lambda row: np.float32(row).tolist()])
def test_softmax_rows_are_rescaled_exactly(convert):
    for row in np.exp(np.random.default_rng(1).normal(size=(20, 10)) * 3):
        m = MassFunction(range(10), dict(enumerate(convert(row / row.sum()))))
        assert m.belief(range(10)) == 1
        assert float(m[3]) == pytest.approx(row[3] / row.sum(), rel=1e-6)


@pytest.mark.parametrize(
    ("masses", "error", "message"),
    [
        ({"a": 0.5, "b": 0.5000001}, InputError, "10000001/10000000.*normalize=True"),
        ({"a": "0.5", "b": "0.50000000000000000001"}, InputError, "normalize=True"),
        ({"a": 1.5, "b": -0.5}, InputError, "-1/2"),
        ({}, InputError, "total 0"),
        ({"a": float("nan")}, NumberError, "nan"),
        ({("a", "zz"): 1}, LabelError, "zz"),
        ({"ab": 1}, LabelError, "'ab'"),
        ({("a", "b"): 0.5, ("b", "a"): 0.5}, LabelError, "twice"),
        ({"a": x, "b": e}, InputError, "1 minus the others"),
        ({"a": -1 - x**2, "b": 2 + x**2}, InputError, "never"),
        ([0.5, 0.5], InputTypeError, "mapping"),
    ],
)
def test_bad_masses_are_refused(masses, error, message):
    with pytest.raises(error, match=message):
        MassFunction(ABC, masses)


@pytest.mark.parametrize("labels", [[], ["a", "a"], [1, 1.0], "abc", [[1]], [float("nan")], 3])
def test_bad_frames_are_refused(labels):
    with pytest.raises((LabelError, InputTypeError)):
        Frame(labels)


def test_symbolic_masses_know_where_they_are_valid():
    m = MassFunction(ABC, {"a": 1 - e, ("b", "c"): e})
    assert m.upper_probability("b") == e
    assert (
        m.subs(e, 0.25) == m.subs({"e": "1/4"}) == MassFunction(ABC, {"a": 0.75, ("b", "c"): 0.25})
    )
    assert len(m.subs(e, 0)) == 1
    assert pickle.loads(pickle.dumps(m)) == m != m.subs(e, 1 - e)
    for value in (0, 3):
        lower = m.lower_expectation([1, x, 2]).subs({x: value, e: Rational(1, 2)})
        assert lower == Rational(1 + min(value, 2), 2)
    with pytest.raises(InputError):
        m.subs(e, 2)


def test_bulk_input_is_copied_and_checked():
    values = np.array([0, 1, 2, 3])
    m = MassFunction.from_array(["a", "b"], values, denominator=6, order="binary")
    values[2] = 9
    assert m["b"] == Rational(1, 3)
    assert MassFunction.from_masks(ABC, np.array([1, 1, 6]), [2**62] * 3, normalize=True)[
        "a"
    ] == Rational(2, 3)
    for masks in ([8], [-1], [0.5], [1, 2]):
        with pytest.raises(InputError):
            MassFunction.from_masks(ABC, masks, [1])
    with pytest.raises(InputError, match="order"):
        MassFunction.from_array(["a"], [0, 1])
    with pytest.raises(AttributeError):
        m.frame = Frame(ABC)


def test_order_by_size_is_that_of_combinations():
    events = [c for size in range(6) for c in itertools.combinations(range(5), size)]
    table = SetFunction.from_array(range(5), range(32), order="size")
    assert [table[event] for event in events] == table.to_array(order="size") == list(range(32))
    assert all(table.reorder([3, 0, 4, 1, 2])[event] == table[event] for event in events)


def test_a_missing_event_needs_a_default():
    with pytest.raises(InputError, match=r"\{b\}.*default="):
        SetFunction(["a", "b"], {"a": 1, ("a", "b"): 2})


def test_a_table_too_large_is_refused_until_the_limit_is_raised():
    for build in (MassFunction(range(60), {0: 1}).to_capacity, lambda: SetFunction(range(40), len)):
        with pytest.raises(LimitError, match="table_labels"):
            build()
    with limits(table_labels=2):
        with pytest.raises(LimitError):
            SetFunction(ABC, len)
        with limits(table_labels=3):
            assert SetFunction(ABC, len)[ABC] == 3
