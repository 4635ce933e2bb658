"""Agents that play rules which they were not made for: how to tell, and what to say."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pangaia_sim.core.agents import Agent
from pangaia_sim.core.game import Game
from pangaia_sim.core.labels import short_label
from pangaia_sim.core.setup import resolve
from pangaia_sim.core.topics import declared
from pangaia_sim.core.wording import listing

Misfits = Mapping[str, Sequence[str]]  # By an agent's name: its `misfit`, unless that is empty.
NOT_RECORDED = "(not recorded)"  # The one key of a misfit whose agent's rules cannot be known.
ADAPT = (
    "Players who adapt may find another balance: "
    "train net on these rules with `pangaia train`, or let it adapt in a study."
)


class MisfitWarning(UserWarning):
    """An agent plays, or judges, rules that it was not made for."""


def usual_setup(game: Game, but: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Return the default setup for a game's number of players and its `OPTIONS`, `but` for some."""
    keys = ("players", *(declared(game.rules, "OPTIONS") or ()))
    given = {key: game.setup_dict[key] for key in keys} | dict(but or {})
    with warnings.catch_warnings(action="ignore"):
        return resolve(game.rules.setup, given, f"{game.name} setup").model_dump(mode="json")


def changes(game: Game, setup: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Return what a game's setup, or another, changes in the rules of the stock agents.

    Those are its `usual_setup`, and the rules as they stood before a correction.
    """
    usual = usual_setup(game)
    former = usual | dict(game.rules.setup.former)
    return {
        key: value
        for key, value in (setup or game.setup_dict).items()
        if key not in usual or value not in (usual[key], former[key])
    }


def differing(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    return [key for key in {**one, **other} if one.get(key) != other.get(key)]


def misfit_among(setups: Iterable[Mapping[str, Any]], game: Game) -> list[str]:
    """Return the keys in which a game differs from the nearest of some stored, whole setups."""
    usual, model = usual_setup(game), game.rules.setup  # For the keys that came later.
    return min((differing(game.setup_dict, usual | model.stored(one)) for one in setups), key=len)


def misfits_in(games: Iterable[Game], agents: Sequence[Agent]) -> dict[str, list[str]]:
    """Return the keys in which each agent does not fit some of the games."""
    return merged({one.name: one.misfit(game) for one in agents} for game in games)


def merged(parts: Iterable[Misfits]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for part in parts:
        for name, keys in part.items():
            found[name] = list(dict.fromkeys([*found.get(name, ()), *keys]))
    return {name: keys for name, keys in found.items() if keys}


def statement(misfits: Misfits) -> str:
    """Say, as a clause, which agents do not fit."""
    known = [short_label(name) for name, keys in misfits.items() if NOT_RECORDED not in keys]
    unknown = [short_label(name) for name, keys in misfits.items() if NOT_RECORDED in keys]
    changed = dict.fromkeys(key for keys in misfits.values() for key in keys if key != NOT_RECORDED)
    clauses = []
    if known:
        verb, keys = "were" if len(known) > 1 else "was", listing(list(changed))
        clauses.append(f"{listing(known)} {verb} not made for these rules ({keys} changed)")
    if unknown:
        clauses.append(f"no record says that {listing(unknown)} trained on these rules")
    return ", and ".join(clauses)


def caution(misfits: Misfits, advice: str = ADAPT) -> str | None:
    """Return a line for the user, if some agent does not fit."""
    return f"{statement(misfits)}. {advice}" if misfits else None


def warn_of_misfits(misfits: Misfits, advice: str = ADAPT) -> None:
    """Warn whoever called the function that calls this."""
    if line := caution(misfits, advice):
        warnings.warn(line, MisfitWarning, stacklevel=3)
