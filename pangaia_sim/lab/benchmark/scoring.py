"""`evaluate`: an agent's win rates and ratings on the tasks."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import pandas as pd

from pangaia_sim.core.agents import Agent, agent
from pangaia_sim.core.digests import digest
from pangaia_sim.core.errors import InputError, shown, unknown
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import MisfitWarning, merged, warn_of_misfits
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.games import make
from pangaia_sim.lab.benchmark.tasks import FROZEN_NETS, PARTY_GAMES, RIVALS, TASKS
from pangaia_sim.lab.play.matches import lineup_for, rate_of
from pangaia_sim.lab.play.simulation import simulate
from pangaia_sim.lab.stats.estimator import mean_of_independent

FORMAT = 1
QUICK = 8  # A quick run plays one game in so many.
OURS, ALL = "the agent", "all"


@dataclass(frozen=True)
class Scorecard:
    """`matches` has a row for each task and rival, and `ratings` one for each task.

    If every task was played, a last rating, of the task "all", is their mean.
    """

    agent: str
    quick: bool
    matches: pd.DataFrame
    ratings: pd.DataFrame
    skipped: dict[str, str]  # Why the agent cannot play a task.
    misfit: list[str]  # The setup keys in which some task differs from what it was made for.

    def to_dict(self) -> dict[str, Any]:
        tables = {name: getattr(self, name).to_dict("records") for name in ("matches", "ratings")}
        return {"format": FORMAT} | vars(self) | tables


class _Match(NamedTuple):
    task: str
    rival: str  # Empty for a party.
    setups: list[Game]
    games: int  # Of each setup.


def _chosen(patterns: Sequence[str]) -> list[str]:
    """A pattern may leave out the version."""

    def named(pattern: str) -> list[str]:
        if not isinstance(pattern, str):
            raise InputError(f"a task is named by text, not by {shown(pattern)}")
        wanted = pattern.strip().casefold()
        found = [n for n in TASKS if fnmatchcase(n, wanted) or fnmatchcase(n, f"{wanted}-v*")]
        if not found:
            raise InputError(unknown("task", pattern, TASKS))
        return found

    return list(dict.fromkeys(name for pattern in patterns for name in named(pattern)))


def _matches(name: str, ours: Agent, quick: bool) -> Iterator[_Match]:
    setups = [make(TASKS[name].game, **keys) for keys in TASKS[name].setups]
    for game in setups:
        ours.options(game)
    for rival, games in ({"": PARTY_GAMES} if setups[0].cooperative else RIVALS).items():
        each = games // len(setups) // (QUICK if quick else 1)
        yield _Match(name, rival, setups, each + -each % setups[0].players if rival else each)


def _played(match: _Match, ours: Agent, **how: Any) -> dict[str, Any]:
    runs = []
    for index, game in enumerate(match.setups):
        rival = f"net:checksum={FROZEN_NETS[game.name]}" if match.rival == "net" else match.rival
        seed = int(digest([match.task, match.rival, index]), 16) >> 1
        results = simulate(game, lineup_for(game, ours, rival), match.games, seed, **how)
        results.attrs = {}
        runs.append(results.assign(game_id=results["game_id"] + index * match.games))
    win_rate, low, high = rate_of(pd.concat(runs), OURS)
    about = {"task": match.task, "rival": match.rival, "games": match.games * len(runs)}
    return about | {"win_rate": win_rate, "low": low, "high": high}


def _mean(task: str, values: pd.Series, low: pd.Series, high: pd.Series) -> dict[str, Any]:
    rating, least, most = mean_of_independent(values, low, high)
    return {"task": task, "rating": rating, "low": least, "high": most}


def _ratings(matches: pd.DataFrame) -> pd.DataFrame:
    rows = [
        _mean(str(task), *(100 * part[name] for name in ("win_rate", "low", "high")))
        for task, part in matches.groupby("task", sort=False)
    ]
    if len(rows) == len(TASKS):
        rows.append(_mean(ALL, *(pd.DataFrame(rows)[name] for name in ("rating", "low", "high"))))
    return pd.DataFrame(rows)


def evaluate(
    spec: Any, tasks: str | Sequence[str] | None = None, *, quick: bool = False,
    workers: int | None = None, display: Bar = no_bar,
) -> Scorecard:  # fmt: skip
    """Score an agent on some tasks, in whose names * is a wildcard; by default on all it can play.

    A `quick` run plays an eighth of the games, and is not for publishing.
    """
    ours = copy.copy(agent(spec))
    name, ours.name = ours.name, OURS
    matches: list[_Match] = []
    skipped = {}
    for task in _chosen([tasks] if isinstance(tasks, str) else tasks or ["*"]):
        try:
            matches += _matches(task, ours, quick)
        except InputError as error:
            if tasks:
                raise InputError(f"{task}: {error}") from None
            skipped[task] = str(error)
    if not matches:
        raise InputError(f"{name} can play no task: {next(iter(skipped.values()))}")
    misfit = merged({name: ours.misfit(game)} for match in matches for game in match.setups)
    warn_of_misfits(misfit, "It is scored on them all the same.")
    with (
        warnings.catch_warnings(action="ignore", category=MisfitWarning),
        display("games", sum(m.games * len(m.setups) for m in matches), 0) as advance,
    ):
        rows = [_played(match, ours, workers=workers, progress=advance) for match in matches]
    played = pd.DataFrame(rows)
    return Scorecard(name, quick, played, _ratings(played), skipped, misfit.get(name, []))
