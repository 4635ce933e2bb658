"""Restricted play: what it costs to be held from each kind of move, or to it.

A restricted net that adapts learns against a frozen rival, and so also learns that rival's
weaknesses. It is therefore compared with a free net that had the same training.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any

import pandas as pd

from pangaia_sim.core.agents import Agent, CompiledAgent, RestrictedAgent
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.restrictions import OPTIONS
from pangaia_sim.core.strategies import kind_named, strategies_of
from pangaia_sim.core.wording import counted
from pangaia_sim.lab import nets
from pangaia_sim.lab.nets import renamed, restriction_of, unrestricted
from pangaia_sim.lab.reports.diagnosis.stored import stored_cost
from pangaia_sim.lab.store.jobs import Train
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
from pangaia_sim.lab.studies.requests import StrategiesRequest

FREE, CONTROL = "free", "control"
TRAINING_SHARE = 4  # A restricted net starts from the adapted one, and gets 1/4 of its games.


def _changed(held: pd.DataFrame, free: pd.DataFrame) -> float:
    """Return the share of games that a restriction gave another score or length."""
    both = held.merge(free, on=["deal", "seat"])
    unlike = (both["score_x"] != both["score_y"]) | (both["decisions_x"] != both["decisions_y"])
    return unlike.groupby(both["game_id_x"]).any().mean()


class Strategies:
    def __init__(self, plan: Plan, request: StrategiesRequest) -> None:
        self.request, self.seed = request, plan.design.seed
        self.training = plan.runs and (
            request.training or plan.training_games // TRAINING_SHARE or 1
        )
        if request.training and not plan.runs:
            raise InputError("training applies only to a study with adapt")
        self.subjects = subjects_of(plan, request.variants)
        self.words: dict[str, str] = {}
        for subject in self.subjects:
            if not isinstance(subject.agent, CompiledAgent):
                raise InputError(
                    f"only a compiled agent can be restricted, and {shown(subject.agent.name)} is "
                    "none; list one first, such as heuristic or net"
                )
            self.words |= strategies_of(subject.game)
        if request.names:
            names = [kind_named(name, self.words) for name in request.names]
            self.words = {name: self.words[name] for name in names}
        self.subjects = [subject for subject in self.subjects if self._restricted(subject)]
        if not self.subjects:
            raise InputError("the study's agent is already held from or to all of these")

    def _restricted(self, subject: Subject) -> list[Agent]:
        old = restriction_of(subject.agent)
        names = [name for name in strategies_of(subject.game) if name in self.words]
        names = [name for name in names if name not in (*old.never, *old.always)]
        return [nets.held(subject.agent, rule, name) for name in names for rule in OPTIONS]

    def _probe(self, subject: Subject, lineups: list[list[Agent]]) -> Probe:
        games = subject.games_for(self.request, subject.agent)
        return Probe(subject, lineups, games, self.seed)

    def _unadapted(self, subject: Subject) -> Probe:
        free = renamed(subject.agent, FREE)
        held = [subject.against(one, free) for one in self._restricted(subject)]
        return self._probe(subject, [[free], *held])

    def cost(self) -> str:
        games = trainings = 0
        for subject in self.subjects:
            probe, runs = self._unadapted(subject), len(subject.trainings)
            games += probe.size * (1 + runs)
            trainings += len(probe.lineups) * runs
        told = f"{counted(len(self.words), 'kind')} of move, {games:,} games"
        if not trainings:
            return told
        return (
            f"{told}, and {trainings:,} trainings of {self.training:,} games, which is "
            f"{trainings * self.training:,} in all. To train fewer, list the names that you need, "
            f'like strategies = ["{next(iter(self.words))}"]'
        )

    def measure(self, store: Store) -> dict[str, Any]:
        probes = list(map(self._unadapted, self.subjects))
        records = []
        for rows, probe in zip(play_probes(store, probes, "strategies"), probes, strict=True):
            free = rows[rows["lineup"] == FREE]
            for name, held in rows[rows["agent"] != FREE].groupby("agent", observed=True):
                found = stored_cost([held], [free]) | {"changed": _changed(held, free)}
                records.append(_record(probe.subject.setup_id, False, name) | found)
        records += self._adapted(store) if self.training else ()
        return {
            "margin": self.request.margin,
            "training": self.training,
            "agents": list(dict.fromkeys(subject.agent.name for subject in self.subjects)),
            "words": self.words,
            "costs": columns_of([pd.DataFrame(records)]),
        }

    def _learners(self, store: Store) -> Iterator[tuple[Subject, int, Agent, Train]]:
        """Yield for each setup and run the control, and then the restricted nets."""
        seed = own_seed(self.seed, "strategies")
        for subject in self.subjects:
            for run, adapting in enumerate(subject.trainings, 1):
                start = store.trained(subject.agent, adapting, search=False)
                rival = None if subject.game.cooperative else start
                for agent in (renamed(subject.agent, CONTROL), *self._restricted(subject)):
                    own = RestrictedAgent(unrestricted(start), restriction_of(agent))
                    training = Train.adapting(subject.game, own, self.training, seed, run)
                    yield subject, run, agent, dataclasses.replace(training, against=rival)

    def _adapted(self, store: Store) -> Iterator[dict[str, Any]]:
        runs: dict[tuple[int, str], list[pd.DataFrame]] = {}
        learners = list(self._learners(store))
        store.train([training for *_, training in learners])
        probes = []
        for subject, run, agent, training in learners:
            rival = renamed(as_adapted(store, subject, subject.agent, run - 1), FREE)
            probes.append(
                self._probe(subject, [subject.against(store.trained(agent, training), rival)])
            )
        for rows, (subject, _, agent, _) in zip(
            play_probes(store, probes, "strategies, adapted"), learners, strict=True
        ):
            own = rows.loc[rows["agent"] == agent.name, ["deal", "win"]]
            runs.setdefault((subject.setup_id, agent.name), []).append(own)
        for (setup_id, name), held in runs.items():
            if name != CONTROL:
                yield _record(setup_id, True, name) | stored_cost(held, runs[setup_id, CONTROL])


def _record(setup_id: int, adapted: bool, restriction: Any) -> dict[str, Any]:
    rule, _, name = restriction.partition("=")
    return {"setup_id": setup_id, "adapted": adapted, "strategy": name, "rule": rule}
