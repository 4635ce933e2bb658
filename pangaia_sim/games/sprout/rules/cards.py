"""One player's 52 cards. A card is 16 * suit + rank, so a set of them is one word and 0 is none.

bit    0  1  2 ... 10 11 12 13     16 ...     32 ...     48 ... 61
card      A♠ 2♠    10♠ J♠ Q♠ K♠       ♣          ♥          ♦
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum

from pangaia_sim.core.chance import one_of
from pangaia_sim.core.compiled.bits import bit, bitset, members
from pangaia_sim.core.compiled.jit import inline_kernel
from pangaia_sim.core.records import Array


class Suit(IntEnum):
    """Suits, by the stats that they stand for."""

    STRENGTH = 0
    SPEED = 1
    MIND = 2
    MAGIC = 3


SUITS = 4
STATS = tuple(suit.name.lower() for suit in Suit)
LETTERS, SYMBOLS = "SCHD", "♠♣♥♦"
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
NO_CARD, ACE, KING = 0, 1, 13
MAX_VALUE, MAX_STAT = 10, 12
SPADES = 0x3FFE
ALL_CARDS = SPADES * 0x0001_0001_0001_0001


@inline_kernel
def card_of(suit: int, rank: int) -> int:
    return 16 * suit + rank


@inline_kernel
def suit_of(card: int) -> int:
    return card >> 4


@inline_kernel
def rank_of(card: int) -> int:
    return card & 15


@inline_kernel
def value_of(card: int) -> int:
    return min(rank_of(card), MAX_VALUE)


@inline_kernel
def of_suit(cards: int, suit: int) -> int:
    return cards & (SPADES << 16 * suit)


@inline_kernel
def ranks_in(cards: int, suit: int) -> int:
    """The cards of one suit, as a set in which the ace is 0."""
    return of_suit(cards, suit) >> card_of(suit, ACE)


@inline_kernel
def take(streams: Array, source: int, places: Array, seat: int, among: int) -> int:
    """Draw one of `among`, which is a part of `places[seat]` and not empty, out of that place."""
    card = one_of(streams, source, among)
    places[seat] ^= bit(card)
    return card


VALUES = {card: min(card & 15, MAX_VALUE) for card in members(ALL_CARDS)}


def suit_members(cards: int, suit: int) -> list[int]:
    return members(cards & SPADES << 16 * suit)


def new_piles(stats: Iterable[int], main: int) -> int:
    """Return the cards of a life's first piles."""
    cards = [16 * suit + rank for suit, stat in enumerate(stats) for rank in range(ACE, stat + 1)]
    return bitset([*cards, 16 * main + KING])
