"""Labels and the names of symbols stay text in every format."""

import csv
import io
import re
from html.parser import HTMLParser

import pytest
import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from belief import MassFunction, Table, table
from belief.io.files import read_masses
from belief.io.tables.latex_text import escape_latex

AWKWARD = [
    "<b>x</b>",
    "a|b",
    "*a*",
    "_a_",
    "`a`",
    "[a](b)",
    "[1](b)",
    "&amp;",
    "$x$",
    "a\\",
    "~~a~~",
]
AWKWARD += [
    "1. a",
    "12. a",
    "# a",
    "- a",
    "> a",
    "1e3",
    "007",
    "![1](b)",
    "<!-- a",
    "\\|",
    "[1]: b",
]
LABELS = st.text("ab1 \\`*_[]()<>|~&$#!:;.-+=@\"'{}é雨", min_size=1).filter(
    lambda s: s == s.strip()
)


class Page(HTMLParser):
    """The tags of a page, and the text in its cells and paragraphs."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(source)
        self.texts = [text.strip() for text in self.texts]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag in ("caption", "th", "td", "p"):
            self.texts.append("")

    def handle_data(self, text):
        if self.texts:
            self.texts[-1] += text


def everywhere(label):
    return Table(label, [label, "n"], [[label, 1]], [label])


def with_awkward_labels(test):
    for label in AWKWARD:
        test = example(label)(test)
    return given(LABELS)(test)


@with_awkward_labels
def test_html(label):
    page = Page(table(everywhere(label), "html"))
    assert page.texts == [label, label, "n", label, "1", label]
    assert page.tags <= {
        "table",
        "caption",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "p",
        "small",
        "span",
    }


@with_awkward_labels
def test_markdown(label):
    parser = pytest.importorskip("markdown_it").MarkdownIt().enable(["table", "strikethrough"])
    page = Page(parser.render(table(everywhere(label), "markdown")))
    assert page.texts == [label, label, "n", label, "1", label]
    assert page.tags == {"p", "strong", "table", "thead", "tbody", "tr", "th", "td"}


@with_awkward_labels
def test_latex_has_no_active_character(label):
    rest = re.sub(r"\\[#$%&_{}]|\\unicodeglyph\{\w+\}\{.\}", "", escape_latex(label))
    rest = re.sub(r"\\text[a-z]+\{\}|\\'\{e\}|\{[][*]?\}|\{\\fontencoding.*?dbl\}", "", rest)
    assert not set(rest) & set('\\#$%&_{}~^[]<>|`"') and rest.isascii()


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Γ-maximin", r"$\Gamma$-maximin"),
        ("Möbius", r"M\"{o}bius"),
        ("Mo\u0308bius", r"M\"{o}bius"),
        ("í", r"\'{\i}"),
        ("έ", r"$\acute{\varepsilon}$"),
        ("H₂O", r"H\textsubscript{2}O"),
        ("a---b", "a-{}-{}-b"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("雨", r"\unicodeglyph{96E8}{雨}"),
    ],
)
def test_latex_text(text, source):
    assert escape_latex(text) == source


def test_latex_defines_the_command_for_other_scripts_only_when_it_is_used():
    assert r"\providecommand{\unicodeglyph}" in table({"雨": 1}, "latex")
    assert "unicodeglyph" not in table({"é": 1}, "latex")


@pytest.mark.parametrize(
    "label", ["=1+1", "+a", "-a", "@a", "\t=a", "\r=a", " =a", "-1+1", "a;=b", "a\n=b"]
)
def test_csv_has_no_formula(label):
    mass = MassFunction([label, "z"], {label: "1/2", (label, "z"): "1/2"})
    for show in ("labels", "masses"):
        text = table({label: mass}, "csv", show=show)
        for separator in ",;":
            rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
            assert not any(re.match(r"\s*[-=+@]", cell) for row in rows for cell in row)


def test_an_apostrophe_is_all_that_csv_adds():
    assert table({"=1+1": 2, "a-b": 3}, "csv") == "label,value\n'=1+1,2\na-b,3\n"


@pytest.mark.parametrize("label", ["c", "a|b", "∅", "=a", 'a"b', "{a}", "*", " a"])
def test_the_csv_of_masses_reads_back(label):
    mass = MassFunction(["a", "b", label], {(): "1/7", label: "2/7", ("a", "b"): "4/7"})
    (read,) = read_masses(io.StringIO(table(mass, "csv"))).values()
    assert read == mass


def test_csv_keeps_signs_and_line_breaks():
    x = sympy.Symbol("x")
    text = table({-1: sympy.Rational(-1, 2), 'a,"\nb': -x, "c\rd": 1 - x}, "csv")
    assert list(csv.reader(io.StringIO(text, newline="")))[1:] == [
        ["-1", "-1/2"],
        ['a,"\nb', "(-x)"],
        ["c\rd", "1 - x"],
    ]


def test_names_of_symbols_are_text():
    values = {"a": sympy.Symbol(r"<i>\x*%") ** 2}
    assert "<var>&lt;i&gt;<span>\\</span>x*%</var><sup>2</sup>" in table(values, "html")
    assert r"\textit{\textless{}i\textgreater{}\textbackslash{}x{*}\%}" in table(values, "latex")
    assert table({"a": sympy.Symbol("=b")}, "csv").endswith("a,'=b\n")


def test_known_names_print_as_letters():
    values = {"a": sympy.Symbol("delta") / sympy.Symbol("x_1")}
    assert r"$\frac{\delta}{x_{1}}$" in table(values, "latex")
    assert "<var>δ</var>" in table(values, "html")


def test_control_characters_are_spelled_out():
    assert table({"a\n\x1b[2J\u202e": 1}).split("\n")[2].startswith(r"a\n\x1b[2J\u202e ")


def test_labels_are_never_rounded_or_merged():
    third = sympy.Rational(1, 3)
    mass = MassFunction([third, 0.123456, "a, b"], {(third, 0.123456, "a, b"): 1})
    assert '{1/3, 0.123456, "a, b"}' in table(mass, digits=2)
    assert "\n0.123456 " in table(mass, show="labels", digits=2)
