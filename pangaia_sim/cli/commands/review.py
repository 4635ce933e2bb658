from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from pangaia_sim.cli.judging import AsJson, Judge, judge_for, show
from pangaia_sim.cli.options import GameFile, RuleFiles, Until
from pangaia_sim.cli.records import GameId, OwnAgents, Source, check_apart, record_of
from pangaia_sim.cli.reporting import plain_warnings
from pangaia_sim.cli.terminal import printable, progress_bar


def command(
    source: Source,
    game_id: GameId = None,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Also write the page (.html), or .json or .txt. Repeatable."
        ),
    ] = None,
    until: Until = None,
    judge: Judge = None,
    as_json: AsJson = False,
    agents: OwnAgents = None,
    game: GameFile = None,
    rules: RuleFiles = None,
) -> None:
    """Give a game's win chances, each seat's costliest moves, and luck apart from skill."""
    from pangaia_sim.core.paths import check_output
    from pangaia_sim.lab.review.games import review
    from pangaia_sim.lab.review.summary import SUFFIXES

    for path in out or ():
        check_apart(check_output(path, SUFFIXES), source, "review")
    record = record_of(source, game_id, agents, until, "review")
    with plain_warnings():
        found = review(record, judge=judge_for(judge, source, record.game), display=progress_bar)
    show(found, as_json)
    for path in out or ():
        found.save(path)
        typer.echo(printable(f"Wrote {path}"), err=True)
