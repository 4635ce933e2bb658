"""`tournament`: every seating of several agents on shared deals, and their ratings."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pangaia_sim.core.batch import deals_of
from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.errors import InputError, whole
from pangaia_sim.core.game import Game
from pangaia_sim.core.labels import VERSUS
from pangaia_sim.core.misfits import misfits_in, warn_of_misfits
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.lab.estimates import win_rates
from pangaia_sim.lab.play import arena
from pangaia_sim.lab.play.moves import games_with_moves
from pangaia_sim.lab.play.schema import provenance
from pangaia_sim.lab.play.simulation import (
    MAX_GAMES,
    distinct_agents,
    game_for,
    keeping_finished,
    listed,
    tabulate,
)
from pangaia_sim.lab.stats.ratings import elo_ratings, points_by_deal

MAX_AGENTS = 32
WIN_MERIT = 2.0**40  # A share of the win counts before any score.


class Standings(NamedTuple):
    """What a tournament found. In both DataFrames the agents go from the best to the worst."""

    # agent, rating, low, high, games, win_rate, win_low, win_high, score, unbeaten
    ratings: pd.DataFrame
    head_to_head: pd.DataFrame  # How often the row finished ahead of the column; a tie is half.
    results: pd.DataFrame  # As from `simulate`.


def every_seating(game: Game, agents: int) -> NDArray[np.int16]:
    """Seat no agent twice while another is left out. In co-operation each one fills all seats."""
    if game.cooperative:
        return np.arange(agents, dtype=np.int16).repeat(game.players).reshape(agents, -1)
    if math.perm(agents, game.players) > MAX_GAMES:
        raise InputError(f"{agents} agents have too many seatings for {game.players} players")
    if agents >= game.players:
        return np.array(list(itertools.permutations(range(agents), game.players)), np.int16)
    fillings = itertools.product(range(agents), repeat=game.players)
    return np.array([one for one in fillings if len(set(one)) == agents], np.int16)


class Tournament:
    """A checked field of agents, and the games that it will play."""

    def __init__(self, game: Game, specs: Any, games: int) -> None:
        specs = listed(specs)
        if not 2 <= len(specs) <= MAX_AGENTS:
            raise InputError(f"a tournament takes 2 to {MAX_AGENTS} agents, not {len(specs)}")
        self.game = game
        self.agents, order = distinct_agents(specs)
        self.names = [one.name for one in self.agents]
        if len(self.agents) < len(specs):
            twice = self.names[max(order, key=order.count)]
            raise InputError(f"agent {twice!r} is given twice; the option name=... tells two apart")
        self.options = {one.name: one.options(game) for one in self.agents}
        self.misfits = misfits_in([game], self.agents)
        self.seatings = every_seating(game, len(specs))
        self.deals = -(-whole(games, "games", 1, MAX_GAMES) // len(self.seatings))
        self.games = self.deals * len(self.seatings)

    def play(
        self, seed: int | None, workers: int | None, progress: arena.Progress | None = None
    ) -> Standings:
        seed, workers = checked_seed(seed), checked_workers(workers)
        deals = deals_of(seed, 0, self.games, len(self.seatings))
        seatings = np.tile(self.seatings, (self.deals, 1))
        specs = {one.name: one.spec for one in self.agents}
        warn_of_misfits(self.misfits)
        origin = provenance(self.game, seed, self.options, specs, misfits=self.misfits)
        with keeping_finished(lambda part: self._results(part, origin)) as keep:
            played = arena.play(
                self.game, self.agents, deals, seatings,
                workers=workers, progress=progress, keep=keep,
                record_first=games_with_moves(self.agents, self.options, len(self.seatings)),
            )  # fmt: skip
            results = self._results(played, origin)
            return self._standings(results, self._points(results, seatings))

    def _results(self, played: arena.Played, origin: dict[str, Any]) -> pd.DataFrame:
        """A game's line-up names its agents, whatever their seats."""
        entrants = self.seatings[:, :1] if self.game.cooperative else np.sort(self.seatings)
        labels = pd.Series([VERSUS.join(self.names[index] for index in one) for one in entrants])
        codes, names = labels.factorize()
        codes = codes[played.numbers % len(codes)].repeat(self.game.players)
        results = tabulate(self.game, self.agents, played, "")
        results["lineup"] = pd.Categorical.from_codes(codes, names)
        results.attrs["pangaia"] = origin
        return results

    def _points(self, results: pd.DataFrame, seatings: NDArray[np.int16]) -> NDArray[np.float64]:
        size = len(self.agents)
        wins = results["win"].to_numpy().reshape(seatings.shape)
        if self.game.cooperative:  # The contest is then between the games of one deal.
            merit, agents = wins[:, 0].reshape(-1, size), seatings[:, 0].reshape(-1, size)
        else:
            merit = WIN_MERIT * wins + results["score"].to_numpy().reshape(seatings.shape)
            agents = seatings
        return points_by_deal(merit, agents, self.deals, size)

    def _standings(self, results: pd.DataFrame, points: NDArray[np.float64]) -> Standings:
        rating, low, high = elo_ratings(points)
        total, rates = points.sum(axis=0), win_rates(results)
        order = np.lexsort((np.array(self.names), -rating.round(6)))
        ratings = pd.DataFrame(
            {
                "agent": self.names, "rating": rating, "low": low, "high": high,
                "games": rates["games"], "win_rate": rates["win_rate"],
                "win_low": rates["low"], "win_high": rates["high"],
                "score": results.groupby("agent", observed=True)["score"].mean().to_numpy(),
                "unbeaten": total.sum(axis=0) == 0,
            }
        ).iloc[order].reset_index(drop=True)  # fmt: skip
        meetings = total + total.T
        shares = pd.DataFrame(total / np.where(meetings, meetings, np.nan), self.names, self.names)
        order = ratings["agent"].tolist()
        return Standings(ratings, shares.loc[order, order], results)


def tournament(
    game: str | Game,
    agents: Any,
    games: int = 1000,
    seed: int | None = 0,
    workers: int | None = None,
    setup: Mapping[str, Any] | None = None,
    progress: arena.Progress | None = None,
) -> Standings:
    """Play every seating of the agents on shared deals, and rate them.

    `games` is the total, rounded up so that each deal sees every seating. The setup gives the
    number of players. Where all seats win together, each agent plays every deal by itself.
    """
    return Tournament(game_for(game, [], setup), agents, games).play(seed, workers, progress)
