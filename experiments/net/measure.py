"""How strong is `net`, and how quickly does it learn? This gives the figures of docs/learning.md.

    python experiments/net/measure.py --only 'forests-adapt*'

The number of games is fixed here, and no network was trained on these deals. Each row is saved as
it ends. A training run that was stopped goes on.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer
from setups import CHANGES

import pangaia_sim as ps
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import Workers
from pangaia_sim.cli.reporting import long_progress
from pangaia_sim.lab.play.matches import match
from pangaia_sim.lab.store.spreadsheets import write_csv

SEED, PILOT_SEED = 910_001, 920_000
STINTS = 10  # Timed line-ups take turns, so that a change in the machine's pace meets both.
# The games of each kind of training. Unlike minutes, they give the same network on any machine.
TRAININGS = {
    "forests": {"nothing": 160_000, "adapted": 16_000},
    "gods": {"nothing": 120_000, "adapted": 24_000},
}


@dataclass(frozen=True)
class Row:
    """One seat of `agent` against rivals. In co-operation, each plays the deals by itself."""

    name: str
    agent: str
    rival: str
    games: int
    setup: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] | None = None  # What `ps.train` makes the agent with.
    seed: int = SEED  # Another where a setting of the agent was tried on those deals.
    timed: int = 0  # The games of each stint in which the agents are timed, on other deals.


def rows(minutes: float | None) -> Iterator[Row]:
    for game, trainings in TRAININGS.items():
        length = {
            kind: {"minutes": minutes} if minutes else {"games": games}
            for kind, games in trainings.items()
        }
        yield Row(f"{game}-heuristic", "net", "heuristic", 10_000, timed=3000)
        for players in (3, 4):
            yield Row(f"{game}-{players}-players", "net", "heuristic", 3000, {"players": players})
        fresh = {"start": "nothing", **length["nothing"]}
        yield Row(f"{game}-from-nothing", "", "heuristic", 4000, training=fresh)
        for change, setup in CHANGES[game].items():
            yield Row(f"{game}-unadapted-{change}", "net", "heuristic", 2000, setup)
            yield Row(f"{game}-adapted-{change}", "", "heuristic", 2000, setup, length["adapted"])
        for rival in ("heuristic", "net"):
            aimed = {"against": rival, "minutes": minutes or 20}
            yield Row(f"{game}-against-{rival}", "", rival, 4000, training=aimed)
    for option in ("achievements", "blessings"):
        yield Row(f"forests-{option}", "net", "heuristic", 3000, {option: True})
    yield Row("forests-search-mcts", "net:sims=250", "mcts", 300, timed=4)
    yield Row("forests-longer-search", "net:sims=300", "mcts", 500, seed=910_004, timed=4)
    yield Row("gods-search-mcts", "net:sims=44", "mcts:sims=100", 1600, timed=20)
    for sims, games in ((4, 1000), (16, 1000), (64, 800)):
        yield Row(f"forests-ladder-{sims}", f"net:sims={sims}", f"net:sims={sims // 4}", games)
    yield Row("forests-solo", "net:sims=64", "mcts:sims=100", 400, {"players": 1}, seed=910_003)
    harsh = {"difficulty": "harsh"}
    yield Row("sprout-harsh", "net:sims=64", "mcts:sims=200", 400, harsh, seed=910_003)


def seconds_a_game(game: ps.Game, agents: list[str], games: int, seed: int) -> float:
    began = time.process_time()
    played = ps.simulate(game, agents, games, seed, workers=1)["game_id"].nunique()
    return (time.process_time() - began) / played


def time_ratio(game: ps.Game, row: Row) -> float:
    """The agent's CPU time over its rival's, as they meet: how long it searches depends on that."""
    lineups = [row.rival] * 2, [row.agent, row.rival]
    stints = [
        [seconds_a_game(game, agents, row.timed, PILOT_SEED + stint) for agents in lineups]
        for stint in range(STINTS + 1)
    ]
    alone, together = np.sum(stints[1:], axis=0)  # The first may compile.
    return 2 * together / alone - 1


def measure(row: Row, out: Path, workers: int | None) -> dict[str, Any]:
    game = ps.make(row.name.partition("-")[0], **row.setup)
    found: dict[str, Any] = {"row": row.name, "rival": row.rival, "games": row.games}
    agent: Any = row.agent
    if row.training:
        began = time.process_time()
        agent = ps.train(
            game, seed=1, workers=workers, out=out / row.name, display=long_progress, **row.training
        )
        found["trained"] = agent.network.history[-1]["games"]
        found["cpu_minutes"] = round((time.process_time() - began) / 60, 1)  # Of this sitting.
    played = match(game, agent, row.rival, row.games, row.seed, workers=workers)
    found |= {"agent": row.agent, "wins": str(played.wins)}
    if played.gain:
        found |= {"rival_wins": str(played.rival_wins), "gain": str(played.gain)}
    if row.timed:
        found["time_ratio"] = round(time_ratio(game, row), 2)
    return found


def main(
    only: Annotated[list[str] | None, typer.Option(help="Rows; * is a wildcard.")] = None,
    minutes: Annotated[
        float | None, typer.Option(help="Train for so long, not a set count.")
    ] = None,
    out: Annotated[Path, typer.Option(help="A folder.")] = Path("out/net"),
    workers: Workers = None,
) -> None:
    """Train and play the rows that measure the net agent."""
    chosen = [r for r in rows(minutes) if any(fnmatchcase(r.name, one) for one in only or ["*"])]
    if not chosen:
        raise ps.InputError(f"no such row; choose from {', '.join(r.name for r in rows(None))}")
    for row in chosen:
        found = measure(row, out, workers)
        write_csv(pd.DataFrame([found]), out / f"{row.name}.csv")
        print(", ".join(f"{key} {value}" for key, value in found.items()), flush=True)


if __name__ == "__main__":
    run_script(main)
