from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from pangaia_sim.cli.notices import training_cost, warn_of_stock_agents
from pangaia_sim.cli.options import Workers
from pangaia_sim.cli.reporting import Folder, long_progress, plain_warnings, print_report


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The study.")],
    out: Folder,
    workers: Workers = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")
    ] = None,
) -> None:
    """Play a study's setups and line-ups on shared deals, and write its results and report."""
    from pangaia_sim.lab.reports.document import report
    from pangaia_sim.lab.studies.diagnosis.running import costs
    from pangaia_sim.lab.studies.running import plan_of, run_in_folder

    plan = plan_of(file, out)
    setups = f"{len(plan.cases):,} setup{'s' * (len(plan.cases) > 1)}"
    print(f"{plan.rules.title}: {plan.games:,} games of {setups}", flush=True)
    if plan.trainings:
        print(f"First net adapts: {training_cost(len(plan.trainings), plan)}", flush=True)
    else:
        agents = [agent for cell in plan.cells for agent in cell.lineup.agents]
        warn_of_stock_agents([case.game for case in plan.cases], agents)
    for line in costs(plan):
        print(f"Then {line}", flush=True)
    try:
        run_in_folder(plan, out, workers, scheduler, long_progress)
    except (KeyboardInterrupt, OSError):
        print("Stopped. The same command goes on from the work that is saved.", file=sys.stderr)
        raise
    made = report(out)
    with plain_warnings():
        print_report(made, made.save(out))
