"""What `pangaia study`, `report` and `tune` share."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pangaia_sim.cli.terminal import print_table, printable

if TYPE_CHECKING:
    from pangaia_sim.lab.reports import Report

MAX_ROWS = 40

Folder = Annotated[
    Path, typer.Option(metavar="DIR", help="Where the work is kept. The same command goes on.")
]


def print_sentences(sentences: Iterable[str]) -> None:
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else 10_000
    print()
    for sentence in sentences:
        print(textwrap.fill(printable(sentence), width, subsequent_indent="  "))


def print_report(report: Report, page: Path) -> None:
    """Print the win rates, the findings, and where the page is."""
    summary = report.tables["summary"]
    names = summary["setup"]
    if summary["lineup"].nunique() > 1 or (names == "").all():
        names = (names + "; " + summary["lineup"]).str.removeprefix("; ")
    rows = [
        (
            name,
            row.label,
            f"{row.win_rate:.1%}",
            f"{row.low:.1%} to {row.high:.1%}",
            f"{row.games:,}",
        )
        for name, row in zip(names, summary.head(MAX_ROWS).itertuples(), strict=False)
    ]
    print_table(report.title, ("case", "", "wins", "95% interval", "games"), rows)
    if len(summary) > MAX_ROWS:
        print(f"and {len(summary) - MAX_ROWS:,} more rows in summary.csv")
    print_sentences(report.findings)
    print(printable(f"\nWrote {page}"))
