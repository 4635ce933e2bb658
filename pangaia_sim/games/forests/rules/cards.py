"""Drawing Rituals and Blessings. No deck has an order: a card is drawn from the unseen ones."""

from __future__ import annotations

from pangaia_sim.core.chance import weighted
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import clear
from pangaia_sim.core.contract import emit
from pangaia_sim.core.records import Array
from pangaia_sim.games.forests.names import BLESSING_ROOM, NONE, Happening, Source
from pangaia_sim.games.forests.state import Position


@kernel
def draw_from(s: Position, source: int, copies: Array) -> int:
    kind = weighted(s.chance, source, copies)
    copies[kind] -= 1
    return kind


@kernel
def draw_ritual(s: Position, holder: int) -> int:
    """Draw for a seat, or for the open row if that is NONE. An empty deck gives NONE."""
    if s.deck == 0:
        return NONE
    s.deck -= 1
    card = draw_from(s, Source.RITUALS, s.unseen)
    emit(s, Happening.RITUAL_DRAWN, holder, card, 0, 0)
    return card


@kernel
def draw_blessings(s: Position, into: Array, wanted: int) -> int:
    """Draw for the mover while the deck lasts, and return how many it gave."""
    drawn = min(wanted, s.blessings_left)
    for _ in range(drawn):
        kind = draw_from(s, Source.BLESSINGS, s.blessing_deck)
        into[kind] += 1
        emit(s, Happening.BLESSING_DRAWN, s.player, kind, 0, 0)
        s.seen[s.player, kind] = max(s.seen[s.player, kind] - 1, 0)
        for seat in range(s.players):
            if seat != s.player:
                clear(s.seen[seat])  # Any card that it put back may be the one just drawn.
    s.blessings_left -= drawn
    return drawn


@kernel
def bless(s: Position, wanted: int) -> None:
    s.hand_size[s.player] += draw_blessings(s, s.hand[s.player], wanted)


@kernel
def put_back(s: Position, cards: Array) -> int:
    """Return Blessings to the deck's counts, and say how many they were."""
    total = 0
    for kind in range(BLESSING_ROOM):
        s.blessing_deck[kind] += cards[kind]
        total += cards[kind]
    clear(cards)
    return total
