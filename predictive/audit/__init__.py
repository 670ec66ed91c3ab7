"""Measuring whether a predictor keeps its promise."""
