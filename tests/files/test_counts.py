import pytest
import sympy

import belief
import predictive
from belief import Frame
from predictive import Counts, read_counts
from tests.files.specimens import LABELS, MAKERS, SAMPLES, n, specimen, text, written
from tests.files.test_masses import AWKWARD, assert_no_formula

EMAILS = Counts.from_pairs({"I": 2, "U": 1})
WITH_MISSING = Counts.from_pairs({"I": 2, "U": 1, None: 1})


@pytest.mark.parametrize(
    "content",
    [
        "category,count\nI,2\nU,1",
        "Emails, by kind\n\nKind;Freq\nI;1,0\nU;1\n;\nI;1\nTotal;3\n",
        "N\tkind\n2\tI\n1\tU",
        "I,2\nU,1",
        "kind,seen\nI,2\nU,1",
        ",0\nI,2\nU,1",
        "I,U\n2,1",
        "observation\nI\nU\nI\n\n\n",
        "Our sample\nAnswer\nI\nU\nI",
        "I\nU\nI",
        '"","x"\n"1","I"\n"2","U"\n"3","I"',
        ",0\n0,I\n1,U\n2,I",
        "id,kind\n1,I\n\n2,U\n3,I\n,\n",
        '{"I": 2, "U": 1}',
        '["I", "U", "I"]',
    ],
)
def test_ordinary_variants(content):
    assert predictive.read(text(content)) == ("counts", EMAILS)


@pytest.mark.parametrize(
    "content",
    [
        "category,count\nI,2\nU,1\n?,1",
        "observation\nI\n?\nU\nI",
        'observation\nI\nU\nI\n""\n',
        "id,kind\n1,I\n2,\n3,U\n4,I",
        "# missing: NA\nobservation\nI\nNA\nU\nI",
        "observation\nI\nI|U\nU\nI",
    ],
)
def test_missing_observations(content):
    assert read_counts(text(content)) == WITH_MISSING


def test_the_option_settles_what_is_missing():
    assert read_counts(text("observation\nI\n\nU\nI\n"), missing=[""]) == WITH_MISSING
    assert read_counts(text("observation\nNA\nEU"), missing=[]).frame.labels == ("NA", "EU")


def test_other_layouts():
    assert read_counts(text("Y,N\n4,6")) == Counts.from_pairs({"Y": 4, "N": 6})
    for content in ("4,6", "count\n4\n6"):
        assert read_counts(text(content)) == Counts.from_pairs({0: 4, 1: 6})
    dice = read_counts(text("die\n3\n1\n3"), frame=[1, 2, 3])
    assert dice == Counts.from_pairs({1: 1, 2: 0, 3: 2})
    assert read_counts(text("# symbols: m\ncategory,count\na,m")).values == (sympy.Symbol("m"),)
    assert read_counts(text("category,count\na,n"), symbols=[n]).values == (n,)
    assert read_counts(text("observation\ncafé\ncafe\u0301")).values == (2,)


def test_an_unknown_heading_can_be_named():
    assert read_counts(text("Sorte\nI\nU\nI"), column="sorte") == EMAILS


def test_a_table_of_several_variables():
    path = SAMPLES / "hair.csv"  # five rows in the layout of R's HairEyeColor
    assert read_counts(path, column="Hair") == Counts.from_pairs({"Black": 79, "Brown": 103})
    joint = read_counts(path, column=["Hair", "Eye"])
    assert joint.frame == Frame.product({"Hair": ["Black", "Brown"], "Eye": ["Brown", "Blue"]})
    assert joint.values == (68, 11, 53, 50)
    with pytest.raises(belief.InputError, match=r"Which of \['Hair', 'Eye'\]"):
        read_counts(path)
    partly = read_counts(text("u,v\na,x\nb,y\na,?"), column=["u", "v"])
    assert partly.items()[-1] == ({("a", "x"), ("a", "y")}, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("observation\nI\n\nU", "line 3: This empty row may be a missing observation"),
        ("id,kind\n1,I\n,\n2,U", "line 3: This empty row"),
        ("observation\nI\nNA", "line 3.*category or a missing"),
        ("a\nb\nb", "line 1.*heading or an observation"),
        ("4\n6", "counts or observations"),
        ("observation\nred\nRed", "one label or two"),
        ("category,count\nI,1.000", "line 2.*thousands"),
        ("category,count\nI,0.4", "line 2.*whole number"),
        ("category,count\nI,-1", "line 2.*whole number"),
        ("category,count\nI,many", "line 2.*not a count"),
        ("category,count\nI,2\nTotal,9\nU,1", "line 3.*totals"),
        ("category,count\nI,2\nU,1\n,3", "line 4.*totals"),
        ("n,kind\n1,I\n2,U\n3,I", "may number the rows"),
        ("kind,seen\nI,1\nU,2\nI,3", "Which of"),
        ("id,kind\n1,I\nFrom our survey", "line 3.*alone"),
    ],
)
def test_what_is_wrong_or_ambiguous(content, message):
    with pytest.raises(belief.InputError, match=message):
        read_counts(text(content))


def test_a_column_of_numbers_beside_the_categories_is_not_ignored():
    content = "kind,seen\nI,2\nU,1"
    with pytest.raises(belief.InputError, match="may hold counts"):
        read_counts(text(content), column="kind")
    assert read_counts(text(content), column="kind", count="seen") == EMAILS
    assert read_counts(text(content), column="kind", count=False).values == (1, 1)


def test_pandas():
    pd = pytest.importorskip("pandas")
    seen = pd.Series(["I", "U", None, "I"], name="kind")
    tallied = seen.value_counts(dropna=False)
    for data in (seen, tallied, seen.to_frame(), tallied.to_frame(), tallied.reset_index()):
        assert read_counts(data) == WITH_MISSING
        assert read_counts(text(data.to_csv())) == WITH_MISSING
    assert read_counts(text(seen.to_csv(index=False)), column="kind") == WITH_MISSING
    assert read_counts(pd.Series({"I": 2, "U": 1})) == EMAILS
    assert read_counts(seen.astype(pd.CategoricalDtype(["U", "X", "I"]))).values == (1, 0, 2)
    with pytest.raises(belief.InputError, match="counts or observations"):
        read_counts(pd.Series([1, 1, 2]))
    assert read_counts(pd.Series([1, 1, 2]), count=False) == Counts.from_pairs({1: 2, 2: 1})
    hair = pd.read_csv(SAMPLES / "hair.csv")
    assert read_counts(hair, column="Eye") == Counts.from_pairs({"Brown": 121, "Blue": 61})
    assert read_counts(hair.groupby(["Hair", "Eye"])["Freq"].sum()).values == (11, 68, 50, 53)


def test_lists_and_mappings():
    assert read_counts(["I", "U", "-", "I"], missing="-") == WITH_MISSING
    assert read_counts({"I": 2, "U": 1}) == EMAILS
    assert read_counts([2, 1], count=True, frame=["I", "U"]) == EMAILS


@pytest.mark.parametrize("label", [*AWKWARD, *LABELS, "count"])
def test_counts_read_back(label):
    pairs = [(label, n), ("y", 0), ("z", 10**5000), ({label, "y"}, 1), ({label, "y", "z"}, 2)]
    counts = Counts.from_pairs(pairs, frame=[label, "y", "z"])
    assert_no_formula(content := written(predictive.write_counts, counts))
    assert predictive.read(text(content)) == ("counts", counts)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((name, "masses") for name in ("sources.csv", "matrix.csv", "evidencelib.json")),
        *((name, "counts") for name in ("counts.csv", "observations.csv", "saved/counts.json")),
        ("capacity.csv", "set function"),
        ("assessments.csv", "assessments"),
        ("acts.csv", "acts"),
        ("triangle.ext", "credal set"),
        ("saved/mass.json", "masses"),
        ("saved/capacity.json", "capacity"),
        ("saved/prediction.json", "prediction"),
    ],
)
def test_read_tells_the_kind_from_the_content(name, kind):
    assert predictive.read(text((SAMPLES / name).read_text("utf-8"))).kind == kind


def test_read_does_not_guess_or_drop_options():
    with pytest.raises(belief.FileError, match="state the kind"):
        predictive.read(SAMPLES / "vector.csv")
    assert predictive.read(SAMPLES / "vector.csv", kind="masses", order="size").kind == "masses"
    with pytest.raises(belief.FileError, match="order= does not apply"):
        predictive.read(SAMPLES / "counts.csv", order="size", normalize=False, assume=None)
    with pytest.raises(belief.FileError, match="not 'counts'"):
        predictive.read(SAMPLES / "saved/mass.json", kind="counts")
    narrow = predictive.read(SAMPLES / "saved/prediction.json", assume="x < 2").value
    with pytest.raises(belief.InputError, match="not valid"):
        narrow.subs("x", 3)


@pytest.mark.parametrize("name", [name for name in MAKERS if name != "simplex_prediction"])
def test_write_gives_a_file_that_reads_or_says_why_not(name, tmp_path):
    without_table = {"frame", "product_frame", "weights", "dirichlet", "hull"}
    if name in without_table:
        with pytest.raises(belief.CredalkitError, match=r"json|subs"):
            predictive.write(specimen(name), tmp_path / "model.csv")
    else:
        predictive.write(specimen(name), tmp_path / "model.csv")
        kinds = ("masses", "set function", "assessments", "counts")
        assert predictive.read(tmp_path / "model.csv").kind in kinds
