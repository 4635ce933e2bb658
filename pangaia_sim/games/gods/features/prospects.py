"""What lies before each pawn: its next claims, its way to the top, and its room."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.bits import bit, count, each
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, at, clear, copy_bytes
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.gods.rules.board import (
    DISTANCE,
    EVERYWHERE,
    LAYER,
    LAYERS,
    NEIGHBOUR,
    ON_LAYERS,
    ONLY,
    SIDE,
    SPACES,
    TOP,
    WORDS,
    space_set,
)
from pangaia_sim.games.gods.setup import SEATS
from pangaia_sim.games.gods.state import EDGE, FREE, WALLED, Position, Table

HORIZON = 3  # Moves in a route.
CUT_OFF = 9  # In place of a number of steps.
BLOCKED = -1e9
NOT_WEST = np.array(space_set(space for space in range(SPACES) if space % SIDE != 0))
NOT_EAST = np.array(space_set(space for space in range(SPACES) if space % SIDE != SIDE - 1))


class Prospect(Record):
    route: float = field(np.float64)  # The most that the next moves can claim.
    steps: int = field(np.int64)  # To the top, by free spaces and its own.
    options: int = field(np.int64)  # Free spaces that it reaches now.
    reach: int = field(np.int64)  # Free spaces that it could get to.


class Survey(Record):
    """A copy of the board, on which moves are tried out and taken back."""

    holding: Array = field(np.int64, EDGE + 1, WORDS)  # The spaces with each content.
    prospects: Array = field(np.int64, SEATS, Prospect.dtype.itemsize // 8)  # As things are.
    worth: Array = field(np.float64, LAYERS)  # Of a claim on each layer.
    claim: float = field(np.float64)  # The points of a mean claim: the unit of `worth`.
    left: Array = field(np.int64, SEATS)  # Each seat's moves.
    rival: int = field(np.int64)  # The one nearest the top.
    climber: int = field(np.int64)
    top: int = field(np.int64)  # 0 if it is free, 1 if the mover holds it, and 2 if a rival does.
    spaces: Array = field(np.int8, SPACES + 1)


@inline_kernel
def prospect_of(view: Survey, seat: int) -> Prospect:
    return at(Prospect, address_of(view.prospects[seat]))


@inline_kernel
def put(view: Survey, space: int, content: int) -> int:
    """Change what a space holds, and return what it held."""
    before, view.spaces[space] = view.spaces[space], content
    view.holding[before, space >> 6] &= ~bit(space & 63)
    view.holding[content, space >> 6] |= bit(space & 63)
    return before


@inline_kernel
def _beside(low: int, high: int) -> tuple[int, int]:
    """The spaces adjacent to those of a set, and perhaps some beyond the last."""
    east, west = low & NOT_EAST[0], low & NOT_WEST[0]
    near = east << 1 | (west >> 1) & 0x7FFFFFFFFFFFFFFF | high << 63
    near |= low << SIDE | (low >> SIDE) & (1 << 64 - SIDE) - 1 | high << 64 - SIDE
    far = (high & NOT_EAST[1]) << 1 | (high & NOT_WEST[1]) >> 1 | (east >> 63) & 1
    return near, far | high << SIDE | high >> SIDE | (low >> 64 - SIDE) & (1 << SIDE) - 1


@kernel
def explore(view: Survey, seat: int, pawn: int, through_walls: int) -> tuple[int, int]:
    """The steps from a space to the top, and the free spaces that a pawn could get to from it."""
    layers = (1 << LAYERS) - (1 << max(LAYER[pawn] - 1, 0))
    free = (
        view.holding[FREE, 0] & ON_LAYERS[layers, 0],
        view.holding[FREE, 1] & ON_LAYERS[layers, 1],
    )
    open_low = free[0] | view.holding[seat, 0] | view.holding[WALLED, 0] * through_walls
    open_high = free[1] | view.holding[seat, 1] | view.holding[WALLED, 1] * through_walls
    low, high, steps = ONLY[pawn, 0], ONLY[pawn, 1], CUT_OFF
    for step in range(1, CUT_OFF):
        near, far = _beside(low, high)
        steps = min(steps, step if near & ONLY[TOP, 0] != 0 else CUT_OFF)
        near, far = low | near & open_low & ~ONLY[TOP, 0], high | far & open_high
        if near == low and far == high:
            break
        low, high = near, far
    return steps, count(low & free[0]) + count(high & free[1])


@inline_kernel
def _gain(view: Survey, seat: int, here: int, there: int) -> float:
    if view.spaces[there] == FREE and LAYER[there] >= LAYER[here]:
        return view.worth[LAYER[there]]
    return 0.0 if view.spaces[there] == seat and there != TOP else BLOCKED


@kernel
def _climb(view: Survey, seat: int, pawn: int, moves: int, out: Prospect) -> None:
    best, options = 0.0, 0
    for first in NEIGHBOUR[pawn]:
        one = _gain(view, seat, pawn, first)
        if one == BLOCKED or moves < 1:
            continue
        best, options = max(best, one), options + (view.spaces[first] == FREE)
        for second in NEIGHBOUR[first]:
            two = _gain(view, seat, first, second)
            if two == BLOCKED or moves < 2:
                continue
            best = max(best, one + two)
            for third in NEIGHBOUR[second]:
                if moves > 2 and third != first:
                    best = max(best, one + two + _gain(view, seat, second, third))
    out.route, out.options = best, options
    out.steps, out.reach = explore(view, seat, pawn, 0)


@inline_kernel
def border(view: Survey, seat: int, layer: int) -> int:
    """How many free spaces of a layer lie beside a seat's land."""
    near, far = _beside(view.holding[seat, 0], view.holding[seat, 1])
    near &= view.holding[FREE, 0] & ON_LAYERS[1 << layer, 0]
    return count(near) + count(far & view.holding[FREE, 1] & ON_LAYERS[1 << layer, 1])


@kernel
def foresee(view: Survey, seat: int, pawn: int, moves: int, out: Prospect) -> None:
    """Fill in the prospect of a seat whose pawn stands on a space, with so many moves to make."""
    if pawn != TOP:
        _climb(view, seat, pawn, moves, out)
        return
    out.route, out.steps, out.options, out.reach = 0.0, 0, 0, 0
    for layer in range(LAYERS - 2, -1, -1):
        spaces = border(view, seat, layer)
        out.route += view.worth[layer] * max(min(spaces, min(moves, HORIZON) - out.reach), 0)
        out.options += spaces * (layer >= LAYERS - 3)
        out.reach += spaces


@kernel
def measure_claims(t: Table, view: Survey) -> None:
    total = 0.0
    for layer in range(LAYERS):
        points = t.territory_points + t.resource_points * t.resource_gain[layer]
        points += t.population_points * (t.population_gain[layer] - t.claim_cost[layer])
        view.worth[layer], total = points, total + abs(points)
    view.claim = max(total / LAYERS, 1.0)
    for layer in range(LAYERS):
        view.worth[layer] /= view.claim


@kernel
def survey(s: Position, t: Table, view: Survey) -> None:
    """After `measure_claims`."""
    copy_bytes(view.spaces, s.spaces, SPACES + 1)
    clear(view.holding)
    for word in range(WORDS):
        view.holding[FREE, word] = s.free[word]
        for member in each(EVERYWHERE[word] & ~s.free[word]):
            view.holding[s.spaces[64 * word + member], word] |= bit(member)
    view.rival = (s.player + 1) % s.players
    for step in range(s.players):
        seat = (s.player + step) % s.players
        view.left[seat] = t.turns - s.round + (seat > s.player) + s.moves * (step == 0)
        foresee(view, seat, s.pawn[seat], view.left[seat], prospect_of(view, seat))
        if step > 0 and DISTANCE[TOP, s.pawn[seat]] < DISTANCE[TOP, s.pawn[view.rival]]:
            view.rival = seat
    holds = s.pawn[s.player] == TOP
    view.climber = s.pawn[view.rival if holds else s.player]
    view.top = 0 if s.spaces[TOP] == FREE else 2 - holds


@kernel
def odds_of(t: Table, lead: int) -> float:
    """The chance to win a battle with so much more War Cry than the other side."""
    if lead == 0:
        return 0.5
    wins = losses = 0
    for mine in range(t.sectors):
        for theirs in range(t.sectors):
            margin = lead + t.spinner[mine] - t.spinner[theirs]
            wins += margin > 0
            losses += margin < 0
    return wins / (wins + losses)


@inline_kernel
def face_value(t: Table, kind: int) -> int:
    """The points that playing a card adds at once, against those that it scores if kept."""
    points = t.resource_points * (t.harvest[kind] - t.resource_price[kind]) - t.card_points
    return points + t.population_points * (t.fertility[kind] - t.population_price[kind])
