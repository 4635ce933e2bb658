"""Measuring one agent against a rival, in any kind of game."""

from __future__ import annotations

from typing import Any, NamedTuple

import pandas as pd

from pangaia_sim.core.agents import Agent, agent
from pangaia_sim.core.game import Game
from pangaia_sim.lab.estimates import differences, percent, win_rates
from pangaia_sim.lab.play.simulation import simulate


class Rate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return percent(*self)


def lineup_for(game: Game, one: Any, others: Any) -> list[Any]:
    """Return the line-up in which one agent is measured. A party is all of that agent."""
    return [one] if game.cooperative else [one, *[others] * (game.players - 1)]


def rate_of(results: pd.DataFrame, name: str) -> Rate:
    return Rate(*win_rates(results).set_index("agent").loc[name, ["win_rate", "low", "high"]])


class MatchResult(NamedTuple):
    games: int
    wins: Rate
    rival_wins: Rate
    gain: Rate | None  # In co-operation: how much more often it wins than the rival.


def match(game: Game, one: Any, rival: Any, games: int, seed: int, **how: Any) -> MatchResult:
    """Play one seat against rivals. In co-operation, each of the two plays the deals by itself."""
    both: list[Agent] = [agent(one), agent(rival)]
    lineups = [lineup_for(game, *both)] + ([both[1:]] if game.cooperative else [])
    runs = [simulate(game, lineup, games, seed, **how) for lineup in lineups]
    gain = None
    if game.cooperative:
        gap = differences(pd.concat(runs), "win", [], between="agent", baseline=both[1].name)
        gain = Rate(*gap.iloc[0][["difference", "low", "high"]])
    rates = rate_of(runs[0], both[0].name), rate_of(runs[-1], both[1].name)
    return MatchResult(runs[0]["game_id"].nunique(), *rates, gain)
