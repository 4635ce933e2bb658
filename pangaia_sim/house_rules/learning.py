"""What agents see of house rules: observations, and the inputs of a network.

A game's own observations, features and heuristic know only its rulebook. They are given a view: a
copy of the position with nothing in it that they could not index, and a table with no house rules.
What the view leaves out comes from a `Display`.
"""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.bits import bit, count, each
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
from pangaia_sim.core.contract import MASK_WORDS, MAX_ACTIONS, MAX_SEATS, Header, Outcome
from pangaia_sim.core.engine import TO_DECISION
from pangaia_sim.core.features import (
    MAX_NOTES,
    SIZE_BITS,
    Inputs,
    begin_candidate,
    clip,
    groups,
    note,
    note_amount,
)
from pangaia_sim.core.hooks import MAX_CELLS, MAX_SAVED, Amendable, Verdict, house_of, place_of
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.house_rules.engine import Room, copied, verdict
from pangaia_sim.house_rules.runtime import MAX_QUESTIONS, MAX_RULES, linked, stock_of

EXTRAS = 12
UNIT = 4  # A float observation, and an input, is a number over this.
MOST = 30_000  # Larger numbers are shown as this.
VALUES, CASED, CASES = 256, 64, 8


class Display(Record):
    """All that a seat knows of the house. Arrays by seat begin with its own."""

    nothing: int = field(np.int32)
    question: Array = field(np.int32, MAX_QUESTIONS)  # 1 for the open one.
    asked: Array = field(np.int32, MAX_SEATS)
    saved: Array = field(np.int32, MAX_SAVED)
    place: Array = field(np.int32, MAX_SEATS)  # From 1.
    turns: Array = field(np.int32, MAX_SEATS)
    fate: Array = field(np.int32, MAX_SEATS)
    points: Array = field(np.int32, MAX_SEATS)
    ally: Array = field(np.int32, MAX_SEATS)
    used: Array = field(np.int32, MAX_RULES)
    extras: Array = field(np.int32, EXTRAS)
    cells: Array = field(np.int32, MAX_CELLS)


class Shown(Record):
    numbers: Array = field(np.int32, Display.dtype.itemsize // 4)


DISPLAY_SIZE = Display.dtype.itemsize // 4
FIRST_CELL = DISPLAY_SIZE - MAX_CELLS

# These groups of inputs follow the game's own.
SEEN = {"HOUSE_VALUE": VALUES, "HOUSE_CASE": CASED * CASES}  # Of each number that is shown.
CANDIDATE = {
    "HOUSE_ACTION": MAX_ACTIONS,  # One that the game does not describe.
    "HOUSE_FIRES": 2 * MAX_RULES,  # Each rule, for the mover and for others.
    "HOUSE_SCORE": 3,  # The change in its score, in the others', and in its points by rules.
    "HOUSE_SCORE_CASE": 9,
    "HOUSE_CHANGE": CASED,  # In each number that is shown.
    "HOUSE_END": 3,  # The game ends: the mover loses, shares the win or wins.
}
Seen, Candidate = groups("Seen", **SEEN), groups("Candidate", **CANDIDATE)


@kernel
def view_of(s: Header, t: Amendable, view: Room, table: Room, seat: int) -> Header:
    """Copy a position and its table for the rulebook's code, with `seat` to move."""
    stock, copy = stock_of(t), at(Header, address_of(view))
    copy_bytes(view, s, linked(t).offset)
    copy_bytes(table, t, stock.table_size)
    table.words[0], copy.player, copy.choices = 0, seat, 0
    for word in range(MASK_WORDS):
        known = stock.actions - 64 * word
        copy.legal[word] &= 0 if known <= 0 else -1 if known >= 64 else bit(known) - 1
    call(stock.disguise, s, t, view, table, -1, 0)
    for word in range(MASK_WORDS):
        copy.choices += count(copy.legal[word])
    return copy


@inline_kernel
def mover_of(s: Header, t: Amendable) -> int:
    """The seat whose turn it is, which may not be the one that is asked."""
    return house_of(s, t).mover if house_of(s, t).asking else s.player


@inline_kernel
def points_of(s: Header, t: Amendable, seat: int) -> int:
    """The part of a seat's score that comes from rules."""
    return house_of(s, t).points[seat] + verdict(s, t, Verdict.POINTS, 0, seat, 0)


@kernel
def team_mean(s: Header, t: Amendable, values: Array, seat: int) -> float:
    team, total, size = verdict(s, t, Verdict.TEAM, seat, seat, 0), 0.0, 0
    for other in range(s.players):
        if verdict(s, t, Verdict.TEAM, other, other, 0) == team:
            total, size = total + values[other], size + 1
    return total / size


@kernel
def _display(s: Header, t: Amendable, seat: int, out: Array) -> None:
    program, h, full = linked(t), house_of(s, t), local(Display)
    clear(array_at(np.int32, address_of(full), FIRST_CELL))
    if h.asking:
        full.question[h.asking - 1] = full.asked[(s.player - seat) % s.players] = 1
        for n in range(MAX_SAVED):
            full.saved[n] = h.saved[n] if abs(h.saved[n]) <= MOST else 0
    team = verdict(s, t, Verdict.TEAM, seat, seat, 0)
    for n in range(s.players):
        other = (seat + n) % s.players
        full.place[n], full.turns[n] = 1 + place_of(s, t, other), h.turns[other]
        full.fate[n] = h.fate[other]
        full.points[n] = min(max(points_of(s, t, other), -MOST), MOST)
        full.ally[n] = verdict(s, t, Verdict.TEAM, other, other, 0) == team
    for rule in each(h.used):
        full.used[rule] = 1
    call(stock_of(t).disguise, s, t, s, t, seat, full.extras)
    places = array_at(np.int16, program.display + 2 * program.shown * seat, program.shown)
    numbers = array_at(np.int32, address_of(full), DISPLAY_SIZE)
    for n in range(program.shown):
        cell = places[n] - FIRST_CELL
        out[n] = h.cells[cell] if cell >= 0 else numbers[places[n]]


@kernel
def _observe(s: Header, t: Amendable, seat: int, version: int, out: int, shown: Shown) -> int:
    """Write the game's part of an observation, and return its size."""
    view, table = local(Room), local(Room)
    view_of(s, t, view, table, mover_of(s, t))
    call(stock_of(t).observe[version], view, table, seat, out)
    _display(s, t, seat, shown.numbers)
    return stock_of(t).observed[version]


@entry
def observe_floats(s: Header, t: Amendable, seat: int, out: int) -> int:
    stock, shown, more = stock_of(t), local(Shown), linked(t).shown
    size = _observe(s, t, seat, 0, out, shown)
    numbers = array_at(np.float32, out, size + more)
    low, high = array_at(np.float32, stock.low[0], size), array_at(np.float32, stock.high[0], size)
    for n in range(size):  # Rules can give more Life, say, than the rulebook's bound.
        numbers[n] = min(max(numbers[n], low[n]), high[n])
    for n in range(more):
        numbers[size + n] = shown.numbers[n] / UNIT
    return 0


@entry
def observe_bytes(s: Header, t: Amendable, seat: int, out: int) -> int:
    shown, more = local(Shown), linked(t).shown
    size = _observe(s, t, seat, 1, out, shown)
    numbers = array_at(np.uint8, out, size + 2 * more)
    high = array_at(np.uint8, stock_of(t).high[1], size)
    for n in range(size):
        numbers[n] = min(numbers[n], high[n])
    for n in range(more):
        numbers[size + n] = clip(shown.numbers[n], 0, 255)
        numbers[size + more + n] = clip(-shown.numbers[n], 0, 255)
    return 0


class Before(Record):
    """A world that the mover cannot tell from the real one, and how things stand in it."""

    world: int = field(np.int64)
    scores: Array = field(np.int64, MAX_SEATS)
    points: int = field(np.int64)  # The mover's, by rules.
    shown: Array = field(np.int32, CASED)


@kernel
def _note_consequences(t: Amendable, before: Before, action: int, out: Inputs) -> None:
    """Play an action in the imagined world, and note what rules make of it."""
    program, stock, result, shown = linked(t), stock_of(t), local(Outcome), local(Shown).numbers
    world = at(Header, before.world)
    seat, first, s = world.player, stock.inputs[1] << SIZE_BITS, copied(world, t, local(Room))
    call(stock.advance, s, t, action, TO_DECISION, 0)
    for rule in range(program.rules):
        for other in range(s.players):
            if house_of(s, t).cells[MAX_SEATS * rule + other]:
                note(out, first + Candidate.HOUSE_FIRES, 2 * rule + (other != seat))
    call(program.outcome, s, t, result)
    points, others = points_of(s, t, seat) - before.points, 0.0
    own = (result.scores[seat] - before.scores[seat]) / stock.margin
    for other in range(s.players):
        others += (result.scores[other] - before.scores[other]) * (other != seat) / stock.margin
    for kind, change in enumerate((own, others, points / stock.margin)):
        if change != 0:
            note_amount(out, first + Candidate.HOUSE_SCORE, kind, change)
    note(out, first + Candidate.HOUSE_SCORE_CASE, clip(round(8 * own), -4, 4))
    if s.over:
        note(out, first + Candidate.HOUSE_END, (result.wins[seat] > 0) + (result.wins[seat] == 1))
    _display(s, t, seat, shown)
    for n in range(min(program.shown, CASED)):
        if shown[n] != before.shown[n]:
            note_amount(out, first + Candidate.HOUSE_CHANGE, n, (shown[n] - before.shown[n]) / UNIT)


@inline_kernel
def _copy_notes(source: Inputs, first: int, last: int, out: Inputs) -> None:
    for n in range(first, last):
        out.input[out.notes], out.amount[out.notes] = source.input[n], source.amount[n]
        out.notes = min(out.notes + 1, MAX_NOTES - 1)


@inline_kernel
def _note_standing(s: Header, t: Amendable, own: Inputs, out: Inputs) -> None:
    """The game's measure of progress, with the points of rules. Teams share theirs."""
    for seat in range(s.players):
        own.standing[seat] += points_of(s, t, seat) / stock_of(t).margin
    for seat in range(s.players):
        out.standing[seat] = team_mean(s, t, own.standing, seat)


@kernel
def imagine(s: Header, t: Amendable, room: Room, seed: int) -> Header:
    """A world that the seat to decide cannot tell from this one, with dice of its own."""
    world = copied(s, t, room)
    call(linked(t).resample, world, t, s.player, (seed << 24) + MAX_SEATS * s.round + s.player)
    return world


@entry
def describe(s: Header, t: Amendable, out: Inputs) -> int:
    program, stock, own, shown = linked(t), stock_of(t), local(Inputs), local(Shown).numbers
    world, view, table = imagine(s, t, local(Room), 0), local(Room), local(Room)
    view_of(world, t, view, table, s.player)
    call(stock.describe, view, table, own)
    _note_standing(s, t, own, out)
    out.notes = out.candidates = out.first[0] = 0
    if s.over:
        return 0
    _copy_notes(own, 0, own.first[0], out)
    before, result, first = local(Before), local(Outcome), stock.inputs[0] << SIZE_BITS
    _display(world, t, s.player, shown)
    for n in range(min(program.shown, VALUES)):
        if shown[n] != 0:
            note_amount(out, first + Seen.HOUSE_VALUE, n, shown[n] / UNIT)
            if n < CASED:
                note(out, first + Seen.HOUSE_CASE, CASES * n + clip(shown[n], 0, CASES - 1))
    call(program.outcome, world, t, result)
    before.world, before.points = address_of(world), points_of(world, t, s.player)
    copy_bytes(before.scores, result.scores, 8 * MAX_SEATS)
    copy_bytes(before.shown, shown, 4 * CASED)

    consequences = local(Inputs)
    for word in range(MASK_WORDS):
        for member in each(s.legal[word]):
            action, known = 64 * word + member, out.candidates
            consequences.notes = 0
            _note_consequences(t, before, action, consequences)
            for candidate in range(own.candidates):
                if own.action[candidate] == action:
                    begin_candidate(out, action)
                    _copy_notes(own, own.first[candidate], own.first[candidate + 1], out)
                    _copy_notes(consequences, 0, consequences.notes, out)
            if out.candidates == known:
                begin_candidate(out, action)
                note(out, (stock.inputs[1] << SIZE_BITS) + Candidate.HOUSE_ACTION, action)
                _copy_notes(consequences, 0, consequences.notes, out)
    out.first[out.candidates] = out.notes
    return 0
