"""What every operation promises, whatever the model."""

import pickle
import random
from dataclasses import replace
from itertools import product

import pytest
from sympy import Expr, Rational

import belief
import credal
from tests.conftest import LONG
from tests.contract.operations import (
    APPROXIMATIONS,
    ON_MASSES,
    ON_SETS,
    OPERATIONS,
    bounds,
    close,
    outcome,
    plain,
)
from tests.contract.specimens import (
    COUNTED,
    MODELS,
    NUMBERS,
    RATIONAL,
    accepts,
    build,
    relabelled,
    x,
)

REFUSALS = belief.UndecidedError | belief.PropertyError
MASSES = ["sparse mass", "dense mass", "precise", "possibility", "core of a mass", "IDM"]
ON_TABLES = ["check_2_monotone", "check_belief_function", "check_additive", "check_coherent"]
ON_TABLES += ["shapley", "banzhaf", "moebius", "choquet", "dempster"]
UNMOVED = [*ON_TABLES, "conjunctive", "disjunctive", "dubois_prade", "pcr6", "murphy", "conflict"]
UNMOVED += ["check_pl_inclusion", "check_q_inclusion", "check_specialization", "pignistic"]
UNMOVED += ["condition_dempster", "condition_regular", "mixture", "maximal", "e_admissible"]


def over(names, numbers, each):
    """Each operation on `each` pairs of a model and a number; in the long setting, on more."""
    chosen = []
    for turn, name in enumerate(names):
        pairs = [
            p for p in product(MASSES if name in ON_MASSES else MODELS, numbers) if accepts(*p)
        ]
        pairs += [(kind, "small") for kind in COUNTED if "small" in numbers]
        steps = range(each * (8 if LONG else 1))
        places = {(7 * turn + 37 * step) % len(pairs) for step in steps}
        chosen += [(name, *pairs[place]) for place in sorted(places)]
    return pytest.mark.parametrize(("name", "kind", "number"), chosen)


def assert_same(found, expected, digits=60):
    if isinstance(found, Exception) or isinstance(expected, Exception):
        assert type(found) is type(expected), (found, expected)
    else:
        pairs = zip(found, expected, strict=True)
        assert all(close(first, second, digits) for first, second in pairs), (found, expected)


@over(ON_SETS, RATIONAL, 4)
def test_the_way_that_a_set_is_held_does_not_matter(name, kind, number):
    i = NUMBERS[number]
    model = build(kind, i)
    if "conditional" in kind and name in ("condition_natural", "update", "dilation", "proof"):
        model = credal.CredalSet(i.frame, credal.core(model).facets())  # forget what is ruled out
    hull = credal.CredalSet.from_vertices(i.frame, list(credal.core(model).vertices()))
    assert_same(outcome(name, model, i), outcome(name, hull, i))


@over(ON_MASSES | ON_SETS, RATIONAL, 3)
def test_labels_and_their_order_do_not_matter(name, kind, number):
    i, other = NUMBERS[number], relabelled(NUMBERS[number])
    assert_same(outcome(name, build(kind, other), other), outcome(name, build(kind, i), i))


@over(APPROXIMATIONS, RATIONAL, 6)
def test_an_approximation_is_on_its_side(name, kind, number):
    i = NUMBERS[number]
    model = build(kind, i)
    exact, found = bounds(model, i)[:6], bounds(OPERATIONS[name](model, i), i)[:6]
    inner, outer = (found, exact) if name == "inner_belief" else (exact, found)
    assert all(wide[0] <= narrow[0] for narrow, wide in zip(inner, outer, strict=True))


@over(OPERATIONS, ["symbol"], 1)
def test_subs_commutes(name, kind, number):
    """An operation may refuse a symbol, but what it gives is right at every valid value."""
    i = NUMBERS[number]
    model = build(kind, i)
    general = outcome(name, model, i)
    for value in Rational(1, 10**30), Rational(1, 3):
        expected = outcome(name, build(kind, replace(i, rate=value, assume=None)), i)
        assert_same(outcome(name, model.subs(x, value), i), expected)
        if isinstance(general, Exception) and isinstance(expected, list):
            assert isinstance(general, REFUSALS), general
        elif isinstance(general, list) and isinstance(expected, list):
            assert_same([entry.subs(x, value) for entry in general], expected)


@over(ON_MASSES | ON_SETS, ["radical"], 1)
def test_a_radical_agrees_with_a_rational_near_it(name, kind, number):
    i = NUMBERS[number]
    near = replace(i, rate=Rational(str(i.rate.evalf(40))))
    expected = outcome(name, build(kind, near), near)
    found = outcome(name, build(kind, i), i)
    if not isinstance(found, belief.UndecidedError):
        assert_same(found, expected, digits=30)


@pytest.mark.parametrize("spare", [10, 62, 300])
@pytest.mark.parametrize("name", UNMOVED)
def test_impossible_labels_do_not_matter(name, spare, effort):
    """Wider frames take other paths: long tables, masks of several words, sparse algorithms."""
    kinds = ["sparse mass", "dense mass", "possibility"] + ["hull"] * (name in ON_SETS)
    if name in ON_TABLES:
        kinds, spare = ["dense mass"], {10: 5, 62: 10, 300: 12}[spare]
    for kind, number in random.Random(f"{name} {spare}").choices(
        list(product(kinds, RATIONAL)), k=effort
    ):
        i = NUMBERS[number]
        wide = replace(i, spare=spare)
        model = build(kind, wide).to_capacity() if name in ON_TABLES else build(kind, wide)
        assert_same(outcome(name, model, wide), outcome(name, build(kind, i), i))


@over(OPERATIONS, ["thousands of digits"], 1)
def test_results_and_errors_of_any_length_print_and_pickle(name, kind, number):
    i = NUMBERS[number]
    try:
        result = OPERATIONS[name](build(kind, i), i)
    except belief.CredalkitError as error:
        assert len(str(error)) < 3000 and str(pickle.loads(pickle.dumps(error))) == str(error)
        return
    assert repr(result) and str(result)
    if not isinstance(result, Expr):  # sympy, in unpickling a root, tries to factor its argument
        assert plain(pickle.loads(pickle.dumps(result)), i) == plain(result, i)
    if isinstance(result, belief.Verdict | credal.Bound):
        assert result.verify() and belief.table(result)
