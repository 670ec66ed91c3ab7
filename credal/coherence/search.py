"""The linear programs behind the checks and the proved bounds, for rational assessments."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import sympy
from flint import fmpq

from belief.arithmetic.reading import to_sympy
from belief.arithmetic.scaled import ScaledArray
from belief.progress import progress
from credal.assessments import Assessments
from credal.forms.form import Form
from credal.forms.structure import closed_form
from credal.polyhedra import Optimal
from credal.polyhedra.integers import magnitude, product
from credal.system import Layers, System
from credal.vertices import Vertices, from_integers, integers


@dataclass(frozen=True, eq=False)
class Least:
    """A least conditional expectation: `amounts` imply it, and the weights `point` attain it."""

    value: sympy.Expr
    point: ScaledArray
    amounts: dict[int, fmpq]
    layers: Layers


def least(system: System, gamble: ScaledArray, mask: int, regular: bool = False) -> Least:
    """The natural or regular extension of a gamble given an event, where there is one."""
    frame = system.assessments.frame
    layers = Layers((), np.arange(len(system.scales)), {})
    if mask == frame.full:
        best, unit = system.minimize(gamble, "proof"), 1
    else:
        layers = layers if regular else system.layers(mask)
        program = system.conditional_program(mask, layers.binding)
        outcome = program.minimize(*integers(gamble * frame.indicator(mask)))
        assert isinstance(outcome, Optimal)
        best, unit = outcome, system.bets[1]
    amounts = {row: unit * a for row, a in system.amounts(best, layers.binding).items()}
    return Least(to_sympy(best.value), from_integers(*best.scaled_point), amounts, layers)


def attaining_chains(system: System, base: Layers) -> tuple[Vertices, ...] | int:
    """Chains that between them attain every bound, or else a row whose bound can be improved.

    `base` is `system.layers(0)`, for assessments that avoid loss.
    """
    stated, chains = system.assessments, []
    if closed := closed_form(stated):
        return _attaining_points(stated, closed)
    rest = base.points if stated.is_conditional else ()
    for mask in progress(dict.fromkeys(stated.given.tolist()), "Conditioning events"):
        rows = np.flatnonzero(stated.given == mask)
        before: tuple[ScaledArray, ...] = ()
        if mask == stated.frame.full:
            program, places = system.program, rows
        else:
            layers = system.layers(mask)
            before, program = layers.points, system.conditional_program(mask, layers.binding)
            places = np.searchsorted(layers.binding, rows)
        points = {}
        outcomes = program.minimize_each(program.polyhedron.rows[places])
        for row, place, best in zip(rows.tolist(), places.tolist(), outcomes, strict=True):
            assert isinstance(best, Optimal)
            if not best.tight[place]:
                return row
            points[id(best.scaled_point[0])] = best.scaled_point
        chains += [Vertices.of([*before, from_integers(*p), *rest]) for p in points.values()]
    return tuple(chains)


def _attaining_points(stated: Assessments, closed: Form) -> tuple[Vertices, ...] | int:
    chains, waiting = [], np.ones(len(stated.bounds), dtype=bool)
    gambles, scale = integers(stated.gambles)
    largest, ties = magnitude(gambles), np.random.default_rng(0)
    for row in progress(range(len(waiting)), "Attaining the bounds"):
        if waiting[row]:
            # Only the order counts. Breaking its ties anew each time attains more of the bounds.
            order = np.lexsort([ties.permutation(closed.size), gambles[row] != gambles[row].min()])
            point = closed.minimizer(ScaledArray(order.argsort()))
            shares, whole = integers(point)
            means = ScaledArray(product(gambles, shares, largest), scale * whole)
            waiting &= (means - stated.bounds).nonzero()
            if waiting[row]:
                return row
            chains.append(Vertices.of([point]))
    return tuple(chains)


def extension_of_row(system: System, row: int) -> Least:
    """The natural extension of the gamble of one row, given its condition."""
    stated = system.assessments
    return least(system, stated.gambles.take(row), int(stated.given[row]))


def base_chain(system: System, base: Layers) -> Vertices:
    """The chain of `system.layers(0)`. Without assessments, any distribution serves."""
    return Vertices.of(base.points or [ScaledArray(np.ones(system.size, dtype=np.int64))])
