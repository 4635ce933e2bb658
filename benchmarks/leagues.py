"""What a network opponent, and many setups, cost a vector environment.

    python -m benchmarks.leagues

As in self-play, the learner is a copy of the opponent's network. Its own choices are not timed.
"""

from __future__ import annotations

import time
from typing import Any

import numpy as np

from pangaia_sim.cli.terminal import print_table
from pangaia_sim.envs.layout import Layout
from pangaia_sim.envs.vector import SeatVectorEnv
from pangaia_sim.games import GAMES

SIZES, ROUNDS, STINT = (128, 512), 10, 0.05
PASSING = ("done", "rest", "end turn", "pass", "give up")
COUNTS = (2, 3, 4)


class Network:
    """Two layers in NumPy. Like a trained policy, it seldom passes while it has something to do."""

    observation_version = 1

    def __init__(self, layout: Layout, call_seconds: float) -> None:
        rng, names = np.random.default_rng(0), layout.game.action_names
        shapes = (layout.size, 64), (64, len(names))
        self.layers = [rng.random(shape, np.float32) for shape in shapes]
        self.liking = np.where(np.isin(names, PASSING), 0.1, 1).astype(np.float32)
        self.call_seconds = call_seconds  # It stands for a framework's cost.
        self.calls = self.rows = 0

    def act_batch(self, observations: Any, masks: Any) -> Any:
        until = time.process_time() + self.call_seconds
        self.calls, self.rows = self.calls + 1, self.rows + len(masks)
        while time.process_time() < until:
            pass
        sums = observations.astype(np.float32) @ self.layers[0] @ self.layers[1]
        return (masks * (self.liking + (sums - np.floor(sums)))).argmax(axis=1)


def rates(envs: dict[Any, SeatVectorEnv], learner: Network) -> dict[Any, Any]:
    """The learner's decisions in a CPU second of `step`, and the steps that they were taken in."""
    totals = {key: np.zeros(3) for key in envs}
    seen = {key: one.reset(seed=1)[0] for key, one in envs.items()}
    for key, one in [*envs.items()] * ROUNDS:
        until = totals[key][1] + STINT
        while totals[key][1] < until:
            masks = one.action_masks()
            actions = learner.act_batch(seen[key], masks)
            began = time.process_time()
            seen[key] = one.step(actions)[0]
            totals[key] += masks.any(axis=1).sum(), time.process_time() - began, 1
    return {
        key: (decisions / seconds, steps) for key, (decisions, seconds, steps) in totals.items()
    }


def measure(game: str, size: int) -> dict[str, str]:
    def make(**options: Any) -> SeatVectorEnv:
        return SeatVectorEnv(game, size, version=1, **options)

    envs: dict[Any, SeatVectorEnv] = {count: make(players=count) for count in COUNTS}
    envs["mixed"] = make(setups=[{"players": count} for count in COUNTS])
    costs, layout = {"calls of no fixed cost": 0, "calls of 0.6 ms": 6e-4}, envs[2].layout
    networks = {(k, w): Network(layout, cost) for k, cost in costs.items() for w in (True, False)}
    envs |= {key: make(opponents=network, wait=key[1]) for key, network in networks.items()}
    measured = rates(envs, Network(layout, 0))
    found = {key: rate for key, (rate, _) in measured.items()}
    waiting = networks[key := ("calls of no fixed cost", True)]
    calls, rows = waiting.calls / measured[key][1], waiting.rows / waiting.calls
    alone = len(COUNTS) / sum(1 / found[count] for count in COUNTS)
    return {
        "two players against random, steps/s": f"{found[2]:,.0f}",
        "2 to 4 players mixed, over each alone": f"{found['mixed'] / alone:.0%}",
        "calls of a network in a step that waits": f"{calls:.0f}, of {rows:.0f} rows",
    } | {
        f"{key}, steps/s: wait=True, False": f"{found[key, True]:,.0f}, {found[key, False]:,.0f} "
        f"({found[key, False] / found[key, True]:.1f}x)"
        for key in costs
    }


def main() -> None:
    for size in SIZES:
        found = {game: measure(game, size) for game in GAMES}
        rows = [[label, *(found[game][label] for game in GAMES)] for label in found["gods"]]
        print_table(f"{size} games of version 1", ["", *GAMES], rows)


if __name__ == "__main__":
    main()
