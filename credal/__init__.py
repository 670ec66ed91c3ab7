"""Credal sets, exact and with certificates."""

from belief.budget import limits
from credal import approximation, decision, entropy
from credal.approximation import *
from credal.assessments import Assessment, Assessments, expectation, probability
from credal.bets import SureLossError
from credal.credal_set import CredalSet, core, lower_envelope
from credal.decision import *
from credal.entropy import *

__all__ = [
    "Assessment",
    "Assessments",
    "CredalSet",
    "SureLossError",
    "core",
    "expectation",
    "limits",
    "lower_envelope",
    "probability",
]
__all__ += approximation.__all__
__all__ += decision.__all__
__all__ += entropy.__all__
