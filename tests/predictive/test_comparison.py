"""The manual's comparison of the predictors shows today's numbers."""

from pathlib import Path

import pytest

from tests.conftest import LONG
from tests.predictive import comparison

PAGE = Path(__file__).parents[2] / "docs" / "comparing-predictors.md"
SLOW = pytest.mark.skipif(not LONG, reason="thousands of predictions; set CREDALKIT_LONG=1")


@pytest.mark.parametrize(
    "table",
    [
        comparison.bounds,
        pytest.param(comparison.at_the_worst_theta, marks=SLOW),
        pytest.param(comparison.at_the_frequencies, marks=SLOW),
    ],
)
def test_the_page_has_the_table(table):
    assert "\n".join(comparison.rows(table)) in PAGE.read_text(encoding="utf-8")
