import pytest


@pytest.fixture
def ax():
    """Axes that pyplot does not know of, and that are not laid out unless a test draws them."""
    from tests.plots.drawn import new_axes

    return new_axes()
