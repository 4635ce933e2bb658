"""Results of the toy game that were never played, so that their truth is known."""

import numpy as np
import pandas as pd


def winners(rng, chances, trials, deals, runs=1, run_sd=0.0, ties=0.0, luck=None):
    """Return shares of the win by trial, deal, run and seat. Their means are `chances`.

    A run moves the first seat's chance by `run_sd`. In three games of ten the deal's `luck` names
    the winner, so that runs, and setups with the same luck, agree more often than by chance.
    `ties` of the games are shared by all seats, which needs even chances to keep the means.
    """
    seats, shape = len(chances), (trials, deals, runs)
    moved = np.where(np.arange(seats), -1 / (seats - 1), 1)
    ends = np.cumsum(chances + run_sd * rng.normal(size=(trials, 1, runs, 1)) * moved, axis=-1)
    luck = rng.random((trials, deals, 1)) if luck is None else luck
    draws = np.where(rng.random(shape) < 0.3, luck, rng.random(shape))
    wins = np.eye(seats)[(draws[..., None] > ends[..., :-1]).sum(axis=-1)]
    return np.where(rng.random((*shape, 1)) < ties, 1 / seats, wins)


def rows_of(wins, **columns):
    """Return the rows of `winners`, in which each game has a number of its own."""
    trial, deal, run, seat = np.indices(wins.shape).reshape(4, -1)
    runs = {"adapted": True, "training_run": run + 1} if wins.shape[2] > 1 else {}
    return pd.DataFrame({
        "trial": trial, "deal": deal, "game_id": np.arange(wins.size) // wins.shape[3],
        "seat": seat, "players": wins.shape[3], "win": wins.ravel(), **runs, **columns,
    })  # fmt: skip


def study(rng, first_seat, players=2, deals=1000, runs=0, run_sd=0.0, ties=0.0, levelled=True):
    """Return a study's results. `first_seat` gives its chance in each setup, the usual one first.

    With `runs`, a chance may be a pair: before adapting, and after.
    """
    luck, parts, setups = rng.random((1, deals, 1)), [], []
    for setup_id, (name, chances) in enumerate(first_seat.items()):
        for adapted, chance in enumerate(np.broadcast_to(chances, 2)[: 1 + bool(runs)]):
            seats = np.array([chance, *[(1 - chance) / (players - 1)] * (players - 1)])
            training = (runs, run_sd) if adapted else (1, 0.0)
            rows = rows_of(winners(rng, seats, 1, deals, *training, ties, luck), setup_id=setup_id)
            if runs:
                run = rows.get("training_run", adapted)
                rows = rows.assign(adapted=bool(adapted), training_run=run)
            parts.append(rows.drop(columns="trial"))
        setups.append({
            "setup": {"players": players, "goal": 50 + setup_id}, "label": name, "words": [name],
            "agents": {"random": {}}, "specs": {"random": "random"},
            "baselines": [0] if setup_id else [],
        })  # fmt: skip
    results = pd.concat(parts, ignore_index=True)
    games = len(results) // players
    results = results.assign(
        game_id=np.arange(games).repeat(players), lineup="random", agent="random", truncated=False,
        score=rng.integers(0, 50, len(results)) + 50 * (results["win"] > 0),
        rounds=rng.integers(7, 12, games).repeat(players),
        decisions=rng.integers(30, 300, games).repeat(players),
        lead_changes=rng.integers(0, 4, games).repeat(players),
        deficit=rng.integers(0, 3, len(results)),
    )  # fmt: skip
    origin = {"format": 1, "game": "pig", "seed": 0, "seating": "balanced", "setups": setups}
    if runs:
        tests = [
            {"setup_id": n, "agent": "random", "levelled": levelled} for n in range(len(setups))
        ]
        origin["adaptation"] = {"games": 8000, "runs": runs, "gains": [], "levelling": tests}
    results.attrs["pangaia"] = origin
    return results
