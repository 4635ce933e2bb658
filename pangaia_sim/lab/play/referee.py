"""The kernel that plays the arena's games. Both of the arena's paths run this one loop."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.jit import entry, inline_kernel, kernel
from pangaia_sim.core.compiled.memory import (
    address_of,
    array_at,
    at,
    call,
    clear,
    copy_bytes,
    local,
    row,
)
from pangaia_sim.core.contract import MAX_SEATS, Header, Outcome
from pangaia_sim.core.engine import Calls, apply, start
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.core.seats import IN_PYTHON, PAST_SIZE, Seat, decide_with, stream_of

# The arena's own counts for each seat, which come before the game's columns.
COUNTS = ("score", "truncated", "rounds", "decisions", "seat_decisions", "lead_changes", "deficit")
SHARED_COUNTS = len(COUNTS)
FREE, PLAYING, WAITING, FINISHED = range(4)
NOBODY = -1


class Slot(Record):
    """A game under way, apart from its position and table."""

    streams: Array = field(np.int64, MAX_SEATS)  # Each seat's own chance.
    pasts: Array = field(np.int32, MAX_SEATS, PAST_SIZE // 4)  # A `Past` by seat.
    decisions: Array = field(np.int32, MAX_SEATS)
    deficit: Array = field(np.int32, MAX_SEATS)  # The most that a seat trailed after any round.
    status: int = field(np.int32)
    answer: int = field(np.int32)  # While `WAITING`: the action that Python chose.
    last_seat: int = field(np.int32)
    last_action: int = field(np.int32)
    round: int = field(np.int32)
    leader: int = field(np.int32)  # The last seat to lead alone after a round.
    lead_changes: int = field(np.int32)


class Match(Record):
    """One thread's view of a run. All but the points, counts and flags are addresses."""

    handicaps: Array = field(np.int32, MAX_SEATS)  # Points that the setup gives each seat.
    packed: int = field(np.int64)  # The table, as the setup leaves it.
    players: int = field(np.int64)
    games: int = field(np.int64)
    deals: int = field(np.int64)  # int64 by game.
    seatings: int = field(np.int64)  # int16 by game and seat: an index into `seats`.
    seats: int = field(np.int64)  # A `Seat` by agent.
    wins: int = field(np.int64)  # float64 by game and seat.
    counts: int = field(np.int64)  # int32 by column, game and seat.
    report: int = field(np.int64)  # Room for the game's columns.
    # Game `g` lives at index `(g - base) * stride` of the next three: 0 reuses one place.
    slots: int = field(np.int64)
    positions: int = field(np.int64)
    tables: int = field(np.int64)
    base: int = field(np.int64)
    stride: int = field(np.int64)
    recorded: int = field(np.int64)  # So many of the first games have their moves kept.
    moves: int = field(np.int64)  # int32 pairs (game, action).
    moves_used: int = field(np.int64)
    moves_room: int = field(np.int64)
    visits: int = field(np.int64)  # float32 by recorded move and action, zeroed; or 0.
    stop: int = field(np.int64)  # Another thread sets it to end the call.


@kernel
def follow_lead(slot: Slot, scores: Array, players: int) -> None:
    best, leader = scores[0], 0
    for seat in range(1, players):
        leader = seat if scores[seat] > best else NOBODY if scores[seat] == best else leader
        best = max(best, scores[seat])
    for seat in range(players):
        slot.deficit[seat] = max(slot.deficit[seat], best - scores[seat])
    slot.lead_changes += (leader != NOBODY) & (slot.leader != NOBODY) & (leader != slot.leader)
    slot.leader = slot.leader if leader == NOBODY else leader


@kernel
def write_result(game: Calls, m: Match, g: int, slot: Slot, position: int, table: int) -> None:
    s, outcome = at(Header, position), local(Outcome)
    call(game.outcome, position, table, outcome)
    follow_lead(slot, outcome.scores, m.players)
    decisions = 0
    for seat in range(m.players):
        decisions += slot.decisions[seat]
    rows, own = m.games * m.players, game.columns_size // 4
    counts = array_at(np.int32, m.counts, rows * (SHARED_COUNTS + own))
    for seat in range(m.players):
        i = g * m.players + seat
        array_at(np.float64, m.wins, rows)[i] = outcome.wins[seat]
        counts[i] = outcome.scores[seat]
        counts[i + rows] = s.truncated
        counts[i + 2 * rows] = s.round
        counts[i + 3 * rows] = decisions
        counts[i + 4 * rows] = slot.decisions[seat]
        counts[i + 5 * rows] = slot.lead_changes
        counts[i + 6 * rows] = slot.deficit[seat]
        call(game.report, position, table, seat, m.report)
        for column in range(own):
            counts[i + (SHARED_COUNTS + column) * rows] = array_at(np.int32, m.report, own)[column]


@kernel
def begin(game: Calls, m: Match, g: int, slot: Slot, position: int, table: int) -> None:
    deal = array_at(np.int64, m.deals, m.games)[g]
    copy_bytes(table, m.packed, game.table_size)
    start(game, position, table, m.players, deal)
    clear(slot)
    slot.status, slot.last_seat, slot.leader, slot.round = PLAYING, NOBODY, NOBODY, 1
    for seat in range(m.players):
        slot.streams[seat] = stream_of(deal, seat)


@inline_kernel
def play_on(game: Calls, m: Match, g: int, slot: Slot, position: int, table: int) -> bool:
    """Play until the game ends or waits for Python. Return False if it had to break off."""
    s, outcome = at(Header, position), local(Outcome)
    agents = array_at(np.int16, m.seatings + 2 * g * m.players, m.players)
    while not s.over:
        if m.stop != 0 or m.moves_used == m.moves_room:
            return False
        mover = s.player
        seat = row(Seat, m.seats, agents[mover])
        if slot.status == WAITING:
            slot.status, action = PLAYING, slot.answer
        elif seat.choose == IN_PYTHON:
            slot.status = WAITING
            return True
        else:
            previous = slot.last_action if slot.last_seat == mover else -1
            stream = array_at(np.int64, address_of(slot.streams) + 8 * mover, 1)
            action = decide_with(slot.pasts, game, seat, position, table, stream, previous)
        slot.last_seat, slot.last_action = mover, action
        slot.decisions[mover] += 1
        if g < m.recorded:
            moves = array_at(np.int32, m.moves, 2 * m.moves_room)
            moves[2 * m.moves_used], moves[2 * m.moves_used + 1] = g, action
            if m.visits != 0 and seat.visits != 0:
                size = 4 * game.actions
                copy_bytes(m.visits + size * m.moves_used, seat.visits, size)
            m.moves_used += 1
        apply(game, position, table, action)
        if s.round > slot.round:
            slot.round = s.round
            call(game.outcome, position, table, outcome)
            for other in range(m.players):  # A handicap is no lead: it counts only at the end.
                outcome.scores[other] -= m.handicaps[other]
            follow_lead(slot, outcome.scores, m.players)
    write_result(game, m, g, slot, position, table)
    slot.status = FINISHED if m.stride else FREE
    return True


@entry
def play_games(game: Calls, m: Match, first: int, last: int) -> int:
    """Play on in games `first` to `last - 1`. Return the first that had to break off, or `last`."""
    for g in range(first, last):
        index = (g - m.base) * m.stride
        slot = row(Slot, m.slots, index)
        position = m.positions + index * game.position_size
        table = m.tables + index * game.table_size
        if slot.status == FREE:
            begin(game, m, g, slot, position, table)
        if slot.status != FINISHED and not play_on(game, m, g, slot, position, table):
            return g
    return last
