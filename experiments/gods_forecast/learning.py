"""How the network learns from a finished game: TD(lambda), backpropagation and Adam."""

from __future__ import annotations

import numpy as np

from pangaia_agents.heuristics.gods.features import AMOUNTS, amounts_of
from pangaia_agents.heuristics.gods.forecast import (
    GAIN,
    LUCK,
    NARROW,
    WIDE,
    Forecast,
    Network,
    Pass,
    pass_of,
)
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, at, clear, local, row
from pangaia_sim.core.compiled.vectors import gather, scatter
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.gods.setup import SEATS

SIZE = Network.dtype.itemsize // 4
TRACE = 0.8  # Lambda.
WINNING = 0.5  # How much a forecast of the winner counts, beside that of the scores.
MOMENTUM, MEMORY, DAMPING, DECAY, TINY = map(np.float32, (0.1, 0.002, 0.01, 0.01, 1e-10))


class Result(Record):
    """How a game ends, or is expected to. Scores are in claims."""

    scores: Array = field(np.float64, SEATS)
    wins: Array = field(np.float64, SEATS)


class Turn(Forecast):
    """The forecast as a turn opened, and what happened in it."""

    luck: Array = field(np.float64, 2, SEATS)  # A `Result`: what its cards and spins added.
    careless: int = field(np.int64)  # Whether it had a random move, and so teaches nothing.


class Learner(Record):
    weights: Array = field(np.float32, SIZE)  # A `Network`, as are the next three.
    slopes: Array = field(np.float32, SIZE)
    mean: Array = field(np.float32, SIZE)
    square: Array = field(np.float32, SIZE)
    backward: Array = field(np.float32, NARROW, WIDE)  # `middle`, transposed.
    steps: int = field(np.int64)
    loss: float = field(np.float64)  # The squared errors of the scores, over so many `turns`.
    turns: int = field(np.int64)


@inline_kernel
def network_of(learner: Learner) -> Network:
    return at(Network, address_of(learner.weights))


@kernel
def add_slopes(learner: Learner, one: Pass, at_gain: float, at_luck: float) -> None:
    net, slopes, by = network_of(learner), at(Network, address_of(learner.slopes)), local(Pass)
    clear(by)  # Its units hold slopes.
    by.outputs[GAIN], by.outputs[LUCK] = at_gain, at_luck
    for unit in range(NARROW):
        slope = at_gain * net.outer[unit, GAIN] + at_luck * net.outer[unit, LUCK]
        by.narrow[unit] = slope * (one.narrow[unit] > 0)
        slopes.middle[WIDE, unit] += by.narrow[unit]
    gather(learner.backward, by.narrow, NARROW, by.wide)
    for unit in range(WIDE):
        by.wide[unit] *= np.float32(one.wide[unit] > 0)
    scatter(slopes.outer, one.narrow, NARROW, by.outputs)
    scatter(slopes.middle, one.wide, WIDE, by.narrow)
    scatter(slopes.amounts, amounts_of(one).of, AMOUNTS, by.wide)
    scatter(slopes.facts, one.facts, one.true, by.wide)


@kernel
def learn_turn(learner: Learner, turn: Turn, target: Result, players: int) -> None:
    """The loss is the squared error of the leads, and the cross-entropy of the wins."""
    common = at_luck = 0.0
    for seat in range(players):
        common += (turn.scores[seat] - target.scores[seat]) / players
        at_luck -= (turn.wins[seat] - target.wins[seat]) * turn.scores[seat] / turn.uncertainty
    for seat in range(players):
        error = (turn.scores[seat] - target.scores[seat] - common) / turn.scale
        at_win = (turn.wins[seat] - target.wins[seat]) * min(turn.scale / turn.uncertainty, 4.0)
        add_slopes(learner, pass_of(turn, seat), error + WINNING * at_win, at_luck / players)
        learner.loss += error * error / players
    learner.turns += 1


@kernel
def learn_game(learner: Learner, turns: int, played: int, target: Result, players: int) -> None:
    """Go back from the result in `target`. Luck averages 0, so taking it out only removes noise."""
    for index in range(played - 1, -1, -1):
        turn = row(Turn, turns, index)
        for seat in range(players):
            target.scores[seat] -= turn.luck[0, seat]
            target.wins[seat] -= turn.luck[1, seat]
        if not turn.careless:
            learn_turn(learner, turn, target, players)
        trust = 1.0 if turn.careless else 1 - TRACE
        for seat in range(players):
            target.scores[seat] += trust * (turn.scores[seat] - target.scores[seat])
            target.wins[seat] += trust * (turn.wins[seat] - target.wins[seat])


@kernel
def descend(learner: Learner, rate: float) -> None:
    """Take one step of Adam. TINY keeps the means clear of denormal numbers, which are slow."""
    learner.steps += 1
    speed, memory = np.float32(rate), max(MEMORY, np.float32(1 / learner.steps))
    for i in range(SIZE):
        slope, learner.slopes[i] = learner.slopes[i] + TINY, 0
        learner.mean[i] += MOMENTUM * (slope - learner.mean[i])
        learner.square[i] += memory * (slope * slope - learner.square[i])
        step = learner.mean[i] / (np.sqrt(learner.square[i]) + DAMPING)
        learner.weights[i] -= speed * (step + DECAY * learner.weights[i])
    for unit in range(NARROW):
        for below in range(WIDE):
            learner.backward[unit, below] = network_of(learner).middle[below, unit]
