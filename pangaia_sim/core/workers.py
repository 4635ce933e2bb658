"""How many threads work."""

from __future__ import annotations

import os

from pangaia_sim.core.errors import whole

MAX_WORKERS = 1024


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def checked_workers(workers: int | None) -> int:
    """Return a number of threads; None is one for each core that this process may use."""
    return usable_cores() if workers is None else whole(workers, "workers", 1, MAX_WORKERS)
