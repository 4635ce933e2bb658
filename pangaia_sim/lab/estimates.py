"""Means and paired differences, with intervals that count deals rather than games."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.lab.stats.rates import (
    bounded_interval,
    columns_of,
    critical_value,
    moments,
    totals_by_deal,
    warn_of_bias,
)

SHARES = ("win", "truncated")  # Columns that run from 0 to 1, and so get an interval for shares.
LEAST_DEALS = 30  # With fewer, a t interval is too rough a guide to call anything clear.


def interval(
    frame: pd.DataFrame, confidence: float = 0.95, claims: int = 1, least: float | None = None
) -> tuple[Any, Any]:
    """Return the ends of intervals for `moments`, such that `claims` of them hold together.

    Give `least` for values that lie between it and 1. Others get Student's t interval.
    """
    z = critical_value(confidence, max(claims, 1))
    mean, squares, deals = (frame[name].to_numpy(float) for name in ("mean", "squares", "deals"))
    if least is not None:
        return bounded_interval(mean, squares, deals, z, least)
    freedom = np.maximum(deals - 1, 1)
    half = stats.t.isf(stats.norm.sf(z), freedom) * np.sqrt(squares / freedom / deals)
    half = np.where(deals > 1, half, np.inf)
    return mean - half, mean + half


def is_clear(frame: pd.DataFrame, null: Any, claims: int, least: float | None = None) -> Any:
    """Whether each mean differs from `null`, with a 5% chance at most of any false claim."""
    low, high = interval(frame, 0.95, claims, least)
    enough = least is not None or frame["deals"].to_numpy() >= LEAST_DEALS
    return ((low > np.asarray(null) + 1e-12) | (high < np.asarray(null) - 1e-12)) & enough


def means(
    results: pd.DataFrame,
    column: str,
    by: str | Sequence[str] = "agent",
    *,
    per: str | None = None,
    confidence: float = 0.95,
) -> pd.DataFrame:
    """Return a row for each group: `by`, `games`, `deals`, `mean`, `low` and `high`.

    With `per`, it is one column's total over another's, such as points for each Ritual.
    """
    frame = moments(results, columns_of(results, by), column, per)
    warn_of_bias(results)
    low, high = interval(frame, confidence, least=0.0 if column in SHARES and not per else None)
    return frame.drop(columns="squares").assign(low=low, high=high)


def paired_moments(
    results: pd.DataFrame, column: str, by: Sequence[str], between: str, pairs: pd.DataFrame
) -> pd.DataFrame:
    """Return the `moments` of each pair's differences on the deals that both sides played.

    `pairs` has the columns `between` and `baseline`. `before` is the baseline's own mean.
    """
    totals = totals_by_deal(results, [between, *by], column)
    values = (totals["total"] / totals["weight"]).rename_axis([between, *by, "deal"])
    after = values.rename("after").reset_index()
    before = after.rename(columns={between: "baseline", "after": "before"})
    both = pairs.merge(after, on=between).merge(before, on=["baseline", *by, "deal"])
    if both.empty:
        return both
    both = both.assign(change=both["after"] - both["before"], game_id=both["deal"])
    keys = [between, "baseline", *by]
    frame = moments(both, keys, "change").drop(columns="games")
    starts = both.groupby(keys, observed=True, dropna=False)["before"].mean()
    return frame.assign(before=starts.to_numpy())


def differences(
    results: pd.DataFrame,
    column: str = "win",
    by: str | Sequence[str] = "seat",
    *,
    between: str = "setup_id",
    baseline: Any = None,
) -> pd.DataFrame:
    """Compare each value of `between` with `baseline`, by default its first, deal by deal.

    The rows give `deals`, the baseline's mean `before`, the `difference`, its 95% interval from
    `low` to `high`, and whether it is `clear` once the number of rows is allowed for.
    """
    by = columns_of(results, by)
    if columns_of(results, between)[0] in by:
        raise InputError(f"{between!r} cannot be both `between` and in `by`")
    sides = results[between].drop_duplicates().sort_values().tolist()
    baseline = sides[0] if baseline is None and sides else baseline
    if baseline not in sides or len(sides) < 2:
        raise InputError(
            f"{between} needs {shown(baseline)} and another value: it has {shown(sides)}"
        )
    pairs = pd.DataFrame({between: [s for s in sides if s != baseline], "baseline": baseline})
    frame = paired_moments(results, column, by, between, pairs)
    if frame.empty:
        raise InputError("the sides share no deals in any group; play them with the same seed")
    warn_of_bias(results)
    least = -1.0 if column in SHARES else None
    low, high = interval(frame, least=least)
    return frame.drop(columns=["mean", "squares"]).assign(
        difference=frame["mean"], low=low, high=high, clear=is_clear(frame, 0, len(frame), least)
    )
