"""Predicting the next observation from counts, with each method's guarantee."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from predictive.public import *
else:
    # The names load on first use, so that `credalkit --help` imports no sympy.
    def __getattr__(name: str) -> object:
        public = import_module("predictive.public")
        if name != "__all__" and name not in public.__all__:
            raise AttributeError(f"module 'predictive' has no attribute {name!r}")
        return getattr(public, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *import_module("predictive.public").__all__})
