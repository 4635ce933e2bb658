"""A challenge from the outside: dealing it, its reward, the returned card and clearing up."""

from __future__ import annotations

from pangaia_sim.core.chance import weighted
from pangaia_sim.core.compiled.bits import bit, count, has, nth
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import clear
from pangaia_sim.core.contract import allow_all, emit
from pangaia_sim.core.hooks import NOBODY, When, ask, happen, housed, use
from pangaia_sim.games.sprout.hooks import Moment, Number
from pangaia_sim.games.sprout.rules.cards import ALL_CARDS, NO_CARD, suit_of, take, value_of
from pangaia_sim.games.sprout.state import (
    LATER_CARDS,
    MOST_PLAYED,
    RETURN_LATER,
    ROUNDS,
    Action,
    Happening,
    Kind,
    Phase,
    Position,
    Source,
    Table,
    places_after,
    seat_after,
)


@inline_kernel
def goal_of(s: Position, t: Table, target: int) -> int:
    card = s.cards[target]
    return ask(s, t, Number.GOAL, value_of(card) * t.challenge_scale, s.host, card, 0)


@inline_kernel
def targets(s: Position) -> int:
    """How many cards the challenge has."""
    return 1 + (s.kind == Kind.COMPLEX)


@inline_kernel
def challenge_suits(s: Position) -> int:
    return bit(suit_of(s.cards[0])) | bit(suit_of(s.cards[targets(s) - 1]))


@inline_kernel
def deal_card(s: Position) -> int:
    card = take(s.chance, Source.CHALLENGES + s.host, s.resources, s.host, s.resources[s.host])
    emit(s, Happening.DEALT, s.host, card, 0, 0)
    return card


@kernel
def tell_of_challenge(s: Position, t: Table) -> None:
    for card in s.cards:
        if card != NO_CARD:
            use(s, t, Number.GOAL, value_of(card) * t.challenge_scale, s.host, card, 0)
    use(s, t, Number.ROUNDS, ROUNDS, s.host, 0, 0)
    happen(s, t, When.ROUND_START, NOBODY, 0, 0, 0)
    happen(s, t, Moment.BOUT, NOBODY, 0, 0, 0)
    happen(s, t, When.TURN_START, s.host, 0, 0, 0)


@inline_kernel
def begin_challenge(s: Position, t: Table) -> None:
    """The next host deals: easy keeps the lower of two cards, normal has one, complex has two.

    Their resource deck has two cards: it is new, or else it did not force them to evolve.
    """
    s.host = seat_after(s, s.host, s.round > 0)
    s.round += 1
    s.host = use(s, t, Number.HOST, s.host, NOBODY, 0, 0)
    kind = weighted(s.chance, Source.KINDS, t.challenge_mix)
    s.kind = kind = use(s, t, Number.KIND, kind, s.host, 0, 0)
    s.faced[kind] += 1
    emit(s, Happening.CHALLENGE, s.host, kind, s.round, 0)
    first = deal_card(s)
    second = NO_CARD if kind == Kind.NORMAL else deal_card(s)
    s.cards[0] = second if (kind == Kind.EASY) & (value_of(second) < value_of(first)) else first
    s.cards[1] = second if kind == Kind.COMPLEX else NO_CARD
    s.standing = bit(targets(s)) - 1
    s.phase, s.player, s.bout = Phase.TURN, s.host, 1
    if housed(t):
        tell_of_challenge(s, t)
    if s.log != 0:
        for target in range(targets(s)):
            emit(s, Happening.FACED, s.host, s.cards[target], goal_of(s, t, target), 0)


@inline_kernel
def draw_resource(s: Position, seat: int) -> int:
    """Draw from a resource deck that is not empty."""
    return take(s.chance, Source.RESOURCES + seat, s.resources, seat, s.resources[seat])


@inline_kernel
def draw_reward(s: Position, t: Table, seat: int, suits: int) -> None:
    """A resource card of a challenge card's suit joins that pile, and gives the heir +1."""
    card = draw_resource(s, seat)
    joins = use(s, t, Number.REWARD_JOINS, int(has(suits, suit_of(card))), seat, card, 0)
    s.piles[seat] |= joins << card
    s.memory[seat, suit_of(card)] += joins
    emit(s, Happening.REWARD, seat, card, joins, 0)
    happen(s, t, Moment.REWARD, seat, card, joins, 0)


@inline_kernel
def win_challenge(s: Position, t: Table) -> None:
    """Every player achieves the challenge's suits, and draws a reward."""
    s.won += 1
    s.beaten[s.kind] += 1
    emit(s, Happening.WON, s.host, s.won, s.round, 0)
    suits = challenge_suits(s)
    for places in range(s.players):
        seat = seat_after(s, s.host, places)
        s.achieved[seat] |= suits
        for _ in range(use(s, t, Number.REWARDS, 1, seat, 0, 0)):
            if s.resources[seat] != 0:
                draw_reward(s, t, seat, suits)


@inline_kernel
def ask_for_return(s: Position, t: Table, first: int) -> bool:
    """Turn to whoever returns a card, from `first` places after the host. False if nobody does."""
    for places in range(first, s.players):
        seat = seat_after(s, s.host, places)
        if s.played[seat] != 0:
            s.phase, s.player = Phase.RETURN, seat if t.everyone_returns else s.host
            return True
    return False


@inline_kernel
def offer_returns(s: Position, t: Table) -> None:
    for places in range(1 if t.everyone_returns else s.players):
        played = count(s.played[seat_after(s, s.player, places)])
        allow_all(s, Action.RETURN + MOST_PLAYED * places, bit(min(played, MOST_PLAYED)) - 1)
        if played > MOST_PLAYED:
            later = min(played - MOST_PLAYED, LATER_CARDS)
            allow_all(s, RETURN_LATER + LATER_CARDS * places, bit(later) - 1)


@inline_kernel
def returned_by(s: Position, action: int) -> tuple[int, int]:
    """The owner and the card that a legal `return` action means."""
    places, index = divmod(action - Action.RETURN, MOST_PLAYED)
    if action >= RETURN_LATER:
        places, index = divmod(action - RETURN_LATER, LATER_CARDS)
        index += MOST_PLAYED
    owner = seat_after(s, s.player, places)
    return owner, nth(s.played[owner], index)


@inline_kernel
def return_card(s: Position, t: Table, action: int) -> bool:
    """A played card goes to its owner's resource deck, and gives the heir -1.

    True if another player has yet to return one.
    """
    owner, card = returned_by(s, action)
    s.played[owner] ^= bit(card)
    s.resources[owner] |= bit(card)
    s.memory[owner, suit_of(card)] -= 1
    return t.everyone_returns != 0 and ask_for_return(s, t, places_after(s, s.host, owner) + 1)


@inline_kernel
def clear_challenge(s: Position) -> None:
    """All cards that left a pile or a resource deck stay discarded until their owner evolves."""
    for seat in range(s.players):
        s.discards[seat] = ALL_CARDS ^ s.piles[seat] ^ s.resources[seat]
    clear(s.played)
    clear(s.answers)
    clear(s.cards)
    clear(s.totals)
    s.magic_used = s.kind = s.bout = s.standing = 0


@inline_kernel
def lose_challenge(s: Position, t: Table) -> bool:
    """True if a card has yet to be returned."""
    emit(s, Happening.LOST, s.host, s.won, s.round, 0)
    return use(s, t, Number.MUST_RETURN, 1, s.host, 0, 0) != 0 and ask_for_return(s, t, 0)
