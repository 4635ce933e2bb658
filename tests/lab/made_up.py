"""Results of the toy game that were never played, so that their truth is known."""

import itertools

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
            seats = _chances(chance, players)
            training = (runs, run_sd) if adapted else (1, 0.0)
            rows = rows_of(winners(rng, seats, 1, deals, *training, ties, luck), setup_id=setup_id)
            if runs:
                run = rows.get("training_run", adapted)
                rows = rows.assign(adapted=bool(adapted), training_run=run)
            parts.append(rows.drop(columns="trial"))
        setups.append({
            "setup": {"players": players, "goal": 1 + setup_id}, "label": name, "words": [name],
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


def stored(values, **about):
    """Return what a diagnosis keeps of the mean of some deals' values."""
    squares = ((values - values.mean()) ** 2).sum()
    return about | {"deals": len(values), "mean": values.mean(), "squares": squares}


def strategies(rng, costs, deals=1000, runs=0, run_sd=0.0):
    """`costs` has, by name, what forbidding a move costs, and what always taking it does."""
    records = []
    for run in range(1 + runs):
        free = rng.random(deals) < 0.5
        for name, both in costs.items():
            for rule, cost in zip(("never", "always"), both, strict=True):
                chance = 0.5 - cost + (run_sd * rng.normal() if run else 0)
                lost = free - rng.binomial(2, chance, deals) / 2
                about = {"setup_id": 0, "training_run": run, "strategy": name, "rule": rule}
                records.append(stored(lost, **about, free=0.5, changed=0.5))
    return {
        "margin": 0.03, "training": 100 * bool(runs), "agents": ["random"],
        "words": {name: name for name in costs}, "costs": _columns(records),
    }  # fmt: skip


def ladder(rng, first_seat, players=2, deals=1000):
    """Three equal rungs, on each of which the first seat has these chances, by setup."""
    rungs, rates, changes = ["a", "b", "c"], [], []
    for rung in rungs:
        wins = [_seats(rng, chance, players, deals) for chance in first_seat]
        for setup_id, seat in np.ndindex(len(wins), players):
            about = {"setup_id": setup_id, "seat": seat, "rung": rung}
            rates.append(stored(wins[setup_id][:, seat], **about, games=deals))
            if setup_id:
                change = (wins[setup_id] - wins[0])[:, seat]
                changes.append(stored(change, **about, baseline=0, before=wins[0][:, seat].mean()))
    steps = [
        stored(rng.binomial(players, 1 / players, deals) / players, upper=upper, lower=lower)
        | {"setup_id": 0, "before": 1 / players, "party": False}
        for lower, upper in itertools.pairwise(rungs)
    ]
    tables = {"rates": rates, "changes": changes, "steps": steps, "luck": []}
    about = {"rungs": rungs, "adapted": [], "plays": 16}
    return about | {name: _columns(records) for name, records in tables.items()}


def fair_maps(rng, players=2, deals=1000):
    def played(numbers):
        return _columns([
            stored(wins, setup_id=0, map=number, seat=seat, games=deals)
            for number in numbers
            for seat, wins in enumerate(_seats(rng, 1 / players, players, deals).T)
        ])  # fmt: skip

    drawings = _columns([{"setup_id": 0, "map": number, "drawing": ""} for number in (1, 2)])
    tables = {"ranked": played([1, 2]), "again": played([0, 1, 2]), "drawings": drawings}
    return {"key": "map", "agents": ["random"], "adapted": False} | tables


def _seats(rng, first_seat, players, deals):
    return winners(rng, _chances(first_seat, players), 1, deals)[0, :, 0]


def _chances(first_seat, players):
    return np.array([first_seat, *[(1 - first_seat) / (players - 1)] * (players - 1)])


def _columns(records):
    return pd.DataFrame(records).to_dict("list")
