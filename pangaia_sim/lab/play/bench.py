"""How fast a game runs on one core. Rates are per second of CPU time, after a warm-up."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np

from pangaia_sim.core.agents import agent
from pangaia_sim.core.game import Game
from pangaia_sim.core.state import State
from pangaia_sim.lab.play.timing import rate

STARTS = 200
ROLLOUTS = 100  # From one start, in one call.


class Playouts:
    """Random games from many dealt starts. A decision is a choice of two or more actions."""

    def __init__(self, game: Game) -> None:
        self.game, self.starts = game, [game.new(seed) for seed in range(STARTS)]
        self.calls = self.decisions = 0

    def __call__(self) -> int:
        start = self.starts[self.calls % STARTS]
        decisions = int(self.game.counted_rollouts(start, ROLLOUTS, self.calls)[2].sum())
        self.calls, self.decisions = self.calls + 1, self.decisions + decisions
        return decisions

    @property
    def decisions_per_game(self) -> float:
        return self.decisions / self.calls / ROLLOUTS


def positions(game: Game, games: int) -> list[State]:
    """Every position of some games between heuristics, shuffled."""
    player, rng, found = agent("heuristic"), np.random.default_rng(0), []
    for seed in range(games):
        state = game.new(seed)
        while not state.over:
            found.append(state.copy())
            state.apply(player.act(state, rng))
    return [found[index] for index in rng.permutation(len(found))]


class Searches:
    """Searches with the default options, from all stages of real games."""

    def __init__(self, game: Game) -> None:
        self.searcher: Any = agent("mcts")
        self.roots = itertools.cycle(positions(game, 10))
        self.simulations = self.decisions = 0

    def __call__(self) -> int:
        analysis = self.searcher.analyse(next(self.roots), self.simulations)
        self.simulations += analysis.simulations
        self.decisions += analysis.decisions
        return analysis.simulations

    @property
    def decisions_per_sim(self) -> float:
        return self.decisions / self.simulations


def playouts(game: Game, seconds: float) -> dict[str, float]:
    work = Playouts(game)
    decisions = rate(work, seconds)
    return {
        "games_per_s": round(decisions / work.decisions_per_game),
        "decisions_per_s": round(decisions),
        "decisions_per_game": round(work.decisions_per_game, 1),
    }


def searches(game: Game, seconds: float) -> dict[str, float]:
    work = Searches(game)
    return {
        "mcts_sims_per_s": round(rate(work, seconds)),
        "mcts_decisions_per_sim": round(work.decisions_per_sim, 1),
    }
