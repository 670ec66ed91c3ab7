"""Credal sets, exact and with certificates."""

from belief.budget import limits
from credal import approximation, decision, entropy, research
from credal.approximation import *
from credal.assessments import Assessment, Assessments, expectation, probability
from credal.bets import SureLossError
from credal.coherence import (
    Bound,
    check_avoids_sure_loss,
    check_coherent,
    natural_extension,
    prove_lower,
    prove_upper,
)
from credal.conditioning import condition_natural, condition_regular, update_natural, update_regular
from credal.credal_set import CredalSet, core, lower_envelope
from credal.decision import *
from credal.dilation import check_dilation
from credal.entropy import *
from credal.io import files, plots, tables
from credal.io.files import *
from credal.io.plots import *
from credal.io.tables import *
from credal.operations import convex_hull, extend, image, intersection, marginalize, mixture
from credal.products import independent_natural_extension, marginal_extension, strong_product
from credal.research import *

__all__ = [
    "Assessment",
    "Assessments",
    "Bound",
    "CredalSet",
    "SureLossError",
    "check_avoids_sure_loss",
    "check_coherent",
    "check_dilation",
    "condition_natural",
    "condition_regular",
    "convex_hull",
    "core",
    "expectation",
    "extend",
    "image",
    "independent_natural_extension",
    "intersection",
    "limits",
    "lower_envelope",
    "marginal_extension",
    "marginalize",
    "mixture",
    "natural_extension",
    "probability",
    "prove_lower",
    "prove_upper",
    "strong_product",
    "update_natural",
    "update_regular",
]
__all__ += approximation.__all__
__all__ += decision.__all__
__all__ += entropy.__all__
__all__ += files.__all__
__all__ += plots.__all__
__all__ += tables.__all__
__all__ += research.__all__
