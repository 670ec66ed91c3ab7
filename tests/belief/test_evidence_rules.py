"""The rules of combination against their definitions, by every route and kind of number."""

import pickle
from fractions import Fraction
from functools import reduce

import numpy as np
import pytest
import sympy
from hypothesis import given

import belief
from belief import focal, words
from belief.arithmetic.scaled import ScaledArray
from belief.evidence import products
from tests.belief import evidence_oracles as oracle
from tests.belief.evidence_oracles import EMPTY, mass, plain, sources

RULES = [
    "dempster",
    "conjunctive",
    "disjunctive",
    "yager",
    "dubois_prade",
    "pcr5",
    "pcr6",
    "cautious",
    "bold",
    "murphy",
]
RULES += ["pcr1", "pcr2", "pcr3", "pcr4", "pcr5_plus", "pcr6_plus"]
x, y = sympy.symbols("x y")


def drawn(rng, size, count, top=1000, singles=0):
    masks = [int.from_bytes(rng.bytes(size)) % (1 << size) for _ in range(count)]
    masks += [1 << int(place) for place in rng.choice(size, singles, replace=False)]
    values = [1 + int.from_bytes(rng.bytes(300)) % top for _ in masks]
    return belief.MassFunction.from_masks(range(size), masks, values, normalize=True)


@pytest.mark.parametrize("name", ["conjunctive", "disjunctive", "yager", "dubois_prade"])
@given(sources())
def test_products_follow_their_definitions(name, given):
    assert plain(getattr(belief, name)(given)) == getattr(oracle, name)(given)


@pytest.mark.parametrize("name", ["pcr5", "pcr6"])
@given(sources(empty=False, most=3))
def test_redistribution_follows_its_definition(name, given):
    assert plain(getattr(belief, name)(given)) == getattr(oracle, name)(given)


@given(sources())
def test_dempster_and_conflict_follow_their_definitions(given):
    product = oracle.conjunctive(given)
    assert oracle.fraction(belief.conflict(given)) == product.get(EMPTY, 0)
    if set(product) == {EMPTY}:
        with pytest.raises(belief.TotalConflictError, match="Discount"):
            belief.dempster(given)
    else:
        assert plain(belief.dempster(given)) == oracle.normalized(product)


@given(sources(empty=False, most=3))
def test_mixture_and_murphy(given):
    shares = [Fraction(2 * i, len(given) * (len(given) - 1)) for i in range(len(given))]
    pairs = [(a, w * v) for m, w in zip(given, shares, strict=True) for a, v in plain(m).items()]
    assert plain(belief.weighted_mixture(given, weights=shares)) == oracle.collect(pairs)
    copies = [belief.weighted_mixture(given)] * len(given)
    assert plain(belief.murphy(given)) == oracle.normalized(oracle.conjunctive(copies))


@pytest.mark.parametrize("top", [9, 2**29, 2**58, 2**2000])
@pytest.mark.parametrize(
    ("size", "count", "singles"), [(6, 40, 0), (11, 40, 0), (40, 40, 0), (70, 4, 40), (60, 0, 40)]
)
def test_large_products_by_each_route(size, count, singles, top, monkeypatch):
    rng = np.random.default_rng(size)
    pair = [drawn(rng, size, count // (1 + 2 * (top > 2**99)), top, singles) for _ in range(2)]
    expected = belief.MassFunction(range(size), oracle.conjunctive(pair))
    monkeypatch.setattr(products, "WORDS_AT_ONCE", 64)
    for cost in [np.inf, 0][: 1 + (size < 12)]:
        monkeypatch.setattr(products, "_table_cost", lambda focals, cost=cost: cost)
        assert belief.conjunctive(pair) == expected


@pytest.mark.parametrize("size", [4, 70])
def test_many_sources_agree_with_a_fold(size, monkeypatch):
    rng = np.random.default_rng(1)
    shapes = [belief.discount(drawn(rng, size, 1, 10**6), rate="1/7") for _ in range(4)]
    given = [belief.discount(shapes[i % 4], rate=Fraction(1, 10**6 + i)) for i in range(70)]
    expected = {frozenset(range(size)): 1}
    for source in map(plain, given):
        pairs = ((a & b, v * w) for a, v in expected.items() for b, w in source.items())
        expected = oracle.collect(pairs)
    monkeypatch.setattr(products, "WORDS_AT_ONCE", 200)
    assert plain(belief.conjunctive(given)) == expected
    assert plain(belief.dempster(given)) == oracle.normalized(expected)
    assert belief.murphy(given[:9]) == belief.dempster([belief.weighted_mixture(given[:9])] * 9)
    mean = oracle.collect((a, v / 70) for source in given for a, v in plain(source).items())
    assert plain(belief.weighted_mixture(given)) == mean


def test_rows_with_one_hash_stay_apart(monkeypatch):
    monkeypatch.setattr(words, "_multipliers", lambda count: np.full(count, 1 << 62, np.uint64))
    masks = [a << 64 | b for a in range(5) for b in range(5)] * 3
    merged = focal.FocalSets.merging(70, focal.as_words(masks, 70), ScaledArray.over([1] * 75))
    assert merged.pairs == dict.fromkeys(masks, 3)


@given(sources(least=3, most=3, frame=True, empty=False))
def test_algebra(given):
    for name in RULES:
        rule = getattr(belief, name)
        a, b, c = map(belief.negation, given) if name == "bold" else given
        result = rule(a, b, c)
        assert result == rule(c, a, b) == pickle.loads(pickle.dumps(result))
        assert result.commonality(()) == 1 and all(value > 0 for _, value in result.items())
        if name in ("dempster", "conjunctive", "disjunctive", "cautious", "bold"):
            assert result == rule(rule(a, b), c) == rule(a, rule(b, c))
        if name in ("cautious", "bold"):
            assert rule(a, a) == a
        if name in ("pcr2", "pcr3", "pcr4", "pcr5_plus", "pcr6_plus"):
            assert rule(a, b, belief.vacuous(a.frame)) == rule(a, b)


@given(sources(sizes=(1, 2, 3, 4), frame=True, most=3))
def test_weights_and_cautious_follow_their_definitions(given):
    weights = belief.conjunctive_weights(given[0])
    assert {a: oracle.fraction(weights[a]) for a in oracle.weights(given[0])} == oracle.weights(
        given[0]
    )
    assert plain(belief.cautious(given)) == oracle.cautious(given)


def test_weights_of_many_focal_sets(effort):
    rng = np.random.default_rng(2)
    for count in [3, 6, 9, 40] * effort:
        m = belief.discount(drawn(rng, 6, count), rate=0.1)
        expected = {a: w for a, w in oracle.weights(m).items() if w != 1}
        assert plain(belief.conjunctive_weights(m)) == expected


@given(sources(least=2, most=2, frame=True))
def test_round_trips_through_weights_and_decombination(given):
    a, b = given
    assert belief.mass_from_conjunctive_weights(belief.conjunctive_weights(a)) == a
    assert belief.decombine_conjunctive(belief.conjunctive(a, b), b) == a
    assert belief.decombine_dempster(belief.dempster(a, b), b) == belief.normalize(a)
    a, b = map(belief.negation, given)
    assert belief.mass_from_disjunctive_weights(belief.disjunctive_weights(a)) == a
    assert belief.decombine_disjunctive(belief.disjunctive(a, b), b) == a


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("count", [2, 3])
def test_symbols_commute_with_substitution(name, count):
    def build(x, y):
        made = [mass("abc", a=x, abc=1 - x), mass("abc", b=y / 2, ab=y / 2, abc=1 - y)]
        made.append(mass("abc", bc=0.3, a=0.2, abc=0.5))
        return [belief.negation(m) if name == "bold" else m for m in made[:count]]

    rule, at = getattr(belief, name), {x: sympy.Rational(1, 3), y: sympy.Rational(3, 5)}
    result = pickle.loads(pickle.dumps(rule(build(x, y))))
    assert result.subs(at) == rule(build(*at.values()))


@pytest.mark.parametrize("name", ["dempster", "pcr5", "cautious", "dubois_prade", "murphy"])
def test_radicals(name):
    def combine(value):
        return getattr(belief, name)(mass("ab", a=value, ab=1 - value), mass("ab", b=0.4, ab=0.6))

    exact, near = combine(sympy.sqrt(2) / 2), combine(Fraction(2**0.5 / 2))
    assert {a: float(v) for a, v in exact.items()} == pytest.approx(plain(near))


def test_symbolic_results_carry_their_conditions():
    first, second = mass("ab", a=x, ab=1 - x), mass("ab", b=y, ab=1 - y)
    combined = belief.dempster(first, second)
    assert sympy.cancel(combined["a"] - x * (1 - y) / (1 - x * y)) == 0
    assert combined.subs({x: 1, y: 0.5}) == mass("ab", a=1)
    for model, at in [(combined, {x: 1, y: 1}), (belief.cautious(first, second), {x: 1, y: 0})]:
        with pytest.raises(belief.InputError, match="not valid"):
            model.subs(at)
    with pytest.raises(belief.TotalConflictError):
        belief.dempster(mass("abc", a=x, b=1 - x), mass("abc", c=1))


@pytest.mark.parametrize("name", RULES)
def test_frames(name):
    rule = getattr(belief, name)
    empty = {"_": 0.1, "ab": 0.3} if name == "bold" else {"ab": 0.4}
    first, second = mass("ab", a=0.6, **empty), mass("ba", a=0.1, b=0.5, **empty)
    assert rule(first, second) == rule(first, mass("ab", a=0.1, b=0.5, **empty))
    assert rule(first, second).frame == first.frame
    assert rule([first]) == first
    assert rule({"radar": first, "sonar": second}) == rule(first, second)
    with pytest.raises(belief.FrameMismatchError):
        rule(first, mass("ac", a=1))
    with pytest.raises(belief.InputError, match="no sources"):
        rule([])
    with pytest.raises(belief.InputTypeError):
        rule(first, {"a": 1})


def test_any_belief_function_is_a_source():
    first, second = mass("abc", a=0.6, ab=0.4), mass("abc", b=0.3, abc=0.7)
    assert belief.dempster(first.to_capacity(), second) == belief.dempster(first, second)
    pairs = belief.Capacity(["a", "b", "c"], lambda event: [0, 0, "1/2", 1][len(event)])
    with pytest.raises(belief.PropertyError):
        belief.dempster(pairs, second)


def test_bad_input():
    dogmatic, open_ = mass("ab", a=0.5, b=0.5), mass("ab", a=0.5, ab=0.5)
    for call in [
        lambda: belief.conjunctive_weights(dogmatic),
        lambda: belief.cautious(open_, dogmatic),
        lambda: belief.decombine_conjunctive(open_, dogmatic),
        lambda: belief.bold(open_, open_),
        lambda: belief.disjunctive_weights(open_),
    ]:
        with pytest.raises(belief.DogmaticError, match="Give it a little"):
            call()
    with pytest.raises(belief.PropertyError) as caught:
        belief.decombine_conjunctive(mass("ab", ab=1), open_)
    assert (caught.value.witness.event, caught.value.witness.mass) == ({"a"}, -1)
    with pytest.raises(belief.PropertyError):
        belief.mass_from_conjunctive_weights(belief.Weights(["a", "b"], {"a": 2}))
    with pytest.raises(belief.InputError, match="positive"):
        belief.Weights(["a", "b"], {"a": 0})
    with pytest.raises(belief.InputError, match="normalize"):
        belief.pcr6(open_, mass("ab", _=0.5, a=0.5))
    with pytest.raises(belief.InputError, match="2 sources but 3 weights"):
        belief.weighted_mixture(open_, dogmatic, weights=[1, 0, 0])


@pytest.mark.parametrize(
    ("rule", "limit"),
    [
        (belief.dempster, "focal_words"),
        (belief.pcr6, "pcr_steps"),
        (belief.pcr5, "pcr_bits"),
        (belief.cautious, "lattice_steps"),
        (belief.cautious, "weight_bits"),
    ],
)
def test_limits(rule, limit):
    rng = np.random.default_rng(3)
    given = [belief.discount(belief.normalize(drawn(rng, 30, 2, singles=18)), rate=0.1)] * 2
    with belief.limits(**{limit: 20}), pytest.raises(belief.LimitError, match=limit):
        rule(given)


def test_ten_thousand_labels():
    size = 10_000
    ramp = belief.bayesian(np.arange(1, size + 1), normalize=True)
    squares = size * (size + 1) * (2 * size + 1) // 6
    assert belief.dempster(ramp, ramp)[size - 1] == sympy.Rational(size**2, squares)
    halves = [belief.simple_support(ramp.frame, range(0, size, step), 0.5) for step in (2, 3, 2)]
    assert belief.cautious(halves) == reduce(belief.conjunctive, halves[:2])
