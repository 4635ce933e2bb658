"""Cards that bring a wall down and are worth playing for their other effects.

They can be played only next to a wall, so it pays to build one, and to keep a space for it.
"""

from __future__ import annotations

from pangaia_agents.heuristics.gods.cards import plain_value
from pangaia_agents.heuristics.gods.routes import IMPOSSIBLE, Survey
from pangaia_agents.heuristics.gods.weights import Weights
from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.jit import inline_kernel, kernel
from pangaia_sim.games.gods.rules.board import DISTANCE, NEIGHBOUR, TOP, when
from pangaia_sim.games.gods.rules.powers import playable
from pangaia_sim.games.gods.rules.territory import directions_to, surroundings
from pangaia_sim.games.gods.state import FREE, WALLED, Position, Table


@inline_kernel
def profit(s: Position, t: Table, w: Weights, view: Survey, kind: int) -> float:
    """What it gains to build a wall and play such a card on it."""
    return plain_value(s, t, w, view, kind) - t.wall_cost * t.resource_points


@inline_kernel
def profitable_quakes(s: Position, t: Table, w: Weights, view: Survey) -> int:
    """The set of such kinds in the setup."""
    kinds = 0
    for kind in each(when(t.walls_per_turn > 0, t.earthquakes)):
        kinds |= (profit(s, t, w, view, kind) > 0) << kind
    return kinds


@kernel
def target_value(s: Position, t: Table, w: Weights, view: Survey, kinds: int, space: int) -> float:
    """What a wall on a space is worth as the target of one of these kinds, or IMPOSSIBLE."""
    seat, best = s.player, IMPOSSIBLE
    if DISTANCE[s.pawn[seat], space] != 1 or directions_to(surroundings(s, s.pawn[seat]), WALLED):
        return best
    for kind in each(kinds & playable(s, t, seat, True)):
        if s.resources[seat] >= t.wall_cost + t.resource_price[kind]:
            best = max(best, profit(s, t, w, view, kind))
    return best


@kernel
def cramping(s: Position, t: Table, w: Weights, view: Survey, kinds: int, space: int) -> float:
    """What a move to a space, or the holder's claim of it, loses by leaving no room for a wall."""
    seat = s.player
    pawn = TOP if s.pawn[seat] == TOP else space
    for direction in range(4):
        near = NEIGHBOUR[pawn, direction]
        if near not in (space, TOP) and s.spaces[near] in (FREE, WALLED):
            return 0.0
    deck = 0
    for kind in range(t.kinds):
        deck += t.copies[kind]
    best = cards = 0.0
    for kind in each(kinds):
        cards += s.hand[seat, kind] + s.deck_size / s.players * t.copies[kind] / max(deck, 1)
        best = max(best, profit(s, t, w, view, kind))
    later = view.left[seat] - s.moves
    return best * min(cards, later if pawn == TOP else min(later, 1))
