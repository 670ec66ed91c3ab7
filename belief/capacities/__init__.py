"""Set functions and capacities: transforms, checks, families, integrals and indices."""

from belief.capacities.checks import (
    check_2_monotone,
    check_additive,
    check_belief_function,
    check_k_additive,
    check_k_alternating,
    check_k_monotone,
    check_monotone,
    check_necessity,
    check_possibility,
    check_subadditive,
    check_superadditive,
    check_symmetric,
)
from belief.capacities.transforms import conjugate, moebius, zeta

__all__ = [
    "check_2_monotone",
    "check_additive",
    "check_belief_function",
    "check_k_additive",
    "check_k_alternating",
    "check_k_monotone",
    "check_monotone",
    "check_necessity",
    "check_possibility",
    "check_subadditive",
    "check_superadditive",
    "check_symmetric",
    "conjugate",
    "moebius",
    "zeta",
]
