"""A pickle names the module of each class in it, so it has to find those that have since moved."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MOVED = {
    "pangaia_agents.heuristic": "pangaia_agents.yardsticks.heuristic",
    "pangaia_agents.mcts": "pangaia_agents.yardsticks.mcts",
    "pangaia_agents.network": "pangaia_agents.net",
    "pangaia_agents.network.weights": "pangaia_agents.net.weights",
    "pangaia_agents.search.mcts": "pangaia_agents.yardsticks.mcts",
    "pangaia_agents.search.uct": "pangaia_agents.yardsticks.uct",
    "pangaia_agents.uct": "pangaia_agents.yardsticks.uct",
    "pangaia_agents.uniform": "pangaia_agents.yardsticks.uniform",
    "pangaia_sim.lab.tournament": "pangaia_sim.lab.play.tournament",
    "pangaia_sim.lab.tuning": "pangaia_sim.lab.studies.tuning",
    "pangaia_sim.lab.tuning.search": "pangaia_sim.lab.studies.tuning.tune",
}


class _Moved:
    """Finds and loads an empty module at an old path, which hands out the new one's names."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = lambda name: getattr(
            import_module(MOVED[module.__name__]), name
        )


def install() -> None:
    # Python would take a folder that an upgrade left empty for a package, so this comes first.
    sys.meta_path.insert(0, _Moved())
