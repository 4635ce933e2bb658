"""The noise of training. Each run's network plays the same deals, so runs and deals are crossed."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from pangaia_sim.lab.estimates import is_clear
from pangaia_sim.lab.stats.rates import critical_value

RUN_COLUMNS = ("runs", "lowest_run", "highest_run", "runs_differ")  # Those that a table shows.


def between_runs(group: Any, total: Any, weight: Any) -> pd.DataFrame:
    """Analyse the variance of groups, from arrays by deal and run.

    `training` is the variance that training adds to a group's mean, `alike` the p-value of its
    runs' being alike, and `run_margin` the 95% margin of one run's own mean.
    """

    def by_run(values: Any) -> Any:
        return np.stack([np.bincount(group, column) for column in values.T], axis=1)

    totals, weights, deals = by_run(total), by_run(weight), np.bincount(group)
    runs, size = (weights > 0).sum(axis=1), weights.sum(axis=1)
    mean = totals.sum(axis=1) / size
    errors = (total - mean[group, None] * weight) * (runs * deals / size)[group, None]
    of_runs = (by_run(errors) ** 2).sum(axis=1) / deals
    of_deals = np.bincount(group, errors.sum(axis=1) ** 2) / runs
    rest = np.maximum(np.bincount(group, (errors**2).sum(axis=1)) - of_runs - of_deals, 0)
    free_runs, free_deals = np.maximum(runs - 1, 1), np.maximum(deals - 1, 1)
    spread, chance = of_runs / free_runs, rest / free_runs / free_deals
    z = critical_value(0.95)
    # Student's interval, which two or three runs would make too wide to say anything. With so
    # few, the mean is instead taken to be as uncertain as a single run.
    share = np.minimum((stats.t.isf(0.025, free_runs) / z) ** 2 / runs, 1)
    means = np.where(weights > 0, totals / np.where(weights > 0, weights, 1), np.nan)
    alike = stats.f.sf(spread / np.maximum(chance, 1e-12), free_runs, free_runs * free_deals)
    return pd.DataFrame({
        "runs": runs,
        "lowest_run": np.nanmin(means, axis=1),
        "highest_run": np.nanmax(means, axis=1),
        "training": share * np.maximum(spread - chance, 0) / deals,
        "alike": np.where((runs > 1) & (deals > 1), alike, 1.0),
        "run_margin": z * np.sqrt((of_deals + rest) / (runs * deals * free_deals)),
    })  # fmt: skip


def of_difference(after: pd.DataFrame, before: pd.DataFrame) -> pd.DataFrame:
    """Return `between_runs` for the differences of two sides, which were trained apart."""
    return pd.DataFrame({
        "runs": np.maximum(after["runs"], before["runs"]),
        "lowest_run": after["lowest_run"] - before["highest_run"],
        "highest_run": after["highest_run"] - before["lowest_run"],
        "training": after["training"] + before["training"],
        "alike": np.minimum(after["alike"], before["alike"]),
        "run_margin": np.hypot(after["run_margin"], before["run_margin"]),
    })  # fmt: skip


def judged(frame: pd.DataFrame, null: Any, claims: int, least: float | None = None) -> pd.DataFrame:
    """Add `clear`, and for adapted agents `runs_differ`. No run may contradict a clear claim.

    Every run must lie on the claim's side of `null`, and if the runs differ, beyond its own margin.
    """
    clear = is_clear(frame, null, claims, least)
    if "runs" not in frame:
        return frame.assign(clear=clear)
    differ = frame["alike"] < 0.05 / max(claims, 1)
    slack = frame["run_margin"] * differ
    agree = (frame["lowest_run"] - slack > null) | (frame["highest_run"] + slack < null)
    agree |= frame["runs"] == 1
    return frame.assign(clear=clear & agree, runs_differ=differ | (clear & ~agree))
