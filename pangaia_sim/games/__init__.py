"""Finding a game: by what a user types, or by what a stored file says of it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pangaia_sim.core.errors import InputError, lookup, shown, tidy

if TYPE_CHECKING:
    from pangaia_sim.core.contract import Rules
    from pangaia_sim.core.files import PathLike
    from pangaia_sim.core.game import Game

# The functions here import the engine when they are called, so that `pangaia --help` need not.

GROUP = "pangaia_sim.games"  # Of entry points, each like a line of `GAMES`.
# A game's name, and the module that holds its `RULES`.
GAMES = {
    "forests": "pangaia_sim.games.forests",
    "gods": "pangaia_sim.games.gods",
    "sprout": "pangaia_sim.games.sprout",
}


def installed() -> dict[str, str]:
    """Return `GAMES`, and after them the games of other packages."""
    from importlib import metadata

    points = metadata.entry_points(group=GROUP)
    return GAMES | {point.name: point.module for point in points if point.name not in GAMES}


def is_path(game: Any) -> bool:
    """Whether a user means a game's file, and not its name."""
    return isinstance(game, os.PathLike) or str(game).strip().casefold().endswith(".py")


def rules_of(game: str | PathLike) -> Rules:
    """Return the rules that a user has named, or given the file of. This runs that file."""
    if not is_path(game):
        return _installed_rules(game)
    from pangaia_sim.core.game_files import load

    rules = load(game.strip() if isinstance(game, str) else game)
    if GAMES.get(rules.name) == f"{__name__}.{rules.name}":
        raise InputError(f"{game}: {rules.name} is the name of a game of ours; choose another")
    return rules


def make(game: str | PathLike, /, **setup: Any) -> Game:
    """Return a game, by its name or its file, such as "gods" or "pig.py".

    Keywords are its setup keys, dotted ones (`slots.1.cost`) included.
    """
    from pangaia_sim.core.game import Game

    return Game(rules_of(game), setup)


def every_game() -> Iterator[Rules]:
    """Yield the files that this process has loaded, the latest first, and then import the rest."""
    from pangaia_sim.core.game_files import FILES

    yield from reversed(list(FILES))
    yield from map(_installed_rules, installed())


def source_of(rules: Rules) -> dict[str, Any] | None:
    """Return what a stored file must keep of a game beside its name, if that name is not enough."""
    from pangaia_sim.core.game_files import FILES
    from pangaia_sim.core.sources import is_importable, source_hash

    if rules in FILES:
        return {"file": FILES[rules].name, "hash": FILES[rules].hash}
    module = GAMES.get(rules.name) or installed().get(rules.name)
    if module and is_importable(rules) and import_module(module).RULES is rules.base:
        return None
    return {"file": None, "hash": source_hash(rules)}


def stored_rules(name: Any, source: Any = None) -> Rules:
    """Return the rules that a stored file names, with their `source_of`.

    It never runs a game file: only the user does that, with `make` or `--game`.
    """
    from pangaia_sim.core.game_files import FILES
    from pangaia_sim.core.sources import with_hash

    loaded = {rules.name: rules for rules in FILES}
    if source is None:  # A position, which is typed by hand, names even a game file by its name.
        is_loaded = str(name) in loaded and str(name) not in installed()
        return loaded[name] if is_loaded else _installed_rules(name)
    if not isinstance(source, Mapping) or not isinstance(source.get("hash"), str):
        raise InputError(f"the source of the game is damaged: {shown(source)}")
    if rules := with_hash(source["hash"]):
        return rules
    if source.get("file") is None:
        raise InputError(
            f"it was played by rules of {shown(name)} that a program made; only that program, "
            "once it has played by them again, can open it"
        )
    if str(name) in loaded:
        raise InputError(
            f"it was played by another version of {shown(source['file'])}, and would go "
            "differently now. Results keep that version, as attrs['pangaia']['source']['text']"
        )
    raise InputError(
        f"it was played by the game file {shown(source['file'])}, and a stored file cannot have "
        "code run: give that file yourself, with --game, or in Python with ps.make beforehand"
    )


def make_stored(name: str, setup: Mapping[str, Any], source: Any = None) -> Game:
    """Return the game of a whole setup from a stored file, by the rules that it was made with."""
    from pangaia_sim.core.game import Game
    from pangaia_sim.core.rule_files import as_given

    rules = stored_rules(name, source)
    return Game(rules, rules.setup.stored(as_given(setup)))


def _installed_rules(name: Any) -> Rules:
    # Reading the entry points takes a while, and most users name a game of ours.
    games = GAMES if isinstance(name, str) and tidy(name) in GAMES else installed()
    return import_module(games[lookup(name, games, "game")]).RULES
