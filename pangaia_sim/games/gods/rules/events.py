"""Random Event cards."""

from __future__ import annotations

from pangaia_sim.core.chance import below
from pangaia_sim.core.contract import emit
from pangaia_sim.core.jit import inline_kernel
from pangaia_sim.games.gods.state import Happening, Position, Source, Table


@inline_kernel
def draw_event(s: Position, t: Table, seat: int) -> None:
    """Draw a card, apply it and put it back. No stock falls below 0."""
    card = below(s.chance, Source.EVENTS + seat, t.event_cards)
    population = max(t.event_population[card], -s.population[seat])
    resources = max(t.event_resources[card], -s.resources[seat])
    s.population[seat] += population
    s.resources[seat] += resources
    emit(s, Happening.EVENT, seat, card, population, resources)
