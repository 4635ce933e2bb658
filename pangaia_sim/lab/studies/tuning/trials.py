"""A tuning's trials: which setups to try, and how far each is from the target."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import optuna
import pandas as pd

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.progress import Bar
from pangaia_sim.core.values import as_typed
from pangaia_sim.lab.reports.aims import measured
from pangaia_sim.lab.stats.aims import frontier
from pangaia_sim.lab.store.store import Store
from pangaia_sim.lab.studies.adapting import levelled
from pangaia_sim.lab.studies.measuring import Measuring
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.tuning import model
from pangaia_sim.lab.studies.tuning.space import Point, Space

SAMPLED = 4  # With a tolerance, one trial in so many is the sampler's, in case the model misleads.


class Trials(NamedTuple):
    table: pd.DataFrame
    misses: dict[Point, list[float] | None]  # None for keys that do not go together.
    best: Point


def measured_in(plan: Plan, store: Store) -> pd.DataFrame:
    """Return the measures of a plan, with no results or report."""
    if plan.is_open_ended:
        plan, _ = levelled(plan, store)
    return measured(Measuring(plan).measure(store))


def misses_of(space: Space, found: pd.DataFrame) -> list[float] | None:
    """Return each measure's miss, unless the setup lacks one of them."""
    misses = space.goals.merge(
        found.drop_duplicates(["aim", "measure"]), "left", ["aim", "measure"]
    )["miss"]
    return None if misses.isna().any() else misses.tolist()


def measure(space: Space, store: Store, changes: dict[str, Any]) -> list[float] | None:
    try:
        plan = space.plan(changes)
    except InputError:
        return None
    return misses_of(space, measured_in(plan, store))


@contextlib.contextmanager
def _quiet_optuna() -> Iterator[None]:
    level = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(level)


def search(space: Space, store: Store, bar: Bar, before: Mapping[str, Any]) -> Trials:
    """The sampler is seeded, so a search that is taken up again asks for the same jobs.

    `before` has the distance and the misses of trials that are known, by their changes as JSON.
    """
    tuning, rows = space.tuning, []
    count = min(tuning.trials, space.size)
    with _quiet_optuna(), bar("trials", count, 0) as advance:
        sampler = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=tuning.seed % 2**32))
        points: dict[Point, list[float] | None] = {}  # With their misses.
        modelled = space.is_tolerant and space.size > count
        for start in [] if modelled else space.starts():
            sampler.enqueue_trial(start)
        for number in range(count):
            if modelled and (number + 1) % SAMPLED and (proposed := model.propose(space, points)):
                sampler.enqueue_trial(dict(zip(space.values, proposed, strict=True)))
            trial, point = _ask(sampler, space)
            if point in points:
                sampler.tell(trial, state=optuna.trial.TrialState.FAIL)  # The sampler ignores it.
                nearest = space.nearest(point, points)
                sampler.enqueue_trial(dict(zip(space.values, nearest, strict=True)))
                trial, point = _ask(sampler, space)
            changes = space.changes(point)
            known = before.get(json.dumps(changes, sort_keys=True, default=str))
            points[point] = misses = known[1] if known else measure(space, store, changes)
            by_aim = space.distances(misses).add_prefix("distance.").to_dict() if misses else {}
            miss = known[0] if known else sum(by_aim.values()) if by_aim else None
            loss = None if miss is None else miss + tuning.change_cost * len(changes)
            if loss is not None and space.is_tolerant:
                loss += model.STEP_COST * int(space.steps(np.array([point])).sum())
            sampler.tell(trial, float("inf") if loss is None else loss)
            values = {f"setup.{key}": _cell(value) for key, value in space.at(point).items()}
            rows.append(
                {"trial": number, **values, "distance": miss, "loss": loss}
                | (by_aim if len(by_aim) > 1 else {})
            )
            advance(1)
    trials = pd.DataFrame(rows).astype({"distance": float, "loss": float})
    if trials["loss"].isna().all():
        raise InputError(
            "no trial was a valid setup in which every measure occurs; narrow the ranges"
        )
    if len(by_aims := trials.filter(regex=r"^distance\.").columns):
        trials["unbeaten"] = frontier(trials[by_aims])
    ties = trials.index[trials["loss"] == trials["loss"].min()]
    best = min((list(points)[number] for number in ties), key=lambda p: len(space.changes(p)))
    return Trials(trials, points, best)


def _ask(sampler: optuna.Study, space: Space) -> tuple[optuna.Trial, Point]:
    trial = sampler.ask()
    return trial, tuple(_suggest(trial, key, values) for key, values in space.values.items())


def _cell(value: Any) -> Any:
    return value if isinstance(value, int | float) else as_typed(value)


def _suggest(trial: Any, key: str, values: Any) -> int:
    if isinstance(values, range):
        return trial.suggest_int(key, 0, len(values) - 1)
    return trial.suggest_categorical(key, list(range(len(values))))
