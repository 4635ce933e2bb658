"""What a seat cannot see: the kinds of its rivals' Power cards."""

from __future__ import annotations

from pangaia_sim.core.jit import kernel
from pangaia_sim.games.gods.rules.powers import draw_power
from pangaia_sim.games.gods.setup import MAX_KINDS
from pangaia_sim.games.gods.state import NO_CARD, Position, Table


@kernel
def resample(s: Position, t: Table, seat: int) -> None:
    """Put the rivals' hands back into the deck, and deal them as many cards again."""
    for rival in range(s.players):
        if rival != seat:
            s.held[rival] = 0
            for kind in range(MAX_KINDS):
                s.deck[kind] += s.hand[rival, kind]
                s.hand[rival, kind] = 0
    for rival in range(s.players):
        if rival != seat:
            _deal_hand(s, rival)


@kernel
def _deal_hand(s: Position, seat: int) -> None:
    """Everyone saw whether the mover picked a card up this turn: that one cannot be played yet."""
    moving = seat == s.player
    has_new_card = moving and s.picked_up != NO_CARD
    for _ in range(s.cards[seat] - has_new_card):
        draw_power(s, seat)
    if moving:
        s.ready = 0 if s.has_played else s.held[seat]
    if has_new_card:
        s.picked_up = draw_power(s, seat)
