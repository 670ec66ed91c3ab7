"""The options that say how to read a file, and messages that name them."""

import re
import shlex
from pathlib import Path

import pytest

WEATHER = "act,sun,cloud,rain\npicnic,9,3,0\nmuseum,2,2,2\n"


@pytest.mark.parametrize(
    ("content", "remedy", "counts"),
    [
        ("green\nred\nred", "--header", [2]),
        ("green\nred\nred", "--no-header", [1, 2]),
        ("4\n6\n4", "--count", [4, 6, 4]),
        ("4\n6\n4", "--observations", [2, 1]),
        ("name,score\nann,3\nbob,5\ncy,3", "--observations", [2, 1]),
        ("observation\na\n\nb", "--missing ''", [1, 1]),
        ("observation\na\nNA\nb", "--missing 'NA'", [1, 1]),
    ],
)
def test_the_remedy_in_a_message_works(credalkit, content, remedy, counts):
    line = ["predict", "-", "--method", "idm", "--json"]
    refused = credalkit(*line, stdin=content)
    assert refused.code == 2
    assert remedy in refused.err
    assert credalkit(*line, *shlex.split(remedy), stdin=content).data["counts"] == counts


def test_several_columns_of_categories(credalkit):
    line = ["predict", "-", "--method", "idm", "--json", "--column", "u", "--column", "v"]
    assert credalkit(*line, stdin="u,v\na,x\nb,y\na,x").data["counts"] == [2, 0, 0, 1]


@pytest.mark.parametrize(
    ("line", "stdin"),
    [
        ("combine sources.csv --rule cautious", ""),
        ("combine sources.csv --rule bold", ""),
        ("combine -", "source,set,mass\nx,a,1\ny,b,1"),
        ("combine capacity.csv m.csv", ""),
        ("combine - m.csv", "0,1,0,0,0,0,0,0"),
        ("combine sources.csv --discount-rate r --plot a.png", ""),
        ("bounds family.csv --proof", ""),
        ("bounds -", "set,mass\n{},0.5\na|b,0.5"),
        ("bounds -", "set,mass\na,0.5\nb,0.6"),
        ("check m.csv --default 0", ""),
        ("check -", "what,ever\na,0.5"),
        ("convert sources.csv --format ine", ""),
        ("decide acts.csv --rule hurwicz --optimism ?", ""),
        ("predict 4 six", ""),
        ("predict -", "{}"),
    ],
)
def test_messages_name_no_python(credalkit, line, stdin):
    code, _, err = credalkit(*line.split(), stdin=stdin)
    assert code == 2
    assert not re.search(
        r"[a-z]=|(belief|credal|Counts)\.\w|subs\b|sympy|True|False|None|dict", err
    )


@pytest.mark.parametrize(
    ("model", "lower"),
    [("event,lower,upper\nSun,0.2,0.5", "9/5"), ("set,mass\nsun,0.5\n*,0.5", "9/2")],
)
def test_a_model_need_not_name_every_outcome_of_the_acts(credalkit, model, lower):
    Path("weather.csv").write_text(WEATHER)
    line = ["decide", "weather.csv", "--model", "-", "--rule", "gamma-maximin", "--json"]
    assert credalkit(*line, stdin=model).data["rules"]["gamma-maximin"]["scores"]["picnic"] == lower


@pytest.mark.parametrize(
    "model", ["event,lower\nsnow,0.2", "# frame: sun, rain\nevent,lower\nsun,0.2"]
)
def test_a_model_on_other_outcomes_is_refused(credalkit, model):
    Path("weather.csv").write_text(WEATHER)
    assert "Unknown label" in credalkit("decide", "weather.csv", "--model", "-", stdin=model).err


def test_set_puts_in_values(credalkit):
    check = ["check", "family.csv", "--property", "belief-function", "--set"]
    assert [credalkit(*check, value).code for value in ("e=1/3", "e=34%", "e=2", "f=0")] == [
        *(0, 1, 2, 2)
    ]
    line = ["decide", "-", "--set", "x=3", "--rule", "gamma-maximin", "--json"]
    run = credalkit(*line, stdin="act,a,b\nrisky,x,x+1\nsafe,2,2")
    assert run.data["rules"]["gamma-maximin"]["optimal"] == ["risky"]


def test_a_misspelt_symbol_is_not_assumed(credalkit):
    assert "'f', which is not in" in credalkit("check", "family.csv", "--assume", "f<1").err


def test_negative_values_and_percentages(credalkit):
    run = credalkit("bounds", "assessments.csv", "--gamble", "-1,2,3", "--json")
    assert run.data["bounds"][0]["lower"] == "-1/10"
    rates = [credalkit("combine", "sources.csv", "--discount-rate", r) for r in ("12.5%", "1/8")]
    assert rates[0] == rates[1]


def test_combine_reads_masses_that_have_no_header(credalkit):
    plain = credalkit("combine", "-", "sonar.csv", stdin="a,0.6\na|b|c,0.4")
    assert plain == credalkit("combine", "radar.csv", "sonar.csv")


def test_acts_convert(credalkit):
    credalkit("convert", "acts.csv", "acts.json")
    assert credalkit("convert", "acts.json", "--format", "csv").out == Path("acts.csv").read_text(
        "utf-8"
    )
    assert re.search(r"^bond +3/10 +7/10 +7/10$", credalkit("convert", "acts.csv").out, re.M)
