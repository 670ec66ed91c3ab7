"""Whole runs of the command, from the start of Python to the last line of output."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

import belief
import credal
from tests.benchmarks.harness import Row, Side

MAIN = "import sys; from predictive.io.command import main; sys.exit(main())"


def command(line, write=None):
    """The sides of one command line, whose files `write` makes in the folder where it runs."""

    def sides():
        folder = tempfile.TemporaryDirectory()
        if write:
            write(Path(folder.name))
        words = [sys.executable, "-c", MAIN, *line.split()]

        def run(_):
            subprocess.run(words, cwd=folder.name, capture_output=True, check=True)

        return Side(run), None

    return sides


def observations(folder):
    seen = random.Random(1).choices(["red", "green", "blue", "grey"], [5, 3, 2, 1], k=10**6)
    (folder / "seen.csv").write_text("\n".join(["colour", *seen]))


def capacity(folder):
    labels = [f"x{i}" for i in range(16)]
    belief.write(belief.random_2_monotone(labels, rng=1), folder / "capacity.csv")


def sources(folder):
    labels = [f"x{i}" for i in range(30)]
    masses = {f"s{seed}": belief.random_mass(labels, 100, rng=seed) for seed in range(2)}
    belief.write(masses, folder / "sources.csv")


def problem(folder):
    draw, labels = random.Random(1), [f"x{i}" for i in range(20)]
    gambles = [[draw.randrange(100) for _ in labels] for _ in range(200)]
    rules = [credal.expectation(g, lower=sum(g) // len(g) - 5) for g in gambles[:100]]
    credal.write(credal.Assessments(labels, rules), folder / "rules.csv")
    acts = {f"a{i}": dict(zip(labels, g, strict=True)) for i, g in enumerate(gambles[100:])}
    credal.write_acts(acts, folder / "acts.csv")


ROWS = [
    Row(f"command: {job}", command(line, write), measures_memory=False)
    for job, line, write in [
        ("`--help`", "--help", None),
        ("`predict 91 49 37 43`", "predict 91 49 37 43", None),
        ("`predict`, a million raw observations", "predict seen.csv --method idm", observations),
        ("`check`, every property, K = 16", "check capacity.csv", capacity),
        ("`convert` to JSON, K = 16", "convert capacity.csv capacity.json", capacity),
        ("`combine`, 100 × 100 focal sets, K = 30", "combine sources.csv", sources),
        ("`bounds`, 20 outcomes × 100 constraints", "bounds rules.csv", problem),
        ("`decide` among 100 acts on those", "decide acts.csv --model rules.csv", problem),
    ]
]
