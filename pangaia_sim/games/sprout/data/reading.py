"""Reading a position from plain data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, Field

from pangaia_sim.core.compiled.bits import bitset
from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.errors import PositionError, lookup
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.positions import require
from pangaia_sim.core.setup import Flag, Model, between, named, validate
from pangaia_sim.games.sprout.data import checks
from pangaia_sim.games.sprout.data.cards import NAMES, card_named, names_of
from pangaia_sim.games.sprout.data.writing import on_table
from pangaia_sim.games.sprout.rules.cards import (
    ALL_CARDS,
    KING,
    MAX_STAT,
    STATS,
    SUITS,
    new_piles,
)
from pangaia_sim.games.sprout.setup import (
    DECK,
    MAX_CHALLENGES,
    Row,
    StatName,
    index_of,
)
from pangaia_sim.games.sprout.state import (
    AIMED,
    FIGHTING,
    KINDS,
    MAKING,
    MAX_ROUNDS,
    MAX_TOTAL,
    PHASES,
    UNPICKED,
    Kind,
    Phase,
    Position,
)
from pangaia_sim.games.sprout.words.text import class_names

if TYPE_CHECKING:
    from pangaia_sim.core.state import State


Card = Annotated[int, BeforeValidator(card_named)]
Cards = Annotated[list[Card], Field(max_length=DECK)]
Level = Annotated[int, between(0, MAX_STAT)]
Change = Annotated[int, between(-4 * KING, 4 * KING)]
Count = Annotated[int, between(0, MAX_CHALLENGES)]
Uses = Annotated[int, between(0, 2 * MAX_ROUNDS * MAX_CHALLENGES)]


class Stats(Row):
    strength: Level
    speed: Level
    mind: Level
    magic: Level


class Memory(Row):
    strength: Change = 0
    speed: Change = 0
    mind: Change = 0
    magic: Change = 0


class ByKind(Row):
    easy: Count = 0
    normal: Count = 0
    complex: Count = 0


class Seat(Model):
    """Left out, a character is as the setup has it, and cards lie as at the start of a life."""

    character_class: str | None = None
    main_stat: StatName | None = None
    stats: Stats | None = None
    memory: Memory = Field(default_factory=Memory)
    achieved: list[StatName] = Field([], max_length=SUITS)
    generation: Annotated[int, between(1, MAX_CHALLENGES + 1)] = 1
    perished: Flag = False
    magic_used: Flag = False
    answers: Annotated[int, between(0, MAX_ROUNDS)] = 0
    piles: Cards | None = None
    resources: Cards | None = None
    played: Cards = Field([])
    set_aside: Cards = Field([])
    discards: Cards | None = None


class Target(Model):
    card: Card
    total: Annotated[int, between(0, MAX_TOTAL)] = 0
    fallen: Flag = False


class Challenge(Model):
    kind: Annotated[str, named(KINDS, "kind")]
    round: Annotated[int, between(1, MAX_ROUNDS)] = 1
    cards: list[Target] = Field(max_length=2)
    target: Annotated[int, between(0, 1)] | None = None
    held: list[Card] = Field([], max_length=2)


class SeatTally(Model):
    first_stats: Stats
    ability_uses: Uses = 0
    magic_uses: Uses = 0


class Tally(Model):
    played: ByKind = Field(default_factory=ByKind)
    won: ByKind = Field(default_factory=ByKind)
    party: Annotated[list[SeatTally], Field(max_length=MAX_SEATS)] | None = None


class Written(Model):
    phase: Annotated[str, named(PHASES, "phase")] = "turn"
    won: Count = 0
    host: Annotated[int, between(0, MAX_SEATS - 1)] | None = None  # If a house rule chose it.
    challenge: Challenge | None = None
    party: list[Seat] = Field(max_length=MAX_SEATS)
    tally: Tally = Field(default_factory=Tally)


def read(state: State, data: dict[str, Any]) -> None:
    given = validate(Written, data, "position", PositionError)
    s = state.position
    require(len(given.party) == s.players, f"party needs one entry for each of {s.players} seats")
    s.phase, s.won = PHASES.index(given.phase), given.won
    s.host, housed = max(s.round - 1, 0) % s.players, state.table.house
    if given.host is not None and given.host != s.host:
        require(housed and given.host < s.players, f"{the_seat(s.host)} is the host")
        s.host = given.host
    in_challenge = bool(FIGHTING >> s.phase & 1) or s.phase == Phase.RETURN
    fault = "needs a challenge" if in_challenge else "has no challenge"
    require(in_challenge == (given.challenge is not None), f"the phase {given.phase!r} {fault}")
    fault = f"round is 0 just while making characters; this is round {s.round}, in {given.phase!r}"
    waits = housed and s.phase in (Phase.EVOLVE, Phase.OVER)  # Rules may act before challenge 1.
    require((s.round == 0) == (s.phase in MAKING) or waits, fault)
    if given.challenge is not None:
        _read_challenge(s, given.challenge)
    for seat, entry in enumerate(given.party):
        _read_character(state, seat, entry)
        _read_cards(s, seat, entry)
    _read_tally(s, given.tally)
    checks.check(s, state.table)


def _read_challenge(s: Position, given: Challenge) -> None:
    s.kind, s.bout, s.target = KINDS.index(given.kind), given.round, given.target or 0
    cards = 2 if s.kind == Kind.COMPLEX else 1
    needed = "two cards" if cards == 2 else "one card"
    require(len(given.cards) == cards, f"the {given.kind} challenge must have {needed}")
    aimed = bool(AIMED >> s.phase & 1)
    require(aimed == (given.target is not None), "just control, keep and magic have a target")
    require(s.target < cards, "the target is a card that the challenge does not have")
    held = {Phase.CONTROL: 1, Phase.KEEP: 2}.get(Phase(s.phase), 0)
    require(len(given.held) == held, f"in the phase {PHASES[s.phase]!r}, held has {held} cards")
    s.held[:held] = given.held
    for index, target in enumerate(given.cards):
        s.cards[index], s.totals[index] = target.card, target.total
        s.standing |= (not target.fallen) << index


def _read_character(state: State, seat: int, given: Seat) -> None:
    s, fixed = state.position, state.game.setup.character(seat)
    names, name = class_names(state), given.character_class or fixed.character_class
    s.role[seat] = index_of(name and lookup(name, names, "class", PositionError), names)
    s.main[seat] = index_of(given.main_stat or fixed.main_stat, STATS)
    s.stats[seat][:] = given.stats.numbers() if given.stats else state.table.stats[seat]
    s.memory[seat][:] = given.memory.numbers()
    s.achieved[seat] = bitset(map(STATS.index, given.achieved))
    s.generation[seat], s.answers[seat] = given.generation, given.answers
    s.perished |= given.perished << seat
    s.magic_used |= given.magic_used << seat
    made = UNPICKED not in (s.role[seat], s.main[seat])
    require(made or s.phase in MAKING, f"{the_seat(seat)} needs a character_class and a main_stat")


def _read_cards(s: Position, seat: int, given: Seat) -> None:
    places = (given.piles, given.resources, given.played, given.set_aside, given.discards)
    listed = [card for place in places for card in place or ()] + on_table(s, seat)
    if s.phase in MAKING:
        require(not listed, f"{the_seat(seat)} has cards, but characters are still being made")
        return
    require(
        s.cards[0] or not given.set_aside, f"{the_seat(seat)} set cards aside with no challenge"
    )
    twice = [NAMES[card] for card in set(listed) if listed.count(card) > 1]
    require(not twice, f"{the_seat(seat)} has {', '.join(twice)} twice")
    free = ALL_CARDS & ~bitset(listed)
    first = new_piles(s.stats[seat], s.main[seat])
    s.piles[seat] = free & first if given.piles is None else bitset(given.piles)
    s.resources[seat] = free & ~first if given.resources is None else bitset(given.resources)
    s.played[seat] = bitset(given.played)
    free &= ~(s.piles[seat] | s.resources[seat])
    s.discards[seat] = free if given.discards is None else bitset(given.discards)
    lost = names_of(free & ~s.discards[seat])
    require(not lost, f"{the_seat(seat)} has {', '.join(lost)} nowhere")


def _read_tally(s: Position, given: Tally) -> None:
    s.faced[:], s.beaten[:] = given.played.numbers(), given.won.numbers()
    if given.party is None:
        for seat in range(s.players if s.round else 0):
            s.first_stats[seat] = s.stats[seat]
        return
    require(len(given.party) == s.players, "the tally's party needs one entry for each seat")
    for seat, entry in enumerate(given.party):
        s.first_stats[seat][:] = entry.first_stats.numbers()
        s.ability_uses[seat], s.magic_uses[seat] = entry.ability_uses, entry.magic_uses
