"""Property tests are seeded and quick. CREDALKIT_LONG=1 runs many more, and new, examples."""

import os

import pytest
from hypothesis import HealthCheck, settings

LONG = bool(os.environ.get("CREDALKIT_LONG"))

settings.register_profile(
    "credalkit",
    max_examples=400 if LONG else 25,
    derandomize=not LONG,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("credalkit")


@pytest.fixture
def effort():
    """The factor by which a seeded loop repeats."""
    return 30 if LONG else 1
