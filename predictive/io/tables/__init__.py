"""The tables of this package, which importing it registers with `belief.table`."""

from predictive.io.tables import audits, predictions  # noqa: F401

__all__: list[str] = []
