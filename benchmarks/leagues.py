"""What a network opponent, and many setups, cost a vector environment.

python -m benchmarks.leagues
"""

from __future__ import annotations

import time
from typing import Any

import numpy as np

from pangaia_sim.cli.terminal import print_table
from pangaia_sim.envs.layout import Layout
from pangaia_sim.envs.vector import SeatVectorEnv
from pangaia_sim.games import GAMES

ENVS, ROUNDS, STINT = 128, 10, 0.05
PASSING = ("done", "rest", "end turn", "pass", "give up")
COUNTS = (2, 3, 4)


class Network:
    """Two layers in NumPy. Like a trained policy, it seldom passes while it has something to do."""

    observation_version = 1

    def __init__(self, layout: Layout, call_seconds: float) -> None:
        rng, names = np.random.default_rng(0), layout.game.action_names
        shapes = (layout.size, 64), (64, len(names))
        self.layers = [rng.random(shape, np.float32) for shape in shapes]
        self.liking = np.where(np.isin(names, PASSING), 0.1, 1)
        self.call_seconds, self.calls = call_seconds, 0  # The first stands for a framework's cost.

    def act_batch(self, observations: Any, masks: Any) -> Any:
        until, self.calls = time.process_time() + self.call_seconds, self.calls + 1
        while time.process_time() < until:
            pass
        noise = observations.astype(np.float32) @ self.layers[0] @ self.layers[1] % 1
        return (masks * (self.liking + noise)).argmax(axis=1)


def rates(envs: dict[Any, SeatVectorEnv]) -> dict[Any, float]:
    """The learner's decisions in a CPU second of `step`. The environments take turns."""
    rng, totals = np.random.default_rng(0), {key: np.zeros(2) for key in envs}
    for one in envs.values():
        one.reset(seed=1)
    for key, one in [*envs.items()] * ROUNDS:
        until = totals[key][1] + STINT
        while totals[key][1] < until:
            masks = one.action_masks()
            actions = (masks * rng.integers(1, 128, masks.shape, np.int8)).argmax(axis=1)
            began = time.process_time()
            one.step(actions)
            totals[key] += masks.any(axis=1).sum(), time.process_time() - began
    return {key: decisions / seconds for key, (decisions, seconds) in totals.items()}


def measure(game: str) -> dict[str, str]:
    def make(**options: Any) -> SeatVectorEnv:
        return SeatVectorEnv(game, ENVS, version=1, **options)

    envs: dict[Any, SeatVectorEnv] = {count: make(players=count) for count in COUNTS}
    envs["mixed"] = make(setups=[{"players": count} for count in COUNTS])
    costs = {"calls of no fixed cost": 0, "calls of 0.6 ms": 6e-4}
    networks = {key: Network(envs[2].layout, seconds) for key, seconds in costs.items()}
    envs |= {(k, w): make(opponents=n, wait=w) for k, n in networks.items() for w in (True, False)}
    found = rates(envs)
    (network := networks["calls of no fixed cost"]).calls = 0
    for _ in range(100):
        (waiting := envs["calls of no fixed cost", True]).step(
            waiting.action_masks().argmax(axis=1)
        )
    alone = len(COUNTS) / sum(1 / found[count] for count in COUNTS)
    return {
        "two players against random, steps/s": f"{found[2]:,.0f}",
        "2 to 4 players mixed, over each alone": f"{found['mixed'] / alone:.0%}",
        "calls of a network in a step that waits": f"{network.calls / 100:.0f}",
    } | {
        f"{key}: wait=False over wait=True": f"{found[key, False] / found[key, True]:.1f}x"
        for key in networks
    }


def main() -> None:
    found = {game: measure(game) for game in GAMES}
    rows = [[label, *(found[game][label] for game in GAMES)] for label in found["gods"]]
    print_table(f"{ENVS} games of version 1", ["", *GAMES], rows)


if __name__ == "__main__":
    main()
