"""The evidence calculus straight from its definitions, on dicts from frozensets to fractions."""

import itertools
import math
from collections import defaultdict
from fractions import Fraction

from hypothesis import strategies as st

import belief

EMPTY = frozenset()


def mass(labels, **masses):
    """`mass("abc", a=0.5, bc=0.5)`; `_` is the empty set."""
    return belief.MassFunction(list(labels), {tuple(k.strip("_")): v for k, v in masses.items()})


def fraction(value):
    return Fraction(int(value.p), int(value.q))


def plain(model):
    return {event: fraction(value) for event, value in model.items()}


def events(labels):
    sizes = range(len(labels) + 1)
    return [frozenset(c) for size in sizes for c in itertools.combinations(labels, size)]


def collect(pairs):
    totals = defaultdict(Fraction)
    for event, value in pairs:
        totals[event] += value
    return {event: value for event, value in totals.items() if value}


def choices(sources):
    for choice in itertools.product(*(plain(source).items() for source in sources)):
        sets, masses = zip(*choice, strict=True)
        yield sets, masses, math.prod(masses)


def conjunctive(sources):
    return collect((frozenset.intersection(*s), p) for s, _, p in choices(sources))


def disjunctive(sources):
    return collect((frozenset.union(*s), p) for s, _, p in choices(sources))


def normalized(masses):
    return {event: v / (1 - masses.get(EMPTY, 0)) for event, v in masses.items() if event}


def yager(sources):
    return collect((a or frozenset(sources[0].frame), v) for a, v in conjunctive(sources).items())


def dubois_prade(sources):
    return collect(
        (frozenset.intersection(*s) or frozenset.union(*s), p) for s, _, p in choices(sources)
    )


def pcr(sources, claim):
    pairs = []
    for sets, masses, product in choices(sources):
        claims = {a: claim(m for b, m in zip(sets, masses, strict=True) if a == b) for a in sets}
        if meet := frozenset.intersection(*sets):
            claims = {meet: 1}
        pairs += [(a, product * share / sum(claims.values())) for a, share in claims.items()]
    return collect(pairs)


def pcr5(sources):
    return pcr(sources, math.prod)


def pcr6(sources):
    return pcr(sources, sum)


def lns(sources):
    tables = [weights(source) for source in sources]
    groups = {a: [table[a] for table in tables if table[a] != 1] for a in tables[0]}
    count = sum(map(len, groups.values())) or 1
    softened = {a: 1 - Fraction(len(g), count) * (1 - math.prod(g)) for a, g in groups.items()}
    return from_weights(sources[0].frame, softened)


def commonality(masses, event):
    return sum(value for focal, value in masses.items() if event <= focal)


def plausibility(masses, event):
    return sum(value for focal, value in masses.items() if event & focal)


def weights(source):
    masses, every = plain(source), events(source.frame.labels)
    return {
        a: math.prod(
            commonality(masses, b) ** (1 if len(b - a) % 2 else -1) for b in every if a <= b
        )
        for a in every[:-1]
    }


def from_weights(frame, table):
    result = {frozenset(frame): Fraction(1)}
    for a, w in table.items():
        result = collect(p for b, v in result.items() for p in ((b, v * w), (a & b, v * (1 - w))))
    return result


def cautious(sources):
    tables = [weights(source) for source in sources]
    return from_weights(sources[0].frame, {a: min(t[a] for t in tables) for a in tables[0]})


@st.composite
def sources(draw, least=2, most=4, sizes=(1, 2, 3, 4, 63, 64, 130), empty=True, frame=False):
    """Masses on one frame, over short or long denominators, or over unrelated ones."""
    size = draw(st.sampled_from(sizes))
    full = (1 << size) - 1
    # Wide sets are unions of four blocks, so that they still meet, miss and repeat.
    blocks = [sum(1 << i for i in range(start, size, 4)) for start in range(min(size, 4))]
    masks = [sum(b for i, b in enumerate(blocks) if n >> i & 1) for n in range(1 << len(blocks))]
    huge = st.integers(10**70, 10**80)
    numbers = draw(
        st.sampled_from(
            [
                st.integers(1, 9),
                st.integers(1, 2**31),
                st.integers(2**59, 2**62),
                st.builds(Fraction, huge, huge),
            ]
        )
    )
    made = []
    for _ in range(draw(st.integers(least, most))):
        keys = st.sampled_from(masks[not empty :])
        given = draw(st.dictionaries(keys, numbers, min_size=1, max_size=5))
        if frame:
            given[full] = draw(numbers)
        values = list(given.values())
        made.append(
            belief.MassFunction.from_masks(range(size), list(given), values, normalize=True)
        )
    return made
