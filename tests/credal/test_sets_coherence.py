"""The two checks and the proved bounds, against their definitions; and forged proofs."""

import pickle
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest
from sympy import Rational, true

import belief
import credal
from credal import Assessments, check_avoids_sure_loss, check_coherent, probability
from credal.bets import Stake
from tests.credal import set_oracles as slow

ABC = ["a", "b", "c"]
GAPS = [0] * 6 + [Fraction(1, 4), 1, Fraction(-1, 4)]


@pytest.mark.parametrize("conditional", [False, True])
def test_checks_and_extension_follow_the_definitions(conditional, effort):
    rng, seen = random.Random(conditional), Counter()
    for _ in range(30 * effort):
        size = rng.randint(2, 4)
        rules = slow.random_rules(rng, size, rng.randint(0, 3), conditional, GAPS)
        stated, rows = Assessments(range(size), rules), slow.rows_of(size, rules)
        safe, coherent = check_avoids_sure_loss(stated), check_coherent(stated)
        assert safe.holds == slow.avoids_loss(size, rows)
        assert coherent.holds == (
            safe.holds and all(slow.extension(size, rows, f, on) == b for f, b, on in rows)
        )
        assert safe.verify() and coherent.verify()
        seen[safe.holds, coherent.holds] += 1
        if not safe:
            with pytest.raises(credal.SureLossError) as error:
                credal.natural_extension(stated)
            assert replace(safe, witness=error.value.witness).verify()
            continue
        values, given = slow.gamble(rng, size), slow.event(rng, size)
        expected = slow.extension(size, rows, values, given)
        updated = credal.condition_natural(credal.natural_extension(stated), given)
        low = credal.prove_lower(stated, values, given=given)
        high = credal.prove_upper(stated, [-v for v in values], given=given)
        assert updated.lower_expectation(values) == low.value == -high.value == expected
        assert low.verify() and high.verify()
    assert len(seen) == 3


def test_set_functions(effort):
    rng, seen = random.Random(0), Counter()
    for _ in range(20 * effort):
        size = rng.randint(1, 4)
        points, events = slow.by_vertices(rng, size)[1], slow.subsets(range(size))
        values = {s: slow.least(points, [i in s for i in range(size)]) for s in events}
        values[rng.choice(events)] += rng.choice([0, Fraction(1, 8), Fraction(-1, 8)])
        bets = [[(i in s) - value for i in range(size)] for s, value in values.items()]
        core, function = slow.corners(size, bets), belief.SetFunction(range(size), values)
        safe, coherent = check_avoids_sure_loss(function), check_coherent(function)
        assert safe.holds == bool(core)
        assert coherent.holds == (bool(core) and all(slow.least(core, b) == 0 for b in bets))
        assert safe.verify() and pickle.loads(pickle.dumps(coherent)).verify()
        seen[safe.holds, coherent.holds] += 1
    assert len(seen) == 3


@pytest.mark.parametrize("kind", slow.KINDS)
def test_every_model_has_proved_bounds(kind, effort):
    rng = random.Random(3)
    for _ in range(effort):
        model, points = kind(rng, 3)
        values = slow.gamble(rng, len(model.frame))
        bound = credal.prove_lower(model, values)
        assert bound.value == slow.least(points, values) and bound.verify()
        verdict = check_coherent(model)
        assert verdict.holds and verdict.verify()
        seen = [label for label, chance in model.contour().items() if chance][:2]
        for regular, rule in enumerate([credal.condition_natural, credal.condition_regular]):
            bound = credal.prove_upper(model, values, given=seen, regular=bool(regular))
            assert bound.value == rule(model, seen).upper_expectation(values) and bound.verify()


def test_a_mass_function_needs_no_table():
    verdict = check_coherent(belief.MassFunction(range(200), {0: 0.5, (1, 199): 0.5}))
    assert verdict.holds and verdict.verify()


def test_partial_loss():
    rules = [probability(label, lower=0.6, given={"a", "b"}) for label in "ab"]
    verdict = check_avoids_sure_loss(Assessments(ABC, rules))
    assert (verdict.witness.given, verdict.witness.loss) == ({"a", "b"}, Rational(1, 5))
    assert verdict.verify() and "wins nothing if not" in repr(verdict)
    assert not replace(verdict, witness=replace(verdict.witness, given=None)).verify()


def test_intervals_show_their_bet():
    for lower, upper in (
        ([0.5, 0.3, 0.3], [1] * 3),
        ([0] * 3, [0.3] * 3),
        ([0.5, 0, 0], [0.4, 1, 1]),
    ):
        with pytest.raises(credal.SureLossError) as error:
            credal.CredalSet.from_intervals(ABC, lower, upper)
        rules = [
            probability(x, lower=a, upper=b) for x, a, b in zip(ABC, lower, upper, strict=True)
        ]
        verdict = check_avoids_sure_loss(Assessments(ABC, rules))
        assert replace(verdict, witness=error.value.witness).verify()


def forged(verdict, **changes):
    return replace(verdict, witness=replace(verdict.witness, **changes))


def test_forged_losses_are_rejected():
    rules = [probability("a", lower=0.6), probability("b", lower=0.5)]
    verdict = check_avoids_sure_loss(Assessments(ABC, rules))
    first, second = verdict.witness.stakes
    unstated = Stake(replace(first.assessment, lower=Rational(7, 10)), first.amount)
    assert verdict.verify()
    for fake in (
        forged(verdict, loss=Rational(1, 9)),
        forged(verdict, loss=0),
        forged(verdict, stakes=(first,)),
        forged(verdict, stakes=()),
        forged(verdict, stakes=(unstated, second)),
        forged(verdict, stakes=(first, second._replace(amount=-1))),
        forged(verdict, given=frozenset("zz")),
        replace(verdict, witness=None),
        replace(verdict, holds=True, condition=true),
        replace(verdict, holds=True, condition=true, witness=None, certificate=[(0.6, 0.5, -0.1)]),
        replace(verdict, holds=True, condition=true, witness=None, certificate=[(0.6, 0.5, 0)]),
        replace(verdict, holds=True, condition=true, witness=None, certificate=[(0.6, 0.4, 0)]),
        replace(verdict, holds=True, condition=true, witness=None, certificate=[]),
    ):
        assert not fake.verify()


def test_forged_coherence_is_rejected():
    rules = [probability("a", lower=0.3), probability("b", lower=0.3)]
    good = check_coherent(Assessments(ABC, rules))
    loose = Assessments(ABC, [*rules, probability({"a", "b"}, lower=0.5)])
    bad, safe = check_coherent(loose), check_avoids_sure_loss(loose)
    additive = check_coherent(belief.MassFunction(ABC, {"a": 1}))
    assert good.verify() and bad.verify() and bad.witness.implied == Rational(3, 5)
    for fake in (
        replace(good, certificate=([(0.3, 0.4, 0.3)],)),
        replace(good, certificate=([(0.3, 0.3, 0.4)], [(0.2, 0.3, 0.5)])),
        replace(good, certificate=None),
        replace(good, holds=False),
        replace(good, subject=loose),
        forged(bad, implied=Rational(61, 100)),
        forged(bad, implied=Rational(1, 2)),
        forged(bad, stakes=bad.witness.stakes[:1]),
        replace(bad, recheck=safe.recheck),
        replace(additive, subject=belief.SetFunction(ABC, {}, default=0)),
    ):
        assert not fake.verify()


def test_stakes_that_are_not_guarded_prove_nothing():
    """P(a) = P(b) implies P(a | a or b) = 1/2 only if that event cannot have probability zero."""
    even = Assessments(ABC, [credal.expectation([1, -1, 0], lower=0, upper=0)])
    bound = credal.prove_lower(even, event="a", given={"a", "b"}, regular=True)
    assert bound.value == Rational(1, 2) and bound.verify()
    assert not replace(bound, regular=False).verify()
    assert credal.prove_lower(even, event="a", given={"a", "b"}).value == 0


def test_forged_bounds_are_rejected():
    box = credal.CredalSet.from_intervals(ABC, [0.1, 0.2, 0.3])
    bound = credal.prove_lower(box, event="a", given={"a", "b"})
    assert bound.verify() and bound.distribution["a"] == Rational(1, 7)
    for changes in (
        {"statement": replace(bound.statement, lower=Rational(1, 6))},
        {"statement": replace(bound.statement, lower=Rational(1, 8))},
        {"stakes": ()},
        {"guard": ()},
        {"distribution": {"a": 0.5, "b": 0.5, "c": 0}},
        {"layers": [(Fraction(1, 7), Fraction(6, 7), 0)]},
    ):
        assert not replace(bound, **changes).verify()


def test_bad_input():
    with pytest.raises(belief.InputTypeError, match=r"credal\.Assessments"):
        check_coherent([probability("a", lower=0)])
    with pytest.raises(belief.InputError, match="either a gamble or event"):
        credal.prove_lower(credal.CredalSet(ABC))
