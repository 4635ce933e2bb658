from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pangaia_sim.cli.judging import AsJson
from pangaia_sim.cli.options import Workers
from pangaia_sim.cli.reporting import long_progress, plain_warnings
from pangaia_sim.cli.terminal import print_table, printable

if TYPE_CHECKING:
    from pangaia_sim.lab.benchmark.cards import Scorecard


def command(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="Any agent, by name or path.")],
    tasks: Annotated[
        list[str] | None,
        typer.Option("--task", metavar="NAME", help="Such as gods-2p-v2 or '*-v2'. Repeatable."),
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Play an eighth of the games.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="CARD.json", help="Keep it for `pangaia compare`.")
    ] = None,
    as_json: AsJson = False,
    workers: Workers = None,
) -> None:
    """Score an agent on the benchmark's tasks, against fixed rivals on fixed deals."""
    from pangaia_sim.core.paths import check_output
    from pangaia_sim.lab.benchmark.scoring import evaluate

    if out:
        check_output(out, (".json",))
    with plain_warnings():
        card = evaluate(agent, tasks, quick=quick, workers=workers, display=long_progress)
    if out:
        card.save(out)
    if as_json:
        print(json.dumps(card.to_dict()))
    else:
        _print(card)


def _print(card: Scorecard) -> None:
    from pangaia_sim.lab.benchmark.scoring import rating_text
    from pangaia_sim.lab.estimates import percent

    rows = [
        (row.task, row.rival or "none", f"{row.games:,}", percent(row.win_rate, row.low, row.high))
        for row in card.matches.itertuples()
    ]
    title = f"{card.agent}, a quick run" if card.quick else card.agent
    print_table(title, ("task", "rival", "games", "wins (95% interval)"), rows)
    ratings = [(row.task, rating_text(row)) for row in card.ratings.itertuples()]
    print_table("Ratings", ("task", "rating (95% interval)"), ratings)
    for what, count in card.tally.items():
        print(printable(f"{what}: {count:,}"))
    for task, cause in card.skipped.items():
        print(printable(f"Skipped {task}: {cause}"))
