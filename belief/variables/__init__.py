"""Mass functions on several variables, and on finer and coarser frames."""

from belief.variables.maps import coarsen, embed_conditional, extend, marginalize, refine
from belief.variables.networks import marginal, marginals

__all__ = [
    "coarsen",
    "embed_conditional",
    "extend",
    "marginal",
    "marginalize",
    "marginals",
    "refine",
]
