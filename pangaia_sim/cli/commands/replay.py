from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from pangaia_sim.cli.speech import say
from pangaia_sim.core.errors import InputError


def command(
    source: Annotated[
        Path, typer.Argument(metavar="PATH", help="A saved game, results, or a study's folder.")
    ],
    game_id: Annotated[
        int | None, typer.Argument(metavar="[GAME_ID]", help="Which game of the results.")
    ] = None,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Write a page (.html), a film (.gif), text (.txt), the last position (.png, "
            ".svg) or the record (.json), and print nothing else. Repeatable.",
        ),
    ] = None,
    seat: Annotated[int | None, typer.Option(help="Show only what this seat knew.")] = None,
    until: Annotated[int | None, typer.Option(metavar="MOVE", help="Stop after this move.")] = None,
    positions: Annotated[
        bool, typer.Option("--positions", help="Print the position as each round begins.")
    ] = False,
    agents: Annotated[
        list[str] | None,
        typer.Option(
            "--agent", "-a", metavar="AGENT",
            help="An agent of your own that played, if the results hold no moves. Repeatable.",
        ),
    ] = None,
) -> None:  # fmt: skip
    """Show a saved game, or one game of some results, as text, a web page or a GIF."""
    from pangaia_sim.lab.paths import RESULTS_SUFFIXES, check_output
    from pangaia_sim.lab.replay import GameRecord, record_from_results
    from pangaia_sim.lab.replay.record import SUFFIXES, checked_kind
    from pangaia_sim.lab.results import load_results

    for path in out or ():
        checked_kind(check_output(path, SUFFIXES), seat)
        if path.exists() and source.exists() and path.samefile(source):
            raise InputError(f"{path} is the file to replay; give --out another name")
    if out and positions:
        raise InputError("--positions is for printed text, and does not go with --out")
    if game_id is not None and source.suffix.casefold() == ".json" and not source.is_dir():
        raise InputError(f"{source} holds one game, so it takes no GAME_ID; see --until")
    if game_id is not None:
        results = load_results(source)
        record = record_from_results(results, game_id, agents or ())
        if agents and "moves" in results:
            print("The results hold the moves, so --agent was not asked to play.", file=sys.stderr)
    elif source.is_dir() or source.suffix.casefold() in RESULTS_SUFFIXES:
        raise InputError(f"say which game of {source} to replay: add its game_id")
    elif agents:
        raise InputError(f"{source} holds its moves, so no agent plays; drop --agent")
    else:
        record = GameRecord.load(source)
    record = record if until is None else record.until(until)
    for path in out or ():
        record.save(path, seat)
        say(f"Wrote {path}")
    if not out:
        say(record.text(seat, positions))
