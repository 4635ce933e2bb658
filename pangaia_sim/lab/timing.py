"""The one way that speed is timed. It needs only the standard library, so peers can use it too."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable

RUNS = 3


def rate(work: Callable[[], int], seconds: float) -> float:
    """Return the units that `work` says it did, per CPU second: the median of a few runs."""
    work()
    rates = []
    for _ in range(RUNS):
        units, began = 0, time.process_time()
        while (spent := time.process_time() - began) < seconds:
            units += work()
        rates.append(units / spent)
    return statistics.median(rates)
