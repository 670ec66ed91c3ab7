"""Worked examples. Each names the test or manual that it is taken from, and what that quotes."""

import numpy as np
import pytest
import sympy
from sympy import Rational

import belief
from tests.belief.evidence_oracles import mass

PYDS = mass("abcd", a=0.4, b=0.2, ad=0.1, abcd=0.3), mass("abcd", b=0.5, c=0.2, ac=0.3)
DENOEUX = mass("abc", ab=0.3, bc=0.5, abc=0.2), mass("abc", b=0.3, bc=0.4, abc=0.3)
SUBNORMAL = mass("abc", _=0.1, ab=0.3, bc=0.6), mass("abc", _=0.1, b=0.5, bc=0.4)


def on_two_labels(result):
    return [float(result[event]) for event in ("A", "B", {"A", "B"})]


def test_zadeh_in_the_dst_vignette():
    doctors = mass("MTC", M=0.99, T=0.01), mass("MTC", C=0.99, T=0.01)
    assert belief.dempster(*doctors) == mass("MTC", T=1)
    either = belief.disjunctive(*doctors)
    assert either == mass("MTC", T=0.0001, TC=0.0099, MC=0.9801, MT=0.0099)
    transform = [float(value) for value in belief.plausibility_transform(either).values()]
    assert transform == pytest.approx([0.49502, 0.00995, 0.49502], abs=5e-6)


def test_zadeh_in_evidencelib_after_dezert_and_smarandache():
    doctors = mass("MTC", M=0.9, T=0.1), mass("MTC", C=0.9, T=0.1)
    assert belief.yager(*doctors) == mass("MTC", T=0.01, MTC=0.99)
    assert belief.pcr5(*doctors) == mass("MTC", M=0.486, C=0.486, T=0.028)


def test_combinations_in_pyds():
    assert belief.conjunctive(PYDS) == mass("abcd", _=0.45, a=0.15, b=0.25, c=0.06, ac=0.09)
    assert belief.dempster(PYDS) == mass("abcd", a="15/55", b="25/55", c="6/55", ac="9/55")
    assert belief.disjunctive(PYDS) == mass(
        "abcd", ab=0.2, ac=0.2, b=0.1, bc=0.04, abc=0.06, abd=0.05, acd=0.05, abcd=0.3
    )


def test_conditioning_and_transforms_in_pyds():
    m, tenth = PYDS[0], Rational(1, 10)
    assert belief.condition_dempster(m, {"a", "d"}) == mass("abcd", a=0.5, ad=0.5)
    unnormalized = belief.condition_dempster(m, {"a", "d"}, normalize=False)
    assert unnormalized == mass("abcd", _=0.2, a=0.4, ad=0.4)
    for function, expected in [
        (belief.belief_function, {"a": 4, "ad": 5, "abcd": 10}),
        (belief.plausibility_function, {"a": 8, "b": 5, "ad": 8, "abcd": 10}),
        (belief.commonality_function, {"a": 8, "b": 5, "ad": 4, "abcd": 3}),
    ]:
        assert {event: function(m)[set(event)] / tenth for event in expected} == expected
    assert [1000 * value for value in belief.pignistic(m).values()] == [525, 275, 75, 125]
    posterior = belief.generalized_bayes([0.3, 0.8, 0], frame=["a", "b", "c"])
    assert posterior == mass("abc", ab="24/86", a="6/86", b="56/86")


def test_least_committed_in_pyds_after_aregui_and_denoeux_2008_example_1():
    result = belief.least_committed([0.7, 0.2, 0.1], frame=["a", "b", "c"])
    assert result == mass("abc", a=0.5, ab=0.2, abc=0.3)


def test_evidencelib_after_smarandache_and_dezert_2004_example_12_2():
    sources = mass("AB", A=0.7, B=0.1, AB=0.2), mass("AB", A=0.5, B=0.4, AB=0.1)
    dempster, pcr5 = on_two_labels(belief.dempster(sources)), on_two_labels(belief.pcr5(sources))
    assert dempster == pytest.approx([0.776119, 0.194030, 0.029851], abs=5e-7)
    assert pcr5 == pytest.approx([0.739849, 0.240151, 0.02], abs=1e-6)


@pytest.mark.parametrize(
    ("rule", "more", "expected"),
    [
        (belief.pcr5, [], [0.723281, 0.182460, 0.094259]),
        (belief.pcr6, [], [0.743496, 0.162245, 0.094259]),
        (belief.pcr6, [mass("AB", AB=1)], [0.647113, 0.128342, 0.224545]),
    ],
)
def test_evidencelib_after_dezert_dezert_and_smarandache_2021_examples_2_and_4(
    rule, more, expected
):
    rows = [(0.6, 0.1, 0.3), (0.5, 0.3, 0.2), (0.4, 0.1, 0.5)]
    sources = [mass("AB", A=a, B=b, AB=both) for a, b, both in rows]
    assert on_two_labels(rule(sources + more)) == pytest.approx(expected, abs=1e-6)


def test_cautious_and_its_weights_in_pyds_after_denoeux_2008():
    assert belief.cautious(DENOEUX) == mass("abc", b=0.6, ab=0.12, bc=0.2, abc=0.08)
    expected = {"b": "7/4", ("a", "b"): "2/5", ("b", "c"): "2/7"}
    assert belief.conjunctive_weights(DENOEUX[0]) == belief.Weights(["a", "b", "c"], expected)


def test_bold_and_its_weights_in_bft_after_denoeux_2008_table_5():
    expected = mass("abc", _="1/168", b="5/168", ab="3/28", bc="3/14", abc="9/14")
    assert belief.bold(SUBNORMAL) == expected
    weights = {("a", "b"): 0.25, ("b", "c"): "1/7", ("a", "b", "c"): 2.8}
    assert belief.disjunctive_weights(SUBNORMAL[0]) == belief.Weights(["a", "b", "c"], weights)


def test_discounting_in_bft_and_evtools_after_mercier_et_al_examples_1_and_2():
    m, discounted = mass("ahr", a=0.5, r=0.5), belief.contextual_discount
    assert belief.discount(m, rate=0.4) == mass("ahr", a=0.3, r=0.3, ahr=0.4)
    assert discounted(m, rates={("a", "h", "r"): 0.4}) == mass("ahr", a=0.3, r=0.3, ahr=0.4)
    assert discounted(m, rates={"a": 0.4}) == mass("ahr", a=0.5, r=0.3, ar=0.2)
    assert discounted(m, rates={"h": 0.6}) == mass("ahr", a=0.2, ah=0.3, r=0.2, hr=0.3)


def test_jousselme_in_evidencelib_after_jiang_2017_table_2():
    frame = range(1, 21)
    reference, distances = belief.categorical(frame, range(1, 6)), []
    for k in frame:
        masks = [0b1110, 1 << 6, 2**20 - 1, 2**k - 1]
        moving = belief.MassFunction.from_masks(frame, masks, [0.05, 0.05, 0.1, 0.8])
        distances.append(float(belief.jousselme_distance(moving, reference)))
    expected = [0.7858, 0.6866, 0.5705, 0.4237, 0.1323, 0.3884, 0.5029, 0.5705, 0.6187, 0.6554]
    expected += [0.6844, 0.7082, 0.7281, 0.7451, 0.7599, 0.7730, 0.7846, 0.7951, 0.8046, 0.8133]
    assert distances == pytest.approx(expected, abs=1e-4)


# The rest are inputs on which other tools have gone wrong; the values follow from the definitions.


@pytest.mark.parametrize("count", [400, 2500])
def test_long_fusions_lose_nothing(count):
    sources = [mass("ab", a=0.9, b=0.1)] * count + [mass("ab", a=0.1, b=0.9)] * count
    assert belief.dempster(sources) == mass("ab", a=0.5, b=0.5)
    np.random.default_rng(0).shuffle(order := np.arange(2 * count))
    assert belief.dempster(sources[i] for i in order) == mass("ab", a=0.5, b=0.5)


def test_a_zero_vetoes_until_it_is_discounted():
    rows = [belief.bayesian(row) for row in [(0.7, 0.2, 0.1), (0.6, 0.1, 0.3), (0, 0.5, 0.5)]]
    assert belief.dempster(rows) == belief.bayesian([0, "2/5", "3/5"])
    assert belief.conflict(rows) == Rational(39, 40)
    softened = belief.dempster(*rows[:2], belief.discount(rows[2], rate="1/10"))
    assert softened == belief.bayesian([84, 22, 33], normalize=True)


def test_classifier_rows():
    rows = np.array([[0.6, 0.3, 0.1], [0.2, 0.5, 0.3]])
    assert belief.dempster(map(belief.bayesian, rows)) == belief.bayesian([0.4, 0.5, 0.1])


def test_pcr_is_not_a_fold():
    sources = mass("ab", a=0.5, ab=0.5), mass("ab", a=0.25, ab=0.75), mass("ab", b=0.5, ab=0.5)
    assert belief.pcr5(sources) == mass("ab", a="219/560", b="177/560", ab="41/140")
    assert belief.pcr6(sources) == mass("ab", a="233/560", b="163/560", ab="41/140")


def test_pignistic_with_mass_on_the_empty_set():
    result = belief.pignistic(mass("ab", _=0.2, a=0.3, ab=0.5))
    assert result == {"a": Rational(11, 16), "b": Rational(5, 16)}


def test_weight_of_conflict_states_its_base():
    sources = mass("ab", a=0.5, ab=0.5), mass("ab", b=0.5, ab=0.5)
    assert belief.weight_of_conflict(sources) == sympy.log(Rational(4, 3))
    assert float(belief.weight_of_conflict(sources, base=2)) == pytest.approx(np.log2(4 / 3))
    assert belief.weight_of_conflict(mass("ab", a=1), mass("ab", b=1)) == sympy.oo
