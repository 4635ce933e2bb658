from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from pangaia_sim.cli.judging import AsJson, Judge, judge_for, show
from pangaia_sim.cli.options import GameFile, RuleFiles, Until
from pangaia_sim.cli.reporting import plain_warnings
from pangaia_sim.cli.terminal import progress_bar


def command(
    source: Annotated[
        Path, typer.Argument(metavar="POSITION.json", help="A position, or a saved game.")
    ],
    until: Until = None,
    turns: Annotated[int, typer.Option(help="How many turns to give at most.")] = 3,
    judge: Judge = None,
    as_json: AsJson = False,
    game: GameFile = None,
    rules: RuleFiles = None,
) -> None:
    """Give each seat's chance to win in a position, and the best few turns."""
    from pangaia_sim.cli.speech import say
    from pangaia_sim.lab.review.analysis import analyse
    from pangaia_sim.lab.review.position_files import position_of

    with plain_warnings():
        state = position_of(source, until)
        found = analyse(
            state, turns=turns, judge=judge_for(judge, source, state.game), display=progress_bar
        )
    if not as_json:
        say(f"{state.text(state.player)}\n")
    show(found, as_json)
