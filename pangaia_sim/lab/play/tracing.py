"""Going through a game's stored moves, to note what happened on the way. No agent is asked."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pangaia_sim.core.compiled.jit import entry, kernel
from pangaia_sim.core.compiled.memory import array_at, at, call, copy_bytes, local, row
from pangaia_sim.core.contract import MAX_EVENTS, MAX_SEATS, Header, Log, Outcome
from pangaia_sim.core.engine import NO_ACTION, ONE_STEP, Calls, Stream, is_legal, nth_legal
from pangaia_sim.core.game import Game
from pangaia_sim.core.luck import Luck, Redraws, add_luck, add_luck_of_deal
from pangaia_sim.core.records import Array, address, field
from pangaia_sim.core.seats import stream_of
from pangaia_sim.core.state import State
from pangaia_sim.core.topics import MOVE

EVENT_COLUMNS = ("round", "kind", "seat", "a", "b", "c")
WIDTH = len(EVENT_COLUMNS)
DRAWS = 32  # Of each step that draws, to measure its luck.
FOR_REDRAWS = 2 * MAX_SEATS  # In the place of a seat, for a stream of the deal.


class Trace(Redraws):
    """All but the counts and flags are addresses. With no `draws`, luck is not measured."""

    packed: int = field(np.int64)  # The table as the setup leaves it, or 0 to deal no game.
    position: int = field(np.int64)
    table: int = field(np.int64)
    other_table: int = field(np.int64)  # Room for that of another deal.
    log: int = field(np.int64)
    players: int = field(np.int64)
    kinds: int = field(np.int64)  # The set of the kinds of event to note.
    events: int = field(np.int64)  # This and the next two are described in `Traced`.
    standings: int = field(np.int64)
    luck: int = field(np.int64)
    events_room: int = field(np.int64)
    events_met: int = field(np.int64)  # More than `events_room`, if some were lost.
    rounds: int = field(np.int64)  # The room for standings, with round 0.
    columns: int = field(np.int64)  # Whether standings have the game's columns filled in.


class Traced(NamedTuple):
    """What a `Tracer` noted. The next game that it follows takes over the memory."""

    whole: bool  # Whether the moves were legal, and ended with the game.
    events: NDArray[np.int32]  # By event and `EVENT_COLUMNS`.
    # By round, seat and count, as they stood after the round: the visible score, and then the
    # game's columns. Rounds after the end repeat the last.
    standings: NDArray[np.int32]
    luck: NDArray[np.float32]  # By move and seat, in shares of a win. Move 0 is the deal.


@kernel
def note(t: Trace, during: int, kind: int, seat: int, a: int, b: int, c: int) -> None:
    if kind < 63 and (t.kinds >> kind) & 1 != 0:
        if t.events_met < t.events_room:
            event = array_at(np.int32, t.events + 4 * WIDTH * t.events_met, WIDTH)
            event[0], event[1], event[2], event[3], event[4], event[5] = during, kind, seat, a, b, c
        t.events_met += 1


@kernel
def take_step(game: Calls, t: Trace, action: int, during: int) -> None:
    call(game.advance, t.position, t.table, action, ONE_STEP, t.log)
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
        if t.columns:
            call(game.report, t.position, t.table, seat, start + seat * size + 4)
    for later in range(1, last - first):
        copy_bytes(start + later * t.players * size, start, t.players * size)


@kernel
def note_luck(game: Calls, t: Trace, moves: Array, move: int, stream: Array) -> None:
    """At a decision or the end: note what chance has done since the decision before."""
    luck = row(Luck, t.luck, move)
    if move > 0:
        add_luck(t, game, t.position, t.table, moves[move - 1], stream, luck)
    elif t.packed != 0:
        add_luck_of_deal(t, game, t.position, t.table, t.packed, t.other_table, stream, luck)
    copy_bytes(t.before, t.position, game.position_size)


@entry
def retrace(game: Calls, t: Trace, deal: int, moves_at: int, count: int) -> int:
    """Play int32 moves, one step at a time. Say whether they were legal and made a whole game."""
    s, moves, used = at(Header, t.position), array_at(np.int32, moves_at, count), 0
    stream = local(Stream).key
    stream[0], t.events_met = stream_of(deal, FOR_REDRAWS), 0
    if t.packed != 0:
        copy_bytes(t.table, t.packed, game.table_size)
        call(game.deal, t.position, t.table, t.players, deal, t.log)
        take_step(game, t, NO_ACTION, 0)
    while True:
        if t.draws != 0 and s.choices != 1:
            note_luck(game, t, moves, used, stream)
        if s.over:
            return used == count
        action = nth_legal(s, game.words, 0)
        if s.choices > 1:
            action = moves[used] if used < count else NO_ACTION
            used += 1
            if action < 0 or action >= game.actions or not is_legal(s, action):
                return 0
        during = s.round
        note(t, during, MOVE, s.player, action, s.choices > 1, 0)
        take_step(game, t, action, during)
        last = t.rounds if s.over else min(s.round, t.rounds)
        if during < last:
            note_standings(game, t, during, last)


class Tracer:
    """Follows games of one setup, on one thread.

    It notes the events of some `kinds`, and the standings after so many `rounds`, with the game's
    `columns` if asked. With `net`, an agent that has an evaluator, it measures each draw's luck.
    """

    def __init__(
        self, game: Game, *, kinds: Iterable[int] = (), rounds: int = 0, columns: bool = False,
        net: Any = None,
    ) -> None:  # fmt: skip
        self.game, self._calls = game, game.engine.calls
        self._real, self._other, self._before = (game.blank() for _ in range(3))
        self._log, self._events = Log(), np.empty((0, WIDTH), np.int32)
        counts = 1 + len(game.rules.columns.fields)
        self._standings = np.zeros((rounds + 1, game.players, counts), np.int32)
        self._trace = t = Trace(
            before=address(self._before.position), other=address(self._other.position),
            other_table=address(self._other.table), log=address(self._log), players=game.players,
            kinds=sum(1 << kind for kind in set(kinds)), standings=address(self._standings),
            rounds=rounds + 1, columns=columns,
        )  # fmt: skip
        if net is not None:
            evaluate, evaluator, _ = self._net = net.evaluator(game)
            t.evaluate, t.evaluator, t.draws = evaluate.address, address(evaluator), DRAWS
        _ = retrace.raw  # Compile in the caller's thread, where Ctrl-C is heard.

    def follow(self, deal: int, moves: ArrayLike, start: State | None = None) -> Traced:
        """Play actions, given by index, from a deal, or from a position if there is a `start`."""
        t, actions = self._trace, np.array(moves, np.int32)
        state = self._real if start is None else start.copy()
        luck = np.zeros(len(actions) + 1 if t.draws else 0, Luck.dtype)
        t.position, t.table, t.luck = address(state.position), address(state.table), address(luck)
        t.packed = address(self.game.table) if start is None else 0
        whole = retrace(self._calls, t, deal, address(actions), len(actions))
        if t.events_met > t.events_room:
            self._events = np.empty((2 * t.events_met, WIDTH), np.int32)
            t.events, t.events_room = address(self._events), len(self._events)
            return self.follow(deal, moves, start)
        wins = luck["wins"][:, : self.game.players]
        return Traced(bool(whole), self._events[: t.events_met], self._standings, wins)
