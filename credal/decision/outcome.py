"""The result of a decision rule."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import sympy

from belief.display import Displayed, with_rest
from belief.errors import LabelError, brief_name
from belief.frame import Label
from credal.decision.acts import Problem, check_pairs, undecided


@dataclass(frozen=True, repr=False)
class Rejection:
    """Why an act lost: `winners`, mixed with these weights, beat it by `margin`, which is positive.

    Only E-admissibility needs more than one winner.
    """

    winners: Mapping[Hashable, sympy.Expr]
    margin: sympy.Expr
    reason: str

    def __repr__(self) -> str:
        return self.reason


@dataclass(frozen=True, repr=False)
class Decision(Displayed):
    """The acts that a rule keeps, and why it rejects each of the others."""

    rule: str
    rejected: Mapping[Hashable, Rejection]
    problem: Problem = field(compare=False)
    margin: Callable[[Hashable, Hashable], sympy.Expr] = field(compare=False)
    """By how much one act beats another under this rule; it does if that is positive."""
    scores: Mapping[Hashable, sympy.Expr] | None = None
    """Each act's score, for a rule that ranks."""
    support: Mapping[Hashable, Mapping[Label, sympy.Expr]] | None = None
    """For each E-admissible act, a distribution of the model under which no act is better."""

    @property
    def acts(self) -> list[Hashable]:
        """All acts, in the order given."""
        return list(self.problem.acts)

    @property
    def optimal(self) -> list[Hashable]:
        """The acts that the rule keeps, in the order given."""
        return [name for name in self.problem.acts if name not in self.rejected]

    def graph(self) -> Any:
        """The dominance graph, a `networkx.DiGraph`. It compares every pair of acts.

        An edge runs from each act to those that it beats, and holds the `margin`. If only a mixture
        beats an act, the edges come from the mixture's parts and also hold their `weight`. Each
        node says whether it is `optimal`.
        """
        import networkx

        check_pairs(len(self.problem.acts))
        if None in self.problem.acts:
            raise LabelError("A graph cannot have a node called None; give that act a name.")
        graph = networkx.DiGraph(rule=self.rule)
        graph.add_nodes_from((name, {"optimal": name not in self.rejected}) for name in self.acts)
        for loser, rejection in self.rejected.items():
            for winner, margin in zip(self.problem.acts, self._margins(loser), strict=True):
                wins = self.problem.exceeds(margin)
                if wins is None:
                    raise undecided(loser, winner, margin)
                if wins:
                    graph.add_edge(winner, loser, margin=margin)
            if not graph.in_degree(loser):
                for winner, weight in rejection.winners.items():
                    graph.add_edge(winner, loser, margin=rejection.margin, weight=weight)
        return graph

    def _margins(self, loser: Hashable) -> list[sympy.Expr]:
        problem = self.problem
        if problem.form and self.margin == problem.advantage:
            return problem.form.lower_expectations(problem.rewards - problem.acts[loser]).values()
        return [self.margin(winner, loser) for winner in problem.acts]

    def __repr__(self) -> str:
        kept = [brief_name(name) for name in self.optimal]
        lost = [f"  {brief_name(name)}: {why}" for name, why in self.rejected.items()]
        lines = [f"{self.rule}: {', '.join(_abridged(kept))}", *_abridged(lost)]
        return "\n".join(lines)


def _abridged(parts: list[str], most: int = 20) -> list[str]:
    return with_rest(parts[:most], len(parts))
