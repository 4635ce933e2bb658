"""Measuring what a study asks about, in each setup, for each line-up and each further skill."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pangaia_sim.core.agents import Agent, CompiledAgent
from pangaia_sim.core.errors import InputError, shown, unknown, within
from pangaia_sim.core.game import Game
from pangaia_sim.core.strategies import declared
from pangaia_sim.lab import nets
from pangaia_sim.lab.play.matches import lineup_for
from pangaia_sim.lab.play.simulation import Lineup
from pangaia_sim.lab.reports.measures import NUMBER, SEATS, WORTH, Measure, measures_in, names_in
from pangaia_sim.lab.stats.aims import deviations, estimate_of, lead, tally
from pangaia_sim.lab.stats.claims import TOLERANCE
from pangaia_sim.lab.stats.fitness import stalled
from pangaia_sim.lab.stats.rows import by_case
from pangaia_sim.lab.store.jobs import Play
from pangaia_sim.lab.store.keys import AgentKeys
from pangaia_sim.lab.store.store import Store
from pangaia_sim.lab.studies.aims import Aim
from pangaia_sim.lab.studies.diagnosis.probes import columns_of
from pangaia_sim.lab.studies.plan import Plan

MOST_GAMES = 200_000  # Of one job, which is read whole.
FULL_RUNS = 2  # Further line-ups play the games of so many runs, shared among all the runs.
FREE = "free"


class Players(NamedTuple):
    """Who plays one setup: a job for each training run, or one without adapting."""

    setup_id: int
    jobs: list[Play]
    games: int  # Of each run, for a line-up that is derived from theirs.
    skill: int | None = None  # If it is one of the study's further skills.

    @property
    def lineup(self) -> Lineup:
        return self.jobs[0].lineup

    def seating(self, agents: Sequence[Agent], **how: Any) -> Players:
        """Seat agents that have the networks of its first agent."""
        lineup, first = Lineup(self.lineup.game, list(agents)), self.lineup.agents[0].name
        games = lineup.rounded(self.games)
        jobs = [
            Play(lineup, job.seed, games, nets=_shared(agents, job.nets.get(first)))
            for job in self.jobs
        ]
        return self._replace(jobs=jobs, **how)

    def held(self, kind: str) -> list[Players]:
        """Return the players with and without a kind of move. Their first agents are compared."""
        game, agent = self.lineup.game, self.lineup.agents[0]
        free = nets.renamed(agent, FREE)
        sides = [free, nets.held(agent, "never", kind)]
        if declared(game.rules).named(game.setup)[kind].exclusive:
            sides[0] = nets.held(agent, "always", kind)
        return [
            self.seating([agent] if one is free else lineup_for(game, one, free)) for one in sides
        ]


def _shared(agents: Sequence[Agent], training: Any) -> dict[str, Any]:
    return {one.name: training for one in agents if training}


class Measuring:
    """The `aims` of a study, and the `players` for whom they are measured."""

    def __init__(self, plan: Plan) -> None:
        self.plan, design = plan, plan.design
        self.aims = design.target.aims if design.target else []
        named = {aim.name for aim in self.aims}
        self.aims += [Aim(text, text) for text in design.measures if text not in named]
        if design.skills and not self.aims:
            shared = any(case.game.cooperative for case in plan.cases)
            self.aims = [Aim("win", "win") if shared else Aim(SEATS, SEATS, equal=True)]
        self.players = list(self._players()) if self.aims else []

    def _players(self) -> Iterator[Players]:
        for setup_id, matchups in itertools.groupby(
            self.plan.matchups, lambda matchup: matchup.setup_id
        ):
            lineups = []
            for _, own in itertools.groupby(matchups, lambda matchup: matchup.job.lineup.label):
                stock, *adapted = (matchup.job for matchup in own)
                most = stock.lineup.rounded(min(stock.games, MOST_GAMES))
                jobs = [dataclasses.replace(job, games=most) for job in adapted or [stock]]
                lineups.append(
                    Players(setup_id, jobs, -(-most * FULL_RUNS // max(len(jobs), FULL_RUNS)))
                )
            lineups.sort(key=lambda one: not one.jobs[0].nets)
            labels = [one.lineup.label for one in lineups]
            yield from lineups
            yield from (p for p in self._further_skills(lineups[0]) if p.lineup.label not in labels)

    def _further_skills(self, first: Players) -> Iterator[Players]:
        design, (agent, *others) = self.plan.design, first.lineup.agents
        dialled = nets.is_net(agent) and not (others or agent.options(first.lineup.game)["sims"])
        if design.skills and not dialled:
            raise InputError("skills need a first line-up of one net, without a search")
        own = nets.unrestricted(agent).skill if dialled else None
        usual = nets.LEVELS.values() if design.target and own == nets.FULL_SKILL else ()
        for skill in usual if design.skills is None else design.skills:
            if skill != own:
                yield first.seating([nets.at_skill(agent, skill)], skill=skill)

    def check(self, games: Sequence[Game] = ()) -> None:
        """Refuse an aim that means nothing. A name may be that of any setup, or of these games."""
        games = list(dict.fromkeys([*(case.game for case in self.plan.cases), *games]))
        sample = _sample(games) if self.aims else pd.DataFrame()
        for aim in self.aims:
            with within(f"the measure {shown(aim.name)}"):
                _check_names(aim, games, sample)
                for players in self.players:
                    self._check_players(aim, players.lineup)

    def _check_players(self, aim: Aim, lineup: Lineup) -> None:
        game, measures = lineup.game, measures_in(lineup.game, aim.measures)
        for one in measures:
            if (one.seat or 0) >= game.players:
                raise InputError(f"seat must be from 0 to {game.players - 1}, not {one.seat}")
            if one.unit == WORTH and not isinstance(lineup.agents[0], CompiledAgent):
                raise InputError("a worth needs a compiled agent first, such as heuristic or net")
            if one.unit != NUMBER and aim.ends and not -1 <= min(aim.ends) <= max(aim.ends) <= 1:
                raise InputError("its goal is a share, like 0.5 for 50%")
        wins = [one.seat for one in measures if one.column == "win" and not one.per]
        if game.cooperative and aim.equal and len(wins) > 1:
            raise InputError("all seats win together here, so they are even; aim at a win_rate")
        if not game.cooperative and None in wins:
            raise InputError("say whose win_rate is meant, like seat = 0 for the first")
        # A strong agent wins from any seat, which would make every setup's seats look even.
        kinds = {AgentKeys().of(one, game) for one in lineup.agents}
        needed = self.plan.design.conventions.seats_need_equal_agents and not game.cooperative
        if wins and len(kinds) > 1 and needed:
            raise InputError("seats are compared between equal agents; name one for all seats")

    def _needed(self, players: Players) -> dict[str, list[Players]]:
        """By kind of move, the players whose games give its worth."""
        game = players.lineup.game
        measures = (one for aim in self.aims for one in measures_in(game, aim.measures))
        return {one.column: players.held(one.column) for one in measures if one.unit == WORTH}

    def _further(self) -> Iterator[Play]:
        for players in self.players:
            held = itertools.chain(*self._needed(players).values())
            sides = {one.lineup.label: one for one in (*held, players)}
            if players.skill is None:  # The study has played their games, which are the free ones.
                del sides[players.lineup.label]
            for one in sides.values():
                yield from one.jobs

    @property
    def games(self) -> int:
        """Those that it plays besides the study's own."""
        return sum(job.games for job in self._further())

    def measure(self, store: Store, label: str | None = None) -> dict[str, Any]:
        """Return as plain data each measure's estimate, and that which its aim is judged by."""
        store.play(list(self._further()), label)
        records = [pair for players in self.players for pair in self._records(store, players)]
        values, tested = (pd.DataFrame([pair[n] for pair in records]) for n in range(2))
        return {"values": columns_of([values]), "tested": columns_of([tested])}

    def _records(self, store: Store, players: Players) -> Iterator[tuple[Any, Any]]:
        lineup, rows = players.lineup, rows_of_runs(store, players.jobs)
        wins: dict[str, pd.DataFrame] = {}

        def won(side: Players) -> pd.DataFrame:
            if (name := side.lineup.agents[0].name) not in wins:
                played = rows_of_runs(store, side.jobs)
                own = played["agent"] == name
                wins[name] = tally(played, played["win"] * own, own)
            return wins[name]

        worths = {kind: lead(*map(won, sides)) for kind, sides in self._needed(players).items()}
        about = {"setup_id": players.setup_id, "who": lineup.label, "skill": players.skill}
        about |= {"adapted": bool(players.jobs[0].nets)}
        for aim in self.aims:
            measures = measures_in(lineup.game, aim.measures)
            tallies = [
                worths[one.column] if one.unit == WORTH else tally(rows, *one.counts(rows))
                for one in measures
            ]
            yield from (
                (about | value, tested) for value, tested in _judged(aim, measures, tallies)
            )


def _judged(
    aim: Aim, measures: Sequence[Measure], tallies: Sequence[pd.DataFrame]
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Measures that are to be equal, or are only ranked, are judged by their gap from the mean."""
    values = list(map(estimate_of, tallies))
    compared = not aim.ends and len(measures) > 1
    tested = list(map(estimate_of, deviations(tallies))) if compared else values
    mean = pd.Series([one["mean"] for one in values], dtype=float).mean()
    for one, value, test in zip(measures, values, tested, strict=True):
        least, most = (end if np.isfinite(end) else None for end in aim.bounds(one.unit, TOLERANCE))
        named = {"aim": aim.name, "measure": one.label, "name": one.name, "unit": one.unit}
        wanted = {
            "compared": compared,
            "goal": mean if compared else aim.goal,
            "exact": aim.low == aim.high,
        }
        wanted |= {"scale": aim.scale(one.unit, mean), "least": least, "most": most}
        yield named | wanted | value, test


def rows_of_runs(store: Store, jobs: Sequence[Play]) -> pd.DataFrame:
    """Return the numbered rows of one job for each training run."""
    runs = (games.rows().drop(columns="moves", errors="ignore") for games in store.play(jobs, None))
    parts = [rows.assign(training_run=run) for run, rows in enumerate(runs, 1)]
    rows = by_case(pd.concat(parts, ignore_index=True))
    return rows.assign(stalled=stalled(rows))


def _sample(games: Sequence[Game]) -> pd.DataFrame:
    """Return no rows, with every column that the results of some setups have."""
    columns: dict[str, pd.Series] = {}
    for game in games:
        lineup = Lineup(game, ["random"])
        lineup.named = game.rules.named_columns.names(game.setup)
        columns |= dict(lineup.play(0, 0, 1, workers=1).head(0).items())
    return pd.DataFrame(columns).drop(columns="moves", errors="ignore")


def _check_names(aim: Aim, games: Sequence[Game], sample: pd.DataFrame) -> None:
    others = list(dict.fromkeys(name for game in games for name in names_in(game)))
    is_title = any(aim.measures.casefold() == name.casefold() for name in others)
    for text in [aim.measures] if is_title else aim.measures.split(","):
        if not any(measures_in(game, text) for game in games):
            raise InputError(unknown("measure", text.strip(), others))
    groups = [measures_in(game, aim.measures) for game in games]
    for one in dict.fromkeys(itertools.chain(*groups)):
        if one.unit != WORTH:
            one.check(sample, others)
    if aim.equal and min(map(len, groups)) < 2 and aim.measures != SEATS:
        raise InputError("to be equal it needs several measures, with commas between them")
    if not aim.ends and len({one.unit for group in groups for one in group}) > 1:
        raise InputError("shares, worths and other numbers cannot be compared; name them apart")
