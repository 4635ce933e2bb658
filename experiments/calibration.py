"""Check that a review's chances are honest: of the positions rated 70%, about 70% should be won.

    python experiments/calibration.py --out docs/images/calibration.png

It plays fresh games of each setup, rates a few positions of each as `pangaia review` does, and
plots the share won against the chance given. The intervals count games, not positions.
With --fit GAME it prints the powers of lab/review/sharpness.py instead, from games of another seed.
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
from pangaia_sim.lab.review.calibration import (
    fitted_sharpness,
    mean_gap,
    rated_positions,
    reliability,
)

SETUPS: dict[str, tuple[str, dict[str, Any]]] = {
    f"{name.title()}, {players}": (name, {"players": players, **keys})
    for name, counts, keys in (
        ("forests", (1, 2, 3, 4), {}),
        ("gods", (2, 3, 4), {}),
        ("sprout", (1, 2, 3, 4, 5, 6), {"difficulty": "harsh"}),
    )
    for players in counts
}
LEAST_GAMES = 8  # With fewer, a point's interval would span most of the plot.


def plot(tables: dict[str, pd.DataFrame]) -> Figure:
    with plots.styled():
        figure = Figure((10, 6.4), layout="constrained")
        grid = figure.subplots(3, 5, sharex=True, sharey=True)
        for axes, (title, table) in zip(grid.flat, tables.items(), strict=False):
            shown = table[table["games"] >= LEAST_GAMES]
            axes.plot([0, 1], [0, 1], "--", color="#444444", linewidth=1)
            axes.vlines(shown["rated"], shown["low"], shown["high"], color=plots.COLOURS[0])
            axes.plot(shown["rated"], shown["won"], "o", color=plots.COLOURS[0], markersize=4)
            axes.set_title(title)
            axes.grid()
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_formatter(plots.as_percent)
        for axes in grid.flat[len(tables) :]:
            axes.set_visible(False)
        figure.supxlabel("the chance that the review gave", fontsize=10)
        figure.supylabel("the share won, with its 95% interval", fontsize=10)
    return figure


def main(
    games: Annotated[int, typer.Option(help="For each setup.")] = 1000,
    agent: Annotated[str, typer.Option(help="Who plays every seat.")] = "net",
    seed: Seed = 2718,
    out: Annotated[Path, typer.Option(metavar="FILE.png")] = Path("out/calibration.png"),
    fit: Annotated[list[str] | None, typer.Option(help="Fit this game's sharpness.")] = None,
) -> None:
    """Plot the chances that a review gives against the games that are won."""
    if fit:
        for title, (name, setup) in SETUPS.items():
            if name in fit:
                power = fitted_sharpness(ps.make(name, **setup), agent, games, seed + 1)
                print(title, power, flush=True)
        return
    check_output(out, plots.PLOT_SUFFIXES)
    tables, rows = {}, []
    for title, (name, setup) in SETUPS.items():
        tables[title] = table = reliability(
            rated_positions(ps.make(name, **setup), agent, games, seed)
        )
        inside = table["rated"].between(table["low"], table["high"])
        worst = table.loc[(table["won"] - table["rated"]).abs().idxmax()]
        farthest = "{rated:.0%} won {won:.0%} ({low:.0%} to {high:.0%})".format(**worst)
        rows.append(
            (title, f"{100 * mean_gap(table):.1f}", farthest, f"{inside.sum()} of {len(table)}")
        )
    heads = ("game, players", "mean gap, in points", "the farthest bin", "bins that fit")
    print_table(f"{games} games of {agent}", heads, rows)
    plots.save_plot(plot(tables), out)
    print(f"Wrote {out}")


if __name__ == "__main__":
    run_script(main)
