"""`study`: from a file to its results. Read this first."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from pangaia_sim.core.digests import plain
from pangaia_sim.core.errors import InputError, within
from pangaia_sim.core.files import PathLike
from pangaia_sim.core.misfits import warn_of_misfits
from pangaia_sim.lab.play.simulation import MAX_GAMES
from pangaia_sim.lab.store.opening import opened
from pangaia_sim.lab.store.results import load_results
from pangaia_sim.lab.store.store import Store
from pangaia_sim.lab.studies.adapting import gains, levelled
from pangaia_sim.lab.studies.assembly import provenance_of, rows_of
from pangaia_sim.lab.studies.design import Design, Source, name_of, read
from pangaia_sim.lab.studies.diagnosis.ladder import Ladder
from pangaia_sim.lab.studies.diagnosis.maps import Maps
from pangaia_sim.lab.studies.diagnosis.probes import Diagnosis
from pangaia_sim.lab.studies.diagnosis.strategies import Strategies
from pangaia_sim.lab.studies.measuring import Measuring
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.unmet_rules import unmet

DIAGNOSES: dict[str, Callable[[Plan, Any], Diagnosis]] = {
    "strategies": Strategies,
    "ladder": Ladder,
    "maps": Maps,
}


def study(
    design: Source,
    out: PathLike | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Run a study file, or a dict with the same keys, and return its results.

    With `out`, the work is kept in that folder, and a later call plays only what is new.
    `scheduler` is the address of a Dask scheduler. The results depend on none of these.
    """
    plan = plan_of(design, out)
    if plan.games > MAX_GAMES:
        raise InputError(f"a DataFrame holds {MAX_GAMES:,} games at most; use pangaia study")
    warn_of_misfits(plan.misfits)
    with opened(out, workers, scheduler) as store:
        return load_results(run(plan, store, store.folder))


def plan_of(source: Source, out: PathLike | None = None) -> Plan:
    """Check a whole study file, or a dict with the same keys.

    If an earlier release began the study in `out`, it goes on by that release's defaults.
    """
    design = read(Design, source, out)
    with within(name_of(source)):
        plan = Plan(design)
        diagnoses_of(plan)
        Measuring(plan).check()
    return plan


def run(plan: Plan, store: Store, folder: Path) -> Path:
    """Do the jobs that the store lacks, and write the results into a folder. Return their path."""
    plan, levelling = levelled(plan, store)
    played = store.play([matchup.job for matchup in plan.matchups], plan.rules.name)
    origin = provenance_of(plan, store)
    for setup_id in unmet(plan, played):
        origin["setups"][setup_id]["unmet"] = True
    if plan.adapt:
        sizes = {"games": max(one["games"] for one in levelling), "runs": plan.runs}
        origin["adaptation"] = sizes | {"gains": gains(plan, store), "levelling": levelling}
    if (measuring := Measuring(plan)).aims:
        origin["measures"] = measuring.measure(store, "measures")
    if diagnoses := diagnoses_of(plan):
        origin["diagnosis"] = {key: one.measure(store) for key, one in diagnoses.items()}
    return store.write_results(folder, rows_of(plan, played), {"pangaia": plain(origin)})


def diagnoses_of(plan: Plan) -> dict[str, Diagnosis]:
    """Return the diagnoses that a study asks for, by their keys."""
    diagnoses = {}
    for key, kind in DIAGNOSES.items():
        if (request := getattr(plan.design, key)) is not None:
            with within(key):
                diagnoses[key] = kind(plan, request)
    return diagnoses
