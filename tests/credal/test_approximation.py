import random
from fractions import Fraction
from itertools import accumulate, combinations, permutations

import numpy as np
import pytest
import sympy

import belief
import credal
from belief import Capacity, MassFunction, SetFunction
from belief.errors import FrameMismatchError, InputError, InputTypeError, LimitError
from credal import CredalSet
from credal.approximation import program, quadratic
from tests.belief.capacity_oracles import subsets, zeta
from tests.credal.approximation_oracles import (
    assert_below,
    assert_nearest,
    assert_nearest_belief,
    either_solver,
    least_in_floats,
    masses_of,
    table_of,
)

# Hall and Lawry (2004), Example 2, as quoted in improb's lowprob.py.
HALL_LAWRY = Capacity.from_array(
    list("ABCD"),
    [0, 895, 2743, 3947, 2668, 4506, 5837, 7248, 1063, 2959, 4835, 6224, 4079, 6072, 7502, 10000],
    denominator=10000,
    order="binary",
)
PAIRS = Capacity(list("abc"), lambda event: [0, 0, "1/2", 1][len(event)])
STEEP = Capacity(list("abc"), lambda event: [0, 0, "3/4", 1][len(event)])
FROM_TABLES = [
    credal.outer_belief,
    credal.inner_belief,
    credal.outer_2_monotone,
    credal.outer_possibility,
    credal.iterative_rescaling,
]


def random_hull(rng, size, top=4):
    """Small weights make ties and degenerate programs."""
    weights = [[rng.randint(0, top) for _ in range(size)] for _ in range(rng.randint(2, 4))]
    points = [[Fraction(w, sum(row)) for w in row] for row in weights if any(row)]
    return CredalSet.from_vertices(range(size), points or [[1] + [0] * (size - 1)])


def random_models(count, sizes=(3, 4, 4)):
    rng = random.Random(count)
    for _ in range(count):
        size = rng.choice(sizes)
        yield random_hull(rng, size, rng.choice([2, 4, 1000]))
        yield belief.random_2_monotone(range(size), rng=rng.randrange(10**6))
        p = [Fraction(1, size + 1)] * (size - 1) + [Fraction(2, size + 1)]
        yield belief.pari_mutuel(dict(enumerate(p)), Fraction(rng.randint(1, 9), 10))


def test_outer_belief_of_hall_and_lawry_has_the_mean_gap_that_improb_prints():
    gaps = sum(table_of(HALL_LAWRY)) - sum(table_of(credal.outer_belief(HALL_LAWRY)))
    assert int(gaps / 16 * 10**8) == 991562


def test_inner_belief_in_daniel_jirousek_and_kratochvil_2025_table_7():
    lower = [0, 1, 1, 5, 2, 4, 7, 10]
    inner = credal.inner_belief(
        Capacity.from_array(range(3), lower, denominator=10, order="binary")
    )
    assert sum(table_of(inner)) == Fraction("3.2")


@pytest.mark.parametrize(("read", "count"), [(float, 25), (Fraction, 28)])
def test_the_polytope_of_inner_belief_functions_in_the_same_example(read, count):
    """The published 28 vertices are those of the binary floats. The decimals give 25."""
    lower = {"a": 0.1, "b": 0.1, "c": 0.2, "ab": 0.5, "ac": 0.4, "bc": 0.7}
    rules = [
        credal.probability(
            [focal for focal in lower if set(focal) <= set(event)], lower=read(value)
        )
        for event, value in lower.items()
    ]
    assert len(CredalSet([*lower, "abc"], rules).vertices()) == count


def test_rescaling_as_improb_prints_it():
    thirds = MassFunction(list("abc"), dict.fromkeys(combinations("abc", 2), "1/3"))
    assert credal.iterative_rescaling(PAIRS) == thirds
    printed = {"A": 0.0895, "B": 0.2743, "C": 0.2668, "D": 0.1063, "ABCD": 0.0357768453276}
    printed |= {"AB": 0.0119897667507, "AC": 0.0487803006948, "AD": 0.0637530872268}
    printed |= {"BC": 0.019342004097, "BD": 0.0575230107598, "CD": 0.0259349851432}
    for decimals in None, 20:
        mass = credal.iterative_rescaling(HALL_LAWRY, decimals=decimals)
        found = {"".join(sorted(event)): float(value) for event, value in mass.items()}
        assert found == pytest.approx(printed, abs=1e-12)


@either_solver
def test_belief_functions_solve_both_programs(least, effort):
    for model in random_models(4 * effort):
        assert_nearest_belief(credal.outer_belief(model), table_of(model), least)
        assert_nearest_belief(credal.inner_belief(model), table_of(model), least, side=1)


@either_solver
def test_outer_belief_takes_a_capacity_that_incurs_sure_loss(least):
    for capacity in STEEP, belief.random_capacity(range(4), rng=1):
        assert_nearest_belief(credal.outer_belief(capacity), table_of(capacity), least)


@either_solver
def test_2_monotone_capacity_solves_both_programs(least, effort):
    rng, unit = random.Random(0), np.eye(16, dtype=int)
    rows = [unit[a | b] + unit[a & b] - unit[a] - unit[b] for a, b in combinations(range(16), 2)]
    rows = [row.tolist() for row in [*rows, *unit] if row.any()]
    models = [random_hull(rng, 4, 9) for _ in range(4 * effort)]
    for model in [*models, belief.random_capacity(range(4), rng=2)]:
        nearest = table_of(credal.outer_2_monotone(model))
        assert_nearest(nearest, table_of(model), unit.tolist(), rows, -1, least)


@pytest.mark.parametrize("nearest", FROM_TABLES[:3])
def test_the_order_of_the_labels_does_not_matter(nearest, effort):
    rng = random.Random(1)
    for model in random_models(3 * effort, sizes=(5, 6)):
        capacity, order = model.to_capacity(), rng.sample(model.frame.labels, len(model.frame))
        assert nearest(capacity.reorder(order)).reorder(model.frame) == nearest(capacity)


def guess_wildly(self, point, denominator):
    count = len(self.linear) + len(self.rows)
    return np.random.default_rng(count).choice(count, 4)


def search_nothing(self):
    size = len(self.classes)
    wanted = np.union1d(np.flatnonzero(self.singles), [0, size - 1])
    return wanted, wanted, np.arange(2 * size) >= size


@pytest.mark.parametrize(
    "changes",
    [
        [(program, "WHOLE_UP_TO", 0), (quadratic, "UNAIDED_UP_TO", 0)],
        [(program._Search, "run", search_nothing), (quadratic, "UNAIDED_UP_TO", 10**6)],
        [(quadratic.QuadraticProgram, "_proposal", guess_wildly), (quadratic, "UNAIDED_UP_TO", 0)],
    ],
)
def test_what_floats_propose_never_changes_the_answer(changes, monkeypatch, effort):
    jobs = [(f, model) for f in FROM_TABLES[:3] for model in random_models(2 * effort, (4, 5))]
    usual = [nearest(model) for nearest, model in jobs]
    for change in changes:
        monkeypatch.setattr(*change)
    assert [nearest(model) for nearest, model in jobs] == usual


@pytest.mark.parametrize("share", [Fraction(1, 10**12), Fraction(1, 3**700)])
def test_detail_far_below_the_tolerance_of_floats(share):
    table = [share * p + (1 - share) * (a == 15) for a, p in enumerate(table_of(HALL_LAWRY))]
    faint = Capacity.from_array(list("ABCD"), table, order="binary")
    assert_below(credal.outer_belief(faint), table)
    narrow = [share * p + (1 - share) * (a & 1) for a, p in enumerate(table_of(HALL_LAWRY))]
    inner = credal.inner_belief(Capacity.from_array(list("ABCD"), narrow, order="binary"))
    assert all(bel >= p for bel, p in zip(table_of(inner), narrow, strict=True))


def test_inner_belief_with_rows_and_columns_on_demand(monkeypatch):
    monkeypatch.setattr(program, "WHOLE_UP_TO", 16)
    capacity = belief.random_2_monotone(range(7), rng=3)
    assert_nearest_belief(credal.inner_belief(capacity), table_of(capacity), least_in_floats, 1)


@pytest.mark.parametrize("approximate", FROM_TABLES)
@pytest.mark.parametrize("contour", [[1], [1, "1/3"], ["1/7", 1, "1/2", 0]])
def test_a_member_of_the_class_is_its_own_approximation(approximate, contour):
    mass = belief.consonant(contour)
    for model in mass, mass.to_capacity(), credal.core(mass):
        assert table_of(approximate(model)) == table_of(mass)


def rescaled_by_definition(lower):
    size, masses = len(lower).bit_length() - 1, [Fraction(0)] * len(lower)
    for labels in (c for held in range(1, size + 1) for c in combinations(range(size), held)):
        event = sum(1 << label for label in labels)
        left = lower[event] - sum(masses[part] for part in subsets(event))
        masses[event] = max(left, 0)
        for smallest in range(len(labels) - 1, 0, -1) if left < 0 else []:
            basin = [part for part in subsets(event) if part.bit_count() >= smallest]
            if (held := sum(masses[part] for part in basin)) >= -left:
                for part in basin:
                    masses[part] *= (held + left) / held
                break
    return masses


def test_rescaling_follows_its_definition_and_stays_below(effort):
    for model in [STEEP, *random_models(5 * effort, sizes=(3, 4, 5))]:
        lower, mass = table_of(model), credal.iterative_rescaling(model)
        assert masses_of(mass) == rescaled_by_definition(lower)
        assert_below(mass, lower)
        assert_below(credal.iterative_rescaling(model, decimals=2), lower)


def test_possibility_is_the_best_over_all_orders(effort):
    for model in [STEEP, *random_models(3 * effort)]:
        lower, totals = table_of(model), []
        for order in permutations(range(len(model.frame))):
            chain = [0, *accumulate(1 << place for place in order)]
            best = [
                max(lower[link] for link in chain if link & a == link) for a in range(len(lower))
            ]
            labels = [model.frame.labels[place] for place in order]
            assert zeta(masses_of(credal.outer_possibility(model, order=labels))) == best
            totals.append(sum(best))
        found = credal.outer_possibility(model)
        assert_below(found, lower)
        assert belief.check_necessity(found.to_capacity()) and sum(table_of(found)) == max(totals)


def test_intervals_are_the_ranges_over_the_vertices(effort):
    rng = random.Random(2)
    for _ in range(10 * effort):
        hull = random_hull(rng, 4)
        columns = list(zip(*hull.vertices(), strict=True))
        box = CredalSet.from_intervals(range(4), [*map(min, columns)], [*map(max, columns)])
        assert credal.outer_intervals(hull) == box == credal.outer_intervals(hull.to_capacity())


def test_closed_forms_take_symbols_and_large_frames():
    e, half = sympy.Symbol("e"), sympy.Rational(1, 2)
    mass = MassFunction(list("abc"), {"a": e, ("b", "c"): 1 - e})
    assert credal.outer_intervals(mass).subs({e: half}).upper_probability("b") == half
    possibility = credal.outer_possibility(mass, order=["a", "b", "c"])
    assert possibility.contour() == {"a": 1, "b": 1 - e, "c": 1 - e}
    assert possibility.validity == mass.validity
    wide = CredalSet.from_intervals(range(100), upper=["1/50"] * 100)
    assert credal.outer_possibility(wide, order=range(100)).plausibility(99) == half / 25
    assert credal.outer_intervals(wide).upper_probability(7) == half / 25


@pytest.mark.parametrize("approximate", FROM_TABLES)
def test_bad_input(approximate):
    with pytest.raises(InputTypeError, match="can be approximated"):
        approximate([0.5, 0.5])
    with pytest.raises(InputError, match="subs"):
        approximate(Capacity(list("abc"), lambda a: [0, 0, sympy.Symbol("e"), 1][len(a)]))
    with pytest.raises(InputError, match="rational"):
        approximate(Capacity(list("abc"), lambda a: [0, 0, 1 / sympy.sqrt(5), 1][len(a)]))
    with pytest.raises(InputError, match="capacity"):
        approximate(SetFunction(list("abc"), lambda a: [0, "1/2", "1/4", 1][len(a)]))
    with pytest.raises(InputError, match="empty set"):
        approximate(MassFunction(list("ab"), {(): 0.2, "a": 0.8}))
    with pytest.raises(LimitError, match="40 labels"):
        approximate(CredalSet(range(40)))


def test_other_refusals():
    for approximate in credal.inner_belief, credal.outer_intervals:
        with pytest.raises(credal.SureLossError):
            approximate(STEEP)
    with pytest.raises(FrameMismatchError):
        credal.outer_possibility(PAIRS, order=["a", "b"])
    with pytest.raises(InputError, match="decimals"):
        credal.iterative_rescaling(PAIRS, decimals=0)
    with credal.limits(rescaling_digits=5), pytest.raises(LimitError, match="decimals=30"):
        credal.iterative_rescaling(HALL_LAWRY)
    with credal.limits(approximation_events=15), pytest.raises(LimitError, match="16 distinct"):
        credal.outer_belief(HALL_LAWRY)
