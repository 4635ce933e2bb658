"""What the forecasting network is told of a position, as one seat sees it."""

from __future__ import annotations

import numpy as np

from pangaia_agents.heuristics.gods.cards import hunger
from pangaia_agents.heuristics.gods.routes import Survey, access, is_shut_out, prospect
from pangaia_sim.core.compiled.bits import count, each
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, at
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.gods.features.prospects import face_value
from pangaia_sim.games.gods.features.symmetry import NEAR, TURNED, WINDOW
from pangaia_sim.games.gods.rules.battles import fallback
from pangaia_sim.games.gods.rules.board import (
    DISTANCE,
    EVERYWHERE,
    LAYER,
    LAYERS,
    ON_LAYERS,
    SPACES,
    TOP,
    WORDS,
)
from pangaia_sim.games.gods.setup import SEATS
from pangaia_sim.games.gods.state import EDGE, FREE, NO_CARD, WALLED, Position, Table, rival_of

# What a space holds, for a seat. A free one in the window is lower, level or higher.
OWN, RIVALS, WALL, BEYOND, LEVEL, KINDS = 0, 1, 2, 3, 5, 7
_kind = {FREE: LEVEL, WALLED: WALL, EDGE: BEYOND}
KIND = np.array(
    [[_kind.get(it, int(it != seat)) for it in range(EDGE + 1)] for seat in range(SEATS)], np.int8
)
RISE = np.sign(np.append(LAYER, 0) - LAYER[:, None]).astype(np.int8)
LONGEST = 20  # More moves left than this look alike.

# Where each group of facts begins. The holder's facts of the board are apart from the others'.
_sizes = [3 * SPACES, KINDS * WINDOW, SPACES, SPACES, SPACES]
BOARD, AROUND, PAWN, RIVAL_PAWN, FALLBACK, ROLE = np.cumsum([0, *_sizes]).tolist()
MOVES_LEFT = 2 * ROLE
FACTS = MOVES_LEFT + LONGEST + 1
AMOUNT_LIMIT = np.float32(4)  # So that no setup drives the network far from what it knows.


class Amounts(Record):
    """Points are in claims, as in `Weights`."""

    # For the seat and its main rival: what their cards would score, their Marches, Earthquakes and
    # War Cries, and whether they can pay to build and to break.
    hands: Array = field(np.float32, 2, 6)
    room: Array = field(np.float32, LAYERS - 1)  # Free spaces beside its land, by layer.
    route: float = field(np.float32)
    climb: float = field(np.float32)
    access: float = field(np.float32)
    shut_out: float = field(np.float32)
    rival_shut_out: float = field(np.float32)
    odds: float = field(np.float32)
    war_cry: float = field(np.float32)
    hunger: float = field(np.float32)
    free_top: float = field(np.float32)
    distance: float = field(np.float32)
    rival_distance: float = field(np.float32)
    left: float = field(np.float32)
    to_move: float = field(np.float32)
    rival_to_move: float = field(np.float32)
    may_pick_up: float = field(np.float32)
    deck: float = field(np.float32)

    # The setup.
    rivals: Array = field(np.float32, SEATS - 1)
    worth: Array = field(np.float32, LAYERS)
    wall_cost: float = field(np.float32)
    break_cost: float = field(np.float32)
    wall_range: float = field(np.float32)
    walls_per_turn: float = field(np.float32)
    retreat: float = field(np.float32)
    pickup_uses_move: float = field(np.float32)


AMOUNTS = Amounts.dtype.itemsize // 4


class Features(Amounts):
    facts: Array = field(np.int16, SPACES + WINDOW + SEATS + 3)  # Those that are true.
    true: int = field(np.int16)  # How many.


class Row(Record):
    of: Array = field(np.float32, AMOUNTS)


@inline_kernel
def amounts_of(features: Features) -> Row:
    return at(Row, address_of(features))


@inline_kernel
def main_rival(s: Position, seat: int) -> int:
    """The rival nearest the top; of equals, the first to move after the seat."""
    nearest = rival_of(s, seat, 1)
    for k in range(2, s.players):
        rival = rival_of(s, seat, k)
        if DISTANCE[TOP, s.pawn[rival]] < DISTANCE[TOP, s.pawn[nearest]]:
            nearest = rival
    return nearest


@inline_kernel
def _note_facts(s: Position, t: Table, seat: int, rival: int, left: int, out: Features) -> None:
    holding = s.pawn[seat] == TOP
    anchor, first = s.pawn[rival if holding else seat], ROLE * holding
    turned, n = TURNED[anchor], 0
    for word in range(WORDS):
        for filled in each(EVERYWHERE[word] & ~s.free[word]):
            space = 64 * word + filled
            out.facts[n] = first + BOARD + SPACES * KIND[seat, s.spaces[space]] + turned[space]
            n += 1
    for place in range(WINDOW):
        space = NEAR[anchor, place]
        kind = KIND[seat, s.spaces[space]] + (s.spaces[space] == FREE) * RISE[anchor, space]
        out.facts[n + place] = first + AROUND + KINDS * place + kind
    n += WINDOW
    for other in range(s.players):
        group = PAWN if other == seat else RIVAL_PAWN
        out.facts[n + other] = first + group + turned[s.pawn[other]]
    n += s.players
    out.facts[n] = first + FALLBACK + turned[fallback(s, t, seat)]
    out.facts[n + 1] = MOVES_LEFT + min(left, LONGEST)
    out.true = n + 2


@inline_kernel
def _note_hand(s: Position, t: Table, view: Survey, seat: int, out: Array) -> None:
    gain = marches = earthquakes = war_cries = 0
    for kind in each(s.held[seat]):
        copies = s.hand[seat, kind]
        gain += copies * max(face_value(t, kind) + t.plague[kind] * t.population_points, 0)
        marches += copies * t.march[kind]
        earthquakes += copies * t.earthquake[kind]
        war_cries += copies * (t.war_cry[kind] > 0)
    out[0], out[1], out[2], out[3] = gain / view.claim, marches, earthquakes, war_cries
    out[4], out[5] = s.resources[seat] >= t.wall_cost, s.resources[seat] >= t.break_cost


@inline_kernel
def _note_setup(s: Position, t: Table, view: Survey, out: Features) -> None:
    for others in range(SEATS - 1):
        out.rivals[others] = s.players == others + 2
    for layer in range(LAYERS):
        out.worth[layer] = view.worth[layer] / view.claim - 1
    out.wall_cost = t.wall_cost * t.resource_points / view.claim
    out.break_cost = t.break_cost * t.resource_points / view.claim
    out.wall_range, out.walls_per_turn = t.wall_range / 2 - 1, t.walls_per_turn - 1
    out.retreat, out.pickup_uses_move = t.retreat - 2, t.pickup_uses_move


@kernel
def note_features(s: Position, t: Table, view: Survey, seat: int, out: Features) -> None:
    """`view` must count nothing for the top or a gate. The seat's pull in it is used up."""
    pawn, left, rival = s.pawn[seat], view.left[seat], main_rival(s, seat)
    _note_facts(s, t, seat, rival, left, out)
    _note_hand(s, t, view, seat, out.hands[0])
    _note_hand(s, t, view, rival, out.hands[1])
    _note_setup(s, t, view, out)
    for layer in range(LAYERS - 1):
        room = 0
        for word in range(WORDS):
            room += count(s.border[seat, word] & s.free[word] & ON_LAYERS[1 << layer, word])
        out.room[layer] = min(room, left) / 4
    climb = prospect(view, seat, pawn, left)
    view.pull[seat] = 0
    route = prospect(view, seat, pawn, left)
    out.route, out.climb = route / view.claim - 2, (climb - route) / view.claim / 8
    out.access = access(view, seat, pawn)
    out.shut_out = pawn != TOP and is_shut_out(view, seat)
    out.rival_shut_out = s.pawn[rival] != TOP and is_shut_out(view, rival)
    out.free_top = s.spaces[TOP] == FREE
    out.odds = 4 * (view.odds[seat] - 0.5) * (1 - out.free_top - view.closed)
    out.war_cry = s.war_cry[seat] > 0
    out.hunger = hunger(s, t, view, seat, s.population[seat])
    out.distance, out.rival_distance = DISTANCE[TOP, pawn] / 4, DISTANCE[TOP, s.pawn[rival]] / 4
    out.left, out.deck = min(left, 2 * LONGEST) / 10 - 1, min(s.deck_size / s.players, left) / 10
    out.to_move, out.rival_to_move = seat == s.player, rival == s.player
    out.may_pick_up = seat == s.player and s.deck_size > 0 and s.picked_up == NO_CARD
    amounts = amounts_of(out).of
    for index in range(AMOUNTS):
        amounts[index] = min(max(amounts[index], -AMOUNT_LIMIT), AMOUNT_LIMIT)
