"""Results with their rows numbered for the estimator. The numbers are the columns in `KEYS`.

cell     the group that gets one estimate
cluster  a deal in that cell; its games share their luck, and count as one observation
game     a game in that cell
run      the training run of the row's agents, from 1; or 0 if they did not adapt
copied   whether the deal only repeats the games of an earlier deal
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pangaia_sim.core.errors import InputError, shown, unknown

KEYS = ("cell", "cluster", "game", "run", "copied")
CASE = ("setup_id", "lineup", "adapted")  # Within these, games are played alike.
FIRST_DEALS = 2000  # Of a case, in which copies are looked for.
LONG_GAME = 20  # Decisions. Shorter games often end alike by chance.
_COURSE = {"seat", "score", "decisions", "lead_changes", "deficit"}
_NOT_PLAY = ("game_id", "setup_id", "deal", "adapted", "training_run", "luck", *KEYS)


def columns_of(results: Any, names: str | Sequence[str]) -> list[str]:
    """Return one column's name, or several, as a list, once it is sure that `results` has them."""
    if not isinstance(results, pd.DataFrame):
        raise InputError(f"results must be a DataFrame, not {shown(results)}")
    names = [names] if isinstance(names, str) else list(dict.fromkeys(names))
    for name in names:
        if name not in results.columns:
            raise InputError(unknown("column", name, map(str, results.columns)))
    return names


def plain(results: pd.DataFrame) -> pd.DataFrame:
    """Return the rows, indexed from 0 and without the `attrs` that pandas copies at every step."""
    if results.empty:
        raise InputError("the results hold no games")
    rows = pd.DataFrame(results, copy=False).reset_index(drop=True)
    if "adapted" not in rows and "training_run" in rows:
        rows["adapted"] = rows["training_run"] > 0
    return rows


def numbers(rows: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Return the `KEYS` of `plain` rows, with a cell for each group `by`, in sorted order."""
    columns_of(rows, [*by, "deal", "game_id"])
    cell, run = _groups(rows, [rows[name] for name in by]), _runs(rows)
    return pd.DataFrame({
        "cell": cell,
        "cluster": _groups(rows, [cell, rows["deal"]]),
        "game": _groups(rows, [cell, rows["game_id"], rows["deal"], run]),
        "run": run,
        "copied": _copied(rows),
    })  # fmt: skip


def by_case(results: pd.DataFrame) -> pd.DataFrame:
    """Return the results with their `KEYS`, and a cell for each setup, line-up and phase."""
    columns_of(results, ["setup_id", "lineup"])
    rows = plain(results)
    return rows.assign(**numbers(rows, [name for name in CASE if name in rows]))


def fingerprints(rows: pd.DataFrame) -> pd.Series:
    """Hash all that each row says of how its game went."""
    told = [
        name
        for name, dtype in rows.dtypes.items()
        if dtype.kind in "biuf" and name not in _NOT_PLAY and not str(name).startswith("setup.")
    ]
    return pd.util.hash_pandas_object(rows[told], index=False)


def _groups(rows: pd.DataFrame, keys: list[Any]) -> NDArray[np.int64]:
    if not keys:
        return np.zeros(len(rows), np.int64)
    return rows.groupby(keys, observed=True, dropna=False).ngroup().to_numpy()


def _runs(rows: pd.DataFrame) -> NDArray[np.int64]:
    if "adapted" in rows and rows["adapted"].dtype != bool:
        raise InputError("the column 'adapted' must be true or false in every row")
    if "adapted" not in rows or not rows["adapted"].any():
        return np.zeros(len(rows), np.int64)
    if "training_run" not in rows:
        raise InputError("adapted results need their column 'training_run' too")
    return pd.factorize(rows["training_run"].where(rows["adapted"]), sort=True)[0] + 1


def _copied(rows: pd.DataFrame) -> NDArray[np.bool_]:
    """Find the deals that repeat another, as when players without chance meet a fixed layout.

    Results keep only how games ended, and among many a few end alike by chance. So a case has
    copies only if its first deals are all alike, or if half of them repeat though games are long.
    """
    copied = np.zeros(len(rows), bool)
    if not set(rows.columns) >= _COURSE:
        return copied
    case = _groups(rows, [rows[name] for name in CASE if name in rows])
    deal = pd.Series(_groups(rows, [case, rows["deal"]]))

    def repeats(chosen: Any) -> pd.Series:
        parts = pd.DataFrame({"case": case[chosen], "games": fingerprints(rows[chosen])})
        return parts.groupby(deal[chosen]).agg({"case": "first", "games": "sum"}).duplicated()

    first = (deal - deal.groupby(case).transform("min") < FIRST_DEALS).to_numpy()
    cases = pd.Series(case).groupby(deal).first()
    repeated = repeats(first).groupby(cases)
    long = rows["decisions"][first].groupby(case[first]).median() >= LONG_GAME
    alike = (repeated.size() - repeated.sum() == 1) | (long & (repeated.mean() >= 0.5))
    if (chosen := (alike & repeated.any()).to_numpy()[case]).any():
        copied[chosen] = deal[chosen].map(repeats(chosen))
    return copied
