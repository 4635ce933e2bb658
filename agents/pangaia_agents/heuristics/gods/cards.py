"""What playing a Power card is worth, in points."""

from __future__ import annotations

from pangaia_agents.heuristics.gods.moves import battle_ends, next_cost, prospect_if, standing
from pangaia_agents.heuristics.gods.routes import Survey, prospect
from pangaia_agents.heuristics.gods.weights import Weights
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.records import Array
from pangaia_sim.games.gods.features.prospects import face_value, odds_of
from pangaia_sim.games.gods.rules.battles import can_challenge
from pangaia_sim.games.gods.rules.board import LAYER, NEIGHBOUR, TOP
from pangaia_sim.games.gods.rules.territory import claimable
from pangaia_sim.games.gods.setup import MAX_AMOUNT
from pangaia_sim.games.gods.state import FREE, WALLED, Position, Table


@kernel
def hunger(s: Position, t: Table, view: Survey, seat: int, population: int) -> float:
    """The chance that a seat with so much population cannot pay for its next claim."""
    if view.left[seat] == 0 or population >= 2 * MAX_AMOUNT:
        return 0.0
    cost = next_cost(s, t, seat)
    if seat == s.player and s.moves > 0:
        return 1.0 if population < cost else 0.0
    short = 0
    for card in range(t.event_cards):
        short += max(population + t.event_population[card], 0) < cost
    return short / t.event_cards


@inline_kernel
def _starving(s: Position, t: Table, view: Survey, seat: int, change: int) -> float:
    """How much a change in population adds to a seat's `hunger`."""
    population = s.population[seat]
    return hunger(s, t, view, seat, population + change) - hunger(s, t, view, seat, population)


@inline_kernel
def _plague_value(s: Position, t: Table, w: Weights, view: Survey, kind: int) -> float:
    total = 0.0
    for rival in range(s.players):
        if rival != s.player:
            dead = min(t.plague[kind], s.population[rival])
            total += dead * t.population_points
            total += w.hunger * view.claim * _starving(s, t, view, rival, -dead)
    return total / (s.players - 1)


@inline_kernel
def _march_value(s: Position, t: Table, w: Weights, view: Survey, kind: int) -> float:
    """Extra moves are judged once the usual one is made, by the route that they would start."""
    seat, pawn = s.player, s.pawn[s.player]
    if s.moves > 0:
        return 0.0
    may_claim = claimable(s, t, seat, 0) | claimable(s, t, seat, 1) != 0
    if view.left[seat] == 0:
        return may_claim * (prospect(view, seat, pawn, 1) - prospect(view, seat, pawn, 0))
    return t.march[kind] * (
        w.march * view.claim * may_claim + w.haste * view.pull[seat] * (pawn != TOP)
    )


@inline_kernel
def quake_value(s: Position, view: Survey, now: Array, direction: int) -> float:
    """What the mover gains if the wall in a direction falls."""
    seat, before = s.player, standing(s, view, now, s.player)
    wall = NEIGHBOUR[s.pawn[seat], direction]
    return prospect_if(s, view, seat, wall, FREE, view.left[seat]) - before


@inline_kernel
def _earthquake_value(s: Position, view: Survey, now: Array) -> float:
    """A wall is best brought down just before the move, when nobody can build it again."""
    best = 0.0
    for direction in range(4):
        if s.moves > 0 and s.spaces[NEIGHBOUR[s.pawn[s.player], direction]] == WALLED:
            best = max(best, quake_value(s, view, now, direction))
    return best


@inline_kernel
def _war_cry_value(s: Position, t: Table, w: Weights, view: Survey, now: Array, kind: int) -> float:
    seat, holder = s.player, s.spaces[TOP]
    best = 0.0
    for rival in range(s.players):
        if seat == holder:
            surely = w.guard * (rival != seat and s.moves == 0)
        else:
            surely = w.war_cry * (rival == holder and s.moves > 0 and can_challenge(s, t, seat))
        if surely != 0:
            won, lost = battle_ends(s, t, w, view, now, rival, view.left[seat] - s.moves)
            lead = s.war_cry[seat] - s.war_cry[rival]
            better = odds_of(t, lead + t.war_cry[kind]) - odds_of(t, lead)
            best = max(best, surely * better * (won - lost))
    return best


@inline_kernel
def _wasted(s: Position, t: Table, view: Survey, kind: int) -> float:
    """The points of a card's gains that events would take away again, where they run stocks dry."""
    population = resources = 0
    for card in range(t.event_cards):
        population += t.event_population[card]
        resources += t.event_resources[card]
    if population >= 0 and resources >= 0:
        return 0.0
    seat, left = s.player, view.left[s.player]
    layer, copies = min(LAYER[s.pawn[seat]], LAYER[TOP] - 1), min(s.hand[seat, kind] - 1, left)
    claims = left * (1 - hunger(s, t, view, seat, s.population[seat]))
    # What the stocks would be at the end without this card, if they could fall below 0.
    people = s.population[seat] + left * population / t.event_cards + copies * t.fertility[kind]
    people += claims * (t.population_gain[layer] - t.claim_cost[layer])
    goods = s.resources[seat] + left * resources / t.event_cards + copies * t.harvest[kind]
    goods += claims * t.resource_gain[layer]
    wasted = t.population_points * min(max(-people, 0.0), t.fertility[kind]) * (population < 0)
    return wasted + t.resource_points * min(max(-goods, 0.0), t.harvest[kind])


@inline_kernel
def plain_value(s: Position, t: Table, w: Weights, view: Survey, kind: int) -> float:
    """What a card's effects are worth wherever the pawn stands: all but Earthquake and War Cry."""
    value = face_value(t, kind) + t.march[kind] * w.march * view.claim
    return value + _plague_value(s, t, w, view, kind) if t.plague[kind] else value


@kernel
def card_value(s: Position, t: Table, w: Weights, view: Survey, now: Array, kind: int) -> float:
    change = t.fertility[kind] - t.population_price[kind]
    need = -w.hunger * view.claim * _starving(s, t, view, s.player, change)
    if t.war_cry[kind]:
        need += _war_cry_value(s, t, w, view, now, kind)
    if t.earthquake[kind]:
        need += _earthquake_value(s, view, now)
        plain = plain_value(s, t, w, view, kind)
        if plain > 0:
            return plain + need  # It cannot wait: the move may leave the wall behind.
    value = face_value(t, kind) + need
    if s.moves > 0 and need <= 0:
        # Only one card can be played, so those that do not help the move wait until after it.
        return min(value, 0.0) - view.claim / 2
    if t.march[kind]:
        value += _march_value(s, t, w, view, kind)
    if t.plague[kind]:
        value += _plague_value(s, t, w, view, kind)
    return value - _wasted(s, t, view, kind) if value > 0 else value


@kernel
def pickup_value(s: Position, t: Table, w: Weights, view: Survey) -> float:
    """What a card scores if it is kept or played, on average over the whole deck."""
    total, cards = 0.0, 0
    for kind in range(t.kinds):
        value = plain_value(s, t, w, view, kind)
        if t.earthquake[kind]:
            value = (value - t.wall_cost * t.resource_points) * (t.walls_per_turn > 0)
        total += t.copies[kind] * max(value, 0.0)
        cards += t.copies[kind]
    return t.card_points + total / cards * (view.left[s.player] > s.moves)
