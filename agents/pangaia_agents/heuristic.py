"""The `heuristic` agent: it plays the action that the game's heuristic rates highest."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from pangaia_agents.heuristics import Ratings, heuristic_of
from pangaia_sim.core.agents import CompiledAgent
from pangaia_sim.core.chance import below, uniform
from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.compiled.jit import entry, inline_kernel
from pangaia_sim.core.compiled.memory import array_at, call, local
from pangaia_sim.core.contract import Header
from pangaia_sim.core.engine import Calls, random_action
from pangaia_sim.core.errors import InputError, lookup, tidy
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import Array, Record, address, field
from pangaia_sim.core.seats import Player
from pangaia_sim.core.values import real
from pangaia_sim.games import GAMES

MAX_WEIGHT = 1e6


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


def checked_weights(given: Mapping[str, Any], others: tuple[str, ...]) -> dict[str, float]:
    """Refuse at once what no game would take. `others` are the agent's other options."""
    known = list(others)
    for game in GAMES:
        if all(tidy(key) in known for key in given):
            break
        with contextlib.suppress(InputError):
            known += heuristic_of(game).weights.fields
    named = {lookup(key, known, "option"): value for key, value in given.items()}
    return {name: real(value, name, -MAX_WEIGHT, MAX_WEIGHT) for name, value in named.items()}


def resolve_weights(game: Game, given: Mapping[str, float]) -> dict[str, float]:
    """Return all the weights of a game's heuristic."""
    weights = heuristic_of(game.name).defaults(game.setup)
    return weights | {lookup(key, weights, f"option for {game.name}"): given[key] for key in given}


class HeuristicAgent(CompiledAgent):
    """`epsilon` is its chance of a random move; the other options are the game's weights."""

    def __init__(self, epsilon: float = 0.0, **weights: float) -> None:
        self.epsilon = real(epsilon, "epsilon", 0, 1)
        self.weights = checked_weights(weights, ("epsilon",))

    def options(self, game: Game) -> dict[str, Any]:
        return {"epsilon": self.epsilon} | resolve_weights(game, self.weights)

    def prepare(self, game: Game) -> Player:
        heuristic = heuristic_of(game.name)
        weights = heuristic.weights(**resolve_weights(game, self.weights))
        rate, _ = heuristic.entries
        memory = Memory(rate=rate.address, weights=address(weights), epsilon=self.epsilon)
        return Player(game, choose, memory, keep=weights)
