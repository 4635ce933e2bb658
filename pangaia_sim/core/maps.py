"""How a game tells the lab of its maps. Its package may have a module `maps`, with `MAPS`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pangaia_sim.core.contract import Rules, optional_module
from pangaia_sim.core.game import Game


@dataclass(frozen=True)
class Maps:
    key: str  # The setup key in which a whole number names one random map for all deals.
    varies: Callable[[Game], bool]  # Whether each deal of a setup lays its own map.
    drawing: Callable[[Game], str]  # A setup's one map as text, which the key takes too.
    picture: Callable[[Game], Any]  # The same as a `Picture`.


def maps_of(rules: Rules) -> Maps | None:
    module = optional_module(rules, "maps")
    return module.MAPS if module else None
