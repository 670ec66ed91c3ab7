"""Print the benchmark table: `python -m tests.benchmarks [WORD ...]`.

Every module here that has `ROWS` takes part. Words pick modules or jobs by name.
"""

import importlib
import pkgutil
import sys

from tabulate import tabulate

import tests.benchmarks
from tests.benchmarks.harness import best_time, peak_memory

HEADER = ["Job", "Peer", "Peer's time", "Ours", "Ratio", "Target", "Our peak"]


def chosen_rows(words):
    names = [module.name for module in pkgutil.iter_modules(tests.benchmarks.__path__)]
    for name in [word for word in words if word in names] or names:
        if name != "__main__":
            for row in getattr(importlib.import_module(f"tests.benchmarks.{name}"), "ROWS", []):
                if all(word in names or word.lower() in row.job.lower() for word in words):
                    yield row


def significant(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{significant(seconds * scale)} {unit}"


def measure(row):
    ours, theirs = row.sides()
    our_time, our_answer = best_time(ours)
    peak = f"{peak_memory(ours) / 2**20:,.1f} MiB" if row.measures_memory else ""
    if theirs is None:
        return [row.job, "", "", duration(our_time), "", "", peak]
    their_time, their_answer = best_time(theirs)
    if not row.agree(our_answer, their_answer):
        sys.exit(f"{row.job}: the answers differ: {our_answer!r:.300} and {their_answer!r:.300}")
    ratio = their_time / our_time
    target = f"{row.target:,g}×{'' if ratio >= row.target else ' missed'}" if row.target else ""
    times = [duration(their_time), duration(our_time)]
    return [row.job, row.peer, *times, f"{significant(ratio)}×", target, peak]


if __name__ == "__main__":
    lines = []
    for row in chosen_rows(sys.argv[1:]):
        lines.append(measure(row))
        print(*lines[-1], sep=" | ", file=sys.stderr)
    print(tabulate(lines, HEADER, tablefmt="github", disable_numparse=True))
