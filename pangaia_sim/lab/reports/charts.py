"""The report's plots: intervals in panels, distributions, stacked bars and leads by round."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure as Figure
from matplotlib.ticker import MaxNLocator

from pangaia_sim.lab import plots
from pangaia_sim.lab.reports.evidence import Evidence

MAX_BINS = 24
MAX_ACROSS = 3
_DASHES = ("-", "--", "-.", ":")


def _grid(names: Sequence[Any], height: float, title: str) -> tuple[Figure, list[Any]]:
    """Return a figure with a titled panel for each name, on shared axes."""
    across = 2 if len(names) == 4 else min(len(names), MAX_ACROSS)
    down = -(-len(names) // across)
    figure = Figure((plots.WIDTH, 1.0 + down * (height + 0.5)), layout="constrained")
    panels = list(figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).flat)
    for spare in range(len(names), len(panels)):
        panels[spare].remove()
        panels[spare - across].tick_params(labelbottom=True)
    for axes, name in zip(panels, plots.told_apart(figure, names, 78 // across), strict=False):
        axes.set_title(name, fontsize=9, fontweight="normal")
    figure.suptitle(plots.label(title, 76), x=0.01, ha="left", fontsize=11, fontweight="bold")
    return figure, panels[: len(names)]


def _finish(figure: Figure, unit: str, legend: Mapping[Any, Any]) -> None:
    """Put the unit and one legend under all panels."""
    names = plots.told_apart(figure, list(legend), 28)
    how: Any = {
        "loc": "outside lower center",
        "ncols": min(len(names), 5 if max(map(len, names), default=0) < 16 else 3),
        "fontsize": 9,
    }
    if legend:
        figure.legend(list(legend.values()), names, title=unit, **how)
    else:
        figure.supxlabel(unit, fontsize=10)


def _in_order(column: pd.Series) -> pd.Series:
    """Make a column categorical, in its own order if it has one, and else as its values come."""
    if column.dtype == "category":
        return column.cat.remove_unused_categories()
    return column.astype(pd.CategoricalDtype(column.unique()))


def intervals(frame: pd.DataFrame, title: str, unit: str, **how: Any) -> Figure:
    """Draw `plots.draw_intervals`, side by side for the values of any column `panel`."""
    frame = frame.assign(
        **{n: _in_order(frame[n]) for n in ("label", "series", "panel") if n in frame}
    )
    if "panel" not in frame:
        return plots.interval_plot({title: frame}, unit, **how)
    parts = dict(list(frame.groupby("panel", observed=True)))
    series = frame["series"].nunique() if "series" in frame else 1
    lines = 1 + (frame["label"].astype(str).str.len().max() > plots.LABEL_WIDTH)
    with plots.styled():
        height = frame["label"].nunique() * max(0.05 + 0.16 * lines, 0.1 * series + 0.06)
        figure, panels = _grid(list(parts), height, title)
        legend: dict[Any, Any] = {}
        for axes, part in zip(panels, parts.values(), strict=True):
            legend |= plots.draw_marks(axes, part, **how)
            axes.xaxis.set_major_locator(MaxNLocator(4))
        plots.name_rows(panels[0], frame["label"].cat.categories)
        _finish(figure, unit, legend)
    return figure


def leads(parts: Mapping[str, pd.DataFrame], title: str) -> Figure:
    """Draw each `source`'s `lead` by `round`. The first is the sum, and gets its interval."""
    sources = list(dict.fromkeys(name for part in parts.values() for name in part["source"]))
    with plots.styled():
        figure, panels = _grid(list(parts), 1.9, title)
        legend = {}
        for axes, part in zip(panels, parts.values(), strict=True):
            for source, line in part.groupby("source", sort=False):
                index = sources.index(source)
                colour = plots.COLOURS[(index - 1) % len(plots.COLOURS)] if index else "k"
                dashes = _DASHES[1 + (index - 1) % 3] if index else "-"
                (legend[source],) = axes.plot(line["round"], line["lead"], color=colour, ls=dashes)
                if not index:
                    axes.fill_between(line["round"], line["low"], line["high"], color="#ddd", lw=0)
            axes.axhline(0, color="#444444", linewidth=0.8)
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
            axes.grid(axis="y")
        _finish(figure, "lead in points after each round; grey is a 95% interval", legend)
    return figure


def distribution(
    evidence: Evidence, games: pd.DataFrame, column: str, title: str, unit: str
) -> Figure:
    """Draw the distribution of a whole number in each of the cells in focus."""
    values = evidence.in_focus(games)[["cell", column]]
    least, most = int(values[column].min()), int(values[column].max())
    step = (most - least) // MAX_BINS + 1
    edges = np.arange(least, most + step + 1, step) - 0.5
    with plots.styled():
        figure = Figure((plots.WIDTH, 3.1), layout="constrained")
        axes = figure.subplots()
        lines = {}
        for index, (cell, part) in enumerate(values.groupby("cell")):
            shares = np.histogram(part[column], edges)[0] / len(part)
            style: Any = {"color": plots.COLOURS[index], "linestyle": _DASHES[index % len(_DASHES)]}
            style |= {"marker": plots.MARKERS[index], "markersize": 4}
            (lines[cell],) = axes.plot(edges[:-1] + step / 2, shares, **style)
        axes.set_title(title)
        axes.set_xlabel(f"{unit}, in steps of {step}" if step > 1 else unit)
        axes.set_ylabel("share of games")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(plots.as_percent)
        axes.set_ylim(bottom=0)
        axes.grid(axis="y")
        if len(evidence.cells) > 1:
            plots.add_legend(axes, list(lines.values()), evidence.cells["name"][list(lines)])
    return figure


def stacked_bars(parts: pd.DataFrame, title: str, unit: str) -> Figure:
    """Draw a bar for each row, made of its columns."""
    with plots.styled():
        figure = Figure((plots.WIDTH, 1.3 + 0.38 * len(parts)), layout="constrained")
        axes = figure.subplots()
        bars = []
        for index, name in enumerate(parts):
            left = parts.iloc[:, :index].sum(axis=1)
            colour = plots.COLOURS[index % len(plots.COLOURS)]
            bars.append(axes.barh(range(len(parts)), parts[name], 0.7, left, color=colour, ec="w"))
        plots.name_rows(axes, parts.index)
        axes.invert_yaxis()
        axes.set_title(title)
        axes.set_xlabel(unit)
        axes.grid(axis="x")
        plots.add_legend(axes, bars, parts.columns)
    return figure
