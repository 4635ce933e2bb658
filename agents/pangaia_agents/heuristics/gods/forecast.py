"""Each seat's chance to win: its likely final score, against the luck that is still to come.

A small network forecasts both from each seat's `Features`. Its weights, forecast.npy, are
frozen: experiments/gods_forecast/ of commit 542cdb3 fitted them.
"""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np

from pangaia_agents.heuristics import share_the_win
from pangaia_agents.heuristics.gods.features import (
    AMOUNTS,
    FACTS,
    Features,
    amounts_of,
    note_features,
)
from pangaia_agents.heuristics.gods.routes import Survey, survey
from pangaia_agents.heuristics.gods.weights import Weights
from pangaia_sim.core.compiled.elementary import exp
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, at, clear, local
from pangaia_sim.core.compiled.simd import add, load, scale, store, where_positive
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.gods.rules.scoring import score
from pangaia_sim.games.gods.setup import SEATS
from pangaia_sim.games.gods.state import Position, Table

NETWORK_FILE = Path(__file__).with_name("forecast.npy")
WIDE, NARROW = 128, 32
GAIN, LUCK = range(2)  # The network's outputs.
LEAST_MOVES = 0.1  # With no move left, a card may still be played.


class Network(Record):
    facts: Array = field(np.float32, FACTS, WIDE)
    amounts: Array = field(np.float32, AMOUNTS, WIDE)  # One of `rivals` is 1, and serves as a bias.
    middle: Array = field(np.float32, WIDE + 1, NARROW)  # The last row is the bias.
    outer: Array = field(np.float32, NARROW, 2)


class Pass(Features):
    """One seat's pass through the network."""

    wide: Array = field(np.float32, WIDE)
    narrow: Array = field(np.float32, NARROW)


class Forecast(Record):
    passes: Array = field(np.int64, SEATS, -(-Pass.dtype.itemsize // 8))
    scores: Array = field(np.float64, SEATS)  # At the end, in claims, less a part common to all.
    wins: Array = field(np.float64, SEATS)
    claim: float = field(np.float64)  # The points of a claim.
    scale: float = field(np.float64)  # The root of the moves left: the unit of both outputs.
    uncertainty: float = field(np.float64)  # The lead that gives odds of e to 1.


FITTED = np.load(NETWORK_FILE).astype(np.float32)


@inline_kernel
def pass_of(forecast: Forecast, seat: int) -> Pass:
    return at(Pass, address_of(forecast.passes[seat]))


@kernel
def run_network(net: Network, one: Pass) -> tuple[float, float]:
    clear(one.wide)
    wide, amounts = load(one.wide, WIDE), amounts_of(one).of
    for i in range(one.true):
        wide = add(wide, load(net.facts[one.facts[i]], WIDE))
    for i in range(AMOUNTS):
        wide = add(wide, scale(load(net.amounts[i], WIDE), amounts[i]))
    store(one.wide, where_positive(wide, wide))
    narrow = load(net.middle[WIDE], NARROW)
    for i in range(WIDE):
        narrow = add(narrow, scale(load(net.middle[i], NARROW), one.wide[i]))
    store(one.narrow, where_positive(narrow, narrow))
    gain = luck = np.float32(0)
    for i in range(NARROW):
        gain += net.outer[i, GAIN] * one.narrow[i]
        luck += net.outer[i, LUCK] * one.narrow[i]
    return gain, luck  # type: ignore[return-value]


@kernel
def foresee(s: Position, t: Table, w: Weights, net: Network, out: Forecast) -> None:
    view, moves, luck = local(Survey), 0.0, 0.0
    survey(s, t, w, view)
    view.top = view.gate = 0
    for seat in range(s.players):
        moves += view.left[seat]
    out.claim, out.scale = view.claim, math.sqrt(moves / s.players + LEAST_MOVES)
    for seat in range(s.players):
        note_features(s, t, view, seat, pass_of(out, seat))
        gain, its_luck = run_network(net, pass_of(out, seat))
        out.scores[seat] = score(s, t, seat) / view.claim + view.left[seat] + out.scale * gain
        luck += its_luck
    out.uncertainty = out.scale * exp(min(max(luck / s.players, -4.0), 4.0))
    share_the_win(out.scores, s.players, out.uncertainty, out.wins)


@kernel
def evaluate(s: Position, t: Table, w: Weights, values: Array) -> None:
    forecast = local(Forecast)
    foresee(s, t, w, at(Network, address_of(FITTED)), forecast)
    for seat in range(s.players):
        values[seat] = forecast.wins[seat]
