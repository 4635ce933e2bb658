"""The records of Sprout in Wasteland, and the names of its phases, actions and events."""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from pangaia_sim.core.compiled.bits import bitset
from pangaia_sim.core.compiled.jit import inline_kernel
from pangaia_sim.core.contract import MAX_SEATS, Header
from pangaia_sim.core.hooks import Amendable
from pangaia_sim.core.records import Array, field
from pangaia_sim.games.sprout.rules.cards import RANKS, STATS, SUITS

ROUNDS = 3
MOST_PLAYED = ROUNDS + 1  # By one player in one challenge: round cards and Magic.
MAX_ROUNDS, MAX_TOTAL, NEW_CLASSES = 6, 10_000, 3  # What house rules have room for.
UNPICKED = -1  # A class or a main stat.


class Role(IntEnum):
    """The rulebook's classes."""

    WARRIOR = 0
    RASCAL = 1
    BOOK = 2
    SAGE = 3


class Kind(IntEnum):
    EASY = 0
    NORMAL = 1
    COMPLEX = 2


class Phase(IntEnum):
    """What the seat to move decides."""

    CLASS = 0
    MAIN = 1  # The main stat.
    POINTS = 2  # Where the next extra point goes.
    TURN = 3  # How to get the round card.
    CONTROL = 4  # Whether a Warrior plays the card that they hold, or tries for another.
    KEEP = 5  # Which of two cards a Warrior plays.
    MAGIC = 6  # Whether to add a Magic card.
    RETURN = 7  # Which card a lost challenge costs.
    EVOLVE = 8
    OVER = 9


# Sets of phases.
AIMED = bitset((Phase.CONTROL, Phase.KEEP, Phase.MAGIC))  # The turn has its target.
FIGHTING = AIMED | bitset([Phase.TURN])  # A challenge is being played, and is not yet lost.
MAKING = (Phase.CLASS, Phase.MAIN, Phase.POINTS)


CLASSES = tuple(role.name.lower() for role in Role)
KINDS = tuple(kind.name.lower() for kind in Kind)
PHASES = tuple(phase.name.lower() for phase in Phase)
TARGETS = ("first", "second")

ACTIONS = (
    *(f"class {name}" for name in CLASSES),
    *(f"main {stat}" for stat in STATS),
    *(f"raise {stat}" for stat in STATS),
    *(f"draw {target}" for target in TARGETS),
    *(f"answer {target}" for target in TARGETS),
    *("gamble", "skip", "give up", "stand", "magic", "redraw", "keep old", "keep new"),
    *("evolve", "live on"),
    *(f"return {k + 1} of seat+{n}" for n in range(MAX_SEATS) for k in range(MOST_PLAYED)),
    *(f"recall {rank}S" for rank in RANKS),
    *(f"choose {rank}D {target}" for target in TARGETS for rank in RANKS),
    *(f"magic {rank}D" for rank in RANKS),
)


class Action(IntEnum):
    """Single actions, and the first of each run of them."""

    CLASS = ACTIONS.index("class warrior")
    MAIN = ACTIONS.index("main strength")
    RAISE = ACTIONS.index("raise strength")
    DRAW = ACTIONS.index("draw first")
    ANSWER = ACTIONS.index("answer first")
    GAMBLE = ACTIONS.index("gamble")
    SKIP = ACTIONS.index("skip")
    GIVE_UP = ACTIONS.index("give up")
    STAND = ACTIONS.index("stand")
    MAGIC = ACTIONS.index("magic")
    REDRAW = ACTIONS.index("redraw")
    KEEP = ACTIONS.index("keep old")
    EVOLVE = ACTIONS.index("evolve")
    LIVE_ON = ACTIONS.index("live on")
    RETURN = ACTIONS.index("return 1 of seat+0")
    RECALL = ACTIONS.index("recall AS")
    CHOOSE = ACTIONS.index("choose AD first")
    CHOOSE_MAGIC = ACTIONS.index("magic AD")


# GROUP[action]: its `Action`. Less that, the action is its place in the run.
GROUP = np.array([max(a for a in Action if a <= n) for n in range(len(ACTIONS))], np.int8)
# Only house rules have these actions: to be a new class, and to return a fifth or later card.
NEW_CLASS, RETURN_LATER = len(ACTIONS), len(ACTIONS) + NEW_CLASSES
LATER_CARDS = MAX_ROUNDS - ROUNDS


class Happening(IntEnum):
    """The events, with what they carry as `a`, `b` and `c`. The first eight are all of chance.

    A card is 16 * suit + rank. Suits and kinds count from 0.
    """

    CHALLENGE = 1  # kind, number
    DEALT = 2  # card
    DREW = 3  # card
    REDREW = 4  # card
    CONJURED = 5  # card
    TURNED = 6  # card
    REWARD = 7  # card, whether it joins a pile
    PENALTY = 8  # card
    FACED = 9  # card, goal
    ADDED = 10  # card, total, goal
    FELL = 11  # card, `Cause`
    WON = 12  # wins, challenges
    LOST = 13  # wins, challenges
    WEAKENED = 14  # suit
    EVOLVED = 15  # generation, a byte for each stat
    PERISHED = 16  # suit


class Cause(IntEnum):
    """Why a challenge card fell."""

    TOTAL = 0
    LAST_ACE = 1
    GAMBLE = 2


class Source(IntEnum):
    """Streams of chance. All but the first are runs, with one stream for each seat."""

    KINDS = 0
    CHALLENGES = 1
    PILES = CHALLENGES + MAX_SEATS
    RESOURCES = PILES + MAX_SEATS
    COUNT = RESOURCES + MAX_SEATS


class Position(Header):
    """`round` is the challenge's number. A field that does not apply in a phase is 0."""

    chance: Array = field(np.int64, Source.COUNT.value)

    # Sets of cards, by seat. A card in none of them is held, set aside or a challenge card.
    piles: Array = field(np.int64, MAX_SEATS)
    resources: Array = field(np.int64, MAX_SEATS)
    played: Array = field(np.int64, MAX_SEATS)  # In this challenge.
    discards: Array = field(np.int64, MAX_SEATS)  # From before this challenge.

    # Characters, by seat.
    stats: Array = field(np.int8, MAX_SEATS, SUITS)
    memory: Array = field(np.int8, MAX_SEATS, SUITS)  # What the heir's stats will differ by.
    role: Array = field(np.int8, MAX_SEATS)  # The class, as a `Role`.
    main: Array = field(np.int8, MAX_SEATS)  # The main stat, as a suit.
    achieved: Array = field(np.int8, MAX_SEATS)  # A set of suits.
    answers: Array = field(np.int8, MAX_SEATS)  # A Book's, in this challenge.
    generation: Array = field(np.int16, MAX_SEATS)
    magic_used: int = field(np.int8)  # A set of seats, in this challenge.
    perished: int = field(np.int8)  # A set of at most one seat.

    phase: int = field(np.int8)
    host: int = field(np.int8)  # Of challenge number `round`.
    won: int = field(np.int16)  # How many challenges.

    # The challenge. Its first card is target 0; only a complex one has a target 1.
    kind: int = field(np.int8)
    bout: int = field(np.int8)  # Its round, from 1 to `ROUNDS`.
    cards: Array = field(np.int8, 2)
    totals: Array = field(np.int16, 2)  # The values played toward each card.
    standing: int = field(np.int8)  # The set of targets that have not fallen.
    target: int = field(np.int8)  # Of the turn, once its round card is drawn.
    held: Array = field(np.int8, 2)  # A Warrior's old and new card.

    # Only for the results.
    faced: Array = field(np.int16, len(Kind))  # Challenges by kind, as is the next.
    beaten: Array = field(np.int16, len(Kind))
    ability_uses: Array = field(np.int16, MAX_SEATS)
    magic_uses: Array = field(np.int16, MAX_SEATS)
    first_stats: Array = field(np.int8, MAX_SEATS, SUITS)


class Table(Amendable):
    """The setup. The first fields are its keys of the same names."""

    challenges: int = field(np.int16)
    wins_needed: int = field(np.int16)
    challenge_mix: Array = field(np.int16, len(Kind))
    challenge_scale: int = field(np.int8)
    book_uses: int = field(np.int8)
    everyone_returns: int = field(np.int8)
    evolve_below: int = field(np.int8)
    new_classes: int = field(np.int8)  # The set that house rules add.

    # Each seat's character before it is made.
    role: Array = field(np.int8, MAX_SEATS)
    main: Array = field(np.int8, MAX_SEATS)
    stats: Array = field(np.int8, MAX_SEATS, SUITS)
    unfixed: Array = field(np.int8, MAX_SEATS)  # The set of suits that may be raised.
    stat_sum: Array = field(np.int8, MAX_SEATS)  # Once all points are spent.


@inline_kernel
def seat_after(s: Position, seat: int, places: int) -> int:
    """The seat so many places on, for at most as many places as there are players."""
    later = seat + places
    return later - s.players if later >= s.players else later


@inline_kernel
def places_after(s: Position, origin: int, seat: int) -> int:
    """How many places after `origin` a seat comes."""
    return seat - origin + (s.players if seat < origin else 0)
