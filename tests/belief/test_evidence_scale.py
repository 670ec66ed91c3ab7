"""Many sources, many symbols and many labels."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import belief
from belief.arithmetic import polynomials
from belief.arithmetic.scaled import ScaledArray
from tests.belief import evidence_oracles as oracle
from tests.belief.evidence_oracles import fraction, mass, plain

ABC = ["a", "b", "c"]


def test_murphy_on_many_classifiers_stays_sparse():
    rows = np.random.default_rng(0).dirichlet(np.ones(30), 12)
    given = [belief.discount(belief.bayesian(row), rate=0.1) for row in rows]
    mean = oracle.collect((a, v / 12) for source in given for a, v in plain(source).items())
    doubt = Fraction(1, 10)
    powers = {
        a: (v + doubt * (len(a) == 1)) ** 12 - doubt**12 * (len(a) == 1) for a, v in mean.items()
    }
    total = sum(powers.values())
    assert plain(belief.murphy(given)) == {a: value / total for a, value in powers.items()}


@pytest.mark.parametrize("rule", [belief.murphy, belief.dempster])
def test_a_result_too_long_to_hold_is_refused(rule):
    given = [belief.random_mass(range(6), rng=seed) for seed in range(10)]
    with belief.limits(result_bits=1000), pytest.raises(belief.LimitError, match="result_bits"):
        rule(given)


@given(st.lists(st.sampled_from([0, Fraction(1, 3), 1]), min_size=6, max_size=6))
def test_many_symbols_are_valid_exactly_below_total_conflict(values):
    def build(supports):
        return [belief.simple_support(ABC, ABC[i % 3], s) for i, s in enumerate(supports)]

    symbols = sympy.symbols("p0:6")
    result, at = belief.dempster(build(symbols)), dict(zip(symbols, values, strict=True))
    product = oracle.conjunctive(build(values))
    if set(product) == {oracle.EMPTY}:
        with pytest.raises(belief.InputError, match="not valid"):
            result.subs(at)
    else:
        assert plain(result.subs(at)) == oracle.normalized(product)


def test_many_symbols_in_total_conflict():
    u, v = sympy.symbols("u0:6"), sympy.symbols("v0:6")
    both = sympy.Eq(sum(u), 1) & sympy.Eq(sum(v), 1)
    first = belief.MassFunction(range(12), dict(enumerate(u)), assume=both)
    second = belief.MassFunction(range(12), dict(enumerate(v, 6)), assume=both)
    with pytest.raises(belief.TotalConflictError):
        belief.dempster(first, second)


def test_long_quotients_are_in_lowest_terms():
    x, y, z = polynomials.ring_of(sympy.symbols("x y z")).gens
    common = (x + y / 3 + z + 1) ** 3
    for top, bottom in [(x * 4 - 2, 6 - x * y * 2), (x * 0, y + 1), (z / 7, x * y / 5 - 1)]:
        expected = [part.as_expr() for part in (top * common).cancel(bottom * common)]
        assert polynomials.quotient(top * common, bottom * common) == expected[0] / expected[1]


def test_pcr5_of_two_general_sources():
    def build(values):
        return belief.MassFunction.from_array(ABC, [0, *values, 1 - sum(values)], order="binary")

    symbols, values = sympy.symbols("u0:12"), [Fraction(i + 1, 100) for i in range(12)]
    result = belief.pcr5(build(symbols[:6]), build(symbols[6:]))
    at = dict(zip(symbols, map(belief.number, values), strict=True))
    found = {event: fraction(value.xreplace(at)) for event, value in result.items()}
    assert found == oracle.pcr5([build(values[:6]), build(values[6:])])


@given(st.lists(st.tuples(st.sets(st.sampled_from(ABC)), st.integers(0, 9)), min_size=2))
def test_lns_follows_its_definition(supports):
    given = [belief.simple_support(ABC, event, Fraction(s, 10)) for event, s in supports]
    given[0] = belief.conjunctive(given[:2])
    assert plain(belief.lns(given)) == oracle.lns(given)


def test_lns_needs_separable_sources():
    with pytest.raises(belief.InputError, match="not separable"):
        belief.lns(mass("ab", a=0.5, b=0.25, ab=0.25), mass("ab", ab=1))


def test_large_events():
    m = belief.MassFunction(range(1000), {tuple(range(0, 1000, 3)): 0.25, (999, 1): 0.75})
    assert m.belief(i for i in range(0, 1000, 3)) == sympy.Rational(1, 4)
    assert (m.belief([1, 999, 1]), m.plausibility([])) == (sympy.Rational(3, 4), 0)
    for event in ([1, 1000], [1, [2]]):
        with pytest.raises(belief.LabelError, match="Unknown label"):
            m.belief(event)


def test_contexts_that_would_explode_are_refused():
    labels = frozenset(range(40))
    own = dict.fromkeys(labels, 0.1)
    others = {labels - {label}: 0.1 for label in labels}
    for correct, event, rates in [
        (belief.contextual_discount, {0}, own),
        (belief.contextual_reinforce, labels, others),
        (belief.contextual_negate, {0}, others),
    ]:
        with pytest.raises(belief.LimitError, match="fewer contexts"):
            correct(belief.categorical(range(40), event), rates=rates)
    assert len(belief.contextual_discount(belief.vacuous(range(40)), rates=own)) == 1


@pytest.mark.parametrize("kind", ["dissonance", "confusion"])
def test_entropies_of_many_labels(kind):
    assert belief.entropy(belief.bayesian([1] * 2**14, normalize=True), kind) == 14


@pytest.mark.parametrize("place", [0, 30, 80])
@pytest.mark.parametrize("labels", [2, 80])
def test_a_prior_keeps_evidence_against_each_label_small(place, labels):
    against = [
        belief.simple_support(range(80), set(range(80)) - {i}, Fraction(1, i + 2))
        for i in range(80)
    ]
    against.insert(place, belief.bayesian([i < labels for i in range(80)], normalize=True))
    left = [Fraction(i + 1, i + 2) * (i < labels) for i in range(80)]
    with belief.limits(focal_words=10**6):
        assert belief.dempster(against) == belief.bayesian(left, normalize=True)


def test_a_product_that_will_explode_is_refused_ahead():
    labels = frozenset(range(60))
    against = [belief.simple_support(range(60), labels - {label}, 0.5) for label in labels]
    for rule in (belief.dempster, belief.dubois_prade):
        with pytest.raises(belief.LimitError, match="later step"):
            rule(against)
    with belief.limits(focal_words=2**18):
        assert len(belief.conjunctive(against[:18])) == 2**18


@pytest.mark.parametrize("below", [lambda i: 1, lambda i: 10**30 + i], ids=["whole", "unrelated"])
def test_labels_among_chains_and_single_labels(below):
    sets = [{i} for i in range(1, 300, 3)] + [set(range(i, 300)) for i in range(0, 290, 7)]
    values = {frozenset(a): Fraction(i + 1, below(i)) for i, a in enumerate(sets)}
    for count in (100, len(sets)):
        given = dict(list(values.items())[:count])
        m, total = belief.MassFunction(range(300), given, normalize=True), sum(given.values())
        contour = m.contour()
        for label in (0, 1, 64, 151, 299):
            assert contour[label] == sum(v for a, v in given.items() if label in a) / total
            assert m.belief(label) == given.get(frozenset([label]), 0) / total
        least = sum(v * min(i * 7 % 11 for i in a) for a, v in given.items()) / total
        assert m.lower_expectation([i * 7 % 11 for i in range(300)]) == least


def test_averages_of_unrelated_denominators():
    rows = [[Fraction(1, 10**20 + 50 * seed + i) for i in range(50)] for seed in range(2)]
    given = [belief.bayesian(row, normalize=True) for row in rows]
    mean = oracle.collect((a, v / 2) for source in given for a, v in plain(source).items())
    assert plain(belief.weighted_mixture(given)) == mean


def test_weights_on_intersections_need_no_more_work_than_their_masses():
    m = belief.discount(belief.random_mass(range(60), 9, rng=0), rate=0.5)
    with belief.limits(lattice_steps=2**9 * 20):
        assert len(belief.conjunctive_weights(m)) > 200
        assert belief.cautious(m, m) == m


def test_substitution_where_a_shared_denominator_vanishes():
    x, y = sympy.symbols("x y")
    ring = polynomials.ring_of([x, y])
    tops = [ring(x * y), ring(x * (1 - y))]
    array = ScaledArray.over(tops, ring(x))
    assert array.subs({x: sympy.S.Zero}).values() == [y, 1 - y]
    assert array.subs({y: sympy.S.Half}).values() == [sympy.S.Half] * 2


def test_polynomials_too_long_to_multiply_are_refused():
    distinct = [belief.simple_support(ABC, "a", s) for s in sympy.symbols("s:40")]
    for sources in (distinct, distinct[:1] * 10**4):
        with pytest.raises(belief.LimitError, match="term_products"):
            belief.dempster(sources)
    with belief.limits(term_products=11**2):
        assert sympy.degree(belief.conjunctive(distinct[:1] * 20)["a"]) == 20
