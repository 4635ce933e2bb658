"""Results from before a setup's entry in the provenance said which agents did not fit it."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import changes
from pangaia_sim.core.values import OPTION

STOCK = ("heuristic", "mcts", "net")


def misfits_of(entry: Mapping[str, Any], rules: Rules) -> dict[str, list[str]]:
    """Return an entry's `misfits`. Without them, all that is known is who was a stock agent."""
    if "misfits" in entry:
        return dict(entry["misfits"])
    specs = entry.get("specs") or {name: name for name in entry.get("agents", ())}
    stock = [name for name, spec in specs.items() if _is_stock(spec or "")]
    if not stock:
        return {}
    with warnings.catch_warnings(action="ignore"):
        keys = list(changes(Game(rules, rules.setup.stored(entry["setup"]))))
    return dict.fromkeys(stock, keys) if keys else {}


def _is_stock(spec: str) -> bool:
    name, _, options = (part.strip().casefold() for part in spec.partition(":"))
    keys = [option.partition("=")[0].strip() for option in OPTION.findall(options)]
    return name in STOCK and "path" not in keys
