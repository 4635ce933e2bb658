"""The position to analyse, from plain data or a file."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from typing import Any

from pangaia_sim.core import positions
from pangaia_sim.core.errors import InputError, PositionError, shown, tidy
from pangaia_sim.core.files import read_json
from pangaia_sim.core.game import Game
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.setup import validate
from pangaia_sim.core.state import State
from pangaia_sim.games import GAMES, stored_rules
from pangaia_sim.lab.play.cast import stored_game
from pangaia_sim.lab.replay.record import MAX_BYTES, GameRecord

GUESSES = 24  # So many ways to fill in the unknown cards must all look alike to the seat to move.


def position_of(source: Any, until: int | None = None) -> State:
    """Return a position's state, or a record's after `until` moves; either may be in a file."""
    is_file = isinstance(source, str | os.PathLike)
    name = os.fspath(source) if is_file else "the position"
    data = read_json(source, MAX_BYTES) if is_file else source
    if isinstance(data, Mapping) and any(tidy(str(key)) == "deal" for key in data):
        data = GameRecord.from_dict(data, name)
    if isinstance(data, GameRecord):
        return (data if until is None else data.until(until)).state
    if until is not None:
        raise InputError(f"{name} is no record of a game, so it has no move {shown(until)}")
    if isinstance(data, State):
        return data.snapshot()
    if not isinstance(data, Mapping):
        raise InputError(f"{name} must hold a position's keys, not {shown(data)}")
    try:
        return _as_written(data)
    except InputError as error:
        raise PositionError(f"{name}: {error}" if is_file else str(error)) from None


def game_of(data: Mapping[str, Any]) -> Game:
    """The game that a position names, with its setup and by its rules."""
    given = {k: v for k, v in data.items() if tidy(str(k)) in ("game", "rules", "setup")}
    head = validate(positions.Envelope, given, "position", PositionError)
    if head.game is None:
        raise PositionError(f'it names no game: add "game", with one of {", ".join(GAMES)}')
    return stored_game(head.game, head.rules or stored_rules(head.game).version, head.setup or {})


def _as_written(data: Mapping[str, Any]) -> State:
    """No forced step is taken: it could draw a card, or pass the turn to an unknown hand."""
    game = game_of(data)
    rest = {key: value for key, value in data.items() if tidy(str(key)) != "chance"}
    with warnings.catch_warnings(action="ignore"):
        guesses = [positions.read(game, rest | {"chance": n}, settle=False) for n in range(GUESSES)]
    first, *others = (guess.resample(guess.player, seed=0) for guess in guesses)
    if not first.over and any(other != first for other in others):
        raise PositionError(
            f"{the_seat(first.player)} is to move, and its best turn depends on its own "
            "cards: name them. Only a rival's may be unknown"
        )
    if first.over and len({guess.scores().tobytes() for guess in guesses}) > 1:
        raise PositionError("the game is over, and its result depends on the unknown cards")
    return positions.read(game, data, settle=False)
