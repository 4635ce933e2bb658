"""What a study's trainings were worth: how much each gained, and whether more would gain more."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pangaia_sim.core.agents import Agent
from pangaia_sim.lab.estimates import win_rates
from pangaia_sim.lab.nets import renamed
from pangaia_sim.lab.play.matches import lineup_for
from pangaia_sim.lab.play.simulation import Lineup
from pangaia_sim.lab.stats.fitness import LEVEL
from pangaia_sim.lab.store.jobs import Play, Train, usual_games
from pangaia_sim.lab.store.store import Store
from pangaia_sim.lab.studies.plan import Matchup, Plan

MATCH_GAMES = 2000


class Match(NamedTuple):
    """A trained `net` in one seat against the one that it began as. Two parties play apart."""

    start: Agent
    training: Train
    games: int

    def jobs(self, plan: Plan) -> list[Play]:
        game, start = self.training.game, self.start
        new, old = (renamed(start, f"{start.name} ({state})") for state in ("adapted", "unadapted"))
        lineups = [Lineup(game, lineup_for(game, new, old), plan.seating)]
        lineups += [Lineup(game, old, plan.seating)] if game.cooperative else []
        return [
            Play(lineup, plan.design.seed, lineup.rounded(self.games), plan.design.record, nets)
            for lineup, nets in zip(lineups, ({new.name: self.training}, {}), strict=False)
        ]


def _measured(plan: Plan, store: Store, matches: Sequence[Match], label: str) -> Iterator[Any]:
    """Yield each match's win rate and interval. `share` is the rate that no gain would give."""
    jobs = [match.jobs(plan) for match in matches]
    played = iter(store.play([job for own in jobs for job in own], label))
    for job, *before in jobs:
        rows = next(played).rows()
        rate = win_rates(rows[rows["agent"].isin(list(job.nets))], []).iloc[0]
        share = next(played).rows()["win"].mean() if before else 1 / job.lineup.game.players
        figures = {key: float(rate[key]) for key in ("win_rate", "low", "high")}
        yield {"deals": int(rate["deals"]), **figures, "share": float(share)}


def _adapted(plan: Plan) -> list[tuple[Matchup, Agent]]:
    """Return each adapted agent of each setup and run, with the first matchup in which it plays."""
    found: dict[Any, tuple[Matchup, Agent]] = {}
    for matchup in plan.matchups:
        for one in matchup.job.lineup.agents:
            if one.name in matchup.job.nets:
                found.setdefault((matchup.setup_id, matchup.run, one.name), (matchup, one))
    return list(found.values())


def _gains(plan: Plan, store: Store) -> Iterator[dict[str, Any]]:
    adapted = [
        (matchup, one) for matchup, one in _adapted(plan) if not plan.starts_from_nothing(one)
    ]
    matches = [
        Match(one, matchup.job.nets[one.name], min(matchup.job.games, MATCH_GAMES))
        for matchup, one in adapted
    ]
    found = _measured(plan, store, matches, "gains")
    for (matchup, one), match, figures in zip(adapted, matches, found, strict=True):
        about = {"setup_id": matchup.setup_id, "run": matchup.run, "agent": one.name}
        yield about | figures | {"path": store.trainings.paths[match.training.key]}


def tests_levelling(plan: Plan) -> bool:
    """After a very short training, as much again gains little whatever is left to learn."""
    return 2 * plan.training_games >= usual_games(plan.cases[0].game)


def further_trainings(plan: Plan) -> int:
    first_runs = {
        matchup.job.nets[one.name].key for matchup, one in _adapted(plan) if matchup.run == 1
    }
    return len(first_runs) if tests_levelling(plan) else 0


def _levelling(plan: Plan, store: Store) -> list[dict[str, Any]]:
    """Train the first run of each setup as long again, and play it against itself as it was."""
    first_runs = [(matchup, one) for matchup, one in _adapted(plan) if matchup.run == 1]
    records = [{"setup_id": c.setup_id, "agent": a.name, "levelled": False} for c, a in first_runs]
    if not tests_levelling(plan):
        return records
    matches = []
    for matchup, one in first_runs:
        first = matchup.job.nets[one.name]
        start = store.trained(one, first, search=False)
        again = Train.adapting(first.game, start, first.games, plan.design.seed, run=0)
        matches.append(Match(start, again, MATCH_GAMES))
    found = _measured(plan, store, matches, "levelling off")
    return [
        record | figures | {"levelled": figures["high"] <= figures["share"] + LEVEL}
        for record, figures in zip(records, found, strict=True)
    ]


def adaptation(plan: Plan, store: Store) -> dict[str, Any]:
    """Return the provenance's entry on adapting."""
    sizes = {"games": plan.training_games, "runs": plan.runs}
    return sizes | {"gains": list(_gains(plan, store)), "levelling": _levelling(plan, store)}
