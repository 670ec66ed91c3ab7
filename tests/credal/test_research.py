import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import sympy
from scipy.optimize import linprog

import belief
import credal
from belief import Capacity, InputError, InputTypeError, LimitError, SetFunction
from credal.research.classes import read_class

ABC = ["a", "b", "c"]


def by_size(*values):
    return SetFunction(range(len(values) - 1), lambda event: values[len(event)])


def table(capacity):
    return [Fraction(str(value)) for value in capacity.to_array(order="binary")]


def is_k_monotone(values, k):
    """From the definition: inclusion-exclusion over all families of up to k events."""
    for count in range(2, k + 1):
        for family in combinations(range(len(values)), count):
            bound = sum(
                (-1) ** (size + 1) * values[np.bitwise_and.reduce(part)]
                for size in range(1, count + 1)
                for part in combinations(family, size)
            )
            if values[np.bitwise_or.reduce(family)] < bound:
                return False
    return True


def envelope_by_scipy(values, size):
    rows = np.array([[mask >> i & 1 for i in range(size)] for mask in range(1 << size)])
    bounds = -np.array(values, dtype=float)
    return [linprog(row, -rows, bounds, [[1] * size], [1]).fun for row in rows]


@pytest.mark.parametrize(
    ("size", "k", "count"),
    [
        # Troffaes's improb
        (3, 2, 8),
        (3, 3, 7),
        (4, 2, 41),
        (4, 4, 15),
        (4, math.inf, 15),
        # OEIS A372839, plus the point masses
        (2, 2, 1 + 2),
        # Quaeghebeur's pycohconstraints
        (3, None, 8),
        (4, None, 402),
        # Dedekind's numbers, less the two constant functions
        (3, 1, 18),
        (4, 1, 166),
        (1, None, 1),
    ],
)
def test_published_numbers_of_extreme_capacities(size, k, count):
    found = credal.extreme_capacities(size, k=k)
    assert len({tuple(table(capacity)) for capacity in found}) == len(found) == count


@pytest.mark.parametrize(("size", "facets"), [(3, 9), (4, 48)])
def test_published_numbers_of_facets_of_coherence(size, facets):
    from credal.polyhedra import Polyhedron, essential_rows
    from credal.research.extremes import _coherence_rows

    inner = 2**size - 2
    rows = np.vstack(
        [_coherence_rows(size, range(1, inner + 1)), np.eye(inner, inner + 1, dtype=int)]
    )
    rows = np.unique(rows, axis=0)
    kept = essential_rows(Polyhedron(rows[:, :-1], (-rows[:, -1]).tolist(), free=True))
    assert len(kept) == facets


def test_published_numbers_of_extreme_intervals():
    # Quaeghebeur's pycohconstraints
    assert [len(credal.extreme_intervals(size)) for size in (2, 3, 4, 5)] == [3, 8, 20, 47]


def test_extreme_capacities_are_in_their_class():
    for k in (2, 3):
        assert all(is_k_monotone(table(c), k) for c in credal.extreme_capacities(4, k=k))
    for capacity in credal.extreme_capacities(4)[::40]:
        values = table(capacity)
        assert envelope_by_scipy(values, 4) == pytest.approx([float(v) for v in values])


def test_extreme_capacities_use_the_labels_given():
    assert {tuple(c.frame) for c in credal.extreme_capacities(ABC, k=2)} == {tuple(ABC)}


@pytest.mark.parametrize(("size", "k"), [(5, None), (5, 2), (6, 3), (20, 20), (10**9, 2)])
def test_large_enumerations_are_refused(size, k):
    with pytest.raises(LimitError, match="labels"):
        credal.extreme_capacities(size, k=k)


LADDER = ("avoids sure loss", "coherent", "2-monotone")


@pytest.mark.parametrize(
    ("function", "classes"),
    [
        (by_size(0, 0, "3/4", 1), ()),
        (by_size(0, "1/4", "1/4", 1), LADDER[:1]),
        (by_size(0, 0, "1/4", "1/4", 1), LADDER[:1]),
        (by_size(0, 0, "1/2", 1), LADDER),
        (by_size(0, 0, 0, "1/3", 1), (*LADDER, "3-monotone")),
        (by_size(0, 0, "1/3", 1), (*LADDER, "belief function")),
        (by_size(0, 0, 0, 1), (*LADDER, "belief function", "necessity measure")),
        (by_size(0, "1/2", 1), (*LADDER, "belief function", "precise")),
        (by_size(0, 1, 1), ("possibility measure",)),
        (by_size(0, 1, 2), ()),
        (by_size(0, "1/4", "1/2"), LADDER[:1]),
        (
            credal.CredalSet.from_vertices(range(4), [[0.5, 0.5, 0, 0], [0.25] * 4]),
            LADDER[:2],
        ),
    ],
)
def test_classify(function, classes):
    place = credal.classify(function)
    assert place.classes == classes
    assert all(verdict.verify() for verdict in place.values())


def test_classify_with_a_symbol():
    e = sympy.Symbol("e")
    family = Capacity(ABC, lambda event: [0, 0, e, 1][len(event)])
    place = credal.classify(family)
    assert place.classes == ()
    assert place["avoids sure loss"].region == sympy.Interval(0, sympy.Rational(2, 3))
    assert place["coherent"].region == sympy.Interval(0, sympy.S.Half)
    assert credal.classify(family, assume=e <= sympy.S.Half).classes == LADDER


NAMES = ["capacity", "avoids sure loss", "coherent", "2-monotone", "3-monotone"]
NAMES += ["belief function", "necessity measure", "precise"]


@pytest.mark.parametrize("name", NAMES)
def test_every_case_tried_is_a_member(name):
    def is_member(capacity):
        Capacity.from_array(capacity.frame, capacity.to_array(order="binary"), order="binary")
        return bool(read_class(name).contains(capacity))

    search = credal.find_counterexample(is_member, name, sizes=[1, 2, 3, 5], trials=8)
    assert not search.found
    assert search.tested >= 32
    assert "not a proof" in repr(search)


def test_the_smallest_coherent_capacity_that_is_not_2_monotone_has_four_labels():
    search = credal.find_counterexample(belief.check_2_monotone, "coherent", trials=10)
    values = table(search.counterexample)
    assert len(search.counterexample.frame) == 4
    assert not is_k_monotone(values, 2)
    assert envelope_by_scipy(values, 4) == pytest.approx([float(v) for v in values])
    assert search.verdict.verify()


def test_a_random_counterexample_is_rounded_to_a_coarse_grid():
    search = credal.find_counterexample(lambda p: p[0] * p[1] == 0, "precise", sizes=2)
    assert table(search.counterexample) == [0, Fraction(1, 2), Fraction(1, 2), 1]


def test_conjectures_about_two_capacities():
    def least_is_a_belief_function(first, second):
        least = Capacity(first.frame, lambda event: min(first[event], second[event]))
        return belief.check_belief_function(least)

    search = credal.find_counterexample(least_is_a_belief_function, "belief function", arity=2)
    first, second = map(table, search.counterexample)
    assert not is_k_monotone(list(map(min, first, second)), 3)


def test_a_size_given_as_text_is_one_number():
    search = credal.find_counterexample(lambda capacity: False, "precise", sizes="11")
    assert len(search.counterexample.frame) == 11


def test_bad_searches():
    with pytest.raises(InputError, match="'convex'"):
        credal.find_counterexample(bool, "convex")
    with pytest.raises(InputTypeError, match="None"):
        credal.find_counterexample(lambda capacity: None)
    with pytest.raises(InputError, match="empty"):
        credal.find_counterexample(bool, sizes=[])
    with pytest.raises(ZeroDivisionError) as raised:
        credal.find_counterexample(lambda capacity: 1 / 0)
    assert "Capacity(" in raised.value.__notes__[0]
