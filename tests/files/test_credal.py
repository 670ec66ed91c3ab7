from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

import belief
import credal
from credal import Assessments, CredalSet, expectation, probability, read_acts, read_cdd
from tests.files.specimens import ABC, LABELS, SAMPLES, e, specimen, text, written, x
from tests.files.test_masses import AWKWARD, assert_no_formula

TRIANGLE = CredalSet.from_intervals(range(3), lower=["1/5"] * 3)


def test_assessments():
    rules = [
        probability("sun", lower=0.2, upper=0.5),
        probability("rain", lower=0.25, given=["cloud", "rain"]),
        expectation([2500, 0, -1000.5], lower=-1.5, upper=1200),
    ]
    expected = Assessments(["sun", "cloud", "rain"], rules)
    assert credal.read_assessments(SAMPLES / "assessments.csv") == expected


def test_short_rows_exact_values_and_symbols():
    content = "Event;Lower;Upper;Equals\na;e\nb;;;0,25"
    rules = [probability("a", lower=e), probability("b", lower=0.25, upper=0.25)]
    read = credal.read_assessments(text(content), frame=ABC, assume="e <= 1/2")
    assert (read, read.validity) == (Assessments(ABC, rules), e <= Rational(1, 2))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("event,lower,upper\na,,", "line 2: Give a lower bound"),
        ("event,lower,uper\na,0.1,0.5", "line 2.*'uper' is read as an outcome"),
        ("event,lower,uper\na,0.1,", "'uper' is empty"),
        ("lower,a,b\n1,2,", "line 2: A number is missing"),
        ("event,lower,a\nb,0,\n,1,2", r"line 3.*no value for \['b'\]"),
        ("event,given,lower\na,{},0.5", "line 2.*empty set"),
        ("event,lower,Lower\na,0,1", "same thing"),
        ("lower,a,a\n1,2,3", "repeated"),
    ],
)
def test_faulty_assessments(content, message):
    with pytest.raises(belief.InputError, match=message):
        credal.read_assessments(text(content))


@pytest.mark.parametrize("label", [*AWKWARD, *LABELS, "lower", "act", "note", "id"])
def test_assessments_and_acts_read_back(label):
    rules = [probability([label], upper=0.5), expectation([-x, 2], lower="-1/3", given=["z"])]
    stated = Assessments([label, "z"], rules, assume=x < 1)
    assert_no_formula(content := written(credal.write_assessments, stated))
    kind, read = credal.read(text(content))
    assert (kind, read, read.frame, read.validity) == ("assessments", stated, stated.frame, x < 1)
    acts = {str(label): {label: -x, "z": Rational(-1, 3)}}
    assert_no_formula(content := written(credal.write_acts, acts))
    assert credal.read(text(content)) == ("acts", acts)


def test_acts():
    acts = read_acts(SAMPLES / "acts.csv")
    assert list(acts) == ["picnic", "museum", "stay home"]
    assert acts["picnic"] == {"sun": 1250, "cloud": Rational(81, 2), "rain": -300}
    assert credal.gamma_maximin(CredalSet(["rain", "cloud", "sun"]), acts).optimal == ["museum"]


@pytest.mark.parametrize(
    "content",
    [
        ",name,1,0\n1,bet,-2,3",
        ",1,0\nbet,-2,3",
        "Payoffs\n\nname;0;1\nbet;3,0;-2",
        "0,1,Action,note\n3,-2,bet,risky",
    ],
)
def test_acts_take_the_labels_of_a_frame(content):
    assert read_acts(text(content), frame=[0, 1]) == {"bet": {0: 3, 1: -2}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("long,1,0\nshort,0,1", "not clear that this is the header"),
        ("Payoffs, 2024, final\nname,up,down\nlong,1,0", "not clear that this is the header"),
        ("act,up\nlong,1\nlong,2", "line 3.*name of its own"),
        ("act,up,down\nlong,(300),1", "negative amount"),
        ("act,up,down\nlong,1,0\nTotal,1,0", "totals"),
        ("act,up,up\nlong,1,0", "repeated"),
    ],
)
def test_faulty_acts(content, message):
    with pytest.raises(belief.InputError, match=message):
        read_acts(text(content))


@pytest.mark.parametrize("name", ["triangle.ine", "triangle.ext"])
def test_cdd_samples(name):
    assert credal.read(SAMPLES / name) == ("credal set", TRIANGLE)


def test_as_lrs_writes():
    rows = "1 3/5 1/5 1/5\n* a remark\n 5 1 3 1\n 1 1/5 1/5\n 3/5"
    content = f"*lrs\nV-representation\nbegin\n***** 4 rational\n{rows}\nend\n*Totals: vertices=3"
    assert read_cdd(text(content)) == TRIANGLE


def test_only_polytopes_of_distributions_are_credal_sets():
    half = "begin\n1 3 integer\n0 1 -1\nend"
    with pytest.raises(belief.InputError, match="total less than 1"):
        read_cdd(text(half))
    assert read_cdd(text(half), normalize=True).lower_probability(0) == Rational(1, 2)
    line = "linearity 1 1\nbegin\n2 3 integer\n-1 1 1\n0 1 0\nend"
    with pytest.raises(belief.InputError, match="negative in coordinate 2"):
        read_cdd(text(line))
    assert read_cdd(text("nonnegative\n" + line)) == CredalSet([0, 1])
    rounded = "V-representation\nbegin\n1 4 real\n1 3.333E-01 3.333E-01 3.333E-01\nend"
    with pytest.raises(belief.FileError, match=r"line 4.*9999/10000"):
        read_cdd(text(rounded))
    assert read_cdd(text(rounded), normalize=True).lower_probability(0) == Rational(1, 3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("begin\n1 2 integer\n0 1", "no line 'end'"),
        ("begin\n999999999999 2 integer\n0 1\nend", "2 numbers follow"),
        ("begin\n1 2 complex\n0 1\nend", "line 2"),
        ("begin\n1 2 real\n0 x\nend", "line 3"),
        ("linearity 1 2\nbegin\n1 2 integer\n-1 1\nend", "line 1"),
        ("V-representation\nbegin\n1 3 integer\n0 1 0\nend", "ray"),
        ("linearity 1 1\nbegin\n3 3 integer\n-1 1 1\n-1 1 0\n-1 0 1\nend", "loss"),
    ],
)
def test_faulty_cdd_files(content, message):
    with pytest.raises(belief.InputError, match=message):
        read_cdd(text(content))


@pytest.mark.parametrize("representation", "HV")
@pytest.mark.parametrize("name", ["mass", "rules", "intervals", "update", "product"])
def test_cdd_files_read_back(name, representation):
    model = credal.core(specimen(name))
    read = read_cdd(text(written(credal.write_cdd, model, representation=representation)))
    assert (sorted(read.vertices()), read.frame) == (sorted(model.vertices()), model.frame)


@given(st.lists(st.lists(st.integers(1, 5), min_size=3, max_size=3), min_size=1, max_size=4))
def test_cddlib_finds_the_same_vertices_in_what_we_write(weights):
    gmp = pytest.importorskip("cdd.gmp")
    import cdd

    model = CredalSet.from_vertices(ABC, [[Rational(w, sum(row)) for w in row] for row in weights])
    lines = written(credal.write_cdd, model).splitlines()
    equal = {int(word) - 1 for word in lines[2].split()[2:]}
    rows = [list(map(Fraction, line.split())) for line in lines[5:-1]]
    matrix = gmp.matrix_from_array(rows, lin_set=equal, rep_type=cdd.RepType.INEQUALITY)
    points = gmp.copy_generators(gmp.polyhedron_from_matrix(matrix))
    assert sorted(tuple(row[1:]) for row in points.array) == sorted(model.vertices())
    assert read_cdd(text(str(points)), frame=ABC) == model
    assert read_cdd(text(str(matrix)), frame=ABC) == model


@pytest.mark.parametrize("denominator", [10**digits + 7 for digits in range(4, 11)])
def test_cdd_fractions_as_long_as_a_printed_float(denominator):
    share = Rational(denominator // 3, denominator)
    coin = CredalSet.from_vertices(range(2), [[share, 1 - share]])
    content = f"V-representation\nbegin\n1 3 rational\n1 {share} {1 - share}\nend"
    assert read_cdd(text(content)) == coin


def test_cdd_decimals_with_a_typeset_minus():
    content = "begin\n1 3 real\n−0.1234567890123 1 0\nend"
    assert read_cdd(text(content), normalize=True).lower_probability(0) == Rational(
        "0.1234567890123"
    )
