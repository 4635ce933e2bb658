from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from pangaia_sim.cli.options import Workers
from pangaia_sim.cli.reporting import Folder, long_progress, plain_warnings, print_sentences
from pangaia_sim.cli.terminal import printable


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The ranges and the target.")],
    out: Folder,
    workers: Workers = None,
) -> None:
    """Search setups for a target, measure the best again, and write it as a setup file."""
    from pangaia_sim.lab.tuning.search import SETUP_FILE, run

    with plain_warnings():
        print_sentences(run(file, out, workers, long_progress).findings)
    print(printable(f"\nWrote {out / SETUP_FILE}"))
