"""Measures, and how far they lie from what a study aims at.

A measure is a tally: a `total` over a `weight`, for each training run and deal. Its miss is its
distance above a goal, as a share of a scale. An aim is met by misses from `least` to `most`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pangaia_sim.lab.stats.estimator import estimate

ESTIMATE = ("games", "deals", "mean", "squares", "correlation", "runs", "run_variance")
_UNKNOWN = dict.fromkeys(ESTIMATE, np.nan) | {"games": 0, "deals": 1, "runs": 1}


def tally(rows: pd.DataFrame, total: Any, weight: Any) -> pd.DataFrame:
    """Add up what numbered rows count for, by run and deal."""
    parts = rows[["run", "deal", "copied", "game"]].assign(total=total, weight=weight)
    return parts.groupby(["run", "deal"]).agg(
        total=("total", "sum"), weight=("weight", "sum"), games=("game", "nunique"),
        copied=("copied", "any"),
    )  # fmt: skip


def estimate_of(counted: pd.DataFrame) -> dict[str, Any]:
    """Return a tally's `ESTIMATE`. One that never has any weight has no mean."""
    rows = counted.reset_index()
    rows = rows.assign(cell=0, cluster=pd.factorize(rows["deal"])[0], game=rows.index)
    if (found := estimate(rows, rows["total"], per=rows["weight"])).empty:
        return _UNKNOWN
    return found.assign(games=rows["games"].sum())[list(ESTIMATE)].to_dict("records")[0]


def linearised(total: Any, weight: Any) -> Any:
    """Return values whose mean is a ratio of totals, and varies as it does (the delta method)."""
    if not weight.sum():
        return total * np.nan
    ratio = total.sum() / weight.sum()
    return ratio + (total - ratio * weight) / weight.mean()


def lead(one: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """Tally how far one mean lies above another, on the runs and deals that they share."""
    one, other = one.align(other, join="inner", axis=0)
    gap = one["total"] / one["weight"] - other["total"] / other["weight"]
    return other.assign(total=gap, weight=1.0)


def deviations(tallies: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """Tally how far each of several measures lies above the mean of those that occur."""
    values = [linearised(one["total"], one["weight"]) for one in tallies]
    table = pd.concat(values, axis=1, join="inner", ignore_index=True)
    gaps = table.sub(table.mean(axis=1), axis=0)
    return [one.loc[gaps.index].assign(total=gaps[n], weight=1.0) for n, one in enumerate(tallies)]


def excess(misses: Any, least: Any, most: Any) -> Any:
    """Return how far misses lie outside their bounds."""
    return np.maximum(np.maximum(least - misses, misses - most), 0)


def distances(excesses: Any, aims: Any) -> pd.Series:
    """Return each aim's root mean square excess. A measure that never occurs is infinitely far."""
    squares = pd.Series(np.asarray(excesses, float) ** 2).fillna(np.inf)
    return np.sqrt(squares.groupby(np.asarray(aims), sort=False).mean().fillna(np.inf))


def frontier(table: pd.DataFrame) -> NDArray[np.bool_]:
    """Say of each row of distances whether no other is as near in every aim, and nearer in one."""
    rows = table.fillna(np.inf).to_numpy(float)
    return np.array(
        [not ((rows <= row).all(axis=1) & (rows < row).any(axis=1)).any() for row in rows]
    )
