"""The parts of a report: sections, and in them tables with their plots."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pangaia_sim.core.errors import InputError
from pangaia_sim.lab.reports import charts
from pangaia_sim.lab.reports.evidence import MAX_FOCUS, PHASES, Evidence
from pangaia_sim.lab.stats.estimator import RUN_COLUMNS

MAX_PLOT_ROWS = 24
MAX_SIDE_BY_SIDE = 30  # Intervals of different cells in one panel.
COLUMNS = (
    "cell", "baseline", "label", "of", "games", "deals", "before", "value", "low", "high", "fair",
    "clear",
)  # fmt: skip


def file_stem(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", title.casefold()).strip("_")


def stacked(frames: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Join estimates into one DataFrame, in the order of cells, with their keys as `label`."""
    parts = [frame.assign(label=label) for label, frame in frames.items() if len(frame)]
    if not parts:
        return pd.DataFrame()
    return pd.concat(parts).sort_values("cell", kind="stable", ignore_index=True)


def in_part(title: str, shown: int, whole: int) -> str:
    """Title a plot that may have had to leave out some rows."""
    return f"{title} (in part)" if shown < whole else title


@dataclass
class Exhibit:
    """`estimates` has `cell`, `label`, `value`, `low` and `high`, and may have more of `COLUMNS`.

    `of` names the seat that a value belongs to, where the `label` says something else.
    """

    title: str
    estimates: pd.DataFrame
    unit: str
    share: bool = False  # Whether values are shown as percentages.
    note: str = ""
    signed: bool = False  # Whether values are differences, to be compared with 0.
    draw: Callable[[], Figure] | None = None  # In the place of the plot of intervals.
    plotted: bool = True  # Even so, a plot that tells nothing apart is left out.
    main: bool = False  # Whether it answers the study's question, so that a tie is worth a plot.
    measures: bool = False  # Whether its labels are different measures, which cannot be compared.

    def __post_init__(self) -> None:
        self.name = file_stem(self.title)

    @property
    def frame(self) -> pd.DataFrame:
        """The columns that a table shows."""
        estimates = self.estimates
        names = [name for name in COLUMNS if name in estimates]
        if "runs" in estimates and (estimates["runs"] > 1).any():
            names += RUN_COLUMNS
        if "paired" in estimates and not estimates["paired"].all():
            names.append("paired")
        return estimates[names]

    def tells_apart(self, evidence: Evidence) -> bool:
        """Whether the plot shows two intervals that do not meet, or one that misses its mark."""
        if self.draw or not self.plotted:
            return self.plotted
        frame = self._drawn(evidence)
        if self.main and (len(frame) > 1 or "mark" in frame):
            return True
        if "clear" in frame:
            return bool(frame["clear"].any())
        if (
            "mark" in frame
            and (frame["low"].gt(frame["mark"]) | frame["high"].lt(frame["mark"])).any()
        ):
            return True
        alike = frame["measure"] if self.measures else frame["cell"] * ("mark" in frame)
        ends = frame.groupby(alike).agg({"low": "max", "high": "min"})
        return bool((ends["low"] > ends["high"]).any())

    def figure(self, evidence: Evidence) -> Figure:
        if self.draw:
            return self.draw()
        frame = self._drawn(evidence)
        rows = pd.factorize(frame["label"])[0] < MAX_PLOT_ROWS
        frame = frame[rows].replace([-np.inf, np.inf], np.nan)
        return charts.intervals(
            frame,
            in_part(self.title, len(frame), len(rows)),
            f"{self.unit}, with 95% intervals",
            percent=self.share,
            mark="no change" if "baseline" in frame else "even" if self.signed else "fair share",
        )

    def _drawn(self, evidence: Evidence) -> pd.DataFrame:
        """Lay the estimates out: a row for each `label`, with any `series` and any `panel`."""
        frame = self.estimates.reset_index(drop=True)
        frame = frame.assign(measure=frame["label"])
        if self.signed:
            frame["mark"] = 0.0
        elif "fair" in frame and frame["fair"].notna().any():
            frame["mark"] = frame["fair"]
        labels = frame["label"].nunique()
        if "of" in frame:
            frame["series"] = frame["of"]
        if len(evidence.cells) == 1:
            pass
        elif "of" not in frame and labels <= (MAX_FOCUS if self.main or self.signed else 1):
            frame = _by_case(evidence, frame)
        else:
            frame = _in_focus(evidence, frame)
        if "of" in frame:  # A measure in which no seat differs needs no row.
            differs = frame.groupby("label")["value"].transform("nunique") > 1
            frame = frame[differs] if differs.any() else frame
        return frame


def _by_case(evidence: Evidence, frame: pd.DataFrame) -> pd.DataFrame:
    """Give every case a row. Player counts, and what came before and after adapting, get panels."""
    cells = evidence.cells.loc[frame["cell"]].reset_index(drop=True)
    names, panels = cells["case"], pd.Series("", cells.index)
    counts = cells["players"].nunique()
    if 1 < counts <= MAX_FOCUS and names.nunique() > max(
        MAX_FOCUS, counts * cells["lineup"].nunique()
    ):
        names, panels = cells["rules"], cells["players"].map("players={}".format)
        if cells["lineup"].nunique() > 1:
            names += "; " + cells["lineup"]
    if "baseline" in frame:
        others = evidence.cells.loc[frame["baseline"]].reset_index(drop=True)
        unusual = frame.groupby("cell")["baseline"].transform("nunique") > 1
        unusual |= (others["players"] != cells["players"]) & (panels != "")
        names = names.mask(unusual, names + " vs " + others["setup"])
    if frame["label"].nunique() > 1:
        frame["series"] = frame["label"]
    if cells["adapted"].nunique() > 1 and "series" not in frame:
        frame["series"] = pd.Categorical(cells["phase"], PHASES)
    elif cells["adapted"].nunique() > 1:
        panels = (panels + ", " + cells["phase"]).str.removeprefix(", ")
    if panels.nunique() > 1:
        order = cells.sort_values(["adapted", "players"]).index
        frame["panel"] = pd.Categorical(panels, panels[order].unique())
    return frame.assign(label=names)


def _in_focus(evidence: Evidence, frame: pd.DataFrame) -> pd.DataFrame:
    """Give each cell in focus a series, or a panel where that would be crowded."""
    frame = evidence.in_focus(frame)
    order = evidence.cells["name"][[*evidence.focus, *frame["cell"].unique()]].unique()
    roomy = "series" not in frame and len(frame) <= MAX_SIDE_BY_SIDE
    names = {"series" if roomy else "panel": pd.Categorical(evidence.of(frame, "name"), order)}
    return frame.assign(**names)


@dataclass
class Sheet:
    """Any DataFrame, which `Report.tables` and a CSV file hold as it is, with or without a plot."""

    title: str
    frame: pd.DataFrame
    shown: pd.DataFrame | None = None  # The table as text for the page; by default `frame`.
    names: int = 1  # How many of its first columns hold names, and not figures.
    note: str = ""
    draw: Callable[[], Figure] | None = None
    open: bool = False  # Whether the page shows the table unfolded even beside a plot.

    def __post_init__(self) -> None:
        self.name = file_stem(self.title)

    def tells_apart(self, evidence: Evidence) -> bool:
        return self.draw is not None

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
    folded: bool = False  # Whether the page shows only its findings until it is opened.

    def __post_init__(self) -> None:
        self.exhibits = [exhibit for exhibit in self.exhibits if len(exhibit.frame)]
