from fractions import Fraction
from pathlib import Path

import pytest

import predictive


def test_the_slides_counts(credalkit):
    methods = credalkit("predict", "91", "49", "37", "43", "--json").data["methods"]
    assert list(methods) == ["bayes", "idm", "vacuous-mixture", "denoeux", "prediction-im"]
    assert methods["bayes"]["lower"][0] == methods["bayes"]["upper"][0] == str(Fraction(92, 224))
    assert (methods["idm"]["lower"][1], methods["idm"]["upper"][1]) == ("49/222", "17/74")
    assert methods["vacuous-mixture"]["upper"][0] == "92/221"
    contours = {name: [float(Fraction(v)) for v in made["upper"]] for name, made in methods.items()}
    assert contours["denoeux"] == pytest.approx([0.52016, 0.32701, 0.26723, 0.29736], abs=1e-5)
    assert contours["prediction-im"] == pytest.approx([1, 0.520086, 0.451293, 0.487991], abs=1e-6)
    assert all(made["guarantee"] for made in methods.values())


def test_the_table_has_fractions_decimals_and_guarantees(credalkit):
    code, out, err = credalkit("predict", "91", "49", "37", "43")
    assert (code, err) == (0, "")
    rows = [line.split() for line in out.splitlines()]
    assert ["1", "49", "IDM", "49/222", "17/74"] in rows
    assert ["1", "49", "Prediction", "IM", "0", "≈0.5201"] in rows
    assert predictive.idm([1, 1]).guarantee in " ".join(out.split())


@pytest.mark.parametrize(
    "counts", [["I=4", "U=6"], ["I=4,U=6"], ["I=4,", "U=6"], ["counts.csv"], ["-"]]
)
def test_ways_to_give_counts(credalkit, counts):
    run = credalkit(
        "predict", *counts, "--method", "idm", "--s", "1", "--json", stdin="c;n\nI;4\nU;6"
    )
    assert run.data["categories"] == ["I", "U"]
    assert run.data["methods"]["idm"]["lower"] == ["4/11", "6/11"]


@pytest.mark.parametrize(
    ("options", "lower"),
    [
        (["--method", "bayes", "--prior", "Jeffreys"], "9/22"),
        (["--method", "bayes", "--prior", "2,3"], "2/5"),
        (["--method", "bayes", "--prior", "U=1,I=3"], "1/2"),
        (["--method", "vacuous_mixture", "--epsilon", "1/3"], "4/15"),
        (["--method", "idm", "--frame", "I,U,X"], "1/3"),
    ],
)
def test_options(credalkit, options, lower):
    (made,) = credalkit("predict", "I=4", "U=6", "--json", *options).data["methods"].values()
    assert made["lower"][0] == lower


def test_every_method_runs(credalkit):
    data = credalkit("predict", "5", "3", "1", "--method", "all", "--json").data
    assert {"conformal", "dempster", "dempster-gibbs", "npi"} < set(data["methods"])
    assert data["methods"]["conformal"]["upper"] == ["1", "1/2", "1/5"]
    assert len(data["methods"]["dempster-gibbs"]["standard_error"]) == 3


def test_a_slow_method_runs_only_if_named(credalkit):
    counts = ["1"] * 13
    run = credalkit("predict", *counts)
    assert run.code == 0
    assert "--method denoeux" in " ".join(run.out.split())
    assert "IDM" in run.out
    assert (
        "denoeux" in credalkit("predict", *counts, "--method", "denoeux", "--json").data["methods"]
    )


@pytest.mark.parametrize(
    ("counts", "method"), [(range(30), "denoeux"), ([500_000, 300_000, 200_000], "prediction-im")]
)
def test_a_method_that_would_refuse_is_not_offered(credalkit, counts, method):
    reason = credalkit("predict", *map(str, counts), "--json").data["skipped"][method]
    assert "--limit" in reason
    assert "--method" not in reason
    assert credalkit("predict", *map(str, counts), "--method", method).code == 2


def test_no_observations(credalkit):
    methods = credalkit("predict", "0", "0", "--json").data["methods"]
    assert methods.pop("bayes")["lower"] == ["1/2", "1/2"]
    assert all(made["lower"] == ["0", "0"] for made in methods.values())


def test_one_category_is_certain(credalkit):
    methods = credalkit("predict", "7", "--json").data["methods"]
    assert [made["lower"] for made in methods.values()] == [["1"]] * 5


def test_missing_observations_go_to_the_idm_alone(credalkit):
    data = credalkit("predict", "a=3", "b=4", "?=1", "--json").data
    assert list(data["methods"]) == ["idm"]
    assert data["methods"]["idm"]["upper"] == ["3/5", "7/10"]
    assert (data["n"], data["incomplete"]) == (8, [{"set": ["a", "b"], "count": 1}])
    assert "included in n: 1." in credalkit("predict", "a=3", "b=4", "?=1").out
    assert credalkit("predict", "a=3", "b=4", "?=1", "--method", "bayes").code == 2


@pytest.mark.parametrize("frame", [[], ["--frame", "a,b,c"]])
def test_typed_sets_and_missing_observations_are_read_as_in_files(credalkit, frame):
    data = credalkit("predict", "a=1", "b=2", "c=0", "a|b=3", "?=2", "--json", *frame).data
    assert data["categories"] == ["a", "b", "c"]
    assert data["methods"]["idm"]["upper"] == ["4/5", "9/10", "2/5"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["4", "-6"], "-6"),
        (["4", "2.5"], "2.5"),
        (["1,000"], "thousands"),
        (["4", "nan"], "nan"),
        (["4", "six"], "six"),
        (["a=1", "a=2"], "repeated"),
        (["a=1", "2"], "no label"),
        (["4", "6", "--alpha", "1.5"], "alpha"),
        ([*["1"] * 13, "--alpha", "1.5"], "alpha"),
        (["4", "6", "--method", "npi", "--s", "-1"], "-1"),
        (["a=4", "b=6", "?=1", "--epsilon", "2"], "epsilon"),
        (["4", "6", "--method", "idm", "--prior", "flat"], "flat"),
        (["4", "6", "--s", "-1"], "-1"),
        (["4", "6", "--epsilon", "2"], "epsilon"),
        (["4", "6", "--prior", "flat"], "flat"),
        (["4", "6", "--prior", "1,2,3"], "3"),
        (["4", "6", "--method", "magic"], "magic"),
        (["4", "1e999999999"], "--limit decimal_exponent"),
        (["nowhere.csv"], "nowhere.csv"),
        (["counts.csv", "--output", "counts.csv"], "lost"),
        ([*map(str, range(40)), "--method", "denoeux"], "--ordered"),
        ([], "counts"),
    ],
)
def test_bad_input(credalkit, arguments, named):
    code, out, err = credalkit("predict", *arguments)
    assert (code, out) == (2, "")
    assert named in err


def test_saved_predictions_feed_other_subcommands(credalkit):
    credalkit("predict", "I=4", "U=6", "--method", "idm", "--output", "idm.json")
    assert predictive.load(Path("idm.json")).lower_probability("I") == Fraction(1, 3)
    (bound,) = credalkit("bounds", "idm.json", "--gamble", "I=6,U=0", "--json").data["bounds"]
    assert (bound["lower"], bound["upper"]) == ("2", "3")


def test_json_holds_a_count_of_thousands_of_digits(credalkit):
    run = credalkit("predict", "1e5000", "3", "--method", "idm", "--json")
    assert run.data["counts"] == ["1" + "0" * 5000, 3]
