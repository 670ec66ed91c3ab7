"""Plots of mass functions, capacities and verdicts. They need the `plot` extra."""

from belief.io.plots.canvas import MissingExtraError, save_plot
from belief.io.plots.intervals import plot_intervals
from belief.io.plots.lattice import plot_lattice
from belief.io.plots.regions import plot_region

__all__ = ["MissingExtraError", "plot_intervals", "plot_lattice", "plot_region", "save_plot"]
