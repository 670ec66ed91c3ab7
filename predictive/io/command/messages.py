"""The library's messages, with the command's options in place of Python's names."""

import re

_REWORDINGS = [
    (r"`with \w+\.limits\((\w+)=\.\.\.\)`", r"--limit \1=VALUE"),
    (r"`?\b(normalize|ordered|header|count)=True`?", r"--\1"),
    (r"\bheader=False", "--no-header"),
    (r"\bcount=False", "--observations"),
    (r"`?\border='(\w+)'`?", r"--order \1"),
    (r"\bmissing=(?=['\"])", "--missing "),
    (r"`?\b(frame|default|assume|kind|order|column|count|normalize)=(\.\.\.)?`?", r"--\1"),
    (r"\bcredal set, masses, set function\b", "credal-set, masses, set-function"),
    (r"\bwith subs\b", "with --set NAME=VALUE"),
    (r",? or show where a property holds with belief\.plot_region", ""),
    (r"belief\.discount\(m, rate=([\d.]+)\)", r"--discount-rate \1"),
    (r"\(belief\.discount\)", "(--discount-rate)"),
    (r"belief\.yager", "--rule yager"),
    (r"belief\.contextual_reinforce\(m, rates=\{\(\): ([\d.]+)\}\)", r"a row {},\1"),
    (r"belief\.moebius", "`credalkit convert --to moebius`"),
    (r"Use belief\.normalize( on it)? first", "Remove the row of the empty set, and --normalize"),
    (r"belief\.plot_intervals", "`credalkit bounds --plot`"),
    (r"Choose one source,", "Choose one with --source,"),
    (r"Use load\.", "`credalkit convert` shows it."),
    (r", and a parameter as a sympy Symbol", ""),
    (r" For raw observations, use Counts\.from_observations\.", ""),
    (r"Counts\.from_observations\(\.\.\., --frame\)", "--frame"),
    (r"Pass max_rows= for its first rows, or events= for those that matter", "Use --json"),
]


def in_options(message: str) -> str:
    """A message whose remedies are those of the command."""
    for pattern, wording in _REWORDINGS:
        message = re.sub(pattern, wording, message)
    return message
