"""The hook by which a notebook shows an object as a table. `belief.io.tables` fills it."""

from collections.abc import Callable

HTML_WRITERS: list[Callable[[object], str | None]] = []


class Displayed:
    """Shows in a notebook as its table, abridged; without one, as its `repr`."""

    def _repr_html_(self) -> str | None:
        return next(filter(None, (write(self) for write in HTML_WRITERS)), None)
