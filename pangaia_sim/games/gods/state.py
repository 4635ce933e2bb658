"""The actions, phases, events and records of Planet of the Gods."""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from pangaia_sim.core.compiled.bits import bitset
from pangaia_sim.core.contract import Header
from pangaia_sim.core.hooks import Amendable
from pangaia_sim.core.jit import inline_kernel
from pangaia_sim.core.records import Array, field
from pangaia_sim.games.gods.rules.board import DIRECTIONS, LAYERS, NAMES, SPACES, WORDS
from pangaia_sim.games.gods.setup import (
    MAX_AMOUNT,
    MAX_EVENT_CARDS,
    MAX_KINDS,
    MAX_SECTORS,
    SEATS,
    GodsSetup,
    PowerCard,
)

# What a space holds, besides the number of the seat that owns it.
FREE, WALLED, EDGE = range(SEATS, SEATS + 3)
NO_CARD = -1

ACTION_NAMES = (
    *(f"claim {name}" for name in NAMES),
    *(f"wall {name}" for name in NAMES),
    *(f"walk {direction}" for direction in DIRECTIONS),
    *(f"break {direction}" for direction in DIRECTIONS),
    "challenge",
    "pass",
    "pick up",
    "end turn",
    *(f"battle rival {k}" for k in range(1, SEATS)),
    *(f"play card {kind + 1}" for kind in range(MAX_KINDS)),
)


class Action(IntEnum):
    """The first action of each group."""

    CLAIM = ACTION_NAMES.index("claim a1")
    WALL = ACTION_NAMES.index("wall a1")
    WALK = ACTION_NAMES.index("walk north")
    BREAK = ACTION_NAMES.index("break north")
    CHALLENGE = ACTION_NAMES.index("challenge")
    PASS = ACTION_NAMES.index("pass")
    PICK_UP = ACTION_NAMES.index("pick up")
    END_TURN = ACTION_NAMES.index("end turn")
    BATTLE = ACTION_NAMES.index("battle rival 1")
    PLAY = ACTION_NAMES.index("play card 1")


# GROUP[action]: its `Action`. Less that, the action is a space, a direction, a rival or a card.
GROUP = np.array([max(a for a in Action if a <= n) for n in range(len(ACTION_NAMES))], np.int16)


class Phase(IntEnum):
    ACT = 0
    EARTHQUAKE = 1


class Happening(IntEnum):
    """The events, with what they carry as `a`, `b` and `c`. Cards and spaces count from 0."""

    EVENT = 1  # card, the change in population, the change in resources
    PICKUP = 2  # kind of card
    SPIN = 3  # number, bonus
    BATTLE = 4  # The winner's: the loser, and whether the top changed hands.
    RETREAT = 5  # from, to; spaces are in reading order


class Source(IntEnum):
    """Add a seat to get its stream in `chance`."""

    EVENTS = 0
    CARDS = SEATS
    SPINS = 2 * SEATS


class Position(Header):
    chance: Array = field(np.int64, len(Source) * SEATS)  # The random streams, by `Source`.

    free: Array = field(np.int64, WORDS)  # The spaces that are FREE.
    border: Array = field(np.int64, SEATS, WORDS)  # All next to a seat's land below the top.
    spaces: Array = field(np.int8, SPACES + 1)  # A seat, FREE or WALLED; EDGE at NOWHERE.
    link: Array = field(np.int8, SPACES)  # The way back from each space, or NOWHERE.

    # By seat.
    pawn: Array = field(np.int8, SEATS)  # The space that it stands on.
    territory: Array = field(np.int8, SEATS)  # How many spaces.
    population: Array = field(np.int32, SEATS)
    resources: Array = field(np.int32, SEATS)
    war_cry: Array = field(np.int32, SEATS)  # The bonus that waits for the next battle.

    deck: Array = field(np.int8, MAX_KINDS)  # Power cards by kind. A draw picks from these.
    hand: Array = field(np.int8, SEATS, MAX_KINDS)  # How many of each kind a seat holds,
    played: Array = field(np.int8, SEATS, MAX_KINDS)  # and how many it has played.
    held: Array = field(np.int16, SEATS)  # The set of kinds in each hand.
    cards: Array = field(np.int16, SEATS)  # The size of each hand.
    deck_size: int = field(np.int16)

    # The turn so far.
    ready: int = field(np.int16)  # The kinds held since its start; none once a card is played.
    phase: int = field(np.int8)
    moves: int = field(np.int8)  # Left to make.
    walls: int = field(np.int8)  # Built.
    has_played: int = field(np.int8)  # A Power card.
    has_battled: int = field(np.int8)  # As the holder; a challenge does not count.
    picked_up: int = field(np.int8)  # A kind, or NO_CARD.

    # Counts for the results, which no rule reads.
    battles: Array = field(np.int32, SEATS)
    battles_won: Array = field(np.int32, SEATS)
    walls_built: Array = field(np.int32, SEATS)
    walls_broken: Array = field(np.int32, SEATS)
    top_round: Array = field(np.int16, SEATS)  # In which it first held the top, or 0.
    top_turns: Array = field(np.int16, SEATS)  # Its turns that ended with it on the top.


class Table(Amendable):
    """The setup. A field that is not described is the key, or the card's key, of that name."""

    turns: int = field(np.int16)
    corner: Array = field(np.int8, SEATS)
    start_population: int = field(np.int8)
    start_resources: Array = field(np.int8, SEATS)  # With `extra_resources`.
    claim_cost: Array = field(np.int8, LAYERS)
    population_gain: Array = field(np.int8, LAYERS)
    resource_gain: Array = field(np.int8, LAYERS)
    wall_cost: int = field(np.int8)
    break_cost: int = field(np.int8)
    wall_range: int = field(np.int8)
    walls_per_turn: int = field(np.int8)
    retreat: int = field(np.int8)
    pickup_uses_move: int = field(np.int8)
    challenge: int = field(np.int8)
    free_walking: int = field(np.int8)
    territory_points: int = field(np.int8)
    resource_points: int = field(np.int8)
    card_points: int = field(np.int8)
    population_points: int = field(np.int8)
    extra_points: Array = field(np.int16, SEATS)

    sectors: int = field(np.int8)  # How many of `spinner` are used.
    spinner: Array = field(np.int8, MAX_SECTORS)
    event_cards: int = field(np.int8)  # How many of the next two are used.
    event_population: Array = field(np.int8, MAX_EVENT_CARDS)
    event_resources: Array = field(np.int8, MAX_EVENT_CARDS)

    kinds: int = field(np.int8)  # How many of each of the next nine are used.
    copies: Array = field(np.int8, MAX_KINDS)
    population_price: Array = field(np.int8, MAX_KINDS)
    resource_price: Array = field(np.int8, MAX_KINDS)
    harvest: Array = field(np.int8, MAX_KINDS)
    fertility: Array = field(np.int8, MAX_KINDS)
    march: Array = field(np.int8, MAX_KINDS)
    earthquake: Array = field(np.int8, MAX_KINDS)
    plague: Array = field(np.int8, MAX_KINDS)
    war_cry: Array = field(np.int8, MAX_KINDS)
    earthquakes: int = field(np.int16)  # The set of kinds that need a wall.

    # The set of layers, or of kinds of card, that a stock can pay for, up to the highest price.
    layers_for_population: Array = field(np.int8, MAX_AMOUNT + 1)
    kinds_for_population: Array = field(np.int16, MAX_AMOUNT + 1)
    kinds_for_resources: Array = field(np.int16, MAX_AMOUNT + 1)


def _affordable(prices: Array) -> list[int]:
    return [
        bitset(item for item, price in enumerate(prices) if price <= stock)
        for stock in range(MAX_AMOUNT + 1)
    ]


def pack(setup: GodsSetup) -> Table:
    points, cards = setup.points, setup.powers
    card_keys = PowerCard.model_fields.keys() - {"name"}
    return Table(
        **{key: value for key, value in setup if key in Table.fields and key != "start_resources"},
        **{key: tuple(getattr(card, key) for card in cards) for key in card_keys},
        corner=tuple(map(NAMES.index, setup.corners)),
        start_resources=tuple(setup.start_resources + extra for extra in setup.extra_resources),
        territory_points=points.territory,
        resource_points=points.resources,
        card_points=points.power_cards,
        population_points=points.population,
        sectors=len(setup.spinner),
        event_cards=len(setup.events),
        event_population=tuple(card.population for card in setup.events),
        event_resources=tuple(card.resources for card in setup.events),
        kinds=len(cards),
        earthquakes=bitset(kind for kind, card in enumerate(cards) if card.earthquake),
        layers_for_population=tuple(_affordable(setup.claim_cost)),
        kinds_for_population=tuple(_affordable([card.population_price for card in cards])),
        kinds_for_resources=tuple(_affordable([card.resource_price for card in cards])),
    )


@inline_kernel
def rival_of(s: Position, seat: int, k: int) -> int:
    """The seat `k` places after another, for `k` up to the number of players."""
    return seat + k - (s.players if seat + k >= s.players else 0)
