"""Registers the environments with Gymnasium and PettingZoo, without importing either.

Neither library discovers plugins, and importing both would slow every start. So a library that
is already loaded gets the ids at once, and any other at the moment that it is imported.
"""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

VERSIONS = (0, 1)


def _ids() -> dict[str, dict[str, Any]]:
    from pangaia_sim.games import installed

    games = installed()
    return {
        f"pangaia/{name}-v{version}": {"game": name} | ({"version": version} if version else {})
        for version in VERSIONS
        for name in games
    }


def _tell_gymnasium(gymnasium: Any) -> None:
    for env_id, keywords in _ids().items():
        if env_id not in gymnasium.registry:
            gymnasium.register(
                env_id,
                entry_point="pangaia_sim.envs.seat:SeatEnv",
                vector_entry_point="pangaia_sim.envs.vector:SeatVectorEnv",
                kwargs=keywords,
                # It checks its own use, and a wrapper would hide `action_masks`.
                order_enforce=False,
                disable_env_checker=True,
            )


def _tell_pettingzoo(pettingzoo: Any) -> None:
    for env_id, keywords in _ids().items():
        if env_id not in pettingzoo.aec_registry:
            entry_point = "pangaia_sim.envs.aec:TableEnv"
            pettingzoo.register("aec", env_id, entry_point=entry_point, kwargs=keywords)


_LIBRARIES = {"gymnasium": _tell_gymnasium, "pettingzoo": _tell_pettingzoo}


def _tell(name: str) -> None:
    # PettingZoo has a registry only from 1.27 on.
    if hasattr(sys.modules.get(name), "register"):
        _LIBRARIES[name](sys.modules[name])


class _Loader:
    """Stands in for a library's loader until the library runs."""

    def __init__(self, spec: ModuleSpec) -> None:
        self._spec = spec
        self._real: Any = spec.loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def exec_module(self, module: ModuleType) -> None:
        self._spec.loader = module.__loader__ = self._real
        self._real.exec_module(module)
        _tell(self._spec.name)


class _Finder:
    """Leaves the finding to the finders after it, and only watches for the two libraries."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in _LIBRARIES:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec: Any = hasattr(finder, "find_spec") and finder.find_spec(name, path, target)
            if spec:
                spec.loader = spec.loader and _Loader(spec)
                return spec
        return None


_FINDER = _Finder()


def register() -> None:
    """Give every game's id to both libraries, now or when they are imported."""
    for name in _LIBRARIES:
        _tell(name)
    if _FINDER not in sys.meta_path and not _LIBRARIES.keys() <= sys.modules.keys():
        sys.meta_path.insert(0, _FINDER)
