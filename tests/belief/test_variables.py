"""Several variables: against the joint frame built in full, and published networks."""

import itertools
import math
from collections import defaultdict
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import belief
from belief import Frame, MassFunction

BINARY = [True, False]
DOMAINS = {"u": [0, 1], "v": [0, 1, 2], "w": [0, 1], "x": [0, 1], "y": [0, 1]}


def source(domains, names, *focal):
    """Each focal set is a test and a mass; what is left goes to the whole frame."""
    frame = Frame.product({name: domains[name] for name in names})
    masses = {frame.where(test): belief.number(mass) for test, mass in focal}
    if rest := 1 - sum(masses.values()):
        masses[frozenset(frame)] = rest
    return MassFunction(frame, masses)


def joint_marginal(sources, query):
    worlds = [dict(zip(DOMAINS, w, strict=True)) for w in itertools.product(*DOMAINS.values())]
    masses = defaultdict(int)
    for picks in itertools.product(*(m.items() for m in sources)):
        fitting = worlds
        for m, (event, _) in zip(sources, picks, strict=True):
            fitting = [w for w in fitting if tuple(w[n] for n in m.frame.variables) in event]
        if fitting:
            seen = frozenset(tuple(w[name] for name in query) for w in fitting)
            masses[seen] += math.prod(mass for _, mass in picks)
    return {event: mass / sum(masses.values()) for event, mass in masses.items()}


@st.composite
def random_source(draw):
    names = draw(st.lists(st.sampled_from(list(DOMAINS)), min_size=1, max_size=3, unique=True))
    frame = Frame.product({name: draw(st.permutations(DOMAINS[name])) for name in names})
    masks = draw(st.lists(st.integers(0, frame.full), min_size=2, max_size=2))
    return MassFunction.from_masks(frame, [*masks, frame.full], [3, 2, 1], normalize=True)


@given(st.lists(random_source(), min_size=1, max_size=5))
def test_local_computation_equals_the_joint_frame(sources):
    names = sorted({name for m in sources for name in m.frame.variables})
    for name, found in belief.marginals(sources).items():
        assert dict(found.items()) == joint_marginal(sources, [name])
    assert dict(belief.marginal(sources, names[::-2]).items()) == joint_marginal(
        sources, names[::-2]
    )


def test_the_captains_problem():
    # github cran/dst@c01e31d inst/doc/Captain_Example.html (after Almond 1989, Shenoy 2015)
    domains = {"A": range(7), "D": range(4), "S": range(4), **dict.fromkeys("LFMWR", BINARY)}
    sources = [
        source(domains, "ADS", (lambda A, D, S: A == D + S, 1)),
        source(domains, "DLFM", (lambda D, L, F, M: D == L + F + M, 1)),
        source(domains, "SWR", (lambda S, W, R: S == W + R, 0.9)),
        source(domains, "FW", (lambda F, W: F == W, 0.8)),
        source(domains, "MR", (lambda M, R: not M or R, 0.1), (lambda M, R: not M or not R, 0.7)),
        source(domains, "MR", (lambda M, R: M or R, 0.2), (lambda M, R: M or not R, 0.2)),
        source(domains, "L", (lambda L: L, 0.3), (lambda L: not L, 0.5)),
        source(domains, "F", (lambda F: F, 0.2), (lambda F: not F, 0.6)),
        source(domains, "M", (lambda M: not M, 1)),
    ]
    published = {
        "4": "0.00864",
        "3": "0.02304",
        "2": "0.04032",
        "1": "0.06912",
        "0": "0.0432",
        "34": "0.03384",
        "23": "0.0612",
        "12": "0.11592",
        "01": "0.15768",
        "24": "0.00864",
        "13": "0.02304",
        "02": "0.0144",
        "234": "0.02736",
        "123": "0.04176",
        "012": "0.09216",
        "2345": "0.006",
        "1234": "0.07192",
        "0123": "0.10416",
        "12345": "0.01",
        "01234": "0.0436",
        "012345": "0.004",
    }
    assert dict(belief.marginal(sources, "A").items()) == {
        frozenset((int(day),) for day in days): Fraction(mass) for days, mass in published.items()
    }


def chest_clinic(either):
    # dlib Bayesian-network test. Rows run over the parents' values, true first.
    nodes = {
        "asia": ([], [0.01]),
        "smoke": ([], [0.5]),
        "tub": (["asia"], [0.05, 0.01]),
        "lung": (["smoke"], [0.1, 0.01]),
        "bronc": (["smoke"], [0.6, 0.3]),
        "either": (["tub", "lung"], either),
        "xray": (["either"], [0.98, 0.05]),
        "dysp": (["either", "bronc"], [0.9, 0.7, 0.8, 0.1]),
    }
    for name, (parents, chances) in nodes.items():
        family = Frame.product(dict.fromkeys([*parents, name], BINARY))
        for row, chance in zip(
            itertools.product(BINARY, repeat=len(parents)), chances, strict=True
        ):
            p = belief.number(chance)
            own = MassFunction(Frame.product({name: BINARY}), {(True,): p, (False,): 1 - p})
            yield belief.embed_conditional(
                own, family, given=family.where(**dict(zip(parents, row, strict=True)))
            )


def test_the_chest_clinic():
    prior = belief.marginals(chest_clinic([1, 1, 1, 0]))
    published = {
        "tub": "0.0104",
        "lung": "0.055",
        "either": "0.064828",
        "xray": "0.11029004",
        "dysp": "0.4359706",
    }
    for name, chance in published.items():
        assert prior[name].belief((True,)) == prior[name].plausibility((True,)) == Fraction(chance)
    seen = [
        MassFunction(Frame.product({n: BINARY}), {(True,): 1}) for n in ("asia", "xray", "smoke")
    ]
    posterior = belief.marginals([*chest_clinic([0.99, 0.99, 0.99, 0.01]), *seen])
    published = {
        "tub": 0.253508694039,
        "either": 0.77856184024,
        "lung": 0.507017388,
        "bronc": 0.6,
        "dysp": 0.753568552,
    }
    for name, chance in published.items():
        assert float(posterior[name].belief((True,))) == pytest.approx(chance, abs=1e-9)


@pytest.mark.parametrize(
    ("length", "strength"), [(200, sympy.Rational(99, 100)), (5, sympy.Symbol("r"))]
)
def test_support_fades_along_a_chain(length, strength):
    frames = [Frame.product({i: BINARY, i + 1: BINARY}) for i in range(length)]
    links = [belief.simple_support(f, set(f) - {(True, False)}, support=strength) for f in frames]
    start = MassFunction(Frame.product({0: BINARY}), {(True,): 1})
    found = belief.marginals([start, *links])
    assert [found[i].belief((True,)) for i in range(length + 1)] == [
        strength**i for i in range(length + 1)
    ]


def test_coarsening_undoes_refinement_and_keeps_beliefs():
    parts = {"wet": ["rain", "snow"], "dry": "sun"}
    m = MassFunction(["wet", "dry"], {"wet": 0.5, "dry": 0.2, ("wet", "dry"): 0.3})
    assert belief.coarsen(belief.refine(m, parts), parts) == m
    fine = MassFunction(["sun", "rain", "snow"], {"rain": 0.6, ("snow", "sun"): 0.4})
    assert belief.coarsen(fine, parts).belief("wet") == fine.belief(parts["wet"])
    assert belief.coarsen(fine, parts, inner=True) == MassFunction(
        ["wet", "dry"], {(): 0.6, "dry": 0.4}
    )
    for bad in (
        {"wet": ["rain"], "dry": "sun"},
        {"wet": fine.frame, "dry": "sun"},
        {"all": fine.frame, "none": []},
    ):
        with pytest.raises(belief.LabelError):
            belief.coarsen(fine, bad)


def test_bad_networks_are_refused():
    yes, no = (MassFunction(Frame.product({"u": BINARY}), {(value,): 1}) for value in BINARY)
    other = source(DOMAINS, "v")
    with pytest.raises(belief.InputError, match="conflict"):
        belief.marginal([yes, no, other], "v")
    with pytest.raises(belief.LabelError, match="zz"):
        belief.marginal([yes], "zz")
    with pytest.raises(belief.LabelError, match="7"):
        belief.marginals([yes], 7)
    with pytest.raises(belief.FrameMismatchError, match="'v'"):
        belief.marginal([other, source({"v": BINARY}, "v")], "v")
    with pytest.raises(belief.InputError, match=r"Frame\.product"):
        belief.marginal([MassFunction(["a"], {"a": 1})], "a")


def test_product_frames_are_matched_by_their_variables():
    def knowing_u(*names):
        return source(dict.fromkeys("uvw", BINARY), names, (lambda u: u, 1))

    assert belief.dempster(knowing_u("u", "v"), knowing_u("v", "u")) == knowing_u("u", "v")
    with pytest.raises(belief.FrameMismatchError, match="variables"):
        belief.dempster(knowing_u("u", "v"), knowing_u("u", "w"))
