"""The calls that the manual lists for other libraries, against those libraries."""

import numpy as np
import pytest
import sympy

import belief

LABELS = list("abcd")


@pytest.fixture
def cases(effort):
    """Triples of sources, each with mass on the frame."""
    rng = np.random.default_rng(0)
    draws = (belief.random_mass(LABELS, 3, denominator=50, rng=rng) for _ in range(18 * effort))
    made = [belief.discount(m, rate=0.1) for m in draws]
    return list(zip(made[::3], made[1::3], made[2::3], strict=True))


def floats(values):
    return {key: float(value) for key, value in values.items() if abs(value) > 1e-11}


def same(ours, theirs):
    if hasattr(ours, "items"):
        return floats(ours) == pytest.approx(floats(theirs), abs=1e-9)
    return float(ours) == pytest.approx(theirs, abs=1e-9)


def test_pyds(cases):
    pyds = pytest.importorskip("pyds")
    for a, b, c in cases:
        p, q, r = (pyds.MassFunction(floats(m)) for m in (a, b, c))
        likelihoods = floats(belief.pignistic(a))
        pairs = [
            (belief.dempster(a, b, c), p.combine_conjunctive([q, r])),
            (belief.conjunctive(a, b), p.combine_conjunctive(q, normalization=False)),
            (belief.disjunctive(a, b), p | q),
            (belief.weight_of_conflict(a, b), p.conflict(q)),
            (belief.condition_dempster(a, {"a", "b"}), p.condition({"a", "b"})),
            (belief.belief_function(a), p.bel()),
            (belief.plausibility_function(a), p.pl()),
            (belief.pignistic(a), p.pignistic().to_dict()),
            (belief.entropy(a, "pal"), p.local_conflict()),
            (belief.nonspecificity(a), p.hartley_measure()),
            (belief.generalized_bayes(likelihoods), p.gbt(list(likelihoods.items()))),
            (belief.least_committed(belief.pignistic(a)), p.pignistic_inverse(p.pignistic())),
        ]
        assert [place for place, pair in enumerate(pairs) if not same(*pair)] == []


def test_pybelief(cases):
    pybelief = pytest.importorskip("pybelief")
    for a, b, _ in cases:
        p, q = (pybelief.MassFunction(LABELS, named_focal_elements=floats(m)) for m in (a, b))
        pairs = [
            (belief.dempster(a, b), (p & q).focal_sets()),
            (belief.conjunctive(a, b), (p | q).focal_sets()),
            (belief.yager(a, b), p.combine_yager(q).focal_sets()),
            (belief.discount(a, rate=0.2), p.discount(0.2).focal_sets()),
            (belief.conflict(a, b), p.conflict(q)),
            (belief.plausibility_transform(a), p.plausibility_transform()),
            (belief.nonspecificity(a), p.specificity()),
            (belief.entropy(a, "deng"), p.entropy_deng()),
        ]
        assert [place for place, pair in enumerate(pairs) if not same(*pair)] == []


def test_evidencelib(cases):
    frame = pytest.importorskip("evidencelib").Frame.dst(LABELS)
    rules = [
        "dempster",
        "disjunctive",
        "yager",
        "dubois_prade",
        "pcr1",
        "pcr2",
        "pcr3",
        "pcr4",
        "pcr5",
        "pcr6",
    ]

    def read(result):
        return {frozenset(key.split("|")): value for key, value in result.to_dict().items()}

    for given in cases:
        a, b, _ = given
        p, q, r = (frame.mass({"|".join(k): v for k, v in floats(m).items()}) for m in given)
        for name in [*rules, "pcr5_plus", "pcr6_plus"]:
            assert same(getattr(belief, name)(a, b), read(getattr(p, name)(q))), name
            assert same(getattr(belief, name)(given), read(getattr(p, name)(q, r))), name
        pairs = [
            (belief.discount(a, rate=0.2), read(p.discount(0.8))),
            (belief.dsmp(a), p.dsmp()),
            (belief.entropy(a, "strife"), p.strife()),
            (belief.jousselme_distance(a, b), p.jousselme_distance(q)),
        ]
        assert [place for place, pair in enumerate(pairs) if not same(*pair)] == []


def test_evtools(cases):
    pytest.importorskip("evtools")
    from evtools import combinations, corrections
    from evtools.dsvector import DSVector

    def theirs(m):
        return DSVector.from_sparse(LABELS, floats(m))

    rates = {frozenset("ab"): sympy.Rational(1, 5), frozenset("cd"): sympy.Rational(2, 5)}
    betas = {context: float(1 - rate) for context, rate in rates.items()}
    doubt = belief.contextual_discount(belief.categorical(LABELS, ()), rates=rates)
    trust = belief.contextual_reinforce(belief.vacuous(LABELS), rates=rates)
    for a, b, _ in cases:
        p, q, negated = theirs(a), theirs(b), [belief.negation(a), belief.negation(b)]
        weak = belief.contextual_discount(a, rates=rates)
        strong = belief.contextual_reinforce(a, rates=rates)
        given = belief.condition_dempster(a, {"a", "b"}, normalize=False)
        pairs = [
            (belief.cautious(a, b), combinations.cautious(p, q)),
            (belief.bold(negated), combinations.bold(*map(theirs, negated))),
            (given, combinations.condition(p, frozenset("ab"))),
            (
                belief.ballooning_extension(given, given={"a", "b"}),
                combinations.decondition(theirs(given), frozenset("ab")),
            ),
            (belief.discount(a, rate=0.2), corrections.discount(p, 0.8)),
            (weak, corrections.theta_contextual_discount(p, betas)),
            (strong, corrections.contextual_reinforce(p, betas)),
            (belief.contextual_negate(a, rates=rates), corrections.contextual_negate(p, betas)),
            (
                belief.decombine_disjunctive(weak, doubt),
                corrections.contextual_dediscount(theirs(weak), betas),
            ),
            (
                belief.decombine_conjunctive(strong, trust),
                corrections.contextual_dereinforce(theirs(strong), betas),
            ),
        ]
        assert [place for place, (m, v) in enumerate(pairs) if not same(m, v.sparse)] == []
