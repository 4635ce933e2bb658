from __future__ import annotations

import shlex
import sys
from typing import Annotated

import typer

from pangaia_sim.cli.options import GameName, RuleFiles, Settings, SetupFile, Workers, setup_keys
from pangaia_sim.cli.reporting import Folder, long_progress
from pangaia_sim.cli.terminal import print_table, printable
from pangaia_sim.core.paths import checked_path


def command(
    game: GameName,
    out: Folder,
    setup: SetupFile = None,
    settings: Settings = None,
    rules: RuleFiles = None,
    minutes: Annotated[float | None, typer.Option(help="How long; by default 2.")] = None,
    games: Annotated[
        int | None, typer.Option(help="How many games, in place of --minutes. It is repeatable.")
    ] = None,
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="FILE|nothing", help="By default the shipped network."),
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Learn to beat this agent, not itself.")
    ] = None,
    never: Annotated[
        str | None, typer.Option(metavar="KIND", help="Hold the network from a kind of move.")
    ] = None,
    always: Annotated[str | None, typer.Option(metavar="KIND", help="Or to one.")] = None,
    workers: Workers = None,
    seed: Annotated[int, typer.Option(help="With --games, it gives the same network.")] = 0,
) -> None:
    """Train the net agent for a setup, and write net.npz, curve.csv and curve.png."""
    from pangaia_sim.lab.studies.curve import read_points
    from pangaia_sim.lab.studies.train import train

    flags: list[tuple[str, object]] = [("--setup", setup)]
    flags += [("--set", setting) for setting in settings or ()]
    flags += [("--minutes", minutes), ("--games", games), ("--from", start), ("--against", against)]
    flags += [("--never", never), ("--always", always)]
    words = [
        str(word) for pair in [*flags, ("--seed", seed)] if pair[1] is not None for word in pair
    ]
    try:
        trained = train(
            game, setup_keys(setup, settings, rules), minutes=minutes, games=games, start=start,
            against=against, never=never, always=always, workers=workers, seed=seed, out=out,
            display=long_progress, command=shlex.join(["pangaia", "train", game, *words]),
        )  # fmt: skip
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from the last checkpoint.", file=sys.stderr)
        raise
    points = read_points(checked_path(out)) or []
    trained_games = points[-1]["trained_games"]
    rows = [
        (
            p["rival"],
            f"{p['win_rate']:.1%}",
            f"{p['low']:.1%} to {p['high']:.1%}",
            f"{p['games']:,}",
        )
        for p in points
        if p["trained_games"] == trained_games
    ]
    title = f"After {trained_games:,} games"
    print_table(title, ("against", "wins", "95% interval", "games"), rows)
    print(printable(f"\nWrote {out}. Play it as the agent {trained.spec}"))
