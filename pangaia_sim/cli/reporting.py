"""What `pangaia study`, `report` and `tune` share."""

from __future__ import annotations

import contextlib
import shutil
import sys
import textwrap
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pangaia_sim.cli.terminal import printable, progress_bar

if TYPE_CHECKING:
    from pangaia_sim.lab.reports.document import Report

LOG_SECONDS = 15

Folder = Annotated[
    Path, typer.Option(metavar="DIR", help="Where the work is kept. The same command goes on.")
]


@contextlib.contextmanager
def long_progress(label: str, total: int, done: int) -> Iterator[Callable[[int], None]]:
    """A progress bar on a terminal. A log gets a line now and then instead."""
    if done:
        print(f"{label}: {done:,} of {total:,} are saved already", file=sys.stderr)
    began = told = time.monotonic()
    fresh = 0

    def log(steps: int) -> None:
        nonlocal fresh, told
        fresh += steps
        if fresh and time.monotonic() - told >= LOG_SECONDS:
            told = time.monotonic()
            left = timedelta(seconds=round((told - began) * (total - done - fresh) / fresh))
            print(f"{label}: {done + fresh:,} of {total:,}, {left} left", file=sys.stderr)

    with progress_bar(label, total, done) as advance:
        yield advance if sys.stderr.isatty() else log


@contextlib.contextmanager
def plain_warnings() -> Iterator[None]:
    """Print each warning as one line, as an error is printed."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(
            printable(f"warning: {message}"), file=sys.stderr
        )
        yield


def print_sentences(sentences: Iterable[str]) -> None:
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else 10_000
    print()
    for sentence in sentences:
        print(textwrap.fill(printable(sentence), width, subsequent_indent="  "))


def print_report(report: Report, page: Path) -> None:
    """Print the verdict, and leave the rest to the page."""
    print_sentences([report.title, "Verdict", *report.verdict, *report.caveats])
    print(printable(f"\nWrote {page}"))
