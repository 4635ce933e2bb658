from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from pangaia_sim.cli.options import GameFile, RuleFiles, Until
from pangaia_sim.cli.records import GameId, OwnAgents, Source, check_apart, record_of
from pangaia_sim.cli.speech import say
from pangaia_sim.core.errors import InputError


def command(
    source: Source,
    game_id: GameId = None,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Write a page (.html), a film (.gif), text (.txt), the last position (.png, "
            ".svg) or the record (.json), and print nothing else. Repeatable.",
        ),
    ] = None,
    seat: Annotated[int | None, typer.Option(help="Show only what this seat knew.")] = None,
    until: Until = None,
    positions: Annotated[
        bool, typer.Option("--positions", help="Print the position as each round begins.")
    ] = False,
    agents: OwnAgents = None,
    game: GameFile = None,
    rules: RuleFiles = None,
) -> None:
    """Show a saved game, or one game of some results, as text, a web page or a GIF."""
    from pangaia_sim.core.paths import check_output
    from pangaia_sim.lab.replay.record import SUFFIXES, checked_kind

    for path in out or ():
        checked_kind(check_output(path, SUFFIXES), seat)
        check_apart(path, source, "replay")
    if out and positions:
        raise InputError("--positions is for printed text, and does not go with --out")
    record = record_of(source, game_id, agents, until, "replay")
    for path in out or ():
        record.save(path, seat)
        say(f"Wrote {path}")
    if not out:
        say(record.text(seat, positions))
