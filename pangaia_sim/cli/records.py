"""The game that `pangaia replay` or `pangaia review` is given."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pangaia_sim.core.errors import InputError

if TYPE_CHECKING:
    from pangaia_sim.lab.replay import GameRecord

Source = Annotated[
    Path, typer.Argument(metavar="PATH", help="A saved game, results, or a study's folder.")
]
GameId = Annotated[
    int | None, typer.Argument(metavar="[GAME_ID]", help="Which game of the results.")
]
OwnAgents = Annotated[
    list[str] | None,
    typer.Option(
        "--agent", "-a", metavar="AGENT",
        help="An agent of your own that played, if the results hold no moves. Repeatable.",
    ),
]  # fmt: skip


def check_apart(out: Path, source: Path, verb: str) -> None:
    if out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"{out} is the file to {verb}; give --out another name")


def record_of(
    source: Path, game_id: int | None, agents: list[str] | None, until: int | None, verb: str
) -> GameRecord:
    from pangaia_sim.core.paths import RESULTS_SUFFIXES
    from pangaia_sim.lab.replay import GameRecord, record_from_results

    if game_id is not None and source.suffix.casefold() == ".json" and not source.is_dir():
        raise InputError(f"{source} holds one game, so it takes no GAME_ID; see --until")
    if game_id is not None:
        from pangaia_sim.lab.play.moves import has_moves
        from pangaia_sim.lab.store.results import load_results

        results = load_results(source)
        record = record_from_results(results, game_id, agents or ())
        if agents and has_moves(results[results["game_id"] == game_id]).all():
            print("The results hold the moves, so --agent was not asked to play.", file=sys.stderr)
    elif source.is_dir() or source.suffix.casefold() in RESULTS_SUFFIXES:
        raise InputError(f"say which game of {source} to {verb}: add its game_id")
    elif agents:
        raise InputError(f"{source} holds its moves, so no agent plays; drop --agent")
    else:
        record = GameRecord.load(source)
    return record if until is None else record.until(until)
