"""The keywords that the Gymnasium environments share, as attributes that can be set again."""

from __future__ import annotations

from typing import Any

from pangaia_sim.core.errors import InputError, shown, tidy
from pangaia_sim.core.game import Game
from pangaia_sim.envs.episodes import OPTIONS, Episodes
from pangaia_sim.envs.screen import Rendered

FIXED = (
    "game",
    "layout",
    "num_envs",
    "autoreset_mode",
    "copy",
    "setups",
    "version",
    "wait",
    "workers",
)


class Option:
    """An attribute that the environment's `Episodes` checks and puts into effect."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, env: Any, owner: type | None = None) -> Any:
        return self if env is None else getattr(env._episodes, self.name)

    def __set__(self, env: Any, value: Any) -> None:
        with env._episodes.lock:
            setattr(env._episodes, self.name, value)


class SeatOptions(Rendered):
    """`seat` holds from the next game on, and the others from the next step."""

    game: Game
    _episodes: Episodes
    opponents, seat, reward, illegal = Option(), Option(), Option(), Option()

    @property
    def games(self) -> list[Game]:
        """The game of each setup, by the number that `info["setup"]` gives."""
        return list(self._episodes.games)

    @property
    def opponent_names(self) -> list[str]:
        """By the number that `info["opponents"]` gives. It only ever grows."""
        return list(self._episodes.league.names)

    def refuse_fixed(self, name: str) -> None:
        """Refuse to set what only a new environment can change."""
        if tidy(name).partition(".")[0] in (*FIXED, *self.game.rules.setup.model_fields):
            raise fixed(name)


def fixed(name: str) -> InputError:
    return InputError(
        f"{shown(name)} cannot be set on an environment that exists; "
        f"these can: {', '.join(OPTIONS)}"
    )
