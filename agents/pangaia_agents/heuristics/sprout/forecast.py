"""The party's chance to win a campaign, if the heuristic plays it on.

A small network forecasts three chances from `Features`. The chance of enough wins follows from
them by counting, so it holds for any `wins_needed`. Its weights, forecast.json, are frozen:
experiments/fit_sprout_forecast.py of commit 542cdb3 fitted them.
"""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np

from pangaia_agents.heuristics import Ratings
from pangaia_agents.heuristics.sprout.features import (
    FEATURES,
    Features,
    is_fighting,
    note_features,
)
from pangaia_agents.heuristics.sprout.lineage import rate_making, spare_losses
from pangaia_agents.heuristics.sprout.odds import logistic
from pangaia_agents.heuristics.sprout.weights import Weights
from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, array_at, at, copy_bytes, local
from pangaia_sim.core.compiled.simd import add, load, scale, store
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.sprout.rules.characters import (
    ask_for_character,
    build_piles,
    offer_character,
    shape_character,
)
from pangaia_sim.games.sprout.state import Phase, Position, Table

NETWORK_FILE = Path(__file__).with_name("forecast.json")
HIDDEN = 32
# The network's outputs, as log odds. The last two are given that no species perishes.
SURVIVES, WINS_THIS, LOSES_LATER = range(3)
STEADINESS = 400.0  # The chance of a later loss is as sure as if seen in so many challenges.
POSITION_SIZE = Position.dtype.itemsize

_network = json.loads(NETWORK_FILE.read_text(encoding="utf-8"))
# Each matrix has its biases as a last row.
INNER, OUTER = (np.array(_network[layer], np.float32) for layer in ("inner", "outer"))


class Inner(Record):
    rows: Array = field(np.float32, FEATURES + 1, HIDDEN)


class Layers(Record):
    hidden: Array = field(np.float32, HIDDEN)
    outputs: Array = field(np.float32, LOSES_LATER + 1)


@inline_kernel
def run_network(features: Features, out: Layers) -> None:
    inputs = array_at(np.float32, address_of(features), FEATURES)
    inner = at(Inner, address_of(INNER)).rows
    hidden = load(inner[FEATURES], HIDDEN)
    for i in range(FEATURES):
        hidden = add(hidden, scale(load(inner[i], HIDDEN), inputs[i]))
    store(out.hidden, hidden)
    for output in range(len(out.outputs)):
        out.outputs[output] = OUTER[HIDDEN, output]
    for unit in range(HIDDEN):
        for output in range(len(out.outputs)):
            out.outputs[output] += max(out.hidden[unit], np.float32(0)) * OUTER[unit, output]


@inline_kernel
def few_enough_losses(to_come: int, spare: int, rate: float, wins_this: float) -> float:
    """The chance of `spare` later losses at most, or one more if this challenge is won."""
    losing, winning = STEADINESS * rate, STEADINESS * (1 - rate)
    exactly, total = 1.0, 0.0  # A beta-binomial count.
    for played in range(to_come):
        exactly *= (winning + played) / (STEADINESS + played)
    for losses in range(min(spare + 1, to_come) + 1):
        total += exactly * (1.0 if losses <= spare else wins_this)
        exactly *= (to_come - losses) * (losing + losses)
        exactly /= (losses + 1) * max(winning + to_come - losses - 1, 1e-9)
    return min(total, 1.0)


@kernel
def forecast(s: Position, t: Table, w: Weights) -> float:
    features, layers = local(Features), local(Layers)
    note_features(s, t, w, features)
    run_network(features, layers)
    wins_this = 0.0
    if is_fighting(s):
        wins_this = 1.0 if s.standing == 0 else logistic(layers.outputs[WINS_THIS])
    rate = min(logistic(layers.outputs[LOSES_LATER]), 0.99)
    enough = few_enough_losses(t.challenges - s.round, spare_losses(s, t), rate, wins_this)
    return logistic(layers.outputs[SURVIVES]) * enough


@kernel
def finish_making(s: Position, t: Table, w: Weights) -> None:
    """Make the characters as the heuristic would, and stop just before the first challenge."""
    ratings = local(Ratings).of
    while ask_for_character(s, t, s.player):
        s.legal[0] = 0
        offer_character(s, t)
        rate_making(s, t, w, ratings)
        chosen = -1
        for action in each(s.legal[0]):
            if chosen < 0 or ratings[action] > ratings[chosen]:
                chosen = action
        shape_character(s, chosen)
    for seat in range(s.players):
        build_piles(s, seat)
    s.phase, s.player, s.host = Phase.EVOLVE, s.players - 1, s.players - 1


@kernel
def evaluate(s: Position, t: Table, w: Weights, values: Array) -> None:
    if s.round > 0:
        chance = forecast(s, t, w)
    else:
        made = local(Position)
        copy_bytes(made, s, POSITION_SIZE)
        finish_making(made, t, w)
        chance = forecast(made, t, w)
    for seat in range(s.players):
        values[seat] = chance
