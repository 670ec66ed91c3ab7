"""The tables of this package, which importing it registers with `belief.table`."""

__all__: list[str] = []
