"""A report's estimates: a mean for each cell, and the differences between cells."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.lab.estimates import LEAST_DEALS, interval, paired_moments
from pangaia_sim.lab.reports.runs import between_runs, of_difference
from pangaia_sim.lab.stats.rates import pooled

KEYS = ("cell", "cluster", "game", "run")  # The numbers that `Evidence` gives the rows.


def estimate(
    rows: pd.DataFrame, values: Any, share: bool = False, per: Any = None, by: str | None = None
) -> pd.DataFrame:
    """Return for each cell the mean of `values`, or their total over that of `per`.

    With `by`, there is one for each value of that column too. A row without a value is left out.
    """
    values = np.asarray(values, float)
    weights = np.ones(len(rows)) if per is None else np.asarray(per, float)
    used = ((weights > 0) | (values != 0)) & ~np.isnan(values + weights)
    if not (weights[used] > 0).any():
        return pd.DataFrame()
    cell, cluster, game, run = (rows[name].to_numpy()[used] for name in KEYS)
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
    seen = weight.any(axis=1)
    group, cells = pd.factorize(cell_of[seen], sort=True)
    games = np.bincount(cluster_of[cluster_of >= 0])[seen]
    frame = pooled(group, total[seen].sum(axis=1), weight[seen].sum(axis=1), games)
    if runs > 1:
        frame = _with_training(frame, between_runs(group, total[seen], weight[seen]))
    if by:
        cells, frame[by] = cells // len(kinds), np.asarray(kinds)[cells % len(kinds)]
    return with_interval(frame.assign(cell=cells), 0.0 if share else None)


def _with_training(frame: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """Widen `moments` by the noise of training."""
    squares = frame["squares"] + runs["training"] * frame["deals"] ** 2
    return frame.assign(squares=squares).join(runs)


def with_interval(frame: pd.DataFrame, least: float | None) -> pd.DataFrame:
    """Add the columns that an exhibit shows to `moments`."""
    low, high = interval(frame, least=least)
    return frame.assign(value=frame["mean"], low=low, high=high)


def stacked(frames: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Join estimates into one DataFrame, in the order of cells, with their keys as `label`."""
    parts = [frame.assign(label=label) for label, frame in frames.items() if len(frame)]
    if not parts:
        return pd.DataFrame()
    return pd.concat(parts).sort_values("cell", kind="stable", ignore_index=True)


def changes(
    rows: pd.DataFrame, column: str, by: str | None, pairs: pd.DataFrame, share: bool
) -> pd.DataFrame:
    """Estimate how far each `cell` of `pairs` lies above its `baseline`.

    Two cells are `paired`, and compared deal by deal, unless they share too few of their deals.
    """
    rows = rows[rows["cell"].isin(pairs[["cell", "baseline"]].to_numpy().ravel())]
    if rows.empty:
        return pd.DataFrame()
    keys = [by] if by else []
    sides = estimate(rows, rows[column], by=by)
    frame = pairs.merge(sides[["cell", *keys]], on="cell")
    frame = frame.merge(sides[["cell", *keys]].rename(columns={"cell": "baseline"}))
    if frame.empty:
        return frame
    after = frame.merge(sides, "left", ["cell", *keys])
    before = frame.merge(sides.rename(columns={"cell": "baseline"}), "left", ["baseline", *keys])
    deals = np.minimum(after["deals"], before["deals"])
    variance = sum(s["squares"] / s["deals"] ** 2 - s.get("training", 0) for s in (after, before))
    apart = {"deals": deals, "mean": after["mean"] - before["mean"], "before": before["mean"]}
    frame = frame.assign(**apart, squares=np.maximum(variance, 0) * deals**2, paired=False)
    if len(shared := paired_moments(rows, column, keys, "cell", pairs)):
        shared = frame[["cell", "baseline", *keys]].merge(shared, "left")
        enough = (shared["deals"] == deals) | (
            shared["deals"] >= np.maximum(deals / 2, LEAST_DEALS)
        )
        for name in (*apart, "squares"):
            frame[name] = frame[name].mask(enough, shared[name]).astype(frame[name].dtype)
        frame["paired"] = enough
    if "runs" in sides:
        frame = _with_training(frame, of_difference(after, before))
    return with_interval(frame, -1.0 if share else None)
