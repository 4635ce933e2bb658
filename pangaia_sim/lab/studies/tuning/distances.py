"""How far each trial is from the target: measured once, and kept in the tuning's folder."""

from __future__ import annotations

import functools
import json
from pathlib import Path
from typing import Any

import pandas as pd

from pangaia_sim.core.errors import InputError
from pangaia_sim.lab.studies.folder import read_json, write_json
from pangaia_sim.lab.studies.identity import plays_as_before
from pangaia_sim.lab.studies.training import Nets
from pangaia_sim.lab.studies.tuning.space import Space
from pangaia_sim.lab.studies.tuning.targets import distance, misses

MEMORY = "measured.json"
_ADVICE = "delete it to play the trials again"
PLACES = 9  # To which a distance repeats on another machine.


class Distances:
    def __init__(self, space: Space, folder: Path | None, workers: int) -> None:
        self.space, self.folder, self.workers = space, folder, workers

    @functools.cached_property
    def stored(self) -> dict[str, Any]:
        """The `distances`, and with a tolerance the `misses`, by each trial's changes as JSON."""
        if self.folder is None or not (path := self.folder / MEMORY).exists():
            return {"distances": {}, "misses": {}}
        stored: dict[str, Any] = {"misses": {}} | read_json(path, _ADVICE)
        known = stored.get("distances")
        if not (isinstance(known, dict) and all(map(_is_distance, known.values()))):
            raise InputError(f"{path} is damaged; {_ADVICE}")
        return stored

    @property
    def known(self) -> dict[str, float | None]:
        return self.stored["distances"]

    def of(self, changes: dict[str, Any]) -> tuple[float | None, list[float] | None]:
        """Return a trial's distance, and with a tolerance its misses."""
        name = json.dumps(changes, sort_keys=True, default=str)
        if name not in self.known:
            measured, tolerance = self.measure(changes), self.space.tuning.target.tolerance
            self.known[name] = None if measured is None else distance(measured, tolerance)
            if measured is not None and tolerance is not None:
                self.stored["misses"][name] = misses(measured).tolist()
            if self.folder:
                write_json(self.folder / MEMORY, self.stored)
        return self.known[name], self.stored["misses"].get(name)

    def measure(self, changes: dict[str, Any]) -> pd.DataFrame | None:
        """Train for a trial if need be, and play it. Keys that do not go together give None."""
        try:
            plan = self.space.plan(changes)
        except InputError:
            return None
        nets, cell = Nets(self.folder), plan.cells[-1]
        nets.train(plan.trainings, self.workers)
        rows = plan.play(cell, 0, cell.games, nets, workers=self.workers)
        return self.space.tuning.target.measure(rows)

    def replay(self) -> bool:
        """Whether agents that Python plays still give the first stored trial its distance."""
        plan = self.space.unchanged
        for name, stored in self.known.items():
            if stored is not None and plan.checked_by_replay(plan.cells[0]):
                play = functools.partial(self._rounded, json.loads(name))
                return plays_as_before(play, round(stored, PLACES))
        return True

    def _rounded(self, changes: dict[str, Any]) -> float | None:
        measured = self.measure(changes)
        tolerance = self.space.tuning.target.tolerance
        return None if measured is None else round(distance(measured, tolerance), PLACES)


def _is_distance(value: Any) -> bool:
    return value is None or (isinstance(value, float | int) and value >= 0)
