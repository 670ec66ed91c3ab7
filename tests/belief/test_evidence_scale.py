"""Many sources, many symbols and many labels."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import belief
from belief.arithmetic import polynomials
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
