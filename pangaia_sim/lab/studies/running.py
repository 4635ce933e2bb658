"""Running a plan: in memory, or into a folder where it can be taken up again."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Any

import pandas as pd

from pangaia_sim.core.digests import plain
from pangaia_sim.core.errors import InputError, within
from pangaia_sim.core.files import PathLike
from pangaia_sim.core.paths import STUDY_RESULTS, checked_path
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.games import rules_of
from pangaia_sim.lab.play.simulation import MAX_GAMES
from pangaia_sim.lab.store.results import load_results
from pangaia_sim.lab.studies import cluster
from pangaia_sim.lab.studies.design import Design, Source, name_of, read
from pangaia_sim.lab.studies.folder import check_folder, claimed, lenders, terms_in
from pangaia_sim.lab.studies.identity import Versions, identity
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.shards import Store, check_results, play_shard
from pangaia_sim.lab.studies.training import Nets

GAMES_PER_THREAD = 4  # In the smallest shard, so that threads seldom wait for its last game.


def _diagnosis() -> Any:
    """Return the module that runs a diagnosis. It runs studies in turn, so it is imported late."""
    from pangaia_sim.lab.studies.diagnosis import running

    return running


def plan_of(source: Source, out: PathLike | None = None) -> Plan:
    """Check a whole study file, or a dict with the same keys, on the terms of the work in `out`."""
    design = read(Design, source)
    terms = terms_in(out, rules_of(design.game))
    with within(name_of(source)):
        plan = Plan(design, terms)
        _diagnosis().parts_of(plan)
    return plan


def run_in_memory(plan: Plan, workers: int | None, bar: Bar = no_bar) -> pd.DataFrame:
    threads, nets = checked_workers(workers), Nets(None)
    nets.train(plan.trainings, threads, bar)
    with bar(plan.rules.name, sum(cell.games for cell in plan.work), 0) as advance:
        parts = [
            plan.play(c, 0, c.games, nets, workers=threads, progress=advance) for c in plan.work
        ]
    results = pd.concat([plan.placed(parts[c.number], c) for c in plan.cells], ignore_index=True)
    results.attrs["pangaia"] = plain(plan.provenance(nets, lambda cell: parts[cell.number]))
    results.attrs["pangaia"] |= _diagnosis().diagnose(plan, nets, threads, bar)
    return results


def run_in_folder(
    plan: Plan,
    out: PathLike,
    workers: int | None,
    scheduler: str | None = None,
    bar: Bar = no_bar,
    versions: Versions | None = None,
) -> Path:
    """Train the networks and play the games that a folder lacks. Return its results' path."""
    out, threads, known = Path(out), checked_workers(workers), identity(plan, versions)
    ours = {"kind": "study"} | known
    check_folder(out, plan, ours)
    check_results(out / STUDY_RESULTS)
    with contextlib.ExitStack() as stack:
        remote = None
        if scheduler is not None:
            remote = stack.enter_context(cluster.connected(scheduler, plan, known, workers))
        manifest = stack.enter_context(
            claimed(out, plan, ours, lambda cells: Store(plan, cells, Nets(out)).replays(threads))
        )
        nets = Nets(out, lenders(out, manifest) if plan.trainings else ())
        nets.train(plan.trainings, threads, bar, remote)
        store = Store(plan, manifest, nets)
        gaps, games = store.gaps(), sum(cell.games for cell in store.distinct())
        with bar(plan.rules.name, games, games - sum(gap.games for gap in gaps)) as advance:
            if remote:
                for played in remote.play(store.cut(gaps, 1), nets):
                    store.save(played)
                    advance(played.shard.games)
            else:
                for shard in store.cut(gaps, GAMES_PER_THREAD * threads):
                    store.save(
                        play_shard(plan, shard, nets=nets, workers=threads, progress=advance)
                    )
        found = _diagnosis().diagnose(plan, nets, threads, bar, out, scheduler, remote)
        store.assemble(out / STUDY_RESULTS, found)
    return out / STUDY_RESULTS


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
    out = None if out is None else checked_path(out)
    plan = plan_of(design, out)
    if plan.games > MAX_GAMES:
        raise InputError(f"a DataFrame holds {MAX_GAMES:,} games at most; use pangaia study")
    if out is not None:
        return load_results(run_in_folder(plan, out, workers, scheduler))
    if scheduler is not None:
        raise InputError("a study on a cluster needs `out`, a folder for its shards")
    return run_in_memory(plan, workers)
