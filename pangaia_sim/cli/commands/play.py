from __future__ import annotations

import contextlib
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pangaia_sim.cli.options import Settings, SetupFile, setup_keys
from pangaia_sim.core.errors import InputError, tidy
from pangaia_sim.games import GAMES

if TYPE_CHECKING:
    from pangaia_sim.lab.replay import GameRecord

OPPONENT = "mcts"


def command(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help=f"One of {', '.join(GAMES)}.")
    ] = None,
    agents: Annotated[
        list[str] | None,
        typer.Option(
            "--agent", "-a", metavar="AGENT",
            help="One for each seat, with `human` for a person. If none is human, you take "
            f"seat 0 and they follow; by default {OPPONENT} does.",
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The deal; by default a new one.")] = None,
    setup: SetupFile = None,
    settings: Settings = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="Go on with a saved game.")
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE.json", help="Where the game is kept; by default GAME-1.json."),
    ] = None,
    hint: Annotated[str, typer.Option(metavar="AGENT", help="Who gives hints.")] = OPPONENT,
) -> None:  # fmt: skip
    """Play a game in the terminal, against agents or other people."""
    from pangaia_sim.cli.prompt import Prompt
    from pangaia_sim.core.agents import agent
    from pangaia_sim.lab.replay.from_results import built_in
    from pangaia_sim.lab.replay.sitting import HUMAN, Sitting

    specs = [HUMAN if tidy(spec) == HUMAN else spec for spec in agents or ()]
    if resume is not None:
        if seed is not None or setup or settings:
            raise InputError("a saved game keeps its deal and setup: drop --seed, --setup, --set")
        record = _resumed(resume, game, specs)
    elif game is None or game.casefold().endswith(".json"):
        raise InputError(f"name a game ({', '.join(GAMES)}), or a saved one after --resume")
    else:
        record = _dealt(game, setup_keys(setup, settings), seed, specs)
    make_agent = agent if specs else built_in
    seated = [None if name == HUMAN else make_agent(name) for name in record.agents]
    path, adviser = _place(save, resume, record.game.name), agent(hint)
    for one in filter(None, [*seated, adviser]):
        one.options(record.game)
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import_module("readline")  # Gives `input` line editing.
    Prompt(Sitting(record, seated), path, adviser).run()


def _dealt(name: str, keys: dict[str, Any], seed: int | None, specs: list[str]) -> GameRecord:
    from pangaia_sim.core.chance import checked_seed
    from pangaia_sim.games import make
    from pangaia_sim.lab.replay import GameRecord
    from pangaia_sim.lab.replay.sitting import HUMAN

    if len(specs) > 1 and "players" not in map(tidy, keys):
        keys = keys | {"players": len(specs) + (HUMAN not in specs)}
    game = make(name, **keys)
    return GameRecord(game, checked_seed(seed), agents=_seats(specs, game.players))


def _resumed(path: Path, name: str | None, specs: list[str]) -> GameRecord:
    from pangaia_sim.lab.replay import GameRecord, replay_command
    from pangaia_sim.lab.replay.sitting import HUMAN

    old = GameRecord.load(path)
    if name is not None and tidy(name) != old.game.name:
        raise InputError(f"{path} is a game of {old.game.name}, not of {name}")
    if old.state.over:
        raise InputError(
            f"the game in {path} is over. To play on from one of its moves, cut it there: "
            f"{replay_command(path)} --until MOVE --out cut.json"
        )
    if not specs and HUMAN in old.agents:
        return old
    # Seat 0 of a game between agents goes to the person who resumes it.
    names = _seats(specs or list(old.agents[1:]), old.game.players)
    return GameRecord(old.game, old.deal, old.moves, names, old.start)


def _seats(specs: list[str], players: int) -> list[str]:
    from pangaia_sim.lab.replay.sitting import HUMAN

    if len(specs) <= 1 and (players > 1 or specs in ([], [HUMAN])):
        return [HUMAN, *(specs or [OPPONENT]) * (players - 1)]
    names = specs if HUMAN in specs else [HUMAN, *specs]
    if len(names) != players:
        raise InputError(
            f"{len(names)} seats are filled ({', '.join(names)}), but the game has {players}"
        )
    return names


def _place(save: Path | None, resumed: Path | None, game: str) -> Path:
    """The file that keeps the game. It never takes the place of another game's."""
    from pangaia_sim.lab.paths import check_output, free_name

    if save is None:
        if resumed is not None and resumed.suffix.casefold() == ".json":
            return resumed
        return free_name(Path(), game, ".json")
    check_output(save, [".json"])
    if os.path.lexists(save) and not (resumed and save.exists() and save.samefile(resumed)):
        raise InputError(f"{save} exists already; go on with it by --resume, or name another file")
    return save
