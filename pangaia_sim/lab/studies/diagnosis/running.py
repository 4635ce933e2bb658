"""Running the diagnosis that a study asks for, as studies of their own."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from pangaia_sim.core.digests import plain
from pangaia_sim.core.errors import within
from pangaia_sim.core.progress import Bar
from pangaia_sim.lab.store import parquet
from pangaia_sim.lab.studies import running
from pangaia_sim.lab.studies.diagnosis.ladder import Ladder
from pangaia_sim.lab.studies.diagnosis.maps import Maps
from pangaia_sim.lab.studies.diagnosis.probes import COLUMNS, Part, Probe, Runner
from pangaia_sim.lab.studies.diagnosis.strategies import Strategies
from pangaia_sim.lab.studies.folder import terms_in
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.training import Nets

PARTS: dict[str, Callable[[Plan, Any], Part]] = {
    "strategies": Strategies,
    "ladder": Ladder,
    "maps": Maps,
}


def parts_of(plan: Plan) -> dict[str, Part]:
    """Return what a study asks for, by key, or raise `InputError` at the first fault."""
    parts = {}
    for key, kind in PARTS.items():
        if (request := getattr(plan.design, key)) is not None:
            with within(key):
                parts[key] = kind(plan, request)
    return parts


def costs(plan: Plan) -> list[str]:
    """Return a line on the work of each part."""
    return [f"{key}: {part.cost()}" for key, part in parts_of(plan).items()]


def diagnose(
    plan: Plan, nets: Nets, workers: int, bar: Bar, out: Path | None = None,
    scheduler: str | None = None, remote: Any = None,
) -> dict[str, Any]:  # fmt: skip
    """Do what is not yet in the study's folder. Return what the results' provenance gains.

    `nets` holds the study's finished trainings, and `remote` is its connection to `scheduler`.
    """

    def run(probe: Probe, bar: Bar) -> pd.DataFrame:
        if out is None:
            return running.run_in_memory(Plan(probe.design), workers, bar)
        own = Plan(probe.design, terms_in(out / probe.folder, plan.rules))
        threads = remote.workers if remote else workers
        path = running.run_in_folder(own, out / probe.folder, threads, scheduler, bar)
        return parquet.read(path, columns=COLUMNS)

    runner = Runner(run, nets, partial(nets.train, workers=workers, bar=bar, remote=remote), bar)
    found = {key: part.measure(runner) for key, part in parts_of(plan).items()}
    return {"diagnosis": plain(found)} if found else {}
