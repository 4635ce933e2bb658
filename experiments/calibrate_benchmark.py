"""Where the constants of the benchmark's version 2 come from.

    python experiments/calibrate_benchmark.py forests-2p-v2 sprout-2p-v2

In a contest the rungs play a tournament, but the search, which is slow, meets only `net`. A solo or
party task has one key turned until the better of `net` and `heuristic` wins nearest to `AIM`, which
leaves room for a search. None of these deals is the benchmark's.
"""

from __future__ import annotations

import math
import warnings
from typing import Any

import numpy as np
from scipy.special import logit

import pangaia_sim as ps
from pangaia_sim.cli import run_script
from pangaia_sim.core.errors import lookup
from pangaia_sim.core.misfits import MisfitWarning
from pangaia_sim.lab.benchmark.tasks import ANCHOR, LADDER, TASKS, Task
from pangaia_sim.lab.play.matches import Rate, rate_of
from pangaia_sim.lab.stats.ratings import ELO, elo_ratings

NET, SEARCH = "net:release=1", "net:release=1,sims=16"
PAIR_GAMES = 200  # Between any two rungs; and twice as many between the search and `NET`.
AIM, GAMES, SEARCHED_GAMES = 0.45, 300, 100
DIALS = {"forests": ("max_rounds", range(20, 0, -1)), "sprout": ("wins_needed", range(20, 25))}


def ladder(task: Task) -> list[int]:
    *rungs, top = LADDER
    points, searched = np.zeros((len(rungs), len(rungs))), []
    each, pairs = PAIR_GAMES // len(task.setups), math.comb(len(rungs), 2)
    for seed, keys in enumerate(task.setups):
        standings = ps.tournament(task.game, rungs, each * pairs, seed, setup=keys)
        points += each * standings.head_to_head.loc[rungs, rungs].fillna(0).to_numpy()
        results = ps.simulate(task.game, [top, NET], 2 * each, seed, setup=keys)
        searched.append(rate_of(results, top).value)
    ratings = elo_ratings(points[None])[0]
    ratings += ANCHOR - ratings[rungs.index(NET)]
    return [round(rating) for rating in (*ratings, ANCHOR + ELO * logit(np.mean(searched)))]


def setting(task: Task) -> dict[str, Any]:
    def wins(agent: str, value: int, games: int) -> Rate:
        results = ps.simulate(task.game, agent, games, 1, setup=task.setups[0] | {key: value})
        print(f"  {key}={value}: {agent} wins {rate_of(results, agent)}", flush=True)
        return rate_of(results, agent)

    (key, values), best = DIALS[task.game], {}
    for value in values:
        best[value] = max(wins(agent, value, GAMES).value for agent in (NET, "heuristic"))
        if best[value] < AIM:
            break
    chosen = min(best, key=lambda value: abs(best[value] - AIM))
    wins(SEARCH, chosen, SEARCHED_GAMES)
    return {key: chosen}


def main(tasks: list[str]) -> None:
    """Print each task's constants."""
    warnings.simplefilter("ignore", MisfitWarning)
    for name in tasks:
        task = TASKS[lookup(name, [one for one in TASKS if one.endswith("-v2")], "task")]
        print(f"{name}: {ladder(task) if task.ladder else setting(task)}", flush=True)


if __name__ == "__main__":
    run_script(main)
