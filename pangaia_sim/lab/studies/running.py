"""Running a plan: in memory, or into a folder where it can be taken up again."""

from __future__ import annotations

import contextlib
from pathlib import Path

import pandas as pd

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import PathLike
from pangaia_sim.games import rules_of
from pangaia_sim.lab.digests import plain
from pangaia_sim.lab.progress import Bar, no_bar
from pangaia_sim.lab.results import STUDY_RESULTS, load_results
from pangaia_sim.lab.simulation import MAX_GAMES, checked_workers
from pangaia_sim.lab.studies import cluster
from pangaia_sim.lab.studies.design import Design, Source, name_of, read, within
from pangaia_sim.lab.studies.folder import check_folder, claimed, terms_in
from pangaia_sim.lab.studies.identity import Versions, identity
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.shards import Store, check_results, play_shard

GAMES_PER_THREAD = 4  # In the smallest shard, so that threads seldom wait for its last game.


def plan_of(source: Source, out: PathLike | None = None) -> Plan:
    """Check a whole study file, or a dict with the same keys, on the terms of the work in `out`."""
    design = read(Design, source)
    terms = terms_in(out, rules_of(design.game))
    with within(name_of(source)):
        return Plan(design, terms)


def run_in_memory(plan: Plan, workers: int | None, bar: Bar = no_bar) -> pd.DataFrame:
    threads = checked_workers(workers)
    with bar(plan.rules.name, plan.games, 0) as advance:
        parts = [plan.play(c, 0, c.games, workers=threads, progress=advance) for c in plan.cells]
    results = pd.concat(parts, ignore_index=True)
    results.attrs["pangaia"] = plain(plan.provenance())
    return results


def run_in_folder(
    plan: Plan,
    out: PathLike,
    workers: int | None,
    scheduler: str | None = None,
    bar: Bar = no_bar,
    versions: Versions | None = None,
) -> Path:
    """Play the games that a folder lacks, and return the path of its results."""
    threads, known = checked_workers(workers), identity(plan, versions)
    manifest = {"kind": "study"} | known
    check_folder(out, plan, manifest)
    check_results(Path(out, STUDY_RESULTS))
    with contextlib.ExitStack() as stack:
        remote = None
        if scheduler is not None:
            remote = stack.enter_context(cluster.connected(scheduler, plan, known, workers))
        store = Store(plan, Path(out))
        folder = stack.enter_context(claimed(out, plan, manifest, lambda: store.replays(threads)))
        gaps = store.gaps()
        with bar(plan.rules.name, plan.games, plan.games - sum(g.games for g in gaps)) as advance:
            if remote:
                for played in remote.play(store.cut(gaps, 1)):
                    store.save(played)
                    advance(played.shard.games)
            else:
                for shard in store.cut(gaps, GAMES_PER_THREAD * threads):
                    store.save(play_shard(plan, shard, workers=threads, progress=advance))
        store.assemble(folder / STUDY_RESULTS)
    return folder / STUDY_RESULTS


def study(
    design: Source,
    out: PathLike | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Run a study file, or a dict with the same keys, and return its results.

    With `out`, the work is kept in that folder, and the same call takes it up again. `scheduler`
    is the address of a Dask scheduler. The results depend on none of these.
    """
    plan = plan_of(design, out)
    if plan.games > MAX_GAMES:
        raise InputError(f"a DataFrame holds {MAX_GAMES:,} games at most; use pangaia study")
    if out is not None:
        return load_results(run_in_folder(plan, out, workers, scheduler))
    if scheduler is not None:
        raise InputError("a study on a cluster needs `out`, a folder for its shards")
    return run_in_memory(plan, workers)
