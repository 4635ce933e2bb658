"""The network that knows a game's rules, for hints, reviews and the rivals at a table."""

from __future__ import annotations

import contextlib
from pathlib import Path

import pandas as pd

from pangaia_sim.core.agents import Agent
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.game import Game
from pangaia_sim.core.paths import STUDY_RESULTS
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.lab import nets
from pangaia_sim.lab.store.jobs import Train
from pangaia_sim.lab.store.opening import opened
from pangaia_sim.lab.store.results import load_results


def adapted(one: Agent, game: Game, bar: Bar = no_bar) -> Agent:
    """Return an agent as it is, unless it is the stock `net` and the rules are changed.

    That is trained for the least games of a study's run, and kept in the user's cache.
    """
    if not (nets.is_stock(one) and one.misfit(game)):
        return one
    job = Train.adapting(game, one)
    with opened(None, None, bar=bar) as store:
        store.train([job])
        return store.trained(one, job)


def study_net(source: Path, game: Game) -> Agent | None:
    """Return the network that a study adapted to a game, if `source` is or lies in its folder."""
    for folder in (source, *source.resolve().parents[: nets.NESTING]):
        if (folder / STUDY_RESULTS).is_file():
            with contextlib.suppress(InputError):
                return _fitting(load_results(folder, before=1), game)
    return None


def _fitting(results: pd.DataFrame, game: Game) -> Agent | None:
    for setup_id, ran in enumerate(results.attrs.get("pangaia", {}).get("setups", ())):
        for one in nets.adapted_agents(results, setup_id).values() if ran.get("adapted") else ():
            if not nets.restriction_of(one) and not one.misfit(game):
                return one
    return None
