"""The part of a position's plain data that is the same in every game."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.engine import NO_ACTION, ONE_STEP, TO_DECISION
from pangaia_sim.core.errors import InputError, PositionError, shown, tidy
from pangaia_sim.core.rule_files import KEY
from pangaia_sim.core.setup import Flag, Model, between, check_size, resolve, validate

if TYPE_CHECKING:
    from pangaia_sim.core.game import Game
    from pangaia_sim.core.state import State

FORMAT = 1


class Envelope(Model):
    """A position typed by hand may leave all of this out."""

    format: Annotated[int, between(1, 2**31)] = FORMAT
    game: str | None = None
    rules: Annotated[int, between(1, 2**31)] | None = None
    setup: dict[str, Any] | None = None
    round: Annotated[int, between(0, 30_000)] = 1
    player: Annotated[int, between(0, MAX_SEATS - 1)] = 0
    over: Flag = False
    truncated: Flag = False
    chance: Any = 0  # The streams, in hexadecimal, or a seed for new ones.


def envelope(state: State, setup: dict[str, Any] | None) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "game": state.game.name,
        "rules": state.game.rules.version,
        "setup": setup,
        "round": state.round,
        "player": state.player,
        "over": state.over,
        "truncated": state.truncated,
        "chance": [f"{stream % 2**64:016x}" for stream in state.position.chance],
    }


def require(condition: Any, fault: str) -> None:
    """Refuse a position, for a game's `read`."""
    if not condition:
        raise PositionError(f"impossible position: {fault}")


def read(game: Game, data: Mapping[str, Any], settle: bool = True) -> State:
    """Check plain data and make a state of it; `settle` takes the forced steps too."""
    if not isinstance(data, Mapping):
        raise PositionError(f"a position is a dict, not {shown(data)}")
    check_size(data, "the position", PositionError)
    shared = {key: data[key] for key in data if tidy(str(key)) in Envelope.model_fields}
    head = validate(Envelope, shared, "position", PositionError)
    is_old = head.rules is not None and head.rules < game.rules.version
    if is_old or (game.former is not game and _has_setup(head, game.former)):
        game = game.former  # It plays on by the rules that it was stored under.
    _check_origin(game, head)
    require(head.player < game.players, f"seat {head.player} is to move, of {game.players} players")
    require(head.over or not head.truncated, "a truncated game must be over")

    state = game.blank()
    s = state.position
    s.players, s.player, s.round = game.players, head.player, head.round
    s.over, s.truncated = head.over, head.truncated
    s.chance[:] = _streams(game, head.chance, len(s.chance))
    game.rules.read(state, {key: value for key, value in data.items() if key not in shared})
    game.engine.advance(s, state.table, NO_ACTION, TO_DECISION if settle else ONE_STEP, 0)
    require(s.over or s.choices, "the game is not over, but no action is legal")
    return state


def _has_setup(head: Envelope, game: Game) -> bool:
    return head.setup is not None and game.rules.setup.added() | head.setup == game.setup_dict


def _check_origin(game: Game, head: Envelope) -> None:
    if head.format > FORMAT:
        raise PositionError(
            f"the position has format {head.format}; upgrade pangaia-sim to read it"
        )
    if head.game is not None and tidy(head.game) != game.name:
        raise PositionError(f"the position is of {shown(head.game)}, not of {game.name!r}")
    if head.rules is not None and head.rules > game.rules.version:
        raise PositionError(f"the position has rules version {head.rules}; upgrade pangaia-sim")
    if head.setup is not None and head.setup != game.setup_dict:
        model, current = game.rules.setup, head.rules in (None, game.rules.version)
        keys = head.setup if current else model.stored(head.setup)
        theirs = resolve(model, keys, "the position's setup")
        for key, value in ({KEY: None} | theirs.model_dump(mode="json")).items():
            if value != game.setup_dict.get(key):
                raise PositionError(
                    f"the position has another setup: its {key} is {shown(value)}, "
                    f"and this game's is {shown(game.setup_dict.get(key))}"
                )


def _streams(game: Game, chance: Any, length: int) -> list[int]:
    try:
        if not isinstance(chance, list | tuple):
            return list(game.new(checked_seed(chance)).position.chance)
        if len(chance) == length and all(len(stream) == 16 for stream in chance):
            return [int(stream, 16) for stream in chance]
    except (InputError, TypeError, ValueError):
        pass
    raise PositionError(f"position: chance must be a seed, or {length} times 16 hexadecimal digits")


def dumps(data: dict[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"))


def unpickle(game: Game, data: str) -> State:
    return read(game, json.loads(data), settle=False)
