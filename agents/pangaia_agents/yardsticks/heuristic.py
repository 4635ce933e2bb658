"""The `heuristic` agent: it plays the action that the game's heuristic rates highest."""

from __future__ import annotations

import fnmatch
import warnings
from typing import Any

import numpy as np

from pangaia_agents.heuristics import Ratings, heuristic_of
from pangaia_agents.yardsticks.housed import bind
from pangaia_agents.yardsticks.weighted import WeightedAgent
from pangaia_sim.core.chance import below, uniform
from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.compiled.jit import entry, inline_kernel
from pangaia_sim.core.compiled.memory import array_at, call, local
from pangaia_sim.core.contract import Header
from pangaia_sim.core.engine import Calls, random_action
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import Array, Record, address, field
from pangaia_sim.core.seats import Player
from pangaia_sim.core.values import real


class Memory(Record):
    rate: int = field(np.int64)  # The address of the game's `rate`.
    weights: int = field(np.int64)
    epsilon: float = field(np.float64)


@inline_kernel
def best_rated(game: Calls, s: Header, ratings: Array, stream: Array) -> int:
    """The legal action with the highest rating. Ties are broken at random."""
    best, top, ties = -1, np.float32(0), 0
    for word in range(game.words):
        for bit in each(s.legal[word]):
            action = 64 * word + bit
            if best < 0 or ratings[action] > top:
                best, top, ties = action, ratings[action], 1
            elif ratings[action] == top:
                ties += 1
                best = action if below(stream, 0, ties) == 0 else best
    return best


@entry
def choose(m: Memory, game: Calls, s: Header, table: int, stream_at: int, previous: int) -> int:
    stream = array_at(np.int64, stream_at, 1)
    if m.epsilon > 0 and uniform(stream, 0) < m.epsilon:
        return random_action(game, s, stream)
    ratings = local(Ratings)
    call(m.rate, s, table, m.weights, ratings)
    return best_rated(game, s, ratings.of, stream)


class HeuristicAgent(WeightedAgent):
    """`epsilon` is its chance of a random move; the other options are the game's weights."""

    OPTIONS = ("epsilon",)

    def __init__(self, epsilon: float = 0.0, **weights: float) -> None:
        self.epsilon = real(epsilon, "epsilon", 0, 1)
        self.weights = self.checked_weights(weights)

    def chosen_options(self) -> dict[str, Any]:
        return {"epsilon": self.epsilon} if self.epsilon else {}

    def options(self, game: Game) -> dict[str, Any]:
        heuristic, weights = heuristic_of(game.rules), self.weights_in(game)
        defaults = heuristic.defaults(game.setup)
        for pattern in heuristic.search_only:
            if idle := [
                n for n in fnmatch.filter(self.weights, pattern) if weights[n] != defaults[n]
            ]:
                note = f"{idle[0]} changes no move of heuristic; only mcts reads it"
                warnings.warn(note, stacklevel=2)
        return {"epsilon": self.epsilon} | weights

    def prepare(self, game: Game) -> Player:
        heuristic = heuristic_of(game.rules)
        rate, _, weights = bind(heuristic, heuristic.weights(**self.weights_in(game)), game)
        memory = Memory(rate=rate.address, weights=address(weights), epsilon=self.epsilon)
        return Player(game, choose, memory, keep=weights)
