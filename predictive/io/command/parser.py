"""The options of every subcommand. Nothing heavy is imported, so that `--help` is quick."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence
from enum import IntEnum
from importlib.metadata import version
from typing import Any

FORMATS = ("text", "markdown", "html", "latex", "csv", "json")
DEFAULT_METHODS = ("bayes", "idm", "vacuous-mixture", "denoeux", "prediction-im")
OTHER_METHODS = (
    *("confidence-region", "aregui-denoeux", "conformal"),
    *("dempster", "dempster-gibbs", "npi"),
)
COMBINATION_RULES = (
    *("dempster", "conjunctive", "disjunctive", "yager", "dubois-prade", "pcr5", "pcr6"),
    *("cautious", "bold", "murphy", "weighted-mixture"),
)
DECISION_RULES = (
    *("maximal", "e-admissible", "interval-dominance", "gamma-maximin", "gamma-maximax"),
    *("minimax-regret", "hurwicz"),
)
REPRESENTATIONS = ("mass", "belief", "plausibility", "commonality", "moebius", "credal-set")
KINDS = ("masses", "capacity", "set-function", "assessments", "credal-set", "acts", "counts")
INTERVALS = ("goodman", "wilson", "quesenberry-hurst", "clopper-pearson")
ALIASES = {"im": "prediction-im", "mixture": "vacuous-mixture", "maximality": "maximal"}

EXIT_CODES = """exit codes:
  0    success
  1    a property named with `check --property` fails
  2    bad input, or a job past a limit
  3    a property named with `check --property` depends on the parameters, or is undecided
  130  interrupted"""


class Status(IntEnum):
    OK = 0
    FAILS = 1
    BAD_INPUT = 2
    OPEN = 3
    INTERRUPTED = 130


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="credalkit",
        description="Exact imprecise probability. Each subcommand has its own --help.",
        epilog=f"example:\n  credalkit predict 91 49 37 43\n\n{EXIT_CODES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"credalkit {version('credalkit')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for add in _predict, _check, _combine, _bounds, _decide, _convert:
        add(commands)
    return parser


def name(text: str) -> str:
    """A method, rule or property, however its words are joined or capitalised."""
    plain = "-".join(text.lower().replace("_", " ").split())
    return ALIASES.get(plain, plain)


def names(text: str) -> list[str]:
    return [name(part) for part in text.split(",")]


def share(text: str) -> str:
    """A number as the library reads it, which may be typed as a percentage."""
    percentage = re.fullmatch(r"\s*([\d.]+)\s*%\s*", text)
    return f"{percentage[1]}e-2" if percentage else text


def with_negative_values(words: Sequence[str]) -> list[str]:
    """argparse takes the value in `--gamble -1,2` for an option, unless `=` joins them."""
    joined: list[str] = []
    for word in words:
        if joined[-1:] in (["--gamble"], ["--default"], ["--assume"]) and re.match("-[^-]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _predict(commands: Any) -> None:
    parser = _subcommand(
        commands,
        "predict",
        "bound the probability of the next observation, from counts",
        ["91 49 37 43", "I=4 U=6 --method idm --s 1", "counts.csv --format latex"],
        picture="the contours",
    )
    add = parser.add_argument
    add("counts", nargs="+", help="numbers, LABEL=COUNT pairs, a file, or - for standard input")
    add(
        "--method",
        type=names,
        action="extend",
        help=f"one or more of: {', '.join(DEFAULT_METHODS)} (the default five), "
        f"{', '.join(OTHER_METHODS)}, all. A slow method runs only if it is named",
    )
    add(
        "--prior",
        default="laplace",
        help="for Bayes: laplace (default), haldane, jeffreys, or Dirichlet parameters as 1,2,1",
    )
    add("--s", default="2", help="the IDM's pseudocounts (default 2)")
    add("--epsilon", type=share, help="the vacuous mixture's weight (default 1/(n+1))")
    add(
        "--alpha",
        type=share,
        default="0.05",
        help="one minus Denoeux's confidence level (default 0.05)",
    )
    add("--intervals", type=name, choices=INTERVALS, default=INTERVALS[0], help="for Denoeux")
    add("--ordered", action="store_true", help="for Denoeux: the categories are in order")
    add("--seed", type=int, default=0, help="for dempster-gibbs (default 0)")
    add("--column", action="append", help="the file's column of categories; repeat it for several")
    rows = parser.add_mutually_exclusive_group().add_argument
    rows("--count", nargs="?", const=True, metavar="COLUMN", help="the file's column of counts")
    rows(
        "--observations",
        dest="count",
        action="store_const",
        const=False,
        help="each row of the file is one observation",
    )
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the file's first line is a heading, where it does not show that",
    )
    add("--missing", action="append", metavar="MARK", help="a mark of a missing observation, as NA")
    add("--frame", metavar="A,B,C", help="all categories, if the counts leave some out")
    add("--output", metavar="FILE", help="also save the predictions, as JSON")


def _check(commands: Any) -> None:
    parser = _subcommand(
        commands,
        "check",
        "check the properties of a capacity, masses or assessments, with witnesses",
        ["capacity.csv", 'family.csv --property 2-monotone --assume "e <= 1/4"'],
        picture="the Möbius masses, or the parameter regions",
    )
    add = parser.add_argument
    add("file", help="columns set,value or source,set,mass; assessments; JSON; or -")
    add(
        "--property",
        type=names,
        action="extend",
        help="check only these, and set the exit code: monotone, 2-monotone (any k), "
        "2-alternating, 2-additive, belief-function, superadditive, subadditive, additive, "
        "symmetric, necessity, possibility, avoids-sure-loss, coherent",
    )
    add("--verify", action="store_true", help="recheck each verdict by plain arithmetic")
    _reading_options(parser)


def _combine(commands: Any) -> None:
    parser = _subcommand(
        commands,
        "combine",
        "combine the mass functions of several sources",
        ["sources.csv --rule dempster", "radar.csv sonar.csv --rule pcr6 --output fused.csv"],
        picture="belief and plausibility",
    )
    add = parser.add_argument
    add("files", nargs="+", metavar="file", help="columns source,set,mass; JSON; or -")
    add("--rule", type=name, choices=COMBINATION_RULES, default="dempster", metavar="RULE",
        help=f"{', '.join(COMBINATION_RULES)} (default dempster)")  # fmt: skip
    add("--weights", metavar="W1,W2", help="the sources' weights, for murphy and weighted-mixture")
    add(
        "--discount-rate", metavar="R1,R2", help="first move this share of each source to the frame"
    )
    add("--output", metavar="FILE", help="also write the result, as .csv or .json")
    _reading_options(parser)


def _bounds(commands: Any) -> None:
    parser = _subcommand(
        commands,
        "bounds",
        "the bounds that assessments or a model imply (natural extension)",
        ["assessments.csv", 'assessments.csv --event "a|b" --gamble 4,1,4 --proof'],
        picture="the bounds",
    )
    add = parser.add_argument
    add("file", help="assessments, masses, a capacity, .ine or .ext, JSON, or -")
    add("--event", action="append", metavar="A|B", help="an event to bound (default: each label)")
    add("--gamble", action="append", help="a gamble to bound, as 4,1,4 or a=4,b=1,c=4")
    add("--given", metavar="A|B", help="condition on this event, by natural extension")
    add("--regular", action="store_true", help="condition by regular extension instead")
    add("--proof", action="store_true", help="show the bets and the distribution behind each bound")
    _reading_options(parser)


def _decide(commands: Any) -> None:
    parser = _subcommand(
        commands,
        "decide",
        "choose among acts, and say why the others lose",
        ["acts.csv --model assessments.csv", "acts.csv --rule hurwicz --optimism 1/4"],
        picture="the dominance graph of the first rule",
    )
    add = parser.add_argument
    add("acts", help="a row of rewards for each act and a column for each label; or -")
    add("--model", metavar="FILE", help="anything that `bounds` reads (default: no knowledge)")
    add(
        "--rule",
        type=names,
        action="extend",
        help=f"one or more of: {', '.join(DECISION_RULES)}, all (default maximal)",
    )
    add("--optimism", type=share, help="for hurwicz: the weight of the upper expectation")
    _reading_options(parser)


def _convert(commands: Any) -> None:
    parser = _subcommand(
        commands,
        "convert",
        "write a file in another format or representation",
        [
            "sources.csv sources.json",
            "polytope.ine polytope.ext",
            "m.csv --to belief --format latex",
        ],
        formats=(*FORMATS, "ine", "ext"),
    )
    add = parser.add_argument
    add("file", help="any file that credalkit reads, or -")
    add("target", nargs="?", default="-", help="its suffix gives the format (default: print)")
    add("--to", type=name, choices=REPRESENTATIONS, help="change the representation")
    _reading_options(parser)


def _reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading files").add_argument
    add("--frame", metavar="A,B,C", help="all labels in order, if the file leaves some out")
    add("--kind", type=name, choices=KINDS, help="what the file holds, if its header does not say")
    add("--source", action="append", help="use only this source of the file")
    add("--assume", metavar="CONDITION", help='restrict the symbols, as "0 <= e <= 1/4"')
    add("--set", action="append", metavar="NAME=VALUE", help="put in a value for a symbol")
    add("--order", choices=("binary", "size"), help="the order of a bare vector of 2^K numbers")
    add("--default", metavar="VALUE", help="the value of events that a set function leaves out")
    add("--normalize", action="store_true", default=None, help="rescale masses to a total of 1")


def _subcommand(
    commands: Any,
    command: str,
    summary: str,
    examples: list[str],
    picture: str | None = None,
    formats: tuple[str, ...] = FORMATS,
) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        command,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog="\n".join(["examples:", *(f"  credalkit {command} {line}" for line in examples)]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    output = parser.add_argument_group("output")
    form, numbers = output.add_mutually_exclusive_group(), output.add_mutually_exclusive_group()
    form.add_argument("--format", type=name, choices=formats, help="default text")
    form.add_argument(
        "--json", dest="format", action="store_const", const="json", help="short for --format json"
    )
    numbers.add_argument("--exact", action="store_true", default=None, help="round nothing")
    numbers.add_argument("--digits", type=int, metavar="N", help="print N decimals")
    if picture:
        output.add_argument("--plot", metavar="FILE", help=f"draw {picture} (.png, .pdf, .svg)")
    output.add_argument(
        "--limit", action="append", default=[], metavar="NAME=VALUE", help="change a stated limit"
    )
    return parser
