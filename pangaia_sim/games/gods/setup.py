"""The setup keys of Planet of the Gods."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from pangaia_sim.core.errors import shown, tidy
from pangaia_sim.core.setup import AmendableSetup, Flag, Model, between, by_seat, named, sized
from pangaia_sim.games.gods.rules.board import CORNERS, LAYERS, MAX_DISTANCE

SEATS = 4
MAX_AMOUNT = 50  # Of any cost, gain, price, effect or score for one thing.
MAX_EXTRA_POINTS = 500
MAX_TURNS = 200
MAX_WALLS_PER_TURN = 10
MAX_RETREAT = 10
MAX_SECTORS = 20
MAX_EVENT_CARDS = 32
MAX_KINDS = 12
MAX_COPIES = 50
MAX_MARCH = 3
MAX_MOVES = 23  # In a turn, under house rules.
MAX_NAME = 24
EFFECTS = ("harvest", "fertility", "march", "earthquake", "plague", "war_cry")  # Keys of a card.


def _checked_name(name: str) -> str:
    name = name.strip()
    if not (tidy(name) and name.isprintable() and len(name) <= MAX_NAME):
        raise ValueError(f"it must be 1 to {MAX_NAME} printable characters, not {shown(name)}")
    return name


Amount = Annotated[int, between(0, MAX_AMOUNT)]
Change = Annotated[int, between(-MAX_AMOUNT, MAX_AMOUNT)]
ExtraPoints = Annotated[int, between(0, MAX_EXTRA_POINTS)]
ByLayer = Annotated[tuple[Amount, ...], sized(LAYERS, LAYERS, "numbers, one for each layer")]


class Points(Model):
    territory: Amount = Field(default=5, description="For each space.")
    resources: Amount = Field(default=3, description="For each resource.")
    power_cards: Amount = Field(default=2, description="For each Power card in hand.")
    population: Amount = Field(default=1, description="For each population.")


class EventCard(Model):
    population: Change = Field(default=0, description="Added to the seat's population.")
    resources: Change = Field(default=0, description="Added to the seat's resources.")


class PowerCard(Model):
    name: Annotated[str, Field(strict=True), AfterValidator(_checked_name)]
    copies: Annotated[int, between(0, MAX_COPIES)] = Field(
        default=4, description="How many there are."
    )
    population_price: Amount = Field(default=0, description="Population paid to play it.")
    resource_price: Amount = Field(default=0, description="Resources paid to play it.")
    harvest: Amount = Field(default=0, description="Resources gained.")
    fertility: Amount = Field(default=0, description="Population gained.")
    march: Annotated[int, between(0, MAX_MARCH)] = Field(
        default=0, description="More moves this turn."
    )
    earthquake: Flag = Field(
        default=False, description="Whether it removes a wall next to the pawn."
    )
    plague: Amount = Field(default=0, description="Population that each rival loses.")
    war_cry: Amount = Field(default=0, description="Added to the seat's spins in its next battle.")


def _default_corners(keys: dict[str, Any]) -> tuple[str, ...]:
    players = keys.get("players", 2)
    return CORNERS[::2] if players == 2 else CORNERS[:players]


def _default_events() -> tuple[EventCard, ...]:
    return (
        *(EventCard(population=change) for change in (3, 2, 1, -1, -2, -3)),
        *(EventCard(resources=change) for change in (2, 1, 1, -1, -1, -2)),
    )


def _default_powers() -> tuple[PowerCard, ...]:
    return (
        PowerCard(name="Harvest", population_price=4, harvest=3),
        PowerCard(name="Fertility", resource_price=1, fertility=7),
        PowerCard(name="March", resource_price=2, march=1),
        PowerCard(name="Earthquake", population_price=2, earthquake=True),
        PowerCard(name="Plague", resource_price=1, plague=4),
        PowerCard(name="War Cry", population_price=2, war_cry=3),
    )


class GodsSetup(AmendableSetup):
    players: Annotated[int, between(2, SEATS)] = Field(
        default=2, description="How many play, 2 to 4."
    )
    corners: tuple[Annotated[str, named(CORNERS, "corner")], ...] = Field(
        default_factory=_default_corners,
        description="Assumed. Where each seat starts: a1, i1, i9 or a9.",
    )
    turns: Annotated[int, between(1, MAX_TURNS)] = Field(
        default=20, description="Turns for each seat."
    )
    start_population: Amount = Field(default=3, description="Each seat's population at the start.")
    start_resources: Amount = Field(default=3, description="Each seat's resources at the start.")
    extra_resources: Annotated[tuple[Amount, ...], by_seat(SEATS)] = Field(
        default=(0,) * SEATS, description="A house rule: more starting resources, by seat."
    )
    extra_points: Annotated[tuple[ExtraPoints, ...], by_seat(SEATS)] = Field(
        default=(0,) * SEATS, description="A house rule: points at the end, by seat."
    )
    claim_cost: ByLayer = Field(
        default=(1, 2, 3, 4, 5), description="Population paid for a space, by layer from the rim."
    )
    population_gain: ByLayer = Field(
        default=(5, 6, 7, 8, 9), description="Population gained with a space, by layer."
    )
    resource_gain: ByLayer = Field(
        default=(1, 2, 3, 4, 5), description="Resources gained with a space, by layer."
    )
    wall_cost: Amount = Field(default=1, description="Resources paid to build a wall.")
    break_cost: Amount = Field(default=3, description="Resources paid to break a wall.")
    wall_range: Annotated[int, between(1, MAX_DISTANCE)] = Field(
        default=2, description="How many steps from the pawn a wall may go."
    )
    walls_per_turn: Annotated[int, between(0, MAX_WALLS_PER_TURN)] = Field(
        default=1, description="Assumed. How many walls a seat may build in a turn."
    )
    retreat: Annotated[int, between(1, MAX_RETREAT)] = Field(
        default=2, description="How many spaces the loser of a battle goes back."
    )
    pickup_uses_move: Flag = Field(
        default=False, description="Assumed. Whether picking up a Power card uses the turn's move."
    )
    challenge: Flag = Field(
        default=True,
        description="Assumed. Whether a pawn next to the top may start a battle for it, as a move.",
    )
    free_walking: Flag = Field(
        default=True,
        description="Assumed. Whether a pawn may walk on its own land even when it could claim.",
    )
    points: Points = Field(default_factory=Points, description="What scores at the end.")
    spinner: Annotated[tuple[Amount, ...], sized(2, MAX_SECTORS, "numbers")] = Field(
        default=tuple(range(1, 9)), description="Assumed. The spinner's equally likely sectors."
    )
    events: Annotated[tuple[EventCard, ...], sized(1, MAX_EVENT_CARDS, "cards")] = Field(
        default_factory=_default_events,
        description="Assumed. The Random Event cards; one is drawn and put back each turn.",
    )
    powers: Annotated[tuple[PowerCard, ...], sized(0, MAX_KINDS, "kinds of card")] = Field(
        default_factory=_default_powers,
        description="Assumed. The God's Power cards: a price and any mix of effects for each kind.",
    )

    former: ClassVar[Mapping[str, Any]] = {
        "challenge": True,
        "free_walking": True,
        "extra_points": [0] * SEATS,
    }

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if not len(self.corners) == len(set(self.corners)) == self.players:
            raise ValueError(
                f"corners must name a different corner for each of the {self.players} players, "
                f"not {shown(list(self.corners))}"
            )
        if len(set(self.spinner)) < 2:
            raise ValueError("spinner needs two different numbers, or no battle would ever end")
        names = [tidy(card.name) for card in self.powers]
        for card in self.powers:
            if names.count(tidy(card.name)) > 1:
                raise ValueError(f"powers has two kinds of card named {shown(card.name)}")
        self.warn_of_empty_seats("gods", "extra_resources", "extra_points")
        return self
