"""The evidence calculus: building, combining, correcting and summarising mass functions."""

from belief.evidence.approximation import outer_approximation
from belief.evidence.combination import (
    conflict,
    conjunctive,
    dempster,
    disjunctive,
    dubois_prade,
    murphy,
    weight_of_conflict,
    weighted_mixture,
    yager,
)
from belief.evidence.conditioning import (
    ballooning_extension,
    condition_dempster,
    condition_geometric,
    generalized_bayes,
    transition,
)
from belief.evidence.constructors import (
    bayesian,
    categorical,
    consonant,
    least_committed,
    simple_support,
)
from belief.evidence.correction import (
    contextual_discount,
    contextual_negate,
    contextual_reinforce,
    discount,
    reinforce,
)
from belief.evidence.decombination import (
    decombine_conjunctive,
    decombine_dempster,
    decombine_disjunctive,
)
from belief.evidence.distances import jousselme_distance, pignistic_distance
from belief.evidence.inclusion import check_pl_inclusion, check_q_inclusion, check_specialization
from belief.evidence.measures import discord, entropy, nonspecificity, specificity
from belief.evidence.normalization import TotalConflictError, normalize
from belief.evidence.probabilities import dsmp, pignistic, plausibility_transform
from belief.evidence.redistribution import pcr1, pcr2, pcr3, pcr4, pcr5, pcr5_plus, pcr6, pcr6_plus
from belief.evidence.representations import (
    belief_function,
    commonality_function,
    implicability_function,
    mass_from_belief,
    mass_from_commonality,
    mass_from_implicability,
    mass_from_plausibility,
    negation,
    plausibility_function,
)
from belief.evidence.weight_rules import bold, cautious, lns
from belief.evidence.weights import (
    DogmaticError,
    Weights,
    conjunctive_weights,
    disjunctive_weights,
    mass_from_conjunctive_weights,
    mass_from_disjunctive_weights,
)

__all__ = [
    "DogmaticError",
    "TotalConflictError",
    "Weights",
    "ballooning_extension",
    "bayesian",
    "belief_function",
    "bold",
    "categorical",
    "cautious",
    "check_pl_inclusion",
    "check_q_inclusion",
    "check_specialization",
    "commonality_function",
    "condition_dempster",
    "condition_geometric",
    "conflict",
    "conjunctive",
    "conjunctive_weights",
    "consonant",
    "contextual_discount",
    "contextual_negate",
    "contextual_reinforce",
    "decombine_conjunctive",
    "decombine_dempster",
    "decombine_disjunctive",
    "dempster",
    "discord",
    "discount",
    "disjunctive",
    "disjunctive_weights",
    "dsmp",
    "dubois_prade",
    "entropy",
    "generalized_bayes",
    "implicability_function",
    "jousselme_distance",
    "least_committed",
    "lns",
    "mass_from_belief",
    "mass_from_commonality",
    "mass_from_conjunctive_weights",
    "mass_from_disjunctive_weights",
    "mass_from_implicability",
    "mass_from_plausibility",
    "murphy",
    "negation",
    "nonspecificity",
    "normalize",
    "outer_approximation",
    "pcr1",
    "pcr2",
    "pcr3",
    "pcr4",
    "pcr5",
    "pcr5_plus",
    "pcr6",
    "pcr6_plus",
    "pignistic",
    "pignistic_distance",
    "plausibility_function",
    "plausibility_transform",
    "reinforce",
    "simple_support",
    "specificity",
    "transition",
    "weight_of_conflict",
    "weighted_mixture",
    "yager",
]
