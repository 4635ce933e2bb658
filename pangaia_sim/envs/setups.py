"""The setups that an environment's games are drawn from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from pangaia_sim.core.batch import Batch
from pangaia_sim.core.errors import InputError, shown, tidy
from pangaia_sim.core.game import Game
from pangaia_sim.core.state import State
from pangaia_sim.envs import options

MAX_SETUPS = 1000


def games_against(
    game: str | Game, opponents: Any, setup: Mapping[str, Any], setups: Any,
    keywords: tuple[str, ...],
) -> list[Game]:  # fmt: skip
    """Make the games. Unless the setup says otherwise, a list of opponents gets a seat each."""
    several = isinstance(opponents, list | tuple) and len(opponents) > 1
    if several and not isinstance(game, Game) and "players" not in map(tidy, setup):
        setup = {**setup, "players": len(opponents) + 1}
    if setups is None:
        return [options.game_from(game, setup, keywords)]
    if not (isinstance(setups, list | tuple) and 0 < len(setups) <= MAX_SETUPS):
        raise InputError(f"setups must list from 1 to {MAX_SETUPS:,} dicts, not {shown(setups)}")
    games = []
    for index, keys in enumerate(setups):
        if not isinstance(keys, Mapping):
            raise InputError(f"setups[{index}] must be a dict of setup keys, not {shown(keys)}")
        try:
            games.append(options.game_from(game, {**setup, **keys}, keywords))
        except InputError as error:
            raise type(error)(f"setups[{index}]: {error}") from None
        if _shape(games[index]) != _shape(games[0]):
            raise InputError(
                f"setups[{index}] must have the same house rules as setups[0], "
                "with the same counters and actions"
            )
    return games


def _shape(game: Game) -> tuple[Any, ...]:
    """What the rows of one batch must share. Only house rules can change it."""
    return game.rules.actions, game.rules.position.dtype, game.rules.observation.dtype


class MixedBatch(Batch):
    """Rows that each play the one of `games` that `setups` names. Only single rows tell which."""

    def __init__(self, games: Sequence[Game], setups: NDArray[Any]) -> None:
        widest = max(range(len(games)), key=lambda index: games[index].players)
        dealt, setups[:] = Batch.new(games[widest], len(setups), 0), widest
        self._hold(dealt.game, dealt.positions, dealt.tables)
        self.games, self.setups = games, setups

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        if isinstance(found, State):
            game = self.games[self.setups[index]]
            return State(game, game.rules.position.copy_of(found.position), found.table)
        return found

    def put(self, states: Sequence[State]) -> None:
        """Overwrite all rows."""
        for row, state in enumerate(states):
            single = Batch([state])
            self.positions[row], self.tables[row] = single.positions[0], single.tables[0]
            self.setups[row] = self.games.index(state.game)
