from __future__ import annotations

import json
from typing import Annotated

import typer

from pangaia_sim.cli.terminal import print_table
from pangaia_sim.core.values import real
from pangaia_sim.games import GAMES, make


def command(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="By default all.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    seconds: Annotated[float, typer.Option(help="CPU time for each of a rate's 3 runs.")] = 0.5,
) -> None:
    """Measure random playouts and mcts on one core, with two players and the default setup."""
    from pangaia_sim.lab.play import bench

    seconds = real(seconds, "--seconds", 0.001, 600)
    games = [make(name, players=2) for name in (GAMES if game is None else [game])]
    figures = {g.name: bench.playouts(g, seconds) | bench.searches(g, seconds) for g in games}
    if as_json:
        print(json.dumps(figures, indent=2))
        return
    rows = [
        [key.replace("_per_s", " a second", key.endswith("_s")).replace("_", " ")]
        + [f"{one[key]:,}" for one in figures.values()]
        for key in figures[games[0].name]
    ]
    print_table("One core, two players", ["", *figures], rows)
