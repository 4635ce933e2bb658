"""The registry of games."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pangaia_sim.core.errors import lookup

if TYPE_CHECKING:
    from pangaia_sim.core.contract import Rules
    from pangaia_sim.core.game import Game

# A game's name, and the module that holds its `RULES`.
GAMES = {
    "forests": "pangaia_sim.games.forests",
    "gods": "pangaia_sim.games.gods",
    "sprout": "pangaia_sim.games.sprout",
}


def rules_of(name: str) -> Rules:
    """Return the rules of the named game, importing that game alone."""
    return import_module(GAMES[lookup(name, GAMES, "game")]).RULES


def make(name: str, /, **setup: Any) -> Game:
    """Return the named game. Keywords are its setup keys, dotted ones (`slots.1.cost`) included."""
    from pangaia_sim.core.game import Game

    return Game(rules_of(name), setup)


def make_stored(name: str, setup: Mapping[str, Any]) -> Game:
    """Return the game of a whole setup from a stored file, by the rules that it was made with."""
    return make(name, **rules_of(name).setup.stored(setup))
