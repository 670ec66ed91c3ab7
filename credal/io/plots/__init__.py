"""Plots of credal sets and decisions. They need the `plot` extra."""

from credal.io.plots.dominance import plot_dominance
from credal.io.plots.simplex import plot_credal_set

__all__ = ["plot_credal_set", "plot_dominance"]
