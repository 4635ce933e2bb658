"""Check that a review's chances are honest: of the positions rated 70%, about 70% should be won.

    python experiments/calibration.py --out docs/images/calibration.png

It plays fresh games of each setup, rates a few positions of each as `pangaia review` does, and
plots the share won against the chance given. The intervals count games, not positions.
"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer
from matplotlib.figure import Figure

import pangaia_sim as ps
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import Seed
from pangaia_sim.cli.terminal import print_table
from pangaia_sim.core.paths import check_output
from pangaia_sim.lab import plots
from pangaia_sim.lab.review.calibration import mean_gap, rated_positions, reliability

SETUPS: dict[str, tuple[str, dict[str, Any]]] = {
    "Forests": ("forests", {}),
    "Forests, four players": ("forests", {"players": 4}),
    "Forests, solo": ("forests", {"players": 1}),
    "Gods": ("gods", {}),
    "Gods, four players": ("gods", {"players": 4}),
    "Sprout, harsh": ("sprout", {"difficulty": "harsh"}),
}
LEAST_GAMES = 8  # With fewer, a point's interval would span most of the plot.


def plot(tables: dict[str, pd.DataFrame]) -> Figure:
    with plots.styled():
        figure = Figure((9, 6.2), layout="constrained")
        grid = figure.subplots(2, 3, sharex=True, sharey=True)
        for axes, (title, table) in zip(grid.flat, tables.items(), strict=True):
            shown = table[table["games"] >= LEAST_GAMES]
            axes.plot([0, 1], [0, 1], "--", color="#444444", linewidth=1)
            axes.vlines(shown["rated"], shown["low"], shown["high"], color=plots.COLOURS[0])
            axes.plot(shown["rated"], shown["won"], "o", color=plots.COLOURS[0], markersize=4)
            axes.set_title(title)
            axes.grid()
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_formatter(plots.as_percent)
        figure.supxlabel("the chance that the review gave", fontsize=10)
        figure.supylabel("the share won, with its 95% interval", fontsize=10)
    return figure


def main(
    games: Annotated[int, typer.Option(help="For each setup.")] = 600,
    agent: Annotated[str, typer.Option(help="Who plays every seat.")] = "net",
    seed: Seed = 2718,
    out: Annotated[Path, typer.Option(metavar="FILE.png")] = Path("out/calibration.png"),
) -> None:
    """Plot the chances that a review gives against the games that are won."""
    check_output(out, plots.PLOT_SUFFIXES)
    tables, rows = {}, []
    for title, (name, setup) in SETUPS.items():
        rated = rated_positions(ps.make(name, **setup), agent, games, seed)
        tables[title] = table = reliability(rated)
        inside = table["rated"].between(table["low"], table["high"])
        rows.append((title, f"{100 * mean_gap(table):.1f}", f"{inside.sum()} of {len(table)}"))
    print_table(
        f"{games} games of {agent}", ("setup", "mean gap, in points", "bins that fit"), rows
    )
    plots.save_plot(plot(tables), out)
    print(f"Wrote {out}")


if __name__ == "__main__":
    run_script(main)
