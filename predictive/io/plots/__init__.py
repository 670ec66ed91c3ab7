"""Plots of predictions, posteriors and audits. They need the `plot` extra."""

from predictive.io.plots.audits import plot_coverage, plot_validity
from predictive.io.plots.contours import plot_contours
from predictive.io.plots.distributions import plot_cdf, plot_density

__all__ = ["plot_cdf", "plot_contours", "plot_coverage", "plot_density", "plot_validity"]
