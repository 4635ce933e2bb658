"""How compiled code asks a compiled agent for its action."""

from __future__ import annotations

from typing import Any

import numpy as np

from pangaia_sim.core.chance import key_of, word
from pangaia_sim.core.compiled.jit import Entry, entry, inline_kernel
from pangaia_sim.core.compiled.memory import array_at, at, call, copy_bytes
from pangaia_sim.core.contract import Header
from pangaia_sim.core.engine import Calls, determinize, random_action
from pangaia_sim.core.records import Array, Record, address, field

IN_PYTHON = 0  # A seat's `choose` when no compiled agent sits there.
AT_RANDOM = 1  # And when it picks any legal action, which needs no look at the position.
TURNS_KEPT = 16


class Past(Record):
    """What an agent may keep of one seat's last turns, to notice that a game has stalled."""

    turns: Array = field(np.int32, TURNS_KEPT)  # A hash of each, by its round.
    round: int = field(np.int32)  # That of the last.
    repeats: int = field(np.int32)  # How many of the others are like it.


PAST_SIZE = Past.dtype.itemsize


class Seat(Record):
    # The address of an entry (memory, game, position, table, stream, previous) -> action. The
    # position is a resample that it may overwrite, and `stream` the address of one int64.
    # `previous` is its last action if it made the game's last decision, with this memory; else -1.
    choose: int = field(np.int64)
    memory: int = field(np.int64)
    scratch: int = field(np.int64)  # Room for the resampled position.
    visits: int = field(np.int64)  # Where a search leaves its float32 visits by action, or 0.
    pasts: int = field(np.int64)  # Where the agent keeps a `Past` by seat, or 0.


class Player:
    """A compiled agent made ready for one game, for one thread at a time.

    `memory` is the record or array that `choose` gets, and `keep` whatever else it points to.
    A search leaves its visit counts, as float32 by action, in `visits` after each decision.
    """

    def __init__(
        self, game: Any, choose: Entry | None, memory: Any = None, keep: Any = None,
        visits: Any = None,
    ) -> None:  # fmt: skip
        self.memory, self.keep, self.visits = memory, keep, visits
        self.halt = np.zeros(1, np.int64)  # Another thread sets it to end a search early.
        self._scratch = game.rules.position()
        self.seat = Seat(
            choose=AT_RANDOM if choose is None else choose.address,
            memory=0 if memory is None else address(memory),
            scratch=address(self._scratch),
            visits=0 if visits is None else address(visits),
        )


@inline_kernel
def stream_of(deal: int, seat: int) -> int:
    """The key of a seat's own random stream in a deal. No game has so many sources of chance."""
    return key_of(deal, (1 << 32) + seat)


@inline_kernel
def decide(game: Calls, seat: Seat, position: int, table: int, stream: Array, previous: int) -> int:
    """Ask a compiled agent, showing it only what its seat may know."""
    s = at(Header, position)
    if seat.choose == AT_RANDOM:
        return random_action(game, s, stream)
    determinize(game, seat.scratch, position, table, s.player, word(stream, 0))
    return call(seat.choose, seat.memory, game, seat.scratch, table, stream, previous)


@inline_kernel
def decide_with(
    pasts: Array, game: Calls, seat: Seat, position: int, table: int, stream: Array, previous: int
) -> int:
    """`decide` where games take turns with one agent. Each has `pasts`, zeroed as it begins."""
    mover = at(Header, position).player
    if seat.pasts != 0:
        copy_bytes(seat.pasts + PAST_SIZE * mover, pasts[mover], PAST_SIZE)
    action = decide(game, seat, position, table, stream, previous)
    if seat.pasts != 0:
        copy_bytes(pasts[mover], seat.pasts + PAST_SIZE * mover, PAST_SIZE)
    return action


@entry
def decide_once(game: Calls, seat: Seat, position: int, table: int, stream: int) -> int:
    return decide(game, seat, position, table, array_at(np.int64, stream, 1), -1)
