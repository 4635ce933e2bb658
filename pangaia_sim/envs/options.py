"""The options that all environments share."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from pangaia_sim.core.errors import InputError, PositionError, lookup, shown, tidy, unknown
from pangaia_sim.core.game import Game
from pangaia_sim.core.rule_files import KEY
from pangaia_sim.core.state import State
from pangaia_sim.games import rules_of

OPTIONS = ("render_mode", "reward", "illegal")
NO_GAME = "no game is under way: call reset() first"


def game_from(game: str | Game, setup: Mapping[str, Any], options: tuple[str, ...]) -> Game:
    """Make the game. A keyword that is no setup key may be a slip for one of `options`."""
    if isinstance(game, Game):
        if setup:
            raise InputError(f"a Game has its setup already, so {min(setup)!r} cannot be given")
        return game
    rules = rules_of(game)
    keys = [*rules.setup.model_fields, *options]
    for key in setup:
        if not ("." in key and KEY in setup):  # Or else it may be a house rule's keyword.
            lookup(key.partition(".")[0], keys, "option or setup key")
    return Game(rules, setup)


def replaces_illegal(illegal: str) -> bool:
    """Whether the `illegal` option asks for a random legal action in place of an illegal one."""
    return lookup(illegal, ("raise", "random"), "mode for illegal actions") == "random"


def start_from(game: Game, options: Any, others: tuple[str, ...] = ()) -> State | None:
    """Return a copy of the position that `reset`'s options ask for, if they ask for one."""
    if not isinstance(options, Mapping | None):
        raise InputError(f"options must be a dict like {{'state': state}}, not {shown(options)}")
    given = None
    for key, value in (options or {}).items():
        if tidy(str(key)) in ("state", "position"):
            given = value
        elif key not in (*others, "options"):  # PettingZoo's own test sends the last of these.
            note = unknown("reset option", key, ("state", *others))
            warnings.warn(f"ignoring the {note}", stacklevel=3)
    if given is None:
        return None
    state = given.copy() if isinstance(given, State) else game.from_dict(given)
    game.check_own(state)
    if state.over:
        raise PositionError("an environment cannot start from a game that is over")
    return state


def action_index(game: Game, action: Any) -> int:
    """Read an action: an index, a name, or an array of one index, as some policies return."""
    is_single = isinstance(action, np.ndarray) and action.size == 1
    return game.action_index(action.item() if is_single else action)
