from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from pangaia_sim.cli.notices import going_on, training_cost
from pangaia_sim.cli.options import Workers
from pangaia_sim.cli.reporting import Folder, long_progress, plain_warnings, print_report
from pangaia_sim.core.wording import counted


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The study.")],
    out: Folder,
    workers: Workers = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")
    ] = None,
) -> None:
    """Play a study's setups and line-ups on shared deals, and write its results and report."""
    from pangaia_sim.core.misfits import warn_of_misfits
    from pangaia_sim.lab.reports.document import report
    from pangaia_sim.lab.store.opening import opened
    from pangaia_sim.lab.studies.measuring import Measuring
    from pangaia_sim.lab.studies.running import diagnoses_of, plan_of, run

    with plain_warnings():
        plan = plan_of(file, out)
        setups = counted(len(plan.cases), "setup")
        print(f"{plan.rules.title}: {plan.games:,} games of {setups}", flush=True)
        if plan.adapt:
            print(f"First, net adapts: {training_cost(plan)}", flush=True)
        warn_of_misfits(plan.misfits)
        if games := Measuring(plan).games:
            print(f"Then its measures: {games:,} more games", flush=True)
        for key, diagnosis in diagnoses_of(plan).items():
            print(f"Then {key}: {diagnosis.cost()}", flush=True)
        with going_on(), opened(out, workers, scheduler, long_progress) as store:
            run(plan, store, store.folder)
        print("Making the report", flush=True)
        made = report(out)
        print_report(made, made.save(out))
