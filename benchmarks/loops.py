"""What both sides of the benchmark share. It imports nothing of ours, nor of a peer's."""

from __future__ import annotations

import os
import random
import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BATCH = 1024  # Games in a vector environment.
rate: Callable[[Callable[[], int], float], float]
rate = runpy.run_path(str(ROOT / "pangaia_sim/lab/timing.py"))["rate"]


def use_one_core() -> None:
    """Call it before importing a library, so that its thread pool sees one core."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


def aec_rate(env: Any, seconds: float) -> float:
    """Steps a second of PettingZoo's usual loop. The closing None steps cost time, and count 0."""

    def one_game() -> int:
        env.reset()
        moves = 0
        for _agent in env.agent_iter():
            seen, _reward, ended, cut, _info = env.last()
            live = not (ended or cut)
            env.step(int(random.choice(seen["action_mask"].nonzero()[0])) if live else None)
            moves += live
        return moves

    return rate(one_game, seconds)
