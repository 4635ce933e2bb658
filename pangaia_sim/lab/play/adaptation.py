"""Whether stock agents play rules that they were not made for."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

from pangaia_sim.core.game import Game
from pangaia_sim.core.setup import resolve
from pangaia_sim.core.topics import declared
from pangaia_sim.core.values import OPTION

STOCK = ("heuristic", "mcts", "net")  # Unless the option `path` gives them other weights.
MAX_NAMED = 4
ADAPT = "`adapt = true` in a study or a tuning file"


def stock_names(agents: Iterable[Any]) -> list[str]:
    """Return the kinds of stock agent among some specs, or agents that were made from specs."""
    names = []
    for agent in agents:
        spec = agent if isinstance(agent, str) else getattr(agent, "spec", None) or ""
        name, _, options = (part.strip().casefold() for part in spec.partition(":"))
        keys = [option.partition("=")[0].strip() for option in OPTION.findall(options)]
        if name in STOCK and "path" not in keys:
            names.append(name)
    return list(dict.fromkeys(names))


def changed_keys(game: Game) -> list[str]:
    """Return the keys in which a setup departs from the rules that stock agents were made for.

    Those are the defaults under any choice of the game's `OPTIONS`, and the rules as they stood
    before a correction.
    """
    model, setup = game.rules.setup, game.setup_dict
    options = {key: setup[key] for key in ("players", *(declared(game.rules, "OPTIONS") or ()))}
    with warnings.catch_warnings(action="ignore"):
        usual = resolve(model, options, f"{game.name} setup").model_dump(mode="json")
    changed = [key for key, value in setup.items() if value != usual[key]]
    return [key for key in changed if key not in model.former or setup[key] != model.former[key]]


def listing(names: Sequence[str], most: int = MAX_NAMED) -> str:
    """Write names like `a, b and c`, or like `a, b and 7 more`."""
    names = (
        list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    )
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def warning(games: Sequence[Game], agents: Sequence[Any]) -> str | None:
    """Return a line for the user if a stock agent plays changed rules in any of these games."""
    names = stock_names(agents)
    keys = list(dict.fromkeys(key for game in games for key in changed_keys(game))) if names else []
    if not keys:
        return None
    return (
        f"{listing(names)} {'were' if len(names) > 1 else 'was'} not made for these rules "
        f"({listing(keys)} changed), and players who adapt may find another balance; to train "
        f"net for each setup first, put {ADAPT}."
    )
