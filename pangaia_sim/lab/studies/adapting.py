"""Training a study's players until they have levelled off, and measuring what they gained."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import pandas as pd

from pangaia_sim.core.agents import Agent
from pangaia_sim.games import make
from pangaia_sim.lab.estimates import win_rates
from pangaia_sim.lab.nets import NET, handicaps_of, is_stock, renamed
from pangaia_sim.lab.play.matches import lineup_for
from pangaia_sim.lab.play.simulation import Lineup
from pangaia_sim.lab.reports.measures import NUMBER, SEATS, WORTH, Measure, measures_in
from pangaia_sim.lab.stats.aims import linearised, tally
from pangaia_sim.lab.stats.estimator import critical_value
from pangaia_sim.lab.stats.fitness import LEVEL
from pangaia_sim.lab.store.jobs import Play, Train, usual_games
from pangaia_sim.lab.store.store import Store
from pangaia_sim.lab.studies.measuring import Measuring, rows_of_runs
from pangaia_sim.lab.studies.plan import Matchup, Plan

LONGEST = 8  # An open-ended run stops at so many times the usual games.
# The games, over all runs, that show what a stage did to the players and to the measures.
MATCH_GAMES, MEASURE_GAMES = 2000, 5000
GAIN_GAMES = 3000  # And those against the agent that they began as.
# A measure has levelled off if it moves less: a share by so much, a number by so much of itself.
DRIFT, NUMBER_DRIFT = 0.02, 0.05
GAINING, MOVING = "testing if they still gain", "testing if the balance still moves"

Who: TypeAlias = tuple[int, str]  # A setup, and the name of an agent that adapts to it.
Runs: TypeAlias = dict[Who, list[Train]]


def _match(
    plan: Plan, agent: Agent, new: Train, old: Train | None, seed: int, games: int
) -> list[Play]:
    """Seat a trained `net` against what it was before. Two parties play apart, the new first."""
    game = new.game
    after, before = (renamed(agent, f"{agent.name} ({age})") for age in ("adapted", "unadapted"))
    lineups = [Lineup(game, lineup_for(game, after, before), plan.seating)]
    lineups += [Lineup(game, before, plan.seating)] if game.cooperative else []
    nets = {after.name: new, before.name: old} if old else {after.name: new}
    return [Play(lineup, seed, lineup.rounded(games), nets=nets) for lineup in lineups]


def _outcome(store: Store, matches: Sequence[list[Play]]) -> dict[str, Any]:
    """Return the new players' win rate over some matches, and the `share` that no gain gives."""
    new, *old = (
        pd.concat(games.rows() for games in store.play(jobs, None))
        for jobs in zip(*matches, strict=True)
    )
    rate = win_rates(new[new["agent"].str.endswith("(adapted)")], []).iloc[0]
    share = old[0]["win"].mean() if old else 1 / matches[0][0].lineup.game.players
    figures = {key: float(rate[key]) for key in ("win_rate", "low", "high")}
    return {"deals": int(rate["deals"]), **figures, "share": float(share)}


def _adapted(plan: Plan) -> list[tuple[Matchup, Agent]]:
    """Return each adapted agent of each setup and run, with the first matchup in which it plays."""
    found: dict[Any, tuple[Matchup, Agent]] = {}
    for matchup in plan.matchups:
        for one in matchup.job.lineup.agents:
            if one.name in matchup.job.nets:
                found.setdefault((matchup.setup_id, matchup.run, one.name), (matchup, one))
    return list(found.values())


def gains(plan: Plan, store: Store) -> list[dict[str, Any]]:
    """Play each adapted agent against the one that it began as."""
    records, matches = [], []
    for matchup, one in _adapted(plan):
        if not plan.starts_from_nothing(one):
            training = matchup.job.nets[one.name]
            games = min(matchup.job.games, math.ceil(GAIN_GAMES / plan.runs))
            about = {"setup_id": matchup.setup_id, "run": matchup.run, "agent": one.name}
            records.append(about | {"path": store.trainings.paths[training.key]})
            matches.append(_match(plan, one, training, None, plan.design.seed, games))
    store.play([job for match in matches for job in match], "testing what they gained")
    return [one | _outcome(store, [match]) for one, match in zip(records, matches, strict=True)]


def _moved(measure: Measure, before: pd.DataFrame, after: pd.DataFrame) -> bool:
    """Whether a measure changed, on the same deals, both clearly and by enough to matter."""
    tallies = (tally(rows, *measure.counts(rows)) for rows in (before, after))
    old, new = (linearised(one["total"], one["weight"]) for one in tallies)
    room = NUMBER_DRIFT * abs(old.mean()) if measure.unit == NUMBER else DRIFT
    return abs((new - old).mean()) > max(room, critical_value() * (new - old).sem())


def _stage_agent(store: Store, further: Sequence[Train]) -> Agent:
    return renamed(store.trained(further[0].start, further[0], search=False), NET)


def _stage_matches(plan: Plan, store: Store, further: Sequence[Train]) -> list[list[Play]]:
    """Seat each run against its stage before, on other deals than the study's own."""
    agent, games = _stage_agent(store, further), math.ceil(MATCH_GAMES / len(further))
    return [_match(plan, agent, one, one.after, one.first.seed, games) for one in further]


def _stage_games(store: Store, further: Sequence[Train]) -> list[list[Play]]:
    """Return the self-play of some runs before their last stage, and after it."""
    lineup = Lineup(further[0].game, _stage_agent(store, further))
    games = math.ceil(MEASURE_GAMES / len(further))
    return [
        [Play(lineup, one.first.seed, games, nets={NET: one}) for one in stage if one]
        for stage in ([one.after for one in further], further)
    ]


def _tests(plan: Plan, store: Store, further: Runs) -> dict[Who, dict[str, Any]]:
    """Say whether the last stage of some runs left the players, and the measures, as they were."""
    matches = {who: _stage_matches(plan, store, own) for who, own in further.items()}
    store.play([job for own in matches.values() for match in own for job in match], GAINING)
    tests = {who: _outcome(store, own) for who, own in matches.items()}
    level = {who: one["high"] <= one["share"] + LEVEL for who, one in tests.items()}
    if plan.is_open_ended:
        stages = {who: _stage_games(store, own) for who, own in further.items() if level[who]}
        store.play([job for own in stages.values() for jobs in own for job in jobs], MOVING)
        names = [SEATS, *(aim.measures for aim in Measuring(plan).aims)]
        for who, own in stages.items():
            before, after = (rows_of_runs(store, jobs) for jobs in own)
            measures = {one for name in names for one in measures_in(further[who][0].game, name)}
            level[who] = not any(_moved(m, before, after) for m in measures if m.unit != WORTH)
    return {who: one | {"levelled": level[who]} for who, one in tests.items()}


def _knows(training: Train) -> bool:
    """Whether it is the shipped network on the default setup, where it levelled off long ago."""
    start, game = training.start, training.game
    if not is_stock(start) or handicaps_of(start):
        return False
    return game.setup_dict == make(game.name, players=game.players).setup_dict


def levelled(plan: Plan, store: Store) -> tuple[Plan, list[dict[str, Any]]]:
    """Return the plan with its last trainings, and a record for each setup and adapting agent.

    The test is to train as long again. An open-ended plan does so in every run, keeps what they
    learn, and repeats it until little changes. Any other only tries it on its first run.
    """
    runs: Runs = {}
    for matchup, one in _adapted(plan):
        runs.setdefault((matchup.setup_id, one.name), []).append(matchup.job.nets[one.name])
    store.train(plan.trainings)
    usual = usual_games(plan.cases[0].game)
    tests = {who: {"levelled": plan.is_open_ended and _knows(own[0])} for who, own in runs.items()}
    # After a very short training, as much again gains little whatever is left to learn.
    learning = [w for w in runs if runs[w][0].games >= usual // 2 and not tests[w]["levelled"]]
    while learning:
        further = {
            who: [one.as_long_again() for one in runs[who][: None if plan.is_open_ended else 1]]
            for who in learning
        }
        store.train([one for own in further.values() for one in own])
        tests |= _tests(plan, store, further)
        if not plan.is_open_ended:
            break
        runs |= further
        learning = [
            who
            for who in learning
            if not tests[who]["levelled"] and runs[who][0].all_games < LONGEST * usual
        ]
    records = [
        {"setup_id": setup_id, "agent": name, "games": own[0].all_games} | tests[setup_id, name]
        for (setup_id, name), own in runs.items()
    ]
    return plan.with_trainings(
        {one.first.key: one for own in runs.values() for one in own}
    ), records
