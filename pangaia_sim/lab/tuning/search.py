"""The search for a setup, and the second look at its winner."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import optuna
import pandas as pd

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import PathLike, write_atomically
from pangaia_sim.core.game import Game
from pangaia_sim.core.setup_files import to_toml
from pangaia_sim.lab.rates import percent
from pangaia_sim.lab.reports import Report
from pangaia_sim.lab.results import load_results
from pangaia_sim.lab.simulation import checked_workers
from pangaia_sim.lab.spreadsheets import write_csv
from pangaia_sim.lab.studies.design import Source, name_of, read, within
from pangaia_sim.lab.studies.folder import claimed, read_json, write_json
from pangaia_sim.lab.studies.identity import digest, identity, plain
from pangaia_sim.lab.studies.keys import as_typed
from pangaia_sim.lab.studies.plan import UNCHANGED
from pangaia_sim.lab.studies.running import Bar, no_bar, run_in_folder, run_in_memory
from pangaia_sim.lab.tuning.space import TUNED, Space, Tuning
from pangaia_sim.lab.tuning.targets import distance

SETUP_FILE = "tuned.toml"
MEMORY = "measured.json"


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
    return run(design, out, workers, no_bar)


def run(source: Source, out: PathLike | None, workers: int | None, bar: Bar) -> Tuned:
    tuning, workers = read(Tuning, source), checked_workers(workers)
    with within(name_of(source)):
        space = Space(tuning)
    with contextlib.nullcontext() if out is None else claimed(out, _identity(space)) as folder:
        trials, changes = _search(space, folder, workers, bar)
        game = space.plan(changes).cases[0].game
        checks = pd.concat(_checks(space, changes, folder, workers, bar), ignore_index=True)
        if folder:
            write_csv(trials, folder / "trials.csv")
            write_csv(checks, folder / "checks.csv")
            with write_atomically(folder / SETUP_FILE) as draft:
                draft.write_text(to_toml(game), "utf-8")
    return Tuned(changes, game, trials, checks, list(_findings(changes, trials, checks)))


def _identity(space: Space) -> dict[str, Any]:
    """All that decides a trial's distance. The ranges and the number of trials may change."""
    tuning = space.tuning
    own = {"games for a trial": tuning.games, "targets": tuning.target.model_dump()}
    return plain({"kind": "tuning", "writes": [SETUP_FILE]} | identity(space.unchanged) | own)


@contextlib.contextmanager
def _quiet_optuna() -> Iterator[None]:
    level = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(level)


def _search(
    space: Space, folder: Path | None, workers: int, bar: Bar
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Return the trials and the best one's changes.

    The sampler is seeded, so a search that is taken up again asks for the same setups, and finds
    their distances in the folder.
    """
    tuning, rows, tried = space.tuning, [], []
    stored = folder is not None and (folder / MEMORY).exists()
    known = read_json(folder / MEMORY).get("distances", {}) if folder and stored else {}
    count = min(tuning.trials, space.size)
    with _quiet_optuna(), bar("trials", count, 0) as advance:
        search = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=tuning.seed % 2**32))
        for point in space.starts():
            search.enqueue_trial(point)
        for number in range(count):
            trial = search.ask()
            point = {key: _suggest(trial, key, values) for key, values in space.values.items()}
            changes = space.changes(point)
            name = json.dumps(changes, sort_keys=True, default=str)
            if name not in known:
                known[name] = _distance(space, changes, workers)
                if folder:
                    write_json(folder / MEMORY, {"distances": known})
            loss = None if known[name] is None else known[name] + tuning.change_cost * len(changes)
            search.tell(trial, float("inf") if loss is None else loss)
            values = {f"setup.{key}": _cell(space.values[key][i]) for key, i in point.items()}
            rows.append({"trial": number, **values, "distance": known[name], "loss": loss})
            tried.append(changes)
            advance(1)
    trials = pd.DataFrame(rows).astype({"distance": float, "loss": float})
    if trials["loss"].isna().all():
        raise InputError("no trial was a valid setup; narrow the ranges")
    ties = trials.index[trials["loss"] == trials["loss"].min()]
    return trials, min((tried[number] for number in ties), key=len)


def _cell(value: Any) -> Any:
    return value if isinstance(value, int | float) else as_typed(value)


def _suggest(trial: Any, key: str, values: Any) -> int:
    if isinstance(values, range):
        return trial.suggest_int(key, 0, len(values) - 1)
    return trial.suggest_categorical(key, list(range(len(values))))


def _distance(space: Space, changes: dict[str, Any], workers: int) -> float | None:
    """Play a trial. Keys that do not go together have no distance."""
    try:
        plan = space.plan(changes)
    except InputError:
        return None
    return distance(space.tuning.target.measure(run_in_memory(plan, workers)))


def _checks(
    space: Space, changes: dict[str, Any], folder: Path | None, workers: int, bar: Bar
) -> Iterator[pd.DataFrame]:
    for name, plan in space.checks(changes).items():
        if folder:
            # A longer search may find another winner, whose check is another study.
            home = folder / f"{name}-{digest(identity(plan))[:6]}"
            results = load_results(run_in_folder(plan, home, workers, bar=bar))
            Report(results).save(home, plan.own_agents())
        else:
            results = run_in_memory(plan, workers, bar)
        for variant in (UNCHANGED, TUNED):
            measured = space.tuning.target.measure(results[results["variant"] == variant])
            measured.insert(0, "check", name)
            measured.insert(1, "lineup", plan.cells[0].lineup.label)
            measured.insert(2, "variant", variant)
            yield measured


def _figure(row: Any) -> str:
    if row.aim == "rounds":
        return f"{row.value:.1f} ({row.low:.1f} to {row.high:.1f})"
    return percent(row.value, row.low, row.high)


def _findings(changes: dict[str, Any], trials: pd.DataFrame, checks: pd.DataFrame) -> Iterator[str]:
    told = ", ".join(f"{key} = {as_typed(value)}" for key, value in changes.items())
    yield f"The best of {len(trials)} trials is {told or 'the unchanged setup'}."
    for _, rows in checks.groupby("check", sort=False):
        before, after = (rows[rows["variant"] == variant] for variant in (UNCHANGED, TUNED))
        yield f"With {after['lineup'].iloc[0]}, in {after['games'].iloc[0]:,} games on fresh deals:"
        for old, new in zip(before.itertuples(), after.itertuples(), strict=True):
            goal = f"{new.goal:g}" if new.aim == "rounds" else f"{new.goal:.1%}"
            yield f"  {new.measure} is {_figure(new)}, from {_figure(old)}; the goal is {goal}."
        if after["off"].any():
            yield "  It clearly misses the target."
        else:
            yield "  The data cannot tell it from the target, within those intervals."
