"""Immutability for classes that cache."""


class Frozen:
    """Refuses assignment. A constructor, like `cached_property`, writes to `vars(self)`."""

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A {type(self).__name__} is immutable; build a new one instead.")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)
