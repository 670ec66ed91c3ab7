"""Tables of frames, set functions, mass functions and any other model."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import singledispatch

import sympy

from belief.evidence.weights import Weights
from belief.frame import Frame
from belief.io.tables.cells import Cell, LabelCell, Phrase, Table
from belief.io.tables.events import chosen_events, first_places
from belief.io.tables.subjects import NoTableError, Request, describe
from belief.masks import mask_array, positions
from belief.mass import MassFunction
from belief.model import Model, Parametric
from belief.set_function import SetFunction

BOUND_VIEWS = ("labels", "events", "contour")
QUICK_WORDS = 20_000  # of focal sets, for a display to sum them for each label
QUICK_SYMBOLIC_SETS = 100


@singledispatch
def title_of(subject: object) -> Cell:
    """What heads an object's table: by default, the name of its class in words."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(subject).__name__).capitalize()


@singledispatch
def notes_of(subject: object) -> list[Cell]:
    """What a reader has to know about an object's numbers, a sentence each."""
    validity = getattr(subject, "validity", sympy.true)
    return [] if validity is sympy.true else [Phrase("Valid when ", validity, ".")]


@singledispatch
def has_quick_bounds(model: Model) -> bool:
    """Whether a label's bounds cost so little that a display may compute them."""
    return False


@has_quick_bounds.register
def _few_focal_sets(model: MassFunction) -> bool:
    if model.focal.weights.is_rational:
        return len(model) * (1 + len(model.frame) // 64) <= QUICK_WORDS
    return len(model) <= QUICK_SYMBOLIC_SETS


def table_of(
    subject: Parametric,
    request: Request,
    header: Sequence[Cell],
    rows: Iterator[Sequence[Cell]],
    total: int,
) -> Table:
    """Rows under an object's own title and notes."""
    return request.table(title_of(subject), header, rows, total, notes_of(subject))


def bounds_reader(model: Model, frame: Frame, view: str) -> Callable[[int], list[Cell]]:
    """From an event of `frame`, which has the model's labels in some order, to its bounds."""
    places = range(len(frame)) if frame is model.frame else frame.sources(model.frame)

    def bounds(mask: int) -> list[Cell]:
        own = sum(1 << places[place] for place in positions(mask))
        if view == "contour":
            return [model._upper_probability(own)]
        return [model._lower_probability(own), model._upper_probability(own)]

    return bounds


def bounds_table(model: Model, request: Request, view: str) -> Table:
    """The lower and upper probabilities of labels or events."""
    first, events, total = chosen_events(model.frame, request, view)
    bounds = bounds_reader(model, model.frame, view)
    header = [first, "upper"] if view == "contour" else [first, "lower", "upper"]
    return table_of(model, request, header, ([name, *bounds(m)] for name, m in events), total)


def masses_table(model: Model, request: Request) -> Table:
    """The focal sets of a model that is a belief function."""
    mass = model.to_mass()
    masks, weights = mass.focal.masks, mass.focal.weights
    places = first_places(masks, len(mass.frame), request.count(len(mass), 2))
    rows = ([request.event(mass.frame, masks[i]), weights[i]] for i in places)
    return table_of(model, request, ["set", "mass"], rows, len(mass))


def model_table(model: Model, request: Request, view: str) -> Table:
    return masses_table(model, request) if view == "masses" else bounds_table(model, request, view)


@describe.register
def _model(model: Model, request: Request) -> Table:
    if request.glance and not has_quick_bounds(model):
        raise NoTableError("The bounds of this model may be slow.")
    return model_table(model, request, request.view(*BOUND_VIEWS, "masses"))


@describe.register
def _mass(mass: MassFunction, request: Request) -> Table:
    view = request.view("masses", *BOUND_VIEWS)
    if view != "events":
        return model_table(mass, request, view)
    first, events, total = chosen_events(mass.frame, request, view, least=int(mass[()] == 0))

    def row(name: Cell, mask: int) -> list[Cell]:
        event = list(mass.frame.labels_of(mask))
        return [name, mass[event], mass.belief(event), mass.plausibility(event)]

    header = [first, "mass", "belief", "plausibility"]
    return table_of(mass, request, header, (row(*pair) for pair in events), total)


@describe.register
def _set_function(function: SetFunction, request: Request) -> Table:
    if isinstance(function, Model) and request.show not in (None, "values"):
        return model_table(function, request, request.view("values", *BOUND_VIEWS, "masses"))
    if request.show is not None:
        Request(request.show).view("values")
    first, events, total = chosen_events(function.frame, request, "values", least=0)
    rows = ([name, function.table[mask]] for name, mask in events)
    return table_of(function, request, [first, "value"], rows, total)


@describe.register
def _weights(weights: Weights, request: Request) -> Table:
    request.view("weights")
    frame = weights.frame
    masks = mask_array(weights.exact, len(frame))
    places = first_places(masks, len(frame), request.count(len(masks), 2))
    rows = (
        [request.event(frame, masks[i]), weights[list(frame.labels_of(masks[i]))]] for i in places
    )
    notes = ["Every other weight is 1.", *notes_of(weights)]
    return request.table("Weights", ["set", "weight"], rows, len(masks), notes)


@describe.register
def _frame(frame: Frame, request: Request) -> Table:
    request.view("labels")
    if frame.variables is None:
        rows = ([place, LabelCell(label)] for place, label in enumerate(frame))
        return request.table("Frame", ["position", "label"], rows, len(frame))
    domains = (
        [LabelCell(name), request.listed(map(LabelCell, values), len(values))]
        for name, values in frame.variables.items()
    )
    title = f"Product frame of {len(frame):,} labels"
    return request.table(title, ["variable", "values"], domains, len(frame.variables))
