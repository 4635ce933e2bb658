"""Calibrate the skills of a release's networks, or measure the steps between them.

python -m experiments.net.skills calibrate   # writes skills.json beside the latest networks
python -m experiments.net.skills steps
"""

from __future__ import annotations

import argparse
import itertools
import json
from typing import Any

import numpy as np

import pangaia_sim as ps
from pangaia_agents.net import NetAgent
from pangaia_agents.net.releases import shipped_path
from pangaia_sim.core.game import Game

GAMES = ("forests", "gods")
TEMPERATURES = (0, 1.5, 2.2, 2.8, 3.3, 3.8, 4.4, 5.2, 6.4, 8.5)
STEP = 0.7  # What a skill is to win against the one 25 below it.
CALIBRATION_SEED, FRESH_SEED = 100, 200


class Tempered(NetAgent):
    def __init__(self, degrees: float) -> None:
        super().__init__()
        self.degrees, self.name = degrees, f"net at {degrees}"

    def temperature(self, game: Game) -> float:
        return self.degrees


def match(game: str, upper: Any, lower: Any, games: int, seed: int) -> Any:
    results = ps.simulate(game, [upper, lower], games, seed=seed, workers=1)
    return ps.win_rates(results[results["agent"] == ps.agent(upper).name], []).iloc[0]


def log_odds(rate: float) -> float:
    return float(np.log(rate / (1 - rate)))


def scale_of(game: str, games: int) -> list[int]:
    """Rate each temperature against the one before, and read off even steps, in thousandths."""
    losses = [0.0]
    for number, pair in enumerate(itertools.pairwise(TEMPERATURES)):
        upper, lower = map(Tempered, pair)
        rate = match(game, upper, lower, games, CALIBRATION_SEED + number)["win_rate"]
        losses.append(losses[-1] + max(log_odds(rate), 0))
        print(f"{game}: {pair[0]} wins {rate:.1%} against {pair[1]}", flush=True)
    wanted = np.linspace(4 * log_odds(STEP), 0, 11)
    if wanted[0] > losses[-1]:
        raise SystemExit(f"no temperature is weak enough for skill 0 in {game}")
    return [round(1000 * one) for one in np.interp(wanted, losses, TEMPERATURES)]


def calibrate(games: int) -> None:
    scales = {game: scale_of(game, games) for game in GAMES}
    path = shipped_path(ps.make(GAMES[0]).rules).with_name("skills.json")
    path.write_text(json.dumps(scales) + "\n", "utf-8")


def steps(games: int) -> None:
    levels = ["net", *(f"net:skill={skill}" for skill in (75, 50, 25, 0)), "random"]
    pairs = [*itertools.pairwise(levels), ("net:skill=50", "heuristic")]
    for number, (upper, lower) in enumerate(pairs):
        rates = (match(game, upper, lower, games, FRESH_SEED + number) for game in GAMES)
        cells = (f"{r.win_rate:.1%} ({100 * r.low:.1f} to {100 * r.high:.1f})" for r in rates)
        print(f"| `{upper}` against `{lower}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["calibrate", "steps"])
    parser.add_argument("--games", type=int, default=2000, help="of each match")
    given = parser.parse_args()
    {"calibrate": calibrate, "steps": steps}[given.task](given.games)
