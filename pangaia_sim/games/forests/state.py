"""The two records of a game of Forests."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.contract import Header
from pangaia_sim.core.hooks import Amendable
from pangaia_sim.core.records import Array, field
from pangaia_sim.games.forests.names import (
    BLESSING_ROOM,
    CARD_ROOM,
    CELLS,
    LOCKS,
    OPEN_CARDS,
    SEATS,
    SHAPES,
    SLOTS,
    SPACES,
    TILES,
    WEATHERS,
    Source,
)

MAX_COST = 8
NEVER = 2**15 - 1  # A limit that no count reaches.


class Table(Amendable):
    """The setup and the map."""

    near: Array = field(np.int64, CELLS)  # The cells adjacent to each.
    lands: Array = field(np.int64, 4)  # The spaces of each element.
    spaces: int = field(np.int64)
    lakes: int = field(np.int64)
    map_seed: int = field(np.int64)  # NONE if each deal lays its own map.
    row: Array = field(np.int8, CELLS)  # From 0 at the top.
    column: Array = field(np.int8, CELLS)  # In half hexes, so odd in odd rows.
    row_sum: int = field(np.int16)  # Over all cells, as is the next: they give the centre.
    column_sum: int = field(np.int16)
    element: Array = field(np.int8, TILES)
    tiles: int = field(np.int8)
    laid: int = field(np.int8)  # Whether the map is in place before the deal.

    cost: Array = field(np.int8, SLOTS)
    plants: Array = field(np.int8, SLOTS)
    within: Array = field(np.int8, MAX_COST + 1)  # The slots that cost no more than the index.
    lock: Array = field(np.int8, len(LOCKS))  # The slots that lock each Seed.
    slot_life: Array = field(np.int8, 1 << SLOTS)  # The Life shown by each set of slots.
    rest_element: Array = field(np.int8, SEATS)

    rituals: Array = field(np.int8, CARD_ROOM)  # Copies in the box, as are the next two.
    blessing_deck: Array = field(np.int8, BLESSING_ROOM)
    weather_deck: Array = field(np.int8, len(WEATHERS))
    ritual_count: int = field(np.int8)
    achievements: int = field(np.int16)  # The set that the setup names, or NONE to draw two.
    max_rounds: int = field(np.int16)
    solo: int = field(np.int8)
    blessings: int = field(np.int8)
    secret_ritual: int = field(np.int8)
    plant_under_trees: int = field(np.int8)
    drain_stacks: int = field(np.int8)
    own_lake_empty: int = field(np.int8)
    heal_across_lakes: int = field(np.int8)
    blessings_before_binding: int = field(np.int8)
    fresh_seeds_grow: int = field(np.int8)

    # The house rules that are setup keys.
    extra_life: Array = field(np.int8, SEATS)
    extra_resources: Array = field(np.int8, SEATS)
    extra_points: Array = field(np.int8, SEATS)
    first_opener: int = field(np.int8)  # The seat that places its Spirit first,
    next_opener: Array = field(np.int8, SEATS)  # and the one after each; NONE after the last.
    life_each: Array = field(np.int8, len(SHAPES))  # With the next, `ritual_scores`.
    life_plus: Array = field(np.int8, len(SHAPES))
    min_peak_level: int = field(np.int8)
    end_cards: int = field(np.int8)
    end_trees: int = field(np.int16)  # This and the next three are NEVER if they are off.
    end_rituals: int = field(np.int16)
    end_life: int = field(np.int16)
    end_round: int = field(np.int16)
    ends_early: int = field(np.int8)  # Whether any of those four can come before the rulebook's.


class Position(Header):
    """A field that belongs to one action is zero outside it, so equal positions are equal bytes."""

    chance: Array = field(np.int64, len(Source))

    # The map. In solo, `trees[EVIL]` is every Corrupted Tree and `trees[HERO]` every Healthy one.
    trees: Array = field(np.int64, SEATS)
    seeded: Array = field(np.int64, SEATS)  # The spaces with a Seed of each seat's.
    spirits: Array = field(np.int64, SEATS)  # Each one's Lake; empty while it is off the map.
    forest: int = field(np.int64)  # All Trees.
    beside_trees: int = field(np.int64)  # The cells adjacent to any of them.
    captive: int = field(np.int64)  # Corrupted Trees that are the player's underneath.
    corrupted: int = field(np.int64)  # The spaces of corrupted tiles.

    # The turn under way.
    ripe: int = field(np.int64)  # Where its Seeds of earlier turns lay, if not replanted since.
    fresh: int = field(np.int64)  # The Trees that grew in this Grow Seeds phase.
    targets: int = field(np.int64)  # Where this planting may go.
    movable: int = field(np.int64)  # The spaces with a Seed that this planting may still take.
    involved: int = field(np.int64)  # The Trees of this Ritual so far.
    vacated: int = field(np.int64)  # Where this Ritual removed the player's Trees.
    fallen: int = field(np.int64)  # Where it removed Corrupted Trees.
    phase: int = field(np.int8)
    stage: int = field(np.int8)
    planting: int = field(np.int8)
    to_plant: int = field(np.int8)  # Seeds that this planting still allows.
    space: int = field(np.int8)  # The one just chosen: for a Seed, or as a Trail's head.
    trail_end: int = field(np.int8)
    ritual: int = field(np.int8)  # The card being played, until its Trees decay.
    origin: int = field(np.int8)  # Its place in the open row, or SECRET.
    peak: int = field(np.int8)  # The level that this Ritual's Peak had.
    returning: int = field(np.int8)  # The player's Treetops that wait for a slot.
    loose: int = field(np.int8)  # Corrupted Treetops that wait to be bound or declined.
    has_bound: int = field(np.int8)  # Whether this Ritual has bound one.
    slot: int = field(np.int8)  # The one being paid for.
    price: int = field(np.int8)
    binding: int = field(np.int8)  # Whether that slot is the Corrupted Spirit's.
    to_gain: int = field(np.int8)  # Resources that Gain Elements still owes.
    ending: int = field(np.int8)

    # The Player Boards.
    life: Array = field(np.int16, SEATS)
    resources: Array = field(np.int16, SEATS, 4)
    supply: Array = field(np.int8, SEATS)  # Seeds.
    treetops: Array = field(np.int8, SEATS)  # The filled slots; for EVIL, the bound ones.
    unlocked: Array = field(np.int8, SEATS)  # A set of locks.

    # Rituals. A card is drawn from all the unseen ones, so no order is stored.
    open: Array = field(np.int8, OPEN_CARDS)
    deck: int = field(np.int8)  # How many cards.
    secret: Array = field(np.int8, SEATS)
    known: Array = field(np.int8, SEATS)  # Whether the secret card came from the open row.
    second: Array = field(np.int8, SEATS)  # 1 more than a card that a house rule offers instead.
    prayers: Array = field(np.int8, SEATS)  # How many Rituals each has played.
    achievements: int = field(np.int16)  # The set in play.

    # By space.
    seeds: Array = field(np.int8, SPACES, SEATS)
    level: Array = field(np.int8, SPACES)
    placed: Array = field(np.int8, SPACES)  # Seeds that this planting has put there.
    blight: Array = field(np.int8, SPACES)  # Corrupted Treetops.

    # Copies of each kind of card.
    unseen: Array = field(np.int8, CARD_ROOM)  # In the deck or left in the box.
    rituals: Array = field(np.int8, SEATS, CARD_ROOM)  # Played.
    hand: Array = field(np.int8, SEATS, BLESSING_ROOM)
    played: Array = field(np.int8, SEATS, BLESSING_ROOM)
    seen: Array = field(np.int8, SEATS, BLESSING_ROOM)  # Known by that seat to be in the deck.
    blessing_deck: Array = field(np.int8, BLESSING_ROOM)
    offered: Array = field(np.int8, BLESSING_ROOM)  # Drawn, to keep one.
    blessings_left: int = field(np.int8)
    hand_size: Array = field(np.int8, SEATS)

    # Solo.
    weather: int = field(np.int8)  # The top card.
    weather_deck: Array = field(np.int8, len(WEATHERS))  # The copies under it.
    energy: Array = field(np.int8, TILES)

    # Only for the results.
    grown: Array = field(np.int16, SEATS, SLOTS)  # Treetops grown from each slot.
    ritual_life: Array = field(np.int16, SEATS, len(SHAPES))
