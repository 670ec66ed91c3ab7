"""The `.ine` and `.ext` files of cddlib and lrs, for polytopes of distributions."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from belief.arguments import require_switch
from belief.arithmetic.reading import Exact, to_sympy
from belief.arithmetic.scaled import ScaledArray
from belief.display import rational_text
from belief.errors import InputError, brief
from belief.frame import Frame, FrameLike, as_frame
from belief.io.files.cells import NumberBudget
from belief.io.files.text import Source, Target, Text, read_text, write_text
from belief.io.files.values import frame_alone, read_frame
from credal.assessments import Assessments, check_cells
from credal.credal_set import CredalSet, core
from credal.polyhedra import Infeasible, LinearProgram, Optimal, Polyhedron
from credal.vertices import integers

_BEGIN = re.compile(r"^[ \t]*begin[ \t]*$", re.I | re.M)
_TYPES = (["integer"], ["rational"], ["real"])
_NORMALIZE = "pass normalize=True"


@dataclass
class _Matrix:
    """What a file says. Each row comes with the line on which it starts."""

    rows: list[tuple[int, list[Exact]]]
    size: int = 0
    is_points: bool = False
    is_nonnegative: bool = False
    equal: frozenset[int] = frozenset()
    frame: Frame | None = None


def is_cdd(text: Text) -> bool:
    found = _BEGIN.search(text.content)
    header = r"\s*(?:\*.*\n\s*)*?(?:\d+|\*+)\s+\d+\s"
    return bool(found and re.compile(header).match(text.content, found.end(), found.end() + 9999))


def read_cdd(
    source: Source, *, frame: FrameLike | None = None, normalize: bool = False
) -> CredalSet:
    """The credal set in a `.ine` or `.ext` file, which has a coordinate for each label.

    A row `b a1 ... an` of inequalities means `b + a·p >= 0`, or `= 0` if `linearity` lists it; a
    row `1 p1 ... pn` of points is a distribution. Anything but a polytope of distributions is an
    error, unless `normalize` is given: inequalities then keep the distributions that meet them,
    and points are divided by their totals. By default the labels are 0 to K - 1. It costs up to
    K + 2 linear programs. No symbols are accepted.

    >>> import io, credal
    >>> text = "V-representation\\nbegin\\n2 3 rational\\n1 1/3 2/3\\n1 1/2 1/2\\nend"
    >>> credal.read_cdd(io.StringIO(text), frame=["h", "t"]).upper_probability("t")
    2/3
    """
    require_switch(normalize, "normalize")
    text, budget = read_text(source), NumberBudget()
    matrix = _parsed(text, budget)
    with text.at():
        frame = as_frame(frame if frame is not None else matrix.frame or range(matrix.size))
        if len(frame) != matrix.size:
            raise InputError(f"There are {matrix.size} coordinates, but {len(frame)} labels.")
        values = budget.packed([value for _, row in matrix.rows for value in row])
        table = values.take(np.arange(len(values)).reshape(-1, matrix.size + 1))
        if matrix.is_points:
            return CredalSet.from_vertices(frame, _points(text, matrix, normalize))
        if not normalize:
            _require_distributions(matrix, table)
        equal = np.array(sorted(matrix.equal), dtype=np.intp)
        rows = np.concatenate([np.arange(len(table)), equal])
        sides = ScaledArray(np.where(np.arange(len(rows)) < len(table), 1, -1))
        gambles = table.take(np.s_[rows, 1:]) * sides.take(np.s_[:, None])
        bounds = -table.take(np.s_[rows, 0]) * sides
        # A row that every distribution meets says nothing of a credal set.
        stated = Assessments.unchecked(frame, gambles, bounds, flipped=sides.numerators < 0)
        slack = (gambles - bounds.take(np.s_[:, None])).numerators
        return core(stated.take((slack < 0).any(axis=1)))


def write_cdd(model: Any, target: Target, *, representation: str = "H") -> None:
    """Write a model's credal set for cddlib or lrs: as inequalities (`"H"`) or vertices (`"V"`).

    The labels go in a comment, where `read_cdd` finds them. The file holds the polytope, and so
    not what the model says given an event of probability zero. No symbols are accepted.

    >>> import sys, credal
    >>> coin = credal.CredalSet.from_intervals(["h", "t"], lower=["1/3", "1/2"])
    >>> credal.write_cdd(coin, sys.stdout, representation="V")
    * frame: ["h","t"]
    V-representation
    begin
    2 3 rational
    1 ...
    end
    """
    write_text(target, cdd_text(model, representation))


def cdd_text(model: Any, representation: str) -> str:
    if not (isinstance(representation, str) and representation in ("H", "V")):
        raise InputError(f"The representation is 'H' or 'V', not {brief(representation)}.")
    credal_set = core(model)
    size = len(credal_set.frame)
    # cddlib looks for its keywords among the words of comments too, so the labels are one word.
    labels = json.dumps(frame_alone(credal_set.frame), separators=(",", ":"))
    labels = labels.replace(" ", r"\u0020")
    lines = [f"* frame: {labels}", f"{representation}-representation"]
    if representation == "V":
        rows = [[1, *point] for point in credal_set.vertices()]
    else:
        polytope = credal_set.form.polyhedron
        check_cells(len(polytope.rows) + size, size)
        pairs = zip(polytope.bounds, polytope.rows.tolist(), strict=True)
        rows = [[-bound, *row] for bound, row in pairs]
        rows += np.eye(size, size + 1, 1, dtype=int).tolist()
        equal = (np.flatnonzero(polytope.equal) + 1).tolist()
        lines.append(" ".join(map(str, ["linearity", len(equal), *equal])))
    lines += ["begin", f"{len(rows)} {size + 1} rational"]
    lines += [" ".join(rational_text(v.numerator, v.denominator) for v in row) for row in rows]
    return "\n".join([*lines, "end\n"])


def _parsed(text: Text, budget: NumberBudget) -> _Matrix:
    matrix, part = _Matrix([]), "before"
    words: list[tuple[int, str]] = []
    linearity: list[tuple[int, list[str]]] = []
    for line, content in enumerate(map(str.strip, text.content.split("\n")), 1):
        first, *rest = content.lower().split() or [""]
        is_header = part == "inside" and not words and rest[1:2] in _TYPES
        if stated := re.fullmatch(r"\*\s*frame:\s*(.+)", content):
            with text.at(line):
                matrix.frame = read_frame(Text(text.name, stated[1]), line)
        elif first.startswith(("*", "#", "%")) and not is_header:
            continue
        elif first == "begin":
            if part != "before":
                raise text.error("A second polyhedron begins here; keep one in a file.", line)
            part = "inside"
            words += [(line, word) for word in rest]
        elif part == "inside":
            part = "after" if first == "end" else part
            words += [(line, word) for word in [first, *rest] if word and part == "inside"]
        elif first in ("linearity", "equality", "partial_enum"):
            linearity.append((line, rest))
        elif first in ("v-representation", "hull"):
            matrix.is_points = True
        elif first == "nonnegative":
            matrix.is_nonnegative = True
    if part != "after":
        missing = "begin" if part == "before" else "end"
        raise text.error(f"There is no line {missing!r}; this is not a whole .ine or .ext file.")
    _fill(text, matrix, words, budget)
    for line, stated_rows in linearity:
        count, *rows = [_whole(word) for word in stated_rows] or [-1]
        if count != len(rows) or not all(1 <= row <= len(matrix.rows) for row in rows):
            message = "Give how many rows are equalities, and then their numbers, counted from 1."
            raise text.error(message, line)
        matrix.equal |= {row - 1 for row in rows}
    return matrix


def _whole(word: str) -> int:
    return int(word) if re.fullmatch(r"[0-9]{1,18}", word) else -1


def _fill(text: Text, matrix: _Matrix, words: list[tuple[int, str]], budget: NumberBudget) -> None:
    header, entries = [word for _, word in words[:3]], words[3:]
    line = words[0][0] if words else None
    if header[2:] not in _TYPES or (width := _whole(header[1])) < 2:
        message = "After 'begin' come the numbers of rows and columns, as in '4 3 rational'."
        raise text.error(message, line)
    # lrs writes stars, as it does not yet know how many rows there will be.
    height = len(entries) // width if set(header[0]) == {"*"} else _whole(header[0])
    if height * width != len(entries):
        message = f"{header[0]} rows of {width} are announced, but {len(entries)} numbers follow."
        raise text.error(message, line)
    if not entries:
        raise text.error("There are no rows, so this is no polytope of distributions.", line)
    values: dict[str, Exact] = {}
    for line, word in entries:
        if word not in values:
            with text.at(line):
                values[word] = budget.decimal(word)
    matrix.size = width - 1
    for start in range(0, len(entries), width):
        row = [values[word] for _, word in entries[start : start + width]]
        matrix.rows.append((entries[start][0], row))


def _points(text: Text, matrix: _Matrix, normalize: bool) -> list[Any]:
    points = []
    for place, (line, (lead, *coordinates)) in enumerate(matrix.rows):
        if lead <= 0 or place in matrix.equal:
            raise text.error("This is a ray or a line, and a credal set is bounded.", line)
        total = sum(coordinates)
        if min(coordinates) < 0 or not total:
            raise text.error("This point is no distribution: it is negative or zero.", line)
        if total != lead and not normalize:
            shown = brief(to_sympy(total / lead))
            message = f"This point totals {shown}, not 1. Correct it, or {_NORMALIZE} to rescale."
            raise text.error(message, line)
        points.append([value / total for value in coordinates])
    return points


def _require_distributions(matrix: _Matrix, table: ScaledArray) -> None:
    """Refuse inequalities that allow a point outside the simplex."""
    rows, size = integers(table)[0], matrix.size
    is_single = (np.count_nonzero(rows[:, 1:], axis=1) == 1) & (rows[:, 0] <= 0)
    signed = (rows[is_single, 1:] > 0).any(axis=0) | matrix.is_nonnegative
    polyhedron = Polyhedron(rows[:, 1:], -rows[:, 0], equal=sorted(matrix.equal), free=~signed)
    program, ones = LinearProgram(polyhedron), np.ones(size, dtype=np.int64)
    demands = [(ones, 1, "total less than 1"), (-ones, -1, "total more than 1")]
    for place in np.flatnonzero(~signed):
        unit = (np.arange(size) == place).astype(np.int64)
        demands.append((unit, 0, f"be negative in coordinate {place + 1}"))
    for direction, least, fault in demands:
        outcome = program.minimize(direction)
        if isinstance(outcome, Infeasible):
            return  # `core` shows the sure loss
        if not isinstance(outcome, Optimal) or outcome.value < least:
            raise InputError(
                f"These inequalities allow a point to {fault}, so they are not only of "
                f"distributions. To keep the distributions that meet them, {_NORMALIZE}."
            )
