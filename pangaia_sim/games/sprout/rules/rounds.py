"""One player's turn in a challenge: the round card, the four abilities and Magic.

The kernels that play an action return whether the turn goes on.
"""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import allow, allow_all, emit
from pangaia_sim.games.sprout.rules.cards import (
    ACE,
    KING,
    NO_CARD,
    Suit,
    card_of,
    of_suit,
    rank_of,
    ranks_in,
    suit_of,
    take,
    value_of,
)
from pangaia_sim.games.sprout.rules.challenges import goal_of
from pangaia_sim.games.sprout.state import (
    Action,
    Cause,
    Happening,
    Kind,
    Phase,
    Position,
    Role,
    Source,
    Table,
)


@inline_kernel
def pile(s: Position, suit: int) -> int:
    """One pile of the player whose turn it is."""
    return of_suit(s.piles[s.player], suit)


@inline_kernel
def is_a(s: Position, role: int) -> bool:
    return s.role[s.player] == role


@inline_kernel
def has_magic(s: Position) -> bool:
    return (not has(s.magic_used, s.player)) & (pile(s, Suit.MAGIC) != 0)


@inline_kernel
def recallable(s: Position) -> int:
    """The ranks that a Warrior who holds a card may recall."""
    return ranks_in(s.discards[s.player], Suit.STRENGTH) if pile(s, Suit.STRENGTH) == 0 else 0


@inline_kernel
def allow_ranks(s: Position, first: int, ranks: int) -> None:
    """`allow_all` for a run that may pass from the mask's first word into its second."""
    allow_all(s, first, ranks)
    if first < 64:
        allow_all(s, 64, ranks >> (64 - first))


@inline_kernel
def offer_round_card(s: Position, t: Table) -> None:
    """Conditions are joined by `&` and `|`: they follow the cards, so a branch would mispredict."""
    can_answer = is_a(s, Role.BOOK) & (s.answers[s.player] < t.book_uses)
    can_answer &= pile(s, Suit.MIND) != 0
    must_play = False
    for target in range(2):
        suit, exists = suit_of(s.cards[target]), s.cards[target] != NO_CARD
        has_suit = exists & (pile(s, suit) != 0)
        chooses = is_a(s, Role.SAGE) & (suit == Suit.MAGIC)
        choices = ranks_in(s.piles[s.player], Suit.MAGIC) * chooses
        allow_ranks(s, Action.CHOOSE + KING * target, choices)
        allow_all(s, Action.DRAW + target, has_suit & (not chooses))
        allow_all(s, Action.ANSWER + target, can_answer & exists & (suit != Suit.MIND))
        must_play |= has_suit
    can_gamble = is_a(s, Role.RASCAL) & (s.kind != Kind.COMPLEX) & (s.standing != 0)
    allow_all(s, Action.GAMBLE, can_gamble & (pile(s, Suit.SPEED) != 0))
    allow_all(s, Action.SKIP, not must_play)
    allow_all(s, Action.GIVE_UP, (s.player == s.host) & (s.bout > 1))


@inline_kernel
def offer_magic(s: Position) -> None:
    sage = is_a(s, Role.SAGE)
    allow(s, Action.STAND)
    allow_all(s, Action.MAGIC, not sage)
    allow_ranks(s, Action.CHOOSE_MAGIC, ranks_in(s.piles[s.player], Suit.MAGIC) * sage)


@inline_kernel
def offer_control(s: Position) -> None:
    allow(s, Action.STAND)
    allow_all(s, Action.MAGIC, has_magic(s))
    allow_all(s, Action.REDRAW, pile(s, Suit.STRENGTH) != 0)
    allow_ranks(s, Action.RECALL, recallable(s))


@inline_kernel
def draw(s: Position, suit: int, event: int) -> int:
    card = take(s.chance, Source.PILES + s.player, s.piles, s.player, pile(s, suit))
    emit(s, event, s.player, card, 0, 0)
    return card


@inline_kernel
def choose(s: Position, rank: int) -> int:
    """A Sage takes the Magic card that they want."""
    card = card_of(Suit.MAGIC, rank)
    s.piles[s.player] ^= bit(card)
    s.ability_uses[s.player] += 1
    return card


@kernel
def tell_of_card(s: Position, t: Table, falls: bool) -> None:
    card, total, goal = s.cards[s.target], s.totals[s.target], goal_of(s, t, s.target)
    emit(s, Happening.ADDED, s.player, card, total, goal)
    if falls and has(s.standing, s.target):
        cause = Cause.LAST_ACE if total < goal else Cause.TOTAL
        emit(s, Happening.FELL, s.player, card, cause, 0)


@inline_kernel
def play(s: Position, t: Table, card: int) -> None:
    """Play a card that has left its pile toward the turn's target."""
    s.played[s.player] |= bit(card)
    s.totals[s.target] += value_of(card)
    last_ace = (rank_of(card) == ACE) & (pile(s, suit_of(card)) == 0)
    falls = last_ace | (s.totals[s.target] >= goal_of(s, t, s.target))
    if s.log != 0:
        tell_of_card(s, t, falls)
    s.standing &= ~(falls << s.target)


@inline_kernel
def play_round_card(s: Position, t: Table, card: int) -> bool:
    play(s, t, card)
    s.phase = Phase.MAGIC
    return has_magic(s)


@inline_kernel
def gamble(s: Position) -> None:
    host = s.host
    s.ability_uses[s.player] += 1
    s.played[s.player] |= bit(draw(s, Suit.SPEED, Happening.DREW))
    if s.resources[host] != 0:
        turned = take(s.chance, Source.RESOURCES + host, s.resources, host, s.resources[host])
        emit(s, Happening.TURNED, host, turned, 0, 0)
        s.standing = suit_of(turned) != Suit.SPEED
        if s.log != 0 and s.standing == 0:
            emit(s, Happening.FELL, s.player, s.cards[0], Cause.GAMBLE, 0)


@inline_kernel
def begin_turn(s: Position, t: Table, action: int) -> bool:
    if action < Action.GAMBLE:
        answers = action >= Action.ANSWER
        s.target = action - (Action.ANSWER if answers else Action.DRAW)
        s.answers[s.player] += answers
        s.ability_uses[s.player] += answers
        suit = Suit.MIND if answers else suit_of(s.cards[s.target])
        card = draw(s, suit, Happening.DREW)
        has_spades = of_suit(s.piles[s.player] | s.discards[s.player], Suit.STRENGTH) != 0
        if is_a(s, Role.WARRIOR) & (suit == Suit.STRENGTH) & has_spades:
            s.phase, s.held[0] = Phase.CONTROL, card
            return True
    elif action >= Action.CHOOSE:
        s.target = action >= Action.CHOOSE + KING
        card = choose(s, ACE + action - Action.CHOOSE - KING * s.target)
    else:
        if action == Action.GAMBLE:
            gamble(s)
        return False
    return play_round_card(s, t, card)


@inline_kernel
def end_with_magic(s: Position, t: Table, action: int) -> bool:
    """Play `stand`, or else the Magic card."""
    if action != Action.STAND:
        s.magic_used |= bit(s.player)
        s.magic_uses[s.player] += 1
        if action == Action.MAGIC:
            card = draw(s, Suit.MAGIC, Happening.CONJURED)
        else:
            card = choose(s, ACE + action - Action.CHOOSE_MAGIC)
        play(s, t, card)
    return False


@kernel
def control_strength(s: Position, t: Table, action: int) -> bool:
    """Play the action of a Warrior who holds one card or two."""
    if action == Action.REDRAW:
        s.ability_uses[s.player] += 1
        s.phase, s.held[1] = Phase.KEEP, draw(s, Suit.STRENGTH, Happening.REDREW)
        return True
    card = int(s.held[0])
    if s.phase == Phase.KEEP:
        card = s.held[action - Action.KEEP]
        s.piles[s.player] |= bit(s.held[1 - (action - Action.KEEP)])
    elif action >= Action.RECALL:
        card = card_of(Suit.STRENGTH, ACE + action - Action.RECALL)
        s.discards[s.player] ^= bit(card)
        s.ability_uses[s.player] += 1
    s.held[0] = s.held[1] = NO_CARD
    goes_on = play_round_card(s, t, card)
    if action == Action.STAND or action == Action.MAGIC:
        return end_with_magic(s, t, action)
    return goes_on
