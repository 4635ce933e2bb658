"""The parts of a report: a table of estimates, and a plot of it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pangaia_sim.core.errors import InputError
from pangaia_sim.lab import plots
from pangaia_sim.lab.reports.evidence import Evidence

MAX_SERIES = 6  # Cells that one plot can show side by side.
MAX_PLOT_ROWS = 24
COLUMNS = ("cell", "baseline", "label", "games", "deals", "before", "value", "low", "high")


def file_stem(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", title.casefold()).strip("_")


@dataclass
class Exhibit:
    """`frame` has `cell`, `label`, `value`, `low` and `high`, and may have `fair` and `clear`."""

    title: str
    frame: pd.DataFrame
    unit: str
    share: bool = False  # Whether values are shown as percentages.
    note: str = ""
    signed: bool = False  # Whether values are differences, to be compared with 0.
    draw: Callable[[], Figure] | None = None  # In the place of the plot of intervals.
    plotted: bool = True

    def __post_init__(self) -> None:
        self.name = file_stem(self.title)
        self.frame = self.frame[[c for c in (*COLUMNS, "fair", "clear") if c in self.frame]]

    def figure(self, evidence: Evidence) -> Figure:
        return self.draw() if self.draw else self._intervals(evidence)

    def _intervals(self, evidence: Evidence) -> Figure:
        frame = self.frame.assign(name=evidence.of(self.frame, "name"))
        if self.signed:
            twice = frame.groupby("cell")["baseline"].transform("nunique") > 1
            against = frame["name"] + " vs " + evidence.against(frame)
            frame["name"] = frame["name"].mask(twice, against)
            frame["mark"] = 0.0
        elif "fair" in frame and frame["fair"].notna().any():
            frame["mark"] = frame["fair"]
        title, count = self.title, frame["name"].nunique()
        if len(evidence.cells) == 1:
            pass
        elif frame["label"].nunique() == 1:
            frame["label"] = frame["name"]
        elif frame["label"].nunique() <= MAX_SERIES and ("mark" in frame or count > MAX_SERIES):
            frame = frame.assign(series=frame["label"], label=frame["name"])
        else:
            frame = frame[pd.factorize(frame["name"])[0] < MAX_SERIES]
            frame = frame.assign(series=frame["name"])
        frame = frame[pd.factorize(frame["label"])[0] < MAX_PLOT_ROWS]
        if len(frame) < len(self.frame):
            title += " (in part)"
        return plots.interval_plot(
            {title: frame.replace([-np.inf, np.inf], np.nan)},
            f"{self.unit}, with 95% intervals",
            percent=self.share,
            mark="no change" if self.signed else "fair share",
        )


@dataclass
class Sheet:
    """Any DataFrame, which `Report.tables` and a CSV file hold as it is, with or without a plot."""

    title: str
    frame: pd.DataFrame
    shown: pd.DataFrame | None = None  # The table as text for the page; by default `frame`.
    names: int = 1  # How many of its first columns hold names, and not figures.
    note: str = ""
    draw: Callable[[], Figure] | None = None

    def __post_init__(self) -> None:
        self.name, self.plotted = file_stem(self.title), self.draw is not None

    def figure(self, evidence: Evidence) -> Figure:
        if self.draw is None:
            raise InputError(f"the table {self.name!r} has no plot")
        return self.draw()


@dataclass
class Section:
    """Its `findings` open it on the page, and are among the report's own."""

    title: str
    lead: str
    exhibits: list[Exhibit | Sheet] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    # By their captions, functions that give PNG images. Only the page calls them.
    pictures: dict[str, Callable[[], bytes]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.exhibits = [exhibit for exhibit in self.exhibits if len(exhibit.frame)]
