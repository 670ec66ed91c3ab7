"""The tables of this package, which importing it registers with `belief.table`."""

from credal.io.tables import proofs, results, sets  # noqa: F401

__all__: list[str] = []
