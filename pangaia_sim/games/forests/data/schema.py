"""The form of a position's plain data. `reading` checks that its parts fit together."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from pangaia_sim.core.errors import tidy
from pangaia_sim.core.setup import Flag, Model, between, named
from pangaia_sim.games.forests.data.writing import PLACES
from pangaia_sim.games.forests.names import (
    ACHIEVEMENTS,
    ELEMENTS,
    ENDINGS,
    LOCKS,
    MAX_ENERGY,
    MAX_RITUALS,
    MAX_TREES,
    OPEN_CARDS,
    PHASES,
    PLANTINGS,
    SEATS,
    SEEDS,
    SHAPES,
    SLOTS,
    SPACE_NAMES,
    STAGES,
    TILE_NAMES,
    WEATHERS,
)
from pangaia_sim.games.forests.setup import Card, copies
from pangaia_sim.games.forests.state import MAX_COST
from pangaia_sim.games.forests.words.titles import blessing_named, card_named

MAX_TOKENS = 28_000
MAX_BLESSINGS = 120
UNKNOWN = "unknown"  # A card whose face the writer has not seen.

Space = Annotated[str, named(SPACE_NAMES, "space")]
Spaces = Annotated[list[Space], Field(max_length=len(SPACE_NAMES))]
TileName = Annotated[str, named(TILE_NAMES, "tile")]
SlotNumber = Annotated[int, between(1, SLOTS)]
Slots = Annotated[list[SlotNumber], Field(max_length=SLOTS)]
Seeds = dict[Space, Annotated[int, between(0, SEEDS)]]
Blessings = Annotated[
    list[Annotated[str, BeforeValidator(blessing_named)]], Field(max_length=MAX_BLESSINGS)
]
Tokens = Annotated[int, between(0, MAX_TOKENS)]


def _or_unknown(card_of: Callable[[Any], str]) -> Any:
    """For `Annotated[str, ...]`: a card or UNKNOWN, which the game prints as "hidden"."""

    def check(name: Any) -> str:
        unknown = isinstance(name, str) and tidy(name) in (UNKNOWN, "hidden")
        return UNKNOWN if unknown else card_of(name)

    return BeforeValidator(check)


def _hand(given: Any) -> Any:
    """A rival's hand may be written as the game prints it, like "2 hidden"."""
    size = isinstance(given, str) and re.fullmatch(r"(\d{1,3})_(unknown|hidden)", tidy(given))
    return [UNKNOWN] * int(size[1]) if size else given


Hand = Annotated[
    list[Annotated[str, _or_unknown(blessing_named)]],
    Field(max_length=MAX_BLESSINGS),
    BeforeValidator(_hand),
]


class Pieces(Model):
    spirit: TileName | None = None  # The tile of its Lake.
    trees: dict[Space, Annotated[int, between(1, 1 + 2 * SLOTS)]] = {}  # Their levels.
    seeds: Seeds = {}


class Seat(Pieces):
    life: Tokens = 1
    resources: Annotated[dict[str, int], copies(ELEMENTS, "element", MAX_TOKENS)] = {}
    treetops: Slots | None = None  # The filled slots. By default the Trees emptied the first ones.
    unlocked: list[Annotated[str, named(LOCKS, "Seed")]] | None = None  # Their letters.
    secret: Annotated[str, _or_unknown(card_named)] | None = None
    second_secret: Card | None = None  # While a house rule has the seat keep one of two.
    secret_known: Flag = False  # Whether it came from the open row.
    rituals: list[Card] = Field([], max_length=MAX_RITUALS)  # Those played.
    blessings: Hand = []
    blessings_played: Blessings = []
    blessings_seen: Blessings = []  # Those that it knows to be in the deck.
    grown: list[Tokens] = Field([0] * SLOTS, min_length=SLOTS, max_length=SLOTS)
    ritual_life: Annotated[dict[str, int], copies(SHAPES, "shape", MAX_TOKENS)] = {}


class Solo(Pieces):
    """The Corrupted Spirit's pieces. A Tree's level is its whole height."""

    treetops: dict[Space, Annotated[int, between(0, SLOTS)]] | None = None  # The Corrupted ones.
    captive: Spaces = []  # Where the player's Tree stands underneath.
    bound: Slots = []  # The slots that hold a bound Treetop.
    energy: dict[TileName, Annotated[int, between(0, MAX_ENERGY)]] = {}  # Land Energy.
    weather: Annotated[str, named(WEATHERS, "Weather card")]  # On top of `weather_deck`.
    weather_deck: Annotated[dict[str, int], copies(WEATHERS, "Weather card", 20)] | None = None


class Pending(Model):
    """The action under way. Leave it out in the phases grow, spirit and treetops."""

    stage: Annotated[str, named(STAGES, "stage")] | None = None
    ripe: Spaces | None = None
    fresh: Spaces = []
    planting: Annotated[str, named(PLANTINGS, "planting")] | None = None
    targets: Spaces = []
    to_plant: Annotated[int, between(0, MAX_TREES)] = 0
    placed: Seeds = {}
    space: Space | None = None
    trail_end: Space | None = None
    ritual: Card | None = None
    origin: Annotated[str, named(PLACES, "place")] | None = None
    involved: Spaces = []
    vacated: Spaces = Field([], max_length=MAX_TREES)
    fallen: Spaces = Field([], max_length=MAX_TREES)
    peak: Annotated[int, between(0, 1 + SLOTS)] = 0
    returning: Annotated[int, between(0, SLOTS)] = 0
    loose: Annotated[int, between(0, SLOTS)] = 0
    has_bound: Flag = False
    slot: SlotNumber | None = None
    price: Annotated[int, between(0, MAX_COST)] = 0
    binding: Flag = False
    to_gain: Annotated[int, between(0, 2)] = 0
    offered: Blessings = Field([], max_length=10)


class Written(Model):
    map: Any = None  # The lines of its drawing.
    phase: Annotated[str, named(PHASES, "phase")] = "grow"
    ending: Annotated[str, named(ENDINGS, "ending")] | None = None  # What triggered the end.
    open_rituals: Annotated[list[Card | None], Field(max_length=OPEN_CARDS)] | None = None
    discarded_rituals: list[Card] = Field([], max_length=MAX_RITUALS)  # By house rules.
    deck: Annotated[int, between(0, MAX_RITUALS)] | None = None  # How many cards it has.
    achievements: list[Annotated[str, named(ACHIEVEMENTS, "Achievement")]] | None = None
    seats: list[Seat] = Field(max_length=SEATS)
    solo: Solo | None = None
    pending: Pending = Field(default_factory=lambda: Pending.model_validate({}))
