"""Taking the luck out of results: what each game's deal and draws added to each seat's chance."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pangaia_sim.core.agents import Agent, CompiledAgent, agent
from pangaia_sim.core.errors import InputError, shown, within
from pangaia_sim.core.features import features_of
from pangaia_sim.core.game import Game
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.lab.nets import NET
from pangaia_sim.lab.play.arena import waiting_for
from pangaia_sim.lab.play.cast import cast_of
from pangaia_sim.lab.play.moves import actions_in, has_moves
from pangaia_sim.lab.play.schema import require_columns
from pangaia_sim.lab.play.tracing import Tracer

LEAST_GAMES = 200  # Fewer are played sooner than the network is compiled.


def pays(game: Game, agents: Sequence[Agent], games: int) -> bool:
    """Whether a run would reach a given interval sooner with its luck taken out."""
    compiled = [one.options(game) for one in agents if isinstance(one, CompiledAgent)]
    sims = max((options.get("sims") or 0 for options in compiled), default=0)
    return games >= LEAST_GAMES and sims > 0 and sims >= features_of(game.rules).luck_pays_from


def with_luck(results: pd.DataFrame, workers: int | None = None) -> pd.DataFrame:
    """Return results that hold their moves with a column `luck`, which `win_rates` takes out."""
    if not isinstance(results, pd.DataFrame):
        raise InputError(f"results must be a DataFrame, not {shown(results)}")
    with within("the table of results"):
        require_columns(results)
    if not has_moves(results).all():
        raise InputError("luck is found from the moves, so the results must be made with record")
    column, workers = np.empty(len(results)), checked_workers(workers)
    for setup_id, places in results.groupby("setup_id").indices.items():
        rows, game = results.iloc[places], cast_of(results.attrs, setup_id).game
        if not rows["seat"].isin(range(game.players)).all():
            raise InputError("the results' seats are damaged")
        games = rows.groupby(["deal", "moves"], sort=False)
        found = _luck_of_games(game, list(games.size().index), workers)
        column[places] = found[games.ngroup(), rows["seat"].to_numpy(int)]
    return results.assign(luck=column)


def _luck_of_games(game: Game, games: list[tuple[int, str]], workers: int) -> NDArray[np.float64]:
    """Return the luck by game and seat, given each game's deal and moves."""
    found, stop, net = np.empty((len(games), game.players)), threading.Event(), agent(NET)
    tracers = [Tracer(game, net=net) for _ in range(workers)]

    def work(first: int) -> None:
        for index in range(first, len(games), workers):
            if stop.is_set():
                return
            deal, text = games[index]
            traced = tracers[first].follow(deal, actions_in(text))
            if not traced.whole:
                raise InputError(f"the moves of deal {deal} are not those of a whole game")
            found[index] = traced.luck.sum(axis=0)

    with ThreadPoolExecutor(workers) as pool:
        try:
            list(waiting_for(pool.submit(work, first) for first in range(workers)))
        finally:
            stop.set()
    return found
