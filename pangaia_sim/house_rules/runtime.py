"""The records and the small kernels that generated code calls."""

from __future__ import annotations

from typing import Any

import numpy as np

from pangaia_sim.core.chance import below
from pangaia_sim.core.compiled.bits import but_lowest, has, lowest
from pangaia_sim.core.compiled.constants import constant_head
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, array_at, at
from pangaia_sim.core.contract import MASK_WORDS, Header
from pangaia_sim.core.hooks import House, Program, count_firing
from pangaia_sim.core.records import Array, Record, field

MAX_RULES = 30
MAX_TRIGGERS = 60
MAX_QUESTIONS = 30
MAX_COLUMNS = 64
DECLINE = 127  # The option that an optional choice adds to any set.
# The jobs of the entry `act`: to run a trigger; and, counted from these, to queue one for a move,
# and to set the options of a secret question. A move's moment is QUEUE plus its trigger too.
QUEUE, OPTIONS = 64, 128


class Stock(Record):
    """A game without house rules: its entries, each filled in when it is first needed."""

    advance: int = field(np.int64)
    resample: int = field(np.int64)
    outcome: int = field(np.int64)
    report: int = field(np.int64)
    describe: int = field(np.int64)  # Of its `Features`,
    inputs: Array = field(np.int64, 2)  # and their `sizes`.
    disguise: int = field(np.int64)
    # By version: its observer, the size of an observation, and the addresses of its bounds.
    observe: Array = field(np.int64, 2)
    observed: Array = field(np.int64, 2)
    low: Array = field(np.int64, 2)
    high: Array = field(np.int64, 2)
    actions: int = field(np.int64)
    columns: int = field(np.int64)
    tie_break: int = field(np.int64)  # The column that breaks ties, or -1.
    table_size: int = field(np.int64)
    dice: int = field(np.int64)  # Where in a position its last stream lies, which rules draw from.
    margin: float = field(np.float64)  # A usual winning one.


class Linked(Program):
    """The rest of a `Program`, which a game's own kernels never read."""

    stock: int = field(np.int64)
    act: int = field(np.int64)  # (s, t, job, seat, a, b, c): 1 if it asks, or has queued a move.
    offer_answers: int = field(np.int64)  # (s, t): `amend` while a question is open.
    outcome: int = field(np.int64)  # These two are the entries of `engine`.
    resample: int = field(np.int64)
    rules: int = field(np.int64)  # How many.
    cooperative: int = field(np.int64)
    judges: int = field(np.int64)  # Whether a score or a win can differ from the rulebook's.
    first_action: int = field(np.int64)  # Of those that the game's kernels never see.

    # Sets of triggers.
    listeners: Array = field(np.int64, OPTIONS)  # By moment.
    for_each_seat: int = field(np.int64)
    befores: int = field(np.int64)
    afters: int = field(np.int64)
    moves: Array = field(np.int64, MAX_TRIGGERS, MASK_WORDS)  # The actions of each of those.

    secret: int = field(np.int64)  # The set of questions whose options only one seat may see.
    answers: Array = field(np.int16, MAX_QUESTIONS + 1, DECLINE + 1)  # The action for each option.
    # The first cell of each of the house's columns, and 1 if it has one for each seat.
    columns: Array = field(np.int16, MAX_COLUMNS, 2)
    column_count: int = field(np.int64)
    # The address of an int16 array: by seat, the `shown` places in a `Display` that it observes.
    display: int = field(np.int64)
    shown: int = field(np.int64)


class Run(Record):
    """One call of a rule."""

    fuel: int = field(np.int64)  # The passes that its loops have made.
    fired: int = field(np.int64)  # Whether it has changed anything.
    result: Array = field(np.int64, 2)  # Of the helper that has just returned.


@inline_kernel
def linked(t: Any) -> Linked:
    return at(Linked, constant_head(t))


@inline_kernel
def stock_of(t: Any) -> Stock:
    return at(Stock, linked(t).stock)


@inline_kernel
def fresh(run: Run) -> Run:
    run.fuel = run.fired = 0
    return run


@inline_kernel
def holds(low: int, high: int, member: int) -> bool:
    """Whether any number is in a set of two words."""
    if 0 <= member < 64:
        return has(low, member)
    return 64 <= member < 128 and has(high, member - 64)


@inline_kernel
def only(member: int) -> int:
    """The word with one member, or with none if it lies in another."""
    return 1 << member if 0 <= member < 64 else 0


@inline_kernel
def first_of(low: int, high: int) -> int:
    return lowest(low) if low != 0 else 64 + lowest(high)


@inline_kernel
def but_first(low: int, high: int) -> tuple[int, int]:
    return but_lowest(low), but_lowest(high) if low == 0 else high


@kernel
def rolled(s: Header, t: Any, sides: int) -> int:
    """A number from 0 to `sides - 1`."""
    return below(array_at(np.int64, address_of(s) + stock_of(t).dice, 1), 0, sides)


@kernel
def open_question(
    s: Header, h: House, question: int, seat: int, low: int, high: int, optional: int
) -> None:
    h.asking, h.mover, s.player = question, s.player, seat
    h.options[0], h.options[1] = low, high | optional << (DECLINE - 64)


@kernel
def count_deed(s: Header, h: House, rule: int, seat: int) -> int:
    """Count a rule that has acted, and return how often rules have in this round."""
    count_firing(s, h, rule, seat)
    h.deeds = h.deeds + 1 if h.round == s.round else 1
    h.round = s.round
    return h.deeds


@inline_kernel
def bar(s: Header, h: House, rule: int, word: int, actions: int) -> None:
    """Take some actions of one word of the mask away."""
    asked = h.query - 1
    if asked >> 6 == word and has(s.legal[word] & actions, asked & 63):
        h.query = -1 - rule
    s.legal[word] &= ~actions
    h.barring |= 1 << rule
