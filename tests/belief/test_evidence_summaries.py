"""Constructors, representations, corrections, conditioning and measures, against definitions."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import belief
from tests.belief import evidence_oracles as oracle
from tests.belief.evidence_oracles import EMPTY, collect, fraction, mass, plain, sources

x = sympy.Symbol("x")
THIRD = Fraction(1, 3)
TABLES = {
    "belief": lambda a, b: b and b <= a,
    "plausibility": lambda a, b: a & b,
    "commonality": lambda a, b: a <= b,
    "implicability": lambda a, b: b <= a,
}


def total(masses, test):
    return sum(value for event, value in masses.items() if test(event))


def betting(masses, label):
    return sum(value / len(event) for event, value in masses.items() if label in event)


def jousselme_square(first, second):
    gaps = collect([*plain(first).items(), *((a, -v) for a, v in plain(second).items())])
    ratios = ((Fraction(len(a & b), len(a | b)) if a | b else 1, a, b) for a in gaps for b in gaps)
    return sum(ratio * gaps[a] * gaps[b] for ratio, a, b in ratios) / Fraction(2)


def entropies(m):
    masses = {event: float(value) for event, value in m.items()}

    def mean_log(inner):
        return sum(value * math.log2(inner(a)) for a, value in masses.items())

    def shannon(values):
        return -sum(p / sum(values) * math.log2(p / sum(values)) for p in values if p)

    of_contour = shannon([oracle.plausibility(masses, {label}) for label in m.frame])
    return {
        "nonspecificity": mean_log(len),
        "discord": -mean_log(lambda a: sum(v * len(a & b) / len(b) for b, v in masses.items())),
        "strife": -mean_log(lambda a: sum(v * len(a & b) / len(a) for b, v in masses.items())),
        "dissonance": -mean_log(lambda a: oracle.plausibility(masses, a)),
        "confusion": -mean_log(lambda a: total(masses, a.issuperset)),
        "nguyen": -mean_log(masses.get),
        "pal": -mean_log(lambda a: masses[a] / len(a)),
        "deng": -mean_log(lambda a: masses[a] / (2 ** len(a) - 1)),
        "pignistic": shannon([betting(masses, label) for label in m.frame]),
        "plausibility": of_contour,
        "jirousek_shenoy": of_contour + mean_log(len),
    }


def drawn(seed, size, count, top=1000):
    rng = np.random.default_rng(seed)
    masks = [1 + int.from_bytes(rng.bytes(size)) % (2**size - 1) for _ in range(count)]
    values = rng.integers(1, top, count + 2)
    return belief.MassFunction.from_masks(range(size), [1, 2, *masks], values, normalize=True)


@given(sources(least=1, most=1, sizes=(1, 2, 4)), st.sampled_from(list(TABLES)))
def test_tables_and_their_inverses(given, name):
    (m,) = given
    table, masses = getattr(belief, f"{name}_function")(m), plain(m)
    assert plain(table) == {a: total(masses, lambda b, a=a: TABLES[name](a, b)) for a in table}
    assert getattr(belief, f"mass_from_{name}")(table) == m


@pytest.mark.parametrize("name", TABLES)
def test_tables_with_symbols_and_bad_tables(name):
    m, inverse = mass("ab", _=x / 2, a=x / 2, ab=1 - x), getattr(belief, f"mass_from_{name}")
    table = getattr(belief, f"{name}_function")(m)
    assert inverse(table) == m
    with pytest.raises(belief.PropertyError, match="mass -"):
        inverse(belief.SetFunction(m.frame, lambda event: table[event].subs(x, 2)))
    with pytest.raises(belief.InputError, match="Correct it"):
        inverse(belief.SetFunction(m.frame, lambda event: 0.5))


@given(sources(least=1, most=1))
def test_queries_and_corrections(given):
    (m,) = given
    masses, whole, odd = plain(m), frozenset(m.frame), frozenset(m.frame.labels[1::2])
    for name in ("belief", "plausibility", "commonality"):
        for a in (odd, frozenset({0}), EMPTY, whole):
            assert fraction(getattr(m, name)(a)) == total(masses, lambda b: TABLES[name](a, b))  # noqa: B023

    def moved(target):
        parts = ([(a, v * (1 - THIRD)), (target(a), v * THIRD)] for a, v in masses.items())
        return collect(pair for part in parts for pair in part)

    assert plain(belief.negation(m)) == {whole - a: v for a, v in masses.items()}
    assert plain(belief.discount(m, rate=THIRD)) == moved(lambda a: whole)
    assert plain(belief.contextual_discount(m, rates={odd: THIRD})) == moved(odd.union)
    assert plain(belief.contextual_reinforce(m, rates={odd: THIRD})) == moved(odd.intersection)
    assert plain(belief.contextual_negate(m, rates={odd: THIRD})) == moved(
        lambda a: a ^ whole - odd
    )
    if whole not in masses:
        assert belief.reinforce(belief.discount(m, rate=THIRD), rate=1) == m


@given(sources(least=1, most=1))
def test_conditioning(given):
    (m,) = given
    masses, even = plain(m), frozenset(m.frame.labels[::2])
    for rule, kept in [
        (belief.condition_dempster, collect((a & even, v) for a, v in masses.items() if a & even)),
        (belief.condition_geometric, {a: v for a, v in masses.items() if a and a <= even}),
    ]:
        if not kept:
            with pytest.raises(belief.TotalConflictError):
                rule(m, even)
            continue
        result = rule(m, even)
        assert plain(result) == {a: v / sum(kept.values()) for a, v in kept.items()}
        expected = {a | set(m.frame) - even: v for a, v in plain(result).items()}
        assert plain(belief.ballooning_extension(result, given=even)) == expected
        small = belief.MassFunction(sorted(even, reverse=True), dict(result.items()))
        assert plain(belief.ballooning_extension(small, m.frame)) == expected


@given(sources(least=4, most=4, sizes=(3,)))
def test_transition(given):
    m, *rows = given
    images = {a: oracle.disjunctive([rows[i] for i in a]) if a else {EMPTY: 1} for a in m}
    expected = collect((b, v * w) for a, v in plain(m).items() for b, w in images[a].items())
    assert plain(belief.transition(m, rows)) == expected


def test_variables_in_another_order_are_matched_by_name():
    uv, vu = (belief.Frame.product(dict.fromkeys(names, (0, 1))) for names in ("uv", "vu"))
    wider = belief.Frame.product({"v": (0, 1, 2), "u": (0, 1)})
    grown = belief.ballooning_extension(belief.categorical(uv, uv.where(u=1)), wider)
    assert grown == belief.categorical(wider, wider.where(lambda u, v: u == 1 or v == 2))
    weights = belief.Weights(uv, {uv.where(u=1): 0.5})
    assert weights == belief.Weights(vu, {vu.where(u=1): 0.5})
    assert weights != belief.Weights(vu, {vu.where(v=1): 0.5})


@given(st.lists(st.fractions(0, 1, max_denominator=4), min_size=1, max_size=5))
def test_generalized_bayes(likelihoods):
    expected = collect(
        (a, math.prod(p if i in a else 1 - p for i, p in enumerate(likelihoods)))
        for a in oracle.events(range(len(likelihoods)))
    )
    assert plain(belief.generalized_bayes(likelihoods, normalize=False)) == expected
    models = [belief.simple_support(["yes", "no"], "no", 1 - p) for p in likelihoods]
    assert plain(belief.generalized_bayes(models, observed="yes", normalize=False)) == expected


@given(st.lists(st.integers(0, 5), min_size=1, max_size=70).filter(any))
def test_consonant_constructors(values):
    contour = belief.consonant(values, normalize=True)
    assert list(map(fraction, contour.contour().values())) == [
        Fraction(v, max(values)) for v in values
    ]
    least = belief.least_committed(values, normalize=True)
    assert list(map(fraction, belief.pignistic(least).values())) == [
        Fraction(v, sum(values)) for v in values
    ]
    assert all(a <= b or b <= a for m in (contour, least) for a in m for b in m)


@given(sources(least=2, most=2))
def test_distances_and_transforms(given):
    assert fraction(belief.jousselme_distance(*given) ** 2) == jousselme_square(*given)
    if all(set(m) != {EMPTY} for m in given):
        first, second = (oracle.normalized(plain(m)) for m in given)
        labels = given[0].frame.labels
        assert plain(belief.pignistic(given[0])) == {i: betting(first, i) for i in labels}
        contour = {i: oracle.plausibility(first, {i}) for i in labels}
        transform = {i: value / sum(contour.values()) for i, value in contour.items()}
        assert plain(belief.plausibility_transform(given[0])) == transform
        claim = {i: first.get(frozenset({i}), 0) + THIRD for i in labels}
        rates = {a: v / sum(map(claim.get, a)) for a, v in first.items()}
        shares = {i: claim[i] * total(rates, lambda a, i=i: i in a) for i in labels}
        assert plain(belief.dsmp(given[0], epsilon=THIRD)) == shares
        gap = sum(max(betting(first, i) - betting(second, i), 0) for i in labels)
        assert fraction(belief.pignistic_distance(*given)) == gap


@pytest.mark.parametrize("top", [1000, 2**62])
@pytest.mark.parametrize(("size", "count"), [(5, 100), (30, 40), (300, 35)])
def test_many_focal_sets(size, count, top):
    first, second = drawn(0, size, count, top), drawn(1, size, count, top)
    assert fraction(belief.jousselme_distance(first, second) ** 2) == jousselme_square(
        first, second
    )
    masses = plain(first)
    assert plain(belief.pignistic(first)) == {i: betting(masses, i) for i in range(size)}
    for kind, expected in entropies(first).items() if top == 1000 and size < 100 else ():
        assert float(belief.entropy(first, kind)) == pytest.approx(expected, abs=1e-9)


@given(sources(least=1, most=1, empty=False, sizes=(1, 3, 4, 64)))
def test_entropies(given):
    (m,) = given
    for kind, expected in entropies(m).items():
        assert float(belief.entropy(m, kind)) == pytest.approx(expected, abs=1e-9)
    assert fraction(belief.specificity(m)) == sum(v / len(a) for a, v in plain(m).items())


def test_entropies_are_exact_in_any_base():
    uniform = belief.bayesian([0.25] * 4)
    assert [belief.discord(uniform, base=b) for b in (2, 4, sympy.E)] == [2, 1, 2 * sympy.log(2)]
    assert float(belief.discord(uniform, base=10)) == pytest.approx(math.log10(4))
    assert float(belief.discord(uniform, base=1.5)) == pytest.approx(math.log(4, 1.5))


@pytest.mark.parametrize("value", [0, sympy.Rational(1, 3), 1])
def test_summaries_with_symbols(value):
    m, other = mass("abc", a=x / 2, bc=x / 2, abc=1 - x), mass("abc", b=0.3, ab=0.7)
    at = m.subs(x, value)
    for kind, expected in entropies(at).items():
        assert float(belief.entropy(m, kind).subs(x, value)) == pytest.approx(expected)
    for distance in (belief.jousselme_distance, belief.pignistic_distance):
        assert float(distance(m, other).subs(x, value)) == pytest.approx(float(distance(at, other)))
    for transform in (belief.pignistic, belief.plausibility_transform, belief.dsmp):
        assert {a: p.subs(x, value) for a, p in transform(m).items()} == transform(at)
    for correct in (belief.discount, belief.reinforce):
        assert correct(other, rate=x).subs(x, value) == correct(other, rate=value)
    for rule in (belief.condition_dempster, belief.outer_approximation):
        argument = 1 if rule is belief.outer_approximation else {"a", "b"}
        assert rule(m, argument).subs(x, value) == rule(at, argument)
    assert belief.generalized_bayes([x, 0.5]).subs(x, value) == belief.generalized_bayes(
        [value, 0.5]
    )
    assert belief.consonant([x, 1]).subs(x, value) == belief.consonant([value, 1])


def test_roots_and_logarithms_of_very_long_numbers():
    first = belief.dempster([mass("ab", a=0.001, b=0.002, ab=0.997)] * 1500)
    second = mass("ab", a=0.5, ab=0.5)
    distance = float(belief.jousselme_distance(first, second))
    assert distance == pytest.approx(math.sqrt(jousselme_square(first, second)))
    assert float(belief.entropy(first, "deng")) == pytest.approx(entropies(first)["deng"])
    assert float(belief.weight_of_conflict(first, second)) == pytest.approx(
        -math.log1p(-first["b"] / 2)
    )


@pytest.mark.parametrize("method", ["cluster", "summarize"])
@given(sources(least=1, most=1), st.integers(1, 4))
def test_outer_approximation_is_outer(method, given, count):
    result = belief.outer_approximation(given[0], count, method=method)
    assert len(result) <= count and belief.check_specialization(given[0], result)


def test_clustering_is_the_greedy_merge():
    m = drawn(4, 12, 25, top=10**9)
    clusters = list(plain(m).items())
    while len(clusters) > 5:
        pairs = [(p, q) for i, p in enumerate(clusters) for q in clusters[:i]]
        p, q = min(pairs, key=lambda t: sum(v * len((t[0][0] | t[1][0]) - a) for a, v in t))
        clusters = [c for c in clusters if c not in (p, q)] + [(p[0] | q[0], p[1] + q[1])]
    assert plain(belief.outer_approximation(m, 5)) == collect(clusters)


M = mass("ab", a=0.5, ab=0.5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: belief.discount(M, rate=1.5), "from 0 to 1, not 3/2"),
        (lambda: belief.contextual_discount(M, rates={"zz": 0.5}), "zz"),
        (lambda: belief.condition_dempster(M, {"a", "zz"}), "zz"),
        (lambda: belief.simple_support(["a", "b"], "a", -1), "from 0 to 1"),
        (lambda: belief.bayesian([0.5, 0.6]), "normalize=True"),
        (lambda: belief.consonant([0.5, 0.6]), "normalize=True"),
        (lambda: belief.consonant([0, 0], normalize=True), "0 everywhere"),
        (lambda: belief.consonant([1, x, 1 - x]), "order"),
        (lambda: belief.reinforce(mass("ab", ab=1), rate=0.5), "no other set"),
        (lambda: belief.generalized_bayes([0, 0]), "Every likelihood is 0"),
        (lambda: belief.generalized_bayes([0.5] * 60), "focal_words"),
        (lambda: belief.ballooning_extension(M, ["a", "c"]), "'b'"),
        (lambda: belief.ballooning_extension(M, given="a"), "not within"),
        (lambda: belief.dsmp(M, epsilon=-1), "negative"),
        (lambda: belief.dsmp(mass("ab", ab=1), epsilon=0), "positive epsilon"),
        (lambda: belief.transition(M, {"a": M}), "no value for"),
        (lambda: belief.normalize(mass("ab", _=1)), "total conflict"),
        (lambda: belief.entropy(M, "shannon"), "kinds are"),
        (lambda: belief.entropy(M, "deng", base=1), "above 1"),
        (lambda: belief.entropy(M, "deng", base=2 + sympy.Rational(1, 10**200)), "short"),
        (lambda: belief.nonspecificity(mass("ab", _=0.5, a=0.5)), "normalize"),
        (lambda: belief.outer_approximation(M, 0), "1 or more"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(belief.InputError, match=message):
        call()
