"""What a draw was worth: an evaluator's values after it, less their mean over other draws.

That has a mean of 0 whatever the evaluator, so taking it off a result removes noise without bias.
"""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.chance import MAX_SEED, rekey, word
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import array_at, at, call, clear, copy_bytes, local
from pangaia_sim.core.contract import MAX_SEATS, Header
from pangaia_sim.core.engine import Calls, apply, start
from pangaia_sim.core.evaluation import Evaluation
from pangaia_sim.core.hashes import position_hash
from pangaia_sim.core.records import Array, Record, field

MAX_DRAWS = 64


class Luck(Record):
    wins: Array = field(np.float32, MAX_SEATS)
    leads: Array = field(np.float32, MAX_SEATS)


class Redraws(Record):
    """An evaluator, and room for two positions."""

    evaluate: int = field(np.int64)  # The addresses of its entry, and of its memory.
    evaluator: int = field(np.int64)
    draws: int = field(np.int64)  # With the real one.
    before: int = field(np.int64)  # The caller copies the position here before the action.
    other: int = field(np.int64)


class Seen(Record):
    hashes: Array = field(np.int64, MAX_DRAWS)
    wins: Array = field(np.float32, MAX_DRAWS, MAX_SEATS)
    leads: Array = field(np.float32, MAX_DRAWS, MAX_SEATS)


@kernel
def add_luck(
    r: Redraws, game: Calls, position: int, table: int, action: int, stream: Array, luck: Luck
) -> None:
    """Add the luck of the action that led from `r.before` to `position`."""
    offset, n = game.chance_offset, game.chance_streams
    before = array_at(np.int64, r.before + offset, n)
    after = array_at(np.int64, position + offset, n)
    streams, e, drew = array_at(np.int64, r.other + offset, n), local(Evaluation), False
    for source in range(n):
        drew |= after[source] != before[source]
    s, seen = at(Header, r.other), local(Seen)
    for draw in range(r.draws if drew else 0):
        copy_bytes(r.other, position if draw == 0 else r.before, game.position_size)
        if draw > 0:
            rekey(streams, word(stream, 0))
            apply(game, r.other, table, action)
        clear(streams)
        clear(s.legal)  # Only the values are wanted.
        seen.hashes[draw], first = position_hash(game, r.other), 0
        while seen.hashes[first] != seen.hashes[draw]:
            first += 1
        if first == draw:
            call(r.evaluate, r.evaluator, game, s, table, e)
            copy_bytes(seen.wins[draw], e.wins, 4 * MAX_SEATS)
            copy_bytes(seen.leads[draw], e.leads, 4 * MAX_SEATS)
        for seat in range(s.players):
            luck.wins[seat] += (seen.wins[0, seat] - seen.wins[first, seat]) / r.draws
            luck.leads[seat] += (seen.leads[0, seat] - seen.leads[first, seat]) / r.draws


@kernel
def add_luck_of_deal(
    r: Redraws, game: Calls, position: int, table: int, packed: int, other_table: int,
    stream: Array, luck: Luck,
) -> None:  # fmt: skip
    """Add what a game at its first decision is worth above other deals of the `packed` setup."""
    e, players = local(Evaluation), at(Header, position).players
    for _ in range(r.draws):
        copy_bytes(other_table, packed, game.table_size)
        start(game, r.other, other_table, players, word(stream, 0) & MAX_SEED)
        call(r.evaluate, r.evaluator, game, r.other, other_table, e)
        for seat in range(players):
            luck.wins[seat] -= e.wins[seat] / r.draws
    call(r.evaluate, r.evaluator, game, position, table, e)
    for seat in range(players):
        luck.wins[seat] += e.wins[seat]
