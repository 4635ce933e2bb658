"""The entries that run any game's compiled house rules. They are compiled once, for all."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.chance import key_of
from pangaia_sim.core.compiled.bits import count, each, has
from pangaia_sim.core.compiled.jit import entry, inline_kernel, kernel
from pangaia_sim.core.compiled.memory import (
    address_of,
    array_at,
    at,
    call,
    clear,
    copy_bytes,
    local,
)
from pangaia_sim.core.contract import MASK_WORDS, MAX_SEATS, Header, Outcome, allow
from pangaia_sim.core.engine import NO_ACTION, ONE_STEP, RESAMPLE_TRIES, is_legal
from pangaia_sim.core.hooks import (
    NOBODY,
    Amendable,
    House,
    Verdict,
    When,
    changes,
    house_of,
)
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.house_rules.runtime import (
    OPTIONS,
    QUEUE,
    linked,
    stock_of,
)

ROOM = 8192  # Bytes, for any game's position with its `House`, or table, or columns.


class Room(Record):
    words: Array = field(np.int64, ROOM // 8)


class Standings(Record):
    """By seat."""

    team: Array = field(np.int64, MAX_SEATS)
    rank: Array = field(np.int64, MAX_SEATS)
    tie_break: Array = field(np.int64, MAX_SEATS)


@inline_kernel
def copied(s: Header, t: Amendable, room: Room) -> Header:
    copy_bytes(room, s, linked(t).offset + linked(t).size)
    return at(Header, address_of(room))


@inline_kernel
def _pop(h: House) -> None:
    h.queued -= 1
    for n in range(h.queued):
        copy_bytes(h.queue[n], h.queue[n + 1], 8)
        h.thirds[n] = h.thirds[n + 1]
    clear(h.queue[h.queued])
    h.thirds[h.queued] = h.rule = 0


@entry
def settle(s: Header, t: Amendable) -> int:
    """Run the rules of each moment in the queue, in their order, until one asks a question."""
    program, h = linked(t), house_of(s, t)
    h.acting = 1
    while h.queued:
        moment, seat, a, b = h.queue[0]
        if moment == When.TURN_START:
            h.used = 0
        for trigger in each(program.listeners[moment] & -(1 << h.rule)):
            h.rule, for_each = trigger, has(program.for_each_seat, trigger)
            while h.place < (s.players if for_each else 1) and not s.over:
                one = h.order[h.place] if for_each else seat
                if call(program.act, s, t, trigger, one, a, b, h.thirds[0]):
                    h.acting = 0
                    return 0
                h.place += 1
            h.place = 0
        _pop(h)
    paused, h.paused, h.acting = h.paused, 0, 0
    if s.over:
        paused = h.postponed = 0
    return paused


@entry
def offer_answers(s: Header, t: Amendable) -> int:
    program, h = linked(t), house_of(s, t)
    if has(program.secret, h.asking):
        call(program.act, s, t, OPTIONS + h.asking, s.player, 0, 0, 0)
    clear(s.legal)
    for word in range(2):
        for member in each(h.options[word]):
            allow(s, program.answers[h.asking, 64 * word + member])
    s.choices, h.barring = count(h.options[0]) + count(h.options[1]), 0
    return s.choices


@inline_kernel
def _answer(s: Header, t: Amendable, h: House, action: int) -> None:
    for word in range(2):
        for member in each(h.options[word]):
            if linked(t).answers[h.asking, 64 * word + member] == action:
                h.answer = 64 * word + member
    s.player, h.asking, h.mover = h.mover, 0, 0
    clear(h.options)
    clear(s.legal)


@inline_kernel
def _queue_moves(s: Header, t: Amendable, triggers: int, action: int) -> bool:
    program, queued = linked(t), 0
    for trigger in each(triggers):
        if has(program.moves[trigger, action >> 6], action & 63):
            queued |= call(program.act, s, t, QUEUE + trigger, s.player, action, 0, 0)
    return queued != 0


@entry
def intercept(s: Header, t: Amendable, action: int) -> int:
    """See a legal action first. One that has waited for rules is lost if it is no longer legal."""
    program, h = linked(t), house_of(s, t)
    if h.asking:
        _answer(s, t, h, action)
        return NO_ACTION
    has_waited, h.postponed = h.postponed != 0, 0
    if h.acting:  # Words are trying the action out, without its consequences.
        return action if action < program.first_action else NO_ACTION
    if not has_waited:
        if _queue_moves(s, t, program.befores, action):
            h.postponed = action + 1
            return NO_ACTION
    elif not is_legal(s, action):
        return NO_ACTION
    _queue_moves(s, t, program.afters, action)
    for word in range(MASK_WORDS if action >= program.first_action else 0):
        s.legal[word] = 0
    return action if action < program.first_action else NO_ACTION


@entry
def resample(s: Header, t: Amendable, seat: int, seed: int) -> int:
    stock, h, asked = stock_of(t), house_of(s, t), s.player
    if not s.over:  # How often a rule has forbidden a move can tell what a hand held.
        clear(array_at(np.int16, address_of(h.cells), MAX_SEATS * linked(t).rules))
    for attempt in range(RESAMPLE_TRIES):
        s.player = h.mover if h.asking else asked
        call(stock.resample, s, t, seat, key_of(seed, attempt) if attempt else seed)
        s.player = asked
        if s.over or seat == asked:
            break
        h.barring = 0
        call(stock.advance, s, t, NO_ACTION, ONE_STEP, 0)
        if s.choices > 1:
            break
    return 0


@kernel
def verdict(s: Header, t: Amendable, number: int, value: int, seat: int, is_used: int) -> int:
    if changes(t, number):
        return call(linked(t).number, s, t, number, value, seat, 0, 0, is_used)
    return value


@kernel
def _tie_break(s: Header, t: Amendable, seat: int) -> int:
    stock, columns = stock_of(t), local(Room)
    if stock.tie_break < 0:
        return 0
    call(stock.report, s, t, seat, columns)
    return array_at(np.int32, address_of(columns), stock.columns)[stock.tie_break]


@kernel
def _standing(s: Header, h: House, of: Standings, seat: int) -> tuple[int, int, int]:
    """A seat stands with its team: by the best fate in it, and then by its sums."""
    fate, rank, tie_break = -1, 0, 0
    for other in range(s.players):
        if of.team[other] == of.team[seat]:
            fate = max(fate, h.fate[other])
            rank, tie_break = rank + of.rank[other], tie_break + of.tie_break[other]
    return fate, rank, tie_break


@kernel
def _judge(s: Header, t: Amendable, out: Outcome, is_used: int) -> None:
    h = house_of(s, t)
    for seat in range(s.players):
        out.scores[seat] += h.points[seat] + verdict(s, t, Verdict.POINTS, 0, seat, is_used)
    if not s.over:
        return
    if linked(t).cooperative:
        won = int(out.wins[0] > 0)
        for seat in range(s.players):
            won = won if h.fate[seat] == 0 else int(h.fate[seat] > 0)
        won = verdict(s, t, Verdict.VICTORY, won, NOBODY, is_used)
        for seat in range(s.players):
            out.wins[seat] = won
        return
    of, winners = local(Standings), 0
    for seat in range(s.players):
        of.team[seat] = verdict(s, t, Verdict.TEAM, seat, seat, is_used)
        of.rank[seat] = verdict(s, t, Verdict.RANK, out.scores[seat], seat, is_used)
        of.tie_break[seat] = verdict(s, t, Verdict.TIE_BREAK, _tie_break(s, t, seat), seat, is_used)
    best = _standing(s, h, of, 0)
    for seat in range(s.players):
        own = _standing(s, h, of, seat)
        if own >= best:
            winners, best = 1 << seat | (winners if own == best else 0), own
    for seat in range(s.players):
        out.wins[seat] = has(winners, seat) / count(winners)


@entry
def outcome(s: Header, t: Amendable, out: Outcome) -> int:
    call(stock_of(t).outcome, s, t, out)
    if linked(t).judges:
        _judge(s, t, out, 0)
    return 0


@entry
def report(s: Header, t: Amendable, seat: int, out: int) -> int:
    """The game's columns, the points that rules gave, and each rule's firings and each counter."""
    program, stock, result = linked(t), stock_of(t), local(Outcome)
    call(stock.report, s, t, seat, out)
    cells = array_at(np.int32, out + 4 * stock.columns, 1 + program.column_count)
    end, cells[0] = copied(s, t, local(Room)), 0
    if program.judges:
        call(stock.outcome, end, t, result)
        usual = result.scores[seat]
        _judge(end, t, result, 1)
        cells[0] = result.scores[seat] - usual
    for column in range(program.column_count):
        first, by_seat = program.columns[column]
        cells[1 + column] = house_of(end, t).cells[first + by_seat * seat]
    return 0
