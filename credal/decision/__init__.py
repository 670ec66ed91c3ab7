"""Choosing among acts under any model."""

from credal.decision.admissibility import e_admissible
from credal.decision.outcome import Decision, Rejection
from credal.decision.rules import (
    gamma_maximax,
    gamma_maximin,
    hurwicz,
    interval_dominance,
    maximal,
    minimax_regret,
)

__all__ = [
    "Decision",
    "Rejection",
    "e_admissible",
    "gamma_maximax",
    "gamma_maximin",
    "hurwicz",
    "interval_dominance",
    "maximal",
    "minimax_regret",
]
