"""What `pangaia analyse` and `pangaia review` share."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pangaia_sim.cli.speech import say

if TYPE_CHECKING:
    from pangaia_sim.core.agents import Agent
    from pangaia_sim.core.game import Game
    from pangaia_sim.lab.review.analysis import Analysis
    from pangaia_sim.lab.review.summary import Review

Judge = Annotated[
    str | None,
    typer.Option(
        metavar="AGENT",
        help="The network that judges, such as net:path=FILE. By default it is the study's own, or "
        "net, which first adapts to changed rules.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of text.")]


def judge_for(given: str | None, source: Path, game: Game) -> Agent | str:
    from pangaia_sim.lab.review.adapted_net import study_net
    from pangaia_sim.lab.review.judge import JUDGE

    return given or study_net(source, game) or JUDGE


def show(found: Analysis | Review, as_json: bool) -> None:
    say(json.dumps(found.to_dict()) if as_json else found.text())
