"""The one way that speed is timed. It needs only the standard library, so peers can use it too."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable

RUNS = 3


def stint(work: Callable[[], int], seconds: float) -> tuple[int, float]:
    """Repeat `work` for so many CPU seconds. Return the units that it says it did, and the time."""
    units, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        units += work()
    return units, spent


def rate(work: Callable[[], int], seconds: float) -> float:
    """Return units per CPU second: the median of a few stints, after a warm-up."""
    work()
    stints = [stint(work, seconds) for _ in range(RUNS)]
    return statistics.median(units / spent for units, spent in stints)
