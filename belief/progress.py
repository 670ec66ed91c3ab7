"""Progress bars for long jobs."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def progress(items: Iterable[Item], job: str, total: int | None = None) -> Iterable[Item]:
    """`items`, with a bar that appears on a terminal once the job has taken a second."""
    if not (sys.stderr and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    return tqdm(items, desc=job, total=total, delay=1, leave=False)
