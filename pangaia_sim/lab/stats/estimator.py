"""The one estimator: a mean over deals and training runs, as crossed random effects.

An estimate is a row of a DataFrame, with these columns:

mean          a total over a weight, which is usually the number of rows
deals         the different deals, and `games` all the games
squares       the sum of squares between deals, so that they add `squares / deals²` to its variance
runs          the training runs, whose own means lie from `lowest_run` to `highest_run`
run_variance  what they add to its variance; a frame without these four has a single run
correlation   of the rows of a deal: Kish's design effect over their number; at most 1
lower_bound   `SHARE` or `SHARE_CHANGE` for values from there to 1, and else `UNBOUNDED`
"""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy import special  # scipy.stats would add half a second to every `pangaia simulate`.

from pangaia_sim.core.values import real
from pangaia_sim.lab.stats.rows import KEYS

SHARE, SHARE_CHANGE, UNBOUNDED = 0.0, -1.0, -np.inf
_ROUNDING = 1e-12
RUN_COLUMNS = ("runs", "lowest_run", "highest_run")  # Those that a table shows.


def critical_value(confidence: float = 0.95, claims: Any = 1, freedom: Any = None) -> Any:
    """The standard errors that make so many two-sided intervals hold together (Bonferroni).

    It is the normal quantile, or with degrees of `freedom` Student's.
    """
    tail = (1 - real(confidence, "confidence", 0.5, 0.999999)) / np.maximum(claims, 1) / 2
    if freedom is None:
        return -special.ndtri(tail)
    return -special.stdtrit(np.maximum(freedom, 1), tail)


def margins(frame: Any, confidence: float = 0.95, claims: Any = 1) -> tuple[Any, Any, Any]:
    """Return the middle of each interval, and the margins that deals and that runs give it.

    For a share, z²/2 more deals are imagined at each end of its range. With wins and losses that
    is the Agresti-Coull interval. It also takes split wins, and keeps a width when all deals agree.
    Where a deal has many games that are not alike, an imagined one counts for that much less.
    """
    mean, squares, deals, lower_bound = (
        np.asarray(frame[name], float) for name in ("mean", "squares", "deals", "lower_bound")
    )
    bounded, correlation = np.isfinite(lower_bound), np.asarray(frame.get("correlation", 1), float)
    lower_bound, z = np.where(bounded, lower_bound, 0), critical_value(confidence, claims)
    extra = z * z / 2 * correlation
    size = deals + 2 * extra
    centre = (mean * deals + extra * (lower_bound + 1)) / size
    imagined = extra * ((centre - lower_bound) ** 2 + (1 - centre) ** 2)
    of_share = z * np.sqrt(squares + deals * (mean - centre) ** 2 + imagined) / size
    error = np.sqrt(squares / np.maximum(deals - 1, 1) / deals)
    of_mean = np.where(deals > 1, critical_value(confidence, claims, deals - 1) * error, np.inf)
    runs, variance = (np.asarray(frame.get(name, 0), float) for name in ("runs", "run_variance"))
    of_runs = critical_value(confidence, claims, runs - 1) * np.sqrt(variance)
    return np.where(bounded, centre, mean), np.where(bounded, of_share, of_mean), of_runs


def interval(frame: Any, confidence: float = 0.95, claims: Any = 1) -> tuple[Any, Any]:
    """Return the ends of the intervals of some estimates, such that `claims` of them hold together.

    Deals and runs each have their own quantile, and their margins add as squares (Banerjee, 1961).
    Satterthwaite's degrees of freedom would promise too much when a few runs agree by chance.
    """
    centre, of_deals, of_runs = margins(frame, confidence, claims)
    half = np.hypot(of_deals, of_runs)
    mean, lower_bound = (np.asarray(frame[name], float) for name in ("mean", "lower_bound"))
    ceiling = np.where(np.isfinite(lower_bound), 1, np.inf)
    return np.clip(centre - half, lower_bound, mean), np.clip(centre + half, mean, ceiling)


def with_interval(frame: pd.DataFrame, confidence: float = 0.95, claims: Any = 1) -> pd.DataFrame:
    """Add to estimates their `value`, `low` and `high`."""
    low, high = interval(frame, confidence, claims)
    return frame.assign(value=frame["mean"], low=low, high=high)


def crossed(group: Any, total: Any, weight: Any) -> pd.DataFrame:
    """Analyse groups that are numbered from 0, from arrays by deal and run.

    In the two-way analysis of variance, a mean's variance is the mean square of runs, plus that of
    deals less that of the rest, over the size of the table (Searle, Casella and McCulloch, 1992).
    The residuals are those of a ratio, so the weights may differ, or be 0.
    """

    def by_run(values: Any) -> Any:
        return np.stack([np.bincount(group, column) for column in values.T], axis=1)

    totals, weights, deals = by_run(total), by_run(weight), np.bincount(group)
    runs, size = (weights > 0).sum(axis=1), weights.sum(axis=1)
    mean = totals.sum(axis=1) / size
    residuals = (total - mean[group, None] * weight) * (runs * deals / size)[group, None]
    of_runs = (by_run(residuals) ** 2).sum(axis=1) / deals
    of_deals = np.bincount(group, residuals.sum(axis=1) ** 2) / runs
    rest = np.bincount(group, (residuals**2).sum(axis=1)) - of_runs - of_deals
    freedom, several = np.maximum(runs - 1, 1), runs > 1
    means = np.where(weights > 0, totals / np.where(weights > 0, weights, 1), np.nan)
    return pd.DataFrame({
        "deals": deals,
        "mean": mean,
        "squares": np.maximum(of_deals - several * rest / freedom, 0) / runs,
        "runs": runs,
        "run_variance": several * of_runs / freedom / (runs * deals),
        "lowest_run": np.nanmin(means, axis=1),
        "highest_run": np.nanmax(means, axis=1),
    })  # fmt: skip


def _correlation(mean: Any, group: Any, deal: Any, values: Any, weights: Any) -> Any:
    """`mean` is by group, `group` by deal, and the rest by row. Where all deals agree, it is 1."""
    residuals = values - mean[group[deal]] * weights
    of_rows = np.bincount(group[deal], residuals**2)
    of_deals = np.bincount(group, np.bincount(deal, residuals) ** 2)
    effect = np.maximum(of_deals / np.maximum(of_rows, _ROUNDING), 1)
    rows = np.bincount(group[deal]) / np.bincount(group)
    return np.where(of_deals > _ROUNDING, np.minimum(effect / rows, 1), 1)


def estimate(
    rows: pd.DataFrame, values: Any, share: bool = False, per: Any = None, by: str | None = None
) -> pd.DataFrame:
    """Return for each `cell` of numbered rows the mean of `values`, or their total over `per`'s.

    With `by`, there is one for each value of that column too. A row without a value is left out.
    """
    values = np.asarray(values, float)
    weights = np.ones(len(rows)) if per is None else np.asarray(per, float)
    used = ((weights > 0) | (values != 0)) & ~np.isnan(values + weights)
    if not (weights[used] > 0).any():
        return pd.DataFrame()
    cell, cluster, game, run, copied = (rows[name].to_numpy()[used] for name in KEYS)
    if by:
        kind, kinds = pd.factorize(rows[by][used], sort=True)
        cell = cell.astype(np.int64) * len(kinds) + kind
        cluster, game = (pd.factorize(ids * len(kinds) + kind)[0] for ids in (cluster, game))
    cell_of, cluster_of = np.zeros(cluster.max() + 1, int), np.full(game.max() + 1, -1)
    cell_of[cluster], cluster_of[game] = cell, cluster
    runs = int(run.max()) + 1
    total, weight = (
        np.bincount(cluster * runs + run, part[used], len(cell_of) * runs).reshape(-1, runs)
        for part in (values, weights)
    )
    seen: Any = weight.any(axis=1)
    group, cells = pd.factorize(cell_of[seen], sort=True)
    frame = crossed(group, total[seen], weight[seen])
    games = np.bincount(group, np.bincount(cluster_of[cluster_of >= 0])[seen])
    frame.insert(0, "games", games.astype(int))
    fresh = np.bincount(cluster, ~copied)[seen] > 0
    different = np.maximum(np.bincount(group, fresh), 1).astype(int)
    counted = seen[cluster]
    parts = (np.cumsum(seen)[cluster] - 1, values[used], weights[used])
    correlation = _correlation(frame["mean"].to_numpy(), group, *(part[counted] for part in parts))
    frame["correlation"] = np.where(different < frame["deals"], 1, correlation)
    frame["squares"] *= different / frame["deals"]
    frame["deals"] = different
    if by:
        cells, frame[by] = cells // len(kinds), np.asarray(kinds)[cells % len(kinds)]
    return with_interval(frame.assign(cell=cells, lower_bound=SHARE if share else UNBOUNDED))


def paired(
    rows: pd.DataFrame, values: Any, pairs: pd.DataFrame, share: bool, by: str | None = None
) -> pd.DataFrame:
    """Estimate how far each `cell` of `pairs` lies above its `baseline`, where they share deals.

    The first run of one meets the first of the other, and so on; a single run meets them all.
    `before` is the baseline's mean on those deals.
    """
    keys = [by] if by else []
    table = rows[["cell", *keys, "deal", "run", "copied"]].assign(value=np.asarray(values, float))
    table = table.dropna(subset="value").groupby(["cell", *keys, "deal", "run"], observed=True)
    after = table.mean().reset_index()
    after["run"] = after.groupby("cell")["run"].rank("dense").astype(int)
    before = after.set_axis(["baseline", *keys, "deal", "old_run", "old_copied", "before"], axis=1)
    runs = after.groupby("cell")["run"].max()
    single = np.minimum(pairs["cell"].map(runs), pairs["baseline"].map(runs)) == 1
    on = ["baseline", *keys, "deal"]
    both = pd.concat([
        some.merge(after, on="cell").merge(before, left_on=on + run, right_on=on + old_run)
        for some, run, old_run in ((pairs[single], [], []), (pairs[~single], ["run"], ["old_run"]))
        if len(some)
    ] or [pd.DataFrame()], ignore_index=True)  # fmt: skip
    if both.empty:
        return pd.DataFrame()
    groups = both.groupby(["cell", "baseline", *keys], observed=True)
    cluster = both.groupby([groups.ngroup(), "deal"]).ngroup()
    numbered = pd.DataFrame({
        "cell": groups.ngroup(), "cluster": cluster, "game": cluster,
        "run": np.maximum(both["run"], both["old_run"]),
        "copied": (both["copied"] == 1) | (both["old_copied"] == 1),
    })  # fmt: skip
    frame = estimate(numbered, both["value"] - both["before"]).drop(columns=["cell", "games"])
    frame = groups["before"].mean().reset_index().join(frame)
    return with_interval(frame.assign(lower_bound=SHARE_CHANGE if share else UNBOUNDED))


def changes(
    rows: pd.DataFrame, column: str, pairs: pd.DataFrame, share: bool, by: str | None = None
) -> pd.DataFrame:
    """Like `paired`, but two cells that share too few of their deals are not `paired`."""
    rows = rows[rows["cell"].isin(pairs[["cell", "baseline"]].to_numpy().ravel())]
    if (sides := estimate(rows, rows[column], by=by)).empty:
        return sides
    keys = [by] if by else []
    baselines = sides.rename(columns={"cell": "baseline"})
    frame = pairs.merge(sides[["cell", *keys]]).merge(baselines[["baseline", *keys]])
    if frame.empty:
        return frame
    after, before = frame.merge(sides, "left"), frame.merge(baselines, "left")
    shared = paired(rows, rows[column], pairs, share, by)
    shared = frame.merge(shared, "left") if len(shared) else frame.assign(deals=0)
    enough = shared["deals"] >= np.maximum(after["deals"], before["deals"]) / 2
    if enough.all():
        return shared.assign(paired=True)
    apart = frame.join(_unpaired(after, before)).assign(
        lower_bound=SHARE_CHANGE if share else UNBOUNDED
    )
    found = pd.concat([shared[enough], with_interval(apart)[~enough]]).sort_index()
    return found.astype({"deals": int, "runs": int}).assign(paired=enough)


def _unpaired(after: pd.DataFrame, before: pd.DataFrame) -> pd.DataFrame:
    """The variances add, and take the degrees of freedom of the side that has fewer."""
    deals = np.minimum(after["deals"], before["deals"])
    runs = pd.concat([after["runs"], before["runs"]], axis=1)
    return pd.DataFrame({
        "deals": deals,
        "before": before["mean"],
        "mean": after["mean"] - before["mean"],
        "squares": sum(side["squares"] / side["deals"] ** 2 for side in (after, before)) * deals**2,
        "runs": runs.where(runs > 1).min(axis=1).fillna(1).astype(int),
        "run_variance": after["run_variance"] + before["run_variance"],
        "correlation": np.maximum(after["correlation"], before["correlation"]),
        "lowest_run": after["lowest_run"] - before["highest_run"],
        "highest_run": after["highest_run"] - before["lowest_run"],
    })  # fmt: skip


def mean_of_independent(values: Any, low: Any, high: Any) -> tuple[float, float, float]:
    """Return the mean of estimates that share no deal, and its interval (Zou and Donner, 2008)."""
    below, above = (np.linalg.norm(end - values) / len(values) for end in (low, high))
    mean = float(np.mean(values))
    return mean, mean - below, mean + above
