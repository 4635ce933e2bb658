"""Win rates, means and differences, with intervals that count deals and training runs.

The games of one deal share its luck, and those of one training run share its network, so neither
are independent. Copies of one game count once. Players from before and after adapting are never
pooled: where the rows have both, `adapted` is added to `by`.
"""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

import pandas as pd

from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.lab.seating import BIAS, BiasedSeatingWarning, has_biased_seatings
from pangaia_sim.lab.stats.claims import is_clear
from pangaia_sim.lab.stats.estimator import estimate, paired, with_interval
from pangaia_sim.lab.stats.rows import columns_of, numbers, plain

SHARES = ("win", "truncated")  # Columns that run from 0 to 1, and so get an interval for shares.


def win_rates(
    results: pd.DataFrame,
    by: str | Sequence[str] = "agent",
    *,
    column: str = "win",
    confidence: float = 0.95,
) -> pd.DataFrame:
    """Return a row for each group: `by`, `games`, `deals`, `win_rate`, `low`, `high` and `fair`.

    The rate is the mean share of a win for one seat; `by=[]` gives it over all rows. `fair` is
    1 / players, which means nothing where all seats win together. `column` takes another share
    from 0 to 1. Where all rows have their `luck`, the rates without it follow: `adjusted`,
    `adjusted_low` and `adjusted_high`.
    """
    groups = Groups(results, by)
    wins = groups.values(column)
    if not wins.between(0, 1).all():
        raise InputError(f"the column {column!r} must hold shares from 0 to 1")
    fair = (1 / groups.values("players")).groupby(groups.keys["cell"]).mean()
    _warn_of_bias(results)
    found = with_interval(estimate(groups.keys, wins, share=True), confidence)
    frame = groups.named(found, "games", "deals", "mean", "low", "high")
    frame = frame.rename(columns={"mean": "win_rate"}).assign(fair=fair)
    if column == "win" and "luck" in results and results["luck"].notna().all():
        rest = estimate(groups.keys, wins - groups.values("luck"), share=True)
        rest = with_interval(rest.assign(mean=rest["mean"].clip(0, 1)), confidence)
        frame[["adjusted", "adjusted_low", "adjusted_high"]] = rest[["mean", "low", "high"]]
    return frame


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
    groups = Groups(results, by)
    found = with_interval(groups.estimate(column, per), confidence)
    _warn_of_bias(results)
    return groups.named(found, "games", "deals", "mean", "low", "high")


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
    groups = Groups(results, [between, *by], sides=between)
    names = groups.names
    is_baseline = (names[between] == baseline).to_numpy()
    alike = names.assign(**{between: 0}).groupby(list(names), observed=True, dropna=False).ngroup()
    baselines = pd.Series(names.index[is_baseline], alike[is_baseline])
    pairs = pd.DataFrame({"cell": names.index, "baseline": alike.map(baselines)})
    pairs = pairs[~is_baseline].dropna().astype(int)
    found = groups.paired(column, pairs)
    if found.empty:
        raise InputError("the sides share no deals in any group; play them with the same seed")
    _warn_of_bias(results)
    found = found.assign(difference=found["mean"], clear=is_clear(found, 0, len(found)))
    frame = groups.named(found, "deals", "before", "difference", "low", "high", "clear")
    frame.insert(1, "baseline", baseline)
    return frame


def percent(rate: float, low: float, high: float) -> str:
    """Write a rate with its interval, like `37.1% (35.9 to 38.3)`."""
    return f"{rate:.1%} ({100 * low:.1f} to {100 * high:.1f})"


class Groups:
    """Results in groups. `keys` numbers the `rows` for the estimator, and `names` the cells.

    Where each of some `sides` is either adapted or not, they are compared as they are.
    """

    def __init__(self, results: Any, by: str | Sequence[str], sides: str | None = None) -> None:
        by = columns_of(results, by)
        self.rows = rows = plain(results)
        if "adapted" in rows and not {"adapted", "training_run"} & set(by):
            phases = rows["adapted"].groupby(rows[sides] if sides else rows.index * 0).nunique()
            by += ["adapted"] if phases.max() > 1 else []
        self.keys = numbers(rows, by)
        first = self.keys["cell"].drop_duplicates().sort_values().index
        self.names = rows.loc[first, by].reset_index(drop=True)

    def values(self, column: str) -> pd.Series:
        values = self.rows[columns_of(self.rows, column)[0]]
        if values.dtype.kind not in "biuf" or values.isna().any():
            raise InputError(f"the column {column!r} must hold a number in every row")
        return values.astype(float)

    def estimate(self, column: str, per: str | None = None) -> pd.DataFrame:
        weights = self.values(per) if per else None
        found = estimate(self.keys, self.values(column), column in SHARES and not per, weights)
        if found.empty:
            raise InputError(f"the column {per!r} is never above 0")
        return found

    def paired(self, column: str, pairs: pd.DataFrame) -> pd.DataFrame:
        rows = self.keys.assign(deal=self.rows["deal"])
        return paired(rows, self.values(column), pairs, column in SHARES)

    def named(self, estimates: pd.DataFrame, *columns: str) -> pd.DataFrame:
        """Return some columns of estimates, after the names of their cells."""
        names = self.names.loc[estimates["cell"]].reset_index(drop=True)
        return pd.concat([names, estimates[list(columns)]], axis=1)


def _warn_of_bias(results: pd.DataFrame) -> None:
    if has_biased_seatings(results):
        warnings.warn(BIAS, BiasedSeatingWarning, stacklevel=3)
