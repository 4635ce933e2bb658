"""What `pangaia analyse` and `pangaia review` share."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Annotated

import typer

from pangaia_sim.cli.speech import say

if TYPE_CHECKING:
    from pangaia_sim.lab.review.analysis import Analysis
    from pangaia_sim.lab.review.summary import Review

Judge = Annotated[
    str, typer.Option(metavar="AGENT", help="The network that judges, such as net:path=FILE.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of text.")]


def show(found: Analysis | Review, as_json: bool) -> None:
    say(json.dumps(found.to_dict()) if as_json else found.text())
