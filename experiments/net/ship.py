"""Train a shipped network from nothing, over varied setups.

    python experiments/net/ship.py forests --games 600000 --games 700000 --games 250000

Each `--games` is a stage. The first is self-play. A later one starts from the network of the one
before, meets the default setup more often, and plays most of its games against `heuristic`, whose
play self-play never meets. It writes a folder for each in out/net-forests/, and a stopped run goes
on. To ship the result, copy the last net.npz to agents/pangaia_agents/net/forests.npz.
"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer
from setups import varied

import pangaia_sim as ps
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import GameName, Workers
from pangaia_sim.cli.reporting import long_progress

SPARRING: dict[str, Any] = {"against": "heuristic", "against_share": 0.7}
MORE_DEFAULTS = 200  # Copies of the default setup that a later stage adds to the varied ones.


def main(
    game: GameName,
    games: Annotated[list[int], typer.Option(help="How many games each stage trains on.")],
    out: Annotated[Path | None, typer.Option(help="By default in out/.")] = None,
    workers: Workers = None,
) -> None:
    """Train a network as the shipped one was."""
    name = ps.make(game).name
    start: Path | str = "nothing"
    command = f"python experiments/net/ship.py {name}"
    for stage, count in enumerate(games, 1):
        folder = (out or Path("out", f"net-{name}")) / f"stage-{stage}"
        command += f" --games {count}"
        setups = varied(name)
        setups += setups[:1] * MORE_DEFAULTS * (stage > 1)
        trained = ps.train(
            name, setups, games=count, start=start, seed=stage, workers=workers, out=folder,
            display=long_progress, command=command, **(SPARRING if stage > 1 else {}),
        )  # fmt: skip
        start = folder / "net.npz"
    print(f"Play it as {trained.spec}")


if __name__ == "__main__":
    run_script(main)
