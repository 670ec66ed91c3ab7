import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import sympy

import belief
import credal

SUBCOMMANDS = ["predict", "check", "combine", "bounds", "decide", "convert"]
MANUAL = Path(__file__).parents[2] / "docs" / "command.md"


def test_help_imports_nothing_heavy():
    code = (
        "import sys, contextlib\nfrom predictive.io.command import main\n"
        f"for words in [[], *([name] for name in {SUBCOMMANDS})]:\n"
        "    with contextlib.suppress(SystemExit): main([*words, '--help'])\n"
        "sys.exit(len({'sympy', 'scipy', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_the_examples_in_help_run(credalkit, name):
    examples = re.findall(r"^  credalkit (.*)", credalkit(name, "--help").out, re.MULTILINE)
    assert examples
    for example in examples:
        code, _, err = credalkit(*shlex.split(example))
        assert (code, err) == (0, ""), example


def test_the_manual_shows_what_the_command_prints(credalkit):
    blocks = re.findall(r"```console\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    calls = [call for block in blocks for call in block.split("$ ")[1:]]
    assert len(calls) > len(SUBCOMMANDS)
    for call in calls:
        line, _, shown = call.partition("\n")
        program, *words = shlex.split(line)
        printed = Path(*words).read_text("utf-8") if program == "cat" else credalkit(*words).out
        assert printed.startswith(shown.partition("…\n")[0]), line


@pytest.mark.parametrize("format", ["text", "markdown", "html", "latex", "csv"])
@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("predict counts.csv --method idm", "upper"),
        ("check family.csv --property coherent,monotone", "coherent"),
        ("combine sources.csv", "mass"),
        ("bounds assessments.csv --proof", "upper"),
        ("decide acts.csv --rule all", "bond"),
        ("convert m.csv", "mass"),
    ],
)
def test_formats(credalkit, line, word, format):
    run = credalkit(*line.split(), "--format", format)
    assert run.err == ""
    assert word in run.out


@pytest.mark.parametrize(
    "line",
    [
        "predict 4 6",
        "check capacity.csv",
        "check family.csv",
        "combine sources.csv",
        "combine sources.csv --rule conjunctive",
        "bounds assessments.csv --event a|b",
        "decide acts.csv",
    ],
)
def test_plots(credalkit, line):
    assert credalkit(*line.split(), "--plot", "figure.svg").err == ""
    assert "<svg" in Path("figure.svg").read_text(encoding="utf-8")


def test_check_gives_regions_and_witnesses(credalkit):
    found = credalkit("check", "family.csv", "--json", "--verify").data["properties"]
    assert found["2-monotone"]["region"] == found["coherent"]["region"] == "Interval(0, 1/2)"
    assert found["belief-function"]["region"] == "Interval(0, 1/3)"
    assert all(verdict["verified"] for verdict in found.values())
    witness = credalkit("check", "capacity.csv", "--json").data["properties"]["belief-function"]
    assert (witness["witness"]["event"], witness["witness"]["mass"]) == (["a", "b", "c"], "-1/2")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("capacity.csv", 0),
        ("capacity.csv --property 2-monotone", 0),
        ("capacity.csv --property 2-monotone --property 3-monotone", 1),
        ("family.csv --property belief-function", 3),
        ("family.csv --property belief-function --assume e<=1/4", 0),
        ("family.csv --property belief-function --assume e>1/3", 1),
        ("assessments.csv --property coherent", 1),
        ("assessments.csv --property belief-function", 0),
        ("sources.csv --property necessity", 1),
        ("sources.csv --property necessity --source radar", 0),
        ("capacity.csv --property convex", 2),
        ("counts.csv", 2),
    ],
)
def test_the_exit_code_of_check(credalkit, line, code):
    assert credalkit("check", *line.split()).code == code


def test_check_reports_on_a_table_that_is_no_capacity(credalkit):
    run = credalkit("check", "-", "--json", stdin="set,value\na,2\nb,0\na|b,1\n")
    assert run.data["properties"]["monotone"]["holds"] is False


def masses(run):
    return {"".join(row["set"]): row["mass"] for row in run.data["masses"]}


def test_combine(credalkit):
    run = credalkit("combine", "sources.csv", "--rule", "dempster", "--json")
    assert masses(run) == {"a": "3/8", "b": "3/8", "ab": "1/4"}
    assert run.data["conflict"] == "17/25"
    assert masses(credalkit("combine", "sources.csv", "--rule", "pcr5", "--json"))["a"] == "111/275"
    weighted = ["--rule", "weighted-mixture", "--weights", "3,1", "--json"]
    assert masses(credalkit("combine", "sources.csv", *weighted))["a"] == "9/20"
    ignored = credalkit("combine", "sources.csv", "--discount-rate", "0,1", "--json")
    assert masses(ignored) == {"a": "3/5", "ab": "2/5"}


def test_combine_several_files(credalkit):
    credalkit("combine", "radar.csv", "sonar.csv", "--output", "both.csv")
    assert belief.read_masses("both.csv")["dempster"]["a"] == sympy.Rational(42, 82)
    assert masses(credalkit("combine", "radar.csv", "radar.csv", "--json"))["a"] == "21/25"
    Path("narrow.csv").write_text("set,mass\na|b,1\n")
    assert "--frame" in credalkit("combine", "radar.csv", "narrow.csv").err
    stated = credalkit("combine", "radar.csv", "narrow.csv", "--frame", "a,b,c", "--json")
    assert masses(stated) == {"a": "3/5", "ab": "2/5"}


def test_total_conflict_is_an_error(credalkit):
    code, _, err = credalkit("combine", "-", stdin="source,set,mass\nx,a,1\ny,b,1\n")
    assert code == 2
    assert "conflict" in err


def ranges(run):
    return [(bound["lower"], bound["upper"]) for bound in run.data["bounds"]]


def test_bounds(credalkit):
    run = credalkit("bounds", "assessments.csv", "--event", "a|b", "--gamble", "1,2,3", "--json")
    assert ranges(run) == [("3/5", "1"), ("13/10", "21/10")]
    given = ["--given", "a|b", "--event", "a", "--json", "--proof"]
    assert ranges(credalkit("bounds", "m.csv", *given)) == [("1/5", "1")]


def test_a_sure_loss_shows_the_bet(credalkit):
    code, _, err = credalkit("bounds", "-", stdin="event,lower\na,0.6\nb,0.6\n")
    assert code == 2
    assert "loses at least 1/5" in err


def test_decide(credalkit):
    rules = credalkit("decide", "acts.csv", "--rule", "all", "--json").data["rules"]
    assert rules["maximal"]["optimal"] == ["long", "short", "cash", "bond"]
    assert rules["e-admissible"]["optimal"] == ["long", "short", "bond"]
    assert rules["gamma-maximin"]["optimal"] == ["cash"]
    informed = credalkit("decide", "acts.csv", "--model", "capacity.csv", "--json")
    assert informed.data["rules"]["maximal"]["rejected"]["cash"]["margin"] == "1/10"


def test_convert_loses_nothing(credalkit):
    credalkit("convert", "sources.csv", "sources.json")
    credalkit("convert", "sources.json", "again.csv")
    assert belief.read_masses("again.csv") == belief.read_masses("sources.csv")
    credalkit("convert", "polytope.ine", "polytope.ext")
    assert credal.read_cdd("polytope.ext").upper_expectation([10, 0]) == 7
    credalkit("convert", "m.csv", "belief.csv", "--to", "belief")
    assert belief.read_capacity("belief.csv")[{"a", "b"}] == sympy.Rational(3, 5)


def test_convert_keeps_its_input(credalkit):
    before = Path("m.csv").read_text("utf-8")
    assert credalkit("convert", "m.csv", "./m.csv", "--to", "belief").code == 2
    assert Path("m.csv").read_text("utf-8") == before


def test_limits_can_be_changed(credalkit):
    code, _, err = credalkit("check", "capacity.csv", "--limit", "table_labels=2")
    assert code == 2
    assert "--limit table_labels=" in err
