"""Cards by name: `10H` in data, and `10♥` for people."""

from __future__ import annotations

from typing import Any

from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.games.sprout.rules.cards import ACE, LETTERS, RANKS, SUITS, SYMBOLS

NAMES = {
    16 * suit + rank: f"{name}{LETTERS[suit]}"
    for suit in range(SUITS)
    for rank, name in enumerate(RANKS, ACE)
}
FACES = {card: f"{name[:-1]}{SYMBOLS[card >> 4]}" for card, name in NAMES.items()}
_NUMBERS = {name: card for spelling in (NAMES, FACES) for card, name in spelling.items()}


def card_named(name: Any) -> int:
    """Return the card that is written like `10H`, `10h` or `10♥`."""
    card = _NUMBERS.get(name.strip().upper()) if isinstance(name, str) else None
    if card is None:
        raise InputError(f"it must be a card such as 'AS', '7C', '10H' or 'KD', not {shown(name)}")
    return card


def names_of(cards: int) -> list[str]:
    return [NAMES[card] for card in members(cards)]
