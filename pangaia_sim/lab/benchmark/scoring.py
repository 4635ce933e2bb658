"""`evaluate`: an agent's win rates and ratings on the tasks."""

from __future__ import annotations

import copy
import warnings
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pangaia_sim.core.agents import Agent, agent
from pangaia_sim.core.digests import digest
from pangaia_sim.core.errors import InputError, shown, unknown
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import MisfitWarning, merged, warn_of_misfits
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.games import make
from pangaia_sim.lab.benchmark.cards import Scorecard
from pangaia_sim.lab.benchmark.tasks import FROZEN_NETS, LADDER, PARTY_GAMES, RIVALS, TASKS
from pangaia_sim.lab.play.matches import lineup_for, rate_of
from pangaia_sim.lab.play.simulation import simulate
from pangaia_sim.lab.stats.estimator import mean_of_independent
from pangaia_sim.lab.stats.ratings import rating_against
from pangaia_sim.lab.stats.seeds import score_of

QUICK = 8  # A quick run plays one game in so many.
OURS, ALL = "the agent", "all"
RATING = ["task", "rating", "low", "high"]


class _Plan(NamedTuple):
    task: str
    setups: list[Game]
    games: dict[str, int]  # In each setup, by rival. That of a party is "".


def _chosen(pattern: str) -> list[str]:
    """A pattern that leaves out the version means the first that it fits."""
    if not isinstance(pattern, str):
        raise InputError(f"a task is named by text, not by {shown(pattern)}")
    wanted = pattern.strip().casefold()
    found = [n for n in TASKS if fnmatchcase(n, wanted) or fnmatchcase(n, f"{wanted}-v*")]
    if not found:
        raise InputError(unknown("task", pattern, TASKS))
    return [name for name in found if "-v" in wanted or name[-1] == found[0][-1]]


def _own(ours: Agent, name: str) -> Any:
    """An attribute of the object that a user gave as the agent, or None."""
    return getattr(getattr(ours, "inner", ours), name, None)


def _plan(name: str, ours: Agent, quick: bool) -> _Plan:
    task = TASKS[name]
    setups = [make(task.game, **keys) for keys in task.setups]
    for game in setups:
        ours.options(game)
    if task.steps and not _own(ours, "adapted"):
        raise InputError("the agent has no method adapted(game, steps)")
    rivals = {"": PARTY_GAMES} if setups[0].cooperative else LADDER if task.ladder else RIVALS
    each = {rival: n // len(setups) // (QUICK if quick else 1) for rival, n in rivals.items()}
    whole = {rival: n + -n % setups[0].players if rival else n for rival, n in each.items()}
    return _Plan(name, setups, whole)


def _as_ours(spec: Any) -> Agent:
    ours = copy.copy(agent(spec))
    ours.name = OURS
    return ours


def _played(plan: _Plan, ours: Agent, **how: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a task's matches and deals."""
    task, matches, deals = TASKS[plan.task], [], []
    players = [
        _as_ours(_own(ours, "adapted")(game, task.steps)) if task.steps else ours
        for game in plan.setups
    ]
    for rival, games in plan.games.items():
        runs = []
        for index, (game, player) in enumerate(zip(plan.setups, players, strict=True)):
            frozen = f"net:checksum={FROZEN_NETS[game.name]}" if rival == "net" else rival
            # All rungs meet the same deals, and so does an agent before and after it adapts.
            origin = [task.game, task.ladder, index] if task.ladder else [plan.task, rival, index]
            seed = int(digest(origin), 16) >> 1
            results = simulate(game, lineup_for(game, player, frozen), games, seed, **how)
            results.attrs = {}
            runs.append(results.assign(game_id=results["game_id"] + index * games))
        results, about = pd.concat(runs), {"task": plan.task, "rival": rival}
        win_rate, low, high = rate_of(results, OURS)
        weight = games / sum(plan.games.values()) if task.ladder else 1 / len(plan.games)
        rates = {"win_rate": win_rate, "low": low, "high": high, "weight": weight}
        matches.append(about | {"games": games * len(runs)} | rates)
        wins = results[results["agent"] == OURS].groupby("deal", sort=False)["win"].mean()
        deals.append(pd.DataFrame(about | {"deal": wins.index, "win": wins.to_numpy()}))
    return pd.DataFrame(matches), pd.concat(deals, ignore_index=True)


def weighted(deals: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    """Spread the `weight` of each of one task's matches over its deals."""
    rivals = deals["rival"]
    return deals.assign(
        weight=rivals.map(matches.set_index("rival")["weight"] / rivals.value_counts())
    )


def on_scale(matches: pd.DataFrame, score: pd.DataFrame) -> tuple[Any, ...]:
    """Return a task's `RATING`, from an estimate of its share of the wins."""
    task, shares = matches["task"].iloc[0], score.iloc[0][["mean", "low", "high"]]
    if not (ladder := TASKS[task].ladder):
        return task, *(100 * shares)
    if list(matches["rival"]) != list(LADDER):
        raise InputError(f"a scorecard's rivals in {task} are not those of the ladder")
    rungs = np.array(ladder)
    return task, *(rating_against(rungs, matches["games"].to_numpy(), share) for share in shares)


def rating_text(row: Any) -> str:
    if row.task in TASKS and TASKS[row.task].ladder:
        return f"{row.rating:.0f} Elo ({row.low:.0f} to {row.high:.0f})"
    return f"{row.rating:.1f} ({row.low:.1f} to {row.high:.1f})"


def _rating(matches: pd.DataFrame, deals: pd.DataFrame) -> tuple[Any, ...]:
    if TASKS[task := matches["task"].iloc[0]].ladder:
        return on_scale(matches, score_of(weighted(deals, matches).assign(seed=0)))
    return task, *mean_of_independent(*100 * matches[["win_rate", "low", "high"]].to_numpy().T)


def _with_mean(ratings: pd.DataFrame) -> pd.DataFrame:
    first = ratings[ratings["task"].isin(all_tasks := _chosen("*-v1"))]
    if len(first) == len(all_tasks):
        ratings.loc[len(ratings)] = ALL, *mean_of_independent(*np.array(first[RATING[1:]]).T)
    return ratings


def evaluate(
    spec: Any, tasks: str | Sequence[str] | None = None, *, quick: bool = False,
    workers: int | None = None, display: Bar = no_bar,
) -> Scorecard:  # fmt: skip
    """Score an agent on some tasks, in whose names * is a wildcard; by default on version 1.

    Of those that a wildcard fits, it skips any that it cannot play. A `quick` run plays an eighth
    of the games, and is not for publishing.
    """
    name = (given := agent(spec)).name
    ours, plans, skipped = _as_ours(given), {}, {}
    for pattern in [tasks] if isinstance(tasks, str) else tasks or ["*"]:
        for task in (chosen := _chosen(pattern)):
            try:
                plans[task] = _plan(task, ours, quick)
            except InputError as error:
                skipped[task] = str(error)
        if not plans.keys() & chosen:
            raise InputError(f"{name} cannot play {chosen[0]}: {skipped[chosen[0]]}")
    misfit = merged({name: ours.misfit(game)} for plan in plans.values() for game in plan.setups)
    warn_of_misfits(misfit, "It is scored on them all the same.")
    games = sum(sum(plan.games.values()) * len(plan.setups) for plan in plans.values())
    before = Counter(_own(ours, "tally"))
    with (
        warnings.catch_warnings(action="ignore", category=MisfitWarning),
        display("games", games, 0) as advance,
    ):
        played = [_played(plan, ours, workers=workers, progress=advance) for plan in plans.values()]
    matches, deals = (pd.concat(parts, ignore_index=True) for parts in zip(*played, strict=True))
    ratings = _with_mean(pd.DataFrame([_rating(*tables) for tables in played], columns=RATING))
    tally = {what: count - before[what] for what, count in Counter(_own(ours, "tally")).items()}
    return Scorecard(name, quick, matches, ratings, skipped, misfit.get(name, []), deals, tally)
