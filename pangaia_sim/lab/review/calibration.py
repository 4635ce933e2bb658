"""How often the chances of a review come true."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.game import Game
from pangaia_sim.lab.estimates import means
from pangaia_sim.lab.play.simulation import simulate
from pangaia_sim.lab.review.chances import chances_in
from pangaia_sim.lab.review.judge import Judge
from pangaia_sim.lab.review.preview import has_drawn, same_turn

POSITIONS = 1  # From a game, if it had one to rate in each turn.
BINS = 10


def rated_positions(game: Game, agent: Any, games: int, seed: int) -> pd.DataFrame:
    """Play games, and give a row to each side in some positions that a review would rate."""
    judge, rng, rows = Judge(game), np.random.default_rng(seed), []
    results = simulate(game, agent, games, seed=seed, workers=1, record=True)
    # One share for all games: a fixed number from each would favour the short ones.
    share = POSITIONS / (results["rounds"].mean() * game.players)
    for played in results.drop_duplicates("game_id").itertuples():
        states = [game.new(played.deal)]
        for move in played.moves.split():
            states.append(states[-1].copy())
            states[-1].apply(int(move))
        pairs = itertools.pairwise(states[:-1])
        rated = [states[0], *(b for a, b in pairs if has_drawn(a, b) or not same_turn(a, b))]
        for state in itertools.compress(rated, rng.random(len(rated)) < share):
            chances, wins = chances_in(judge, state, played.deal), states[-1].wins()
            for seat in range(1 if game.cooperative else game.players):
                rows.append((played.game_id, played.deal, chances[seat], wins[seat]))
    return pd.DataFrame(rows, columns=["game_id", "deal", "rated", "win"])


def reliability(rated: pd.DataFrame, bins: int = BINS) -> pd.DataFrame:
    """For each bin of chances: their mean, and the share `won`, from `low` to `high`."""
    binned = rated.assign(bin=np.minimum(rated["rated"] * bins, bins - 1).astype(int))
    table = means(binned, "win", "bin").set_index("bin").rename(columns={"mean": "won"})
    groups = binned.groupby("bin")["rated"]
    return table.assign(rated=groups.mean(), positions=groups.size())


def mean_gap(table: pd.DataFrame) -> float:
    """How far a bin's share won lies from its chance, on average over the positions."""
    return float(np.average((table["won"] - table["rated"]).abs(), weights=table["positions"]))
