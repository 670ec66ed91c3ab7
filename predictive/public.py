"""The public names of `predictive`."""

from belief.budget import limits
from predictive.audit.measures import (
    convergence,
    coverage,
    error_rate,
    expected_imprecision,
    expected_set_size,
    worst_coverage,
    worst_error_rate,
)
from predictive.audit.runner import PredictorError
from predictive.audit.sampling import Audit
from predictive.confidence import confidence_region
from predictive.counts import Counts
from predictive.dirichlet.joint import dirichlet_density, likelihood, maximum_likelihood
from predictive.dirichlet.model import ImpreciseDirichlet
from predictive.io import tables  # noqa: F401 (it registers the tables of predictions)
from predictive.io.files import dumps, load, loads, read, read_counts, save, write, write_counts
from predictive.io.plots import plot_cdf, plot_contours, plot_coverage, plot_density, plot_validity
from predictive.methods.aregui_denoeux import aregui_denoeux
from predictive.methods.conformal import conformal
from predictive.methods.dempster_model.closed_form import dempster
from predictive.methods.dempster_model.gibbs import dempster_gibbs, dempster_polytopes
from predictive.methods.denoeux import denoeux
from predictive.methods.im import prediction_im, relative_likelihood
from predictive.methods.npi import npi
from predictive.methods.pseudocounts import bayes, idm, vacuous_mixture
from predictive.prediction import Bounds, Prediction

__all__ = [
    "Audit",
    "Bounds",
    "Counts",
    "ImpreciseDirichlet",
    "Prediction",
    "PredictorError",
    "aregui_denoeux",
    "bayes",
    "confidence_region",
    "conformal",
    "convergence",
    "coverage",
    "dempster",
    "dempster_gibbs",
    "dempster_polytopes",
    "denoeux",
    "dirichlet_density",
    "dumps",
    "error_rate",
    "expected_imprecision",
    "expected_set_size",
    "idm",
    "likelihood",
    "limits",
    "load",
    "loads",
    "maximum_likelihood",
    "npi",
    "plot_cdf",
    "plot_contours",
    "plot_coverage",
    "plot_density",
    "plot_validity",
    "prediction_im",
    "read",
    "read_counts",
    "relative_likelihood",
    "save",
    "vacuous_mixture",
    "worst_coverage",
    "worst_error_rate",
    "write",
    "write_counts",
]
