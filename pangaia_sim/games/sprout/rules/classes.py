"""The four classes' abilities."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit
from pangaia_sim.core.contract import emit
from pangaia_sim.core.hooks import ask, use
from pangaia_sim.core.jit import inline_kernel
from pangaia_sim.games.sprout.hooks import Number
from pangaia_sim.games.sprout.rules.cards import Suit, card_of, of_suit, ranks_in, suit_of
from pangaia_sim.games.sprout.rules.challenges import draw_resource
from pangaia_sim.games.sprout.rules.rounds import draw, pile
from pangaia_sim.games.sprout.state import Cause, Happening, Kind, Phase, Position, Role, Table


@inline_kernel
def is_a(s: Position, role: int) -> bool:
    return s.role[s.player] == role


@inline_kernel
def can_control(s: Position, suit: int) -> bool:
    """Warrior, "Controlled strength": a spade just drawn may be redrawn, or the last replaced."""
    has_spades = of_suit(s.piles[s.player] | s.discards[s.player], Suit.STRENGTH) != 0
    return is_a(s, Role.WARRIOR) & (suit == Suit.STRENGTH) & has_spades


@inline_kernel
def redraw(s: Position) -> None:
    s.ability_uses[s.player] += 1
    s.phase, s.held[1] = Phase.KEEP, draw(s, Suit.STRENGTH, Happening.REDREW)


@inline_kernel
def keep(s: Position, which: int) -> int:
    """Of a Warrior's two cards, shuffle one back and return the other."""
    s.piles[s.player] |= bit(s.held[1 - which])
    return s.held[which]


@inline_kernel
def recallable(s: Position) -> int:
    """The ranks of the discarded spades, if the card that a Warrior holds was the pile's last."""
    return ranks_in(s.discards[s.player], Suit.STRENGTH) if pile(s, Suit.STRENGTH) == 0 else 0


@inline_kernel
def recall(s: Position, rank: int) -> int:
    card = card_of(Suit.STRENGTH, rank)
    s.discards[s.player] ^= bit(card)
    s.ability_uses[s.player] += 1
    return card


@inline_kernel
def can_gamble(s: Position) -> bool:
    """Rascal, "Let's do it my way": in an easy or normal challenge that is not yet won."""
    is_open = (s.kind != Kind.COMPLEX) & (s.standing != 0)
    return is_a(s, Role.RASCAL) & is_open & (pile(s, Suit.SPEED) != 0)


@inline_kernel
def gamble(s: Position, t: Table) -> None:
    """Spend a Speed card to turn over a card of the host's resource deck. A club wins."""
    s.ability_uses[s.player] += 1
    s.played[s.player] |= bit(draw(s, Suit.SPEED, Happening.DREW))
    if s.resources[s.host] != 0:
        turned = draw_resource(s, s.host)
        emit(s, Happening.TURNED, s.host, turned, 0, 0)
        is_club = int(suit_of(turned) == Suit.SPEED)
        s.standing = 1 - use(s, t, Number.GAMBLE_WINS, is_club, s.player, turned, 0)
        if s.log != 0 and s.standing == 0:
            emit(s, Happening.FELL, s.player, s.cards[0], Cause.GAMBLE, 0)


@inline_kernel
def can_answer(s: Position, t: Table) -> bool:
    """Book, "I have an answer": a Mind card may stand for a card of any other suit."""
    most = ask(s, t, Number.ANSWERS, t.book_uses, s.player, 0, 0)
    return is_a(s, Role.BOOK) & (s.answers[s.player] < most) & (pile(s, Suit.MIND) != 0)


@inline_kernel
def count_answer(s: Position, t: Table) -> None:
    use(s, t, Number.ANSWERS, t.book_uses, s.player, 0, 0)
    s.answers[s.player] += 1
    s.ability_uses[s.player] += 1


@inline_kernel
def choose(s: Position, rank: int) -> int:
    """Sage: the Magic pile lies open, and they take the card that they want."""
    card = card_of(Suit.MAGIC, rank)
    s.piles[s.player] ^= bit(card)
    s.ability_uses[s.player] += 1
    return card
