"""The pieces, cards, phases, actions and events of Forests, by name and number."""

from __future__ import annotations

from enum import IntEnum
from itertools import combinations_with_replacement

import numpy as np

from pangaia_sim.core.contract import MAX_ACTIONS

SEATS = 4
TREES = 10
MAX_TREES = 16  # By a house rule.
SLOTS = 6
SEEDS = 4
OPEN_CARDS = 3
MAX_RITUALS = 100  # Cards in a setup.
MAX_RITUAL_LIFE = SEATS * TREES  # The most that one gives, whatever the setup.
MAX_ROUNDS = 1000
NONE = -1

# Cells: the spaces of tile `n` are 3n (beside the Lake), 3n + 1 (likewise) and 3n + 2 (the far
# tip). Its Lake is LAKE + n. A set of cells is one int64.
TILES = 16
SPACES = LAKE = 3 * TILES
CELLS = SPACES + TILES
ALL_SPACES = (1 << SPACES) - 1
ALL_SLOTS = (1 << SLOTS) - 1
TILE_NAMES = tuple("abcdefghijklmnop")
SPACE_NAMES = tuple(f"{tile}{number}" for tile in TILE_NAMES for number in (1, 2, 3))
LOCKS = ("A", "B", "C")
ELEMENTS = ("sun", "wind", "rain", "snow")
ALL_ELEMENTS = (1 << len(ELEMENTS)) - 1

# In solo the Corrupted Spirit's pieces are kept as those of seat 1.
HERO, EVIL = 0, 1
STORM = 4
WEATHERS = (*ELEMENTS, "storm")
THRIVE, SPREAD, SPROUT, DECAY = range(4)  # The action on the back of each element's card.
MARKERS = 4
MAX_ENERGY = 99
TITLES = ("Saviour", "Guardian", "Defender", "Survivor")

TRAIL, STAR, PEAK = range(3)
SHAPES = ("trail", "star", "peak")
_CARDS = [(TRAIL, a, b) for a, b in combinations_with_replacement(range(4), 2)]
_CARDS += [(shape, a, a) for shape in (STAR, PEAK) for a in range(4)]
NEW_KINDS = 3  # Room for the Rituals of house rules, which count as Stars, and for their Blessings.
CARD_SHAPE, CARD_FIRST, CARD_SECOND = (
    np.array(part, np.int8) for part in zip(*_CARDS, *[(STAR, 0, 0)] * NEW_KINDS, strict=True)
)
CARDS = tuple(
    f"{SHAPES[shape]} {ELEMENTS[a]}" + (f" {ELEMENTS[b]}" if shape == TRAIL else "")
    for shape, a, b in _CARDS
)
SECRET = DECK = OPEN_CARDS  # A fourth place, after the open row: to play from, or to take from.


def lower_names(kind: type[IntEnum]) -> tuple[str, ...]:
    return tuple(member.name.lower() for member in kind if member >= 0)


class Achievement(IntEnum):
    TALLEST_TREE = 0
    MOST_TALL_TREES = 1
    MOST_TREES = 2
    MOST_CONNECTED_TREES = 3
    MOST_RITUALS = 4
    MOST_LAKES = 5
    MOST_SUN_TREES = 6
    MOST_WIND_TREES = 7
    MOST_RAIN_TREES = 8
    MOST_SNOW_TREES = 9


class Blessing(IntEnum):
    GROW_SEED = 0
    GROW_TREETOP = 1
    DECAY_TREE = 2
    PLANT_SEEDS = 3
    GAIN_ELEMENTS = 4
    GAIN_LIFE = 5
    LORD_SUN = 6
    LORD_WIND = 7
    LORD_RAIN = 8
    LORD_SNOW = 9


class Phase(IntEnum):
    """The decision that is pending. docs/forests.md describes each."""

    CARRY_ON = -1  # Only inside `step`: an action is finished, and the stage says what follows.
    GROW = 0
    GROWING = 1
    SPIRIT = 2
    PLANT = 3
    SOURCE = 4
    TREETOPS = 5
    PAY = 6
    CROWN = 7
    ANCHOR = 8
    TRAIL_END = 9
    TRAIL = 10
    REPLACE = 11
    REWARD = 12
    RETURN = 13
    KEEP = 14
    BLESSED_SEED = 15
    OWNER = 16
    BLESSED_SLOT = 17
    BLESSED_DECAY = 18
    GAIN = 19
    BIND = 20
    CLEANSE = 21
    START_LAKE = 22
    START_SEED = 23
    FINAL_GROWTH = 24
    OVER = 25


class Stage(IntEnum):
    """Where the turn goes on once the action under way is finished."""

    GROW = 0
    SPIRIT = 1
    TREETOPS = 2
    RITUAL = 3  # Its Trees have decayed; binding and planting may be left.
    WEATHER = 4


class Planting(IntEnum):
    """How the Seeds of one planting may be spread over its targets."""

    FREELY = 0
    ONE_EACH = 1
    ONE_SPACE = 2
    BY_SPIRIT = 3  # On one space, and at least one Seed.


class Ending(IntEnum):
    NONE = 0
    CARDS = 1
    TREES = 2
    MAX_ROUNDS = 3
    HEALED = 4
    RITUALS = 5
    CORRUPTION = 6
    RITUALS_PLAYED = 7
    LIFE = 8
    ROUND = 9
    HOUSE_RULE = 10


class Source(IntEnum):
    """The streams of chance."""

    MAP = 0
    RITUALS = 1
    ACHIEVEMENTS = 2
    BLESSINGS = 3
    WEATHER = 4


class Happening(IntEnum):
    """The events, with what they carry as `a` and `b`."""

    RITUAL_DRAWN = 1  # card
    ACHIEVEMENT_DRAWN = 2  # Achievement
    BLESSING_DRAWN = 3  # Blessing
    WEATHER_SHOWN = 4  # weather
    SCORED = 5  # card, Life
    GAINED = 6  # element, how many
    DECAYED = 7  # space, the level left
    UNLOCKED = 8  # lock
    END_TRIGGERED = 9  # Ending
    WEATHER_FLIPPED = 10  # weather
    EVIL_MOVED = 11  # tile
    DRAINED = 12  # tile, the Land Energy left
    SPROUTED = 13  # space
    EVIL_SEED_MOVED = 14  # from, to
    BLIGHTED = 15  # space, the space that the Treetop came from or NONE
    FREED = 16  # space, whether it stays
    SHUFFLED = 17


class Act(IntEnum):
    """The first action of each kind. A block of cells lies within one word of the mask."""

    PLANT = 0
    SPIRIT = 48
    GROW = 64
    HEAL = 112
    TREE = 128
    PAY = 176  # Plus a set of elements.
    SEED = 192
    SUPPLY = 240
    DONE = 241
    REST = 242
    RITUAL = 243
    SLOT = 247
    TAKE = 253
    OWNER = 257
    GAIN = 261
    KEEP = 265
    PLAY = 275
    BUY = 285
    TRADE = 289


CHOOSING_TREES = (Phase.ANCHOR, Phase.TRAIL_END, Phase.TRAIL)
PRAYING = (*CHOOSING_TREES, Phase.REPLACE, Phase.REWARD)  # From a Ritual's card to its decay.
SOLO_ENDINGS = (Ending.HEALED, Ending.RITUALS, Ending.CORRUPTION)
LORDS = (Blessing.LORD_SUN, Blessing.LORD_WIND, Blessing.LORD_RAIN, Blessing.LORD_SNOW)

ACHIEVEMENTS, BLESSINGS = lower_names(Achievement), lower_names(Blessing)
PHASES, STAGES = lower_names(Phase), lower_names(Stage)
PLANTINGS, ENDINGS = lower_names(Planting), lower_names(Ending)
BLESSING_KINDS, ACHIEVEMENT_KINDS, CARD_KINDS = len(BLESSINGS), len(ACHIEVEMENTS), len(CARDS)
BLESSING_ROOM, CARD_ROOM = BLESSING_KINDS + NEW_KINDS, CARD_KINDS + NEW_KINDS

_PAYMENTS = [
    "+".join(name for i, name in enumerate(ELEMENTS) if chosen >> i & 1) or "life"
    for chosen in range(16)
]
ACTIONS = tuple(
    f"{verb} {noun}".strip()
    for verb, nouns in (
        ("plant", SPACE_NAMES),
        ("spirit", TILE_NAMES),
        ("grow", SPACE_NAMES),
        ("heal", TILE_NAMES),
        ("tree", SPACE_NAMES),
        ("pay", _PAYMENTS),
        ("seed", (*SPACE_NAMES, "supply")),
        ("", ("done", "rest")),
        ("ritual", ("1", "2", "3", "secret")),
        ("slot", "123456"),
        ("take", ("1", "2", "3", "deck")),
        ("owner", "0123"),
        ("gain", ELEMENTS),
        ("keep", BLESSINGS),
        ("play", BLESSINGS),
        ("buy", ELEMENTS),
        ("trade", ELEMENTS),
    )
    for noun in nouns
)
# Each action's kind. What is left, `action - ACT_OF[action]`, is the space, slot or card it names.
# The actions of house rules come after the game's, and have the kind NONE.
ACT_OF = np.repeat([*Act, NONE], np.diff([*Act, len(ACTIONS), MAX_ACTIONS]))
KEEP_NEW, PLAY_NEW = len(ACTIONS), len(ACTIONS) + NEW_KINDS  # Plus the new kind of Blessing.
