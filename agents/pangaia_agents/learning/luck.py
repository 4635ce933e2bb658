"""What a draw was worth: the network's values after it, less their mean over other draws.

That has a mean of 0 whatever the network, so taking it off a return removes noise and adds no bias.
"""

from __future__ import annotations

import numpy as np

from pangaia_agents.network.evaluator import Evaluator, judge
from pangaia_sim.core.chance import rekey, word
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import array_at, at, clear, copy_bytes, local
from pangaia_sim.core.contract import MAX_SEATS, Header
from pangaia_sim.core.engine import Calls, apply
from pangaia_sim.core.hashes import position_hash
from pangaia_sim.core.records import Array, Record, field

DRAWS = 8  # With the real one.


class Luck(Record):
    wins: Array = field(np.float32, MAX_SEATS)
    leads: Array = field(np.float32, MAX_SEATS)


class Dice(Record):
    """Where a position's streams of chance lie, and room for two positions."""

    offset: int = field(np.int64)
    streams: int = field(np.int64)
    before: int = field(np.int64)  # The caller copies the position here before the action.
    other: int = field(np.int64)


class Draws(Record):
    hashes: Array = field(np.int64, DRAWS)
    wins: Array = field(np.float32, DRAWS, MAX_SEATS)
    leads: Array = field(np.float32, DRAWS, MAX_SEATS)


@kernel
def add_luck(
    e: Evaluator, game: Calls, dice: Dice, position: int, table: int, action: int, stream: Array,
    luck: Luck,
) -> None:  # fmt: skip
    """Add the luck of the action that led from `dice.before` to `position`."""
    before = array_at(np.int64, dice.before + dice.offset, dice.streams)
    after, drew = array_at(np.int64, position + dice.offset, dice.streams), False
    streams = array_at(np.int64, dice.other + dice.offset, dice.streams)
    for source in range(dice.streams):
        drew |= after[source] != before[source]
    s, seen = at(Header, dice.other), local(Draws)
    for draw in range(DRAWS if drew else 0):
        copy_bytes(dice.other, position if draw == 0 else dice.before, game.position_size)
        if draw > 0:
            rekey(streams, word(stream, 0))
            apply(game, dice.other, table, action)
        clear(streams)
        clear(s.legal)  # Only the values are wanted.
        seen.hashes[draw], first = position_hash(game, dice.other), 0
        while seen.hashes[first] != seen.hashes[draw]:
            first += 1
        if first == draw:
            judge(e, game, s, table)
            copy_bytes(seen.wins[draw], e.wins, 4 * MAX_SEATS)
            copy_bytes(seen.leads[draw], e.leads, 4 * MAX_SEATS)
        for seat in range(s.players):
            luck.wins[seat] += (seen.wins[0, seat] - seen.wins[first, seat]) / DRAWS
            luck.leads[seat] += (seen.leads[0, seat] - seen.leads[first, seat]) / DRAWS
