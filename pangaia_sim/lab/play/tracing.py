"""The kernel that goes through a game's moves again, and notes what happened on the way."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.jit import entry, kernel
from pangaia_sim.core.compiled.memory import array_at, at, call, copy_bytes, local
from pangaia_sim.core.contract import MAX_ACTIONS, MAX_EVENTS, Header, Log, Outcome
from pangaia_sim.core.engine import NO_ACTION, ONE_STEP, Calls, is_legal, nth_legal
from pangaia_sim.core.records import Record, field
from pangaia_sim.core.topics import MOVE

EVENT_COLUMNS = ("round", "kind", "seat", "a", "b", "c")
WIDTH = len(EVENT_COLUMNS)


class Trace(Record):
    """All but the counts and `kinds` are addresses."""

    packed: int = field(np.int64)  # The table, as the setup leaves it.
    position: int = field(np.int64)
    table: int = field(np.int64)
    log: int = field(np.int64)
    players: int = field(np.int64)
    kinds: int = field(np.int64)  # The set of the kinds of event to note.
    events: int = field(np.int64)  # int32 by event and `EVENT_COLUMNS`.
    events_room: int = field(np.int64)
    events_met: int = field(np.int64)  # More than `events_room`, if some were lost.
    # int32 by round, seat and count, as they stood after the round: the visible score, and then
    # the game's columns, which only `running` has filled. Rounds after the end repeat the last.
    standings: int = field(np.int64)
    rounds: int = field(np.int64)  # The room for them, with round 0.
    running: int = field(np.int64)


@kernel
def note(t: Trace, during: int, kind: int, seat: int, a: int, b: int, c: int) -> None:
    if kind < 63 and (t.kinds >> kind) & 1 != 0:
        if t.events_met < t.events_room:
            event = array_at(np.int32, t.events + 4 * WIDTH * t.events_met, WIDTH)
            event[0], event[1], event[2], event[3], event[4], event[5] = during, kind, seat, a, b, c
        t.events_met += 1


@kernel
def empty_log(t: Trace, during: int) -> None:
    log = at(Log, t.log)
    for index in range(min(log.length, MAX_EVENTS)):
        event = log.events[index]
        note(t, during, event[0], event[1], event[2], event[3], event[4])
    log.length = 0


@kernel
def note_standings(game: Calls, t: Trace, first: int, last: int) -> None:
    """Give rounds `first` to `last - 1` the present position's counts."""
    outcome, size = local(Outcome), 4 + game.columns_size
    start = t.standings + first * t.players * size
    call(game.outcome, t.position, t.table, outcome)
    for seat in range(t.players):
        array_at(np.int32, start + seat * size, 1)[0] = outcome.scores[seat]
        if t.running:
            call(game.report, t.position, t.table, seat, start + seat * size + 4)
    for later in range(1, last - first):
        copy_bytes(start + later * t.players * size, start, t.players * size)


@entry
def retrace(game: Calls, t: Trace, deal: int, moves_at: int, count: int) -> int:
    """Play int32 moves, one step at a time. Say whether they were legal and made a whole game."""
    s, moves, used = at(Header, t.position), array_at(np.int32, moves_at, count), 0
    t.events_met = 0
    copy_bytes(t.table, t.packed, game.table_size)
    call(game.deal, t.position, t.table, t.players, deal, t.log)
    call(game.advance, t.position, t.table, NO_ACTION, ONE_STEP, t.log)
    empty_log(t, 0)
    while not s.over:
        action = nth_legal(s, game.words, 0)
        if s.choices > 1:
            action = moves[used] if used < count else NO_ACTION
            used += 1
            if action < 0 or action >= MAX_ACTIONS or not is_legal(s, action):
                return 0
        during = s.round
        note(t, during, MOVE, s.player, action, s.choices > 1, 0)
        call(game.advance, t.position, t.table, action, ONE_STEP, t.log)
        empty_log(t, during)
        last = t.rounds if s.over else min(s.round, t.rounds)
        if during < last:
            note_standings(game, t, during, last)
    return used == count
