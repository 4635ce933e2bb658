"""What a diagnosis stores in the provenance of its results, for its report to read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

from pangaia_sim.lab.estimates import Groups

PARTY = -1  # In the place of a seat, where all win together.
ANY = 0  # In the place of a map's number: a new map for each deal.
STORED = ("deals", "mean", "squares")  # Of an estimate from a single training run.


def stored_rates(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    groups = Groups(rows, by)
    return groups.named(groups.estimate("win"), "games", *STORED)


def stored_cost(held: Sequence[pd.DataFrame], free: Sequence[pd.DataFrame]) -> dict[str, Any]:
    """Compare the rows of two agents, by training run and deal. `mean` is the win rate given up."""
    with_it, without = (
        pd.concat({run: rows.groupby("deal")["win"].mean() for run, rows in enumerate(runs, 1)})
        for runs in (held, free)
    )
    lost = (without - with_it).dropna().rename_axis(["training_run", "deal"])
    groups = Groups(lost.reset_index(name="lost").assign(game_id=0), [])
    (found,) = groups.estimate("lost")[[*STORED, "correlation", "runs", "run_variance"]].to_dict(
        "records"
    )
    return found | {"free": without[lost.index].mean()}


def gaps(rates: pd.DataFrame) -> pd.Series:
    """Return the largest gap between a seat and its share on each map of a setup, least first."""
    gap = (rates["mean"] - 1 / rates["seat"].nunique()).abs().round(9)
    return gap.groupby(rates["map"]).max().sort_values(kind="stable")
