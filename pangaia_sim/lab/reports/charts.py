"""The report's plots that are not of intervals."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pangaia_sim.lab import plots
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.exhibits import MAX_PLOT_ROWS, MAX_SERIES

MAX_BINS = 24
_DASHES = ("-", "--", "-.", ":")


def spread(evidence: Evidence, games: pd.DataFrame, column: str, title: str, unit: str) -> Figure:
    """Draw the distribution of a whole number in each of the first cells."""
    cells = games["cell"].unique()
    values = games.loc[games["cell"].isin(cells[:MAX_SERIES]), ["cell", column]]
    least, most = int(values[column].min()), int(values[column].max())
    step = (most - least) // MAX_BINS + 1
    edges = np.arange(least, most + step + 1, step) - 0.5
    with plots.styled():
        figure = Figure((plots.WIDTH, 3.1), layout="constrained")
        axes = figure.subplots()
        lines = []
        for index, (_, part) in enumerate(values.groupby("cell")):
            shares = np.histogram(part[column], edges)[0] / len(part)
            style: Any = {"color": plots.COLOURS[index], "linestyle": _DASHES[index % len(_DASHES)]}
            marker = plots.MARKERS[index]
            lines += axes.plot(edges[:-1] + step / 2, shares, marker=marker, markersize=4, **style)
        axes.set_title(title + " (in part)" * (len(cells) > MAX_SERIES))
        axes.set(xlabel=unit + f", in steps of {step}" * (step > 1), ylabel="share of games")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(plots.as_percent)
        axes.set_ylim(bottom=0)
        axes.grid(axis="y")
        if len(cells) > 1:
            plots.add_legend(axes, lines, evidence.cells["name"][cells[:MAX_SERIES]])
    return figure


def stacked_bars(parts: pd.DataFrame, title: str, unit: str) -> Figure:
    """Draw a bar for each row, made of its columns."""
    shown = parts.head(MAX_PLOT_ROWS)
    with plots.styled():
        figure = Figure((plots.WIDTH, 1.3 + 0.38 * len(shown)), layout="constrained")
        axes = figure.subplots()
        bars = []
        for index, name in enumerate(shown):
            left = shown.iloc[:, :index].sum(axis=1)
            colour = plots.COLOURS[index % len(plots.COLOURS)]
            bars.append(axes.barh(range(len(shown)), shown[name], 0.7, left, color=colour, ec="w"))
        plots.name_rows(axes, shown.index)
        axes.invert_yaxis()
        axes.set_title(title + " (in part)" * (len(parts) > len(shown)))
        axes.set_xlabel(unit)
        axes.grid(axis="x")
        plots.add_legend(axes, bars, shown.columns)
    return figure
