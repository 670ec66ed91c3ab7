"""Whatever a file holds, reading it gives a result or one of our errors."""

import contextlib
import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import belief
import credal
import predictive
from tests.files.specimens import SAMPLES, text

READERS = [
    predictive.read,
    predictive.read_counts,
    belief.read_masses,
    belief.read_capacity,
    credal.read_acts,
    credal.read_assessments,
    credal.read_cdd,
]
_OPERANDS = "0 1 2 0.5 1/3 1e9 1e-99 9^99 a b x ( ) ( )"
_OPERATIONS = (
    ", + - * / ^ < <= = != & | ~ True sqrt( log( exp( Max( Abs( floor( gamma( erfinv( "
    "Piecewise(( CRootOf( Mod( pi() oo() Eq("
)
WORDS = f"{_OPERANDS} {_OPERATIONS}".split()
PIECES = [
    *WORDS,
    *',;\t"{}[]|#?%\n\n\\ \ufeff',
    *("", "\n,\n", "set", "mass", "value", "count", "lower", "given", "act", "Total", "NA", "end"),
    *("\n# frame: ", "\n# assume: ", "\n# symbols: ", "\n# order: size\n", "\nlinearity 1 1\n"),
]
VALUES = [
    *(None, True, False, 0, 1, -1, 2, 10**30, 0.5, "", "a", "x", "1/0", "1/2", "x < 0", "core"),
    *(
        [],
        {},
        [[]],
        [0],
        [1, 0],
        ["Add"],
        ["Pow", 0, -1],
        ["oo"],
        ["Lt", "x", 0],
        ["Pair", 1, True],
    ),
    *({"kind": "frame", "frame": [1]}, {"variables": []}, {"set": []}, {"sympy": "x"}),
    *({"numerators": [1], "denominator": 0}, {"labels": [1, 2]}, {"expression": ["pi"]}),
    *({"decimal": "sNaN"}, {"positive": True, "negative": True}, ["CRootOf", [0], 0]),
]


def attempt(read, content):
    try:
        with contextlib.suppress(belief.CredalkitError):
            read(content)
    except Exception as error:
        error.add_note(f"The input was {content!r}")
        raise


def damaged_text(content, rng):
    parts = re.findall(r"[\w.]+|\W", content)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(parts) + 1)
        pieces = [rng.choice(rng.choice([PIECES, parts or PIECES]))] * rng.randint(0, 1)
        parts[place : place + rng.choice([0, 1, 1, 4, 30])] = pieces
    return "".join(parts)


def damaged_json(content, rng):
    document = json.loads(content)

    def places(value):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            if isinstance(value[key], dict | list):
                yield from places(value[key])

    found = list(places(document))[2:]
    (holder, key), (other, other_key) = rng.choice(found), rng.choice(found)
    if rng.random() < 0.15:
        del holder[key]
    else:
        holder[key] = json.loads(json.dumps(rng.choice([other[other_key], *rng.sample(VALUES, 3)])))
    return json.dumps(document)


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.*")), ids=lambda path: path.name)
def test_damaged_tables(path, effort):
    rng = random.Random(path.name)
    for _ in range(25 * effort):
        content = damaged_text(path.read_text("utf-8"), rng)
        for read in READERS:
            attempt(lambda content, read=read: read(text(content)), content)


@pytest.mark.parametrize("content", ["a title,over,the,table\n,0,-1000.5\n", ",0\n", "x,y\n,0\n"])
def test_a_heading_of_pandas_with_no_rows(content):
    with pytest.raises(belief.InputError):
        belief.read_masses(text(content), order="binary")


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("saved/*")), ids=lambda path: path.name)
def test_damaged_saved_files(path, effort):
    rng = random.Random(path.name)
    for _ in range(20 * effort):
        attempt(predictive.loads, damaged_json(path.read_text("utf-8"), rng))


def test_random_expressions(effort):
    rng = random.Random(0)

    def expression(depth):
        if not depth or rng.random() < 0.2:
            return rng.choice(["0", "1", "-2", "1/3", "1e9", "a", "b", "pi()", "oo()", "a < 1"])
        word = rng.choice(_OPERATIONS.split())
        if "(" not in word:
            return f"({expression(depth - 1)} {word} {expression(depth - 1)})"
        parts = ", ".join(expression(depth - 1) for _ in range(rng.choice([1, 1, 2])))
        return word + parts + ")" * word.count("(")

    for _ in range(500 * effort):
        for content in (expression(3), " ".join(rng.choices(WORDS, k=rng.randint(1, 7)))):
            for parse in (belief.parse_expression, belief.parse_condition, belief.number):
                attempt(parse, content)


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text(content):
    for read in READERS:
        attempt(lambda content, read=read: read(text(content)), content)
    for parse in (belief.number, belief.parse_expression, predictive.loads):
        attempt(parse, content)
