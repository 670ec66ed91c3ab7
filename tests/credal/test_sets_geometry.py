"""One contract for every way of holding a credal set, and agreement with cddlib."""

import itertools
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy

import belief
import credal
from credal import CredalSet, expectation, probability
from credal.recipes import from_recipe, to_recipe
from tests.credal import set_oracles as slow
from tests.credal.polyhedra_oracles import dot, exact


def samples(kind, count):
    rng = random.Random(kind.__name__)
    for _ in range(count):
        yield rng, *kind(rng, rng.choice([1, 2, 3, 3, 3, 4, 4]))


@pytest.mark.parametrize("kind", slow.KINDS)
def test_bounds(kind, effort):
    for rng, ours, points in samples(kind, 3 * effort):
        size, values = len(ours.frame), slow.gamble(rng, len(ours.frame))
        assert ours.lower_expectation(values) == slow.least(points, values)
        assert ours.upper_expectation(values) == max(dot(p, values) for p in points)
        best = exact(ours.minimizer(values).values())
        assert dot(best, values) == slow.least(points, values) and best in ours
        assert list(ours.contour().values()) == list(map(max, zip(*points, strict=True)))
        table = credal.lower_envelope(ours)
        for places in rng.sample(slow.subsets(range(size)), 2):
            labels = [ours.frame[i] for i in places]
            expected = slow.least(points, [i in places for i in range(size)])
            assert ours.lower_probability(labels) == table[labels] == expected


@pytest.mark.parametrize("kind", slow.KINDS)
def test_vertices_facets_and_dimension(kind, effort):
    for rng, ours, points in samples(kind, 2 * effort):
        size, vertices = len(ours.frame), slow.as_points(ours.vertices())
        rules = (
            credal.image(ours, ours.frame.index).facets() if ours.frame.variables else ours.facets()
        )
        bets = [slow.bet_of(*row) for row in slow.rows_of(size, rules)]
        assert set(vertices) <= points and all(slow.least(points, bet) >= 0 for bet in bets)
        assert sorted(vertices) == sorted(slow.corners(size, bets))
        assert sorted(slow.as_points(ours.iterate_vertices())) == sorted(vertices)
        assert ours.dimension == sympy.Matrix(vertices).rank() - 1
        faces = [rule for rule in rules if rule.lower != rule.upper]
        assert len(rules) - len(faces) == size - 1 - ours.dimension
        touched = [
            frozenset(v for v in vertices if not dot(v, slow.bet_of(*row)))
            for row in slow.rows_of(size, faces)
        ]
        assert len(set(touched)) == len(faces)
        assert all(sympy.Matrix(list(face)).rank() == ours.dimension for face in touched)
        point = slow.distribution(rng, size)
        assert (point in ours) == all(dot(point, bet) >= 0 for bet in bets)


@pytest.mark.parametrize("kind", slow.KINDS)
def test_equality_inclusion_and_copies(kind, effort):
    for rng, ours, points in samples(kind, effort):
        size = len(ours.frame)
        backwards = CredalSet.from_vertices(ours.frame.labels[::-1], [p[::-1] for p in points])
        assert ours == backwards == ours and hash(ours) == hash(backwards)
        for copy in pickle.loads(pickle.dumps(ours)), from_recipe(to_recipe(ours)):
            assert copy == backwards and repr(copy) == repr(ours)
        if not ours.frame.variables:
            other, theirs = slow.plain(rng, size)
            for inner, inside, outer in (ours, points, other), (other, theirs, ours):
                rows = slow.rows_of(size, outer.facets())
                expected = all(slow.least(inside, slow.bet_of(*row)) >= 0 for row in rows)
                assert inner.issubset(outer) == expected


def test_agreement_with_cddlib(effort):
    """Over 3,000 sets in the long setting."""
    cdd, gmp = pytest.importorskip("cdd"), pytest.importorskip("cdd.gmp")
    rng, empty = random.Random(0), 0
    for _ in range(110 * effort):
        size, gaps = rng.randint(2, 6), [0] * 9 + [Fraction(1, 4), 1] * 4 + [Fraction(-1, 10**9)]
        rules = slow.random_rules(rng, size, rng.randint(1, 9), gaps=gaps)
        rows = [[-price, *values] for values, price, _ in slow.rows_of(size, rules)]
        rows = [[-1] + [1] * size, *([0, *unit] for unit in slow.units(size)), *rows]
        matrix = gmp.matrix_from_array(rows, lin_set={0}, rep_type=cdd.RepType.INEQUALITY)
        found = gmp.copy_generators(gmp.polyhedron_from_matrix(matrix)).array
        if not found:
            empty += 1
            with pytest.raises(credal.SureLossError):
                CredalSet(range(size), rules)
            continue
        ours, values = CredalSet(range(size), rules), slow.gamble(rng, size)
        assert sorted(slow.as_points(ours.vertices())) == sorted(tuple(row[1:]) for row in found)
        matrix.obj_type, matrix.obj_func = cdd.LPObjType.MIN, [0, *values]
        gmp.linprog_solve(program := gmp.linprog_from_matrix(matrix))
        assert ours.lower_expectation(values) == program.obj_value
    assert empty


@pytest.mark.parametrize("kind", [slow.by_intervals, slow.by_masses, slow.by_capacity])
def test_structured_vertices_equal_double_description(kind, effort):
    rng = random.Random(1)
    for _ in range(3 * effort):
        ours = kind(rng, 5)[0]
        stated = CredalSet(ours.frame, ours.assessments)
        general = CredalSet(ours.frame, [*stated.assessments, expectation(range(5), lower=0)])
        assert sorted(ours.vertices()) == sorted(stated.vertices()) == sorted(general.vertices())


def test_rules_on_events_get_their_closed_forms(effort):
    rng, closed = random.Random(3), 0
    for _ in range(15 * effort):
        size = rng.randint(2, 4)
        centre, rules = slow.distribution(rng, size), []
        for _ in range(rng.randint(1, 9)):
            event, side = slow.event(rng, size), rng.choice([-1, 1])
            bound = sum(centre[i] for i in event) + side * rng.choice([0, Fraction(1, 4), 1])
            rules.append(probability(event, **{"upper" if side > 0 else "lower": bound}))
        ours, points = CredalSet(range(size), rules), slow.corners_of(size, rules)
        closed += ours.form.closed is not None
        assert sorted(slow.as_points(ours.vertices())) == sorted(points)
        assert slow.corners_of(size, ours.facets()) == points
        bets = [slow.bet_of(*row) for row in slow.rows_of(size, rules)]
        verdict = credal.check_coherent(ours.assessments)
        assert verdict.verify() and verdict.holds == all(slow.least(points, b) == 0 for b in bets)
    assert closed


def test_a_small_event_of_a_large_frame():
    """Each of four labels is at its least or its most, and all alike is not extreme."""
    box = CredalSet.from_intervals(range(200), ["1/400"] * 200, ["1/100"] * 200)
    given = credal.condition_natural(box, range(4))
    assert (len(given.vertices()), given.dimension, len(box.facets())) == (2**4 - 2, 3, 400)
    with pytest.raises(belief.LimitError):
        credal.condition_natural(box, range(20)).vertices()


def test_an_event_is_not_mistaken_for_a_label_that_is_a_set():
    stated = credal.Assessments([frozenset("a"), "a"], [probability("a", lower=0.3)])
    assert CredalSet(stated.frame, stated.rules).lower_probability("a") == Fraction(3, 10)


def test_larger_frames_take_other_routes():
    rng = random.Random(2)
    (first, ours), (second, theirs) = slow.by_vertices(rng, 8), slow.by_masses(rng, 8)
    sums = {slow.mixed([Fraction(1, 2)] * 2, [p, q]) for p in ours for q in theirs}
    likelihood = [1, 2, 1, 1, 3, 1, 1, 0]
    for built, points in (
        (credal.convex_hull(first, second), ours | theirs),
        (credal.mixture([first, second], [0.5, 0.5]), sums),
        (credal.update_regular(second, likelihood), slow.bayes(theirs, likelihood)),
    ):
        expected = CredalSet.from_vertices(range(8), points).vertices()
        assert sorted(built.vertices()) == sorted(expected)


def test_marginals_and_extension():
    frame = belief.Frame.product({"x": [0, 1], "y": ["a", "b", "c"]})
    joint = CredalSet.from_vertices(frame, [[0.1, 0.2, 0.3, 0.4, 0, 0], [0, 0, 0, 0.2, 0.2, 0.6]])
    on_y = credal.marginalize(joint, "y")
    assert on_y == CredalSet.from_vertices(on_y.frame, [[0.5, 0.2, 0.3], [0.2, 0.2, 0.6]])
    assert credal.marginalize(joint, ["y", "x"]).upper_probability(("a", 1)) == Fraction(2, 5)
    wide = credal.extend(on_y, frame)
    assert joint.issubset(wide) and credal.marginalize(wide, "y") == on_y
    assert wide.lower_probability(frame.where(x=0)) == 0 and len(wide.vertices()) == 16


def test_frames_wider_than_a_word():
    rules = [probability(range(60, 70), lower=0.5), probability(69, lower=0.5, given=range(65, 70))]
    wide = credal.intersection(CredalSet(range(70), rules), CredalSet(range(69, -1, -1), []))
    assert credal.condition_natural(wide, [68, 69]).lower_probability(69) == Fraction(1, 2)
    assert credal.check_coherent(wide.assessments).verify()


def test_enumerations_are_refused_with_the_way_to_iterate():
    huge = CredalSet.from_intervals(range(60), upper=["1/30"] * 60)
    with credal.limits(vertex_cells=10**5), pytest.raises(belief.LimitError, match="iterate_vert"):
        huge.vertices()
    assert sorted(next(huge.iterate_vertices())) == [0] * 30 + [Fraction(1, 30)] * 30
    general = CredalSet(range(12), [expectation(2 * np.eye(12)[i], upper="1/3") for i in range(12)])
    with credal.limits(enumeration=1000), pytest.raises(belief.LimitError, match="iterate_vert"):
        general.vertices()


def test_large_joints_are_walked_without_a_list():
    many = CredalSet.from_intervals(range(30), upper=["1/15"] * 30)
    for joint in credal.strong_product(many, many), credal.marginal_extension(many, [many] * 30):
        first, second = itertools.islice(joint.iterate_vertices(), 2)
        assert first != second and sorted(second) == [0] * 675 + [Fraction(1, 225)] * 225


COIN = CredalSet.from_intervals(["h", "t"], [0.4, 0.4])
ON_X = CredalSet(belief.Frame.product({"x": [0, 1]}))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CredalSet(["a"], [probability("zz", lower=0)]), "zz"),
        (lambda: CredalSet(["a"], [expectation([1, 2], lower=0)]), "2 values"),
        (lambda: CredalSet(["a"], [probability("a", lower=0, given=[])]), "empty event"),
        (lambda: CredalSet(["a"], [probability("a", lower=float("nan"))]), "(?i)nan"),
        (lambda: CredalSet(["a"], [("a", 0.5)]), "credal.probability"),
        (lambda: probability("a"), "needs a bound"),
        (lambda: CredalSet.from_vertices(["a", "b"], []), "at least one"),
        (lambda: CredalSet.from_vertices(["a", "b"], [[0.5, 0.6]]), "11/10"),
        (lambda: credal.core(belief.MassFunction(["a"], {(): 0.5, "a": 0.5})), "empty"),
        (lambda: credal.intersection(), "no models"),
        (lambda: credal.intersection(COIN, CredalSet(["h", "x"])), "frames differ"),
        (lambda: credal.intersection(COIN, CredalSet.from_intervals(["t", "h"], [1, 0])), "loses"),
        (lambda: credal.convex_hull([COIN], COIN), "Expected a model"),
        (lambda: credal.mixture([COIN, COIN], [0.5, 0.6]), "11/10"),
        (lambda: credal.mixture([COIN], COIN), "one for each"),
        (lambda: credal.mixture(COIN, [1]), "as a list"),
        (lambda: credal.image(COIN, {"h": 1}), "no value for"),
        (lambda: credal.image(COIN, lambda side: [side]), "hashable"),
        (lambda: credal.image(COIN, str.upper, ["H"]), "Unknown label 'T'"),
        (lambda: credal.marginalize(COIN, "x"), "no variables"),
        (lambda: credal.strong_product(ON_X, ON_X), "variable 'x'"),
        (lambda: credal.marginal_extension(COIN, {"h": COIN}), "no value for"),
        (lambda: credal.marginal_extension(COIN, [COIN, COIN], names="xy"), "two different"),
        (lambda: from_recipe({"kind": "other"}), "kind"),
        (lambda: from_recipe({"kind": "hull"}), "points"),
        (lambda: from_recipe({**to_recipe(COIN), "lower": [1, 1]}), "sure loss"),
        (lambda: from_recipe({**to_recipe(credal.convex_hull(COIN)), "targets": [[0, 2]]}), "targ"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(belief.CredalkitError, match=message):
        call()
