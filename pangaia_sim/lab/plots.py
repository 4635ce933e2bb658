"""Plots of estimates with their intervals. They need no display, and leave pyplot alone."""

from __future__ import annotations

import contextlib
import io
import textwrap
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from pangaia_sim.core.files import PathLike, write_atomically
from pangaia_sim.core.labels import seat_name, short_label
from pangaia_sim.core.paths import check_output
from pangaia_sim.lab.estimates import win_rates

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers differ as well.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = "osD^vP*X"
WIDTH, DPI = 8.0, 110
LABEL_WIDTH = 38  # In characters.
LINE_HEIGHT = 0.17  # In inches, as is the width.
LINES, MAX_LINES = 2, 8  # Of a label: as a rule, and where it takes more to tell labels apart.
_MORE = " ..."
_STYLE: Any = {
    "text.parse_math": False,  # A name with dollar signs is text.
    "text.usetex": False,
    "svg.fonttype": "none",  # Text stays text, so the reader's own fonts show any script.
    "svg.hashsalt": "pangaia",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
}


@contextlib.contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def label(text: Any, width: int = LABEL_WIDTH, lines: int = LINES) -> str:
    """Fit a user's name on a few printable lines."""
    plain = "".join(c if c.isprintable() else " " for c in str(text))
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in plain)
    width = max(width * len(plain) // max(len(plain) + wide, 1), len(_MORE) + 1)
    return "\n".join(textwrap.wrap(plain, width, max_lines=lines, placeholder=_MORE))


def told_apart(axes: Any, names: Sequence[Any], width: int) -> list[str]:
    """Return labels with enough lines to differ, and make the figure taller by those lines."""
    for lines in range(LINES, MAX_LINES + 1):
        texts = [label(short_label(str(name)), width, lines) for name in names]
        if len(set(texts)) >= len(set(names)):
            break
    figure: Any = axes.figure.figure  # The whole one, if the axes lie in a part of it.
    figure.set_figheight(figure.get_figheight() + LINE_HEIGHT * (lines - LINES) * len(names))
    return texts


def name_rows(axes: Axes, names: Iterable[Any]) -> None:
    texts = told_apart(axes, list(names), LABEL_WIDTH)
    axes.set_yticks(range(len(texts)), texts)


def as_percent(share: float, place: float) -> str:
    """Write a tick's share as a percentage."""
    return f"{round(100 * share, 6) + 0:g}%"


def add_legend(axes: Axes, handles: Sequence[Any], names: Iterable[Any]) -> None:
    titles = told_apart(axes, list(names), 28)
    axes.legend(handles, titles, loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)


def _numbered(column: pd.Series) -> tuple[Any, Any]:
    """Number a column's values. A categorical one keeps places for those that it lacks."""
    if column.dtype == "category":
        return column.cat.codes.to_numpy(), column.cat.categories
    return pd.factorize(column)


def draw_marks(
    axes: Axes, frame: pd.DataFrame, *, percent: bool = True, mark: str = "fair share"
) -> dict[Any, Any]:
    """Draw `draw_intervals` but for its text, and return the legend's handles by their names."""
    rows, names = _numbered(frame["label"])
    kinds, series = _numbered(frame.get("series", pd.Series(0, frame.index)))
    heights = rows + 0.7 * (kinds - (len(series) - 1) / 2) / len(series)
    legend: dict[Any, Any] = {}
    for index, name in enumerate(series):
        part = frame[kinds == index]
        colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
        axes.hlines(heights[kinds == index], part["low"], part["high"], color=colour, linewidth=1.6)
        dots = axes.plot(part["value"], heights[kinds == index], marker, color=colour, markersize=5)
        if "series" in frame:
            legend[name] = dots[0]
    if "mark" in frame:
        style: Any = {"color": "#444444", "linestyle": "--", "linewidth": 1, "zorder": 1}
        marks = frame["mark"].groupby(rows)
        if marks.nunique().max() > 1:  # Each series has its own.
            at, middles, reach = frame["mark"], heights, 0.35 / len(series)
        else:
            at, middles, reach = marks.first(), marks.first().index.to_numpy(), 0.5
        legend[f"{mark} " if mark in legend else mark] = axes.vlines(
            at, middles - reach, middles + reach, **style
        )
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="x")
    if len(series) > 1:
        axes.set_yticks(np.arange(len(names) - 1) + 0.5, minor=True)
        axes.tick_params(axis="y", which="minor", length=0)
        axes.grid(axis="y", which="minor")
    if percent:
        axes.xaxis.set_major_formatter(as_percent)
    return legend


def draw_intervals(axes: Axes, frame: pd.DataFrame, x_label: str, **how: Any) -> None:
    """Draw `value` from `low` to `high` for each `label`, and for each `series` if there is one.

    A column `mark` gives the value that each row is to be compared with.
    """
    legend = draw_marks(axes, frame, **how)
    name_rows(axes, _numbered(frame["label"])[1])
    axes.set_xlabel(x_label)
    if legend:
        add_legend(axes, list(legend.values()), legend)


def interval_plot(panels: Mapping[str, pd.DataFrame], x_label: str, **how: Any) -> Figure:
    """Return a figure with a titled `draw_intervals` for each DataFrame."""
    heights = [
        1.1 + max(0.34 * frame["label"].nunique(), 0.13 * len(frame), 0.6)
        for frame in panels.values()
    ]
    with styled():
        figure = Figure((WIDTH, sum(heights)), layout="constrained")
        grid = figure.subplots(len(panels), squeeze=False, height_ratios=heights)
        for axes, (title, frame) in zip(grid[:, 0], panels.items(), strict=True):
            draw_intervals(axes, frame, x_label, **how)
            axes.set_title(label(title, 56))
    return figure


def win_rate_plot(results: pd.DataFrame, cooperative: bool = False) -> Figure:
    """Plot one run's win rates by agent and by seat, or the rate that all its seats share."""
    panels = {}
    for by in ["lineup"] if cooperative else ["agent", "seat"]:
        rates = win_rates(results, by)
        names = {by: "label", "win_rate": "value"} | ({} if cooperative else {"fair": "mark"})
        if by == "seat":
            rates[by] = list(map(seat_name, rates[by]))
        if by != "agent" or len(rates) > 1:
            title = "Shared win rate" if cooperative else f"Win rate by {by}"
            panels[title] = rates.rename(columns=names)
    return interval_plot(panels, "win rate, with its 95% interval")


def laid_out(figure: Figure) -> Figure:
    """Fix a figure's layout. While it has an engine, each save draws it twice."""
    figure.set_dpi(DPI)
    FigureCanvasAgg(figure)  # Whose one renderer measures each text once, for the PNG too.
    if engine := figure.get_layout_engine():
        with styled():
            engine.execute(figure)
    figure.set_layout_engine(None)
    return figure


def as_svg(figure: Figure) -> bytes:
    with styled(), io.BytesIO() as file:
        figure.savefig(file, format="svg", metadata={"Date": None})
        return file.getvalue()


def save_plot(figure: Figure, path: PathLike) -> None:
    """Write a figure atomically, as `.png`, `.svg` or `.pdf`."""
    with write_atomically(check_output(path, PLOT_SUFFIXES)) as draft, styled():
        figure.savefig(draft, dpi=DPI)
