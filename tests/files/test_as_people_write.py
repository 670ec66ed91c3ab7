"""Files as people type them and programs write them: the clean result, or the cause."""

import pytest
import sympy
from sympy import Rational

import belief
import credal
import predictive
from belief import MassFunction
from credal import Assessments, expectation, probability
from predictive import Counts, read_counts
from tests.files.specimens import text, written

COLOURS = Counts.from_pairs({"red": 2, "blue": 1})
MASS = MassFunction(["a", "b"], {"a": "1/2", "b": "1/10", ("a", "b"): "2/5"})
BOUNDS = Assessments(["a", "b"], [probability("a", lower="1/5"), probability("b", upper="3/5")])
ACTS = {"picnic": {"sun": 9, "rain": -1}, "museum": {"sun": 2, "rain": 2}}


@pytest.mark.parametrize(
    "content",
    [
        "Colour\nred\nblue\nred",
        "Survey 2024\n\ncolour\nred\nblue\nred",
        "Which do you like?\nred\nblue\nred",
        "0\nred\nblue\nred",
        ",red\n,blue\n,red",
        "observation\nred\nblue\nobservation\nred",
        "# frame: red, blue\nFarbe\nRed\nblue\nRED",
        "red,blue,red",
        "1,red\n2,blue\n3,red",
        "Timestamp,Your pick\n10:00,red\n10:01,blue\n10:02,red",
        '"Var1" "Freq"\n"1" "red" 2\n"2" "blue" 1',
        '"x"\n"1" "red"\n"2" "blue"\n"3" "red"',
        "colour   count\nred  2\nblue 1",
        "**Colours, by count**\n\n| colour | count |\n|:--|--:|\n| red | 2 |\n| blue | 1 |",
        "colour,count,percent\nred,2,67%\nblue,1,33%\nTotal:,3,100%\n\nSource: ours",
        "Row Labels,Count of colour\nred,2\nblue,1\n(blank),\nGrand Total,3",
        ",red,blue\ncount,2,1",
        "category,red,blue\nFreq,2,1",
    ],
)
def test_counts(content):
    assert predictive.read(text(content)) == ("counts", COLOURS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("green\nred\nblue\nred", "line 1: 'green' comes only once.*header=True.*header=False"),
        ("size\ncolour\nprice\ncolour", "line 1.*only once"),
        ("green\ntype\nred\nred", "line 1.*only once"),
        ("none\n1\n2\n2", "line 1.*only once"),
        ("1\n,blue\n3red", "line 1.*only once"),
        ("<5\n6\n7\n7", "line 1.*only once"),
        ("# frame: green, red\ngren\nred", "line 2: Unknown label 'gren'"),
        ("red: 2\nblue: 1", "category and its count"),
        ('"","x"\n"1",4\n"2",6\n"3",4', "counts or observations"),
        ('"x"\n"1" 4\n"2" 6\n"3" 4', "counts or observations"),
        ("emails\n91\n49\n37", "counts or observations"),
        ("subject,rating\n1,3\n2,5\n3,3", "'rating' may hold counts"),
        ("name,score\nann,3\nbob,5", "'score' may hold counts"),
        ('"","Brown","Blue"\n"Black",32,11\n"Brown",53,50', "Which of"),
        ("observation\n0,5\n1,5\n0,5", "line 2.*2 cells"),
        ("observation\nYes\nno\nNo", "one label or two"),
        ("observation\n1\n1.0", "one label or two"),
        ("category,count\nred,2\nblue,1\nAll,3", "line 4.*totals"),
        ("observation\nred\nblue\nTotal: 2", "line 4.*totals"),
        ("observation\nred\nblue\nSource: ours", "line 4.*note"),
        ('"x"\n"a"\n"NA"', "category or a missing"),
    ],
)
def test_unclear_counts(content, message):
    with pytest.raises(belief.InputError, match=message):
        read_counts(text(content))


def test_options_settle_unclear_counts():
    content = "green\nred\nblue\nred"
    assert read_counts(text(content), header=True) == COLOURS
    assert read_counts(text(content), header=False).values == (1, 2, 1)
    vector = '"","x"\n"1",4\n"2",6\n"3",4'
    assert read_counts(text(vector), count=True).values == (4, 6, 4)
    assert read_counts(text(vector), count=False) == Counts.from_pairs({"4": 2, "6": 1})
    assert read_counts(text("5,3,1\n7,8,9"), header=True) == Counts.from_pairs(
        {"5": 7, "3": 8, "1": 9}
    )


def test_other_counts():
    assert read_counts(text("91 49 37")).values == (91, 49, 37)
    assert read_counts(text("1,2,3\n4,6,9")) == Counts.from_pairs({"1": 4, "2": 6, "3": 9})
    assert read_counts(text("Blood type\nType 1\nType 2\nType 1"), header=True).values == (2, 1)
    assert read_counts(text("observation\nAA\nAa\naa\nAa")).values == (1, 2, 1)
    assert read_counts(text("die\n1.0\n2.0\n1.0"), frame=[1, 2]).values == (2, 1)
    from_r = read_counts(text('"","x"\n"1","a"\n"2",NA\n"3","b"'))
    assert from_r == Counts.from_pairs({"a": 1, "b": 1, None: 1})


def test_repeated_lines_keep_their_numbers_and_quotes():
    many = "observation\n" + "red\nblue\n" * 50
    assert read_counts(text(many + '"two\nlines"\n')).frame.labels[-1] == "two\nlines"
    for fault, message in [("NA", "missing observation"), ('"a"b', "quotes")]:
        with pytest.raises(belief.InputError, match=f"line 102.*{message}"):
            read_counts(text(f"{many}{fault}\nred"))


def test_data_frames():
    pd = pytest.importorskip("pandas")
    assert read_counts(pd.DataFrame({"red": [2], "blue": [1]})) == COLOURS
    assert read_counts(pd.DataFrame({"c": ["red", "blue", "Total"], "n": [2, 1, 3]})) == COLOURS
    with pytest.raises(belief.InputError, match="may hold counts"):
        read_counts(pd.DataFrame({"subject": [1, 2, 3], "rating": [3, 5, 3]}))


@pytest.mark.parametrize(
    "both",
    ["{a,b}", '"a,b"', "a ∪ b", "{a}|{b}", "\"('a', 'b')\"", "\"frozenset({'a', 'b'})\""],
)
def test_ways_to_write_a_set(both):
    assert belief.read(text(f"set,mass\na,0.5\nb,0.1\n{both},0.4")).value == {"m": MASS}


@pytest.mark.parametrize(
    "content",
    [
        "a,0.5\nb,0.1\na|b,0.4",
        "A,m(A)\na,0.5\nb,0.1\na|b,0.4",
        "Event,Flood of 2021\nFocal elements,Mass (%)\na,50\nb,10\na|b,40\nNote: table 3,",
        "set mass\na 0.5\nb 0.1\na|b 0.4",
        "a,b,mass\n1,,0.5\n,1,0.1\nx,x,0.4",
        "# frame: a, b\nset,mass\nA,0.5\nB,0.1\nA|b,0.4",
    ],
)
def test_masses(content):
    assert belief.read_masses(text(content)) == {"m": MASS}


def test_a_column_for_each_source_is_recognised_and_may_have_blanks():
    found = predictive.read(text("set,radar,eye\na,0.5,1\nb,0.1,\na|b,0.4,"))
    assert found == ("masses", {"radar": MASS, "eye": MassFunction(["a", "b"], {"a": 1})})
    assert belief.read_masses(text(",radar,eye\na,0.5,1\nb,0.1,\na|b,0.4,")) == found.value


@pytest.mark.parametrize(
    "cell", ["ac", "a or c", "a+c", "{ab}", "{a b}", "unknown", "not a", "A", "P(a|b)", "(a|b)"]
)
def test_a_set_is_never_taken_for_a_new_label(cell):
    with pytest.raises(belief.InputError, match=r"one label|event alone"):
        belief.read_masses(text(f"set,mass\na,0.5\nb,0.1\n{cell},0.4"))


@pytest.mark.parametrize(
    "content",
    [
        '"","event","given","lower","upper"\n"1","a",NA,0.2,NA\n"2","b",NA,NA,0.6',
        "event,lower,upper\na,0.2,-\nb,-,0.6",
        "label,lower,upper\na,0.2,\nb,,0.6",
        '"","lower","upper"\n"a",0.2,\n"b",,0.6',
        "state,min,max\na,0.2,\nb,,0.6",
        "event,lower (%),upper (%)\na,20,\nb,,60",
    ],
)
def test_assessments(content):
    assert predictive.read(text(content)) == ("assessments", BOUNDS)


def test_names_of_gambles_are_not_their_values():
    expected = Assessments(["a", "b"], [expectation([1, 3], lower=2), expectation([2, 1], lower=1)])
    assert credal.read_assessments(text("gamble,a,b,lower\nf,1,3,2\ng,2,1,1")) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("event,upper\na,50\nb,60", "line 2.*write 50%"),
        ("event,lower\nrain,0.2", "only outcome"),
        ("bet,a,b,lower\nf,1,3,2\ng,2,1,1", "'bet' holds names"),
    ],
)
def test_unclear_assessments(content, message):
    with pytest.raises(belief.InputError, match=message):
        credal.read_assessments(text(content))


def test_what_is_refused_when_typed_still_reads_back():
    for stated in Assessments(["a"], [probability("a", upper=2)]), BOUNDS:
        assert credal.read_assessments(text(written(credal.write_assessments, stated))) == stated
    acts = {"probability": {"Total:": 1, "a": 2}, "Total (n)": {"Total:": 3, "a": 4}}
    assert credal.read_acts(text(written(credal.write_acts, acts))) == acts
    odd = MassFunction(["a", "ab", "A", "unknown", "P(a)"], {"a": 0.5, "ab": 0.25, "P(a)": 0.25})
    assert belief.read_masses(text(written(belief.write_masses, odd))) == {"m": odd}


@pytest.mark.parametrize(
    "content",
    [
        '"sun","rain"\n"picnic",9,-1\n"museum",2,2',
        "Action,sun,rain\npicnic,$9.00,-$1.00\nmuseum,$2,$2",
        "act;sun;rain\npicnic;9,00 €;-1 €\nmuseum;2 €;2 €",
    ],
)
def test_acts(content):
    assert credal.read_acts(text(content)) == ACTS


def test_acts_can_be_saved():
    acts = {name: {k: sympy.S(v) for k, v in act.items()} for name, act in ACTS.items()}
    assert credal.read_acts(text(credal.dumps(acts))) == ACTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("act,sun,rain,Total\nx,1,2,3", "column of totals"),
        ("act,sun,rain\nx,1,2\nProbability,0.3,0.7", "line 3.*no act"),
        ("sun,rain\n1,2\n2,1", "No column names the acts"),
        ("state,picnic,museum\nsun,9,2\nrain,0,2", "each row may be an outcome"),
        ("act,sun,rain\nx,$1,€2", "one currency"),
    ],
)
def test_unclear_acts(content, message):
    with pytest.raises(belief.InputError, match=message):
        credal.read_acts(text(content))


def test_steep_cells_are_decided():
    def validity(cell):
        return belief.read_capacity(text(f"set,value\na,{cell}\nb,0")).validity

    b, far = sympy.Symbol("b"), -(10**9)
    assert validity("(1e9 + b)^99").as_set() == sympy.Interval(far, far + 1)
    halved = validity("2*(1e9 + b)^99")  # 2^(-1/99) is 0.99302...
    assert halved.subs(b, far + Rational(993, 1000))
    assert not halved.subs(b, far + Rational(994, 1000))
    assert not validity("(99 - pi())^factorial(b)").subs(b, 1)
