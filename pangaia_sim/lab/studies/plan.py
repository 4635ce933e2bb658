"""`Plan`: the jobs that a study asks for, all checked before a game is played."""

from __future__ import annotations

import copy
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pangaia_sim.core.agents import Agent, agent
from pangaia_sim.core.errors import InputError, shown, within
from pangaia_sim.core.game import Game
from pangaia_sim.core.learning import learner
from pangaia_sim.core.misfits import merged
from pangaia_sim.lab.nets import NET, is_net, of_release, renamed
from pangaia_sim.lab.play.schema import plain_data
from pangaia_sim.lab.play.simulation import Lineup
from pangaia_sim.lab.stats.estimator import critical_value
from pangaia_sim.lab.store.jobs import Play, Train, usual_games
from pangaia_sim.lab.studies import setup_keys
from pangaia_sim.lab.studies.cases import Case, cases_of
from pangaia_sim.lab.studies.design import MAX_STUDY_GAMES, Adapt, Design

MAX_MATCHUPS = 1000  # Setups times line-ups.


def deals_for(precision: float) -> int:
    """Enough deals for every seat's 95% interval to be this narrow, whatever the win rates."""
    return math.ceil((critical_value() / 2 / precision) ** 2)


@dataclass(frozen=True)
class Matchup:
    """One setup with one line-up, before adapting (run 0) or after one run of training."""

    setup_id: int
    run: int
    job: Play


class Plan:
    """Making one raises `InputError` at the design's first fault."""

    def __init__(self, design: Design) -> None:
        self.design, self.rules, self.seating = design, design.game, design.conventions.seating
        self.given = design.lineups or [design.agents]
        self.cases = self._cases()
        self._untrained: list[Agent] = []
        lineups = [self._lineups(case) for case in self.cases]
        self.adapt = self._adapt([lineup for own in lineups for lineup in own])
        self.matchups = [
            Matchup(setup_id, run, self._job(lineup, run))
            for setup_id, own in enumerate(lineups)
            for lineup in own
            for run in self._runs(lineup)
        ]
        self.games = sum(matchup.job.games for matchup in self.matchups)
        if self.games > MAX_STUDY_GAMES:
            raise InputError(f"it has {self.games:,} games; the limit is {MAX_STUDY_GAMES:,}")

    @property
    def runs(self) -> int:
        return self.adapt.runs if self.adapt else 0

    @property
    def is_open_ended(self) -> bool:
        """Whether its trainings are only first stages, which go on until they have levelled off."""
        return bool(self.adapt and not self.adapt.games)

    @property
    def training_games(self) -> int:
        """Of one run. In an open-ended plan that is the least, and two stages."""
        return (self.adapt.games or usual_games(self.cases[0].game)) if self.adapt else 0

    def with_trainings(self, successors: Mapping[str, Train]) -> Plan:
        """Return the plan in which other trainings take the places of some, given by their keys."""
        plan = copy.copy(self)
        plan.matchups = []
        for matchup in self.matchups:
            nets = {name: successors.get(one.key, one) for name, one in matchup.job.nets.items()}
            plan.matchups.append(replace(matchup, job=replace(matchup.job, nets=nets)))
        return plan

    @property
    def trainings(self) -> list[Train]:
        return list({one.key: one for c in self.matchups for one in c.job.nets.values()}.values())

    @property
    def misfits(self) -> dict[str, list[str]]:
        """By agent: the keys that it was not made for, and does not adapt to."""
        return merged(
            {one.name: one.misfit(matchup.job.lineup.game)}
            for matchup in self.matchups
            for one in matchup.job.lineup.agents
            if not (matchup.run or (self.adapt and is_net(one)))
        )

    def _cases(self) -> list[Case]:
        design, rules = self.design, self.rules
        with within("setup"):
            self.base = setup_keys.changed(rules, {}, design.setup)
        with within("sweep"):
            swept = setup_keys.dotted(rules, design.sweep).items()
            sweep = {
                key: setup_keys.checked_values(key, values, MAX_MATCHUPS) for key, values in swept
            }
        # Unless the design gives `players`, there is a seat for each agent of a line-up.
        sizes = sorted({len(agents) for agents in self.given if len(agents) > 1})
        if sizes and "players" not in self.base | sweep:
            if len(sizes) > 1:
                sweep = {"players": sizes} | sweep
            else:
                self.base["players"] = sizes[0]
        size = math.prod(map(len, sweep.values())) * (1 + len(design.variants))
        if size * len(self.given) > MAX_MATCHUPS:
            raise InputError(
                f"it has {size:,} setups for {len(self.given)} line-up(s); the limit is "
                f"{MAX_MATCHUPS:,} setups times line-ups"
            )
        return cases_of(rules, self.base, sweep, design.variants)

    def _lineups(self, case: Case) -> list[Lineup]:
        """Return the line-ups that fit a setup's seats. None may be left over."""
        game = case.game
        others = {one.game.players for one in self.cases} - {1, game.players}
        fitting = [agents for agents in self.given if len(agents) not in others] or self.given
        with within(case.label or "agents"):
            lineups = [self._lineup(game, agents) for agents in fitting]
            if self.design.adapt and not any(is_net(a) for one in lineups for a in one.agents):
                lineups.append(self._lineup(game, [NET]))
            _check_names(lineups)
        return lineups

    def _lineup(self, game: Game, agents: Sequence[Any]) -> Lineup:
        """Where no network is shipped, the `net` that adapts begins with one that knows nothing."""
        if NET in agents and self.design.adapt is not False and not has_shipped_network(game):
            fresh = renamed(learner().untrained(game.rules, 0), NET)
            self._untrained.append(fresh)
            agents = [fresh if one == NET else one for one in agents]
        return Lineup(game, of_release(agents, self.design.conventions.net_release), self.seating)

    def _adapt(self, lineups: list[Lineup]) -> Adapt | None:
        """If one setup needs adapted players then all get them, so that like meets like."""
        if self.design.adapt is not None:
            return self.design.adapt or None
        misfits = (a.misfit(one.game) for one in lineups for a in one.agents if is_net(a))
        return Adapt() if self._untrained or any(misfits) else None

    def _runs(self, lineup: Lineup) -> range:
        """A network that knows nothing is not worth measuring before it has adapted."""
        if not any(map(is_net, lineup.agents)):
            return range(1)
        return range(1 if any(map(self.starts_from_nothing, lineup.agents)) else 0, 1 + self.runs)

    def starts_from_nothing(self, agent: Agent) -> bool:
        return any(agent is one for one in self._untrained)

    def _job(self, lineup: Lineup, run: int) -> Play:
        design = self.design
        games = design.games or deals_for(design.precision or 1) * len(lineup.seatings)
        stage = self.training_games // 2 if self.is_open_ended else self.training_games
        nets = {
            one.name: Train.adapting(lineup.game, one, stage, design.seed, run)
            for one in lineup.agents
            if run and is_net(one)
        }
        return Play(lineup, design.seed, lineup.rounded(games), design.record, nets)


def has_shipped_network(game: Game) -> bool:
    try:
        agent(NET).options(game)
    except InputError:
        return False
    return True


def _check_names(lineups: Sequence[Lineup]) -> None:
    """Results tell line-ups and agents apart by their names alone."""
    if len({lineup.label for lineup in lineups}) < len(lineups):
        raise InputError("two line-ups are the same; tell agents apart with name=...")
    known: dict[str, Any] = {}
    for lineup in lineups:
        for name, options in plain_data(lineup.options).items():
            if known.setdefault(name, options) != options:
                raise InputError(f"two different agents have the name {shown(name)}")
