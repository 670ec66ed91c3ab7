"""What assessments imply, and whether they are consistent, with proofs."""

from credal.coherence.bounds import Bound, prove_lower, prove_upper
from credal.coherence.checks import check_avoids_sure_loss, check_coherent, natural_extension

__all__ = [
    "Bound",
    "check_avoids_sure_loss",
    "check_coherent",
    "natural_extension",
    "prove_lower",
    "prove_upper",
]
