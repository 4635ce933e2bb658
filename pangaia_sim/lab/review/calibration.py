"""How often the chances of a review come true."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

from pangaia_sim.core.game import Game
from pangaia_sim.core.state import State
from pangaia_sim.lab.estimates import means
from pangaia_sim.lab.play.simulation import simulate
from pangaia_sim.lab.review.judge import Judge
from pangaia_sim.lab.review.race import chances_of

BINS = 5
WORLDS = 8  # For each position of a fit.


def _positions(
    game: Game, agent: Any, games: int, seed: int
) -> Iterator[tuple[Any, State, NDArray[np.float64]]]:
    """Play games, and yield about one position of each, with its game's row and result."""
    rng = np.random.default_rng(seed)
    results = simulate(game, agent, games, seed=seed, workers=1, record=True)
    # One share for all games: a fixed number from each would favour the short ones.
    share = 1 / results["decisions"].mean()
    for played, rows in zip(
        results.drop_duplicates("game_id").itertuples(), results.groupby("game_id"), strict=True
    ):
        moves, wins = played.moves.split(), rows[1].sort_values("seat")["win"].to_numpy(float)
        state, made = game.new(played.deal), 0
        for chosen in np.flatnonzero(rng.random(len(moves)) < share).tolist():
            for move in moves[made:chosen]:
                state.apply(int(move))
            made = chosen
            yield played, state.copy(), wins


def rated_positions(game: Game, agent: Any, games: int, seed: int) -> pd.DataFrame:
    """Give a row to each side in some positions, with the chance that a review would show."""
    judge, rows = Judge(game), []
    for played, state, wins in _positions(game, agent, games, seed):
        chances = chances_of(judge, state, sees_all=True)
        for seat in range(1 if game.cooperative else game.players):
            rows.append((played.game_id, played.deal, chances[seat], wins[seat]))
    return pd.DataFrame(rows, columns=["game_id", "deal", "rated", "win"])


def fitted_sharpness(game: Game, agent: Any, games: int, seed: int) -> float:
    """The power of the network's forecasts that foretells the results best."""
    judge, found = Judge(game), list(_positions(game, agent, games, seed))
    worlds = [judge.play(state, (), range(WORLDS), secrets=state) for _, state, _ in found]
    forecasts, wins = np.concatenate(worlds), np.array([wins for *_, wins in found])

    def squared_error(power: float) -> float:
        judge.sharpness = power
        chances = judge.chances(forecasts).reshape(len(wins), WORLDS, -1).mean(1)
        return float(np.mean((chances - wins) ** 2))

    return round(float(minimize_scalar(squared_error, bounds=(0.5, 3), method="bounded").x), 2)


def reliability(rated: pd.DataFrame, bins: int = BINS) -> pd.DataFrame:
    """For each bin of chances: their mean, and the share `won`, from `low` to `high`."""
    binned = rated.assign(bin=np.minimum(rated["rated"] * bins, bins - 1).astype(int))
    table = means(binned, "win", "bin").set_index("bin").rename(columns={"mean": "won"})
    groups = binned.groupby("bin")["rated"]
    return table.assign(rated=groups.mean(), positions=groups.size())


def mean_gap(table: pd.DataFrame) -> float:
    """How far a bin's share won lies from its chance, on average over the positions."""
    return float(np.average((table["won"] - table["rated"]).abs(), weights=table["positions"]))
