from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pangaia_sim.cli.options import (
    Agents,
    GameName,
    RuleFiles,
    Seed,
    Settings,
    SetupFile,
    Workers,
    setup_keys,
)
from pangaia_sim.cli.reporting import plain_warnings
from pangaia_sim.cli.terminal import print_table, printable, progress_bar
from pangaia_sim.core.labels import short_label
from pangaia_sim.core.wording import counted

if TYPE_CHECKING:
    from pangaia_sim.lab.play.tournament import Standings


def command(
    game: GameName,
    agents: Agents = None,
    games: Annotated[int, typer.Option(help="In all; each deal sees every seating.")] = 1000,
    seed: Seed = 0,
    workers: Workers = None,
    setup: SetupFile = None,
    settings: Settings = None,
    rules: RuleFiles = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.parquet|.csv", help="Save every game's results.")
    ] = None,
) -> None:
    """Play every seating of two or more agents on shared deals, and print their ratings."""
    from pangaia_sim.cli import keeping
    from pangaia_sim.games import make
    from pangaia_sim.lab.play.tournament import Tournament

    made = make(game, **setup_keys(setup, settings, rules))
    field = Tournament(made, agents or [], games)
    if out:
        keeping.check(out, field.games * made.players)
    with (
        plain_warnings(),
        keeping.kept_if_stopped(out),
        progress_bar(made.name, field.games) as advance,
    ):
        standings = field.play(seed, workers, advance)
    try:
        if out:
            keeping.save(standings.results, out)
    finally:
        print(
            f"{made.rules.title}: {field.games:,} games for {made.players}, seed {seed}; "
            f"{len(field.seatings):,} seatings of {counted(field.deals, 'deal')}"
        )
        _print_ratings(standings)
        _print_head_to_head(standings, made.cooperative)
    if truncated := int(standings.results["truncated"].sum()) // made.players:
        print(f"\nTruncated at the limit on their length: {truncated:,} of the games.")
    if out:
        print(printable(f"Wrote {out}"))


def _print_ratings(standings: Standings) -> None:
    from pangaia_sim.lab.estimates import percent
    from pangaia_sim.lab.stats.ratings import LEAST_DEALS

    ratings = standings.ratings
    rows = [
        (
            f"{place}. {short_label(row.agent)}",
            round(row.rating),
            f"{round(row.low)} to {round(row.high)}" if math.isfinite(row.low) else "too few deals",
            percent(row.win_rate, row.win_low, row.win_high), f"{row.score:.1f}",
        )
        for place, row in enumerate(ratings.itertuples(), 1)
    ]  # fmt: skip
    header = ("agent", "rating", "95% interval", "wins", "mean score")
    print_table("Ratings (Elo scale, mean 0)", header, rows)
    if (deals := standings.results["deal"].nunique()) < LEAST_DEALS:
        games = standings.results["game_id"].nunique() // deals * LEAST_DEALS
        print(f"An interval takes {LEAST_DEALS} deals, which is --games {games}.")
    for name in map(short_label, ratings["agent"][ratings["unbeaten"]]):
        print(printable(f"{name} is unbeaten, so its lead may be far greater than it shows."))


def _print_head_to_head(standings: Standings, cooperative: bool) -> None:
    rows = [
        (
            f"{place}. {short_label(name)}",
            *("" if math.isnan(share) else f"{share:.1%}" for share in shares),
        )
        for place, (name, shares) in enumerate(standings.head_to_head.iterrows(), 1)
    ]
    ahead = "won a deal that the column lost" if cooperative else "finished ahead of the column"
    header = ("agent", *(f"vs {place}" for place in range(1, len(rows) + 1)))
    print_table(f"How often the row {ahead} (a tie is half)", header, rows)
