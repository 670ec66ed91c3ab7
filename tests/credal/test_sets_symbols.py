"""A symbolic answer, once values are put in, is the answer for those values."""

import pickle
import random
from dataclasses import replace

import pytest
import sympy
from sympy import Interval, Rational, sqrt

import belief
import credal
from credal import Assessments, CredalSet, check_avoids_sure_loss, check_coherent, probability
from credal.recipes import from_recipe, to_recipe
from tests.credal import set_oracles as slow

t, x, y = sympy.symbols("t x y")
ABC = ["a", "b", "c"]
UNIT = (t >= 0) & (t <= 1)
GRID = [Rational(n, 4) for n in range(5)]
CHECKS = [check_avoids_sure_loss, check_coherent]


@pytest.mark.parametrize("check", CHECKS)
def test_regions_agree_with_the_checks_at_points(check, effort):
    rng = random.Random(0)
    for round_ in range(4 * effort):
        rules = slow.random_rules(rng, 3, 3, conditional=check is CHECKS[0] and round_ % 2)
        for _ in range(2):
            shift = rng.choice(
                [t, -t, 1 - 2 * t, t**2, t - x] if round_ % 4 == 3 else [t, 1 - 2 * t]
            )
            rules.append(credal.expectation(slow.gamble(rng, 3), lower=shift))
        stated = Assessments(range(3), rules)
        verdict = check(stated)
        assert verdict.verify() and not verdict.undecided
        assert verdict.holds or verdict.witness is not None
        for value in [-1, *GRID]:
            at = {t: value, x: Rational(1, 2)}
            assert bool(verdict.condition.subs(at)) == check(stated.subs(at)).holds


def test_families_of_capacities():
    """Three pairs of probability e each need 3e <= 2, and singles of 0 need 2e <= 1."""
    family = belief.Capacity(ABC, lambda event: [0, 0, t, 1][len(event)])
    safe, coherent = check_avoids_sure_loss(family), check_coherent(family)
    assert safe.region == Interval(0, Rational(2, 3)) and coherent.region == Interval(0, GRID[2])
    assert check_coherent(family, assume=t <= Rational(1, 3)).holds
    assert check_coherent(family, assume=t > Rational(1, 2)).holds is False
    assert safe.verify() and pickle.loads(pickle.dumps(coherent)).verify()
    proof = coherent.certificate
    for fake in (
        replace(coherent, condition=safe.condition, region=safe.region),
        replace(coherent, certificate=replace(proof, chains={})),
        replace(coherent, certificate=replace(proof, cuts=())),
        replace(coherent, certificate=replace(proof, known=((1, -3),))),
        replace(coherent, certificate=None),
        replace(safe, condition=coherent.condition, region=coherent.region, certificate=proof),
        replace(safe, witness=replace(safe.witness, at={t: Rational(1, 2)})),
    ):
        assert not fake.verify()


def test_assumptions_on_a_rational_subject():
    for bound in 0.5, 2:
        for check in CHECKS:
            verdict = check(Assessments(ABC, [probability("a", lower=bound)]), assume=t > 0)
            assert verdict.holds == (bound < 1) and verdict.verify()


@pytest.mark.parametrize(("second", "fits"), [(1 - sqrt(2) / 2, True), (sqrt(3) / 5, False)])
def test_irrational_bounds(second, fits):
    stated = Assessments(ABC, [probability("a", lower=sqrt(2) / 2), probability("b", lower=second)])
    for verdict in (check(stated) for check in CHECKS):
        assert verdict.holds == fits and verdict.verify()
    if fits:
        assert credal.natural_extension(stated).upper_probability("c") == 0
        return
    for build in credal.core, lambda _: CredalSet.from_intervals(ABC, [sqrt(2) / 2, second, 0]):
        with pytest.raises(credal.SureLossError) as error:
            build(stated)
        assert sympy.expand(error.value.witness.loss - (sqrt(2) / 2 + second - 1)) == 0


def test_a_set_is_valid_where_it_is_not_empty():
    both = CredalSet(ABC, [probability("a", lower=t), probability("b", lower=0.25)])
    with pytest.raises(belief.InputError, match="3/4"):
        both.subs(t, 0.8)
    with pytest.raises(credal.SureLossError, match="for all values") as error:
        CredalSet(ABC, both.assessments.rules, assume=t > 1)
    assert error.value.witness.loss == error.value.witness.at[t] - Rational(3, 4) or (
        error.value.witness.loss == error.value.witness.at[t] - 1
    )


MASS = belief.MassFunction(ABC, {"a": t / 2, ("a", "b"): (1 - t) / 2, ("b", "c"): "1/2"})
BOX = CredalSet.from_intervals(ABC, [t / 2, 0, (1 - t) / 4], [1, 1 - t / 2, 1], assume=UNIT)
HULL = CredalSet.from_vertices(ABC, [[t, 0, 1 - t], [0.25, 0.5, 0.25]])
RULES = CredalSet(ABC, [probability({"a", "b"}, lower=t), probability("a", upper=0.5)], assume=UNIT)
STATED = CredalSet(ABC, [probability("a", lower=0.25, given={"a", "b"})])
RULES_OF_UPDATE = [credal.condition_natural, credal.condition_regular]
RECIPES = [
    *(lambda m=m: credal.core(m) for m in (MASS, BOX, HULL, RULES)),
    *(
        lambda m=m, rule=rule, seen=seen: rule(m, seen)
        for m in (MASS, BOX, HULL, RULES)
        for rule in RULES_OF_UPDATE
        for seen in ({"a", "b"}, {"a", "c"})
    ),
    lambda: credal.update_regular(MASS, [1, 2, 0]),
    lambda: credal.update_natural(STATED, [t + 1, 1, 0]),
    lambda: credal.mixture([RULES, HULL], [t, 1 - t]),
    lambda: credal.convex_hull(MASS, RULES),
    lambda: credal.intersection(BOX, RULES),
    lambda: credal.intersection(BOX, CredalSet.from_intervals(ABC, [0.25, 0, 0])),
    lambda: credal.image(RULES, {"a": 0, "b": 1, "c": 0}),
    lambda: credal.strong_product(HULL, MASS),
    lambda: credal.marginal_extension(HULL, [MASS, HULL, STATED]),
]


@pytest.mark.parametrize("build", RECIPES)
def test_bounds_commute_with_substitution(build):
    model = from_recipe(to_recipe(build()))
    values = [2, -1, 1, 0, 3, 1, -2, 0, 1][: len(model.frame)]
    bound = model.lower_expectation(values)
    for value in GRID[::2] + GRID[1:2]:
        assert bound.subs(t, value) == model.subs(t, value).lower_expectation(values)


@pytest.mark.parametrize("rule", [credal.update_natural, credal.update_regular])
def test_updates_of_rules_with_a_parameter(rule, effort):
    rng = random.Random(1)
    for _ in range(4 * effort):
        ends = [slow.distribution(rng, 4) for _ in range(2)]
        rules = []
        for values in (slow.gamble(rng, 4) for _ in range(3)):
            first, last = (slow.least([end], values) for end in ends)
            rules.append(credal.expectation(values, lower=(1 - t) * first + t * last))
        prior, values = CredalSet(range(4), rules, assume=UNIT), slow.gamble(rng, 4)
        likelihood = [rng.choice([1, 2] if any(p) else [0, 1]) for p in zip(*ends, strict=True)]
        likelihood[rng.choice([i for i in range(4) if ends[0][i] != 1])] = 0
        posterior = rule(prior, likelihood)
        bound = posterior.lower_expectation(values)
        for value in GRID:
            if posterior.validity.subs(t, value):
                expected = rule(prior.subs(t, value), likelihood).lower_expectation(values)
                assert bound.subs(t, value) == expected


@pytest.mark.parametrize("kind", slow.KINDS)
def test_gambles_with_a_symbol(kind):
    model, points = kind(random.Random(5), 3)
    values = [t, 1 - t, Rational(1, 3), 0, t, 1][: len(model.frame)]
    bound = model.lower_expectation(values)
    for value in -1, Rational(2, 5), 1:
        assert bound.subs(t, value) == slow.least(points, sympy.Tuple(*values).subs(t, value))


def test_closed_forms_take_several_symbols():
    box = CredalSet.from_intervals(ABC, [x, y, 0], assume=(x > 0) & (y > 0))
    assert box.upper_probability("c") == 1 - x - y
    assert credal.condition_natural(box, {"a", "b"}).lower_probability("a") == x


def test_regular_conditioning_is_valid_where_the_event_is_possible():
    with pytest.raises(belief.InputError, match="not valid"):
        credal.condition_regular(MASS, "c").subs(t, 2)
    with pytest.raises(belief.InputError, match="not valid at t = 0"):
        credal.condition_regular(CredalSet.from_vertices(["a", "b"], [[t, 1 - t]]), "a").subs(t, 0)


def test_dilation_of_rules_with_a_parameter():
    """Two fair coins that agree with a chance within t of 1/2; that is the chance given one."""
    rules = [probability(event, lower=0.5, upper=0.5) for event in ({0, 1}, {0, 2})]
    rules.append(probability({0, 3}, lower=GRID[2] - t, upper=GRID[2] + t))
    verdict = credal.check_dilation(CredalSet(range(4), rules), {0, 2}, [{0, 1}, {2, 3}])
    assert verdict.region == Interval.open(0, sympy.oo) and verdict.verify()
    assert not replace(verdict, condition=t > 1, region=Interval.open(1, sympy.oo)).verify()


def test_contamination_dilates_independent_events():
    """With e in (0, 1), (1 - e)/2 falls to (1 - e)/4 over (1 - e)/2 + e."""
    model = belief.MassFunction(range(4), {**dict.fromkeys(range(4), (1 - t) / 4), (0, 1, 2, 3): t})
    verdict = credal.check_dilation(model, {0, 2}, [{0, 1}, {2, 3}])
    assert verdict.region == Interval.open(0, 1) and verdict.verify()
    weak = credal.check_dilation(model, {0, 2}, [{0, 1}, {2, 3}], strict=False, regular=True)
    assert weak.region == verdict.region and weak.verify()
    assert not replace(verdict, condition=t > 0, region=Interval.Lopen(0, 1)).verify()


@pytest.mark.parametrize(
    "call",
    [
        lambda: CredalSet(ABC, [probability("a", lower=t, given={"a", "b"})]),
        lambda: CredalSet(ABC, [credal.expectation([t, 0, 1], lower=0)]),
        lambda: check_coherent(Assessments(ABC, [*STATED.assessments, probability("c", lower=t)])),
        lambda: credal.condition_regular(RULES, {"a", "b"}).lower_expectation([x, 0, 1]),
        lambda: credal.independent_natural_extension(BOX, BOX),
        lambda: credal.prove_lower(BOX, event="a"),
        BOX.vertices,
        HULL.facets,
    ],
)
def test_what_is_not_linear_is_refused(call):
    with pytest.raises(belief.UndecidedError, match="subs"):
        call()
