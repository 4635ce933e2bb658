from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from pangaia_sim.cli.notices import training_cost, warn_of_stock_agents
from pangaia_sim.cli.options import Workers
from pangaia_sim.cli.reporting import Folder, long_progress, plain_warnings, print_sentences
from pangaia_sim.cli.terminal import printable


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The ranges and the target.")],
    out: Folder,
    workers: Workers = None,
) -> None:
    """Search setups for a target, measure the best again, and write it as a setup file."""
    from pangaia_sim.lab.replay.shells import quoted
    from pangaia_sim.lab.studies.tuning.search import SETUP_FILE, STUDY_FILE, run, space_of

    with plain_warnings():
        space = space_of(file, out)
        if space.tuning.adapt:
            cost = training_cost(space.trainings(), space.unchanged)
            print(f"net adapts to every trial and check: {cost}", flush=True)
        else:
            warn_of_stock_agents(space.examples, space.agents)
        print_sentences(run(space, out, workers, long_progress).findings)
    print(printable(f"\nWrote {out / SETUP_FILE}"))
    if (study := out / STUDY_FILE).exists():
        words = f"pangaia study {quoted(study)} --out {quoted(out / 'confirm')}"
        print(printable(f"To confirm it with agents that adapt: {words}"))
