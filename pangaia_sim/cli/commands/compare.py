from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from pangaia_sim.cli.judging import AsJson
from pangaia_sim.cli.terminal import print_table

CARDS = "Files of `pangaia evaluate --out`, or a folder of them for each method."


def command(
    cards: Annotated[list[Path], typer.Argument(metavar="CARDS...", help=CARDS)],
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="As PNG, SVG or PDF.")] = None,
    as_json: AsJson = False,
) -> None:
    """Compare methods over their training seeds, from scorecards."""
    from pangaia_sim.lab.benchmark.comparing import compare
    from pangaia_sim.lab.benchmark.scoring import rating_text
    from pangaia_sim.lab.estimates import percent
    from pangaia_sim.lab.plots import save_plot

    found = compare(cards)
    if plot:
        save_plot(found.plot(), plot)
    if as_json:
        print(json.dumps(vars(found), default=lambda table: table.to_dict("records")))
        return
    ratings = found.ratings.sort_values(["task", "rating"], ascending=[True, False])
    rows = [(row.task, row.method, rating_text(row)) for row in ratings.itertuples()]
    print_table("Ratings", ("task", "method", "rating (95% interval)"), rows)
    rows = [(name, str(seeds), percent(*iqm)) for name, seeds, *iqm in found.methods.to_numpy()]
    print_table("Interquartile mean", ("method", "seeds", "wins (95% interval)"), rows)
    if rows := [(one, over, percent(*rest)) for one, over, *rest in found.improvement.to_numpy()]:
        print_table("Probability of improvement", ("method", "over", "(95% interval)"), rows)
    if (found.methods["seeds"] == 1).any():
        print("With one card, an interval covers only the deals. Put a method's seeds in a folder.")
    if found.left_out:
        print(f"Left out, since some card lacks them: {', '.join(found.left_out)}")
