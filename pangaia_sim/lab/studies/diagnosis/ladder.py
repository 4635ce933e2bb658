"""A ladder of agents: each rung meets the one below, plays itself, and plays deals over again."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pangaia_sim.core.agents import Agent, CompiledAgent, agent
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.game import Game
from pangaia_sim.lab.estimates import Groups
from pangaia_sim.lab.nets import of_release
from pangaia_sim.lab.reports.diagnosis.stored import PARTY, STORED, stored_rates
from pangaia_sim.lab.stats.deals import decided
from pangaia_sim.lab.store.store import Store
from pangaia_sim.lab.studies.diagnosis.probes import (
    Probe,
    Subject,
    as_adapted,
    columns_of,
    play_probes,
    subjects_of,
)
from pangaia_sim.lab.studies.diagnosis.slips import Slipping
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.requests import LadderRequest

USUAL = ("net:skill=0", "net:skill=50", "net", "net:sims=16")
PLAIN = ("random", "uct:sims=8", "uct:sims=64")  # For a game that has no heuristic or network.
SLIPS = (0.02, 0.1)  # The result depends much on this rate, so a report shows two.
PLAYS = 16

Adapted = Callable[[Subject, Agent], Agent]


def _rungs(specs: Sequence[Any], games: Sequence[Game]) -> list[Agent]:
    rungs = list(map(agent, specs))
    for rung, game in itertools.product(rungs, games):
        rung.options(game)
    for lower, upper in itertools.combinations(rungs, 2):
        if lower.name == upper.name:
            raise InputError(
                f"two rungs are named {shown(lower.name)}; tell them apart with name=..."
            )
    return rungs


def _wins(rows: pd.DataFrame, subject: Subject) -> pd.DataFrame:
    seats = PARTY if subject.game.cooperative else rows["seat"]
    return rows.assign(setup_id=subject.setup_id, seat=seats)


def _changes(rows: pd.DataFrame, between: str, by: str, pairs: pd.DataFrame) -> pd.DataFrame:
    """Compare the win rates of pairs of a value of `between` and its `baseline`, deal by deal."""
    groups = Groups(rows, [between, by])
    cells = groups.names.reset_index(names="cell")
    baselines = cells.rename(columns={between: "baseline", "cell": "old"})
    both = pairs.merge(cells).merge(baselines)
    found = groups.paired("win", both[["cell", "old"]].rename(columns={"old": "baseline"}))
    both = both.merge(found.rename(columns={"baseline": "old"}))
    return both[[between, "baseline", by, *STORED, "before"]]


class Ladder:
    def __init__(self, plan: Plan, request: LadderRequest) -> None:
        self.request, self.seed = request, plan.design.seed
        self.subjects = subjects_of(plan, variants=True)
        self.climbed = subjects_of(plan, request.variants)
        games = [subject.game for subject in self.subjects]
        try:
            release = plan.design.conventions.net_release
            self.rungs = _rungs(of_release(request.rungs or USUAL, release), games)
        except InputError:
            if request.rungs:
                raise
            self.rungs = _rungs(PLAIN, games)
        compiled = [rung for rung in self.rungs if isinstance(rung, CompiledAgent)]
        quick = [rung for rung in compiled if not rung.options(games[0]).get("sims")]
        self.replayed = quick or compiled[:1]
        pairs = [
            (setup_id, baseline)
            for setup_id, case in enumerate(plan.cases)
            for baseline in case.baselines
            if _sides(case.game) == _sides(plan.cases[baseline].game)
        ]
        self.pairs = pd.DataFrame(pairs, columns=["setup_id", "baseline"], dtype=int)

    def _alone(self, adapted: Adapted, rung: Agent) -> list[Probe]:
        return [
            Probe(one, [[adapted(one, rung)]], one.games_for(self.request, rung), self.seed)
            for one in self.subjects
        ]

    def _steps(self, adapted: Adapted) -> list[Probe]:
        probes = []
        for subject, pair in itertools.product(self.climbed, itertools.pairwise(self.rungs)):
            lower, upper = (adapted(subject, rung) for rung in pair)
            games = min(subject.games_for(self.request, rung) for rung in pair)
            if not subject.game.cooperative:  # Parties are compared by their own games.
                lineups = [subject.against(upper, lower)]
                probes.append(Probe(subject, lineups, games, self.seed))
        return probes

    def _replays(self, adapted: Adapted) -> list[Probe]:
        probes = []
        for subject, rung, rate in itertools.product(self.climbed, self.replayed, SLIPS):
            inner: Any = adapted(subject, rung)
            plays: list[list[Agent]] = [[Slipping(inner, rate, n + 1)] for n in range(PLAYS)]
            deals = max(subject.games_for(self.request, rung) // PLAYS, 2)
            probes.append(Probe(subject, plays, deals, self.seed))
        return probes

    def cost(self) -> str:
        def same(subject: Subject, rung: Agent) -> Agent:
            return rung

        probes = [probe for rung in self.rungs for probe in self._alone(same, rung)]
        games = sum(probe.size for probe in (*probes, *self._steps(same), *self._replays(same)))
        return f"{len(self.rungs)} rungs, {games:,} games"

    def measure(self, store: Store) -> dict[str, Any]:
        alone = {rung.name: self._self_play(store, rung) for rung in self.rungs}
        rates, changes = [], []
        for name, rows in alone.items():
            rates.append(stored_rates(rows, ["setup_id", "seat"]).assign(rung=name))
            if len(self.pairs):
                paired = _changes(rows, "setup_id", "seat", self.pairs)
                changes.append(paired.assign(rung=name))
        return {
            "rungs": list(alone),
            "adapted": [one.name for one in self.rungs if self.subjects[0].adapts(one)],
            "rates": columns_of(rates),
            "changes": columns_of(changes),
            "steps": columns_of([*self._matches(store), *self._parties(alone)]),
            "plays": PLAYS,
            "luck": columns_of(list(self._luck(store))),
        }

    def _self_play(self, store: Store, rung: Agent) -> pd.DataFrame:
        probes = self._alone(partial(as_adapted, store), rung)
        played = play_probes(store, probes, f"ladder, {rung.name}")
        return pd.concat(itertools.starmap(_wins, zip(played, self.subjects, strict=True)))

    def _matches(self, store: Store) -> Iterator[pd.DataFrame]:
        """`mean` is the upper rung's win rate, and `before` what no step would give."""
        probes = self._steps(partial(as_adapted, store))
        for rows, probe in zip(play_probes(store, probes, "ladder, steps"), probes, strict=True):
            upper, lower, *_ = probe.lineups[0]
            yield stored_rates(rows[rows["agent"] == upper.name], []).assign(
                setup_id=probe.subject.setup_id, upper=upper.name, lower=lower.name,
                before=1 / probe.subject.game.players, party=False,
            ).drop(columns="games")  # fmt: skip

    def _parties(self, alone: dict[str, pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """Here `mean` is the upper rung's lead on the same deals."""
        rows = pd.concat(own.assign(upper=name) for name, own in alone.items())
        rows = rows[
            (rows["seat"] == PARTY) & rows["setup_id"].isin([s.setup_id for s in self.climbed])
        ]
        if len(rows):
            pairs = pd.DataFrame(itertools.pairwise(alone), columns=["baseline", "upper"])
            steps = _changes(rows, "upper", "setup_id", pairs)
            yield steps.rename(columns={"baseline": "lower"}).assign(party=True)

    def _luck(self, store: Store) -> Iterator[pd.DataFrame]:
        probes = self._replays(partial(as_adapted, store))
        for rows, probe in zip(play_probes(store, probes, "ladder, luck"), probes, strict=True):
            first: Any = probe.lineups[0][0]
            # A study's rows go by line-up, game and seat.
            wins = rows["win"].to_numpy().reshape(PLAYS, probe.games, -1)
            if found := decided(np.swapaxes(wins, 0, 1)):
                about = {"setup_id": probe.subject.setup_id, "rung": first.inner.name}
                yield pd.DataFrame([about | {"slips": first.rate, "deals": probe.games} | found])


def _sides(game: Game) -> int:
    """Win rates are compared only between setups in which the win is split the same way."""
    return 1 if game.cooperative else game.players
