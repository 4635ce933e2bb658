"""Win rates with intervals. Every `pangaia simulate` runs this, so it needs only pandas."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.errors import InputError, shown, unknown
from pangaia_sim.core.values import real
from pangaia_sim.lab.seating import BIAS, BiasedSeatingWarning, has_biased_seatings


def columns_of(results: Any, names: str | Sequence[str]) -> list[str]:
    """Return one column's name, or several, as a list, once it is sure that `results` has them."""
    if not isinstance(results, pd.DataFrame):
        raise InputError(f"results must be a DataFrame, not {shown(results)}")
    names = [names] if isinstance(names, str) else list(dict.fromkeys(names))
    for name in names:
        if name not in results.columns:
            raise InputError(unknown("column", name, map(str, results.columns)))
    return names


def warn_of_bias(results: pd.DataFrame) -> None:
    """Warn the caller's caller, if the results' seatings favour an agent."""
    if has_biased_seatings(results):
        warnings.warn(BIAS, BiasedSeatingWarning, stacklevel=3)


def totals_by_deal(
    results: pd.DataFrame, by: Sequence[str], column: str, per: str | None = None
) -> pd.DataFrame:
    """Return for each group and deal a column's `total`, the `games`, and the `weight`.

    The weight is the number of rows, or the total of the column `per`.
    """
    columns_of(results, [*by, column, per or column, "deal", "game_id"])
    if results.empty:
        raise InputError("the results hold no games")
    if results[column].dtype.kind not in "biuf" or results[column].isna().any():
        raise InputError(f"the column {column!r} must hold a number in every row")
    # Keys go by number, so that no column's name can clash with another here.
    keys = {index: results[name].array for index, name in enumerate((*by, "deal"))}
    values = {
        "total": results[column].to_numpy(float),
        "weight": results[per].to_numpy(float) if per else 1.0,
        "games": results["game_id"].array,
    }
    groups = pd.DataFrame(keys | values).groupby(list(keys), observed=True, dropna=False)
    totals = groups.agg({"total": "sum", "weight": "sum", "games": "nunique"})
    return totals[totals["weight"] > 0]


def moments(
    results: pd.DataFrame, by: Sequence[str], column: str, per: str | None = None
) -> pd.DataFrame:
    """Return each group's `games`, `deals`, `mean`, and `squares` of its deals about the mean."""
    totals = totals_by_deal(results, by, column, per)
    keys = totals.index.to_frame(index=False).iloc[:, :-1]
    group = np.zeros(len(keys), int)
    if by:
        group = keys.groupby(list(keys), observed=True, dropna=False).ngroup().to_numpy()
    frame = keys.iloc[np.unique(group, return_index=True)[1]].set_axis(list(by), axis=1)
    parts = (totals[name].to_numpy() for name in ("total", "weight", "games"))
    return pd.concat([frame.reset_index(drop=True), pooled(group, *parts)], axis=1)


def pooled(group: Any, total: Any, weight: Any, games: Any) -> pd.DataFrame:
    """Return the `moments` of groups, numbered from 0, from arrays with an entry for each deal."""
    deals, size = np.bincount(group), np.bincount(group, weight)
    mean = np.bincount(group, total) / size
    squares = np.bincount(group, (total - mean[group] * weight) ** 2) * (deals / size) ** 2
    games = np.bincount(group, games).astype(int)
    return pd.DataFrame({"games": games, "deals": deals, "mean": mean, "squares": squares})


def critical_value(confidence: float, claims: int = 1) -> float:
    """The standard errors that make so many intervals all hold with this confidence."""
    return NormalDist().inv_cdf(
        1 - (1 - real(confidence, "confidence", 0.5, 0.999999)) / claims / 2
    )


def bounded_interval(
    mean: Any, squares: Any, deals: Any, z: float, least: float = 0.0
) -> tuple[Any, Any]:
    """An interval for the mean of deals whose values lie from `least` to 1.

    It imagines z²/2 more deals at each end of that range. For wins and losses this is the
    Agresti-Coull interval. It also takes split wins, and keeps a width when all deals agree.
    """
    extra, size = z * z / 2, deals + z * z
    centre = (mean * deals + extra * (least + 1)) / size
    imagined = extra * ((centre - least) ** 2 + (1 - centre) ** 2)
    half = z * np.sqrt(squares + deals * (mean - centre) ** 2 + imagined) / size
    return np.clip(centre - half, least, mean), np.clip(centre + half, mean, 1)


def win_rates(
    results: pd.DataFrame,
    by: str | Sequence[str] = "agent",
    *,
    column: str = "win",
    confidence: float = 0.95,
) -> pd.DataFrame:
    """Return a row for each group: `by`, `games`, `deals`, `win_rate`, `low`, `high` and `fair`.

    The rate is the mean share of a win for one seat; `by=[]` gives it over all rows. Games of one
    deal are not independent, so the interval counts deals. `fair` is 1 / players, which means
    nothing where all seats win together. `column` takes another share from 0 to 1. Where all rows
    have their `luck`, the rates without it follow: `adjusted`, `adjusted_low` and `adjusted_high`.
    """
    by = columns_of(results, by)
    columns_of(results, "players")
    frame = moments(results, by, column)
    warn_of_bias(results)
    if not results[column].astype(float).between(0, 1).all():
        raise InputError(f"the column {column!r} must hold shares from 0 to 1")
    rate, squares = frame.pop("mean"), frame.pop("squares")
    low, high = bounded_interval(rate, squares, frame["deals"], critical_value(confidence))
    fair = 1 / results["players"]
    if by:
        fair = fair.groupby([results[name] for name in by], observed=True, dropna=False)
    frame = frame.assign(win_rate=rate, low=low, high=high, fair=np.asarray(fair.mean()))
    if column == "win" and "luck" in results and results["luck"].notna().all():
        rest = moments(results.assign(luck=results["win"] - results["luck"]), by, "luck")
        rate = rest["mean"].clip(0, 1)
        low, high = bounded_interval(
            rate, rest["squares"], rest["deals"], critical_value(confidence)
        )
        frame = frame.assign(adjusted=rate, adjusted_low=low, adjusted_high=high)
    return frame


def percent(rate: float, low: float, high: float) -> str:
    """Write a rate with its interval, like `37.1% (35.9 to 38.3)`."""
    return f"{rate:.1%} ({100 * low:.1f} to {100 * high:.1f})"
