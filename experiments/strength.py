"""How strong are the agents? This plays the matches of docs/agents.md.

    python experiments/strength.py --quick          a tenth of the games, to see that it runs
    python experiments/strength.py --only 'gods*'   some matches, which replace their earlier rows

The number of games is fixed here, and nothing was tuned on these deals. Each row is saved as it
ends, with a command that repeats it.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer

import pangaia_sim as ps
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import Workers
from pangaia_sim.cli.terminal import progress_bar
from pangaia_sim.core.paths import check_writable
from pangaia_sim.lab.play import matches as played
from pangaia_sim.lab.store.spreadsheets import write_csv

SEED = 900_001
PILOT_SEED, PILOT_GAMES = 900_002, 16
BRISK, BRIEF = "mcts:sims=200", "mcts:sims=100"
EQUAL_TIME = "uct at equal time"


@dataclass(frozen=True)
class Match:
    """One seat of `agent` against rivals. In co-operation, each plays the deals by itself."""

    name: str
    agent: str
    rival: str
    games: int
    setup: dict[str, Any] = field(default_factory=dict)

    @property
    def game(self) -> ps.Game:
        return ps.make(self.name.partition("-")[0], **self.setup)


def matches() -> Iterator[Match]:
    for game in ("gods", "forests"):
        yield Match(f"{game}-heuristic-random", "heuristic", "random", 4000)
        yield Match(f"{game}-mcts-random", BRISK, "random", 400)
        yield Match(f"{game}-heuristic-uct", "heuristic", "uct:sims=200", 400)
        yield Match(f"{game}-mcts-uct", BRIEF, EQUAL_TIME, 400)
        yield Match(f"{game}-more-sims", "mcts:sims=400", "mcts:sims=50", 400)
        yield Match(f"{game}-3-players", BRIEF, "heuristic", 402, {"players": 3})
        yield Match(f"{game}-4-players", BRIEF, "heuristic", 400, {"players": 4})
        yield Match(f"{game}-brief-heuristic", BRIEF, "heuristic", 400)
        yield Match(f"{game}-mcts-heuristic", "mcts", "heuristic", 800 if game == "gods" else 400)
    yield Match("forests-solo", BRIEF, "heuristic", 400, {"players": 1})
    yield Match("sprout-harsh", BRISK, "heuristic", 400, {"difficulty": "harsh"})


def time_ratio(game: ps.Game, agent: str, rival: str) -> float:
    """How much more CPU time a decision takes the agent than its rival, in games between them."""
    began = time.process_time()
    results = ps.simulate(game, [agent, rival], PILOT_GAMES, PILOT_SEED, workers=1, record=True)
    both, theirs = time.process_time() - began, 0.0
    # The rival keeps no tree, so its share can be timed again, one decision at a time.
    again = ps.agent(rival)
    for row in results[results["agent"] == rival].itertuples():
        state = game.new(row.deal)
        for move in row.moves.split():
            if state.player == row.seat:
                began = time.process_time()
                again.act(state, 1)
                theirs += time.process_time() - began
            state.apply(int(move))
    decisions = results.groupby("agent", observed=True)["seat_decisions"].sum()
    return (both - theirs) / decisions[agent] / (theirs / decisions[rival])


def uct_at_equal_time(game: ps.Game, agent: str) -> str:
    """Calibrate the simulations of `uct`, rounding in its favour."""
    sims = 30
    ps.simulate(game, [agent, "uct:sims=1"], games=1)  # Compiling is not to be timed.
    for _ in range(2):
        sims = math.ceil(sims * time_ratio(game, agent, f"uct:sims={sims}"))
    return f"uct:sims={sims}"


def play(match: Match, games: int, workers: int | None) -> dict[str, Any]:
    game, agent, began = match.game, match.agent, time.process_time()
    rival = uct_at_equal_time(game, agent) if match.rival == EQUAL_TIME else match.rival
    with progress_bar(match.name, games * (1 + game.cooperative)) as advance:
        found = played.match(game, agent, rival, games, SEED, workers=workers, progress=advance)
    lineup = played.lineup_for(game, agent, rival)
    words = [f"pangaia simulate {game.name}", *(f"-a {spec}" for spec in lineup)]
    words += [f"--set {key}={value}" for key, value in match.setup.items()]
    return {
        "match": match.name,
        "agent": agent,
        "rival": rival,
        "games": found.games,
        "wins": str(found.wins),
        "rival_wins": str(found.rival_wins),
        "gain": str(found.gain or ""),
        "cpu_seconds": round(time.process_time() - began),
        "command": " ".join([*words, f"--games {games} --seed {SEED}"]),
    }


def main(
    only: Annotated[list[str] | None, typer.Option(help="Matches; * is a wildcard.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Play a tenth of the games.")] = False,
    out: Annotated[Path | None, typer.Option(help="By default in out/.")] = None,
    workers: Workers = None,
) -> None:
    """Play the matches that measure the agents' strength."""
    out = check_writable(out or f"out/strength{'-quick' * quick}.csv", [".csv"])
    chosen = [m for m in matches() if any(fnmatchcase(m.name, one) for one in only or ["*"])]
    if not chosen:
        raise ps.InputError(f"no such match; choose from {', '.join(m.name for m in matches())}")
    earlier = pd.read_csv(out, keep_default_na=False).to_dict("records") if out.exists() else []
    if not all("match" in row for row in earlier):
        raise ps.InputError(f"{out} holds something else; choose another --out")
    rows = {row["match"]: row for row in earlier}
    for match in chosen:
        rows[match.name] = row = play(match, match.games // (10 if quick else 1), workers)
        write_csv(pd.DataFrame(rows.values()), out)
        beside = " beside {rival_wins}, a gain of {gain}" if row["gain"] else ""
        print(f"{{match}}: {{wins}}{beside}\n  {{command}}".format(**row), flush=True)
    print(f"Wrote {out}")


if __name__ == "__main__":
    run_script(main)
