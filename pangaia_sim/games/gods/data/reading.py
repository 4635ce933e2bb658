"""Reading a position from plain data, with every check."""

from __future__ import annotations

import random
import warnings
from typing import TYPE_CHECKING, Annotated, Any

from pangaia_sim.core.compiled.bits import bitset
from pangaia_sim.core.errors import PositionError, lookup, tidy
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.positions import require
from pangaia_sim.core.setup import Flag, Model, between, named, validate
from pangaia_sim.games.gods.data.board import read_board, read_links, space_number
from pangaia_sim.games.gods.data.writing import COUNTS, STOCKS
from pangaia_sim.games.gods.rules.board import NAMES, SPACES, TOP, neighbours
from pangaia_sim.games.gods.setup import (
    MAX_AMOUNT,
    MAX_KINDS,
    MAX_MOVES,
    MAX_TURNS,
    MAX_WALLS_PER_TURN,
    SEATS,
    GodsSetup,
    PowerCard,
)
from pangaia_sim.games.gods.state import NO_CARD, WALLED, Phase, Position, Source

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

UNKNOWN = "unknown"  # A card in a hand that the position's writer cannot see.
MAX_STOCK = 1_000_000  # Far above any game's, and low enough for its points to fit an int32.

Stock = Annotated[int, between(0, MAX_STOCK)]
Round = Annotated[int, between(0, MAX_TURNS)]


class Seat(Model):
    pawn: str | None = None
    population: Stock | None = None
    resources: Stock | None = None
    war_cry: Stock = 0
    hand: tuple[str, ...] = ()
    played: tuple[str, ...] = ()
    battles: Stock = 0
    battles_won: Stock = 0
    walls_built: Stock = 0
    walls_broken: Stock = 0
    top_round: Round = 0
    top_turns: Annotated[int, between(0, 2**15 - 1)] = 0


class Turn(Model):
    """The `moves` left, the `walls` built, and what else the seat has done in this turn."""

    phase: Annotated[str, named([phase.name.lower() for phase in Phase], "phase")] = "act"
    moves: Annotated[int, between(0, MAX_MOVES)] = 1
    walls: Annotated[int, between(0, MAX_WALLS_PER_TURN)] = 0
    played: Flag = False
    battled: Flag = False
    picked_up: str | None = None


class Written(Model):
    board: list[str] | None = None
    links: dict[str, str | None] | None = None
    seats: list[Seat] | None = None
    turn: Turn | None = None


def read(state: State, data: dict[str, Any]) -> None:
    given = validate(Written, data, "position", PositionError)
    s, setup = state.position, state.game.setup
    # House rules can bring about what the rulebook cannot, so some checks are only for the latter.
    last = MAX_TURNS if setup.house_rules else setup.turns
    require(1 <= s.round <= last, f"round must be from 1 to {last}, not {s.round}")
    require(not s.truncated, "Planet of the Gods is never truncated")
    seats = [Seat()] * s.players if given.seats is None else given.seats
    require(len(seats) == s.players, f"seats lists {len(seats)} seats for {s.players} players")

    read_board(s, state.table, given.board)
    read_links(s, state.table, given.links or {})
    dealt = _read_cards(s, setup, seats)
    for seat, written in enumerate(seats):
        _read_seat(state, seat, written)
    if s.over:
        _read_end(s, setup, given.turn)
    else:
        _read_turn(s, setup, given.turn or Turn(), dealt)
    for seat in range(s.players):
        _check_room(s, setup, seat)
    if dealt and not s.over:
        doubt = f"{the_seat(s.player)} is to move, and plays as if it held the unknown cards dealt"
        warnings.warn(f"position: {doubt}", stacklevel=4)  # At the call of `from_dict`.


def _kind(setup: GodsSetup, name: str) -> int:
    names = [card.name for card in setup.powers]
    return names.index(name if name in names else lookup(name, names, "card", PositionError))


def _is_unknown(setup: GodsSetup, name: str) -> bool:
    """A setup may have a card of that very name."""
    return tidy(name) == UNKNOWN and all(tidy(card.name) != UNKNOWN for card in setup.powers)


def _read_cards(s: Position, setup: GodsSetup, seats: list[Seat]) -> list[int]:
    """Return the kinds that were dealt to the mover for unknown cards."""
    s.deck[: len(setup.powers)] = [card.copies for card in setup.powers]
    for seat, written in enumerate(seats):
        known = [name for name in written.hand if not _is_unknown(setup, name)]
        for pile, names in ((s.hand[seat], known), (s.played[seat], written.played)):
            for name in names:
                kind = _kind(setup, name)
                card = setup.powers[kind]
                require(s.deck[kind], f"the deck has only {card.copies} of {card.name!r}")
                s.deck[kind] -= 1
                pile[kind] += 1
    dealt = [_fill_hand(s, seat, len(written.hand)) for seat, written in enumerate(seats)]
    s.deck_size = sum(s.deck)
    return dealt[s.player]


def _read_seat(state: State, seat: int, written: Seat) -> None:
    s, t = state.position, state.table
    holder = s.spaces[TOP] == seat
    pawn = TOP if holder else t.corner[seat]
    if written.pawn is not None:
        pawn = space_number(written.pawn)
    require(
        s.spaces[pawn] == seat, f"{the_seat(seat)}'s pawn on {NAMES[pawn]} is off its territory"
    )
    require(
        pawn == TOP or not holder, f"{the_seat(seat)} owns the top, so its pawn must stand there"
    )
    require(
        written.battles_won <= written.battles, f"{the_seat(seat)} won more battles than it fought"
    )
    require(written.top_round <= s.round, f"{the_seat(seat)}'s top_round is still to come")
    ended = s.round - (seat >= s.player and not s.over)
    fits = t.house or written.top_turns <= ended
    require(fits, f"{the_seat(seat)}'s top_turns is more than its {ended} turns")

    s.pawn[seat] = pawn
    starts = {"population": t.start_population, "resources": t.start_resources[seat]}
    for key in STOCKS + COUNTS:
        value = getattr(written, key)
        getattr(s, key)[seat] = starts[key] if value is None else value
    if holder and not written.top_round:
        s.top_round[seat] = s.round


def _fill_hand(s: Position, seat: int, size: int) -> list[int]:
    """Deal a hand's unknown cards from those that the position names nowhere, and return them."""
    unseen = [kind for kind, copies in enumerate(s.deck) for _ in range(copies)]
    wanted = size - sum(s.hand[seat])
    require(
        wanted <= len(unseen), f"{the_seat(seat)} has {wanted} unknown cards, of {len(unseen)} left"
    )
    dealt = random.Random(s.chance[Source.CARDS + seat]).sample(unseen, wanted) if wanted else []
    for kind in dealt:
        s.deck[kind] -= 1
        s.hand[seat][kind] += 1
    s.cards[seat] = size
    s.held[seat] = bitset(kind for kind in range(MAX_KINDS) if s.hand[seat][kind])
    return dealt


def _picked_up(s: Position, setup: GodsSetup, name: str | None, dealt: list[int]) -> int:
    if name is None:
        return NO_CARD
    fault = f"the card picked up this turn is not in {the_seat(s.player)}'s hand"
    if _is_unknown(setup, name):
        require(dealt, fault)
        return dealt[0]
    kind = _kind(setup, name)
    require(s.hand[s.player][kind] > dealt.count(kind), fault)
    return kind


def _read_end(s: Position, setup: GodsSetup, turn: Turn | None) -> None:
    is_last = bool(setup.house_rules) or (s.round, s.player) == (setup.turns, s.players - 1)
    require(
        is_last, f"the game is over only after {the_seat(s.players - 1)} in round {setup.turns}"
    )
    require(turn in (None, Turn(moves=0)), "the game is over, but a turn is under way")
    s.picked_up = NO_CARD


def _read_turn(s: Position, setup: GodsSetup, turn: Turn, dealt: list[int]) -> None:
    """`dealt` has the kinds of the mover's unknown cards."""
    seat = s.player
    s.phase, s.moves, s.walls = Phase[turn.phase.upper()], turn.moves, turn.walls
    s.has_played, s.has_battled = turn.played, turn.battled
    s.picked_up = _picked_up(s, setup, turn.picked_up, dealt)
    older = [number - (kind == s.picked_up) for kind, number in enumerate(s.hand[seat])]
    s.ready = 0 if turn.played else bitset(kind for kind, number in enumerate(older) if number)

    # The card of this turn is one of those that the seat has played.
    played = [
        card for kind, card in enumerate(setup.powers) if turn.played and s.played[seat][kind]
    ]
    require(
        played or not turn.played, f"a card was played this turn, but {the_seat(seat)} lists none"
    )
    if not setup.house_rules:
        _check_turn(s, setup, turn, played)
    if s.phase == Phase.EARTHQUAKE:
        require(any(card.earthquake for card in played), "no Earthquake was played this turn")
        by_a_wall = any(s.spaces[space] == WALLED for space in neighbours(s.pawn[seat]))
        require(by_a_wall, "the Earthquake has no wall next to the pawn")


def _check_turn(s: Position, setup: GodsSetup, turn: Turn, played: list[PowerCard]) -> None:
    most = 1 + max((card.march for card in played), default=0)
    most -= setup.pickup_uses_move and turn.picked_up is not None
    require(turn.moves <= most, f"{turn.moves} moves are left, of at most {most}")
    require(
        turn.walls <= setup.walls_per_turn,
        f"{turn.walls} walls were built this turn, of at most {setup.walls_per_turn}",
    )
    require(s.spaces[TOP] < SEATS or not turn.battled, "there was a battle, but no holder")


def _check_room(s: Position, setup: GodsSetup, seat: int) -> None:
    """Refuse numbers that could outgrow the limit, so that every later position can be read."""
    events = setup.turns - s.round + (seat > s.player)
    cards = s.deck_size + sum(s.cards)
    room = MAX_STOCK - MAX_AMOUNT * (SPACES - sum(s.territory) + events + cards)
    for key in STOCKS:
        require(
            getattr(s, key)[seat] <= room, f"{the_seat(seat)}'s {key} is above the limit of {room}"
        )
