from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from pangaia_sim.cli.options import GameFile, RuleFiles
from pangaia_sim.cli.reporting import plain_warnings, print_report


def command(
    path: Annotated[
        list[Path],
        typer.Argument(
            help="A study's folder, or a .parquet or .csv file. Any more are compared with it."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="By default the study's folder, NAME-report or A-vs-B-report."
        ),
    ] = None,
    game: GameFile = None,
    rules: RuleFiles = None,
) -> None:
    """Make a report from saved results, or compare several."""
    from pangaia_sim.lab.reports.document import PAGE, report, report_folder

    out = out or report_folder(*path)
    with plain_warnings():
        print_report(report(path, out), out / PAGE)
