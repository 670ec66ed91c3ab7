"""Tables of bounds on probabilities and expectations."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from belief.arithmetic.reading import to_sympy
from belief.display import rational_text
from belief.errors import InputError, InputTypeError, brief
from belief.frame import Frame, FrameLike
from belief.io.files import records
from belief.io.files.cells import MISSING_MARKS, is_number, is_undeclared_name
from belief.io.files.expressions import Symbols
from belief.io.files.labels import quoted, unquoted
from belief.io.files.layouts import SET_NAMES
from belief.io.files.models import adapted
from belief.io.files.sheet_writer import SheetWriter
from belief.io.files.sheets import INDEX_NAMES, NOTE_NAMES, Sheet, Table, key_of
from belief.io.files.text import Source, Target, read_text, write_text
from credal.assessments import Assessment, Assessments, check_cells, expectation, probability
from credal.credal_set import core
from credal.io.files.models import CODECS

_ENDINGS = ("", " bound", " probability", " prevision", " expectation")
LOWER_NAMES = {
    "min",
    "minimum",
    "at least",
    "low",
    "lo",
    "lb",
    *(f"lower{end}" for end in _ENDINGS),
}
UPPER_NAMES = {
    "max",
    "maximum",
    "at most",
    "high",
    "hi",
    "ub",
    *(f"upper{end}" for end in _ENDINGS),
}
EXACT_NAMES = {"equals", "equal", "exactly", "probability", "expectation"}
GIVEN_NAMES = {"given", "condition", "conditional on"}
EVENT_NAMES = SET_NAMES | {"outcome", "outcomes"}
_SHORT_NAMES = {"low", "high", "min", "max", "lo", "hi", "lb", "ub"}
_IGNORED = {"name", "gamble", "rule", "source", "expert"}
_TAKEN = {*LOWER_NAMES, *UPPER_NAMES, *EXACT_NAMES, *GIVEN_NAMES, *EVENT_NAMES, *_IGNORED}
_TAKEN |= INDEX_NAMES | NOTE_NAMES


def read_assessments(
    source: Source, *, frame: FrameLike | None = None, assume: Any = None, symbols: Symbols = ()
) -> Assessments:
    """Bounds on probabilities and expectations, one a row, from a path or an open text file.

    A row has a `lower` bound, an `upper` one, or both, or a value that it `equals`. It is about an
    `event`, or about a gamble, whose values are in a column for each outcome; and it may be `given`
    another event. Without `frame`, the outcomes are those that the file names, and no others.
    Cells may hold symbols, which `assume` (a condition, or text) restricts.

    >>> import io, credal
    >>> table = "event,given,lower,upper,a,b,c\\na,a|b,0.5,,,,\\n,,,2,1,2,3"
    >>> credal.read_assessments(io.StringIO(table))
    Assessments(P({a} | {a, b}) ≥ 1/2, E((1, 2, 3)) ≤ 2)
    """
    text = read_text(source)
    if text.is_json:
        saved = records.from_text(text, CODECS)
        with text.at():
            if not isinstance(saved, Assessments):
                raise InputTypeError(f"This holds {brief(saved)}, not assessments. Use load.")
            return adapted(saved, frame, assume, symbols)
    sheet = Sheet(text, symbols)
    start = sheet.find(is_header)
    if start is None:
        raise text.error("No header was found. Head the columns 'event', 'lower' and 'upper'.")
    table = sheet.table(start)
    event, given = table.find(EVENT_NAMES), table.find(GIVEN_NAMES)
    # An outcome may be called low or high, where the bounds have their usual names.
    spare = _SHORT_NAMES if {"lower", "upper"} & set(table.keys) else set()
    sides = [table.find(names - spare) for names in (LOWER_NAMES, UPPER_NAMES, EXACT_NAMES)]
    outcomes = [i for i in table.others(event, given, *sides) if table.keys[i] not in _IGNORED]
    if event is None and len(outcomes) < 2:  # no gamble has so few, so a column names the events
        unnamed = [0] if table.keys[0] in ("", "name") else []
        event, outcomes = next(iter(outcomes + unnamed), None), []
    stated_names = sheet.stated_names(frame)
    table = _without_marks(table, () if stated_names is None else stated_names.places)
    table = table.with_percentages([side for side in sides if side is not None])
    _refuse_columns_of_text(table, outcomes)
    texts = [unquoted(table.header[place]) for place in outcomes]
    if texts and table.rows and not any(row.cells[i] for row in table.rows for i in outcomes):
        raise table.error(f"The column {brief(texts[0])} is empty; remove it, or fill it in.")
    sets = [p for p in (event, given) if p is not None]
    cells = [(row.line, row.cells[p]) for row in table.rows for p in sets if row.cells[p]]
    names, masks = sheet.events(cells, frame, sure=texts)
    events = {c: list(names.frame.labels_of(m)) for (_, c), m in zip(cells, masks, strict=True)}
    numbers = table.numbers([place for place in (*sides, *outcomes) if place is not None])

    def rule(row: list[str]) -> Assessment:
        stated, condition, *bounds = ("" if p is None else row[p] for p in (event, given, *sides))
        lower, upper, exact = (to_sympy(numbers(cell)) if cell else None for cell in bounds)
        if (exact is None) == (lower is None and upper is None):
            raise InputError("Give a lower bound, an upper bound or both; or else an exact value.")
        if exact is not None:
            lower = upper = exact
        options = {"lower": lower, "upper": upper, "given": events.get(condition)}
        if condition and not events[condition]:
            raise InputError("A bound cannot be given the empty set; name an outcome.")
        filled = [name for name, place in zip(texts, outcomes, strict=True) if row[place]]
        if bool(stated) == bool(filled):
            extra = f" The column {brief(filled[0])} is read as an outcome." if filled else ""
            raise InputError(f"Give an event, or a gamble's value for each outcome.{extra}")
        if stated:
            for cell in filter(is_number, bounds):
                if numbers(cell) > 1 and not {"%", "/"} & set(cell):
                    raise InputError(
                        f"A probability is at most 1. For a percentage, write {cell}%."
                    )
            return probability(events[stated], **options)
        gamble = {
            names.frame[names.place(name)]: to_sympy(numbers(row[place]))
            for name, place in zip(texts, outcomes, strict=True)
        }
        return expectation(list(names.frame.in_order(gamble)), **options)

    with text.at(table.line):
        check_cells(len(table.rows), len(names.frame))
        if texts:
            Frame(texts)  # refuses a repeated column
    rules = sheet.each(table.rows, rule)
    if stated_names is None and len(names.frame) == 1:
        raise text.error(
            f"The only outcome named is {brief(names.texts[0])}, which would make it certain. "
            "List all outcomes with frame=, or on a line such as '# frame: a, b, c'."
        )
    with text.at():
        return Assessments(names.frame, rules, assume=sheet.assumed(assume))


def _without_marks(table: Table, labels: Collection[str]) -> Table:
    """R writes NA, and people a dash, in a cell that states nothing."""
    cells = {cell for row in table.rows for cell in row.cells}
    marks = {cell for cell in cells if cell.casefold() in MISSING_MARKS - {"missing"}}
    marks -= {*labels, *table.sheet.symbols}
    places = range(len(table.header))
    return table.changed(places, lambda cell: "" if cell in marks else cell) if marks else table


def _refuse_columns_of_text(table: Table, outcomes: list[int]) -> None:
    for place in outcomes:
        cells = [cell for _, cell in table.column(place) if cell]
        if len(cells) > 1 and all(is_undeclared_name(cell, table.sheet.symbols) for cell in cells):
            raise table.error(
                f"The column {brief(table.header[place])} holds names. Head it 'event' or 'name'; "
                "or, if they are a gamble's values, declare them on a line '# symbols: x, y'."
            )


def is_header(keys: set[str]) -> bool:
    bounds = keys & (LOWER_NAMES | UPPER_NAMES | EXACT_NAMES)
    has_both = keys & (LOWER_NAMES - {"low"}) and keys & (UPPER_NAMES - {"high"})
    is_named = keys & {"lower", "upper"} or has_both or (bounds and keys & EVENT_NAMES)
    return bool(is_named) and len(keys) > 1


def write_assessments(model: Any, target: Target) -> None:
    """Write assessments, or bounds that give a model's credal set, as CSV that reads back.

    Symbols are accepted where the bounds were stated; other sets have their facets listed.

    >>> import sys, credal
    >>> stated = credal.Assessments(["a", "b"], [credal.expectation([1, 3], upper=2.5)])
    >>> credal.write_assessments(stated, sys.stdout)
    event,lower,upper,a,b
    ,,2.5,1,3
    """
    write_text(target, assessments_text(model))


def assessments_text(model: Any) -> str:
    stated = model if isinstance(model, Assessments) else core(model).assessments
    frame, writer = stated.frame, SheetWriter(stated.frame)
    outcomes = writer.names.texts if any(rule.gamble for rule in stated) else []
    headings = [quoted(text, always=key_of(text) in _TAKEN) for text in outcomes]
    rows = [["event", "given", "lower", "upper", *headings]]
    for rule in stated:
        sets = [
            "" if event is None else writer.names.cells([frame.mask(list(event))])[0]
            for event in (rule.event, rule.given)
        ]
        values = [rule.lower, rule.upper, *(rule.gamble or [None] * len(outcomes))]
        rows.append(sets + [_cell(value, writer, rule.gamble is None) for value in values])
    events = [cell for row in rows[1:] for cell in row[:2] if cell]
    if not stated.is_conditional:
        rows = [[row[0], *row[2:]] for row in rows]
    if len(frame) == 1:
        return writer.text(rows, stated.validity)  # which then states the frame
    return writer.text(rows, stated.validity, events=events, sure=outcomes)


def _cell(value: Any, writer: SheetWriter, is_probability: bool) -> str:
    if value is not None and is_probability and value.is_Rational and value > 1:
        return f"{rational_text(value.p)}/{rational_text(value.q)}"  # no percentage
    return "" if value is None else writer.number(value)
