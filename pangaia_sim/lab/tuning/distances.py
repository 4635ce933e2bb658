"""How far each trial is from the target: measured once, and kept in the tuning's folder."""

from __future__ import annotations

import functools
import json
from pathlib import Path
from typing import Any

from pangaia_sim.core.errors import InputError
from pangaia_sim.lab.studies.folder import read_json, write_json
from pangaia_sim.lab.studies.identity import plays_as_before
from pangaia_sim.lab.studies.running import run_in_memory
from pangaia_sim.lab.tuning.space import Space
from pangaia_sim.lab.tuning.targets import distance

MEMORY = "measured.json"
_ADVICE = "delete it to play the trials again"
PLACES = 9  # To which a distance repeats on another machine.


class Distances:
    def __init__(self, space: Space, folder: Path | None, workers: int) -> None:
        self.space, self.folder, self.workers = space, folder, workers

    @functools.cached_property
    def known(self) -> dict[str, float | None]:
        """The distances by each trial's changes, as JSON."""
        if self.folder is None or not (path := self.folder / MEMORY).exists():
            return {}
        known = read_json(path, _ADVICE).get("distances")
        if not (isinstance(known, dict) and all(map(_is_distance, known.values()))):
            raise InputError(f"{path} is damaged; {_ADVICE}")
        return known

    def of(self, changes: dict[str, Any]) -> float | None:
        name = json.dumps(changes, sort_keys=True, default=str)
        if name not in self.known:
            self.known[name] = self.measure(changes)
            if self.folder:
                write_json(self.folder / MEMORY, {"distances": self.known})
        return self.known[name]

    def measure(self, changes: dict[str, Any]) -> float | None:
        """Play a trial. Keys that do not go together have no distance."""
        try:
            plan = self.space.plan(changes)
        except InputError:
            return None
        return distance(self.space.tuning.target.measure(run_in_memory(plan, self.workers)))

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
        return measured and round(measured, PLACES)


def _is_distance(value: Any) -> bool:
    return value is None or (isinstance(value, float | int) and value >= 0)
