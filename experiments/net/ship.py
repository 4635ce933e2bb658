"""Train a shipped network from nothing, by self-play alone, over varied setups.

    python experiments/net/ship.py forests --games 2200000

It writes out/net-forests/, and a stopped run goes on. To ship the result, copy its net.npz to
forests.npz in a new folder of agents/pangaia_agents/net/releases/, and calibrate its skills.
"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer
from setups import varied

import pangaia_sim as ps
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import GameName, Workers
from pangaia_sim.cli.reporting import long_progress

MORE_DEFAULTS = 200  # Copies of the default setup, beside the varied ones.


def main(
    game: GameName,
    games: Annotated[int, typer.Option(help="How many games to train on.")],
    out: Annotated[Path | None, typer.Option(help="By default in out/.")] = None,
    workers: Workers = None,
) -> None:
    """Train a network as the shipped one was."""
    name = ps.make(game).name
    setups = varied(name)
    trained = ps.train(
        name, setups + setups[:1] * MORE_DEFAULTS, games=games, start="nothing", seed=1,
        workers=workers, out=out or Path("out", f"net-{name}"), display=long_progress,
        command=f"python experiments/net/ship.py {name} --games {games}",
    )  # fmt: skip
    print(f"Play it as {trained.spec}")


if __name__ == "__main__":
    run_script(main)
