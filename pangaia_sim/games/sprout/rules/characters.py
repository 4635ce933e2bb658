"""Making a character: its class, its main stat, its points and its piles."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit
from pangaia_sim.core.contract import allow_all
from pangaia_sim.core.jit import inline_kernel
from pangaia_sim.games.sprout.rules.cards import ALL_CARDS, KING, MAX_STAT, SUITS, card_of
from pangaia_sim.games.sprout.state import NEW_CLASS, UNPICKED, Action, Phase, Position, Role, Table

ALL_FOUR = 0b1111  # Of suits, or of classes.


@inline_kernel
def is_making(s: Position) -> bool:
    return s.round == 0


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
        allow_all(s, NEW_CLASS, t.new_classes * (s.phase == Phase.CLASS))


@inline_kernel
def class_of(action: int) -> int:
    return action - Action.CLASS if action < NEW_CLASS else Role.SAGE + 1 + action - NEW_CLASS


@inline_kernel
def shape_character(s: Position, action: int) -> None:
    if s.phase == Phase.POINTS:
        s.stats[s.player, action - Action.RAISE] += 1
    elif s.phase == Phase.CLASS:
        s.role[s.player] = class_of(action)
    else:
        s.main[s.player] = action - Action.MAIN


@inline_kernel
def up_to(suit: int, stat: int) -> int:
    """The cards of a suit from the ace to a rank."""
    return ((2 << stat) - 2) << card_of(suit, 0)


@inline_kernel
def first_piles(s: Position, seat: int) -> int:
    """Each suit from the ace up to its stat, and the King of the main stat."""
    piles = bit(card_of(s.main[seat], KING))
    for suit in range(SUITS):
        piles |= up_to(suit, s.stats[seat, suit])
    return piles


@inline_kernel
def build_piles(s: Position, seat: int) -> None:
    s.piles[seat] = piles = first_piles(s, seat)
    s.resources[seat] = ALL_CARDS ^ piles
    s.discards[seat] = 0
