"""How fast a game runs on one core. Rates are per second of CPU time, after a warm-up."""

from __future__ import annotations

import itertools
import statistics
from typing import Any

import numpy as np

from pangaia_sim.core.agents import agent
from pangaia_sim.core.game import Game
from pangaia_sim.core.state import State
from pangaia_sim.lab.timing import rate

STARTS = 200
ROLLOUTS = 100  # From one start, in one call.


def playouts(game: Game, seconds: float) -> dict[str, float]:
    """Random games from many dealt starts. A decision is a choice of two or more actions."""
    starts = itertools.cycle([game.new(seed) for seed in range(STARTS)])
    counts: list[int] = []

    def play() -> int:
        counts.append(int(game.counted_rollouts(next(starts), ROLLOUTS, len(counts))[2].sum()))
        return counts[-1]

    decisions, length = rate(play, seconds), statistics.mean(counts) / ROLLOUTS
    return {
        "games_per_s": round(decisions / length),
        "decisions_per_s": round(decisions),
        "decisions_per_game": round(length, 1),
    }


def positions(game: Game, games: int) -> list[State]:
    """Every position of some games between heuristics, shuffled."""
    player, rng, found = agent("heuristic"), np.random.default_rng(0), []
    for seed in range(games):
        state = game.new(seed)
        while not state.over:
            found.append(state.copy())
            state.apply(player.act(state, rng))
    return [found[index] for index in rng.permutation(len(found))]


def searches(game: Game, seconds: float) -> dict[str, float]:
    """Searches with the default options, from all stages of real games."""
    searcher: Any = agent("mcts")
    roots = itertools.cycle(positions(game, 10))
    simulations = decisions = 0

    def search() -> int:
        nonlocal simulations, decisions
        analysis = searcher.analyse(next(roots), simulations)
        simulations += analysis.simulations
        decisions += analysis.decisions
        return analysis.simulations

    return {
        "mcts_sims_per_s": round(rate(search, seconds)),
        "mcts_decisions_per_sim": round(decisions / simulations, 1),
    }
