"""The public names of `predictive`."""

from belief.budget import limits
from predictive.counts import Counts
from predictive.prediction import Bounds, Prediction

__all__ = ["Bounds", "Counts", "Prediction", "limits"]
