"""God's Power cards: picking them up and playing them."""

from __future__ import annotations

from pangaia_sim.core.chance import weighted
from pangaia_sim.core.compiled.bits import bit, each
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import emit
from pangaia_sim.core.hooks import ask, changes, use
from pangaia_sim.games.gods.hooks import Number
from pangaia_sim.games.gods.rules.board import when
from pangaia_sim.games.gods.rules.walls import remove_wall
from pangaia_sim.games.gods.setup import MAX_AMOUNT, SEATS
from pangaia_sim.games.gods.state import NO_CARD, Happening, Phase, Position, Source, Table


@inline_kernel
def draw_power(s: Position, seat: int) -> int:
    """Move a random card from the deck to a hand, and return its kind."""
    kind = weighted(s.chance, Source.CARDS + seat, s.deck)
    s.deck[kind] -= 1
    s.hand[seat, kind] += 1
    s.held[seat] |= bit(kind)
    return kind


@inline_kernel
def can_pick_up(s: Position, t: Table) -> bool:
    """One card a turn, while the deck lasts."""
    return (s.deck_size > 0) & (s.picked_up == NO_CARD) & (s.moves >= t.pickup_uses_move)


@inline_kernel
def pick_up(s: Position, t: Table, seat: int) -> None:
    """The card is not `ready` until the seat's next turn."""
    s.picked_up = draw_power(s, seat)
    s.deck_size -= 1
    s.cards[seat] += 1
    s.moves -= t.pickup_uses_move
    emit(s, Happening.PICKUP, seat, s.picked_up, 0, 0)


@kernel
def affordable_in_house(s: Position, t: Table, seat: int) -> int:
    kinds = 0
    for kind in each(s.ready):
        population = ask(s, t, Number.POPULATION_PRICE, t.population_price[kind], seat, kind, 0)
        resources = ask(s, t, Number.RESOURCE_PRICE, t.resource_price[kind], seat, kind, 0)
        kinds |= (population <= s.population[seat] and resources <= s.resources[seat]) << kind
    return kinds


@inline_kernel
def playable(s: Position, t: Table, seat: int, by_a_wall: bool) -> int:
    """The set of kinds that the seat to move may play: ready, affordable and with a target."""
    affordable = (
        t.kinds_for_population[min(s.population[seat], MAX_AMOUNT)]
        & t.kinds_for_resources[min(s.resources[seat], MAX_AMOUNT)]
    )
    if changes(t, Number.POPULATION_PRICE) or changes(t, Number.RESOURCE_PRICE):
        affordable = affordable_in_house(s, t, seat)
    return s.ready & affordable & ~when(not by_a_wall, t.earthquakes)


@inline_kernel
def play(s: Position, t: Table, seat: int, kind: int) -> None:
    """Discard a card, pay its price, and take all its effects. No second one follows this turn."""
    population_price = use(s, t, Number.POPULATION_PRICE, t.population_price[kind], seat, kind, 0)
    resource_price = use(s, t, Number.RESOURCE_PRICE, t.resource_price[kind], seat, kind, 0)
    s.hand[seat, kind] -= 1
    s.held[seat] &= ~when(s.hand[seat, kind] == 0, bit(kind))
    s.cards[seat] -= 1
    s.played[seat, kind] += 1
    s.has_played, s.ready = 1, 0

    population = s.population[seat] - population_price + t.fertility[kind]
    for other in range(SEATS):
        s.population[other] = max(s.population[other] - t.plague[kind], 0)
    s.population[seat] = population
    s.resources[seat] += t.harvest[kind] - resource_price
    s.war_cry[seat] += t.war_cry[kind]
    s.moves += t.march[kind]
    s.phase = Phase.EARTHQUAKE if t.earthquake[kind] else Phase.ACT


@inline_kernel
def earthquake(s: Position, seat: int, direction: int) -> None:
    """Bring down the chosen wall, for nothing and without using the move."""
    remove_wall(s, seat, direction)
    s.phase = Phase.ACT
