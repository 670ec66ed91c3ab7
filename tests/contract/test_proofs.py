"""Every public check comes with a proof, and `verify()` rejects that proof once it is altered."""

import dataclasses
import inspect
from dataclasses import replace

import pytest
import sympy
from sympy import Rational

import belief
import credal
import predictive
from belief import Capacity, MassFunction
from tests.contract.specimens import TINY

ABC = ["a", "b", "c"]
x = sympy.Symbol("x")


def by_size(single, pair, assume=None):
    return Capacity(ABC, lambda event: [0, single, pair, 1][len(event)], assume=assume)


def game(**values):
    return belief.SetFunction(ABC, {tuple(name): v for name, v in values.items()}, default=0)


EVEN, VACUOUS = by_size("1/3", "2/3"), by_size(0, 0)
GREEDY, MEAN = by_size("1/2", "3/5"), by_size("1/5", "1/4")
SHARP = MassFunction(ABC, {"a": "1/2", ("a", "b"): "1/2"})
BLUNT = MassFunction(ABC, {("a", "b"): "3/4", tuple(ABC): "1/4"})
COINS = credal.CredalSet.from_vertices(range(4), [[0.5, 0, 0, 0.5], [0, 0.5, 0.5, 0]])
HALVES = [{0, 2}, [{0, 1}, {2, 3}]]


def modular(a, b):
    return [a | b, a & b], [a, b]


CHECKS = {  # arguments for which the property holds, and arguments for which it fails
    belief.check_monotone: ([EVEN], [game(a=1)]),
    belief.check_2_monotone: ([EVEN], [GREEDY]),
    belief.check_k_monotone: ([EVEN, 3], [by_size(0, "1/2"), 3]),
    belief.check_k_alternating: ([EVEN, 2], [VACUOUS, 2]),
    belief.check_belief_function: ([EVEN], [by_size(0, "1/2")]),
    belief.check_superadditive: ([EVEN], [GREEDY]),
    belief.check_subadditive: ([EVEN], [VACUOUS]),
    belief.check_additive: ([EVEN], [VACUOUS]),
    belief.check_k_additive: ([EVEN, 1], [VACUOUS, 2]),
    belief.check_law: ([EVEN, modular], [GREEDY, modular]),
    belief.check_symmetric: ([EVEN], [SHARP]),
    belief.check_necessity: ([VACUOUS], [EVEN]),
    belief.check_possibility: ([by_size(1, 1)], [EVEN]),
    belief.check_pl_inclusion: ([SHARP, BLUNT], [BLUNT, SHARP]),
    belief.check_q_inclusion: ([SHARP, BLUNT], [BLUNT, SHARP]),
    belief.check_specialization: ([SHARP, BLUNT], [BLUNT, SHARP]),
    credal.check_avoids_sure_loss: ([MEAN], [GREEDY]),
    credal.check_coherent: ([EVEN], [MEAN]),
    credal.check_dilation: ([COINS, *HALVES], [belief.precise([0.25] * 4), *HALVES]),
}
every_check = pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)


def test_no_public_check_is_left_out():
    public = [getattr(p, name) for p in (belief, credal, predictive) for name in p.__all__]
    functions = filter(inspect.isfunction, public)
    assert {f for f in functions if f.__annotations__.get("return") == "Verdict"} == set(CHECKS)


@every_check
def test_an_answer_cannot_be_changed(check):
    holds, fails = (check(*arguments) for arguments in CHECKS[check])
    assert (holds.holds, fails.holds) == (True, False) and holds.verify() and fails.verify()
    fakes = {
        "denied": replace(holds, holds=False, condition=None),
        "refuted by another's witness": replace(fails, subject=holds.subject),
        "asserted": replace(fails, holds=True, condition=None, witness=None),
        "proved by another's certificate": replace(holds, subject=fails.subject),
        "left open": replace(holds, holds=None),
        "with the wrong condition": replace(holds, condition=sympy.false),
        "called undecided": replace(holds, undecided=True),
        "with a region": replace(holds, region=sympy.Interval(0, 1)),
        "of another property": replace(holds, claim="a counterexample"),
    }
    assert [name for name, fake in fakes.items() if fake.verify()] == []


def nudged(value):
    """Copies of a proof, in each of which one number is larger by 1e-30."""
    if isinstance(value, Rational):
        yield value + TINY
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            for other in nudged(getattr(value, field.name)):
                yield replace(value, **{field.name: other})
    elif isinstance(value, dict):
        yield from ({**value, key: other} for key in value for other in nudged(value[key]))
    elif isinstance(value, tuple):
        make = getattr(value, "_make", tuple)
        for place, entry in enumerate(value):
            yield from (make([*value[:place], n, *value[place + 1 :]]) for n in nudged(entry))


@every_check
def test_no_number_of_a_witness_can_be_changed(check):
    verdict = check(*CHECKS[check][1])
    fakes = list(nudged(verdict.witness))
    assert fakes and [w for w in fakes if replace(verdict, witness=w).verify()] == []


@every_check
@pytest.mark.parametrize("junk", ["text", 3, (), [None]])
def test_what_is_no_proof_is_rejected(check, junk):
    holds, fails = (check(*arguments) for arguments in CHECKS[check])
    assert not replace(fails, witness=junk).verify()
    assert holds.certificate is None or not replace(holds, certificate=junk).verify()
    for field in dataclasses.fields(fails.witness):
        if getattr(fails.witness, field.name):
            assert not replace(fails, witness=replace(fails.witness, **{field.name: junk})).verify()


@pytest.mark.parametrize("prove", [credal.prove_lower, credal.prove_upper])
@pytest.mark.parametrize("given", [None, ["a", "b"]])
def test_no_number_of_a_bound_can_be_changed(prove, given):
    box = credal.CredalSet.from_intervals(ABC, [0.1, 0.1, 0.3], [0.9, 0.4, 0.5])
    bound = prove(box, [3, -1, 2], given=given)
    assert bound.verify()
    side = "upper" if bound.statement.lower is None else "lower"
    for step in (-TINY, TINY):
        statement = replace(bound.statement, **{side: bound.value + step})
        assert not replace(bound, statement=statement).verify()
    assert not any(replace(bound, distribution=p).verify() for p in nudged(bound.distribution))
    assert not replace(bound, stakes=bound.stakes[1:]).verify()
    for name in ("statement", "distribution", "stakes", "layers"):
        assert not any(replace(bound, **{name: junk}).verify() for junk in ("text", 3, [None]))


def test_the_verdicts_of_a_report_can_be_checked():
    report = credal.classify(by_size(0, x, assume=x <= Rational(2, 3)))
    verdicts = [verdict for _, verdict in report.verdicts]
    open_ones = [verdict for verdict in verdicts if verdict.holds is None]
    assert open_ones and all(verdict.verify() for verdict in verdicts)
    for verdict in open_ones:
        assert not replace(verdict, condition=~verdict.condition).verify()
        assert not replace(verdict, region=sympy.Interval(0, Rational(2, 3))).verify()
