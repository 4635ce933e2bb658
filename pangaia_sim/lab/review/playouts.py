"""The kernel that plays positions on with a network, and notes what it makes of them."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.chance import MAX_SEED, key_of, uniform
from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.compiled.jit import entry, inline_kernel, kernel
from pangaia_sim.core.compiled.memory import array_at, at, call, copy_bytes, local, row
from pangaia_sim.core.contract import MAX_SEATS, Header
from pangaia_sim.core.engine import Calls, Stream, apply, is_legal
from pangaia_sim.core.evaluation import Evaluation, sampled
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.core.rows import number

ANY_SEAT = -1
RETRIES = 10  # Of the last turn of a game,
HOPE = 0.03  # if it began with so much of a chance.


class Forecast(Record):
    """The part of an `Evaluation` that is by seat."""

    wins: Array = field(np.float32, MAX_SEATS)
    values: Array = field(np.float32, MAX_SEATS)
    over: int = field(np.int64)  # Whether it is the result.


class Playout(Record):
    evaluate: int = field(np.int64)  # The addresses of an evaluator's entry, and of its memory.
    evaluator: int = field(np.int64)
    root: int = field(np.int64)  # The position whose seat to move imagines the worlds.
    secrets: int = field(np.int64)  # If not 0, the position that all worlds are, but for draws.
    table: int = field(np.int64)
    world: int = field(np.int64)  # Room for a position,
    last_turn: int = field(np.int64)  # and for the one that began the last seat's latest turn.
    chance_at: int = field(np.int64)  # Where a position's streams of chance lie,
    streams: int = field(np.int64)  # and how many they are.
    plan: int = field(np.int64)  # int64 actions, to be played before the network takes over.
    planned: int = field(np.int64)  # How many.
    seat: int = field(np.int64)  # A forecast is taken as each turn of this seat begins,
    turns: int = field(np.int64)  # so many times.
    seed: int = field(np.int64)


@kernel
def _has_drawn(p: Playout) -> bool:
    then = array_at(np.int64, p.last_turn + p.chance_at, p.streams)
    now = array_at(np.int64, p.world + p.chance_at, p.streams)
    changed = 0
    for stream in range(p.streams):
        changed |= then[stream] ^ now[stream]
    return changed != 0


@kernel
def _flatten(game: Calls, s: Header, out: Evaluation) -> None:
    """Give the legal actions priors in proportion to the square roots of their own."""
    total = np.float32(0)
    for part in range(game.words):
        for member in each(s.legal[part]):
            out.priors[64 * part + member] = np.sqrt(out.priors[64 * part + member])
            total += out.priors[64 * part + member]
    for action in range(game.actions):
        out.priors[action] /= total


@kernel
def _retry(p: Playout, game: Calls, table: int, key: int, out: Evaluation) -> None:
    """Let the last seat look for a better end, as it can see all that its last turn leads to.

    A network's first choice misses many such wins, which a race from that turn would then find.
    """
    s, other, stream = at(Header, p.world), local(Evaluation), local(Stream).key
    seat, stream[0] = s.players - 1, key
    for _ in range(RETRIES):
        if out.wins[seat] == 1:
            return
        copy_bytes(p.world, p.last_turn, game.position_size)
        call(p.evaluate, p.evaluator, game, s, table, other)
        while not (s.over or _has_drawn(p)):
            ticket = 0.5
            if s.player == seat:
                ticket = uniform(stream, 0)
                _flatten(game, s, other)
            apply(game, p.world, table, sampled(game, s, other.priors, ticket))
            call(p.evaluate, p.evaluator, game, s, table, other)
        if not _has_drawn(p) and other.wins[seat] > out.wins[seat]:
            copy_bytes(out.wins, other.wins, 4 * MAX_SEATS)
            copy_bytes(out.values, other.values, 4 * MAX_SEATS)


@inline_kernel
def _note(forecasts: int, index: int, out: Evaluation, over: int) -> None:
    forecast = row(Forecast, forecasts, index)
    forecast.over = over
    copy_bytes(forecast.wins, out.wins, 4 * MAX_SEATS)
    copy_bytes(forecast.values, out.values, 4 * MAX_SEATS)


@inline_kernel
def _play_out(p: Playout, game: Calls, table: int, key: int, forecasts: int, first: int) -> None:
    s, out, stream = at(Header, p.world), local(Evaluation), local(Stream).key
    mover, played = s.player, s.round
    for index in range(p.planned):
        if is_legal(s, number(p.plan, index)):
            apply(game, p.world, table, number(p.plan, index))
    stream[0], begun, noted, last_round, has_hope = key, 0, 0, -1, False
    call(p.evaluate, p.evaluator, game, s, table, out)
    while not s.over:
        if s.player != mover or s.round != played:
            if p.seat in (ANY_SEAT, np.int64(s.player)):
                _note(forecasts, first + noted, out, 0)
                noted += 1
                if noted == p.turns:
                    return
            if s.player == s.players - 1 and s.round != last_round:
                copy_bytes(p.last_turn, p.world, game.position_size)
                last_round, has_hope = s.round, out.wins[s.player] >= HOPE
            begun += 1  # Each turn has a stream, so that a longer one shifts no later choice.
            stream[0] = key_of(key, begun)
        mover, played = s.player, s.round
        apply(game, p.world, table, sampled(game, s, out.priors, uniform(stream, 0)))
        call(p.evaluate, p.evaluator, game, s, table, out)
    if has_hope and not _has_drawn(p):
        _retry(p, game, table, key, out)
    for index in range(noted, p.turns):
        _note(forecasts, first + index, out, 1)


@inline_kernel
def _imagine(p: Playout, game: Calls, key: int) -> None:
    """Where the seat to move knows everything, a world is the same with `secrets` as without."""
    copy_bytes(p.world, p.root, game.position_size)
    call(game.resample, p.world, p.table, np.int64(at(Header, p.root).player), key)
    if p.secrets != 0:
        copy_bytes(p.last_turn, p.world, game.position_size)
        copy_bytes(p.world, p.secrets, game.position_size)
        copy_bytes(p.world + p.chance_at, p.last_turn + p.chance_at, 8 * p.streams)


@entry
def play_worlds(p: Playout, game: Calls, first: int, n: int, forecasts: int) -> int:
    """Fill `p.turns` forecasts for each of `n` worlds, which are numbered from `first`."""
    for i in range(n):
        key = key_of(p.seed, first + i)
        _imagine(p, game, key_of(key, -1) & MAX_SEED)
        _play_out(p, game, p.table, key, forecasts, i * p.turns)
    return 0
