"""Which acts beat which."""

from __future__ import annotations

from typing import TYPE_CHECKING

from belief.budget import Limit
from belief.errors import InputTypeError, brief
from belief.io.plots.canvas import check_axes
from belief.io.plots.diagram import FAINT, STRONG, Box, Link, draw_diagram
from belief.io.plots.style import plain
from credal.decision.outcome import Decision

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PLOT_ACTS = Limit("plot_acts", 100, "acts", "credal")


def plot_dominance(decision: Decision, *, ax: Axes | None = None) -> Axes:
    """The acts of a decision, with an arrow from each to those that it beats.

    The optimal acts come first, and an arrow that follows from others is left out. Dashed arrows
    come from optimal acts of which a mixture beats the act, though no single one does. It compares
    every pair of acts. Symbols are accepted where each comparison is the same for all valid values.

    >>> import credal
    >>> ignorant = credal.CredalSet(["up", "down"], [])
    >>> decision = credal.maximal(ignorant, {"long": [3, 1], "short": [0, 4], "cash": [2, 0]})
    >>> [text.get_text() for text in credal.plot_dominance(decision).texts]
    ['long', 'short', 'cash']
    """
    check_axes(ax)
    if not isinstance(decision, Decision):
        raise InputTypeError(
            f"Expected the result of a rule such as credal.maximal, not {brief(decision)}."
        )
    PLOT_ACTS.check(len(decision.acts), "This graph", "Decide among fewer, or use graph().")
    import networkx

    graph, optimal = decision.graph(), decision.optimal
    mixed = networkx.DiGraph((a, b) for a, b, data in graph.edges(data=True) if "weight" in data)
    graph.remove_edges_from(mixed.edges)
    links = [Link(a, b, "beats") for a, b in networkx.transitive_reduction(graph).edges]
    # A part of a mixture may itself lose to a mixture, which can then take its place.
    links += [
        Link(part, loser, "is part of a mixture\nthat beats", "--")
        for loser in mixed
        for part in optimal
        if part in mixed and part != loser and networkx.has_path(mixed, part, loser)
    ]
    graph.add_edges_from(link[:2] for link in links)
    place = {act: i for i, act in enumerate(decision.acts)}
    links.sort(key=lambda link: (place[link.start], place[link.end]))
    looks = {True: (STRONG, "optimal"), False: (FAINT, "rejected")}
    layers = [
        {
            act: Box(plain(act, 18), *looks[act in optimal])
            for act in sorted(layer, key=place.__getitem__)
        }
        for layer in networkx.topological_generations(graph)
    ]
    return draw_diagram(ax, layers, links, untangle=True, title=decision.rule)
