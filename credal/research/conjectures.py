"""The search for a small counterexample to a conjecture about a class of capacities."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import sympy

from belief.arguments import Seed, read_generator
from belief.arithmetic.reading import read_whole
from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.capacity import Capacity
from belief.display import Displayed
from belief.errors import InputError, InputTypeError, brief
from belief.frame import Frame
from belief.progress import progress
from belief.verdict import Verdict
from credal.research.classes import CapacityClass, read_class
from credal.research.extremes import read_frame

ARITY = Limit("conjecture_arity", 1000, "arguments", "credal")
SIZES = Limit("conjecture_sizes", 10_000, "sizes", "credal")
COARSE_GRIDS = 24
Case = tuple[Capacity, ...]


@dataclass(frozen=True, repr=False)
class Search(Displayed):
    """What a search for a counterexample found. Finding none proves nothing."""

    among: str
    tested: int
    """How many cases were tried before the first failure, that one included."""
    arguments: Case | None = None
    """The capacities on which the conjecture fails."""
    verdict: Verdict | None = None
    """The conjecture's own answer there, if it gave a `Verdict`."""

    @property
    def found(self) -> bool:
        return self.arguments is not None

    @property
    def counterexample(self) -> Capacity | Case | None:
        """The capacity, a tuple if the conjecture takes several, or None."""
        return self.arguments[0] if self.arguments and len(self.arguments) == 1 else self.arguments

    def __bool__(self) -> bool:
        return self.found

    def __repr__(self) -> str:
        if not self.found:
            return (
                f"No counterexample among {self.tested:,} cases of the class {self.among!r}. "
                "That is not a proof."
            )
        reason = "" if self.verdict is None else f" {self.verdict}"
        return f"Counterexample: {self.counterexample}.{reason}"


def find_counterexample(
    conjecture: Callable[..., Any],
    among: str = "coherent",
    *,
    sizes: int | Iterable[int] = (2, 3, 4, 5),
    arity: int = 1,
    trials: int = 200,
    rng: Seed = 0,
) -> Search:
    """Test a conjecture on members of a class, and return a small exact one on which it fails.

    `conjecture` takes `arity` capacities on the labels 0, 1, ... and returns a bool or a `Verdict`.
    `among` is "capacity", "avoids sure loss", "coherent", "2-monotone" (or another k), "belief
    function", "necessity measure", "possibility measure" or "precise". For each of the `sizes`,
    smallest first, it tries the extreme members (up to four labels; for "avoids sure loss", those
    with values 0 and 1), and then `trials` random ones. A failure is rounded to the coarsest grid
    on which it is still a member that fails.

    >>> import belief, credal
    >>> search = credal.find_counterexample(belief.check_belief_function, among="2-monotone")
    >>> search.counterexample.to_array(order="size")
    [0, 0, 0, 0, 1/2, 1/2, 1/2, 1]
    >>> credal.find_counterexample(belief.check_superadditive, sizes=3, trials=10)
    No counterexample among ... cases of the class 'coherent'. That is not a proof.
    """
    if not callable(conjecture):
        raise InputTypeError(f"The conjecture must be a function, not {brief(conjecture)}.")
    members, generator = read_class(among), read_generator(rng)
    arity, trials = read_whole(arity, "arity", 1), read_whole(trials, "trials")
    listed = sizes if isinstance(sizes, Iterable) and not isinstance(sizes, str) else [sizes]
    ARITY.check(arity, "This conjecture")
    read = [read_frame(read_whole(size, "A size", 1)) for size in SIZES.head(listed)]
    SIZES.check(len(read), "This search, at the least,", "Give each size once.")
    frames = sorted(set(read), key=len)
    if not frames:
        raise InputError("`sizes` is empty. Give at least one number of labels.")
    cases = (c for frame in frames for c in _cases(members, frame, arity, trials, generator))
    tested = 0
    for tested, case in enumerate(progress(cases, "cases"), 1):
        if not (answer := _ask(conjecture, case)):
            for coarser in _coarser(case, members):
                if not (simpler := _ask(conjecture, coarser)):
                    case, answer = coarser, simpler
                    break
            return Search(among, tested, case, answer if isinstance(answer, Verdict) else None)
    return Search(among, tested)


def _cases(
    members: CapacityClass, frame: Frame, arity: int, trials: int, generator: np.random.Generator
) -> Iterator[Case]:
    extremes = members.extremes(frame)
    if arity == 1 or len(extremes) ** arity <= 10 * trials:
        yield from product(extremes, repeat=arity)
    elif extremes:
        for _ in range(10 * trials):
            yield tuple(extremes[pick] for pick in generator.integers(len(extremes), size=arity))
    for _ in range(trials):
        yield tuple(members.draw(frame, generator) for _ in range(arity))


def _ask(conjecture: Callable[..., Any], case: Case) -> object:
    try:
        answer = conjecture(*case)
    except Exception as error:
        error.add_note(f"The conjecture raised this on {', '.join(map(repr, case))}.")
        raise
    if not isinstance(answer, bool | np.bool_ | Verdict | sympy.logic.boolalg.BooleanAtom):
        raise InputTypeError(
            f"The conjecture must return True, False or a Verdict, not {brief(answer)}."
        )
    return answer


def _coarser(case: Case, members: CapacityClass) -> Iterator[Case]:
    """The members that rounding gives, coarsest first. Rounding keeps a table monotone."""
    tables = [capacity.table.reduced() for capacity in case]
    for grid in range(1, min(COARSE_GRIDS + 1, max(table.denominator for table in tables))):
        for halves in (1, 0):  # to the nearest, then down
            rounded = tuple(
                Capacity.unchecked(case[0].frame, _rounded(table, grid, halves)) for table in tables
            )
            if all(map(members.contains, rounded)):
                yield rounded


def _rounded(table: ScaledArray, grid: int, halves: int) -> ScaledArray:
    doubled = 2 * grid * table.numerators.astype(object) + halves * table.denominator
    return ScaledArray.over(doubled // (2 * table.denominator), grid)
