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
from belief.capacities.distortions import (
    constant_odds_ratio,
    distortion,
    pari_mutuel,
    sugeno_lambda,
    total_variation,
)
from belief.capacities.families import (
    linear_vacuous,
    mixture,
    p_box,
    possibility,
    precise,
    unanimity,
    vacuous,
)
from belief.capacities.generators import (
    random_2_monotone,
    random_bayesian,
    random_capacity,
    random_consonant,
    random_mass,
)
from belief.capacities.indices import banzhaf, banzhaf_interaction, shapley, shapley_interaction
from belief.capacities.integrals import choquet, sugeno_integral
from belief.capacities.laws import check_law
from belief.capacities.report import monotonicity_order, properties
from belief.capacities.transforms import conjugate, moebius, zeta

__all__ = [
    "banzhaf",
    "banzhaf_interaction",
    "check_2_monotone",
    "check_additive",
    "check_belief_function",
    "check_k_additive",
    "check_k_alternating",
    "check_k_monotone",
    "check_law",
    "check_monotone",
    "check_necessity",
    "check_possibility",
    "check_subadditive",
    "check_superadditive",
    "check_symmetric",
    "choquet",
    "conjugate",
    "constant_odds_ratio",
    "distortion",
    "linear_vacuous",
    "mixture",
    "moebius",
    "monotonicity_order",
    "p_box",
    "pari_mutuel",
    "possibility",
    "precise",
    "properties",
    "random_2_monotone",
    "random_bayesian",
    "random_capacity",
    "random_consonant",
    "random_mass",
    "shapley",
    "shapley_interaction",
    "sugeno_integral",
    "sugeno_lambda",
    "total_variation",
    "unanimity",
    "vacuous",
    "zeta",
]
