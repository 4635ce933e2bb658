"""Reinforcement-learning environments, written once for all games.

Each game of the registry has a module here in PettingZoo's manner, such as `forests_v0`, with
`env` and `raw_env`. They are made as this package loads, and import nothing until they are called.
"""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from typing import TYPE_CHECKING, Any

from pangaia_sim._registration import VERSION
from pangaia_sim.games import GAMES

if TYPE_CHECKING:
    from pangaia_sim.envs.aec import TableEnv


def _module_for(game: str) -> Any:
    module = module_from_spec(ModuleSpec(f"{__name__}.{game}_{VERSION}", None))

    def env(**options: Any) -> TableEnv:
        """Return the PettingZoo environment. Keywords are those of `TableEnv`, and setup keys."""
        from pangaia_sim.envs.aec import TableEnv

        return TableEnv(game, **options)

    env.__module__, env.__qualname__ = module.__name__, "env"  # So that it can be pickled.
    # The environment checks its own input, so it needs no wrappers and the two are the same.
    vars(module).update(env=env, raw_env=env, __doc__=f"The PettingZoo environment of {game}.")
    return sys.modules.setdefault(module.__name__, module)


def __getattr__(name: str) -> Any:
    game = name.removesuffix(f"_{VERSION}")
    if game == name or game not in GAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _module_for(game)


__all__ = [f"{game}_{VERSION}" for game in GAMES]
globals().update(zip(__all__, map(_module_for, GAMES), strict=True))
