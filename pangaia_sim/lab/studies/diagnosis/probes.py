"""What the parts of a diagnosis share: the setups that they look at, and their studies."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import pandas as pd

from pangaia_sim.core.agents import Agent
from pangaia_sim.core.digests import digest
from pangaia_sim.core.game import Game
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.lab.nets import is_net, kept_net, unrestricted
from pangaia_sim.lab.play.matches import lineup_for
from pangaia_sim.lab.play.schema import UNCHANGED
from pangaia_sim.lab.play.simulation import Lineup
from pangaia_sim.lab.studies.design import Design
from pangaia_sim.lab.studies.diagnosis.keys import Request
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.training import Nets, Training

FOLDER = "diagnosis"
COLUMNS = ["game_id", "setup_id", "lineup", "deal", "seat", "agent", "score", "win", "decisions"]
USUAL_GAMES = 4000  # Of a line-up, at most, unless the request gives its `games`.
LEAST_SEARCHED = 100


@dataclass(frozen=True)
class Subject:
    """One setup of the study, with the agent that plays it."""

    setup_id: int
    key: str  # The setup's digest.
    game: Game
    agent: Agent
    games: int  # That the study plays of it.
    is_variant: bool
    trainings: list[Training]  # Of its agent, one for each run. Without `adapt` there are none.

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
    for cell in plan.cells:
        case = plan.cases[cell.setup_id]
        is_variant = case.columns.get("variant", UNCHANGED) != UNCHANGED
        agents = [one for one in cell.lineup.agents if is_net(one) or not plan.runs]
        if agents and (variants or not is_variant):
            subject = Subject(
                cell.setup_id, case.key, case.game, agents[0], cell.games, is_variant, []
            )
            subject = found.setdefault(cell.setup_id, subject)
            if subject.agent.name in cell.nets and cell.run > len(subject.trainings):
                subject.trainings.append(cell.nets[subject.agent.name])
    return list(found.values())


def renamed(agent: Agent, name: str) -> Agent:
    made = copy.copy(agent)
    made.name = name
    return made


def own_seed(seed: int, purpose: str) -> int:
    """Return a seed whose deals are not the study's."""
    return int(digest([purpose, seed]), 16) >> 1


def columns_of(frames: Sequence[pd.DataFrame]) -> dict[str, list[Any]]:
    """Join DataFrames into plain data, by column."""
    frame = pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


class Probe(NamedTuple):
    """One study of a diagnosis. It keeps its folder while its first line-up stays the same."""

    kind: str
    subject: Subject
    lineups: list[list[Agent]]
    games: int
    seed: int
    sweep: dict[str, list[Any]] | None = None

    @property
    def size(self) -> int:
        """All its games."""
        setups = sum(map(len, self.sweep.values())) if self.sweep else 1
        lineups = (Lineup(self.subject.game, agents) for agents in self.lineups)
        return setups * sum(lineup.rounded(self.games) for lineup in lineups)

    @property
    def folder(self) -> Path:
        first = [[one.name, one.options(self.subject.game)] for one in self.lineups[0]]
        return Path(FOLDER, f"{self.kind}-{digest([self.subject.key, first, self.seed])}")

    @property
    def design(self) -> Design:
        game = self.subject.game
        design = Design(
            game=game.name, title=self.kind, seed=self.seed, games=self.games,
            setup=game.setup_dict, sweep=self.sweep or {},
        )  # fmt: skip
        return design.model_copy(update={"lineups": self.lineups})  # More than a file may list.


@dataclass
class Runner:
    """Plays and trains wherever the study does."""

    run: Callable[[Probe, Bar], pd.DataFrame]  # It gives at least the `COLUMNS` of the results.
    nets: Nets
    train: Callable[[Sequence[Training]], None]
    bar: Bar = field(default=no_bar)

    def play(self, probes: Sequence[Probe], label: str) -> Iterator[pd.DataFrame]:
        """Yield the results of each probe, under one progress bar."""
        with self.bar(label, sum(probe.size for probe in probes), 0) as advance:

            @contextlib.contextmanager
            def part(label: str, total: int, done: int) -> Iterator[Callable[[int], None]]:
                advance(done)
                yield advance

            for probe in probes:
                rows = self.run(probe, part)
                rows.attrs = {}
                yield rows[COLUMNS]

    def trained(self, agent: Agent, training: Training, search: bool = True) -> Agent:
        """Return a `net` with its name and options, and the weights that a training gave."""
        options = agent.options(training.game)
        if not search:
            own = unrestricted(agent).options(training.game)
            options = {key: value for key, value in options.items() if key not in own}
        weights = {"path": training.path, "checksum": self.nets.checksums[training.key]}
        return kept_net(agent.name, options | weights, self.nets.home)

    def adapted(self, subject: Subject, agent: Agent, run: int = 0) -> Agent:
        """Return an agent as one of the study's trainings left it, if that applies to it."""
        return self.trained(agent, subject.trainings[run]) if subject.adapts(agent) else agent


class Part(Protocol):
    """What one key asks for. Making one checks the request against the study."""

    def cost(self) -> str:
        """Say how much work it is."""

    def measure(self, runner: Runner) -> dict[str, Any]:
        """Do the work, and return its summary as plain data."""
