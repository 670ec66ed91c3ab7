"""Linear programs: every outcome carries its proof, whatever HiGHS proposes."""

import itertools
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import highspy
import numpy as np
import pytest
import sympy
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from belief.errors import InputError, InputTypeError
from credal.polyhedra import (
    Infeasible,
    LinearProgram,
    Optimal,
    Polyhedron,
    Unbounded,
    pivoting,
    program,
)
from credal.polyhedra.basis import Basis
from credal.polyhedra.integers import cross, product
from credal.polyhedra.proposal import Proposer
from tests.credal.polyhedra_oracles import (
    SCALES,
    assert_proved,
    brute_vertices,
    cdd_matrix,
    dot,
    exact,
    random_polyhedron,
)


@pytest.fixture(params=["honest", "no basis", "random basis", "random mask", "gives up", "Bland"])
def highs(request, monkeypatch):
    """HiGHS as it is, in four ways of going wrong, and wrong with only Bland's rule to mend it."""
    rng, propose = np.random.default_rng(0), Proposer.propose

    def shuffled(self, cost):
        basic = propose(self, cost)
        return None if basic is None else rng.permutation(basic)

    def any_mask(self, cost):
        basic = propose(self, cost)
        return None if basic is None else rng.random(len(basic)) < 0.6

    wrong = {"no basis": lambda *_: None, "random basis": shuffled, "random mask": any_mask}
    if request.param == "Bland":
        monkeypatch.setattr(Proposer, "propose", shuffled)
        monkeypatch.setattr(pivoting._CycleGuard, "cycling", lambda *_: True)
    elif request.param in wrong:
        monkeypatch.setattr(Proposer, "propose", wrong[request.param])
    elif request.param == "gives up":
        monkeypatch.setattr(highspy.Highs, "run", lambda _: highspy.HighsStatus.kError)


def random_cost(rng, polyhedron, hard=False):
    return [rng.randint(-2, 3) * (rng.choice(SCALES) if hard else 1) for _ in polyhedron.free]


@pytest.mark.parametrize("hard", [False, True])
def test_every_outcome_is_proved(highs, hard, effort):
    rng, kinds = random.Random(1), set()
    for _ in range(80 * effort):
        polyhedron = random_polyhedron(rng, width=6, height=12, hard=hard)
        solver = LinearProgram(polyhedron)
        for _ in range(2):
            cost = random_cost(rng, polyhedron, hard)
            outcome = solver.minimize(cost)
            assert_proved(polyhedron, cost, outcome)
            kinds.add(type(outcome))
        assert_proved(polyhedron, [0] * len(cost), LinearProgram(polyhedron).find_point())
    assert kinds == {Optimal, Infeasible, Unbounded}


def test_the_minimum_is_at_the_best_vertex(highs, effort):
    rng = random.Random(2)
    for _ in range(20 * effort):
        polyhedron = random_polyhedron(rng, 3, 5, bounded=True)
        cost, vertices = random_cost(rng, polyhedron), brute_vertices(polyhedron)
        outcome = LinearProgram(polyhedron).minimize(cost)
        assert isinstance(outcome, Optimal if vertices else Infeasible)
        if vertices:
            assert exact([outcome.value]) == [min(dot(cost, vertex) for vertex in vertices)]
            assert tuple(exact(outcome.point)) in vertices


@pytest.mark.parametrize("hard", [False, True])
def test_values_agree_with_cddlib(hard, effort):
    cdd, gmp = pytest.importorskip("cdd"), pytest.importorskip("cdd.gmp")
    rng = random.Random(3)
    for _ in range(120 * effort):
        polyhedron = random_polyhedron(rng, 8, 20, rng.random() < 0.6, hard)
        cost = random_cost(rng, polyhedron, hard)
        matrix = cdd_matrix(polyhedron)
        matrix.obj_type, matrix.obj_func = cdd.LPObjType.MIN, [0, *cost]
        theirs = gmp.linprog_from_matrix(matrix)
        gmp.linprog_solve(theirs)
        ours = LinearProgram(polyhedron).minimize(cost)
        assert isinstance(ours, Optimal) == (theirs.status == cdd.LPStatusType.OPTIMAL)
        if isinstance(ours, Optimal):
            assert exact([ours.value]) == [theirs.obj_value]


@pytest.mark.parametrize("fooled", [False, True])
def test_shared_work_proves_each_objective(fooled, monkeypatch, effort):
    if fooled:
        monkeypatch.setattr(program, "seems_optimal", lambda _, costs: np.ones(len(costs), bool))
    rng = random.Random(4)
    for _ in range(40 * effort):
        hard = rng.random() < 0.3
        polyhedron = random_polyhedron(rng, 5, 8, rng.random() < 0.6, hard)
        costs = [random_cost(rng, polyhedron, hard) for _ in range(6)] + polyhedron.rows.tolist()
        outcomes = LinearProgram(polyhedron).minimize_each(costs, 3)
        for cost, outcome in zip(costs, outcomes, strict=True):
            assert_proved(polyhedron, [Fraction(c, 3) for c in cost], outcome)


def test_the_rows_of_a_convex_game_are_all_attained():
    rows = np.array(list(itertools.product([False, True], repeat=7)))
    sizes = rows.sum(axis=1)
    core = Polyhedron(rows, sizes**2, denominator=49, equal=[-1])
    values = [outcome.value for outcome in LinearProgram(core).minimize_each(rows)]
    assert values == [fmpq(size**2, 49) for size in sizes.tolist()]


def test_a_cycle_is_noticed_and_left(monkeypatch):
    """The example of cycling in Chvátal's Linear Programming, chapter 3: the maximum is 1."""
    visited, exchanged = [], Basis.exchanged

    def recorded(basis, entering, leaving):
        visited.append(tuple(basis.basic))
        assert len(visited) < 50
        return exchanged(basis, entering, leaving)

    monkeypatch.setattr(Basis, "exchanged", recorded)
    monkeypatch.setattr(Proposer, "propose", lambda *_: None)
    # The first two rows are doubled here. With these sizes the greedy rule is that of the book.
    monkeypatch.setattr(pivoting, "row_sizes", lambda _: np.array([2, 2, 1]))
    rows = [[-1, 11, 5, -18], [-1, 3, 1, -2], [-1, 0, 0, 0]]
    assert LinearProgram(Polyhedron(rows, [0, 0, -1])).minimize([-10, 57, 9, 24]).value == -1
    assert len(set(visited)) < len(visited)


@pytest.mark.parametrize("gap", [Fraction(1, 10**8), Fraction(1, 10**30), Fraction(1, 10**400)])
def test_a_tiny_gap_decides(gap):
    def pinched(excess):
        bounds = [1, Fraction(1, 3), Fraction(2, 3) + excess]
        return LinearProgram(Polyhedron([[1, 1], [1, 0], [0, 1]], bounds, equal=[0]))

    assert isinstance(pinched(gap).find_point(), Infeasible)
    assert exact([pinched(-gap).minimize([-1, 0]).value]) == [-Fraction(1, 3) - gap]


@pytest.mark.parametrize("kind", [np.int8, np.int32, np.int64, np.uint8, np.uint64])
def test_the_edges_of_integer_types(kind, highs):
    low, high = np.iinfo(kind).min, np.iinfo(kind).max
    rows = np.array([[high, low], [low, high], [high, high]], dtype=kind)
    polyhedron = Polyhedron(rows, np.array([low, low, high], dtype=kind), equal=[2])
    assert polyhedron.rows.tolist() == rows.tolist()
    for cost, outcome in zip(
        rows.tolist(), LinearProgram(polyhedron).minimize_each(rows), strict=True
    ):
        assert_proved(polyhedron, cost, outcome)
        assert isinstance(outcome, Optimal)


@given(
    st.integers(0, 70), st.integers(0, 200), st.integers(1, 40), st.randoms(use_true_random=True)
)
def test_products_never_wrap(row_bits, vector_bits, width, rng):
    def numbers(bits):
        return [rng.choice([-1, 1, 1]) * (2**bits - rng.randint(0, 1)) for _ in range(width)]

    rows, vector = [numbers(row_bits) for _ in range(3)], numbers(vector_bits)
    matrix, other = Polyhedron(rows, [0] * 3).rows, np.array(vector, dtype=object)
    assert product(matrix, other).tolist() == [dot(row, vector) for row in rows]
    expected = [vector[0] * x - vector[-1] * y for x, y in zip(*rows[:2], strict=True)]
    assert cross(vector[0], matrix[0], vector[-1], matrix[1]).tolist() == expected


def test_programs_without_rows_or_variables():
    assert LinearProgram(Polyhedron(np.zeros((0, 2), int), [])).minimize([1, 2]).value == 0
    assert LinearProgram(Polyhedron([[]], [-1])).minimize([]).value == 0
    assert isinstance(LinearProgram(Polyhedron([[]], [1])).find_point(), Infeasible)


def test_all_kinds_of_rational_are_read():
    bounds = [Fraction(1, 2), fmpq(1, 3), sympy.Rational(1, 4), np.int64(1)]
    solver = LinearProgram(Polyhedron(np.eye(4, dtype=bool), bounds, denominator=2))
    assert solver.minimize(bounds, 3).value == fmpq(36 + 16 + 9 + 144, 144 * 6)


def test_threads_and_pickles_give_the_same_values():
    rng = np.random.default_rng(5)
    rows = np.vstack([rng.integers(-9, 10, (30, 6)), np.ones(6, dtype=int)])
    solver = LinearProgram(Polyhedron(rows, [-6] * 30 + [1], equal=[30]))
    costs = rng.integers(-9, 10, (60, 6)).tolist()
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(solver.minimize, costs))
    copy = pickle.loads(pickle.dumps(solver))
    for cost, outcome in zip(costs, pickle.loads(pickle.dumps(outcomes)), strict=True):
        assert_proved(solver.polyhedron, cost, outcome)
        assert copy.minimize(cost).value == outcome.value


def test_changing_an_input_or_a_result_changes_no_answer():
    rows = np.array([[1, 1]])
    solver = LinearProgram(Polyhedron(rows, [1]))
    rows[0, 0] = 5
    best = solver.minimize([1, 2])
    with pytest.raises(ValueError, match="read-only"):
        best.scaled_point[0][0] = 7
    assert solver.minimize([1, 2]).value == 1


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: Polyhedron([[0.5]], [1]), InputTypeError),
        (lambda: Polyhedron([[1]], [0.5]), InputTypeError),
        (lambda: Polyhedron([[1], [1, 2]], [1, 1]), InputError),
        (lambda: Polyhedron([[1]], [1, 2]), InputError),
        (lambda: Polyhedron([[1]], [1], equal=[1]), InputError),
        (lambda: Polyhedron([[1]], [1], denominator=0), InputError),
        (lambda: LinearProgram(Polyhedron([[1]], [1])).minimize([1, 2]), InputError),
        (lambda: LinearProgram(Polyhedron([[1]], [1])).minimize_each([[1, 2]]), InputError),
    ],
)
def test_bad_input_is_refused(call, error):
    with pytest.raises(error):
        call()
