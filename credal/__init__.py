"""Credal sets, exact and with certificates."""
