"""The parts of a report: a table of estimates, and a plot of it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pangaia_sim.lab import plots
from pangaia_sim.lab.reports.evidence import Evidence

MAX_SERIES = 6  # Cells that one plot can show side by side.
MAX_PLOT_ROWS = 24
COLUMNS = ("cell", "baseline", "label", "games", "deals", "before", "value", "low", "high")


@dataclass
class Exhibit:
    """`table` has `cell`, `label`, `value`, `low` and `high`, and may have `fair` and `clear`."""

    title: str
    table: pd.DataFrame
    unit: str
    share: bool = False  # Whether values are shown as percentages.
    note: str = ""
    signed: bool = False  # Whether values are differences, to be compared with 0.
    draw: Callable[[], Figure] | None = None  # In the place of the plot of intervals.
    plotted: bool = True

    def __post_init__(self) -> None:
        self.name = re.sub(r"[^a-z0-9]+", "_", self.title.casefold()).strip("_")
        self.table = self.table[[c for c in (*COLUMNS, "fair", "clear") if c in self.table]]

    def figure(self, evidence: Evidence) -> Figure:
        return self.draw() if self.draw else self._intervals(evidence)

    def _intervals(self, evidence: Evidence) -> Figure:
        table = self.table.assign(name=evidence.of(self.table, "name"))
        if self.signed:
            twice = table.groupby("cell")["baseline"].transform("nunique") > 1
            against = table["name"] + " vs " + evidence.against(table)
            table["name"] = table["name"].mask(twice, against)
            table["mark"] = 0.0
        elif "fair" in table and table["fair"].notna().any():
            table["mark"] = table["fair"]
        title, count = self.title, table["name"].nunique()
        if len(evidence.cells) == 1:
            pass
        elif table["label"].nunique() == 1:
            table["label"] = table["name"]
        elif table["label"].nunique() <= MAX_SERIES and ("mark" in table or count > MAX_SERIES):
            table = table.assign(series=table["label"], label=table["name"])
        else:
            table = table[pd.factorize(table["name"])[0] < MAX_SERIES]
            table = table.assign(series=table["name"])
        table = table[pd.factorize(table["label"])[0] < MAX_PLOT_ROWS]
        if len(table) < len(self.table):
            title += " (in part)"
        return plots.interval_plot(
            {title: table.replace([-np.inf, np.inf], np.nan)},
            f"{self.unit}, with 95% intervals",
            percent=self.share,
            mark="no change" if self.signed else "fair share",
        )


@dataclass
class Section:
    title: str
    lead: str
    exhibits: list[Exhibit] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.exhibits = [exhibit for exhibit in self.exhibits if len(exhibit.table)]
