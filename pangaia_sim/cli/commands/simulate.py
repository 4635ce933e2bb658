from __future__ import annotations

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
from pangaia_sim.core.errors import InputError, whole
from pangaia_sim.core.labels import seat_name, short_label
from pangaia_sim.core.wording import counted

if TYPE_CHECKING:
    import pandas as pd

    from pangaia_sim.core.game import Game


def command(
    game: GameName,
    agents: Agents = None,
    games: Annotated[int, typer.Option(help="Rounded up to whole deals.")] = 1000,
    seed: Seed = 0,
    workers: Workers = None,
    record: Annotated[bool, typer.Option("--record", help="Keep every game's moves.")] = False,
    setup: SetupFile = None,
    settings: Settings = None,
    rules: RuleFiles = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.parquet|.csv", help="Save the results.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Plot the rates.")] = None,
    luck: Annotated[
        bool | None, typer.Option(help="Give the rates without luck too. By default, if it pays.")
    ] = None,
) -> None:
    """Play games, with one agent for each seat or one for all, and print the win rates."""
    from pangaia_sim.cli import keeping
    from pangaia_sim.core.paths import check_output
    from pangaia_sim.lab.play.simulation import MAX_GAMES, game_for, simulate

    if record and not out:
        raise InputError("--record stores the moves with the results, so it needs --out")
    agents, games = agents or ["random"], whole(games, "games", 1, MAX_GAMES)
    made = game_for(game, agents, setup_keys(setup, settings, rules))
    if out:
        keeping.check(out, games * made.players)
    if plot:
        from pangaia_sim.lab import plots

        check_output(plot, plots.PLOT_SUFFIXES)
    try:
        with (
            plain_warnings(),
            keeping.kept_if_stopped(out),
            progress_bar(made.name, games) as advance,
        ):
            results = simulate(made, agents, games, seed, workers, None, record, advance, luck)
    except KeyboardInterrupt as stop:
        if (finished := keeping.finished_before(stop)) is not None:
            _print_rates(made, finished, seed)
        raise
    try:
        if out:
            keeping.save(results, out)
    finally:
        _print_rates(made, results, seed)
    if out:
        print(printable(f"Wrote {out}"))
    if plot:
        plots.save_plot(plots.win_rate_plot(results, made.cooperative), plot)
        print(printable(f"Wrote {plot}"))


def _print_rates(game: Game, results: pd.DataFrame, seed: int) -> None:
    games = len(results) // game.players
    print(
        f"{game.rules.title}: {counted(games, 'game')} for {game.players}, seed {seed}, "
        f"{results['rounds'].mean():.1f} rounds on average"
    )
    if game.cooperative:
        _print_by(results, "lineup", "Win rate, which all seats share")
    else:
        _print_by(results, "agent", f"Win rate by agent (fair is {1 / game.players:.1%})")
        _print_by(results, "seat", "Win rate by seat")
    if truncated := int(results["truncated"].sum()) // game.players:
        print(
            f"\n{truncated:,} of the games ({truncated / games:.1%}) were truncated at the limit "
            "on their length, and count as they stood."
        )


def _print_by(results: pd.DataFrame, by: str, title: str) -> None:
    from pangaia_sim.lab.estimates import percent, win_rates

    scores = results.groupby(by, observed=True)["score"].mean()
    rates = win_rates(results, by)
    columns = {
        by: [seat_name(one) if by == "seat" else short_label(str(one)) for one in rates[by]],
        "wins": map("{:.1%}".format, rates["win_rate"]),
        "95% interval": map("{:.1%} to {:.1%}".format, rates["low"], rates["high"]),
        "mean score": map("{:.1f}".format, scores),
    }
    if "adjusted" in rates:
        adjusted = (rates[f"adjusted{end}"] for end in ("", "_low", "_high"))
        columns["without luck"] = map(percent, *adjusted)
    print_table(title, tuple(columns), list(zip(*columns.values(), strict=True)))
