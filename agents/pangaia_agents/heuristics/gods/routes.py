"""What the next few moves of a seat are worth, in points."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from pangaia_agents.heuristics.gods.weights import Weights
from pangaia_sim.core.compiled.bits import count
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import clear, copy_bytes, local
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.gods.features.prospects import odds_of
from pangaia_sim.games.gods.rules.board import (
    ADJACENT,
    DISTANCE,
    LAYER,
    LAYERS,
    NEIGHBOUR,
    NOWHERE,
    ON_LAYERS,
    SPACES,
    TOP,
    WORDS,
    neighbours,
)
from pangaia_sim.games.gods.setup import SEATS
from pangaia_sim.games.gods.state import EDGE, FREE, WALLED, Position, Table

HORIZON = 3  # Moves in a route. None so short can claim a space twice, unless it turns back.
IMPOSSIBLE = -math.inf
DOWNHILL = LAYERS
NO_DIRECTION = -1
GATES = tuple(neighbours(TOP))  # A seat whose rivals own all four can never challenge.

_beyond = np.append(LAYER, -1)[NEIGHBOUR]
# CLIMB[space, direction]: the layer that a pawn would claim on, or DOWNHILL if it may not.
CLIMB = np.where(_beyond >= LAYER[:, None], _beyond, DOWNHILL).astype(np.int8)
# CLOSER[space, direction]: 1 for a step towards the top, and -1 for one away from it.
CLOSER = (DISTANCE[TOP, :, None] - np.append(DISTANCE[TOP], 0)[NEIGHBOUR]).astype(np.int8)


class Survey(Record):
    """The board as a planner sees it. It tries moves out on `spaces`, and takes them back."""

    spaces: Array = field(np.int8, SPACES + 1)
    worth: Array = field(np.float64, LAYERS + 1)  # Points for a claim; IMPOSSIBLE at DOWNHILL.
    claim: float = field(np.float64)  # The unit of the weights.
    patience: float = field(np.float64)
    top: float = field(np.float64)  # Points for holding the top, for each move left.
    gate: float = field(np.float64)  # The same for owning a gate.
    near_gate: float = field(np.float64)
    far_gate: float = field(np.float64)
    pull: Array = field(np.float64, SEATS)  # Points for a step towards the top.
    toll: Array = field(np.float64, SEATS, EDGE + 1)  # Added to a seat's claim, by what is there.
    reign: Array = field(np.float64, SEATS, HORIZON + 1)  # So many claims of a seat as the holder.
    prize: Array = field(np.float64, SEATS)  # Points for taking the top now, if it succeeds.
    odds: Array = field(np.float64, SEATS)  # The chance that it does.
    left: Array = field(np.int64, SEATS)  # Moves that each seat still has.
    closed: int = field(np.int8)  # Whether the top is held, and the setup has no challenge.
    free_walking: int = field(np.int8)


@inline_kernel
def is_shut_out(view: Survey, seat: int) -> bool:
    """Whether a seat below the top can never challenge for it."""
    shut = True
    for gate in GATES:
        shut &= (view.spaces[gate] < SEATS) & (view.spaces[gate] != seat)
    return shut | (view.closed != 0)


@inline_kernel
def owns_gate(view: Survey, seat: int) -> bool:
    owns = False
    for gate in GATES:
        owns |= view.spaces[gate] == seat
    return owns


@inline_kernel
def access(view: Survey, seat: int, space: int) -> float:
    """How sure a seat with its pawn on a space is of a gate, from 0 to 1."""
    if view.closed and space != TOP:
        return 0.0
    if space == TOP or owns_gate(view, seat):
        return 1.0
    total = 0.0
    for gate in GATES:
        share = view.near_gate if DISTANCE[gate, space] == 1 else view.far_gate
        total += share * (view.spaces[gate] >= SEATS)
    return min(total, 1.0)


@kernel
def survey(s: Position, t: Table, w: Weights, view: Survey) -> None:
    copy_bytes(view.spaces, s.spaces, SPACES + 1)
    total = 0.0
    for layer in range(LAYERS):
        view.worth[layer] = (
            t.territory_points
            + t.population_points * (t.population_gain[layer] - t.claim_cost[layer])
            + t.resource_points * t.resource_gain[layer]
        )
        total += abs(view.worth[layer])
    view.worth[DOWNHILL] = IMPOSSIBLE
    view.claim = max(total / LAYERS, 1.0)
    view.patience, view.top = min(max(w.patience, 0.0), 1.0), w.top * view.claim
    view.gate, view.near_gate, view.far_gate = w.gate * view.claim, w.near_gate, w.far_gate
    holder = s.spaces[TOP]
    view.closed, view.free_walking = holder != FREE and not t.challenge, t.free_walking
    for seat in range(s.players):
        view.left[seat] = t.turns - s.round + (seat > s.player) + s.moves * (seat == s.player)
        for content in range(EDGE + 1):
            view.toll[seat, content] = IMPOSSIBLE
        view.toll[seat, FREE] = 0
        view.prize[seat] = view.worth[LAYERS - 1] if holder == FREE else t.territory_points
        view.odds[seat] = 1 if holder == FREE else odds_of(t, s.war_cry[seat] - s.war_cry[holder])
        if view.closed:
            view.odds[seat] = 0
        spare = view.left[seat] - DISTANCE[TOP, s.pawn[seat]]
        urge = w.race if holder == FREE else 2 * view.odds[seat] * w.climb
        urge *= seat == holder or not is_shut_out(view, seat)
        view.pull[seat] = urge * view.claim * min(max(spare, 0) / max(w.fade, 1.0), 1.0)
        view.toll[seat, WALLED] = _wall_toll(s, t, w, view, seat)
        _plan_reign(s, view, seat)


@inline_kernel
def _wall_toll(s: Position, t: Table, w: Weights, view: Survey, seat: int) -> float:
    """Only the mover's cards are looked at: it does not know the others'."""
    if seat == s.player and s.held[seat] & t.earthquakes != 0:
        return -w.quake * view.claim
    if s.resources[seat] < t.break_cost:
        return IMPOSSIBLE
    return -t.break_cost * t.resource_points - w.detour * (view.claim + view.pull[seat])


@inline_kernel
def _plan_reign(s: Position, view: Survey, seat: int) -> None:
    """Sum the highest claims that the seat would reach from the top."""
    made, weight = 0, 1.0
    view.reign[seat, 0] = 0
    for layer in range(LAYERS - 2, -1, -1):
        within = 0
        for word in range(WORDS):
            reach = s.border[seat, word] | ADJACENT[TOP, word]
            within += count(reach & s.free[word] & ON_LAYERS[1 << layer, word])
        for _ in range(min(within, HORIZON - made)):
            view.reign[seat, made + 1] = view.reign[seat, made] + weight * view.worth[layer]
            made, weight = made + 1, weight * view.patience
        if made == HORIZON:
            return
    for later in range(made, HORIZON):
        view.reign[seat, later + 1] = view.reign[seat, made]


@inline_kernel
def _pull_over(view: Survey, seat: int, moves: int) -> float:
    """On the top, each move of a route counts as a step closer, so that it pays to arrive early."""
    total = 0.0
    for _ in range(moves):
        total = view.pull[seat] + view.patience * total
    return total


@inline_kernel
def _can_claim(view: Survey, space: int) -> bool:
    """Whether a pawn on a space has a claim, if it can pay for it."""
    for direction in range(4):
        if CLIMB[space, direction] != DOWNHILL and view.spaces[NEIGHBOUR[space, direction]] == FREE:
            return True
    return False


def _planner(horizon: int, free_walking: bool) -> Callable[..., float]:
    """Make the kernel that finds the best route of `horizon` moves. Kernels cannot recurse."""
    rest = _planner(horizon - 1, free_walking) if horizon > 1 else _no_route

    @inline_kernel
    def route(view: Survey, seat: int, space: int, came: int, left: int) -> float:
        best = 0.0  # Staying put.
        if left <= 0:
            return best
        walk = 0.0 if free_walking or not _can_claim(view, space) else IMPOSSIBLE
        for direction in range(4):
            there = NEIGHBOUR[space, direction]
            content = view.spaces[there]
            gain = view.worth[CLIMB[space, direction]] + view.toll[seat, content]
            gain = walk if content == seat else gain
            gain = IMPOSSIBLE if direction + came == 3 else gain  # Opposite directions.
            if there == TOP:
                later = view.patience * view.reign[seat, min(left, horizon) - 1]
                gain = view.odds[seat] * (view.prize[seat] + later)
                gain += _pull_over(view, seat, horizon)
            else:
                gain += view.pull[seat] * CLOSER[space, direction]
                if horizon > 1 and gain > IMPOSSIBLE:
                    gain += view.patience * rest(view, seat, there, direction, left - 1)
            best = max(best, gain)
        return best

    return route


@inline_kernel
def _no_route(view: Survey, seat: int, space: int, came: int, left: int) -> float:
    return 0.0


_best_route = _planner(HORIZON, free_walking=True)
_best_route_claiming = _planner(HORIZON, free_walking=False)


class Trail(Record):
    queue: Array = field(np.int8, SPACES)
    steps: Array = field(np.int8, SPACES + 1)  # One more than the walk there; 0 if not reached.


@kernel
def _far_claim(view: Survey, seat: int, space: int, left: int) -> float:
    """The nearest claim that a pawn can walk to, however far it is."""
    trail = local(Trail)
    clear(trail.steps)
    trail.queue[0], trail.steps[space] = space, 1
    done, found = 0, 1
    while done < found and trail.steps[trail.queue[done]] <= left:
        here = trail.queue[done]
        done += 1
        for direction in range(4):
            there = NEIGHBOUR[here, direction]
            if there in (NOWHERE, TOP) or trail.steps[there] != 0:
                continue
            if view.spaces[there] == seat:
                trail.queue[found], trail.steps[there] = there, trail.steps[here] + 1
                found += 1
            elif view.spaces[there] == FREE and view.worth[CLIMB[here, direction]] > 0:
                return view.worth[CLIMB[here, direction]] * view.patience ** trail.steps[here]
    return 0.0


@kernel
def prospect(view: Survey, seat: int, space: int, left: int) -> float:
    """What a pawn on a space can expect from its next moves, of which `left` remain."""
    if space == TOP:
        near = view.reign[seat, min(left, HORIZON)] + _pull_over(view, seat, HORIZON)
        return near + (view.top + view.gate) * left
    if view.free_walking:
        best = _best_route(view, seat, space, NO_DIRECTION, left)
    else:
        best = _best_route_claiming(view, seat, space, NO_DIRECTION, left)
    if best <= 0:
        best = _far_claim(view, seat, space, left)
    best += view.gate * left * access(view, seat, space)
    return best - view.pull[seat] * DISTANCE[TOP, space]
