"""The setup keys of Sprout in Wasteland, and their packing into the table."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from pangaia_sim.core.compiled.bits import bitset
from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.errors import shown
from pangaia_sim.core.setup import AmendableSetup, Flag, Model, between, named
from pangaia_sim.games.sprout.rules.cards import MAX_STAT, STATS, SUITS
from pangaia_sim.games.sprout.state import CLASSES, ROUNDS, UNPICKED, Table

MAX_CHALLENGES = 1000
MAX_SCALE = 24
MAX_PLANT = 40
MAX_POINTS = SUITS * (MAX_STAT - 1)
DECK = 52
BASE_STAT = 3
POINTS_BY_PLAYERS = {1: 20, 2: 10, 3: 8, 4: 5, 5: 5, 6: 5}

Stat = Annotated[int, between(1, MAX_STAT)]
Odds = Annotated[int, between(0, 1000)]
ClassName = Annotated[str, named(CLASSES, "class")]
StatName = Annotated[str, named(STATS, "stat")]


class Row(Model):
    """A few numbers, given by name, or all as a list."""

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, data: Any) -> Any:
        if not isinstance(data, list | tuple):
            return data
        if len(data) != len(cls.model_fields):
            raise ValueError(f"it must have a number for each of {', '.join(cls.model_fields)}")
        return dict(zip(cls.model_fields, data, strict=True))

    def numbers(self) -> list[Any]:
        return [getattr(self, name) for name in type(self).model_fields]


class Mix(Row):
    easy: Odds = Field(1, description="Two cards, of which the lower counts.")
    normal: Odds = Field(1, description="One card.")
    complex: Odds = Field(1, description="Two cards, which must both fall.")

    @model_validator(mode="after")
    def _some_kind(self) -> Self:
        if not any(self.numbers()):
            raise ValueError("it must have odds above 0 for at least one kind")
        return self


class FixedStats(Row):
    strength: Stat | None = Field(None, description="The spades.")
    speed: Stat | None = Field(None, description="The clubs.")
    mind: Stat | None = Field(None, description="The hearts.")
    magic: Stat | None = Field(None, description="The diamonds.")


def _plant_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_PLANT or not name.isprintable():
        raise ValueError(f"it must have 1 to {MAX_PLANT} printable characters, not {shown(name)}")
    return name


class Character(Model):
    """What is fixed of one seat's character. The player decides the rest in the game."""

    plant: Annotated[str, Field(strict=True), AfterValidator(_plant_name)] | None = Field(
        None, description="Any plant's name. It has no effect on play."
    )
    character_class: ClassName | None = Field(None, description="warrior, rascal, book or sage.")
    main_stat: StatName | None = Field(None, description="The stat whose pile gets its King.")
    stats: FixedStats = Field(
        default_factory=lambda: FixedStats.model_validate({}),
        description="Stats from 1 to 12 that points cannot raise.",
    )


def _harsh(keys: dict[str, Any]) -> bool:
    return keys["difficulty"] == "harsh"


class SproutSetup(AmendableSetup):
    sparse = ("party",)

    players: Annotated[int, between(1, MAX_SEATS)] = Field(2, description="How many play.")
    challenges: Annotated[int, between(1, MAX_CHALLENGES)] = Field(
        default_factory=lambda keys: 25 if keys["players"] == 5 else 24,
        description="Assumed. The campaign's length: 24, or 25 for five, so that all host equally.",
    )
    wins_needed: Annotated[int, between(0, MAX_CHALLENGES)] = Field(
        default_factory=lambda keys: keys["challenges"] * 4 // 5,
        description="Assumed. The challenges that the party must win: four fifths, rounded down.",
    )
    challenge_mix: Mix = Field(
        default_factory=lambda: Mix.model_validate({}),
        description="Assumed. The odds of each kind of challenge.",
    )
    difficulty: Annotated[str, named(("rulebook", "harsh"), "difficulty")] = Field(
        "rulebook",
        description="Assumed. rulebook, or the house rule harsh, which changes the defaults of "
        "challenge_scale and book_uses.",
    )
    challenge_scale: Annotated[int, between(1, MAX_SCALE)] = Field(
        default_factory=lambda keys: keys["players"] if _harsh(keys) else 1,
        description="Multiplies the value of challenge cards: by 1, or on harsh by the players.",
    )
    book_uses: Annotated[int, between(0, ROUNDS)] = Field(
        default_factory=lambda keys: 1 if _harsh(keys) else ROUNDS,
        description="How often a Book may answer in a challenge: in all 3 rounds, or on harsh 1.",
    )
    everyone_returns: Flag = Field(
        False, description="After a loss each player returns a played card, not only one of them."
    )
    evolve_below: Annotated[int, between(2, DECK)] = Field(
        8, description="Assumed. A player with fewer resource cards than this must evolve."
    )
    base_stat: Stat = Field(BASE_STAT, description="Each stat before the extra points.")
    extra_points: Annotated[int, between(0, MAX_POINTS)] = Field(
        default_factory=lambda keys: POINTS_BY_PLAYERS[keys["players"]],
        description="Each player's points to spread: 20, 10 and 8 for 1, 2 and 3 players, else 5.",
    )
    party: tuple[Character, ...] = Field(
        (),
        max_length=MAX_SEATS,
        description="What is fixed of each seat's character, in seat order: any of plant, "
        "character_class, main_stat and stats.",
    )

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.wins_needed > self.challenges:
            raise ValueError(
                f"wins_needed is {self.wins_needed}, but there are {self.challenges} challenges"
            )
        if len(self.party) > self.players:
            raise ValueError(f"party has {len(self.party)} entries, but players is {self.players}")
        for doubt in self._idle_keys():
            warnings.warn(f"sprout setup: {doubt}", stacklevel=1)
        return self

    def _idle_keys(self) -> Iterator[str]:
        """Say which keys others overrule. It is no refusal, since stored setups must load."""
        if self.difficulty == "harsh" and (self.challenge_scale, self.book_uses) == (1, ROUNDS):
            yield "difficulty has no effect, as challenge_scale and book_uses are as usual"
        fixed = [self.character(seat).stats.numbers() for seat in range(self.players)]
        usual = POINTS_BY_PLAYERS[self.players], BASE_STAT
        if all(map(all, fixed)) and (self.extra_points, self.base_stat) != usual:
            yield "extra_points and base_stat have no effect, as party fixes every stat"

    def character(self, seat: int) -> Character:
        return self.party[seat] if seat < len(self.party) else Character.model_validate({})


def index_of(name: str | None, names: tuple[str, ...]) -> int:
    """Return the number of a class or a main stat."""
    return UNPICKED if name is None else names.index(name)


def pack(setup: SproutSetup) -> Table:
    table = Table(
        challenges=setup.challenges,
        wins_needed=setup.wins_needed,
        challenge_mix=tuple(setup.challenge_mix.numbers()),
        challenge_scale=setup.challenge_scale,
        book_uses=setup.book_uses,
        everyone_returns=setup.everyone_returns,
        evolve_below=setup.evolve_below,
    )
    for seat in range(setup.players):
        character = setup.character(seat)
        fixed = character.stats.numbers()
        stats = [setup.base_stat if stat is None else stat for stat in fixed]
        unfixed = [suit for suit, stat in enumerate(fixed) if stat is None]
        points = setup.extra_points + SUITS * setup.base_stat - sum(stats)
        room = len(unfixed) * (MAX_STAT - setup.base_stat)
        table.role[seat] = index_of(character.character_class, CLASSES)
        table.main[seat] = index_of(character.main_stat, STATS)
        table.stats[seat][:] = stats
        table.unfixed[seat] = bitset(unfixed)
        table.stat_sum[seat] = sum(stats) + min(max(points, 0), room)
    return table
