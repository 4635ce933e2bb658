"""A line of plants: making the first ancestor, building piles, evolving and perishing."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, but_lowest, count, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import allow, allow_all, emit
from pangaia_sim.games.sprout.rules.cards import (
    ALL_CARDS,
    KING,
    MAX_STAT,
    SUITS,
    card_of,
    suit_of,
    take,
)
from pangaia_sim.games.sprout.state import (
    UNPICKED,
    Action,
    Happening,
    Phase,
    Position,
    Source,
    Table,
)

ALL_FOUR = 0b1111  # Of suits, or of classes.


@inline_kernel
def points_left(s: Position, t: Table, seat: int) -> int:
    """The extra points that a first ancestor has yet to spend."""
    points = t.stat_sum[seat]
    for suit in range(SUITS):
        points -= s.stats[seat, suit]
    return points


@inline_kernel
def ask_for_character(s: Position, t: Table, first: int) -> bool:
    """Turn to the next open choice, from seat `first` on. False if all characters are made."""
    for seat in range(first, s.players):
        s.player = seat
        if s.role[seat] == UNPICKED:
            s.phase = Phase.CLASS
        elif s.main[seat] == UNPICKED:
            s.phase = Phase.MAIN
        elif points_left(s, t, seat) > 0:
            s.phase = Phase.POINTS
        else:
            continue
        return True
    return False


@inline_kernel
def offer_character(s: Position, t: Table) -> None:
    if s.phase == Phase.POINTS:
        below_limit = 0
        for suit in range(SUITS):
            below_limit |= (s.stats[s.player, suit] < MAX_STAT) << suit
        allow_all(s, Action.RAISE, below_limit & t.unfixed[s.player])
    else:
        first = Action.CLASS if s.phase == Phase.CLASS else Action.MAIN
        allow_all(s, first, ALL_FOUR)


@inline_kernel
def shape_character(s: Position, action: int) -> None:
    if s.phase == Phase.POINTS:
        s.stats[s.player, action - Action.RAISE] += 1
    elif s.phase == Phase.CLASS:
        s.role[s.player] = action - Action.CLASS
    else:
        s.main[s.player] = action - Action.MAIN


@inline_kernel
def up_to(suit: int, stat: int) -> int:
    """The cards of a suit from the ace to a rank."""
    return ((2 << stat) - 2) << card_of(suit, 0)


@inline_kernel
def first_piles(s: Position, seat: int) -> int:
    piles = bit(card_of(s.main[seat], KING))
    for suit in range(SUITS):
        piles |= up_to(suit, s.stats[seat, suit])
    return piles


@inline_kernel
def build_piles(s: Position, seat: int) -> None:
    s.piles[seat] = piles = first_piles(s, seat)
    s.resources[seat] = ALL_CARDS ^ piles
    s.discards[seat] = 0


@inline_kernel
def must_evolve(s: Position, t: Table, seat: int) -> bool:
    return (s.piles[seat] == 0) | (count(s.resources[seat]) < t.evolve_below)


@inline_kernel
def offer_evolving(s: Position, t: Table) -> None:
    allow(s, Action.EVOLVE)
    allow_all(s, Action.LIVE_ON, not must_evolve(s, t, s.player))


@inline_kernel
def draw_penalties(s: Position, seat: int) -> None:
    missing = ALL_FOUR & ~s.achieved[seat]
    while missing != 0:
        suit = lowest(missing)
        missing = but_lowest(missing)
        if s.resources[seat] != 0:
            card = take(s.chance, Source.RESOURCES + seat, s.resources, seat, s.resources[seat])
            emit(s, Happening.PENALTY, seat, card, 0, 0)
            suit = suit_of(card)
        else:
            emit(s, Happening.WEAKENED, seat, suit, 0, 0)
        s.memory[seat, suit] -= 1


@kernel
def evolve(s: Position, seat: int) -> bool:
    """Pass from a plant to its heir. False if the species perishes instead."""
    draw_penalties(s, seat)
    withered = 0
    stat_bytes = 0
    for suit in range(SUITS):
        stat = min(max(s.stats[seat, suit] + s.memory[seat, suit], 0), MAX_STAT)
        s.stats[seat, suit] = stat
        s.memory[seat, suit] = 0
        withered |= (stat == 0) << suit
        stat_bytes |= stat << 8 * suit
    s.achieved[seat] = 0
    if withered != 0:
        s.perished = bit(seat)
        s.piles[seat], s.resources[seat], s.discards[seat] = 0, 0, ALL_CARDS
        emit(s, Happening.PERISHED, seat, lowest(withered), 0, 0)
        return False
    s.generation[seat] += 1
    build_piles(s, seat)
    emit(s, Happening.EVOLVED, seat, s.generation[seat], stat_bytes, 0)
    return True
