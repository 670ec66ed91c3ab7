"""Regions of one parameter, as rows of intervals and points."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import sympy

from belief.arithmetic import signs
from belief.arithmetic.approximate import as_float
from belief.arithmetic.reading import number
from belief.arithmetic.signs.claims import parse, rules_out
from belief.arithmetic.signs.constants import holds_at
from belief.errors import UndecidedError
from belief.io.plots.canvas import canvas, inches
from belief.io.plots.style import BLUE, GREY, PALE, TEXT, add_legend, name_rows, number_text, plain
from belief.io.plots.window import Range, Region, window

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SAMPLES = 300
MOST_DOTS = 60
CHARACTER_INCHES = 0.08


class Piece(NamedTuple):
    """An interval or a point; or, with a `step`, the integers that far apart in an interval."""

    start: sympy.Expr
    end: sympy.Expr
    left_open: bool = False
    right_open: bool = False
    step: int = 0


def draw_line(
    ax: Axes | None, regions: list[Region], symbol: sympy.Symbol, given: Range | None
) -> Axes:
    """A row for each region, over a pale band for its valid values."""
    valid = [_solved(sympy.true, region.valid, symbol) for region in regions]
    holding = [_solved(region.condition, region.valid, symbol) for region in regions]
    low, high = shown = given or _default_window([*valid, *holding], regions, symbol)
    bands = [_pieces(found, shown, symbol) for found in valid]
    rows = [_pieces(found, shown, symbol) for found in holding]
    names = [
        region.name + ("" if found.pieces is not None else "\n(sampled)")
        for region, found in zip(regions, holding, strict=True)
    ]
    height = max(0.55, 0.18 * max(name.count("\n") + 1 for name in names))
    with canvas(ax, 5.5, max(height * len(rows), 0.8)) as ax:
        ax.plot(
            [],
            [],
            color=PALE,
            linewidth=9,
            solid_capstyle="butt",
            label="valid values",
            gid="guide",
        )
        ax.plot([], [], color=BLUE, linewidth=3, label="holds", gid="guide")
        for row, (band, pieces, found) in enumerate(zip(bands, rows, holding, strict=True)):
            for piece in _visible(band, shown):
                wide: Any = {"color": PALE, "linewidth": 9, "markersize": 9, "gid": "valid"}
                _draw_body(ax, row, piece, shown, solid_capstyle="butt", **wide)
            for piece in _visible(pieces, shown):
                _draw_body(ax, row, piece, shown, color=BLUE, linewidth=3, gid="holds")
                _draw_ends(ax, row, piece, shown, exact=found.pieces is not None)
            if found.pieces is not None:
                _write_ends(ax, row, pieces, shown)
            if not _visible(pieces, shown):
                note = (
                    "nowhere"
                    if found.pieces == []
                    else "none found here"
                    if found.pieces is None
                    else "outside the picture"
                )
                ax.text((low + high) / 2, row, note, ha="center", va="center", fontsize=8)
        name_rows(ax, names)
        ax.set_xlim(shown)
        if symbol.is_integer:
            ax.locator_params(axis="x", integer=True)
        ax.set_xlabel(plain(symbol), **TEXT)
        add_legend(ax)
    return ax


class _Found(NamedTuple):
    pieces: list[Piece] | None
    """None if the region is not solved."""
    condition: sympy.Basic
    example: list[sympy.Expr]


def _solved(condition: sympy.Basic, valid: sympy.Basic, symbol: sympy.Symbol) -> _Found:
    found = signs.decide(condition, valid, [symbol])
    points = [point[symbol] for point in (found.example,) if point]
    return _Found(_listed(found.region), condition & valid, points)


def _listed(region: sympy.Set | None) -> list[Piece] | None:
    if region is sympy.S.EmptySet:
        return []
    if isinstance(region, sympy.Interval):
        return [Piece(region.start, region.end, bool(region.left_open), bool(region.right_open))]
    if isinstance(region, sympy.FiniteSet):
        return [Piece(point, point) for point in region.args]
    if isinstance(region, sympy.Range):
        return [Piece(region.inf, region.sup, step=abs(int(region.step)))]
    if region in (sympy.S.Integers, sympy.S.Naturals, sympy.S.Naturals0):
        return [Piece(region.inf, region.sup, step=1)]
    if isinstance(region, sympy.Union):
        parts = [_listed(part) for part in region.args]
        return None if None in parts else [piece for part in parts for piece in part or ()]
    return None


def _default_window(sets: list[_Found], regions: list[Region], symbol: sympy.Symbol) -> Range:
    ends = [end for found in sets for piece in found.pieces or () for end in piece[:2]]
    unsolved = [found for found in sets if found.pieces is None]
    if unsolved:
        ends += [point for found in unsolved for point in found.example]
        for region in regions:
            ends += _solved(~region.condition, region.valid, symbol).example
    goes_on = [end in ends or sets[0].pieces is None for end in (-sympy.oo, sympy.oo)]
    finite = [as_float(end) for end in ends if not end.is_infinite]
    low, high = window(finite, goes_on)
    if symbol.is_integer:
        return min(low, min(finite, default=0) - 3 * goes_on[0] - 0.5), max(
            high, max(finite, default=0) + 3 * goes_on[1] + 0.5
        )
    return low, high


def _pieces(found: _Found, shown: Range, symbol: sympy.Symbol) -> list[Piece]:
    """The exact pieces; or else the sample points at which the condition is proved to hold."""
    if found.pieces is not None:
        return found.pieces
    grid = np.linspace(*shown, SAMPLES).tolist()
    points = {*(map(sympy.Integer, map(round, grid)) if symbol.is_integer else map(number, grid))}
    formula, pieces = parse(found.condition), []
    for point in sorted({*points, *found.example}, key=as_float):
        if rules_out(symbol, point):
            continue
        if (holds := holds_at(formula, {symbol: point})) is None:
            raise UndecidedError(
                f"Whether the condition holds at {symbol} = {point} cannot be decided, so its "
                "region cannot be drawn. Choose another part of it with ranges=."
            )
        pieces += [Piece(point, point)] * holds
    return pieces


def _visible(pieces: list[Piece], shown: Range) -> list[Piece]:
    return [p for p in pieces if as_float(p.start) <= shown[1] and as_float(p.end) >= shown[0]]


def _draw_body(ax: Axes, row: int, piece: Piece, shown: Range, **look: Any) -> None:
    start, end = max(as_float(piece.start), shown[0]), min(as_float(piece.end), shown[1])
    if piece.step and end - start <= MOST_DOTS * piece.step:
        anchor = next((int(point) for point in piece[:2] if point.is_finite), 0)
        first = math.ceil(start) + (anchor - math.ceil(start)) % piece.step
        dots = list(range(first, math.floor(end) + 1, piece.step))
        ax.plot(dots, [row] * len(dots), "o", **look)
    elif piece.start == piece.end:
        ax.plot([start], [row], "o", **{"markersize": 3, **look})
    else:
        dotted: Any = {"linestyle": (0, (1, 1))} if piece.step else {}
        ax.plot([start, end], [row, row], **dotted, **look)


def _draw_ends(ax: Axes, row: int, piece: Piece, shown: Range, exact: bool) -> None:
    sides = [
        (piece.start, piece.left_open, "<", shown[0]),
        (piece.end, piece.right_open, ">", shown[1]),
    ]
    look: Any = {
        "color": BLUE,
        "markersize": 8,
        "markeredgewidth": 1.5,
        "clip_on": False,
        "zorder": 3,
    }
    for end, is_open, arrow, edge in sides if exact else ():
        if not shown[0] <= as_float(end) <= shown[1]:
            ax.plot([edge], [row], arrow, gid="goes on", **look)
        else:
            face, meaning = ("white", "open") if is_open else (BLUE, "closed")
            ax.plot([as_float(end)], [row], "o", markerfacecolor=face, gid=meaning, **look)


def _write_ends(ax: Axes, row: int, pieces: list[Piece], shown: Range) -> None:
    """Each end's value, above the row or else below it, wherever there is room."""
    ends = {end for piece in pieces for end in piece[:2] if shown[0] <= as_float(end) <= shown[1]}
    per_character = CHARACTER_INCHES * (shown[1] - shown[0]) / inches(ax)[0]
    taken = {9: -math.inf, -11: -math.inf}
    for end in sorted(ends, key=as_float):
        text, place = number_text(end), as_float(end)
        half = per_character * (len(text) + 1) / 2
        if (lift := next((at for at in taken if taken[at] < place - half), None)) is not None:
            taken[lift] = place + half
            look: Any = {"ha": "center", "va": "center", "fontsize": 8, "color": GREY, **TEXT}
            ax.annotate(text, (place, row), (0, lift + 1), textcoords="offset points", **look)
