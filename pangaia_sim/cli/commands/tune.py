from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from pangaia_sim.cli.notices import going_on, training_cost
from pangaia_sim.cli.options import Workers
from pangaia_sim.cli.reporting import Folder, long_progress, plain_warnings, print_sentences
from pangaia_sim.cli.terminal import printable


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The ranges and the target.")],
    out: Folder,
    workers: Workers = None,
) -> None:
    """Search setups for a target, confirm the best with adapted players, and write its setup."""
    from pangaia_sim.lab.studies.tuning.tune import SETUP_FILE, run, space_of

    with plain_warnings():
        space = space_of(file, out)
        if space.unchanged.adapt:
            print(f"net adapts to each trial: {training_cost(space.unchanged)}", flush=True)
        if (check := space.check({})).adapt:
            print(f"net adapts to each setup that is checked: {training_cost(check)}", flush=True)
        with going_on():
            print_sentences(run(space, out, workers, long_progress).findings)
    print(printable(f"\nWrote {out / SETUP_FILE}, and the report {out / 'check' / 'report.html'}"))
