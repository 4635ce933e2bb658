"""What claims, walks, walls and battles are worth, in points."""

from __future__ import annotations

import math

from pangaia_agents.heuristics.gods.routes import (
    CLIMB,
    DOWNHILL,
    Survey,
    owns_gate,
    prospect,
)
from pangaia_agents.heuristics.gods.weights import Weights
from pangaia_sim.core.compiled.bits import count
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.records import Array
from pangaia_sim.games.gods.features.prospects import odds_of
from pangaia_sim.games.gods.rules.battles import fallback
from pangaia_sim.games.gods.rules.board import ADJACENT, DISTANCE, LAYER, NEIGHBOUR, TOP, WORDS
from pangaia_sim.games.gods.state import FREE, WALLED, Position, Table

IN_THE_WAY = 2  # A space further from a pawn than this matters to it only if it is a gate.
UNKNOWN = math.inf  # In `now`, which remembers each seat's prospect once it has been needed.


@inline_kernel
def standing(s: Position, view: Survey, now: Array, seat: int) -> float:
    """A seat's prospect as things are. Call it before trying a move out."""
    if now[seat] == UNKNOWN:
        now[seat] = prospect(view, seat, s.pawn[seat], view.left[seat])
    return now[seat]


@kernel
def prospect_if(s: Position, view: Survey, seat: int, space: int, content: int, left: int) -> float:
    """A seat's prospect if one space held something else."""
    before = view.spaces[space]
    view.spaces[space] = content
    value = prospect(view, seat, s.pawn[seat], left)
    view.spaces[space] = before
    return value


@inline_kernel
def loss(s: Position, view: Survey, now: Array, seat: int, space: int, content: int) -> float:
    """What a seat below the top would lose if a free space were filled."""
    matters = DISTANCE[s.pawn[seat], space] <= IN_THE_WAY or DISTANCE[TOP, space] == 1
    if s.pawn[seat] == TOP or not matters:
        return 0.0
    before = standing(s, view, now, seat)
    return before - prospect_if(s, view, seat, space, content, view.left[seat])


@kernel
def harm(s: Position, view: Survey, now: Array, space: int, content: int) -> float:
    """What the mover's rivals would lose, on average, if a free space were filled."""
    total = 0.0
    for rival in range(s.players):
        if rival != s.player:
            total += loss(s, view, now, rival, space, content)
    return total / (s.players - 1)


@kernel
def after_step(s: Position, view: Survey, there: int) -> float:
    """What the mover can expect once its pawn has stepped to a space, which is then its own."""
    seat, before = s.player, view.spaces[there]
    view.spaces[there] = seat
    value = view.patience * prospect(view, seat, there, view.left[seat] - 1)
    view.spaces[there] = before
    return value


@inline_kernel
def claim_value(s: Position, w: Weights, view: Survey, now: Array, space: int) -> float:
    seat = s.player
    value = view.worth[LAYER[space]] + w.denial * harm(s, view, now, space, seat)
    if s.pawn[seat] != TOP:
        return value + after_step(s, view, space)
    opened = 0
    for word in range(WORDS):
        opened += count(ADJACENT[space, word] & s.free[word] & ~s.border[seat, word])
    value += w.opening * view.claim * opened * (view.left[seat] > 1)
    return value + view.patience * prospect(view, seat, TOP, view.left[seat] - 1)


@inline_kernel
def break_value(s: Position, t: Table, view: Survey, direction: int) -> float:
    seat = s.player
    wall = NEIGHBOUR[s.pawn[seat], direction]
    later = prospect_if(s, view, seat, wall, FREE, view.left[seat] - 1)
    return view.patience * later - t.break_cost * t.resource_points


@inline_kernel
def _reserves(s: Position, view: Survey, space: int) -> bool:
    """Whether a wall keeps a gate for a seat that has moved next to it, and has no other."""
    pawn = s.pawn[s.player]
    if s.moves > 0 or s.spaces[TOP] == FREE or view.closed:
        return False
    if pawn == TOP or owns_gate(view, s.player):
        return False
    return DISTANCE[TOP, space] == 1 and DISTANCE[pawn, space] == 1


@inline_kernel
def wall_value(s: Position, t: Table, w: Weights, view: Survey, now: Array, space: int) -> float:
    value = w.blocking * harm(s, view, now, space, WALLED) - t.wall_cost * t.resource_points
    value += w.early_wall * view.claim * (s.moves > 0)
    for rival in range(s.players):
        pawn = s.pawn[rival]
        if rival != s.player and DISTANCE[pawn, space] == 1 and LAYER[space] >= LAYER[pawn]:
            value += w.crowding * view.claim * (view.left[rival] > 0)
    if _reserves(s, view, space):
        return value + w.reserve * view.gate * view.left[s.player] - view.claim
    if value > -view.claim / 10:  # Otherwise it is out of the question, whatever else it costs.
        value -= w.hemming * loss(s, view, now, s.player, space, WALLED)
    return value


@kernel
def battle_ends(
    s: Position, t: Table, w: Weights, view: Survey, now: Array, rival: int, left: int
) -> tuple[float, float]:
    """The mover's prospect after winning and after losing a battle, with the rival's loss added."""
    seat, holding = s.player, s.pawn[s.player] == TOP
    share = w.setback / (s.players - 1)
    before = standing(s, view, now, rival)
    won = prospect(view, seat, TOP, left)
    won += share * (before - prospect(view, rival, fallback(s, t, rival), view.left[rival]))
    lost = prospect(view, seat, fallback(s, t, seat), left)
    swing = t.territory_points * (1 + share)
    if not holding:
        return won + swing, lost
    return won, lost - swing + share * (before - prospect(view, rival, TOP, view.left[rival]))


@inline_kernel
def battle_value(
    s: Position, t: Table, w: Weights, view: Survey, now: Array, rival: int, left: int
) -> float:
    won, lost = battle_ends(s, t, w, view, now, rival, left)
    return lost + odds_of(t, s.war_cry[s.player] - s.war_cry[rival]) * (won - lost)


@inline_kernel
def next_cost(s: Position, t: Table, seat: int) -> int:
    """The population that a seat's pawn needs for its cheapest claim, or 0 if it has none."""
    pawn = s.pawn[seat]
    if pawn == TOP:
        return t.claim_cost[LAYER[TOP] - 1]
    cheapest = 0
    for direction in range(4):
        layer = CLIMB[pawn, direction]
        if layer != DOWNHILL and s.spaces[NEIGHBOUR[pawn, direction]] == FREE:
            cheapest = t.claim_cost[layer] if cheapest == 0 else min(cheapest, t.claim_cost[layer])
    return cheapest
