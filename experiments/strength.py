"""How strong are the agents, and how quickly does `net` learn? This plays docs/strength.md.

    python experiments/strength.py --only 'gods-net-adapted*'   some rows
    python experiments/strength.py --quick                      a tenth of each, to see that it runs

The number of games is fixed here. Each row is saved as it ends.
"""

from __future__ import annotations

import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer
from net.setups import CHANGES

import pangaia_sim as ps
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import Workers
from pangaia_sim.cli.reporting import long_progress
from pangaia_sim.core.misfits import MisfitWarning
from pangaia_sim.lab.play.matches import match
from pangaia_sim.lab.store.spreadsheets import write_csv

YARDSTICK_SEED, NET_SEED, TIMING_SEED = 900_001, 960_001, 920_000
STINTS = 10  # Timed line-ups take turns, so that a change in the machine's pace meets both.
BRISK, BRIEF = "mcts:sims=200", "mcts:sims=100"
EQUAL_TIME = {"forests": "uct:sims=67", "gods": "uct:sims=299"}  # To BRIEF, for a decision.
FIRST = "net:release=1"
ADAPTING = 8000  # Games. Unlike minutes, they give the same network on any machine.
SOLO, HARSH = {"players": 1}, {"difficulty": "harsh"}


@dataclass(frozen=True)
class Row:
    """One seat of `agent` against rivals. In co-operation, each plays the deals by itself."""

    name: str
    agent: str
    rival: str
    games: int
    setup: dict[str, Any] = field(default_factory=dict)
    training: int = 0  # The games in which the agent first adapts to the setup.
    seed: int = NET_SEED  # Another where a setting of the agent was tried on those deals.
    timed: int = 0  # The games of each stint in which the agents are timed, on other deals.


def yardstick_rows() -> Iterator[Row]:
    for game, uct in EQUAL_TIME.items():
        yield Row(f"{game}-heuristic-random", "heuristic", "random", 4000)
        yield Row(f"{game}-mcts-random", BRISK, "random", 400)
        yield Row(f"{game}-heuristic-uct", "heuristic", "uct:sims=200", 400)
        yield Row(f"{game}-mcts-uct", BRIEF, uct, 400)
        yield Row(f"{game}-more-sims", "mcts:sims=400", "mcts:sims=50", 400)
        yield Row(f"{game}-3-players", BRIEF, "heuristic", 402, {"players": 3})
        yield Row(f"{game}-4-players", BRIEF, "heuristic", 400, {"players": 4})
        yield Row(f"{game}-brief-heuristic", BRIEF, "heuristic", 400)
        yield Row(f"{game}-mcts-heuristic", "mcts", "heuristic", 800 if game == "gods" else 400)
    yield Row("forests-solo", BRIEF, "heuristic", 400, SOLO)
    yield Row("sprout-harsh", BRISK, "heuristic", 400, HARSH)


def net_rows() -> Iterator[Row]:
    for game, changes in CHANGES.items():
        net = f"{game}-net"
        yield Row(f"{net}-heuristic", "net", "heuristic", 10_000, timed=300)
        yield Row(f"{net}-first", "net", FIRST, 10_000, timed=200)
        for players in (3, 4):
            yield Row(f"{net}-{players}-players", "net", FIRST, 4800, {"players": players})
        for change, setup in changes.items():
            row = Row(f"{net}-unadapted-{change}", "net", "heuristic", 2000, setup)
            yield row
            yield replace(row, name=f"{net}-adapted-{change}", training=ADAPTING)
    for option in ("achievements", "blessings"):
        yield Row(f"forests-net-{option}", "net", FIRST, 4000, {option: True})
    yield Row("forests-net-glance", "net:sims=3,turns=3", FIRST, 4000, timed=100)
    yield Row("forests-net-brief-search", "net:sims=7", FIRST, 4000, timed=60)
    yield Row("forests-net-search", "net:sims=160", "mcts", 300, seed=960_002, timed=3)
    yield Row("gods-net-search", "net:sims=44", BRIEF, 1600, timed=10)
    yield Row("sprout-net-harsh", "net:sims=64", BRISK, 400, HARSH, seed=910_003)


ROWS = [*(replace(row, seed=YARDSTICK_SEED) for row in yardstick_rows()), *net_rows()]


def tenth(row: Row) -> Row:
    return replace(row, games=row.games // 10, training=row.training // 10, timed=0)


def seconds_a_game(game: ps.Game, agents: list[str], games: int, seed: int) -> float:
    began = time.process_time()
    played = ps.simulate(game, agents, games, seed, workers=1)["game_id"].nunique()
    return (time.process_time() - began) / played


def time_ratio(game: ps.Game, row: Row) -> float:
    """The agent's CPU time over its rival's, as they meet: how long it searches depends on that."""
    lineups = [row.rival] * 2, [row.agent, row.rival]
    stints = [
        [seconds_a_game(game, agents, row.timed, TIMING_SEED + stint) for agents in lineups]
        for stint in range(STINTS + 1)
    ]
    alone, together = np.sum(stints[1:], axis=0)  # The first may compile.
    return 2 * together / alone - 1


def measure(row: Row, workers: int | None) -> dict[str, Any]:
    game = ps.make(row.name.partition("-")[0], **row.setup)
    found: dict[str, Any] = {"row": row.name, "agent": row.agent, "rival": row.rival}
    agent: Any = row.agent
    if row.training:
        agent = ps.train(game, games=row.training, seed=1, workers=workers, display=long_progress)
    with long_progress(row.name, row.games * (1 + game.cooperative), 0) as advance:
        how = {"workers": workers, "progress": advance}
        played = match(game, agent, row.rival, row.games, row.seed, **how)
    found |= {"games": played.games, "seed": row.seed, "wins": str(played.wins)}
    if played.gain:
        found |= {"rival_wins": str(played.rival_wins), "gain": str(played.gain)}
    if row.timed:
        found["time_ratio"] = round(time_ratio(game, row), 2)
    return found


def main(
    only: Annotated[list[str] | None, typer.Option(help="Rows; * is a wildcard.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="A tenth of the games.")] = False,
    out: Annotated[Path | None, typer.Option(help="A folder; by default in out/.")] = None,
    workers: Workers = None,
) -> None:
    """Train and play the rows that measure the agents' strength."""
    out = out or Path("out", "strength-quick" if quick else "strength")
    chosen = [row for row in ROWS if any(fnmatchcase(row.name, one) for one in only or ["*"])]
    if not chosen:
        raise ps.InputError(f"no such row; choose from {', '.join(row.name for row in ROWS)}")
    for row in chosen:
        with warnings.catch_warnings(action="ignore", category=MisfitWarning):
            found = measure(tenth(row) if quick else row, workers)
        write_csv(pd.DataFrame([found]), out / f"{row.name}.csv")
        print(", ".join(f"{key} {value}" for key, value in found.items()), flush=True)


if __name__ == "__main__":
    run_script(main)
