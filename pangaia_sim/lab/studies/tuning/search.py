"""The search for a setup, and the second look at its winner."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import optuna
import pandas as pd

from pangaia_sim.core.agents import agent
from pangaia_sim.core.digests import digest, plain
from pangaia_sim.core.errors import InputError, within
from pangaia_sim.core.files import PathLike
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import caution, misfits_in
from pangaia_sim.core.paths import checked_path
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.core.setup_files import to_toml
from pangaia_sim.core.values import as_typed
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.games import rules_of
from pangaia_sim.lab.reports.caveats import bias, readings
from pangaia_sim.lab.reports.document import Report
from pangaia_sim.lab.store import outputs
from pangaia_sim.lab.store.results import load_results
from pangaia_sim.lab.store.spreadsheets import write_csv
from pangaia_sim.lab.studies.design import Source, name_of, read
from pangaia_sim.lab.studies.folder import MANIFEST, check_folder, claimed, terms_in
from pangaia_sim.lab.studies.identity import Versions, identity, versions_of
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.running import run_in_folder, run_in_memory
from pangaia_sim.lab.studies.tuning import checks as checking
from pangaia_sim.lab.studies.tuning import smallest
from pangaia_sim.lab.studies.tuning.distances import Distances
from pangaia_sim.lab.studies.tuning.space import Point, Space, Tuning

SETUP_FILE, TRIALS_FILE, CHECKS_FILE = "tuned.toml", "trials.csv", "checks.csv"
STUDY_FILE = "confirm.toml"
SAMPLED = 4  # With a tolerance, one trial in so many is the sampler's, in case the model misleads.


@dataclass(frozen=True)
class Tuned:
    """The best setup that a search found. `checks` measures it on deals that took no part."""

    changes: dict[str, Any]
    game: Game
    trials: pd.DataFrame
    checks: pd.DataFrame
    findings: list[str]


def tune(design: Source, out: PathLike | None = None, *, workers: int | None = None) -> Tuned:
    """Run a tuning file, or a dict with the same keys. With `out`, keep the work in that folder."""
    out = None if out is None else checked_path(out)
    return run(space_of(design, out), out, workers, no_bar)


def space_of(source: Source, out: PathLike | None = None) -> Space:
    """Check a whole tuning file, on the terms of the work in `out`."""
    tuning = read(Tuning, source)
    terms = terms_in(out, rules_of(tuning.game))
    with within(name_of(source)):
        return Space(tuning, terms)


def run(space: Space, out: PathLike | None, workers: int | None, bar: Bar) -> Tuned:
    workers = checked_workers(workers)
    if out is None:
        return _tuned(space, Distances(space, None, workers), bar, {})
    # Taken before any play, so that a check is the same study however much of the search was run.
    versions = {name: versions_of(plan) for name, plan in space.checks({}).items()}
    distances = Distances(space, Path(out), workers)
    with claimed(out, space.unchanged, _identity(space), lambda _: distances.replay()):
        tuned = _tuned(space, distances, bar, versions)
        with outputs.writing(Path(out)) as stage:
            write_csv(tuned.trials, stage / TRIALS_FILE)
            write_csv(tuned.checks, stage / CHECKS_FILE)
            (stage / SETUP_FILE).write_text(to_toml(tuned.game), "utf-8")
            if study := checking.confirmation(space, tuned.changes):
                (stage / STUDY_FILE).write_text(study, "utf-8")
    return tuned


def _tuned(space: Space, distances: Distances, bar: Bar, versions: dict[str, Versions]) -> Tuned:
    trials, changes = _search(space, distances, bar)
    parts: list[pd.DataFrame] = []
    biases: list[str] = []
    for name, plan in space.checks(changes).items():
        if distances.folder:
            home = _home_of(name, plan, distances.folder, versions[name])
            path = run_in_folder(plan, home, distances.workers, None, bar, versions[name])
            results = load_results(path)
            Report(results).save(home)
        else:
            results = run_in_memory(plan, distances.workers, bar)
        parts += checking.measured(space, name, plan, results)
        biases += bias(results)
    checks = pd.concat(parts, ignore_index=True)
    game = space.plan(changes).cases[0].game
    held = readings(game.rules, [game.setup_dict])
    stock = None if space.tuning.adapt else caution(misfits_in([game], [*map(agent, space.agents)]))
    findings = [*biases[:1], *checking.findings(space, changes, trials, checks)]
    findings += [*filter(None, [stock]), *held]
    return Tuned(changes, game, trials, checks, findings)


def _identity(space: Space) -> dict[str, Any]:
    """All that decides a trial's distance. The ranges and the number of trials may change."""
    tuning = space.tuning
    own = {"games for a trial": tuning.games, "targets": tuning.target.stored()}
    return plain({"kind": "tuning", "writes": [SETUP_FILE]} | identity(space.unchanged) | own)


@contextlib.contextmanager
def _quiet_optuna() -> Iterator[None]:
    level = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(level)


def _search(space: Space, distances: Distances, bar: Bar) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Return the trials and the best one's changes.

    The sampler is seeded, so a search that is taken up again asks for the same setups, and finds
    their distances in the folder.
    """
    tuning, rows, tried = space.tuning, [], []
    count = min(tuning.trials, space.size)
    with _quiet_optuna(), bar("trials", count, 0) as advance:
        search = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=tuning.seed % 2**32))
        points: dict[Point, list[float] | None] = {}  # With their misses.
        modelled = tuning.target.tolerance is not None and space.size > count
        for start in [] if modelled else space.starts():
            search.enqueue_trial(start)
        for number in range(count):
            if (
                modelled
                and (number + 1) % SAMPLED
                and (proposed := smallest.propose(space, points))
            ):
                search.enqueue_trial(dict(zip(space.values, proposed, strict=True)))
            trial, point = _ask(search, space)
            if point in points and not space.unchanged.terms.repeats:
                search.tell(trial, state=optuna.trial.TrialState.FAIL)  # The sampler ignores it.
                nearest = space.nearest(point, points)
                search.enqueue_trial(dict(zip(space.values, nearest, strict=True)))
                trial, point = _ask(search, space)
            changes = space.changes(point)
            miss, points[point] = distances.of(changes)
            loss = None if miss is None else miss + tuning.change_cost * len(changes)
            if loss is not None and tuning.target.tolerance is not None:
                loss += smallest.STEP_COST * int(space.steps(np.array([point])).sum())
            search.tell(trial, float("inf") if loss is None else loss)
            values = {f"setup.{key}": _cell(value) for key, value in space.at(point).items()}
            rows.append({"trial": number, **values, "distance": miss, "loss": loss})
            tried.append(changes)
            advance(1)
    trials = pd.DataFrame(rows).astype({"distance": float, "loss": float})
    if trials["loss"].isna().all():
        raise InputError("no trial was a valid setup; narrow the ranges")
    ties = trials.index[trials["loss"] == trials["loss"].min()]
    return trials, min((tried[number] for number in ties), key=len)


def _ask(search: optuna.Study, space: Space) -> tuple[optuna.Trial, Point]:
    trial = search.ask()
    return trial, tuple(_suggest(trial, key, values) for key, values in space.values.items())


def _cell(value: Any) -> Any:
    return value if isinstance(value, int | float) else as_typed(value)


def _suggest(trial: Any, key: str, values: Any) -> int:
    if isinstance(values, range):
        return trial.suggest_int(key, 0, len(values) - 1)
    return trial.suggest_categorical(key, list(range(len(values))))


def _home_of(name: str, plan: Plan, folder: Path, versions: Versions) -> Path:
    """Return a check's folder. A longer search may find another winner, whose check is another."""
    known = {"kind": "study"} | identity(plan, versions)
    for home in sorted(folder.glob(f"{name}-*/{MANIFEST}")):
        with contextlib.suppress(InputError):
            check_folder(home.parent, plan, known)
            return home.parent
    return folder / f"{name}-{digest(known)[:6]}"
