"""Random Event cards."""

from __future__ import annotations

from pangaia_sim.core.chance import below
from pangaia_sim.core.contract import emit
from pangaia_sim.core.hooks import happen, use
from pangaia_sim.core.jit import inline_kernel
from pangaia_sim.games.gods.hooks import Moment, Number
from pangaia_sim.games.gods.state import Happening, Position, Source, Table


@inline_kernel
def draw_event(s: Position, t: Table, seat: int) -> None:
    """Draw a card, apply it and put it back. No stock falls below 0."""
    card = below(s.chance, Source.EVENTS + seat, t.event_cards)
    population = use(s, t, Number.EVENT_POPULATION, t.event_population[card], seat, 0, 0)
    resources = use(s, t, Number.EVENT_RESOURCES, t.event_resources[card], seat, 0, 0)
    population, resources = max(population, -s.population[seat]), max(resources, -s.resources[seat])
    s.population[seat] += population
    s.resources[seat] += resources
    emit(s, Happening.EVENT, seat, card, population, resources)
    happen(s, t, Moment.EVENT, seat, population, resources, 0)
