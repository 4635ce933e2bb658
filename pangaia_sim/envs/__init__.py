"""Reinforcement-learning environments, written once for all games.

Each game of the registry has a module here for each version, in PettingZoo's manner: `forests_v1`
has `env` and `raw_env`. They are made as this package loads, and import nothing until called.
"""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from typing import TYPE_CHECKING, Any

from pangaia_sim._registration import VERSIONS
from pangaia_sim.games import GAMES, installed

if TYPE_CHECKING:
    from pangaia_sim.envs.aec import TableEnv


def _module_for(game: str, version: int) -> Any:
    module = module_from_spec(ModuleSpec(f"{__name__}.{game}_v{version}", None))

    def env(**options: Any) -> TableEnv:
        """Return the PettingZoo environment. Keywords are those of `TableEnv`, and setup keys."""
        from pangaia_sim.envs.aec import TableEnv

        return TableEnv(game, version=version, **options)

    env.__module__, env.__qualname__ = module.__name__, "env"  # So that it can be pickled.
    # The environment checks its own input, so it needs no wrappers and the two are the same.
    vars(module).update(env=env, raw_env=env, __doc__=f"The PettingZoo environment of {game}.")
    return sys.modules.setdefault(module.__name__, module)


def __getattr__(name: str) -> Any:
    game, _, version = name.rpartition("_v")
    if version not in map(str, VERSIONS) or not (game in GAMES or game in installed()):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _module_for(game, int(version))


__all__ = [f"{game}_v{version}" for version in VERSIONS for game in GAMES]
globals().update({name: __getattr__(name) for name in __all__})
