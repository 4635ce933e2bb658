"""What both sides of the benchmark share. It imports nothing of ours, nor of a peer's."""

from __future__ import annotations

import json
import os
import random
import runpy
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Work = Callable[[], int]  # It does a little, and says how many units that was.
ROOT = Path(__file__).resolve().parent.parent
BATCH = 1024  # Games in a vector environment.
stint: Callable[[Work, float], tuple[int, float]]
stint = runpy.run_path(str(ROOT / "pangaia_sim/lab/play/timing.py"))["stint"]


class Learner:
    """A caller that picks actions with NumPy. That is not timed, but it cools the caches.

    `step` takes the actions of `BATCH` games, and returns their next masks, as bytes or as bits.
    After so many `steps`, `start` gives new games and their masks, which is not timed either.
    """

    def __init__(
        self, start: Callable[[], Any], step: Callable[[Any], Any], steps: int = sys.maxsize
    ) -> None:
        self.start, self.step, self.steps = start, step, steps
        self.rng, self.taken, self.spent = np.random.default_rng(0), 0, 0.0

    def __call__(self) -> int:
        masks: Any = self.start() if self.taken % self.steps == 0 else self.masks
        if masks.dtype == np.uint64:
            masks = np.unpackbits(masks.view(np.uint8), axis=1, bitorder="little")
        actions = np.argmax(self.rng.random(masks.shape, np.float32) * masks, axis=1)
        began = time.process_time()
        self.masks: Any = self.step(actions)
        self.taken, self.spent = self.taken + 1, self.spent + time.process_time() - began
        return BATCH


def timed(work: Work, seconds: float) -> tuple[int, float]:
    if not isinstance(work, Learner):
        return stint(work, seconds)
    work.spent = 0.0
    return stint(work, seconds)[0], work.spent


def use_one_core() -> None:
    """Call it before importing a peer, so that its thread pool sees one core."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


def serve(works: dict[str, dict[str, Work]], facts: Callable[[], dict[str, Any]]) -> None:
    """Be one side of the benchmark, which run.py talks to in lines of JSON.

    First name the works, by kind and game. Then do each stint asked for, and last give the facts.
    """
    for games in works.values():
        for work in games.values():
            work()
    print(json.dumps({kind: list(games) for kind, games in works.items()}), flush=True)
    for line in sys.stdin:
        kind, game, seconds = json.loads(line)
        works[kind][game]()  # Untimed, since the other side has emptied the processor's caches.
        print(json.dumps(timed(works[kind][game], seconds)), flush=True)
    print(json.dumps(facts()))


def aec_stepper(env: Any) -> Work:
    """PettingZoo's usual loop. The closing None steps cost time, and count 0."""

    def one_game() -> int:
        env.reset()
        moves = 0
        for _agent in env.agent_iter():
            seen, _reward, ended, cut, _info = env.last()
            live = not (ended or cut)
            env.step(int(random.choice(seen["action_mask"].nonzero()[0])) if live else None)
            moves += live
        return moves

    return one_game
