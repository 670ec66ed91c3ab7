import csv
import json

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

import belief
from belief import Capacity, Frame, MassFunction, SetFunction, read_capacity, read_masses
from tests.files.specimens import ABC, LABELS, SAMPLES, e, specimen, text, written, x

CLEAN = MassFunction(["a", "b"], {"a": "3/5", ("a", "b"): "2/5"})


def test_sources_share_one_frame():
    frame = ["plane", "drone", "bird"]
    sources = read_masses(SAMPLES / "sources.csv")
    assert sources == {
        "radar": MassFunction(frame, {"plane": 0.6, ("plane", "drone"): 0.4}),
        "camera": MassFunction(frame, {"drone": 0.25, "bird": 0.55, tuple(frame): 0.2}),
    }
    assert {mass.frame for mass in sources.values()} == {Frame(frame)}


@pytest.mark.parametrize("name", ["evidencelib.csv", "evidencelib.json"])
def test_what_evidencelib_writes(name):
    expected = MassFunction(ABC, {"a": "1/3", ("a", "b"): "1/6", ("b", "c"): "1/2"})
    assert read_masses(SAMPLES / name) == {"m": expected}


def test_the_rest_of_evidencelib():
    assert read_masses(text("proposition,mass\nempty,0.5\na,0.5"))["m"][()] == Rational(1, 2)
    with pytest.raises(belief.InputError, match=r"line 2.*intersection"):
        read_masses(text("proposition,mass\na&b,0.5\na,0.5"))
    fields = json.loads((SAMPLES / "evidencelib.json").read_text("utf-8"))
    fields["frame"]["model"] = "free"
    with pytest.raises(belief.FileError, match="only 'dst'"):
        read_masses(text(json.dumps(fields)))


@pytest.mark.parametrize(
    "content",
    [
        "set;mass\r\na;0,6\r\na|b;0,4\r\n",
        "\ufeffSET\tMass\na\t.6\n\n\t\nb | a\t4E-1",
        "sep=;\nset;mass\na;60 %\n{a, b};40%",
        'set,mass\na,"0,6"\n"{a, b}",2/5',
        'Results, final\nby us, in March\n\nFocal set;BPA;note\na;0,6;"x\ny"\nb;0;\nΩ;0,4;',
        '"","set","mass"\n"1","a",0.6\n"2","a|b",0.4',
        '"set","mass"\n"1","a",0.6\n"2","a|b",0.4',
        "# a comment\n,mass,set,,\n,0.6,a,,\n,mass,set,,\n,0.4,a|b,,\n# the end",
        "# frame: a, b\nset,mass\na,0.6\nall,0.4",
        'set|mass\na|0.6\n"a|b"|0.4',
        "a,b,mass\n1,0,0.6\n1,1,0.4",
        "specnb,a,b,mass\n1,TRUE,FALSE,0.6\n2,TRUE,TRUE,0.4",
        "# frame: a|b\n0 0.6 0 0.4",
        "# frame: a|b\n0\n0,6\n0\n0,4",
        '# frame: a|b\n"","x"\n"1",0\n"2",0.6\n"3",0\n"4",0.4',
        "# frame: a|b\n,0\n0,0\n1,0.6\n2,0\n3,0.4",
        '{"a": 0.6, "a|b": "2/5"}',
    ],
)
def test_ordinary_variants(content):
    assert read_masses(text(content)) == {"m": CLEAN}


def test_a_column_for_each_source():
    sure = MassFunction(["a", "b"], {"a": 1})
    assert read_masses(text("set,x,y\na,0.6,1\na|b,0.4,0")) == {"x": CLEAN, "y": sure}
    vectors = text("0,0\n0.6,1\n0,0\n0.4,0")
    assert read_masses(vectors, frame=["a", "b"]) == {"m1": CLEAN, "m2": sure}


def test_the_order_of_a_vector_is_never_guessed():
    path = SAMPLES / "vector.csv"
    assert read_masses(path, order="binary")["m"][2] == Rational(3, 10)
    assert read_masses(path, order="size", frame=ABC)["m"]["c"] == Rational(1, 20)
    with pytest.raises(belief.InputError, match="# order: binary"):
        read_masses(path)


def test_rounded_thirds_are_rescaled_only_at_full_precision():
    def thirds(digits):
        return text("set,mass\n" + "".join(f"{label},0.{'3' * digits}\n" for label in ABC))

    for digits in (15, 16):
        assert read_masses(thirds(digits))["m"]["a"] == Rational(1, 3)
    with pytest.raises(belief.InputError, match="normalize=True"):
        read_masses(thirds(6))
    assert read_masses(thirds(6), normalize=True)["m"]["a"] == Rational(1, 3)


@pytest.mark.parametrize(
    ("rows", "line", "message"),
    [
        ("a,0,6\nb,0,4", 2, "3 cells"),
        ("a,0.6\n\na,0.4", 4, "given twice"),
        ("a,0.6\nb,", 3, "missing"),
        ("a,NA\nb,1", 2, "not a finite number"),
        ("a,2-Jan\nb,1/2", 2, "date"),
        ("a,1/2/2024\nb,1/2", 2, "date"),
        ("a,0.2-0.4\nb,1", 2, "range"),
        ("a,0.5\n,0.5", 3, "set is missing"),
        ("a,0.5\nb,0.5\nTotal,1", 4, "totals"),
        ("a,0.2\nb,0.2\nab,0.6", 4, "one label, or a set"),
        ("a,0.2\nb,0.2\na or b,0.6", 4, "one label, or a set"),
        ('a,0.4\n"a,b",0.6', 3, "one label, or a set"),
        ("empty,0.4\nfull,0.6", 2, "one label, or a set"),
        ("Rain,0.4\nrain|sun,0.6", None, "one label or two"),
        ("a||b,1", 2, "label is missing"),
        ('a,1\n"b,0', 3, "quotes"),
        ("a,0.5\nb,0.6", None, "total 11/10"),
    ],
)
def test_what_is_wrong_or_ambiguous_says_where_and_why(rows, line, message):
    with pytest.raises(belief.InputError, match=message) as caught:
        read_masses(text("set,mass\n" + rows))
    assert caught.value.line == line


def test_a_stated_frame_settles_what_is_a_label():
    content = "set,mass\nA,0.2\nB,0.2\nAB,0.6"
    assert read_masses(text(content), frame=["A", "B", "AB", "O"])["m"]["AB"] == Rational(3, 5)
    assert read_masses(text("set,mass\n1|2,1"), frame=[1, 2, 3])["m"][{1, 2}] == 1


def test_other_encodings_are_refused(tmp_path):
    for encoding in ("latin-1", "utf-16", "utf-16-le"):
        (path := tmp_path / "m.csv").write_text("set,mass\ncafé,1", encoding)
        with pytest.raises(belief.FileError, match="UTF-8"):
            read_masses(path)


def test_a_capacity_with_a_symbol():
    capacity = read_capacity(SAMPLES / "capacity.csv", assume="e <= 0.75")
    values = [0, "1/10", "1/4", 0, "1/2", e, "1/2", 1]
    assert capacity == Capacity.from_array(ABC, values, order="size")
    assert capacity.validity.as_set() == sympy.Interval(Rational(1, 10), Rational(3, 4))
    declared = read_capacity(text("# symbols: x positive\n# assume: x < 1/2\nset,value\na,x\nb,0"))
    assert (declared["a"], declared.validity) == (x, x < Rational(1, 2))


def test_set_functions_need_every_event_or_a_default():
    content = "set,value\na,3\nb|c,-1"
    with pytest.raises(belief.InputError, match=r"\{b\} has no value"):
        belief.read_set_function(text(content))
    game = belief.read_set_function(text(content), default=0)
    assert game == SetFunction(ABC, {"a": 3, ("b", "c"): -1}, default=0)
    with pytest.raises(belief.PropertyError):
        read_capacity(text(content), default=0)
    with pytest.raises(belief.LimitError, match="60 labels"):
        read_capacity(text("set,value\n" + "|".join(f"x{i}" for i in range(60)) + ",1"), default=0)
    with pytest.raises(belief.FileError, match="No column is headed 'value'"):
        read_capacity(text("set,mass\na,0.5\nb,0.5"))


@pytest.mark.parametrize(
    ("content", "value"),
    [
        ("set,value\na,1.234", Rational(617, 500)),
        ("set;value\na;1.234\n{};0,0", 1234),
        ("set;value\na;1,234\n{};0,0", Rational(617, 500)),
        ("# decimal: comma\nset;value\na;1.234", 1234),
        ('set,value\na,"1,234,567.5"', Rational(2469135, 2)),
        ("set;value\na;−1 234,5", Rational(-2469, 2)),
    ],
)
def test_decimal_marks(content, value):
    assert belief.read_set_function(text(content))["a"] == value


@pytest.mark.parametrize("content", ["set;value\na;1.234", 'set,value\na,"1,234"'])
def test_a_mark_that_may_group_thousands_is_not_guessed(content):
    with pytest.raises(belief.FileError, match=r"line 2.*thousands"):
        belief.read_set_function(text(content))


def test_short_texts_cannot_fill_the_memory():
    rows = "".join(f"x{i},{i}e-99999\n" for i in range(1, 400))
    with belief.limits(file_number_bits=10**6), pytest.raises(belief.LimitError):
        read_masses(text("set,mass\n" + rows))


@pytest.mark.parametrize("name", ["set_function", "capacity"])
def test_tables_read_back(name):
    function = specimen(name)
    read = belief.read_set_function(text(written(belief.write_set_function, function)))
    assert read == function
    assert read.parameters == function.parameters
    assert belief.arithmetic.signs.entails(read.validity, function.validity)
    assert belief.arithmetic.signs.entails(function.validity, read.validity)


def test_sources_keep_their_own_validity():
    sources = {
        "one": MassFunction(ABC, {"a": e, "b": 1 - e}),
        "two": MassFunction(ABC, {"a": 2 * e, "c": 1 - 2 * e}),
    }
    read = read_masses(text(written(belief.write_masses, sources)))
    assert read == sources
    assert [mass.validity for mass in read.values()] == [m.validity for m in sources.values()]


AWKWARD = ["=1+1", "+a", "-a", "@a", "a;=b", "'=a", "a|b", "a,b", "{}", "{a}", "*", "∅", "", " a"]
AWKWARD += ["empty", "Total", "# frame: z", "set", "mass", 'a"b', '"a"', "a\nb", "\t=a", "e\u0301"]
AWKWARD += ["é", "b", "ab", "abc", "ABC", "?", "NA", "a\\", "\0", "\u00a0", "```", "0", "sep=;"]
FRAMES = st.lists(
    st.sampled_from(AWKWARD + LABELS) | st.text(max_size=3), min_size=1, max_size=4, unique=True
)


def assert_no_formula(content):
    for separator in ",;":
        for row in csv.reader(text(content), delimiter=separator):
            for cell in row:
                is_number = cell.lstrip("-").replace(".", "").isdigit()
                assert is_number or not cell.lstrip().startswith(tuple("=+-@"))


@pytest.mark.parametrize("label", AWKWARD + LABELS)
def test_each_awkward_label_reads_back(label):
    sources = {str(label): MassFunction.from_masks([label, "z"], [1, 3], ["1/3", "2/3"])}
    assert_no_formula(content := written(belief.write_masses, sources))
    assert belief.read(text(content)) == ("masses", sources)


@given(FRAMES, st.data())
def test_any_masses_read_back(labels, data):
    masks = data.draw(st.lists(st.integers(0, 2 ** len(labels) - 1), min_size=1, max_size=4))
    mass = MassFunction.from_masks(labels, masks, range(1, len(masks) + 1), normalize=True)
    assert_no_formula(content := written(belief.write_masses, mass))
    read = read_masses(text(content))["m"]
    assert (read, read.frame) == (mass, mass.frame)


def test_product_frames_and_long_numbers_read_back():
    frame = specimen("product_frame")
    function = SetFunction(frame, lambda event: Rational(-(len(event) ** 9999), 7))
    assert_no_formula(content := written(belief.write_set_function, function))
    read = belief.read_set_function(text(content))
    assert (read, read.frame) == (function, frame)
