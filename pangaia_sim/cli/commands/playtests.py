from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from pangaia_sim.cli.options import GAME_HELP, Seed, Settings, SetupFile, Workers, setup_keys
from pangaia_sim.cli.reporting import plain_warnings, print_sentences
from pangaia_sim.cli.terminal import print_table

SHOWN = ["yours", "skill 0", "skill 50", "skill 100"]


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="NOTES.csv", help="Your scores, or saved games (.json).")
    ],
    game: Annotated[str, typer.Option(metavar="GAME", help=GAME_HELP)],
    setup: SetupFile = None,
    settings: Settings = None,
    games: Annotated[int, typer.Option(help="That are played at each fifth skill.")] = 500,
    seed: Seed = 0,
    workers: Workers = None,
) -> None:
    """Compare your table's games with the agents', and find the skill that plays like you."""
    from pangaia_sim.games import make
    from pangaia_sim.lab.playtests.comparison import playtests

    with plain_warnings():
        made = make(game, **setup_keys(setup, settings))
        found = playtests(files, made, games=games, seed=seed, workers=workers)
    rows = [
        (
            row["figure"],
            *(f"{row[name]:.2f}" for name in SHOWN),
            "none" if row["low"] is None else f"{row['low']} to {row['high']}",
        )
        for row in found.figures.to_dict("records")
    ]
    print_table(made.rules.title, ("", *SHOWN, "skills that fit"), rows)
    print_sentences(found.verdict)
