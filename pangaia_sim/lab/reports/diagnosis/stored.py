"""What a diagnosis stores in the provenance of its results, for its report to read."""

from __future__ import annotations

import pandas as pd

from pangaia_sim.lab.estimates import Groups

PARTY = -1  # In the place of a seat, where all win together.
ANY = 0  # In the place of a map's number: a new map for each deal.
STORED = ("deals", "mean", "squares")  # Of an estimate. Each is of a single training run.


def stored_rates(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    groups = Groups(rows, by)
    return groups.named(groups.estimate("win"), "games", *STORED)


def gaps(rates: pd.DataFrame) -> pd.Series:
    """Return the largest gap between a seat and its share on each map of a setup, least first."""
    gap = (rates["mean"] - 1 / rates["seat"].nunique()).abs().round(9)
    return gap.groupby(rates["map"]).max().sort_values(kind="stable")
