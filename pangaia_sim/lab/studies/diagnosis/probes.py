"""What all diagnoses share: the setups that they look at, and their jobs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import pandas as pd

from pangaia_sim.core.agents import Agent
from pangaia_sim.core.digests import digest
from pangaia_sim.core.game import Game
from pangaia_sim.lab.nets import is_net
from pangaia_sim.lab.play.matches import lineup_for
from pangaia_sim.lab.play.schema import UNCHANGED
from pangaia_sim.lab.play.simulation import Lineup
from pangaia_sim.lab.store.jobs import Play, Train
from pangaia_sim.lab.store.store import Store
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.requests import Request

USUAL_GAMES = 4000  # Of a line-up, at most, unless the request gives its `games`.
LEAST_SEARCHED = 100


@dataclass(frozen=True)
class Subject:
    """One setup of the study, with the agent that plays it."""

    setup_id: int
    game: Game
    agent: Agent
    games: int  # That the study plays of it.
    is_variant: bool
    trainings: list[Train]  # Of its agent, one for each run. Without `adapt` there are none.

    def games_for(self, request: Request, agent: Agent, usual: int = USUAL_GAMES) -> int:
        """Return the games of a line-up. With an agent that searches, it has fewer."""
        games, sims = request.games or min(self.games, usual), agent.options(self.game).get("sims")
        fewer = 2 * games // max(sims, 2) if isinstance(sims, int) else games
        return max(fewer, min(games, LEAST_SEARCHED))

    def against(self, one: Agent, others: Agent) -> list[Agent]:
        return lineup_for(self.game, one, others)

    def adapts(self, agent: Agent) -> bool:
        """Whether an agent has the network from which the study's trainings start."""
        if not (self.trainings and is_net(agent)):
            return False
        return agent.options(self.game)["checksum"] == self.agent.options(self.game)["checksum"]


def subjects_of(plan: Plan, variants: bool) -> list[Subject]:
    """A setup's agent is the first of its first line-up, or with `adapt` its first `net`."""
    found: dict[int, Subject] = {}
    for matchup in plan.matchups:
        case = plan.cases[matchup.setup_id]
        is_variant = case.columns.get("variant", UNCHANGED) != UNCHANGED
        job = matchup.job
        agents = [one for one in job.lineup.agents if is_net(one) or not plan.adapt]
        if agents and (variants or not is_variant):
            subject = Subject(matchup.setup_id, case.game, agents[0], job.games, is_variant, [])
            subject = found.setdefault(matchup.setup_id, subject)
            if subject.agent.name in job.nets and matchup.run > len(subject.trainings):
                subject.trainings.append(job.nets[subject.agent.name])
    return list(found.values())


def own_seed(seed: int, purpose: str) -> int:
    """Return a seed whose deals are not the study's."""
    return int(digest([purpose, seed]), 16) >> 1


def columns_of(frames: Sequence[pd.DataFrame]) -> dict[str, list[Any]]:
    """Join DataFrames into plain data, by column."""
    frame = pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


class Probe(NamedTuple):
    """Some line-ups in one setup, or with `sweep` in one setup for each value of a key."""

    subject: Subject
    lineups: list[list[Agent]]
    games: int
    seed: int
    sweep: dict[str, list[Any]] | None = None

    def jobs(self) -> list[Play]:
        game = self.subject.game
        changes = [{key: v} for key, values in (self.sweep or {}).items() for v in values]
        setups = [Game(game.rules, game.setup_dict | change) for change in changes] or [game]
        lineups = [Lineup(setup, agents) for setup in setups for agents in self.lineups]
        return [Play(lineup, self.seed, lineup.rounded(self.games)) for lineup in lineups]

    @property
    def size(self) -> int:
        """All its games."""
        return sum(job.games for job in self.jobs())


def play_probes(store: Store, probes: Sequence[Probe], label: str) -> Iterator[pd.DataFrame]:
    """Yield the rows of each probe: by setup, line-up, game and seat."""
    jobs = [probe.jobs() for probe in probes]
    played = iter(store.play([job for own in jobs for job in own], label))
    for probe, own in zip(probes, jobs, strict=True):
        parts = []
        for number in range(len(own)):
            rows = next(played).rows()
            ids = rows["game_id"] * len(own) + number
            parts.append(rows.assign(game_id=ids, setup_id=number // len(probe.lineups)))
        yield pd.concat(parts, ignore_index=True)


def as_adapted(store: Store, subject: Subject, agent: Agent, run: int = 0) -> Agent:
    """Return an agent as one of the study's trainings left it, if that applies to it."""
    return store.trained(agent, subject.trainings[run]) if subject.adapts(agent) else agent


class Diagnosis(Protocol):
    """What one key asks for. Making one checks the request against the study."""

    def cost(self) -> str:
        """Say how much work it is."""

    def measure(self, store: Store) -> dict[str, Any]:
        """Do the work, and return its summary as plain data."""
