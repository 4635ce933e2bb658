from __future__ import annotations

import contextlib
import os
import sys
import warnings
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pangaia_sim.cli.options import GAME_HELP, GameFile, RuleFiles, Settings, SetupFile, setup_keys
from pangaia_sim.cli.reporting import plain_warnings
from pangaia_sim.cli.terminal import progress_bar
from pangaia_sim.core.errors import InputError, shown, tidy
from pangaia_sim.games import GAMES, is_path, rules_of

if TYPE_CHECKING:
    from pangaia_sim.core.game import Game
    from pangaia_sim.lab.replay import GameRecord

OPPONENT, NET, ANY_GAME = "mcts", "net", "uct"


def command(
    context: typer.Context,
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help=GAME_HELP)] = None,
    agents: Annotated[
        list[str] | None,
        typer.Option(
            "--agent", "-a", metavar="AGENT",
            help="One for each seat, with `human` for a person. If none is human, you take "
            f"the first seat and they follow; by default {OPPONENT} does, and net in the browser.",
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The deal; by default a new one.")] = None,
    setup: SetupFile = None,
    settings: Settings = None, rules: RuleFiles = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="Go on with a saved game.")
    ] = None,
    position: Annotated[
        Path | None,
        typer.Option(metavar="FILE.json", help="Start from a position, in the seat to move."),
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE.json", help="Where the game is kept; by default GAME-1.json."),
    ] = None,
    hint: Annotated[
        str, typer.Option(metavar="AGENT", help="Who gives hints; in the browser, net does.")
    ] = OPPONENT,
    web: Annotated[bool, typer.Option("--web", help="Play by clicks, in a browser.")] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="For --web; by default any free one.")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="For --web: only print the address.")
    ] = False,
    game_file: GameFile = None,
) -> None:  # fmt: skip
    """Play a game in the terminal or a browser, against agents or other people."""
    from pangaia_sim.cli.prompt import Prompt
    from pangaia_sim.core.agents import agent
    from pangaia_sim.core.misfits import MisfitWarning, misfits_in, warn_of_misfits
    from pangaia_sim.lab.play.cast import built_in
    from pangaia_sim.lab.replay.sitting import HUMAN, Sitting
    from pangaia_sim.lab.review.adapted_net import adapted

    specs = [HUMAN if tidy(spec) == HUMAN else spec for spec in agents or ()]
    if not web and (port is not None or no_browser):
        raise InputError("--port and --no-browser go with --web")
    browsing = import_module("pangaia_sim.cli.browsing") if web else None
    if game is not None and game.casefold().endswith(".json"):
        raise InputError("give a saved game after --resume, or a position after --position")
    name = rules_of(game).name if game is not None and is_path(game) else game
    if resume is not None:
        if seed is not None or setup or settings or position:
            raise InputError(
                "a saved game keeps its deal and setup: drop --seed, --setup, --set, --position"
            )
        record = _resumed(resume, name, specs, web)
    elif position is not None:
        if setup or settings:
            raise InputError('a position has its own "setup": drop --setup and --set')
        record = _set_up(position, name, seed, specs, web)
    elif game is None:
        raise InputError(f"name a game ({', '.join(GAMES)}), or a saved one after --resume")
    else:
        record = _dealt(game, setup_keys(setup, settings, rules), seed, specs, web)
    make_agent = agent if specs else built_in
    seated = [None if spec == HUMAN else make_agent(spec) for spec in record.agents]
    path = _place(save, resume, record.game.name)
    source: Any = context.get_parameter_source("hint")
    adviser = agent(_usual(record.game, web) if source.name == "DEFAULT" else hint)
    seated = [one and adapted(one, record.game, progress_bar) for one in seated]
    adviser = adapted(adviser, record.game, progress_bar)
    playing = list(filter(None, [*seated, adviser]))
    for one in playing:
        one.options(record.game)
    with plain_warnings():
        warn_of_misfits(misfits_in([record.game], playing), "Moves and hints may be poor.")
        warnings.simplefilter("ignore", MisfitWarning)  # Each hint would say it again.
        if browsing:
            browsing.play(Sitting(record, seated), path, adviser, port or 0, not no_browser)
            return
        if sys.stdin.isatty():
            with contextlib.suppress(ImportError):
                import_module("readline")  # Gives `input` line editing.
        Prompt(Sitting(record, seated), path, adviser).run()


def _usual(game: Game, web: bool) -> str:
    """The agent that plays unless another is named. A game may have no network or heuristic."""
    from pangaia_sim.core.agents import agent

    for spec in (NET, OPPONENT) if web else (OPPONENT,):
        with contextlib.suppress(InputError):
            agent(spec).options(game)
            return spec
    return ANY_GAME


def _dealt(
    name: str, keys: dict[str, Any], seed: int | None, specs: list[str], web: bool
) -> GameRecord:
    from pangaia_sim.core.chance import checked_seed
    from pangaia_sim.games import make
    from pangaia_sim.lab.replay import GameRecord
    from pangaia_sim.lab.replay.sitting import HUMAN

    if len(specs) > 1 and "players" not in map(tidy, keys):
        keys = keys | {"players": len(specs) + (HUMAN not in specs)}
    game = make(name, **keys)
    return GameRecord(game, checked_seed(seed), agents=_seats(specs, game, web))


def _set_up(
    path: Path, name: str | None, seed: int | None, specs: list[str], web: bool
) -> GameRecord:
    """The seed deals the cards that a position leaves unknown, and the draws to come."""
    from pangaia_sim.core import positions
    from pangaia_sim.core.chance import checked_seed
    from pangaia_sim.core.files import read_json
    from pangaia_sim.lab.replay import GameRecord
    from pangaia_sim.lab.replay.sitting import HUMAN
    from pangaia_sim.lab.review.position_files import game_of

    data, deal = read_json(path), checked_seed(seed)
    if not isinstance(data, dict):
        raise InputError(f"{path} must hold a position's keys, not {shown(data)}")
    spelt = {tidy(key): key for key in data}
    if "deal" in spelt:
        raise InputError(f"{path} is a saved game, and no position: give it after --resume")
    if seed is not None or "chance" not in spelt:
        data[spelt.get("chance", "chance")] = deal
    try:
        game = game_of(data if "game" in spelt else data | {"game": name})
        start = positions.read(game, data, settle=False)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    _check_name(path, game, name)
    names = _seats(specs, game, web)
    if HUMAN not in specs:
        names = names[-start.player :] + names[: -start.player]
    record = GameRecord(game, deal, agents=names, start=start)
    if record.state.over:
        raise InputError(f"nobody has a choice left in {path}: that game is over")
    return record


def _check_name(path: Path, game: Game, name: str | None) -> None:
    if name is not None and tidy(name) != game.name:
        raise InputError(f"{path} is a game of {game.name}, not of {name}")


def _resumed(path: Path, name: str | None, specs: list[str], web: bool) -> GameRecord:
    from pangaia_sim.lab.replay import GameRecord
    from pangaia_sim.lab.replay.shells import replay_command
    from pangaia_sim.lab.replay.sitting import HUMAN

    old = GameRecord.load(path)
    _check_name(path, old.game, name)
    as_it_is = not specs and HUMAN in old.agents
    if old.state.over and not (web and as_it_is):  # The browser shows its review.
        raise InputError(
            f"the game in {path} is over. To play on from one of its moves, cut it there: "
            f"{replay_command(path, old.game.rules)} --until MOVE --out cut.json"
        )
    if as_it_is:
        return old
    # The first seat of a game between agents goes to the person who resumes it.
    names = _seats(specs or list(old.agents[1:]), old.game, web)
    return old.reseated(names)


def _seats(specs: list[str], game: Game, web: bool) -> list[str]:
    from pangaia_sim.lab.replay.sitting import HUMAN

    players = game.players
    if len(specs) <= 1 and (players > 1 or specs in ([], [HUMAN])):
        return [HUMAN, *(specs or [_usual(game, web)]) * (players - 1)]
    names = specs if HUMAN in specs else [HUMAN, *specs]
    if len(names) != players:
        raise InputError(
            f"{len(names)} seats are filled ({', '.join(names)}), but the game has {players}"
        )
    return names


def _place(save: Path | None, resumed: Path | None, game: str) -> Path:
    """The file that keeps the game. It never takes the place of another game's."""
    from pangaia_sim.core.paths import check_output, free_name

    if save is None:
        if resumed is not None and resumed.suffix.casefold() == ".json":
            return resumed
        return free_name(Path(), game, ".json")
    check_output(save, [".json"])
    if os.path.lexists(save) and not (resumed and save.exists() and save.samefile(resumed)):
        raise InputError(f"{save} exists already; go on with it by --resume, or name another file")
    return save
