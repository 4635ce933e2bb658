"""Maps, ranked by fairness. Those at either end are measured again on fresh deals."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.game import Game
from pangaia_sim.core.maps import maps_of
from pangaia_sim.lab.play.simulation import MAX_GAMES
from pangaia_sim.lab.reports.diagnosis.stored import ANY, gaps, stored_rates
from pangaia_sim.lab.store.store import Store
from pangaia_sim.lab.studies.diagnosis.probes import (
    Probe,
    Subject,
    as_adapted,
    columns_of,
    own_seed,
    play_probes,
    subjects_of,
)
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.requests import MapsRequest

RANKING_GAMES = 1000
PICKED = 3  # At each end.
CHECK_TIMES = 4


def _rates(rows: pd.DataFrame, numbers: list[int], subject: Subject) -> pd.DataFrame:
    rates = stored_rates(rows, ["setup_id", "seat"])
    return rates.assign(map=np.array(numbers)[rates["setup_id"]], setup_id=subject.setup_id)


class Maps:
    def __init__(self, plan: Plan, request: MapsRequest) -> None:
        declared = maps_of(plan.rules)
        if declared is None:
            raise InputError(f"{plan.rules.title} has no random maps to rank")
        self.request, self.seed, self.declared = request, plan.design.seed, declared
        self.numbers = list(range(1, request.count + 1))
        self.picked = min(PICKED, request.count // 2)
        self.subjects = [
            subject
            for subject in subjects_of(plan, request.variants)
            if declared.varies(subject.game) and not subject.game.cooperative
        ]
        if not self.subjects:
            raise InputError(f"it needs a setup with rival seats and no fixed {declared.key}")
        if (most := max(map(self._games, self.subjects)) * request.count) > MAX_GAMES:
            raise InputError(f"a setup's maps have {most:,} games; the limit is {MAX_GAMES:,}")

    def _games(self, subject: Subject) -> int:
        return subject.games_for(self.request, subject.agent, RANKING_GAMES)

    def cost(self) -> str:
        times = len(self.numbers) + CHECK_TIMES * (2 * self.picked + 1)
        return f"{len(self.numbers)} maps, {times * sum(map(self._games, self.subjects)):,} games"

    def _ranking(self, store: Store, subject: Subject) -> Probe:
        lineups, sweep = (
            [[as_adapted(store, subject, subject.agent)]],
            {self.declared.key: self.numbers},
        )
        return Probe(subject, lineups, self._games(subject), self.seed, sweep)

    def _check(self, store: Store, subject: Subject, numbers: list[int]) -> Probe:
        """With `adapt`, the last run's net checks what the first one's found."""
        key, lineups = self.declared.key, [[as_adapted(store, subject, subject.agent, -1)]]
        values = [subject.game.setup_dict[key] if number == ANY else number for number in numbers]
        games, seed = CHECK_TIMES * self._games(subject), own_seed(self.seed, "maps")
        return Probe(subject, lineups, games, seed, {key: values})

    def measure(self, store: Store) -> dict[str, Any]:
        probes = [self._ranking(store, subject) for subject in self.subjects]
        ranked, picks, drawings = [], [], []
        for rows, subject in zip(play_probes(store, probes, "maps"), self.subjects, strict=True):
            ranked.append(_rates(rows, self.numbers, subject))
            order = gaps(ranked[-1]).index.tolist()
            picks.append([ANY, *order[: self.picked], *order[-self.picked :]])
            for number in picks[-1][1:]:
                keys = subject.game.setup_dict | {self.declared.key: number}
                drawing = self.declared.drawing(Game(subject.game.rules, keys))
                drawings.append({"setup_id": subject.setup_id, "map": number, "drawing": drawing})
        checks = list(zip(self.subjects, picks, strict=True))
        played = play_probes(store, [self._check(store, *check) for check in checks], "maps, again")
        again = [
            _rates(rows, numbers, subject)
            for rows, (subject, numbers) in zip(played, checks, strict=True)
        ]
        return {
            "key": self.declared.key,
            "agents": list(dict.fromkeys(subject.agent.name for subject in self.subjects)),
            "adapted": bool(self.subjects[0].trainings),
            "ranked": columns_of(ranked),
            "again": columns_of(again),
            "drawings": columns_of([pd.DataFrame(drawings)]),
        }
