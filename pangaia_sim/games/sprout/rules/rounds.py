"""The rounds of a challenge: drawing a card, what it adds, the last ace, and Magic."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import emit
from pangaia_sim.core.hooks import NOBODY, When, ask, happen, housed, pauses, use
from pangaia_sim.games.sprout.hooks import Moment, Number
from pangaia_sim.games.sprout.rules.cards import (
    ACE,
    Suit,
    of_suit,
    rank_of,
    suit_of,
    take,
    value_of,
)
from pangaia_sim.games.sprout.rules.challenges import goal_of, lose_challenge, win_challenge
from pangaia_sim.games.sprout.state import (
    ROUNDS,
    Cause,
    Happening,
    Phase,
    Position,
    Source,
    Table,
    seat_after,
)


@inline_kernel
def pile(s: Position, suit: int) -> int:
    """One pile of the player whose turn it is."""
    return of_suit(s.piles[s.player], suit)


@inline_kernel
def has_magic(s: Position) -> bool:
    """Each player may add one Magic card in a challenge."""
    return (not has(s.magic_used, s.player)) & (pile(s, Suit.MAGIC) != 0)


@inline_kernel
def draw(s: Position, suit: int, event: int) -> int:
    card = take(s.chance, Source.PILES + s.player, s.piles, s.player, pile(s, suit))
    emit(s, event, s.player, card, 0, 0)
    return card


@inline_kernel
def use_magic(s: Position) -> None:
    s.magic_used |= bit(s.player)
    s.magic_uses[s.player] += 1


@kernel
def tell_of_card(s: Position, t: Table, falls: bool) -> None:
    card, total, goal = s.cards[s.target], s.totals[s.target], goal_of(s, t, s.target)
    emit(s, Happening.ADDED, s.player, card, total, goal)
    if falls and has(s.standing, s.target):
        cause = Cause.LAST_ACE if total < goal else Cause.TOTAL
        emit(s, Happening.FELL, s.player, card, cause, 0)


@inline_kernel
def play(s: Position, t: Table, card: int) -> None:
    """Add a card to the target's total. It falls at its goal, or to an ace that ends its pile."""
    s.played[s.player] |= bit(card)
    s.totals[s.target] += use(s, t, Number.CARD_VALUE, value_of(card), s.player, card, s.target)
    last_ace = (rank_of(card) == ACE) & (pile(s, suit_of(card)) == 0)
    fells = use(s, t, Number.CARD_FELLS, int(last_ace), s.player, card, s.target) != 0
    falls = fells | (s.totals[s.target] >= goal_of(s, t, s.target))
    if s.log != 0:
        tell_of_card(s, t, falls)
    s.standing &= ~(falls << s.target)
    happen(s, t, Moment.CARD, s.player, card, s.target, 0)


@inline_kernel
def play_round_card(s: Position, t: Table, card: int) -> bool:
    play(s, t, card)
    s.phase = Phase.MAGIC
    return has_magic(s)


@inline_kernel
def end_turn(s: Position, t: Table) -> bool:
    """True if play goes on."""
    s.phase, s.target = Phase.TURN, 0
    return pauses(s, t, When.TURN_END, s.player, 0, 0, 0) or pass_turn(s, t)


@inline_kernel
def pass_turn(s: Position, t: Table) -> bool:
    """Everyone plays in a round that has begun, and there are three. True if play goes on."""
    s.player = seat_after(s, s.player, 1)
    round_ends = s.player == s.host
    rounds = ask(s, t, Number.ROUNDS, ROUNDS, s.host, 0, 0)
    if not round_ends & ((s.standing == 0) | (s.bout >= rounds)):
        s.bout += round_ends
        if housed(t) and round_ends:
            happen(s, t, Moment.BOUT, NOBODY, 0, 0, 0)
        happen(s, t, When.TURN_START, s.player, 0, 0, 0)
        return True
    if s.standing != 0:
        return lose_challenge(s, t)
    win_challenge(s, t)
    return False
