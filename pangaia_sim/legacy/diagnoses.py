"""Diagnoses that kept the cost of a restriction for one training run at a time."""

from __future__ import annotations

import pandas as pd


def costs_over_runs(costs: pd.DataFrame) -> pd.DataFrame:
    """Return a row for all runs of each restriction, unless the costs have that form already.

    How far the runs share the luck of a deal is no longer known, so they are taken to share it all.
    """
    if "runs" in costs:
        return costs
    costs = costs.assign(adapted=costs["training_run"] > 0).astype({"changed": float})
    keys = [name for name in ("setup_id", "setup", "adapted", "strategy", "rule") if name in costs]
    joined = costs.groupby(keys, as_index=False).agg(
        deals=("deals", "min"), mean=("mean", "mean"), squares=("squares", "mean"),
        runs=("mean", "size"), run_variance=("mean", "var"),
        free=("free", "mean"), changed=("changed", "mean"),
    )  # fmt: skip
    return joined.assign(run_variance=joined["run_variance"].fillna(0) / joined["runs"])
