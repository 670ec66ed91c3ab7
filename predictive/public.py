"""The public names of `predictive`."""

from belief.budget import limits
from predictive.counts import Counts
from predictive.methods.conformal import conformal
from predictive.methods.dempster_model.closed_form import dempster
from predictive.methods.dempster_model.gibbs import dempster_gibbs, dempster_polytopes
from predictive.methods.pseudocounts import bayes, idm, vacuous_mixture
from predictive.prediction import Bounds, Prediction

__all__ = [
    "Bounds",
    "Counts",
    "Prediction",
    "bayes",
    "conformal",
    "dempster",
    "dempster_gibbs",
    "dempster_polytopes",
    "idm",
    "limits",
    "vacuous_mixture",
]
