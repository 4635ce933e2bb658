"""The setup keys of Forests."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import combinations, pairwise
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from pangaia_sim.core.chance import MAX_SEED
from pangaia_sim.core.compiled.bits import bitset, members
from pangaia_sim.core.errors import InputError, lookup, shown, whole
from pangaia_sim.core.setup import AmendableSetup, Flag, Model, between, named
from pangaia_sim.games.forests.data import maps
from pangaia_sim.games.forests.house_rules import End, Extras, Order, RitualScores, seats_in
from pangaia_sim.games.forests.names import (
    ACHIEVEMENTS,
    BLESSINGS,
    CARDS,
    ELEMENTS,
    LOCKS,
    MAX_RITUALS,
    MAX_ROUNDS,
    NONE,
    OPEN_CARDS,
    SEATS,
    SEEDS,
    SHAPES,
    SLOTS,
    TREES,
    WEATHERS,
)
from pangaia_sim.games.forests.rules.tiles import finish_map
from pangaia_sim.games.forests.state import MAX_COST, NEVER, Table
from pangaia_sim.games.forests.words.titles import blessing_named, card_named


def copies(kinds: tuple[str, ...], what: str, most: int) -> Any:
    """For `Annotated[dict[str, int], ...]`: a count for each kind, 0 where it is left out."""

    def kind_of(name: Any) -> str:
        return blessing_named(name) if kinds is BLESSINGS else lookup(name, kinds, what)

    def check(given: Any) -> dict[str, int]:
        if not isinstance(given, Mapping):
            raise InputError(f"must be a table of counts by name, not {shown(given)}")
        counts = {kind_of(name): whole(n, name, 0, most) for name, n in given.items()}
        # A dotted key that is spelt as the card is printed arrives after the whole deck.
        if len(counts) < len(given) and tuple(given)[: len(kinds)] != kinds:
            raise InputError(f"names one {what} twice")
        return {kind: counts.get(kind, 0) for kind in kinds}

    return BeforeValidator(check)


Card = Annotated[str, BeforeValidator(card_named)]
Element = Annotated[str, named(ELEMENTS, "element")]


class Slot(Model):
    cost: Annotated[int, between(0, MAX_COST)]
    plants: Annotated[int, between(0, SEEDS)] = 0
    life: Annotated[int, between(0, 20)] = 0
    locks: Annotated[str, named((*LOCKS, ""), "Seed")] = ""


def _slot(given: Any) -> Any:
    """A slot may be written as the game prints it: cost/plants/life/locks, like "2/1/0/B"."""
    if not isinstance(given, str):
        return given
    printed = re.fullmatch(r"(\d{1,4})/(\d{1,4})/(\d{1,4})/(.?)", given.strip())
    if printed is None:
        raise InputError(f'must be a table, or like "2/1/0/B", not {shown(given)}')
    *numbers, locks = printed.groups()
    return dict(zip(Slot.model_fields, [*map(int, numbers), locks], strict=True))


SLOT_TABLE = (
    (1, 0, 0, "A"),
    (2, 1, 1, "A"),
    (2, 1, 0, "B"),
    (3, 2, 1, "B"),
    (3, 0, 2, "C"),
    (4, 3, 3, "C"),
)
RITUALS = (
    *(f"trail {a} {b}" for a, b in combinations(ELEMENTS, 2)),
    *(f"{shape} {element}" for shape in ("star", "star", "peak") for element in ELEMENTS),
)


def _solo(keys: dict[str, Any]) -> bool:
    return keys.get("players") == 1


class ForestsSetup(AmendableSetup):
    players: Annotated[int, between(1, SEATS)] = Field(
        2, description="1 (solo, against the Corrupted Spirit) to 4."
    )
    map: str | int = Field(
        "random",
        description='"random" lays a new map for each deal. A number names one random map for all '
        "deals. A drawing gives an exact one: see docs/forests.md.",
    )
    slots: tuple[Annotated[Slot, BeforeValidator(_slot)], ...] = Field(
        default_factory=lambda: tuple(
            Slot(cost=cost, plants=plants, life=life, locks=locks)
            for cost, plants, life, locks in SLOT_TABLE
        ),
        min_length=SLOTS,
        max_length=SLOTS,
        description="Assumed. The six Treetop slots: the cost in different Resources, the Seeds "
        'planted, the Life at the end if it is empty, and the Seed that it locks (A, B, C or "").',
    )
    rituals: tuple[Card, ...] = Field(
        RITUALS, max_length=MAX_RITUALS, description="Assumed. The Ritual cards in the box."
    )
    ritual_count: Annotated[int, between(OPEN_CARDS, MAX_RITUALS)] = Field(
        default_factory=lambda keys: min(6 + 3 * max(keys["players"], 2), len(keys["rituals"])),
        description="How many of them are in play: 12, 12, 15 or 18 by player count.",
    )
    secret_ritual: Flag = Field(
        default_factory=lambda keys: not _solo(keys),
        description="Whether each player holds a secret card. Off in solo.",
    )
    rest_resources: tuple[Element, ...] = Field(
        ELEMENTS, max_length=SEATS, description="Assumed. What Rest yields, by seat."
    )
    plant_under_trees: Flag = Field(
        True, description="Whether Seeds may be planted on a space that holds a Tree."
    )
    achievements: bool | tuple[str, ...] = Field(
        False, description=f"true draws two. A list names them, from: {', '.join(ACHIEVEMENTS)}."
    )
    blessings: Flag = Field(
        default_factory=lambda keys: _solo(keys), description="Gaia's Blessings. On in solo."
    )
    blessing_deck: Annotated[dict[str, int], copies(BLESSINGS, "Blessing", 12)] = Field(
        {kind: 1 if kind.startswith("lord") else 3 for kind in BLESSINGS},
        description="Assumed. The copies of each Blessing.",
    )
    weather_deck: Annotated[dict[str, int], copies(WEATHERS, "Weather card", 20)] = Field(
        dict.fromkeys(ELEMENTS, 2) | {"storm": 1},
        description="Assumed. Solo: the copies of each Weather card.",
    )
    drain_stacks: Flag = Field(
        True, description="Solo: whether a tile can lose Land Energy to both causes in one turn."
    )
    own_lake_empty: Flag = Field(
        True,
        description="Assumed. Solo: whether the Corrupted Spirit's own Lake counts as empty, so "
        "that the Weather can keep it there.",
    )
    heal_across_lakes: Flag = Field(
        True,
        description="Solo: whether a tile can be healed from a Lake that touches only its Lake. "
        "false is rules version 1.",
    )
    blessings_before_binding: Flag = Field(
        True,
        description="Solo: whether Blessings may be played before a Ritual's first binding. "
        "false is rules version 1.",
    )
    fresh_seeds_grow: Flag = Field(
        False,
        description="Whether a Seed that a Blessing has just planted may grow on a space that an "
        "older Seed has left. true is rules version 1.",
    )
    max_rounds: Annotated[int, between(1, MAX_ROUNDS)] = Field(
        200, description="After so many rounds the game is scored as it stands, as truncated."
    )
    extra_life: Extras = Field(
        (0,) * SEATS, description="A house rule: more Life at the start, by seat."
    )
    extra_resources: Extras = Field(
        (0,) * SEATS,
        description="A house rule: Resources at the start, by seat. They are taken one element "
        "after another, from the one that the seat's Rest yields.",
    )
    extra_points: Extras = Field(
        (0,) * SEATS, description="A house rule: points at the end, by seat."
    )
    opening_order: Order = Field(
        "forward",
        description="A house rule: the order in which the seats place their Spirit and first Seed: "
        '"forward", "reverse", or a list of the seats, counted from 0.',
    )
    ritual_scores: RitualScores = Field(
        default_factory=RitualScores,
        description="A house rule: by shape, the Life for each Tree that scores or each level of a "
        "Peak, plus a fixed amount.",
    )
    min_peak_level: Annotated[int, between(1, 1 + SLOTS)] = Field(
        1, description="A house rule: the least level of a Peak."
    )
    end: End = Field(
        default_factory=End,
        description="A house rule: the end comes with so many cards left in the open row; when a "
        "player has so many trees and no Ritual to fulfil, so many rituals_played, or so much "
        "life; or after a round. 0 turns off all but the first. Not in solo.",
    )

    former: ClassVar[Mapping[str, Any]] = {
        "own_lake_empty": True,
        "heal_across_lakes": False,
        "blessings_before_binding": False,
        "fresh_seeds_grow": True,
        "extra_life": [0] * SEATS,
        "extra_resources": [0] * SEATS,
        "extra_points": [0] * SEATS,
        "opening_order": "forward",
        "ritual_scores": {shape: {"each": 1, "plus": int(shape == "peak")} for shape in SHAPES},
        "min_peak_level": 1,
        "end": {"cards": 0, "trees": TREES, "rituals_played": 0, "life": 0, "round": 0},
    }

    @classmethod
    def stored(cls, keys: Mapping[str, Any]) -> dict[str, Any]:
        # Without solo and Blessings no corrected rule applies, so the stored game is today's.
        if keys.get("players", 1) != 1 and keys.get("blessings") is False:
            defaults = {key: cls.model_fields[key].default for key in cls.former}
            return defaults | cls.added() | dict(keys)
        return super().stored(keys)

    @field_validator("map", mode="before")
    @classmethod
    def _map(cls, given: Any) -> str | int:
        if not isinstance(given, str | list | tuple):
            return whole(given, "a map's number", 0, MAX_SEED)
        if isinstance(given, str) and ":" not in given:
            return lookup(given, ["random"], "map")
        tiles = maps.parse(given)
        table = Table(tiles=len(tiles))
        maps.place(tiles, table)
        finish_map(table)
        return "\n".join(maps.draw(table))

    @field_validator("achievements", mode="before")
    @classmethod
    def _achievements(cls, given: Any) -> bool | tuple[str, ...]:
        if isinstance(given, bool):
            return given
        if not isinstance(given, str | list | tuple):
            raise InputError(f"must be true, false or a list of names, not {shown(given)}")
        listed = given.split(",") if isinstance(given, str) else given
        names = [lookup(name, ACHIEVEMENTS, "Achievement") for name in listed[:100]]
        if len(set(names)) < len(names):
            raise InputError("names an Achievement twice")
        return tuple(sorted(names, key=ACHIEVEMENTS.index)) or False

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        dealt = OPEN_CARDS + self.players * self.secret_ritual
        if len(self.rituals) < max(dealt, self.ritual_count):
            needed = max(dealt, self.ritual_count)
            raise InputError(f"rituals lists {len(self.rituals)} cards, and {needed} are needed")
        if self.ritual_count < dealt:
            raise InputError(f"ritual_count is {self.ritual_count}, and the deal needs {dealt}")
        if len(self.rest_resources) < self.players:
            raise InputError(f"rest_resources needs an element for each of {self.players} seats")
        for lock in LOCKS:
            if all(slot.locks != lock for slot in self.slots):
                raise InputError(f"slots: no slot locks Seed {lock}")
        if self.players == 1 and self.achievements:
            raise InputError("achievements are not used in solo")
        if not 0 < self.weather_deck["storm"] < sum(self.weather_deck.values()):
            raise InputError("weather_deck needs a storm and at least one other card")
        if self.is_drawn:
            maps.check_size(maps.parse(self.map), self.players)
        return self

    @model_validator(mode="after")
    def _house_rules_fit(self) -> Self:
        if sorted(order := seats_in(self.opening_order, self.players)) != [*range(self.players)]:
            raise InputError(
                f"opening_order must list each seat from 0 to {self.players - 1} once, "
                f"not {shown(list(order))}"
            )
        if self.players == 1 and dict(self.end) != dict(End()):
            raise InputError("end cannot be changed in solo, which has its own endings")
        if self.end.round > self.max_rounds:
            raise InputError(f"end.round is {self.end.round}, past max_rounds, {self.max_rounds}")
        self.warn_of_empty_seats("forests", "extra_life", "extra_resources", "extra_points")
        return self

    @property
    def is_drawn(self) -> bool:
        return isinstance(self.map, str) and self.map != "random"


def _pack_house_rules(setup: ForestsSetup, t: Table) -> None:
    t.extra_life[:], t.extra_resources[:] = setup.extra_life, setup.extra_resources
    t.extra_points[:] = setup.extra_points
    order = seats_in(setup.opening_order, setup.players)
    t.first_opener = order[0]
    for seat, following in pairwise((*order, NONE)):
        t.next_opener[seat] = following
    t.life_each[:] = [score.each for _, score in setup.ritual_scores]
    t.life_plus[:] = [score.plus for _, score in setup.ritual_scores]
    t.min_peak_level = setup.min_peak_level
    end = setup.end
    t.end_cards, t.end_trees = end.cards, NEVER if t.solo else end.trees or NEVER
    t.end_rituals, t.end_life = end.rituals_played or NEVER, end.life or NEVER
    t.end_round = end.round or NEVER
    t.ends_early = any((t.end_trees < TREES, end.rituals_played, end.life, end.round))


def pack(setup: ForestsSetup) -> Table:
    slots, chosen = setup.slots, setup.achievements
    t = Table(
        tiles=4 * max(setup.players, 2),
        map_seed=setup.map if isinstance(setup.map, int) else NONE,
        ritual_count=setup.ritual_count,
        achievements=NONE if chosen is True else bitset(map(ACHIEVEMENTS.index, chosen or ())),
        max_rounds=setup.max_rounds,
        solo=setup.players == 1,
        blessings=setup.blessings,
        secret_ritual=setup.secret_ritual,
        plant_under_trees=setup.plant_under_trees,
        drain_stacks=setup.drain_stacks,
        own_lake_empty=setup.own_lake_empty,
        heal_across_lakes=setup.heal_across_lakes,
        blessings_before_binding=setup.blessings_before_binding,
        fresh_seeds_grow=setup.fresh_seeds_grow,
    )
    t.cost[:] = [slot.cost for slot in slots]
    t.plants[:] = [slot.plants for slot in slots]
    t.within[:] = [bitset(i for i in range(SLOTS) if t.cost[i] <= n) for n in range(MAX_COST + 1)]
    t.lock[:] = [bitset(i for i in range(SLOTS) if slots[i].locks == lock) for lock in LOCKS]
    t.slot_life[:] = [sum(slots[i].life for i in members(some)) for some in range(1 << SLOTS)]
    for seat, element in enumerate(setup.rest_resources):
        t.rest_element[seat] = ELEMENTS.index(element)
    t.rituals[: len(CARDS)] = [setup.rituals.count(card) for card in CARDS]
    t.blessing_deck[: len(BLESSINGS)] = [n * setup.blessings for n in setup.blessing_deck.values()]
    t.weather_deck[:] = list(setup.weather_deck.values())
    _pack_house_rules(setup, t)
    if setup.is_drawn:
        maps.place(maps.parse(setup.map), t)
    if setup.map != "random":
        finish_map(t)
        t.laid = 1
    return t
