"""Where house rules reach into a game's kernels: its moments, its numbers and its order of turns.

A table holds the address of a `Program`, which is 0 without house rules. The engine has a loop for
each case. From the rulebook's, as from all that runs `by_the_rulebook`, LLVM drops every hook.

A moment only joins a queue. Rules act on it when the game is at rest, between two actions, where
they may move pieces and ask for decisions. Where the order matters, the game pauses for them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from pangaia_sim.core.compiled.bits import each, has
from pangaia_sim.core.compiled.constants import constant_head, zero_heads
from pangaia_sim.core.compiled.jit import entry, inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, at, call, local
from pangaia_sim.core.contract import MASK_WORDS, MAX_SEATS, Header, Rules
from pangaia_sim.core.errors import RuleError
from pangaia_sim.core.records import Array, Record, field

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

NOBODY = -1
MAX_QUEUED = 24
MAX_SAVED = 32
MAX_KEYWORDS = 64
MAX_CELLS = 1024
MAX_FIRINGS = 2**15 - 1
OWN = 6  # The first of a game's own moments, and of its own numbers.


class When(IntEnum):
    """The moments of every game."""

    SETUP = 1
    ROUND_START = 2
    TURN_START = 3
    TURN_END = 4
    ROUND_END = 5


class Verdict(IntEnum):
    """The numbers of every game."""

    TURN_ORDER = 0
    POINTS = 1
    TEAM = 2
    RANK = 3
    TIE_BREAK = 4
    VICTORY = 5


class Amendable(Record):
    """The start of the table of a game that takes house rules."""

    house: int = field(np.int64)  # The address of a `Program`, or 0.


class Program(Record):
    """One setup's house rules, compiled."""

    watched: Array = field(np.int64, MASK_WORDS)  # The actions that `intercept` must see.
    guarded: Array = field(np.int64, MASK_WORDS)  # If one of these is legal, `amend` must run.
    listens: int = field(np.int64)  # The set of moments that some rule acts on.
    changes: int = field(np.int64)  # The set of numbers that some rule changes.
    reorders: int = field(np.int64)  # Whether turns can come in another order than the seats'.
    words: int = field(np.int64)  # How much of the mask the actions fill.
    offset: int = field(np.int64)  # Where in a position its `House` begins,
    size: int = field(np.int64)  # how many bytes that has,
    blank: int = field(np.int64)  # and the address of one as it is at the deal.
    keywords: Array = field(np.int64, MAX_KEYWORDS)

    # Entries, which all begin with (s, t).
    number: int = field(np.int64)  # (number, value, seat, a, b, is_used): the value in force.
    intercept: int = field(np.int64)  # (action): the action for the game to play now, or -1.
    settle: int = field(np.int64)  # (): run the queue. It returns the moment to resume, or 0.
    amend: int = field(np.int64)  # (): change the legal actions, and return how many they are.


class House(Record):
    """What house rules add to a position. Only as many `cells` exist as they use."""

    # Each moment that waits, with its seat and two details. A third may be a set.
    queue: Array = field(np.int16, MAX_QUEUED, 4)
    thirds: Array = field(np.int64, MAX_QUEUED)
    saved: Array = field(np.int64, MAX_SAVED)  # The variables of the rule that asks.
    options: Array = field(np.int64, 2)  # The set that it offers.
    points: Array = field(np.int32, MAX_SEATS)  # Awarded by rules.
    barring: int = field(np.int32)  # The set of rules that forbid an action here.
    used: int = field(np.int32)  # The set of rules that were played as actions in this turn.
    postponed: int = field(np.int16)  # 1 more than the action that waits for the queue, or 0.
    query: int = field(np.int16)  # 1 more than an action; `amend` answers -1 - the rule against it.
    answer: int = field(np.int16)  # The option just chosen.
    round: int = field(np.int16)  # The last in which a rule acted,
    deeds: int = field(np.int16)  # and how often rules did in it.
    queued: int = field(np.int8)
    paused: int = field(np.int8)  # The moment at which the game waits, or 0.
    asking: int = field(np.int8)  # The number of the open question, counted from 1, or 0.
    mover: int = field(np.int8)  # While a seat is asked: the seat whose turn it is.
    rule: int = field(np.int8)  # The rule that has got so far with the first moment,
    place: int = field(np.int8)  # and the place of the seat, if it runs once for each.
    acting: int = field(np.int8)  # Whether a rule is acting. What it does sets off no other.
    playing: int = field(np.int8)  # Whether a call is under way, or a rule's error has cut it off.
    ended: int = field(np.int8)  # Whether a rule has ended the game.
    order: Array = field(np.int8, MAX_SEATS)  # The seats, as they take their turns in this round.
    turns: Array = field(np.int8, MAX_SEATS)  # Extra ones that each is owed; below 0, to miss.
    fate: Array = field(np.int8, MAX_SEATS)  # 1 for a declared winner, -1 for a seat that is out.
    cells: Array = field(np.int16, MAX_CELLS)  # How often each rule fired by seat, then counters.


@dataclass(frozen=True)
class Hooks:
    """What a game that takes house rules adds to its `Rules`."""

    vocabulary: str  # The module with its words and its `amend`, imported when it is needed.
    at_rest: Callable[..., bool]  # Kernel (s): whether no action is half done.
    resume: Callable[..., None]  # Kernel (s, t, moment): play on from where it `pauses`.

    def amend(self, setup: Any) -> tuple[Rules, Any]:
        """Return the rules that a setup's rule files make, and the setup with their cards."""
        return import_module(self.vocabulary).amend(setup)


# As its first line, it says that an entry gets no table with house rules.
by_the_rulebook = zero_heads


@inline_kernel
def housed(t: Any) -> bool:
    """Whether there are house rules."""
    return constant_head(t) != 0


@inline_kernel
def program_of(t: Any) -> Program:
    return at(Program, constant_head(t))


@inline_kernel
def house_of(s: Header, t: Any) -> House:
    return at(House, address_of(s) + program_of(t).offset)


@kernel
def enqueue(h: House, moment: int, seat: int, a: int, b: int, c: int) -> None:
    if h.queued == MAX_QUEUED:
        raise RuleError("house rules act on more than 24 moments of one action")
    waiting = h.queue[h.queued]
    waiting[0], waiting[1], waiting[2], waiting[3] = moment, seat, a, b
    h.thirds[h.queued] = c
    h.queued += 1


@inline_kernel
def _count(h: House, cell: int) -> None:
    if h.cells[cell] < MAX_FIRINGS:
        h.cells[cell] += 1


@kernel
def count_firing(s: Header, h: House, rule: int, seat: int) -> None:
    """A rule that fires for no seat fires for each."""
    if seat < 0:
        for one in range(s.players):
            _count(h, MAX_SEATS * rule + one)
    elif seat < s.players:
        _count(h, MAX_SEATS * rule + seat)


@inline_kernel
def count_bans(s: Header, h: House) -> None:
    """As the mover acts, the rules that have forbidden it an action fire.

    Not when words try the action out, nor again for one that has waited for the queue.
    """
    if not (h.acting or h.postponed):
        for rule in each(h.barring):
            count_firing(s, h, rule, s.player)
    h.barring = 0


@inline_kernel
def happen(s: Header, t: Any, moment: int, seat: int, a: int, b: int, c: int) -> None:
    """Tell house rules of a moment, with up to three details."""
    if housed(t) and has(program_of(t).listens, moment) and not house_of(s, t).acting:
        enqueue(house_of(s, t), moment, seat, a, b, c)


@inline_kernel
def pauses(s: Header, t: Any, moment: int, seat: int, a: int, b: int, c: int) -> bool:
    """Tell of a moment, and say whether the game must stop here, at rest, until its `resume`."""
    if not (housed(t) and (has(program_of(t).listens, moment) or house_of(s, t).queued)):
        return False
    enqueue(house_of(s, t), moment, seat, a, b, c)
    house_of(s, t).paused = moment
    return True


@inline_kernel
def is_awaited(s: Header, t: Any) -> bool:
    """Whether house rules need the game to stop at this rest, even if it has nothing to decide."""
    return housed(t) and (house_of(s, t).queued != 0 or program_of(t).guarded[MASK_WORDS - 1] != 0)


@inline_kernel
def changes(t: Any, number: int) -> bool:
    return housed(t) and has(program_of(t).changes, number)


@inline_kernel
def _changed(
    s: Header, t: Any, number: int, value: int, seat: int, a: int, b: int, is_used: int
) -> int:
    return call(program_of(t).number, s, t, number, value, seat, a, b, is_used)


@inline_kernel
def ask(s: Header, t: Any, number: int, value: int, seat: int, a: int, b: int) -> int:
    """What house rules make of a number that is `value` without them, given two details."""
    return _changed(s, t, number, value, seat, a, b, 0) if changes(t, number) else value


@inline_kernel
def use(s: Header, t: Any, number: int, value: int, seat: int, a: int, b: int) -> int:
    """`ask`, where the number takes effect: a rule that changes it has fired."""
    return _changed(s, t, number, value, seat, a, b, 1) if changes(t, number) else value


@entry
def _ask(s: Header, t: Amendable, number: int, value: int, seat: int, a: int, b: int) -> int:
    return ask(s, t, number, value, seat, a, b)


def in_force(state: State, number: int, value: int, seat: int, a: int = 0, b: int = 0) -> int:
    """`ask`, for a game's words and picture."""
    if not state.table.house:
        return value
    return _ask(state.position, state.table, number, value, seat, a, b)


@inline_kernel
def reorders(t: Any) -> bool:
    return housed(t) and program_of(t).reorders != 0


@inline_kernel
def seat_in(s: Header, t: Any, place: int) -> int:
    """The seat at a place in this round's order."""
    return house_of(s, t).order[place] if housed(t) else place


@inline_kernel
def place_of(s: Header, t: Any, seat: int) -> int:
    if not housed(t):
        return seat
    place = 0
    while house_of(s, t).order[place] != seat:
        place += 1
    return place


@kernel
def _next_to_play(s: Header, h: House, first: int) -> int:
    for place in range(first, s.players):
        seat = h.order[place]
        if h.turns[seat] < 0:
            h.turns[seat] += 1
        elif h.fate[seat] == 0:
            return seat
    return NOBODY


@kernel
def _following(s: Header, t: Any) -> int:
    h = house_of(s, t)
    if h.turns[s.player] > 0 and h.fate[s.player] == 0:
        h.turns[s.player] -= 1
        return s.player
    return _next_to_play(s, h, place_of(s, t, s.player) + 1)


@inline_kernel
def next_seat(s: Header, t: Any) -> int:
    """Whose turn follows the mover's in this round, or NOBODY."""
    if reorders(t):
        return _following(s, t)
    return s.player + 1 if s.player + 1 < s.players else NOBODY


class _Keys(Record):
    of: Array = field(np.int64, MAX_SEATS)


@kernel
def _opening(s: Header, t: Any) -> int:
    h, keys = house_of(s, t), local(_Keys).of
    for seat in range(s.players):
        keys[seat] = use(s, t, Verdict.TURN_ORDER, seat, seat, 0, 0)
    for seat in range(s.players):
        place = 0
        for other in range(s.players):
            place += keys[other] < keys[seat] or (keys[other] == keys[seat] and other < seat)
        h.order[place] = seat
    first = NOBODY
    while first == NOBODY:  # If all were to miss this round, each has now missed a turn.
        first = _next_to_play(s, h, 0)
    return first


@inline_kernel
def first_seat(s: Header, t: Any) -> int:
    """Settle a new round's order, and return who begins it."""
    return _opening(s, t) if reorders(t) else 0


def added(state: State, noun: str) -> Sequence[str]:
    """The names of the cards or classes that house rules have added to a game's own."""
    house = state.game.rules.house
    return house.added(noun) if house else ()
