"""The kernel that plays positions on with a network, and notes what it makes of them."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.chance import key_of, uniform
from pangaia_sim.core.compiled.jit import entry, inline_kernel
from pangaia_sim.core.compiled.memory import at, call, copy_bytes, local, row
from pangaia_sim.core.contract import MAX_SEATS, Header
from pangaia_sim.core.engine import Calls, Stream, apply, is_legal
from pangaia_sim.core.evaluation import Evaluation, sampled
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.core.rows import Rows, number, place

ANY_SEAT = -1


class Forecast(Record):
    """The part of an `Evaluation` that is by seat."""

    wins: Array = field(np.float32, MAX_SEATS)
    values: Array = field(np.float32, MAX_SEATS)


class Playout(Record):
    evaluate: int = field(np.int64)  # The addresses of an evaluator's entry, and of its memory.
    evaluator: int = field(np.int64)
    world: int = field(np.int64)  # Room for a position.
    plan: int = field(np.int64)  # int64 actions, to be played before the network takes over.
    planned: int = field(np.int64)  # How many.
    seat: int = field(np.int64)  # A forecast is taken as each turn of this seat begins,
    turns: int = field(np.int64)  # so many times.
    seed: int = field(np.int64)


@inline_kernel
def _play_out(p: Playout, game: Calls, table: int, key: int, forecasts: int, first: int) -> None:
    s, out, stream = at(Header, p.world), local(Evaluation), local(Stream).key
    mover, played = s.player, s.round
    for index in range(p.planned):
        if is_legal(s, number(p.plan, index)):
            apply(game, p.world, table, number(p.plan, index))
    stream[0], begun, noted = key, 0, 0
    while noted < p.turns:
        call(p.evaluate, p.evaluator, game, s, table, out)
        is_new = s.player != mover or s.round != played
        if s.over or (is_new and p.seat in (ANY_SEAT, np.int64(s.player))):
            forecast = row(Forecast, forecasts, first + noted)
            copy_bytes(forecast.wins, out.wins, 4 * MAX_SEATS)
            copy_bytes(forecast.values, out.values, 4 * MAX_SEATS)
            noted += 1
        if is_new:  # Each turn has a stream, so that a longer one shifts no later choice.
            begun += 1
            stream[0] = key_of(key, begun)
        if not s.over:
            mover, played = s.player, s.round
            apply(game, p.world, table, sampled(game, s, out.priors, uniform(stream, 0)))


@entry
def play_rows(p: Playout, game: Calls, rows: Rows, forecasts: int) -> int:
    """Fill `p.turns` forecasts for each row, which is left as it is."""
    for i in range(rows.n):
        position, table = place(game, rows, i)
        copy_bytes(p.world, position, game.position_size)
        _play_out(p, game, table, key_of(p.seed, i), forecasts, i * p.turns)
    return 0
