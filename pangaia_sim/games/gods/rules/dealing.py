"""The start of a game: the corners, the first stocks and the deck."""

from __future__ import annotations

from pangaia_sim.core.hooks import NOBODY, When, pauses
from pangaia_sim.core.jit import kernel
from pangaia_sim.games.gods.rules.board import EVERYWHERE, NOWHERE, SPACES, WORDS
from pangaia_sim.games.gods.rules.territory import settle
from pangaia_sim.games.gods.rules.turns import open_round
from pangaia_sim.games.gods.state import EDGE, FREE, NO_CARD, Position, Table


@kernel
def deal(s: Position, t: Table) -> None:
    for space in range(SPACES):
        s.spaces[space], s.link[space] = FREE, NOWHERE
    s.spaces[NOWHERE] = EDGE
    for word in range(WORDS):
        s.free[word] = EVERYWHERE[word]
    for kind in range(t.kinds):
        s.deck[kind] = t.copies[kind]
        s.deck_size += t.copies[kind]
    for seat in range(s.players):
        settle(s, seat, t.corner[seat], NOWHERE)
        s.pawn[seat] = t.corner[seat]
        s.population[seat], s.resources[seat] = t.start_population, t.start_resources[seat]
    s.round, s.picked_up = 1, NO_CARD
    if not pauses(s, t, When.SETUP, NOBODY, 0, 0, 0):
        open_round(s, t)
